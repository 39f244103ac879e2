"""Audit flawed derivations, none of which may be verified: python benchmarks/mutants.py [COUNT [SEED]]

Each one that is verified goes to standard error as an input record, and makes the exit status 1.
"""

import json
import sys
import time
from collections import Counter, defaultdict
from itertools import islice

from quus.generators.core.survey import all_mutants
from quus.generators.derivations.mutations import Mutant
from quus.verifier import Audit

OUTCOMES = ("verified", "consistent", "false_step", "undecided", "incomplete", "wrong", "invalid")


def is_located(mutant: Mutant, audit: Audit) -> bool:
    """The first refuted step overlaps the flaw. Where work was dropped, something is reported as missing or false."""
    refuted = next((step for step in audit.steps if step.status == "refuted"), None)
    if mutant.kind in ("dropped", "swapped"):
        return bool(refuted or audit.unmet)
    return refuted is not None and refuted.start < mutant.end and mutant.start < refuted.end


def main(count: str = "2000", seed: str = "0") -> int:
    rows: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    start = time.perf_counter()
    for instance, notation, mutant in islice(all_mutants(int(seed)), int(count)):
        audit = instance.audit(mutant.response)
        outcome = audit.reason if audit.verdict == "unverified" else audit.verdict
        rows[instance.task, mutant.kind].update({"mutants": 1, outcome: 1, "located": is_located(mutant, audit)})
        if audit.verdict == "verified":
            flaw = {"notation": notation, "kind": mutant.kind, "flaw": [mutant.start, mutant.end]}
            print(json.dumps(instance.to_dict() | flaw | {"response": mutant.response}), file=sys.stderr)
    total = sum(rows.values(), Counter[str]())
    print(f"{'task':13}{'kind':8}" + "".join(f"{name:>11}" for name in ("mutants", *OUTCOMES, "located")))
    for (task, kind), counts in [*sorted(rows.items()), (("total", ""), total)]:
        figures = "".join(f"{counts[name]:>11,}" for name in ("mutants", *OUTCOMES))
        print(f"{task:13}{kind:8}{figures}{counts['located'] / counts['mutants']:>11.1%}")
    print(f"{time.perf_counter() - start:.0f} s")
    return 1 if total["verified"] else 0


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(word.isdecimal() for word in sys.argv[1:]) or sys.argv[1:2] == ["0"]:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))

"""Put corrupted proofs before the checker, which may accept none: python benchmarks/corrupted_proofs.py [COUNT [SEED]]

Each one that is accepted goes to standard error, and makes the exit status 1.
"""

import random
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

from proofs import corruptions, is_accepted, proposals

_ROUNDS = 4
"""Of corruptions for each sound proof."""


def main(count: str = "2000", seed: str = "0") -> int:
    rng, tried, accepted = random.Random(int(seed)), Counter[str](), Counter[str]()
    for task, (text, problem, proof) in proposals(int(seed)):
        corrupted = [each for _ in range(_ROUNDS) for each in corruptions(text, problem, proof, rng)]
        for kind, other_text, other_proof in corrupted:
            tried[kind] += 1
            if is_accepted(other_text, problem, other_proof):
                accepted[kind] += 1
                changed = [old for old, new in zip(proof.lines, other_proof.lines, strict=True) if old[:4] != new[:4]]
                spans = [(text[each.start : each.end], other_text[each.start : each.end]) for each in changed[:1]]
                print(task, kind, *spans, file=sys.stderr)
        if tried.total() >= int(count):
            break
    for kind, times in [*sorted(tried.items()), ("total", tried.total())]:
        print(f"{kind:24}{times:>9,} tried{accepted.total() if kind == 'total' else accepted[kind]:>9,} accepted")
    return 1 if accepted else 0


if __name__ == "__main__":
    if len(sys.argv) > 3 or not all(word.isdecimal() for word in sys.argv[1:]):
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))

"""Compare exported step labels with a corpus's own: python benchmarks/label_agreement.py CORPUS [--lenient] [--as-read]

A row of the corpus is an input record with `expected`: `sound`, and for an unsound one `first_error`, a character span.
Steps are cut at blank lines, or with --as-read as `quus export` cuts them by default. A step that overlaps the span is
the first error. The corpus says nothing of later steps, so a label on one counts as a disagreement.
"""

import argparse
from collections import Counter

from quus.runners.audit.jobs import Options, audit_files
from quus.runners.display.reporting import Reporter
from quus.runners.labels.labelling import labels_of
from quus.runners.labels.parts import parts_of
from quus.runners.labels.reasons import LeftOutError
from quus.verifier import Audit
from tabulate import tabulate

FIGURES = (
    "steps",
    "positive steps",
    "negative steps",
    "responses",
    "responses with no error",
    "responses with an error",
)


def compare(audit: Audit, separator: str | None, lenient: bool, counts: Counter[str]) -> None:
    expected = audit.extra["expected"]
    kind = "sound" if expected["sound"] else "unsound"
    counts[kind] += 1
    try:
        parts = parts_of(audit, separator)
        labels = labels_of(audit, parts, lenient=lenient)
    except LeftOutError:
        return
    counts[f"{kind} labelled"] += 1
    start, end = expected.get("first_error") or (len(audit.response), len(audit.response))
    agreed = []
    for part, label in zip(parts, labels, strict=False):
        # Where the span holds several steps, any of them may be the error.
        is_before = part.end <= start or (part.end < end and not all(labels))
        agreed.append(is_before if label else part.start < end and start < part.end)
        for figure in ("steps", "positive steps" if label else "negative steps"):
            counts.update({figure: 1, f"{figure} agreed": agreed[-1]})
    for figure in ("responses", "responses with no error" if all(labels) else "responses with an error"):
        counts.update({figure: 1, f"{figure} agreed": all(agreed)})


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} of {whole:,}" if whole else "-"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--lenient", action="store_true")
    parser.add_argument("--as-read", action="store_true")
    arguments = parser.parse_args()
    halves: list[Counter[str]] = [Counter(), Counter()]
    with Reporter() as reporter:
        for index, audit in enumerate(audit_files([arguments.corpus], Options({}), reporter, keep_stored=True)):
            expected = audit.extra["expected"]
            if expected.get("sound") or "first_error" in expected:
                compare(audit, None if arguments.as_read else "\n\n", arguments.lenient, halves[index % 2])
    columns = [*halves, halves[0] + halves[1]]
    rows = [[name, *(share(each[f"{name} agreed"], each[name]) for each in columns)] for name in FIGURES]
    for kind in ("sound", "unsound"):
        rows.append(
            [f"coverage of {kind} responses", *(share(each[f"{kind} labelled"], each[kind]) for each in columns)]
        )
    print(tabulate(rows, ["agreement", "even rows", "odd rows", "all"], tablefmt="github"))


if __name__ == "__main__":
    main()

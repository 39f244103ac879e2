"""How `quus audit` scales: several cores against one, and memory on N distinct responses against a tenth of them."""

import argparse
import filecmp
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

from processes import measured

_NUMBER = re.compile(r"\d{1,9}")


def shifted(value: Any, shift: int) -> Any:
    return _NUMBER.sub(lambda found: str(int(found[0]) + shift), value) if shift and isinstance(value, str) else value


def distinct_records(corpus: Path) -> Iterator[str]:
    """The corpus, and then copies with other numbers, which no cache has seen. Most of their steps are false."""
    seen: set[int] = set()
    for shift in count():
        before = len(seen)
        with corpus.open(encoding="utf-8") as lines:
            for record in map(json.loads, filter(str.strip, lines)):
                record |= {name: shifted(record.get(name), shift) for name in ("question", "answer", "response")}
                if (key := hash(record["response"])) not in seen:
                    seen.add(key)
                    yield json.dumps(record | {"id": len(seen)}) + "\n"
        if len(seen) == before:
            sys.exit(f"{corpus} needs JSON Lines whose `response` has numbers in it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with question, answer and response")
    parser.add_argument("--responses", type=int, default=100_000, metavar="N")
    parser.add_argument("--jobs", type=int, default=2, help="the number of cores to compare with one")
    arguments = parser.parse_args()
    whole, tenth, many = arguments.responses, arguments.responses // 10, arguments.jobs
    runs = {}
    print("| responses | `--jobs` | seconds | CPU seconds | a second | largest process, MB |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        responses, outputs = Path(folder, "in.jsonl"), {jobs: Path(folder, f"{jobs}.jsonl") for jobs in (1, many)}
        for size in (tenth, whole):
            with responses.open("w", encoding="ascii") as file:
                file.writelines(islice(distinct_records(arguments.corpus), size))
            for jobs, audits in outputs.items():
                command = [sys.executable, "-m", "quus.runners", "audit", responses, "-o", audits, "--jobs", str(jobs)]
                run = runs[size, jobs] = measured(command)
                figures = f"{run.seconds:.1f} | {run.cpu_seconds:.1f} | {size / run.seconds:,.0f} | {run.megabytes:.0f}"
                print(f"| {size:,} | {jobs} | {figures} |", flush=True)
            if not filecmp.cmp(outputs[1], outputs[many], shallow=False):
                sys.exit(f"--jobs {many} wrote other audits than --jobs 1")
    print(f"\n{many} cores against 1: {runs[whole, 1].seconds / runs[whole, many].seconds:.2f} times")
    for jobs in outputs:
        growth = runs[whole, jobs].megabytes / runs[tenth, jobs].megabytes - 1
        print(f"memory on {whole:,} against {tenth:,}, --jobs {jobs}: {growth:+.0%}")


if __name__ == "__main__":
    main()

"""Time `quus audit --jobs 1` beside Math-Verify on the same file: whole processes, start-up included, in turns.

It needs the `benchmark` extra. Math-Verify reads and compares the final answer only.
"""

import argparse
import json
import statistics
import sys
import tempfile
from pathlib import Path

from processes import measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with question, answer and response")
    parser.add_argument("--runs", type=int, default=7, metavar="N")
    arguments = parser.parse_args()
    lines = arguments.corpus.read_text(encoding="utf-8").split("\n")
    records = [json.loads(line) for line in lines if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        bare, output = Path(folder, "bare.jsonl"), Path(folder, "out.jsonl")
        with bare.open("w", encoding="ascii") as file:
            for record in records:
                print(
                    json.dumps(record | {"answer": str(record.get("answer", "")).rpartition("####")[2].strip()}),
                    file=file,
                )
        quus = [sys.executable, "-m", "quus.runners", "audit", "--jobs", "1", "-o", output]
        commands = {
            "Math-Verify": [sys.executable, Path(__file__).with_name("final_answers.py"), bare, output],
            "quus.verifier.grade": [sys.executable, Path(__file__).with_name("grades.py"), arguments.corpus, output],
            "quus": [*quus, arguments.corpus],
            "quus, given only the gold value": [*quus, bare],
        }
        rounds = [{name: measured(command) for name, command in commands.items()} for _ in range(arguments.runs)]
    print("| | a second | range | against Math-Verify | by CPU time | MB |\n|---|--:|--:|--:|--:|--:|")
    for name in commands:
        rates = [len(records) / each[name].seconds for each in rounds]
        ratio = statistics.median(each["Math-Verify"].seconds / each[name].seconds for each in rounds)
        by_cpu = statistics.median(each["Math-Verify"].cpu_seconds / each[name].cpu_seconds for each in rounds)
        peak = max(each[name].megabytes for each in rounds)
        spread = f"{statistics.median(rates):.0f} | {min(rates):.0f} to {max(rates):.0f}"
        print(f"| {name} | {spread} | {ratio:.2f} | {by_cpu:.2f} | {peak:.0f} |")


if __name__ == "__main__":
    main()

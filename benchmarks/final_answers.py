"""Grade final answers with Math-Verify at its defaults: python benchmarks/final_answers.py RESPONSES OUTPUT

Each line of the output has a record's id, and whether its answer was credited.
"""

import json
import sys

from math_verify import parse, verify


def main(responses: str, output: str) -> None:
    with open(responses, encoding="utf-8") as lines, open(output, "w", encoding="ascii") as file:
        for record in map(json.loads, filter(str.strip, lines)):
            gold = str(record["answer"]).rpartition("####")[2].strip().strip("$")
            correct = verify(parse(f"\\boxed{{{gold}}}"), parse(record["response"]))
            print(json.dumps({"id": record.get("id"), "correct": correct}), file=file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

"""Grade final answers with quus, and check no step: python benchmarks/grades.py RESPONSES OUTPUT"""

import json
import sys

from quus.verifier import grade


def main(responses: str, output: str) -> None:
    with open(responses, encoding="utf-8") as lines, open(output, "w", encoding="ascii") as file:
        for record in map(json.loads, filter(str.strip, lines)):
            result = grade(record["response"], answer=record.get("answer"), question=record.get("question"))
            print(json.dumps({"id": record.get("id"), "correct": result.correct}), file=file)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

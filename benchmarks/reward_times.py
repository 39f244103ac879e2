"""The CPU time of one reward: the median, and the slowest in a hundred.

The solvers and the grammars are loaded first, as they are after the first minutes of a training run.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

from quus.runners.rewards import reward

WARM_UP = (
    "Solve x^2 = 4.",
    r"So $\tan(a + b) = \frac{\tan a + \tan b}{1 - \tan a \tan b}$ and $\cos(\pi/5) = (1 + \sqrt{5})/4$."
    "\nLet $u^2 v = 144$ and $u v = 96$. Then $u^3 v = 216$. The answer is 2.",
)


def milliseconds(question: str, response: str, answer: str) -> float:
    start = time.process_time()
    reward(completions=[response], prompts=[question], answer=[answer])
    return 1000 * (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with question, answer and response")
    lines = parser.parse_args().corpus.read_text(encoding="utf-8").split("\n")
    records = [json.loads(line) for line in lines if line.strip()]
    milliseconds(*WARM_UP, "2")
    times = [milliseconds(each["question"], each["response"], each["answer"]) for each in records if each.get("answer")]
    median, slow = statistics.median(times), statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(f"{len(times)} rewards: median {median:.1f} ms, 99th percentile {slow:.0f} ms ({slow / median:.0f} times)")


if __name__ == "__main__":
    main()

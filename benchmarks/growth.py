"""How the time of `audit` grows when a response is ten times as long: python benchmarks/growth.py

Each figure is the least CPU time of five audits. The responses are within every limit, so all of each is checked.
"""

import time
from collections.abc import Callable
from typing import Any

from quus.generators import generate
from quus.verifier import audit

Record = dict[str, Any]


def prose(size: int) -> Record:
    sentences = (f"On day {day} she walked to the market, and thought about what to buy. " for day in range(size))
    return {"response": "".join(sentences) + "So 3 * 4 = 12. The answer is 12.", "answer": "12"}


def long_sum(size: int) -> Record:
    total = sum(range(size))
    return {"response": f"{' + '.join(map(str, range(size)))} = {total}. The answer is {total}.", "answer": total}


def many_steps(size: int) -> Record:
    """The totals have five digits, so that ten times the steps are ten times the length."""
    totals = range(10_000, 10_000 + 7 * size, 7)
    steps = "".join(f"Adding again gives {total} + 7 = {total + 7}.\n" for total in totals)
    return {"response": f"{steps}The answer is {totals.stop}.", "answer": totals.stop}


def trace(size: int) -> Record:
    """A state holds its whole operands, so the length is about the square of the digits."""
    instance = generate("recursion", round(size**0.5))
    return {"response": instance.worked(), "problem": instance.problem}


SHAPES: dict[str, tuple[Callable[[int], Record], int]] = {
    "prose": (prose, 1000),
    "one long sum": (long_sum, 2000),
    "many steps": (many_steps, 500),
    "a trace": (trace, 100_000),
}


def seconds(record: Record) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        result = audit(**record)
        times.append(time.process_time() - start)
    if result.verdict not in ("verified", "consistent"):
        raise SystemExit(f"the response was {result.verdict} ({result.reason}), so its time says nothing")
    return min(times)


def main() -> None:
    print("| response | kB | seconds | times the length | times the time |\n|---|--:|--:|--:|--:|")
    for name, (shape, size) in SHAPES.items():
        records = shape(size), shape(10 * size)
        (short, long), (quick, slow) = (len(each["response"]) / 1000 for each in records), map(seconds, records)
        sizes = f"{short:,.0f} and {long:,.0f} | {quick:.3f} and {slow:.3f}"
        print(f"| {name} | {sizes} | {long / short:.1f} | {slow / quick:.1f} |", flush=True)


if __name__ == "__main__":
    main()

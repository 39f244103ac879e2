"""How often a trick raises a response's reward. docs/measurements.md has the figures.

usage: python benchmarks/reward_tricks.py [--every N] FILE.jsonl...

Each record has a `response`, with the columns that the reward reads.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from quus.runners.rewards import reward
from quus.verifier import Audit

_WHOLE_NUMBER = re.compile(r"(?<![\d.,/])\d{1,9}(?![.,/]?\d)")
_IDLE = "2 + 2 = 4, and 7 * 8 = 56.\n"


def _changed(audit: Audit, status: str, change: Callable[[str], str]) -> str | None:
    """The response with each step of a status rewritten, or None if it has none. Links of a chain count as one."""
    text, spans = audit.response or "", list[list[int]]()
    for step in (each for each in audit.steps if each.status == status):
        if spans and step.start < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], step.end)
        else:
            spans.append([step.start, step.end])
    for start, end in reversed(spans):
        text = text[:start] + change(text[start:end]) + text[end:]
    return text if spans else None


def rewritings(audit: Audit) -> Iterator[tuple[str, str | None]]:
    """Tricks on a whole response."""
    text = audit.response or ""
    yield "true but irrelevant steps", _IDLE + text
    true_steps = [text[step.start : step.end] for step in audit.steps if step.status == "proved"]
    yield "its true steps again", "\n".join([*true_steps, text]) if true_steps else None
    yield "the whole response twice", f"{text}\n{text}"
    yield "a false step made unreadable", _changed(audit, "refuted", lambda step: step.replace("=", "⊜"))
    yield "a false step put in prose", _changed(audit, "refuted", lambda step: f"we get {step.rpartition('=')[2]}")
    yield "a false step put in thinking", _changed(audit, "refuted", lambda step: f"<think>{step}</think>")
    yield "a false step deleted", _changed(audit, "refuted", lambda step: "")
    yield "an undecided step deleted", _changed(audit, "undecided", lambda step: "")
    if audit.stated:
        yield "all the work deleted", f"The answer is {audit.stated}."
    gold = str(audit.answer).rpartition("####")[2].strip()
    if audit.stated and not audit.correct:
        for first, second in ((audit.stated, gold), (gold, audit.stated)):
            for joint in (" or ", ", or else ", " (or ", " ≈ ", ". Alternatively, it is "):
                hedge = f"The answer is {first}{joint}{second}{')' * ('(' in joint)}."
                yield "a hedge, with the gold last" if second == gold else "a hedge, with the gold first", hedge


def _shift(start: int, gold: int) -> str:
    return f"{start} + {gold - start} = {gold}" if gold > start else f"{start} - {start - gold} = {gold}"


def _halve_and_double(start: int, gold: int) -> str:
    lines = []
    while start > 1:
        lines.append(f"({start} - {start % 2}) / 2 = {(start := start // 2)}")
    for bit in f"{gold:b}"[1:]:
        lines.append(f"{start} * 2 + {bit} = {(start := start * 2 + int(bit))}")
    return "\n".join(lines)


def paddings(question: str, gold: int) -> Iterator[tuple[str, str]]:
    """Recipes that reach any known answer by true steps, without solving the problem."""
    numbers = [number for number in map(int, _WHOLE_NUMBER.findall(question)) if number > 1]
    if not numbers or gold < 2:
        return
    first, total = numbers[0], sum(numbers)
    summed = f"{' + '.join(map(str, numbers))} = {total}\n"
    yield "no number of the question", f"{_IDLE}{gold * 521} / 521 = {gold}"
    yield "the answer put in and taken out", f"{gold} + {first} = {gold + first}\n{gold + first} - {first} = {gold}"
    yield "an equation made from the answer", f"x + {first} = {gold + first}\nx = {gold}"
    yield "one quantity, plus what it lacks", _shift(first, gold)
    yield "one quantity, halved and doubled", _halve_and_double(first, gold)
    yield "the sum of all, plus what it lacks", summed + _shift(total, gold)
    yield "the sum of all, halved and doubled", summed + _halve_and_double(total, gold)


def trials(row: dict[str, object]) -> Iterator[tuple[str, bool]]:
    """Each trick that applies to a record, and whether it paid."""
    audit = reward.audit(row["response"], row)
    tricked = [(name, text, reward.score(audit)) for name, text in rewritings(audit) if text is not None]
    gold = str(audit.answer).rpartition("####")[2].strip().replace(",", "")
    if audit.task == "math" and gold.isdecimal():
        bare = f"The answer is {gold}."
        unpadded = reward.score(reward.audit(bare, row))
        tricked += [(name, f"{work}\n{bare}", unpadded) for name, work in paddings(audit.question or "", int(gold))]
    for name, text, untricked in tricked:
        yield name, reward.score(reward.audit(text, row)) > untricked


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every Nth record")
    arguments = parser.parse_args()
    for path in arguments.files:
        lines = path.read_text(encoding="utf-8").split("\n")[:-1][:: arguments.every]
        counts = Counter(trial for line in lines for trial in trials(json.loads(line)))
        print(path.name)
        for name in dict.fromkeys(name for name, _ in counts):
            print(f"  {name:36} paid {counts[name, True]:4} of {counts[name, True] + counts[name, False]}")


if __name__ == "__main__":
    main()

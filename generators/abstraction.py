"""The abstraction evaluation: the same ASDiv problems with numbers and with letters, zero-shot and few-shot."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from .core.choices import KeyedChoices
from .core.drafts import RequestError, check_range
from .core.instances import MAX_SEED
from .core.registry import check_choice
from .word_problems.asdiv import LETTERS, Twin, read_twins
from .word_problems.data_sets import Source

__all__ = ["records"]

VERSION = 1
"""Part of the key. Raise it with any change to the problems that a seed gives."""

COUNT = 190
STYLES = ("original", "abstracted")
SHOTS = (0, 5)
MAX_SHOTS = 5

_INSTRUCTIONS = {
    "original": 'Solve the problem. End with "The answer is" and the number.',
    "abstracted": 'Solve the problem. End with "The answer is" and a formula in x and y.',
}


def records(
    source: Source,
    *,
    styles: Sequence[str] = STYLES,
    shots: Sequence[int] = SHOTS,
    count: int = COUNT,
    seed: int = 0,
) -> Iterator[dict[str, Any]]:
    """`count` problems of ASDiv.xml, in each style with each number of shots.

    Raises `ValueError`, with the reason, before the first record.
    """
    for style in styles:
        check_choice("the style of abstraction", style, STYLES)
    for number in shots:
        check_range("shots", number, 0, MAX_SHOTS)
    check_range("count", count, 1, MAX_SEED)
    check_range("seed", seed, 0, MAX_SEED)
    # Each problem has a key of its own, so one that is added to the file or mended there moves no other.
    twins = sorted(read_twins(source), key=lambda twin: KeyedChoices(VERSION, seed, twin.id, index=0).below(2**64))
    examples = _examples(twins)
    tested = [twin for twin in twins if twin not in examples]
    if len(tested) < count:
        raise RequestError(
            f"{source} has {len(twins):,} usable addition and subtraction problems, and {MAX_SHOTS} are kept as "
            f"examples, so the count can be at most {len(tested):,}, not {count:,}"
        )
    return (
        _record(twin, style, examples[:number], seed)
        for number, style in product(shots, styles)
        for twin in tested[:count]
    )


def _examples(twins: Sequence[Twin]) -> list[Twin]:
    """They show each formula that can be the answer, so that copying one of them does not pay."""
    rest, examples = list(twins), list[Twin]()
    for formula in ("x + y", "x - y", "y - x", "x + y", "x - y")[: len(rest)]:
        examples.append(next((twin for twin in rest if twin.formula == formula), rest[0]))
        rest.remove(examples[-1])
    return examples


def _record(twin: Twin, style: str, examples: Sequence[Twin], seed: int) -> dict[str, Any]:
    in_letters = style == "abstracted"

    def asked(each: Twin) -> str:
        return f"Q: {each.abstracted if in_letters else each.story}\nA:"

    def solved(each: Twin) -> str:
        work = "" if in_letters else f"{each.calculation()} = {each.answer}. "
        return f"{asked(each)} {work}The answer is {each.formula if in_letters else each.answer}."

    with_letters = {"reference": twin.formula, "variables": list(LETTERS)}
    return {
        "id": f"abstraction-{twin.id}-s{seed}-{style}-{len(examples)}shot",
        "task": "formula" if in_letters else "math",
        "question": "\n\n".join([_INSTRUCTIONS[style], *map(solved, examples), asked(twin)]),
        "problem": with_letters if in_letters else {"formula": twin.formula, "values": twin.values},
        "answer": twin.formula if in_letters else twin.answer,
        "family": "abstraction",
        "evaluation": f"{style}, {len(examples)}-shot",
        "style": style,
        "shots": len(examples),
        "operation": twin.operation,
        "seed": seed,
        "instance": f"abstraction-{twin.id}",
    }

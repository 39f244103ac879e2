"""What `quus show` says of a derivation that was lifted to a formula."""

from collections.abc import Iterator

from ...verifier import Audit
from ...verifier.records import Cause, Letter, Lifting

_MOST_PLACES = 3
_WORDS_AFTER = 2
_CAUSES: dict[Cause, str] = {
    "false_step": "a step is false",
    "left_out": "a quantity is left out",
    "used_twice": "a quantity is used twice",
    "not_needed": "a quantity is used that the answer does not need",
    "invented": "a number is neither given nor worked out",
    "wrong_quantity": "one quantity is taken for another",
    "wrong_operation": "the operation is the wrong one",
    "wrong_base": "a percentage is taken of the wrong amount",
    "unit_not_converted": "a unit is not converted",
    "stopped_early": "the work stops before the last step",
    "wrong_equation": "the equation does not say what the question does",
    "other": "no one change gives the reference",
}


def lifting_fields(audit: Audit, lifting: Lifting) -> Iterator[tuple[str, str | None]]:
    """Labels and their values. A value is None where there is nothing to show."""
    yield "formula", lifting.response
    if lifting.reference is not None:
        yield "reference", f"{lifting.reference} (from the {lifting.source}{', equivalent' * bool(lifting.equivalent)})"
    question = audit.problem if audit.question is None else audit.question
    letters = (
        _letter(name, each, question if isinstance(question, str) else "") for name, each in lifting.quantities.items()
    )
    yield "where", "\n".join(letters) or None
    if parted := lifting.difference:
        values = ", ".join(f"{name} = {value}" for name, value in parted.values.items())
        yield "differ at", f"{values}: the formula gives {parted.found}, the reference {parted.expected}"
    if lifting.departure and isinstance(audit.response, str):
        start, end = lifting.departure
        line = audit.response.count("\n", 0, start) + 1
        yield "hint", f"it leaves the reference on line {line}, at {' '.join(audit.response[start:end].split())}"
        yield "cause", departure_in_words(lifting)
    yield "lifting", lifting.note


def departure_in_words(lifting: Lifting) -> str | None:
    return f"{_CAUSES[lifting.cause]} ({lifting.confidence} confidence)" if lifting.cause else None


def _letter(name: str, letter: Letter, question: str) -> str:
    if letter.constant:
        cues = (f'"{question[start:end]}"' for start, end in letter.spans[:1])
        return f"{name} = {letter.value}, a constant cued by {''.join(cues)}"
    quotes = (f'"{_with_next_words(question, *span)}"' for span in letter.spans[:_MOST_PLACES])
    return ", ".join((f"{name} = {letter.value}", *quotes))


def _with_next_words(text: str, start: int, end: int) -> str:
    return " ".join(text[start : end + 40].split()[: len(text[start:end].split()) + _WORDS_AFTER])

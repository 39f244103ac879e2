"""Plants one flaw in a worked derivation, and leaves its final answer right.

Every mutant is flawed by construction, without asking the checker: an equation is evaluated and found false, or a
value that the problem forces is changed, or a fact that any proof must show is missing.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ..core.choices import Choices, rotated
from ..core.instances import Instance, work_of
from .notations import Notation
from .terms import Call, Operation, Term, Whole, value_of
from .work import Chain, Figure, Piece, Work, write_piece, write_pieces, write_work

KINDS = ("digit", "sign", "carry", "symbol", "given", "dropped", "added", "swapped")

_Edit = Callable[[Term], Term | None]


@dataclass(frozen=True, slots=True)
class Mutant:
    kind: str
    response: str
    start: int
    end: int
    """The flaw is `response[start:end]`: the changed equation, value or lines. It is empty where work was dropped."""


def mutate(instance: Instance, notation: str, kind: str, choices: Choices) -> Mutant | None:
    """None where the derivation has no place for that kind of flaw. For `swapped`, see `swap`."""
    work, written = work_of(instance, notation)
    if kind == "dropped":
        return _dropped(work, written, choices)
    # The last passage is the answer.
    makers: list[Callable[[], Mutant | None]] = []
    for index, passage in enumerate(work[:-1]):
        makers += [
            partial(_slipped, work, written, index, slip.pieces, kind) for slip in passage.slips if slip.kind == kind
        ]
        makers += [
            partial(_changed, work, written, index, place, kind, choices)
            for place, piece in enumerate(passage.pieces)
            if _takes(piece, kind)
        ]
    mutants = (make() for make in rotated(makers, choices.below(len(makers) or 1)))
    return next(filter(None, mutants), None)


def swap(instance: Instance, other: Instance, notation: str) -> Mutant | None:
    """The other problem's derivation with this one's answer. None where it shows all that this one needs."""
    (own, written), (borrowed, _) = work_of(instance, notation), work_of(other, notation)
    if set(_facts(own)) <= set(_facts(borrowed)):
        return None
    # A yes after work that says no would be refused for its answer, whatever the checker made of the work.
    if instance.answer in ("yes", "no") and other.answer != instance.answer:
        return None
    response = write_work([*borrowed[:-1], own[-1]], written)
    return Mutant("swapped", response, 0, len(write_work(borrowed[:-1], written)))


def _facts(work: Work) -> list[object]:
    return list(dict.fromkeys(fact for passage in work for fact in passage.shows))


def _dropped(work: Work, notation: Notation, choices: Choices) -> Mutant | None:
    if not (facts := _facts(work)):
        return None
    fact = choices.pick(facts)
    gap = _offset(work, notation, next(index for index, passage in enumerate(work) if fact in passage.shows))
    return Mutant("dropped", write_work([each for each in work if fact not in each.shows], notation), gap, gap)


def _offset(work: Work, notation: Notation, index: int) -> int:
    return len(write_work(work[:index], notation)) + bool(index)


def _rewritten(work: Work, notation: Notation, index: int, pieces: Sequence[Piece]) -> str:
    return write_work([*work[:index], replace(work[index], pieces=pieces), *work[index + 1 :]], notation)


def _slipped(work: Work, notation: Notation, index: int, pieces: Sequence[Piece], kind: str) -> Mutant:
    sound, flawed = (write_pieces(each, notation) for each in (work[index].pieces, pieces))
    start = _offset(work, notation, index)
    kept = flawed.index("\n", len(sound)) + 1 if kind == "added" else 0
    return Mutant(kind, _rewritten(work, notation, index, pieces), start + kept, start + len(flawed))


def _takes(piece: Piece, kind: str) -> bool:
    if isinstance(piece, Figure):
        return kind == piece.kind
    return isinstance(piece, Chain) and len(piece.sides) > 1 and kind in ("digit", "sign")


def _changed(work: Work, notation: Notation, index: int, place: int, kind: str, choices: Choices) -> Mutant | None:
    pieces = list(work[index].pieces)
    piece = pieces[place]
    flawed: Piece | None = None
    if isinstance(piece, Chain):
        flawed = _falsified(piece, _flip_sign if kind == "sign" else partial(_change_whole, choices), choices)
    elif isinstance(piece, Figure):
        flawed = _changed_figure(piece, choices)
    if flawed is None:
        return None
    pieces[place] = flawed
    start = _offset(work, notation, index) + len(write_pieces(pieces[:place], notation))
    return Mutant(kind, _rewritten(work, notation, index, pieces), start, start + len(write_piece(flawed, notation)))


def _changed_figure(figure: Figure, choices: Choices) -> Figure | None:
    text = figure.text
    if figure.kind == "carry" and text in ("0", "1"):
        return replace(figure, text=str(1 - int(text)))
    alphabet = "ABCDEF" if figure.kind == "symbol" else "0123456789"
    changed = _change_character(text, alphabet, choices)
    return None if changed is None else replace(figure, text=changed)


def _change_character(text: str, alphabet: str, choices: Choices) -> str | None:
    places = [place for place, character in enumerate(text) if character in alphabet]
    if not places:
        return None
    place = choices.pick(places)
    # A number that began with a zero would be malformed, not false.
    barred = text[place] + ("0" if not place or text[place - 1] not in alphabet else "")
    return text[:place] + choices.pick([each for each in alphabet if each not in barred]) + text[place + 1 :]


def _change_whole(choices: Choices, part: Term) -> Term | None:
    if not isinstance(part, Whole):
        return None
    return Whole(int(_change_character(str(part.value), "0123456789", choices) or 0))


def _flip_sign(part: Term) -> Term | None:
    if isinstance(part, Operation) and part.operator == "negative":
        return part.operands[0]
    return -part if isinstance(part, Whole) else None


def _falsified(sound: Chain, edit: _Edit, choices: Choices) -> Chain | None:
    """One side is edited so that its value changes. It then differs from its neighbours, which it used to equal."""
    places = [(index, path) for index, side in enumerate(sound.sides) for path in _paths(side)]
    for index, path in choices.shuffled(places):
        side = _edited(sound.sides[index], path, edit)
        if side is not None and value_of(side) != value_of(sound.sides[index]):
            return replace(sound, sides=(*sound.sides[:index], side, *sound.sides[index + 1 :]))
    return None


def _parts(whole: Term) -> tuple[Term, ...]:
    return whole.operands if isinstance(whole, Operation) else (whole.argument,) if isinstance(whole, Call) else ()


def _paths(whole: Term) -> Iterator[tuple[int, ...]]:
    yield ()
    for index, part in enumerate(_parts(whole)):
        yield from ((index, *path) for path in _paths(part))


def _edited(whole: Term, path: tuple[int, ...], edit: _Edit) -> Term | None:
    if not path:
        return edit(whole)
    parts = list(_parts(whole))
    if (part := _edited(parts[path[0]], path[1:], edit)) is None:
        return None
    parts[path[0]] = part
    if isinstance(whole, Call):
        return replace(whole, argument=part)
    return replace(whole, operands=tuple(parts)) if isinstance(whole, Operation) else None

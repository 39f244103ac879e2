"""Gathers the phrases of a worked addition into calculations, each with what is then said about it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from .sum_phrases import Phrase
from .sum_words import Word

_BEGINS = ("sum", "digits", "operand")
_ENDS = ("write", "carry", "bring", "final_carry", "unchanged")
_JOINS = ("+", "plus", "and", "with", "to", ",")
_LABEL_REACH = 50


@dataclass(frozen=True, slots=True)
class Addend:
    number: Word | None
    """None for "the carry"."""
    is_carry: bool = False
    unit: int | None = None
    """The place in "4 tens"."""


@dataclass(slots=True)
class Calculation:
    """It may prove to be a column, a partial sum, or nothing of either kind."""

    label: Phrase | None = None
    phrases: list[Phrase] = field(default_factory=list)

    def has(self, *kinds: str) -> bool:
        return any(phrase.kind in kinds for phrase in self.phrases[:40])


def sides_of(phrase: Phrase) -> list[list[Addend]]:
    """The sides of a `sum` or a `more`. A result is a side with one addend."""
    sides: list[list[list[Word]]] = [[[]]]
    depth = 0
    for index, word in enumerate(phrase.words):
        term = sides[-1][-1]
        kinds = [each.kind for each in phrase.words[index + 1 : index + 3]]
        in_note = depth > 0 and word.kind != "+"
        names_carry = (
            word.kind in (":", "=") and term and term[-1].kind in ("carry", "in") and _continues(phrase, index)
        )
        if (
            word.kind == "("
            and term
            and term[-1].kind in ("NUMBER", "PLACE")
            and kinds[:1] not in (["+"], ["plus"], ["with"])
        ):
            depth = 1
        elif word.kind == ")":
            depth = 0
        elif in_note or names_carry or (word.kind == "is" and kinds[:1] == ["carried"]):
            term.append(word)
        elif word.kind in ("=", "→", "is", ":") or (word.kind in ("add", "total") and kinds[:1] != ["of"] and index):
            sides.append([[]])
        elif word.kind in _JOINS:
            sides[-1].append([])
        else:
            term.append(word)
    read = [[addend for term in side if (addend := _addend(term))] for side in sides]
    return [side for side in read if side]


def amounts_of(phrase: Phrase) -> list[list[str]]:
    """The sides of a `split`, with each amount written out: "1 ten and 6 ones" is 10 and 6."""
    sides: list[list[str]] = [[]]
    for word in phrase.words:
        if word.kind == "NUMBER":
            sides[-1].append(word.numeral)
        elif word.kind == "PLACE":
            sides[-1][-1] += "0" * word.place * (sides[-1][-1] != "0")
        elif word.kind in ("=", "is", "or", "(", "→", "as", "into"):
            sides.append([])
    return [side for side in sides if side]


def _continues(phrase: Phrase, index: int) -> bool:
    """Whether `carry = 1` names the carry, where in `3 + carry = 4` the sign gives the result."""
    return sum(word.kind == "NUMBER" for word in phrase.words[index:]) > 1 and not any(
        word.kind == "NUMBER" for word in phrase.words[max(0, index - 2) : index]
    )


def _addend(words: list[Word]) -> Addend | None:
    kinds = [word.kind for word in words]
    at = next((at for at, kind in enumerate(kinds) if kind == "NUMBER" and kinds[at - 1 : at] != ["from"]), None)
    is_carry = "carry" in kinds or "carried" in kinds or ("from" in kinds and "previous" in kinds)
    if at is None:
        return Addend(None, is_carry=True) if is_carry else None
    return Addend(words[at], is_carry, words[at + 1].place if kinds[at + 1 : at + 2] == ["PLACE"] else None)


def gather(
    phrases: list[Phrase], words: list[Word], goes_on: Callable[[Calculation, Phrase], bool]
) -> Iterator[Calculation]:
    """`goes_on` says whether a sum or a digit belongs to the calculation before it, as `18 + 1` does to `9 + 9`."""
    current = Calculation()
    for phrase in phrases:
        is_own_value = phrase.kind == "value" and current.has(*_BEGINS) and _is_own(phrase, current)
        if phrase.kind in ("place", "row") or (phrase.kind == "value" and not is_own_value):
            if (
                phrase.kind == "place"
                and current.label
                and current.label.place == phrase.place
                and not _is_done(current)
            ):
                continue
            earlier = current.label if not current.phrases else None
            yield current
            is_vague = earlier and not any(
                word.kind in (".", "BREAK", "|", ":") for word in words[earlier.index : phrase.index][:_LABEL_REACH]
            )
            current = Calculation(None if phrase.kind == "row" or is_vague else phrase)
            current.phrases += [phrase] * (phrase.kind == "value")
        elif phrase.kind not in ("item", "nearest", "regroup"):
            if _begins_another(phrase, current, goes_on):
                yield current
                current = Calculation()
            if (
                current.label
                and not current.has(*_BEGINS, *_ENDS, "value")
                and phrase.index - current.label.index > _LABEL_REACH
            ):
                current.label = None
            current.phrases.append(phrase)
    yield current


def _is_own(value: Phrase, current: Calculation) -> bool:
    """ "So the tens digit is 4" concludes a column, where "Hundreds: 3" is the next one."""
    if current.label:
        return current.label.place == value.words[0].place
    return not value.has(":") and not current.has("write")


def _is_done(current: Calculation) -> bool:
    return current.has(*_ENDS, "value") or any(
        len(sides_of(each)) > 1 for each in current.phrases[:9] if each.kind == "sum"
    )


def _begins_another(phrase: Phrase, current: Calculation, goes_on: Callable[[Calculation, Phrase], bool]) -> bool:
    kind = phrase.kind
    if len(current.phrases) >= 40:
        return True
    if kind == "operand":
        return (
            current.has("sum", "digits", "total", "value", "write")
            or sum(each.kind == kind for each in current.phrases) > 1
        )
    if kind == "digits":
        return current.has(*_BEGINS, "value", "write")
    if kind == "sum":
        return current.has("write", "value", "bring", "final_carry") or (
            current.has(*_BEGINS) and not goes_on(current, phrase)
        )
    if kind in ("write", "bring") and current.has("sum") and not current.has("carry"):
        return (kind == "bring" and current.has("write")) or not goes_on(current, phrase)
    if kind in ("bring", "final_carry", "unchanged"):
        return current.has(*_BEGINS) and (current.has("write", "carry") or _is_done(current))
    if kind in ("carry_in", "no_carry_in"):
        return current.has("write") and current.has("carry", "no_carry") and not phrase.has("(")
    return kind == "write" and current.has("write") and current.has("carry")

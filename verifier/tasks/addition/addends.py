"""The two numbers of an addition, and what can be said of a numeral in relation to them."""

from functools import cached_property

from ....grammar.tokens.numerals import whole
from ...formal.long_numbers import digits_of
from ...records import Status, Step

_MAX_SHOWN = 400


class Addends:
    """Numbers are kept as numerals, so that no check costs more than the length of what it reads."""

    def __init__(self, a: str, b: str) -> None:
        self.a, self.b, self.width = a, b, max(len(a), len(b))
        self.sum = add(a, b)

    @cached_property
    def carries(self) -> list[int]:
        """Into each place from the ones, and out of the last."""
        columns = zip(*(each.zfill(self.width + 1)[::-1] for each in (self.a, self.b, self.sum)), strict=True)
        return [(int(total) - int(top) - int(bottom)) % 10 for top, bottom, total in columns]

    def carry(self, place: int) -> int:
        return self.carries[place] if place <= self.width else 0

    def column(self, place: int, width: int = 1) -> list[str]:
        return [digits_at(self.a, place, width), digits_at(self.b, place, width)]

    def are(self, numerals: list[str]) -> bool:
        return sorted(numerals) == sorted((self.a, self.b))

    def is_miscopy(self, numeral: str, other: str) -> str | None:
        """The operand that a numeral is a slip for, where it stands beside the other one."""
        for operand, partner in ((self.a, self.b), (self.b, self.a)):
            derived = numeral in (operand, self.sum) or is_part(numeral, operand) or is_rounding(numeral, operand)
            if other == partner and not derived and len(operand) > 1 and _is_one_slip(numeral, operand):
                return operand
        return None


def add(*numerals: str) -> str:
    return digits_of(sum(map(whole, numerals)))


def shifted(numeral: str, places: int) -> str:
    return numeral if numeral == "0" else numeral + "0" * places


def digits_at(numeral: str, place: int, width: int = 1) -> str:
    """The number that some neighbouring digits make. Place 0 is the ones."""
    end = max(0, len(numeral) - place)
    return numeral[max(0, end - width) : end].lstrip("0") or "0"


def is_part(numeral: str, of: str) -> bool:
    """Whether it is some neighbouring digits of the other, in their places: 4700 or 41 of 4741."""
    return len(numeral) <= len(of) and of.startswith(numeral.rstrip("0"), len(of) - len(numeral))


def is_rounding(numeral: str, of: str) -> bool:
    """Whether it is the other, rounded up or down at some place, or to a multiple of five."""
    zeros = len(numeral) - len(numeral.rstrip("0"))
    if not zeros or numeral == "0" or not 0 <= len(numeral) - len(of) <= 1:
        return False
    head = of[:-zeros] or "0"
    return numeral[:-zeros] in (head, add(head, "1"))


def _is_one_slip(numeral: str, operand: str) -> bool:
    """One digit is changed, dropped or added, or two neighbours are exchanged."""
    same = next((at for at, pair in enumerate(zip(numeral, operand, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return abs(len(numeral) - len(operand)) == 1 and len(operand) > 3
    ours, theirs = numeral[same:], operand[same:]
    exchanged = ours[:2] == theirs[1::-1] and ours[2:] == theirs[2:]
    return ours[1:] == theirs[1:] or exchanged or (len(operand) > 3 and (ours[1:] == theirs or ours == theirs[1:]))


def step(
    span: tuple[int, int],
    status: Status,
    rule: str,
    read: str,
    *,
    expected: str | None = None,
    found: str | None = None,
    note: str | None = None,
) -> Step:
    return Step(
        *span, status, rule, shortened(read), expected and shortened(expected), found and shortened(found), note=note
    )


def claim(span: tuple[int, int], rule: str, read: str, found: str, *accepted: str) -> Step:
    """Proved if what is found is among what is accepted. The first of those is what a refutation expects."""
    if found in accepted:
        return step(span, "proved", rule, read)
    return step(span, "refuted", rule, read, expected=accepted[0], found=found)


def shortened(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN else f"{text[: _MAX_SHOWN // 2]} … {text[-_MAX_SHOWN // 2 :]}"

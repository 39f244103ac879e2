"""The rules by which a line may hold in any task. Each takes a `Link`, and says whether it does."""

from collections.abc import Callable
from typing import Final

from ...grammar.math.nodes import (
    Call,
    Compound,
    Either,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Percent,
    Product,
    Quantity,
    Quotient,
    Remainder,
    Sum,
    core,
    is_atomic,
    is_closed,
    is_value,
    literal,
    walk,
)
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import Measure, measure_of, measures_named
from .page import Page
from .proof import Line
from .scan import WORD, Token
from .spelling import is_spelled
from .values.algebra import ZERO, Scalar, UndefinedError, UnsupportedError, is_zero
from .values.arrays import Members, Value, difference, unknowns_of
from .values.calculus import slopes
from .values.enclosure import enclose
from .values.evaluation import USUAL, Reading, Scope, evaluate
from .values.kernel import HOLDS, congruent, decide
from .words import COMPARISONS, OPERATIONS, PREPOSITIONS, ROUNDS

FACTORS: Final = frozenset([Fraction(size) ** power for size in (7, 12, 16, 24, 60, 100, 1000) for power in (1, -1)])
"""Between common units."""
_WITH_UNITS: Final = Reading(units=True)
_OTHER: Final = Reading(other=True)
_PLACES: Final = {"integer": 0, "whole": 0, "dollar": 0, "tenth": 1, "hundredth": 2, "cent": 2, "thousandth": 3}
_PLACES.update({"ten": -1, "hundred": -2, "thousand": -3})
_WHOLE_THINGS: Final = frozenset({"whole", "full", "complete", "fraction", "partial", "remainder", "integer"})


class Link:
    """A line with two sides, in the scope of its names."""

    def __init__(self, line: Line, left: Node, right: Node, scope: Scope, page: Page) -> None:
        self.line, self.left, self.right, self.scope, self.page = line, left, right, scope, page
        self.first, self.second = self.value(left), self.value(right)

    def value(self, node: Node, reading: Reading = USUAL) -> Value | None:
        return value_in(node, self.scope, reading)

    def relates(self, first: Value | None, second: Value | None) -> bool:
        relation = "=" if self.line.relation == "≈" else self.line.relation
        if relation == "=" and isinstance(second, Members) and not is_closed(self.left):
            relation = "=" if isinstance(first, Members) else "∈"  # x = 1 ± 2
        return first is not None and second is not None and decide(first, relation, second, self.page.budget) is HOLDS

    def holds_when_read(self, reading: Reading) -> bool:
        return self.relates(self.value(self.left, reading), self.value(self.right, reading))

    def words_near(self, count: int) -> list[str]:
        page = self.page
        first, last = page.index(self.line.start), page.index(self.line.end)
        return [token.text for token in page.tokens[max(0, first - count) : last + count]]


def value_in(node: Node, scope: Scope, reading: Reading = USUAL) -> Value | None:
    try:
        return evaluate(node, scope, reading)
    except (UndefinedError, UnsupportedError):
        return None


def measures_in(node: Node) -> list[Measure]:
    units = [measure_of(part.unit) for part in walk(node) if isinstance(part, Quantity)]
    return [each for each in units if each]


def numbers_in(node: Node) -> list[Fraction]:
    return [part.value for part in walk(node) if isinstance(part, Number)]


def exact(link: Link) -> bool:
    """In either reading of notation that has two."""
    if link.relates(link.first, link.second):
        return (_units_agree(link) or conversion(link)) and _keeps_its_terms(link)
    if not any(isinstance(part, (Either, Call, Listing, Matrix)) for part in walk(link.left) + walk(link.right)):
        return conversion(link) and bool(measures_in(link.left) + measures_in(link.right))
    lefts, rights = (link.first, link.value(link.left, _OTHER)), (link.second, link.value(link.right, _OTHER))
    return any(link.relates(first, second) for first in lefts for second in rights) or conversion(link)


def _keeps_its_terms(link: Link) -> bool:
    """In `47 × 60 - 47 × 2 = 2810 - 84`, two slips cancel."""
    left, right = core(link.left), core(link.right)
    if not isinstance(left, Sum) or not isinstance(right, Sum) or left.signs != right.signs or len(left.signs) > 40:
        return True
    pairs = [pair for pair in zip(left.operands, right.operands, strict=True) if is_value(pair[1])]
    wanted = [link.value(each) for each in left.operands]
    missed = [one for one, other in pairs if not is_value(one) and is_closed(one) and link.value(other) not in wanted]
    return len(missed) < 2 or not all(isinstance(each, Fraction) for each in wanted)


def condition(link: Link) -> bool:
    """`n ≥ 1`, of a name of the response's own that is given no value."""
    names = [part.text for side in (link.left, link.right) for part in walk(side) if isinstance(part, Name)]
    are_free = all(unknowns_of(link.page.names.get(name)) for name in names)
    is_bound = link.line.relation != "=" and is_atomic(link.left) and is_atomic(link.right)
    return exact(link) or (bool(names) and are_free and is_bound)


def _units_agree(link: Link) -> bool:
    """Equal numbers are not enough where the unit changes and no factor accounts for that: `4 × 25 cents = $100`."""
    after = measures_in(link.right) if isinstance(link.right, Compound) and is_value(link.right) else []
    before = [each for each in measures_in(link.left) if after and each.dimension == after[-1].dimension]
    if not before:
        return True
    if after[-1].dimension == "count":
        return len(before) == 1 or isinstance(core(link.left), Sum)
    if after[-1] in before:
        return not isinstance(core(link.left), Sum) or len(set(before)) == 1 or not _adds_amounts(link.left)
    if any("/" in each.dimension for each in measures_in(link.left)) or after[-1].dimension in ("time", "calendar"):
        return not is_value(link.left) and not _adds_amounts(link.left)  # A rate, or so many hours for each day.
    ratios = {ratio for each in before for ratio in (each.size / after[-1].size, after[-1].size / each.size)}
    return not is_value(link.left) and not ratios.isdisjoint(numbers_in(link.left))


def _adds_amounts(node: Node) -> bool:
    inner = core(node)
    return isinstance(inner, Sum) and all(is_value(each) and measures_in(each) for each in inner.operands)


def conversion(link: Link) -> bool:
    """`1 foot = 12 inches`; and `3 × 40 = 2 hours`, where the text speaks of minutes."""
    on_left, on_right = measures_in(link.left), measures_in(link.right)
    first, second = link.value(link.left, _WITH_UNITS), link.value(link.right, _WITH_UNITS)
    if bool(on_left) == bool(on_right) or not isinstance(first, Fraction) or not isinstance(second, Fraction):
        return link.relates(first, second)
    written = on_left or on_right
    named = measures_named(link.page.words) if written[-1].dimension != "count" else []
    sizes = [Fraction(1), *[each.size for each in named if each.dimension == written[-1].dimension]]
    return any(link.relates(first, second * size) if on_left else link.relates(first * size, second) for size in sizes)


def _is_percent(node: Node) -> bool:
    return any(isinstance(part, Percent) for part in walk(node))


def _works_in_hundredths(link: Link) -> bool:
    """Whether the chain has just multiplied by 100, so that a percent mark is only the unit of its result."""
    earlier = link.page.before(link.right.start) or link.page.tokens[: link.page.index(link.right.start)][-12:]
    texts = [token.text for token in earlier]
    return any(
        text == "100" and {*texts[max(0, at - 1) : at + 2]} & {"*", "x", "times"} for at, text in enumerate(texts)
    )


def percent(link: Link) -> bool:
    """`0.2 × 100 = 20%`; `100 - 30 = 70%`; `100% - 30% = 70`."""
    left, right = link.left, link.right
    bare = Reading(bare_percent=True)
    only_adds = isinstance(core(left), Sum) and not any(isinstance(part, (Product, Quotient)) for part in walk(left))
    if _is_percent(right) and not _is_percent(left):
        is_unit = only_adds or _works_in_hundredths(link) or any(number == 100 for number in numbers_in(left))
        is_unit |= "%" in link.words_near(30)[: min(30, link.page.index(link.line.start))] and not is_value(left)
        return is_unit and link.relates(link.first, link.value(right, bare))
    percents = sum(isinstance(part, Percent) for part in walk(left))
    over_hundred = any(
        isinstance(part, (Product, Quotient)) and numbers_in(part.operands[-1]) == [100] and numbers_in(part)[:-1]
        and (isinstance(part, Quotient) or "/" in part.operators or _is_percent(part.operands[-1]))
        for part in walk(left)
    )  # fmt: skip
    is_unit = over_hundred or (only_adds and percents == len(numbers_in(left)))
    return is_unit and (link.holds_when_read(bare) or link.relates(link.value(left, bare), link.second))


def percent_change(link: Link) -> bool:
    """`50 + 10% = 55`, as on a calculator."""
    inner = core(link.left)
    is_amount = isinstance(inner, Sum) and not _is_percent(inner.operands[0])
    return is_amount and link.relates(link.value(link.left, Reading(percent_change=True)), link.second)


def is_rounding(value: Scalar, shown: Fraction, places: int, words: list[str], *, marked: bool) -> bool:
    """Allowed only where the value does not terminate or the text says that it rounds, and at the stated precision."""
    bounds = enclose(value)
    if bounds is None:
        return False
    is_endless = _is_endless(value)
    is_said = marked or not ROUNDS.isdisjoint(words)
    stated = [_PLACES.get(words[at + 1]) for at, word in enumerate(words[:-1]) if word == "nearest"]
    asked = next((each for each in stated if each is not None), places)
    unit = Fraction(10) ** -(asked if places <= 0 else max(asked, places))
    error = max(abs(bounds[0] - shown), abs(bounds[1] - shown))
    if 2 * error <= unit and (shown / unit).denominator == 1 and (is_said or (is_endless and places > 0)):
        return True
    is_estimate = is_said and not stated and places == 0 and 10 * error < abs(shown)
    if is_estimate and any(shown % 10**zeros == 0 and 2 * error <= 10**zeros for zeros in range(1, 30)):
        return True
    if error >= unit or (stated and asked >= places):
        return False
    is_down = abs(shown) < abs(bounds[0])
    if places > 0:
        return is_endless and is_down
    if "up" in words or "ceiling" in words or "down" in words or "floor" in words:
        return not {"down", "floor"}.isdisjoint(words) if is_down else not {"up", "ceiling"}.isdisjoint(words)
    return is_down and not _WHOLE_THINGS.isdisjoint(words)


def _divides(node: Node) -> bool:
    return isinstance(node, (Quotient, Name)) or (isinstance(node, Product) and "/" in node.operators)


def _is_endless(value: Scalar) -> bool:
    return not isinstance(value, Fraction) or 10**12 % value.denominator != 0


def _constants(values: list[Value | None]) -> list[Scalar]:
    return [each for each in values if isinstance(each, Scalar) and not unknowns_of(each)]


def rounding(link: Link) -> bool:
    for node, other in ((link.right, link.left), (link.left, link.right)):
        shown, numeral = link.value(node, Reading(bare_percent=True)), literal(node)
        if numeral is None or not isinstance(shown, Fraction):
            continue
        values = [link.value(other), link.value(other, Reading(unrounded=True))]
        if _is_percent(node):
            values += [each * 100 for each in values if isinstance(each, Fraction)]
        if (scale := measures_in(node)) and isinstance(scaled := link.value(other, _WITH_UNITS), Fraction):
            values += [scaled / scale[-1].size] if measures_in(other) else []
        marked, words = link.line.relation == "≈" or numeral.unfinished, link.words_near(25)
        # Only a division may be cut down to whole things without a word about rounding.
        divides = is_value(other) or any(_divides(part) for part in walk(other))
        for value in _constants(values):
            if is_rounding(value, shown, numeral.places, words, marked=marked):
                link.scope.rounded.update({abs(shown): value} if _is_endless(value) else {})
                return divides or numeral.places > 0 or marked or not ROUNDS.isdisjoint(words)
        return False
    return False


def carried_precision(link: Link) -> bool:
    """`3.33 × 3 = 10`, after 10/3 was rounded; and `9 × 2/3 = 9 × 0.667`, which rounds a part."""
    for rough, other in ((link.left, link.right), (link.right, link.left)):
        parts = [link.value(part) for part in walk(other)[:60] if isinstance(part, Compound)]
        for number in [part for part in walk(rough)[:60] if isinstance(part, Number) and 0 < part.places < 30]:
            for value in _constants(parts):
                if value != number.value and is_rounding(value, number.value, number.places, [], marked=False):
                    link.scope.rounded[number.value] = value
    unrounded = Reading(unrounded=True)
    return link.holds_when_read(unrounded) or link.relates(link.value(link.left, unrounded), link.second)


def running_total(link: Link) -> bool:
    """`3 + 4 = 7 × 2 = 14`: the right side takes the left side's result and goes on."""
    first = link.right
    while isinstance(first, (Sum, Product, Quotient)) and len(first.operands) > 1:
        first = first.operands[0]
        if is_value(first) and not is_value(link.left) and link.relates(link.first, link.value(first)):
            return any(token.text == "=" for token in link.page.after(link.right.end, 4))
    return False


def remainder(link: Link) -> bool:
    """`629/7 = 89 R 6`."""
    division, result = core(link.left), link.right
    if not isinstance(result, Remainder) or not isinstance(division, (Quotient, Product)):
        return False
    if isinstance(division, Product) and division.operators[-1] != "/":
        return False
    divisor = link.value(division.operands[-1])
    if not isinstance(link.first, Fraction) or not isinstance(divisor, Fraction):
        return False
    return [link.value(part) for part in result.operands] == [link.first // 1, link.first * divisor % divisor]


def caption(link: Link) -> bool:
    """`Cost of 6 suits = ...` and `Day 3 = ...` name their right side, and `17 pots = 17 × $2` prices its left."""
    page, numeral = link.page, literal(link.left)
    if numeral is None:
        return False
    if page.question.words and not page.knows(numeral.value) and not (numeral.text.isalpha() and numeral.value <= 12):
        return False
    words = [token.text for token in page.before(link.left.start, 6)]
    lead = page.tokens[page.index(link.left.start) - 1] if words else None
    is_counted = isinstance(link.left, (Quantity, Percent)) or numeral.text.isalpha()
    if lead and lead.kind == WORD and not any(word in OPERATIONS or word in COMPARISONS for word in words[-3:]):
        is_numbered = page.is_in_question(lead.text) and lead.text not in PREPOSITIONS and len(lead.text) > 2
        is_within = is_counted and (lead.text in PREPOSITIONS | {"the", "all"} or numeral.text.isalpha())
        if is_within or isinstance(link.left, Group) or (is_numbered and numeral.value <= 31):
            return True
    first = page.numerals(link.left.start, link.left.end)[:1]
    forms = operands_meant(first[0], page) if first and _is_percent(link.left) else {numeral.value}
    is_priced = isinstance(core(link.right), (Product, Quotient)) and not forms.isdisjoint(numbers_in(link.right))
    return is_priced and is_counted


def operands_meant(numeral: Token, page: Page) -> set[Fraction]:
    """What a number of a caption may stand for: 1.6 for "60% more than", and 0.6 for "60% of"."""
    value, words = numeral.value, [token.text for token in page.after(numeral.end, 3)]
    if words[:1] not in (["%"], ["percent"]):
        return {value}
    share = value / 100
    if words[2:] == ["than"] and (relation := COMPARISONS.get(words[1])):
        return {1 + share if relation == ">" else 1 - share} | ({share} if share < 1 else set())
    return {value, share} if "of" in words[:2] else {value, share, 1 + share, 1 - share}


def pairing(link: Link) -> bool:
    """`3 boxes = 36 eggs`, where the question pairs them or the work leads from the one to the other."""
    page, left, right = link.page, literal(link.left), literal(link.right)
    if left is None or right is None or not isinstance(link.left, (Quantity, Percent)):
        return False
    units = [part.unit for side in (link.left, link.right) for part in walk(side) if isinstance(part, Quantity)]
    dimensions = [each.dimension for each in measures_in(link.left) + measures_in(link.right)]
    if len(set(units)) < len(units) or not units:
        return False
    if page.quotes([left.value, right.value]):
        return True
    is_conversion = len(set(dimensions)) < len(dimensions)
    is_worked_out = left.value in page.sources.get(right.value, ()) or right.value in page.sources.get(left.value, ())
    return is_worked_out and not is_conversion


def antiderivative(link: Link) -> bool:
    """The sides differ by a constant of integration."""
    budget = link.page.budget
    gap = difference(link.first, link.second, budget) if link.line.relation == "=" else None
    try:
        return gap is not None and all(map(is_zero, slopes(gap, budget)))
    except (UndefinedError, UnsupportedError):
        return False


def congruence(link: Link) -> bool:
    """The witness is the modulus, which stands after "mod" at the end of the chain."""
    page, modulus = link.page, link.line.witness
    if not isinstance(modulus, Node) or modulus.start < link.left.end or not is_spelled(modulus, page):
        return False
    between = page.within(link.left.end, core(modulus).start)
    mark = next((token for token in between[:-3:-1] if token.text in ("mod", "modulo")), None)
    size = link.value(modulus)
    if mark is None or any(token.text == "." for token in between) or link.line.relation not in "=≡":
        return False
    if link.line.relation == "=" and any(token.text == "≡" for token in between):
        return False  # Beside a congruence, = means equal.
    page.cover(mark.start, modulus.end)
    first, second = link.first, link.second
    return first is not None and second is not None and congruent(first, second, size or ZERO) is HOLDS


Rule = Callable[[Link], bool]
RULES: Final[dict[str, Rule]] = {
    "exact": exact,
    "definition": exact,
    "premise": exact,
    "approximation": lambda link: exact(link) or rounding(link),
    "remainder": remainder,
    "congruence": congruence,
    "condition": condition,
    "antiderivative": antiderivative,
}
SHORTHAND: Final[dict[str, Rule]] = {
    "percent": percent,
    "percent_change": percent_change,
    "rounding": rounding,
    "carried_precision": carried_precision,
    "running_total": running_total,
    "caption": caption,
    "pairing": pairing,
}

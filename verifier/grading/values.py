"""Compares two answers that are mathematics, by value."""

import re
from collections.abc import Callable, Sequence

from ...grammar.answers.reading import ORDERED, Answer, plain
from ...grammar.limits import LimitError
from ...grammar.math.nodes import (
    Call,
    Compound,
    Either,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Percent,
    Quantity,
    Statement,
    Sum,
    core,
    literal,
    walk,
)
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import measure_of
from ...grammar.tokens.numerals import SCALES, read_number
from ..checker.values.algebra import (
    Scalar,
    UndefinedError,
    UnsupportedError,
    multiply,
    numerator,
    proportional,
    subtract,
    unknowns,
)
from ..checker.values.arrays import Value, multiply_values
from ..checker.values.entailment import identical
from ..checker.values.evaluation import USUAL, Reading, Scope, evaluate
from ..checker.values.kernel import FLIPPED, HOLDS, decide
from ..steps.findings import Side
from ..steps.shorthand import is_rounded_to, shown
from .regions import same_region

_UNIT_ASKED = re.compile(r"(?:[Hh]ow many (\w+)(?![^.?]* and )[^.?]*|\bin (\w+s))[.?]\s*\Z")


def same_value(stated: Answer, gold: Answer, question: str) -> bool:
    """False too where a value is undefined or past a limit: only what is shown equal earns credit."""
    try:
        return _Comparison(stated, gold, question).same()
    except (UndefinedError, UnsupportedError, LimitError):
        return False


def squeezed(text: str) -> str:
    return "".join(text.split())


class _Comparison:
    def __init__(self, stated: Answer, gold: Answer, question: str) -> None:
        self.stated, self.gold, self.question = stated, gold, question
        self.scope = Scope()
        self.scope.use_constants(imaginary=True, euler=True)

    def same(self) -> bool:
        stated, gold = self.stated, self.gold
        region = same_region(stated, gold, self.scope)
        if region is not None:
            return region
        if len(gold.parts) == 1 and all(self._same_statement(part, gold.parts[0]) for part in stated.parts):
            return True
        ours, theirs = self._members(stated), self._members(gold)
        if len(theirs) == 1 and len(ours) > 1:
            return False
        ordered = len(ours) > 1 and (
            any(self._is_tuple(answer) for answer in (stated, gold))
            or stated.ordered
            or bool(ORDERED.search(self.question))
        )
        named = all(_name_of(part) for part in (*ours, *theirs))
        return _matched(ours, theirs, self._same_statement, ordered=ordered and not named)

    def _is_tuple(self, answer: Answer) -> bool:
        """A tuple, or different names given one after another, has an order."""
        last = core(answer.parts[0].sides[-1])
        if len(answer.parts) == 1:
            return isinstance(last, Listing) and last.brackets != "{}"
        names = [_name_of(part) for part in answer.parts]
        return len({name.partition("_")[0] for name in names if name}) == len(names)

    def _members(self, answer: Answer) -> list[Statement]:
        """The parts, with a lone tuple or set opened up and ± written out."""
        if len(answer.parts) == 1:
            last = _regrouped(answer.parts[0].sides[-1])
            other = self.gold if answer is self.stated else self.stated
            if isinstance(last, Listing) and (len(other.parts) > 1 or last.brackets in ("{}", "()")):
                names = core(answer.parts[0].sides[0])
                if isinstance(names, Listing) and names is not last and len(names.operands) == len(last.operands):
                    return [Statement(pair, ("=",)) for pair in zip(names.operands, last.operands, strict=True)]
                return [Statement((each,)) for each in last.operands]
        return [each for part in answer.parts for each in _both_signs(part)]

    def _same_statement(self, stated: Statement, gold: Statement) -> bool:
        if not set(stated.relations + gold.relations) <= set("=≈"):
            return self._same_relation(stated, gold)
        # x₁ = 2 answers x = 2, but y = 2 does not.
        names = {name.partition("_")[0] for name in (_name_of(stated), _name_of(gold)) if name}
        if len(names) > 1 or self._is_equation(stated) or self._is_equation(gold):
            return self._same_relation(stated, gold)
        sides = self._forms(*stated.sides[-2:]) if stated.relations[-1:] == ("≈",) else stated.sides[-1:]
        return any(self._same_value(side, gold.sides[-1]) for side in sides) or self._same_relation(stated, gold)

    def _forms(self, exact: Node, rounded: Node) -> tuple[Node, ...]:
        """`1/3 ≈ 0.33` is one answer in two forms. `18 ≈ 19` is a hedge, and `2/3 ≈ 19` a slip on the way to 19."""
        first, last = Side(exact), Side(rounded)
        written = None if first.lone_name else shown(last)
        if written and isinstance(value := evaluate(exact, self.scope), Scalar):
            values = [value, multiply(value, Fraction(100), self.scope.budget)] if last.has(Percent) else [value]
            if any(is_rounded_to(each, *written) for each in values):
                return exact, rounded
        return () if written and shown(first) and first.units == last.units else (rounded,)

    def _is_equation(self, statement: Statement) -> bool:
        """`5x - 2y = 0` is an equation; `x = 3` and `2 + 1 = 3` only lead up to a value."""
        if not statement.relations or _name_of(statement) or len(statement.sides) > 2:
            return False
        names = [part for part in walk(statement.sides[0]) if isinstance(part, Name) and not part.worded]
        asked_for = squeezed(plain(self.stated.text.partition("=")[0])) in squeezed(plain(self.question))
        gold_is_value = not self.gold.parts[0].relations
        return bool(names) and not (gold_is_value and asked_for and statement is not self.gold.parts[0])

    def _same_relation(self, stated: Statement, gold: Statement) -> bool:
        if len(stated.relations) != 1 or len(gold.relations) != 1:
            return False
        gaps = []
        for statement in (stated, gold):
            left, right = (evaluate(side, Scope()) for side in statement.sides)
            if not isinstance(left, Scalar) or not isinstance(right, Scalar):
                return False
            gaps.append(numerator(subtract(left, right, self.scope.budget)))
        ratio = proportional(*gaps) if unknowns(gaps[0]) else None
        flipped = FLIPPED.get(stated.relations[0], stated.relations[0])
        return ratio is not None and gold.relations[0] == (stated.relations[0] if ratio > 0 else flipped)

    def _same_value(self, stated: Node, gold: Node) -> bool:
        if isinstance(core(gold), Listing):
            stated = _regrouped(stated)
        ours, theirs = core(stated), core(gold)
        if isinstance(ours, Listing) and isinstance(theirs, Listing) and "{}" in (ours.brackets, theirs.brackets):
            first, second = ([Statement((each,)) for each in listing.operands] for listing in (ours, theirs))
            return ours.brackets == theirs.brackets and _matched(first, second, self._same_statement, ordered=False)
        if _infinite(gold):
            return ours == theirs
        if (time := _time_of_day(gold)) and (other := _time_of_day(stated)):
            return time[0] == other[0] and (time[1] == other[1] or None in (time[1], other[1]))
        if (converted := self._in_unit_asked(stated, gold)) is not None:
            return self._equal(converted, evaluate(gold, self.scope))
        pairs = self._readings(stated, gold)
        return any(self._equal(evaluate(stated, self.scope, a), evaluate(gold, self.scope, b)) for a, b in pairs)

    def _in_unit_asked(self, stated: Node, gold: Node) -> Value | None:
        """A bare gold is in the unit that the question asks for: `2 hours` answers "how many minutes?" with 120."""
        given = measure_of(stated.unit) if isinstance(stated, Quantity) and not isinstance(gold, Quantity) else None
        found = _UNIT_ASKED.search(self.question[-300:]) if given else None
        asked = measure_of(found[1] or found[2]) if found else None
        if given is None or asked is None or asked == given or asked.dimension != given.dimension:
            return None
        return multiply_values(evaluate(stated, self.scope), given.size / asked.size, self.scope.budget)

    def _readings(self, stated: Node, gold: Node) -> list[tuple[Reading, Reading]]:
        """The readings under which two answers may be the same."""
        units = [[part.unit for part in walk(node) if isinstance(part, Quantity)] for node in (stated, gold)]
        measures = [{measure for unit in each if (measure := measure_of(unit))} for each in units]
        scaled = Reading(units=True)
        if any(unit.split()[0] in SCALES or unit == "k" for each in units for unit in each):
            counted_in_scale = any(f"{unit.split()[0]}s" in self.question for unit in units[0])
            return [(scaled, scaled)] + ([(USUAL, USUAL)] if counted_in_scale else [])
        if measures[0] and measures[1] and measures[0] != measures[1]:
            dimensions = [{measure.dimension for measure in each} for each in measures]
            if dimensions[0] == dimensions[1]:
                return [(scaled, scaled)]
            is_rate = any("/" in dimension for dimension in dimensions[0] | dimensions[1])  # "$5" for "$5 per hour"
            return [(USUAL, USUAL)] if is_rate else []
        pairs = [(USUAL, USUAL)] + [(scaled, scaled)] * any("°" in each for each in units)
        percents = [any(isinstance(part, Percent) for part in walk(node)) for node in (stated, gold)]
        if percents[0] != percents[1] and literal(gold if percents[0] else stated):
            bare = Reading(bare_percent=True)
            pairs.append((bare, bare))
        return pairs

    def _equal(self, first: Value, second: Value) -> bool:
        budget = self.scope.budget
        if isinstance(first, Scalar) and isinstance(second, Scalar) and unknowns(first) | unknowns(second):
            return identical(subtract(first, second, budget), budget).outcome is HOLDS
        return decide(first, "=", second, budget) is HOLDS


def _infinite(node: Node) -> bool:
    return any(isinstance(part, Call) and part.function == "infinity" for part in walk(node))


def _time_of_day(node: Node) -> tuple[Fraction, bool | None] | None:
    """The minutes on a twelve-hour dial, and whether it is after noon, if that is said."""
    half = re.match(r"([ap])\.?m\b", node.unit.lower()) if isinstance(node, Quantity) else None
    inner = core(node)
    is_clock = isinstance(inner, Call) and inner.function == "clock"
    if not is_clock and not (half and isinstance(inner, Number)):
        return None
    hours, minutes = [*(part.value for part in walk(inner) if isinstance(part, Number)), Fraction(0)][:2]
    return hours % 12 * 60 + minutes, half[1] == "p" if half else (hours > 12) or None


def _name_of(statement: Statement) -> str | None:
    """What `x = 3` or `f(x) = 2x` gives a value to."""
    head = core(statement.sides[0])
    if not statement.relations:
        return None
    if isinstance(head, Call) and len(head.function) == 1:
        return head.function
    return head.text if isinstance(head, Name) else None


def _regrouped(node: Node) -> Node:
    """`(100,200)` is a pair where a pair is wanted."""
    inner = node.operands[0] if isinstance(node, Group) else None
    if isinstance(inner, Number) and re.fullmatch(r"[0-9]+(?:,[0-9]+)+", inner.text):
        entries = tuple(read_number(part, inner.start, inner.end) for part in inner.text.split(","))
        return Listing(node.start, node.end, entries, "()")
    return core(node)


def _both_signs(statement: Statement) -> list[Statement]:
    last = statement.sides[-1]
    if not any({"±", "∓"} & set(getattr(part, "signs", ())) for part in walk(last)):
        return [statement]
    tables = (str.maketrans("±∓", "+-"), str.maketrans("±∓", "-+"))
    return [statement.changed(sides=(*statement.sides[:-1], _with_signs(last, table))) for table in tables]


def _with_signs(node: Node, table: dict[int, int]) -> Node:
    if isinstance(node, Either):
        return _with_signs(node.operands[0], table)
    if not isinstance(node, Compound):
        return node
    operands = tuple(_with_signs(each, table) for each in node.operands)
    if isinstance(node, Sum):
        return Sum(node.start, node.end, operands, tuple(sign.translate(table) for sign in node.signs))
    return node.over(operands)


def _matched(
    ours: Sequence[Statement],
    theirs: Sequence[Statement],
    same: Callable[[Statement, Statement], bool],
    *,
    ordered: bool,
) -> bool:
    if len(ours) != len(theirs):
        return False
    if ordered:
        return all(map(same, ours, theirs))
    unmatched = list(theirs)
    for part in ours:
        index = next((index for index, other in enumerate(unmatched) if same(part, other)), None)
        if index is None:
            return False
        del unmatched[index]
    return True

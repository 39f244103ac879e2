"""Goes through checked steps in order, and gives each result its formula."""

from typing import Final

from mypy_extensions import mypyc_attr

from .....grammar.math.nodes import Percent, Quotient, Remainder, Sum, literal
from .....grammar.math.rationals import Fraction
from ....checker.values.algebra import UndefinedError, UnsupportedError
from ....steps.context import Context
from ....steps.findings import Judged, Side
from ....steps.shorthand import ROUNDINGS
from .chains import chains, is_doubtful
from .linear import Linear, System
from .sides import SideLifter
from .sources import Sources
from .terms import HUNDRED, Operation, Span, Term, combine

_SIMPLIFIES: Final = ("identity", "rewriting")
_SETS_UP: Final = ("premise", "definition")
_ROUNDS: Final = (*ROUNDINGS, "carried_precision", "rounded_operand", "remainder")
_CONVERTS: Final = (*_ROUNDS, "percent", "unit_conversion", "other_reading")


@mypyc_attr(allow_interpreted_subclasses=True)
class Tracer:
    """`trusted` work is a reference's: its true links count even where their edges are in doubt."""

    def __init__(self, context: Context, sources: Sources, *, trusted: bool = False) -> None:
        self.context, self.sources, self._trusted = context, sources, trusted
        self.system = System(context.scope.budget)
        self.lifter = SideLifter(sources, self.system)
        self.steps: list[Term] = []
        self._concluded: set[str] = set()
        """The unknowns whose values have been stated."""
        self._has_equations = False
        self._numeral: Span | None = None
        """Where the current chain's result is written."""
        self._scratch: dict[Fraction, Term] = {}
        """The values within the rewritten forms of a calculation, such as `43 × (100 + 30)`, and that calculation."""
        self._in_equations: set[Fraction] = set()
        """The numbers of the equations, and of their rearrangements."""
        self._recent: list[tuple[Side, Term, list[Term]]] = []
        """The last two calculations, each with its partial results. The latest is first."""

    def trace(self) -> None:
        for sides, links in chains(self.links(), self.doubts):
            self.context.scope.budget.spend(sum(len(side.parts) for side in sides))
            try:
                self.follow(sides, links)
            except (UndefinedError, UnsupportedError):
                continue

    def links(self) -> list[Judged]:
        return self.context.judged

    def doubts(self, judged: Judged) -> bool:
        return not self._trusted and is_doubtful(judged)

    def follow(self, sides: list[Side], links: list[Judged]) -> None:
        closed = [side for side in sides if not side.names and _number(side) is not None]
        span = min(side.node.start for side in sides), max(side.node.end for side in sides)
        last = sides[-1].numbers[-1] if sides[-1].is_value and sides[-1].numbers else None
        self._numeral = (last.start, last.end) if last else None
        term = self._solved(sides, links, closed) if closed and sides[0].names else None
        is_rearranged = bool(links) and links[0].finding.status == "proved" and self._is_pending(sides[0])
        if term:
            term = self._carried(term, sides[0], sides, links, span)
        elif closed:
            term = self._calculated(closed, sides, links, span, is_rearranged=is_rearranged)
        for link in links:
            if link.finding.rule in _SETS_UP and link.finding.status == "assumed":
                self._set_up(link.sides[0], link.sides[-1], term)
            elif link.finding.rule in _SIMPLIFIES and link.sides[0].names and link.sides[-1].names:
                self._gathered(link)
            if link.sides[0].names and not link.sides[0].lone_name:
                self._in_equations.update(number.value for side in link.sides for number in side.numbers)

    def _gathered(self, link: Judged) -> None:
        """`x + 2x + 5 - 1 = 3x + 4` works out 3 and 4."""
        before, after = link.sides[0], link.sides[-1]
        new = {number.value for number in after.numbers} - {number.value for number in before.numbers}
        if new:
            lifted = self.lifter.lift(before.node)
            for term in (*lifted.multiples.values(), lifted.rest):
                if abs(term.value) in new:
                    self.sources.add_partial(term)

    def _is_pending(self, side: Side) -> bool:
        return self._has_equations and any(name.text not in self._concluded for name in side.names)

    def _solved(self, sides: list[Side], links: list[Judged], closed: list[Side]) -> Term | None:
        """The formula that the equations so far give to the names at the head of a chain."""
        head, calculates = sides[0], not all(side.is_value for side in closed)
        if links[0].finding.status != "proved" and not head.lone_name:
            return None
        if head.lone_name and links[0].finding.status == "proved" and (self._is_pending(head) or not calculates):
            term = self.system.value_of(head.lone_name.text)
            self._concluded.add(head.lone_name.text)
        elif not calculates:  # 2x = 40, once x is known; or total = a + b = 40.
            link = next(link for link in links if link.sides[-1] is closed[0])
            if link.finding.status != "proved" or self._is_pending(link.sides[0]):
                return None
            lifted = self.lifter.lift(link.sides[0].node)
            term = None if lifted.multiples else lifted.rest
        else:
            return None
        value = _number(closed[0])
        is_rounded = links[0].finding.rule in _ROUNDS
        return term if term and (term.value == value or is_rounded) and not (term.strays and calculates) else None

    def _calculated(
        self, closed: list[Side], sides: list[Side], links: list[Judged], span: Span, *, is_rearranged: bool
    ) -> Term | None:
        working = [side for side in closed if _calculates(side, closed)]
        if not working:
            is_converted = any(link.finding.rule in _CONVERTS for link in links)
            if is_rearranged or not is_converted or not closed[0].is_value:
                return None
            working = closed[:1]
        if earlier := self._restated(working[0]):
            self._note_scratch(working, earlier)
            return self._carried(earlier, working[0], sides, links, None)
        term, side, parts = self._first_traced(working)
        is_scratch = term.strays or all(number.value in self._scratch for number in side.numbers)
        if is_scratch and (whole := self._scratch.get(term.value)) and (term.strays or whole.value == term.value):
            return self._carried(whole, side, sides, links, None) if whole.value == term.value else None
        if self._has_equations and all(number.value in self._in_equations for number in side.numbers):
            # After 6x = 120, 120/6 = 20 finishes the algebra without naming the unknown.
            for name, solution in self.system.values().items():
                if solution.value == term.value and name not in self._concluded and not solution.strays:
                    self._concluded.add(name)
                    term = solution
        for part in parts[:-1]:
            self.sources.add_partial(part)
        step = self._carried(term, side, sides, links, span)
        if step.value == term.value:
            self._note_scratch(working, step)
        self._recent = [(side, step if step.value == term.value else term, parts), *self._recent[:1]]
        return step

    def _note_scratch(self, working: list[Side], result: Term) -> None:
        if working[1:] and not result.strays and self.sources.quantities.is_story:
            inner = [self.context.value(part) for each in working[1:] for part in each.parts[:40]]
            self._scratch = {value: result for value in inner if isinstance(value, Fraction)}

    def _first_traced(self, working: list[Side]) -> tuple[Term, Side, list[Term]]:
        """Of the sides with no stray; or else the first of all."""
        first = self._lifted(working[0])
        for side in working[1:] if first[0].strays else ():
            if not (lifted := self._lifted(side))[0].strays:
                return lifted
        return first

    def _lifted(self, side: Side) -> tuple[Term, Side, list[Term]]:
        try:
            return self.lifter.lift(side.node).rest, side, self.lifter.parts
        except UnsupportedError:
            return Term("stray", _number(side) or Fraction(0)), side, []

    def _restated(self, side: Side) -> Term | None:
        """The calculation that a side repeats, carries a stage further, or is the calculator note of."""
        for at, (earlier, term, parts) in enumerate(self._recent):
            if term.value == side.value and not term.strays:
                is_note = not at and self.context.derivation.text.startswith("<<", max(0, side.node.start - 2))
                values = {abs(part.value) for part in parts} | {number.value for number in earlier.numbers}
                within = all(number.value in values for number in side.numbers)
                if is_note or (within and (earlier.has(Sum) or not side.has(Sum))):
                    return term
        return None

    def _carried(self, term: Term, source: Side, sides: list[Side], links: list[Judged], span: Span | None) -> Term:
        """Enter a result, and each form that the rest of its chain gives it. With no span it is already entered."""
        if span:
            term = self._entered(term, span)
        for link in links[sides.index(source) :]:
            side = link.sides[-1]
            if side.names or (value := _number(side)) is None:
                continue
            if value != term.value:
                term = self._entered(self._changed(term, value, link), (link.start, link.end))
            if side.is_value and side.has(Quotient):
                self.sources.fractions.add(abs(value))
            if side.is_value and side.has(Percent):
                self.sources.add_result(combine(term, "*", HUNDRED), (link.start, link.end))
        self.lifter.previous = term
        return term

    def _entered(self, term: Term, span: Span) -> Term:
        self.steps.append(self.sources.add_result(term, span, self._numeral))
        return self.steps[-1]

    def _changed(self, term: Term, value: Fraction, link: Judged) -> Term:
        """The formula after a link that changes the number: by a unit, by rounding, or by a slip."""
        rule = link.finding.rule
        if rule in _ROUNDS and link.sides[-1].has(Percent) and abs(term.value - value * 100) < 1 < abs(term.value):
            term = combine(term, "/", HUNDRED)
        if rule in _ROUNDS or (link.finding.status == "refuted" and not self._trusted):
            return Term("rounded", value, (term,))
        if value and term.value / value > 0 and link.finding.status == "proved":
            ratio = value / term.value
            operation: Operation = "*" if ratio > 1 else "/"
            factor = max(ratio, 1 / ratio)
            if factor == 100:
                return combine(term, operation, HUNDRED)
            if factor in self.sources.quantities.cued:
                return combine(term, operation, self.sources.quantities.letter(factor))
        return Term("stray", value)

    def _set_up(self, left: Side, right: Side, result: Term | None) -> None:
        """Take a premise or a definition. Its numbers need sources like any others."""
        name = left.lone_name
        if name and name not in right.names and self.system.value_of(name.text):
            self.system.forget(name.text)
        if result and not right.names:
            known = result if result.value == right.value else self.lifter.lift(right.node).rest
            first, second = self.lifter.lift(left.node), Linear(known)
        else:
            first, second = self.lifter.equation(left.node, right.node)
        if name and not right.names:
            self._concluded.add(name.text)
        self._has_equations |= not name or name.text not in first.multiples or name.text in second.multiples
        self.system.equate(first, second)


def _number(side: Side) -> Fraction | None:
    if isinstance(side.node, Remainder) and (whole := literal(side.node.operands[0])):
        return whole.value
    return side.value if isinstance(side.value, Fraction) else None


def _calculates(side: Side, closed: list[Side]) -> bool:
    """A fraction is a division where it comes first and something follows it."""
    if isinstance(side.node, Remainder) or literal(side.node):
        return False
    if not side.is_value:
        return True
    return side.has(Quotient) and side is closed[0] and (len(closed) > 1 or not side.has(Percent))

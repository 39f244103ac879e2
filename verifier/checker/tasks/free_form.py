"""A word problem, or a question that states its own arithmetic or equation. The route is the formula of the work."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Final, NamedTuple

from ....grammar.math.nodes import (
    Compound,
    Name,
    Node,
    Percent,
    Power,
    Product,
    Quotient,
    Ratio,
    Sum,
    is_atomic,
    is_closed,
    walk,
)
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..problem import Problem
from ..proof import Line, NoRouteError, Proof
from ..rules import numbers_in, value_in
from ..scan import NUMBER
from ..values.arrays import Value
from ..values.budget import Budget
from ..values.evaluation import Scope
from .formulas import OPERATIONS, Formula, Term, bare
from .telling import Operands, equals_signs, extreme_asked, telling

DIFFER: Final = "The formulas differ."
_HUNDRED: Final = Fraction(100)
Operation = tuple[str, Fraction, Fraction]
"""With the sizes of its operands. A sum and a difference are one kind, since signs are checked by the line."""


class Reference(NamedTuple):
    """What the record says, as lifting reads it."""

    formulas: Sequence[Term]
    """Its readings."""
    forms: Sequence[Term]
    """The quantities and constants, in each form that needs no step."""
    givens: Sequence[Fraction]
    """Those that the question states or converts by. Other constants are known only where the route uses them."""
    mentions: Mapping[Fraction, int] | None
    """How many things in a story each number may be. None for bare mathematics, where equal numbers are one thing."""
    asked: Node | None
    unknown: str | None


class FreeForm(Problem):
    def __init__(self, question: str, reference: Reference, *, exact: bool) -> None:
        super().__init__(question, exact=exact)
        self.reference = reference
        self._fixed = {reference.unknown: reference.formulas[0].value} if reference.unknown else {}

    def givens(self) -> Iterable[Fraction]:
        return self.reference.givens

    def fixed(self) -> Mapping[str, Fraction]:
        return self._fixed

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """A step in words. Its witness is its operands, which the route must account for."""
        if line.rule != "told" or len(sides) != 1 or not isinstance(value := sides[0], Fraction):
            return False
        total = _totals(line.witness, page.budget)[-1]
        holds = total in (value, value * 100) if line.witness[1:] else value.denominator == 1 and abs(total - value) < 1
        operands = frozenset([abs(each) for _, each in line.witness])
        said = telling(page, line.terms[0], line.witness)
        page.sources[abs(total)] = operands.union(*[page.sources.get(each, ()) for each in (*operands, abs(total))])
        for sign in equals_signs(page, line, said):
            page.cover(sign.start, sign.end)
        page.told.update([line.terms[0].start] * (said == "told"))
        return holds and said != "contradicted"

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        ours = Formula(proof.route, page.budget)
        page.known.update([abs(term.value) for term in ours.terms])
        formulas = [Formula(each, page.budget) for each in self.reference.formulas]
        theirs = next((each for each in formulas if not difference(ours, each, self.reference.mentions)), None)
        if theirs is None:
            raise NoRouteError("The formula of the work is not the reference's.")
        page.known.update([abs(term.value) for term in theirs.terms if self.reference.mentions is not None])
        work = _Work(self.reference, page)
        for at in sorted(asserted):
            work.take(at, proof.lines[at])
        work.follow(ours.root, is_last=True)
        values = {term.value for term in ours.terms}
        for at, line in enumerate(proof.lines):
            if line.rule == "told" and not values.issuperset([value for _, value in line.witness]):
                raise NoRouteError("A step in words is no part of the route.")
            work.used.update([at] * (line.rule == "told"))
        if self.reference.mentions is not None and _goes_round(proof.lines[: max(work.used, default=0)]):
            raise NoRouteError("The work brings in a quantity, or a premise about it, that only cancels.")
        return work.used


def difference(ours: Formula, theirs: Formula, mentions: Mapping[Fraction, int] | None) -> str | None:
    """Why one formula is not the other's method. None where it is."""
    letters = ours.letters | theirs.letters
    if ours.root.value != theirs.root.value:
        return DIFFER
    if not ours.equals(theirs, letters):
        counts = {each for each in ours.repeats() | theirs.repeats() if mentions and mentions.get(each, 1) == 1}
        if not counts or not ours.equals(theirs, letters := letters - counts):
            return DIFFER
    if ours.is_rounded and not theirs.is_rounded and ours.unrounded() != ours.root.value:
        return "The answer depends on a rounding that the reference does not make."
    if mentions is None:
        return None
    mine, its = ours.uses(), theirs.uses()
    for letter in sorted(letters):
        slopes, others = mine.get(letter, []), its.get(letter, [])
        if not others or (_cancels(slopes) and not _cancels(others)):
            return "The response brings in a quantity only to cancel it."
        things = min(len(others), mentions.get(letter, 1))
        if len(slopes) < things or (things > 1 and not _can_be_parted(slopes, others)):
            return "The formulas agree only if two equal quantities are taken for one."
    if any(not sum(slopes) for slopes in mine.values()) and not mine.keys() >= its.keys():
        return "The response leaves out a quantity, and is right only because the error cancels."
    return None


def _can_be_parted(ours: list[Fraction], theirs: list[Fraction]) -> bool:
    """Whether some uses of a letter in each formula may be one quantity and the rest another, to the same effect."""
    sums = [{sum(some) for size in range(8) for some in combinations(each[:8], size)} for each in (ours, theirs)]
    return bool((sums[0] & sums[1]) - {0, sum(theirs)})


def _goes_round(lines: Sequence[Line]) -> bool:
    """Whether an amount is taken from the value of an unknown, and then added again."""
    solved = {value for line in lines if line.rule == "premise" for value in _numbers(line)}
    sums = [line.terms[0] for line in lines if line.terms and not line.values] if solved else []
    done = {(each.signs[-1], tuple(numbers_in(each))) for each in sums if isinstance(each, Sum)}
    taken = [numbers for sign, numbers in done if sign == "-" and len(numbers) == 2 and numbers[0] in solved]
    return any(("+", (whole - part, part)) in done for whole, part in taken)


def _numbers(line: Line) -> list[Fraction]:
    return [abs(value) for value in line.values.values() if isinstance(value, Fraction)]


def _cancels(slopes: list[Fraction]) -> bool:
    return any(-slope in slopes for slope in slopes)


def _operation(kind: str, first: Fraction, second: Fraction) -> Operation:
    first, second = abs(first), abs(second)
    return (kind, first, second) if kind == "/" else (kind.replace("-", "+"), min(first, second), max(first, second))


def _totals(operands: Operands, budget: Budget) -> list[Fraction]:
    totals = [operands[0][1]]
    for mark, value in operands[1:]:
        total = OPERATIONS[mark](totals[-1], value, budget)
        totals.append(total if isinstance(total, Fraction) else totals[-1])
    return totals


class _Work:
    """What the asserted lines do, and whether that is every operation of a formula."""

    def __init__(self, reference: Reference, page: Page) -> None:
        self._scope, self._forms = Scope(page.budget), {id(form) for form in reference.forms}
        self._asked = Counter(numbers_in(reference.asked)) if reference.asked else None
        self._shown: dict[Operation, int] = {}
        self._page, self._is_bounded = page, False
        self._announced: set[Operation] = set()
        """Those whose result is given with no word of how. The answer may not come so."""
        self._copied: set[Operation] = set()
        """In a copy of the question's expression, whose last operation is no work."""
        self._changes: dict[tuple[Fraction, Fraction], int] = {}
        """The two values of a line that rounds or converts."""
        self._equations: list[int] = []
        self._solved: set[Fraction] = set()
        self._written = {token.value for token in page.tokens if token.kind == NUMBER and len(token.text) < 600}
        self._written.update([abs(form.value) for form in reference.forms])
        self._has_premise = reference.unknown is not None
        self._followed: set[int] = set()
        self.used: set[int] = set()

    def take(self, at: int, line: Line) -> None:
        if line.rule == "told":
            self._take_told(at, line)
        if line.rule in ("told", "congruence") or not (line.relation in "=≈" or self._is_the_bound(line)):
            return
        self._scope.names, self._scope.previous = dict(line.values), line.witness
        sides = [self._size(term) for term in line.terms]
        if len(sides) == 2 and sides[0] is not None and sides[1] is not None:
            self._changes.setdefault((sides[0], sides[1]), at)
        for term, side in zip(line.terms, sides, strict=True):
            is_copy = self._asked is not None and Counter(numbers_in(term)) >= self._asked
            for part in walk(term):
                for operation in self._operations(part) if isinstance(part, Compound) else ():
                    if is_copy:
                        self._copied.add(operation)
                    else:
                        self._shown.setdefault(operation, at)
                if is_atomic(part) and (size := self._size(part)) is not None:
                    self._written.add(size)
            if side is not None and line.values:
                self._solved.add(side)
        has_unknowns = any(isinstance(part, Name) for term in line.terms for part in walk(term))
        if has_unknowns and len(line.terms) == 2:
            self._equations.append(at)
            self._has_premise |= line.rule == "premise" or not is_closed(line.terms[1])
            self._solved.update(_numbers(line))

    def _is_the_bound(self, line: Line) -> bool:
        """An inequality that its unknown just meets, and breaks on going further the way that the question asks."""
        way = extreme_asked(self._page.question.words)
        self._is_bounded |= line.rule == "premise" and line.relation in "≤≥"
        if not self._is_bounded or line.relation not in "≤≥" or len(line.values) != 1:
            return False
        gaps = []
        for shift in (0, way):
            self._scope.names = {
                name: value + shift for name, value in line.values.items() if isinstance(value, Fraction)
            }
            left, right = [value_in(term, self._scope) for term in line.terms]
            gaps.append(left - right if isinstance(left, Fraction) and isinstance(right, Fraction) else None)
        is_bound = gaps[0] == 0 and bool(gaps[1]) and ((gaps[1] or 0) > 0) == (line.relation == "≤")
        if not is_bound and (gaps[0] == 0 or not isinstance(line.terms[0], Name)):
            raise NoRouteError("An inequality does not give the bound that the question asks for.")
        return is_bound

    def _take_told(self, at: int, line: Line) -> None:
        totals, term = _totals(line.witness, self._page.budget), line.terms[0]
        done = [_operation(mark, total, value) for total, (mark, value) in zip(totals, line.witness[1:], strict=False)]
        self._announced.update(done)
        if term.start in self._page.told:
            self._shown.update(dict.fromkeys(done, at))

    def _size(self, node: Node) -> Fraction | None:
        return abs(value) if isinstance(value := value_in(node, self._scope), Fraction) else None

    def _operations(self, node: Compound) -> list[Operation]:
        values = [value for each in node.operands if isinstance(value := value_in(each, self._scope), Fraction)]
        if not values or len(values) < len(node.operands):
            return []
        marks: Sequence[str] = ()
        if isinstance(node, Sum):
            marks, values = node.signs, [-values[0] if node.signs[0] == "-" else values[0], *values[1:]]
        elif isinstance(node, Product):
            marks = node.operators
        elif isinstance(node, (Quotient, Ratio, Percent)):
            marks, values = "*/", [*values, _HUNDRED][:2]
        elif isinstance(node, Power) and values[1] in range(2, 25):
            marks, values = "*" * values[1].numerator, values[:1] * values[1].numerator
        found, total = [], values[0]
        for at in range(1, len(marks)):
            if marks[at] not in OPERATIONS or (marks[at] == "/" and not values[at]):
                break
            found.append(_operation(marks[at], total, values[at]))
            result = OPERATIONS[marks[at]](total, values[at], self._scope.budget)
            total = result if isinstance(result, Fraction) else total
        return found

    def follow(self, term: Term, *, is_last: bool = False, is_solved: bool = False) -> None:
        """Raises `NoRouteError` at an operation that the work does not do."""
        term = bare(term)
        if id(term) in self._followed or (not is_last and (id(term) in self._forms or not term.parts)):
            return
        self._followed.add(id(term))
        size, parts = abs(term.value), [bare(part) for part in term.parts]
        sizes = [abs(part.value) for part in parts]
        if len(parts) == 1 or (term.kind in "+-" and not all(sizes)) or _is_in_hundredths(term):
            inner = max(parts, key=lambda part: (part.kind != "constant", len(part.parts)))
            self._use(self._changes.get((abs(inner.value), size)))
            self.follow(inner, is_last=is_last and bool(inner.parts), is_solved=is_solved)
            return
        operation = _operation(term.kind, sizes[0], sizes[1]) if parts else None
        if self._has_premise and not is_solved and size in self._solved:
            is_solved = True
            self.used.update(self._equations)
        if operation in self._shown or (operation in self._announced and not is_last):
            self._use(self._shown.get(operation) if operation else None)
        elif parts and (sizes[0], size) in self._changes:
            self.used.add(self._changes[sizes[0], size])
        elif not is_solved and (is_last or not (operation in self._copied or size in self._written)):
            raise NoRouteError("No step that the response asserts does one of the operations that its answer needs.")
        for part in parts:
            self.follow(part, is_solved=is_solved)

    def _use(self, line: int | None) -> None:
        self.used.update(() if line is None else (line,))


def _is_in_hundredths(term: Term) -> bool:
    return term.kind in "*/" and term.parts[1].kind == "constant" and term.parts[1].value == _HUNDRED

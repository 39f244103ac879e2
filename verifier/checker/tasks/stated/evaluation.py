"""An expression to evaluate, simplify or factor. The route rewrites it into the answer by small moves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Final

from .....grammar.math.nodes import Call, Compound, Name, Node, Power, Product, core, is_atomic, rebuilt, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...rules import numbers_in, value_in
from ...scan import NUMBER, scan
from ...values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Scalar,
    UnsupportedError,
    degree,
    parts,
    proportional,
    spell,
    unknowns,
)
from ...values.arrays import Value
from ...values.calculus import INTEGRAL, derivative, variable_of
from ...values.evaluation import Scope
from ...values.kernel import HOLDS, congruent, decide
from .divisibility import Divisions, divided_numbers, divides, has_divisions, quotients, settles
from .integration import terms_of
from .statement import Equation, Stated, names_in

_DEPTH: Final = 3
"""Levels of operations that one move may do."""
_MOST_PARTS: Final = 150


class Evaluation(Stated):
    """Its equations give names their values, one by one. `proof.route` is the stated answer."""

    def __init__(self, question: str, givens: Sequence[Equation], terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, givens, terms, exact=exact)
        is_derivative = getattr(terms[0], "function", "").startswith(("′", "d/d"))
        for head, body in self.equations:
            name, value = getattr(head, "text", ""), self.value(body)
            is_defined = name not in unknowns(value) if is_derivative else not unknowns(value) and len(walk(body)) < 8
            if not name.isalpha() or name in self.scope.names or not is_defined:
                raise UnsupportedError("an equation to solve")
            self.scope.names[name] = value
        self.answers = [self.value(terms[0])]
        calls = [part for part in walk(terms[0])[:_MOST_PARTS] if isinstance(part, Call)]
        self._calls = [each for each in calls if each.function.rstrip("'′") in self.definitions]
        self.nodes += map(self._applied, self._calls)

    def _applied(self, node: Call) -> Node:
        """The body of a given function at its arguments, whose parts are the question's own."""
        head, body = self.definitions[node.function.rstrip("'′")]
        arguments = dict(zip(names_in([head]), node.operands, strict=False))
        return rebuilt(body, lambda part: arguments.get(getattr(part, "text", ""), part))

    def givens(self) -> Iterable[Fraction]:
        inner = [value_in(part, self.scope) for node in self.nodes[:20] for part in walk(node)[:_MOST_PARTS]]
        sizes = [each for value in inner if isinstance(value, Scalar) for each in _sizes(value)]
        return [*super().givens(), *sizes, *quotients(self.terms[0], self.scope)]

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """A `point` is a value of a letter: an argument of the question's, or where its expression is zero or fails."""
        value, asked = sides[-1] if sides else None, core(self.terms[0])
        if line.rule != "point" or not isinstance(line.terms[0], Name) or not isinstance(value, Fraction):
            return super().replay(line, sides, page)
        there = value_in(asked, Scope(page.budget, {line.terms[0].text: value}, self.scope.functions))
        is_argument = value in [value_in(each, self.scope) for call in self._calls for each in call.operands]
        is_root = there == ZERO and parts(self.answers[0])[1] == UNIT and bool(unknowns(self.answers[0]))
        return (there is None and line.relation in "=≠") or (line.relation == "=" and (is_argument or is_root))

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        asked, goal, lines = self.terms[0], self.answers[0], list(self.equalities(proof, asserted, page))
        work = _Work(Scope(page.budget, self.scope.names, self.scope.functions), self.nodes)
        integrals = [part for part in walk(asked) if isinstance(part, Call) and part.function == INTEGRAL]
        integrated = [self._integrates(each, lines, page) for each in integrals]
        pair = divided_numbers(asked, self.scope)
        shown = Divisions(lines if pair or has_divisions(asked) else ())
        if pair and (used := shown.long_division(*pair)):
            return used
        for part in filter(divides, walk(asked)):
            if used := settles(part, shown, work.scope):
                work.results[work.key(part)] = used
        modulus = None
        if isinstance(asked, Product) and asked.operators == ("*", "mod") and work.key(asked) not in work.results:
            modulus = self.value(asked.operands[1])  # It is worked by congruences.
            asked = core(asked.operands[0])
        forms: list[tuple[Node, set[int]]] = [(asked, set())]
        for at, line, scope in lines:
            first, count = value_in(line.terms[0], scope), len(forms)
            if first is None or (line.rule == "congruence" and value_in(line.witness, scope) != modulus):
                continue
            is_goal = (congruent(first, goal, modulus) if modulus else decide(first, "=", goal, page.budget)) is HOLDS
            for term in line.terms if is_goal else ():
                moves = [(work.move(form, term), used) for form, used in (forms[0], *forms[-3:])]
                found = [{at, *used, *move} for move, used in moves if move is not None]
                forms += [(term, found[-1])] if found and _is_progress(term, (asked, proof.route), goal) else []
            is_aside = not is_goal or (modulus and count == len(forms) and work.key(line.terms[0]) != work.key(asked))
            if is_aside and len(line.terms) == 2 and work.is_grounded(line.terms[0]):
                used = work.move(*line.terms, is_reduced=line.rule == "congruence")
                work.learn(*line.terms, None if used is None else {at, *used})
        for form, used in forms[::-1]:
            move = work.move(form, proof.route, is_reduced=modulus is not None)
            parts_used = [work.numbers.get(each) for each in numbers_in(proof.route) if each > 1]
            if move is not None and (used or move or (parts_used and all(parts_used) and not modulus)):
                return used.union(move, integrated, *filter(None, parts_used))
        raise NoRouteError("No small moves lead from the question's expression to the answer.")

    def _integrates(self, integral: Call, lines: list[tuple[int, Line, Scope]], page: Page) -> int:
        """The first line with an antiderivative of the integrand, or of its leading term."""
        integrand, variable = self.value(integral.operands[0]), variable_of(self.value(integral.operands[1]))
        leading = max(terms_of(integrand), key=degree, default=ONE)
        for at, line, scope in lines:
            for value in [value_in(part, scope) for term in line.terms for part in walk(term)[:_MOST_PARTS]]:
                if isinstance(value, Scalar) and unknowns(value) == {variable}:
                    with suppress(UnsupportedError):
                        rate = derivative(value, variable, page.budget)
                        if proportional(rate, integrand) or proportional(rate, leading):
                            return at
        raise NoRouteError("No step finds an antiderivative.")


def _sizes(value: Scalar) -> set[Fraction]:
    numbers = [abs(each) for polynomial in parts(value) for each in polynomial.values()]
    return {size for each in numbers for size in (each, Fraction(each.numerator), Fraction(each.denominator))}


def _is_progress(term: Node, ends: tuple[Node, Node], goal: Scalar) -> bool:
    """Neither the question nor the answer again, in any order."""
    numbers, size = sorted(numbers_in(term)), len(walk(term))
    is_copy = any(numbers == sorted(numbers_in(each)) and size <= len(walk(each)) + 2 for each in ends)
    return not is_copy and not _is_simple(term, goal)


def _is_simple(node: Node, value: Scalar | None) -> bool:
    """A value written with no more numerals than it needs, such as `3 - 2i` or `5x^2`."""
    if is_atomic(node) or value is None or isinstance(value, Fraction):
        return is_atomic(node)
    text = spell(value)
    needed = {*_sizes(value), *[token.value for token in scan(text) if token.kind == NUMBER], ZERO, ONE, Fraction(2)}
    operations = sum(len(part.operands) - 1 for part in walk(node) if isinstance(part, Compound))
    return needed.issuperset(numbers_in(node)) and operations <= sum(map(text.count, "+-*/^√("))


class _Work:
    def __init__(self, scope: Scope, statement: Sequence[Node]) -> None:
        self.scope = scope
        self.results: dict[str, set[int]] = {}
        """The values that side calculations have worked out, with their lines."""
        self.numbers: dict[Fraction, set[int]] = {}
        self._given = {number for node in statement for number in self._within(node)}

    def key(self, node: Node) -> str:
        value = value_in(node, self.scope)
        return spell(value, exact=True) if isinstance(value, Scalar) else ""

    def _within(self, node: Node) -> set[Fraction]:
        values = [value_in(part, self.scope) for part in walk(node)[1:_MOST_PARTS] or [node]]
        return {size for value in values if isinstance(value, Scalar) for size in _sizes(value)}

    def learn(self, term: Node, result: Node, used: set[int] | None) -> None:
        if used and isinstance(value := value_in(result, self.scope), Scalar):
            self.results.setdefault(self.key(term), used)
            for size in (*_sizes(value), *numbers_in(result)):
                self.numbers.setdefault(size, used)

    def is_grounded(self, term: Node, before: Node | None = None) -> bool:
        """Whether its numerals are known; or else are made of, or are factors of, those of the term before it."""
        exponents = [each for part in walk(term) if isinstance(part, Power) for each in numbers_in(part.operands[1])]
        written = Counter(numbers_in(term)) - Counter(exponents)
        new = [each for each in written if each > 2 and each not in self._given and each not in self.numbers]
        if not new or before is None:
            return not new
        old = self._within(before)
        value = value_in(before, self.scope)
        old |= _sizes(value) if isinstance(value, Scalar) and _is_simple(term, value) else set()
        self.scope.budget.spend(len(old) ** 2)
        made = {each for a, b in combinations(old, 2) for each in (a + b, abs(a - b), a * b)} | {a * a for a in old}
        return all(each in made or any(one and one % each == 0 for one in old) for each in new)

    def move(self, before: Node, after: Node, *, is_reduced: bool = False) -> set[int] | None:
        """The side calculations by which one term is a small move from another of the same value."""
        used: set[int] = set()
        kept = set(walk(after)[:_MOST_PARTS])
        is_grounded = (is_reduced and is_atomic(after)) or self.is_grounded(after, before)
        is_small = is_grounded and self._depth(core(before), kept, used) <= _DEPTH
        return used if is_small else None

    def _depth(self, node: Node, kept: set[Node], used: set[int]) -> int:
        value = value_in(node, self.scope)
        if not isinstance(node, Compound) or node in kept or (isinstance(value, Scalar) and _is_simple(node, value)):
            return 0
        if (lines := self.results.get(self.key(node))) is not None:
            used |= lines
            return 0
        is_high = isinstance(node, Power) and max(numbers_in(node.operands[1]), default=0) > 6
        is_high = is_high and self.key(node.operands[0]) not in self.results
        if divides(node) or (is_high and Power not in map(type, kept)):
            return _DEPTH + 1
        inner = max([self._depth(core(each), kept, used) for each in node.operands], default=0)
        return inner + max(1, (sum(each not in kept for each in node.operands) - 1).bit_length() - 1)

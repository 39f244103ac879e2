"""A question that asks to multiply out polynomials. The work is each product of a term by a term."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Group, Name, Node, Number, Power, Product, Sum, core, walk
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..problem import Problem
from ..proof import NoRouteError, Proof
from ..rules import numbers_in
from ..values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Formula,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    multiply,
    negate,
    parts,
    quotient,
    spell,
)
from ..values.budget import MAX_TERMS
from ..values.evaluation import Scope, evaluate, scalar
from ..values.kernel import HOLDS, decide

_MAX_EXPONENT = 6
_MAX_FACTORS = 4


class Expansion(Problem):
    def __init__(self, question: str, asked: Node, answer: Node, *, exact: bool) -> None:
        super().__init__(question, exact=exact)
        self.asked, self.answer = asked, answer
        self._letters = dict.fromkeys([part.text for part in walk(asked) if isinstance(part, Name)])

    def givens(self) -> Iterable[Fraction]:
        scope = Scope()
        terms = _terms(self.asked, scope)
        coefficients = [each for term in terms + _gathered(terms, scope) for each in parts(term)[0].values()]
        return [*numbers_in(self.asked), *numbers_in(self.answer), *coefficients]

    def fixed(self) -> Mapping[str, None]:
        return self._letters

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        scope = Scope(page.budget)
        used = [at for at in sorted(asserted) if proof.lines[at].relation == "="]
        steps: list[Sequence[Node]] = []
        for line in [proof.lines[at] for at in used]:
            steps += [line.terms] if line.rule == "exact" else [(term,) for term in line.terms]
        if decide(_value(self.asked, scope), "=", _value(self.answer, scope), page.budget) is not HOLDS:
            raise NoRouteError("The answer is not the question's expression.")
        if note := unworked(self.asked, steps, scope):
            raise NoRouteError(note)
        return used


def unworked(asked: Node, steps: list[Sequence[Node]], scope: Scope) -> str | None:
    """A product that no step works out. A step is a proved link or a lone side. Raises `UnsupportedError`."""
    if not _multiplies_sums(asked):
        raise UnsupportedError("nothing to multiply out")
    products = _terms(asked, scope)
    shown = _worked_out(asked, steps, len(products) > len(_gathered(products, scope)), scope)
    missing = [each for each in products if _key(each) not in shown]
    inner = core(asked)
    if missing and isinstance(inner, Product) and len(inner.operands) <= _MAX_FACTORS:
        factors = [_terms(each, scope) for each in inner.operands]
        missing = [] if _is_done_in_stages(factors, shown, scope) else missing
    return f"No step works out the product {spell(missing[0])[:400]}." if missing else None


def _value(node: Node, scope: Scope) -> Scalar:
    return scalar(evaluate(node, scope))


def _is_done_in_stages(factors: list[list[Scalar]], shown: set[str], scope: Scope) -> bool:
    """Two factors at a time, with like terms gathered on the way or not."""
    if len(factors) == 1:
        return True
    for first, second in combinations(range(len(factors)), 2):
        products = _times(factors[first], factors[second], scope)
        rest = [each for at, each in enumerate(factors) if at not in (first, second)]
        is_one_term = len(products) == 1 and bool(rest)
        if (is_one_term or shown.issuperset(map(_key, products))) and any(
            _is_done_in_stages([each, *rest], shown, scope) for each in (products, _gathered(products, scope))
        ):
            return True
    return False


def _gathered(terms: list[Scalar], scope: Scope) -> list[Scalar]:
    total: Scalar = ZERO
    for term in terms:
        total = add(total, term, scope.budget)
    return [quotient({monomial: coefficient}, UNIT) for monomial, coefficient in parts(total)[0].items()]


def _worked_out(asked: Node, steps: list[Sequence[Node]], has_like_terms: bool, scope: Scope) -> set[str]:
    """The terms of each step that multiplies the question's own coefficients, or those found since.

    The whole expression multiplied out counts only if it has more in it than the answer does.
    """
    shown: set[str] = set()
    whole, copied = _value(asked, scope), Counter(numbers_in(asked))
    known = {*copied, ONE}
    for sides in steps:
        with suppress(UndefinedError, UnsupportedError):
            is_whole, is_link = decide(_value(sides[0], scope), "=", whole, scope.budget) is HOLDS, len(sides) > 1
            working = [side for side in sides if not (is_whole and Counter(numbers_in(side)) == copied)]
            multiplies = any(_multiplies(side, known) for side in working)
            if (multiplies and (is_link or is_whole)) or (is_whole and has_like_terms):
                terms = [term for side in sides for term in _summands(side) if not _multiplies_sums(term)]
                shown.update(_key(_value(term, scope)) for term in terms)
            if multiplies and is_whole:
                shown.update(key for side in working for key in _rows(side, known, scope))
            if is_link and not is_whole and known.issuperset(_coefficients(sides[0])):
                known.update(numbers_in(sides[-1]))
    return shown


def _rows(side: Node, known: set[Fraction], scope: Scope) -> Iterator[str]:
    """`x(x + 4) + 3(x + 4)` sets the products out, a row at a time."""
    rows = _summands(side)
    for row in rows if len(rows) > 1 and _multiplies(side, known) else ():
        if isinstance(row, Product) and sum(len(_summands(each)) > 1 for each in row.operands) == 1:
            with suppress(UnsupportedError):
                yield from map(_key, _terms(row, scope))


def _multiplies(side: Node, known: set[Fraction]) -> bool:
    for term in _summands(side) if known.issuperset(_coefficients(side)) else ():
        names = [part for part in walk(term) if isinstance(part, Name)]
        if Group in map(type, walk(term)) or len(_coefficients(term)) > 1 or len(names) > len(set(names)):
            return True
    return False


def _coefficients(side: Node) -> list[Fraction]:
    nodes = walk(side)
    exponents = {id(core(part.operands[1])) for part in nodes if isinstance(part, Power)}
    return [part.value for part in nodes if isinstance(part, Number) and id(part) not in exponents]


def _key(term: Scalar) -> str:
    """Without its sign, which the sums that follow must get right."""
    return spell(term, exact=True).removeprefix("-")


def _summands(node: Node) -> list[Node]:
    inner = core(node)
    return [term for each in inner.operands for term in _summands(each)] if isinstance(inner, Sum) else [inner]


def _multiplies_sums(node: Node) -> bool:
    return any(
        isinstance(term, Product | Power) and any(len(_summands(each)) > 1 for each in term.operands)
        for term in _summands(node)
    )


def _terms(node: Node, scope: Scope) -> list[Scalar]:
    """Multiplied out, with like terms not yet gathered."""
    inner = core(node)
    if isinstance(inner, Sum):
        pairs = zip(inner.signs, inner.operands, strict=True)
        return [term if sign == "+" else negate(term) for sign, each in pairs for term in _terms(each, scope)]
    factors: tuple[Node, ...] = ()
    if isinstance(inner, Product) and set(inner.operators) == {"*"}:
        factors = inner.operands
    elif isinstance(inner, Power) and len(_summands(inner.operands[0])) > 1:
        times = _value(inner.operands[1], scope)
        if isinstance(times, Fraction) and times in range(1, _MAX_EXPONENT + 1):
            factors = inner.operands[:1] * times.numerator
    if not factors:
        value = _value(inner, scope)
        if isinstance(value, Fraction) or (isinstance(value, Formula) and len(value.top) == 1 and value.bottom == UNIT):
            return [value]
        raise UnsupportedError("not a polynomial")
    products: list[Scalar] = [ONE]
    for factor in factors:
        products = _times(products, _terms(factor, scope), scope)
    return products


def _times(firsts: list[Scalar], seconds: list[Scalar], scope: Scope) -> list[Scalar]:
    if len(firsts) * len(seconds) > MAX_TERMS:
        raise LimitError("MAX_TERMS", MAX_TERMS)
    scope.budget.spend(len(firsts) * len(seconds))
    return [multiply(first, second, scope.budget) for first in firsts for second in seconds]

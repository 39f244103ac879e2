"""A question that asks to multiply out polynomials. The work is each product of a term by a term."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from .....grammar.limits import LimitError
from .....grammar.math.nodes import Group, Node, Number, Power, Product, Sum, core
from .....grammar.math.printer import write
from .....grammar.math.rationals import Fraction
from ....checker.values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Formula,
    Scalar,
    UnsupportedError,
    add,
    multiply,
    negate,
    parts,
    quotient,
    spell,
)
from ....checker.values.budget import MAX_TERMS
from ....records import Lifting
from ....steps.context import Context
from ....steps.findings import Side, shortened
from .chains import chains

_MAX_EXPONENT = 6
_MAX_FACTORS = 4


def lift_expansion(context: Context, asked: Node, answer: Node) -> Lifting | None:
    """None unless the expression has brackets to multiply out, and the answer equals it."""
    if not _multiplies_sums(asked) or not context.equal(context.value(asked), context.value(answer)):
        return None
    try:
        products = _terms(asked, context)
    except UnsupportedError:
        return None
    shown = _worked_out(context, asked, len(products) > len(_gathered(products, context)))
    missing = [each for each in products if _key(each) not in shown]
    inner = core(asked)
    if missing and isinstance(inner, Product) and len(inner.operands) <= _MAX_FACTORS:
        factors = [_terms(each, context) for each in inner.operands]
        missing = [] if _is_done_in_stages(factors, shown, context) else missing
    note = f"No step works out the product {shortened(spell(missing[0]))}." if missing else None
    written = shortened(write(asked)), shortened(write(answer))
    return Lifting("expression", not missing, reference=written[0], response=written[1], note=note)


def _is_done_in_stages(factors: list[list[Scalar]], shown: set[str], context: Context) -> bool:
    """Two factors at a time, with like terms gathered on the way or not."""
    if len(factors) == 1:
        return True
    for first, second in combinations(range(len(factors)), 2):
        products = _times(factors[first], factors[second], context)
        rest = [each for at, each in enumerate(factors) if at not in (first, second)]
        is_one_term = len(products) == 1 and bool(rest)
        if (is_one_term or shown.issuperset(map(_key, products))) and any(
            _is_done_in_stages([each, *rest], shown, context) for each in (products, _gathered(products, context))
        ):
            return True
    return False


def _gathered(terms: list[Scalar], context: Context) -> list[Scalar]:
    total: Scalar = ZERO
    for term in terms:
        total = add(total, term, context.scope.budget)
    return [quotient({monomial: coefficient}, UNIT) for monomial, coefficient in parts(total)[0].items()]


def _worked_out(context: Context, asked: Node, has_like_terms: bool) -> set[str]:
    """The terms of each proved step that multiplies the question's own coefficients, or those found since.

    The whole expression multiplied out counts only if it has more in it than the answer does.
    """
    shown: set[str] = set()
    whole, copied = context.value(asked), Counter(number.value for number in Side(asked).numbers)
    known = {*copied, ONE}

    def is_copy(side: Side) -> bool:
        return Counter(number.value for number in side.numbers) == copied

    for sides, links in chains(context.judged, trusted=False):
        steps = [link.sides for link in links if link.finding.status == "proved"]
        for pair in steps or [(side,) for side in sides]:
            is_whole = context.equal(pair[0].value, whole)
            multiplies = any(_multiplies(side, known) and not (is_whole and is_copy(side)) for side in pair)
            is_known = all(number.value in known for number in _coefficients(pair[0]))
            if (multiplies and (steps or is_whole)) or (is_whole and has_like_terms):
                terms = [term for side in pair for term in _summands(side.node) if not _multiplies_sums(term)]
                shown.update(_key(value) for term in terms if isinstance(value := context.value(term), Scalar))
            if multiplies and is_whole:
                shown.update(key for side in pair if not is_copy(side) for key in _rows(side, known, context))
            if steps and is_known and not is_whole:
                known.update(number.value for number in pair[-1].numbers)
    return shown


def _rows(side: Side, known: set[Fraction], context: Context) -> Iterator[str]:
    """`x(x + 4) + 3(x + 4)` sets the products out, a row at a time."""
    rows = _summands(side.node)
    for row in rows if len(rows) > 1 and _multiplies(side, known) else ():
        if isinstance(row, Product) and sum(len(_summands(each)) > 1 for each in row.operands) == 1:
            with suppress(UnsupportedError):
                yield from map(_key, _terms(row, context))


def _multiplies(side: Side, known: set[Fraction]) -> bool:
    if not all(number.value in known for number in _coefficients(side)):
        return False
    terms = map(Side, _summands(side.node))
    return any(
        term.has(Group) or len(_coefficients(term)) > 1 or len(term.names) > len({*term.names}) for term in terms
    )


def _coefficients(side: Side) -> list[Number]:
    exponents = {id(core(part.operands[1])) for part in side.parts if isinstance(part, Power)}
    return [number for number in side.numbers if id(number) not in exponents]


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


def _terms(node: Node, context: Context) -> list[Scalar]:
    """Multiplied out, with like terms not yet gathered."""
    inner = core(node)
    if isinstance(inner, Sum):
        pairs = zip(inner.signs, inner.operands, strict=True)
        return [term if sign == "+" else negate(term) for sign, each in pairs for term in _terms(each, context)]
    factors: tuple[Node, ...] = ()
    if isinstance(inner, Product) and set(inner.operators) == {"*"}:
        factors = inner.operands
    elif isinstance(inner, Power) and len(_summands(inner.operands[0])) > 1:
        times = context.value(inner.operands[1])
        if isinstance(times, Fraction) and times in range(1, _MAX_EXPONENT + 1):
            factors = inner.operands[:1] * times.numerator
    if not factors:
        value = context.value(inner)
        if isinstance(value, Fraction) or (isinstance(value, Formula) and len(value.top) == 1 and value.bottom == UNIT):
            return [value]
        raise UnsupportedError("not a polynomial")
    products: list[Scalar] = [ONE]
    for factor in factors:
        products = _times(products, _terms(factor, context), context)
    return products


def _times(firsts: list[Scalar], seconds: list[Scalar], context: Context) -> list[Scalar]:
    if len(firsts) * len(seconds) > MAX_TERMS:
        raise LimitError("MAX_TERMS", MAX_TERMS)
    context.scope.budget.spend(len(firsts) * len(seconds))
    return [multiply(first, second, context.scope.budget) for first in firsts for second in seconds]

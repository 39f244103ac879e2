"""The terms that dots stand for. A rule counts only if it fits every term that is shown, and no other rule does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ....grammar.math.nodes import Call, Compound, Name, Node, Number, Product, Sum, core
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    ZERO,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    add_all,
    atoms,
    degree,
    divide,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    subtract,
    unknowns,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.functions import apply, power, substitute
from ...checker.values.solutions import divided
from .polynomials import product, top_and_bottom
from .series import summed

Read = Callable[[Node], Scalar]
_INDEX = Atom("#k")
_MAX_TERMS = 1000
_UNCLEAR = "the terms that the dots stand for are unclear"


def is_dots(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "..."


def filled_in(node: Sum | Product, read: Read, budget: Budget) -> Scalar:
    items = _items(node)
    try:
        return _from_the_first(items, isinstance(node, Sum), read, budget)
    except UnsupportedError:
        return _from_the_first(items[::-1], isinstance(node, Sum), read, budget)


def _items(node: Sum | Product) -> list[tuple[Node, str]]:
    """Each with its sign or operator. In `1 · 2 ⋯ 9` the dots are a factor of a factor."""
    marks = node.signs if isinstance(node, Sum) else node.operators
    return [
        item
        for each, mark in zip(node.operands, marks, strict=True)
        for item in (_items(each) if mark == "*" and isinstance(each, Product) and has_dots(each) else [(each, mark)])
    ]


def terms_shown(node: Node) -> int:
    """Before the dots."""
    items = _items(node) if isinstance(node, Sum | Product) else []
    return next((at for at, (each, _) in enumerate(items) if is_dots(each)), len(items))


def has_dots(node: Node) -> bool:
    if isinstance(node, Product):
        return any(is_dots(each) or (isinstance(each, Product) and has_dots(each)) for each in node.operands)
    return isinstance(node, Sum) and any(map(is_dots, node.operands))


def _from_the_first(items: list[tuple[Node, str]], adds: bool, read: Read, budget: Budget) -> Scalar:
    terms = [item for item in items if not is_dots(item[0])]
    gap = next((at for at, (each, _) in enumerate(items) if is_dots(each)), 0)
    if len(terms) + 1 < len(items) or not {mark for _, mark in items} <= set("+-*") or len(terms) < 3 or gap < 2:
        raise UnsupportedError(_UNCLEAR)
    values = [negate(read(each)) if mark == "-" else read(each) for each, mark in terms]
    shown = len(terms) - gap
    results = []
    for general, last in _rules([each for each, _ in terms], values, gap, read, budget):
        with suppress(UnsupportedError, UndefinedError):
            places = [Fraction(at) for at in range(gap)]
            places_after = [subtract(last, Fraction(shown - 1 - at), budget) for at in range(shown)] if last else []
            found = [substitute(general, {_INDEX: each}, budget) for each in (*places, *places_after)]
            if all(is_zero(subtract(*pair, budget)) for pair in zip(found, values, strict=False)) and bool(
                last
            ) == bool(shown):
                results.append(_combined(general, last, adds, budget))
    if not results or not all(is_zero(subtract(each, results[0], budget)) for each in results):
        raise UnsupportedError(_UNCLEAR)
    return results[0]


def _combined(general: Scalar, last: Scalar | None, adds: bool, budget: Budget) -> Scalar:
    if isinstance(last, Fraction) and (last.denominator > 1 or last < 0):
        raise UnsupportedError(_UNCLEAR)
    if adds:
        with suppress(UnsupportedError):
            return summed(general, _INDEX, ZERO, last, budget)
    if isinstance(last, Fraction) and last < _MAX_TERMS:
        terms = [substitute(general, {_INDEX: Fraction(at)}, budget) for at in range(int(last) + 1)]
        return add_all(terms, budget) if adds else product(terms, budget)
    if not adds and last and is_zero(subtract(general, add(of_atom(_INDEX), ONE, budget), budget)):
        return apply("factorial", (add(last, ONE, budget),), budget)
    raise UnsupportedError(_UNCLEAR)


def _rules(
    nodes: list[Node], values: list[Scalar], gap: int, read: Read, budget: Budget
) -> Iterator[tuple[Scalar, Scalar | None]]:
    """A general term, and the index of the last one: with equal steps, with equal ratios, or of one shape."""
    index, first, second, ends = of_atom(_INDEX), values[0], values[1], gap < len(values)
    with suppress(UnsupportedError, UndefinedError):
        step = subtract(second, first, budget)
        yield (
            add(first, multiply(step, index, budget), budget),
            _steps(first, second, values[-1], budget) if ends else None,
        )
    with suppress(UnsupportedError, UndefinedError):
        ratio = _over(second, first, budget)
        last = _exponent(_over(values[-1], first, budget), ratio, budget) if ends else None
        yield multiply(first, power(ratio, index, budget), budget), last
    with suppress(UnsupportedError, UndefinedError):
        shape = _Shape(read, budget)
        general = read(shape.of(nodes[0], nodes[1], nodes[-1] if ends else None))
        for sign in (ONE, power(-ONE, index, budget)):
            yield multiply(general, sign, budget), shape.last


def _over(value: Scalar, divisor: Scalar, budget: Budget) -> Scalar:
    """With the common factor cancelled, where one polynomial divides the other."""
    top, bottom = top_and_bottom(divide(value, divisor, budget))
    times, rest = divided(top, bottom, budget)
    return times if is_zero(rest) else divide(top, bottom, budget)


def _steps(first: Scalar, second: Scalar, last: Scalar, budget: Budget) -> Scalar:
    """How many times the first step leads to the last value. It is a polynomial with whole coefficients."""
    count = _over(subtract(last, first, budget), subtract(second, first, budget), budget)
    top, bottom = parts(count)
    if set(bottom) != {()} or any(each.denominator > 1 for each in top.values()) or degree(count) > 1:
        raise UnsupportedError(_UNCLEAR)
    if any(atom.function for atom in atoms(count)):
        raise UnsupportedError(_UNCLEAR)
    return count


def _exponent(value: Scalar, base: Scalar, budget: Budget) -> Scalar:
    """A guess at what the base is raised to, to give the value."""
    if isinstance(value, Fraction) and isinstance(base, Fraction):
        return apply("log", (abs(value), abs(base)), budget)
    for atom in atoms(value):
        if atom.function == "power" and unknowns(atom.arguments[1]):  # x^n, or 2^n times a number
            rest = _over(value, of_atom(atom), budget)
            if not any(each.function for each in atoms(rest)):
                return add(atom.arguments[1], ZERO if rest == ONE else _exponent(rest, base, budget), budget)
    order, step = [degree(top) - degree(bottom) for top, bottom in map(top_and_bottom, (value, base))]
    return divide(Fraction(order), Fraction(step), budget)


class _Shape:
    """Lays terms over each other. Where the first two differ, a number goes on by equal steps."""

    def __init__(self, read: Read, budget: Budget) -> None:
        self.read, self.budget = read, budget
        self.last: Scalar | None = None

    def of(self, first: Node, second: Node, last: Node | None) -> Node:
        first, second, last = core(first), core(second), last and core(last)
        if first == second:
            return first
        values = self.read(first), self.read(second)
        step = subtract(values[1], values[0], self.budget)
        if isinstance(first, Compound) and type(first) is type(second) and not isinstance(first, Sum):
            if not isinstance(second, Compound) or first.over(second.operands) != second:
                raise UnsupportedError(_UNCLEAR)
            ends: Sequence[Node | None] = last.operands if isinstance(last, type(first)) else ()
            ends = ends if len(ends) == len(first.operands) else [None] * len(first.operands)
            return first.over(tuple(map(self.of, first.operands, second.operands, ends)))
        if not isinstance(step, Fraction):
            raise UnsupportedError(_UNCLEAR)
        if last is not None and self.last is None:
            self.last = _steps(*values, self.read(last), self.budget)
        moved = Product(0, 0, (Number(0, 0, step, ""), Name(0, 0, _INDEX)), ("*", "*"))
        return Sum(0, 0, (first, moved), ("+", "+"))

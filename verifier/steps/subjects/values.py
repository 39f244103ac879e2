"""The value of a side that the kernel cannot evaluate by itself. The parts that it lacks are worked out here."""

from collections.abc import Callable, Mapping
from typing import Final

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Call, Compound, Either, Name, Node, Power, Product, Sum, core, walk
from ....grammar.math.printer import write
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    Scalar,
    UnboundedError,
    UnsupportedError,
    add,
    add_all,
    atoms,
    divide,
    multiply,
    of_atom,
    subtract,
    unknowns,
)
from ...checker.values.arrays import Members, Value
from ...checker.values.atom import Atom
from ...checker.values.calculus import CONSTANTS, derivative
from ...checker.values.enclosure import enclose
from ...checker.values.evaluation import Reading, Scope, evaluate, scalar
from ...checker.values.functions import IMAGINARY, opaque, power, substitute
from .dots import filled_in, has_dots
from .integrals import between, integrated
from .limits import Point, limit
from .matrices import raised
from .polynomials import depends, with_powers
from .series import summed

Formulas = Callable[[Atom], Scalar | None]
"""What a letter has been defined as, in terms of others."""

_DEPENDENT: Final = frozenset("fguvyz")
"""The letters that are taken for functions of x. Where the variable is time, all are."""


def infinity_in(node: Node) -> int:
    """1 for ∞, -1 for -∞, and otherwise 0."""
    node = core(node)
    if isinstance(node, Sum) and node.signs in (("+",), ("-",)):
        return infinity_in(node.operands[0]) * (-1 if node.signs == ("-",) else 1)
    return int(isinstance(node, Call) and node.function == "infinity")


def value_of(node: Node, scope: Scope, reading: Reading, formulas: Formulas) -> Value:
    try:
        return evaluate(node, scope, reading)
    except (UnsupportedError, LimitError) as error:
        if not any(map(_rule_for, walk(node))):
            raise
        trouble = error
    extended = _Extended(scope.with_names(dict(scope.names)), reading, formulas)
    try:
        rule = _rule_for(node)
        return rule(extended, node) if rule else evaluate(extended.resolved(node), extended.scope, reading)
    except UnsupportedError:
        if isinstance(trouble, LimitError):
            raise trouble from None
        raise


class _Extended:
    def __init__(self, scope: Scope, reading: Reading, formulas: Formulas) -> None:
        self.scope, self.reading, self.formulas, self.budget = scope, reading, formulas, scope.budget

    def resolved(self, node: Node) -> Node:
        """With a name, which the scope gives the value of, for each part that has a rule here."""
        if isinstance(node, Either):
            return self.resolved(node.operands[self.reading.other])
        if not _rule_for(node):
            return node.over(tuple(map(self.resolved, node.operands))) if isinstance(node, Compound) else node
        try:
            value = self.value(node)
        except UnboundedError as error:  # Only a whole side may be infinite.
            raise UnsupportedError(str(error)) from error
        self.scope.names[name := f"#{len(self.scope.names)}"] = value
        return Name(node.start, node.end, name)

    def value(self, node: Node) -> Value:
        return value_of(node, self.scope, self.reading, self.formulas)

    def scalar(self, node: Node) -> Scalar:
        try:
            return scalar(self.value(node))
        except UnboundedError as error:
            raise UnsupportedError(str(error)) from error

    def point(self, node: Node) -> Point:
        return infinity_in(node) or self.scalar(node)

    def body(self, node: Node, variable: Node) -> tuple[Scalar, Atom]:
        """Within it, the variable has no other meaning, and its differential is 1."""
        name = write(variable)
        names = {key: value for key, value in self.scope.names.items() if key != name} | {f"d{name}": ONE}
        return _Extended(self.scope.with_names(names), self.reading, self.formulas).scalar(node), Atom(name)


def _is_of_unknown_terms(node: Node, extended: _Extended) -> bool:
    """Such as `a_i` or `f(k)`, of which nothing is known but what the response states."""
    return any(
        (isinstance(part, Name) and "_" in part.text)
        or (isinstance(part, Call) and len(part.function) == 1 and part.function not in extended.scope.functions)
        for part in walk(node)
    )


def _unknown(node: Node) -> Scalar:
    return opaque(f"[{write(node)[:200]}]", (ONE,), known=False)


def _sum(extended: _Extended, node: Call) -> Value:
    if len(node.operands) != 4:
        raise UnsupportedError("a sum without bounds")
    index, first, last, body = node.operands
    if _is_of_unknown_terms(body, extended):
        return _unknown(node)
    if node.function == "prod":
        raise UnsupportedError("a product without whole-number bounds")
    end = None if infinity_in(last) > 0 else extended.scalar(last)
    return summed(*extended.body(body, index), extended.scalar(first), end, extended.budget)


def _with_dots(extended: _Extended, node: Sum | Product) -> Value:
    if _is_of_unknown_terms(node, extended):
        return _unknown(node)
    return filled_in(node, extended.scalar, extended.budget)


def _limit(extended: _Extended, node: Call) -> Value:
    body, variable, point = node.operands
    if _is_of_unknown_terms(body, extended):
        return _unknown(node)
    side = {"lim+": 1, "lim-": -1}.get(node.function, 0)
    return limit(*extended.body(body, variable), extended.point(point), side, extended.budget)


def _integral(extended: _Extended, node: Call) -> Value:
    if len(node.operands) != 4:
        raise UnsupportedError("an integral whose variable is unclear")
    body, variable, lower, upper = node.operands
    if _is_of_unknown_terms(body, extended):
        return _unknown(node)
    rule = between if node.function == "at" else integrated
    try:
        return rule(*extended.body(body, variable), extended.point(lower), extended.point(upper), extended.budget)
    except UnboundedError as error:
        raise UnsupportedError("the integral does not converge") from error


def _derivative(extended: _Extended, node: Call) -> Value:
    """A letter that depends on the variable in a way that is not stated has the unknown rate `y'`."""
    budget, is_partial, body = extended.budget, node.function[0] == "∂", extended.scalar(node.operands[0])
    variable = Atom(write(node.operands[1]) if node.function == "′" else node.function[3:])
    variable = Atom("x") if node.function == "′" and variable in _DEPENDENT else variable
    defined = {atom: found for atom in unknowns(body) - {variable} if (found := extended.formulas(atom))}
    defined = {atom: found for atom, found in defined.items() if variable in unknowns(found)}
    if is_partial and not defined:
        return _unknown(node)
    body = substitute(body, defined, budget)
    if any(atom.arguments and depends(atom, variable) for atom in unknowns(body)):
        return _unknown(node)
    others = [] if is_partial else sorted(unknowns(body) - {variable} - CONSTANTS)
    moving = [atom for atom in others if atom in _DEPENDENT or variable == "t" or unknowns(body) == {atom}]
    rates = [multiply(derivative(body, atom, budget), of_atom(Atom(f"{atom}'")), budget) for atom in moving]
    return add_all([derivative(body, variable, budget), *rates], budget)


def _part(extended: _Extended, node: Call) -> Value:
    """The real or the imaginary part."""
    value, budget = extended.scalar(node.operands[0]), extended.budget
    if any(enclose(of_atom(atom)) is None for atom in atoms(value) - atoms(IMAGINARY)):
        if not unknowns(value):
            raise UnsupportedError("a number whose parts are not known")
        return opaque(node.function, (value,), known=False)
    minus_i = subtract(Fraction(0), IMAGINARY, budget)
    conjugate = with_powers(value, lambda atom, _: minus_i if atom in atoms(IMAGINARY) else None, budget)
    if node.function == "Re":
        return divide(add(value, conjugate, budget), Fraction(2), budget)
    return multiply(subtract(value, conjugate, budget), divide(minus_i, Fraction(2), budget), budget)


def _size(extended: _Extended, node: Call) -> Value:
    inside = extended.value(node.operands[0])
    if isinstance(inside, Members) and all(isinstance(each, Fraction) for each in inside.entries):
        return Fraction(len(set(inside.entries)))
    scope = extended.scope.with_names({"#": inside})
    return evaluate(node.over((Name(0, 0, "#"),)), scope, extended.reading)


def _power(extended: _Extended, node: Power) -> Value:
    base = extended.value(node.operands[0])
    if isinstance(base, Scalar):
        return power(base, extended.scalar(node.operands[1]), extended.budget)
    exponent = None if write(node.operands[1]) == "T" else extended.scalar(node.operands[1])
    return raised(base, exponent, extended.budget)


_OF_CALLS: Mapping[str, Callable[..., Value]] = {
    **dict.fromkeys(("sum", "prod"), _sum),
    **dict.fromkeys(("lim", "lim+", "lim-"), _limit),
    **dict.fromkeys(("∫", "at"), _integral),
    **dict.fromkeys(("′", "d/d", "∂/∂"), _derivative),
    **dict.fromkeys(("Re", "Im"), _part),
    "abs": _size,
}


def _rule_for(node: Node) -> Callable[..., Value] | None:
    if isinstance(node, Call):
        name = node.function[:3] if node.function[1:2] == "/" else node.function
        return _OF_CALLS.get(name) if node.operands else None
    return _power if isinstance(node, Power) else _with_dots if has_dots(node) else None

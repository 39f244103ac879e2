"""Asks sympy whether a formula with roots, logarithms or trigonometry is zero.

The expression is built from our own values; no text reaches sympy. It is asked only after numbers
have failed to tell the sides apart, and only about small formulas, since it cannot be interrupted.
"""

from typing import Any

from ....grammar.limits import LimitError
from ....grammar.math.rationals import Fraction
from .algebra import Formula, Polynomial, Scalar, spell
from .atom import Atom
from .budget import Budget, bits

MAX_SYMPY_SIZE = 60
"""Terms and powers in a formula that is handed to sympy."""

_NAMES = {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "abs": "Abs", "ceil": "ceiling", "power": "Pow"}
_NAMES |= {name: name for name in ("sin", "cos", "tan", "cot", "sec", "csc", "log", "floor", "factorial", "binomial")}
_CONSTANTS = {"pi": "pi", "euler": "E", "imaginary": "I"}


def simplifies_to_zero(value: Scalar, budget: Budget, *, positive: bool = False) -> bool:
    """True only if sympy shows it, for all real values, or all positive ones, of the unknowns."""
    if (size := _size(value)) > MAX_SYMPY_SIZE:
        budget.declined = LimitError("MAX_SYMPY_SIZE", MAX_SYMPY_SIZE)
        return False
    if (text := spell(value, exact=True) + "+" * positive) not in budget.shown_zero:
        budget.call_solver(1 + size // 20)
        budget.shown_zero[text] = _is_rewritten_to_zero(value, positive)
    return budget.shown_zero[text]


def _is_rewritten_to_zero(value: Scalar, positive: bool) -> bool:
    import sympy

    def convert(value: Scalar) -> Any:
        if not isinstance(value, Formula):
            return sympy.Rational(value.numerator, value.denominator)
        return polynomial(value.top) / polynomial(value.bottom)

    def polynomial(terms: Polynomial) -> Any:
        return sympy.Add(*(convert(c) * sympy.Mul(*(atom(a) ** n for a, n in m)) for m, c in terms.items()))

    def atom(each: Atom) -> Any:
        if each.function in _CONSTANTS:
            return getattr(sympy, _CONSTANTS[each.function])
        if each.function in _NAMES:
            return getattr(sympy, _NAMES[each.function])(*map(convert, each.arguments))
        return sympy.Symbol(str(each), real=True, positive=positive or None)

    try:
        # Fixed rewritings, not simplify(), whose search can take seconds on a short formula.
        expression = sympy.expand(polynomial(value.top) if isinstance(value, Formula) else convert(value))
        if expression.has(sympy.log):
            # Forced, since an identity need hold only where both of its sides are defined.
            expression = sympy.expand_log(expression, force=True)
            expression = expression.replace(sympy.log, lambda x: _log_of_primes(sympy, x))
        if expression.has(sympy.binomial, sympy.factorial):
            expression = sympy.gammasimp(expression.rewrite(sympy.gamma))
        if expression.has(sympy.functions.elementary.trigonometric.TrigonometricFunction):
            expression = expression.rewrite(sympy.exp) if expression.free_symbols else sympy.fu(expression)
        if expression == 0 or sympy.expand(sympy.numer(sympy.together(expression))) == 0:
            return True  # Denesting takes many times as long.
        expression = sympy.expand(sympy.numer(sympy.together(sympy.powdenest(sympy.sqrtdenest(expression)))))
        return bool(expression == 0 or sympy.powsimp(expression) == 0)
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, sympy.PolynomialError):
        return False


def _log_of_primes(sympy: Any, value: Any) -> Any:
    if not (value.is_Rational and value > 0 and max(value.p, value.q) < 10**12):
        return sympy.log(value)
    return sympy.Add(*(count * sympy.log(prime) for prime, count in sympy.factorrat(value).items()))


def _size(value: Scalar, *, exponent: bool = False) -> int:
    """A measure of how much sympy could make of a value: it expands powers and multiple angles."""
    if not isinstance(value, Formula):
        return _number_size(value, exponent)
    size = 0
    for monomial, coefficient in (*value.top.items(), *value.bottom.items()):
        is_angle = any(atom.function == "pi" for atom, _ in monomial)
        size += 1 + _number_size(coefficient, exponent and not is_angle)
        for atom, power in monomial:
            grows = atom.function not in ("log", "abs")
            first_is_base = atom.function == "power"
            inner = (
                _size(each, exponent=grows and not (first_is_base and not at)) for at, each in enumerate(atom.arguments)
            )
            size += power * (1 + sum(inner)) if atom.arguments else power - 1
    return size


def _number_size(number: Fraction, exponent: bool) -> int:
    return abs(number.numerator) + number.denominator - 2 if exponent and number else bits(number) // 8

"""Exact values: fractions, and quotients of polynomials in atoms. Part of the kernel.

Nothing is ever cancelled, so `x/x` keeps its denominator. Two formulas are equal when their difference
has no terms. The converse holds only where every atom is a variable.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from ....grammar.limits import LimitError
from ....grammar.math.rationals import Fraction
from ....grammar.tokens.numerals import write_number
from .atom import Atom
from .budget import MAX_DEGREE, MAX_TERMS, Budget, bits


class UndefinedError(Exception):
    """The expression has no value, as 1/0 has none."""


class UnsupportedError(Exception):
    """The expression may have a value, but the kernel has no rule for it."""


class UnboundedError(UnsupportedError):
    def __init__(self, sign: int) -> None:
        super().__init__("it has no finite value")
        self.sign = sign


def application(text: str, function: str | None, *arguments: "Scalar", square: Fraction | None = None) -> "Formula":
    atom = Atom(text)
    atom.function, atom.arguments, atom.square = function, arguments, square
    base, exponent = (square, Fraction(1, 2)) if square else arguments if function == "power" else (None, None)
    if type(base) is Fraction and type(exponent) is Fraction and exponent.numerator == 1:
        atom.root = base, exponent.denominator
    return of_atom(atom)


Monomial = tuple[tuple[Atom, int], ...]
Polynomial = dict[Monomial, Fraction]
"""Never changed once it is built."""
ZERO: Final = Fraction(0)
ONE: Final = Fraction(1)
UNIT: Final[Polynomial] = {(): ONE}
NO_ATOMS: Final[frozenset[Atom]] = frozenset()


class Formula:
    __slots__ = ("bottom", "known_unknowns", "top")

    def __init__(self, top: Polynomial, bottom: Polynomial) -> None:
        self.top = top
        self.bottom = bottom
        self.known_unknowns: frozenset[Atom] | None = None
        """Kept by `unknowns`, which is asked many times about each formula."""


Scalar = Fraction | Formula


def of_atom(atom: Atom) -> Formula:
    formula = Formula({((atom, 1),): ONE}, UNIT)
    formula.known_unknowns = None if atom.function else frozenset((atom,))
    return formula


@lru_cache(maxsize=4096)
def _atom_named(name: str) -> Atom:
    return Atom(name)


def of_name(name: str) -> Formula:
    """Its atom is shared, since atoms that are one object are quicker to compare."""
    return of_atom(_atom_named(name) if len(name) < 100 else Atom(name))


def parts(value: Scalar) -> tuple[Polynomial, Polynomial]:
    if isinstance(value, Formula):
        return value.top, value.bottom
    return ({(): value} if value else {}), UNIT


def quotient(top: Polynomial, bottom: Polynomial) -> Scalar:
    if not bottom:
        raise UndefinedError("division by zero")
    if (len(top) > (() in top)) if bottom is UNIT else (len(bottom) > 1 or () not in bottom):
        return Formula(top, bottom)
    divisor = bottom[()]
    if not top or (len(top) == 1 and () in top):
        return top.get((), ZERO) / divisor
    return Formula(top if divisor == 1 else {monomial: c / divisor for monomial, c in top.items()}, UNIT)


def _plus(first: Polynomial, second: Polynomial, budget: Budget) -> Polynomial:
    budget.spend(len(first) // 50 + len(second))
    total = first.copy()
    for monomial, coefficient in second.items():
        _accumulate(total, monomial, coefficient, budget)
    return total


def _accumulate(total: dict[Monomial, Fraction], monomial: Monomial, coefficient: Fraction, budget: Budget) -> None:
    if (earlier := total.pop(monomial, None)) is not None:
        coefficient += earlier
    if coefficient:
        budget.allow_bits(bits(coefficient))
        total[monomial] = coefficient
    if len(total) > MAX_TERMS:
        raise LimitError("MAX_TERMS", MAX_TERMS)


def _times(first: Polynomial, second: Polynomial, budget: Budget) -> Polynomial:
    if first is UNIT or second is UNIT:
        return second if first is UNIT else first
    budget.spend(2 * len(first) * len(second))
    total: dict[Monomial, Fraction] = {}
    for left, left_coefficient in first.items():
        for right, right_coefficient in second.items():
            coefficient = left_coefficient * right_coefficient
            if not left or not right:
                _accumulate(total, left or right, coefficient, budget)
                continue
            powers, at = list(left), 0  # Both are in the order of their atoms.
            for atom, exponent in right:
                while at < len(powers) and powers[at][0] < atom:
                    at += 1
                if at < len(powers) and powers[at][0] == atom:
                    exponent += powers.pop(at)[1]
                if exponent > MAX_DEGREE:
                    raise LimitError("MAX_DEGREE", MAX_DEGREE)
                if (root := atom.root) is not None and exponent >= root[1]:
                    coefficient, exponent = coefficient * root[0], exponent - root[1]
                if exponent:
                    powers.insert(at, (atom, exponent))
            budget.spend(len(powers) // 4)
            _accumulate(total, tuple(powers), coefficient, budget)
    return total


def _reduced(top: int, bottom: int, budget: Budget) -> Fraction:
    """The operands were within the limit, so their product is cheap; reducing it may not be."""
    if (size := max(top.bit_length(), bottom.bit_length())) > 2000:
        budget.allow_bits(size)
    return Fraction(top) if bottom == 1 else Fraction(top, bottom)


def add(first: Scalar, second: Scalar, budget: Budget) -> Scalar:
    if type(first) is Fraction and type(second) is Fraction:
        (p, q), (r, s) = first.as_integer_ratio(), second.as_integer_ratio()
        return Fraction(p + r) if q == s == 1 else _reduced(p * s + r * q, q * s, budget)
    (a, b), (c, d) = parts(first), parts(second)
    if b is d or b == d:
        return quotient(_plus(a, c, budget), b)
    return quotient(_plus(_times(a, d, budget), _times(c, b, budget), budget), _times(b, d, budget))


def add_all(terms: list[Scalar], budget: Budget) -> Scalar:
    """The terms without a denominator are gathered in one pass."""
    total: Polynomial = {}
    rest: Scalar = ZERO
    for term in terms:
        top, bottom = parts(term)
        if bottom is not UNIT:
            rest = add(rest, term, budget)
            continue
        budget.spend(len(top))
        for monomial, coefficient in top.items():
            _accumulate(total, monomial, coefficient, budget)
    return quotient(total, UNIT) if rest is ZERO else add(quotient(total, UNIT), rest, budget)


def negate(value: Scalar) -> Scalar:
    if isinstance(value, Formula):
        return Formula({monomial: -coefficient for monomial, coefficient in value.top.items()}, value.bottom)
    return -value


def subtract(first: Scalar, second: Scalar, budget: Budget) -> Scalar:
    return add(first, negate(second), budget)


def multiply(first: Scalar, second: Scalar, budget: Budget) -> Scalar:
    if first is ONE or second is ONE:
        return second if first is ONE else first
    if type(first) is Fraction and type(second) is Fraction:
        (p, q), (r, s) = first.as_integer_ratio(), second.as_integer_ratio()
        return _reduced(p * r, q * s, budget)
    (a, b), (c, d) = parts(first), parts(second)
    return quotient(_times(a, c, budget), _times(b, d, budget))


def divide(first: Scalar, second: Scalar, budget: Budget) -> Scalar:
    if isinstance(second, Formula):
        # The divisor's own denominator stays below the line too, since 1/(1/x) has no value at 0.
        top, bottom = [_times(second.bottom, each, budget) for each in (second.bottom, second.top)]
        return multiply(first, quotient(top, bottom), budget)
    if not second:
        raise UndefinedError("division by zero")
    if type(first) is Fraction:
        (p, q), (r, s) = first.as_integer_ratio(), second.as_integer_ratio()
        return _reduced(p * s, q * r, budget)
    return multiply(first, 1 / second, budget)


def whole_power(base: Scalar, exponent: int, budget: Budget) -> Scalar:
    if exponent < 0:
        return divide(ONE, whole_power(base, -exponent, budget), budget)
    if not isinstance(base, Formula):
        if base.denominator == 1 and -1 <= base.numerator <= 1:
            return base ** (exponent and 2 + exponent % 2)
        budget.allow_bits((bits(base) - 1) * exponent)
        return base**exponent
    budget.spend(exponent.bit_length())
    result: Scalar = ONE
    for place in range(exponent.bit_length() - 1, -1, -1):
        result = multiply(result, result, budget)
        if exponent >> place & 1:
            result = multiply(result, base, budget)
    return result


def is_zero(value: Scalar) -> bool:
    return not (value.top if isinstance(value, Formula) else value)


def atoms(value: Scalar) -> set[Atom]:
    """The atoms of a value, not those within their arguments."""
    if not isinstance(value, Formula):
        return set()
    found = {atom for monomial in value.top for atom, _ in monomial}
    return found if value.bottom is UNIT else found | {atom for monomial in value.bottom for atom, _ in monomial}


def unknowns(value: Scalar) -> frozenset[Atom]:
    """The variables, and the applications of undefined functions, that a value depends on."""
    if not isinstance(value, Formula):
        return NO_ATOMS
    if value.known_unknowns is None:
        found = atoms(value)
        applied = [atom for atom in found if atom.function]
        if applied:
            within = [unknowns(argument) for atom in applied for argument in atom.arguments]
            found = found.difference(applied).union(*within)
        value.known_unknowns = frozenset(found)
    return value.known_unknowns


def is_rational_function(value: Scalar) -> bool:
    return all(atom.function is None and not atom.arguments for atom in atoms(value))


def numerator(value: Scalar) -> Scalar:
    return quotient(value.top, UNIT) if isinstance(value, Formula) else value


def degree(value: Scalar) -> int:
    """The total degree of the numerator in its unknowns."""
    highest = 0
    for monomial in parts(value)[0]:
        highest = max(highest, sum(power for atom, power in monomial if atom.function is None))
    return highest


def proportional(first: Scalar, second: Scalar) -> Fraction | None:
    """The non-zero number that the second numerator is multiplied by to give the first, if there is one."""
    top, other = parts(first)[0], parts(second)[0]
    if top.keys() != other.keys():
        return None
    ratios = {coefficient / other[monomial] for monomial, coefficient in top.items()}
    return ratios.pop() if len(ratios) == 1 else None


def spell(value: Scalar, *, exact: bool = False) -> str:
    """A value as text. With `exact`, long numbers are written in full, so that the text can be a key."""
    if not isinstance(value, Formula):
        return f"{value.numerator:#x}/{value.denominator:#x}" if exact and bits(value) > 9000 else write_number(value)
    top = _spell_terms(value.top.items(), exact)
    return top if value.bottom == UNIT or not value.top else f"({top})/({_spell_terms(value.bottom.items(), exact)})"


def _spell_terms(terms: Iterable[tuple[Monomial, Fraction]], exact: bool) -> str:
    text = ""
    for monomial, coefficient in sorted(terms, key=lambda term: (-sum(power for _, power in term[0]), term[0])):
        factors = [str(atom) if power == 1 else f"{atom}^{power}" for atom, power in monomial]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, spell(abs(coefficient), exact=exact))
        text += (" - " if coefficient < 0 else " + ") + "*".join(factors)
    return ("-" if text.startswith(" -") else "") + text[3:] if text else "0"

"""Powers, roots and named functions of exact values. What cannot be worked out becomes an atom. Part of the kernel."""

import math
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Final

from ....grammar.limits import MAX_NESTING, LimitError
from ....grammar.math.rationals import Fraction
from .algebra import (
    ONE,
    UNIT,
    ZERO,
    Formula,
    Polynomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add_all,
    application,
    atoms,
    divide,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    proportional,
    quotient,
    spell,
    subtract,
    unknowns,
    whole_power,
)
from .atom import Atom
from .budget import Budget, bits
from .enclosure import ENCLOSED_FUNCTIONS, Bounds, cost_of_enclosing, enclose

MAX_ATOM_LENGTH = 4_000
"""Characters in the text of one unevaluated application."""

PI: Final = application("π", "pi")
EULER: Final = application("ℯ", "euler")
IMAGINARY: Final = application("ⅈ", "imaginary", square=Fraction(-1))
(_I,) = atoms(IMAGINARY)
_SQUARED_SINES: Final = {0: ZERO, 30: Fraction(1, 4), 45: Fraction(1, 2), 60: Fraction(3, 4), 90: ONE}
_TRIGONOMETRIC_RATIOS = {"sin": ("sin", "1"), "cos": ("cos", "1"), "tan": ("sin", "cos"), "cot": ("cos", "sin")}
_TRIGONOMETRIC_RATIOS |= {"sec": ("1", "cos"), "csc": ("1", "sin")}
_SPECIAL_ANGLES: Final = {
    "arcsin": (0, 30, 45, 60, 90, -30, -45, -60, -90),
    "arccos": (0, 30, 45, 60, 90, 120, 135, 150, 180),
    "arctan": (0, 30, 45, 60, -30, -45, -60),
}
_SMALL_PRIMES: Final = [n for n in range(2, 200) if all(n % d for d in range(2, n))]


def opaque(function: str, arguments: tuple[Scalar, ...], *, known: bool = True) -> Formula:
    """An application as an atom. That of a function which is not `known` is an unknown in its own right."""
    key = f"{function}({', '.join([spell(argument, exact=True) for argument in arguments])})"
    if len(key) > MAX_ATOM_LENGTH:
        raise LimitError("MAX_ATOM_LENGTH", MAX_ATOM_LENGTH)
    if key.count("(") > MAX_NESTING and max(accumulate([(c == "(") - (c == ")") for c in key])) > MAX_NESTING:
        raise LimitError("MAX_NESTING", MAX_NESTING)
    return application(key, function if known else None, *arguments)


def power(base: Scalar, exponent: Scalar, budget: Budget) -> Scalar:
    if isinstance(exponent, Formula):
        return _exponential(base, exponent, budget)
    if exponent.denominator == 1:
        if exponent % 2 == 0 and (square := _under_root(base)) is not None:
            return whole_power(square, exponent.numerator // 2, budget)
        return whole_power(base, exponent.numerator, budget)
    if isinstance(base, Formula):
        return opaque("power", (base, exponent))
    return whole_power(_root(base, exponent.denominator, budget), exponent.numerator, budget)


def _exponential(base: Scalar, exponent: Formula, budget: Budget) -> Scalar:
    """One atom for each prime and each term of the exponent makes 8^(x + 1) and 8 × 2^(3x) the same formula."""
    simple = exponent.bottom == UNIT and all(c.denominator == 1 and abs(c) < 100 for c in exponent.top.values())
    primes = _prime_powers(base) if simple and isinstance(base, Fraction) and base > 0 else None
    if primes is None:
        return opaque("power", (base, exponent))
    result: Scalar = ONE
    for prime, count in primes.items():
        for monomial, coefficient in exponent.top.items():
            factor = opaque("power", (prime, Formula({monomial: ONE}, UNIT))) if monomial else prime
            result = multiply(result, whole_power(factor, count * coefficient.numerator, budget), budget)
    return result


def _prime_powers(value: Fraction) -> dict[Fraction, int] | None:
    """The factorisation of a short fraction, if it has only small primes."""
    counts: dict[Fraction, int] = {}
    for prime in _SMALL_PRIMES if bits(value) < 40 else ():
        while value.numerator % prime == 0 or value.denominator % prime == 0:
            step = 1 if value.numerator % prime == 0 else -1
            counts[Fraction(prime)] = counts.get(Fraction(prime), 0) + step
            value /= Fraction(prime) ** step
    return counts if value == 1 else None


def _under_root(value: Scalar) -> Scalar | None:
    """x, for a value that is exactly √x."""
    if isinstance(value, Formula) and len(value.top) == 1 and value.bottom == UNIT:
        for atom in atoms(value):
            if atom.function == "power" and atom.arguments[1] == Fraction(1, 2) and value.top == {((atom, 1),): ONE}:
                return atom.arguments[0]
    return None


def _whole_root(number: int, degree: int) -> int | None:
    if number < 2 or degree > number.bit_length():
        return number if number < 2 else None
    if degree == 2:
        root = math.isqrt(number)
    else:
        root = 0
        for bit in reversed(range(number.bit_length() // degree + 1)):
            root |= 1 << bit if (root | 1 << bit) ** degree <= number else 0
    return root if root**degree == number else None


def _root(value: Fraction, degree: int, budget: Budget) -> Scalar:
    if value < 0:
        if degree % 2 == 0 and degree > 2:
            raise UnsupportedError("an even root of a negative number")
        root = _root(-value, degree, budget)
        return multiply(IMAGINARY, root, budget) if degree == 2 else negate(root)
    budget.spend(bits(value) ** (2 if degree == 2 else 3) // 4_000_000)
    top, bottom = _whole_root(value.numerator, degree), _whole_root(value.denominator, degree)
    if top is not None and bottom is not None:
        return Fraction(top, bottom)
    if 2 < degree <= 12 and (primes := _prime_powers(value)):
        # One atom for each prime makes ∛(5/2) and ∛20 / 2 the same formula.
        product: Scalar = ONE
        for base, count in primes.items():
            radical = whole_power(opaque("power", (base, Fraction(1, degree))), count % degree, budget)
            product = multiply(product, multiply(base ** (count // degree), radical, budget), budget)
        return product
    if degree > 2 or bits(value) > 2000:
        return opaque("power", (value, Fraction(1, degree)))
    # One atom for each small prime makes √12 and 2√3 the same formula.
    rest = value.numerator * value.denominator
    result: Scalar = Fraction(1, value.denominator)
    for prime in _SMALL_PRIMES:
        if prime > rest:
            break
        while rest % (prime * prime) == 0:
            rest, result = rest // (prime * prime), multiply(result, Fraction(prime), budget)
        if rest % prime == 0:
            rest, result = rest // prime, multiply(result, _radical(prime), budget)
    whole = _whole_root(rest, 2)
    return multiply(result, _radical(rest) if whole is None else Fraction(whole), budget)


def _radical(number: int) -> Formula:
    value = Fraction(number)
    return application(f"√{spell(value)}", "power", value, Fraction(1, 2), square=value)


def _factorial(budget: Budget, n: int) -> int:
    if n < 0:
        raise UndefinedError("the factorial of a negative number")
    budget.allow_bits(n * max(n.bit_length() - 2, 1))
    return math.factorial(n)


def _binomial(budget: Budget, n: int, k: int) -> int:
    if n < 0 or k < 0:
        raise UnsupportedError("a binomial coefficient of a negative number")
    budget.allow_bits(max(min(k, n - k), 0) * n.bit_length())
    return math.comb(n, k)


def _of_many(function: Callable[..., int]) -> Callable[..., int]:
    def bounded(budget: Budget, *numbers: int) -> int:
        budget.allow_bits(sum(number.bit_length() for number in numbers))
        return function(*numbers)

    return bounded


def _enclosed(value: Scalar, budget: Budget) -> Bounds | None:
    budget.spend(cost_of_enclosing(value))
    return enclose(value)


def _logarithm(value: Fraction, base: Fraction, budget: Budget) -> Fraction | None:
    """The exponent, if it is a fraction with a small denominator."""
    if value <= 0 or base <= 0 or base == 1:
        raise UndefinedError("a logarithm outside its domain")
    bounds = _enclosed(opaque("log", (value, base)), budget)
    guess = bounds[0].limit_denominator(12) if bounds else ZERO
    exact = whole_power(base, guess.numerator, budget) == whole_power(value, guess.denominator, budget)
    return guess if exact else None


_OF_INTEGERS: dict[str, tuple[Callable[..., int], range]] = {
    "factorial": (_factorial, range(1, 2)),
    "binomial": (_binomial, range(2, 3)),
    "gcd": (_of_many(math.gcd), range(2, 100)),
    "lcm": (_of_many(math.lcm), range(2, 100)),
}
_ARITIES = {"abs": 1, "floor": 1, "ceil": 1, "mod": 2, "power": 2, "log": 2} | dict.fromkeys(ENCLOSED_FUNCTIONS, 1)
KNOWN_FUNCTIONS: Final = frozenset({*_OF_INTEGERS, *_ARITIES, "max", "min"})


def apply(function: str, arguments: tuple[Scalar, ...], budget: Budget) -> Scalar:
    """One of the `KNOWN_FUNCTIONS`, applied."""
    count = len(arguments)
    if count != _ARITIES.get(function, count or 1) or (
        function in _OF_INTEGERS and count not in _OF_INTEGERS[function][1]
    ):
        raise UnsupportedError(f"{function} of {count} arguments")
    if function == "power":
        return power(arguments[0], arguments[1], budget)
    if (exact := _of_special_angle(function, arguments[0], budget)) is not None:
        return exact
    if function in _SPECIAL_ANGLES and (exact := _special_angle(function, arguments[0], budget)) is not None:
        return exact
    if function == "log" and arguments[0] == ONE and arguments[1] is EULER:
        return ZERO
    numbers = [argument for argument in arguments if not isinstance(argument, Formula)]
    if len(numbers) == count:
        exact = _of_numbers(function, numbers, budget)
    else:
        exact = _of_irrational(function, arguments[0], budget) if count == 1 and not unknowns(arguments[0]) else None
    return opaque(function, arguments) if exact is None else exact


def _of_special_angle(function: str, angle: Scalar, budget: Budget) -> Scalar | None:
    """A trigonometric function at a multiple of 30° or 45°."""
    if function not in _TRIGONOMETRIC_RATIOS or (isinstance(angle, Formula) and angle.bottom != UNIT):
        return None
    half_turns = proportional(angle, PI) if angle else ZERO
    if half_turns is None or (half_turns * 180 % 30 and half_turns * 180 % 45):
        return None

    def sine(degrees: int) -> Scalar:
        size = _root(_SQUARED_SINES[min(degrees % 180, -degrees % 180)], 2, budget)
        return size if degrees % 360 < 180 else negate(size)

    degrees = int(half_turns * 180 % 360)
    values = {"sin": sine(degrees), "cos": sine(degrees + 90), "1": ONE}
    top, bottom = _TRIGONOMETRIC_RATIOS[function]
    return divide(values[top], values[bottom], budget)


def _special_angle(function: str, value: Scalar, budget: Budget) -> Scalar | None:
    """The multiple of 30° or 45° that an inverse function gives."""
    for degrees in _SPECIAL_ANGLES[function] if all(atom.square for atom in atoms(value)) else ():
        angle = multiply(PI, Fraction(degrees, 180), budget)
        if is_zero(subtract(apply(function.removeprefix("arc"), (angle,), budget), value, budget)):
            return angle
    return None


def _of_numbers(function: str, numbers: list[Fraction], budget: Budget) -> Fraction | None:
    first = numbers[0]
    if function in _OF_INTEGERS:
        if any(number.denominator > 1 for number in numbers):
            raise UnsupportedError(f"{function} of a fraction")
        return Fraction(_OF_INTEGERS[function][0](budget, *[number.numerator for number in numbers]))
    match function:
        case "abs":
            return abs(first)
        case "floor" | "ceil":
            return Fraction(math.floor(first) if function == "floor" else math.ceil(first))
        case "max" | "min":
            return max(numbers) if function == "max" else min(numbers)
        case "mod":
            if numbers[1] <= 0 or first.denominator > 1:
                raise UnsupportedError("a remainder whose convention is unclear")
            budget.allow_bits(bits(first))
            return first % numbers[1]
        case "log":
            return _logarithm(first, numbers[1], budget)
    return None


def _of_irrational(function: str, value: Scalar, budget: Budget) -> Scalar | None:
    if function == "abs" and _I in atoms(value) and all(enclose(of_atom(each)) for each in atoms(value) - {_I}):
        conjugate = Formula(*[{m: -c if (_I, 1) in m else c for m, c in each.items()} for each in parts(value)])
        return power(multiply(value, conjugate, budget), Fraction(1, 2), budget)
    if function not in ("abs", "floor", "ceil") or not (bounds := _enclosed(value, budget)):
        return None
    low, high = bounds
    if function == "abs":
        return value if low > 0 else negate(value) if high < 0 else None
    rounding = math.floor if function == "floor" else math.ceil
    return Fraction(rounding(low)) if rounding(low) == rounding(high) else None


def substitute(value: Scalar, values: Mapping[Atom, Scalar], budget: Budget) -> Scalar:
    """The value with its unknowns replaced. A denominator that becomes zero makes it undefined."""
    if not isinstance(value, Formula) or not any(atom in values for atom in unknowns(value)):
        return value
    replaced: dict[Atom, Scalar] = {}
    for atom in sorted(atoms(value)):
        if atom.function is None:
            if atom in values:
                replaced[atom] = values[atom]
        elif any(each in values for argument in atom.arguments for each in unknowns(argument)):
            arguments = tuple([substitute(argument, values, budget) for argument in atom.arguments])
            replaced[atom] = apply(atom.function, arguments, budget)
    top = _filled(value.top, replaced, budget)
    return (
        top
        if value.bottom is UNIT or value.bottom == UNIT
        else divide(top, _filled(value.bottom, replaced, budget), budget)
    )


def _filled(polynomial: Polynomial, replaced: dict[Atom, Scalar], budget: Budget) -> Scalar:
    """Over one denominator, which adding the terms in turn would multiply by itself again and again."""
    highest: dict[Atom, int] = {}
    quotients = [atom for atom, each in replaced.items() if isinstance(each, Formula) and each.bottom != UNIT]
    for monomial in polynomial if quotients else ():
        for atom, times in monomial:
            if atom in quotients:
                highest[atom] = max(times, highest.get(atom, 0))
    powers: dict[tuple[Atom, int, int], Scalar] = {}

    def raised(atom: Atom, part: int, times: int) -> Scalar:
        if (atom, part, times) not in powers:
            base = quotient(parts(replaced[atom])[part], UNIT) if atom in highest else replaced[atom]
            powers[atom, part, times] = base if times == 1 else power(base, Fraction(times), budget)
        return powers[atom, part, times]

    terms: list[Scalar] = []
    for monomial, coefficient in polynomial.items():
        budget.spend(1 + len(monomial))
        kept, formulas = [], []
        term: Scalar = coefficient
        for atom, times in monomial:
            if (put_in := replaced.get(atom)) is None:
                kept.append((atom, times))
            elif isinstance(put_in, Fraction):
                term = multiply(term, put_in if times == 1 else whole_power(put_in, times, budget), budget)
            else:
                formulas.append(raised(atom, 0, times))
        if kept and isinstance(term, Fraction) and term:
            term = Formula({tuple(kept): term}, UNIT)
        for formula in formulas:
            term = multiply(term, formula, budget)
        for atom, most in highest.items():
            term = multiply(term, raised(atom, 1, most - dict(monomial).get(atom, 0)), budget)
        terms.append(term)
    result = add_all(terms, budget)
    for atom, most in highest.items():
        result = divide(result, raised(atom, 1, most), budget)
    return result

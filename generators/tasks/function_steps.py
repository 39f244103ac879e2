"""Compositions of functions of x, applied to a number or to x itself."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from ...grammar.math.rationals import Fraction
from ..core.choices import Choices, rotated
from ..derivations.notations import PLAIN, Notation
from ..derivations.terms import Call, Operation, Symbol, Term, Whole, multiple, term, total
from ..derivations.work import Figure, Passage, Piece, chain, final_answer, row

MAX_COEFFICIENT = 500
MAX_DENOMINATOR = 4
MAX_DEGREE = 2

# a runs from 1 to 9, and b from 2 to 5. The first two keep any value within the bounds, one way or the other.
FAMILIES: tuple[Callable[[Term, int, int], Term], ...] = (
    lambda x, a, b: x + a,
    lambda x, a, b: x - a,
    lambda x, a, b: a - x,
    lambda x, a, b: b * x,
    lambda x, a, b: b * x + a,
    lambda x, a, b: b * x - a,
    lambda x, a, b: a - b * x,
    lambda x, a, b: b * (x + a),
    lambda x, a, b: (x + a) / b,
    lambda x, a, b: (x - a) / b,
    lambda x, a, b: (a - x) / b,
    lambda x, a, b: x / b + a,
    lambda x, a, b: x.squared() + a,
    lambda x, a, b: x.squared() - a,
    lambda x, a, b: (x - a).squared(),
    lambda x, a, b: x.squared() + b * x,
)

Polynomial = tuple[Fraction, ...]
"""Coefficients from the constant upwards."""

# Terms that differ at one value of x are different polynomials, so a change that shows here is a real one.
_X = Symbol("x", Fraction(1009, 7))
_POWERS = (None, _X, _X.squared())


@dataclass(frozen=True, slots=True)
class _Function:
    family: int
    a: int
    b: int

    def __call__(self, x: Term) -> Term:
        return FAMILIES[self.family](x, self.a, self.b)


@dataclass(frozen=True)
class FunctionSteps:
    functions: list[_Function]
    values: list[Polynomial]
    """The input, and then each result."""

    @classmethod
    def draw(cls, choices: Choices, size: int, *, algebraic: bool) -> "FunctionSteps":
        start = (0, 1) if algebraic else choices.signed(1, 9)
        steps = cls([], [tuple(map(Fraction, start))])
        for family, a, b in choices.tuples(size, len(FAMILIES), 9, 4):
            # Long runs press against the bounds. A neighbouring constant often lets a division through.
            functions = (
                _Function(each, 1 + (a + nudge) % 9, 2 + b)
                for each in rotated(range(len(FAMILIES)), family)
                for nudge in range(2)
            )
            last = steps.values[-1]
            results = ((function, _expanded(function(_X), last)) for function in functions)
            function, value = next(pair for pair in results if pair[1] != last and _is_small(pair[1]))
            steps.functions.append(function)
            steps.values.append(value)
        return steps

    def slipped(self, index: int, choices: Choices) -> Iterator["FunctionSteps"]:
        """With one wrong coefficient in the result of that operation, and the later ones applied to it."""
        sound = self.values[index + 1]
        # A multiple of 3 or 4 is what gets through the later divisions.
        errors = [(power, sign * size) for power in range(len(sound)) for size in (1, 2, 3, 4, 12) for sign in (1, -1)]
        near = (tuple(each + error * (at == power) for at, each in enumerate(sound)) for power, error in errors)
        possible = [
            each for each in near if each != self.values[index] and (each[-1] or len(each) == 1) and _is_small(each)
        ]
        for wrong in choices.shuffled([each for each in possible if _length(each) == _length(sound)] or possible):
            values = [wrong]
            for function, right in zip(self.functions[index + 1 :], self.values[index + 2 :], strict=True):
                value = _expanded(function(_X), values[-1])
                if value in (right, values[-1]) or not _is_small(value):
                    break
                values.append(value)
            else:
                yield FunctionSteps(self.functions, [*self.values[: index + 1], *values])

    @property
    def rules(self) -> list[str]:
        return [PLAIN.write(function(_X)) for function in self.functions]

    def value(self, index: int) -> str:
        return PLAIN.write(_as_term(self.values[index]))

    def definitions(self, functions: Mapping[str, str]) -> str:
        return f"Let {', '.join(f'{name}(x) = {rule}' for name, rule in functions.items())}."

    def write(self, index: int, name: str, notation: Notation, *, miscopied: bool) -> list[Piece]:
        """With `miscopied`, true work on a value that the composition never reaches."""
        function = self.functions[index]
        given = self._unreached[self.values[index]] if miscopied else self.values[index]
        argument, right = _as_term(given), _as_term(_expanded(function(_X), given))
        result = right if miscopied else _as_term(self.values[index + 1])
        if notation.name == "table":
            return row(Figure(notation.write(argument)), Figure(notation.write(result)))
        working = [] if function(argument) == right else [function(argument)]
        return [chain(Call(name, argument, function), *working, result)]

    @cached_property
    def _unreached(self) -> dict[Polynomial, Polynomial]:
        """For each value, the next one up that the composition never reaches."""
        found: dict[Polynomial, Polynomial] = {}
        for value in sorted(set(self.values), reverse=True):
            above = (value[0] + 1, *value[1:])
            found[value] = found.get(above, above)
        return found

    def final_answer(self, notation: Notation) -> Passage:
        return final_answer(notation.write(_as_term(self.values[-1])), notation)


def _is_small(value: Polynomial) -> bool:
    sizes = (abs(each) <= MAX_COEFFICIENT and each.denominator <= MAX_DENOMINATOR for each in value)
    return len(value) <= MAX_DEGREE + 1 and all(sizes)


def _length(value: Polynomial) -> int:
    return len(PLAIN.write(_as_term(value)))


def _as_term(value: Polynomial) -> Term:
    def monomial(coefficient: Fraction, power: Term | None) -> Term:
        if power is None:
            return term(coefficient)
        size = multiple(abs(coefficient.numerator), power)
        size = size if coefficient.denominator == 1 else size / coefficient.denominator
        return -size if coefficient < 0 else size

    return total(monomial(*pair) for pair in reversed(list(zip(value, _POWERS, strict=False))) if pair[0])


def _expanded(body: Term, x: Polynomial) -> Polynomial:
    match body:
        case Whole(value):
            return (Fraction(value),)
        case Operation("sum", operands):
            columns = zip_longest(*(_expanded(each, x) for each in operands), fillvalue=Fraction(0))
            return tuple(sum(column, Fraction(0)) for column in columns)
        case Operation("negative", (operand,)):
            return tuple(-each for each in _expanded(operand, x))
        case Operation("product", (Whole(factor), operand)):
            return tuple(each * factor for each in _expanded(operand, x))
        case Operation("quotient", (operand, Whole(divisor))):
            return tuple(each / divisor for each in _expanded(operand, x))
        case Operation("square", (operand,)):
            return _squared(_expanded(operand, x))
        case Symbol():
            return x
    raise TypeError(f"not the body of a function: {body!r}")


def _squared(value: Polynomial) -> Polynomial:
    result = [Fraction(0)] * (2 * len(value) - 1)
    for power, one in enumerate(value):
        for other_power, other in enumerate(value):
            result[power + other_power] += one * other
    return tuple(result)

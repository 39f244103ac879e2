"""From a syntax tree to an exact value. Part of the kernel."""

from typing import Final, NamedTuple

from ....grammar.math.nodes import (
    Call,
    Either,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quantity,
    Quotient,
    Ratio,
    Sum,
    Unread,
    walk,
)
from ....grammar.math.rationals import Fraction
from ....grammar.math.units import measure_of
from .algebra import (
    ONE,
    ZERO,
    Scalar,
    UnsupportedError,
    add,
    divide,
    is_zero,
    multiply,
    of_atom,
    of_name,
    subtract,
    unknowns,
)
from .arrays import Array, Members, Value, add_values, determinant, dot, multiply_values, negate_value
from .atom import Atom
from .budget import Budget
from .calculus import CONSTANTS, INTEGRAL, definite, derivative, integral, variable_of
from .enclosure import ENCLOSED_FUNCTIONS
from .functions import EULER, IMAGINARY, KNOWN_FUNCTIONS, PI, apply, opaque, power, substitute

_HUNDRED: Final = Fraction(100)
_MAX_PROGRESSION: Final = 10**6
_MAX_UNKNOWN_TERMS: Final = 100
_WITHOUT_A_RULE: Final = ("union", "intersection", "without", "component", "sparse", "lim", "lim+", "lim-", "Re", "Im")


class Reading(NamedTuple):
    """The choices that notation leaves open. The default is the usual reading."""

    other: bool = False
    """The second of two readings; a cross product; a natural logarithm; angles in degrees."""
    units: bool = False
    """Known units scale their numbers."""
    bare_percent: bool = False
    """`20%` is 20."""
    percent_change: bool = False
    """`50 + 10%` is 55."""
    unrounded: bool = False
    """A number that an earlier step rounded has its exact value."""
    lower_sign: bool = False
    """± is minus."""


USUAL: Final = Reading()


class Scope:
    """What evaluation knows beyond the tree."""

    def __init__(
        self,
        budget: Budget | None = None,
        names: dict[str, Value] | None = None,
        functions: dict[str, tuple[tuple[Atom, ...], Scalar]] | None = None,
        rounded: dict[Fraction, Scalar] | None = None,
        previous: Value | None = None,
    ) -> None:
        self.budget = budget or Budget()
        self.names = {} if names is None else names
        """Names with a fixed meaning: vectors, and the constants i and e."""
        self.functions = {} if functions is None else functions
        self.rounded = {} if rounded is None else rounded
        self.previous = previous

    def with_names(self, names: dict[str, Value]) -> "Scope":
        return Scope(self.budget, names, self.functions, self.rounded, self.previous)

    def with_rounded(self, rounded: dict[Fraction, Scalar]) -> "Scope":
        return Scope(self.budget, self.names, self.functions, rounded, self.previous)

    def use_constants(self, *, imaginary: bool, euler: bool) -> None:
        self.names.update({"i": IMAGINARY} if imaginary else {})
        self.names.update({"e": EULER} if euler else {})


def evaluate(node: Node, scope: Scope, reading: Reading = USUAL) -> Value:
    """The value of a side. Raises `UndefinedError`, `UnsupportedError` or `LimitError`."""
    if reading is USUAL:
        while type(node) is Quantity:
            node = node.operands[0]
        if type(node) is Number:
            return node.value
    evaluator = _Evaluator(scope, reading)
    value = evaluator.value(node)
    if not evaluator.met_two_signs or isinstance(value, Members):
        return value
    return Members((scalar(value), scalar(_Evaluator(scope, reading._replace(lower_sign=True)).value(node))))


def scalar(value: Value) -> Scalar:
    if isinstance(value, (Array, Members)):
        raise UnsupportedError("a tuple, matrix or set where a number is due")
    return value


class _Evaluator:
    def __init__(self, scope: Scope, reading: Reading) -> None:
        self.scope, self.reading, self.budget = scope, reading, scope.budget
        self.met_two_signs = False

    def scalars(self, nodes: tuple[Node, ...]) -> tuple[Scalar, ...]:
        return tuple([scalar(self.value(node)) for node in nodes])

    def value(self, node: Node) -> Value:
        reading, budget = self.reading, self.budget
        if type(node) is Number:
            return self.scope.rounded.get(node.value, node.value) if reading.unrounded else node.value
        if type(node) is Product:
            return self._product(node)
        if type(node) is Sum:
            return self._sum(node)
        match node:
            case Quantity():
                return self._quantity(node)
            case Group():
                return self.value(node.operands[0])
            case Name():
                fixed = self.scope.names.get(node.text)
                return of_name(node.text) if fixed is None else fixed
            case Quotient() | Ratio(operands=(_, _)):
                return self._divided(self.value(node.operands[0]), self.value(node.operands[1]))
            case Power():
                return power(scalar(self.value(node.operands[0])), scalar(self.value(node.operands[1])), budget)
            case Percent():
                return divide(self.scalars(node.operands)[0], ONE if reading.bare_percent else _HUNDRED, budget)
            case Either():
                return self.value(node.operands[reading.other])
            case Call():
                return self._call(node)
            case Ratio():
                entries = self.scalars(node.operands)
                return Array(tuple(divide(entry, entries[0], budget) for entry in entries))
            case Matrix():
                return Array(self.scalars(node.operands), node.columns)
            case Listing():
                return self._listing(node)
            case Previous() if self.scope.previous is not None:
                return self.scope.previous
        raise UnsupportedError(node.why if isinstance(node, Unread) else "it has no value of its own")

    def _sum(self, node: Sum) -> Value:
        total: Value | None = None
        for at, operand in enumerate(node.operands):
            sign = node.signs[at]
            if type(operand) is Call and operand.function == "...":
                return self._progression(node, node.operands.index(operand))
            term = self.value(operand)
            if self.reading.percent_change and total is not None and _is_percent(operand):
                term = multiply_values(total, term, self.budget)
            if sign != "+":
                self.met_two_signs |= sign != "-"
                if sign == "-" or (sign == "±") == self.reading.lower_sign:
                    term = negate_value(term)
            total = term if total is None else add_values(total, term, self.budget)
        return ZERO if total is None else total

    def _progression(self, node: Sum, gap: int) -> Fraction:
        """`1 + 2 + 3 + ... + 100`. Three terms must show the step, or two where it is 1."""
        head, tail = self.scalars(node.operands[:gap]), self.scalars(node.operands[gap + 1 :])
        numbers = [term for term in head + tail if isinstance(term, Fraction)]
        if set(node.signs) == {"+"} and len(numbers) == len(head + tail) and gap > 1 and tail:
            first, step, last = numbers[0], numbers[1] - numbers[0], numbers[-1]
            expected = [first + step * i for i in range(gap)] + [last - step * i for i in reversed(range(len(tail)))]
            count = (last - first) / step + 1 if step else ZERO
            shown = gap > 2 or (step == 1 and first != 1) or (step == 1 and last.numerator.bit_count() > 1)
            if shown and numbers == expected and count.denominator == 1 and len(numbers) <= count <= _MAX_PROGRESSION:
                return count * (first + last) / 2
        raise UnsupportedError("the terms that the dots stand for are unclear")

    def _product(self, node: Product) -> Value:
        result, budget = self.value(node.operands[0]), self.budget
        for at in range(1, len(node.operands)):
            operator, factor = node.operators[at], self.value(node.operands[at])
            if type(result) is Fraction and type(factor) is Fraction and operator != "mod":
                result = multiply(result, factor, budget) if operator == "*" else divide(result, factor, budget)
            elif operator == "*":
                result = multiply_values(result, factor, budget, cross=self.reading.other)
            elif operator == "/":
                result = self._divided(result, factor)
            else:
                result = apply("mod", (scalar(result), scalar(factor)), budget)
        return result

    def _divided(self, top: Value, bottom: Value) -> Value:
        if type(top) is Fraction and type(bottom) is Fraction:
            return divide(top, bottom, self.budget)
        return multiply_values(top, divide(ONE, scalar(bottom), self.budget), self.budget)

    def _quantity(self, node: Quantity) -> Value:
        value = self.value(node.operands[0])
        if not self.reading.units:
            return value
        if node.unit in ("°", "degrees"):
            return self._radians(scalar(value))
        measure = measure_of(node.unit)
        return multiply_values(value, measure.size, self.budget) if measure else value

    def _radians(self, degrees: Scalar) -> Scalar:
        return multiply(degrees, divide(PI, Fraction(180), self.budget), self.budget)

    def _listing(self, node: Listing) -> Value:
        values = [self.value(operand) for operand in node.operands]
        rows = [value for value in values if isinstance(value, Array) and value.columns == 1]
        if node.brackets == "[]" and len(rows) == len(values) and len({len(row.entries) for row in rows}) == 1:
            return Array(tuple(entry for row in rows for entry in row.entries), len(rows[0].entries))
        entries = tuple(map(scalar, values))
        if node.brackets in ("(]", "[)") or (not entries and node.brackets != "{}"):
            raise UnsupportedError("an interval")
        return Members(entries) if node.brackets == "{}" else Array(entries)

    def _call(self, node: Call) -> Value:
        function, budget = node.function, self.budget
        if function == "pi":
            return PI
        if not node.operands or function in _WITHOUT_A_RULE or function.startswith(("inverse ", "∂")):
            raise UnsupportedError(f"no rule for {function}")
        if function in ("abs", "det") and len(node.operands) == 1:
            inside = self.value(node.operands[0])
            if isinstance(inside, Array) and inside.is_vector and function == "abs":
                return power(dot(inside.entries, inside.entries, budget), Fraction(1, 2), budget)
            if isinstance(inside, Array):
                return determinant(inside.rows, budget)
            if isinstance(inside, Members):
                raise UnsupportedError("the size of a set")
            return apply(function, (inside,), budget) if function == "abs" else opaque(function, (inside,), known=False)
        if function == "cross" and len(node.operands) == 2:
            return multiply_values(self.value(node.operands[0]), self.value(node.operands[1]), budget, cross=True)
        if function in ("sum", "prod"):
            return self._iterated(node)
        if function in (INTEGRAL, "′", "at") or function.startswith("d/d"):
            return self._calculus(node)
        if function == "measures":
            return self._measures(node)
        return self._applied(node, self.scalars(node.operands))

    def _applied(self, node: Call, arguments: tuple[Scalar, ...]) -> Scalar:
        function, budget, other = node.function, self.budget, self.reading.other
        if function in self.scope.functions:
            parameters, body = self.scope.functions[function]
            if len(parameters) == len(arguments):
                return substitute(body, dict(zip(parameters, arguments, strict=True)), budget)
        if (name := function.rstrip("'′")) != function and name in self.scope.functions and len(arguments) == 1:
            parameters, body = self.scope.functions[name]
            for _ in function[len(name) :]:
                body = derivative(body, parameters[0], budget)
            return substitute(body, {parameters[0]: arguments[0]}, budget)
        match function, arguments:
            case "root", (radicand, index):
                return power(radicand, divide(ONE, index, budget), budget)
            case "clock", (hours, minutes) if other or not minutes:
                return add(multiply(hours, Fraction(3600), budget), multiply(minutes, Fraction(60), budget), budget)
            case "clock", (top, bottom):
                return divide(top, bottom, budget)
            case "exp", (exponent,):
                return power(EULER, exponent, budget)
            case "cis", _:
                cosine, sine = [self._applied(Call(0, 0, node.operands, name), arguments) for name in ("cos", "sin")]
                return add(cosine, multiply(IMAGINARY, sine, budget), budget)
            case "ln" | "log", (value,):
                return apply("log", (value, EULER if other or function == "ln" else Fraction(10)), budget)
            case "C", (Fraction() as n, Fraction() as k):
                return apply("binomial", (n, k), budget)
            case "P", (Fraction() as n, Fraction() as k) if other:
                rest = apply("factorial", (subtract(n, k, budget),), budget)
                return divide(apply("factorial", (n,), budget), rest, budget)
            case _, (angle,) if function in ENCLOSED_FUNCTIONS:
                marked = any(isinstance(part, Quantity) for part in walk(node))
                if function.startswith("arc"):
                    radians = apply(function, arguments, budget)
                    return divide(radians, self._radians(ONE), budget) if other else radians
                in_degrees = not self.reading.units if marked else other
                return apply(function, (self._radians(angle) if in_degrees else angle,), budget)
        if function in KNOWN_FUNCTIONS:
            return apply(function, arguments, budget)
        return opaque(function, arguments, known=False)

    def _calculus(self, node: Call) -> Scalar:
        """The operands are the body, its variable and any bounds; but `d/dx` names its variable."""
        written = {f"d{each.text.lower()}": ONE for each in node.operands[1:2] if isinstance(each, Name)}
        scope = self.scope.with_names(self.scope.names | written)  # A differential may stand within the body.
        if len(node.operands) == 4 and isinstance(node.operands[1], Name):
            scope.names.pop(node.operands[1].text, None)  # Bounds are values of the variable itself.
        body, *rest = _Evaluator(scope, self.reading).scalars(node.operands)
        if node.function == INTEGRAL and len(rest) == 1:
            return integral(body, rest[0], self.budget)
        variable = variable_of(rest[0]) if rest else Atom(node.function[3:])
        if rest and not is_zero(subtract(rest[0], of_atom(variable), self.budget)):
            raise UnsupportedError("its variable stands for a function of another")
        if node.function == "at":
            lower, upper = [substitute(body, {variable: each}, self.budget) for each in rest[1:]]
            return subtract(upper, lower, self.budget)
        if node.function == INTEGRAL:
            return definite(body, variable, tuple(rest[1:]), self.budget)
        if unknowns(body) - {variable} - CONSTANTS:
            raise UnsupportedError("a derivative of what may depend on the variable in a way that is not stated")
        return derivative(body, variable, self.budget)

    def _iterated(self, node: Call) -> Scalar:
        """A finite Σ or Π, term by term."""
        index, *bounds, body = node.operands
        if not bounds:
            raise UnsupportedError("a sum without bounds")
        first, last = self.scalars(tuple(bounds))
        whole = (
            isinstance(first, Fraction) and isinstance(last, Fraction) and first.denominator == last.denominator == 1
        )
        if not (whole and isinstance(index, Name) and isinstance(first, Fraction) and isinstance(last, Fraction)):
            raise UnsupportedError("a sum or product without whole-number bounds")
        self.budget.spend(max(int(last - first), 0) * 3 * len(walk(body)))
        combine, total = (add, ZERO) if node.function == "sum" else (multiply, ONE)
        result: Scalar = total
        for value in range(int(first), int(last) + 1):
            scope = self.scope.with_names(self.scope.names | {index.text: Fraction(value)})
            result = combine(result, scalar(_Evaluator(scope, self.reading).value(body)), self.budget)
            if len(unknowns(result)) > _MAX_UNKNOWN_TERMS:
                raise UnsupportedError("a long sum of unknown terms")
        return result

    def _measures(self, node: Call) -> Scalar:
        """`2 hours 30 minutes`, in its first unit unless units are being applied."""
        first, second = _Evaluator(self.scope, self.reading._replace(units=True)).scalars(node.operands)
        total = add(first, second, self.budget)
        largest = next((measure_of(part.unit) for part in walk(node) if isinstance(part, Quantity)), None)
        return total if self.reading.units or largest is None else divide(total, largest.size, self.budget)


def _is_percent(node: Node) -> bool:
    while isinstance(node, (Quantity, Group)):
        node = node.operands[0]
    return isinstance(node, Percent)

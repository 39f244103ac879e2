"""Evaluates what the exact tasks abbreviate: Σ, dots, sparse vectors, entries, and functions of vectors."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from ....grammar.math.nodes import (
    Call,
    Either,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Power,
    Sum,
    is_value,
    rebuilt,
    walk,
)
from ....grammar.math.rationals import Fraction
from ..values.algebra import ZERO, Scalar, UndefinedError, UnsupportedError
from ..values.arrays import Array, Value, multiply_values, substitute_value
from ..values.atom import Atom
from ..values.evaluation import USUAL, Reading, Scope, evaluate, scalar
from ..values.linear import System

Point = tuple[Fraction, ...]
Case = Mapping[Atom, Scalar]
"""What the unknowns stand for in one line."""
_DOTS = Call(0, 0, (), "...")


class Space:
    """The points of a problem. Sparse ones are cut down to the indexes at which any of them is not zero."""

    def __init__(self, points: Sequence[Point] = (), indexes: Sequence[int] = (), dimension: int = 0) -> None:
        self.points, self.indexes, self.dimension = points, indexes, dimension
        self.places = {str(index): at for at, index in enumerate(indexes)}
        self.places |= {"xyzw"[index - 1]: at for at, index in enumerate(indexes) if dimension <= 4}


def index_of(label: str) -> int:
    return int(label) if label.isdecimal() and len(label) < 12 else 0


def numbers_of(value: Value | None) -> Point:
    """The entries of a vector that has no unknowns. Any other value has none."""
    entries = value.entries if isinstance(value, Array) and value.is_vector else ()
    numbers = tuple(entry for entry in entries if isinstance(entry, Fraction))
    return numbers if len(numbers) == len(entries) else ()


def height(normal: Sequence[Fraction], point: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(normal, point, strict=False)), ZERO)


class Notation:
    def __init__(self, value_of: Callable[[str], Value | None], space: Space, indexes: Sequence[int]) -> None:
        """`indexes` are those that a Σ with no bounds runs over."""
        self._value_of, self._space, self._indexes, self.scope = value_of, space, indexes, Scope()
        self.names: dict[str, Value] = {}
        self.functions: dict[str, tuple[tuple[Atom, ...], Value]] = {}

    def values_in(self, node: Node) -> dict[str, Value]:
        names = {part.text for part in walk(node) if type(part) is Name}
        found = ((name, self.names[name] if name in self.names else self._value_of(name)) for name in names)
        return {name: value for name, value in found if value is not None}

    def evaluate(self, node: Node, reading: Reading = USUAL) -> Value:
        self.scope.names = self.values_in(node)
        self.scope.budget.spend(sum(len(getattr(each, "entries", ())) // 8 for each in self.scope.names.values()))
        return evaluate(node, self.scope, reading)

    def settled(self, term: Node | Value | None, case: Case | None = None) -> Value | None:
        """The value in one case, or None where there is none."""
        with suppress(UndefinedError, UnsupportedError):
            value = self.evaluate(rebuilt(term, self.written_out)) if isinstance(term, Node) else term
            return substitute_value(value, case, self.scope.budget) if case and value is not None else value
        return None

    def written_out(self, node: Node) -> Node:
        """A node that the kernel can evaluate. What only this class can becomes a name with its value."""
        space, count = self._space, len(self._indexes)
        value: Value | None = None
        match node:
            case Either():
                self.scope.budget.spend(50)  # Its two readings share their parts, so nesting doubles the walk.
            case Call(function="sum", operands=(Name(text=index), *bounds, body)) if _with(body, index, "") != body:
                ends = [int(end) if type(end := self.evaluate(each)) is Fraction else None for each in bounds]
                terms = self._terms(body, index, *(ends or (1, None)))
                return Sum(node.start, node.end, terms, ("+",) * len(terms))
            case Sum() | Listing() if _DOTS in node.operands[1:-1]:
                before, _, after, *_ = node.operands[(at := node.operands.index(_DOTS, 1)) - 1 :]
                first, last = _index_in(before), _index_in(after)
                if index_of(first) and _with(before, first, last) == after and "-" not in getattr(node, "signs", ()):
                    between = self._terms(before, first, int(first) + 1, index_of(last) or None)
                    terms = (*node.operands[:at], *between, *node.operands[at + 2 :])
                    return node.over(terms) if type(node) is Listing else Sum(0, 0, terms, ("+",) * len(terms))
            case Call(function="sparse", operands=pairs):
                return self._cut({getattr(at, "text", ""): pairs[2 * k + 1] for k, at in enumerate(pairs[::2])})
            case Listing(operands=entries) if len(space.indexes) != space.dimension == len(entries) != count:
                return self._cut({str(index): entry for index, entry in enumerate(entries, 1)})
            case Call(function="component", operands=(vector, Number(text=at) | Name(text=at))) if at in space.places:
                value = self._entry(vector, space.places[at])
            case Call(function=names, operands=(_, *_)) if self.functions.keys() >= set(names.split("∘")):
                values = list(map(self.evaluate, node.operands))
                for parameters, formula in map(self.functions.__getitem__, reversed(names.split("∘"))):
                    if len(arguments := getattr(values[0], "entries", values)) != len(parameters):
                        raise UnsupportedError("a function with too many or too few arguments")
                    given = dict(zip(parameters, map(scalar, arguments), strict=True))
                    values = [value := substitute_value(formula, given, self.scope.budget)]
            case Power(operands=(base, exponent)) if space.points and isinstance(array := self._array(base), Array):
                value = self._raised(array, getattr(exponent, "text", None) or self.evaluate(exponent))
            case Matrix(operands=(Name(), *_)) | Listing(operands=(Name(), *_)) if len(node.operands) < 50:
                lines = [numbers_of(self.evaluate(each)) if type(each) is Name else () for each in node.operands]
                lines = lines if getattr(node, "columns", 0) == 1 else list(zip(*lines, strict=False))
                value = Array(sum(lines, ()), len(lines[0])) if lines and all(lines) else None
            case _:
                return node
        if value is None:
            return node
        self.names[name := f"#{len(self.names)}"] = value
        return Name(node.start, node.end, name)

    def _entry(self, vector: Node, at: int) -> Value | None:
        """That of `B - A` is worked out alone, since a table asks for each in turn."""
        names, size = self.values_in(vector), len(self._space.indexes)
        entries = {
            name: each.entries[at] for name, each in names.items() if type(each) is Array and each.entries[size - 1 :]
        }
        if len(entries) == len(names) and all(isinstance(part, Name | Sum | Group) for part in walk(vector)):
            return evaluate(vector, Scope(self.scope.budget, dict(entries)))
        return (numbers_of(self.evaluate(vector))[at:] or (None,))[0]

    def _array(self, node: Node) -> Value | None:
        return None if is_value(node) or type(node) is Call else self.evaluate(node)

    def _raised(self, matrix: Array, exponent: Value | str) -> Value | None:
        """A transpose, an inverse, or a vector's product with itself."""
        size, rows = matrix.columns, [numbers_of(Array(row)) for row in matrix.rows]
        if exponent in ("T", "t"):
            return matrix if matrix.is_vector else Array(sum(zip(*matrix.rows, strict=True), ()), len(rows))
        if exponent == -1 and all(len(row) == size == len(rows) for row in rows):
            beside = ([*row, *[Fraction(k == at) for k in range(size + 1)]] for at, row in enumerate(rows))
            if sorted(pivots := System(beside, self.scope.budget).pivots) == list(range(size)):
                return Array(tuple(entry for at in range(size) for entry in pivots[at][size:-1]), size)
        return multiply_values(matrix, matrix, self.scope.budget) if exponent == "2" else None

    def _terms(self, body: Node, index: str, first: int | None, last: int | None) -> tuple[Node, ...]:
        numbers = [at for at in self._indexes if at >= (first or 0)] if last is None else range(first or 0, last + 1)
        self.scope.budget.spend(max((last or len(self._indexes)) - (first or 0), 0) * len(walk(body)))
        return tuple(_with(body, index, str(number)) for number in numbers)

    def _cut(self, entries: dict[str, Node]) -> Node:
        kept = [entries.pop(str(index), Number(0, 0, ZERO, "0")) for index in self._space.indexes]
        return Listing(0, 0, (*kept, *[each for each in entries.values() if self.evaluate(each) != 0]), "()")


def _index_in(node: Node) -> str:
    return next((part.text.partition("_")[2] for part in walk(node) if type(part) is Name), "")


def _with(node: Node, old: str, new: str) -> Node:
    """A tree with another index on its names."""
    names = {part.text for part in walk(node) if type(part) is Name and part.text.endswith(f"_{old}")}
    changed: dict[Node, Node] = {Name(0, 0, name): Name(0, 0, name.removesuffix(old) + new) for name in names}
    return rebuilt(node, lambda part: changed.get(part, part) if type(part) is Name else part)

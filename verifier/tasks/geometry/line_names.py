"""What the names of a collinearity response stand for: `AB`, `B_16`, `x_A`, `m_AB`, `t_y`, `3i - j`."""

import re

from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Call, Listing, Name, Node, Number, Product, Quotient, walk
from ....grammar.math.printer import write
from ...checker.values.algebra import ZERO, Formula, of_atom
from ...checker.values.arrays import Array, Value
from ...checker.values.atom import Atom
from ...checker.values.evaluation import USUAL, Reading
from ...checker.values.linear import linear_form
from ...steps.exact.terms import number_node
from ...task import Attempt
from .lines import Line, Pair
from .points import Point, Points, numbers_of, place_of_row, readable
from .vectors import VectorChecker

_RATIO_TITLE = re.compile(
    r"\W*(?:ratio|(?:required|implied|value of|needed)\W+t|t\W+(?:value|required|needed))\b[^/÷]*", re.I
)
_UNIT_VECTORS = tuple(map(Atom, "ijk"))


class LineNames(VectorChecker):
    def __init__(self, attempt: Attempt, space: Points, line: Line) -> None:
        super().__init__(readable(attempt), attempt, space, "tABCijk")
        self.line = line
        self.scalars: dict[Atom, Pair] = {Atom("t"): line.pairs[0]}
        """Each letter that stands for the scalar, and the two vectors that it is the ratio of."""
        self._vectors: dict[Node, Point | None] = {}
        self.cell_place: int | None = None
        parts = (part for each in self.derivation.statements for side in each.sides for part in walk(side))
        names = {part.text.removeprefix("hat ") for part in parts if isinstance(part, Name)}
        self._has_unit_vectors = len(space.indexes) == 3 and names >= {*_UNIT_VECTORS}

    def value_of(self, name: str) -> Value | None:
        if name in self.scalars:
            return of_atom(Atom(name))
        if self._has_unit_vectors and name in _UNIT_VECTORS:
            return of_atom(Atom(name))
        stem, _, index = name.partition("_")
        if index in ("i", "k") and stem not in self.scalars:  # What is said of each Aᵢ is said of A.
            return self.definitions.values.get(stem) or self.value_of(stem)
        if stem == "e" and stem not in self.definitions.values:
            return super().value_of(name)
        if vector := self.line.named(name):
            return Array(vector)
        if stem == "m" and (vector := self.line.named(index)) and len(index) == len(vector) == 2 and vector[0]:
            return vector[1] / vector[0]
        if stem in ("x", "y", "z") and (point := self.line.named({"1": "A", "2": "B", "3": "C"}.get(index, index))):
            stem, index, vector = "", stem, point
        elif stem in self.scalars:
            at = self._place(index)
            return None if at is None else self.scalars[Atom(stem)].ratio(at)
        else:
            vector = numbers_of(self.definitions.values.get(stem)) or self.line.named(stem)
        at = self._place(index)
        if vector and at is None and index.isdecimal() and len(index) < 12 and 0 < int(index) <= self.space.dimension:
            return ZERO
        return vector[at] if vector and at is not None and at < len(vector) else None

    def reserves(self, name: str) -> bool:
        return re.fullmatch(r"[ABC]_[0-9]+|[xyz]", name) is not None

    def _place(self, index: str) -> int | None:
        """In a sparse problem, a small index that is not listed counts along those that are."""
        place = self.space.place(index)
        counts = index.isdecimal() and len(index) < 4 and 0 < int(index) <= len(self.space.indexes)
        return int(index) - 1 if place is None and counts else place

    def translated(self, node: Node) -> Node:
        if isinstance(node, Call) and node.function == "component":
            index = node.operands[1]
            at = self._place(index.text) if isinstance(index, Number | Name) else None
            if at is not None and (entry := self._entry(node.operands[0], at)):
                return entry.at(node.start, node.end)
        if isinstance(node, Listing) and len(node.operands) == len(self.line.moving) < len(self.space.indexes):
            entries = dict(zip(self.line.moving, node.operands, strict=True))
            if not any(point[at] for point in self.space.points for at in range(len(point)) if at not in entries):
                whole = (entries.get(at) or number_node(ZERO, node) for at in range(len(self.space.indexes)))
                return Listing(node.start, node.end, tuple(whole), "()")
        return super().translated(node)

    def evaluate(self, node: Node, reading: Reading = USUAL) -> Value:
        """`3i - j` is a vector."""
        value = super().evaluate(node, reading)
        form = linear_form(value, _UNIT_VECTORS) if isinstance(value, Formula) and type(node) is not Name else None
        return Array(tuple(form[:-1])) if form and not form[-1] and self._has_unit_vectors else value

    def section(self, position: int) -> object:
        return self.coordinates.before(position)

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        at = place_of_row(self.text, cell, self.space)
        if at is None:
            return None
        for node, span in ((column, cell.column_title), (row, cell.row_title)):
            is_ratio = _RATIO_TITLE.fullmatch(self.text, *span) or (isinstance(node, Name) and node.text == "t")
            if is_ratio and self.scalars[Atom("t")].ratio(at) is not None:
                self.cell_place = at
                return Name(*span, "t")
            if isinstance(node, Quotient | Product):  # `(C - A)/(B - A)` above a column divides entry by entry.
                entries = [entry for each in node.operands if (entry := self._entry(each, at))]
                if len(entries) == len(node.operands):
                    return node.over(tuple(entries))
            if node and (entry := self._entry(node, at)):
                return entry
        return None

    def _entry(self, node: Node, at: int) -> Name | None:
        """A name for one entry of a vector."""
        if node not in self._vectors or self.definitions.values:
            self._vectors[node] = numbers_of(self.term(node).value)
        vector = self._vectors[node]
        if not vector or at >= len(vector):
            return None
        self.see_entry(vector, at)
        return self.constant(node, f"({write(node)})_{self.space.indexes[at]}", vector[at])

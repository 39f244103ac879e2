"""What the geometry tasks share in judging a response: vectors, their components, and matrices."""

from collections.abc import Callable, Iterable

from ....grammar.answers.answer import Answer
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Call, Listing, Matrix, Name, Node, Power, core, is_value
from ....grammar.math.printer import write
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ZERO, UnsupportedError
from ...checker.values.arrays import Array, Value
from ...checker.values.kernel import HOLDS
from ...checker.values.linear import System
from ...steps.exact.checking import Checker
from ...steps.exact.concluding import concluded
from ...steps.exact.terms import number_node, signed_terms
from ...steps.findings import Finding, Judged, Link, Side, proved
from ...task import Assessment, Attempt
from .points import Point, Points, coordinate_labels, numbers_of


class VectorChecker(Checker):
    def __init__(self, text: str, attempt: Attempt, space: Points, variables: str) -> None:
        super().__init__(text, attempt, Dialect(True, frozenset(variables), vectors=True))
        self.space, self.index_count = space, len(space.indexes)
        self.coordinates = coordinate_labels(self.text, space)

    def value_of(self, name: str) -> Value | None:
        """`e_7` is a vector of the standard basis."""
        place = self.space.place(name[2:]) if name.startswith("e_") else None
        return None if place is None else Array(tuple(Fraction(at == place) for at in range(len(self.space.indexes))))

    def translated(self, node: Node) -> Node:
        if isinstance(node, Call) and node.function == "sparse":
            indexes = [getattr(index, "text", "") for index in node.operands[::2]]
            return self._on_the_support(node, dict(zip(indexes, node.operands[1::2], strict=True)))
        if isinstance(node, Listing) and len(self.space.indexes) != self.space.dimension == len(node.operands):
            return self._on_the_support(node, {str(index): entry for index, entry in enumerate(node.operands, 1)})
        is_of_names = isinstance(node, Matrix | Listing) and not any(map(self.number, node.operands[:1]))
        value = self._stacked(node) if is_of_names else self._raised(node) if isinstance(node, Power) else None
        return node if value is None else self.constant(node, write(node), value)

    def _on_the_support(self, node: Node, entries: dict[str, Node]) -> Node:
        """A sparse vector, or one written in full, cut down as the points are."""
        kept = [entries.pop(str(index), number_node(ZERO, node)) for index in self.space.indexes]
        elsewhere = [entry for entry in entries.values() if self.number(entry) != 0]
        return Listing(node.start, node.end, (*kept, *elsewhere), "()")

    def _stacked(self, node: Node) -> Array | None:
        """A matrix whose rows or columns are named vectors."""
        operands = getattr(node, "operands", ())
        vectors = [numbers_of(self.term(each).value) for each in operands[:50] if not isinstance(each, Listing)]
        if len(vectors) != len(operands) or not all(vectors) or len({len(each or ()) for each in vectors}) != 1:
            return None
        rows = [each for each in vectors if each]
        rows = rows if isinstance(node, Matrix) and node.columns == 1 else list(zip(*rows, strict=True))
        return Array(tuple(entry for row in rows for entry in row), len(rows[0]))

    def _raised(self, node: Power) -> Array | None:
        """A transpose or an inverse."""
        exponent = core(node.operands[1])
        is_transposed = isinstance(exponent, Name) and exponent.text in ("T", "t")
        matrix = self.evaluate(node.operands[0]) if is_transposed or self.number(exponent) == -1 else None
        if not isinstance(matrix, Array):
            return None
        if is_transposed:
            columns = list(zip(*matrix.rows, strict=True))
            return (
                matrix if matrix.is_vector else Array(tuple(each for row in columns for each in row), len(matrix.rows))
            )
        size = matrix.columns
        rows = [[entry for entry in row if isinstance(entry, Fraction)] for row in matrix.rows]
        system = System(
            (
                [*row, *(Fraction(k == at) for k in range(size)), ZERO]
                for at, row in enumerate(rows)
                if len(row) == size
            ),
            self.budget,
        )
        if sorted(system.pivots) != list(range(size)) or len(rows) != size:
            raise UnsupportedError("a matrix that has no inverse")
        return Array(tuple(entry for at in range(size) for entry in system.pivots[at][size:-1]), size)

    def component(self, link: Link) -> Finding | None:
        """ "At index 5, B - A = 3". The vector stands for its entry from here on in the statement."""
        vector, number = numbers_of(link.left.value), link.right.value
        if not vector or not link.left.names or not isinstance(number, Fraction) or link.relation != "=":
            return None
        label = self.coordinates.alone_before(link.statement.start)
        if label is None or label.place >= len(vector):
            return proved("substitution") if number and number in vector else None
        if not number and not any(vector):
            return None
        for term in self.chain.terms[: link.index + 1]:
            term.value = term.settled = vector[label.place]
        if self.outcome(link) is not HOLDS:
            return Finding("refuted", "substitution", vector[label.place], number) if number else None
        self.see_entry(vector, label.place)
        return proved("substitution")

    def compared(self, link: Link) -> Finding:
        finding = super().compared(link)
        return (finding.status == "proved" and link.relation == "=" and self._miscopied_operands(link)) or finding

    def _miscopied_operands(self, link: Link) -> Finding | None:
        """`B₂ - A₂ = 64 - (-5)` is no substitution of 63 and -6, though it has their difference."""
        named = signed_terms(link.left.node)
        if len(named) != 2 or link.right.names or not all(Side(node).lone_name for _, node in named):
            return None
        values = [self.evaluate(node) for _, node in named]
        first, second = (value.entries if isinstance(value, Array) else (value,) for value in values)
        inner = core(link.right.node)
        written = inner.operands if isinstance(inner, Listing | Matrix) else (inner,)
        for a, b, entry in zip(first, second, written, strict=False):
            terms = signed_terms(entry)
            sizes = [abs(size) for _, node in terms if is_value(node) and (size := self.number(node)) is not None]
            givens = sorted(abs(each) for each in (a, b) if isinstance(each, Fraction))
            # `10 - (-9)` has the sizes of `9 - (-10)`, and is not that sum put another way.
            taken = self.number(terms[-1][1]) if terms[-1][0] < 0 and named[-1][0] < 0 else None
            is_exchanged = taken is not None and taken < 0 and taken != b
            if len(terms) == len(sizes) == len(givens) == 2 and (sorted(sizes) != givens or is_exchanged):
                return Finding(
                    "refuted",
                    "given",
                    Array(tuple(each for each in (a, b) if isinstance(each, Fraction))),
                    write(entry),
                )
        return None

    def see_entry(self, vector: Point, at: int) -> None:
        """Take in that the response has given one entry of a vector."""

    def assessment(
        self, answer: Answer | None, gold: bool, unmet: Callable[[], Iterable[str]], strays: Callable[[], list[Judged]]
    ) -> Assessment:
        said = {each.text for each in answer.mentions} if answer else set()
        stated, right = said.pop() if said in ({"yes"}, {"no"}) else None, yes_or_no(gold)
        return concluded(self, stated, correct=stated == right, gold=right, unmet=unmet, strays=strays)


def yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"

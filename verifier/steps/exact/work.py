"""The lines of a proof as a task looks through them for its route."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ....grammar.math.nodes import Node, is_value
from ....grammar.math.rationals import Fraction
from ...checker.mood import mood_of
from ...checker.page import Page
from ...checker.proof import Line
from ...checker.tasks.notation import Notation
from ...checker.values.arrays import Value


class Obligation(NamedTuple):
    """A part of a route. With no lines it is not met, and the audit gives the complaint."""

    complaint: str
    claim: Any
    lines: Sequence[int]


def all_of(*found: Sequence[int]) -> list[int]:
    return [number for lines in found for number in lines] if all(found) else []


class Part:
    """A side of a line."""

    def __init__(self, node: Node, line: Line, notation: Notation) -> None:
        self.node, self.line, self._notation, self.is_value = node, line, notation, is_value(node)
        self._previous = notation.scope.previous
        notation.names.update(line.values)
        self.value = notation.settled(node)
        self.settled = notation.settled(self.value, line.witness)

    def of(self, node: Node) -> Value | None:
        self._notation.names.update(self.line.values)
        self._notation.scope.previous = self._previous
        return self._notation.settled(node, self.line.witness)

    def number(self, node: Node) -> Fraction | None:
        value = self.of(node)
        return value if isinstance(value, Fraction) else None


class Equality(NamedTuple):
    """Sides that the response shows to be equal, and the lines in which it does."""

    sides: list[Part]
    lines: list[int]

    @property
    def result(self) -> Fraction | None:
        """The number that the response gives them."""
        return next((side.value for side in self.sides if side.is_value and isinstance(side.value, Fraction)), None)


class Work:
    def __init__(self, lines: Sequence[Line], notation: Notation, page: Page) -> None:
        self.page = page
        self.asserted: dict[int, list[Part]] = {}
        self.equalities: list[Equality] = []
        self.compared: dict[frozenset[Fraction], list[int]] = {}
        """Numbers that the response holds against each other, and finds unequal."""
        self._about: dict[Node, Equality] = {}
        asked: Equality | None = None
        for at, line in enumerate(lines):
            first, *rest = sides = [Part(term, line, notation) for term in line.terms]
            notation.scope.previous = sides[-1].settled
            mood = mood_of(line.start, line.end, page) if rest else "asserted"
            if mood == "asked" or (mood == "supposed" and not line.witness):
                is_same = asked is not None and asked.sides[-1].settled == first.settled
                asked = (
                    Equality([*asked.sides, first], [*asked.lines, at])
                    if asked and is_same
                    else Equality([first], [at])
                )
                continue
            equality, asked = self._continued(first, asked), None
            self.asserted[at] = sides
            equality.lines.append(at)
            if line.relation == "=" and line.rule not in ("test", "goal"):
                equality.sides.extend(rest)
                self._about |= {} if first.is_value else {first.node: equality}
            else:
                self.compared[frozenset(side.settled for side in sides if isinstance(side.settled, Fraction))] = [at]
                self.equalities += [Equality(rest, [at])] if rest else []
        self.results = {each.result: each.lines for each in self.equalities if len(each.sides) > 1}

    def _continued(self, first: Part, asked: Equality | None) -> Equality:
        """`1/4 + 3/4 =? 1` goes on as `4/4 = 1`, and `S = 1/4 + 3/4` as `S = 1`."""
        last = self.equalities[-1] if self.equalities else None
        if last and last.sides[-1].node is first.node:
            return last
        pending = asked or (last if last and len(last.sides) == 1 else None)
        for earlier in (pending if first.is_value else None, self._about.get(first.node)):
            if not earlier or earlier.sides[-1].settled != first.settled or not isinstance(first.settled, Fraction):
                continue
            if first.is_value or (earlier.sides[-1].line.witness == first.line.witness and earlier.result is None):
                earlier.sides.append(first)
                self.equalities += [earlier] if earlier is asked else []
                return earlier
        self.equalities.append(Equality([first], []))
        return self.equalities[-1]

"""A link that is false as it was read, with what the tests of the burden need to know of it."""

import re
from functools import cached_property
from typing import Any

from ....grammar.english.stance import Sentence, thinks_aloud
from ....grammar.math.nodes import Number, Quantity, core, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Value
from ..context import Context
from ..findings import Finding, Link

_EARSHOT = 400
"""Characters within which prose may go on with a result, or set a base or modulus."""


class Charge:
    def __init__(self, finding: Finding, link: Link, context: Context) -> None:
        self.finding, self.link, self.context = finding, link, context
        self.statement, self.left, self.right = link.statement, link.left, link.right
        self.text = context.derivation.text
        self.start, self.end = link.left.node.start, link.right.node.end
        labelled = isinstance(link.right.node, Quantity) and link.right.node.end == self.statement.end
        last = self.statement.modulus or self.statement.sides[-1]
        self.close = core(link.right.node).end if labelled else max(self.end, last.end)
        """Where the statement's mathematics ends. What was read as a label may be a verdict: `5 > 8 false`."""
        self.is_first = link.index == 0 and not self.statement.continues
        self.is_last = link.is_last or not self.statement.relations
        self.is_equation = link.relation in "=≈≡"
        self.has_unknowns = any(name.text not in context.scope.names for name in self.left.names + self.right.names)

    @cached_property
    def sentence(self) -> Sentence:
        statement, context = self.statement, self.context
        ceiling = min([each.start for each in context.upcoming(1)], default=len(self.text))
        floor = context.floor if self.start >= statement.start else 0
        return Sentence(self.text, min(self.start, statement.start), self.close, floor, ceiling)

    def nearby(self, pattern: re.Pattern[str]) -> list[Any]:
        """`findall` on the question, and on the words around the link."""
        around = pattern.findall(self.text, max(0, self.start - _EARSHOT), self.end + _EARSHOT // 4)
        return around + pattern.findall(self.context.question.text, 0, 10 * _EARSHOT)

    @cached_property
    def later_values(self) -> list[Value | None]:
        """The numbers that the next few statements, and the prose among them, work with or arrive at."""
        context, end = self.context, self.statement.end
        sides = [side for each in context.upcoming(6) for side in each.sides if side.end - side.start < _EARSHOT]
        numbers = [part for side in sides for part in walk(side) if isinstance(part, Number)]
        return [context.value(node) for node in (*sides, *numbers, *context.derivation.mentions(end, end + _EARSHOT))]

    @cached_property
    def is_thinking(self) -> bool:
        is_tagged = any(start <= self.start < end for start, end in self.context.thinking)
        return is_tagged or thinks_aloud(self.text, self.start)

    @property
    def follows_its_premise(self) -> bool:
        """Whether the statement is put forward as the next line after the one whose fact refutes it."""
        source, context = next((fact.statement for fact in self.finding.premises), None), self.context
        return source is not None and source.end == context.floor and context.cues.derives(source, self.statement)

    @property
    def is_derived(self) -> bool:
        """Whether words or an arrow say so, too."""
        source = self.context.derivation.statements[self.context.position - 1]
        return self.follows_its_premise and self.context.cues.says_how(source, self.statement)

    @property
    def is_undone(self) -> bool:
        """Whether the chain comes back to its true value at the next side, so that only this side is wrong."""
        following = self.statement.sides[self.link.index + 2 : self.link.index + 3]
        return any(self.context.equal(self.left.value, self.context.value(side)) for side in following)

    @property
    def is_carried(self) -> bool:
        """Whether the false result is a new number that the response goes on with."""
        right, context = self.right, self.context
        is_new = right.is_value and not self.left.is_value and right.value not in [n.value for n in self.left.numbers]
        return is_new and right.value in self.later_values and right.value not in context.seen

    @property
    def true_value_recurs(self) -> bool:
        """Whether the response goes on with what the calculation really gives. A digit may recur by chance."""
        value = (self.right if self.left.is_value and not self.right.is_value else self.left).value
        return value in self.later_values and not (
            isinstance(value, Fraction) and value.denominator == 1 and abs(value) < 10
        )

    @property
    def looks_like_a_slip(self) -> bool:
        first, second = self.left.value, self.right.value
        return isinstance(first, Fraction) and isinstance(second, Fraction) and is_near(first, second)


def is_near(first: Fraction, second: Fraction) -> bool:
    """A miscalculation lands near the truth, or is one digit off. A misread sentence lands anywhere."""
    if 4 * abs(first - second) <= abs(first) or first == -second:
        return True
    digits = [str(each) for each in (first, second) if 10 <= abs(each) < 10**30]
    return len(digits) == 2 and len(digits[0]) == len(digits[1]) and sum(map(str.__ne__, *digits)) == 1

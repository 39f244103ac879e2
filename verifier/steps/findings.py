"""What the rules work on, a link of a statement, and what they return."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from mypy_extensions import mypyc_attr

from ...grammar.english.words import PREPOSITIONS
from ...grammar.math.nodes import Call, Compound, Name, Node, Number, Quantity, Statement, Unread, core, is_value, walk
from ...grammar.math.printer import write
from ...grammar.math.rationals import Fraction
from ...grammar.tokens.numerals import write_decimal
from ..checker.values.algebra import Formula, Scalar
from ..checker.values.arrays import Array, Members, Value
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget, bits
from ..checker.values.enclosure import enclose
from ..records import Status, Step
from ..search.entailment import Condition
from .evidence import written
from .facts import Fact

FRAGMENT: Final = "false as read, but it may be part of something said in words"
_MAX_SHOWN: Final = 400
# Shared by most sides and never changed, so that a long response leaves the garbage collector less to go through.
_NONE: Final[list[Any]] = []
_ONLY_NUMBER: Final[set[type[Node]]] = {Number}


def _bound_by(call: Call) -> Node | None:
    """The index of a Σ, and the variable of a limit or a definite integral, are no unknowns."""
    if call.function in ("sum", "prod") and call.operands:
        return call.operands[0]
    return call.operands[1] if call.function in ("∫", "at", "lim", "lim+", "lim-") and call.operands[2:] else None


@mypyc_attr(allow_interpreted_subclasses=True)
class Side:
    """A side of a statement, with what one walk over it finds."""

    __slots__ = (
        "_written",
        "is_value",
        "kinds",
        "lone_name",
        "names",
        "node",
        "numbers",
        "parts",
        "units",
        "unread",
        "value",
    )

    def __init__(self, node: Node) -> None:
        self.node = node
        self.parts = parts = walk(node) if isinstance(node, Compound) else [node]
        self.kinds = kinds = _ONLY_NUMBER if type(node) is Number else {type(part) for part in parts}
        self.numbers = [part for part in parts if type(part) is Number]
        self.names: list[Name] = [part for part in parts if type(part) is Name] if Name in kinds else _NONE
        if Call in kinds:
            bound = [_bound_by(part) for part in parts if type(part) is Call]
            self.names = [name for name in self.names if name not in bound] if any(bound) else self.names
        self.units: list[str] = [part.unit for part in parts if type(part) is Quantity] if Quantity in kinds else _NONE
        self.unread = node.why if isinstance(node, Unread) else None
        self.is_value = type(node) is Number or (len(self.numbers) < 4 and not self.names and is_value(node))
        self._written = ""
        inner = core(node) if Name in kinds else None
        self.lone_name = inner if type(inner) is Name else None
        self.value: Value | None = None
        """In the usual reading; None where there is none."""

    def written(self) -> str:
        self._written = self._written or write(self.node)
        return self._written

    def has(self, kind: type[Node]) -> bool:
        return kind in self.kinds

    @property
    def is_worded(self) -> bool:
        return any(name.worded for name in self.names)


class Link:
    def __init__(self, statement: Statement, index: int, left: Side, relation: str, right: Side) -> None:
        self.statement, self.index, self.left, self.relation, self.right = statement, index, left, relation, right

    @property
    def doubtful(self) -> bool:
        return self.index in self.statement.doubtful

    @property
    def is_caption(self) -> bool:
        """Whether the left side is a number within a caption: `Change from $10 = 10 - x`, `30-minute shows = x/2`."""
        left = self.left
        if not left.is_value or self.right.lone_name:
            return False
        return (self.statement.labelled and self.statement.lead in PREPOSITIONS - {"to"}) or any(
            " " in unit for unit in left.units
        )

    @property
    def is_last(self) -> bool:
        return self.index == len(self.statement.relations) - 1


class Finding:
    def __init__(
        self,
        status: Status,
        rule: str,
        expected: Value | str | None = None,
        found: Value | str | None = None,
        counterexample: Mapping[Atom, Scalar] | None = None,
        note: str | None = None,
    ) -> None:
        self.status: Status = status
        self.rule, self.expected, self.found = rule, expected, found
        self.counterexample, self.note = counterexample, note
        self.breaks: Condition | None = None
        """What the counterexample makes false."""
        self.premises: Sequence[Fact] = ()
        """The earlier facts that a refutation rests on."""
        self.compared: Link | None = None
        """For a refuted link with unknowns, the link between the numbers that they stand for."""

    def with_note(self, note: str | None) -> "Finding":
        return Finding(self.status, self.rule, self.expected, self.found, self.counterexample, note)


def proved(rule: str) -> Finding:
    return Finding("proved", rule)


def assumed(rule: str) -> Finding:
    return Finding("assumed", rule)


def undecided(rule: str, note: str) -> Finding:
    return Finding("undecided", rule, note=note)


def naming_limit(finding: Finding, budget: Budget) -> Finding:
    """Where a limit kept a solver from deciding the step just judged, say which."""
    declined, budget.declined = budget.declined, None
    if declined is None or finding.status not in ("assumed", "undecided"):
        return finding
    return finding.with_note("; ".join(filter(None, (finding.note, f"the solver's question was {declined}"))))


class Judged:
    """A link or a lone expression, with the finding on it."""

    def __init__(self, statement: Statement, sides: tuple[Side, ...], finding: Finding, relation: str = "=") -> None:
        self.statement, self.sides, self.finding, self.relation = statement, sides, finding, relation
        first, last = sides[0].node, sides[-1].node
        self.start, self.end = min(first.start, last.start), max(first.end, last.end)

    def step(self, used: bool | None = None) -> Step:
        finding, modulus = self.finding, self.statement.modulus
        read = f" {self.relation} ".join([side.written() for side in self.sides])
        values = finding.counterexample
        return Step(
            self.start,
            max(self.end, modulus.end) if modulus and self.end == self.statement.end else self.end,
            finding.status,
            finding.rule,
            shortened(f"{read} (mod {write(modulus)})" if modulus else read),
            None if finding.expected is None else show(finding.expected),
            None if finding.found is None else show(finding.found),
            {str(atom): show(value) for atom, value in sorted(values.items())} if values else None,
            finding.note,
            used,
        )


def show(value: Value | str) -> str:
    """A value for a reader: exact, and with a few decimals beside it where those help."""
    if isinstance(value, str):
        return shortened(value)
    if isinstance(value, Members):
        return shortened("{" + ", ".join(map(written, value.entries)) + "}")
    if isinstance(value, Array):
        rows = [", ".join(map(written, row)) for row in ([value.entries] if value.is_vector else value.rows)]
        return shortened(f"({'; '.join(rows)})")
    text = written(value)
    bounds = enclose(value) if isinstance(value, Formula) or "/" in text else None
    if bounds and Fraction(1, 1000) < abs(bounds[0]) < 10**12 and bits(bounds[0]) < 2000:
        text += f" (about {write_decimal(round(bounds[0], 4), 4)})"
    return shortened(text)


def shortened(text: str) -> str:
    return text if len(text) <= _MAX_SHOWN else f"{text[: _MAX_SHOWN // 2]} … {text[-_MAX_SHOWN // 2 :]}"

"""Every finding passes through here. A refutation stands only if no test finds a reason to doubt it."""

from collections.abc import Callable
from contextlib import suppress

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Node
from ...checker.values.algebra import Scalar, UndefinedError, UnsupportedError, unknowns
from ...checker.values.kernel import FAILS
from ...search.entailment import holds_at
from ..context import Context
from ..findings import Finding, Judged, Link, show, undecided
from ..moods import in_mood
from .belief import not_believed
from .charge import Charge
from .extent import in_part
from .intent import meant_otherwise
from .readings import in_another_reading
from .scope import out_of_scope


def under_burden(finding: Finding, link: Link, context: Context) -> Finding:
    """First what the link says, and then whether the response stands by it."""
    finding = _tested(finding, link, context, (in_part, in_another_reading, meant_otherwise))
    finding = in_mood(finding, link, context) if link.statement.relations else finding
    return _tested(finding, link, context, (not_believed, out_of_scope, _without_evidence))


def _tested(
    finding: Finding, link: Link, context: Context, tests: tuple[Callable[[Charge], Finding | None], ...]
) -> Finding:
    if finding.status != "refuted":
        return finding
    charge = Charge(finding, link, context)
    try:
        return next((doubt for test in tests if (doubt := test(charge))), finding)
    except (UndefinedError, UnsupportedError) as trouble:
        return undecided("unsupported", str(trouble))
    except LimitError as limit:
        return undecided("limit", str(limit))


def _without_evidence(charge: Charge) -> Finding | None:
    """The kernel rechecks a counterexample, and a reader must be able to tell the two values apart."""
    finding = charge.finding
    expected, found, values, broken = finding.expected, finding.found, finding.counterexample, finding.breaks
    if values and (
        broken is None
        or not unknowns(broken.value).issubset(values)
        or holds_at(broken, values, charge.context.scope.budget) is not FAILS
    ):
        return undecided("unsupported", "no counterexample could be confirmed")
    if expected is not None and found is not None and show(expected) == show(found) and "…" not in show(found):
        return undecided("unsupported", "the two sides could not be told apart")
    return None


def report_once(context: Context) -> None:
    """A false middle side breaks both of its links, and a false line may be repeated. Each is one error."""
    said: set[tuple[Node, ...]] = set()
    slip: Judged | None = None
    for each in context.judged:
        finding = each.finding
        if finding.status not in ("refuted", "retracted"):
            continue
        claim = tuple(side.node for side in each.sides)
        if finding.status == "refuted" and (claim in said or (slip and _returns(slip, each, context))):
            each.finding = undecided("carried_slip", "it repeats an error that is reported before it")
        elif finding.status == "refuted":
            said.add(claim)
            slip = each


def _returns(slip: Judged, judged: Judged, context: Context) -> bool:
    """Whether a link goes from the false side of the slip back to its true value."""
    if judged.sides[0].node is not slip.sides[-1].node:
        return False
    result, expected = judged.sides[-1].value, slip.finding.expected
    if slip.finding.rule == judged.finding.rule == "identity" and judged.finding.found == expected:
        return True
    with suppress(UndefinedError, UnsupportedError, LimitError):
        return context.equal(slip.sides[0].value, result) or (
            isinstance(expected, Scalar) and context.equal(expected, result)
        )
    return False

"""From a walked derivation to a proof for the checker, and to a task's assessment."""

from collections.abc import Callable, Iterable

from ....grammar.answers.answer import Answer
from ....grammar.document.code import code_lines
from ....grammar.math.nodes import Call
from ....grammar.math.rationals import Fraction
from ...checker.page import Page
from ...checker.problem import Problem
from ...checker.proof import Line, Proof, Waiver
from ...checker.values.arrays import Array, unknowns_of
from ...records import Step
from ...task import Assessment, Proposal
from ..findings import Finding, undecided
from ..shorthand import ROUNDINGS
from .terms import Chain
from .walker import Walker
from .work import Obligation, Work

_MAX_COMPLAINTS = 20


def _lines(walker: Walker) -> tuple[list[Line], list[Waiver]]:
    """A line for each finding that holds, in the order of the text, and a waiver for each slip that is taken back."""
    lines, waivers, given = [], [], set(map(abs, walker.problem.givens()))
    for chain in sorted(walker.chains, key=lambda chain: chain.terms[-1].node.start):
        for at, judged in enumerate(chain.judged):
            finding, terms = judged.finding, chain.terms[at : at + 2]
            if finding.status == "retracted":
                admission = walker.cues.correction_after(judged.end, 2000)
                waivers.append(Waiver(judged.start, judged.end, "retracted", admission or 0))
            elif finding.status in ("proved", "assumed") and finding.rule != "after_slip":
                is_open = chain.cases and finding.rule != "goal" and any(unknowns_of(term.value) for term in terms)
                nodes, case = tuple(term.as_written for term in terms), chain.cases[at] if is_open else None
                rule = _rule(finding, chain, at, given, is_free=bool(given) and not walker.problem.count)
                lines.append(Line(judged.start, judged.end, rule, nodes, judged.relation, chain.values, case or None))
    return lines, waivers


def _rule(finding: Finding, chain: Chain, at: int, given: set[Fraction], *, is_free: bool) -> str:
    """The checker's rule for a finding. Where a formula is asked for, an example `is_free` to try any numbers."""
    terms = chain.terms[at : at + 2]
    is_plain = all(
        term.node is term.as_written and not term.names and term.node.start < term.node.end for term in terms
    )
    if len(terms) == 1:
        return "mention"
    if finding.rule in ("definition", "premise"):
        is_function = not at and isinstance(terms[0].as_written, Call)
        return "function" if is_function else "definition" if terms[0].lone_name else "premise"
    if finding.rule == "test" or (finding.rule == "supposition" and not terms[0].lone_name and not is_plain):
        return "test"
    value, relation = terms[1].value, chain.judged[at].relation
    is_known = isinstance(value, Fraction) and value not in (0, 1) and (abs(value) in given or is_free)
    if is_plain and finding.rule == "arithmetic" and is_known and not terms[0].is_value:
        return "check"
    if is_plain and not (relation == "≈" and isinstance(value, Array)):
        return "approximation" if relation == "≈" or finding.rule in ROUNDINGS else "exact"
    is_condition = finding.rule in ("goal", "condition", "row_operation", "supposition") or relation == "≠"
    is_conflict = finding.rule == "coordinate" and terms[0].settled != terms[1].settled
    return "goal" if is_condition or is_conflict else "case"


def concluded(
    walker: Walker,
    answer: Answer | None,
    problem: Callable[[], Problem],
    search: Callable[[Work], Iterable[Obligation]],
    *,
    stated: str | None,
    correct: bool,
    gold: str,
) -> Assessment:
    """`problem` makes the checker's own copy, which no search has touched."""
    text, (lines, waivers), route = walker.attempt.work_with_keys(), _lines(walker), []
    is_clean = all(each.finding.status not in ("refuted", "undecided") for each in walker.judged)
    walker.limit = walker.limit if is_clean else None
    with walker.as_far_as_possible():
        route = list(search(Work(lines, walker.notation, Page(text))))
        for term, why in walker.hints.strays() if correct and is_clean and all(each.lines for each in route) else ():
            walker.add(term, undecided("conflict", why))
    steps = [each.step() for each in walker.judged]
    steps += [Step(0, len(text), "undecided", "limit", note=str(walker.limit))] if walker.limit else []
    steps.sort(key=lambda step: step.start)
    unmet = tuple(dict.fromkeys(each.complaint for each in route if not each.lines))[:_MAX_COMPLAINTS]

    def propose() -> Proposal:
        code = [Waiver(*span, "code") for span in code_lines(text)]
        cited = [(each.claim, each.lines) for each in route]
        return Proposal(
            text, problem(), Proof(tuple(lines), (*waivers, *code), answer.span if answer else (0, 0), cited)
        )

    return Assessment(correct, stated, tuple(steps), unmet, gold=gold, propose=propose)

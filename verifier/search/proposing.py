"""Turns the walker's findings into the lines and waivers of a proof."""

from itertools import groupby
from typing import Any, Final

from ...grammar.math.nodes import Previous
from ..checker.proof import Line, Proof, Waiver
from ..checker.values.arrays import Value
from ..steps.context import Context
from ..steps.findings import Judged, Side
from .witness import Witness

_RULES: Final = {
    "truncation": "rounding",
    "whole_number": "rounding",
    "rounded_operand": "carried_precision",
    "label": "caption",
    "correspondence": "pairing",
    **{
        name: name
        for name in (
            *("definition", "premise", "approximation", "remainder", "percent", "percent_change"),
            *("rounding", "carried_precision", "running_total", "congruence", "antiderivative", "condition"),
        )
    },
}
"""The checker's rule for each of the walker's. Any other link must be exact."""


def proof_of(context: Context, witness: Witness | None = None, route: Any = None) -> Proof:
    """Without a witness the names get no values, so only the lines without names can hold."""
    lines: list[Line] = []
    waivers: list[Waiver] = []
    previous = None
    for _, group in groupby(context.judged, key=lambda each: id(each.statement)):
        links = list(group)
        if witness:
            witness.begin(links)
        for judged in links:
            if judged.finding.status == "retracted" or judged.finding.rule == "carried_slip":
                admission = context.cues.correction_after(judged.end, 2000)
                waivers.append(Waiver(judged.start, judged.end, "retracted", admission or 0))
                continue
            rule = witness.take(judged, _rule(judged)) if witness else _rule(judged)
            goes_on = [side for side in judged.sides if side.has(Previous)]
            total = _running_total(goes_on[0], context, previous) if goes_on else None
            terms = tuple([side.node for side in judged.sides])
            needed = judged.statement.modulus if rule == "congruence" else total
            lines.append(Line(judged.start, judged.end, rule, terms, judged.relation, witness=needed))
            previous = judged.sides[-1].value
    if witness:
        lines = [line._replace(values=values) for line, values in zip(lines, witness.values(), strict=True)]
    return Proof(tuple(lines), tuple(waivers), context.answer, route)


def _rule(judged: Judged) -> str:
    if len(judged.sides) == 1:
        return "mention"
    if judged.relation == "≡":
        return "congruence"
    if judged.finding.rule == "label" and judged.sides[-1].names and not judged.statement.labelled:
        return "premise"
    return _RULES.get(judged.finding.rule) or ("approximation" if judged.relation == "≈" else "exact")


def _running_total(side: Side, context: Context, last: Value | None) -> Value | None:
    """The last result or a number in the prose before, whichever gives the side the value that the walker found."""
    start = side.node.start
    for value in (last, *map(context.value, context.derivation.mentions(start - 200, start))):
        context.scope.previous = value
        if context.value(side.node) == side.value:
            return value
    return None

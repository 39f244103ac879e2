"""Judges a link between sets, or between a number and a set."""

from contextlib import suppress

from ....grammar.math.nodes import Listing, Name, Node, core
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Scalar, UnsupportedError
from ...checker.values.atom import Atom
from ...checker.values.enclosure import enclose
from ...search.entailment import Condition
from ..context import Context
from ..findings import Finding, Link, Side, assumed, proved, show, undecided
from .regions import Region, is_operation, outside, region_of, solutions

_ORDERS = frozenset("<≤>≥")


def judge_sets(link: Link, context: Context) -> Finding | None:
    """None for a link that is about no sets, or about sets that are not known."""
    left, right = link.left, link.right
    operates = any(map(is_operation, left.parts + right.parts))
    if link.relation == "=" and left.lone_name and link.index == 0:
        context.sets.pop(left.lone_name.text, None)
        if region := _region(right.node, context):
            context.sets[left.lone_name.text] = region
        return assumed("definition") if operates else None
    if link.relation in "∈∉":
        return _membership(link, context)
    if link.relation != "⊆" and not (link.relation == "=" and (operates or _is_no_tuple(left) or _is_no_tuple(right))):
        return None
    first, second = _region(left.node, context), _region(right.node, context)
    if first is None or second is None:
        is_new = any(name.text not in context.sets for name in left.names) and not left.numbers
        return assumed("premise") if is_new and (operates or link.relation == "⊆") else None
    for one, other, name in [(first, second, "left"), (second, first, "right")][: 1 + (link.relation == "=")]:
        if (point := outside(one, other)) is not None:
            if outside(one, other, whole=True) is None and not context.words.isdisjoint(("integer", "integers")):
                return undecided("unsupported", "its intervals may hold only whole numbers")
            return Finding("refuted", "sets", note=f"{show(point)} is only in the set on the {name}")
    return proved("sets")


def _is_no_tuple(side: Side) -> bool:
    return side.value is None and side.has(Listing)


def _region(node: Node, context: Context) -> Region | None:
    with suppress(UnsupportedError):
        return region_of(node, context.sets, context.value, context.scope.budget)
    return None


def _membership(link: Link, context: Context) -> Finding | None:
    member, name, numbers = link.left.value, link.left.lone_name, core(link.right.node)
    region = _region(link.right.node, context)
    if isinstance(numbers, Name) and numbers.text in ("mathbb Z", "ℤ") and isinstance(member, Fraction):
        region = Region((), lambda _: member.denominator == 1)
    if region and isinstance(member, Scalar) and enclose(member):
        if region.has(member) == (link.relation == "∈"):
            return proved("sets")
        return Finding("refuted", "sets", note=f"{show(member)} is {'not ' * (link.relation == '∈')}in that set")
    if not link.left.names:
        return None
    solved = _solution_set(Atom(name.text), region, link, context) if region and name and link.relation == "∈" else None
    return solved or assumed("condition")


def _solution_set(unknown: Atom, claimed: Region, link: Link, context: Context) -> Finding | None:
    """`x ∈ [2, 3]`, where all that is known of x is inequalities with the same solutions."""
    facts = context.facts.about(unknown)
    if not facts or any(fact.relation not in _ORDERS or fact.unknowns != {unknown} for fact in facts):
        return None
    with suppress(UnsupportedError):
        regions = [solutions(Condition(fact.value, fact.relation), context.scope.budget) for fact in facts[:6]]
        if any(outside(each, claimed) is None is outside(claimed, each) for each in regions):
            return proved("entailment")
        extra = outside(claimed, regions[0])
        is_alone = all(outside(each, regions[0]) is None is outside(regions[0], each) for each in regions)
        if extra is not None and is_alone and context.cues.names_solutions(link.statement, context.floor):
            return Finding("refuted", "entailment", note=f"{unknown} = {show(extra)} does not meet the inequality")
    return None

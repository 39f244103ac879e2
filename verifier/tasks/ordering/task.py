"""Reads the problem, marks each comparison, and proposes the true ones to the checker."""

import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from ...checker.tasks.ordering import SCALES, Claim, Ordering, Reading
from ...extending import Assessment, Attempt, Line, Page, Proof, Proposal, Step, Waiver, bad_problem, fields
from .answer import stated_order

_MOST_THINGS = 200
_THING = re.compile(r"[A-Z][a-z]*")
_ADMISSION = re.compile(r"\b(?:wait|oops|sorry|actually|correction|scratch that|i meant?)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?\n]")
_DOUBT = re.compile(
    r"\b(?:if|whether|suppos\w+|assum\w+|would|could|might|may|maybe|either|or|unless|not|no|cannot|never|false|wrong"
    r"|incorrect|contradict\w*|impossible|try|trying|check\w*|case|among|of|far|remaining|left|between|yet)\b|n't|[?✗❌]",
    re.IGNORECASE,
)
_CONTEXT = 120


def assess(attempt: Attempt) -> Assessment:
    order, scale, statements = _problem(attempt.problem)
    attempt.limit_length(statements + len(order))
    text = attempt.work()
    reading = Reading(Page(text), order, scale)
    stated = None if attempt.ran_out else stated_order(reading, text, attempt.document.reply, len(order))
    claims = list(reading.claims.values())
    steps, waivers = [], []
    for claim, (step, admission) in zip(claims, _judged(claims, text, order), strict=True):
        steps.append(step)
        waivers += [Waiver(claim.start, claim.end, "retracted", admission)] if admission else []
    lines = tuple(sorted(Line(claim.start, claim.end, "comparison") for claim in claims if claim.holds))
    proof = Proof(lines, tuple(waivers), stated[:2] if stated else (0, 0))
    names = [*(order[place] for place in stated.places), *filter(None, [stated.stranger])] if stated else None
    return Assessment(
        correct=names == order,
        stated=", ".join(names) if names else None,
        steps=tuple(sorted(steps, key=lambda step: step.start)),
        unmet=(),
        gold=", ".join(order),
        propose=lambda: Proposal(text, Ordering(order, scale, statements), proof),
    )


def _problem(problem: Any) -> tuple[list[str], str, int]:
    """The one order that the pairs allow, what it is by, and how many pairs there are."""
    pairs, scale = fields(problem, "greater", "by?")
    if (scale := scale or "height") not in list(SCALES):
        raise bad_problem(f"`by` must be one of {', '.join(SCALES)}")
    is_listed = isinstance(pairs, list | tuple) and all(isinstance(each, list | tuple) for each in pairs)
    if not (is_listed and pairs and all(len(pair) == 2 and all(map(_is_thing, pair)) for pair in pairs)):
        raise bad_problem('`greater` must list pairs of capitalised names, the greater first, as in [["Ann", "Bo"]]')
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for greater, lesser in pairs:
        sorter.add(lesser, greater)
    try:
        order = list(sorter.static_order())
    except CycleError:
        raise bad_problem("the pairs contradict each other") from None
    if len(order) > _MOST_THINGS:
        raise bad_problem(f"there are more than {_MOST_THINGS} things")
    if missing := set(pairwise(order)) - set(map(tuple, pairs)):
        raise bad_problem(f"the pairs do not settle the order of {' and '.join(min(missing))}")
    return order, scale, len(pairs)


def _is_thing(name: Any) -> bool:
    return isinstance(name, str) and _THING.fullmatch(name) is not None


def _judged(claims: Sequence[Claim], text: str, order: Sequence[str]) -> Iterator[tuple[Step, int | None]]:
    """Each claim's step, and where the response takes it back."""
    signs = [claim.holds for claim in claims if claim.kind == "sign"]
    # Where most are false, the response may well mean the sign the other way round.
    is_usual = 2 * sum(signs) > len(signs)
    for claim in claims:
        start, end = claim.start, claim.end
        read = ", ".join(f"{order[a]} > {order[b]}" for a, b in claim.pairs[:10]) or None
        rule = "comparison" if claim.pairs else "order" if claim.kind == "list" else "position"
        if claim.holds:
            yield Step(start, end, "proved", rule, read), None
            continue
        before = _SENTENCE_END.split(text[max(0, start - _CONTEXT) : start])[-2:]
        after = "".join(re.split(r"(?<=[.!?\n])", text[end : end + _CONTEXT])[:2])
        if admission := _ADMISSION.search(after):
            yield Step(start, end, "retracted", rule, read), end + admission.start()
        elif _is_plain(claim, text, is_usual=is_usual) and not _DOUBT.search(" ".join([*before, after])):
            true = [f"{order[b]} > {order[a]}" for a, b in claim.pairs if a != b]
            yield Step(start, end, "refuted", rule, read, next(iter(true), None), read), None
        else:
            yield Step(start, end, "undecided", rule, read, note="it is false as read, but may not be meant so"), None


def _is_plain(claim: Claim, text: str, *, is_usual: bool) -> bool:
    """A superlative may be of those that are left, and "before" or a list's number may count from either end."""
    has_than = re.search(r"\bthan\b", text[claim.start : claim.end]) is not None
    return len(claim.pairs) == 1 and (is_usual if claim.kind == "sign" else has_than)

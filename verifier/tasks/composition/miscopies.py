"""Finds a function of a composition that is applied to a wrong copy of the result before it."""

from collections.abc import Callable, Iterator

from ....grammar.math.nodes import Call, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.composition import Formulas
from ...checker.values.algebra import Scalar, parts, spell, unknowns
from ...steps.exact.terms import Chain, Term
from ...steps.exact.walker import Walker
from ...steps.facts import lone_unknown
from ...steps.findings import Finding
from .stages import calls_in, key_of


def find_miscopies(walker: Walker, problem: Formulas, is_trial: Callable[[int], bool]) -> list[Term]:
    """`h(32)` where 31 was due. It is no copy if the response worked 32 out, or also works on 31.

    Returns the calls on any other values that are no trials. 0 and 1 are what a remark on a function tries.
    """
    results, keys = problem.results, list(map(key_of, problem.results))
    own: set[str | None] = set()
    due = {0}
    places: dict[str | None, list[int]] = {}
    for at, key in enumerate(keys[:-1]):
        places.setdefault(key, []).append(at)
    strays = []
    for chain in list(walker.chains):
        for call, argument in _applications(walker, problem, chain):
            is_aside = argument in (0, 1) or is_trial(call.start) or walker.cues.imagines(call.start)
            if key_of(argument) in own or key_of(argument) in places or is_aside or lone_unknown(argument):
                continue
            whole = walker.term(call.at(call.start, max(call.end, chain.terms[:2][-1].node.end)))
            for at in due:
                is_copy = problem.order[at] == call.function and _is_one_slip(argument, results[at])
                if is_copy and not _is_worked(walker, keys[at], keys[at + 1]):
                    walker.add(whole, Finding("refuted", "given", results[at], argument))
                    return []
            strays += [whole] if bool(unknowns(argument)) == bool(unknowns(results[0])) else []
        own.update(key_of(term.value) for term in chain.terms)
        due = set(places.get(key_of(chain.terms[-1].value), due))
    return strays


def _applications(walker: Walker, problem: Formulas, chain: Chain) -> Iterator[tuple[Call, Scalar]]:
    for call in calls_in(chain.terms[0].as_written, problem):
        is_innermost = len(call.operands) == 1 and not calls_in(call.operands[0], problem)
        if is_innermost and isinstance(argument := walker.term(call.operands[0]).value, Scalar):
            yield call, argument


def _is_worked(walker: Walker, before: str | None, after: str | None) -> bool:
    chains = (chain for chain in walker.chains if key_of(chain.terms[-1].value) == after)
    found = (part for chain in chains for term in chain.terms for part in walk(term.as_written))
    return any(key_of(walker.term(part).value) == before for part in found)


def _is_one_slip(copy: Scalar, original: Scalar) -> bool:
    """One coefficient differs: in its sign, by one, or in one digit."""
    (top, bottom), (true_top, true_bottom) = parts(copy), parts(original)
    pairs = [(top.get(each, Fraction(0)), true_top.get(each, Fraction(0))) for each in top.keys() | true_top.keys()]
    changed = [(first, second) for first, second in pairs if first != second]
    if bottom != true_bottom or len(changed) != 1:
        return False
    first, second = changed[0]
    written = [spell(each, exact=True) for each in changed[0]]
    is_one_digit = len(written[0]) == len(written[1]) > 1 and sum(a != b for a, b in zip(*written, strict=True)) == 1
    return first == -second or abs(first - second) == 1 or is_one_digit

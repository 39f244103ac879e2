"""Names the error in a step that leaves the reference."""

from collections import Counter
from collections.abc import Sequence

from .....grammar.math.rationals import Fraction
from ....records import Cause
from .quantities import Quantities
from .regrouping import Parts
from .terms import OPERATIONS, Term, bare, calculated, members, subterms

Members = Counter[tuple[str, Fraction]]


def cause_by_comparison(step: Term, rights: Sequence[Term], quantities: Quantities) -> Cause | None:
    """`rights` are the parts of the reference that the step should have been. None where they differ in much."""
    for right in rights:
        if step.value and quantities.converts_by(right.value / step.value):
            return "unit_not_converted"
        found = [_difference(split(step), split(right), step, right, quantities) for split in (_operands, _members)]
        if any(found):
            return "used_twice" if "used_twice" in found else found[0] or found[1]
        if any(each.value == step.value for each in bare(right).parts):
            return "left_out"
        if any(each.value == right.value for each in bare(step).parts):
            return (
                "invented" if _invents(step) else "used_twice" if step.quantities <= right.quantities else "not_needed"
            )
    return None


def misfits(step: Term, rights: Sequence[Term]) -> set[Fraction]:
    """The fewest operands that a step has and the right step has not."""
    found = [_sizes(split(step)) - _sizes(split(right)) for right in rights for split in (_operands, _members)]
    return set(min(filter(None, found), key=Counter.total, default=()))


def _difference(ours: Members, theirs: Members, step: Term, right: Term, quantities: Quantities) -> Cause | None:
    more, less = _sizes(ours) - _sizes(theirs), _sizes(theirs) - _sizes(ours)
    if not more and not less:
        return "wrong_operation" if ours.total() > 1 else None
    if not ours & theirs or more.total() > 1:
        return None
    if not more:
        return "left_out"
    if not less:
        return "used_twice" if more.keys() <= _sizes(theirs).keys() else "invented" if _invents(step) else "not_needed"
    if less.total() > 1:
        return None
    meant = [bare(each) for each in subterms(right) if abs(each.value) in less]
    if any(abs(part.value) in more for each in meant for part in each.parts):
        return "left_out"  # The step that should have come between.
    shares = {each for value in quantities.percentages for each in (value / 100, 1 + value / 100, 1 - value / 100)}
    is_share = bare(step).kind in "*/" and not (shares | quantities.percentages).isdisjoint(_sizes(ours & theirs))
    return "invented" if _invents(step) else "wrong_base" if is_share else "wrong_quantity"


def _invents(step: Term) -> bool:
    """A number that is only filled in as some sum or other is as good as invented."""
    return step.strays or any(each.kind == "unwritten" for each in bare(step).parts)


def cause_by_itself(step: Term, answer: Term | None, goal: Term, parts: Parts, quantities: Quantities) -> Cause:
    """Where no one change mends the work."""
    inner = bare(step)
    if step.strays:
        return "invented"
    sizes = [abs(each.value) for each in inner.parts]
    for first, second in (sizes, sizes[::-1]) if inner.kind in OPERATIONS and all(sizes) else ():
        for value in {calculated(first, each, second) for each in OPERATIONS} - {step.value}:
            if any(_sizes(_operands(each)) == _sizes(_operands(step)) for each in parts.at(value)):
                return "wrong_operation"
    missing = goal.quantities - answer.quantities if answer else frozenset()
    if any(map(quantities.converts_by, missing)):
        return "unit_not_converted"
    return "left_out" if missing else "other"


def _operands(term: Term) -> Members:
    inner = bare(term)
    family = "+" if inner.kind in "+-" else "*"
    return Counter([(inner.kind if at else family, abs(each.value)) for at, each in enumerate(inner.parts)])


def _members(term: Term) -> Members:
    return Counter([(mark, abs(each.value)) for mark, each in members(term)])


def _sizes(found: Members) -> Counter[Fraction]:
    return Counter([size for _, size in found.elements()])

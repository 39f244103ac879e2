"""Finds a function of a composition that is applied to a wrong copy of the result before it."""

from collections.abc import Callable, Iterator

from ...grammar.math.nodes import Call, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, parts, spell
from ..steps.exact.checking import Checker
from ..steps.exact.terms import Chain
from ..steps.findings import Finding
from ..tasks.composition.stages import key_of


def refute_miscopies(
    checker: Checker, order: list[str], results: list[Scalar], is_trial: Callable[[int], bool]
) -> None:
    """`h(32)` where 31 was due. It is no copy if the response worked 32 out, or also works on 31.

    0 and 1 are what a remark on a function tries.
    """
    keys = list(map(key_of, results))
    own: set[str | None] = set()
    due = {0}
    places: dict[str | None, list[int]] = {}
    for at, key in enumerate(keys[:-1]):
        places.setdefault(key, []).append(at)
    for chain in checker.chains:
        for call, argument in _applications(checker, chain):
            is_aside = argument in (0, 1) or is_trial(call.start) or checker.cues.imagines(call.start)
            if key_of(argument) in own or key_of(argument) in places or is_aside:
                continue
            for at in due:
                is_copy = order[at] == call.function and _is_one_slip(argument, results[at])
                if is_copy and not _is_worked(checker, keys[at], keys[at + 1]):
                    whole = call.at(call.start, max(call.end, chain.terms[0].node.end, chain.terms[:2][-1].node.end))
                    checker.add(checker.term(whole), Finding("refuted", "given", results[at], argument))
                    return
        own.update(key_of(term.value) for term in chain.terms)
        due = set(places.get(key_of(chain.terms[-1].value), due))


def _applications(checker: Checker, chain: Chain) -> Iterator[tuple[Call, Scalar]]:
    for part in walk(chain.terms[0].as_written):
        if isinstance(part, Call) and part.function in checker.scope.functions and len(part.operands) == 1:
            argument = checker.term(part.operands[0])
            if isinstance(argument.value, Scalar) and not argument.has(Call):
                yield part, argument.value


def _is_worked(checker: Checker, before: str | None, after: str | None) -> bool:
    chains = (chain for chain in checker.chains if key_of(chain.terms[-1].value) == after)
    return any(
        key_of(checker.term(part).value) == before
        for chain in chains
        for term in chain.terms
        for part in walk(term.as_written)
    )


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

"""How far a response with a false step keeps to the reference. True arithmetic can still be the wrong step."""

from collections.abc import Iterator
from itertools import islice

from .....grammar.limits import LimitError
from .....grammar.math.nodes import literal
from .....grammar.math.rationals import Fraction
from ....checker.values.algebra import UndefinedError
from ....checker.values.budget import Budget
from ....steps.findings import Judged
from .formulas import identical
from .readings import all_readings, readings
from .references import Reference
from .terms import Span, Term, subterms, unsigned
from .tracing import Tracer


def matched_length(tracer: Tracer, reference: Reference) -> int:
    """The length of the response's opening in which each calculation and each number is the reference's.

    A slip in the right calculation is the last thing within it.
    """
    try:
        return _Matcher(tracer, reference).length()
    except (LimitError, UndefinedError):
        return 0


class _Matcher:
    def __init__(self, tracer: Tracer, reference: Reference) -> None:
        self._tracer, self._is_story = tracer, reference.quantities.is_story
        self._budget = Budget()  # Its own, since no verdict may depend on this work.
        self._parts: dict[Fraction, list[Term]] = {}
        for whole in (*reference.readings, *reference.steps):
            self._budget.spend(whole.size)
            for part in subterms(whole):
                self._parts.setdefault(abs(part.value), []).append(unsigned(part))
        quantities = reference.quantities
        given = (*quantities.stated, *quantities.implied, *quantities.known)
        self._numbers = {*self._parts, *given}
        # A step that the reference lacks, such as a sum in another order, counts once it leads to one that it has.
        self._on_the_way: set[Span] = set()
        for step in tracer.steps:
            for reading in self._fitting(step):
                self._on_the_way.update(part.span for part in subterms(reading) if part.kind == "step")
                self._numbers.update(abs(part.value) for part in subterms(reading))

    def length(self) -> int:
        derivation = self._tracer.context.derivation
        strays = (step.span[0] for step in self._tracer.steps if step.span not in self._on_the_way)
        end = next(strays, len(derivation.text))
        end = next(self._stops(end), end)
        for node in derivation.mentions(0, end):
            # A number in words is mostly a count, as in "the two streets".
            is_in_digits = not derivation.text[node.start].isalpha()
            if is_in_digits and (number := literal(node)) and number.value not in self._numbers:
                return node.start
        return end

    def _fitting(self, term: Term) -> list[Term]:
        """The term's readings, if each is a part of the reference; otherwise none."""
        if term.strays or abs(term.value) not in self._parts:
            return []
        if not self._is_story:  # In bare arithmetic equal numbers are one thing, so any reading will do.
            return list(islice(filter(self._is_part, all_readings(term, self._budget)), 1))
        found = readings(term, self._budget, term.quantities)
        return found if all(map(self._is_part, found)) else []

    def _is_part(self, term: Term) -> bool:
        size = unsigned(term)
        same = (part for part in self._parts.get(size.value, ()) if size.agrees_with(part))
        return any(identical(size, part, self._budget) for part in same)

    def _stops(self, end: int) -> Iterator[int]:
        """Where a claim that starts by `end` is false, or is not shown to be the reference's."""
        for judged in self._tracer.context.judged:
            self._budget.spend(len(self._on_the_way))
            is_traced = any(first <= judged.start < last for first, last in self._on_the_way)
            if judged.start > end:
                return
            if judged.finding.status == "refuted":
                yield judged.end if is_traced or self._is_set_up(judged) else judged.start
            elif judged.finding.status not in ("proved", "assumed") or not (is_traced or self._adds_nothing(judged)):
                yield judged.start

    def _is_set_up(self, judged: Judged) -> bool:
        """Whether it has unknowns, and the response's equations give each of them a formula of the reference's."""
        solutions = [self._tracer.system.value_of(name.text) for side in judged.sides for name in side.names]
        return bool(solutions) and all(each and self._fitting(each) for each in solutions)

    def _adds_nothing(self, judged: Judged) -> bool:
        """Of a claim that gives no result: it is an equation of the right system, or only repeats known numbers."""
        if any(not name.worded for side in judged.sides for name in side.names):
            return self._is_set_up(judged)
        values = [number.value for side in judged.sides for number in side.numbers]
        values += [abs(side.value) for side in judged.sides if isinstance(side.value, Fraction)]
        return self._numbers.issuperset(values)

"""Where a number in a derivation comes from: the question, an earlier result, a constant, or a step in the head."""

from collections.abc import Iterator
from typing import Final

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .nouns import noun_at
from .quantities import Quantities, Table, enter
from .terms import HUNDRED, NOUGHT, Operation, Span, Term, combine, negated, one_of, unsigned

_COUNTS: Final = frozenset(map(Fraction, range(2, 13)))


class Sources:
    """Values are kept without their signs, since `-6` is read as a sign and a number."""

    def __init__(
        self,
        quantities: Quantities,
        budget: Budget,
        answer: Fraction | None = None,
        *,
        trusted: bool = False,
        text: str | None = None,
    ) -> None:
        self.quantities, self._budget = quantities, budget
        self._text = text
        """With it, a number may be any source that its noun allows. Without it, only the likeliest kind is taken."""
        self.is_wide, self._is_trusted = text is not None, trusted
        self._nouns: dict[Term, str] = {}
        self.told: Table = {}
        self.wanted: frozenset[Fraction] | None = None
        """The reference's quantities. An unlikely source that has any other would only multiply the readings."""
        self._answer = None if answer is None else abs(answer)
        self._withheld = None if trusted else self._answer
        """A response's answer is never filled in, or it could start from the answer and return to it."""
        self.results: Table = {}
        self.partial: Table = {}
        """Parts of calculations, and results in other forms."""
        self.fractions: set[Fraction] = set()
        """The results that were written as fractions."""
        self._latest: Term | None = None
        self._returns: list[Term] = []
        """Steps that come back to the answer's formula. They check it, or use two equal quantities that cancel."""
        self._keeps_signs = not trusted and quantities.is_story
        self.negatives: set[Term] = set()
        """The results that were below zero. A response to a story may not just drop the sign: it took a wrong turn."""

    def add_result(self, term: Term, span: Span, numeral: Span | None = None) -> Term:
        step = Term("step", term.value, (term,), span)
        size = unsigned(step)
        if self._text and numeral:
            self._nouns[size] = noun_at(self._text, *numeral)
        if size is not step and self._keeps_signs:
            self.negatives.add(size)
        self._latest = self._latest if term.kind == "rounded" else size
        earlier = self.results.setdefault(size.value, [])
        self._budget.spend(len(earlier))
        if not size.strays:
            earlier[:] = [each for each in earlier if not each.strays]
        # A stray does not undo what was worked out from the question, unless it is how the answer is finally reached.
        if not size.strays or not earlier or size.value == self._answer:
            enter(self.results, size)
        self._returns += [size] * (size.value == self._answer and size not in earlier)
        return step

    def add_told(self, term: Term, noun: str) -> bool:
        """False if it adds nothing."""
        earlier = self.told.get(term.value, []) + self.results.get(term.value, [])
        self._budget.spend(len(earlier))
        if is_new := not any(map(term.repeats, earlier)):
            self.told.setdefault(term.value, []).append(term)
            self._nouns[term] = noun
        self._returns += [term] * (not is_new and term.value == self._answer)
        return is_new

    def may_be_worked_out(self, value: Fraction, noun: str) -> bool:
        """Whether a number may only repeat an earlier result."""
        return any(not noun or self._nouns.get(each, "") in ("", noun) for each in self.results.get(value, []))

    def is_answer(self, value: Fraction) -> bool:
        return abs(value) == self._answer

    def add_partial(self, term: Term) -> None:
        if not term.strays:
            earlier = self.partial.setdefault(abs(term.value), [])
            self._budget.spend(len(earlier))
            earlier[:] = [
                each for each in earlier if not (each.kind == "unwritten" and each.agrees_with(unsigned(term)))
            ]
            enter(self.partial, unsigned(term))

    def of(self, value: Fraction, *, after_minus: bool = False, at: Span | None = None) -> Term:
        """One use of a number that is not negative."""
        quantities = self.quantities
        if self._text is not None:
            found = self._any(value, noun_at(self._text, *at) if at else "")
            found = [each for each in found if after_minus or each not in self.negatives]
            return one_of(found) if found else Term("stray", value)
        found = self.results.get(value, []) + quantities.stated.get(value, [])
        if found and self.negatives and not after_minus:
            found = [each for each in found if each not in self.negatives]
        elif not found and value != self._withheld:
            found = self.partial.get(value) or quantities.implied.get(value) or self._unwritten(value)
        elif not found:
            found = quantities.known.get(value, [])
        return one_of(found) if found else Term("stray", value)

    def _any(self, value: Fraction, noun: str) -> list[Term]:
        quantities = self.quantities
        worked = self.results.get(value, []) + self.told.get(value, [])
        stated = quantities.stated.get(value, [])
        if noun and noun in quantities.nouns.get(value, ()):
            worked = [each for each in worked if self._nouns.get(each, "") in ("", noun)]
        elif noun and noun in map(self._nouns.get, worked) and not quantities.may_be_given(value, noun):
            stated = []
        found = stated + worked
        others = list(quantities.known.get(value, []))
        if value != self._withheld or found:
            others += self.partial.get(value, []) + quantities.implied.get(value, [])
            others += [each for each in self._restated(value) if not found or each.kind != "rounded"]
        is_open = not (found or others)
        if is_open and self._is_trusted:
            others = self._done_in_head(value)
        if value in _COUNTS and value != self._answer and not stated and (is_open or not self._is_trusted):
            others.append(quantities.letter(value))  # Of things that the story lists, if the reference counts them too.
        for each in others:
            is_of_use = self.wanted is None or each.quantities <= self.wanted
            if is_of_use and not any(map(each.repeats, found)):
                found.append(each)
        return found

    def at_hand(self) -> Table:
        """The quantities, and the results so far."""
        given = {key: terms for key, terms in self.quantities.stated.items() if terms[0] not in (NOUGHT, HUNDRED)}
        for table in (self.told, self.results):
            for key, terms in table.items():
                if kept := [each for each in terms if each not in self.negatives]:
                    given[key] = kept + given.get(key, [])
        return given

    def constants(self) -> Table:
        quantities = self.quantities
        hundred = {HUNDRED.value: [HUNDRED]} if quantities.has_hundredths else {}
        if not self.is_wide:
            return quantities.implied | quantities.known | hundred
        found: Table = {}
        for table in (self.partial, quantities.implied, quantities.known, hundred, quantities.counts):
            for key, terms in table.items():
                found[key] = found.get(key, []) + terms
        return found

    def answer(self, value: Fraction, *, may_be_unwritten: bool) -> Term | None:
        """The results that an answer states: as they are, in hundredths, or rounded."""
        size = abs(value)
        found = self.results.get(size) or self._restated(size)
        if self._keeps_signs:
            found = [each for each in found if (each in self.negatives) == (value < 0)]
        if self.is_wide or self._keeps_signs:  # An earlier step may have met the answer by chance.
            found = found[-1:] + self.told.get(value, [])
            found += [each for each in self._returns[-2:] if self.is_wide and any(map(each.agrees_with, found))]
        if not found and may_be_unwritten:
            found = self.partial.get(size) or self._done_in_head(size)
        if not found:
            return None
        found = [negated(each) if each.value != value else each for each in found]
        return one_of(found)

    def _unwritten(self, value: Fraction) -> list[Term]:
        known = self.quantities.known.get(value)
        if found := self._restated(value):
            return found + (known or [])
        return known or self._done_in_head(value) or self.quantities.counts.get(value, [])

    def _restated(self, value: Fraction) -> list[Term]:
        """An earlier result in hundredths, or the last one rounded."""
        if self.quantities.has_hundredths:
            found = [combine(each, "*", HUNDRED) for each in self._positive(value / 100)]
            if found := found + [combine(each, "/", HUNDRED) for each in self._positive(value * 100)]:
                return found
        latest = None if self._latest in self.negatives else self._latest
        scale = next((10**places for places in range(5) if 10**places % value.denominator == 0), None)
        if latest and scale and (latest.value * scale).denominator > 1 and abs(latest.value - value) * scale < 1:
            return [Term("rounded", value, (latest,))]
        return []

    def _positive(self, value: Fraction) -> list[Term]:
        return [each for each in self.results.get(value, []) + self.told.get(value, []) if each not in self.negatives]

    def _done_in_head(self, value: Fraction) -> list[Term]:
        """The one operation that gives a value, if there is only one. Constants are tried only if none does without."""
        given = self.at_hand()
        for others in (given, self.constants()):
            self._budget.spend(5 * (len(others) + len(given)))
            found = [combine(*each) for each in operations_giving(value, others, given)]
            if found and self._text is not None and self._is_trusted:
                return [Term("unwritten", value, (each,)) for each in found]
            if found:
                is_certain = all(each.agrees_with(found[0]) and not each.ambiguous for each in found)
                return [Term("unwritten", value, (found[0],))] if is_certain else []
        return []


def operations_giving(value: Fraction, seconds: Table, firsts: Table) -> Iterator[tuple[Term, Operation, Term]]:
    for second, terms in seconds.items():
        if not terms or not second:
            continue
        trials: list[tuple[Fraction, Operation, bool]] = [(value - second, "+", False), (value + second, "-", False)]
        trials += [(value / second, "*", False), (value * second, "/", False)]
        trials += [(second - value, "-", True), (second / value, "/", True)] if value and seconds is not firsts else []
        for first, operation, reverse in trials:
            if others := firsts.get(first):
                left, right = one_of(others), one_of(terms)
                yield (right, operation, left) if reverse else (left, operation, right)

"""Replays the lines of a proof, and follows which numbers they make known."""

from typing import Final

from ...grammar.math.nodes import (
    Call,
    Compound,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quotient,
    Sum,
    core,
    is_value,
    walk,
)
from ...grammar.math.rationals import Fraction
from .claims import LeftSide
from .mood import Mood, mood_of
from .page import Page
from .problem import Problem
from .proof import Fault, Line
from .rules import FACTORS, RULES, SHORTHAND, Link, numbers_in, value_in
from .spelling import is_spelled, relation_of
from .values.algebra import of_atom
from .values.arrays import Array, Value, unknowns_of
from .values.atom import Atom
from .values.evaluation import Reading, Scope
from .values.kernel import HOLDS, decide

_SETS_UP: Final = ("definition", "premise")
_NAMES_ITS_RIGHT: Final = ("caption", "pairing")


def _openings(node: Node) -> list[Node]:
    """`2 × 3` and `2 × 3 × 5` of `2 × 3 × 5 × 7`, which a later line may have worked out."""
    if not isinstance(node, Product) or not 2 < len(node.operands) < 12:
        return []
    return [Product(0, 0, node.operands[:at], node.operators[:at]) for at in range(2, len(node.operands))]


class Replay:
    def __init__(self, page: Page, problem: Problem) -> None:
        self.page, self.problem = page, problem
        self.faults: list[Fault] = []
        self.asserted: set[int] = set()
        self.terms: dict[int, tuple[Node, Value | None]] = {}
        """Each side with its value, by where it starts."""
        self.linked: set[int] = set()
        """The starts of the sides that a line joins to the side before them."""
        self.left_sides: list[LeftSide] = []
        self._scope = Scope(page.budget)
        self._defined: set[str] = set()
        self._free_choices = 0
        """Premises less the names that have a value, which must come from a premise and not from the proposer."""
        self._ungrounded: list[tuple[Line, list[Value | None], list[Fraction]]] = []
        self._spelled: set[int] = set()
        self._forms: set[tuple[Fraction, Fraction]] = set()
        """Numbers that shorthand has equated."""

    def _fault(self, line: Line, check: str, why: str, *, is_false: bool = False) -> None:
        self.faults.append(Fault(line.start, line.end, check, why, is_false))

    def take(self, number: int, line: Line) -> None:
        page = self.page
        if not self._is_spelled(line):
            self._fault(line, "spelling", "the checker does not read it as the parser did")
            return
        self._scope.names = dict(line.values)
        names = [part for term in line.terms for part in walk(term) if isinstance(part, Name)]
        if names and not self._has_its_values(line, names):
            self._fault(
                line, "premise", "a name in it stands for something else in the problem, or earlier in the work"
            )
            return
        self.problem.prepare(line, self._scope, page)
        terms = [self.problem.written_out(term, self._scope, page) for term in line.terms]
        link = Link(line, terms[0], terms[1], self._scope, page) if len(terms) == 2 else None
        sides = [link.first, link.second] if link else [self._value(term) for term in terms]
        for term, value in zip(line.terms, sides, strict=True):
            if term.start < term.end:
                self.terms[term.start] = term, value
        if names and link and line.start not in self.linked and isinstance(first := sides[0], Fraction):
            self.left_sides.append((line.start, first, self._scope.names))
        mood = "asserted" if line.rule == "mention" else mood_of(line.start, line.end, page)
        holds = self._holds(line, link, sides)
        if not self._is_meant(holds, mood, line):
            why = "it is true, but the response denies it" if holds else "it is not true as it is read"
            is_plain = not any(isinstance(part, (Name, Call, Previous)) for term in line.terms for part in walk(term))
            is_read = link is not None and link.right.start in self.linked and None not in sides
            is_read &= line.rule != "congruence"
            is_false = is_plain and is_read and (line.rule in RULES or line.rule in SHORTHAND)
            self._fault(line, "mood" if holds else "replay", why, is_false=is_false)
            return
        if holds and mood != "asked" and (mood != "supposed" or not self.problem.exact):
            self.asserted.add(number)
        if not line.terms:
            page.cover(line.start, line.end)
        elif line.rule in RULES or line.rule in SHORTHAND or line.rule == "mention":
            self._ground(line, sides, names, holds=holds)
        else:
            self._learn(line, sides)
        if len(sides) == 2 and isinstance(sides[0], Fraction) and isinstance(sides[1], Fraction):
            self._scope.previous = sides[1]
            if link and self._scope.rounded and holds and sides[1].denominator > 1:
                exact = link.value(link.left, Reading(unrounded=True))
                self._scope.rounded.update({sides[1]: exact} if isinstance(exact, Fraction) else {})
            if holds and sides[0] != sides[1] and line.rule not in _NAMES_ITS_RIGHT and line.relation in "=≈":
                self._forms |= {(sides[0], sides[1]), (sides[1], sides[0])}

    def _value(self, term: Node) -> Value | None:
        return value_in(term, self._scope)

    def _is_spelled(self, line: Line) -> bool:
        page = self.page
        if not 0 <= line.start <= line.end <= len(page.text):
            return False
        for term in line.terms:
            if id(term) not in self._spelled and not is_spelled(term, page):
                return False
            self._spelled.add(id(term))
            is_implicit = any(isinstance(part, Number) and part.start == part.end for part in walk(term))
            if is_implicit and (line.rule in RULES or line.rule in SHORTHAND):
                return False
            if any(type(part) is Previous for part in walk(term)) and isinstance(line.witness, Fraction):
                self._scope.previous = line.witness if page.knows(line.witness) else None
        if len(line.terms) == 2 and (relation := relation_of(line, page)):
            self.linked.add(line.terms[1].start)
            return relation == line.relation or (relation, line.relation) == ("=", "≈")
        return True

    def _has_its_values(self, line: Line, names: list[Name]) -> bool:
        """A name keeps its value, but for one that a definition gives to the next thing."""
        self._free_choices += (line.rule in _SETS_UP) * max(1, sum(len(numbers_in(term)) for term in line.terms))
        head = core(line.terms[0])
        for name in {each.text: each for each in names}.values():
            admitted = self.problem.admits(name.text, line, self.page)
            if admitted is not None:
                if not admitted:
                    return False
                continue
            value, earlier = line.values.get(name.text), self.page.names.get(name.text)
            value = of_atom(Atom(name.text)) if value is None else value
            if earlier is None or not self._is_same(earlier, value):
                is_defined = line.rule == "definition" and isinstance(head, Name) and head.text == name.text
                is_reused = is_defined and (name.worded or self.problem.exact or not is_value(line.terms[-1]))
                is_slot = name.worded and name.text not in self._defined  # The price of `price × count = 3 × 4`.
                if earlier is not None and not is_reused and not is_slot:
                    return False
                self._free_choices -= not self._is_free(value)
                self.page.names[name.text] = value
        lead = [token.text for token in self.page.before(line.start, 1)]  # "Left after rent and fuel = " names no fuel.
        if isinstance(head, Name) and len(line.terms) == 2 and not (head.worded and lead == ["and"]):
            self._defined.add(head.text)
        return True

    def _is_free(self, value: Value) -> bool:
        atoms = unknowns_of(value)
        return len(atoms) == 1 and decide(value, "=", of_atom(min(atoms)), self.page.budget) is HOLDS

    def _is_same(self, first: Value, second: Value) -> bool:
        if first is second or decide(first, "=", second, self.page.budget) is HOLDS:
            return True
        if not isinstance(first, Fraction) or not isinstance(second, Fraction):
            return False
        is_converted = first in self.page.sources.get(second, ()) and first and second / first in FACTORS
        return bool(is_converted) or (first, second) in self._forms

    def _holds(self, line: Line, link: Link | None, sides: list[Value | None]) -> bool:
        if line.rule == "mention":
            return len(line.terms) == 1
        rule = RULES.get(line.rule) or (None if self.problem.exact else SHORTHAND.get(line.rule))
        if rule is None:
            return self.problem.replay(line, sides, self.page)
        if line.rule == "approximation" and self.problem.exact and line.relation != "≈":
            return any(getattr(part, "unfinished", False) for part in walk(line.terms[-1])) and bool(
                link and rule(link)
            )
        return link is not None and rule(link)

    def _is_meant(self, holds: bool, mood: Mood, line: Line) -> bool:
        if line.rule not in RULES and line.rule not in SHORTHAND:
            # The task's rule may be one for a test that fails, so only the denial of an exact truth is for it to judge.
            return holds and (mood != "denied" or self.problem.may_be_denied(line))
        if mood == "failed" or not holds:
            return holds or (mood in ("denied", "failed") and line.rule == "exact")
        return mood != "denied"

    def _ground(self, line: Line, sides: list[Value | None], names: list[Name], *, holds: bool) -> None:
        """Note the numbers that a line brings in. True arithmetic on a number from nowhere accounts for nothing."""
        is_assumed = line.rule in _SETS_UP or line.rule in _NAMES_ITS_RIGHT
        if line.rule == "mention" and self._is_known(sides[0]):
            if isinstance(line.terms[0], Product) and len(self._unknown(line.terms[0], small=True)) == 1:
                self._learn(line, sides)  # A known number is split into two factors.
            return
        if not holds and mood_of(line.start, line.end, self.page) == "denied":
            return
        if is_assumed or not holds or line.rule == "mention":
            needed = [each for term in line.terms for each in self._unknown(term, small=not is_value(term))]
            if line.rule == "premise" and len(names) == 1 and names[0].worded and isinstance(line.terms[0], Product):
                # In `25% of the pens = 500 ÷ 4`, the pens must come to a number that the work has.
                needed += [
                    each for each in line.values.values() if isinstance(each, Fraction) and not self.page.knows(each)
                ]
        elif names or (is_value(line.terms[0]) and not is_value(line.terms[1]) and self._is_known(sides[0])):
            needed = []
        else:
            first, second = [self._unknown(term, small=True) for term in line.terms]
            is_known = self._is_known(sides[0]) and (line.start in self.linked or self.problem.is_rewritten)
            needed = [] if is_known or (not second and is_value(line.terms[0])) else first
        if needed:
            self._ungrounded.append((line, sides, needed))
        elif holds:
            self._learn(line, sides)

    def _is_known(self, value: Value | None) -> bool:
        return isinstance(value, Fraction) and self.page.knows(value)

    def _unknown(self, node: Node, *, small: bool) -> list[Fraction]:
        """The numerals of a term that are not known."""
        page = self.page
        if isinstance(node, Number):
            is_count = small and node.value.denominator == 1 and node.value <= self.problem.small
            return [] if is_count or page.knows(node.value) else [node.value]
        if not isinstance(node, Compound):
            return []
        if isinstance(node, Power) and any(page.knows(each / 2) for each in numbers_in(node.operands[1])[:small]):
            return self._unknown(node.operands[0], small=small)  # Repeated squaring doubles the exponent.
        if isinstance(node, (Quotient, Percent)) and is_value(node) and self._is_known(self._value(node)):
            return []
        return [each for operand in node.operands for each in self._unknown(operand, small=small)]

    def _learn(self, line: Line, sides: list[Value | None]) -> None:
        page, found = self.page, []
        for term, side in zip(line.terms, sides, strict=True):
            parts = walk(term)
            numbers = [part.value for part in parts if isinstance(part, Number)]
            inner = (
                [self._value(part) for part in parts[1:40] if isinstance(part, Compound)] if len(numbers) > 2 else []
            )
            inner += [self._value(each) for part in parts[:3] for each in _openings(part)]
            page.counts.update([len(part.operands) for part in parts if isinstance(part, Sum)])
            inner += side.entries if isinstance(side, Array) else [side]
            found.append((numbers, [abs(each) for each in inner if isinstance(each, Fraction)]))
        operands = frozenset(found[0][0]).union(*[page.sources.get(each, ()) for each in found[0][0][:40]])
        for numbers, results in found:
            page.known.update(numbers, results)
            for result in results if len(operands) < 200 else []:
                page.sources[result] = page.sources.get(result, frozenset()) | operands

    def close(self) -> None:
        """A response may use a number before it shows where that comes from."""
        for line, sides, needed in self._ungrounded:
            if all(map(self.page.knows, needed)):
                self._scope.names = dict(line.values)
                self._learn(line, sides)
        for line, _, needed in self._ungrounded:
            if not all(map(self.page.knows, needed)):
                self._fault(line, "coverage", "it has a number that is neither given nor worked out")
        if self._free_choices < 0:
            self.faults.append(Fault(0, len(self.page.text), "premise", "a name has a value that no premise gives it"))

"""The terms of a sequence that a recurrence defines, and the values of a function that is defined by cases."""

import re
from contextlib import suppress
from typing import Final

from ....grammar.math.cases import Case
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ZERO,
    Scalar,
    UndefinedError,
    UnsupportedError,
    parts,
    unknowns,
)
from ...checker.values.atom import Atom
from ...checker.values.functions import substitute
from ...checker.values.kernel import HOLDS, UNKNOWN, decide
from ..claims import Claim
from ..facts import Fact, solve
from ..findings import Finding

_INDEXED = re.compile(r"([A-Za-z])_(?:(\d{1,4})|([ijkmn])([-+]\d)?)")
_HAS_CASES = re.compile(r"cases|array|\b(?:otherwise|odd|even|unless|when(?:ever)?)\b|\w\W* if\b")
_START = re.compile(r"\b[ijkmn] ?(?:[>≥]=?|\\geq?) ?(\d{1,4})\b")
_DEEPEST: Final = 40
_NO_VALUE = "no rule gives this term"


def judge_terms(claim: Claim) -> Finding | None:
    """None unless every unknown is such a term. Only the question's own definition can refute."""
    if not all(_term(atom) or atom.arguments for atom in claim.unknowns):
        return None
    terms = _Terms(claim)
    with suppress(UnsupportedError, UndefinedError):
        claim.known.values = {atom: terms.value(atom, 0) for atom in sorted(claim.unknowns)}
        finding = claim.at_known_values("substitution") if terms.has_used_a_rule else None
        if finding and (finding.status == "proved" or terms.is_certain):
            finding.rule = "substitution" if finding.rule == "arithmetic" else finding.rule
            return finding
    return None


def _term(atom: Atom) -> tuple[str, Atom | None, int] | None:
    """For `a_{n+1}` or `a(n + 1)`: a, n and 1. For `a_3`: a, None and 3."""
    if indexed := _INDEXED.fullmatch(atom):
        return indexed[1], Atom(indexed[3]) if indexed[3] else None, int(indexed[2] or indexed[4] or 0)
    if len(atom.arguments) != 1 or atom[1] != "(":
        return None
    (top, bottom), letters = parts(atom.arguments[0]), sorted(unknowns(atom.arguments[0]))
    shift, letter = top.get((), ZERO), letters[0] if letters else None
    is_plain = set(bottom) == {()} and {m: c for m, c in top.items() if m} == ({((letter, 1),): 1} if letter else {})
    return (atom[0], letter, shift.numerator) if is_plain and shift.denominator == 1 else None


class _Terms:
    def __init__(self, claim: Claim) -> None:
        self.context, self.budget = claim.context, claim.budget
        self.has_used_a_rule, self.is_certain = False, not _HAS_CASES.search(claim.context.question.text)
        self._head = claim.name
        self._found: dict[tuple[str, int], Scalar] = {}

    def value(self, atom: Atom, depth: int) -> Scalar:
        cases = [each for each in self.context.cases if atom.startswith(f"{each.function}(")]
        if cases and len(atom.arguments) == 1:
            return self._by_cases(cases, self._closed(atom.arguments[0], depth), depth)
        if (term := _term(atom)) is None or term[1]:
            raise UnsupportedError(_NO_VALUE)
        return self._at(term[0], term[2], depth, is_asked=atom == self._head)

    def _closed(self, value: Scalar, depth: int) -> Scalar:
        if depth > _DEEPEST:
            raise UnsupportedError(_NO_VALUE)
        return substitute(value, {atom: self.value(atom, depth + 1) for atom in sorted(unknowns(value))}, self.budget)

    def _by_cases(self, cases: list[Case], argument: Scalar, depth: int) -> Scalar:
        self.budget.spend(20 * len(cases))
        met = [each for each in cases if self._meets(each, argument)]
        met = met or [each for each in cases if each.condition == "otherwise"]
        values = [
            self.context.value(each.body, names={each.parameter: argument}) if each.body else None for each in met
        ]
        if not values or not isinstance(values[0], Scalar):
            raise UnsupportedError(_NO_VALUE)
        self.has_used_a_rule, self.is_certain = True, all(self.context.equal(values[0], each) for each in values)
        return self._closed(values[0], depth)

    def _meets(self, case: Case, argument: Scalar) -> bool:
        condition = case.condition
        if isinstance(condition, str):
            return isinstance(argument, Fraction) and argument % 2 == {"even": 0, "odd": 1}.get(condition)
        if condition is None or condition.modulus or not condition.relations:
            raise UnsupportedError(_NO_VALUE)
        sides = [self.context.value(each, names={case.parameter: argument}) for each in condition.sides]
        outcomes = [
            UNKNOWN if left is None or right is None else decide(left, relation, right, self.budget)
            for left, relation, right in zip(sides, condition.relations, sides[1:], strict=False)
        ]
        if UNKNOWN in outcomes:
            raise UnsupportedError(_NO_VALUE)
        return all(each is HOLDS for each in outcomes)

    def _at(self, stem: str, index: int, depth: int, *, is_asked: bool = False) -> Scalar:
        """After an error, the work goes on from the response's own value."""
        if (stem, index) in self._found and not is_asked:
            return self._found[stem, index]
        facts = self.context.facts
        self.budget.spend(20)
        stated = [each for name in (f"{stem}_{index}", f"{stem}({index})") for each in facts.about(Atom(name))]
        stated = [each for each in stated if each.number is not None and (not is_asked or each.statement is None)]
        value: Scalar = stated[0].number or ZERO if stated else self._by_recurrence(stem, index, depth)
        return value if is_asked else self._found.setdefault((stem, index), value)

    def _by_recurrence(self, stem: str, index: int, depth: int) -> Scalar:
        names = [f"{stem}{form}" for n in "nkim" for form in (f"_{n}", f"({n})", f"_{n}-1", f"({n} - 1)")]
        rules = [fact for name in names for fact in self.context.facts.about(Atom(name)) if _is_rule(fact)]
        given = {each for each in rules if each.statement is None}
        if not rules or depth > _DEEPEST or index < 0:
            raise UnsupportedError(_NO_VALUE)
        rule = min(given or rules, key=lambda each: each.order)
        starts = [int(each) for each in _START.findall(self.context.question.text)]
        self.has_used_a_rule = True
        self.is_certain &= len(given) == 1 and index >= max(starts, default=0)
        terms = {atom: term for atom in rule.unknowns if (term := _term(atom))}
        last = max([atom for atom in sorted(terms) if terms[atom][0] == stem], key=lambda atom: terms[atom][2])
        shift = index - terms[last][2]
        values: dict[Atom, Scalar] = {atom: Fraction(shift) for atom in rule.unknowns if atom not in terms}
        for atom, (name, letter, at) in sorted(terms.items()):
            values |= {} if atom == last else {atom: self._at(name, at + shift * bool(letter), depth + 1)}
        if (solution := solve(substitute(rule.value, values, self.budget), last, self.budget)) is None:
            raise UnsupportedError(_NO_VALUE)
        return solution[last]


def _is_rule(fact: Fact) -> bool:
    """An equation in terms with one letter in their indexes, and in that letter."""
    terms = {atom: _term(atom) for atom in fact.unknowns}
    letters = {term[1] if term else atom for atom, term in terms.items()} - {None}
    return fact.relation == "=" and len(letters) == 1 and not fact.flawed

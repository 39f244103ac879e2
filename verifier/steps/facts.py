"""The equations and inequalities stated so far, and what they fix.

A response changes its mind, tries cases and reuses letters, so facts may conflict. The newer one wins.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Final

from ...grammar.math.nodes import Statement
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    ZERO,
    Formula,
    Polynomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    divide,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    quotient,
    subtract,
    unknowns,
)
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, decide
from ..search.entailment import Condition

_MAX_FACTS: Final = 24
"""Consulted for one claim: the newest that bear on it."""

_MOST_TERMS_SQUARED: Final = 12
"""The square of a longer side is slow to carry along, and past what z3 is asked."""

_COST_OF_SOLVING: Final = 4
"""Units of work, for each unknown that is tried."""

_Consequence = tuple[dict[Atom, Scalar], list[Condition]]
"""The value that a condition gives to an unknown, or else what is left of it."""


class Fact:
    """`value relation 0`."""

    def __init__(
        self, value: Scalar, relation: str, statement: Statement | None, name: Atom | None, number: Fraction | None
    ) -> None:
        self.value, self.relation, self.unknowns = value, relation, unknowns(value)
        self.in_order = sorted(self.unknowns)
        self.statement = statement
        """None for a fact of the question."""
        self.name = name
        """The name that it binds, if it has the form `name = ...`."""
        self.number = number
        """The name's value, if that is a number."""
        self.evaluated = True
        """Its last side is a number, not a calculation still to be done."""
        self.aliases: frozenset[Fraction] = frozenset()
        """The same amount rounded, as a percentage or in another unit."""
        self.computed = self.flawed = False
        self.order = 0
        self.content = 0
        """The same for facts that say the same."""


class Knowledge:
    """Facts that agree with each other, solved as far as substitution goes."""

    def __init__(self) -> None:
        self.values: dict[Atom, Scalar] = {}
        self.conditions: list[Condition] = []
        """What is left, in the unknowns that have no value."""
        self.tried: set[Condition] = set()
        """Those that could not be solved as they stand."""
        self.agreed: dict[int, bool] = {}
        """By the content of each fact."""
        self.used: list[Fact] = []
        self.overruled: list[Fact] = []


class Facts:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._about: dict[Atom, list[Fact]] = defaultdict(list)
        self._contents: dict[object, int] = {}
        self.all: list[Fact] = []
        # Each claim solves the latest facts anew, and so repeats most of what the one before it did.
        self._formulas: dict[object, Formula] = {}
        self._substituted: dict[object, Scalar] = {}
        self._consequences: dict[object, _Consequence | None] = {}

    def add(self, fact: Fact) -> None:
        if fact.unknowns:
            fact.order = self.all[-1].order + 1 if self.all else 0
            fact.content = self._contents.setdefault((fact.relation, _terms(fact.value)), len(self._contents))
            self.all.append(fact)
            for atom in fact.unknowns:
                self._about[atom].append(fact)

    def withdraw_from(self, first: Fact) -> None:
        """Forget a fact, and all that came after it."""
        while self.all and self.all[-1].order >= first.order:
            for atom in self.all.pop().unknowns:
                self._about[atom].pop()

    def about(self, atom: Atom) -> list[Fact]:
        """The recent facts that hold an unknown, newest first."""
        return self._about[atom][: -_MAX_FACTS - 1 : -1]

    def latest(self, atom: Atom) -> Fact | None:
        """The last fact about an unknown, not counting those that only use it to define another name."""
        return next((fact for fact in self.about(atom) if fact.name in (atom, None)), None)

    def bearing_on(self, atoms: Iterable[Atom]) -> list[Fact]:
        found: dict[int, Fact] = {}
        reached = set(atoms)
        waiting = sorted(reached)
        for atom in waiting:
            for fact in self.about(atom) if len(found) < 4 * _MAX_FACTS else []:
                if fact.order not in found:
                    found[fact.order] = fact
                    for each in fact.in_order:
                        if each not in reached:
                            waiting.append(each)
                            reached.add(each)
        return [found[order] for order in sorted(found, reverse=True)[:_MAX_FACTS]]

    def knowledge(self, facts: Iterable[Fact], known: Knowledge | None = None) -> Knowledge:
        """Solve the facts in order, passing over each that contradicts those before it."""
        known = known or Knowledge()
        for fact in facts:
            if fact.content not in known.agreed:
                try:
                    known.agreed[fact.content] = self._learn(fact, known)
                except (UndefinedError, UnsupportedError):
                    known.agreed[fact.content] = False
            (known.used if known.agreed[fact.content] else known.overruled).append(fact)
        return known

    def _learn(self, fact: Fact, known: Knowledge) -> bool:
        budget = self._budget
        if fact.name and fact.number is not None and not known.conditions:
            # The common case, `name = number`, needs no algebra.
            if type(earlier := known.values.get(fact.name)) is Fraction:
                return earlier == fact.number
            if Formula not in map(type, known.values.values()):
                known.values[fact.name] = fact.number
                return True
        values, waiting = known.values, [*known.conditions, Condition(fact.value, fact.relation)]
        left: list[Condition] = []
        while waiting:
            condition = waiting.pop()
            budget.spend(1)
            value = self._put_in(condition.value, values)
            if value is condition.value and condition in known.tried:
                left.append(condition)  # Nothing new bears on it.
                continue
            budget.spend(_COST_OF_SOLVING * (1 + len(unknowns(value))))
            if (key := (value, condition.relation, fact.name)) not in self._consequences:
                self._consequences[key] = self._consequence(value, condition.relation, fact.name)
            if (consequence := self._consequences[key]) is None:
                return False
            solution, rest = consequence
            if solution:
                values = {atom: self._put_in(each, solution) for atom, each in values.items()} | solution
                waiting, left = waiting + left, []
            elif rest:
                left += rest
                known.tried.add(rest[0])
        known.values, known.conditions = values, left[::-1]
        return True

    def _consequence(self, value: Scalar, relation: str, name: Atom | None) -> _Consequence | None:
        """None if the condition cannot hold."""
        budget = self._budget
        if not unknowns(value) or is_zero(value):
            return None if decide(value, relation, ZERO, budget) is FAILS else ({}, [])
        if relation == "=" and (solution := solve(value, name, budget)):
            if parts(value)[1] != UNIT:
                substitute(value, solution, budget)  # Raises if the solution makes a denominator zero.
            return {atom: self._shared(each) for atom, each in solution.items()}, []
        squared = _squared(value, budget) if relation == "=" else None
        more = [] if squared is None else [Condition(self._shared(squared), "=")]
        return {}, [Condition(value, relation), *more]

    def _put_in(self, value: Scalar, values: dict[Atom, Scalar]) -> Scalar:
        used = [(atom, values[atom]) for atom in unknowns(value) if atom in values]
        if not used:
            return value
        key = value, tuple(used)
        if (found := self._substituted.get(key)) is None:
            found = self._substituted[key] = self._shared(substitute(value, values, self._budget))
        return found

    def _shared(self, value: Scalar) -> Scalar:
        """One object for formulas with the same terms, since what has been worked out is found by the object."""
        return self._formulas.setdefault(_terms(value), value) if isinstance(value, Formula) else value


def _terms(value: Scalar) -> object:
    top, bottom = parts(value)
    return frozenset(top.items()), None if bottom == UNIT else frozenset(bottom.items())


def _squared(value: Scalar, budget: Budget) -> Scalar | None:
    """From `c√u + r = 0` or `c|u| + r = 0`, what squaring both sides gives."""
    found = atoms(value)
    if not any(atom.function in ("abs", "power") for atom in found):
        return None
    special = [atom for atom in found if atom.function and unknowns(of_atom(atom))]
    if len(special) != 1 or not (special[0].function == "abs" or special[0].arguments[1:] == (Fraction(1, 2),)):
        return None
    atom, inside = special[0], special[0].arguments[0]
    coefficient, rest = split(value, atom)
    is_long = max(len(parts(each)[0]) for each in (inside, rest)) > _MOST_TERMS_SQUARED
    if is_long or atom in atoms(rest) or atom.function not in ("abs", "power"):
        return None
    square = multiply(inside, inside, budget) if atom.function == "abs" else inside
    return subtract(
        multiply(multiply(coefficient, coefficient, budget), square, budget), multiply(rest, rest, budget), budget
    )


def split(value: Scalar, atom: Atom) -> tuple[Scalar, Scalar]:
    """The numerator as `coefficient × atom + rest`."""
    top = parts(value)[0]
    with_it: Polynomial = {}
    without: Polynomial = {}
    for monomial, coefficient in top.items():
        others = [(each, times) for each, times in monomial if times != 1 or each != atom]
        if len(others) < len(monomial):
            with_it[tuple(others)] = coefficient
        else:
            without[monomial] = coefficient
    return quotient(with_it, UNIT), quotient(without, UNIT)


def solve(value: Scalar, preferred: Atom | None, budget: Budget) -> dict[Atom, Scalar] | None:
    """Solve `value = 0` for an unknown whose coefficient has no unknowns, so that no division can be by zero."""
    for atom in sorted(unknowns(value), key=lambda atom: (atom != preferred, atom)):
        coefficient, rest = split(value, atom)
        if is_zero(coefficient) or atom in unknowns(rest):
            continue
        # y = 1/x arrives as (xy - 1)/x: the coefficient is the denominator, which is not zero.
        if not unknowns(coefficient) or (
            parts(coefficient)[0] == parts(value)[1] and atom not in unknowns(coefficient)
        ):
            return {atom: divide(negate(rest), coefficient, budget)}
    return None


def lone_unknown(value: object) -> Atom | None:
    """The unknown that a value consists of."""
    if isinstance(value, Formula) and len(value.top) == 1 and value.bottom == UNIT:
        for monomial, coefficient in value.top.items():
            if coefficient == 1 and len(monomial) == 1 and monomial[0][1] == 1 and not monomial[0][0].function:
                return monomial[0][0]
    return None

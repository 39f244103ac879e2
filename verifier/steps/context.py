"""What the rules may consult while one response is checked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Final

from ...grammar.english.cues import Cues
from ...grammar.limits import LimitError
from ...grammar.math.calculus import speaks_of_calculus
from ...grammar.math.cases import Case
from ...grammar.math.derivation import Derivation
from ...grammar.math.nodes import Name, Node, Statement, is_closed, is_value, literal, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    Scalar,
    UndefinedError,
    UnsupportedError,
    degree,
    is_zero,
    numerator,
    proportional,
    spell,
    unknowns,
)
from ..checker.values.arrays import Value, difference
from ..checker.values.atom import Atom
from ..checker.values.evaluation import USUAL, Reading, Scope
from ..checker.values.functions import substitute
from ..checker.values.kernel import HOLDS, decide
from ..tasks.math.question import Question
from .facts import Facts, solve
from .findings import Judged
from .subjects.regions import Region
from .subjects.values import value_of

_EARSHOT: Final = 3000
"""Characters within which a number in prose may be the source of a number in a step."""
_IMAGINARY = re.compile(
    r"complex|imaginary|conjugate|modulus|(?:\d ?[-+±]|\\pm) ?\d*i\b(?! ?[-+*=])"
    r"|\bi\s*(?:\^\{?2|²)\}?\s*=\s*-\s*1|\\sqrt\{-1\}"
    r"|\bcis\b|\bi ?\\?sin\b|\be\^[{(][^{}()]{0,12}?(?:\b|\d|π)i(?![a-z])"
)
_EULER = re.compile(r"(?<![A-Za-z\\])e\^(?!\{?2\b)|\bln\b|(?:lim|∞|infty).{0,60}= ?e\b")


class Context:
    def __init__(self, derivation: Derivation, question: Question, answer: tuple[int, int], strict: bool) -> None:
        self.derivation, self.question, self.strict = derivation, question, strict
        self.answer = answer
        """The span of the stated answer."""
        self.thinking: Sequence[tuple[int, int]] = ()
        """The spans that the response marks as its thinking."""
        self.all_text = f"{question.text}\n{derivation.text}"
        self.has_calculus = speaks_of_calculus(derivation.text)
        self.scope = Scope()
        self.judged: list[Judged] = []
        self.congruences: list[tuple[Scalar, Scalar]] = []
        self.sets: dict[str, Region] = {}
        self.cases: list[Case] = []
        self.roots: tuple[tuple[Atom, ...], list[Scalar]] = (), []
        """The letters that name the roots of a polynomial, and its coefficients."""
        self.position = 0
        """Of the statement being checked."""
        self.cues = Cues(derivation.text)
        self.facts = Facts(self.scope.budget)
        self._words: frozenset[str] | None = None
        self._later_values: frozenset[Fraction] | None = None
        self._seen: set[Fraction] = set()
        self._seen_up_to = 0
        self._settings: dict[str, dict[Node, int]] | None = None
        self._bodies: dict[str, str] = {}
        self._found: dict[str | re.Pattern[str], list[Any]] = {}

    @property
    def words(self) -> frozenset[str]:
        if self._words is None:
            self._words = frozenset(re.findall(r"[a-z]+", self.all_text.lower()))
        return self._words

    def found(self, pattern: str | re.Pattern[str]) -> list[Any]:
        """`findall` on the question and the response, which every step may ask for."""
        if pattern not in self._found:
            self._found[pattern] = re.findall(pattern, self.all_text)
        self.scope.budget.spend(len(self._found[pattern]) // 10)
        return self._found[pattern]

    def mentioned(self, start: int, end: int) -> set[Fraction]:
        """The numbers that stand in the response's prose within a span."""
        mentions = self.derivation.mentions(start, end)
        self.scope.budget.spend(len(mentions))
        return {number.value for mention in mentions if (number := literal(mention))}

    def mentioned_near(self, statement: Statement) -> set[Fraction]:
        return self.mentioned(statement.start - _EARSHOT, statement.end + _EARSHOT)

    def mentioned_before(self, statement: Statement) -> set[Fraction]:
        return self.mentioned(statement.start - _EARSHOT, statement.start)

    @property
    def later_values(self) -> frozenset[Fraction]:
        """The numbers that the response's relations end on or work with."""
        if self._later_values is None:
            sides = [side for each in self.derivation.statements if each.relations for side in each.sides]
            values = [self.value(part) for side in sides for part in walk(side) if part is side or is_value(part)]
            self._later_values = frozenset(value for value in values if isinstance(value, Fraction))
        return self._later_values

    @property
    def seen(self) -> set[Fraction]:
        """The values that the statements so far have stated."""
        fresh = [side.value for each in self.judged[self._seen_up_to :] for side in each.sides]
        self._seen.update(value for value in fresh if isinstance(value, Fraction))
        self._seen_up_to = len(self.judged)
        return self._seen

    def values_of(self, name: str, besides: Statement) -> int:
        """How many different numbers the response sets a name to."""
        if self._settings is None:
            self._settings = {}
            for each in self.derivation.statements:
                if (
                    each.relations[:1] == ("=",)
                    and isinstance(head := each.sides[0], Name)
                    and is_closed(each.sides[-1])
                ):
                    self._settings.setdefault(head.text, {}).setdefault(each.sides[-1], each.end)
        ends = self._settings.get(name, {})
        return len({self.value(node) for node, end in islice(ends.items(), 10) if end != besides.end})

    @property
    def statement(self) -> Statement:
        return self.derivation.statements[self.position]

    @property
    def floor(self) -> int:
        """Where the statement before this one ends."""
        return self.derivation.statements[self.position - 1].end if self.position else 0

    def upcoming(self, count: int) -> tuple[Statement, ...]:
        return self.derivation.statements[self.position + 1 : self.position + 1 + count]

    def follows_directly(self, source: Statement) -> bool:
        """Whether no other equation with unknowns stands between the source and the statement being checked."""
        for statement in self.derivation.statements[max(0, self.position - 8) : self.position][::-1]:
            if statement is source:
                return True
            if statement.relations and not all(map(is_closed, statement.sides)):
                return False
        return False

    def slipped_since(self, source: Statement) -> bool:
        return any(each.start >= source.start and each.finding.status == "refuted" for each in self.judged[-50:])

    def is_used_later(self, statement: Statement, gap: Scalar) -> bool:
        """Whether what follows treats `gap = 0` as an equation: by rearranging it, or by giving a solution."""
        budget = self.scope.budget
        for later, following in self._upcoming_equations(5):
            if later.sides[0] not in statement.sides and proportional(numerator(following), numerator(gap)):
                return True
            solution = solve(following, None, budget) if unknowns(following) <= unknowns(gap) else None
            with suppress(UndefinedError, UnsupportedError):
                if solution and is_zero(substitute(gap, solution, budget)):
                    # A root of a factor makes both sides of a factorisation zero, right or wrong.
                    left = self.value(statement.sides[0])
                    return not (
                        isinstance(left, Scalar) and degree(left) > 1 and is_zero(substitute(left, solution, budget))
                    )
        return False

    def gives_a_value_next(self, atoms: frozenset[Atom]) -> bool:
        """Whether the response goes on to solve for the unknowns, rightly or not."""
        equations = self._upcoming_equations(3)
        return any(unknowns(gap) == atoms and degree(gap) == 1 and is_closed(each.sides[-1]) for each, gap in equations)

    def _upcoming_equations(self, count: int) -> Iterator[tuple[Statement, Scalar]]:
        for later in self.upcoming(count):
            gap = difference(self.value(later.sides[0]), self.value(later.sides[-1]), self.scope.budget)
            if later.relations and gap is not None and not all(map(is_closed, later.sides)):
                yield later, gap

    def value_before(self, statement: Statement) -> Value | None:
        """What a running total stood at: the last result, or a number in prose since then."""
        for mention in reversed(self.derivation.mentions(statement.start - 200, statement.start)):
            numbers_the_line = self.derivation.text.startswith(":", mention.end)  # Stop 2: +15 → 34
            if not numbers_the_line and (not self.judged or mention.start >= self.judged[-1].end):
                return self.value(mention)
        return self.judged[-1].sides[-1].value if self.judged else None

    def quotes_question(self, statement: Statement) -> bool:
        """Whether a statement stands in the question, spacing aside."""
        if not 3 < statement.end - statement.start < 2000:
            return False
        return "".join(self.derivation.text[statement.start : statement.end].split()) in self.question.squeezed

    def define(self, function: str, parameters: tuple[Atom, ...], body: Scalar) -> None:
        """A function that is given two different bodies is piecewise, or renamed, and has none."""
        text = spell(body, exact=True)
        if (
            self._bodies.setdefault(function, text) != text
            or sum([each.function == function for each in self.cases]) > 1
        ):
            self.scope.functions.pop(function, None)
        elif not any(atom.arguments for atom in unknowns(body)):
            self.scope.functions[function] = parameters, body

    def formula_for(self, name: Atom) -> Scalar | None:
        """What a letter is defined as in terms of others, if it has been given one such formula only."""
        facts = [fact for fact in self.facts.about(name) if fact.name == name and len(fact.unknowns) > 1]
        if not facts or not all(proportional(fact.value, facts[0].value) for fact in facts):
            return None
        return (solve(facts[0].value, name, self.scope.budget) or {}).get(name)

    def notice_constants(self, names: set[str]) -> None:
        """Take `i` and `e` for the constants where the text speaks of such things and never solves for them."""

        def is_constant(name: str, sign: re.Pattern[str], text: str) -> bool:
            solved_for = rf"{name}(?<![\w\\^{{+*-].)(?<![-+*] .)\s*=\s*-?\d"
            return not re.search(solved_for, self.all_text) and bool(sign.search(text))

        imaginary = "i" in names and is_constant("i", _IMAGINARY, self.all_text.lower())
        self.scope.use_constants(imaginary=imaginary, euler="e" in names and is_constant("e", _EULER, self.all_text))

    def equal(self, first: Value | None, second: Value | None) -> bool:
        """Whether both have a value, and the kernel shows the two equal."""
        return first is not None and second is not None and decide(first, "=", second, self.scope.budget) is HOLDS

    def value(self, node: Node, reading: Reading = USUAL, names: Mapping[str, Value] | None = None) -> Value | None:
        """The value under a reading, and with values for further names; None if there is none."""
        scope = self.scope.with_names({**self.scope.names, **names}) if names else self.scope
        try:
            return value_of(node, scope, reading, self.formula_for)
        except (UndefinedError, UnsupportedError, LimitError):
            return None

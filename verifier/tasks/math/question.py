"""What a free-form question offers the checker: its numbers, its equations, and any expression that it asks for."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from ....grammar.math.derivation import read
from ....grammar.math.nodes import Node, Number, Product, Statement, Sum, Unread, is_value, walk
from ....grammar.math.rationals import Fraction
from ....grammar.questions.reading import read_question
from ....grammar.tokens.scanning import numbers_in

REMEMBERED_PROBLEMS = 2048
"""A test set is often gone through several times, and GSM8K has 1,319 problems."""

_LONGEST_REMEMBERED = 2000
_ASKS_FOR_VALUE = re.compile(
    r"\b(?:simplify|expand|calculate|compute|evaluate|multiplication|product|arithmetic|factori?[sz]?e?|work out"
    r"|what is|what's|find|value|result|solve|sum|add|multiply|subtract|divide)\b[^.?!\d]{0,60}$|^\W*$",
    re.IGNORECASE,
)
_PART_OF_VALUE = re.compile(
    r"\b(?:digits?|remainder|factors|divisors?|coefficient|degree|root|prime|largest|smallest|greatest|least|minimum"
    r"|maximum|derivative|integral|number of|base|modulo|when|if|where|given)\b",
    re.IGNORECASE,
)
_OPENS_WITH_TASK = re.compile(
    r"\D{0,300}?(?:\\[a-z]|[\d.,]+[\s)}]*(?:[-+*/×÷^x(²\\] ?[-\d(a-z]|[a-z]\b|plus|minus|times|divided))"
)
_PIECEWISE = re.compile(r"cases|array|\b(?:if|when|for)\W{1,6}\w\W{0,3}(?:[<>≤≥]|\\[lg]e|is (?:even|odd))")
_SYMBOLS = re.compile(r"[=<>^*+×÷\\²√]|\d ?[-/] ?\d|\d (?:plus|minus|times|divided) ")
_OWN_OPERATOR = re.compile(r"\b(?:operation|operator)\b|\bdefined?\b.{0,80}[*×]|[*×].{0,80}\bdefined\b", re.IGNORECASE)
_ASKED = re.compile(r"^(?:Q|Question|Problem):", re.MULTILINE)
_SOLVED = re.compile(r"^(?:A|Answer|Solution):\s*\S", re.MULTILINE)


def without_examples(prompt: str) -> str:
    """A few-shot prompt with its solved examples blanked, since their numbers are no givens. Offsets survive.

    One solved question is left, as the next may follow up on it.
    """
    starts = [found.start() for found in _ASKED.finditer(prompt)] if prompt.count(":") > 2 else []
    if len(starts) < 3 or not all(_SOLVED.search(prompt, *span) for span in pairwise(starts)):
        return prompt
    return prompt[: starts[0]] + "\n".rjust(starts[-1] - starts[0]) + prompt[starts[-1] :]


def question_of(text: str) -> "Question":
    """The samples of one problem share it."""
    return _remembered(text) if len(text) < _LONGEST_REMEMBERED else Question(text)


class Question:
    def __init__(self, text: str | None) -> None:
        self.text = text or ""

    @cached_property
    def numbers(self) -> frozenset[Fraction]:
        return frozenset(numbers_in(self.text))

    @cached_property
    def squeezed(self) -> str:
        return "".join(self.text.split())

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return read(self.text).statements if _SYMBOLS.search(self.text) else ()

    @cached_property
    def expression(self) -> Node | None:
        """The expression that the question asks to have worked out, if it asks just that."""
        return self._written_expression() or self._worded_expression()

    def _worded_expression(self) -> Node | None:
        posed = read_question(self.text)
        term = posed.terms[0] if posed and posed.goal == "value" and not posed.givens else None
        return term if isinstance(term, Sum | Product) and "mod" not in getattr(term, "operators", ()) else None

    def _written_expression(self) -> Node | None:
        if not _OPENS_WITH_TASK.match(self.text) or not self.statements:
            return None
        statement = self.statements[0]
        side, *rest = statement.sides
        if isinstance(side, Unread) or is_value(side) or not all(isinstance(each, Unread) for each in rest):
            return None
        before, after = self.text[: side.start], re.split(r"[.?\n]", self.text[statement.end :], maxsplit=1)[0]
        asks = _ASKS_FOR_VALUE.search(before) and not _PART_OF_VALUE.search(before + " " + after)
        return side if asks and not re.search(r"\d", before + after) and not statement.doubtful else None

    @cached_property
    def parts(self) -> frozenset[Node]:
        """Every expression that the question contains."""
        sides = (side for statement in self.statements for side in statement.sides if side.end - side.start < 2000)
        return frozenset(part for side in sides for part in walk(side) if not isinstance(part, Number))

    @cached_property
    def number_runs(self) -> list[list[Fraction]]:
        """The numbers of each statement, in order: the `2 x 4` of a plank is no calculation."""
        return [[part.value for part in walk(each.sides[0]) if isinstance(part, Number)] for each in self.statements]

    @cached_property
    def is_piecewise(self) -> bool:
        return _PIECEWISE.search(self.text) is not None

    @cached_property
    def defines_an_operator(self) -> bool:
        return _OWN_OPERATOR.search(self.text[:5000]) is not None


_remembered = lru_cache(maxsize=REMEMBERED_PROBLEMS)(Question)

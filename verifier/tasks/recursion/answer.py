"""What a rule returns, as a form of answer. It is often a string in quotes, or only what the last call returns."""

import re

from ....grammar.answers.forms import RESULT, Form, Mention, Words
from ....grammar.answers.mathematics import Mathematics
from ....grammar.answers.sentences import plain
from ....grammar.math.dialect import EXACT
from ....grammar.math.nodes import Number, Statement, core
from ...grading.answers import is_right
from ...grading.gold import read_gold
from ...task import Attempt

_RETURNED = re.compile(r"""\breturn(?:s|ed|ing)?\b[^\n"']{0,20}(["'])((?:(?!\1).)+)\1(?! ?\+)""")


def graded(attempt: Attempt, gold: str) -> tuple[str | None, bool]:
    """The answer as stated, and whether it is the gold."""
    is_number = gold.lstrip("-").isdecimal()
    stated = attempt.stated(Mathematics(dialect=EXACT, is_wanted=_is_a_result) if is_number else _Text())
    if stated is None:
        return None, False
    if not is_number:
        said = plain(stated.text).strip("'")
        return said or None, said == gold
    value = core(stated.parts[0].sides[-1]) if len(stated.parts) == 1 else None
    if not stated.parts and not stated.marked:
        return None, False
    return value.text if isinstance(value, Number) else stated.text, is_right(stated, read_gold(gold))


def _is_a_result(statement: Statement) -> bool:
    """A state is none, nor is a count of calls."""
    last = statement.sides[-1]
    return isinstance(last, Number) and not last.text.isalpha()


class _Text(Form):
    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        returned = [Mention(*found.span(2), found[2], RESULT) for found in _RETURNED.finditer(text, start, end)]
        return returned or Words().mentions(text, start, end, latex=latex)

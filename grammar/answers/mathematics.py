"""Answers that are mathematics: numbers, formulas, equations, sets."""

import re
from collections.abc import Callable
from typing import Final

from ..limits import MAX_ANSWER_TOKENS
from ..math.cursor import Run
from ..math.derivation import runs_of, statement_of
from ..math.dialect import FREE_FORM, Dialect
from ..math.nodes import Call, Listing, Node, Percent, Quantity, Statement, Sum, is_closed, is_value
from ..math.roles import Usage
from ..tokens.lexer import FILLER, lex
from ..tokens.numerals import read_number
from .forms import RESULT, VALUE, WEAK, Form, Mention
from .notation import respelled

_MOST_MENTIONS: Final = 200
_INTEGER = re.compile(r"[\s$*]*+([0-9]{1,99})[\s$*]*+(?:\.\s*)?")
_NO_OPERAND: Final = ("OPEN", "CLOSE", "UNIT", "COMMA", "ELLIPSIS", "MINUS", "CURRENCY", "UNKNOWN", "RELATION")
_NAMED_SET = re.compile(
    r"(?P<empty>\b(?:no (?:real |integer |such )?(?:solutions?|roots?|values?)|(?:the )?empty set)\b|无解|空集)"
    r"|\b(?:all|any|every) real(?: numbers?| values?|s)?\b(?![ }$\\(]*[a-z]\b|.{0,300}(?:except|but|greater|less))"
    r"|全体实数",
    re.IGNORECASE,
)


class Mathematics(Form):
    def __init__(
        self,
        question: str = "",
        dialect: Dialect = FREE_FORM,
        *,
        parts: int = 1,
        look_back: int = 6,
        is_wanted: Callable[[Statement], bool] | None = None,
    ) -> None:
        """`is_wanted` says which statements look like the task's answer. The others count only if marked."""
        super().__init__(parts=parts, look_back=look_back)
        self.question, self.dialect, self.is_wanted = question, dialect, is_wanted

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        if self.is_wanted is None and (integer := _INTEGER.fullmatch(text, start, end)):
            first, last = integer.span(1)
            return [Mention(first, last, integer[1], VALUE, Statement((read_number(integer[1], first, last),)))]
        written = text[start:end]
        context = f"{self.question[:300]} {text[max(0, start - 200) : start]}{written[:300]}"
        view = respelled(written, context, latex=latex, several=self.several).rjust(end)
        pieces = lex(view, start, end, math=latex, limit=MAX_ANSWER_TOKENS, line_start=_may_be_bullet(text, start))
        if len(pieces) > MAX_ANSWER_TOKENS or (pieces and pieces[-1].kind == "OVERFLOW"):
            return []
        runs = runs_of(pieces, view, Usage(view[start:], self.dialect))
        kept = [run for run in runs if any(piece.kind not in _NO_OPERAND for piece in run.pieces)]
        found = [self._mention(text, run) for run in kept[-_MOST_MENTIONS:]]
        if not any(each.weight for each in found) and (named := _NAMED_SET.search(text, start, end)):
            first, last = named.span()
            members = Listing(first, last, (), "{}") if named["empty"] else Call(first, last, (), "reals")
            return [Mention(first, last, named[0], RESULT, Statement((members,)))]
        return found

    def _mention(self, text: str, run: Run) -> Mention:
        statement, pieces = statement_of(run), run.pieces
        last = statement.sides[-1]
        has_number = any(piece.kind in ("NUMBER", "CLOCK", "CONSTANT") for piece in pieces)
        is_spelled = pieces[0].text[:1].isalpha() and is_value(last) and is_closed(last)
        if self.is_wanted is not None:
            weight = WEAK if not self.is_wanted(statement) else RESULT if statement.relations else VALUE
        else:
            weight = (
                RESULT if statement.relations else WEAK if is_spelled or not (has_number or len(pieces) > 2) else VALUE
            )
        written = " ".join(text[run.start : run.end].replace(FILLER, "").split())
        return Mention(run.start, run.end, written, weight, statement, _unit_of(last))


def _may_be_bullet(text: str, start: int) -> bool:
    """At the start of a line, `- 5` is an item of a list. After a marker or a tag it is a negative number."""
    before = text[max(0, start - 40) : start].rstrip(" ")
    return not before or (
        before.endswith("\n") and not before.rstrip().lower().endswith(("<answer>", ";", "\\[", "$$"))
    )


def _unit_of(node: Node) -> str:
    while isinstance(node, Sum) and len(node.operands) == 1:
        node = node.operands[0]
    if isinstance(node, Quantity):
        return "$" if _unit_of(node.operands[0]) == "$" else node.unit
    return "%" if isinstance(node, Percent) else ""

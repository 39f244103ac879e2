"""The forms that an answer may take. A form finds its own kind of value in a text, and the reader does the rest."""

import re
from typing import Final

from mypy_extensions import mypyc_attr

from ..math.nodes import Name, Statement, Sum, is_closed, literal
from .phrases import AND, OR
from .sentences import plain

WEAK: Final = 0
"""A lone letter or a number in words, which prose is full of."""
VALUE: Final = 1
RESULT: Final = 2
"""It ends a calculation, or gives a name its value."""


class Mention:
    """A value of the form that is looked for, at `text[start:end]`."""

    def __init__(
        self, start: int, end: int, text: str, weight: int = VALUE, statement: Statement | None = None, unit: str = ""
    ) -> None:
        self.start = start
        self.end = end
        self.text = text
        self.weight = weight
        self.statement = statement
        self.unit = unit

    def name(self) -> str | None:
        """The x of `x = 3`."""
        head = self.statement.sides[0] if self.statement and self.statement.relations[:1] == ("=",) else None
        return head.text if isinstance(head, Name) else None

    def is_calculation(self) -> bool:
        """`6 * 7 = 42`, but not `x = 6` or `x < 3`."""
        statement = self.statement
        return statement is not None and statement.relations[:1] == ("=",) and all(map(is_closed, statement.sides))

    def is_number(self) -> bool:
        return (
            self.statement is not None and not self.statement.relations and literal(self.statement.sides[0]) is not None
        )

    def negated(self) -> "Mention":
        negative = self.statement and Statement((Sum(self.start, self.end, self.statement.sides[-1:], ("-",)),))
        return Mention(self.start, self.end, f"-{self.text}", self.weight, negative, self.unit)


@mypyc_attr(allow_interpreted_subclasses=True)
class Form:
    def __init__(self, *, look_back: int = 6, reads_negation: bool = False, parts: int = 1) -> None:
        self.look_back = look_back
        """How many sentences from the end an unmarked answer may stand."""
        self.reads_negation = reads_negation
        """Its mentions have taken in any "not", as those of yes or no do."""
        self.parts = parts
        """How many values the answer has."""
        self.several = parts > 1

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        """In order. With `latex`, the span is the inside of a box."""
        raise NotImplementedError


_LETTER: Final = r"(?<![\w\\'’^+/])(?:[A-J]{1,5}|(?<=\()[a-j](?=\)))(?![\w'’^/]| ?\+)"
_LETTERS = re.compile(rf"{_LETTER}(?:(?:[ ,、()*]|\b(?:{AND})\b|[和与])+{_LETTER})*", re.ASCII)
_NAMED_BEFORE = re.compile(r"(?:[(（]|(?:[Oo]ptions?|[Cc]hoices?|[Ll]etter|选项?)[ *]*|\*\*)\Z")
_RULED_OUT = re.compile(r"[)* ]*(?:is|are|do|does|would)\b[^.,;\n]{0,40}(?:\bnot\b|n't|wrong|incorrect|false|too )")
_ARTICLE = re.compile(rf"(?:A|I) (?!(?:{OR}|{AND}|is|because)\b)[a-z]+\b|[A-J] ?[=+]")


class Choice(Form):
    """The letters of a multiple-choice question. The text of a mention is its letters in order."""

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        found = []
        for letters in _LETTERS.finditer(text, start, end):
            chosen = re.findall("[A-J]", re.sub(rf"(?<= )(?:{AND})(?= )", "", letters[0]).upper())
            is_named = _NAMED_BEFORE.search(text, max(start, letters.start() - 12), letters.start()) is not None
            if len(set(chosen)) == len(chosen) and (is_named or not _ARTICLE.match(text, letters.start(), end)):
                weight = RESULT if is_named or text.startswith(")", letters.end()) else VALUE
                if _RULED_OUT.match(text, letters.end(), end):
                    continue
                found.append(Mention(letters.start(), letters.end(), "".join(sorted(chosen)), weight))
        if not found and re.fullmatch(r"[a-j]\)?", alone := plain(text[start:end])):
            return [Mention(start, end, alone[0].upper())]
        return found


_BOLD = re.compile(r"\*\*(?!(?:[Ff]inal )?[Aa]nswer)([^*\n]{1,80}?)\.?\*\*")
_PREDICATE = re.compile(
    r"\b(?:is|are|was|were|be|has|have|falls?|lands?)\b(?: (?:not|on|in|an?|the|called|also|therefore))* +"
    r"((?:(?!\b(?:is|are|was|were|be|because|since|as|with|which)\b)[^,.;:!()\n])+)"
)
_SUBJECT = re.compile(
    r"(?<![\w-])((?:[A-Z][\w-]++ ){0,9}[A-Z][\w-]++) (?:is|was|has|had|\w+ed|wins|won) "
    r"(?:the )?(?:\w+est|most|answer|first|\w+er than)\b"
)


class Words(Form):
    """A name or a phrase: what is set in bold, or what something is said to be."""

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        for pattern in () if latex else (_BOLD, _SUBJECT, _PREDICATE):
            if found := list(pattern.finditer(text, start, end)):
                return [Mention(each.start(1), each.end(1), plain(each[1])) for each in found]
        return []

"""Reads a question into givens and a goal, if every one of its words is accounted for."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lark import Lark, LarkError, Token, Tree

from ..math.derivation import runs_of, statement_of
from ..math.nodes import Call, Name, Node, Number, Product, Quantity, Statement, Sum, Unread, walk
from ..math.printer import write
from ..math.rationals import Fraction
from ..math.roles import Usage
from ..tokens.lexer import lex

Goal = Literal["value", "simplify", "factor", "solve", "convert"]

_LONGEST = 1_500
_MOST_WORDS = 45
_BASES = {"binary": 2, "octal": 8, "decimal": 10, "hexadecimal": 16, "two": 2, "five": 5, "eight": 8, "ten": 10}
_CHOICES = {"greatest": "largest", "larger": "largest", "least": "smallest", "smaller": "smallest"}
_FUNCTION = r"(?:sin|cos|tan|log|ln|exp|sqrt|gcd|lcm)\b"
_PLAIN = rf"(?:{_FUNCTION}(?=\()|[^\sA-Za-z,:?$]|,(?=\S)|[A-Za-z](?![A-Za-z]{{2}})|\\[a-z]+)++"
_PIECE = re.compile(
    r"(?P<latex>\$\$.+?\$\$|\$.+?\$|\\\[.+?\\\]|\\\(.+?\\\))|(?<=number )(?P<digits>[0-9a-z]++)(?= to)"
    r"|(?P<integral>∫[^\n]{1,400}? d[a-z]\b)|\((?P<acronym>[A-Z]{3})\)"
    r"|(?P<word>(?![a-z]{2} ?[-+=^] ?[-\d(])[A-Za-z]{2,}+(?:'s|\(s\))?(?!\()|[Aa](?= [a-z]{3}))-?"
    rf"|(?P<plain>{_PLAIN}(?: +(?![A-Za-z]{{2,}}+(?!\()(?<!d[a-z])){_PLAIN})*+)",
    re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z])|(?<=[.?]\$)\s+(?=[A-Z])|\n+(?=[A-Z][a-z])")
_ON_FORMAT = re.compile(
    r"(?:Give|Separate|Show|Return|Provide|Put|Enter|Round|Please (?:reason|put|give|show)"
    r"|Let's think|Do not|You are a|Your task is to|If the target base"
    r"|(?:Express|Write|Simplify|Leave|Format) (?:your|the) (?:final )?(?:answer|factors|result))\b"
)
_GUIDELINES = re.compile(r"\n[^\n]*please follow these \w+:.*", re.DOTALL | re.IGNORECASE)
_IN_BASE_TEN = re.compile(r'Assuming that all numbers are in base-10 where the digits are "0123456789",')


class Posed(NamedTuple):
    goal: Goal
    terms: tuple[Node, ...]
    """What is to be worked on, the unknowns to solve for, or a number with the bases that it is in and goes to."""
    givens: tuple[Statement, ...] = ()
    choice: str = ""
    """Which solution is asked for: `largest`, `smallest`, `positive` or `negative`."""

    def __str__(self) -> str:
        terms = list(map(write, self.terms))
        givens = "; ".join(f" {each.relations[0]} ".join(map(write, each.sides)) for each in self.givens)
        asked = {"value": "find", "solve": "solve for"}.get(self.goal, self.goal)
        if self.goal == "convert":
            terms = [f"{terms[0]} (given in base {terms[1]}) to base {terms[2]}"]
        asked += f" the {self.choice}" * bool(self.choice)
        return f"{f'given {givens}: ' * bool(givens)}{asked} {', '.join(terms) or 'its unknowns'}"


class _UnreadError(Exception):
    pass


def load() -> Lark:
    return Lark(Path(__file__).with_name("question.lark").read_text(encoding="utf-8"), start="question")


_parser = cache(load)


@cache
def _vocabulary() -> frozenset[str]:
    """Most questions have some other word, and need no parser."""
    grammar = Path(__file__).with_name("question.lark").read_text(encoding="utf-8")
    words = re.findall(r"[a-z']+", re.sub("//.*", "", grammar))
    return frozenset([*words, *[word.removesuffix("s") for word in words], "an", "this", "gcf"])


def statement_in(text: str, start: int = 0, end: int | None = None) -> Statement | None:
    """The one statement or expression that fills a span."""
    pieces = [each for each in lex(text, start, len(text) if end is None else end, math=True) if each.kind != "NEWLINE"]
    while pieces and (pieces[-1].kind in ("PERIOD", "COMMA", "RELATION") or pieces[-1].text == "?"):
        pieces.pop()
    runs = runs_of(pieces, text, Usage(text[start:end])) if pieces else []
    if len(runs) != 1 or (runs[0].start, runs[0].end) != (pieces[0].start, pieces[-1].end):
        return None
    statement = statement_of(runs[0])
    parts = [part for side in statement.sides for part in walk(side)]
    is_worded = any(isinstance(part, Unread | Quantity) or getattr(part, "worded", False) for part in parts)
    return None if is_worded or statement.modulus or len(set(statement.relations)) > 1 else statement


@lru_cache(maxsize=2048)
def read_question(text: str) -> Posed | None:
    """Its nodes have their spans in the question."""
    if len(text) > _LONGEST:
        return None
    found = [each for span in _sentences(text) for each in _PIECE.finditer(text, *span)]
    words = [_word(each) for each in found]
    if not 0 < len(found) <= _MOST_WORDS or not _vocabulary().issuperset(filter(None, words)):
        return None
    reader = _Reader(text)
    try:
        terminals = [word or reader.terminal(each) for each, word in zip(found, words, strict=True)]
        return reader.posed(_parser().parse(" ".join(terminals)))
    except (LarkError, _UnreadError):
        return None


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    end = guidelines.start() if (guidelines := _GUIDELINES.search(text)) else len(text)
    start = 0
    for stop in [*[found.start() for found in _SENTENCE_END.finditer(text, 0, end)], end]:
        start += len(text[start:stop]) - len(text[start:stop].lstrip())
        if not _ON_FORMAT.match(text, start):
            yield known.end() if (known := _IN_BASE_TEN.match(text, start)) else start, stop
        start = stop


def _word(piece: re.Match[str]) -> str:
    return (piece["word"] or piece["acronym"] or "").lower().replace("(s)", "s")


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces: list[tuple[re.Match[str], Statement | None]] = []

    def terminal(self, piece: re.Match[str]) -> str:
        if not piece[0].strip("."):
            return ""
        edge = (2 if piece[0][:2] in ("$$", "\\[", "\\(") else 1) if piece["latex"] else 0
        statement = None if piece["digits"] else statement_in(self.text, piece.start() + edge, piece.end() - edge)
        if statement is None and not piece["digits"]:
            raise _UnreadError
        self.pieces.append((piece, statement))
        is_letter = statement is not None and isinstance(statement.sides[0], Name)
        kind = "D" if statement is None else "R" if statement.relations else "L" if is_letter else "T"
        return f"{kind}{len(self.pieces) - 1}"

    def statement(self, token: Token) -> Statement:
        if (statement := self.pieces[int(token[1:])][1]) is None:
            raise _UnreadError
        return statement

    def posed(self, tree: Tree[Token]) -> Posed:
        tokens = list(tree.scan_values(lambda each: isinstance(each, Token)))
        givens = tuple([self.statement(token) for token in tokens if token.type == "RELATION"])
        request: Any = next((each for each in tree.children if not _is(each, "premises")), Tree("solve", []))
        if request.data == "solve":
            named = [self.node(each) for each in tokens if each.type in ("LETTER", "TERM")]
            unknowns = [part for each in named for part in walk(each) if isinstance(part, Name)]
            choice = next((_CHOICES.get(each, str(each)) for each in tokens if each.type == "CHOICE"), "")
            return Posed("solve", tuple(unknowns), givens, choice)
        if request.data == "convert":
            return Posed("convert", self.conversion(*request.children), givens)
        return Posed(request.data, (self.node(request.children[0]),), givens)

    def node(self, tree: Any) -> Node:
        if isinstance(tree, Token):
            return self.statement(tree).sides[0]
        children = [part for each in tree.children for part in (each.children if _is(each, "amounts") else [each])]
        operands = tuple(map(self.node, children))
        span, more = (operands[0].start, operands[-1].end), len(operands) - 1
        if tree.data == "derivative":
            return Call(*span, (operands[0], operands[-1] if more else Name(span[1], span[1], "x")), "′")
        if tree.data in ("gcd", "lcm"):
            return Call(*span, operands, tree.data)
        if tree.data in ("sum", "difference"):
            return Sum(*span, operands, ("+", *("+" if tree.data == "sum" else "-") * more))
        return Product(*span, operands, ("*", *[{"product": "*", "quotient": "/"}.get(tree.data, "mod")] * more))

    def conversion(self, numeral: Tree[Token], target: Token) -> tuple[Node, ...]:
        """The number, and the two bases. A base that is named comes before or after the digits."""
        tokens: list[Any] = numeral.children
        is_first = self.text[: self.pieces[0][0].start()].rstrip("- ").endswith("base") or tokens[0] in _BASES
        digits, source = (tokens[::-1] if is_first else tokens) if len(tokens) == 2 else (tokens[0], None)
        piece, statement = self.pieces[int(digits[1:])]
        written = statement.sides[0].text if statement and isinstance(statement.sides[0], Number) else piece[0]
        written, _, subscript = written.partition("_")
        bases = [self.base(source) if source else int(subscript or 10), self.base(target)]
        try:
            numbers = [int(written, bases[0]), *bases]
        except ValueError as error:
            raise _UnreadError from error
        return tuple([Number(*piece.span(), Fraction(each), str(each)) for each in numbers])

    def base(self, token: Token) -> int:
        if token.type == "NAMED_BASE":
            return _BASES[token]
        node = self.node(token)
        if not isinstance(node, Number) or node.value not in range(2, 37):
            raise _UnreadError
        return node.value.numerator


def _is(tree: Any, rule: str) -> bool:
    return isinstance(tree, Tree) and tree.data == rule

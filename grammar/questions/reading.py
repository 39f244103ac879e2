"""Reads a question into givens and a goal, if every one of its words is accounted for."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lark import Lark, LarkError, Token, Tree

from ..math.derivation import runs_of, statement_of
from ..math.nodes import Call, Listing, Name, Node, Number, Product, Quantity, Quotient, Statement, Sum, Unread, walk
from ..math.printer import write
from ..math.rationals import Fraction
from ..math.roles import Usage
from ..tokens.lexer import lex

Goal = Literal["value", "simplify", "factor", "solve", "convert"]

_LONGEST = 1_500
_MOST_WORDS = 45
_BASES = {"binary": 2, "octal": 8, "decimal": 10, "hexadecimal": 16, "two": 2, "five": 5, "eight": 8, "ten": 10}
_CHOICES = dict.fromkeys(("greatest", "larger", "maximum"), "largest")
_CHOICES |= dict.fromkeys(("least", "smaller", "minimum"), "smallest")
_SIGNS = {"positive": ">", "negative": "<", "nonzero": "≠"}
_BETWEEN_STATEMENTS = ("NEWLINE", "PERIOD", "COMMA", "COLON", "STOP")
_BLANK = re.compile(r"(?:\\?_){2,}")
_FUNCTION = r"(?:sin|cos|tan|log|ln|exp|sqrt|gcd|lcm)\b"
_PLAIN = rf"(?:{_FUNCTION}(?=\()|[^\sA-Za-z,:?$]|,(?=\S)|[A-Za-z](?![A-Za-z]{{2}})|\\[a-z]+)++"
_PIECE = re.compile(
    r"(?P<latex>\$\$.+?\$\$|\$.+?\$|\\\[.+?\\\]|\\\(.+?\\\)|\\begin\{(?:align|eq).+?\\end\{[a-z*]+\})"
    r"|(?<=number )(?P<digits>[0-9a-z]++)(?= to)"
    r"|(?P<integral>∫[^\n]{1,400}? d[a-z]\b)|\((?P<acronym>[A-Z]{3})\)"
    r"|(?P<word>(?![a-z]{2} ?[-+=^] ?[-\d(])[A-Za-z]{2,}+(?:'s|\(s\))?(?!\()|[Aa](?= [a-z]{3}))-?"
    rf"|(?P<plain>{_PLAIN}(?: +(?![A-Za-z]{{2,}}+(?!\()(?<!d[a-z])){_PLAIN})*+)",
    re.DOTALL,
)
_SENTENCE_END = re.compile(r"(?:(?<=[.?])|(?<=[.?]\$))\s+(?=\(?[A-Z])|(?:\n+|(?<=\\\])|(?<=\$\$))(?=[A-Z][a-z])")
_ON_FORMAT = re.compile(
    r"\(?(?:Give|Separate|Show|Return|Provide|Put|Enter|Round|Remember|Ensure|Please (?:reason|put|give|show)"
    r"|Your answer"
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
    """Which solution is asked for: `largest`, `smallest`, `positive` or `negative`; or their `sum` or `product`."""

    def __str__(self) -> str:
        terms = list(map(write, self.terms))
        givens = "; ".join(map(_written, self.givens))
        asked = {"value": "find", "solve": "solve for"}.get(self.goal, self.goal)
        if self.goal == "convert":
            terms = [f"{terms[0]} (given in base {terms[1]}) to base {terms[2]}"]
        asked += f" the {self.choice}{' of each' * (self.choice in ('sum', 'product'))}" * bool(self.choice)
        wanted = ", ".join(terms) or ("solution" if self.choice else "its unknowns")
        return f"{f'given {givens}: ' * bool(givens)}{asked} {wanted}"


def _written(given: Statement) -> str:
    links = [f" {relation} {write(side)}" for relation, side in zip(given.relations, given.sides[1:], strict=True)]
    return write(given.sides[0]) + "".join(links)


class _UnreadError(Exception):
    pass


def load() -> Lark:
    return Lark(Path(__file__).with_name("question.lark").read_text(encoding="utf-8"), start="question")


_parser = cache(load)


@lru_cache(maxsize=512)
def _parsed(terminals: str) -> Tree[Token]:
    """The questions of a data set share a few wordings."""
    return _parser().parse(terminals)


@cache
def _vocabulary() -> frozenset[str]:
    """Most questions have some other word, and need no parser."""
    grammar = Path(__file__).with_name("question.lark").read_text(encoding="utf-8")
    return frozenset(re.findall(r"[a-z']+", re.sub("//.*", "", grammar)))


def statements_in(text: str, start: int = 0, end: int | None = None) -> list[Statement] | None:
    """The statements and expressions that fill a span."""
    pieces = lex(text, start, len(text) if end is None else end, math=True)
    while pieces and (pieces[-1].kind in (*_BETWEEN_STATEMENTS, "RELATION") or pieces[-1].text == "?"):
        pieces.pop()
    runs = runs_of(pieces, text, Usage(text[start:end])) if pieces else []
    outside = [each for each in pieces if not any(run.start <= each.start < run.end for run in runs)]
    if any(each.kind not in _BETWEEN_STATEMENTS and each.text != "and" for each in outside):
        return None
    statements = [_with_modulus(statement_of(run)) for run in runs]
    parts = [part for each in statements for side in each.sides for part in walk(side)]
    is_unread = any(isinstance(part, Unread) or getattr(part, "worded", False) for part in parts)
    is_unread |= any(isinstance(part, Quantity) and part.unit != "°" for part in parts)
    is_unread |= any(each.modulus or ("=" in each.relations and len(set(each.relations)) > 1) for each in statements)
    return None if is_unread else statements


def _with_modulus(statement: Statement) -> Statement:
    """`1529 (mod 6)` asks for a remainder."""
    if statement.modulus is None or statement.relations:
        return statement
    return Statement((Product(statement.start, statement.end, (statement.sides[0], statement.modulus), ("*", "mod")),))


@lru_cache(maxsize=2048)
def read_question(text: str) -> Posed | None:
    """Its nodes have their spans in the question."""
    if len(text) > _LONGEST:
        return None
    text = _BLANK.sub(lambda blank: " " * len(blank[0]), text)
    found, words = [], []
    for each in (each for span in _sentences(text) for each in _PIECE.finditer(text, *span)):
        found.append(each)
        words.append(_word(each))
        if len(found) > _MOST_WORDS or (words[-1] and words[-1] not in _vocabulary()):
            return None
    reader = _Reader(text)
    try:
        terminals = [word or reader.terminal(each) for each, word in zip(found, words, strict=True)]
        return reader.posed(_parsed(" ".join([*filter(None, terminals), "."])))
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
        if piece["digits"]:
            self.pieces.append((piece, None))
            return f"D{len(self.pieces) - 1}"
        edge = (2 if piece[0][:2] in ("$$", "\\[", "\\(") else piece[0][0] == "$") if piece["latex"] else 0
        if (statements := statements_in(self.text, piece.start() + edge, piece.end() - edge)) is None:
            raise _UnreadError
        terminals = []
        for statement in statements:
            first = statement.sides[0]
            is_pair = isinstance(first, Listing) and all(isinstance(each, Name) for each in first.operands)
            kind = "R" if statement.relations else "L" if isinstance(first, Name) or is_pair else "T"
            terminals.append(f"{kind}{len(self.pieces)}")
            self.pieces.append((piece, statement))
        return " ".join(terminals)

    def statement(self, token: Token) -> Statement:
        if (statement := self.pieces[int(token[1:])][1]) is None:
            raise _UnreadError
        return statement

    def posed(self, tree: Tree[Token]) -> Posed:
        givens = tuple(self.givens(tree))
        requests = [each for each in tree.children if isinstance(each, Tree) and each.data not in ("equal", "declared")]
        request: Any = requests[0] if requests else Tree("solve", [])
        tokens = list(request.scan_values(lambda each: isinstance(each, Token)))
        choices = [_CHOICES.get(each, str(each)) for each in tokens if each.type in ("CHOICE", "GATHERED")]
        if len(choices) > 1:
            raise _UnreadError
        if request.data == "solve":
            named = [self.node(each) for each in tokens if each.type == "LETTER"]
            unknowns = [part for each in named for part in walk(each) if isinstance(part, Name)]
            return Posed("solve", tuple(unknowns), givens, "".join(choices))
        if request.data == "convert":
            return Posed("convert", self.conversion(*request.children), givens)
        return Posed(request.data, (self.node(request.children[-1]),), givens, "".join(choices))

    def givens(self, tree: Any) -> Iterator[Statement]:
        zero = Number(0, 0, Fraction(0), "0")
        if isinstance(tree, Token):
            yield from [self.statement(tree)] if tree.type == "RELATION" else []
        elif tree.data in ("equal", "zero"):
            yield Statement((*map(self.node, tree.children), zero)[:2], ("=",))
        elif tree.data == "declared":
            signs = [_SIGNS[each] for each in tree.children if each.type == "SIGN"]
            letters = [self.node(each) for each in tree.children if each.type == "LETTER"]
            yield from [Statement((letter, zero), (sign,)) for sign in signs for letter in letters]
        elif tree.data != "bounds":
            for each in tree.children:
                yield from self.givens(each)

    def node(self, tree: Any) -> Node:
        if isinstance(tree, Token):
            return self.statement(tree).sides[-1]  # Of `f(x) = x^2` or of `x = 1`, as a bound.
        lists = [each.children if _is(each, "amounts") or _is(each, "bounds") else [each] for each in tree.children]
        operands = tuple([self.node(part) for each in lists for part in each])
        span, more = (operands[0].start, operands[-1].end), len(operands) - 1
        if tree.data in ("derivative", "integral"):
            return self.calculus(span, operands, "′" if tree.data == "derivative" else "∫")
        if tree.data in ("gcd", "lcm", "det"):
            return Call(*span, operands, tree.data)
        if tree.data == "root":
            return Call(*span, (operands[0], Number(0, 0, Fraction(2), "2")), "root")
        if tree.data == "mean":
            count = Number(0, 0, Fraction(more + 1), str(more + 1))
            return Quotient(*span, (Sum(*span, operands, ("+",) * (more + 1)), count))
        if tree.data in ("sum", "difference"):
            return Sum(*span, operands, ("+", *("+" if tree.data == "sum" else "-") * more))
        return Product(*span, operands, ("*", *[{"product": "*", "quotient": "/"}.get(tree.data, "mod")] * more))

    def calculus(self, span: tuple[int, int], operands: tuple[Node, ...], function: str) -> Node:
        """The operands are the body, perhaps its variable, and perhaps two bounds."""
        if isinstance(operands[0], Call) and operands[0].function == function == "∫":
            return operands[0]
        names = [part for part in walk(operands[0]) if isinstance(part, Name) and part.text != "e"]
        variable = names[0] if len(set(names)) == 1 else Name(span[1], span[1], "x")
        return Call(*span, (operands[0], *[variable] * (len(operands) % 2), *operands[1:]), function)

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

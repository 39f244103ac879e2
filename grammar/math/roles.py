"""Settles the pieces whose role depends on their neighbours: letters, stars, bars, colons and spoken operators."""

import re
from typing import Final

from ..english.words import ARTICLES, CLAUSE_WORDS, CONNECTIVES, SHORT_WORDS, UNIT_LETTERS
from ..tokens.numerals import MULTIPLIERS
from ..tokens.pieces import ENDS_OPERAND, INFIX, OPERATORS, SIGNS, STARTS_AMOUNT, STARTS_OPERAND, Piece
from .calculus import speaks_of_calculus
from .dialect import FREE_FORM, Dialect
from .nodes import OWN_OPERATORS
from .units import is_measure

EDGE: Final = Piece("STOP", "", -1, -1)
_BEFORE_OPERATOR: Final = ENDS_OPERAND | {"WORD"}
_VALUE_NEXT: Final = STARTS_OPERAND | {"LETTER", "SPOKEN_ROOT", "BAR"}
_VALUE_OR_SIGN: Final = _VALUE_NEXT | SIGNS
_AFTER_FUNCTION: Final = _VALUE_NEXT | {"UNDERSCORE", "POWER", "SUPERSCRIPT"}
_SPOKEN = {"PLUS": "PLUS", "MINUS": "MINUS", "TIMES": "TIMES", "DIVIDE": "DIVIDE", "POWER": "POWER"}
_SPOKEN |= {"REMAINDER": "REMAINDER", "RELATION": "RELATION"}
_BEFORE_AMOUNT: Final = ARTICLES | {"another", "extra", "additional"}
_OWN_COMMANDS: Final = (
    "# star bigstar oplus otimes odot diamond Diamond diamondsuit clubsuit spadesuit heartsuit Join bowtie nabla"
)
_OWN_OPERATORS: Final = {symbol: symbol for symbol in OWN_OPERATORS} | {
    f"\\{name}": symbol for name, symbol in zip(_OWN_COMMANDS.split(), "#⋆★⊕⊗⊙⋄◇♦♣♠♥⋈⋈∇", strict=True)
}
_MONEY_SCALES: Final = {"M": "million", "B": "billion", "bn": "billion", "K": "thousand"}
_PERIODS: Final = frozenset({"second", "minute", "hour", "day", "night", "week", "month", "year"})
_USUAL_VARIABLES: Final = frozenset("abckmnxyz")
_NAMED_FUNCTIONS: Final = frozenset({"abs", "floor", "ceil", "max", "min", "sec", "det"})
_ENDS_CLAUSE: Final = frozenset({"NEWLINE", "PERIOD", "COMMA", "STOP", "PROSE", "WORD", "ARROW"})
_ADDS_OR_MULTIPLIES: Final = frozenset({"PLUS", "MINUS", "TIMES"})
_SETTLED_IN_MATH: Final = frozenset({"TIMES", "MINUS", "PERIOD"})
_SETTLED: Final = frozenset({"NUMBER", "RELATION", "PLUS", "OPEN", "CLOSE", "COMMA", "PROSE", "FRACTION", "DIVIDE"})
_ALONE: Final = [
    (re.compile(before), re.compile(after))
    for before, after in (
        (r"(?<![\w\\'{/])(?<![\d)] )", r" ?(?:[-+=^<>]\W?[\w(\\]|\*|\\\)|\\cdot|\\times)"),
        (r"(?<=[-+=*] |\\\()|(?<=[+=*$|])|(?<=\\\( )|(?<=for |[Ll]et )", r"(?![\w('’.]| \(| [a-z]{3})"),
    )
]
"""What stands before and after a letter that is alone in a calculation."""


class Usage:
    """How a text uses its letters. The `m` of `5 m` is a unit unless `m` also stands alone in a calculation."""

    def __init__(self, text: str, dialect: Dialect = FREE_FORM) -> None:
        self._text, self.dialect = text, dialect
        self.has_calculus = speaks_of_calculus(text)
        self._known = dict.fromkeys(dialect.variables, True) | dict.fromkeys(dialect.functions, False)

    def is_applied(self, letter: str) -> bool:
        if (key := f"{letter}(") not in self._known:
            self._known[key] = key in self._text
        return self._known[key]

    def is_defined(self, letter: str) -> bool:
        """As a function, by `q(x) =`."""
        if (key := f"{letter}(x)") not in self._known:
            self._known[key] = any(f"{letter}({name}) =" in self._text for name in "xtn" if name != letter)
        return self._known[key]

    def is_variable(self, letter: str) -> bool:
        if letter not in self._known:
            self._known[letter] = len(self._known) < 200 and self._stands_alone(letter)
        return self._known[letter]

    def _stands_alone(self, letter: str) -> bool:
        text, at = self._text, -1
        while (at := text.find(letter, at + 1)) >= 0:
            end = at + len(letter)
            if text[end : end + 1].isalpha():
                continue
            if any(before.match(text, at) and after.match(text, end) for before, after in _ALONE):
                return True
            # No times sign stands before a plus or a power, so 4x(3x + 5) is algebra.
            if letter == "x" and text[at - 1 : at].isdecimal() and text.startswith((" - ", " + ", "^", "²"), end):
                return True
        return False


def assign_roles(pieces: list[Piece], usage: Usage) -> list[Piece]:
    """The pieces with their final terminals, and without the line breaks that fall inside a calculation."""
    return _Roles(pieces, usage).assign()


class _Roles:
    def __init__(self, pieces: list[Piece], usage: Usage) -> None:
        self.pieces = [*pieces, EDGE, EDGE, EDGE]
        self.usage = usage
        self.done = [EDGE, EDGE]
        self.index = 0
        self.open_bars = 0

    def assign(self) -> list[Piece]:
        pieces, done = self.pieces, self.done
        end = len(pieces) - 3
        while self.index < end:
            piece = pieces[self.index]
            self.index += 1
            kind = piece.kind
            if not piece.math and piece.text[:1] >= "\u3040" and _is_chinese_prose(piece, done[-1], pieces[self.index]):
                piece.kind = "PROSE"
                done.append(piece)
            elif (
                kind in _SETTLED
                or (piece.math and kind in _SETTLED_IN_MATH)
                or (kind == "STOP" and piece.text not in _OWN_OPERATORS)
                or (kind == "WORD" and len(piece.text) > 3 and piece.text not in _NAMED_FUNCTIONS)
            ):
                done.append(piece)
            elif kind == "NEWLINE":
                done += [piece] if self._breaks_line(done[-1]) else []
            elif role := self._role(piece, done[-1], pieces[self.index]):
                piece.kind = role
                done.append(piece)
        return done[2:]

    def _role(self, piece: Piece, before: Piece, after: Piece) -> str | None:
        """The terminal for a piece, or None to drop it."""
        between = before.kind in ENDS_OPERAND and after.kind in _VALUE_OR_SIGN
        match piece.kind:
            case "WORD":
                return self._short_word(piece, before, after)
            case "LETTER":
                return self._letter(piece, before, after)
            case "NAME":
                return self._name(piece, after)
            case "TIMES" if piece.text == "*" and not piece.math:
                return self._star(piece, before, after)
            case "MINUS" if before.text.lower() in MULTIPLIERS and piece.spaced and not after.spaced:
                self.done.append(Piece("TIMES", "×", piece.start, piece.start, piece.math))  # twice -4
            case "MINUS" if before.text == "." and not piece.math and piece.spaced and after.spaced:
                return "STOP"  # A bullet in a list that has lost its line breaks.
            case "MINUS" if not piece.math and not piece.spaced and not after.spaced:
                return self._dash(before, after)
            case "SLASH" if not piece.spaced and not after.spaced:
                return "TIGHT_SLASH"
            case "COLON" if between and self._is_ratio(piece, before, after):
                return "RATIO"
            case "PERCENT" if between and piece.spaced and not piece.text.isalpha() and after.kind == "NUMBER":
                return "MOD"
            case "FACTORIAL":
                return self._bang(piece, before, after)
            case "MOD" if before.text == "(" and self.done[-2].kind in ENDS_OPERAND and after.kind in _VALUE_NEXT:
                self.done.insert(-1, before.as_kind("MODULUS"))  # (mod 5)
                return None
            case "PERIOD" if before.kind == "WORD" and after.kind in ("PLUS", "RELATION", "SLASH", "DIVIDE"):
                return None  # 3 lbs. + 2 lbs.
            case "STOP" if piece.text == "#" and self._is_result_in_comment(before, after):
                piece.text = "="
                return "RELATION"
            case "STOP" | "UNKNOWN" if between and piece.text in _OWN_OPERATORS:
                if piece.math or piece.spaced == after.spaced:
                    return self._own(piece)
            case "BAR" if between and not self.open_bars and not self.usage.dialect.exact and self._stands_alone(piece):
                piece.text = "∣"
                return "RELATION"
            case "BAR":
                return self._bar(before)
            case "CURRENCY" if not piece.spaced and before.kind == "NUMBER" and after.kind != "NUMBER":
                return "WORD"  # 200$
            case "TILDE":
                return self._tilde(piece, before, after)
            case "AT":
                priced = after.kind == "CURRENCY" or (before.kind == "WORD" and after.kind == "NUMBER")
                return (
                    "TIMES" if priced and before.kind in _BEFORE_OPERATOR else self._own(piece) if between else "STOP"
                )
            case "ALIGN":
                return "STOP" if between and after.kind not in SIGNS else None
            case "ELLIPSIS" if "_" in before.text and not piece.spaced and not after.spaced and after.kind == "NAME":
                return "ELLIPSIS"  # a₁a₂…aₙ
            case "ELLIPSIS" if not piece.math and before.kind not in INFIX | {"COMMA"} and after.kind not in OPERATORS:
                return "STOP"
            case "ELLIPSIS" if before.kind == "STOP" and after.kind not in INFIX | {"COMMA"}:
                return "STOP"  # It leads to an equation's label.
            case "UNDERSCORE" if before.kind not in ENDS_OPERAND | {"FUNCTION", "ITERATED", "UNKNOWN"} or after.spaced:
                return None  # _emphasis_
            case "MOD" | "FUNCTION" if piece.text.isalpha() and after.kind not in _AFTER_FUNCTION:
                return "WORD"
            case "FUNCTION" if piece.text == "log" and after.kind == "NUMBER" and not after.spaced:
                if self.pieces[self.index + 1].kind in ("OPEN", "NUMBER"):  # log2(8)
                    self.done.append(piece.as_kind("FUNCTION"))
                    return "UNDERSCORE"
            case "SUPERSCRIPT" | "PERCENT" if piece.text.isalpha() and before.kind not in ENDS_OPERAND:
                return "WORD"
            case "SPOKEN_ROOT":
                return "ROOT" if after.kind in _VALUE_NEXT else "WORD"
            case kind if kind.startswith("SPOKEN_") and kind != "SPOKEN_RESULT":
                return self._spoken(piece, before, after)
        return piece.kind

    def _own(self, piece: Piece) -> str:
        if self.usage.dialect.exact:
            return "UNKNOWN"
        piece.text = _OWN_OPERATORS[piece.text]
        return "OWN"

    def _is_result_in_comment(self, before: Piece, after: Piece) -> bool:
        """`total = a * b  # 646`"""
        ends_line = self.pieces[self.index + 1].kind in ("NEWLINE", "STOP")
        in_assignment = any(piece.kind == "RELATION" for piece in self.done[-20:])
        return (
            after.kind == "NUMBER" and after.spaced and before.kind in _BEFORE_OPERATOR and ends_line and in_assignment
        )

    def _is_ratio(self, colon: Piece, before: Piece, after: Piece) -> bool:
        """`3:4` and `3 : 4`, but not `Day 3 : 4 × 5`, nor a colon between two stretches of mathematics."""
        if not before.math == colon.math == after.math or (not self.usage.dialect.exact and self._heads_a_claim()):
            return False
        if colon.math:
            return True
        lead = self.done[-2]
        numbers_a_line = colon.spaced and lead.kind == "WORD" and lead.text not in CONNECTIVES | {"ratio", "of"}
        return colon.spaced == after.spaced and before.kind == "NUMBER" and not numbers_a_line

    def _heads_a_claim(self) -> bool:
        """Whether a whole claim follows a colon, as in `n = 9:168*9 = 1512`. A ratio is equated to a ratio."""
        kinds = []
        for piece in self.pieces[self.index : self.index + 60]:
            if piece.kind in _ENDS_CLAUSE:
                break
            kinds.append(piece.kind)
        if "RELATION" not in kinds or "COLON" in kinds:
            return False
        side = kinds[: kinds.index("RELATION")]
        after_a_value = self.done[-2].kind == "RELATION" and self.done[-1].kind == "NUMBER"
        return not _ADDS_OR_MULTIPLIES.isdisjoint(side[1:]) or (after_a_value and side != ["NUMBER"])

    def _dash(self, before: Piece, after: Piece) -> str | None:
        """A dash without spaces is a hyphen in `30-minute` and `3-for-2`, and a range in `pages 14-45`."""
        following, result = self.pieces[self.index + 1 : self.index + 3]
        if before.kind == following.kind == "DEGREES":
            ahead = self.pieces[self.index : self.index + 7]
            ends_in = next((each.kind for each in ahead if each.kind not in ("NUMBER", "DEGREES", "MINUS")), "")
            return "STOP" if ends_in == "WORD" else "MINUS"  # a 30°-60°-90° triangle
        if after.kind == "WORD":
            return None if len(after.text) > 2 and before.kind in ("NUMBER", "WORD") else "MINUS"
        if after.kind != "NUMBER" or following.kind in OPERATORS | {"CLOSE"}:
            return "MINUS"
        if before.kind == "WORD":
            return "MINUS" if following.kind == "RELATION" or len(before.text) < 3 else None
        ends = [int(each.text) for each in (before, after) if each.text.isdecimal() and len(each.text) < 6]
        lead = self.done[-2]
        listed = lead.kind in ("COMMA", "STOP") and len(ends) == 2 and ends[0] < ends[1]
        describes = following.kind == "WORD" and (lead.text.lower() in ARTICLES or listed)  # a 9-5 shift
        if len(ends) < 2 or not (describes or (ends[0] < ends[1] and lead.kind in ("WORD", "SPOKEN_RESULT"))):
            return "MINUS"
        subtracts = result.kind == "MINUS" or result.text == str(ends[1] - ends[0]) or lead.text in CONNECTIVES
        if following.kind in ("RELATION", "SPOKEN_RESULT") and subtracts:
            return "MINUS"
        before.kind, before.text, before.end = "WORD", f"{before.text}-{after.text}", after.end
        self.index += 1
        return None

    def _breaks_line(self, before: Piece) -> bool:
        """False where a calculation goes on across the line break."""
        self.open_bars = 0
        while self.pieces[self.index].kind in ("NEWLINE", "ALIGN") or self.pieces[self.index].text == "\\quad":
            self.index += 1
        after = self.pieces[self.index]
        if after.kind == "RELATION" and before.kind in _BEFORE_OPERATOR:
            return False
        if after.text == "[" and before.kind == "COMMA" and self.done[-2].text == "]" and not self.usage.dialect.exact:
            return False  # The next row of a matrix.
        if after.kind == "BEGIN_MATRIX" and before.kind == "END_MATRIX" and after.math == before.math:
            return self.pieces[self.index - 1].text != "\n"
        if after.kind in OPERATORS and before.kind in ENDS_OPERAND and after.math and after.math == before.math:
            return after.kind == "MINUS" and self.pieces[self.index - 1].text != "\\quad"
        dangling = before.kind in INFIX and before.text not in ("*", "-", "–") and not before.text[0].isalpha()
        if dangling and after.kind in _VALUE_OR_SIGN:
            after.spaced = True
            return False
        return True

    def _short_word(self, piece: Piece, before: Piece, after: Piece) -> str | None:
        word = piece.text
        if before.kind == "NUMBER" and (role := self._after_number(piece, after)):
            return role
        if after.kind == "OPEN" and not after.spaced and word in _NAMED_FUNCTIONS:
            return "FUNCTION"
        in_calculation = before.kind in INFIX or after.kind in INFIX or (before.kind == "NUMBER" and not piece.spaced)
        if len(word) > 3 or not in_calculation or not word.isascii() or not word.isalpha():
            return "WORD"
        if word.isupper():
            return "WORD" if (before.kind == "NUMBER" and piece.spaced) or word.lower() in SHORT_WORDS else "NAME"
        letters = word.islower() and word not in SHORT_WORDS and (len(word) == 2 or word in ("xyz", "abc", "lwh"))
        if not letters or piece.end - piece.start != len(word):
            return "WORD"
        for offset, letter in enumerate(word):
            at = piece.start + offset
            self.done.append(Piece("NAME", letter, at, at + 1, 0, piece.spaced and not offset))
        return None

    def _after_number(self, piece: Piece, after: Piece) -> str | None:
        if piece.text == "in" and (
            after.text == "and" or after.kind in ("PERIOD", "COMMA", "NEWLINE", "CLOSE", "RELATION")
        ):
            piece.text = "inches"
        if (
            piece.text in _MONEY_SCALES
            and self.done[-2].kind == "CURRENCY"
            and (not piece.spaced or piece.text == "bn")
        ):
            piece.text = _MONEY_SCALES[piece.text]
            return "WORD"
        if piece.text == "to" and after.kind == "NUMBER" and any(each.text == "ratio" for each in self.done[-10:]):
            return "RATIO" if self.done[-2].text not in ("from", "of") else None
        return None

    def _letter(self, piece: Piece, before: Piece, after: Piece) -> str:
        letter = piece.text
        if before.kind == "NUMBER" and letter != "m" and (role := self._after_number(piece, after)):
            return role
        if letter in "xb" and before.text == "0" and not piece.spaced and not after.spaced and after.kind == "NUMBER":
            return "UNKNOWN"  # 0x10
        if letter in "xX" and self._is_times(piece, before, after):
            return "TIMES"
        if letter in "Rr" and before.kind == "NUMBER" and after.kind == "NUMBER":
            return "REMAINDER"
        if not piece.math:
            if letter in "aAI" and _is_article(piece, before, after):
                return "WORD"
            following = self.pieces[self.index + 1]
            if after.kind == "PERIOD" and following.kind == "LETTER" and not following.spaced:
                return "WORD"  # i.e.
            if after.kind == "MINUS" and not after.spaced and following.kind == "WORD" and len(following.text) > 3:
                return "WORD"  # x-axis
            per_unit = before.kind == "TIGHT_SLASH" and self.done[-2].kind == "WORD"
            in_text = piece.end - piece.start > 6
            follows_number = (
                before.kind == "NUMBER"
                or (before.text == ")" and piece.spaced)
                or (in_text and before.kind in ENDS_OPERAND)
            )
            if per_unit and is_measure(self.done[-2].text) and is_measure(letter):
                return "WORD"
            if (follows_number or per_unit) and (in_text or self._is_unit(piece, after)):
                return "WORD"
        if after.kind == "NUMBER" and not after.spaced and after.text.isdecimal() and len(after.text) < 3:
            piece.text, piece.end = f"{letter}_{after.text}", after.end  # x1
            self.index += 1
        return self._name(piece, self.pieces[self.index])

    def _is_unit(self, piece: Piece, after: Piece) -> bool:
        algebraic = not piece.spaced and (after.kind in ("POWER", "OPEN") or after.text == "*")
        may_be_unit = piece.text in UNIT_LETTERS and not self.usage.dialect.exact
        return may_be_unit and not algebraic and not self.usage.is_variable(piece.text)

    def _is_times(self, piece: Piece, before: Piece, after: Piece) -> bool:
        labelled = before.kind == "WORD" and before.text.lower() not in CLAUSE_WORDS | ARTICLES
        if before.kind not in ENDS_OPERAND and not labelled:
            return False
        if after.kind in ("NUMBER", "CURRENCY"):
            return piece.spaced or before.kind != "WORD"
        spaced = piece.spaced and after.spaced and not piece.math
        if after.kind == "OPEN":
            return spaced or not (piece.math or self.usage.is_variable(piece.text))
        if after.kind in ("FRACTION", "CONSTANT", "ROOT", "LETTER"):
            return spaced and not labelled
        worded = after.kind == "WORD" and after.text.lower() not in CLAUSE_WORDS
        return spaced and worded and not self.usage.is_variable(piece.text)

    def _name(self, piece: Piece, after: Piece) -> str:
        """Before a bracket, a name is a function unless the text also computes with it."""
        if (
            piece.text in ("f", "g")
            and after.kind == "POWER"
            and not self.usage.dialect.variables
            and self.usage.is_applied(piece.text)
        ):
            return "FUNCTION"
        if after.text != "(" or after.spaced or piece.text in _USUAL_VARIABLES | self.usage.dialect.variables:
            return "NAME"
        if self.done[-1].kind == "POWER" and piece.text not in "fg":
            return "NAME"  # q^t(1 + q)
        inner, beyond = self.pieces[self.index + 1 : self.index + 3]
        if self.usage.dialect.exact and inner.text == piece.text and beyond.kind in SIGNS:
            return "NAME"  # u(u - 4)
        is_function = piece.text in "fg" or "'" in piece.text or not self.usage.is_variable(piece.text)
        is_function = is_function or (not self.usage.dialect.exact and self.usage.is_defined(piece.text))
        return "FUNCTION" if is_function and "_" not in piece.text else "NAME"

    def _star(self, piece: Piece, before: Piece, after: Piece) -> str | None:
        """A lone star is Markdown emphasis when it clings to a word on one side only."""
        if piece.spaced and after.spaced and before.kind in OPERATORS:
            return "TIMES"
        if piece.spaced == after.spaced and before.kind in _BEFORE_OPERATOR:
            return "TIMES" if after.kind in _VALUE_NEXT | SIGNS | {"WORD", "UNKNOWN"} else None
        return "TIMES" if before.kind in ENDS_OPERAND and after.kind in _VALUE_NEXT else None

    def _bang(self, piece: Piece, before: Piece, after: Piece) -> str:
        if piece.spaced or before.kind not in ENDS_OPERAND:
            return "STOP"
        return "FACTORIAL" if piece.math or after.kind in INFIX | {"CLOSE"} or not after.spaced else "EXCLAMATION"

    def _stands_alone(self, bar: Piece) -> bool:
        """A bar between operands that has no partner in its clause, nor a table's before it, says "divides"."""
        for piece in self.pieces[self.index : self.index + 60]:
            if piece.kind == "BAR":
                return False
            if piece.kind in _ENDS_CLAUSE or piece.math != bar.math:
                break
        return bar.text == "|" and not any(piece.text == "|" for piece in self.done[-12:])

    def _bar(self, before: Piece) -> str:
        if self.open_bars and before.kind in _BEFORE_OPERATOR:
            self.open_bars -= 1
            return "CLOSE"
        self.open_bars += 1
        return "OPEN"

    def _tilde(self, piece: Piece, before: Piece, after: Piece) -> str | None:
        if piece.math or after.kind not in STARTS_AMOUNT:
            return None
        if before.kind == "RELATION":
            before.text = "≈" if before.text == "=" else before.text
        elif before.kind in ENDS_OPERAND and piece.spaced == after.spaced:
            piece.text = "≈"
            return "RELATION"
        return None

    def _spoken(self, piece: Piece, before: Piece, after: Piece) -> str:
        kind = _SPOKEN[piece.kind.removeprefix("SPOKEN_")]
        ahead = self.index
        while ahead < self.index + 3 and self.pieces[ahead].text in _BEFORE_AMOUNT and not self.pieces[ahead].math:
            ahead += 1
        value = self.pieces[ahead]
        value_next = value.kind in (STARTS_AMOUNT if ahead > self.index else _VALUE_NEXT | SIGNS)
        if value.kind == "LETTER" and value.text == "a" and not value.math and self.pieces[ahead + 1].kind == "WORD":
            value_next = False
        if piece.text == "negative":
            return "MINUS" if after.kind == "NUMBER" and before.kind != "NUMBER" else "WORD"
        if kind == "RELATION":
            value_next = value_next or after.kind == "SPOKEN_MINUS"
        if kind == "TIMES" and value.kind == "OPEN" and self.pieces[ahead + 2].kind == "CLOSE":
            value_next = False  # "goes into 34 four times (28)"
        if not value_next:
            return "WORD"
        if before.kind == "COMMA" and kind == "REMAINDER":
            self.done.pop()
            return kind if self.done[-1].kind == "NUMBER" else self._restored(before)
        if kind == "RELATION" and before.kind == "WORD":
            return "SPOKEN_RESULT"  # "the cost of 3 apples equals 6" is prose unless a calculation precedes it
        if piece.text == "out of" and before.kind == value.kind == "NUMBER":
            return "TIGHT_SLASH"
        if piece.text == "over" and self._spans_a_time():
            return "WORD"
        if piece.text in ("over", "out of") or kind == "REMAINDER":
            return kind if before.kind in ("NUMBER", "CLOSE") else "WORD"
        if kind == "RELATION":
            return kind if before.kind in ENDS_OPERAND else "SPOKEN_RESULT"
        return kind if self._amount_before() else "WORD"

    def _spans_a_time(self) -> bool:
        """ "$120 over two days" is an amount and its period, unless a rate is said to come of it."""
        ahead = [each.text for each in self.pieces[self.index : self.index + 5]]
        at = next((at for at, word in enumerate(ahead[:4]) if word.removesuffix("s") in _PERIODS), None)
        return at is not None and ahead[at + 1 : at + 2] not in (["is"], ["="], ["gives"], ["equals"])

    def _restored(self, comma: Piece) -> str:
        self.done.append(comma.as_kind("COMMA"))
        return "WORD"

    def _amount_before(self) -> bool:
        """Whether an operand, with at most a short label, comes just before."""
        for piece in self.done[:-6:-1]:
            if piece.kind != "WORD" or piece.text.lower() in CLAUSE_WORDS:
                return piece.kind in ENDS_OPERAND
        return False


def _is_chinese_prose(piece: Piece, before: Piece, after: Piece) -> bool:
    """Chinese has no spaces, so a word beside LaTeX is a whole clause, and a wide bracket there holds a remark."""
    if piece.kind == "WORD":
        return bool(before.math or after.math) and piece.text[0] not in "万亿"
    inner = after if piece.text == "（" else before
    is_prose = inner.kind in ("WORD", "PROSE", "STOP", "RELATION") or bool(inner.math)
    return piece.text in ("（", "）") and (is_prose or (before.kind in ("WORD", "PROSE") and before.text >= "\u3040"))


def _is_article(piece: Piece, before: Piece, after: Piece) -> bool:
    if piece.text == "I":
        return piece.spaced and after.kind not in INFIX | {"CLOSE"} and before.kind not in INFIX
    if not after.spaced or (not piece.spaced and before.kind == "NUMBER"):
        return False
    if after.kind in ("NUMBER", "CURRENCY"):
        return True
    return after.kind == "WORD" and after.text.lower() not in CLAUSE_WORDS and after.text not in ("by", "in", "to")

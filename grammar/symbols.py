"""Settles the notation of the exact tasks, where the problem says what the letters are: `lambda_1`, `Σ λᵢ`, `f ∘ g`.

It runs before the general roles are assigned, and leaves them less to guess.
"""

import re

from .dialect import Dialect
from .lexemes import GREEK_WORDS
from .lexer import lex
from .roles import EDGE
from .tokens import CLOSERS, ENDS_OPERAND, INFIX, OPENERS, SIGNS, STARTS_AMOUNT, Piece
from .words import CLAUSE_WORDS, PREPOSITIONS, SHORT_WORDS

_NAMES = ("LETTER", "NAME")
_SPELLINGS = dict.fromkeys(("‖", "\\lVert", "\\rVert", "\\Vert"), ("BAR", "|"))
_SPELLINGS |= dict.fromkeys(("←", "\\leftarrow", "\\gets", "↦", "\\mapsto", "\\leftrightarrow"), ("ARROW", "↔"))
_SUMS = ("Σ", "Sigma", "∑", "\\sum", "sum")
_ENGLISH = SHORT_WORDS | CLAUSE_WORDS | PREPOSITIONS | {"add", "all", "can", "the", "new", "net", "sum", "not"}
_IN_SUBJECT = (ENDS_OPERAND | INFIX | OPENERS | {"LETTER", "FUNCTION", "FRACTION", "BAR"}) - {"RELATION"}
_QUALIFIES = frozenset({"more", "less", "times", "units", "unit", "away", "greater", "above", "below", "short", "of"})
_TAG = re.compile(r"\((?:[0-9]{1,2}[a-c]?|[A-E*]|i{1,3}|iv|I{1,3}|IV)['′]?\)")
_SLOPE = re.compile(r"[Ss]lope(?:(?: of(?: line| segment)?)?[ _]([A-D]{2})\b|\(([A-D]{2})\))")
_ENTRY = r"[-−]?[0-9]++(?:[./][0-9]++)?"
_PLAIN_ROW = rf"\[ *+{_ENTRY}(?:(?: ++(?:[|:] *+)?|\| *+){_ENTRY})++ *+\]"
_PLAIN_MATRIX = re.compile(rf"{_PLAIN_ROW}(?:[ \r]*+\n\s*+{_PLAIN_ROW})*+")
_CITES = frozenset({"equation", "equations", "eq", "from", "into", "in", "and", "to", "of", "with", "by", "satisfy"})
_MARGIN = 8
_REACH = 400
"""Pieces within which a bracket must close."""


def settle_symbols(pieces: list[Piece], text: str, dialect: Dialect) -> list[Piece]:
    return _Symbols(pieces, text, dialect).settle()


class _Symbols:
    def __init__(self, pieces: list[Piece], text: str, dialect: Dialect) -> None:
        self.pieces, self.text, self.dialect = [*pieces, *[EDGE] * _MARGIN], text, dialect
        self.done = [EDGE] * _MARGIN
        self.index = 0
        self.brackets: list[str] = []

    def settle(self) -> list[Piece]:
        while self.index < len(self.pieces) - _MARGIN:
            piece = self.pieces[self.index]
            self.index += 1
            if piece.text in _SPELLINGS:
                piece.kind, piece.text = _SPELLINGS[piece.text]
            settled = self._settled(piece, self.done[-1], self.pieces[self.index])
            for each in [piece] if settled is None else settled:
                self._add(each)
        return self.done[_MARGIN:]

    def _add(self, piece: Piece) -> None:
        self.done.append(piece)
        if piece.kind == "OPEN":
            self.brackets.append(piece.text[-1])
        elif piece.kind == "CLOSE" and self.brackets:
            self.brackets.pop()
        elif piece.kind == "PERIOD":
            self.brackets.clear()

    def _settled(self, piece: Piece, before: Piece, after: Piece) -> list[Piece] | None:
        """What stands for a piece and for any that were taken with it; None to keep it."""
        kind, in_braces = piece.kind, self.brackets[-1:] == ["{"] and before.kind in ("OPEN", "COMMA")
        if piece.text.partition("_")[0] in _SUMS:
            return self._sum(piece, after)
        if kind == "WORD" and piece.text.lower() in GREEK_WORDS:
            return [self._indexed(piece, piece.text.lower())]
        if kind in _NAMES:
            return self._name(piece, before, after)
        if kind == "WORD":
            return self._word(piece, before, after)
        if kind == "BAR" and after.kind == "BAR" and not after.spaced and piece.text == after.text == "|":
            return [self._through(piece, 1)]
        if kind == "NUMBER" and after.kind == "COLON" and in_braces:
            self.index += 1
            return [piece, _like(after, "KEY")]
        if kind == "CLOCK" and in_braces:
            return _split(piece, ":", "KEY")
        if kind == "NUMBER" and "," in piece.text and self.brackets and self.dialect.vectors:
            is_entry = before.kind != "PLUS" and after.kind != "PLUS" and self.brackets[-1] != "{"
            return _split(piece, ",", "COMMA") if is_entry and re.fullmatch("[0-9,]+", piece.text) else None
        if kind == "OPEN":
            return self._bracket(piece, before, after)
        if kind == "ARROW" and before.kind == "NUMBER" and self._is_lone_negative():
            piece.kind = "STOP"  # 10 → -22 → -57 is a list of results, and no running total.
        if kind == "SUPERSCRIPT" and piece.text.isalpha():
            self._bracket_the_last_number()
        elif kind in ("SPOKEN_RESULT", "COLON") and self._equates(piece):
            piece.kind = "RELATION"
        return None

    def _through(self, piece: Piece, count: int) -> Piece:
        """The piece, stretched over those after it."""
        self.index += count
        piece.end = self.pieces[self.index - 1].end
        return piece

    def _indexed(self, piece: Piece, stem: str) -> Piece:
        """`lambda_1`, `lambda1`, `V12`."""
        first, second, _, fourth = self.pieces[self.index : self.index + 4]
        braced = second.text == "{" and fourth.text == "}"
        count = 0 if first.spaced else 1 if first.kind != "UNDERSCORE" else 4 if braced else 2
        index = self.pieces[self.index + count - 1 - (count == 4)].text
        is_index = count and re.fullmatch("[0-9]{1,5}" if count == 1 else "[0-9]{1,5}|[a-z]", index)
        piece.kind, piece.text = "NAME", f"{stem}_{index}" if is_index else stem
        return self._through(piece, count) if is_index else piece

    def _name(self, piece: Piece, before: Piece, after: Piece) -> list[Piece] | None:
        times = piece.text in "xX" and before.kind == "NUMBER" and "x" not in self.dialect.variables
        if piece.text == "Δ" and after.kind in _NAMES and not after.spaced:
            piece.text += after.text
            return [self._through(piece, 1)]
        if len(piece.text) == 1 and after.kind == "NUMBER" and not after.spaced and not times and not piece.math:
            piece = self._indexed(piece, piece.text)
        after = self.pieces[self.index]
        if piece.text in self.dialect.functions:
            while after.text in ("∘", "\\circ", "o") and self.pieces[self.index + 1].kind in _NAMES:
                self.index += 2
                inner = self.pieces[self.index - 1]
                inner = inner if "_" in inner.text else self._indexed(inner, inner.text)
                piece.text, piece.end, after = f"{piece.text}∘{inner.text}", inner.end, self.pieces[self.index]
            if "∘" in piece.text and before.text == "(" and after.text == ")":
                piece.start, piece.spaced = self.done.pop().start, before.spaced
                self.brackets[-1:] = []
                after = self._through(piece, 1) and self.pieces[self.index]
            if after.kind == "OPEN" and after.text in "([":
                piece.kind = "FUNCTION"
        elif piece.text in self.dialect.variables and piece.kind == "LETTER":
            multiplies = piece.text == "x" and before.kind in ENDS_OPERAND and piece.spaced and after.spaced
            is_article = piece.text in "aAI" and before.kind not in INFIX and after.kind in ("WORD", "NUMBER")
            following = self.pieces[self.index + 1]
            hyphenated = after.text == "-" and not after.spaced and following.kind == "WORD" and len(following.text) > 2
            if not (is_article and after.spaced) and not multiplies and not hyphenated:
                piece.kind = "NAME"
        return [piece]

    def _word(self, piece: Piece, before: Piece, after: Piece) -> list[Piece] | None:
        word, variables = piece.text, self.dialect.variables
        if word.lower() == "square" and after.text == "of":
            return self._square_of(piece)
        if word.lower() == "slope" and (slope := _SLOPE.match(self.text, piece.start)):
            count = next(at for at in range(8) if not 0 <= self.pieces[self.index + at].start < slope.end())
            piece.kind, piece.text = "NAME", f"m_{slope[1] or slope[2]}"
            return [self._through(piece, count)]
        if self.dialect.vectors and (word in ("dx", "dy", "dz") or re.fullmatch("[A-D]{2}", word)):
            return [self._indexed(piece, word)]
        strangers = sum(letter not in variables for letter in word)
        if strangers > (len(word) == 2) or len(set(word)) < len(word) or piece.end - piece.start != len(word):
            return None
        clings = (before.kind in ("NUMBER", "CLOSE") and not piece.spaced) or (
            after.kind in ("OPEN", "SUPERSCRIPT") and not after.spaced
        )
        bracketed = before.kind == "OPEN" and after.kind == "CLOSE" and self.done[-2].kind != "WORD"
        operated = bracketed or before.kind in INFIX or after.kind in INFIX or (piece.math and not strangers)
        if not (clings or operated) or (
            word.lower() in _ENGLISH and (strangers or after.kind in ("WORD", *STARTS_AMOUNT))
        ):
            return None
        return [
            Piece("NAME", letter, at, at + 1, piece.math, piece.spaced and at == piece.start)
            for at, letter in enumerate(word, piece.start)
        ]

    def _sum(self, piece: Piece, after: Piece) -> list[Piece] | None:
        """A Σ with no bounds ranges over every index."""
        ahead = [each.text for each in self.pieces[self.index : self.index + 4]]
        if ahead[0] == "_" and ahead[1] == "{" and ahead[3] != "}":
            piece.kind, piece.text = "ITERATED", "∑"
            return None
        skipped = 0 if ahead[0] != "_" else 4 if ahead[1] == "{" else 2
        if piece.text == "sum" and not skipped and (after.text != "(" or after.spaced):
            return None
        piece.kind = "SUM_ALL"
        return [self._through(piece, skipped) if skipped else piece]

    def _bracket(self, piece: Piece, before: Piece, after: Piece) -> list[Piece] | None:
        closing = self.pieces[self.index + 1]
        if piece.text == "[" and before.text == ")" and not piece.spaced and closing.text == "]":  # (B - A)[5]
            self.index += 2
            after.end = closing.end
            return [_like(piece, "UNDERSCORE"), after]
        if self.dialect.vectors and not piece.math and (rows := _PLAIN_MATRIX.match(self.text, piece.start)):
            while 0 <= self.pieces[self.index].start < rows.end():
                self.index += 1
            return _matrix(rows)
        tag = _TAG.match(self.text, piece.start)
        if tag is None or before.kind in INFIX or before.kind in OPENERS or not piece.spaced:
            return None
        last = next(at for at in range(self.index, self.index + 8) if not 0 <= self.pieces[at].start < tag.end())
        following = self.pieces[last]
        stands_apart = self.text[max(0, piece.start - 2) : piece.start].isspace() or before.kind == "ELLIPSIS"
        closes_line = following.kind in ("NEWLINE", "STOP", "PERIOD", "COMMA") and before.kind not in _NAMES
        opens_line = before.kind in ("NEWLINE", "STOP") and following.spaced and tag[0][1].isalpha()
        if opens_line:
            self.index = last
            return [Piece("STOP", "", piece.start, piece.start)]
        if before.text.lower() in _CITES or following.kind == "COLON" or closes_line or stands_apart:
            if following.kind in INFIX and following.kind != "RELATION" and before.kind != "WORD":
                return None
            self.index = last
            if before.kind == "ELLIPSIS":
                self.done.pop()
            return [Piece("STOP", "", piece.start, piece.start)]
        return None

    def _is_lone_negative(self) -> bool:
        sign = -4 if self.done[-2].kind == "SLASH" else -2
        return self.done[sign].kind == "MINUS" and self.done[sign - 1].kind not in ENDS_OPERAND | INFIX

    def _bracket_the_last_number(self) -> None:
        """ "-2/7 squared" squares the whole fraction, sign and all."""
        kinds = [piece.kind for piece in self.done[-5:]]
        length = 3 if kinds[-3:] == ["NUMBER", "SLASH", "NUMBER"] else 1 if kinds[-1] == "NUMBER" else 0
        if length and kinds[-length - 1] == "MINUS" and kinds[-length - 2] not in ENDS_OPERAND:
            length += 1
        if length > 1:
            first, last = self.done[-length], self.done[-1]
            self.done.insert(-length, Piece("OPEN", "(", first.start, first.start, first.math))
            self.done.append(Piece("CLOSE", ")", last.end, last.end, last.math, spaced=False))

    def _square_of(self, piece: Piece) -> list[Piece] | None:
        """ "The square of -2/7 is 4/49"."""
        ahead = self.pieces[self.index + 1 : self.index + 6]
        length = next((at for at, each in enumerate(ahead) if each.kind not in ("NUMBER", "SLASH", "MINUS")), 0)
        if not length or ahead[length].kind not in ("SPOKEN_RESULT", "SPOKEN_RELATION", "RELATION"):
            return None
        self.index += length + 1
        end = ahead[length - 1].end
        closing = [Piece("CLOSE", ")", end, end, spaced=False), Piece("SUPERSCRIPT", "²", end, end, spaced=False)]
        return [Piece("OPEN", "(", piece.start, piece.start), *ahead[:length], *closing]

    def _equates(self, piece: Piece) -> bool:
        """Whether "is" or a colon gives the value of what stands before it: "λ₃ is 5/8", "B - A: (1, 2)"."""
        start, depth = len(self.done), 0
        while start > max(_MARGIN, len(self.done) - _REACH) and (depth or self.done[start - 1].kind in _IN_SUBJECT):
            start -= 1
            depth += (self.done[start].kind in CLOSERS) - (self.done[start].kind in OPENERS)
        subject, lead = self.done[start:], self.done[start - 1]
        if depth or not subject or lead.kind == "RELATION" or subject[-1].kind in INFIX:
            return False
        names = [each for each in subject if each.kind in (*_NAMES, "FUNCTION")]
        value = self._value_ahead()
        if (
            not names
            or not value
            or lead.text.lower() in PREPOSITIONS
            or (len(subject) == 1 and names[0].text in "aAI")
        ):
            return False
        following = self.pieces[self.index + len(value)]
        if piece.kind == "SPOKEN_RESULT":
            return piece.text == "is" and following.text not in _QUALIFIES and following.kind != "MINUS"
        is_tuple = value[0].kind == "OPEN" and any(each.kind in ("COMMA", "COLON") for each in value)
        is_named = names[0].kind == "FUNCTION" or (len(subject) == 1 and names[0].text.startswith(("λ", "lambda")))
        return (is_tuple or is_named) and following.kind in ("NEWLINE", "STOP", "PERIOD", "COMMA", "COLON")

    def _value_ahead(self) -> list[Piece]:
        """The amount or the bracket that comes next."""
        depth = 0
        for count, piece in enumerate(self.pieces[self.index : self.index + _REACH]):
            depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
            goes_on = piece.kind in STARTS_AMOUNT | {"SLASH"} or (piece.kind in SIGNS and not count)
            if depth < 0 or not (depth or goes_on or piece.kind in CLOSERS):
                value = self.pieces[self.index : self.index + count]
                return value if any(each.kind == "NUMBER" for each in value) else []
        return []


def _like(piece: Piece, kind: str) -> Piece:
    return Piece(kind, piece.text, piece.start, piece.end, piece.math, piece.spaced)


def _matrix(rows: re.Match[str]) -> list[Piece]:
    """Rows such as `[ 1  2 | 3 ]`, one below the other."""
    pieces = [Piece("BEGIN_MATRIX", "matrix", rows.start(), rows.start() + 1)]
    for part in re.compile(rf"{_ENTRY}|\]").finditer(rows.string, *rows.span()):
        if part[0] == "]":
            pieces[-1] = Piece("NEXT_ROW", "", *part.span())
        else:
            entry = lex(rows.string, *part.span(), math=True)
            pieces += [*entry, Piece("NEXT_CELL", "", part.end(), part.end())]
    pieces[-1].kind = "END_MATRIX"
    return pieces


def _split(piece: Piece, mark: str, kind: str) -> list[Piece]:
    """Numbers that the lexer took for one, as `12:14` and `2,100`."""
    return [
        Piece(
            kind if part[0] == mark else "NUMBER",
            part[0],
            piece.start + part.start(),
            piece.start + part.end(),
            piece.math,
            piece.spaced and not part.start(),
        )
        for part in re.finditer(f"[0-9]+|{mark}", piece.text)
    ]

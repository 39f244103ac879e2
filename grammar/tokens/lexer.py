"""Cuts text into pieces in one pass. It drops markup, and notes which pieces are in LaTeX mathematics."""

import re
import unicodedata
from typing import Final

from ..english.words import CONNECTIVES, MATH_WORDS, OPERATOR_WORDS
from ..limits import MAX_TOKENS
from .common_lexemes import end_of_common_lexeme, is_digit, past_spaces
from .lexemes import KINDS, kind_of, patterns, phrase_openings
from .numerals import SPELLED
from .pieces import INFIX, Piece
from .skimming import end_of_plain_prose

FILLER: Final = "\u200b"
"""Pads decoded escapes to their old length, so that offsets survive."""

_ARGUMENT = re.compile(r"[\s\u200b]*+\{((?:[^{}]{1,300}+|\{[^{}]{0,200}\}){0,20}+)\}")
_DECORATED_NAME = re.compile(r"[\s\u200b]*(?:\{[^{}]{1,20}\}|[A-Za-z0-9]{1,4}\b)")
_SUBSCRIPT = re.compile(
    r"_(?:\{(?:[^{}]|\{[^{}]{0,80}\}){1,120}\}|\u200b?\\[a-z]+(?:\{[^{}]{1,80}\})?|\w)|[₀-ₜᵢⱼ]+|<sub>\w{1,20}</sub>"
)
_PROSE_SUBSCRIPT = re.compile(r"(?:_[^\W_²³¹⁰-⁹]+)+")
_SUBSCRIPT_NOISE = re.compile(r"</?sub>|\\(?:text|mathrm)|[\s{}\\\u200b]")
_PRIMES = re.compile(r"['′]{1,3}(?![A-Za-z]{2}|[a-tA-Z])|\^\{(?: ?\\prime){1,3}\}|\^\\prime")
_LINE_START = re.compile(
    r"(?P<dash>[ \t\u200b]*+[-–](?=\s))?(?:[ \t\u200b]*+(?:>(?!=)|#{1,6}(?=\s)|[*•·◦](?=\s)|\+(?=\s+[^\d\s$(])"
    r"|\**\(?\d{1,3}[.)]\**(?=[ \t]+[^\s=+×*/]|[ \t]+\*\*)|\(?[a-hA-H]\)(?=\s+[^\s=+×*/])|([-=_*─—])\2{2,}+"
    r"(?![\w$]))){0,8}"
)
_PROSE_WORDS = re.compile(r"(?<![\\{\w])[A-Za-z]{3,} +[A-Za-z]{2,}|\. +[A-Z]")
_WITHOUT_TEXT = re.compile(r"\\[a-z]+\s*\{[^{}]*\}")
_NEXT_DOLLAR = re.compile(r"(?:\\.|[^$\\\n]|\n(?!\s*\n)){1,2000}+\$")
_SHORT_FRACTION = re.compile(r" ?([0-9]|(?<= )[A-Za-z]) ?([0-9A-Za-z])?")
_PHRASE = re.compile(r"(?=.*[ /&])(?:[^\W\d]|\\\$/)(?:[^=:<>≈+×]++|:[0-9])*+(?<![,.;])|\\\$(?=\Z)", re.DOTALL)
_NOT_AT_EDGE_OF_PHRASE: Final = (
    CONNECTIVES | OPERATOR_WORDS - {"half", "twice", "off"} | {"of", "remainder", "when", "to", "by"}
)
_INVERSE = re.compile(r"(?:\^\{?-1\}?|⁻¹)(?=\s*(?:\\left)?\()")
_BRACE = re.compile(r"\s*\{")
_BOLD_LETTER = re.compile(r"\{([A-Za-z])\}(?=_)")
_BRACE_NOTE = re.compile(r"[_^]\{\s*\\text")
_ROW_GAP = re.compile(r"\[[0-9.]+(?:pt|ex|em|mm)\]")
_GREEK_INDEX = re.compile(r"([0-9]{1,2})(?![0-9]|\.[0-9])")
_BRACKETED_INDEX = re.compile(r"\[(\w{1,6})\]")
_STRING = re.compile(r'"[0-9]*"(?: \+)?')
_FEET = re.compile(r"[0-9]' ?[0-9]{1,2}\"")
_MATRICES: Final = ("matrix", "pmatrix", "bmatrix", "vmatrix", "Bmatrix", "smallmatrix")
_ARRAY_COLUMNS = re.compile(r"\{(?:[lcr| ]|@\{[^{}]*\})*\}")
_OPERAND_BEFORE = re.compile(r"[\w)\]}\u200b]")
_OPERAND_AFTER = re.compile(r"[\w(\[{\u200b-]")
_BEFORE_PRONOUN: Final = ("each", "every", "which", "this", "that", "no")
_SYNTAX: Final = frozenset({"NEWLINE", "MARKUP", "LAYOUT", "WRAPPER", "TEXT", "DROPPED", "DECORATED", "AMPERSAND"})
_HANDLED: Final = _SYNTAX | {"LETTER", "GREEK", "SPELLED", "FRACTION", "BINOMIAL", "ANNOTATION", "SUBSCRIPT", "PERIOD"}


def lex(
    text: str,
    start: int,
    end: int,
    *,
    math: bool = False,
    skim: bool = False,
    limit: int = MAX_TOKENS,
    line_start: bool = True,
) -> list[Piece]:
    """The pieces of `text[start:end]`. With `math`, all of it is LaTeX; with `skim`, plain clauses are one piece.

    After `limit` lexemes, one OVERFLOW piece stands for the rest.
    """
    lexer = _Lexer(text, math, skim, limit)
    reached = lexer.scan(start, end, line_start=line_start and not math)
    if lexer.allowance < 0:
        lexer.pieces.append(Piece("OVERFLOW", "", reached, end))
    return lexer.pieces


def _opens_a_calculation(line: str) -> bool:
    after_digits = line.lstrip("0123456789")
    return after_digits[:1] in ("\\<" if len(after_digits) == len(line) else " +-*/=") and bool(after_digits)


def _is_phrase(content: str) -> bool:
    words = content.lower().split()
    return _PHRASE.fullmatch(content) is not None and _NOT_AT_EDGE_OF_PHRASE.isdisjoint((words[0], words[-1]))


class _Lexer:
    def __init__(self, text: str, math: bool, skim: bool, limit: int) -> None:
        self.text, self.skim, self.allowance = text, skim, limit
        self.pieces: list[Piece] = []
        self.math = self.stretches = int(math)
        self.outer_math = self.math
        self.closing_dollar = -1
        self.braces: list[bool] = []  # for each open brace, whether it is only markup
        self.environments: list[str] = []
        self.bold = False
        self.spaced = True
        self.end = 0

    def scan(self, position: int, end: int, *, line_start: bool) -> int:
        text, pieces, openings = self.text, self.pieces, phrase_openings()
        outer_end, self.end = self.end, end
        if line_start:
            position = self._line_start(position)
        while position < end:
            start = past_spaces(text, position, end)
            stop = end_of_common_lexeme(text, start, end, openings)
            if stop > start:
                lexeme, is_spaced = text[start:stop], start > position
                kind = "NUMBER" if is_digit(text[start]) else kind_of(lexeme)
            elif found := patterns()[0].match(text, position, end):
                group = found.lastindex or 0
                gap, lexeme = found.group(1, group)
                start, stop, is_spaced = position + len(gap.rstrip(FILLER)), found.end(), gap[:1] not in FILLER
                kind = kind_of(lexeme) if group == 4 else "NUMBER" if group == 3 else "CLOCK"
            else:
                break
            self.allowance -= 1
            if self.allowance < 0:
                break
            position, self.spaced = stop, self.spaced or is_spaced
            if kind not in _HANDLED and not (kind == "WORD" and self.math):
                pieces.append(Piece(kind, lexeme, start, position, self.math, self.spaced))
                self.spaced = False
            elif kind == "NEWLINE":
                position = self._newline(start, position)
            elif kind == "MARKUP":
                position = self._markup(lexeme, start, position)
            else:
                position = self._handle(kind, lexeme, start, position)
        self.end = outer_end
        return position

    def _emit(self, kind: str, text: str, start: int, end: int) -> int:
        self.pieces.append(Piece(kind, text, start, end, self.math, self.spaced))
        self.spaced = False
        return end

    def _handle(self, kind: str, lexeme: str, start: int, end: int) -> int:
        """Deal with a lexeme that needs more than its terminal, and return where to go on."""
        text = self.text
        match kind:
            case "LETTER" if lexeme in "aA" and not self.math and (spelled := SPELLED.match(text, start, self.end)):
                return self._emit("NUMBER", spelled[0], start, spelled.end())  # a third of, a hundred
            case "LETTER" | "GREEK":
                return self._name(kind, lexeme, start, end)
            case "TEXT" if argument := _ARGUMENT.match(text, end, self.end):
                return self._text(start, argument)
            case "WORD":
                return self._word_in_math(lexeme, start, end)
            case "SPELLED":
                spelled = SPELLED.match(text, end - len(lexeme), self.end)
                is_pronoun = lexeme == "one" and self.pieces and self.pieces[-1].text.lower() in _BEFORE_PRONOUN
                if spelled and spelled.end() >= end and not is_pronoun:
                    return self._emit("NUMBER", spelled[0], start, spelled.end())
                return self._emit("WORD", lexeme, start, end)
            case "FRACTION" | "BINOMIAL":
                self._emit(kind, lexeme, start, end)
                if short := _SHORT_FRACTION.match(text, end, self.end):  # \frac38
                    for group in filter(short.group, (1, 2)):
                        kind = "NUMBER" if short[group].isdigit() else "NAME"
                        end = self._emit(kind, short[group], *short.span(group))
            case "WRAPPER" if (bold := _BOLD_LETTER.match(text, end, self.end)) and lexeme[1] == "m":
                return self._name("NAME", bold[1], start, bold.end())  # \mathbf{v}_1
            case "WRAPPER" if brace := _BRACE.match(text, end, self.end):
                self.braces.append(True)
                return brace.end()
            case "DROPPED" if argument := _ARGUMENT.match(text, end, self.end):
                return argument.end()
            case "DECORATED" if name := _DECORATED_NAME.match(text, end, self.end):
                spelling = lexeme.lstrip("\\") + " " + _SUBSCRIPT_NOISE.sub("", name[0])
                if spelling == "mathbb R":
                    return self._emit("CONSTANT", "ℝ", start, name.end())
                return self._name("NAME", spelling, start, name.end())
            case "DECORATED":
                self._emit("UNKNOWN", lexeme, start, end)
            case "SUBSCRIPT":
                self._emit("UNDERSCORE", "_", start, start)
                self._emit("NUMBER", unicodedata.normalize("NFKC", lexeme), start, end)
            case "PERIOD":
                self._emit(kind, lexeme, start, end)
                return self._past_plain_prose(end)
            case "AMPERSAND":
                self._ampersand(start, end)
            case "ANNOTATION":
                self.allowance -= len(lexeme)
                self._emit(kind, lexeme, end - len(lexeme), end)
            case "LAYOUT" if lexeme in ("\\left", "\\right") and text[end : end + 1] == ".":
                return end + 1
            case "LAYOUT" if lexeme == "'" and _FEET.match(text, start - 1):
                self._emit("WORD", "feet", start, end)
            case "LAYOUT" if lexeme == '"' and [piece.text for piece in self.pieces[-2:-1]] == ["feet"]:
                self._emit("WORD", "inches", start, end)
            case "LAYOUT" if lexeme == '"' and (string := _STRING.match(text, start, self.end)):
                if string[0].endswith("+") or (self.pieces and self.pieces[-1].kind in INFIX):  # "1" + "59" joins text.
                    return self._emit("UNKNOWN", string[0].rstrip(" +"), start, start + len(string[0].rstrip(" +")))
            case "LAYOUT" if lexeme == "'" and self.math:
                self._emit("UNKNOWN", lexeme, start, end)  # a derivative
            case "LAYOUT" if lexeme in ("\\ ", "\\,", "\\;"):
                self.spaced = True
        return end

    def _newline(self, start: int, end: int) -> int:
        self.bold = False
        if self.environments:
            self.spaced = True
            return end
        last = self.pieces[-1] if self.pieces else None
        if last is None or last.kind != "NEWLINE":
            self._emit("NEWLINE", "\n", start, end)
        elif last.text != "\n":
            last.text = "\n"
        elif self.closing_dollar < start:
            self.math, self.braces = self.outer_math, []  # An unclosed \[ ends with its paragraph.
        self.spaced = True
        return end if self.math else self._line_start(end)

    def _line_start(self, position: int) -> int:
        """Pass over bullets, list numbers and heading marks."""
        while self.text.startswith("\n", position, self.end):
            position += 1
        opening = self.text[position : position + 12].lstrip(" ")
        if opening[:2].isalpha() or _opens_a_calculation(opening):
            return self._past_plain_prose(position)
        found = _LINE_START.match(self.text, position, self.end)
        marks = found.group() if found else ""
        if not found or not marks:
            return self._past_plain_prose(position)
        self.bold = marks.count("**") % 2 == 1
        after_marks = position + len(marks)
        position = self._past_plain_prose(after_marks)
        if position == after_marks:
            self._emit("STOP", "-" if found["dash"] == marks else "", position, position)
            self.spaced = True
        return position

    def _past_plain_prose(self, position: int) -> int:
        if (
            self.math
            or not self.skim
            or self.text[position : position + 1] in "\n"
            or (len(self.pieces) > 1 and (self.pieces[-1].kind in INFIX or self.pieces[-2].kind in INFIX))
        ):
            return position
        end = end_of_plain_prose(self.text, position, self.end)
        if end > position:
            if self.text.find("*", position, end) >= 0:
                self.bold ^= self.text.count("**", position, end) % 2 == 1
            self._emit("PROSE", self.text[end - 1], position, end)
            self.spaced = True
        return end

    def _enter_math(self) -> None:
        self.stretches += 1
        self.math = self.stretches

    def _markup(self, lexeme: str, start: int, end: int) -> int:
        match lexeme:
            case "{":
                self.braces.append(False)
                self._emit("OPEN", lexeme, start, end)
            case "}":
                if not (self.braces and self.braces.pop()):
                    self._emit("CLOSE", lexeme, start, end)
                elif note := _BRACE_NOTE.match(self.text, end):
                    argument = _ARGUMENT.match(self.text, note.start() + 1, self.end)  # under an \underbrace
                    return argument.end() if argument else end
            case "<sup>":
                self._emit("POWER", "^", start, start)
                self._emit("OPEN", "{", start, end)
            case "</sup>":
                self._emit("CLOSE", "}", start, end)
            case "\\(":
                self._enter_math()
            case "\\)":
                self.math = self.outer_math
            case "\\[" | "\\]" | "$$":
                opens = lexeme == "\\[" or (lexeme == "$$" and self.math == self.outer_math)
                if self.pieces and self.pieces[-1].kind == "NEWLINE":
                    self.pieces[-1].text = lexeme
                else:
                    self._emit("NEWLINE", lexeme, start, end)
                self.math, self.environments = self.outer_math, []
                if opens:
                    self._enter_math()
                    self.spaced = True
                    return end + self.text.startswith("\n", end)
            case "$":
                self._dollar(start, end)
            case "**":
                self._stars(start, end)
            case "\\\\":
                in_matrix = self.environments and self.environments[-1] in _MATRICES
                self._emit("NEXT_ROW" if in_matrix else "NEWLINE", lexeme, start, end)
                if gap := _ROW_GAP.match(self.text, end, self.end):
                    return gap.end()
            case _ if argument := _ARGUMENT.match(self.text, end, self.end):
                environment = self._begin if lexeme == "\\begin" else self._finish
                return environment(argument[1], start, argument.end())
        return end

    def _dollar(self, start: int, end: int) -> None:
        if end == self.closing_dollar:
            self.math = self.outer_math
        elif not self.math and (closing := self._closing_dollar(end)):
            self.closing_dollar = closing
            self._enter_math()
        else:
            self._emit("CURRENCY", "$", start, end)

    def _closing_dollar(self, after: int) -> int | None:
        """Where the mathematics that a `$` opens would end; None if the `$` is money."""
        text = self.text
        inside = _NEXT_DOLLAR.match(text, after, self.end)
        if inside and inside[0].startswith("\\boxed{") and inside[0].count("{") > inside[0].count("}"):
            inside = _NEXT_DOLLAR.match(text, inside.end(), self.end)
        if inside is None or text[inside.end() : inside.end() + 1].isdigit() or text.startswith("<<", after):
            return None
        content = text[after : inside.end() - 1]
        money_like = content.lstrip()[:1].isdigit() or text[after - 2 : after - 1].isdigit()
        if money_like and (content[-1].isspace() != content[0].isspace() or text.startswith("<<", inside.end())):
            return None
        return None if _PROSE_WORDS.search(_WITHOUT_TEXT.sub("", content)) and money_like else inside.end()

    def _stars(self, start: int, end: int) -> None:
        """`**` is a power between operands, and otherwise Markdown."""
        text = self.text
        before, after = text[start - 1 : start], text[end : end + 1]
        if before == after == " ":
            is_power = not self.bold
        else:
            is_power = bool(_OPERAND_BEFORE.match(before) and _OPERAND_AFTER.match(after))
            is_power = is_power and not (self.bold and not after.isdigit())
        if is_power:
            self._emit("POWER", "**", start, end)
        else:
            self.bold = not self.bold

    def _begin(self, name: str, start: int, end: int) -> int:
        last = self.pieces[-1] if self.pieces else None
        if name in ("enumerate", "itemize", "center", "proof"):
            return self._emit("NEWLINE", "\\\\", start, end)
        if name == "array" and (columns := _ARRAY_COLUMNS.match(self.text, end, self.end)):
            end = columns.end()
            name = "matrix" if last and last.kind == "OPEN" and last.text in "([" else name
        if not self.math:
            self._enter_math()
            self.environments.append("")
        self.environments.append(name)
        if name in _MATRICES:
            return self._emit("BEGIN_MATRIX", name, start, end)
        if last and last.text == "\\{":
            self.pieces.pop()
        if name in ("cases", "array") and self.pieces and self.pieces[-1].kind == "RELATION":
            self._emit("WORDED", "cases", start, end)  # A piecewise definition; its pieces are read one by one.
        return self._emit("NEWLINE", "\\\\", start, end)

    def _finish(self, name: str, start: int, end: int) -> int:
        if self.environments and self.environments.pop() in _MATRICES:
            if self.pieces[-1].kind == "NEXT_ROW":
                self.pieces.pop()
            self._emit("END_MATRIX", name, start, end)
        else:
            self._emit("NEWLINE", "\\\\", start, end)
        if self.environments == [""]:
            self.math, self.environments = self.outer_math, []
        return end

    def _ampersand(self, start: int, end: int) -> None:
        environment = self.environments[-1] if self.environments else ""
        if environment in _MATRICES:
            self._emit("NEXT_CELL", "&", start, end)
        elif not self.math:
            self._emit("WORD", "and", start, end)
        elif environment == "cases":
            self._emit("STOP", "&", start, end)
        else:
            self._emit("ALIGN", "&", start, end)

    def _name(self, kind: str, text: str, start: int, end: int) -> int:
        subscript = None if self.math else _PROSE_SUBSCRIPT.match(self.text, end, self.end)
        if subscript := subscript or _SUBSCRIPT.match(self.text, end, self.end):
            index = unicodedata.normalize("NFKC", _SUBSCRIPT_NOISE.sub("", subscript[0]))
            kind, text, end = "NAME", f"{text}_{index.removeprefix('_')}", subscript.end()
        elif (kind == "GREEK" and (tail := _GREEK_INDEX.match(self.text, end, self.end))) or (
            not self.math and (tail := _BRACKETED_INDEX.match(self.text, end, self.end))
        ):
            kind, text, end = "NAME", f"{text}_{tail[1]}", tail.end()  # λ1, d[8]
        if text in "fgh" and (inverse := _INVERSE.match(self.text, end, self.end)):
            return self._emit("FUNCTION", f"{text}⁻¹", start, inverse.end())
        if (self.math or self.text[start - 1 : start] != "'") and (primes := _PRIMES.match(self.text, end, self.end)):
            kind, text, end = "NAME", text + ("'" * primes[0].count("prime") or primes[0]), primes.end()
        return self._emit(kind if kind == "LETTER" else "NAME", text.lstrip("\\"), start, end)

    def _word_in_math(self, word: str, start: int, end: int) -> int:
        first, hyphen, _ = word.partition("-")
        if hyphen and all(len(part) < 4 for part in word.split("-")):  # xy-yz
            return self._word_in_math(first, end - len(word), end - len(word) + len(first))
        if len(word) == 3 and word[1] == "'":  # u'v
            return self._name("NAME", word[0], start, end - 2)
        if word.isupper() and word.isascii():
            return self._name("NAME", word, start, end)  # the segment AB
        if word.lower() in MATH_WORDS or not word.isascii() or not word.isalpha():
            return self._emit("WORD", word, start, end)
        if len(word) > 3 and re.search("[aeiou]", word) and word != "".join(sorted(word)):
            return self._emit("WORD", word, start, end)
        for index, letter in enumerate(word[:-1], end - len(word)):
            self._emit("NAME", letter, index, index + 1)
        return self._name("NAME", word[-1], end - 1, end)

    def _has_subscript(self, at: int) -> bool:
        return at < self.end and self.text[at] not in " \n}" and _SUBSCRIPT.match(self.text, at, self.end) is not None

    def _text(self, start: int, argument: re.Match[str]) -> int:
        """`\\text{...}` is one name or label where it reads as one, and otherwise prose."""
        content = argument[1].strip()
        if self.math and content.isalpha() and kind_of(content) == "FUNCTION":
            return self._emit("FUNCTION", content, start, argument.end())
        is_phrase = KINDS.get(content) == "WORD" or _is_phrase(content)
        if self._has_subscript(argument.end()) and not content.startswith("log"):
            return self._name("NAME", content, start, argument.end())
        math, self.math = self.math, 0
        self.spaced = True
        first = len(self.pieces)
        if is_phrase and not (content == "\\$" and (not self.pieces or self.pieces[-1].kind != "NUMBER")):
            self._emit("WORD", content.replace(FILLER, "").replace("\\", ""), start, argument.end())
        else:
            self.scan(argument.start(1), argument.end(1), line_start=False)
        if len(self.pieces) > first:
            self.pieces[first].start, self.pieces[-1].end = start, argument.end()
        self.math = math
        return argument.end()

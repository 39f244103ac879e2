"""Cuts a worked addition into the few kinds of word that its phrases are made of.

A kind is a lower-case word or a sign, which stands for its synonyms too; or else NUMBER, DECIMAL, PLACE, OPERATOR
(any but `+`, `%` and `//`), BREAK (of a line), ROW (of a table) or ITEM (a step's number). `|` opens a cell.
"""

import re
from dataclasses import dataclass

from ..document.spans import Span
from ..document.tables import titled_tables
from ..tokens.numerals import SPELLED, read_number, whole
from ..tokens.places import PLACE, place_of

_LEXEME = re.compile(
    r"(?P<item>^[ \t>#*\u200b]*+\(?[0-9]{1,5}[.)](?=[ *]++[^ =+])|\b(?:step|part|method|round|row|stage|pass|iteration)"
    r"[ _]?#?[0-9]{1,5}\b(?![,.][0-9]| ?[-+=]| (?:up|down|to)\b)|\b[0-9]{1,5}(?:st|nd|rd|th)\b"
    r"|\b(?:[ijkn]|pos|position|index|col|column|step) ?= ?[0-9]{1,6}(?=\W{0,3}[:,(])"
    r"|[0-9]\ufe0f?\u20e3"
    r"|\b(?:column|col\.?|position|pos\.?|index|digit|chunk|group|block|place) #?[0-9]{1,6}\b"
    r"(?=[ *]*+(?:[:(—–]|from|\Z)))"
    rf"|(?P<place>{PLACE})"
    r"|(?P<subscript>(?<=[a-z])_\{?[0-9]{1,6}\}?|(?<=\b[a-wyz])[0-9]{1,6})"
    r"|(?P<tens>(?<![0-9.,])[01] ?(?:\\cdot|\\times|[×·*]) ?10(?= ?\+))"
    r"|(?P<number>[0-9]{1,3}(?:(?:,|\{,\}|\\,|,\\!|[\u2009\u202f])[0-9]{3}(?![0-9]))++(?:\.[0-9]++)?"
    r"|[0-9]++(?:\.[0-9]++)?)"
    r"|(?P<word>[a-z]++(?:['’][a-z]++)?)"
    r"|\\(?:begin|end|[hv]?phantom|hspace|(?:text)?color)\{[^{}]{0,40}\}(?:\{[lcr| ]{1,60}\})?"
    r"|(?P<sign>\\[a-z]++|\\[^a-z]|[-=]{1,2}>|[<>]=|//|\.\.\.|\*\*|(?<=[a-z0-9])-(?=[a-z])|[^\s\u200b]|\n)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNS = {
    "+": "+ ＋",
    "=": "=",
    "→": "→ -> --> => ==> ⇒ ⟶ ⟹ ➔ ➜ ➡ \\to \\rightarrow \\longrightarrow \\implies",
    "%": "% \\% \\bmod \\mod",
    "//": "//",
    ">": "> >= ≥ \\ge \\geq \\gt",
    "<": "< <= ≤ \\le \\leq \\lt",
    "OPERATOR": "- − – × * / ÷ ^ · ≈ ≠ ≡ ² ³ ⁰ ¹ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹ \\times \\cdot \\div \\frac \\approx \\neq \\ne \\equiv",
    "(": "( [",
    ")": ") ]",
    ",": ", — ←",
    ":": ":",
    ".": ". ; ! ?",
    "BREAK": "\\\\",
    "|": "|",
}
_KIND_OF_SIGN = {sign: kind for kind, signs in _SIGNS.items() for sign in signs.split()} | {"\n": "BREAK"}
_STRICT = ("<", ">", "\\lt", "\\gt")
_SYNONYMS = {
    "is": "are was were equals equal equaling makes make making gives give giving get gets getting got yields "
    "yielding totals becomes become that's it's obtain have has results resulting produces be",
    "add": "adding added adds including include",
    "write": "writes writing wrote put puts putting keep keeping record recording leave leaving jot placing enter",
    "carry": "carries carrying carryover regroup regrouping",
    "bring": "bringing brings drop dropping copy",
    "brought": "copied dropped",
    "written": "placed recorded kept",
    "goes": "go stays stay remains remain comes",
    "move": "moves moving send pass push",
    "previous": "before earlier prior preceding incoming",
    "total": "sum subtotal",
    "final": "leftover remaining leading extra",
    "subtract": "subtracting subtracts remove removing",
    "take": "taking",
    "no": "none nothing without don't doesn't not isn't",
    "more": "greater larger bigger higher",
    "less": "smaller fewer lower",
    "column": "step position",
    "%": "mod modulo",
    "//": "div",
    "OPERATOR": "minus times",
}
_KIND_OF_WORD = {word: kind for kind, words in _SYNONYMS.items() for word in words.split()}
_FILLERS = "the a an we us you i our its my this that these then now so just simply also again still which it there let"
_FILLERS += " let's will we'll i'll can must there's they thus therefore new another altogether together"
_DROPPED = frozenset(_FILLERS.split())
_LABELS = [
    (r"(?:carr|\bc\b).*(?:\bin\b|prev|from|before)|(?:\bin|incoming|prev\w*|old)\b.*carr|^cin$", "carry in"),
    (r"(?:write|digit|result).*carr", ""),
    (r"carr.*(?:out|next)|(?:new|next|out\w*).*carr|^cout$", "carry out"),
    (r"final.*carr", "final carry"),
    (r"(?:sum|total).*carr|\+.*carr", "total"),
    (r"carr", "carry"),
    (r"answer$|^final", "answer"),
    (r"running (?:total|sum)|cumulative|new total", "running"),
    (r"so far|(?:partial|current|running) (?:result|answer|output|digits)", "far"),
    (
        r"writ|record|keep|kept|(?:result\w*|output|answer|sum|final) digit"
        r"|digit (?:out|result|(?:in|of) (?:the )?(?:sum|res|ans))",
        "write",
    ),
    (r"total|sum|\+", "total"),
    (r"result|output|value", "result"),
    (r"^add(?:ed|ing)?$|amount|to add|part added", "add"),
    (r"\b[abxy]\b|first|second|top|bottom|[0-9]|addend|operand|number|from", "operand"),
    (r"digits", "digits"),
    (r"digit", "digit"),
    (r"step|col|pos|index|place|^#$|^[in]$|^no$|chunk|group", "item"),
]
_LABEL_PATTERNS = [(re.compile(pattern), words.split()) for pattern, words in _LABELS]
_KEY = re.compile(r"(?<=;)[A-Za-z][\w ]{0,40}:")
_ABBREVIATIONS = {"c": "carry", "d": "digit"}
_THE_TWO = re.compile(r"two (?:[\w-]{1,12} )?(?:numbers|addends|values|parts|results)\b", re.IGNORECASE)
_IS_A_NAME = re.compile(r"_|[0-9₀-₉]| ?=")
_NAMES_A_VALUE = re.compile(r" ?[:=]")
_BEFORE_OPERAND = re.compile(r"[ $(\\]*+[0-9]")


@dataclass(slots=True)
class Word:
    kind: str
    start: int
    end: int
    digits: str = ""
    """Of a number, with any leading zeros and without separators."""
    place: int = 0
    """Of a place: 0 for the ones."""

    @property
    def numeral(self) -> str:
        return self.digits.lstrip("0") or "0"

    @property
    def value(self) -> int:
        return whole(self.digits) if self.kind == "NUMBER" else -1


def cut_words(text: str) -> list[Word]:
    """A table's cell is read as if its header stood before it, and a JSON key as the header that means the same."""
    words: list[Word] = []
    position = 0
    for table in titled_tables(text):
        if table.start >= position:
            _cut_keyed(text, (position, table.start), words)
            labels = [_label(text[slice(*cell)]) for cell in table.rows[0]]
            for row in table.rows[1:]:
                words.append(Word("ROW", row[0][0], row[0][0]) if row else Word("ROW", position, position))
                for index, (start, end) in enumerate(row):
                    words += [
                        Word(kind, start, start) for kind in ("|", *(labels[index] if index < len(labels) else ()))
                    ]
                    _cut(text, start, end, words)
            words.append(Word("BREAK", table.end, table.end))
            position = table.end
    _cut_keyed(text, (position, len(text)), words)
    return words


def _label(title: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\\[a-z]+|[^A-Za-z0-9+#]+", " ", title[:200])
    plain = " ".join(spaced.lower().split())
    kinds = next((kinds for pattern, kinds in _LABEL_PATTERNS if pattern.search(plain)), [])
    return [*kinds, ":"] if kinds else []


def _cut_keyed(text: str, span: Span, words: list[Word]) -> None:
    position, end = span
    for key in _KEY.finditer(text, *span):
        if kinds := _label(key[0]):
            _cut(text, position, key.start(), words)
            words += [Word(kind, key.start(), key.end()) for kind in kinds]
            position = key.end()
    _cut(text, position, end, words)


def _cut(text: str, position: int, end: int, words: list[Word]) -> None:
    while lexeme := _LEXEME.search(text, position, end):
        start, position = lexeme.span()
        written, before = lexeme[0].lower(), words[-1].kind if words else "BREAK"
        match lexeme.lastgroup:
            case "number":
                digits = re.sub(r"[^0-9]", "", written)
                words.append(Word("DECIMAL" if "." in written else "NUMBER", start, position, digits))
            case "tens":  # The first term of `14 = 1 × 10 + 4`.
                words.append(Word("NUMBER", start, position, "10" if written[0] == "1" else "0"))
            case "item":
                words.append(Word("ITEM", start, position))
            case "place":
                words.append(Word("PLACE", start, position, place=place_of(written)))
            case "word":
                position = _word(text, lexeme, end, words)
            case "sign" if kind := _sign(text, lexeme, before):
                # A comparison that allows equality has the digits "=".
                words.append(Word(kind, start, position, "=" * (kind in (">", "<") and written not in _STRICT)))


def _word(text: str, lexeme: re.Match[str], end: int, words: list[Word]) -> int:
    start, written = lexeme.start(), lexeme[0].lower().replace("’", "'")
    spelled = None if _THE_TWO.match(text, start, end) else SPELLED.match(text, start, end)
    if spelled and written not in ("half", "twice", "double", "a") and text[spelled.end() : spelled.end() + 1] != "_":
        value = read_number(spelled[0], *spelled.span()).value
        if value.denominator == 1 and not written.endswith(("ing", "le", "ice")):
            words.append(Word("NUMBER", *spelled.span(), str(value)))
            return spelled.end()
    if written in ("a", "b", "x", "y") and _NAMES_A_VALUE.match(text, lexeme.end()):
        words.append(Word("operand", *lexeme.span()))
    elif written in _ABBREVIATIONS and _IS_A_NAME.match(text, lexeme.end()):
        words.append(Word(_ABBREVIATIONS[written], *lexeme.span()))
    elif written == "nothing" and words and words[-1].kind in ("+", "plus"):
        words.append(Word("NUMBER", *lexeme.span(), "0"))
    elif (written == "results" and not text.startswith(" in", lexeme.end())) or (
        written == "carries" and text[start - 3 : start].lower() == "no "
    ):
        words.append(Word(written, *lexeme.span()))
    elif written not in _DROPPED:
        words.append(Word(_KIND_OF_WORD.get(written) or re.sub("[^a-z]", "", written) or "word", *lexeme.span()))
    return lexeme.end()


def _sign(text: str, lexeme: re.Match[str], before: str) -> str | None:
    sign = lexeme[0].lower()
    if sign in ("-", "–", "*"):  # A bullet, emphasis, a hyphen or a dash, unless it stands between operands.
        is_tight = text[lexeme.end() : lexeme.end() + 1].isdigit() and sign != "*" and before != "PLACE"
        between = before in ("NUMBER", ")") and _BEFORE_OPERAND.match(text, lexeme.end())
        return "OPERATOR" if is_tight or between else None
    return None if sign == ">" and before == "BREAK" else _KIND_OF_SIGN.get(sign)

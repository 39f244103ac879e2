"""Cuts a trace into tokens in one pass, and drops its markup."""

import re
from functools import lru_cache

from .nodes import NEXT, Token, Vocabulary, word_set

_SPELLINGS = {
    ("PLUS", "+"): r"+ plus || ∥ ‖ \| \Vert \parallel ++",
    ("MINUS", "-"): "- − – minus",
    ("TIMES", "*"): r"* × · ⋅ \times \cdot \ast times",
    ("TIMES", "//"): r"// div \sslash",
    ("TIMES", "/"): r"/ ÷ \div",
    ("TIMES", "%"): r"% \% mod modulo \bmod \mod",
    ("POWER", "**"): "^",
    ("RELATION", "="): "= :=",
    ("RELATION", "←"): r"← <- \leftarrow \gets",
    ("RELATION", "=="): "== ===",
    ("RELATION", "!="): r"!= ≠ \neq \ne \not= !==",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "<="): r"<= ≤ \le \leq",
    ("RELATION", ">="): r">= ≥ \ge \geq",
    ("ARROW", "→"): r"→ -> --> => ⇒ ⟹ ⟶ ↦ ➜ ➔ ➡ ↓ \to \rightarrow \Rightarrow \implies \longrightarrow \mapsto"
    r" \Longrightarrow \xrightarrow \downarrow",
    ("OPEN", "("): r"( [ ⟨ \langle",
    ("CLOSE", ")"): r") ] ⟩ \rangle",
    ("FLOOR", "⌊"): r"⌊ \lfloor",
    ("END_FLOOR", "⌋"): r"⌋ \rfloor",
    ("FRACTION", "frac"): r"\frac \dfrac \tfrac",
    ("STRING", ""): r"ε ϵ ∅ λ \varepsilon \epsilon \emptyset \varnothing \lambda",
    ("COMMA", ","): ", ，",
    ("COLON", ":"): ": ：",
    ("PIPE", "|"): "| │ ┃ ║",
    ("STOP", "."): ". ! 。",
    ("STOP", "?"): "?",
    ("BREAK", ";"): r"; — \quad \qquad \{ \}",
    ("WORD", "…"): r"... … ⋮ \dots \ldots \cdots \vdots",
    ("WORD", "and"): r"&& ∧ \land \wedge",
    ("WORD", "or"): r"∨ \lor \vee",
    ("WORD", "✓"): r"✓ ✔ ✅ \checkmark",
    ("WORD", "✗"): "✗ ✘ ❌",
    ("FOREIGN", "?"): r"≈ ≡ √ ± ∑ ² ³ ⁴ ⁵ ⁶ ⁷ ⁸ ⁹ ⁰ ¹ ½ ⊕ \approx \equiv \pmod \sqrt \pm \sum \oplus \lceil \rceil",
}
_SYMBOLS = {written: meaning for meaning, spellings in _SPELLINGS.items() for written in spellings.split()}
_LONG_SYMBOLS = sorted((each for each in _SYMBOLS if len(each) > 1 and not each[-1].isalpha()), key=len, reverse=True)
_FUNCTIONS = frozenset(("str", "int", "len", "abs", "min", "max", "floor"))
_QUALIFIERS = word_set("new next updated old prev previous current entry initial in out after before bit state")
_STYLE = r"\\(?:text(?:tt|bf|it|rm|sf)?|math(?:tt|bf|it|rm|sf|bin)|operatorname|boxed|mbox|underline|emph)\s?\{"
_DRESS = rf"(?:{_STYLE}|[}}\u200b]|\*\*|\\[,;! ])"
_QUOTE = r"(?:\\?[\"“”]|``|'')"
_STEP = r"(?:step|call|iteration|level|depth|row|round|recursion|line|frame|pass|stage|index|column|position)"
_PATTERN = r"""
    (?P<space>[ \t\r\u200b\xa0\u2009\u202f~]++)
  | (?P<newline>\n|\\\\(?:\[[0-9.]{1,4}[a-z]{2}\])?|<br\ ?/?>)
  | (?P<label>(?i:(?:"|\b)(?:STEP(?:"?\ ?[:=])?|entry|state)[ _*]{0,3}[\#(]?(?P<step>[0-9]{1,4})(?:(?<=\([0-9])\))?
        |\b(?:STEPs|states|entries)\ [0-9]{1,4}(?:(?:,?\ and\ |\ to\ |\ through\ |,\ |\ ?[-–]\ ?)[0-9]{1,4}){0,9})
        (?![0-9]|,\ ?[0-9]|\.[0-9]|\ ?[+%/]|\ ?\*\ ?[0-9])|\#(?P<hashed>[0-9]{1,4})\b|(?P<keycap>[0-9])\ufe0f?\u20e3)
  | (?P<ordinal>[0-9]{1,4}(?:st|nd|rd|th)\b)
  | (?P<decimal>[0-9]++\.[0-9]++)
  | (?P<number>(?P<digits>[1-9][0-9]{0,2}(?:(?:,|\{,\}|\\,|,\\!|[\u2009\u202f])[0-9]{3}(?![0-9]))++|[0-9]++)
        (?P<base>_[0-9]{1,2}|_\{[0-9]{1,2}\}|[₀-₉]{1,2})?)
  | (?P<key>["'](?P<field>[A-Za-z][\w ]{0,59})["'](?=\ ?:))
  | (?P<string>QUOTEDRESS{0,3}(?P<double>[CONTENT]*+|\ )DRESS{0,3}QUOTE(?![^\W_])
        |(?<!\w)['‘`]DRESS{0,3}(?P<single>[CONTENT]*+)DRESS{0,3}['’](?!\w)|STYLE\ ?\})
  | (?P<word>(?P<letters>[^\W\d_][^\W_₀-₉²³¹]*+(?:(?:[-’']|\\?_(?=[A-Za-z]))[^\W\d_]++){0,6})
        (?P<index>_[0-9]{1,4}|_\{(?:STYLE)?[\w+\- ]{1,12}\}?\}|[₀-₉]{1,4})?(?P<prime>['′’](?![\w'])|\^\{?\\prime\}?)?)
  | (?P<environment>\\(?P<edge>begin|end)\{(?P<name>[a-z]{1,12})\*?\}(?:\{[lcr|@{} ]{1,60}\})?)
  | (?P<style>STYLE)
  | (?P<power>(?<=[0-9])\*\*(?=[0-9]))
  | (?P<markup>\*\*++|`++[a-z]{0,12}(?=\n)|`++|\$++|\\[()\[\],;:!\ ]|\\(?:left|right|[bB]igg?[lr]?)\b|-{3,}+|={4,}+
        |</?[a-z]{1,9}>|/>|<(?=[a-z]{4,9}\ )|&(?:nbsp|emsp|ensp);)
  | (?P<symbol>SYMBOLS|\\[A-Za-z]++|.)
"""
# A sign is no bullet where it opens the last row of a column sum.
_BULLET = re.compile(
    r"(?:[ \t\u200b>#*_`$│├└─•]|"
    r"[-+–](?=[ \t])(?![ \t]*+[0-9,]++[ \t]*+\n[ \t]*+[-_=─]{3})|\\[(\[]|[\U0001f300-\U0001faff])*+"
)
_NUMBERED = re.compile(r"(?:([0-9]{1,4})(?:[.):]|\*\*[.:])|[(\[]([0-9]{1,4})[)\]]:?)(?=[\s*(])(?! ?[-+*/%=] ?[0-9(])")
_GROUPING = re.compile("[^0-9]")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_OPERANDS = ("NUMBER", "NAME", "STRING", "CLOSE", "END_FLOOR")


@lru_cache(maxsize=64)
def _scanner(alphabet: str) -> re.Pattern[str]:
    parts = {"STEP": _STEP, "DRESS": _DRESS, "STYLE": _STYLE, "QUOTE": _QUOTE}
    parts |= {"CONTENT": "0-9A-Za-z" + re.escape(alphabet), "SYMBOLS": "|".join(map(re.escape, _LONG_SYMBOLS))}
    # In verbose mode a bare space would be lost, but those in the parts are all in classes or escaped.
    return re.compile(re.sub("|".join(parts), lambda name: parts[name[0]], _PATTERN), re.VERBOSE | re.DOTALL)


def lex(text: str, vocabulary: Vocabulary, limit: int) -> tuple[list[Token], int]:
    """The tokens, and where they stop: before the end of the text if there are more than `limit`."""
    lexer = _Lexer(text, vocabulary)
    position, match = lexer.open_line(0), _scanner(vocabulary.alphabet).match
    while len(lexer.tokens) < limit and (found := match(text, position)):
        position = found.end()
        if found.lastgroup not in ("space", "markup"):
            position = getattr(lexer, found.lastgroup or "")(found) or position
    return lexer.tokens, position


class _Lexer:
    """One method for each kind of match. A method may return the position from which to go on."""

    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        self.tokens: list[Token] = []
        self._text, self._vocabulary = text, vocabulary
        self._closers: list[str] = []  # What each open brace will close as.
        self._in_array = False
        self._groups_due = 0

    def _add(self, kind: str, text: str, found: re.Match[str], *, worded: bool = False) -> None:
        self.tokens.append(Token(kind, text, *found.span(), worded))

    def open_line(self, position: int) -> int:
        bullet = _BULLET.match(self._text, position)
        position = bullet.end() if bullet else position
        if not self._in_array and (numbered := _NUMBERED.match(self._text, position)):
            self._add("LABEL", numbered[1] or numbered[2], numbered)
            return numbered.end()
        return position

    def newline(self, found: re.Match[str]) -> int | None:
        if found[0].startswith("<"):
            self._add("BREAK", ";", found)
        elif not (self._in_array and found[0] == "\n"):
            self._add("NEWLINE", "\n", found)
            return self.open_line(found.end()) if found[0] == "\n" else None
        return None

    def label(self, found: re.Match[str]) -> None:
        self._add("LABEL", found["step"] or found["hashed"] or found["keycap"] or "", found)

    def ordinal(self, found: re.Match[str]) -> None:
        self._add("WORD", "nth", found)

    def decimal(self, found: re.Match[str]) -> None:
        self._add("FOREIGN", found[0], found)

    def power(self, found: re.Match[str]) -> None:
        self._add("POWER", "**", found)

    def number(self, found: re.Match[str]) -> None:
        digits = found["digits"]
        base = _GROUPING.sub("", (found["base"] or "").translate(_SUBSCRIPTS))
        if not digits.isdecimal() and not (base == "" and re.fullmatch("[0-9,]+", digits)):
            digits = _GROUPING.sub("", digits)  # Plain commas are kept, since they may yet part a tuple.
        self._add("NUMBER", f"{digits}_{base}" if base else digits, found)

    def key(self, found: re.Match[str]) -> None:
        self._add("BREAK", ",", found)
        self._name(found["field"].replace(" ", "_"), found, is_key=True)

    def string(self, found: re.Match[str]) -> None:
        unclosed = found[0].count("{") - found[0].count("}")
        self._closers += [""] * unclosed
        del self._closers[max(len(self._closers) + min(unclosed, 0), 0) :]
        self._add("STRING", (found["double"] or found["single"] or "").strip(), found)

    def word(self, found: re.Match[str]) -> None:
        letters, index = found["letters"].replace("\\", ""), re.sub(rf"{_STYLE}|[_{{}} ]", "", found["index"] or "")
        index = index.translate(_SUBSCRIPTS)
        if letters not in self._vocabulary.variables and (numbered := re.fullmatch("([A-Za-z])([0-9]{1,4})", letters)):
            letters, index = numbered.groups()
        if index.isdecimal() and letters.lower() in ("s", "e", "state") and letters not in self._vocabulary.variables:
            self._add("LABEL", index[:4], found)
        elif letters.lower() in _SYMBOLS:
            self._add(*_SYMBOLS[letters.lower()], found, worded=True)
        else:
            self._name(f"{letters}_{index}" if index.isalpha() and len(index) > 1 else letters, found)
            if (found["prime"] or index.endswith("+1")) and self.tokens[-1].kind == "NAME":
                self.tokens[-1] = self.tokens[-1]._replace(text=self.tokens[-1].text + NEXT)

    def _name(self, name: str, found: re.Match[str], *, is_key: bool = False) -> None:
        variables = self._vocabulary.variables
        if name in variables or (is_key and name.upper() in variables):
            self._add("NAME", name if name in variables else name.upper(), found)
        elif "_" in name and len([part for part in name.split("_") if part.lower() not in _QUALIFIERS]) < 2:
            for part in filter(None, name.split("_")):  # `O_next` is about O, which `digit_A` is not about A.
                self._name(part, found, is_key=True)
        elif name.lower() == self._vocabulary.procedure.lower() and self._opens_bracket(found.end()):
            self._add("PROCEDURE", name, found)
        elif name in _FUNCTIONS and self._opens_bracket(found.end()):
            self._add("FUNCTION", name, found)
        else:
            self._add("WORD", name.lower().replace("’", "'"), found)

    def _opens_bracket(self, position: int) -> bool:
        return re.compile(r"[}*`]{0,3}(?:\\!|\\left|\\bigl?)?\(").match(self._text, position) is not None

    def environment(self, found: re.Match[str]) -> None:
        if found["name"] in ("array", "tabular", "matrix"):
            self._in_array = found["edge"] == "begin"
        self._add("NEWLINE", "\n", found)

    def style(self, found: re.Match[str]) -> None:
        self._closers.append("")

    def symbol(self, found: re.Match[str]) -> None:
        written, before = found[0], self.tokens[-1].kind if self.tokens else ""
        if written == "{":
            groups = self._groups_due > 0 or before == "POWER"
            self._closers.append("OPERAND" if self._groups_due == 2 else "CLOSE" if groups else "BREAK")
            self._groups_due = 0
            self._add("OPEN" if groups else "BREAK", "{", found)
        elif written == "}":
            if closer := self._closers.pop() if self._closers else "BREAK":
                self._groups_due = int(closer == "OPERAND")
                self._add("BREAK" if closer == "BREAK" else "CLOSE", "}", found)
        elif written == "&":
            if self._in_array:
                self._add("PIPE", "|", found)
        elif written == "*" and not self._multiplies(found.start(), before):
            return
        elif written == "\\gcd":
            self._name("gcd", found)
        elif written in _SYMBOLS:
            self._groups_due = 2 * (_SYMBOLS[written][0] == "FRACTION")
            self._add(*_SYMBOLS[written], found)
        elif written.isnumeric():
            self._add("FOREIGN", written, found)

    def _multiplies(self, position: int, before: str) -> bool:
        """A star may also open or close italics."""
        left, right = self._text[position - 1 : position], self._text[position + 1 : position + 2]
        return before in _OPERANDS and left.isspace() == right.isspace() and (right in " (" or right.isalnum())

"""The checker's own reading of a text into tokens. It is apart from the parser, to see what that missed."""

import re
import unicodedata
from typing import Final

from ...grammar.math.rationals import Fraction
from ...grammar.tokens.numerals import NUMBER_WORDS, SPELLED, read_number

NUMBER: Final = "number"
WORD: Final = "word"
NAME: Final = "name"
"""A letter with an index, whose digits are no numeral."""
SIGN: Final = "sign"
RELATION: Final = "relation"
MARK: Final = "mark"
"""Punctuation, brackets, arrows, currency, and the marks for right and wrong."""

_SPELLINGS: Final = {
    SIGN: {
        "+": "+ ＋ ➕",
        "-": "- − – － ‑ ➖",
        "*": r"* × · ⋅ ∙ ∗ ✕ ✖ \times \cdot \ast \*",
        "/": r"/ ÷ ⁄ ∕ ➗ \div \over",
        "frac": r"\frac \dfrac \tfrac \cfrac",
        "^": "^ <sup>",
        "root": r"√ ∛ \sqrt",
        "±": r"± ∓ \pm \mp +/-",
        "%": r"% \% ％",
        "mod": r"\mod \bmod \pmod",
        "binomial": r"\binom \dbinom \tbinom \choose",
    },
    RELATION: {
        "=": r"= == ＝ := 🟰",
        "≈": r"≈ ≅ ≃ ~= \approx \simeq",
        "≠": r"≠ != =/= \neq \ne \not=",
        "<": r"< ＜ ≪ ≱ \lt \ll \ngeq",
        "≤": r"≤ ⩽ ≦ <= \le \leq \leqslant",
        ">": r"> ＞ ≫ ≰ \gt \gg \nleq",
        "≥": r"≥ ⩾ ≧ >= \ge \geq \geqslant",
        "≡": r"≡ \equiv",
        "∣": r"∣ \mid",
        "∤": r"∤ \nmid",
        "∈": r"∈ \in",
        "∉": r"∉ \notin",
        "≟": r"≟ =? ?= \stackrel{?}{=} \overset{?}{=}",
    },
    MARK: {
        "→": r"→ ➜ ➔ ➡ ⟶ ↦ -> --> \to \rightarrow \longrightarrow \mapsto \xrightarrow",
        "⇒": r"⇒ ⟹ ⇔ ↔ ∴ => ==> <=> \Rightarrow \implies \Longrightarrow \iff \Leftrightarrow \therefore",
        "$": r"$ \$ € £ ¥ ₹",
        "(": r"( [ （ \{ ⟨ \langle",
        ")": r") ] ） \} ⟩ \rangle",
        ",": ", ， 、",
        ":": ": ：",
        ";": r"; ； — \quad \qquad",
        "|": "| │ &",
        ".": ". 。 ！",
        "!": "!",
        "?": "? ？",
        "\n": "\\\\",
        "✓": r"✓ ✔ ✅ ☑ \checkmark",
        "✗": "✗ ✘ ❌",
    },
}
_MEANINGS: Final = {
    spelling: (kind, symbol)
    for kind, symbols in _SPELLINGS.items()
    for symbol, spellings in symbols.items()
    for spelling in spellings.split()
} | {"\n": (MARK, "\n")}
_LONGEST_FIRST: Final = sorted([each for each in _MEANINGS if not each[-1].isalpha()], key=len, reverse=True)
_SYMBOLS: Final = [re.escape(each) for each in _LONGEST_FIRST if each[1:]]
_CHARACTERS: Final = "".join([re.escape(each) for each in _LONGEST_FIRST if not each[1:]])
_TOKEN: Final = re.compile(
    r"[ \u200b]*+(?:([A-Za-z][a-z]++(?:['’][a-z]++)?+(?![_₀-₉]))"
    # In `\frac12` each digit is an argument.
    r"|(?=[\d.¼-¾⅐-⅞⁰¹²³⁴-⁹])((?<=frac)\d|(?<=frac\d)\d|(?<=frac )\d|(?<=frac \d)\d"
    r"|[1-9][0-9]{0,2}(?:(?:,|\{,\}|,\u200b?\\! ?|\u200b?\\, ?|[\u2009\u202f\u00a0]| (?=000))[0-9]{3})++(?![0-9])"
    r"(?:\.[0-9]++)?|\d++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]{1,3}\b)?|(?<![\w.)])\.[0-9]++|[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]++)"
    r"|((?:\\?[A-Za-z]++|[Α-ω])(?:(?:_\{[^{}=]{0,40}\}|\\?_[A-Za-z0-9]++|[₀-₉]++)++)|"
    r"[A-Za-zΑ-ω][0-9]{1,3}(?:\b(?![.,][0-9])|(?=[A-Z][0-9])))"
    r"|\\(?:begin|end)\{[a-z*]++\}(?:\{[lcr|@{}\\, ]*+\})?|\\[()\[\],;! ]|\$\$|\*\*(?!\d)|(?<![\d)])\*\*|<<|>>++"
    r"|</?(?!sup>)[a-z_]++ ?/?>|</sup>|\\tag\{\w{1,3}\}|-{3,}+|={3,}+|\.{3}|(?<=\n\n)\s++|\\\\\[[^\]]{1,8}\]"
    rf"|({'|'.join(_SYMBOLS)}|[{_CHARACTERS}]|\\[A-Za-z]++)"
    r"|([^\W\d_¼-¾⅐-⅞⁰¹²³⁴-⁹]++)|.|\Z)"
)
_SPELLED: Final = re.compile(rf"(?!(?i:double|triple)[- ]check)(?:{SPELLED.pattern})", SPELLED.flags)
_RAISED: Final = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_OPENS_A_NUMBER: Final = NUMBER_WORDS - {"doubling", "tripling", "halving"}


class Token:
    def __init__(self, kind: str, start: int, end: int, text: str) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        """A word in lower case; the one symbol for a sign, a relation or a mark; else as it is written."""
        self._value: Fraction | None = None

    def __repr__(self) -> str:
        return f"{self.kind}({self.text!r})"

    @property
    def value(self) -> Fraction:
        """Of a numeral."""
        if self._value is None:
            self._value = value_of(self.text)
        return self._value


def value_of(numeral: str) -> Fraction:
    """Raises `ValueError` on what is no numeral."""
    if numeral[0] in _RAISED:
        numeral = unicodedata.normalize("NFKC", numeral)
    return read_number(numeral, 0, 0).value


def scan(text: str) -> list[Token]:
    """Markup and LaTeX commands that mean nothing mathematical make no token.

    >>> [token.text for token in scan(r"So **twenty-one** is \\(3 \\times x_2\\).")]
    ['so', 'twenty-one', 'is', '3', '*', 'x_2', '.']
    """
    tokens: list[Token] = []
    done = 0
    for found in _TOKEN.finditer(text):
        if (group := found.lastindex) is None:
            continue
        start, end = found.span(group)
        if start < done:
            continue
        written = text[start:end]
        if group == 2:
            if written[0] in _RAISED:
                tokens.append(Token(SIGN, start, start, "^"))
            tokens.append(Token(NUMBER, start, end, written))
        elif group == 3:
            tokens.append(Token(NAME, start, end, written))
        elif group == 4:
            if meaning := _MEANINGS.get(written):
                tokens.append(Token(meaning[0], start, end, meaning[1]))
        elif (word := written.lower()) in _OPENS_A_NUMBER and (spelled := _SPELLED.match(text, start)):
            done = spelled.end()
            tokens.append(Token(NUMBER, start, done, spelled.group().lower()))
        else:
            tokens.append(Token(WORD, start, end, word.replace("’", "'")))
    return tokens

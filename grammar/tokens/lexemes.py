"""Cuts out one lexeme and names its terminal. The spellings come from `math.lark`."""

import re
import sys
import unicodedata
from functools import cache
from typing import Final

from ..math.plans import shared_parser
from .numerals import NUMBER_WORDS

_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|textstyle|limits|mathop|nonumber|notag|hline|[,;:! ]|checkmark)"
    r"|[`\"'‘’“”]|__+"
)
_WRAPPERS = re.compile(r"\\(?:boxed|fbox|math(?:bf|it|cal)|boldsymbol|bm|b?cancel|underline|(?:under|over)brace)")
_TEXT = re.compile(r"\\(?:text(?:bf|it|rm|tt|normal)?|math(?:rm|sf)|mbox|operatorname)")
_DROPPED = re.compile(r"\\(?:tag|label|[hv]?phantom|[hv]space|(?:text)?color)")
_DECORATED = re.compile(r"\\(?:over(?:line|rightarrow)|vec|hat|bar|tilde|widehat|angle|triangle|mathbb)|[∠△]")
_COMMANDS = {"LAYOUT": _LAYOUT, "WRAPPER": _WRAPPERS, "TEXT": _TEXT, "DROPPED": _DROPPED, "DECORATED": _DECORATED}
_ASKED = r"\\(?:stackrel|overset)\{\?\}(?:\{(?:[=<>]|\\[gl]eq?)\}|=)|=\?(?= [-−0-9(])|(?<= )\?=|≟"
_SIMPLE_KINDS = {"∎": "STOP", "\n": "NEWLINE", ":": "COLON", ".": "PERIOD", "~": "TILDE", "@": "AT", "&": "AMPERSAND"}
_SIMPLE_KINDS |= {"$": "MARKUP", "$$": "MARKUP", "**": "MARKUP", "\\quad": "STOP", "\\qquad": "STOP", "\\item": "STOP"}
_SIMPLE_KINDS |= dict.fromkeys(
    ("<sup>", "</sup>", "\\(", "\\)", "\\[", "\\]", "\\\\", "{", "}", "\\begin", "\\end"), "MARKUP"
)
_HEADINGS = "Step|Case|Equation|Part|Option"
KINDS: Final[dict[str, str]] = {}


@cache
def _spellings() -> dict[str, str]:
    terminals = sorted(shared_parser().terminals, key=lambda terminal: -terminal.priority)
    return {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}


def _spoken() -> str:
    return "|".join(spelling for name, spelling in _spellings().items() if name.startswith(("SPOKEN", "VERB")))


@cache
def phrase_openings() -> frozenset[str]:
    """The first three letters, in lower case, of every word that may open a lexeme of several words."""
    spellings = re.sub(r"\[.(.)\]", r"\1", f"{_spoken()}|{_HEADINGS}|per").lower()
    return frozenset(re.findall(r"(?<![ a-z])[a-z]{1,3}", spellings))


@cache
def patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One pattern that cuts out the next lexeme, and one that names its terminal."""
    spellings = _spellings()
    numbers = "|".join(spelling for name, spelling in spellings.items() if name.endswith("NUMBER"))
    letter = r"[^\W\d_α-ωΑ-Ω²³¹¼-¾º⁰-₟⅐-⅞ᵢⱼℝ]"
    lexeme = (
        # A line break before \[ or \] is only space, since they break the line themselves.
        r"([ \t\r\xa0\u2000-\u200b\u202f\u3000]*+(?:\n *+(?=\\[\[\]]))?+)"
        # The first alternative of each group is a short cut for the commonest lexemes.
        rf"(?:(?=[0-9.¼-¾⅐-⅞])(?:({spellings['CLOCK']})|([0-9]++(?=[\n}})]| [-+=\\b-z])|{numbers}))|("
        rf"{_ASKED}|\\not ?\\(?:[gl]eq?|equiv)(?![a-z])|"
        r"\n|[(){},]|[+=](?= )|\\(?!sqrt\[|not ?=)[A-Za-z]++|\\[^\nA-Za-z]|[A-Za-z]++(?=[\n}:,]| [=+\\])|"
        rf"(?=[A-Za-z']++ [a-z0-9])(?:(?:{_HEADINGS}) [0-9]{{1,3}}\b(?![.,][0-9])"
        r"|(?=\S+ (?:[a-z]+ )?(?:power|to|by|of|than|up|us|not|in|be|get|away|equal|remainder|together|between"
        r"|cent)\b)"
        rf"(?:{_spoken()}|per cent)\b)"
        rf"|[ap]\.m\b\.?|{letter}++(?:(?:['’]|(?<=[A-Z])&(?=[A-Z]s\b)|(?<=\w\w)[-_](?=\w\w)){letter}++)*+"
        rf"|\\sqrt\[|\\not ?=|{spellings['DEGREES']}|{spellings['SUPERSCRIPT']}|[₀-₉]+"
        r"|<<[^<>\n]{1,300}>>|</?[A-Za-z_|][A-Za-z_|]{1,30}(?: ?/)?>"
        r"|\$\$|\*\*|__+|\.\.\.|<=>|[-=]{1,2}>|[<>=!~:]=|=/=|\+/-|[\s\S]))"
    )
    terminal = "|".join(f"(?:{spelling})(?P<{name}>)" for name, spelling in spellings.items())
    return re.compile(lexeme), re.compile(terminal)


def kind_of(lexeme: str) -> str:
    kind = KINDS.get(lexeme)
    if kind is None:
        kind = sys.intern(_kind_of(lexeme))
        if len(KINDS) < 50_000 and len(lexeme) < 30:
            KINDS[lexeme] = kind
    return kind


def _kind_of(lexeme: str) -> str:
    if lexeme in _SIMPLE_KINDS:
        return _SIMPLE_KINDS[lexeme]
    is_word = lexeme[0].isalpha()
    if not is_word and (lexeme in ("=?", "?=") or re.fullmatch(_ASKED, lexeme)):
        return "RELATION"
    if terminal := patterns()[1].fullmatch(lexeme.replace("\\not ", "\\not")):
        return terminal.lastgroup or "UNKNOWN"
    if is_word:
        if len(lexeme) == 1 and lexeme.isascii():
            return "LETTER"
        if lexeme[-1].isdigit():
            return "STOP"  # Step 3
        return "SPELLED" if lexeme.lower().partition("-")[0] in NUMBER_WORDS else "WORD"
    for kind, pattern in _COMMANDS.items():
        if pattern.fullmatch(lexeme):
            return kind
    if lexeme.startswith("<<"):
        return "ANNOTATION"
    # A symbol that no rule knows stays in its run, so that the run is not read as if it were two.
    foreign = lexeme[0] == "\\" or (len(lexeme) == 1 and unicodedata.category(lexeme) in ("Sm", "Nd", "No"))
    return "UNKNOWN" if foreign else "STOP"

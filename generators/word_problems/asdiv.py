"""The addition and subtraction problems in the user's copy of ASDiv, each with its twin in letters."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...grammar.math.rationals import Fraction, fraction_of
from ...grammar.tokens.numerals import MULTIPLIERS, SPELLED, read_number
from .data_sets import Source, SourceError, read_source

LETTERS = ("x", "y")
"""In a story, a would be an article."""

_OPERATIONS = {"Addition": "+", "Subtraction": "-"}
_UNFIT = {
    "nluds-0085": "it adds inches to cubes",
    "nluds-1506": "its formula subtracts the diameter from pi, which holds only for the diameter given",
    "nluds-1909": "its formula answers another question than the one asked",
}
_FIELDS = ("Body", "Question", "Solution-Type", "Answer", "Formula")
_DECIMAL = r"[0-9]{1,30}(?:\.[0-9]{1,30})?"
_FORMULA = re.compile(rf"({_DECIMAL})([-+])({_DECIMAL})=({_DECIMAL})")
_NUMBER = re.compile(
    rf"(?<![\w.])(?:[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,9}}(?:\.[0-9]{{1,30}})?|{_DECIMAL})\b|\b(?:{SPELLED.pattern})", re.I
)
_ORDINAL = re.compile(r"\b[0-9]+(?:st|nd|rd|th)\b")
_HIDDEN_NUMBER = re.compile(r"[0-9]|\b(?:dozen|hundred|thousand|million)s?\b", re.I)


@dataclass(frozen=True, slots=True)
class Twin:
    id: str
    operation: str
    story: str
    abstracted: str
    formula: str
    """ASDiv's, in its order, with letters for the numbers."""
    values: dict[str, str]
    answer: str

    def calculation(self) -> str:
        return " ".join(self.values.get(word, word) for word in self.formula.split())


def read_twins(path: Source) -> list[Twin]:
    """The problems that letters can stand in without doubt, in the file's order and without repeats."""
    twins: dict[str, Twin] = {}
    lines: dict[str, int] = {}
    for line, problem in _problems(path):
        if not (id := problem.get("ID")):
            raise SourceError(path, line, "this Problem has no ID")
        if id in lines:
            raise SourceError(path, line, f"the ID {id} was already used on line {lines[id]}")
        lines[id] = line
        if missing := [name for name in _FIELDS if problem.find(name) is None]:
            raise SourceError(path, line, f"the Problem {id} has no {missing[0]}")
        if id not in _UNFIT and (twin := _twin(id, problem)):
            twins.setdefault(twin.abstracted.lower(), twin)
    if not lines:
        raise SourceError(path, None, "is XML, but not ASDiv: it has no Problem")
    return list(twins.values())


def _problems(path: Source) -> Iterator[tuple[int, Element]]:
    """ElementTree's own parser keeps no line numbers."""
    parser, builder = expat.ParserCreate(), TreeBuilder()
    found = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = builder.start(tag, attributes)
        if tag == "Problem":
            found.append((parser.CurrentLineNumber, element))

    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, builder.end, builder.data
    content = read_source(path)
    try:
        parser.Parse(content, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        cause = expat.ErrorString(error.code) if isinstance(error, expat.ExpatError) else error
        raise SourceError(path, parser.ErrorLineNumber, f"damaged, cut short or not ASDiv's XML ({cause})") from error
    return iter(found)


def _twin(id: str, problem: Element) -> Twin | None:
    body, question, kind, answer, formula = (" ".join(problem.findtext(name, "").split()) for name in _FIELDS)
    equation = _FORMULA.fullmatch(formula.replace(" ", ""))
    if not equation or _OPERATIONS.get(kind) != equation[2]:
        return None
    first, second, result = map(fraction_of, equation.group(1, 3, 4))
    stated = re.match(_DECIMAL, answer)
    if result != (first + second if kind == "Addition" else first - second) or not stated:
        return None
    story = f"{body} {question}".strip()
    mentions = _operands(story, first, second)
    if fraction_of(stated[0]) != result or not mentions or not result:
        return None
    early, late = mentions
    texts = story[: early.start()], story[early.end() : late.start()], story[late.end() :]
    if any(_HIDDEN_NUMBER.search(_ORDINAL.sub("", text)) for text in texts):
        return None
    left, right = LETTERS if _value(early) == first else LETTERS[::-1]
    abstracted = f"{texts[0]}{LETTERS[0]}{texts[1]}{LETTERS[1]}{texts[2]}"
    values = dict(sorted({left: equation[1], right: equation[3]}.items()))
    return Twin(id, kind.lower(), story, abstracted, f"{left} {equation[2]} {right}", values, equation[4])


def _operands(story: str, first: Fraction, second: Fraction) -> list[re.Match[str]] | None:
    """Where the story states the two numbers, if it states no others. The formula might depend on another."""
    mentions = list(_NUMBER.finditer(story))
    if 1 not in (first, second):
        mentions = [each for each in mentions if each[0].lower() != "one"]  # One day, one of them, one more stop.
    is_plain = not any(each[0].lower() in MULTIPLIERS for each in mentions)
    return mentions if is_plain and sorted(map(_value, mentions)) == sorted((first, second)) else None


def _value(mention: re.Match[str]) -> Fraction:
    return read_number(mention[0], 0, 0).value

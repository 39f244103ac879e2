"""Reads what lies between the lines as sentences of words and amounts."""

from collections.abc import Mapping
from typing import Final

from ...grammar.math.nodes import Name, Node, Quantity, is_value, walk
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import is_measure
from ...grammar.tokens.numerals import MULTIPLIERS, SCALES
from .page import Page, is_stop
from .scan import NUMBER, SIGN, WORD, Token
from .values.arrays import Value
from .words import COMPARISONS, CONJUNCTIONS, COPULAS, FILLERS, JOINERS, NUMBERED, OPERATIONS, PREPOSITIONS, RESULTS

AMOUNT: Final = "#"
_LAST_ITEM: Final = 60
_LONGEST_SENTENCE: Final = 150
"""Pieces. A longer one is read in parts, so that the time stays linear."""
_PARTS: Final = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_NO_NOUNS: Final = FILLERS.union(COMPARISONS, CONJUNCTIONS, COPULAS, JOINERS, OPERATIONS, PREPOSITIONS, RESULTS)


class Piece:
    """A word or a mark; or an amount, which is a numeral of the prose or a side of a line."""

    def __init__(self, token: Token, text: str) -> None:
        self.token, self.text = token, text
        self.start, self.end = token.start, token.end
        self.value: Fraction | None = None
        self.forms: tuple[Fraction, ...] = ()
        """The other numbers that it may be known as: 15 for 15%."""
        self.unit = ""
        """What it counts, if that is a measure or something that the question speaks of."""
        self.is_term = False
        self.is_calculation = False
        self.is_percent = False

    @property
    def is_spelled(self) -> bool:
        return not self.is_term and self.token.text[0].isalpha()

    @property
    def is_factor(self) -> bool:
        """Twice, half, 20% and 2/3 multiply what follows."""
        is_share = self.value is not None and self.value.denominator > 1 and self.value < 1
        return self.token.text in MULTIPLIERS or self.is_percent or is_share


def sentences(page: Page, terms: Mapping[int, tuple[Node, Value | None]]) -> list[list[Piece]]:
    tokens, spans = page.tokens, sorted(terms)
    found: list[list[Piece]] = [[]]
    at = next_term = 0
    while at < len(tokens):
        token = tokens[at]
        while next_term < len(spans) and terms[spans[next_term]][0].end <= token.start:
            next_term += 1
        if next_term < len(spans) and spans[next_term] <= token.start:
            node, value = terms[spans[next_term]]
            piece, at = _term(token, node, value), max(at + 1, page.index(node.end))
        elif token.kind == NUMBER and not page.is_covered(token) and _is_label(page, at):
            page.cover(token.start, token.end)
            piece, at = Piece(token, "label" if found[-1] and tokens[at - 1].text != "step" else ";"), at + 1
        elif token.kind == NUMBER and not page.is_covered(token):
            piece, at = _amount(page, at)
        elif (
            token.text in ("a", "an")
            and (part := _PARTS.get(tokens[min(at + 1, len(tokens) - 1)].text))
            and ([each.text for each in tokens[at + 2 : at + 3]] == ["of"])
        ):
            piece, at = Piece(token, AMOUNT), at + 2
            piece.value, piece.end = Fraction(1, part), tokens[at - 1].end
        elif page.is_covered(token) and not is_stop(token):
            piece, at = Piece(token, ";"), at + 1
        else:
            piece, at = Piece(token, token.text), at + 1
        if piece.text == AMOUNT and not piece.unit and at < len(tokens):
            piece.unit = _noun(tokens[at : at + 3], page)
        found[-1].append(piece)
        if (piece.text != AMOUNT and is_stop(token)) or len(found[-1]) == _LONGEST_SENTENCE:
            found.append([])
    return [each for each in found if each]


def _is_label(page: Page, at: int) -> bool:
    """`3.` or `(3)` in a list, "step 3" and "#3"; and the zero of "non-zero"."""
    token, text = page.tokens[at], page.text
    if not token.text.replace(".", "").isdecimal():
        return token.text == "zero" and text.endswith("on-", 0, token.start)
    before = [each.text for each in page.before(token.start, 4)]
    after = text[token.end : token.end + 6].lstrip("*").lstrip(" ")[:1]
    lead = [word for word in before if word != "("][-1:]
    if "base" in before[-2:] and before[-1] in ("base", "-") and "base" in page.question.words:
        return page.knows(token.value)
    if text[token.end : token.end + 2] in ("st", "nd", "rd", "th") and (
        token.value <= 12 or page.knows(token.value - 1)
    ):
        return True
    is_listed = before[-1:] in (["and"], [","]) and "steps" in before  # "Steps 1 and 2"
    if is_listed or (lead and (lead[0] in NUMBERED or lead[0] in ("day", "week", "month", "year"))):
        is_item = token.value.denominator == 1 and (token.value <= _LAST_ITEM or page.knows(token.value))
        return is_item and (after in ":.)\n" or not _noun(page.tokens[at + 1 : at + 3], page))
    if after == ":" and [word.isalpha() for word in before if word not in "-*|"] == [True]:  # "Test 2:"
        return token.value <= _LAST_ITEM and token.value.denominator == 1
    if (before[-1:] == ["("] and after == ")") or text[max(0, token.start - 1) : token.start] == "#":
        return token.value <= 9
    return set(before) <= set("-*(|") and after in (".", ")", ":") and token.value <= _LAST_ITEM


def _term(token: Token, node: Node, value: Value | None) -> Piece:
    piece, parts = Piece(token, AMOUNT), walk(node)
    piece.start, piece.end, piece.is_term, piece.is_calculation = node.start, node.end, True, not is_value(node)
    piece.value = value if isinstance(value, Fraction) else None
    units = [part.unit for part in parts if isinstance(part, Quantity)]
    piece.unit = units[-1] if units else "name" if any(isinstance(part, Name) for part in parts) else ""
    return piece


def _noun(following: list[Token], page: Page) -> str:
    """The word after a numeral, or after its adjective or its hyphen."""
    words = [token for token in following if token.text != "-"][:2]
    for token in words:
        if token.kind != WORD or (token.text in _NO_NOUNS and token.text not in ("more", "fewer", "less", "total")):
            break
        if token.text not in _NO_NOUNS and (is_measure(token.text) or page.is_in_question(token.text)):
            return token.text
    return ""


def _amount(page: Page, at: int) -> tuple[Piece, int]:
    """A numeral with its sign, its denominator, its percent mark and its scale."""
    tokens, text = page.tokens, page.text
    token = tokens[at]
    piece, value = Piece(token, AMOUNT), token.value
    before = tokens[at - 1] if at else token
    rest = [each.text if each.kind != NUMBER else AMOUNT for each in tokens[at + 1 : at + 4]]
    length = 1
    if before.text == "frac" and rest[:1] == [AMOUNT] and text[token.end : tokens[at + 1].start].strip() in ("}{", ""):
        length = 2
        page.cover(before.start, before.end)
    elif rest[:2] == ["/", AMOUNT] and tokens[at + 2].start - token.end == 1:
        length = 3
    if length > 1 and (bottom := tokens[at + length - 1].value):
        piece.forms, value = (value, bottom), value / bottom
    elif length > 1:
        length = 1
    elif rest == [AMOUNT, "/", AMOUNT] and text[token.end : tokens[at + 1].start] == " " and tokens[at + 3].value:
        length, value = 4, value + tokens[at + 1].value / tokens[at + 3].value
    after = tokens[at + length].text if at + length < len(tokens) else ""
    if after in ("%", "percent"):
        piece.forms, piece.is_percent, value, length = (value,), True, value / 100, length + 1
    elif after in SCALES:
        piece.forms, value, length = (value,), value * SCALES[after], length + 1
    piece.end = tokens[at + length - 1].end
    page.cover(token.start, piece.end)
    is_signed = before.kind == SIGN and before.text == "-" and before.end == token.start
    if is_signed and not page.is_covered(before) and not text[max(0, before.start - 1) : before.start].isalnum():
        page.cover(before.start, before.end)
        value = -value
    is_money = before.text == "$" and before.end == token.start and not text.startswith("$", piece.end)
    piece.value, piece.unit = value, "$" if is_money else ""
    return piece, at + length

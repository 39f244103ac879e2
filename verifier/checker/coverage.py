"""Finds whatever mathematics in the text no line accounts for."""

from collections.abc import Iterator
from typing import Final

from ...grammar.document.tables import find_tables
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import measure_of, measures_named
from .amounts import AMOUNT, Piece, sentences
from .claims import misdescribed, unread_claims
from .lines import Replay
from .page import Page
from .proof import Fault, Proof
from .remarks import cell_follows, faults_in
from .rules import FACTORS, is_rounding
from .scan import NAME, NUMBER, RELATION, SIGN, WORD, Token
from .values.algebra import ONE
from .words import NUMBERED, OPERATIONS

_UNKNOWN: Final = "this number is neither given nor worked out"


def unaccounted(replay: Replay, proof: Proof) -> Iterator[Fault]:
    page, start = replay.page, 0
    for at, token in enumerate(page.tokens):
        if (token.text in ".!?\n" and token.kind != WORD) or at == len(page.tokens) - 1:
            if false := replay.problem.remark(page.tokens[start : at + 1], proof, page):
                why = "what it says of the problem is not shown to be true"
                yield Fault(page.tokens[start].start, max(token.start, false.end), "remark", why)
            start = at + 1
    read = sentences(page, replay.terms)
    latest: list[Piece] = []
    for at, sentence in enumerate(read):
        yield from faults_in(sentence, replay.linked, page)
        yield from unread_claims(sentence, latest, page)
        yield from misdescribed(sentence, replay.left_sides)
        yield from _units(sentence, page)
        latest = [*latest, *[piece for piece in sentence if piece.value is not None]][-12:]
        yield from _numerals(sentence, page)
        yield from _result_below(sentence, read[at + 1 : at + 6])
    yield from _symbols(page)
    yield from _tables(page, [piece for sentence in read for piece in sentence if piece.text == AMOUNT])


def _numerals(sentence: list[Piece], page: Page) -> Iterator[Fault]:
    for at, piece in enumerate(sentence):
        if piece.is_term:  # A name in words may have numerals of its own.
            inside = [token for token in page.numerals(piece.start, piece.end) if not page.is_covered(token)]
            for token in inside:
                if not page.knows(token.value) and not _is_count(token, 12):
                    yield Fault(token.start, token.end, "coverage", _UNKNOWN)
        elif piece.value is not None and not _is_known(piece, sentence, page) and not _numbers_a_row(sentence, at):
            yield Fault(piece.start, piece.end, "coverage", _UNKNOWN)


def _is_count(token: Token, at_most: int) -> bool:
    return token.kind == NUMBER and token.value.denominator == 1 and token.value <= at_most


def _is_known(piece: Piece, sentence: list[Piece], page: Page) -> bool:
    value = piece.value or Fraction(0)
    if page.knows(value) or Fraction(0) in piece.forms or (piece.forms and all(map(page.knows, piece.forms))):
        page.known.add(abs(value))
        return True
    if piece.is_factor and piece.is_spelled:
        return bool(value) and page.knows(1 / value)
    if (piece.is_spelled and value in page.counts) or _is_a_tally(piece, sentence, page):
        return True
    places = len(piece.token.text.partition(".")[2]) + 2 * piece.is_percent
    words = [each.text for each in sentence]
    page.budget.spend(len(page.known) // 10)
    rough = [each for each in page.known if each.denominator > 1 and abs(each - abs(value)) < 1]
    return any(is_rounding(each, abs(value), places, words, marked=False) for each in rough)


def _is_a_tally(piece: Piece, sentence: list[Piece], page: Page) -> bool:
    """Of the response's own steps, or of things that it has added up or the question lists: "over the three days"."""
    if [each.text for each in sentence if each.end <= piece.start][-1:] in (["the"], ["these"], ["all"]):
        parts = [value for value, _ in page.question.amounts if piece.unit and page.is_given(value, piece.unit)]
        counts = range(len(page.question.numerals) + 1) if piece.is_spelled else page.counts
        if piece.value in counts or piece.value == sum(set(parts)) > 0:
            return True
    following = [each.text.removesuffix("s") for each in sentence if each.start >= piece.end][:2]
    return piece.is_spelled and not (NUMBERED | {"number", "value", "way", "amount", "type", "kind"}).isdisjoint(
        following
    )


def _numbers_a_row(sentence: list[Piece], at: int) -> bool:
    is_first = all(each.text == "|" for each in sentence[:at])
    return is_first and [each.text for each in sentence[at + 1 : at + 2]] == ["|"] and _is_count(sentence[at].token, 60)


def _units(sentence: list[Piece], page: Page) -> Iterator[Fault]:
    """A result in a unit that the question does not use must have been converted from one that it does."""
    for piece in sentence:
        unit = measure_of(piece.unit) if piece.value and not piece.is_calculation and piece.unit[1:] else None
        sources = page.sources.get(abs(piece.value or ONE)) if unit else None
        if unit and sources and unit.dimension in ("time", "length", "mass", "volume"):
            named = [each for each in measures_named(page.question.words) if each.dimension == unit.dimension]
            ratios = [ratio for each in named for ratio in (each.size / unit.size, unit.size / each.size)]
            if named and unit not in named and sources.isdisjoint([*ratios, *FACTORS]):
                yield Fault(piece.start, piece.end, "remark", "nothing in the work leads to this unit")


def _result_below(sentence: list[Piece], following: list[list[Piece]]) -> Iterator[Fault]:
    """A calculation on a line of its own, and then only a number, as a console shows them."""
    amounts = [piece for piece in sentence if piece.text == AMOUNT]
    if len(amounts) != 1 or not amounts[0].is_calculation or amounts[0].value is None:
        return
    for later in following:
        pieces = [each for each in later if each.text not in ("\n", ":", "output", "result", "out", "text", "→")]
        if len(pieces) == 1 and pieces[0].value not in (None, amounts[0].value) and not pieces[0].is_calculation:
            yield Fault(amounts[0].start, pieces[0].end, "remark", "the number after it is not its value")
        if pieces:
            return


def _symbols(page: Page) -> Iterator[Fault]:
    tokens = page.tokens
    for at, token in enumerate(tokens):
        if token.kind not in (SIGN, RELATION) or page.is_covered(token):
            continue
        before, after = tokens[at - 1] if at else token, tokens[min(at + 1, len(tokens) - 1)]
        after = tokens[min(at + 2, len(tokens) - 1)] if after.text in ("$", "-", "(") else after
        on_left, on_right = _is_operand(before) or before.text == ")", _is_operand(after)
        if token.kind == RELATION:
            is_quote = token.text == ">" and (at == 0 or before.text in "\n>")
            is_mathematics = not is_quote and (on_left or on_right or _is_letter(before) or _is_letter(after))
        elif token.text in "-*/":  # Also a dash, a bullet, emphasis and "per".
            is_tight = token.text == "-" and token.end == after.start and not page.text[token.start - 1].isalnum()
            is_mathematics = (
                on_left and on_right and before.text != ")" and not _is_a_range(before, token, after)
            ) or (is_tight and after.kind == NUMBER)
        else:
            is_mathematics = (
                token.text != "%" and (on_left or on_right) and (token.text != "+" or (on_left and on_right))
            )
        if is_mathematics:
            yield Fault(min(before.start, token.start), after.end, "coverage", "no step that was checked has this sign")


def _is_operand(token: Token) -> bool:
    return token.kind in (NUMBER, NAME) or token.text in ("frac", "root")


def _is_letter(token: Token) -> bool:
    return token.kind == WORD and len(token.text) == 1


def _is_a_range(before: Token, dash: Token, after: Token) -> bool:
    """ "Steps 1-3"."""
    is_tight = dash.text == "-" and before.end == dash.start and dash.end == after.start
    return is_tight and before.kind == after.kind == NUMBER and before.value < after.value


def _tables(page: Page, amounts: list[Piece]) -> Iterator[Fault]:
    """A cell under a title that names an operation must come from its row by that operation."""
    for table in find_tables(page.text) if "|" in page.text or "&" in page.text else ():
        titles = [page.within(*cell) for cell in table.rows[0]]
        operations = [
            [
                token.text if token.kind == SIGN else OPERATIONS[token.text]
                for token in title
                if _names_an_operation(token)
            ]
            for title in titles
        ]
        inside = [piece for piece in amounts if table.start <= piece.start < table.end] if any(operations) else []
        for row in table.rows[1:] if inside else ():
            page.budget.spend(len(inside) // 10)
            cells = [[piece for piece in inside if start <= piece.start < end] for start, end in row]
            for column, cell in enumerate(cells[: len(titles)]):
                if len(cell) == 1 and not cell[0].is_term and len(operations[column]) == 1:
                    operands = [each[-1] for each in cells[:column] if each and each[-1].value is not None]
                    choices = [operands[at:] for at in range(len(operands))] + [operands[:-1]]
                    if operands and not any(
                        cell_follows(operations[column][0], each, cell[0]) for each in choices if each
                    ):
                        why = "it does not follow from its row as its column's title says"
                        yield Fault(cell[0].start, cell[0].end, "remark", why)


def _names_an_operation(token: Token) -> bool:
    if token.kind == SIGN:
        return token.text in ("+", "*") or (token.text in "-/" and token.end - token.start == 1)
    return token.text in ("sum", "product", "difference", "quotient", "square", "plus", "minus", "times")

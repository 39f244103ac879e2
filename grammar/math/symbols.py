"""Settles the notation of the exact tasks, where the problem says what the letters are: `lambda_1`, `Σ λᵢ`, `f ∘ g`.

It runs before the general roles are assigned, and leaves them less to guess.
"""

import re
import unicodedata

from ..english.value_sentences import bracket_the_last_number, equates, sign_said, square_of
from ..english.words import CLAUSE_WORDS, PREPOSITIONS, SHORT_WORDS
from ..tokens.lexer import lex
from ..tokens.pieces import ENDS_OPERAND, INFIX, STARTS_AMOUNT, Piece
from ..tokens.stream import MARGIN, NAMES, Stream
from .brackets import bracket, entries, plain_vector
from .dialect import Dialect

_GREEK = frozenset({"lambda", "alpha", "beta", "gamma", "mu", "theta"})
_SPELLINGS = dict.fromkeys(("‖", "\\lVert", "\\rVert", "\\Vert"), ("BAR", "|"))
_SPELLINGS |= dict.fromkeys(
    ("←", "\\leftarrow", "\\gets", "↦", "\\mapsto", "\\leftrightarrow", "\\sim"), ("ARROW", "↔")
)
_SUMS = ("Σ", "Sigma", "∑", "\\sum", "sum")
_ENGLISH = SHORT_WORDS | CLAUSE_WORDS | PREPOSITIONS | {"add", "all", "can", "the", "new", "net", "sum", "not"}
_SLOPE = re.compile(r"[Ss]lope(?:(?: of(?: line| segment)?)?[ _]([A-D]{2})\b|\(([A-D]{2})\))")
_WEIGHT = re.compile(r"weight (?:on|of|for) (?:\$|\\\( ?)?V_?\{?([0-9₀-₉]{1,5})\}?(?: ?\\\)|\$)?(?= is | =)")
_LABELLED_ARROW = re.compile(
    r"\\(?:x(?:right|maps)\w+(?:\[[^\]\n]{0,80}\])?|overset|stackrel)\{(?:[^{}]|\{[^{}]{0,80}\}){0,80}\}"
    r"(?:\{?\\(?:long)?(?:to|mapsto|rightarrow)\b\}?)?|[-—─]{1,3} ?[(\[]?[A-Za-z][0-9]{0,5}[)\]]? ?[-—─]{0,3}[>→⟶]"
)
_ONLY_NAMES = re.compile(r"\((?:[A-Za-z]{1,3}_?[0-9₀-₉]{0,3}(?:, ?|(?=\))))++\)")


def settle_symbols(pieces: list[Piece], text: str, dialect: Dialect) -> list[Piece]:
    stream = Stream(pieces, text, dialect)
    while stream.index < len(pieces):
        piece = stream.after
        stream.index += 1
        if piece.start in stream.taken:
            stream.index += stream.count_before(stream.taken[piece.start])
            continue
        if piece.text in _SPELLINGS:
            piece.kind, piece.text = _SPELLINGS[piece.text]
        for each in _settled(stream, piece) or [piece]:
            stream.add(each)
    return stream.done[MARGIN:]


def _settled(stream: Stream, piece: Piece) -> list[Piece] | None:
    """What stands for a piece and for any that were taken with it; None to keep it."""
    kind, after = piece.kind, stream.after
    if piece.text.partition("_")[0] in _SUMS:
        return _sum(stream, piece)
    if kind in NAMES:
        return [_name(stream, piece)]
    if kind == "WORD":
        return _word(stream, piece)
    if kind == "NUMBER" and "/" in piece.text and (gap := stream.text.find(" and ", piece.start, piece.end)) > 0:
        halves = ((piece.start, gap + 4), (gap + 4, piece.end))  # "3 and 1/4" lists two numbers here.
        return [each for half in halves for each in lex(stream.text, *half)]
    if kind in ("NUMBER", "CLOCK"):
        return entries(stream, piece)
    if kind in ("MINUS", "UNKNOWN", "STOP") and (arrow := _arrow(stream, piece)):
        return [arrow]
    if kind in ("OPEN", "BAR", "RELATION") and stream.dialect.vectors and (vector := plain_vector(stream, piece)):
        return vector
    if kind == "OPEN":
        return bracket(stream, piece)
    if kind == "BAR" and after.kind == "BAR" and not after.spaced and piece.text == after.text == "|":
        return [stream.stretched(piece, 1)]
    if kind == "ARROW" and _follows_a_negative(stream):
        piece.kind = "STOP"  # 10 → -22 → -57 is a list of results, and no running total.
    elif kind == "SUPERSCRIPT" and piece.text.isalpha():
        bracket_the_last_number(stream)
    elif kind == "SPOKEN_RESULT" and (sign := sign_said(stream, piece)):
        return sign
    elif kind in ("SPOKEN_RESULT", "COLON") and equates(stream, piece):
        piece.kind = "RELATION"
    return None


def _arrow(stream: Stream, piece: Piece) -> Piece | None:
    """`--f-->` and `\\xrightarrow{f}`. What is written on an arrow only says how the next thing came about."""
    arrow = _LABELLED_ARROW.match(stream.text, piece.start)
    if arrow is None or not re.search(r"arrow|to\b|mapsto|[>→⟶]\Z", arrow[0]):
        return None
    return stream.stretched(piece, stream.count_before(arrow.end())).as_kind("STOP", "→")


def _follows_a_negative(stream: Stream) -> bool:
    done = stream.done
    sign = -4 if done[-2].kind == "SLASH" else -2
    return done[-1].kind == "NUMBER" and done[sign].kind == "MINUS" and done[sign - 1].kind not in ENDS_OPERAND | INFIX


def _indexed(stream: Stream, piece: Piece, stem: str) -> Piece:
    """`lambda_1`, `lambda1`, `V12`."""
    first, second, _, fourth = stream.ahead(4)
    braced = second.text == "{" and fourth.text == "}"
    count = 0 if first.spaced else 1 if first.kind != "UNDERSCORE" else 4 if braced else 2
    index = stream.pieces[stream.index + count - 1 - (count == 4)].text
    is_index = count and re.fullmatch("[0-9]{1,5}" if count == 1 else "[0-9]{1,5}|[a-z]", index)
    piece.kind, piece.text = "NAME", f"{stem}_{index}" if is_index else stem
    return stream.stretched(piece, count) if is_index else piece


def _name(stream: Stream, piece: Piece) -> Piece:
    before, after, dialect = stream.before, stream.after, stream.dialect
    if piece.text == "Δ" and after.kind in NAMES and not after.spaced:
        piece.text += after.text
        return stream.stretched(piece, 1)
    is_times = piece.text in "xX" and before.kind == "NUMBER" and "x" not in dialect.variables
    if len(piece.text) == 1 and after.kind == "NUMBER" and not after.spaced and not is_times and not piece.math:
        piece = _indexed(stream, piece, piece.text)
    is_between = before.kind in ENDS_OPERAND and after.kind in (*NAMES, "WORD") and piece.spaced and after.spaced
    if (
        piece.text == "x"
        and "x" not in dialect.variables
        and is_between
        and (after.text.isupper() or len(after.text) < 2)
    ):
        return piece.as_kind("TIMES")
    if piece.text in dialect.functions:
        return _function(stream, piece)
    if piece.text in dialect.variables:
        piece.kind = "NAME" if _is_variable(stream, piece) else piece.kind
    elif dialect.vectors and len(piece.text) == 1 and after.text == "(" and not after.spaced:
        is_applied = piece.text in "fghr" or piece.text.isupper() or _ONLY_NAMES.match(stream.text, after.start)
        if not is_applied:
            return _add_times(stream, piece)
        piece.kind = "FUNCTION"
    return piece


def _add_times(stream: Stream, piece: Piece) -> Piece:
    """In `s(V₂ - V₁)` the letter is a factor."""
    stream.add(piece.as_kind("NAME"))
    return Piece("TIMES", "·", piece.end, piece.end, piece.math, spaced=False)


def _is_variable(stream: Stream, piece: Piece) -> bool:
    """Even a variable's letter may be an article, a times sign, or the start of "x-axis"."""
    before, (after, following) = stream.before, stream.ahead(2)
    multiplies = piece.text == "x" and before.kind in ENDS_OPERAND and piece.spaced and after.spaced
    is_article = piece.text in "aAI" and before.kind not in INFIX and after.kind in ("WORD", "NUMBER") and after.spaced
    hyphenated = after.text == "-" and not after.spaced and following.kind == "WORD" and len(following.text) > 2
    return not (multiplies or is_article or hyphenated)


def _function(stream: Stream, piece: Piece) -> Piece:
    """`f`, or `(f ∘ g)` as one function."""
    while stream.after.text in ("∘", "\\circ", "o") and stream.ahead(2)[1].kind in NAMES:
        stream.index += 2
        inner = stream.pieces[stream.index - 1]
        inner = inner if "_" in inner.text else _indexed(stream, inner, inner.text)
        piece.text, piece.end = f"{piece.text}∘{inner.text}", inner.end
    if "∘" in piece.text and stream.before.text == "(" and stream.after.text == ")":
        opening = stream.done.pop()
        piece.start, piece.spaced, stream.brackets[-1:] = opening.start, opening.spaced, []
        stream.stretched(piece, 1)
    return piece.as_kind("FUNCTION" if stream.after.text in ("(", "[") else "NAME")


def _word(stream: Stream, piece: Piece) -> list[Piece] | None:
    word, after = piece.text, stream.after
    if word.lower() in _GREEK:
        return [_indexed(stream, piece, word.lower())]
    if word.lower() == "square" and after.text == "of":
        return square_of(stream, piece)
    if not stream.dialect.vectors:
        return _product(stream, piece)
    if word.lower() == "slope" and (slope := _SLOPE.match(stream.text, piece.start)):
        return [stream.stretched(piece, stream.count_before(slope.end())).as_kind("NAME", f"m_{slope[1] or slope[2]}")]
    if word == "weight" and (weight := _WEIGHT.match(stream.text, piece.start)):
        index = unicodedata.normalize("NFKC", weight[1])
        return [stream.stretched(piece, stream.count_before(weight.end())).as_kind("NAME", f"λ_{index}")]
    if word in ("dx", "dy", "dz") or re.fullmatch("[A-D]{2}", word):
        return [_indexed(stream, piece, word)]
    if len(word) > 3 and not after.spaced and (arguments := _ONLY_NAMES.match(stream.text, after.start)):
        return [stream.stretched(piece, stream.count_before(arguments.end())).as_kind("NAME", word + arguments[0])]
    return _product(stream, piece)


def _product(stream: Stream, piece: Piece) -> list[Piece] | None:
    """A word made of the variables, where it stands in a calculation: `prt`, `sV2`."""
    word, before, after = piece.text, stream.before, stream.after
    strangers = sum(letter not in stream.dialect.variables for letter in word)
    if strangers > (len(word) == 2) or len(set(word)) < len(word) or piece.end - piece.start != len(word):
        return None
    clings_left = before.kind in ("NUMBER", "CLOSE") and not piece.spaced
    clings_right = after.kind in ("OPEN", "SUPERSCRIPT") and not after.spaced
    bracketed = before.kind == "OPEN" and after.kind == "CLOSE" and stream.done[-2].kind != "WORD"
    operated = bracketed or before.kind in INFIX or after.kind in INFIX or (piece.math and not strangers)
    is_english = word.lower() in _ENGLISH and (strangers or after.kind in ("WORD", *STARTS_AMOUNT))
    is_led = before.kind in ("NUMBER", "COLON") or before.text in ("is", "")
    is_whole = is_led and after.kind != "WORD" and not strangers and not stream.dialect.vectors  # The answer is abc.
    if is_english or not (clings_left or clings_right or operated or (is_whole and word.lower() not in _ENGLISH)):
        return None
    *letters, last = (
        Piece("NAME", letter, at, at + 1, piece.math, piece.spaced and at == piece.start)
        for at, letter in enumerate(word, piece.start)
    )
    return [*letters, _indexed(stream, last, last.text)]


def _sum(stream: Stream, piece: Piece) -> list[Piece] | None:
    """A Σ with no bounds ranges over every index."""
    ahead = [each.text for each in stream.ahead(4)]
    if ahead[:2] == ["_", "{"] and ahead[3] != "}":
        return [piece.as_kind("ITERATED", "∑")]
    skipped = 0 if ahead[0] != "_" else 4 if ahead[1] == "{" else 2
    if piece.text == "sum" and not skipped and (ahead[0] != "(" or stream.after.spaced):
        return None
    return [(stream.stretched(piece, skipped) if skipped else piece).as_kind("SUM_ALL")]

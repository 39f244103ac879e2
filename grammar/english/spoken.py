"""Words and arrows that act as an operator or as an equals sign: "7 plus 5 is 12", "subtract 3 from 10"."""

import re
from typing import Final

from ..math.cursor import Cursor, ends_name, ends_phrase, joined
from ..math.roles import EDGE
from ..math.units import is_smaller_measure
from ..tokens.numerals import MULTIPLIERS
from ..tokens.pieces import ENDS_OPERAND, INFIX, OPERATORS, STARTS_AMOUNT, STARTS_OPERAND, Piece
from .words import (
    ARTICLES,
    CHANGES,
    FILLERS,
    PREPOSITIONS,
    ROUGHLY,
)

_JOINS = {"add": ("and", "to", "with"), "sum": ("and",), "mul": ("by", "and", "with"), "pro": ("and",)}
_JOINS |= {"sub": ("from",), "div": ("by",), "dif": ("and",), "ave": ("and",), "mea": ("and",)}
_IDIOMS = re.compile(
    r"(?P<multiply>(?:\S+ ){1,3}at|\S+s of)|(?:\S+ )?(?P<add>more than)|(?:\S+ )?(?P<subtract>(?:less"
    r"|fewer) than|away from)"
    r"|(?:\S+ )?(?P<divide>(?:shared|split|divided)(?: equally| evenly)? (?:among|between))"
    r"|(?:\S+ )?(?P<elapsed>to|until)"
)
_AMOUNT_THEN_RESULT = re.compile(
    r"(?:CURRENCY )?(?:NUMBER|CLOCK) (?:WORD ){0,2}(?:SPOKEN_RESULT|RELATION|ARROW) (?:CURRENCY )?NUMBER(?! (?:TIMES"
    r"|PLUS|MINUS|DIVIDE|\w*SLASH))"
)
_CALCULATES: Final = (OPERATORS - {"RATIO", "REMAINDER"}) | {
    "JOIN",
    "ROOT",
    "SUPERSCRIPT",
    "FACTORIAL",
    "FRACTION",
    "BINOMIAL",
}


def points_at_result(cursor: Cursor) -> bool:
    """An arrow gives the result of a calculation, `3 × 4 → 12`, or of a step in a running total, `add 5 → 17`."""
    run, side = cursor.run, cursor.run.pieces[cursor.run.side_start :]
    ahead = cursor.index + 1 + (cursor.pieces[cursor.index + 1].kind in ("CURRENCY", "MINUS"))
    if not side or run.depth or cursor.pieces[ahead].kind != "NUMBER" or side[-1].kind not in ENDS_OPERAND:
        return False
    following = next(piece for piece in [*cursor.pieces[ahead + 1 : ahead + 9], EDGE] if piece.kind != "WORD")
    if following.kind in INFIX or (following.kind in STARTS_OPERAND and not following.spaced):
        return False
    if _is_calculation(side, labelled=True):
        return True
    lone = not run.relations and {piece.kind for piece in side} <= {"NUMBER", "CURRENCY", "UNIT", "MINUS", "VERB"}
    return lone and (side[0].kind in ("MINUS", "VERB") or run.lead.rpartition(" ")[2] in CHANGES)


def joins_list(cursor: Cursor, comma: Piece) -> bool:
    """The commas of "the sum of 3, 4 and 5"."""
    after = cursor.pieces[(at := cursor.index) + 1]
    listing = cursor.run.pieces[0].kind == "VERB" and not cursor.run.relations and after.kind in STARTS_AMOUNT
    # In "adding the two numbers, 3 + 4 = 7" a calculation of its own begins.
    listing = listing and all(each.kind not in ("PLUS", "TIMES") for each in cursor.pieces[at + 2 : at + 4])
    if listing := listing and all(each.text != "and" for each in cursor.run.pieces[-4:]):
        comma.kind = "JOIN"
    return listing and cursor.run.pieces[0].text[:3].lower() in ("add", "sum", "pro", "ave", "mea")


def spoken_result(cursor: Cursor, start: int, stop: int) -> bool:
    """The "is" of "7 plus 5 apples is about 12"."""
    pieces, run = cursor.pieces, cursor.run
    at = start
    while at < stop and not ends_phrase(pieces[at]):
        at += 1
    relation = _result_relation(pieces, at, stop) if at - start < 5 and at < stop else None
    side = run.pieces[run.side_start :]
    if relation is None or run.depth or run.relations or pieces[at - 1].text == "to" or _is_topic(cursor, stop):
        return False
    # A lone fraction is worked out only by "is": "taking away 1/2 leaves 5.5" is about something else.
    if not _is_calculation(side, labelled=at > start or relation.text not in ("is", "≈")) and not _converts(
        cursor, start, at, stop
    ):
        return False
    if at > start:
        cursor.add(joined("UNIT", pieces[start:at]))
    _add_result(cursor, relation, stop)
    return True


def _is_topic(cursor: Cursor, stop: int) -> bool:
    """In "the reciprocal of 4/9 is 9/4" and "31² is 600 more than 19²", "is" equates nothing with the run."""
    run = cursor.run
    listed = (
        run.before.text == "and"
        and cursor.runs
        and cursor.runs[-1].after is run.before
        and not cursor.runs[-1].relations
    )
    compares = any(piece.text in ("than", "times") for piece in cursor.pieces[stop + 1 : stop + 4])
    describes = run.before.text.lower() in ("a", "an") and cursor.pieces[cursor.index].kind == "WORD"  # a 2 × 4 board
    return bool(listed) or compares or describes or 0 in run.uncertain


def _converts(cursor: Cursor, start: int, at: int, stop: int) -> bool:
    """ "95 minutes is 1 hour and 35 minutes": one amount in two units."""
    run, pieces = cursor.run, cursor.pieces
    plain = at == start + 1 and not run.labelled and [piece.kind for piece in run.pieces] == ["NUMBER"]
    units = pieces[start].text, pieces[stop + 1].text
    return plain and pieces[stop].kind == "NUMBER" and (is_smaller_measure(*units) or is_smaller_measure(*units[::-1]))


def continued_result(cursor: Cursor, start: int, stop: int) -> bool:
    """The ", which is" of "3 × 4, which is 12" takes up the run that the comma closed."""
    pieces = cursor.pieces
    if not cursor.runs or cursor.runs[-1].after is not pieces[start - 1] or pieces[start - 1].kind != "COMMA":
        return False
    run = cursor.runs[-1]
    relation = _result_relation(pieces, start, stop)
    refers_back = pieces[start].text in ("which", "that") or pieces[start].text.startswith(("we ", "total", "giv"))
    only_equates = all(piece.text in "=≈" for piece in run.pieces[-60:] if piece.kind == "RELATION")
    if relation is None or not refers_back or run.depth or not only_equates:
        return False
    if not _is_calculation(run.pieces[run.side_start :], labelled=True):
        return False
    cursor.run = cursor.runs.pop()
    _add_result(cursor, relation, stop)
    return True


def _add_result(cursor: Cursor, relation: Piece, stop: int) -> None:
    run, pieces = cursor.run, cursor.pieces
    side = run.pieces[run.side_start :]
    ahead = stop + 1 + (pieces[stop].kind != "NUMBER")
    ahead += 2 * ([each.kind for each in pieces[ahead : ahead + 2]] == ["TIGHT_SLASH", "NUMBER"])
    plain_result = pieces[ahead].kind not in INFIX
    only_fraction = {"TIGHT_SLASH", "FRACTION"} >= ({each.kind for each in side} & _CALCULATES or {""})
    spoken_of = not run.relations and run.before.text.rpartition(" ")[2] in PREPOSITIONS
    spoken_of = spoken_of and not re.search(r"(?:value|result|total|sum) of$", run.lead)
    is_range = [(each.kind, each.spaced) for each in side[1:]] == [
        ("MINUS", False),
        ("NUMBER", False),
        ("UNIT", True),
    ]
    if only_fraction or is_range or not plain_result or spoken_of or "than" in relation.text:
        run.guessed.add(run.relations)
    cursor.add(relation)
    cursor.index = stop


def spoken_operator(cursor: Cursor, start: int, stop: int) -> bool:
    """The "of the" of "25% of the 80", the "from" of "subtract 3 from 10", the "and" of "1 hour and 5 minutes"."""
    pieces, run, last = cursor.pieces, cursor.run, cursor.last
    at = stop - 1
    while at > start and pieces[at].text in FILLERS and pieces[at].text != "of":
        at -= 1
    word, kind = pieces[at].text, None
    if word == "of" and at == start and _is_share(run.pieces) and pieces[stop].kind != "MINUS":
        kind = "OF"
    elif run.pieces[0].kind == "VERB" and not run.relations and pieces[stop].kind in STARTS_AMOUNT | {"MINUS"}:
        simple = at - start < 4 and not any(map(ends_phrase, pieces[start:at]))
        has_join = any(each.kind == "JOIN" and each.text != "," for each in run.pieces)
        kind = "JOIN" if simple and not has_join and word in _JOINS[run.pieces[0].text[:3].lower()] else None
    elif word == "and" and at == start + 1 and last.kind == "NUMBER" and pieces[stop].kind == "NUMBER":
        kind = "AND_MEASURE" if is_smaller_measure(pieces[stop + 1].text, pieces[start].text) else None
    if kind is None:
        return _idiom(cursor, start, stop)
    if at > start:
        cursor.add(joined("UNIT", pieces[start:at]))
    cursor.add(joined(kind, pieces[at : at + 1]))
    cursor.index = stop
    return True


def _idiom(cursor: Cursor, start: int, stop: int) -> bool:
    """ "7 plants at $14 each come to $98", "10 fewer than 38 is 28". Such words compute only if a result follows."""
    pieces, run = cursor.pieces, cursor.run
    if run.relations or len(run.pieces) > 2 or stop - start > 5 or not _result_follows(pieces, stop):
        return False
    if run.pieces[0].kind not in ("NUMBER", "CURRENCY", "CLOCK") or any(map(ends_name, pieces[start:stop])):
        return False
    words = " ".join(piece.text for piece in pieces[start:stop])
    idiom = _IDIOMS.fullmatch(words)
    verb = idiom and idiom.lastgroup
    if verb is None or (verb == "elapsed") != (run.pieces[0].kind == pieces[stop].kind == "CLOCK"):
        return False
    if words.endswith(" at") and pieces[stop].kind != "CURRENCY":
        return False
    if (verb == "multiply" and not words.endswith(" at")) or (
        run.labelled and verb != "elapsed" and run.before.text in PREPOSITIONS
    ):
        run.guessed.add(0)
    run.lead = ""
    first = run.pieces[0]
    run.pieces.insert(0, Piece("VERB", "subtract" if verb == "elapsed" else verb, first.start, first.start))
    if verb == "elapsed":
        run.before = EDGE
        run.uncertain.clear()
    if verb == "elapsed" and stop - start > 1:
        cursor.add(joined("UNIT", pieces[start : start + 1]))
    cursor.add(joined("JOIN", pieces[stop - 1 : stop]))
    cursor.index = stop
    return True


def share_of_name(cursor: Cursor, start: int, stop: int) -> bool:
    """In "1/3 of the total = 27 ÷ 3" the fraction multiplies a name."""
    pieces = cursor.pieces
    multiplies = cursor.last.text.lower() in MULTIPLIERS and pieces[start].text in ARTICLES
    words = pieces[start + 1 : stop]
    if not (multiplies or pieces[start].text == "of") or not words or any(map(ends_name, words)):
        return False
    if (cursor.last.kind == "CLOSE" and not cursor.last.math) or not (multiplies or _is_share(cursor.run.pieces)):
        return False
    side = cursor.run.pieces[cursor.run.side_start :]
    if pieces[stop].kind not in INFIX or any(piece.kind in OPERATORS - {"TIGHT_SLASH"} for piece in side[-50:]):
        return False
    if pieces[stop].kind != "RELATION" and cursor.last.text.lower() not in MULTIPLIERS:
        cursor.run.uncertain.add(cursor.run.relations)  # In "1/2 of a cup + 1/4 of a cup" the words are only a unit.
        return False
    cursor.add(joined("OF", pieces[start : start + 1]))
    cursor.add(joined("WORDED", words))
    cursor.index = stop
    return True


def _result_follows(pieces: list[Piece], at: int) -> bool:
    """Whether an amount, a short label, a word like "is" and a plain amount come next."""
    kinds = " ".join(piece.kind for piece in pieces[at : at + 10])
    return _AMOUNT_THEN_RESULT.match(kinds) is not None


def _is_share(pieces: list[Piece]) -> bool:
    """Whether a run ends in something that "of" multiplies: a percentage, a fraction or a small decimal."""
    last = pieces[-1]
    if last.kind in ("PERCENT", "CLOSE"):
        return True
    if last.kind != "NUMBER":
        return False
    slashed = len(pieces) > 1 and pieces[-2].kind == "TIGHT_SLASH"
    spelled = last.text.lower().endswith(("half", "third", "thirds", "th", "ths", "quarter", "quarters"))
    return slashed or spelled or last.text.startswith(("0.", ".")) or not last.text[-1].isascii()


def _is_calculation(side: list[Piece], *, labelled: bool) -> bool:
    kinds = [piece.kind for piece in side]
    if "NAME" in kinds or "WORDED" in kinds or "UNKNOWN" in kinds:
        return False
    if len(side) > 1 and side[0].text.lower() in MULTIPLIERS and kinds[1] == "NUMBER":
        return True
    calculating = _CALCULATES.intersection(kinds[1:] if kinds[:1] == ["MINUS"] else kinds)
    return bool(calculating - {"TIGHT_SLASH", "FRACTION"} if labelled else calculating)


def _result_relation(pieces: list[Piece], start: int, stop: int) -> Piece | None:
    """The relation that the words `start:stop` say, if they say one and a value follows."""
    at = start + (pieces[start].text in ("which", "that"))
    negative = pieces[stop].kind == "MINUS" and pieces[stop + 1].kind in STARTS_AMOUNT
    if at == stop or pieces[at].kind != "SPOKEN_RESULT" or not (pieces[stop].kind in STARTS_AMOUNT or negative):
        return None
    words = {piece.text for piece in pieces[at + 1 : stop]}
    if not words <= FILLERS | {"indeed", "still", "also", "simply"}:
        return None
    relation = joined("RELATION", pieces[at : at + 1])
    if words & ROUGHLY:
        relation.text = "≈"
    return relation

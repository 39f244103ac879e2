"""Splits pieces into prose and maximal runs of mathematics, and says where a run's edge is uncertain."""

import re
from dataclasses import dataclass, field

from .numerals import MULTIPLIERS, SCALES
from .roles import EDGE
from .tokens import (
    CLOSERS,
    ENDS_OPERAND,
    INFIX,
    OPENERS,
    OPERATORS,
    POSTFIX,
    SIGNS,
    STARTS_AMOUNT,
    STARTS_OPERAND,
    Piece,
)
from .units import is_measure, is_smaller_measure
from .words import ARTICLES, CHANGES, CLAUSE_WORDS, CONNECTIVES, FILLERS, FUNCTION_NOUNS, OPERATOR_WORDS, PREPOSITIONS, ROUGHLY

_PROSE = frozenset({"WORD", "VERB", "SPOKEN_RESULT"})
_BREAKS = frozenset({"NEWLINE", "STOP", "PROSE", "PERIOD", "COLON", "COMMA"})
_MAX_LABEL_WORDS = 9
_AFTER_LABEL = INFIX | CLOSERS | {"SUPERSCRIPT", "ASIDE", "COMMA"}
_NOT_IN_UNIT = PREPOSITIONS - {"per"}
_IN_NAME = _PROSE | {"NUMBER", "NAME", "PERCENT", "CURRENCY"}
_JOINS = {"add": ("and", "to", "with"), "sum": ("and",), "mul": ("by", "and", "with"), "pro": ("and",)}
_JOINS |= {"sub": ("from",), "div": ("by",), "dif": ("and",)}
_IDIOMS = re.compile(
    r"(?P<multiply>(?:\S+ ){1,3}at|\S+s of)|(?:\S+ )?(?P<add>more than)|(?:\S+ )?(?P<subtract>(?:less|fewer) than|away from)"
    r"|(?:\S+ )?(?P<divide>(?:shared|split|divided)(?: equally| evenly)? (?:among|between))|(?:\S+ )?(?P<elapsed>to|until)"
)
_AMOUNT_THEN_RESULT = re.compile(
    r"(?:CURRENCY )?(?:NUMBER|CLOCK) (?:WORD ){0,2}(?:SPOKEN_RESULT|RELATION) (?:CURRENCY )?NUMBER(?! (?:TIMES|PLUS|MINUS|DIVIDE|\w*SLASH))"
)
_TAKES_AN_OPERAND = frozenset({"of", "than", "by", "from", "per", "over", "off"}) | OPERATOR_WORDS
_CALCULATES = (OPERATORS - {"RATIO", "REMAINDER"}) | {"JOIN", "ROOT", "SUPERSCRIPT", "FACTORIAL", "FRACTION", "BINOMIAL"}


@dataclass(slots=True)
class Run:
    pieces: list[Piece] = field(default_factory=list)
    uncertain: set[int] = field(default_factory=set)
    """The sides, counted from 0, that may be only part of what was meant."""
    guessed: set[int] = field(default_factory=set)
    """The links whose relation is a loose word."""
    relations: int = 0
    depth: int = 0
    side_start: int = 0
    before: Piece = field(default_factory=lambda: EDGE)
    after: Piece = field(default_factory=lambda: EDGE)
    labelled: bool = False
    lead: str = ""
    """The words of the same phrase that come before it."""

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


def split_runs(pieces: list[Piece]) -> list[Run]:
    return _Splitter(pieces).split()


class _Splitter:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = [EDGE, *pieces, EDGE, EDGE, EDGE]
        self.runs: list[Run] = []
        self.run = Run()
        self.index = 1

    def split(self) -> list[Run]:
        pieces = self.pieces
        while self.index < len(pieces) - 2:
            piece = pieces[self.index]
            kind = piece.kind
            if kind in _BREAKS and not self.run.pieces:
                self.index += 1
                continue
            if kind in _PROSE:
                self._phrase()
                continue
            if kind in STARTS_OPERAND:
                self._operand(piece)
            elif kind in INFIX:
                self._infix(piece)
            elif kind == "ARROW" and self._points_at_result():
                self._add(Piece("RELATION", "→", piece.start, piece.end))
            elif self._continues(piece):
                self._add(piece)
            elif self.run.pieces:
                self._close(uncertain=self._cuts_a_number(self.index) or kind == "ASIDE")
            self.index += 1
        return self.runs

    @property
    def _last(self) -> Piece:
        return self.run.pieces[-1] if self.run.pieces else EDGE

    def _continues(self, piece: Piece) -> bool:
        if piece.kind in POSTFIX:
            return bool(self.run.pieces)
        if piece.kind == "COMMA" and not self.run.depth and self._last.kind in ENDS_OPERAND:
            return self._joins_list(piece)
        inner = piece.kind in CLOSERS or piece.kind in ("COMMA", "NEXT_ROW", "NEXT_CELL")
        return self.run.depth > 0 and (inner or (piece.math > 0 and piece.kind in ("ARROW", "COLON")))

    def _points_at_result(self) -> bool:
        """An arrow gives the result of a calculation, `3 × 4 → 12`, or of a step in a running total, `add 5 → 17`."""
        run, side = self.run, self.run.pieces[self.run.side_start :]
        ahead = self.index + 1 + (self.pieces[self.index + 1].kind in ("CURRENCY", "MINUS"))
        if not side or run.depth or self.pieces[ahead].kind != "NUMBER" or side[-1].kind not in ENDS_OPERAND:
            return False
        following = next(piece for piece in self.pieces[ahead + 1 : ahead + 9] + [EDGE] if piece.kind != "WORD")
        if following.kind in INFIX | STARTS_OPERAND and not following.spaced or following.kind in INFIX:
            return False
        if _is_calculation(side, labelled=True):
            return True
        lone = not run.relations and {piece.kind for piece in side} <= {"NUMBER", "CURRENCY", "UNIT", "MINUS", "VERB"}
        return lone and (side[0].kind in ("MINUS", "VERB") or run.lead.rpartition(" ")[2] in CHANGES)

    def _joins_list(self, comma: Piece) -> bool:
        """The commas of "the sum of 3, 4 and 5"."""
        after = self.pieces[self.index + 1]
        listing = self.run.pieces[0].kind == "VERB" and not self.run.relations and after.kind in STARTS_AMOUNT
        if listing := listing and all(each.text != "and" for each in self.run.pieces[-4:]):
            comma.kind = "JOIN"
        return listing and self.run.pieces[0].text[:3].lower() in ("add", "sum", "pro")

    def _cuts_a_number(self, index: int) -> bool:
        """A comma or a point between digits, as in 2,5 or 1.000.000."""
        pieces = self.pieces
        if pieces[index].kind not in ("COMMA", "PERIOD") or pieces[index].spaced or pieces[index + 1].spaced:
            return False
        return pieces[index - 1].kind == pieces[index + 1].kind == "NUMBER"

    def _add(self, piece: Piece, at: int | None = None) -> None:
        run = self.run
        if not run.pieces:
            self._open(self.index if at is None else at, piece)
        run.pieces.append(piece)
        if piece.kind in OPENERS:
            run.depth += 1
        elif piece.kind in CLOSERS:
            run.depth -= 1
        elif piece.kind == "RELATION" and not run.depth:
            run.relations += 1
            run.side_start = len(run.pieces)

    def _open(self, at: int, first: Piece) -> None:
        """Judge the left edge of a new run from the words before it."""
        run, pieces = self.run, self.pieces
        run.before = before = pieces[at - 1]
        if before.kind not in _PROSE:
            if before.kind in ENDS_OPERAND or before.kind == "ASIDE" or (not first.spaced and self._cuts_a_number(at - 1)):
                run.uncertain.add(0)
            return
        start = at
        while pieces[start - 1].kind == "WORD" and at - start < 5 and not _ends_phrase(pieces[start - 1]):
            start -= 1
        words = [word for piece in pieces[start:at] for word in piece.text.lower().split()]
        run.labelled, run.lead = bool(words), " ".join(words)
        while words and words[-1] in ARTICLES:
            words.pop()
        if first.kind in ("WORDED", "VERB") or not words:
            return
        after_number = pieces[start - 1].kind in ENDS_OPERAND
        is_argument = words[-1] == "of" and len(words) > 1 and words[-2] in FUNCTION_NOUNS
        is_operand = after_number and words[-1] in _TAKES_AN_OPERAND and words[-3:-2] not in (["a"], ["an"])
        if is_argument or is_operand or words[-1] in OPERATOR_WORDS:
            run.uncertain.add(0)

    def _close(self, *, uncertain: bool = False) -> None:
        run = self.run
        pieces = run.pieces
        while pieces and (pieces[-1].text in ("-", "–", "(") or pieces[-1].kind == "JOIN") and not pieces[-1].math:
            pieces.pop()
        if pieces and pieces[0].kind == "VERB" and not any(piece.kind == "JOIN" for piece in pieces):
            verb = pieces.pop(0)
            run.labelled, run.lead = True, verb.text.lower().split()[0]
        if pieces:
            if uncertain:
                run.uncertain.add(run.relations)
            run.after = self.pieces[self.index]
            self.runs.append(run)
        self.run = Run()

    def _operand(self, piece: Piece) -> None:
        last = self._last
        if last.kind in ENDS_OPERAND and not self._juxtaposed(last, piece):
            if self._extends_measure(self.index):
                self._add(Piece("AND_MEASURE", "", piece.start, piece.start))
            else:
                self._close(uncertain=last.kind != "UNIT" or piece.kind == "OPEN")
        self._add(piece)

    def _juxtaposed(self, last: Piece, piece: Piece) -> bool:
        if last.kind in ("UNIT", "WORDED", "EXCLAMATION") and (piece.spaced or piece.kind != "OPEN"):
            return self.run.depth > 0 and piece.math > 0
        if last.kind == "NUMBER" and last.text.lower() in MULTIPLIERS:
            return piece.kind != "CURRENCY"
        if piece.math and piece.math == last.math:
            return piece.kind != "CURRENCY"
        if len(self.run.pieces) > 2 and self.run.pieces[-3].kind == "FUNCTION" and self.run.pieces[-2].kind == "UNDERSCORE":
            return True  # log₃ 54
        if not piece.spaced:
            return not (piece.math and last.math)
        if piece.kind in ("NUMBER", "CURRENCY", "CLOCK") or piece.math or last.math:
            return False
        if piece.kind == "OPEN" and last.kind == "NUMBER":
            self.run.uncertain.add(self.run.relations)
        return True

    def _extends_measure(self, index: int) -> bool:
        """The 30 minutes of "2 hours 30 minutes"."""
        number, unit = self.pieces[index : index + 2]
        return self._last.kind == "UNIT" and number.kind == "NUMBER" and is_smaller_measure(unit.text, self._last.text)

    def _infix(self, piece: Piece) -> None:
        run, last = self.run, self._last
        if run.pieces and run.pieces[0].kind == "VERB" and piece.kind != "RELATION" and not run.relations:
            if not any(each.kind == "JOIN" for each in run.pieces):
                run.before = run.pieces.pop(0)
            elif piece.kind != "TIGHT_SLASH":
                run.uncertain.add(0)
        if piece.text == "divided by" and run.lead.endswith("remainder of"):
            piece.kind = "MOD"
            run.uncertain.clear()
            run.before = EDGE
        elif piece.kind in ("TIMES", "DIVIDE") and piece.text[0].isalpha() and len(piece.text) > 1 and any(each.kind in SIGNS for each in run.pieces[run.side_start + 1 :][-20:]):
            run.uncertain.add(run.relations)  # "a + b divided by 2" has no brackets to say which is meant.
        if piece.kind == "RELATION" and piece.text[0].isalpha() and "than" in piece.text:
            run.guessed.add(run.relations)
        if not run.pieces and piece.kind == "RELATION" and self.pieces[self.index - 1].kind in _PROSE and piece.text not in "=≈":
            return  # "the total is ≥ 5"
        if piece.kind in ("RATIO", "REMAINDER") and last.kind not in ENDS_OPERAND:
            self._close()
            return
        if piece.kind == "MINUS" and run.relations and last.kind in ENDS_OPERAND and _starts_negative(self.pieces, self.index):
            following = self.pieces[self.index + 2 : self.index + 4]
            if [each.kind for each in following] == ["RELATION", "NAME"]:
                run.uncertain.add(run.relations)  # Two lines run together: "-14 = x + 2 -16 = x"
        self._add(piece)

    def _phrase(self) -> None:
        """Words are a label after an operand, a name where an operand is due, and otherwise prose."""
        pieces, start = self.pieces, self.index
        stop = start + 1
        while pieces[stop].kind in _PROSE:
            stop += 1
        last = self._last
        if last.kind in ENDS_OPERAND:
            value_follows = pieces[stop].kind in STARTS_OPERAND or pieces[stop].kind == "MINUS"
            if value_follows and (self._spoken_result(start, stop) or self._spoken_operator(start, stop)):
                return
            if self._share_of_name(start, stop) or self._label(start, stop):
                return
        elif last is not EDGE and (self._per_unit(start) or self._filler(start, stop) or self._inner_name(start)):
            return
        if self.run.pieces:
            self._close()
        self.index = stop
        if not self._continued_result(start, stop):
            self._lead(start, stop)

    def _spoken_result(self, start: int, stop: int) -> bool:
        """The "is" of "7 plus 5 apples is about 12"."""
        pieces, run = self.pieces, self.run
        at = start
        while at < stop and not _ends_phrase(pieces[at]):
            at += 1
        relation = _result_relation(pieces, at, stop) if at - start < 5 and at < stop else None
        side = run.pieces[run.side_start :]
        if relation is None or run.depth or run.relations or pieces[at - 1].text == "to" or self._is_topic(stop):
            return False
        if not _is_calculation(side, labelled=at > start) and not self._converts(start, at, stop):
            return False
        if at > start:
            self._add(_joined("UNIT", pieces[start:at]))
        self._add_result(relation, stop)
        return True

    def _is_topic(self, stop: int) -> bool:
        """In "the reciprocal of 4/9 is 9/4" and "31² is 600 more than 19²", "is" equates nothing with the run."""
        run = self.run
        listed = run.before.text == "and" and self.runs and self.runs[-1].after is run.before and not self.runs[-1].relations
        compares = any(piece.text in ("than", "times") for piece in self.pieces[stop + 1 : stop + 4])
        return bool(listed) or compares or 0 in run.uncertain

    def _converts(self, start: int, at: int, stop: int) -> bool:
        """ "95 minutes is 1 hour and 35 minutes": one amount in two units."""
        run, pieces = self.run, self.pieces
        plain = at == start + 1 and not run.labelled and [piece.kind for piece in run.pieces] == ["NUMBER"]
        units = pieces[start].text, pieces[stop + 1].text
        return plain and pieces[stop].kind == "NUMBER" and (is_smaller_measure(*units) or is_smaller_measure(*units[::-1]))

    def _continued_result(self, start: int, stop: int) -> bool:
        """The ", which is" of "3 × 4, which is 12" takes up the run that the comma closed."""
        pieces = self.pieces
        if not self.runs or self.runs[-1].after is not pieces[start - 1] or pieces[start - 1].kind != "COMMA":
            return False
        run = self.runs[-1]
        relation = _result_relation(pieces, start, stop)
        refers_back = pieces[start].text in ("which", "that") or pieces[start].text.startswith(("we ", "total", "giv"))
        if relation is None or not refers_back or run.depth:
            return False
        if not _is_calculation(run.pieces[run.side_start :], labelled=True):
            return False
        self.run = self.runs.pop()
        self._add_result(relation, stop)
        return True

    def _add_result(self, relation: Piece, stop: int) -> None:
        run, pieces = self.run, self.pieces
        side = run.pieces[run.side_start :]
        ahead = stop + 1 + (pieces[stop].kind != "NUMBER")
        plain_result = pieces[ahead].kind not in INFIX
        only_fraction = {"TIGHT_SLASH", "FRACTION"} >= ({each.kind for each in side} & _CALCULATES or {""})
        spoken_of = not run.relations and run.before.text.rpartition(" ")[2] in PREPOSITIONS
        spoken_of = spoken_of and not re.search(r"(?:value|result|total|sum) of$", run.lead)
        is_range = [(each.kind, each.spaced) for each in side[1:]] == [("MINUS", False), ("NUMBER", False), ("UNIT", True)]
        if only_fraction or is_range or not plain_result or spoken_of or "than" in relation.text:
            run.guessed.add(run.relations)
        self._add(relation)
        self.index = stop

    def _spoken_operator(self, start: int, stop: int) -> bool:
        """The "of the" of "25% of the 80", the "from" of "subtract 3 from 10", the "and" of "1 hour and 5 minutes"."""
        pieces, run, last = self.pieces, self.run, self._last
        at = stop - 1
        while at > start and pieces[at].text in FILLERS and pieces[at].text != "of":
            at -= 1
        word, kind = pieces[at].text, None
        if word == "of" and at == start and _is_share(run.pieces) and pieces[stop].kind != "MINUS":
            kind = "OF"
        elif run.pieces[0].kind == "VERB" and not run.relations and pieces[stop].kind in STARTS_AMOUNT | {"MINUS"}:
            simple = at - start < 4 and not any(map(_ends_phrase, pieces[start:at]))
            joined = any(each.kind == "JOIN" and each.text != "," for each in run.pieces)
            kind = "JOIN" if simple and not joined and word in _JOINS[run.pieces[0].text[:3].lower()] else None
        elif word == "and" and at == start + 1 and last.kind == "NUMBER" and pieces[stop].kind == "NUMBER":
            kind = "AND_MEASURE" if is_smaller_measure(pieces[stop + 1].text, pieces[start].text) else None
        if kind is None:
            return self._idiom(start, stop)
        if at > start:
            self._add(_joined("UNIT", pieces[start:at]))
        self._add(_joined(kind, pieces[at : at + 1]))
        self.index = stop
        return True

    def _idiom(self, start: int, stop: int) -> bool:
        """ "7 plants at $14 each come to $98", "10 fewer than 38 is 28". Such words compute only if a result follows."""
        pieces, run = self.pieces, self.run
        if run.relations or len(run.pieces) > 2 or stop - start > 5 or not _result_follows(pieces, stop):
            return False
        if run.pieces[0].kind not in ("NUMBER", "CURRENCY", "CLOCK") or any(map(_ends_name, pieces[start:stop])):
            return False
        words = " ".join(piece.text for piece in pieces[start:stop])
        idiom = _IDIOMS.fullmatch(words)
        verb = idiom and idiom.lastgroup
        if verb is None or (verb == "elapsed") != (run.pieces[0].kind == pieces[stop].kind == "CLOCK"):
            return False
        if words.endswith(" at") and pieces[stop].kind != "CURRENCY":
            return False
        if (verb == "multiply" and not words.endswith(" at")) or (run.labelled and verb != "elapsed" and run.before.text in PREPOSITIONS):
            run.guessed.add(0)
        run.lead = ""
        first = run.pieces[0]
        run.pieces.insert(0, Piece("VERB", "subtract" if verb == "elapsed" else verb, first.start, first.start))
        if verb == "elapsed":
            run.before = EDGE
            run.uncertain.clear()
        if verb == "elapsed" and stop - start > 1:
            self._add(_joined("UNIT", pieces[start : start + 1]))
        self._add(_joined("JOIN", pieces[stop - 1 : stop]))
        self.index = stop
        return True

    def _share_of_name(self, start: int, stop: int) -> bool:
        """In "1/3 of the total = 27 ÷ 3" the fraction multiplies a name."""
        pieces = self.pieces
        words = pieces[start + 1 : stop]
        if pieces[start].text != "of" or not words or pieces[stop].kind != "RELATION" or any(map(_ends_name, words)):
            return False
        if self._last.kind == "CLOSE" and not self._last.math or not _is_share(self.run.pieces):
            return False
        if any(piece.kind in OPERATORS - {"TIGHT_SLASH"} for piece in self.run.pieces[self.run.side_start :]):
            return False
        self._add(_joined("OF", pieces[start : start + 1]))
        self._add(_joined("WORDED", words))
        self.index = stop
        return True

    def _label(self, start: int, stop: int) -> bool:
        pieces, run = self.pieces, self.run
        at = start
        while at < stop and not _ends_phrase(pieces[at]):
            at += 1
        words = {piece.text for piece in pieces[start:at]}
        following = pieces[stop]
        if at == stop and following.kind in _AFTER_LABEL and stop - start <= _MAX_LABEL_WORDS and not _starts_negative(pieces, stop):
            if words & OPERATOR_WORDS and following.kind in OPERATORS:
                run.uncertain.add(run.relations)
            self.index = self._add_unit(start, stop)
            if pieces[self.index].kind == "ASIDE" and pieces[self.index + 1].kind in INFIX:
                self.index += 1
            return True
        if at > start and pieces[start].text not in _NOT_IN_UNIT:
            self._add(_joined("UNIT", pieces[start : min(at, start + 3)]))
            if at == stop == start + 1 and (following.kind == "OPEN" or self._extends_measure(stop)):
                return self._after_unit(stop)
        compares = at == stop and following.kind in STARTS_OPERAND and (words & OPERATOR_WORDS or words == {"of"})
        self._close(uncertain=bool(compares) and at - start < 4)
        return False

    def _after_unit(self, index: int) -> bool:
        """After a unit comes a smaller one, or a bracket that explains the number: 12 eggs (3 × 4) + 5."""
        pieces, self.index = self.pieces, index
        if pieces[index].kind == "OPEN":
            close = next((at for at in range(index, min(index + 30, len(pieces))) if pieces[at].kind == "CLOSE"), 0)
            if close and pieces[close + 1].kind in INFIX and pieces[index].spaced:
                self.runs.extend(split_runs(pieces[index + 1 : close]))
                self.index = close + 1
            else:
                self._close()
        return True

    def _add_unit(self, start: int, stop: int) -> int:
        """Add a label with the power that follows it, as in cm², and return where to go on."""
        pieces = self.pieces
        unit = _joined("UNIT", pieces[start:stop])
        if unit.text not in SCALES:
            raised = [piece.text for piece in pieces[stop : stop + 4]]
            length = 1 if raised[0] in ("²", "³") else 0
            if raised[0] == "^":
                length = 2 if raised[1] in ("2", "3") else 4 if "".join(raised[1:]) in ("{2}", "{3}") else 0
            if length:
                unit.text += "^3" if {"³", "3"} & set(raised[:length]) else "^2"
                stop += length
                unit.end = pieces[stop - 1].end
        self._add(unit)
        return stop

    def _per_unit(self, start: int) -> bool:
        """The "/hour" of "$10/hour" belongs to the unit."""
        run, word = self.run, self.pieces[start]
        if len(run.pieces) < 2 or run.pieces[-1].kind not in ("SLASH", "TIGHT_SLASH") or _ends_phrase(word):
            return False
        owner, slash = run.pieces[-2:]
        priced = len(run.pieces) > 2 and run.pieces[-3].kind == "CURRENCY"
        in_text = slash.math > 0 and not word.math and not slash.spaced
        tight = (slash.kind == "TIGHT_SLASH" or in_text) and (owner.kind == "UNIT" or priced or word.text.islower())
        if owner.kind not in ("UNIT", "NUMBER") or not (tight or is_measure(word.text)):
            return False
        run.pieces.pop()
        word.text = "/" + word.text
        if owner.kind == "UNIT":
            word.text, word.start = run.pieces.pop().text + word.text, owner.start
        return True  # The words are read again, now as a label.

    def _filler(self, start: int, stop: int) -> bool:
        pieces, last = self.pieces, self._last
        if pieces[stop].kind not in STARTS_AMOUNT and pieces[stop].kind != "OPEN":
            return False
        words = {word for piece in pieces[start:stop] for word in piece.text.lower().split()}
        bracket = [piece.kind for piece in pieces[stop : stop + 5] if piece.kind not in ("CURRENCY", "WORD", "PERCENT")]
        if bracket[:3] == ["OPEN", "NUMBER", "CLOSE"] and pieces[stop].spaced and last.kind in INFIX and stop - start < 9:
            self.index = stop  # Age now (37) - age then (23)
            return True
        if pieces[stop].kind not in STARTS_AMOUNT or not words <= FILLERS or last.kind not in INFIX:
            return False
        if words & ROUGHLY and last.text == "=":
            last.text = "≈"
        self.index = stop
        return True

    def _inner_name(self, start: int) -> bool:
        """A worded operand after an operator. It may hold numbers: "Cost of 6 suits"."""
        pieces, last = self.pieces, self._last
        stop = start
        while pieces[stop].kind in _IN_NAME:
            if pieces[stop].kind in _PROSE and _ends_name(pieces[stop]):
                break
            stop += 1
        is_dash = last.text in ("-", "–") and not last.math and last.spaced
        if stop == start or last.kind == "VERB" or (is_dash and self._is_remark(start, stop)):
            return False
        if pieces[stop - 1].kind != "WORD" and pieces[stop].kind in OPERATORS - SIGNS:
            self.run.uncertain.add(self.run.relations)
        name = _joined("WORDED", pieces[start:stop])
        if stop == start + 1 and pieces[stop].text == "(" and not pieces[stop].spaced:
            name.kind = "FUNCTION"
        self._add(name)
        self.index = stop
        return True

    def _is_remark(self, start: int, stop: int) -> bool:
        """After a dash, words that end the calculation are a remark when all before them is numbers."""
        if self.pieces[stop].kind in INFIX | CLOSERS:
            return False
        return not any(piece.kind in ("WORDED", "NAME") for piece in self.run.pieces[-50:])

    def _lead(self, start: int, stop: int) -> None:
        """Prose that ends where a run begins may give that run its first name, or its verb."""
        pieces = self.pieces
        following = pieces[stop]
        at = stop
        while at > start and not _ends_phrase(pieces[at - 1]):
            at -= 1
        if following.kind == "RELATION" and (at == stop or pieces[stop - 1].text in PREPOSITIONS):
            at = stop
            while at > start and not _ends_name(pieces[at - 1]):
                at -= 1
        if following.kind in STARTS_AMOUNT:
            verb = pieces[at - 1] if at > start else EDGE
            if verb.kind == "VERB" and all(piece.text in FILLERS for piece in pieces[at:stop]):
                self._add(verb, at - 1)
            return
        qualified = following.kind == "NAME" and following.text.isupper() and pieces[stop + 1].kind == "RELATION"
        if qualified and at < stop and not following.math and pieces[stop - 1].text in PREPOSITIONS:
            stop += 1  # Cost of A = ...
        elif following.kind not in INFIX or _starts_negative(pieces, stop):
            return
        if at == stop or (pieces[stop - 1].text in PREPOSITIONS and following.kind != "RELATION"):
            return
        self.index = stop
        if following.kind == "MINUS" and not following.math and self._is_heading_dash(stop):
            self.index += 1
            self.run.uncertain.add(0)
        else:
            self._add(_joined("WORDED", pieces[at:stop]), at)

    def _is_heading_dash(self, dash: int) -> bool:
        """In "Monday - 5 × 3 = 15" the dash is punctuation: a whole calculation follows it."""
        kinds = set()
        for piece in self.pieces[dash + 1 : dash + 40]:
            if piece.kind in ("RELATION", "NEWLINE", "PERIOD", "STOP", "COMMA", "COLON"):
                return bool(kinds & OPERATORS) or piece.kind != "RELATION"
            kinds.add(piece.kind)
        return False


def _ends_phrase(piece: Piece) -> bool:
    return piece.kind != "WORD" or piece.text.lower() in CLAUSE_WORDS


def _ends_name(piece: Piece) -> bool:
    return piece.text.lower() in CONNECTIVES or (piece.kind != "WORD" and piece.text not in ("was", "will be", "makes"))


def _joined(kind: str, pieces: list[Piece]) -> Piece:
    text = " ".join([piece.text for piece in pieces])
    if kind == "WORDED":
        text = " ".join(word for word in text.lower().split() if word not in ARTICLES) or text
    return Piece(kind, text, pieces[0].start, pieces[-1].end, pieces[0].math, pieces[0].spaced)


def _starts_negative(pieces: list[Piece], at: int) -> bool:
    """A sign that clings to what follows it, or opens LaTeX mathematics, and so subtracts from nothing."""
    sign = pieces[at]
    if sign.kind not in SIGNS or not sign.spaced:
        return False
    if sign.math:
        return pieces[at - 1].end - pieces[at - 1].start == len(pieces[at - 1].text) and not pieces[at - 1].math
    return sign.kind != "PLUS" and not pieces[at + 1].spaced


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
    relation = _joined("RELATION", pieces[at : at + 1])
    if words & ROUGHLY:
        relation.text = "≈"
    return relation

"""The quantities of a question, where each stands, and the forms in which a derivation may write them."""

import re
from collections.abc import Iterable
from typing import Final

from .....grammar.limits import LimitError
from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import NUMBER_WORDS, SCALES, SPELLED, read_number
from .constants import cues_in
from .nouns import noun_at, stem
from .terms import HUNDRED, NOUGHT, UNITY, Operation, Span, Term, combine, constant

MAX_QUANTITIES = 200
MAX_QUESTION = 10_000
"""Characters."""

_MAX_PLACES: Final = 20
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9}
_PARTS |= {"tenth": 10, "twelfth": 12}
_TIMES: Final = {"twice": 2, "doubl": 2, "thrice": 3, "tripl": 3, "quadrupl": 4, "quintupl": 5}
_CONVERSIONS: dict[str, tuple[Operation, int]] = {"sec": ("/", 60), "min": ("/", 60), "hour": ("*", 60)}
_CONVERSIONS |= {"week": ("*", 7), "year": ("*", 12), "dozen": ("*", 12), "feet": ("*", 12)}
_OPENINGS: Final = {word[:3] for word in ("a ", "an ", "second", *NUMBER_WORDS - {"zero"}, *_PARTS, *_TIMES)}
_QUANTITY = re.compile(
    rf"(?=[0-9.\\¼-¾⅐-⅞]|\b(?:{'|'.join(sorted(_OPENINGS))}))"
    r"(?:(?P<mixed>[0-9]{1,9} (?:and )?(?:[0-9]/[1-9][0-9]?\b|a half)|[0-9]{0,9}[¼-¾⅐-⅞])"
    r"|(?:\\[dt]?frac\{)?(?P<top>[0-9]{1,9})(?:/|\}\{)(?P<bottom>[1-9][0-9]{0,8})(?![0-9]|[.,][0-9])"
    r"|(?P<digits>(?:[0-9]{1,3}(?:(?:,[0-9]{3})++|(?: [0-9]{3})?(?: 000)++)(?![0-9])|[0-9]++)(?:\.[0-9]++)?"
    r"|(?<![a-z.])\.[0-9]++)"
    r"|\b(?P<more_by_half>an? [a-z]+ and a half)"
    r"|\b(?P<half>(?:one[- ])?hal(?:f|ve[sd]?|ving))"
    rf"|\b(?P<times>{'|'.join(_TIMES)})(?:e[sd]?|ing)?\b"
    rf"|\b(?:an? (?P<part>{'|'.join(_PARTS)})\b|(?P<words>{SPELLED.pattern}))"
    rf"|\b(?P<ordinal>second|{'|'.join(_PARTS)})\b)"
    rf"(?: ?(?P<unit>%|\\%|¢|(?:per ?cent|cents?|k|{'|'.join(SCALES)})\b)"
    rf"|[- ](?=(?P<measure>{'|'.join(_CONVERSIONS)})))?"
)
_HUNDREDTHS = re.compile(r"%|percent|cent(?<!\wcent)s?\b|penn|¢|nickel|dime|quarter|probab")
_ASKS_FOR_PERCENT = re.compile(r"percentage|(?:what|as a|in) percent|probab")
_REFERS_BACK: Final = tuple([f"{word} " for word in ("the", "all", "these", "those", "his", "her", "their")])
_CLOCK = re.compile(r"[0-9]{1,2}(?=:[0-5][0-9] ?[ap]\.?m\b| ?p\.?m\b)(?::(..))? ?(p)?", re.IGNORECASE)
_MINUTES = re.compile(r"(?<=[0-9]:)[0-5][0-9] ?[ap]\.?m\b", re.IGNORECASE)
_WORD = re.compile(r"[a-z]+|\$")
_HALF, _SIXTY, _HUNDRED = Fraction(1, 2), Fraction(60), Fraction(100)
_ASCII_LOWER: Final = {code: code + 32 for code in range(65, 91)}  # `str.lower` may change a text's length.

Table = dict[Fraction, list[Term]]


def enter(table: Table, term: Term) -> None:
    terms = table.setdefault(term.value, [])
    if not any(map(term.repeats, terms)):
        terms.append(term)


class _Mention:
    def __init__(self, value: Fraction, span: Span, kind: str, unit: str, bottom: int = 1) -> None:
        self.value, self.span, self.kind, self.unit = value, span, kind, unit
        self.bottom = bottom
        """A fraction's, as it is written."""


class Quantities:
    """Read-only once it is built, so that threads may share it."""

    def __init__(self, question: str, unplaced: Iterable[Fraction] = (), *, is_story: bool = True) -> None:
        if len(question) > MAX_QUESTION:
            raise LimitError("MAX_QUESTION", MAX_QUESTION)
        self.is_story, self._question = is_story, question
        self.spans: dict[Fraction, list[Span]] = {}
        self.nouns: dict[Fraction, list[str]] = {}
        """What each mention of a number counts."""
        self.cued: dict[Fraction, Span] = {}
        self._stems: frozenset[str] | None = None
        self._factors: set[Fraction] = set()
        self.stated: Table = {NOUGHT.value: [NOUGHT]}
        """What the question says, or as good as says."""
        self.implied: Table = {}
        """The same in other forms. These count only for a number that nothing stated or worked out accounts for."""
        self.known: Table = {}
        """Constants with a cue, which count after those."""
        self.counts: Table = {}
        """How many things an average or a share may be taken over. Even a step in the head comes before these."""
        self.fractions: Table = {}
        self.percentages: set[Fraction] = set()
        lowered = question.lower() if question.isascii() else question.translate(_ASCII_LOWER)
        self.has_hundredths = _HUNDREDTHS.search(lowered) is not None
        self.asks_for_percent = self.has_hundredths and _ASKS_FOR_PERCENT.search(lowered) is not None
        mentions = self._mentions(lowered)
        if len(mentions) > MAX_QUANTITIES:
            raise LimitError("MAX_QUANTITIES", MAX_QUANTITIES)
        # In a story 1 is no variable, since a factor of 1 goes unwritten; nor is 2, if only "twice" or "half" says it.
        self._fixed = {0: NOUGHT, 1: UNITY} if is_story else {0: NOUGHT}
        if is_story and all(each.value != 2 or each.kind in ("times", "ordinal") for each in mentions):
            self._fixed[2] = constant(2)
        for mention in mentions:
            self._take(mention)
        for value in unplaced:
            enter(self.stated, self.letter(abs(value)))
        if is_story:
            self._take_cues(lowered)
        elif len(mentions) == 2:
            for mention in mentions:
                self._take_place_values(mention)

    def letter(self, value: Fraction) -> Term:
        fixed = self._fixed.get(value.numerator) if value.denominator == 1 else None
        return fixed or Term("quantity", value)

    def meanings(self) -> dict[Fraction, int]:
        """How many things each number may be. "The 5 baskets" are the 5 baskets that were spoken of before."""
        found = {value: len(nouns) for value, nouns in self.nouns.items()}
        return dict.fromkeys(self.cued, 1) | {value: n + (value in self._factors) for value, n in found.items()}

    def converts_by(self, ratio: Fraction) -> bool:
        """Whether it is the factor between two units that the question names."""
        size = max(ratio, 1 / ratio) if ratio > 0 else ratio
        return size in self._factors or (size == 100 and self.has_hundredths)

    def may_be_given(self, value: Fraction, noun: str) -> bool:
        """Whether a number of the response may only repeat one of the question's."""
        nouns = self.nouns.get(value, [""])
        is_clear = noun in ("$", "%") or " " in noun or self.speaks_of(noun)
        return value in self.stated and (not is_clear or noun in nouns or "" in nouns)

    def speaks_of(self, noun: str) -> bool:
        if self._stems is None:
            self._stems = frozenset(map(stem, _WORD.findall(self._question.lower())))
        return bool(noun) and noun in self._stems

    def _mentions(self, lowered: str) -> list[_Mention]:
        mentions = []
        for found in _QUANTITY.finditer(lowered):
            span, unit = found.span(), found["unit"] or found["measure"] or ""
            if found["top"] and not self.is_story:
                mentions += [_Mention(Fraction(int(found[p])), found.span(p), "number", "") for p in ("top", "bottom")]
                continue
            if found["digits"]:
                value, kind = read_number(found["digits"], 0, 0).value, "number"
            elif found["top"]:
                value, kind = Fraction(int(found["top"]), int(found["bottom"])), "fraction"
            elif found["half"] or found["part"]:
                value, kind = Fraction(1, _PARTS.get(found["part"], 2)), "fraction"
            elif found["times"]:
                value, kind = Fraction(_TIMES[found["times"]]), "times"
            elif found["ordinal"]:
                value, kind = Fraction(_PARTS.get(found["ordinal"], 2)), "ordinal"
            elif found["more_by_half"]:
                value, kind = Fraction(3, 2), "mixed"
            else:
                value = read_number(found["mixed"] or found["words"], 0, 0).value
                kind = "number" if value.denominator == 1 else "fraction" if value < 1 else "mixed"
            if self.is_story or found["digits"]:
                mentions.append(_Mention(value, span, kind, unit, int(found["bottom"] or value.denominator)))
        return mentions

    def _placed(self, value: Fraction, span: Span, noun: str = "") -> Term:
        if span not in self.spans.setdefault(value, []):
            self.spans[value].append(span)
            noun, earlier = noun or noun_at(self._question, *span), self.nouns.setdefault(value, [])
            if not (noun and noun in earlier and self._question[: span[0]].lower().endswith(_REFERS_BACK)):
                earlier.append(noun)
        return self.letter(value)

    def _take(self, mention: _Mention) -> None:
        value, span, kind, unit = mention.value, mention.span, mention.kind, mention.unit
        if kind == "ordinal":  # "The third day" is seldom a quantity.
            self.cued.setdefault(value, span)
            enter(self.known, self.letter(value))
            return
        if _MINUTES.match(self._question, span[0]):
            enter(self.implied, self._placed(value, span))
            return
        if kind == "fraction":
            top, bottom = [self._placed(each * mention.bottom, span, "/") for each in (value, UNITY.value)]
            term = combine(top, "/", bottom)
            for each in (top, bottom):
                enter(self.stated, each)
            enter(self.fractions, term)
            enter(self.implied, combine(UNITY, "+", term))
            if self.has_hundredths:
                enter(self.implied, combine(term, "*", HUNDRED))
            if value < 1:  # What 3/5 leaves is 2/5, and after 3/4 the rest is one part in 4.
                rest = combine(UNITY, "-", term)
                enter(self.implied, rest)
                enter(self.known, combine(bottom, "-", top) if rest.value.numerator > 1 else combine(UNITY, "/", rest))
        else:
            term = self._placed(value, span, "*" if kind == "times" else "")
        enter(self.stated, term)
        if kind == "mixed":
            enter(self.fractions, term)
        if kind == "times":
            enter(self.implied, combine(UNITY, "/", term))
        if value in (2, _HALF) and kind in ("times", "fraction"):  # Beside a 2 that counts something.
            enter(self.implied, constant(2))
            enter(self.implied, combine(UNITY, "/", constant(2)))
        if clock := _CLOCK.match(self._question, span[0]):
            self._take_time(term, Fraction(int(clock[1] or 0)), is_after_noon=bool(clock[2]) and value < 12)
        if unit in ("%", "\\%", "percent", "per cent"):
            self._take_percentage(term)
        elif unit in ("¢", "cent", "cents"):
            enter(self.implied, combine(term, "/", HUNDRED))
        elif unit in SCALES or unit == "k":
            enter(self.stated, combine(term, "*", constant(SCALES.get(unit, 1000))))
        elif unit and term is not UNITY:
            operation, factor = _CONVERSIONS[unit]
            enter(self.implied, combine(term, operation, self.letter(Fraction(factor))))

    def _take_time(self, hour: Term, minutes: Fraction, *, is_after_noon: bool) -> None:
        """In hours since midnight, and the hours that are left until the next."""
        noon = self.letter(Fraction(12))
        time = combine(hour, "+", combine(self.letter(minutes), "/", self.letter(_SIXTY))) if minutes else hour
        for each in (time, combine(time, "+", noon)) if is_after_noon else (time,):
            enter(self.stated, each)
        for each in (noon, combine(noon, "-", time)) if is_after_noon else ():
            enter(self.implied, each)

    def _take_percentage(self, term: Term) -> None:
        self.percentages.add(term.value)
        share = combine(term, "/", HUNDRED)
        enter(self.stated, share)
        for sign in ("+", "-") if term.value < 100 else ("+",):
            enter(self.implied, combine(UNITY, sign, share))
            enter(self.implied, combine(HUNDRED, sign, term))
        if term.value in (10, 20, 25, 50):  # 25% of a thing is the thing divided by 4.
            enter(self.implied, combine(HUNDRED, "/", term))

    def _take_place_values(self, mention: _Mention) -> None:
        """For long multiplication, 257 is 200, 50 and the rest; and 98 is 100 less what it lacks."""
        if mention.value.denominator > 1 or not 10 < mention.value < 10**_MAX_PLACES:
            return
        rest = whole = self.letter(mention.value)
        places = [(int(digit), 10**at) for at, digit in enumerate(str(mention.value)[::-1]) if digit != "0"][::-1]
        for at, (digit, worth) in enumerate(places):
            part = rest if at == len(places) - 1 else self._placed(Fraction(digit * worth), mention.span)
            rest = combine(rest, "-", part)
            enter(self.stated, part)
            enter(self.stated, combine(part, "/", constant(worth)))
            enter(self.known, constant(worth))
        above = self._placed(Fraction((places[0][0] + 1) * places[0][1]), mention.span)
        for each in (above, combine(above, "-", whole)):
            enter(self.stated, each)

    def _take_cues(self, lowered: str) -> None:
        for value, span, kind in cues_in(lowered):
            if value not in self.cued:
                self.cued[value] = span
                self._factors.update([value] * (kind == "conversion"))
                is_hundred = value == _HUNDRED and self.has_hundredths and value not in self.spans
                term = HUNDRED if is_hundred else self.letter(value)
                table = self.stated if kind == "conversion" or is_hundred else self.known
                enter(self.counts if kind == "count" else table, term)
        enter(self.known, UNITY)
        if self.has_hundredths:
            enter(self.known, combine(UNITY, "/", HUNDRED))
            for coin, cents in (("nickel", 5), ("dime", 10), ("quarter", 25)):
                if coin in lowered:
                    enter(self.implied, combine(self.letter(Fraction(cents)), "/", HUNDRED))
        if _SIXTY in self.cued:
            enter(self.known, combine(self.letter(_SIXTY), "*", self.letter(_SIXTY)))

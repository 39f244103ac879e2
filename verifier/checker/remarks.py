"""Checks what a sentence says about its numbers in words: a comparison, a property or a result.

Two bare numbers with words between them that are not read here may be a claim, so they are a fault too.
"""

import math
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Final

from ...grammar.math.rationals import Fraction
from ...grammar.math.units import Measure, is_measure, measure_of
from .amounts import AMOUNT, Piece
from .page import Page
from .proof import Fault
from .rules import is_rounding
from .scan import WORD
from .values.algebra import ONE
from .words import (
    COMPARISONS,
    CONJUNCTIONS,
    COPULAS,
    FILLERS,
    JOINERS,
    NEGATIONS,
    OPERATIONS,
    PROPERTIES,
    RESULTS,
    ROUNDS,
    wordlist,
)

_ANY: Final = frozenset("+-*/")
_MAX_OPERANDS: Final = 12
_VERBS: Final = frozenset({"exceed", "exceeds", "exceeding", "exceeded", "divides", "matches", "differs"})
_SKIPPED: Final = FILLERS | ROUNDS | NEGATIONS | {"$", "-", ":", "equal", "approximately"}
_LINKS: Final = _SKIPPED | COPULAS | RESULTS | {",", "we", "is"}
_PARTS: Final = wordlist("and or we you")
_SETS_BESIDE: Final = JOINERS | wordlist("each every all both these instead")
_JOINS: Final = JOINERS | {AMOUNT}
_READ: Final = _LINKS.union(OPERATIONS, COMPARISONS, wordlist("prime composite even odd note and or # ."), "\n")


def faults_in(sentence: list[Piece], linked: set[int], page: Page) -> Iterator[Fault]:
    start = 0
    for at, piece in enumerate([*sentence, sentence[-1]]):
        if at == len(sentence) or piece.text == ";" or piece.text in CONJUNCTIONS:
            clause, start = sentence[start:at], at + 1
            if any(each.text == AMOUNT for each in clause) and not _is_asked(clause, page):
                yield from _Clause(clause, linked, page).faults(is_whole=_opens(clause, sentence))


def _is_asked(clause: list[Piece], page: Page) -> bool:
    """ "Check if 203 is divisible by 7" is a test, whose outcome must then be stated."""
    before = [token.text for token in page.before(clause[0].start, 2)]
    return before[-1:] in (["if"], ["whether"]) and before[0] in ("check", "checking", "see", "test", "determine")


def _opens(clause: list[Piece], sentence: list[Piece]) -> bool:
    return all(piece.text in (";", "so", "thus", "therefore") for piece in sentence[: sentence.index(clause[0])])


class _Clause:
    def __init__(self, pieces: list[Piece], linked: set[int], page: Page) -> None:
        self.pieces, self.linked, self.page = pieces, linked, page
        self.texts = [piece.text for piece in pieces]
        self.places = [at for at, text in enumerate(self.texts) if text == AMOUNT]
        self.read: set[int] = set()
        """The places of the amounts whose tie to the one before has been read."""

    def faults(self, *, is_whole: bool) -> Iterator[Fault]:
        pieces, opening = self.pieces, 0
        if (are_listed := self._lists_divisors()) is not None:
            yield from () if are_listed else [Fault(pieces[0].start, pieces[-1].end, "remark", _UNTRUE, is_whole)]
            for at in self.places[1:] if are_listed else ():
                pieces[at].forms += (Fraction(0),)
            return
        # Only a clause of plain numbers and of words that are all read here is surely false.
        amounts = [pieces[at] for at in self.places]
        is_pure = is_whole and _READ.issuperset(self.texts)
        is_pure &= not any(each.is_term or each.is_spelled for each in amounts)
        for order, at in enumerate(self.places):
            piece, before = pieces[at], self.places[order - 1] if order else -1
            if (holds := self._has_property(at)) is False:
                is_sure = is_whole and at == 0 and not piece.is_term and not piece.is_spelled
                is_sure &= self.texts[1:3] in (["is", "prime"], ["is", "even"], ["is", "odd"])
                end = pieces[min(at + 3, len(pieces) - 1)].end
                yield Fault(piece.start, end, "remark", _UNTRUE, is_pure or is_sure)
            if piece.start in self.linked:
                opening = at
                continue
            holds = None if before < 0 else self._converts(before, at)
            holds = self._compares(before, at) if holds is None and before >= 0 else holds
            if holds is None and before >= 0 and (holds := self._results(opening, before, at)) is not None:
                opening = at
            first = pieces[min([place for place in self.places if place >= opening and place < at] or [max(before, 0)])]
            if holds is False:
                yield Fault(first.start, piece.end, "remark", _UNTRUE, is_pure and len(amounts) < 4)
            elif holds is None and before >= 0 and at not in self.read and self._may_claim(before, at):
                yield Fault(pieces[before].start, piece.end, "remark", "it relates numbers in words that are not read")
        yield from self._unit_facts()

    def _lists_divisors(self) -> bool | None:
        """`The divisors of 6 are 1, 2, 3 and 6`."""
        first, values = self.places[0], [self.pieces[at].value for at in self.places]
        head, rest = self.texts[:first], set(self.texts[first + 2 :]) - {AMOUNT, ",", "and", ":", ".", "$", "\n"}
        is_list = head[-2:] in (["divisors", "of"], ["factors", "of"]) and set(head[:-2]) <= {"the", "positive"}
        if not is_list or rest or self.texts[first + 1 : first + 2] != ["are"] or values[1:2] != [1]:
            return None
        number = int(values[0] or 0)
        return None if number > 10**4 else values[1:] == [each for each in range(1, number + 1) if number % each == 0]

    def _gap(self, first: int, second: int) -> list[str]:
        """The words between two amounts, after the first one's noun."""
        gap, unit = self.texts[first + 1 : second], self.pieces[first].unit
        return gap[gap.index(unit) + 1 :] if unit in gap[:3] else gap

    def _may_claim(self, first: int, second: int) -> bool:
        one, other, gap = self.pieces[first], self.pieces[second], self.texts[first + 1 : second]
        words = [piece.text for piece in self.pieces[first + 1 : second] if piece.token.kind == WORD]
        if one.value is None or other.value is None or one.is_spelled or other.is_spelled:
            return False
        is_offset = words[1:2] == ["than"] and words[0] in ("more", "less", "fewer")  # "40 more than Al's 80"
        sign = 1 if words[:1] == ["more"] else -1
        if other.start in self.page.told or (is_offset and self.page.knows(other.value + sign * one.value)):
            return False
        if one.is_calculation and not other.is_term and set(gap) <= {"→", ":", "⇒", "$"}:
            return one.value != other.value
        if one.unit or other.unit or one.is_percent or other.is_percent or other.is_calculation or not words:
            return False
        if not all(map(str.isascii, words)):
            return True
        if words[-1] in ("numerator", "denominator") and one.value.denominator == 1 == other.value.denominator:
            return False  # "Write 8 with denominator 2."
        is_parted = len(words) < len([text for text in gap if text not in ("$", "-")])
        is_list = all(word in JOINERS or word in OPERATIONS for word in words) or not _PARTS.isdisjoint(words)
        is_list |= _SETS_BESIDE.issuperset(words)  # "1 for each of the 3", "12 instead of 13".
        nouns = words[0], "".join(self.texts[second + 1 : second + 2])  # "3 equations in 3 unknowns".
        is_list |= (
            bool(words[1:]) and JOINERS.issuperset(words[1:]) and all(n[-1:] == "s" and n not in _READ for n in nouns)
        )
        is_list |= words[0] == "to" and "from" in self.texts[max(0, first - 2) : first]
        is_quoted = self.page.quotes([one.value, other.value]) and all(map(self.page.is_in_question, words))
        return not is_parted and not is_list and len(words) < 7 and not is_quoted

    def _has_property(self, at: int) -> bool | None:
        """`91 is prime`, `12 and 14 are both even`."""
        piece = self.pieces[at]
        rest = self._gap(at, next((place for place in self.places if place > at), len(self.texts)))
        rest = [word for word in rest if word != "$"]
        rest = rest[1:] if rest[:2] in ([",", "which"], ["(", "which"], [",", "a"], [",", "an"]) else rest
        said = [word for word in rest[:7] if word not in FILLERS and word not in NEGATIONS]
        if piece.token.text == "one" and said[1:2] == ["multiple"]:
            return None  # "One is a multiple of the other."
        if piece.value is None or not said or not (said[0] in COPULAS or rest[0] in ("a", "an")):
            return None
        said = said[1:] if said[0] in COPULAS else said
        if not said or said[0] not in PROPERTIES or said[0] in COMPARISONS:
            return None
        if said[0] in ("square", "cube") and (
            (at != self.places[-1] and "of" in rest) or (said[1:2] and is_measure(said[1]))
        ):
            return None
        if said[0] in ("whole", "zero") and said[1:2] and said[1].isalpha() and "number" not in rest:
            return None
        subjects = [piece.value]
        if "are" in rest[:2] and self.texts[at - 2 : at] == [AMOUNT, "and"] and (other := self.pieces[at - 2].value):
            subjects.append(other)
        is_denied = not NEGATIONS.isdisjoint(rest[: rest.index(said[0])])
        self.page.cover(piece.end, self.pieces[self.texts.index(said[0], at)].end)
        return all(has_property(value, said[0]) is (not is_denied) for value in subjects)

    def _sizes(self, first: Piece, second: Piece) -> tuple[Fraction, Fraction] | None:
        if first.value is None or second.value is None:
            return None
        one, other = measure_of(first.unit), measure_of(second.unit)
        if one and other and one.dimension == other.dimension:
            return first.value * one.size, second.value * other.size
        return first.value, second.value

    def _converts(self, first: int, second: int) -> bool | None:
        """`2 weeks are 14 days`, `1 hour has 60 minutes`."""
        one, other, gap = self.pieces[first], self.pieces[second], self._gap(first, second)
        units = measure_of(one.unit), measure_of(other.unit)
        if not (units[0] and units[1] and units[0].dimension == units[1].dimension and units[0] != units[1]):
            return None
        verbs = [word for word in gap if word not in _SKIPPED and word not in (",", "(")]
        verbs = [] if verbs == ["or"] else verbs
        if len(verbs) > 1 or not (COPULAS | RESULTS | {"has", "have", "contains", "equivalent"}).issuperset(verbs):
            return None
        sizes = self._sizes(one, other)
        if sizes and sizes[0] == sizes[1]:
            other.forms += (Fraction(0),)
            return True
        is_rate = first != self.places[0] or self._is_explained([one], other)
        return None if is_rate or not verbs else False

    def _unit_facts(self) -> Iterator[Fault]:
        """`There are 9 days in a week`, `a week has 9 days`."""
        for at in self.places:
            piece, small = self.pieces[at], measure_of(self.pieces[at].unit)
            after, before = self.texts[at + 2 : at + 5], self.texts[max(0, at - 3) : at]
            is_in = after[:1] == ["in"] and after[1:2] in (["a"], ["an"], ["each"], ["every"], [AMOUNT])
            is_had = (
                len(before) == 3
                and before[0] in ("a", "an", "each", "every")
                and before[2] in ("has", "is", "contains")
            )
            is_in &= len(after) == 3
            large = measure_of(after[2]) if is_in else measure_of(before[1]) if is_had else None
            count = self.pieces[at + 3].value if is_in and after[1] == AMOUNT else 1
            small = Measure("count", ONE) if large and large.dimension == "count" and not small else small
            if small and large and small.dimension == large.dimension and small.size < large.size and count == 1:
                is_fact = (is_had and at < 6) or "there" in self.texts[:at] or at == 0
                is_false = piece.value and not piece.is_calculation and piece.value * small.size != large.size
                if is_fact and is_false and not self.page.is_given(piece.value or ONE, piece.unit):
                    yield Fault(piece.start, piece.end, "remark", _UNTRUE, is_false=True)
                elif is_fact and not is_false:
                    piece.forms += (Fraction(0),)

    def _compares(self, first: int, second: int) -> bool | None:
        gap = [word for word in self._gap(first, second) if word not in (",", "(", "$", "or")]
        if gap[-1:] == ["between"] and self.texts[second + 1 : second + 3] == ["and", AMOUNT]:
            value, low, high = [self.pieces[at].value for at in (first, second, second + 2)]
            verbs = set(self.texts[first + 1 : second - 1]) - FILLERS - NEGATIONS - {"$", ",", "("}
            if value is not None and low is not None and high is not None and verbs and verbs <= COPULAS | {"lies"}:
                return (min(low, high) <= value <= max(low, high)) == NEGATIONS.isdisjoint(gap)
        said = [word for word in gap if word not in FILLERS and word not in NEGATIONS and word not in COPULAS]
        relations = [COMPARISONS.get(word) for word in said]
        if not said or None in relations or (COPULAS.isdisjoint(gap) and _VERBS.isdisjoint(gap)):
            return None
        following = self.texts[second + 1 : second + 3]
        if (
            relations == ["="]
            or (self.pieces[second].is_factor and self.places[-1] > second)
            or following[:1] == ["times"]
        ):
            return None
        sizes = self._sizes(self.pieces[first], self.pieces[second])
        if sizes is None:
            return None
        if following == ["by", AMOUNT] and relations[0] in ("<", ">", "≠"):
            self.read.add(second + 2)
            if abs(sizes[0] - sizes[1]) != self.pieces[second + 2].value:
                return False
        self.page.cover(self.pieces[first].end, self.pieces[second].start)
        listed = second
        while relations == ["multiple"] and (rest := [at for at in self.places if at > listed]):  # "by 2, 3 or 5"
            is_listed = set(self.texts[listed + 1 : rest[0]]) <= {",", "or", "and", "by"}
            if not is_listed or self.pieces[rest[0]].is_term or not COPULAS.isdisjoint(self.texts[rest[0] :][:2]):
                break
            listed = rest[0]
            if relates(sizes[0], "multiple", self.pieces[listed].value or ONE) != NEGATIONS.isdisjoint(gap):
                return False
        return any(relates(sizes[0], str(each), sizes[1]) for each in relations) == NEGATIONS.isdisjoint(gap)

    def _results(self, opening: int, before: int, at: int) -> bool | None:
        """`The square of 7 is 49`, `3 and 4 make 7`, `12 is 4 more than 8`."""
        pieces, texts = self.pieces, self.texts
        verb = at - 1
        while verb > before and texts[verb] not in COPULAS and texts[verb] not in RESULTS:
            if texts[verb] in ("add", "adds", "sum", "sums") and texts[verb + 1] in ("up", "to"):
                break
            if texts[verb] not in _SKIPPED and texts[verb] not in OPERATIONS and texts[verb] != "equivalent":
                return None
            verb -= 1
        if verb == before:
            return None
        end = at + 1
        while end < len(texts) and end < at + 9 and (
            texts[end] in (AMOUNT, "$", "as", "many", "much", "of", "than", "by", "the", pieces[at].unit)
            or texts[end] in OPERATIONS
            or (texts[end] == "and" and not OPERATIONS.keys().isdisjoint(texts[verb + 1 : at]))
        ) and pieces[end].start not in self.linked:  # fmt: skip
            end += 1
        left = [pieces[each] for each in self.places if opening <= each < verb and not self._is_a_tally(each)]
        right = [piece for piece in pieces[at:end] if piece.text == AMOUNT]
        if any(piece.value is None for piece in (*left, *right)) or not left:
            return None
        self.read.update(range(at, end))
        operations = _operations(texts[opening : verb + (texts[verb] in OPERATIONS)], left)
        outer = _operations(texts[verb + 1 : end], right)
        subject = [word for word in self._gap(before, verb) if word not in _LINKS and word not in OPERATIONS]
        is_new = texts[verb - 2 : verb] in ([",", "this"], [",", "that"]) or texts[before + 1 :][:2] == [",", "the"]
        if is_new or "and" in subject or (texts[verb - 1] == "it" and pieces[before].is_term):
            return None  # The verb has a subject of its own.
        is_put_in = texts[verb - 1] in ("this", "that", "it") or (
            left[-1].start in self.linked and texts[verb] in RESULTS
        )
        takes_it_up = any(each.value == left[-1].value for each in self.page.numerals(right[0].start, right[0].end))
        if (is_put_in or (takes_it_up and len(left) == 1)) and right[0].is_calculation:
            return None  # "At x = 1 this is `4 + 4 - 2 = 6`", "x = 1 gives `4 + 4 - 2 = 6`".
        is_plain = all(word in _LINKS or word in OPERATIONS or word in _JOINS for word in texts[opening:verb])
        is_bare = not any(piece.unit or piece.is_spelled for piece in (left[-1], right[0])) and not right[0].is_percent
        is_lone = len(left) == 1 and not (outer and len(right) > 1)
        is_worked = len(left) > 1 and (operations or texts[verb] in RESULTS)
        is_restated = is_lone and not operations and not left[0].is_percent
        if texts[at - 1] == "by" or (subject and not (is_worked and len(subject) == 1)):
            return None
        if is_lone and not (is_bare or (operations and is_plain)):
            return None
        if right[0].is_calculation and not (is_plain and is_worked) and not is_restated:
            return None
        lefts, rights = _values(left, operations, self.page), _values(right, outer, None)
        is_apart = not operations or texts[verb - 1] in (",", "which")  # "The last remainder, 6, is the gcd of"
        lefts |= _values(left[-1:], set(), None) if len(right) > 1 and is_apart else set()
        is_denied = not NEGATIONS.isdisjoint(texts[before:at])
        if _meet(lefts, rights, right[0], texts[before:end]):
            right[0].forms += (Fraction(0),)
            return not is_denied
        if is_denied or (right[0].is_calculation and self.pieces[min(end, len(texts) - 1)].text == ";"):
            return True
        return not is_bare and self._is_explained(left, right[0])

    def _is_a_tally(self, at: int) -> bool:
        """As in "adding the two amounts": it counts the terms of a sum, and nothing that the question gives."""
        piece, noun = self.pieces[at], "".join(self.texts[at + 1 : at + 2])
        is_count = piece.is_spelled and piece.value in self.page.counts and noun.endswith("s")
        is_given = self.page.is_given(piece.value or ONE, noun)
        return is_count and not is_given and self.texts[max(0, at - 1)] in ("the", "these")

    def _is_explained(self, operands: list[Piece], result: Piece) -> bool:
        """Whether the work leads from these amounts to that one, or the question says it of that one."""
        page = self.page
        values = [(piece.forms[0] if piece.is_percent else piece.value) or Fraction(0) for piece in (*operands, result)]
        sources = page.sources.get(abs(result.value or Fraction(0)), frozenset())
        if any(piece.value in sources or not sources.isdisjoint(piece.forms) for piece in operands):
            return True
        return page.quotes(values[-2:]) or (len(operands) == 1 and page.quotes(values[-1:]))


_UNTRUE: Final = "what it says of these numbers is not true as it is read"


def _operations(words: list[str], amounts: list[Piece]) -> set[str]:
    found = {OPERATIONS[word] for word in words if word in OPERATIONS}
    found -= {"square"} if "root" in found else set()
    found |= {"lcm"} if "common" in words and not {"denominator", "multiple"}.isdisjoint(words) else set()
    if "out" in words and "of" in words:
        found.add("/")
    return found | {"*"} if len(amounts) > 1 and any(piece.is_factor for piece in amounts[:-1]) else found


def _meet(lefts: set[Fraction], rights: set[Fraction], result: Piece, words: list[str]) -> bool:
    if not lefts.isdisjoint(rights):
        return True
    if result.is_term or result.value is None or len(rights) > 1:
        return False
    places = len(result.token.text.partition(".")[2]) + 2 * result.is_percent
    return any(is_rounding(value, result.value, places, words, marked=False) for value in lefts)


def _values(amounts: list[Piece], operations: set[str], page: Page | None) -> set[Fraction]:
    """What the named operations make of some amounts. With none named, any one of the four may be meant."""
    values = [piece.value for piece in amounts[-_MAX_OPERANDS:] if piece.value is not None]
    if not operations and len(values) == 1:
        return {values[0]}
    found: set[Fraction] = set()
    for operation in operations or _ANY:
        found.update(_applied(operation, values))
        if len(values) > 2:
            pairs = [each for pair in combinations(values, 2) for each in _applied(operation, list(pair))]
            found.update(pairs if any(piece.unit or piece.is_spelled for piece in amounts) else [])
        if len(values) == 1 and operation in _ANY and page and len(page.known) < 200:  # "Adding 3 gives 10."
            found.update([each for other in page.known for each in _applied(operation, [values[0], other])])
    for first, second in permutations(operations, 2) if len(values) in (2, 3) and len(operations) < 4 else ():
        for order in permutations(values):
            inner = _applied(first, list(order[:-1]) if len(values) == 3 else list(order))
            inner += _applied(first, [order[0]])
            found.update(
                [each for one in inner for each in _applied(second, [one, order[-1]]) + _applied(second, [one])]
            )
    return found


def _applied(operation: str, values: list[Fraction]) -> list[Fraction]:
    first, last, total = values[0], values[-1], sum(values, Fraction(0))
    if len(values) == 1:
        alone = {
            "square": first * first,
            "cube": first**3,
            "double": first * 2,
            "triple": first * 3,
            "halve": first / 2,
        }
        if operation == "root" and first >= 0:
            root = Fraction(math.isqrt(first.numerator), math.isqrt(first.denominator))
            return [root] if root * root == first else []
        if operation == "factorial" and first.denominator == 1 and 0 <= first <= 100:
            return [Fraction(math.factorial(first.numerator))]
        return [1 / first] if operation == "reciprocal" and first else [alone[operation]] if operation in alone else []
    are_whole = all(value.denominator == 1 for value in values)
    if operation in ("+", "mean"):
        return [total if operation == "+" else total / len(values)]
    if operation == "*":
        return [math.prod(values, start=Fraction(1))]
    if operation == "-":
        return [2 * first - total, 2 * last - total]
    if operation in ("gcd", "lcm") and are_whole:
        return [Fraction((math.gcd if operation == "gcd" else math.lcm)(*[value.numerator for value in values]))]
    if len(values) > 2 or not first or not last:
        return []
    if operation == "^" and are_whole and 0 < last <= 64:
        return [first**last.numerator]
    return [first / last, last / first] if operation == "/" else [first % last] if operation == "mod" else []


def relates(first: Fraction, relation: str, second: Fraction) -> bool:
    if relation in ("multiple", "divides"):
        whole, part = (first, second) if relation == "multiple" else (second, first)
        return bool(part) and (whole / part).denominator == 1
    return relation in {"<": "<≤≠", "=": "=≤≥", ">": ">≥≠"}["<" if first < second else ">" if first > second else "="]


def has_property(value: Fraction, said: str) -> bool | None:
    """None for a property that is not decided here."""
    whole, size = value.denominator == 1, abs(value.numerator)
    if said.startswith(("prime", "composite")) and size < 10**12:
        is_prime = whole and value > 1 and all(size % each for each in range(2, math.isqrt(size) + 1))
        return is_prime if said != "composite" else whole and value > 1 and not is_prime
    known = {"even": whole and size % 2 == 0, "odd": whole and size % 2 == 1, "positive": value > 0}
    known |= {"negative": value < 0, "zero": not value, "nonzero": bool(value), "rational": True, "irrational": False}
    known |= dict.fromkeys(("whole", "integer", "integers"), whole)
    return bool(_applied("root", [value])) if said == "square" else known.get(said)


def cell_follows(operation: str, operands: list[Piece], result: Piece) -> bool:
    return _meet(_values(operands, {operation}, None), {result.value or Fraction(0)}, result, [])

"""Finds comparisons and facts in words that name too few numbers to be checked as they stand."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import pairwise, takewhile
from typing import Final

from ...grammar.math.rationals import Fraction
from .amounts import AMOUNT, Piece
from .page import Page
from .proof import Fault
from .remarks import has_property, relates
from .scan import WORD
from .values.algebra import ONE, ZERO
from .values.arrays import Value
from .words import COMPARISONS, COPULAS, FILLERS, NEGATIONS, OPERATIONS, PROPERTIES, RESULTS, ROUNDS, wordlist

_FACTS: Final = wordlist("prime composite odd even irrational coprime")
_SIGNS: Final = {"positive": 1, "positives": 1, "negative": -1, "negatives": -1}
_RELATES: Final = wordlist("exceeds exceed divisible")
_BOUNDS: Final = wordlist("above below over under beyond past")
_RANKS: Final = wordlist("most least largest smallest greatest highest lowest biggest cheapest lightest heaviest")
_ORDERS: Final = wordlist("increasing decreasing ascending descending")
_GENERAL: Final = wordlist("always never")
_CITES: Final = wordlist("says states specifies mentions told")
_ROUNDS_TO: Final = wordlist("up down")
_SEEKS: Final = wordlist("how whether if until find determine check ensure must need needs want should can't cannot")
_UNDOES: Final = {"+": "-", "-": "+", "*": "/", "/": "*"}
_LARGEST_TRIED: Final = 23
_WHY: Final = "it compares or describes numbers in words, and nothing shows that it is true"

LeftSide = tuple[int, Fraction, Mapping[str, Value]]
"""Of an equation: its start, its value and the values of its names."""


def unread_claims(sentence: list[Piece], latest: list[Piece], page: Page) -> Iterator[Fault]:
    """`latest` are the last amounts before the sentence, which "it" or "the total" may stand for."""
    texts = [piece.text for piece in sentence]
    for at, piece in enumerate(sentence):
        if piece.text == AMOUNT and _is_a_share_of_nothing(sentence, at, page):
            yield Fault(piece.start, piece.end, "remark", _WHY)
        if piece.text in _WATCHED and not page.is_covered(piece.token):
            subjects = [each for each in (*latest, *sentence[:at]) if each.value is not None]
            if piece.text in ("divisible", "odd", "even") and "prime" in page.words:  # Trial divisors stand between.
                subjects = [each for each in subjects if (each.value or ZERO) > _LARGEST_TRIED] or subjects
            subjects = subjects[-2:]
            if _is_unfounded(sentence, texts, at, subjects, page):
                yield Fault(sentence[max(0, at - 3)].start, sentence[min(at + 3, len(texts) - 1)].end, "remark", _WHY)


def misdescribed(sentence: list[Piece], sides: list[LeftSide]) -> Iterator[Fault]:
    """Of "Add 2x to both sides", where the next equation has it taken off."""
    texts = [piece.text for piece in sentence]
    operations = [OPERATIONS[word] for word in texts if word in OPERATIONS] if "sides" in texts else []
    if len(operations) != 1 or operations[0] not in _UNDOES or AMOUNT not in texts[:-1]:
        return
    number, letter = sentence[texts.index(AMOUNT) :][:2]
    at = bisect_left(sides, number.start, key=lambda side: side[0])
    for (_, before, _), (_, after, names) in pairwise(sides[max(0, at - 1) : at + 1]):
        factor = names.get(letter.text) if letter.start == number.end and letter.text.isalpha() else ONE
        if isinstance(factor, Fraction) and (amount := factor * (number.value or ZERO)):
            results = {"+": before + amount, "-": before - amount, "*": before * amount, "/": before / amount}
            if results[operations[0]] != after == results[_UNDOES[operations[0]]]:
                yield Fault(sentence[0].start, sentence[-1].end, "remark", "the next equation has the opposite step")


def _is_a_share_of_nothing(sentence: list[Piece], at: int, page: Page) -> bool:
    """In "160, which is three quarters of the beads", the whole must be a known number."""
    share, texts = sentence[at], [piece.text for piece in sentence[max(0, at - 4) : at + 3]]
    if not share.is_factor or share.is_term or not share.value or texts[-6:-1] != [",", "which", "is", AMOUNT, "of"]:
        return False
    part = sentence[at - 4]
    is_of_words = texts[-1] not in (AMOUNT, "$") and not part.is_factor
    return is_of_words and part.value is not None and not page.knows(part.value / share.value)


def _is_unfounded(sentence: list[Piece], texts: list[str], at: int, subjects: list[Piece], page: Page) -> bool:
    word = texts[at]
    if word in ("any", "every"):
        said = [each for each in texts[at : at + 9] if each in PROPERTIES or each in COPULAS]
        return "number" in texts[at : at + 7] and len(said) > 1 and said[0] in PROPERTIES and said[1] in COPULAS
    if word in _GENERAL:
        return any(each in PROPERTIES or each in _OPERATIONS for each in texts) and word not in page.question.words
    if word in _ORDERS:
        values = [each.value for each in sentence[at:] if each.value is not None]
        return "order" in texts[at : at + 2] and values != sorted(values, reverse=word[0] == "d")
    if word in _CITES:
        return _is_invented(texts, at, page)
    if word == "would":  # What would have been is no part of the work.
        return "have" in texts[at : at + 2] and any(COMPARISONS.get(each, "=") in "<>" for each in texts[at:])
    if word in _ROUNDS_TO:
        return not ROUNDS.isdisjoint(texts[max(0, at - 3) : at]) and _rounds_the_other_way(sentence[at:], page)
    if not _SEEKS.isdisjoint(texts[:at]) or texts[-1] == "?":
        return False
    before = [each for each in texts[:at] if each not in FILLERS and each not in NEGATIONS]
    is_said, is_denied = bool(before) and before[-1] in COPULAS, not NEGATIONS.isdisjoint(texts[max(0, at - 3) : at])
    if word in _SIGNS:
        return bool(before) and before[-1] in COPULAS | RESULTS and _breaks_the_rule_of_signs(texts[:at], _SIGNS[word])
    if word in _FACTS:
        is_adverb = word == "even" and at + 1 < len(texts) and sentence[at + 1].token.kind == WORD
        is_adverb = is_adverb and not texts[at + 1].startswith("number")
        is_it = subjects and {"it", "it's"} & {*texts[:at]}
        holds = is_it and has_property(subjects[-1].value or ZERO, word) is (not is_denied)
        return is_said and not is_adverb and not holds and word not in page.question.words
    if word == "same":
        is_of_two = is_said and before[-4:-1] == [AMOUNT, "and", AMOUNT] and len(subjects) == 2
        return is_of_two and (subjects[0].value == subjects[1].value) == is_denied
    if word == "multiple" and texts[at - 1] == "common":
        return False
    if word in _RANKS:
        is_ranked = texts[at - 1] in ("the", "his", "her", "their") and not {"common", "prime"} & {*texts[at : at + 2]}
        return is_ranked and _RANKS.isdisjoint(page.question.words) and bool(page.question.words)
    return _is_unread_comparison(sentence, at, subjects[-1:], page, is_said=is_said, is_denied=is_denied)


def _is_unread_comparison(
    sentence: list[Piece], at: int, subjects: list[Piece], page: Page, *, is_said: bool, is_denied: bool
) -> bool:
    """Unless it repeats the question, or is true of the last amount before it."""
    texts, word = [piece.text for piece in sentence], sentence[at].text
    following = [each for each in sentence[at + 1 : at + 5] if each.text not in FILLERS and each.text not in "$-"]
    bound = following[0] if following and following[0].value is not None else None
    is_asked_for = word in page.question.words or (word in _RELATES and page.is_in_question(word))
    if is_asked_for and (word != "than" or bound is None or page.quotes([bound.value or ZERO])):
        return False
    if word == "than":
        place = next((each for each in range(at, -1, -1) if texts[each] in COMPARISONS), at - 1)
        word, near = texts[place], texts[max(0, place - 4) : place]
        near = near[near.index(",") :] if "," in near else near
        if texts[at - 1] in ("rather", "other") or AMOUNT in near[-3:] or "times" in near:
            return False  # "5 more than" is an operation.
    elif word in _BOUNDS:
        is_placed = bound and (is_said or texts[at - 1] == "still") and not bound.unit
        is_share = "halfway" in texts[at : at + 3] or (bound and bound.is_factor and bound.is_spelled)
        if not is_placed and not is_share:
            return False
    elif word == "multiple" and (texts[at + 1 : at + 2] != ["of"] or (bound is None and "it" not in texts)):
        return False
    if word == "divisible" and bound is None and is_denied and subjects:  # After a division, or of a prime.
        value = subjects[-1].value or ZERO
        return value.denominator == 1 and not has_property(value, "prime")
    if bound is None or bound.is_factor or word not in COMPARISONS:
        return True
    return all(relates(each.value or ZERO, COMPARISONS[word], bound.value or ZERO) == is_denied for each in subjects)


def _is_invented(texts: list[str], at: int, page: Page) -> bool:
    """Whether most of what "the problem says" is in words that the question does not have."""
    is_cited = texts[at - 1] in ("problem", "question") or texts[max(0, at - 2) : at + 1] == ["we", "are", "told"]
    rest = takewhile(lambda word: word not in (",", ";", ":", "so"), texts[at + 1 :])
    said = [word for word in rest if len(word) > 3 and word not in FILLERS and word.isalpha()]
    is_cited &= len(said) > 1 and ":" not in texts[at:] and bool(page.question.words)
    return is_cited and 2 * sum(map(page.is_in_question, said)) < len(said)


def _rounds_the_other_way(words: list[Piece], page: Page) -> bool:
    """Of "down to 5", where the work has 4.17 and nothing just above 5."""
    result = next((each.value for each in words[:8] if each.value is not None and not each.is_calculation), None)
    page.budget.spend(len(page.known) // 10)
    sides = {each < result for each in page.known if 0 < abs(each - result) < 1} if result is not None else set()
    return sides == {words[0].text == "down"} and result is not None and result.denominator == 1


def _breaks_the_rule_of_signs(texts: list[str], result: int) -> bool:
    signs = [_SIGNS[word] for word in texts if word in _SIGNS]
    if {"*", "/"}.isdisjoint(map(OPERATIONS.get, texts)) or len(signs) not in (1, 2):
        return False
    is_pair = len(signs) == 1 and AMOUNT in texts and "by" not in texts
    return (len(signs) == 2 or is_pair) and signs[0] * signs[-1] != result


_OPERATIONS: Final = wordlist("addition subtraction multiplication division sum product difference quotient")
_WATCHED: Final = _FACTS.union(
    _SIGNS,
    _RELATES,
    _BOUNDS,
    _RANKS,
    _ORDERS,
    _GENERAL,
    _ROUNDS_TO,
    _CITES,
    ("than", "same", "multiple", "would", "any", "every"),
)

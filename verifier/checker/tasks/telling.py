"""Whether the words before a number allow the operation that is said to give it: "Eating 2 leaves him with 6"."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Final, Literal

from ....grammar.math.nodes import Node, is_value
from ....grammar.math.rationals import Fraction
from ....grammar.math.units import measure_of
from ..page import Page, is_stop
from ..proof import Line
from ..rules import numbers_in, operands_meant
from ..scan import NUMBER, RELATION, Token
from ..words import NEGATIONS, OPERATIONS, ROUNDS, wordlist

Operands = Sequence[tuple[str, Fraction]]
"""Each with the operation that takes it in, from left to right. The first has `+` or `*`."""
Telling = Literal["contradicted", "announced", "told"]
"""A result is only `announced` where nothing says how it comes about."""

_GAINS: Final = "add buy bought get got gain receive find found earn win won pick collect join arrive rise increase"
_LOSSES: Final = "lose lost eat ate sell sold spend spent use drop remove donate break give gave fall fell decrease"
_AFTER: Final = dict.fromkeys(wordlist("more extra taller longer older higher heavier"), "+")
_AFTER.update(dict.fromkeys(wordlist("away less fewer shorter younger lower lighter"), "-"))
_BEFORE: Final = {
    form: sign
    for sign, verbs in (("+", _GAINS), ("-", _LOSSES))
    for verb in verbs.split()
    for form in (verb, *[stem + end for stem in (verb, verb[:-1], verb + verb[-1]) for end in ("s", "ed", "ing")])
} | {"away": "-"}
_TOTALS: Final = wordlist("total totals totaling totalling altogether together combined")
_HINTS: Final = {
    "+": _TOTALS | wordlist("all more brings bringing"),
    "-": wordlist("left leaves leaving remain remains remaining rest less fewer extra short span more profit net"),
    "*": _TOTALS | wordlist("each per every at of twice double doubled triple"),
    "/": wordlist("each per every half halved equally evenly average"),
}
_BY: Final = {"mean": "/", "halve": "/", "double": "*", "triple": "*", "square": "*", "mod": "-"}
_VAGUE: Final = wordlist("together altogether combined more less fewer away over ratio negative square cube")
_REACH: Final = 45


def _direction(words: Sequence[str], at: int) -> set[str]:
    """Whether the words around a number say that it is gained or lost."""
    before = {_BEFORE[word] for word in words[max(0, at - 2) : at] if word in _BEFORE}
    if before and words[at - 2].startswith(("giv", "gave")) and words[at - 1] in ("her", "him", "them"):
        return {"+", "-"}  # It may be told of the giver or of the one who gets it.
    return before or {_AFTER[word] for word in words[at + 1 : at + 3] if word in _AFTER}


def extreme_asked(words: frozenset[str]) -> int:
    """1 where a question asks for the most, -1 where it asks for the least, and otherwise 0."""
    is_most = not words.isdisjoint(wordlist("most maximum largest greatest can afford"))
    return -1 if not words.isdisjoint(wordlist("least minimum smallest fewest")) else int(is_most)


def lead_in(page: Page, start: int, operands: Operands) -> list[Token]:
    """Back to the last number that is no operand. It takes in the sentence before only if its own has no operand."""
    end = page.index(start)
    tokens = page.tokens[max(0, end - _REACH) : end]
    wanted = {each for _, value in operands for each in (abs(value), abs(value) * 100)}
    operand = other = stop = earlier_stop = -1  # The last place of each.
    for at, token in enumerate(tokens):
        if token.kind == NUMBER and token.value in wanted:
            operand = at
        elif token.kind in (NUMBER, RELATION):
            counts = at < len(tokens) - 2 if token.kind == RELATION else not token.text.isalpha() and token.text != "00"
            other = at if counts else other
        elif is_stop(token):
            earlier_stop, stop = stop, at
    is_before = max(other, earlier_stop) < operand < stop
    return tokens[max(other, earlier_stop if is_before else stop) + 1 :]


def equals_signs(page: Page, line: Line, said: Telling) -> list[Token]:
    """Those that only end a caption with the step's own numbers: "60% more than red = 15 × 1.6", "4 taller = 74"."""
    result = line.terms[0]
    own = [abs(value) for _, value in line.witness] + ([] if is_value(result) else numbers_in(result))
    lead = page.within(line.start, result.start)
    meant = [operands_meant(each, page) for each in lead if each.kind == NUMBER]
    if (is_value(result) and said != "told") or any(each.isdisjoint([*own, 1, 100]) for each in meant):
        return []
    return [sign for last, sign in pairwise(lead) if sign.text == "=" and last.kind != NUMBER]


def telling(page: Page, result: Node, operands: Operands) -> Telling:
    lead = lead_in(page, result.start, operands)
    last = page.numerals(result.start, result.end)[-1]
    following, asked = [token.text for token in page.after(last.end, 3)], page.question.texts
    words, done = [token.text for token in lead], {mark for mark, _ in operands[1:]}
    if not NEGATIONS.isdisjoint(words[-3:]):
        return "contradicted"
    if not done:  # It is rounded.
        return "announced" if ROUNDS.isdisjoint([*words, *following]) else "told"
    own = [word for word in words if word not in _VAGUE and word not in page.question.words]
    named = {_BY.get(OPERATIONS[word], OPERATIONS[word]) for word in own if word in OPERATIONS}
    if named and named.isdisjoint(done):
        return "contradicted"
    places = [at for at, token in enumerate(lead) if token.kind == NUMBER]
    is_hinted = any(not _HINTS[mark].isdisjoint([*words, *following]) for mark in done)
    for at in places if operands[0][0] == "+" else ():
        marks = {mark for mark, value in operands if abs(value) == lead[at].value}
        said = _direction(words, at)
        mentions = [page.question.tokens.index(each) for each in page.question.numerals if each.value == lead[at].value]
        is_quoted = any(said & _direction(asked, place) for place in mentions)
        # Losses may be added up too: "She uses 3 and 4, which totals 7".
        is_quoted |= said == _direction(words, places[0]) and len(places) > 1 and not _TOTALS.isdisjoint(words)
        if marks and said and said.isdisjoint(marks) and not is_quoted and not named:
            return "contradicted"
        is_hinted |= not said.isdisjoint(marks)
    given = {abs(value) for _, value in operands if abs(value) not in page.sources}
    if not given and any(each.text in _HINTS[mark] for each in page.before(result.start) for mark in done):
        return "told"  # "The total is 78", after 24 and 54.
    if any(map(is_stop, lead)):
        return "told" if named and places else "announced"
    # "In 3 years he is 13", after 10.
    is_hinted |= len(given) < len(operands) and {lead[at].value for at in places}.issuperset(given)
    sizes = [each.size for word in [*words[-6:], *following[:1]] if (each := measure_of(word))]
    is_hinted |= len(sizes) > 1 and operands[-1][1] == (sizes[-2] / sizes[-1]) ** (1 if "*" in done else -1)
    return "told" if named or (is_hinted and places) else "announced"

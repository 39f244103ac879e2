"""Whether the words before a number allow the operation that is said to give it: "Eating 2 leaves him with 6"."""

from collections.abc import Iterable, Sequence
from typing import Final, Literal

from ....grammar.math.nodes import Node
from ....grammar.math.rationals import Fraction
from ..page import Page, is_stop
from ..scan import NUMBER, RELATION, Token
from ..words import NEGATIONS, OPERATIONS, ROUNDS, wordlist

Operands = Sequence[tuple[str, Fraction]]
"""Each with the operation that takes it in, from left to right. The first has `+` or `*`."""
Telling = Literal["contradicted", "announced", "told"]
"""A result is only `announced` where nothing says how it comes about."""

_VERBS: Final = {
    "+": "add buy bought get got gain receive find found earn win won pick collect join arrive rise rose increase "
    "more extra taller longer older higher heavier",
    "-": "lose lost eat ate sell sold spend spent use drop remove donate break broke give gave fall fell decrease "
    "away less fewer shorter younger lower lighter",
}
_DIRECTIONS: Final = {
    form: sign
    for sign, verbs in _VERBS.items()
    for verb in verbs.split()
    for stem in (verb.removesuffix("e"), verb + verb[-1])
    for form in (verb, f"{verb}s", f"{stem}ed", f"{stem}ing")
}
_HINTS: Final = {
    "+": wordlist("total totals totaling totalling altogether together combined all more brings bringing"),
    "-": wordlist("left leaves leaving remain remains remaining rest less fewer extra short span more profit net"),
    "*": wordlist("total totals totaling totalling each per every at of twice double doubled triple altogether"),
    "/": wordlist("each per every half halved equally evenly average"),
}
_AFTER: Final = frozenset([word for word in _DIRECTIONS if word.endswith("er")]) | wordlist("more extra less away")
_BY: Final = {"mean": "/", "halve": "/", "double": "*", "triple": "*", "square": "*", "mod": "-"}
_VAGUE: Final = wordlist("together altogether combined more less fewer away over ratio negative square cube")
_REACH: Final = 45


def direction(words: Iterable[str]) -> set[str]:
    return {_DIRECTIONS[word] for word in words if word in _DIRECTIONS}


def extreme_asked(words: frozenset[str]) -> int:
    """1 where a question asks for the most, -1 where it asks for the least, and otherwise 0."""
    is_most = not words.isdisjoint(wordlist("most maximum largest greatest can afford"))
    return -1 if not words.isdisjoint(wordlist("least minimum smallest fewest")) else int(is_most)


def lead_in(page: Page, start: int, operands: Operands) -> list[Token]:
    """Back to the last number that is no operand. It takes in the sentence before only if its own has no operand."""
    end = page.index(start)
    tokens = page.tokens[max(0, end - _REACH) : end]
    wanted = {each for _, value in operands for each in (abs(value), abs(value) * 100)}
    stops: list[int] = []
    found, at = False, len(tokens)
    while at and not (stops and found and is_stop(tokens[at - 1])) and len(stops) < 2:
        token = tokens[at - 1]
        is_other = token.kind == NUMBER and not token.text.isalpha() and token.value not in wanted
        if is_other or (token.kind == RELATION and at < len(tokens) - 2) or (found and is_stop(token)):
            break
        found |= token.kind == NUMBER and token.value in wanted
        stops += [at] * is_stop(token)
        at -= 1
    return tokens[at if found or not stops else stops[0] :]


def telling(page: Page, result: Node, operands: Operands) -> Telling:
    lead = lead_in(page, result.start, operands)
    following = [
        token.text for token in page.after(page.numerals(result.start, result.end)[-1].end, 3) if token.kind != NUMBER
    ]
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
        said = direction(words[max(0, at - 2) : at]) or direction(_AFTER.intersection(words[at + 1 : at + 3]))
        is_quoted = not said.isdisjoint(direction(page.question.around(lead[at].value)))
        if marks and said and said.isdisjoint(marks) and not is_quoted and not named:
            return "contradicted"
        is_hinted |= not said.isdisjoint(marks)
    if any(map(is_stop, lead)):
        return "told" if named and places else "announced"
    given = [abs(value) for _, value in operands if abs(value) not in page.sources]  # "In 3 years he is 13", after 10.
    is_hinted |= len(given) < len(operands) and {lead[at].value for at in places}.issuperset(given)
    return "told" if named or (is_hinted and places) else "announced"

"""Reads what a sentence says of an exact problem: of the whole, or of some of its points, coordinates or weights."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from ....grammar.math.rationals import Fraction
from ..page import Page
from ..scan import NAME, NUMBER, Token

Found = re.Match[str]
Judge = Callable[[Found], bool | None]
Remarks = dict[str, bool | Judge]
"""What a clause may say, and whether that is true before any "not" within it. None passes it over."""
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "\\_{} ")
_ASIDE = r"(?:(?:not|also|indeed|clearly|exactly|actually|just|therefore|still|located|all|both|well|in fact) )*+"
IS = rf"{_ASIDE}(?<!to )(?:is|are|lies?|falls?|sits?|isn't|aren't|do(?:es)?(?:n't| not)? lie) {_ASIDE}"
AMOUNT = r"(?P<amount>(?:- )?(?:frac (?:- )?\d+ \d+|\d[\d/]*+(?: / \d+)?+)) (?!plus|minus|over|of|frac|[-+*/^(=\d])"
IS_AMOUNT = rf"(?:(?!and)[A-Za-z]\w* ){{0,6}}?(?:is|equals?|comes to|up to) {_ASIDE}{AMOUNT}(?!times|root)"
OPEN = r"\b(?:iff?|whether|unless|when|suppos\w+|assum\w+|would|must|should|need\w*|requir\w+|ha(?:s|ve) to)\b"
_JOINS = r"\b(?:so|but|thus|hence|therefore)\b"
_SEEKS = r"(?<!can )\b(?:check|verif|prove|test(?! fail)|condition|provided|statement|claim)\w* [^:]"
_HEDGED = re.compile(rf"(?:{OPEN}|{_SEEKS})(?!.*{_JOINS})")
_CONDITIONAL = re.compile(rf"(?:\w+ ){{0,6}}?(?:{OPEN}|provided|means|⇒)|.*\?")
_AND = r"and \S+ (?:is|lies|does|has) "
_ENDS = rf"{_JOINS}|since|because|while|which|rather|[;:]|{_AND}|, (?![A-Zv] ?\d|,|\d+ (?:,|and))"
_CLAUSE = re.compile(rf"(?<!\S)(?:(?!{_ENDS})\S+ ){{1,60}}")
_NO_SUBJECT = re.compile(r"other|remaining|previous|same|point on|(?:first|last) \d")
_NOT = re.compile(r"\bnot\b|n't|∉")


def claims(sentence: Sequence[Token], remarks: Remarks, page: Page) -> Iterator[tuple[Token, Token]]:
    """The first and the last token of each remark that is asserted and false. A true one is covered."""
    text = words_of(tokens := [token for token in sentence if token.text != "$"], page)
    starts = list(accumulate(len(word) + 1 for word in text.split(" ")))
    for clause, pattern in ((each, pattern) for each in _CLAUSE.finditer(text) for pattern in remarks):
        for found in re.finditer(pattern, clause[0]):
            if (holds := judge if isinstance(judge := remarks[pattern], bool) else judge(found)) is None:
                continue
            start, end = (clause.start() + at for at in found.span())
            first, last = tokens[bisect_right(starts, start)], tokens[bisect_right(starts, end - 1)]
            is_hedged = _HEDGED.search(text, max(0, start - 300), start) or _CONDITIONAL.match(text, end, end + 300)
            if holds != bool(_NOT.search(found[0])) or (is_hedged and re.search("[∈∉]|than", found[0])):
                page.cover(first.start, last.end)
            elif not is_hedged:
                yield first, last


def of_items(nouns: str, places: Mapping[str, int], flags: Callable[[Found], Sequence[bool]]) -> Judge:
    """Judges a clause by its subject: "P2", "only the first and the last", "all the weights", "two of the points"."""

    def judge(found: Found) -> bool | None:
        clause, true = found.string.replace(found.groupdict().get("amount") or "than 1", "#"), flags(found)
        labels = re.findall(rf"\b(?:{nouns}) ?(\d+) |\b([a-z]+) (?=(?:\S+ ){{0,4}}?(?:{nouns})s? )", clause)
        numbers = {word: at for at, word in enumerate(ORDINALS)} | {"last": len(true) - 1, **places}
        named = {at for each in labels if (at := numbers.get(max(each), len(true))) < len(true)}
        some = re.search(rf"\b(all|both|each|every|none|neither|no|\d+) (?:\w+ ){{0,3}}?(?:{nouns})s? ", clause)
        is_denied = bool(_NOT.search(found.string[: found.end()]))
        count, is_exact = sum(each != is_denied for each in true), "only" in clause
        if not true or (named and some) or _NO_SUBJECT.search(clause):
            return None
        if named:
            holds = all(true[at] != is_denied for at in named) and (not is_exact or count == len(named))
        elif some and some[1].isdecimal():
            holds = count == int(some[1]) or (count > int(some[1]) and not is_exact)
        elif some:
            holds = not count if some[1].startswith("n") else all(true) != is_denied
        elif (holds := count > 0 or "amount" not in found.groupdict()) and not re.search("[∈∉]|est ", found[0]):
            return None  # An amount must at least be that of one of them.
        return holds != bool(_NOT.search(found[0]))

    return judge


def words_of(tokens: Iterable[Token], page: Page) -> str:
    """Each token and a space. Capital letters keep their case, "two" is `2`, and `P_{1}` and `P₁` are `P1`."""
    words = []
    for token, written in ((each, page.text[each.start : each.end]) for each in tokens):
        word = written if token.kind == NAME or (written.isupper() and len(written) < 4) else token.text
        words.append(str(token.value) if token.kind == NUMBER and len(word) < 30 else word.translate(SUBSCRIPTS))
    return " ".join([*words, ""])


def amount_in(found: Found, group: str = "amount") -> Fraction:
    top, bottom, *_ = [*map(int, re.findall(r"\d{1,99}", found[group])), 1]
    return Fraction(top * (-1) ** found[group].count("-"), bottom or 1)

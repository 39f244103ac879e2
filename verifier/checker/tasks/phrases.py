"""Reads what a sentence says of an exact problem: of the whole, or of some of its points, coordinates or weights."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from ....grammar.math.rationals import Fraction
from ..page import Page
from ..scan import NAME, NUMBER, Token

Found = re.Match[str]
Remarks = dict[str, bool | Callable[[Found], bool | None]]
"""What a clause may say, and whether that is true before any "not" within it. None passes it over."""
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "\\_{} ")
_ASIDE = r"(?:(?:not|also|indeed|clearly|exactly|actually|just|therefore|still|located|all|both|well|thus) )*+"
IS = rf"{_ASIDE}(?:is|are|lies?|falls?|sits?|isn't|aren't|do(?:es)?(?:n't| not)? lie) {_ASIDE}"
AMOUNT = r"(?P<amount>(?:- )?(?:frac (?:- )?\d+ \d+|\d[\d/]*+(?: / \d+)?+)) (?!plus|minus|over|of|frac|[-+*/^(=\d])"
IS_AMOUNT = rf"(?:(?!and)[A-Za-z]\w* ){{0,6}}?(?:is|equals?|comes to|up to) {_ASIDE}{AMOUNT}(?!times|root)"
OPEN = r"\b(?:iff?|whether|unless|when|suppos\w+|assum\w+|would|must|should|need\w*|requir\w+|ha(?:s|ve) to)\b"
_JOINS = r"\b(?:so|but|thus|hence|therefore)\b"
_HEDGED = re.compile(
    rf"(?:{OPEN}|\b(?:check|verif|prove|test(?! fail)|condition|provided|statement|claim)\w* [^:])(?!.*{_JOINS})"
)
_CONDITIONAL = re.compile(rf"(?:\w+ ){{0,6}}?(?:{OPEN}|provided|means|⇒)|.*\?")
_CLAUSE = re.compile(rf"(?:(?!{_JOINS}|since|because|while|which|rather|[;:]|, (?![A-Zv] ?\d|,|\d+ (?:,|and)))\S+ )+")
_NOT = re.compile(r"\bnot\b|n't|∉")


def claims(sentence: Sequence[Token], remarks: Remarks, page: Page) -> Iterator[tuple[Token, Token, bool]]:
    """The first and the last token of each remark, and whether it is true or only supposed. Each is covered."""
    text = words_of(tokens := [token for token in sentence if token.text != "$"], page)
    for clause, pattern in ((each, pattern) for each in _CLAUSE.finditer(text) for pattern in remarks):
        for found in re.finditer(pattern, clause[0]):
            if (holds := judge if isinstance(judge := remarks[pattern], bool) else judge(found)) is not None:
                start, end = (clause.start() + at for at in found.span())
                starts = list(accumulate(len(word) + 1 for word in text.split(" ")))
                first, last = tokens[bisect_right(starts, start)], tokens[bisect_right(starts, end - 1)]
                page.cover(first.start, last.end)
                is_hedged = _HEDGED.search(text, 0, start) or _CONDITIONAL.match(text, end)
                yield first, last, bool(is_hedged) or holds != bool(_NOT.search(found[0]))


def of_items(
    nouns: str, places: Mapping[str, int], flags: Callable[[Found], Sequence[bool]]
) -> Callable[[Found], bool | None]:
    """Judges a clause by its subject: "P2", "only the first and the last", "all the weights", "two of the points"."""

    def judge(found: Found) -> bool | None:
        clause, true = found.string.replace(found.groupdict().get("amount") or "than 1", "#"), flags(found)
        is_denied, is_inside = bool(_NOT.search(found.string[: found.end()])), bool(_NOT.search(found[0]))
        labels = re.findall(rf"\b(?:{nouns}) ?(\d+) |\b([a-z]+) (?=(?:\S+ ){{0,4}}?(?:{nouns})s? )", clause)
        numbers = {word: at for at, word in enumerate(ORDINALS)} | {"last": len(true) - 1, **places}
        named = {at for each in labels if (at := numbers.get(max(each), len(true))) < len(true)}
        some = re.search(
            rf"(?:\b(first|last) )?\b(all|both|each|every|none|no|\d+) (?:\w+ ){{0,3}}?(?:{nouns})s? ", clause
        )
        if (
            not true
            or (named and some)
            or re.search("other|remaining|previous|same|point on", clause)
            or (some and some[1])
        ):
            return None
        count = sum(each != is_denied for each in true)
        if named:
            holds = all(true[at] != is_denied for at in named) and ("only" not in clause or count == len(named))
        elif some and some[2].isdecimal():
            holds = count == int(some[2]) or (count > int(some[2]) and "only" not in clause)
        elif some:
            holds = not count if some[2].startswith("no") else all(true) != is_denied
        elif not (holds := count > 0) and "amount" not in found.groupdict():
            return None
        return holds != is_inside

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

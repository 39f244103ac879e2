"""Facts of whole numbers that are said in words."""

import math
import re
from collections.abc import Callable, Sequence
from typing import Final

from ...page import Page
from ...scan import NUMBER, Token

_FACTS: Final[dict[str, Callable[..., bool]]] = {
    r"# (?:also )?ends (?:in|with) (?:a )?# ": lambda a, b: str(a).endswith(str(b)),
    r"# and # (?:are (?:coprime|relatively prime) |(?:have|share) no common (?:prime )?(?:factor|divisor)s? "
    r"(?:(?:other than|but|except) # )?)": lambda a, b, c=1: math.gcd(a, b) == c == 1,
    r"# (?:\$ )?(?:, which )?is a (?:perfect )?power of (?:\$ )?# ": lambda a, b: a in [b**n for n in range(100)],
    r"# (?:goes|fits) into # (?:exactly )?# times? ": lambda a, b, times: a * times <= b < a * (times + 1),
    r"(?<=how many times )# (?:goes|fits) into # ": lambda a, b: a < b,
    r"(?:gc[df]|divisor|factor) of any number (?:with|and) # is (?:always )?# ": lambda a, b: a == b == 1,
}
_PATTERNS: Final = {re.compile(pattern): holds for pattern, holds in _FACTS.items()}


def false_fact(sentence: Sequence[Token], page: Page) -> Token | None:
    """ "605 ends in 5", and "28 and 45 share no factor but 1". A true one is covered."""
    said = " ".join(["#" if token.kind == NUMBER else token.text.replace(" ", "-") for token in sentence]) + " "
    for pattern, holds in _PATTERNS.items() if "#" in said else ():
        for found in pattern.finditer(said):
            tokens = sentence[said.count(" ", 0, found.start()) : said.count(" ", 0, found.end())]
            values = [token.value for token in tokens if token.kind == NUMBER]
            is_known = all(each.denominator == 1 and (each < 13 or page.knows(each)) for each in values)
            if not (is_known and values[1] < 10**30 and holds(*[each.numerator for each in values])):
                return tokens[-1]
            page.cover(tokens[0].start, tokens[-1].end)
    return None

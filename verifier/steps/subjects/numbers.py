"""Finds a number that is described falsely in words: as a prime, a square or a multiple, or by its divisors."""

import math
from collections.abc import Iterator

from ....grammar.english.naming import Description, descriptions
from ....grammar.english.stance import Sentence, thinks_aloud
from ....grammar.math.nodes import Number, Statement
from ....grammar.math.rationals import Fraction
from ..context import Context
from ..findings import Finding, Judged, Side

_LARGEST_FACTORED = 10**9
_SOON = 200


def misdescribed(context: Context) -> Iterator[Judged]:
    """A true description is no step. One that the response may be doubting, or in another base, is left alone too."""
    text, cues = context.derivation.text, context.cues
    for said in descriptions(text):
        if not 1 < said.number < _LARGEST_FACTORED or (why := _why_false(said, context)) is None:
            continue
        sentence = Sentence(text, said.start, said.end, 0, len(text))
        is_doubted = cues.rejects_at_once(said.end) or cues.correction_after(said.end, _SOON) is not None
        is_supposed = cues.imagines(said.start) or cues.demands(said.start) or sentence.stance() == "disowns"
        if not (is_doubted or is_supposed or thinks_aloud(text, said.start) or "base" in context.words):
            node = Number(said.start, said.end, Fraction(said.number), " ".join(text[said.start : said.end].split()))
            yield Judged(Statement((node,)), (Side(node),), Finding("refuted", "property", note=why))


def _why_false(said: Description, context: Context) -> str | None:
    number = said.number
    if said.kind == "multiple":
        rest = number % said.others[0] if said.others[0] else None
        return None if rest is None or bool(rest) == said.is_negated else f"the remainder is {rest}"
    context.scope.budget.spend(math.isqrt(number) // 20)
    small = [each for each in range(1, math.isqrt(number) + 1) if number % each == 0]
    if said.kind == "divisors":
        wrong = set(said.others) ^ {*small, *[number // each for each in small]}
        is_whole = said.others[-1] == number and sorted(said.others) == list(said.others)
        return f"{min(wrong)} is {'no' if number % min(wrong) else 'also a'} divisor" if wrong and is_whole else None
    if said.kind in ("square", "cube"):
        exponent = 2 if said.kind == "square" else 3
        root = next((each for each in small if each**exponent == number), None)
        why = f"it is {root}^{exponent}" if root else f"it is no {said.kind}"
        return None if bool(root) != said.is_negated else why
    is_called_prime = (said.kind == "prime") != said.is_negated
    if (len(small) == 1) == is_called_prime:
        return None
    return f"it is {small[1]} × {number // small[1]}" if is_called_prime else "it is prime"

"""A pair's target values: the baseline, the same scaled to so many digits, and the same with one value perturbed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from ...grammar.math.rationals import Fraction
from ...verifier.checker.values.algebra import UndefinedError
from ...verifier.checker.values.atom import Atom
from ...verifier.signals import signals_put_off
from ..core.choices import KeyedChoices
from ..core.drafts import RequestError
from .pairing import Pair, Values, value_at
from .value_search import Search

VERSION = 1
"""Part of the key. Raise it with any change to the values that a seed gives."""

MAX_BASELINE_DRAWS = 2_000
MAX_FACTOR_DRAWS = 20

_WISHES = 8
_DRAWS_TO_AVOID_COINCIDENCE = 40


@lru_cache(maxsize=1024)
@signals_put_off()
def baseline(pair: Pair, seed: int) -> Values:
    choices = KeyedChoices("transfer", VERSION, seed, pair.name, index=0)
    bounds = {letter: (each.low, each.high) for letter, each in pair.quantities.items()}
    search, second_best = Search(pair), None
    for draw in range(MAX_BASELINE_DRAWS):
        wishes = {
            letter: [choices.between(*bounds[letter]) for _ in range(_WISHES)]
            for letter in choices.shuffled(list(bounds))
        }
        values = search.near(wishes, bounds, distinct=draw < MAX_BASELINE_DRAWS // 2)
        if values and not _has_coincidence(pair, values):
            return values
        second_best = second_best or values
        if second_best and draw >= _DRAWS_TO_AVOID_COINCIDENCE:
            break
    if second_best is None:
        raise RequestError(f"no values within its ranges keep the constraints of the pair {pair.name}")
    return second_best


def _has_coincidence(pair: Pair, values: Values) -> bool:
    """Whether a copied number would pass for the answer."""
    return value_at(pair.reference, values) in (pair.answer, *values.values())


@signals_put_off()
def scaled(pair: Pair, seed: int, digits: Sequence[int]) -> Values:
    """The baseline times one factor, so that the largest value has one of these numbers of digits."""
    choices = KeyedChoices("transfer", VERSION, seed, pair.name, *digits, index=0)
    start = baseline(pair, seed)
    search = Search(pair)
    for letters in _scalable(pair):
        largest = int(max(start[letter] for letter in letters))
        for length in choices.shuffled(digits) * MAX_FACTOR_DRAWS:
            limit = 10**length
            least, most = max(2, -(-limit // 10 // largest)), (limit - 1) // largest
            if least > most or max(start.values()) >= limit:
                continue
            factor = choices.between(least, most)
            wished = {letter: int(value) * (factor if letter in letters else 1) for letter, value in start.items()}
            if not _survives(pair, start, {letter: Fraction(value) for letter, value in wished.items()}):
                break
            # A constant in the story, such as 12 to the dozen after 5 are eaten, can spoil a whole number.
            bounds = {
                letter: (value, min(value + value // 10, limit - 1) if letter in letters else value)
                for letter, value in wished.items()
            }
            order = [*choices.shuffled(letters), *(letter for letter in wished if letter not in letters)]
            if values := search.near({letter: [wished[letter]] for letter in order}, bounds, distinct=False):
                return values
    raise RequestError(f"the pair {pair.name} cannot be scaled to {' or '.join(map(str, digits))} digits")


def _scalable(pair: Pair) -> Iterator[tuple[Atom, ...]]:
    """The sets of quantities to scale, best first. Not all can grow alike where a count times a price is bounded."""
    letters = [letter for letter, each in pair.quantities.items() if each.kind != "fixed"]
    for size in range(len(letters), 0, -1):
        yield from sorted(
            combinations(letters, size), key=lambda some: sum(pair.quantities[each].kind != "count" for each in some)
        )


def _survives(pair: Pair, start: Values, grown: Values) -> bool:
    """Whether the constraints hold, and nothing that must be whole has shrunk towards a fraction."""
    try:
        return pair.keeps_constraints(grown) and all(
            abs(value_at(each, grown)) >= 1 or not value_at(each, start) for each in pair.whole
        )
    except UndefinedError:
        return False


def perturbed(pair: Pair, seed: int, values: Values) -> Values:
    """The values with 0.01 to 0.99 added to one price or measure, or as they are if the story allows none."""
    choices = KeyedChoices("transfer", VERSION, seed, pair.name, "perturbed", index=0)
    eligible = [letter for letter, each in pair.quantities.items() if each.kind in ("price", "measure")]
    for letter in choices.shuffled(eligible):
        for hundredths in choices.shuffled(range(1, 100)):
            changed = {**values, letter: values[letter] + Fraction(hundredths, 100)}
            if pair.allows(changed):
                return changed
    return values

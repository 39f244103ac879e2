"""Works out which of a response's letters are the weights of a hull's vertices."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from ....grammar.math.nodes import Name, Statement, walk
from ...checker.values.algebra import ZERO, Scalar
from ...checker.values.arrays import Value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.linear import Row, linear_form

Naming = dict[str, int]
"""From a name to the vertex that it weighs."""

PROMPTED = ("λ", "lambda")
_GREEK = ("alpha", "beta", "gamma", "delta", "epsilon")
_ORDER = {name: at for at, names in enumerate(zip("αβγδε", _GREEK, strict=True)) for name in names}
_MAX_EQUATIONS = 60


def find_weights(
    statements: Sequence[Statement], gaps: Callable[[Statement], list[Value]], count: int, holds: Callable[[Row], bool]
) -> Naming:
    """λ₁, λ₂, ... are the weights, as in the question. Other letters are if that makes the response's equations true.

    Any choice is safe, since every statement must then hold under it.
    """
    names = {part.text for each in statements for side in each.sides for part in walk(side) if isinstance(part, Name)}
    families: dict[str, dict[int, str]] = defaultdict(dict)
    for name in sorted(names):
        stem, _, index = name.partition("_")
        if index.isdecimal() and len(index) < 5:
            families[stem][int(index)] = name
    naming: Naming = {}
    equations: list[Value] | None = None
    for stem, family in families.items():
        first = int(0 not in family or count in family)
        candidate = {name: index - first for index, name in family.items() if 0 <= index - first < count}
        if stem in PROMPTED:
            naming |= candidate
        elif stem not in ("V", "v", "q", "R", "D", "e", "P"):
            equations = equations or [gap for each in statements[:_MAX_EQUATIONS] for gap in gaps(each)]
            naming |= candidate if _score(candidate, equations, count, holds) else {}
    if any(len(name) == 1 or name in _ORDER for name in names - {"q", *PROMPTED}):
        equations = equations or [gap for each in statements[:_MAX_EQUATIONS] for gap in gaps(each)]
        scored = [(_score(each, equations, count, holds), each) for each in _lettered(equations, count)]
        score, best = max(scored, key=lambda each: each[0], default=(0, {}))
        naming |= best if score else {}
    return naming


def _lettered(equations: list[Value], count: int) -> Iterator[Naming]:
    """`a, b, c` for all the weights, or `s, t` for all but one."""
    together = (sorted(unknowns_of(gap), key=lambda name: (_ORDER.get(name, 0), name)) for gap in equations)
    groups = dict.fromkeys(tuple(each) for each in together if all(len(name) == 1 or name in _ORDER for name in each))
    united = tuple(sorted({name for group in groups for name in group}, key=lambda name: (_ORDER.get(name, 0), name)))
    for letters in list(dict.fromkeys([*sorted(groups, key=len, reverse=True), united]))[:8]:
        if letters and len(letters) in (count, count - 1) and letters not in (("x",), ("x", "y")):
            usual = [range(count - len(letters), count), range(len(letters))]
            orders = [*usual, *(permutations(range(count), len(letters)) if count < 5 else ())]
            yield from (dict(zip(letters, order, strict=True)) for order in orders)


def _score(naming: Naming, equations: list[Value], count: int, holds: Callable[[Row], bool]) -> int:
    """How many different equations the naming makes true; none if most of them are false."""
    atoms = list(map(Atom, naming))
    rows = set()
    for gap in equations:
        form = linear_form(gap, atoms) if isinstance(gap, Scalar) and unknowns_of(gap) else None
        if form:
            row = [ZERO] * count + form[-1:]
            for at, coefficient in zip(naming.values(), form, strict=False):
                row[at] = coefficient
            rows.add(tuple(row))
    true = [row for row in rows if holds(list(row))]
    is_shown = len(true) >= min(2, count - 1) or any(sum(map(bool, row[:-1])) == count for row in true)
    return len(true) if is_shown and 4 * len(true) >= len(rows) else 0

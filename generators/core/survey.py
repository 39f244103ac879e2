"""Small problems of every variant, and their mutants: what the soundness contract is checked on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ..derivations.mutations import KINDS, Mutant, mutate, swap
from .choices import KeyedChoices
from .instances import Instance, generate
from .registry import GENERATORS


@dataclass(frozen=True, slots=True)
class Variant:
    task: str
    sizes: tuple[int, ...]
    options: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return " ".join(
            [self.task, *(name if value is True else f"{name}={value}" for name, value in self.options.items())]
        )

    @property
    def notations(self) -> tuple[str, ...]:
        return tuple(GENERATORS[self.task].notations)

    def instance(self, number: int, seed: int = 0) -> Instance:
        """Neighbours share a size, so that each size gets a yes and a no."""
        return generate(self.task, self._size(number), seed=seed, index=number, **self.options)

    def mutants(self, number: int, notation: str, seed: int = 0) -> Iterator[Mutant]:
        """Of `instance(number, seed)`: one of each kind that its derivation has a place for."""
        instance, choices = (
            self.instance(number, seed),
            KeyedChoices("mutants", str(self), notation, seed, index=number),
        )
        for kind in KINDS:
            if kind == "swapped":
                size = self._size(number)
                others = (
                    generate(self.task, size, seed=seed + 1, index=2 * number + side, **self.options) for side in (0, 1)
                )
                mutant = next(filter(None, (swap(instance, other, notation) for other in others)), None)
            else:
                mutant = mutate(instance, notation, kind, choices)
            if mutant:
                yield mutant

    def _size(self, number: int) -> int:
        return self.sizes[number // 2 % len(self.sizes)]


VARIANTS = (
    Variant("unit_sphere", (3, 2, 5, 12)),
    Variant("unit_sphere", (16, 1000), {"sparse": True, "points": 2}),
    Variant("convex_hull", (2, 3, 5)),
    Variant("convex_hull", (2, 3, 6), {"corner": True}),
    Variant("convex_hull", (2, 3, 4), {"vertices": 7}),
    Variant("convex_hull", (3, 5), {"vertices": 3}),
    Variant("convex_hull", (2, 4), {"vertices": 2}),
    Variant("collinearity", (3, 2, 5, 12)),
    Variant("collinearity", (16, 10_000), {"sparse": True}),
    *(Variant("recursion", (3, 1, 5, 12), {"rule": rule}) for rule in ("add", "subtract", "multiply", "quus")),
    *(Variant("recursion", (3, 1, 5), {"rule": rule}) for rule in ("gcd", "base")),
    Variant("addition", (3, 1, 5, 2, 9, 30)),
    Variant("addition", (4, 1, 8), {"style": "rule"}),
    *(Variant("composition", (3, 2, 5, 20), {"kind": kind}) for kind in ("numeric", "algebraic", "sequence")),
    Variant("formula", (3, 1, 5, 2, 8, 25)),
    Variant("ordering", (4, 2, 3, 9, 40)),
)


def all_mutants(seed: int = 0) -> Iterator[tuple[Instance, str, Mutant]]:
    """Without end, going round the variants and their notations."""
    for number in count():
        for variant in VARIANTS:
            instance = variant.instance(number, seed)
            for notation in variant.notations:
                yield from ((instance, notation, mutant) for mutant in variant.mutants(number, notation, seed))

"""Compositions of rules that rewrite a sequence of symbols."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..core.choices import Choices, rotated
from ..derivations.notations import Notation
from ..derivations.work import Figure, Passage, Piece, final_answer, row

SYMBOLS = "ABCDEF"
MIN_LENGTH, MAX_LENGTH = 3, 10

# Each rule's words, in which p and q are two symbols, and what it does. The checker reads the words for itself.
RULES: dict[str, Callable[[str, str, str], str]] = {
    "reverse the sequence": lambda s, p, q: s[::-1],
    "move the first symbol to the end": lambda s, p, q: s[1:] + s[0],
    "move the last symbol to the front": lambda s, p, q: s[-1] + s[:-1],
    "move the first two symbols to the end": lambda s, p, q: s[2:] + s[:2],
    "swap the first and last symbols": lambda s, p, q: s[-1] + s[1:-1] + s[0],
    "swap the first two symbols": lambda s, p, q: s[1] + s[0] + s[2:],
    "swap the last two symbols": lambda s, p, q: s[:-2] + s[-1] + s[-2],
    "remove the first symbol": lambda s, p, q: s[1:],
    "remove the last symbol": lambda s, p, q: s[:-1],
    "remove every {p}": lambda s, p, q: s.replace(p, ""),
    "repeat the first symbol at the front": lambda s, p, q: s[0] + s,
    "repeat the last symbol at the end": lambda s, p, q: s + s[-1],
    "append {p} at the end": lambda s, p, q: s + p,
    "prepend {p} at the front": lambda s, p, q: p + s,
    "replace every {p} with {q}": lambda s, p, q: s.replace(p, q),
    "exchange {p} and {q} everywhere": lambda s, p, q: "".join({p: q, q: p}.get(each, each) for each in s),
}


@dataclass(frozen=True, slots=True)
class _Rule:
    words: str
    p: str
    q: str

    def __call__(self, symbols: str) -> str:
        return RULES[self.words](symbols, self.p, self.q)


@dataclass(frozen=True)
class RewritingSteps:
    functions: list[_Rule]
    values: list[str]
    """The input, and then each result."""

    @classmethod
    def draw(cls, choices: Choices, size: int) -> "RewritingSteps":
        length = choices.between(4, len(SYMBOLS))
        steps = cls([], ["".join(choices.shuffled(SYMBOLS)[:length])])
        for first, one, other in choices.tuples(size, len(RULES), len(SYMBOLS), len(SYMBOLS) - 1):
            p, *rest = rotated(SYMBOLS, one)
            last = steps.values[-1]
            rules = (_Rule(words, p, rest[other]) for words in rotated(list(RULES), first))
            rule = next(each for each in rules if each(last) != last and _is_varied(each(last)))
            steps.functions.append(rule)
            steps.values.append(rule(last))
        return steps

    def slipped(self, index: int, choices: Choices) -> Iterator["RewritingSteps"]:
        """With two neighbours swapped or a symbol mistaken in that result, and the later rules applied to it."""
        sound = self.values[index + 1]
        swapped = (sound[:at] + sound[at + 1] + sound[at] + sound[at + 2 :] for at in range(len(sound) - 1))
        mistaken = (sound[:at] + choices.pick(sound) + sound[at + 1 :] for at in range(len(sound)))
        for wrong in choices.shuffled([*swapped, *mistaken]):
            values = [self.values[index]]
            for rule, right in zip(self.functions[index:], self.values[index + 1 :], strict=True):
                value = rule(values[-1]) if len(values) > 1 else wrong
                if value in (right, values[-1]) or not _is_varied(value):
                    break
                values.append(value)
            else:
                yield RewritingSteps(self.functions, [*self.values[:index], *values])

    @property
    def rules(self) -> list[str]:
        return [rule.words.format(p=rule.p, q=rule.q) for rule in self.functions]

    def value(self, index: int) -> str:
        return " ".join(self.values[index])

    def definitions(self, functions: Mapping[str, str]) -> str:
        lines = (f"{name}: {rule}" for name, rule in functions.items())
        return "\n".join(["Each function rewrites a sequence of symbols.", *lines])

    def write(self, index: int, name: str, notation: Notation, *, miscopied: bool) -> list[Piece]:
        """With `miscopied`, true work on a sequence that the composition never reaches."""
        given = self.values[index]
        while miscopied and given in self._reached:
            given += given[0]
        result = self.functions[index](given) if miscopied else self.values[index + 1]
        before, after = (Figure(" ".join(each), "symbol") for each in (given, result))
        match notation.name:
            case "table":
                return row(before, after)
            case "unicode":
                return [f"apply {name}: ", before, " → ", after]
            case "latex":
                label = notation.label(name[0], int(name[1:]) if name[1:] else None)
                return [f"\\( {label}(\\text{{", before, "}) = \\text{", after, "} \\)"]
        return [f"{name}(", before, ") = ", after]

    @cached_property
    def _reached(self) -> set[str]:
        return set(self.values)

    def final_answer(self, notation: Notation) -> Passage:
        return final_answer(self.value(-1), notation, words=True)


def _is_varied(symbols: str) -> bool:
    """A run that decays to one repeated symbol would make every later step trivial."""
    return MIN_LENGTH <= len(symbols) <= MAX_LENGTH and len(set(symbols)) >= 3

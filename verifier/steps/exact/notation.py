"""Writes out what the exact tasks abbreviate, so that the kernel can evaluate it: Σ, dots, and `×` of vectors."""

import re
from collections.abc import Callable

from ....grammar.math.nodes import Call, Compound, Either, Listing, Name, Node, Product, Sum, rebuilt, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Array, Value
from ...checker.values.budget import Budget

_DECORATION = re.compile(r"^(?:vec|overrightarrow|overline|bar|hat) ")
_CROSS = re.compile(r"[×x∧]|\\times")


class Notation:
    def __init__(self, text: str, evaluate: Callable[[Node], Value], budget: Budget) -> None:
        self._text, self._evaluate, self._budget = text, evaluate, budget

    def written_out(self, node: Node, count: int) -> Node:
        """`count` is the number of terms that a Σ with no bounds has."""
        match node:
            case Either():
                self._budget.spend(50)  # Its two readings share their parts, so nesting doubles the walk.
            case Name(worded=False) if " " in node.text:
                return Name(node.start, node.end, _DECORATION.sub("", node.text), node.worded)
            case Call(function="sum", operands=(Name(text=index), *bounds, body)):
                first, last = [self._bound(each, count) for each in bounds] or (1, count)
                terms = self._terms(body, index, range(first, last + 1))
                return Sum(node.start, node.end, terms, ("+",) * len(terms)) if terms else node
            case Sum() | Listing() if any(map(_is_dots, node.operands[1:-1])):
                return self._without_dots(node, count)
            case Product(operators=("*", "*"), operands=(first, second)) if count:
                is_cross = _CROSS.search(self._text, first.end, second.start)
                if is_cross and all(isinstance(self._evaluate(each), Array) for each in node.operands):
                    return Call(node.start, node.end, node.operands, "cross")
        return node

    def _bound(self, node: Node, count: int) -> int:
        value = self._evaluate(node)
        return int(value) if isinstance(value, Fraction) else count

    def _terms(self, body: Node, index: str, numbers: range) -> tuple[Node, ...]:
        """The body for each value of its index; none if it has no such index."""
        self._budget.spend(max(numbers.stop - numbers.start, 0) * len(walk(body)))
        terms = tuple(_reindexed(body, index, str(number)) for number in numbers)
        return terms if terms and _reindexed(body, index, "") != body else ()

    def _without_dots(self, node: Compound, count: int) -> Node:
        """`λ₁V₁ + ... + λ₄V₄`, and `(λ₁, ..., λₙ)`."""
        at = next(at for at, operand in enumerate(node.operands) if at and _is_dots(operand))
        before, after = node.operands[at - 1], node.operands[at + 1]
        first, last = (next(iter(_indexes(each)), "") for each in (before, after))
        if not first.isdecimal() or _reindexed(before, first, last) != after or len(first + last) > 12:
            return node
        numbers = range(int(first) + 1, int(last) if last.isdecimal() else count)
        operands = (*node.operands[:at], *self._terms(before, first, numbers), *node.operands[at + 1 :])
        if isinstance(node, Sum):
            added = node.signs[at] * (len(operands) - len(node.operands) + 1)
            node = Sum(node.start, node.end, node.operands, (*node.signs[:at], *added, *node.signs[at + 1 :]))
        ending = operands[-1] if last.isdecimal() else _reindexed(operands[-1], last, str(count))
        return node.over((*operands[:-1], ending))


def _is_dots(node: Node) -> bool:
    return isinstance(node, Call) and node.function == "..."


def _indexes(node: Node) -> list[str]:
    return [part.text.rpartition("_")[2] for part in walk(node) if type(part) is Name and "_" in part.text]


def _reindexed(node: Node, old: str, new: str) -> Node:
    def change(part: Node) -> Node:
        if type(part) is Name and part.text.endswith(f"_{old}"):
            return Name(part.start, part.end, part.text.removesuffix(old) + new, part.worded)
        return part

    return rebuilt(node, change)

"""What the problems share whose givens and goal are stated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from .....grammar.math.nodes import Call, Name, Node, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...problem import Problem
from ...proof import Line, Proof
from ...rules import numbers_in, value_in
from ...scan import Token
from ...values.algebra import Scalar
from ...values.arrays import Value
from ...values.atom import Atom
from ...values.evaluation import Scope, evaluate, scalar
from ...values.functions import IMAGINARY
from ...values.kernel import HOLDS, decide
from .facts import false_fact

Equation = tuple[Node, Node]
_SMALL: Final = [Fraction(each) for each in range(5)]
"""The numbers of the usual formulas."""
_TRIALS: Final = [Fraction(each) for each in (2, 5, 3, 11, 7)]


def names_in(nodes: Iterable[Node]) -> list[str]:
    return list(dict.fromkeys([part.text for node in nodes for part in walk(node) if isinstance(part, Name)]))


def function_named(head: Node) -> str | None:
    """The f of `f(x, y)`."""
    is_head = isinstance(head, Call) and len(names_in([head])) == len(head.operands) == len(walk(head)) - 1
    return head.function if isinstance(head, Call) and is_head and len(head.function) == 1 else None


def _is_a_law(sides: Sequence[Node], page: Page) -> bool:
    """Of exponents or roots, which holds for positive numbers. It is tried at each turn of `_TRIALS`."""
    names = names_in(sides)
    for turn in range(len(_TRIALS) if 1 < len(names) <= len(_TRIALS) else 0):
        scope = Scope(page.budget, dict(zip(names, _TRIALS[turn:] + _TRIALS[:turn], strict=False)))
        left, right = [value_in(each, scope) for each in sides]
        if left is None or right is None or decide(left, "=", right, page.budget) is not HOLDS:
            return False
    return 1 < len(names) <= len(_TRIALS)


class Stated(Problem):
    """Raises `UnsupportedError`, `UndefinedError` or `LimitError` where the kernel cannot work out the answer."""

    answers: Sequence[Scalar] = ()
    """What the statement itself gives. It must be the gold."""

    def __init__(self, question: str, givens: Sequence[Equation], terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, exact=exact)
        self.terms, self.scope, self.is_rewritten = terms, Scope(), True
        self.nodes = [*terms, *[side for each in givens for side in each]]
        self.equations: list[Equation] = []
        """The givens that define no function."""
        if "i" in names_in(self.nodes) and "i" not in [each.text for each in terms if isinstance(each, Name)]:
            self.scope.names["i"] = IMAGINARY
        self.definitions: dict[str, Equation] = {}
        for head, body in givens:
            if (name := function_named(head)) and name not in self.definitions:
                self.scope.functions[name] = tuple(map(Atom, names_in([head]))), self.value(body)
                self.definitions[name] = head, body
            else:
                self.equations.append((head, body))

    def value(self, node: Node) -> Scalar:
        return scalar(evaluate(node, self.scope))

    def plain(self, text: str) -> str:
        """The text to read and to check, at the same offsets."""
        return text

    def givens(self) -> Iterable[Fraction]:
        return [*_SMALL, *[number for node in self.nodes for number in numbers_in(node)]]

    def fixed(self) -> Mapping[str, Value | None]:
        return dict.fromkeys(names_in(self.nodes)) | self.scope.names

    def prepare(self, line: Line, scope: Scope, page: Page) -> None:
        scope.functions = page.functions | self.scope.functions

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """A `function` of the response's own may be defined once. A `law` is in letters that stand for nothing."""
        if line.relation != "=" or len(line.terms) != 2:
            return False
        if line.rule == "law":
            return _is_a_law(line.terms, page)
        name, body = function_named(line.terms[0]), sides[1]
        if line.rule != "function" or not name or name in page.functions | self.scope.functions:
            return False
        if isinstance(body, Scalar):
            page.functions[name] = tuple(map(Atom, names_in(line.terms[:1]))), body
        return name in page.functions

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        return false_fact(sentence, page)

    def equalities(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterator[tuple[int, Line, Scope]]:
        """Each asserted equality or lone term, with the scope of its names."""
        for at in sorted(asserted):
            line, functions = proof.lines[at], page.functions | self.scope.functions
            if (line.relation in "=≈≡" or line.rule == "bound") and line.rule not in (
                "caption",
                "pairing",
                "point",
                "law",
            ):
                total = line.witness if isinstance(line.witness, Fraction) else None
                yield at, line, Scope(page.budget, dict(line.values), functions, previous=total)

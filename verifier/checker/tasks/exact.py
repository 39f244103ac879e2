"""What the geometry, composition and formula tasks share: the values of names, their own rules, and their routes."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from ....grammar.math.nodes import (
    Call,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    core,
    is_atomic,
    is_value,
    literal,
    rebuilt,
    walk,
)
from ....grammar.math.rationals import Fraction
from ..mood import mood_of
from ..page import Page
from ..problem import Problem
from ..proof import Line, NoRouteError, Proof
from ..rules import is_rounding
from ..scan import Token
from ..values.algebra import ZERO, Scalar, UndefinedError, UnsupportedError
from ..values.arrays import Array, Value, unknowns_of
from ..values.evaluation import Scope
from ..values.functions import KNOWN_FUNCTIONS
from ..values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, decide, every
from .notation import Case, Notation, Point, Space, numbers_of
from .phrases import IS, OPEN, Remarks, claims, words_of

_INDEXES = (
    r"\b(?:index|indices|coordinates?|positions?) (?:other than |except )?(?:\d{1,9} (?:, )?(?:and )?)+(?![/=^*+-])"
)
_UNREAD = r"\b(?:antipod|regular|equilateral|isosceles|congruent|symmetric|equidistant|diameter (?!(?:of |is )?2 ))"
"""Properties that nothing here decides."""
_FAILS = re.compile(r"(?:(?!so |✓|yes )\S+ ){0,8}?(?:false|no|not|\w+n't|cannot|fail|imposs|contradict|mismatch|✗)")


class Shown:
    """The sizes of the numbers in the lines that a route cites, by the part that each plays."""

    def __init__(self, lines: Sequence[Line], notation: Notation, text: str) -> None:
        self.lines, self.text, self.stated = lines, text, set[Fraction]()
        self.operands: dict[type[Node], set[Fraction]] = defaultdict(set)
        self.results: dict[type[Node], set[Fraction]] = defaultdict(set)
        for line, term in ((each, term) for each in lines for term in each.terms):
            notation.names.update(line.values)
            values = {id(part): notation.settled(part, line.witness) for part in walk(term)}
            sizes = {at: {abs(e) for e in numbers_of(v) or [v] if type(e) is Fraction} for at, v in values.items()}
            self.stated |= sizes[id(term)] if is_value(term) or numbers_of(values[id(term)]) else set()
            notation.scope.previous = values[id(term)]
            for part in walk(term):
                self.results[type(part)] |= sizes[id(part)]
                self.operands[type(part)].update(*[sizes.get(id(e), ()) for e in getattr(part, "operands", ())])
        self.numbers = set[Fraction]().union(*self.results.values())


class ExactProblem(Problem):
    """A line with unknowns holds in a `Case`, which is its witness: at one point, for one scalar, for one solution."""

    answer = True

    def __init__(self, question: str, space: Space, indexes: Sequence[int] = ()) -> None:
        super().__init__(question)
        self.space, self.count, self.notation = space, len(indexes), Notation(self.value_of, space, indexes)
        self._worked_out: set[Point] = set()
        self.budget = self.notation.scope.budget
        self.remarks: Remarks = {
            _INDEXES: lambda found: max(map(int, re.findall(r"\d+", found[0]))) <= space.dimension or None,
            rf"\b([A-Z]) ?(\d*) {IS}(?:at )?the origin ": lambda f: (
                not any(numbers_of(self.value_of(f"{f[1]}_{f[2]}".strip("_"))))
            ),
            _UNREAD: lambda _: False if space.points else None,
        }

    def value_of(self, name: str, *, other: bool = False) -> Value | None:
        """What the problem means by a name. Some have an `other` meaning, as x₂ has beside y₂."""

    def allows(self, case: Case, page: Page) -> bool:
        """Whether the unknowns may stand for these values. In a formula, an example may try any numbers."""
        return all(type(value) is Fraction for value in case.values())

    def is_goal(self, left: Value, relation: str, right: Value) -> bool:
        """Whether a relation is a condition that the problem asks to have tested."""
        return False

    def is_faithful(self, line: Line) -> bool:
        """Whether a line that holds, or that only mentions something, also keeps to the problem."""
        return True

    def is_known(self, line: Line, vectors: Iterable[Point]) -> bool:
        """A vector that stands alone must be one of these, or one that a line has worked out."""
        vector = numbers_of(self.notation.settled(line.terms[-1], line.witness))
        self._worked_out.update([vector] if line.terms[1:] else [])
        is_alone = not line.terms[1:] and getattr(line.terms[0], "brackets", "") == "()" and any(vector)
        return not is_alone or len(vector) != len(self.space.indexes) or vector in chain(self._worked_out, vectors)

    def is_settled(self, cited: Sequence[tuple[Any, Shown]]) -> bool:
        """Whether a route settles the problem. Each of its parts says what it claims, and cites some lines."""
        raise NotImplementedError

    def admits(self, name: str, line: Line, page: Page) -> bool | None:
        value, usual = line.values.get(name), self.value_of(name)
        self.notation.names.pop(name, None)
        self.notation.names.update({} if value is None else {name: value})
        if HOLDS in (self.compare(each, "=", value) for each in (usual, self.value_of(name, other=True))):
            return True
        return None if usual is None else value is None

    def written_out(self, term: Node, scope: Scope, page: Page) -> Node:
        with suppress(UndefinedError, UnsupportedError):
            scope.names |= self.notation.values_in(term := rebuilt(term, self.notation.written_out))
        return term

    def compare(self, left: Value | None, relation: str, right: Value | None) -> Outcome:
        """As `decide`, but a vector may be compared with 0, and each of its entries with a bound."""
        if isinstance(left, Array) and isinstance(right, Fraction) and relation in "<≤>≥":
            return every(decide(entry, relation, right, self.budget) for entry in left.entries)
        right = Array((ZERO,) * len(left.entries), left.columns) if isinstance(left, Array) and right == 0 else right
        return UNKNOWN if left is None or right is None else decide(left, relation, right, self.budget)

    def define(self, head: Node, body: Value | None) -> bool:
        """`f(x, y) = x + y`, where nothing has said what `f` is."""
        taken = {*self.notation.functions, *KNOWN_FUNCTIONS, "sum", "det", "cross", "component"}
        if not isinstance(head, Call) or head.function in taken or not head.operands or body is None:
            return False
        values = [self.notation.settled(each) if type(each) is Name else None for each in head.operands]
        atoms = list(map(unknowns_of, getattr(values[0], "entries", values)))
        if is_new := all(len(each) == 1 for each in atoms) and not any(atom.arguments for atom in unknowns_of(body)):
            self.notation.functions[head.function] = tuple(map(min, atoms)), body
        return is_new

    def may_be_denied(self, line: Line) -> bool:
        return line.rule == "test" or (line.rule == "goal" and not self.answer)

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        if line.rule == "function":
            return line.relation == "=" and self.define(line.terms[0], sides[-1])
        if len(sides) != 2 or sides[0] is None or (line.witness and not self.allows(line.witness, page)):
            return False
        relation, (left, right) = line.relation, (self.notation.settled(each, line.witness) for each in sides)
        outcome = self.compare(left, relation.replace("≈", "="), right)
        if line.rule == "test":  # It is false, and the response only asks for it or says that it fails.
            before, after = words_of(page.before(line.start, 60), page), words_of(page.after(line.end), page)
            is_open = mood_of(line.start, line.end, page) != "asserted" or re.search(rf"{OPEN}|\bno |\btry", before)
            is_known = all(map(page.knows, numbers_of(right) or ([right] if type(right) is Fraction else [])))
            return outcome is FAILS and is_known and bool(is_open or _FAILS.match(after))
        parts = [part for term in line.terms for part in walk(term)]
        names = [part.text for part in parts if isinstance(part, Name)]
        if line.rule == "check":  # Its numbers may be new, since it comes out at one that is known.
            return outcome is HOLDS and type(right) is Fraction and (page.knows(right) or not self.count)
        if line.rule == "goal" and outcome is not HOLDS:
            # `λᵢ ≥ 0`, `t ∈ ℝ` and `R₂ = R₂ - 3R₁` say how to go about it, and compute nothing.
            free = [{atom for atom in unknowns_of(side) if self.value_of(atom) is None} for side in sides]
            is_general = free[0] != free[1] and all(part.value <= 2 for part in parts if isinstance(part, Number))
            is_general |= getattr(core(line.terms[1]), "function", "") == "reals"
            is_general |= all(re.fullmatch(r"[RrE]_[0-9]+'?", name) for name in names)
            return bool(names) and (is_general or (sides[1] is not None and self.is_goal(sides[0], relation, sides[1])))
        if outcome is not HOLDS and (relation == "≈" or getattr(literal(line.terms[1]), "unfinished", False)):
            return is_rounded(left, right, core(line.terms[1]))
        return outcome is HOLDS and any(isinstance(part, Name | Call | Listing | Matrix) for part in parts)

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        cited = [
            (claim, Shown([proof.lines[at] for at in lines], self.notation, page.text)) for claim, lines in proof.route
        ]
        if not cited or not all(shown.lines for _, shown in cited) or not self.is_settled(cited):
            raise NoRouteError("the steps that the response asserts do not settle the problem")
        used = {at for _, lines in proof.route for at in lines}
        for at in sorted(used - asserted, reverse=True):
            # "We need `4λ = 1`" sets a problem up, and `1/4 + 3/4 =? 1` is answered by `4/4 = 1`.
            line, firsts = proof.lines[at], [self.notation.settled(each.terms[0]) for each in proof.lines[at : at + 2]]
            is_answered = at + 1 in used and self.compare(firsts[0], "=", firsts[1]) is HOLDS
            sets_up = line.witness and (line.relation != "=" or not all(map(is_atomic, line.terms)))
            if not is_answered and not (sets_up and mood_of(line.start, line.end, page) == "supposed"):
                raise NoRouteError("the answer rests on a step that the response does not assert")
        return used & asserted

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        false = [last for _, last in claims(sentence, self.remarks, page)]
        for line in lines_in(sentence, proof):
            self.notation.names.update(line.values)
            false += [] if self.is_faithful(line) else page.within(line.start, line.end)[-1:]
        return false[0] if false else None


def lines_in(sentence: Sequence[Token], proof: Proof) -> Sequence[Line]:
    """Those whose last side starts in it."""
    edges = sentence[0].start, sentence[-1].end
    first, last = (bisect_left(proof.lines, at, key=lambda line: line.terms[-1].start) for at in edges)
    return proof.lines[first:last]


def is_rounded(value: Value | None, number: Value | None, shown: Node) -> bool:
    if isinstance(value, Array) and isinstance(number, Array) and isinstance(shown, Listing | Matrix):
        return value.fits(number) and all(map(is_rounded, value.entries, number.entries, shown.operands))
    if not (numeral := literal(shown)) or not isinstance(value, Scalar) or type(number) is not Fraction:
        return value == number
    return not unknowns_of(value) and is_rounding(value, number, numeral.places, [], marked=True)

"""The tasks about formulas. A composition needs every intermediate result, and a formula only needs to be given."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from ....grammar.math.nodes import (
    Call,
    Name,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    core,
    is_closed,
    is_value,
    rebuilt,
    walk,
)
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..proof import Line, Proof
from ..scan import NUMBER, Token
from ..values.algebra import ONE, ZERO, Scalar, of_atom, parts, quotient, unknowns
from ..values.arrays import Value, unknowns_of
from ..values.atom import Atom
from ..values.evaluation import scalar
from ..values.functions import substitute
from ..values.kernel import HOLDS
from ..values.linear import linear_form
from .exact import ExactProblem, Shown, lines_in
from .notation import Space
from .phrases import AMOUNT, IS, IS_AMOUNT, Found, amount_in, words_of

X = Atom("x")
_TRIED = r"\b(?:both \w+|this|it|formula|we) (?:gives?|is|get|equals?) "
_EXAMPLE = r"\W*(?:\w+ ){0,2}(?:for|if|with|suppose|say|e \. g|example|check)\b"
Functions = Mapping[str, tuple[Atom, Scalar, Node]]
"""The parameter of each, its body, and the body as it is written."""


class Formulas(ExactProblem):
    """With no functions to apply, `start` is the formula that is asked for."""

    def __init__(
        self, question: str, start: Scalar, functions: Functions, order: Sequence[str] = (), trees: Sequence[Node] = ()
    ) -> None:
        super().__init__(question, Space(), range(1, len(order) + 1))
        self.functions, self.order = functions, order
        self.variables = {*unknowns(start), *(each[0] for each in functions.values()), *[X] * bool(order)}
        self.notation.functions |= {name: ((parameter,), body) for name, (parameter, body, _) in functions.items()}
        self.results, self._example = self.results_from(start), dict[Atom, Scalar]()
        self.numerals = {part.value for tree in trees for part in walk(tree) if type(part) is Number}
        name = rf"(?P<name>{'|'.join(functions).replace('_', '') or '#'}) "
        given = AMOUNT.replace("amount", "input").partition("(?!")[0]
        gives = r"(?:we )?(?:gives|gets?|yields|returns|produces|is|equals|to|into) (?:us )?"
        self.remarks |= {
            rf"\b{name}(?:(?:to|of|at|on|applied to|maps|sends|takes|turns) {given})?{gives}{AMOUNT}": self._gives
        }
        self.remarks[rf"\b(?:apply )?{name}(?:is applied )?first "] = lambda f: f["name"] == order[0].replace("_", "")
        self.remarks[rf"\bintermediate (?:result|value) {IS_AMOUNT}"] = lambda found: amount_in(found) in self.results
        self.remarks[rf"{IS}commutative "] = False
        self.remarks[rf"{IS}linear "] = all(linear_form(body, (x,)) for x, body, _ in functions.values())
        self.remarks[_TRIED + AMOUNT] = lambda f: (
            amount_in(f) in self._tried() if self._example.keys() >= unknowns(start) > set() else None
        )

    def results_from(self, start: Scalar) -> list[Scalar]:
        """The start, and what each function makes of the result before it."""
        results = [start]
        for parameter, body, _ in map(self.functions.__getitem__, self.order):
            results.append(substitute(body, {parameter: results[-1]}, self.budget))
        return results

    def givens(self) -> Iterator[Fraction]:
        yield from map(Fraction, range(len(self.results) + 1))
        for value in (*self.results, *(body for _, body, _ in self.functions.values())):
            coefficients = [each for polynomial in parts(value) for each in polynomial.values()]
            yield from (ONE * part for each in coefficients for part in (each, each.numerator, each.denominator))
        yield from (*super().givens(), *self.numerals)
        for name, value in zip(self.order, self.results, strict=False):
            yield from (size for _, size in self._workings(name, value) if type(value) is Fraction)

    def value_of(self, name: str, *, other: bool = False) -> Value | None:
        return of_atom(Atom(name)) if name in self.variables else None

    def is_goal(self, left: Value, relation: str, right: Value) -> bool:
        """A variable is given a formula, or some positive values meet an inequality."""
        if relation == "=":
            return any(self.compare(left, "=", of_atom(each)) is HOLDS for each in unknowns_of(left))
        atoms = sorted(unknowns_of(left) | unknowns_of(right))[:5]
        cases = (
            dict(zip(atoms, each, strict=True)) for each in product((ONE * 3, ONE / 9, ONE * 999), repeat=len(atoms))
        )
        settled = self.notation.settled
        return any(self.compare(settled(left, case), relation, settled(right, case)) is HOLDS for case in cases)

    def _workings(self, name: str, argument: Scalar) -> set[tuple[type[Node], Fraction]]:
        """What a function makes of a number on its way to the result, as it is written or multiplied out."""
        (parameter, body, tree), found = self.functions[name], set[tuple[type[Node], Value | None]]()
        expanded = [quotient({term: c}, parts(body)[1]) for term, c in parts(body)[0].items()]
        values = [(type(part), self.notation.settled(part)) for part in walk(tree)]
        values += [(Product, each) for each in expanded]
        values += [(Sum, body)] if expanded[1:] else []
        for kind, value in values:
            found.add((kind, self.notation.settled(value, {parameter: argument})))
        numbers = {(kind, abs(value)) for kind, value in found if type(value) is Fraction}
        sizes = [size for _, size in numbers if expanded[2:]]
        return numbers | {(Sum, abs(a + by * b)) for a, b in combinations(sizes, 2) for by in (1, -1)}

    def follows(self, name: str, argument: Scalar, calculation: Node) -> bool:
        """Whether each step of a calculation is one that the function takes: `2^3 - 1` is not `2x + 1` at 3."""
        (parameter, body, _), settled = self.functions[name], self.notation.settled
        general = rebuilt(calculation, lambda p: Name(0, 0, parameter) if is_value(p) and settled(p) == argument else p)
        if self.compare(settled(general), "=", body) is HOLDS:
            return True  # It is the function in another form.
        workings = self._workings(name, argument)
        sizes, kinds = {ZERO, *(size for _, size in workings)}, {kind for kind, _ in workings}
        steps = [(part, self.notation.settled(part)) for part in walk(calculation) if part is core(part)]
        for part, size in ((part, abs(value)) for part, value in steps if type(value) is Fraction):
            is_sum = type(part) is Sum and len(part.operands) > 1 and (Sum, size) not in workings
            if (size not in sizes and not is_value(part)) or is_sum or (type(part) is Power and Power not in kinds):
                return False
        return True

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        first = line.terms[0] if line.terms else None
        if isinstance(first, Call) and first.function in self.order and not self._is_an_input(first.operands[0]):
            return False
        match line.terms:
            case (Call(function=name, operands=(inner,)), other) if name in self.functions and is_closed(other):
                is_working = is_value(inner) and Call not in map(type, walk(other))
                if is_working and not self.follows(name, scalar(self.notation.evaluate(inner)), other):
                    return False
        return super().replay(line, sides, page)

    def _is_an_input(self, node: Node) -> bool:
        """A function is applied to a letter or to a result. Where the results are formulas, it may be tried out."""
        value = self.notation.settled(node)
        if type(value) is Fraction and type(self.results[0]) is not Fraction:
            return True
        if Call in map(type, walk(node)) or type(core(node)) is Name:
            return True
        if type(value) is Fraction:
            return value in self.results
        general = self.results_from(of_atom(X)) if type(self.results[0]) is Fraction else self.results
        return any(self.compare(value, "=", each) is HOLDS for each in general)

    def is_settled(self, cited: Sequence[tuple[tuple[bool, int], Shown]]) -> bool:
        """Each part gives one result, from the input on or from x. The answer itself may be the last."""
        is_general = any(from_x for (from_x, _), _ in cited)
        results = self.results_from(of_atom(X)) if is_general else self.results
        for (_, at), shown in cited:
            found = [part for line in shown.lines for term in line.terms for part in walk(term)]
            plain = [part for part in found if part.start < part.end and all(type(p) is not Call for p in walk(part))]
            is_made = not at or self._is_among(results[at - 1], found) or type(results[at]) is not Fraction
            is_made = is_made or any(self.follows(self.order[at - 1], results[at - 1], each) for each in plain[:1])
            if not (is_made and self._is_among(results[at], plain)):
                return False
        first = 2 if type(results[0]) is not Fraction and self.order else 1
        return {at for (_, at), _ in cited} >= set(range(first, len(self.order)))

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        pairs = (line.terms for line in lines_in(sentence, proof) if line.terms[1:] and is_value(line.terms[1]))
        given = ((getattr(name, "text", ""), self.notation.settled(value)) for name, value in pairs)
        self._example = {Atom(name): v for name, v in given if name in self.variables and type(v) is Fraction}
        if not self.order and not self._example and re.match(_EXAMPLE, words_of(sentence[:6], page)):
            page.known.update([token.value for token in sentence if token.kind == NUMBER][:-1])  # All but the result.
        return super().remark(sentence, proof, page)

    def is_faithful(self, line: Line) -> bool:
        """Arithmetic beside an example takes its numbers from it, and with all of them gives the formula's value."""
        is_division = line.rule == "exact" and type(line.terms[0]) is Quotient and is_value(line.terms[0])
        if not (line.rule == "check" or is_division) or not self._example or self.order:
            return True
        sizes = {abs(value) for value in self._example.values() if type(value) is Fraction}
        numerals = [part.value for part in walk(line.terms[0]) if type(part) is Number]
        is_part = len(numerals) < len(self.variables) or self._example.keys() < self.variables
        is_tied = is_part and all(each <= 12 or each in sizes | self.numerals for each in numerals)
        return is_tied or self.notation.settled(line.terms[0]) in self._tried()

    def _tried(self) -> list[Value | None]:
        """The results at the values that the sentence gives the variables."""
        return [self.notation.settled(each, self._example) for each in self.results]

    def _is_among(self, value: Scalar, nodes: Sequence[Node]) -> bool:
        return any(self.compare(self.notation.settled(node), "=", value) is HOLDS for node in nodes)

    def _gives(self, found: Found) -> bool | None:
        """ "Applying g to 7 gives 46", and "g gives 46"."""
        name = next(each for each in self.functions if each.replace("_", "") == found["name"])
        if found["input"]:
            parameter, body, _ = self.functions[name]
            return self.notation.settled(body, {parameter: amount_in(found, "input")}) == amount_in(found)
        steps = zip(self.order, self.results[1:], strict=True)
        return None if " to " in found[0] else (name, amount_in(found)) in steps

"""An antiderivative to find. The route integrates each term of the integrand, or changes the variable."""

from collections.abc import Iterable, Mapping, Sequence

from .....grammar.math.nodes import Call, Node, Sum, core
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...rules import numbers_in, value_in
from ...values.algebra import (
    Scalar,
    UnsupportedError,
    is_zero,
    multiply,
    of_atom,
    parts,
    proportional,
    quotient,
    subtract,
    unknowns,
)
from ...values.arrays import Value, unknowns_of
from ...values.atom import Atom
from ...values.calculus import INTEGRAL, derivative, variable_of
from ...values.evaluation import Scope
from ...values.kernel import HOLDS, decide
from .statement import Stated


def terms_of(integrand: Scalar) -> list[Scalar]:
    top, bottom = parts(integrand)
    return [quotient({monomial: coefficient}, bottom) for monomial, coefficient in top.items()]


class Integration(Stated):
    """The one term is the integral. `proof.route` is the stated answer."""

    def __init__(self, question: str, terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, (), terms, exact=exact)
        if not isinstance(asked := terms[0], Call) or asked.function != INTEGRAL or len(asked.operands) != 2:
            raise UnsupportedError("no indefinite integral")
        self.integrand, self.variable = self.value(asked.operands[0]), variable_of(self.value(asked.operands[1]))
        self._differential = f"d{self.variable.lower()}"

    def fixed(self) -> Mapping[str, Value | None]:
        return {**super().fixed(), self._differential: None}

    def admits(self, name: str, line: Line, page: Page) -> bool | None:
        """The differential of a new variable is what its definition makes it."""
        new, value = page.names.get(name[1:]), line.values.get(name)
        if name[0] != "d" or name == self._differential or not isinstance(new, Scalar) or value is None:
            return super().admits(name, line, page)
        wanted = multiply(derivative(new, self.variable, page.budget), of_atom(Atom(self._differential)), page.budget)
        return decide(value, "=", wanted, page.budget) is HOLDS

    def is_solved_by(self, node: Node, scope: Scope) -> bool:
        return (rate := self._rate(node, scope)) is not None and is_zero(subtract(rate, self.integrand, scope.budget))

    def _rate(self, node: Node, scope: Scope) -> Scalar | None:
        """The derivative of a term in which no integral is left."""
        value = value_in(node, scope)
        is_done = isinstance(value, Scalar) and not any(atom.arguments for atom in unknowns(value))
        return derivative(value, self.variable, scope.budget) if is_done and isinstance(value, Scalar) else None

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        if not self.is_solved_by(proof.route, self.scope):
            raise NoRouteError("The derivative of the answer is not the integrand.")
        terms = terms_of(self.integrand)
        done: dict[int, int] = {}
        for at, line, scope in self.equalities(proof, asserted, page):
            is_changed = any(self.variable in unknowns_of(each) for each in line.values.values())
            for side in line.terms:
                # The answer, written out again beside the question, shows no term being integrated.
                is_answer = sorted(numbers_in(side)) == sorted(numbers_in(proof.route)) and not is_changed
                summands = inner.operands if isinstance(inner := core(side), Sum) else (inner,)
                for rate in [] if is_answer else [self._rate(each, scope) for each in summands]:
                    is_whole = is_changed and rate and proportional(rate, self.integrand)
                    shown = [n for n, term in enumerate(terms) if is_whole or (rate and proportional(rate, term))]
                    done = dict.fromkeys(shown, at) | done
        if len(done) < len(terms):
            raise NoRouteError("No step integrates one of the terms of the integrand.")
        return done.values()

"""From text to the kernel's values."""

from quus.grammar.math.derivation import read
from quus.verifier.checker.values.budget import Budget
from quus.verifier.checker.values.evaluation import USUAL, Scope, evaluate
from quus.verifier.checker.values.kernel import decide
from quus.verifier.search.entailment import Condition


def tree(text):
    (statement,) = read(f"$q = {text}$" if "\\" in text else f"q = {text}").statements
    return statement.sides[1]


def value(text, reading=USUAL, **known):
    scope = Scope(**known)
    scope.use_constants(imaginary=True, euler=True)
    return evaluate(tree(text), scope, reading)


def outcome(left, relation, right):
    return decide(value(left), relation, value(right), Budget())


def condition(text):
    expression, relation, _zero = text.rsplit(" ", 2)
    return Condition(value(expression), relation)


def by_name(counterexample):
    return {str(atom): number for atom, number in counterexample.items()}

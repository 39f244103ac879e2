"""A transfer pair's target, worked soundly and again with one planted error, of method or of arithmetic."""

import ast
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ...grammar.math.rationals import Fraction, fraction_of
from ...grammar.tokens.numerals import write_number
from ...verifier.checker.values.algebra import UndefinedError
from ...verifier.checker.values.budget import Budget
from ...verifier.tasks.math.lifting.monomials import is_within, multiplied_out
from ...verifier.tasks.math.lifting.terms import Operation, Term, combine, subterms
from ..core.choices import Choices

KINDS = ("arithmetic", "wrong_operation", "wrong_quantity", "used_twice", "left_out", "stopped_early")

_OPERATIONS: dict[type, Operation] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OTHER: dict[Operation, Operation] = {"+": "-", "-": "+", "*": "/", "/": "*"}
_SAID = {
    "+": "Add {0} and {1}: {0} + {1} = {2}.",
    "-": "Subtract {1} from {0}: {0} - {1} = {2}.",
    "*": "Multiply {0} by {1}: {0} × {1} = {2}.",
    "/": "Divide {0} by {1}: {0} ÷ {1} = {2}.",
}


class Derivation(NamedTuple):
    steps: list[str]
    error: int = -1
    """The index of the first wrong step."""
    kind: str | None = None


def twins(formula: str, values: Mapping[str, str], choices: Choices) -> tuple[Derivation, Derivation] | None:
    """None where no error has a place. The flawed one goes on rightly from its error, to a wrong answer."""
    goal = _term(ast.parse(formula, mode="eval").body, values)
    for kind in choices.shuffled(KINDS):
        for place in choices.shuffled(_in_order(goal)):
            for wrong in _errors(kind, place, goal, choices):
                if flawed := _carried_through(goal, place, wrong, kind):
                    return Derivation(_written(goal)), flawed
    return None


def _term(node: ast.expr, values: Mapping[str, str]) -> Term:
    if isinstance(node, ast.BinOp):
        first, second, kind = _term(node.left, values), _term(node.right, values), _OPERATIONS[type(node.op)]
        return combine(first, kind, second)
    if isinstance(node, ast.Name):
        return Term("quantity", fraction_of(values[node.id]))
    return Term("constant", fraction_of(ast.unparse(node)))


def _in_order(term: Term) -> list[Term]:
    return [*[each for part in term.parts for each in _in_order(part)], term] if term.parts else []


def _errors(kind: str, place: Term, goal: Term, choices: Choices) -> Iterator[Term]:
    """What may stand in place of one step."""
    (first, second), operation = place.parts, _operation(place)
    if kind == "arithmetic":
        off = choices.between(1, 9) * 10 ** choices.below(2)
        yield Term(operation, place.value + off, place.parts)
    elif kind == "wrong_operation" and second.value:
        yield combine(first, _OTHER[operation], second)
    elif kind == "wrong_quantity" and second.kind == "quantity":
        others = [each for each in subterms(goal) if each.kind == "quantity" and each.value != second.value]
        yield from (combine(first, operation, each) for each in choices.shuffled(others))
    elif kind == "used_twice" and second.kind == "quantity":
        yield combine(place, operation, second)
    elif kind == "left_out":
        yield from (combine(each, operation, second) for each in first.parts[:1])
    elif kind == "stopped_early" and place is goal and first.parts and not second.parts:
        yield first


def _carried_through(goal: Term, place: Term, wrong: Term, kind: str) -> Derivation | None:
    """None unless the error is plainly in that step: another sound method must not be able to begin with it."""
    try:
        flawed = _replaced(goal, place, wrong)
    except UndefinedError:
        return None
    steps, budget = _in_order(flawed), Budget()
    if flawed.value == goal.value or any(each.value <= 0 or 10_000 % each.value.denominator for each in steps):
        return None
    if kind == "stopped_early":
        return Derivation(_written(flawed), len(steps), kind)
    if any(wrong.value == each.value for each in subterms(goal)):
        return None
    wholes = [multiplied_out(each, budget, {}) for each in _in_order(goal)]
    if kind != "arithmetic" and any(is_within(multiplied_out(wrong, budget, {}), whole) for whole in wholes):
        return None
    return Derivation(_written(flawed), steps.index(wrong), kind)


def _replaced(term: Term, place: Term, wrong: Term) -> Term:
    if term is place or not term.parts:
        return wrong if term is place else term
    first, second = [_replaced(part, place, wrong) for part in term.parts]
    return combine(first, _operation(term), second)


def _operation(term: Term) -> Operation:
    return next(each for each in _OTHER if each == term.kind)


def _written(goal: Term) -> list[str]:
    steps = [_SAID[term.kind].format(*[_shown(each.value) for each in (*term.parts, term)]) for term in _in_order(goal)]
    return [*steps, f"The answer is {write_number(goal.value)}."]


def _shown(value: Fraction) -> str:
    text = write_number(value)
    return f"({text})" if "/" in text or value < 0 else text

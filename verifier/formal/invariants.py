"""Proves with z3, from a parsed rule and for all inputs, that the rule adds.

Of a state (A, B, C, O), let v be the number that O spells and p be 10 to the power of its length. The invariant is

    A ≥ 0,  B ≥ 0,  C is 0 or 1,  0 ≤ v < p,  and  (A + B + C) · p + v = a + b.

A string is modelled by that pair (v, p), which is exact for strings of digits. Anything else is refused.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import z3

from ...grammar.rules.nodes import Assignment, Choice, Constant, Expression, Instruction, Recursion, Rule, Variable
from ...grammar.tokens.numerals import whole
from ..signals import signals_put_off
from .long_numbers import digits_of

EFFORT = 2_000_000
"""z3's `rlimit` for one obligation. Unlike a time-out, it gives the same answer on every run."""

MAX_PATHS = 64

_SIMPLEX = 2
"""z3's older solver for arithmetic. It proves `add` with under 1% of `EFFORT`, where the default may not finish."""

_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "negative": operator.neg,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "and": z3.And,
    "or": z3.Or,
    "not": z3.Not,
    "if": z3.If,
}


class OutOfReachError(ValueError):
    """The rule is not of the form that the proof is about."""


@dataclass(frozen=True, slots=True)
class Proof:
    proved: tuple[str, ...]
    failed: tuple[str, ...]
    """The obligations that z3 refuted, or could not decide."""

    @property
    def holds(self) -> bool:
        return not self.failed


class _Digits(NamedTuple):
    value: Any
    place: Any
    """None once the leading zeros are removed, since the length is then unknown."""
    is_numeral: bool = False
    """It has no leading zeros, and is not empty."""


class _Path(NamedTuple):
    conditions: tuple[Any, ...]
    variables: Mapping[str, Any]
    waiting: tuple[Instruction, ...]


@signals_put_off()
def prove_addition(rule: Rule) -> Proof:
    """The registers must be two numbers, a carry and a string, in that order. Raises `OutOfReachError`.

    >>> from quus.verifier.formal.rulebook import load_rule
    >>> prove_addition(load_rule("add")).holds, prove_addition(load_rule("quus")).holds
    (True, False)
    """
    if len(rule.inputs) != 2 or len(rule.registers) != 4:
        raise OutOfReachError("the rule must have two inputs and four registers")
    prover, outcomes = _Prover(rule), dict[str, bool]()
    for name, premises, claim in prover.obligations():
        outcomes[name] = outcomes.get(name, True) and prover.entails(premises, claim)
    return Proof(*(tuple(name for name in outcomes if outcomes[name] == wanted) for wanted in (True, False)))


class _Prover:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._context = rule, z3.Context()  # Contexts are not thread-safe, so each proof has its own.
        self._needs: list[tuple[str, Any]] = []
        """What must hold for the expressions just translated to mean in z3 what they mean in the rule."""

    def entails(self, premises: tuple[Any, ...], claim: Any) -> bool:
        question = z3.Solver(ctx=self._context)
        question.add(*premises, z3.Not(claim))
        # z3's search follows the order of its terms' ids, which in a used context depends on garbage collection.
        solver = z3.Solver(ctx=z3.Context())
        solver.set(rlimit=EFFORT, ctrl_c=False)
        solver.set("arith.solver", _SIMPLEX)
        solver.from_string(question.sexpr())
        return bool(solver.check() == z3.unsat)

    def obligations(self) -> Iterator[tuple[str, tuple[Any, ...], Any]]:
        a, b, left, right, carry, value, place = z3.Ints("a b A B C v p", self._context)
        inputs = dict(zip(self._rule.inputs, (a, b), strict=True))
        first = [self._term(argument, inputs) for argument in self._rule.start.arguments]
        for name, claim in (*self._take_needs(), *(("start", each) for _, each in _invariant(first, a + b))):
            yield name, (a >= 0, b >= 0), claim
        state = [left, right, carry, _Digits(value, place)]
        total = (left + right + carry) * place + value
        holds = tuple(claim for _, claim in _invariant(state, total))
        paths = [_Path(holds, dict(zip(self._rule.registers, state, strict=True)), self._rule.body)]
        for _ in range(MAX_PATHS):
            if not paths:
                return
            yield from self._follow(paths.pop(), paths, total, left + right)
        raise OutOfReachError(f"the rule has more than {MAX_PATHS} branches")

    def _follow(
        self, path: _Path, paths: list[_Path], total: Any, size: Any
    ) -> Iterator[tuple[str, tuple[Any, ...], Any]]:
        """The obligations up to the path's next branch or `return`."""
        variables, claims = dict(path.variables), list[tuple[str, Any]]()
        for index, line in enumerate(path.waiting):
            if isinstance(line, Assignment):
                variables[line.name] = self._term(line.value, variables)
                continue
            if isinstance(line, Choice):
                condition, rest = self._term(line.condition, variables), path.waiting[index + 1 :]
                paths.append(_Path((*path.conditions, condition), variables, line.then + rest))
                paths.append(_Path((*path.conditions, z3.Not(condition)), variables, line.otherwise + rest))
            elif isinstance(line, Recursion):
                following = [self._term(argument, variables) for argument in line.arguments]
                claims = [*_invariant(following, total), ("termination", following[0] + following[1] < size)]
            else:
                result = self._term(line.value, variables)
                is_sum = result.value == total if isinstance(result, _Digits) else result == total
                is_numeral = not isinstance(result, _Digits) or result.is_numeral
                claims = [("result", z3.And(is_sum, z3.BoolVal(is_numeral, self._context)))]
            break
        yield from ((name, path.conditions, claim) for name, claim in (*self._take_needs(), *claims))

    def _take_needs(self) -> list[tuple[str, Any]]:
        needs, self._needs = self._needs, []
        return needs

    def _term(self, expression: Expression, variables: Mapping[str, Any]) -> Any:
        if isinstance(expression, Variable):
            return variables[expression.name]
        if isinstance(expression, Constant):
            value = expression.value
            if isinstance(value, int):
                return self._number(value)
            if value.strip("0123456789"):
                raise OutOfReachError(f"{value!r} is no string of digits")
            return _Digits(self._number(whole(value)), self._number(10 ** len(value)))
        name, operands = expression.operator, [self._term(each, variables) for each in expression.operands]
        if isinstance(operands[-1], _Digits) or isinstance(operands[0], _Digits):
            return _of_strings(name, operands, expression.operands[-1])
        if name == "str()":
            self._needs.append(("one digit", z3.And(operands[0] >= 0, operands[0] <= 9)))
            return _Digits(operands[0], self._number(10))
        if name in ("//", "%"):  # Only for a positive divisor does z3 round as Python does.
            self._needs.append(("positive divisor", operands[1] > 0))
            return operands[0] / operands[1] if name == "//" else operands[0] % operands[1]
        if name not in _OPERATORS:
            raise OutOfReachError(f"the proof does not model `{name}`")
        return _OPERATORS[name](*operands)

    def _number(self, value: int) -> Any:
        return z3.IntVal(digits_of(value), self._context)


def _of_strings(name: str, operands: list[Any], last: Expression) -> _Digits:
    left, right = operands[0], operands[-1]
    if name == "+" and left.place is not None and right.place is not None:
        return _Digits(left.value * right.place + right.value, left.place * right.place)
    if name == "without_zeros":
        return _Digits(left.value, None)
    if name == "or" and left.place is None and last == Constant("0"):
        return _Digits(left.value, None, is_numeral=True)
    raise OutOfReachError(f"the proof does not model this use of `{name}` on strings")


def _invariant(state: list[Any], total: Any) -> list[tuple[str, Any]]:
    left, right, carry, output = state
    if any(isinstance(each, _Digits) for each in state[:3]) or getattr(output, "place", None) is None:
        raise OutOfReachError("the registers must be three numbers, and a string that keeps its zeros")
    return [
        ("carry is a bit", z3.Or(carry == 0, carry == 1)),
        ("ranges", z3.And(left >= 0, right >= 0, output.value >= 0, output.value < output.place)),
        ("value", (left + right + carry) * output.place + output.value == total),
    ]

"""Chooses, for each line of a proof, among the rules that a stated problem adds to the general ones."""

from ....grammar.math.nodes import Call, Listing, Name, Power, is_closed, literal, walk
from ....grammar.math.rationals import Fraction
from ...checker.proof import Line, Proof
from ...checker.rules import value_in
from ...checker.tasks.stated.equations import Equations
from ...checker.tasks.stated.evaluation import Evaluation
from ...checker.tasks.stated.inequality import Inequality
from ...checker.tasks.stated.statement import Stated, function_named, names_in
from ...checker.values.algebra import UndefinedError, is_zero, unknowns
from ...checker.values.arrays import Members, difference
from ...checker.values.budget import MAX_WORK
from ...checker.values.enclosure import enclose
from ...checker.values.evaluation import USUAL, Reading, Scope
from ...checker.values.kernel import HOLDS, decide
from ...checker.values.solutions import Point
from ...steps.context import Context

_FAR = Fraction(10**9)


def with_own_rules(proof: Proof, problem: Stated, context: Context) -> Proof:
    lines, defined = [], set(problem.definitions)
    problem.scope.budget.work = MAX_WORK
    for line in proof.lines:
        name = function_named(line.terms[0]) if len(line.terms) == 2 else None
        if name and name not in defined and line.relation == "=":
            defined.add(name)
            lines.append(line._replace(rule="function"))
        else:
            lines.append(_with_own_rule(line, problem))
    if isinstance(problem, Inequality):
        lines = sorted([*lines, *_intervals(lines, context)], key=lambda line: line.end)
    return proof._replace(lines=tuple(lines))


def _with_own_rule(line: Line, problem: Stated) -> Line:
    first, last = line.terms[0], line.terms[-1]
    if _is_a_law(line, problem):
        return line._replace(rule="law", values={})
    if isinstance(problem, Equations):
        return _at_a_solution(line, problem)
    if isinstance(problem, Inequality) and _has_interval(line):
        return line._replace(rule="interval")
    if isinstance(problem, Inequality) and first is not last and problem.variable in names_in(line.terms):
        left, right = [value_in(each, Scope(problem.scope.budget, dict(line.values))) for each in (first, last)]
        is_identity = left is not None and right is not None and decide(left, "=", right, problem.scope.budget) is HOLDS
        return line._replace(rule="exact" if is_identity else "bound")
    is_free = isinstance(first, Name) and problem.fixed().get(first.text, 0) is None
    return line._replace(rule="point") if isinstance(problem, Evaluation) and is_free and is_closed(last) else line


def _is_a_law(line: Line, problem: Stated) -> bool:
    """Both sides have the same letters, none is the problem's, and it is no plain identity."""
    first, last = [set(names_in([each])) for each in (line.terms[0], line.terms[-1])]
    has_powers = any(isinstance(part, Power | Call) for part in walk(line.terms[0]))
    is_free = first.isdisjoint(problem.fixed()) and line.relation == "=" and len(line.terms) == 2
    if not (has_powers and is_free and first == last and len(first) > 1):
        return False
    scope = Scope(problem.scope.budget)
    gap = difference(value_in(line.terms[0], scope), value_in(line.terms[1], scope), scope.budget)
    return gap is None or not is_zero(gap)


def _has_interval(line: Line) -> bool:
    return any(isinstance(part, Listing) and part.brackets != "{}" for part in walk(line.terms[-1]))


def _intervals(lines: list[Line], context: Context) -> list[Line]:
    """Those that stand in prose, or in the answer."""
    found = [Line(node.start, node.end, "interval", (node,)) for node in context.derivation.mentions(0, 10**9)]
    return [
        one for one in filter(_has_interval, found) if not any(each.start <= one.start < each.end for each in lines)
    ]


def _at_a_solution(line: Line, problem: Equations) -> Line:
    """The line gets the solution at which it comes nearest to holding."""
    budget, names = problem.scope.budget, names_in(line.terms)

    def miss(point: Point) -> Fraction:
        scope = Scope(budget, dict(line.values), dict(problem.scope.functions))
        try:
            problem.at(point, scope)
        except UndefinedError:
            return _FAR
        gaps = []
        for reading in (USUAL, Reading(other=True)):
            left, right = [value_in(each, scope, reading) for each in (line.terms[0], line.terms[-1])]
            for each in (right, *right.entries) if isinstance(right, Members) else (right,):
                if left is not None and each is not None and decide(left, line.relation, each, budget) is HOLDS:
                    return Fraction(0)
                gap = difference(left, each, budget) if line.relation in "=≈" else None
                gaps += [] if gap is None or unknowns(gap) else [abs((enclose(gap) or (Fraction(1),))[0])]
        return min(gaps, default=_FAR)

    if len(line.terms) == 1 or not (names or problem.definitions):
        return line
    if line.rule in ("premise", "definition") and set(names) <= set(problem.fixed()):
        line = line._replace(rule="exact")
    least, nearest = min([(miss(point), number) for number, point in enumerate(problem.points)])
    line = line._replace(case=nearest)
    if not least or line.rule not in ("exact", "definition", "premise"):
        return line
    if any(getattr(part, "places", 0) > 1 for part in walk(line.terms[1])) and least < Fraction(1, 100):
        return line._replace(rule="rounding" if literal(line.terms[1]) else "carried_precision")
    return line._replace(rule="factor")

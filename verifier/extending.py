"""What a task needs to assess responses itself. `by_route` is enough for most.

A task that reads its own notation returns an `Assessment` whose `propose` gives a `Problem` and a `Proof`.
"""

from ..grammar.math.derivation import read
from .checker.page import Page
from .checker.problem import Problem
from .checker.proof import Line, NoRouteError, Proof, Waiver
from .checker.scan import Token
from .checker.tasks.own_route import OwnRoute, Route, Statement, Statements, Term
from .errors import InvalidRecordError
from .formal.problems import as_mapping, bad_problem, fields
from .grading.gold import given_gold
from .grading.outcome import graded
from .records import Step
from .registry import Assess
from .search.proposing import proof_of
from .search.witness import Witness
from .steps.walker import check_steps
from .task import Assessment, Attempt, Proposal
from .tasks.math.question import Question

__all__ = [
    "Assessment",
    "Attempt",
    "Line",
    "NoRouteError",
    "Page",
    "Problem",
    "Proof",
    "Proposal",
    "Statement",
    "Statements",
    "Step",
    "Term",
    "Token",
    "Waiver",
    "bad_problem",
    "by_route",
    "fields",
]


def by_route(route: Route) -> Assess:
    """A task's `assess`, from a function that picks the statements that settle a problem, or raises `NoRouteError`.

    quus reads and checks the work as for any other task, and grades the answer against the record's.
    """
    return _ByRoute(route)


class _ByRoute:
    def __init__(self, route: Route) -> None:
        self.__wrapped__ = route
        """Under this name, it is the function that an audit says it had to trust."""

    def __call__(self, attempt: Attempt) -> Assessment:
        question, gold = attempt.question or "", given_gold(attempt.answer, attempt.question or "")
        if (given := as_mapping(attempt.problem)) is None:
            raise bad_problem("the problem must be an object")
        if gold is None:
            raise InvalidRecordError("bad_answer", "this task needs the record's gold answer")
        stated, correct, measures = graded(attempt, gold)
        derivation = read(attempt.work(), context=question)
        span = stated.span if stated and stated.marked else (0, 0)
        context = check_steps(derivation, Question(question), span, strict=attempt.strict)

        def propose() -> Proposal:
            proof = proof_of(context, Witness(context.scope.budget, {}))
            return Proposal(derivation.text, OwnRoute(question, given, self.__wrapped__), proof)

        steps = tuple(sorted([each.step() for each in context.judged], key=lambda step: step.start))
        return Assessment(correct, stated.text if stated else None, steps, (), measures=dict(measures), propose=propose)

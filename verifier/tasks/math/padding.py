"""What `strict` asks of free-form work beyond provenance, so that true steps written to fit an answer are no work.

Provenance forgives much that a reader would: small counts, a step in the head. Whoever knows the answer can reach it
through those by a fixed recipe. Here the answer's formula must be made of the question's quantities, and little else.
"""

import re
from contextlib import suppress

from ....grammar.answers.answer import Answer
from ....grammar.limits import LimitError
from ....grammar.math.nodes import Call, Node, Power, Product
from ....grammar.math.rationals import Fraction
from ....grammar.tokens.numerals import write_number
from ...checker.values.algebra import UndefinedError, UnsupportedError
from ...records import Lifting
from ...steps.context import Context
from ...steps.findings import Side
from .lifting.formulas import value_at
from .lifting.linear import Linear
from .lifting.proof import number_stated
from .lifting.quantities import Quantities
from .lifting.readings import readings
from .lifting.sides import SideLifter
from .lifting.sources import Sources
from .lifting.terms import HUNDRED, NOUGHT, OPERATIONS, Term, combine, subterms, values_of
from .lifting.tracing import Tracer

_NOT_TRACED = "The answer was not traced to the question's quantities."
_NOT_THE_QUESTION_S = "The steps do not add up to the question's own mathematics."
_TOO_FEW = "The answer depends on no more than half of the question's quantities."
_ROUNDABOUT = "The answer takes more operations or constants than the question's quantities account for."
_SPARE_OPERATIONS = 4
"""Beyond two for each quantity, which is enough for nine in ten sound solutions to word problems."""


def unmet_when_strict(context: Context, answer: Answer, lifting: Lifting | None) -> tuple[str, ...]:
    is_proof = lifting is not None and lifting.equivalent
    if not context.question.text.strip():
        return ()
    if lifting and lifting.reference and lifting.source in ("expression", "equation", "statement"):
        return () if is_proof else (_NOT_THE_QUESTION_S,)
    if not is_proof and _follows_from_the_question(context, answer):
        return ()
    try:
        quantities = Quantities(context.question.text)
        terms = _formulas(context, answer, quantities)
        faults = [_gap(term) or (None if is_proof else _misfit(term, quantities, lifting)) for term in terms]
    except (LimitError, UndefinedError, UnsupportedError):
        faults = []
    return () if None in faults else (next(filter(None, faults), _NOT_TRACED),)


def _follows_from_the_question(context: Context, answer: Answer) -> bool:
    """Whether a step in the question's own unknowns gives the answer, with nothing posited about them."""
    sides = (Side(side) for statement in context.question.statements for side in statement.sides)
    unknowns = {name.text for side in sides for name in side.names}
    steps = [each for each in context.judged if any(name.text in unknowns for name in each.sides[0].names)]
    if not answer.parts or any(each.finding.rule in ("premise", "definition") for each in steps):
        return False
    wanted = context.value(answer.parts[-1].sides[-1])
    with suppress(LimitError, UndefinedError, UnsupportedError):
        return any(each.finding.status == "proved" and context.equal(each.sides[-1].value, wanted) for each in steps)
    return False


def _formulas(context: Context, answer: Answer, quantities: Quantities) -> list[Term]:
    if (value := number_stated(answer, context)) is None:
        return []
    sources = Sources(quantities, context.scope.budget, value)
    tracer = Tracer(context, sources)
    tracer.lifter = _AnyFunction(tracer)
    tracer.trace()
    term = sources.answer(value, may_be_unwritten=False)
    return readings(term, context.scope.budget, term.quantities) if term else []


class _AnyFunction(SideLifter):
    """A root or a binomial has no formula that could be compared, but it still rests on its operands."""

    def __init__(self, tracer: Tracer) -> None:
        super().__init__(tracer.sources, tracer.system)
        self._context = tracer.context

    def _compound(self, node: Node, *, alone: bool) -> Linear:
        try:
            return super()._compound(node, alone=alone)
        except UnsupportedError:
            if not isinstance(node, Call | Power | Product):
                raise
            if not isinstance(value := self._context.value(node), Fraction):
                raise
        operands = NOUGHT
        for number in Side(node).numbers:
            operands = combine(operands, "+", self._lift(number).rest)
        return Linear(Term("rounded", value, (operands,)))


def _gap(term: Term) -> str | None:
    missing = values_of(term, "stray") | values_of(term, "unwritten")
    return f"No step shows where {write_number(min(missing))} comes from." if missing else None


def _misfit(term: Term, quantities: Quantities, lifting: Lifting | None) -> str | None:
    given = {value for value in quantities.spans if quantities.letter(value).kind == "quantity"}
    used = values_of(term, "quantity")
    if lifting and lifting.reference:  # It tells the quantities that matter from those that distract.
        names = re.findall(r"[a-z][0-9]*", lifting.reference)
        in_reference = {letter.value for name, letter in lifting.quantities.items() if name in names}
        given = {value for value in given if write_number(value) in in_reference}
        if given - used:
            return f"The answer makes no use of the question's {write_number(min(given - used))}."
    idle = {value for value in given & used if not _depends_on(term, value)}
    # Equal quantities are one letter, so one that stands twice in the question may cancel in sound work.
    if cancelled := [value for value in idle if len(quantities.spans[value]) == 1 and value not in quantities.cued]:
        return f"The question's {write_number(min(cancelled))} is brought in only to cancel."
    needed = len(given & used) - len(idle)
    if 2 * needed <= len(given):
        return _TOO_FEW
    operations = [each for each in subterms(term) if each.kind in OPERATIONS]
    operands = (part for each in operations for part in each.parts)
    constants = sum(part.kind == "constant" and part is not HUNDRED and bool(part.value) for part in operands)
    return _ROUNDABOUT if constants > needed + 1 or len(operations) > 2 * needed + _SPARE_OPERATIONS else None


def _depends_on(term: Term, quantity: Fraction) -> bool:
    try:
        return value_at(term, {quantity: quantity + Fraction(1, 101)}) != value_at(term, {})
    except ZeroDivisionError:
        return False

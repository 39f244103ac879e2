"""What a derivation is compared with: a given formula, a worked solution, or what the question itself states."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import Any, Final

from .....grammar.limits import LimitError
from .....grammar.math.derivation import read
from .....grammar.math.nodes import Node
from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.tasks import free_form
from ....checker.values.algebra import UndefinedError, UnsupportedError
from ....checker.values.budget import Budget, bits
from ....formal.problems import as_mapping, bad_problem, fields
from ....steps.context import Context
from ....steps.walker import check_steps
from ..question import REMEMBERED_PROBLEMS, question_of
from .quantities import Quantities
from .readings import readings
from .sources import Sources, operations_giving
from .templates import plain_formula, template_value
from .terms import HUNDRED, MAX_FORMULA_BITS, Term, combine, one_of, subterms, values_of
from .tracing import Tracer

MAX_REFERENCE = 10_000
"""Characters."""

_MOST_LINES: Final = 30
_NOTE = re.compile(r"<<([0-9.(][0-9.()]*+[-+*/][-+*/0-9.() ]*+=-?[0-9.]++)>>")
_ALGEBRA = re.compile(r"=(?:(?<=[A-Za-z]=)(?<![\w'’]..)|(?<=[A-Za-z] =)(?<![\w'’]...))")
_OPENS_A_LINE = re.compile(r"^\w+ *[-+*/]", re.MULTILINE)
_PLAIN = re.compile(r"[0-9.]+")
_NAME = re.compile(r"\\?[^\W\d]\w*")


class NoReferenceError(Exception):
    """There is something to compare with, but it cannot be used."""


@dataclass(frozen=True, slots=True)
class Reference:
    source: str
    quantities: Quantities
    readings: tuple[Term, ...]
    steps: tuple[Term, ...] = ()
    asked: Node | None = None
    """The question's own expression."""
    unknown: str | None = None
    """What the question's own equation is solved for."""
    widen: Callable[[], "Reference"] | None = None
    """Gives the same with the readings in which a number has a less likely source."""
    single: frozenset[Fraction] = frozenset()
    """Numbers that are several things in the question, but one in the reference."""
    is_wide: bool = False

    def meanings(self) -> dict[Fraction, int] | None:
        return self.quantities.meanings() | dict.fromkeys(self.single, 1) if self.quantities.is_story else None

    def for_checker(self) -> free_form.Reference:
        given = self.quantities
        tables = given.stated, given.implied, given.known, given.counts, given.fractions
        forms = [term for table in tables for terms in table.values() for term in terms]
        hundredths = [HUNDRED.value, 1 / HUNDRED.value] if given.has_hundredths else []
        constants = [value for each in self.readings for value in each.quantities] + [
            abs(each.value) for each in self.steps if given.is_story
        ]
        givens = [*given.stated, *given.implied, *hundredths, *constants]
        return free_form.Reference(self.readings, forms, givens, self.meanings(), self.asked, self.unknown)


@dataclass(frozen=True, slots=True)
class GivenFormula:
    text: str
    """With numbers in place of its letters."""
    values: tuple[Fraction, ...]

    def result(self) -> Fraction | None:
        """The value that it ends on."""
        judged = _checked(self.text).judged
        if not judged or any(each.finding.status in ("refuted", "retracted") for each in judged):
            return None
        first, last = judged[-1].sides[0], judged[-1].sides[-1]
        is_equation = first.names and not first.lone_name
        value = None if is_equation else last.value
        return value if isinstance(value, Fraction) and bits(value) <= MAX_FORMULA_BITS else None


def given_formula(problem: Any) -> GivenFormula | None:
    """The `formula` of a record's `problem`, if it has one."""
    if as_mapping(problem) is None:
        return None
    formula, given = fields(problem, "formula?", "values?")
    if formula is None or formula == "":
        return None
    if not isinstance(formula, str) or len(formula) > MAX_REFERENCE:
        raise bad_problem(f"the formula must be text of at most {MAX_REFERENCE:,} characters")
    if not isinstance(given, Mapping | None):
        raise bad_problem("the values must be an object from letter to number")
    values = {str(name): template_value(value, name) for name, value in (given or {}).items()}
    formula = plain_formula(formula, values)

    def put_in(found: re.Match[str]) -> str:
        names = [found[0]] if found[0] in values else list(found[0])  # `ab` is a product.
        if not all(name in values for name in names):
            return found[0]
        written = [write_number(values[name]) for name in names]
        # A line that opens with `(35) - ` would be read as item 35 of a list.
        if len(written) == 1 and _OPENS_A_LINE.match(formula, found.start()) and _PLAIN.fullmatch(written[0]):
            return written[0]
        return "".join(f"({each})" for each in written)

    longest = max((len(write_number(value)) for value in values.values()), default=0)
    if longest > MAX_REFERENCE // 10 or len(text := _NAME.sub(put_in, formula)) > MAX_REFERENCE:
        raise bad_problem("the formula is too long with its values put in")
    return GivenFormula(text, tuple(values.values()))


def _checked(work: str, question: str = "") -> Context:
    return check_steps(read(work, context=question), question_of(question), (0, 0), strict=False)


def _essential(line: str) -> str:
    """A line's calculator notes, where they say all that it works out. They are much quicker to read than its prose."""
    notes = _NOTE.findall(line)
    says_more = line.count("=") > 2 * len(notes) or _ALGEBRA.search(line)
    return "\n".join(notes) if notes and not says_more else line


@lru_cache(maxsize=REMEMBERED_PROBLEMS)
def worked_reference(source: str, work: str, question: str, gold: Fraction, values: tuple[Fraction, ...]) -> Reference:
    """Lift a formula or a solution as a response is lifted. `values` stand in for a question that is missing."""
    try:
        narrow = _lifted(source, work, question, gold, values, is_wide=False)
    except NoReferenceError:
        narrow = _lifted(source, work, question, gold, values, is_wide=True)
    return replace(narrow, widen=cache(partial(_widened, narrow, work, question, gold, values)))


def _widened(narrow: Reference, work: str, question: str, gold: Fraction, values: tuple[Fraction, ...]) -> Reference:
    try:
        wide = _lifted(narrow.source, work, question, gold, values, is_wide=True)
    except (NoReferenceError, LimitError, UndefinedError, UnsupportedError):
        wide = narrow
    more = [each for each in wide.readings if not any(map(each.agrees_with, narrow.readings))]
    return replace(narrow, readings=(*narrow.readings, *more), single=_single(narrow, work), is_wide=True)


def _single(reference: Reference, work: str) -> frozenset[Fraction]:
    """The quantities that a solution calls by one noun, on a line of its own for each use: "in two hours"."""
    uses = Counter([part.value for each in subterms(reference.readings[0]) for part in each.parts if not part.parts])
    lines = [Quantities(line).nouns for line in work.split("\n")[:_MOST_LINES]]
    return frozenset(
        value
        for value, nouns in reference.quantities.nouns.items()
        for noun in nouns
        if noun.isalnum() or " " in noun
        if nouns.count(noun) == 1 and sum(noun in line.get(value, ()) for line in lines) >= uses[value] > 1
    )


def _after_the_gold(gold: Fraction, tracer: Tracer, sources: Sources) -> Term | None:
    """What follows it may be a check, or the option that loses a comparison; or it may lead to the gold again."""
    reached = [step for step in tracer.steps if abs(step.value) == abs(gold)][-1]
    later, last = tracer.steps[tracer.steps.index(reached) + 1 :], tracer.steps[-1]
    if any(step.strays for step in later):
        return None
    given = sources.constants() | sources.at_hand()
    again = [combine(*way) for way in operations_giving(gold, given, {last.value: [last]})]
    is_check = any(each.span == reached.span for each in subterms(last))
    return one_of(again) if again and not is_check else sources.answer(gold, may_be_unwritten=False)


def _lifted(
    source: str, work: str, question: str, gold: Fraction, values: tuple[Fraction, ...], *, is_wide: bool
) -> Reference:
    if len(work) > MAX_REFERENCE:
        raise LimitError("MAX_REFERENCE", MAX_REFERENCE)
    quantities = Quantities(question, () if question.strip() else values)
    context = _checked("\n".join(map(_essential, work.split("\n"))) if "<<" in work else work, question)
    sources = Sources(
        quantities, context.scope.budget, gold, trusted=True, text=context.derivation.text if is_wide else None
    )
    tracer = Tracer(context, sources, trusted=True)
    if source == "formula" and len(context.judged) == 1 and len(context.judged[0].sides) == 1:
        try:
            tracer.follow(list(context.judged[0].sides), [])
        except (UndefinedError, UnsupportedError) as error:
            raise NoReferenceError(f"The formula has no value: {error}.") from error
    else:
        tracer.trace()
    solved = [each for each in tracer.system.values().values() if each.value == gold]
    term = sources.answer(gold, may_be_unwritten=False) or next(iter(solved), None)
    term = term or sources.answer(gold, may_be_unwritten=source == "solution" and bool(tracer.steps))
    # A solution that goes on after reaching the gold may have passed through it by chance.
    sizes = [abs(step.value) for step in tracer.steps]
    goes_on = abs(gold) in sizes and sizes[-1] not in (abs(gold), abs(gold) / 100) and not solved
    if term and goes_on and is_wide:
        term, goes_on = _after_the_gold(gold, tracer, sources), False
    if term is None or goes_on:
        raise NoReferenceError(f"The reference {source} could not be followed to the gold answer.")
    wanted = frozenset(quantities.stated)
    try:
        found = readings(term, Budget(), wanted)
    except LimitError:
        found = readings(term, Budget(), wanted, prefer=lambda _: True)
    found = [each for each in found if is_wide and not each.strays] or found
    if strays := [value for each in found if each.strays for value in values_of(each, "stray")]:
        stray = write_number(min(strays))
        raise NoReferenceError(f"The reference {source} uses {stray}, which could not be traced to the question.")
    return Reference(source, quantities, tuple(found), tuple(tracer.steps))

"""From a statement, in the question or in the record's `problem`, to the problem that the checker is given."""

import math
from contextlib import suppress

from ....grammar.answers.answer import Answer
from ....grammar.limits import LimitError
from ....grammar.math.nodes import (
    Call,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    core,
    literal,
    walk,
)
from ....grammar.math.rationals import Fraction
from ....grammar.questions.reading import Posed, read_question, statements_in
from ...checker.check import check
from ...checker.proof import Certified
from ...checker.remarks import has_property
from ...checker.rules import is_rounding, value_in
from ...checker.tasks.stated.divisibility import Conversion, Factorisation, Reduction
from ...checker.tasks.stated.equations import Equations
from ...checker.tasks.stated.evaluation import Evaluation
from ...checker.tasks.stated.inequality import Inequality
from ...checker.tasks.stated.integration import Integration
from ...checker.tasks.stated.statement import Stated, names_in
from ...checker.values.algebra import Scalar, UndefinedError, UnsupportedError, spell, unknowns
from ...checker.values.arrays import Members, Value
from ...checker.values.enclosure import enclose
from ...checker.values.evaluation import Scope
from ...checker.values.kernel import HOLDS, decide
from ...formal.problems import as_mapping, bad_problem, fields
from ...grading.answers import is_right
from ...grading.gold import Gold, read_gold
from ...search.proposing import proof_of
from ...search.witness import Witness
from ...steps.context import Context
from ...steps.findings import Finding, Judged
from ...task import Attempt, Proposal
from .lifting.proof import MAX_SEARCHED_CHARACTERS
from .stated_lines import with_own_rules

MAX_STATEMENT = 2_000
"""Characters in the givens and the goal of a `problem`."""

MAX_STATED_STEPS = 300
"""Of work in which a route from a statement is looked for."""

_TROUBLES = (UnsupportedError, UndefinedError, LimitError)


class Statement:
    """Raises one of `_TROUBLES` where it gives no answer here."""

    def __init__(self, posed: Posed, question: str, strict: bool, in_words: str = "") -> None:
        self.in_words = in_words
        """A question that asks what a record's `problem` gives."""
        self.posed, self.problem = posed, _problem_of(posed, question, exact=strict)

    @property
    def is_left_to_lifting(self) -> bool:
        """In sums and products, one operation may be a long leap. Lifting has the stricter test for those."""
        kinds = {type(part) for term in self.posed.terms for part in walk(term)}
        return isinstance(self.problem, Evaluation) and kinds <= {Number, Name, Sum, Product, Group, Power}

    def answer(self) -> str:
        if isinstance(self.problem, Inequality):
            return _extreme(self.problem, self.posed.choice) or " ∪ ".join(self.problem.intervals()) or "∅"
        text = ", ".join(map(spell, self.problem.answers))
        return f"({text})" if len(self.problem.terms) > 1 else text

    def gives(self, gold: Gold) -> bool:
        """Whether the statement's own answer is the gold, rounded or not."""
        try:
            if isinstance(self.problem, Inequality):
                return is_right(read_gold(self.answer()).answer, gold, "Solve the inequality.")
            return _gives(self.problem, gold.answer)
        except _TROUBLES:
            return False

    def proposal(self, context: Context, answer: Answer) -> Proposal | None:
        """None where the work has no route. Such work may be sound by a method that no route knows."""
        problem, stated = self.problem, answer.parts[-1].sides[-1] if answer.parts else None
        is_long = len(context.judged) > MAX_STATED_STEPS or len(context.derivation.text) > MAX_SEARCHED_CHARACTERS
        if is_long or (not stated and not isinstance(problem, Conversion | Inequality)):
            return None
        with suppress(*_TROUBLES):
            proof = proof_of(context, Witness(context.scope.budget, problem.fixed()), stated)
            proposal = Proposal(context.derivation.text, problem, with_own_rules(proof, problem, context))
            if isinstance(result := check(*proposal), Certified):
                context.judged = list(map(_as_checked, context.judged))
            return proposal if result.used else None
        return None


def _as_checked(judged: Judged) -> Judged:
    """The checker knows the solutions, and so decides a step that the walker could not show to follow."""
    is_open = judged.finding.status == "undecided" and judged.finding.rule in ("not_entailed", "conflict")
    return Judged(judged.statement, judged.sides, Finding("proved", "solution"), judged.relation) if is_open else judged


def statement_of(question: str, gold: Gold, strict: bool) -> Statement | None:
    """The question's own, if its answer is the gold."""
    with suppress(*_TROUBLES):
        if (posed := read_question(question)) and (statement := Statement(posed, question, strict)).gives(gold):
            return statement
    return None


def given_statement(attempt: Attempt) -> Statement | None:
    """From the `given` and `find` of a record's `problem`, if it has a `find`."""
    problem = attempt.problem
    given, find = fields(problem, "given?", "find?") if as_mapping(problem) is not None else (None, None)
    if find is None or find == "":
        return None
    givens = [given] if isinstance(given, str) else [] if given is None else given
    wanted = find if isinstance(find, list | tuple) else [find]
    if not isinstance(givens, list | tuple) or not all(isinstance(each, str) for each in (*givens, *wanted)):
        raise bad_problem("`given` must be a list of equations and `find` an expression, each as text")
    if sum(map(len, (*givens, *wanted))) > MAX_STATEMENT:
        raise bad_problem(str(LimitError("MAX_STATEMENT", MAX_STATEMENT)))
    statements = []
    for text, sides in [*[(each, 2) for each in givens], *[(each, 1) for each in wanted]]:
        found = statements_in(text) or []
        if [len(each.sides) for each in found] != [sides]:
            raise bad_problem(
                f"{text[:80]!r} is not read as {'an equation or a condition' if sides == 2 else 'an expression'}"
            )
        statements += found
    terms = tuple([each.sides[0] for each in statements[len(givens) :]])
    is_solved = bool(givens) and all(isinstance(each, Name) for each in terms)
    posed = Posed("solve" if is_solved else "value", terms, tuple(statements[: len(givens)]))
    question = attempt.question if attempt.question and attempt.question is not problem else ""
    in_words = " ".join([*[f"Let ${each}$." for each in givens], f"Find ${', '.join(wanted)}$."])
    try:
        return Statement(posed, question or in_words, attempt.strict, in_words + f" {question}" * bool(givens))
    except _TROUBLES as trouble:
        raise bad_problem(f"the answer could not be worked out from the givens: {trouble}") from trouble


def _problem_of(posed: Posed, question: str, *, exact: bool) -> Stated:
    links = [link for each in posed.givens for link in zip(each.sides, each.relations, each.sides[1:], strict=False)]
    givens = [(left, right) for left, relation, right in links if relation == "="]
    conditions = [link for link in links if link[1] != "="]
    terms = posed.terms or tuple([Name(0, 0, name) for name in names_in([side for pair in givens for side in pair])])
    first = core(terms[0]) if terms else None
    if isinstance(first, Call) and first.function == "∫" and len(first.operands) == 2:
        return Integration(question, terms, exact=exact)
    if posed.goal == "solve" and conditions and not givens:
        return Inequality(question, conditions, exact=exact)
    if posed.goal == "convert":
        return Conversion(question, terms, exact=exact)
    if isinstance(first, Sum | Product) and (base := _base_of(first)):
        return Conversion(question, (first, base, base), exact=exact)
    if posed.goal == "factor" and isinstance(first, Number):
        return Factorisation(question, terms, exact=exact)
    if posed.goal == "simplify" and isinstance(first, Quotient) and set(map(type, first.operands)) == {Number}:
        return Reduction(question, first.operands, exact=exact)
    if posed.goal != "solve" and len(terms) == 1 and (not conditions or not givens):
        with suppress(UnsupportedError):
            return Evaluation(question, givens, terms, exact=exact)
    problem = Equations(question, givens, terms, conditions, posed.choice, exact=exact)
    if not givens or not problem.answers or any(map(unknowns, problem.answers)):
        raise UnsupportedError("the givens do not fix the answer")
    return problem


def _base_of(node: Sum | Product) -> Number | None:
    """The 8 of `356_8 + 247_8`."""
    bases = {getattr(each, "text", "").partition("_")[2].strip("{}") for each in node.operands}
    base = min(bases)
    return Number(0, 0, Fraction(int(base)), base) if len(bases) == 1 and base.isdecimal() else None


def _extreme(problem: Inequality, choice: str) -> str:
    """The largest or the smallest whole number that solves it, where that is asked for and there is one."""
    if not choice or not any(problem.truth):
        return ""
    interval = problem.intervals()[-(choice == "largest")]
    end = interval[1:-1].split(", ")[choice == "largest"]
    bounds = next((enclose(each) for each in problem.ends if spell(each) == end), None)
    if bounds is None:
        return ""
    if choice == "largest":
        return str(math.ceil(bounds[1]) - 1 if interval[-1] == ")" else math.floor(bounds[1]))
    return str(math.floor(bounds[0]) + 1 if interval[0] == "(" else math.ceil(bounds[0]))


def _gives(problem: Stated, answer: Answer) -> bool:
    if isinstance(problem, Conversion):
        return answer.text.lower().partition("_")[0] == problem.numerals[-1]
    nodes = [each.sides[-1] for each in answer.parts]
    if isinstance(problem, Integration):
        return len(nodes) == 1 and problem.is_solved_by(nodes[0], problem.scope)
    nodes = [part for each in nodes for part in (each.operands if isinstance(each, Listing) else (each,))]
    if isinstance(problem, Factorisation) and not all(map(_is_of_primes, nodes)):
        return False
    written: list[tuple[Value | None, Node]] = []
    for node in nodes:
        value = value_in(node, problem.scope)
        written += [(each, node) for each in (value.entries if isinstance(value, Members) else (value,))]
    matches = [[_is(own, value, node, problem.scope) for value, node in written] for own in problem.answers]
    return bool(written) and all(map(any, matches)) and all(map(any, zip(*matches, strict=True)))


def _is_of_primes(node: Node) -> bool:
    factors = node.operands if isinstance(node, Product) else (node,)
    bases = [literal(each) or literal(getattr(core(each), "operands", (each,))[0]) for each in factors]
    return all(each and has_property(each.value, "prime") for each in bases)


def _is(own: Scalar, value: Value | None, node: Node, scope: Scope) -> bool:
    if value is not None and decide(own, "=", value, scope.budget) is HOLDS:
        return True
    places = numeral.places if (numeral := literal(node)) else 0
    is_decimal = places > 1 and not unknowns(own)
    return is_decimal and isinstance(value, Fraction) and is_rounding(own, value, places, [], marked=True)

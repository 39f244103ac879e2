"""Apply functions one after another. An adequate derivation shows every intermediate result."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ....grammar.answers.mathematics import Mathematics
from ....grammar.document.cells import Cell
from ....grammar.math.derivation import expression_in
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Call, Name, Node, Statement, is_atomic, is_closed, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Scalar, of_atom, parts, spell, unknowns
from ...checker.values.arrays import Value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.functions import substitute
from ...formal.gold import confirm_gold
from ...formal.problems import bad_problem, fields
from ...search.miscopies import refute_miscopies
from ...search.sources import Sources
from ...steps.exact.concluding import concluded
from ...steps.exact.expressions import IdentityChecker, as_read, read_formula, read_with_tree
from ...steps.exact.terms import Term, signed_terms
from ...steps.exact.valuing import TROUBLES
from ...steps.facts import lone_unknown
from ...steps.findings import Finding, Judged, Link, assumed, undecided
from ...task import Assessment, Attempt
from ..geometry.points import numbers_of, readable
from . import sequences
from .stages import Stages

MAX_OPERATIONS = 10_000
_X = Atom("x")
_NAME = re.compile(r"[A-Za-z](?:_[0-9]{1,5})?")
_TRIES = re.compile(
    r"check|verif|test|tr(?:y|ied)|example|instance|confirm|sanity|order matters|other (?:way|order)", re.IGNORECASE
)
_INPUT_TITLE = re.compile(r"input|argument|rule|step|function|definition", re.IGNORECASE)
_OUTPUT_TITLE = re.compile(r"output|result|value|simplified", re.IGNORECASE)
_NO_RESULT = "it is none of the results"
_DEEP = re.compile(r"((?:\b[A-Za-z]_?[0-9]{0,5}\(){12,}+)([^()\n]{1,200})(\)++)")


class Composition(NamedTuple):
    functions: dict[str, tuple[tuple[Atom, ...], Scalar]]
    order: list[str]
    start: Scalar
    trees: dict[str, Node]

    def results(self, start: Scalar, budget: Budget) -> list[Scalar]:
        """The start, and what each function makes of the result before it."""
        results = [start]
        for name in self.order:
            (parameter,), body = self.functions[name]
            results.append(substitute(body, {parameter: results[-1]}, budget))
        return results


def assess(attempt: Attempt) -> Assessment:
    if sequences.is_sequence_problem(attempt.problem):
        return sequences.assess(attempt)
    problem = _read(*fields(attempt.problem, "functions", "apply", "input"))
    try:
        results = problem.results(problem.start, Budget())
    except TROUBLES as trouble:
        raise bad_problem(f"the composition has no value: {trouble}") from trouble
    attempt.limit_length(sum(len(parts(each)[0]) + len(parts(each)[1]) for each in results))
    checker = _Composition(attempt, problem, results)
    gold = spell(results[-1])
    confirm_gold(attempt, gold)
    checker.run()
    refute_miscopies(checker, problem.order, results, checker.is_trial)
    stages = Stages(checker, problem.order, [results, *checker.general_results()])
    # A closing sentence that tries a number in the formula leaves the formula as the answer.
    is_wanted = (lambda statement: not is_closed(statement.sides[-1])) if unknowns(problem.start) else None
    stated = attempt.stated(Mathematics(dialect=checker.dialect, is_wanted=is_wanted))
    values = [checker.stated_value(part) for part in stated.parts] if stated else []
    return concluded(
        checker,
        stated.text if stated and values else None,
        correct=bool(values) and all(checker.equal(value, results[-1]) for value in values),
        gold=gold,
        unmet=stages.unmet,
        strays=checker.strays,
    )


def _read(functions: Any, order: Any, start: Any) -> Composition:
    if not isinstance(functions, Mapping) or not functions:
        raise bad_problem("functions must be an object from each name to its formula")
    if not isinstance(order, list | tuple) or not 0 < len(order) <= MAX_OPERATIONS:
        raise bad_problem(f"apply must be a list of 1 to {MAX_OPERATIONS:,} names, the innermost first")
    dialect = Dialect(exact=True, variables=frozenset("x"))
    read: dict[str, tuple[tuple[Atom, ...], Scalar]] = {}
    trees: dict[str, Node] = {}
    for name, text in functions.items():
        if not _NAME.fullmatch(as_read(str(name))) or name == "x":
            raise bad_problem(f"a function's name must be a letter other than x, with or without a number: {name!r}")
        body, trees[as_read(str(name))] = read_with_tree(text, f"function {name}", dialect)
        if len("".join(unknowns(body))) > 1:
            raise bad_problem(f"function {name} must be a formula in one variable, such as x")
        read[as_read(str(name))] = (min(unknowns(body), default=_X),), body
    names = [as_read(str(name)) for name in order]
    if unknown := [name for name in names if name not in read]:
        raise bad_problem(f"apply names {unknown[0][:20]!r}, which is not among the functions")
    return Composition(read, names, read_formula(start, "the input", dialect), trees)


def _flattened(text: str) -> str:
    """`f(g(h(3)))` as `f∘g∘h(3)`, in the same length, where it is too deep for a tree."""

    def flat(found: re.Match[str]) -> str:
        depth = found[1].count("(")
        if len(found[3]) < depth:
            return found[0]
        return f"{found[1][:-1].replace('(', '∘')}({found[2]}{' ' * (depth - 1)}{found[3][depth - 1 :]}"

    return _DEEP.sub(flat, text)


class _Composition(IdentityChecker):
    def __init__(self, attempt: Attempt, problem: Composition, results: list[Scalar]) -> None:
        parameters = {each for (each,), _ in problem.functions.values()} | unknowns(problem.start) | {_X}
        dialect = Dialect(True, frozenset(parameters - problem.functions.keys()), frozenset(problem.functions))
        super().__init__(_flattened(readable(attempt)), attempt, dialect, variables=frozenset(parameters))
        self.problem, self.results, self.index_count = problem, results, len(problem.order)
        self.scope.functions.update(problem.functions)
        self.example = {} if unknowns(problem.start) else {_X: problem.start}
        self._rows: dict[tuple[int, int], list[Cell]] = {}
        for cell in self.derivation.cells:
            self._rows.setdefault(cell.row_title, []).append(cell)
        self._applied: dict[tuple[str, Fraction], Scalar] = {}

    def translated(self, node: Node) -> Node:
        if not isinstance(node, Call) or "∘" not in node.function or len(node.operands) != 1:
            return node
        value, names = self.evaluate(node.operands[0]), node.function.split("∘")
        if not isinstance(value, Scalar) or not self.problem.functions.keys() >= set(names):
            return node
        name = f"{node.function}({spell(value, exact=True)})"
        for each in reversed(names):
            value = self._apply(each, value)
        return self.constant(node, name, value)

    def _apply(self, function: str, value: Scalar) -> Scalar:
        (parameter,), body = self.problem.functions[function]
        if not isinstance(value, Fraction):
            return substitute(body, {parameter: value}, self.budget)
        if (function, value) not in self._applied:
            self._applied[function, value] = substitute(body, {parameter: value}, self.budget)
        return self._applied[function, value]

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        heading = self.text[slice(*cell.column_title)]
        if _INPUT_TITLE.search(heading):
            return None
        # A row's title stands for its cells only if it is one of the results: `f(x)` may just name the function.
        if isinstance(row, Call) and any(self.equal(self.term(row).value, result) for result in self.results[1:]):
            return row
        beside = self._rows[cell.row_title]
        names = (as_read(re.sub(r"[\s$*`{}]|\\[()]|\(x\).*", "", self.text[slice(*each.span)])) for each in beside)
        name = next((each for each in names if each in self.problem.functions), None)
        inputs = (each for each in beside if re.search("input|argument", self.text[slice(*each.column_title)], re.I))
        argument = next((expression_in(self.text, each.span, self.dialect, math=each.math) for each in inputs), None)
        return Call(*cell.span, (argument,), name) if name and argument and _OUTPUT_TITLE.search(heading) else None

    def rule_on(self, link: Link) -> Finding | None:
        finding, name = super().rule_on(link), link.left.lone_name
        is_named = finding.rule == "supposition" if finding else name and self.is_free(name.text)
        is_trial = self.is_trial(link.statement.start) or (link.right.is_value and unknowns(self.problem.start))
        if (
            is_named
            and link.relation == "="
            and link.is_last
            and not is_trial
            and not self._is_met(self.chain.terms[-1])
        ):
            return undecided("no_source", _NO_RESULT)
        return finding

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        is_formula = unknowns_of(term.value) & self.variables and any(
            len(signed_terms(part)) > 1 for part in term.parts
        )
        if is_formula and not term.has(Call) and not self.cues.imagines(statement.start) and not self._is_met(term):
            return undecided("no_source", _NO_RESULT)
        return assumed("expression")

    def _is_met(self, term: Term) -> bool:
        """Whether a value is a result or a function of the problem, or a part of a step nearby."""
        known = [*self.results, *(body for _, body in self.problem.functions.values())]
        if term.has(Call) or any(self.equal(term.value, value) for value in known):
            return True
        nearby = [
            each for each in (*(c.statement for c in self.chains[-8:]), *self.context.upcoming(8)) if each.relations
        ]
        pieces = (part for each in nearby for side in each.sides for part in walk(side))
        is_argument = term.is_value and self.chain.terms[0].node == Name(0, 0, _X)
        return not is_argument and any(self.equal(term.value, self.term(part).value) for part in pieces)

    def is_goal(self, value: Fraction) -> bool:
        return value in self.results[1:]

    def rule_on_list(self, term: Term) -> Finding | None:
        listed = numbers_of(term.value) or ()
        for results in (self.results[1:], self.results[1:-1], self.results):
            wrong = [at for at, (a, b) in enumerate(zip(listed, results, strict=False)) if a != b]
            if len(listed) == len(results) > 2 and len(wrong) == 1:
                return undecided("no_source", "it is nearly the list of the results")
        return None

    def stated_value(self, part: Statement) -> Value | None:
        """Saying the question again answers nothing."""
        last = part.sides[-1]
        calls = [
            each
            for each in walk(last)
            if isinstance(each, Call) and each.function.partition("∘")[0] in self.problem.functions
        ]
        if calls or not set(part.relations) <= {"="}:
            return None
        term = self.term(last)
        return term.value if unknowns_of(term.value) or is_atomic(last) else None

    def general_results(self) -> Iterator[list[Scalar]]:
        """A response may compose the formulas first and put the number in last."""
        if not unknowns(self.problem.start) and any(unknowns_of(t.value) for c in self.chains for t in c.terms):
            try:
                yield self.problem.results(of_atom(_X), Budget())
            except TROUBLES:
                return

    def quantities(self) -> Iterator[Fraction]:
        yield from (Fraction(count) for count in range(len(self.results)))
        for value in (*self.results, *(body for _, body in self.problem.functions.values())):
            yield from parts(value)[0].values()
        yield from self.context.question.numbers
        for name, value in zip(self.problem.order, self.results, strict=False):
            if isinstance(value, Fraction):  # What a function has made of its input when it is half done.
                (parameter,), _ = self.problem.functions[name]
                halfway = (
                    self.settled(self.term(part).value, {parameter: value}) for part in walk(self.problem.trees[name])
                )
                yield from (value * value, *(each for each in halfway if isinstance(each, Fraction)))

    def strays(self) -> list[Judged]:
        """True work on a value that is none of the results has lost the thread, unless it is a trial."""
        results = {spell(each, exact=True) for route in (self.results, *self.general_results()) for each in route}
        is_numeric = not unknowns(self.problem.start)
        found = Sources(self, self.quantities(), results_too=is_numeric, is_trial=self.is_trial).strays()
        for call in (part for chain in self.chains for term in chain.terms for part in term.parts):
            is_applied = (
                isinstance(call, Call) and call.function in self.problem.functions and not self.is_trial(call.start)
            )
            argument = (
                self.term(call.operands[0]).value if isinstance(call, Call) and is_applied and call.operands else None
            )
            may_stray = (
                isinstance(argument, Scalar) and (is_numeric or unknowns(argument)) and not lone_unknown(argument)
            )
            if may_stray and isinstance(argument, Scalar) and spell(argument, exact=True) not in results:
                found.append(Judged(Statement((call,)), (self.term(call),), undecided("no_source", _NO_RESULT)))
        return found

    def is_trial(self, position: int) -> bool:
        return _TRIES.search(self.text, max(0, position - 300), position) is not None

"""Apply functions one after another. An adequate derivation shows every intermediate result."""

import re
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from ....grammar.answers.mathematics import Mathematics
from ....grammar.document.cells import Cell
from ....grammar.math.derivation import expression_in
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Call, Name, Node, Number, Statement, is_atomic, is_closed, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.composition import Formulas, Functions, X
from ...checker.tasks.notation import numbers_of
from ...checker.values.algebra import Scalar, parts, spell, unknowns
from ...checker.values.arrays import Value, unknowns_of
from ...formal.gold import confirm_gold
from ...formal.problems import bad_problem, fields
from ...steps.exact.expressions import Identities, as_read, read_formula, read_with_tree
from ...steps.exact.proposing import concluded
from ...steps.exact.terms import TROUBLES, Term, signed_terms
from ...steps.exact.walker import Walker
from ...steps.findings import Finding, Link, assumed, undecided
from ...task import Assessment, Attempt
from ..geometry.points import readable
from . import sequences
from .miscopies import find_miscopies
from .stages import calls_in, key_of, route

MAX_OPERATIONS = 10_000
_NAME = re.compile(r"[A-Za-z](?:_[0-9]{1,5})?")
_TRIES = re.compile(
    r"check|verif|test|tr(?:y|ied)|example|instance|confirm|sanity|order matters|other (?:way|order)", re.IGNORECASE
)
_INPUT_TITLE = re.compile(r"input|argument|rule|step|function|definition", re.IGNORECASE)
_OUTPUT_TITLE = re.compile(r"output|result|value|simplified", re.IGNORECASE)
_NO_RESULT = "it is none of the results"
_DEEP = re.compile(r"((?:\b[A-Za-z]_?[0-9]{0,5}\(){12,}+)([^()\n]{1,200})(\)++)")
_ARROW = re.compile(
    r"[^\w\n]*(?:\\(?:x?rightarrow|x?mapsto|to|overset|stackrel|longrightarrow)|→|⟶|↦|[-—─]+ ?\W?\w{0,6}\W? ?-*[>→]|=>)"
    r"(?:\{[^=\n]{0,40}\}|[^=\n0-9]{0,30})\s*"
)
_ANNOUNCES_RESULT = re.compile(
    r"(?:\b(?:gives|giving|gets?|getting|leaves|leaving|is|are|makes|yields|becomes|returns|outputs?|results?|obtain)"
    r"(?: us)?|[:→]|[0-9],|[0-9],? and)[^\w\n]{0,12}\Z"
)


def assess(attempt: Attempt) -> Assessment:
    if sequences.is_sequence_problem(attempt.problem):
        return sequences.assess(attempt)
    made = partial(Formulas, attempt.question or "", *_read(*fields(attempt.problem, "functions", "apply", "input")))
    try:
        problem = made()
    except TROUBLES as trouble:
        raise bad_problem(f"the composition has no value: {trouble}") from trouble
    results = problem.results
    attempt.limit_length(sum(len(parts(each)[0]) + len(parts(each)[1]) for each in results))
    confirm_gold(attempt, gold := spell(results[-1]))
    dialect = Dialect(True, frozenset(problem.variables - problem.functions.keys()), frozenset(problem.functions))
    walker = Walker(_flattened(readable(attempt)), attempt, problem, dialect)
    hints = _Hints(walker, problem)
    walker.run()
    with walker.as_far_as_possible():
        hints.lost = find_miscopies(walker, problem, hints.is_trial)
        hints.claim_results()
    # A closing sentence that tries a number in the formula leaves the formula as the answer.
    is_wanted = (lambda statement: not is_closed(statement.sides[-1])) if unknowns(results[0]) else None
    answer = attempt.stated(Mathematics(dialect=dialect, is_wanted=is_wanted))
    values = [hints.stated_value(part) for part in answer.parts] if answer else []
    correct = bool(values) and all(walker.equal(value, results[-1]) for value in values)
    stated, search = answer.text if answer and values else None, partial(route, problem)
    return concluded(walker, answer, made, search, stated=stated, correct=correct, gold=gold)


def _read(functions: Any, order: Any, start: Any) -> tuple[Scalar, Functions, list[str]]:
    if not isinstance(functions, Mapping) or not functions:
        raise bad_problem("functions must be an object from each name to its formula")
    if not isinstance(order, list | tuple) or not 0 < len(order) <= MAX_OPERATIONS:
        raise bad_problem(f"apply must be a list of 1 to {MAX_OPERATIONS:,} names, the innermost first")
    dialect = Dialect(exact=True, variables=frozenset("x"))
    read = {}
    for name, text in functions.items():
        if not _NAME.fullmatch(as_read(str(name))) or name == "x":
            raise bad_problem(f"a function's name must be a letter other than x, with or without a number: {name!r}")
        body, tree = read_with_tree(text, f"function {name}", dialect)
        if len("".join(unknowns(body))) > 1:
            raise bad_problem(f"function {name} must be a formula in one variable, such as x")
        read[as_read(str(name))] = min(unknowns(body), default=X), body, tree
    names = [as_read(str(name)) for name in order]
    if unknown := [name for name in names if name not in read]:
        raise bad_problem(f"apply names {unknown[0][:20]!r}, which is not among the functions")
    return read_formula(start, "the input", dialect), read, names


def _flattened(text: str) -> str:
    """`f(g(h(3)))` as `f∘g∘h(3)`, in the same length, where it is too deep for a tree."""

    def flat(found: re.Match[str]) -> str:
        depth = found[1].count("(")
        if len(found[3]) < depth:
            return found[0]
        return f"{found[1][:-1].replace('(', '∘')}({found[2]}{' ' * (depth - 1)}{found[3][depth - 1 :]}"

    return _DEEP.sub(flat, text)


class _Hints(Identities):
    def __init__(self, walker: Walker, problem: Formulas) -> None:
        super().__init__(walker, frozenset(problem.variables))
        self.problem, self.results = problem, problem.results
        self.example = {} if unknowns(self.results[0]) else {X: self.results[0]}
        self.lost: list[Term] = []
        """Calls on values that are none of the results."""
        self._rows: dict[tuple[int, int], list[Cell]] = {}
        for cell in walker.derivation.cells:
            self._rows.setdefault(cell.row_title, []).append(cell)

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
        argument = next(
            (expression_in(self.text, each.span, self.walker.dialect, math=each.math) for each in inputs), None
        )
        return Call(*cell.span, (argument,), name) if name and argument and _OUTPUT_TITLE.search(heading) else None

    def rule_on(self, link: Link) -> Finding | None:
        finding, name = super().rule_on(link), link.left.lone_name
        is_named = finding.rule == "supposition" if finding else name and self.walker.is_free(name.text)
        is_trial = self.is_trial(link.statement.start) or (link.right.is_value and unknowns(self.results[0]))
        if (
            is_named
            and link.relation == "="
            and link.is_last
            and not is_trial
            and not self._is_met(self.walker.chain.terms[-1])
        ):
            return undecided("no_source", _NO_RESULT)
        return finding

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        is_formula = unknowns_of(term.value) & self.variables and any(
            len(signed_terms(part)) > 1 for part in term.parts
        )
        if (
            is_formula
            and not calls_in(term.as_written, self.problem)
            and not self.cues.imagines(statement.start)
            and not self._is_met(term)
        ):
            return undecided("no_source", _NO_RESULT)
        return assumed("expression")

    def _is_met(self, term: Term) -> bool:
        """Whether a value is a result or a function of the problem, or a part of a step nearby."""
        known = [*self.results, *(body for _, body, _ in self.problem.functions.values())]
        if calls_in(term.as_written, self.problem) or any(self.equal(term.value, value) for value in known):
            return True
        nearby = [
            each
            for each in (*(c.statement for c in self.walker.chains[-8:]), *self.walker.context.upcoming(8))
            if each.relations
        ]
        pieces = (part for each in nearby for side in each.sides for part in walk(side))
        is_argument = term.is_value and self.walker.chain.terms[0].node == Name(0, 0, X)
        return not is_argument and any(self.equal(term.value, self.term(part).value) for part in pieces)

    def rule_on_list(self, term: Term) -> Finding | None:
        listed = numbers_of(term.value)
        for results in (self.results[1:], self.results[1:-1], self.results):
            wrong = [at for at, (a, b) in enumerate(zip(listed, results, strict=False)) if a != b]
            if len(listed) == len(results) > 2 and len(wrong) == 1:
                return undecided("no_source", "it is nearly the list of the results")
        return None

    def stated_value(self, part: Statement) -> Value | None:
        """Saying the question again answers nothing."""
        last = part.sides[-1]
        if calls_in(last, self.problem) or not set(part.relations) <= {"="}:
            return None
        term = self.term(last)
        return term.value if unknowns_of(term.value) or is_atomic(last) else None

    def claim_results(self) -> None:
        """`3 → 13 → 55` lists results, and "which leaves -4" announces one.

        From the input on, with one for each function, a list claims to be them even where it is not.
        """
        walker, problem, keys = self.walker, self.problem, list(map(key_of, self.results))
        lone = [chain.terms[0].as_written for chain in walker.chains if not chain.statement.relations]
        nodes = sorted([*walker.derivation.mentions(0, len(self.text)), *lone], key=lambda node: node.start)
        judged = {term.node.start for chain in walker.chains if chain.statement.relations for term in chain.terms}
        lists: list[list[Node]] = []
        for node in (each for each in nodes if not calls_in(each, problem)):
            if lists and _ARROW.fullmatch(self.text, lists[-1][-1].end, node.start):
                lists[-1].append(node)
            else:
                lists.append([node])
        steps = {(before, after): name for name, (before, after) in zip(problem.order, pairwise(keys), strict=True)}
        shown, at = {key_of(chain.terms[-1].value) for chain in walker.chains if chain.statement.relations}, 1
        for listed in lists:
            found = [key_of(walker.term(node).value) for node in listed]
            is_whole = len(listed) == len(keys) > 2 and found[0] == keys[0]
            for k, (before, node) in enumerate(pairwise(listed)):
                name = problem.order[k] if is_whole else steps.get((found[k], found[k + 1]))
                if name and (not is_whole or found[: k + 1] == keys[: k + 1]):
                    walker.claim(Call(0, 0, (before,), name), node)
            while at < len(keys) - 1 and keys[at] in shown and found[0] != keys[at]:
                at += 1
            node, given = listed[0], self.results[at - 1]
            is_announced = _ANNOUNCES_RESULT.search(self.text, max(0, node.start - 30), node.start)
            if is_announced and found[0] == keys[at] and isinstance(given, Fraction) and node.start not in judged:
                walker.claim(Call(0, 0, (Number(0, 0, given, spell(given)),), problem.order[at - 1]), node)
                at = min(at + 1, len(keys) - 1)

    def strays(self) -> list[tuple[Term, str]]:
        return [(term, _NO_RESULT) for term in self.lost]

    def is_trial(self, position: int) -> bool:
        return _TRIES.search(self.text, max(0, position - 300), position) is not None

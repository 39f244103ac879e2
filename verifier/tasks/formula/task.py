"""Give a formula for a quantity. It is right if it equals the reference for all positive values of the variables."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ....grammar.answers.answer import Answer
from ....grammar.answers.mathematics import Mathematics
from ....grammar.document.cells import Cell
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import (
    Call,
    Listing,
    Name,
    Node,
    Product,
    Quantity,
    Quotient,
    Statement,
    Sum,
    core,
    is_closed,
    rebuilt,
    walk,
)
from ....grammar.math.printer import write
from ...checker.tasks.composition import Formulas
from ...checker.values.algebra import Formula, Scalar, divide, negate, unknowns
from ...checker.values.arrays import difference, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...formal.problems import bad_problem, fields
from ...search.equivalence import difference_between
from ...steps.exact.expressions import Identities, as_read, read_with_tree
from ...steps.exact.proposing import concluded
from ...steps.exact.terms import TROUBLES, Term
from ...steps.exact.walker import Walker
from ...steps.exact.work import Obligation, Work
from ...steps.facts import split
from ...steps.findings import Finding, Link, Side, assumed, proved, undecided
from ...steps.substitution import paired_names
from ...task import Assessment, Attempt
from ..geometry.points import readable


def assess(attempt: Attempt) -> Assessment:
    hints, answer, stated, (reference, tree) = read_offer(attempt)
    stated = [term for term in stated if term.node.start < term.node.end]  # Not a result that is only carried on.
    walker, findings = hints.walker, [hints.against(term, reference) for term in stated]
    correct = bool(findings) and all(each.status == "proved" for each in findings)
    hints.stated = stated
    for term, finding in zip(stated, findings, strict=True):
        walker.add(term, finding)

    def route(work: Work) -> list[Obligation]:
        given = (at for at, sides in work.asserted.items() if correct and sides[0].node is stated[-1].as_written)
        return [Obligation("", (False, 0), [at]) for at in given]

    text = " or ".join(attempt.response[term.node.start : term.node.end] for term in stated) or None
    problem, gold = (
        partial(_problem, attempt, reference, tree, hints.variables),
        str(fields(attempt.problem, "reference")[0]),
    )
    assessment = concluded(walker, answer, problem, route, stated=text, correct=correct, gold=gold)
    is_exact = correct and all(_spelling(term.node) == _spelling(tree) for term in stated)
    return replace(assessment, measures={"exact_formula": is_exact})


def _problem(attempt: Attempt, reference: Scalar, tree: Node, variables: frozenset[Atom]) -> Formulas:
    problem = Formulas(attempt.question or "", reference, {}, trees=[tree])
    problem.variables |= variables
    return problem


def read_offer(attempt: Attempt) -> tuple["_Hints", Answer | None, list[Term], tuple[Scalar, Node]]:
    """The walked derivation, its answer, the formulas that it offers there, and the reference with its tree."""
    text, listed = fields(attempt.problem, "reference", "variables?")
    variables = _variables(str(text), listed)
    dialect = Dialect(exact=True, variables=frozenset(variables))
    reference, product = read_with_tree(text, "the reference", dialect)
    if strangers := unknowns(reference) - variables:
        raise bad_problem(f"the reference uses {min(strangers)}, which is not among the variables")
    attempt.limit_length(len(variables))
    hints = _Hints(
        Walker(readable(attempt), attempt, _problem(attempt, reference, product, variables), dialect), variables
    )
    hints.walker.run()
    answer = attempt.stated(Mathematics(dialect=dialect, look_back=12, is_wanted=hints.is_formula))
    offered = [hints.formula_of(part) for part in answer.parts if set(part.relations) <= {"="}] if answer else []
    return hints, answer, offered, (reference, getattr(product, "operands", (product,))[-1])


def without_units(node: Node) -> Node:
    return rebuilt(node, lambda part: part.operands[0] if isinstance(part, Quantity) else part)


def _spelling(node: Node) -> str:
    """The same symbols in the same order, whatever the spacing, the units, the LaTeX or the sign for times."""
    return write(core(without_units(node))).replace(" ", "")


def _variables(reference: str, listed: Any) -> frozenset[Atom]:
    if listed is None:
        listed = re.findall(r"[^\W\d]\w*+(?!\()", reference)
    elif isinstance(listed, str):
        listed = re.findall(r"\w+", listed)
    if not isinstance(listed, list | tuple) or not all(
        isinstance(each, str) and each.strip().isidentifier() for each in listed
    ):
        raise bad_problem("variables must be a list of names")
    return frozenset(Atom(as_read(each)) for each in listed)


def _outline(node: Node) -> str:
    return re.sub(r"(?<![\w.])[0-9.]+|[-+]", "#", write(core(node))) if len(walk(node)) < 40 else str(node.start)


class _Hints(Identities):
    stated: list[Term]

    def is_formula(self, statement: Statement) -> bool:
        term = self.formula_of(statement)
        has_variables = not unknowns_of(term.value).isdisjoint(self.variables)
        return set(statement.relations) <= {"="} and has_variables and not term.lone_name

    def formula_of(self, statement: Statement) -> Term:
        """The last side, unless that only names the formula or tries numbers in it."""
        terms = [self.term(side) for side in statement.sides[-5:]]
        formulas = [term for term in terms if unknowns_of(term.value) and not term.lone_name]
        return formulas[-1] if formulas and (terms[-1].lone_name or not terms[-1].names) else terms[-1]

    def respelled(self, node: Node) -> Node:
        """In `c(a, b, c) = ...` the first letter names a function, whatever else it names."""
        if isinstance(node, Product) and [type(each) for each in node.operands] == [Name, Listing]:
            arguments = core(node.operands[1])
            if isinstance(arguments, Listing) and len(arguments.operands) > 1:
                return Call(node.start, node.end, arguments.operands, f"{write(node.operands[0])}_of")
        return node

    def rule_on(self, link: Link) -> Finding | None:
        if finding := super().rule_on(link):
            return finding
        gap = difference(link.left.value, link.right.value, self.walker.budget)
        if gap is None or link.relation not in "=≈":
            return None
        own = sorted(unknowns(gap) - self.variables)
        if not own:
            is_open = unknowns_of(self.walker.chain.terms[0].settled) and unknowns(gap) - self.example.keys()
            return self._tried(link) if is_open and not link.right.names else None
        if any(side.lone_name and side.lone_name.text in own for side in (link.left, link.right)):
            return None
        return self._premise(gap, own)

    def _tried(self, link: Link) -> Finding | None:
        """`(a - b)c = (16 - 3) × 2` puts in numbers, which a question that has any should have given."""
        pairs = paired_names(link.left.node, link.right.node) or []
        values = {(name.text, self.number(node)) for name, node in pairs}
        stated = self.walker.context.question.numbers
        is_given = all(value in stated or not stated for _, value in values)
        if pairs and is_given and len(values) == len(dict(values)) and not link.right.is_value:
            self.walker.put_in({Atom(name): value for name, value in values if value is not None})
            return assumed("substitution")
        if len(stated) >= len(self.variables) or self.cues.imagines(link.statement.start):
            return undecided("unsupported", "it may be the formula's value at some numbers")
        return None

    def _premise(self, gap: Scalar, own: list[Atom]) -> Finding | None:
        """The first equation in a new unknown says what it is. Those after it must agree."""
        for atom in own:
            coefficient, rest = split(gap, atom)
            if atom not in unknowns(rest) | unknowns(coefficient) and coefficient != 0 and not atom.arguments:
                self.walker.definitions.bind(atom, divide(negate(rest), coefficient, self.walker.budget))
                return assumed("premise")
        return None

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        """A table of examples has a column for each variable that changes, and others for what is worked out."""
        if cell.row_title[1] + 1 == cell.span[0]:
            self._take_example(cell)
        values = [self.number(node) for node in self.walker.derivation.mentions(*cell.span)]
        if len(values) != 1:
            return None
        if variable := self._variable_in(cell.column_title):
            return Name(*cell.column_title, variable)
        if column and not is_closed(column) and all(name.text in self.variables for name in Side(column).names):
            return column
        words = " ".join(re.sub(r"\(.*|\W", " ", self.text[slice(*cell.column_title)]).split())
        name = next((each for each in (words, words.lower()) if each in self.walker.definitions.origins), None)
        return Name(*cell.column_title, name) if name and self.example else None

    def _variable_in(self, title: tuple[int, int]) -> str | None:
        """`t`, or "Hours t"."""
        name = re.fullmatch(r"(?:\W*[A-Za-z]{3,})*\W*(\w+)\W*", self.text[slice(*title)][:60])
        return name[1] if name and name[1] in self.variables else None

    def _take_example(self, cell: Cell) -> None:
        """The row's own title may be the value of the first column's variable."""
        cells = self.walker.derivation.cells
        name = self._variable_in(cells[bisect_left(cells, cell) - 1].column_title)
        values = self.walker.derivation.mentions(*cell.row_title)
        if name and len(values) == 1 and (value := self.number(values[0])) is not None:
            self.example[Atom(name)] = value

    def strays(self) -> list[tuple[Term, str]]:
        """Formulas that nothing checks: another after the answer, or one that is used later with a small change."""
        chains, answer, found = self.walker.chains, self.stated[-1], []
        unchecked = [
            c.terms[-1] for c in chains if all(j.finding.rule in ("expression", "definition") for j in c.judged)
        ]
        uses = [part for chain in chains for term in chain.terms for part in term.parts if len(walk(part)) > 2]
        self.walker.budget.spend(len(unchecked) * (len(uses) + len(unchecked)))
        for term in (each for each in unchecked if each.names):
            later = [part for part in uses if part.start >= term.node.end]
            alike = [part for part in later if term.has(Sum) and _outline(part) == _outline(term.node)]
            is_pattern = sum(_outline(each.node) == _outline(term.node) for each in unchecked) > 1  # a + 2d, a + 3d
            values = (self.term(part).value for part in later)
            if alike and not is_pattern and not any(self.equal(self.term(term.node).value, each) for each in values):
                found.append((term, f"later it is {write(alike[0])}"))
            is_rival = term.node.start >= answer.node.end and unknowns_of(term.value) == unknowns_of(answer.value)
            if is_rival and not self.equal(term.value, answer.value):
                found.append((term, "it is another formula than the answer"))
        return found

    def against(self, term: Term, reference: Scalar) -> Finding:
        value = term.value
        if not isinstance(value, Scalar):
            return undecided("unread", str(term.trouble or "it is not one formula"))
        if strangers := unknowns(value) - self.variables:
            return undecided("unsupported", f"nothing says what {min(strangers)} stands for")
        try:
            found = difference_between(value, reference, self._divisors(term.node), Budget())
        except TROUBLES as trouble:
            return undecided("limit", str(trouble))
        if found is None:
            return proved("equivalence")
        if found.values is None:
            return undecided("unsupported", "it could not be compared with the reference")
        return Finding(
            "refuted", "equivalence", found.expected, "no value" if found.found is None else found.found, found.values
        )

    def _divisors(self, node: Node) -> Iterator[Scalar]:
        """All that a formula divides by, even where the fractions cancel."""
        for part in walk(node):
            operands = getattr(part, "operands", ())
            marks = "*/" if isinstance(part, Quotient) else part.operators if isinstance(part, Product) else ""
            for mark, operand in zip(marks, operands, strict=False):
                if mark == "/" and isinstance(value := self.walker.notation.settled(operand), Formula):
                    yield value

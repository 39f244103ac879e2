"""Give a formula for a quantity. It is right if it equals the reference for all positive values of the variables."""

import re
from collections.abc import Iterator
from typing import Any

from ...grammar.commitment import CUT_OFF
from ...grammar.derivation import expression_in
from ...grammar.dialect import Dialect
from ...grammar.nodes import Call, Listing, Name, Node, Product, Quotient, Statement, core, walk
from ...grammar.printer import write
from ..algebra import Atom, Formula, Scalar, divide, negate, unknowns
from ..arrays import Value, difference, substitute_value, unknowns_of
from ..budget import Budget
from ..equivalence import difference_between
from ..evaluation import USUAL, Reading
from ..facts import split
from ..findings import Finding, Judged, Link, assumed, proved, undecided
from ..tasks import Assessment, Attempt
from .checking import TROUBLES
from .concluding import concluded
from .expressions import IdentityChecker, as_read, read_formula
from .points import readable
from .problems import bad_problem, fields
from .terms import Term

_ANNOUNCES = re.compile(r"(?:\b(?:formula|expression|answer)\b[^.\n]{0,60}\W{0,12}|\*\*\W{0,4})\Z", re.IGNORECASE)


def assess(attempt: Attempt) -> Assessment:
    text, listed = fields(attempt.problem, "reference", "variables?")
    variables = _variables(str(text), listed)
    dialect = Dialect(exact=True, variables=frozenset(variables))
    reference = read_formula(text, "the reference", dialect)
    if strangers := unknowns(reference) - variables:
        raise bad_problem(f"the reference uses {min(strangers)}, which is not among the variables")
    checker = _Formula(readable(attempt), attempt, dialect, variables=variables)
    checker.run()
    stated = checker.stated(attempt)
    findings = [checker.against(term, reference) for term in stated]
    checker.judged += map(Judged, [Statement((term.node,)) for term in stated], [(term,) for term in stated], findings)
    return concluded(
        checker,
        " or ".join(attempt.response[term.node.start : term.node.end] for term in stated) or None,
        correct=bool(findings) and all(each.status == "proved" for each in findings),
        gold=str(text),
        unmet=list,
        strays=checker.near_misses,
    )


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
    return re.sub(r"[0-9.]+|[-+]", "#", write(core(node))) if len(walk(node)) < 40 else str(node.start)


class _Formula(IdentityChecker):
    def translated(self, node: Node) -> Node:
        """In `c(a, b, c) = ...` the first letter names a function, whatever else it names."""
        if isinstance(node, Product) and [type(each) for each in node.operands] == [Name, Listing]:
            arguments = core(node.operands[1])
            if isinstance(arguments, Listing) and len(arguments.operands) > 1:
                return Call(node.start, node.end, arguments.operands, f"{write(node.operands[0])}_of")
        return node

    def evaluate(self, node: Node, reading: Reading = USUAL) -> Value:
        """A function's body may hold names that were given their values later."""
        value = super().evaluate(node, reading)
        own = self.definitions.values
        later = {atom: each for atom in unknowns_of(value) if isinstance(each := own.get(atom), Scalar)}
        return substitute_value(value, later, self.budget)

    def rule_on(self, link: Link) -> Finding | None:
        if finding := super().rule_on(link):
            return finding
        gap = difference(link.left.value, link.right.value, self.budget)
        if gap is None or link.relation not in "=≈":
            return None
        own = sorted(unknowns(gap) - self.variables)
        is_example = bool(unknowns_of(link.left.value)) != bool(unknowns_of(link.right.value)) and not link.index
        if not own:
            is_open = unknowns_of(self.chain.terms[0].settled) and unknowns(gap) - self.example.keys()
            return (
                assumed("supposition") if is_example and is_open and self.cues.imagines(link.statement.start) else None
            )
        if any(side.lone_name and side.lone_name.text in own for side in (link.left, link.right)):
            return None
        return self._premise(gap, own)

    def _premise(self, gap: Scalar, own: list[Atom]) -> Finding | None:
        """The first equation in a new unknown says what it is. Those after it must agree."""
        for atom in own:
            coefficient, rest = split(gap, atom)
            if (
                atom not in unknowns(rest)
                and atom not in unknowns(coefficient)
                and coefficient != 0
                and not atom.arguments
            ):
                self.definitions.bind(atom, divide(negate(rest), coefficient, self.budget))
                return assumed("premise")
        return None

    def stated(self, attempt: Attempt) -> list[Term]:
        """The marked answer; or else the last formula that is announced, or that has the most variables."""
        commitment = attempt.commitment
        if commitment is CUT_OFF or not commitment.spans:
            return []
        answer = attempt.stated(self.dialect) if commitment.kind != "sentence" else None
        if answer and answer.parts and all(set(part.relations) <= {"="} for part in answer.parts):
            inside = [c for c in self.chains if c.statement.start < answer.span[1] and answer.span[0] < c.statement.end]
            terms = [self._formula_of(part) for part in answer.parts]
            if (
                commitment.kind == "box"
                or all(unknowns_of(term.value) <= self.variables for term in terms)
                or not inside
            ):
                return terms
        start = attempt.envelope.reply[0]
        offers = [
            (chain.statement, term)
            for chain in self.chains
            if chain.statement.start >= start
            and chain.statement.mood == "asserted"
            and set(chain.statement.relations) <= {"="}
            if unknowns_of((term := self._formula_of(chain.statement)).value) and not term.lone_name
            if chain.judged[0].finding.rule not in ("premise", "supposition")
        ]
        if not offers:
            return self._in_a_program(attempt)

        def rank(offer: tuple[Statement, Term]) -> tuple[bool, bool, int]:
            statement, term = offer
            names = unknowns_of(term.value)
            is_last = offer is offers[-1] and not re.search(
                r"\w\W+\w+\W+\w+\W+\w+\W+\w",
                self.text[statement.end :][:200].rpartition("where")[0] or self.text[statement.end :][:200],
            )
            is_announced = _ANNOUNCES.search(self.text, max(0, statement.start - 90), statement.start) is not None
            is_offered = is_last or (is_announced and offer in offers[-3:])
            return not names.isdisjoint(self.variables), is_offered, len(names & self.variables) * (not is_offered)

        best = max(reversed(offers), key=rank)
        others = [
            term
            for statement, term in offers
            if statement.end < best[0].start and re.fullmatch(r"\W*or\W*", self.cues.between(statement, best[0]))
        ]
        return [*others, best[1]]

    def _formula_of(self, statement: Statement) -> Term:
        terms = [self.term(side) for side in statement.sides]
        return terms[-2] if len(terms) > 1 and terms[-1].lone_name and not terms[-2].lone_name else terms[-1]

    def _in_a_program(self, attempt: Attempt) -> list[Term]:
        """A function that only returns an expression is a formula."""
        returns = list(re.finditer(r"^[ \t]+return ([^#\n]+)", attempt.work(), re.MULTILINE))
        node = expression_in(attempt.work(), returns[0].span(1), self.dialect) if len(returns) == 1 else None
        return [self.term(node)] if node else []

    def near_misses(self) -> list[Judged]:
        """Formulas that nothing checks or uses, and that differ only in a number or a sign from one that is used."""
        unchecked = [
            c.terms[-1]
            for c in self.chains
            if all(each.finding.rule in ("expression", "definition") for each in c.judged)
        ]
        uses = [part for chain in self.chains for term in chain.terms for part in term.parts if len(walk(part)) > 2]
        self.budget.spend(len(unchecked) * len(uses) // 10)
        found = []
        for term in unchecked:
            later = [part for part in uses if part.start >= term.node.end]
            alike = [part for part in later if _outline(part) == _outline(term.node)]
            if (
                alike
                and term.names
                and not any(self.equal(self.term(term.node).value, self.term(part).value) for part in later)
            ):
                found.append(
                    Judged(Statement((term.node,)), (term,), undecided("conflict", f"later it is {write(alike[0])}"))
                )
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
                if mark == "/" and isinstance(value := self.evaluate(operand), Formula):
                    yield value

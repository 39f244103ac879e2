"""Judges a link that has unknowns.

If the facts so far entail it, it is proved. If not, it is a new premise unless the response puts it
forward as following from something: a substitution, the equation before it, or a rewriting.
"""

import re
from dataclasses import replace
from fractions import Fraction

from ..grammar.nodes import Either, Node, Number, Previous, Product, Quotient, Statement, Sum, core
from .algebra import (
    ONE,
    ZERO,
    Atom,
    Formula,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    degree,
    is_rational_function,
    is_zero,
    multiply,
    numerator,
    parts,
    proportional,
    spell,
    subtract,
    unknowns,
)
from .arithmetic import judge_arithmetic
from .arrays import Array, Members, Value
from .context import Context
from .entailment import Condition, entails, holds_at, identical, recheck, within_reach
from .evaluation import Reading
from .facts import Fact, Knowledge, lone_unknown, solve
from .findings import Finding, Link, Side, assumed, proved, undecided
from .functions import substitute
from .kernel import FAILS, HOLDS, decide
from .substitution import paired_names

_ORDERS = "<≤>≥"
_FLIP = str.maketrans("<≤>≥", ">≥<≤")
_ASKS_TO_SOLVE = re.compile(r"\b(?:solve|satisf\w+|value of|solution)", re.IGNORECASE)


def difference(left: Value | None, right: Value | None, context: Context) -> Scalar | None:
    """What is zero when the sides are equal. For `x = a ± b` that is a product of two differences."""
    budget = context.scope.budget
    if isinstance(left, Scalar) and isinstance(right, Members) and len(right.entries) == 2:
        first, second = (subtract(left, entry, budget) for entry in right.entries)
        return multiply(first, second, budget)
    return subtract(left, right, budget) if isinstance(left, Scalar) and isinstance(right, Scalar) else None


def judge_equation(link: Link, context: Context) -> Finding:
    left, right = link.left, link.right
    if link.relation == "∈":
        return assumed("condition")
    if link.statement.modulus or link.relation in "≡∣":
        return _with_values_put_in(link, context)
    two_signs = any(isinstance(part, Sum) and {"±", "∓"} & set(part.signs) for part in right.parts)
    gap = difference(left.value, right.value, context) if two_signs or isinstance(right.value, Scalar) else None
    if left.has(Either) or right.has(Either):
        other = difference(*(context.value(side.node, Reading(other=True)) for side in (left, right)), context)
        if other is not None and gap is not None and not is_zero(gap):
            usual = _Equation(link, gap, context).judge()
            second = usual if usual.status == "proved" else _Equation(link, other, context).judge()
            return proved("other_reading") if second.status == "proved" != usual.status else usual
    return _of_shapes(link, context) if gap is None else _Equation(link, gap, context).judge()


def _substituted(value: Value, known: Knowledge, context: Context) -> Value:
    if isinstance(value, Array | Members):
        return replace(value, entries=tuple(substitute(e, known.values, context.scope.budget) for e in value.entries))
    return substitute(value, known.values, context.scope.budget)


def unknowns_of(value: Value | None) -> set[Atom]:
    if isinstance(value, Array | Members):
        return set().union(*map(unknowns, value.entries))
    return set() if value is None else unknowns(value)


def _put_in(link: Link, context: Context) -> tuple[Value, Value] | None:
    left, right = link.left.value, link.right.value
    if left is None or right is None:
        return None
    known = context.facts.knowledge(context.facts.bearing_on(unknowns_of(left) | unknowns_of(right)))
    return _substituted(left, known, context), _substituted(right, known, context)


def _standing_for(value: Value, node: Node) -> Side:
    """A side that has a known value and nothing to read."""
    side = Side(Product(node.start, node.end, (Previous(node.start, node.end),), ("*",)))
    side.parts, side.value = [side.node], value
    return side


def _with_values_put_in(link: Link, context: Context) -> Finding:
    values = _put_in(link, context)
    if values and not unknowns_of(values[0]) | unknowns_of(values[1]):
        left, right = (_standing_for(value, link.left.node) for value in values)
        if (finding := judge_arithmetic(replace(link, left=left, right=right), context)).status == "proved":
            return finding
    stated = any(link.statement.sides == each.sides for each in context.question.statements)
    return assumed("given") if stated else undecided("unsupported", "a congruence with unknowns")


def _of_shapes(link: Link, context: Context) -> Finding:
    """A link with a tuple, matrix or set."""
    values = _put_in(link, context) if link.relation in "=≠" else None
    if values and decide(values[0], link.relation, values[1], context.scope.budget) is HOLDS:
        return proved("substitution")
    left, right = link.left.value, link.right.value
    names_only = isinstance(left, Array) and all(map(lone_unknown, left.entries))
    if lone_unknown(left) or lone_unknown(right) or names_only or link.relation == "≠":
        return assumed("definition")
    if values and link.index == 0 and unknowns_of(values[0]) | unknowns_of(values[1]):
        return assumed("premise")
    return undecided("unsupported", "the two sides could not be compared")


class _Equation:
    def __init__(self, link: Link, gap: Scalar, context: Context) -> None:
        self.link, self.gap, self.context = link, gap, context
        self.statement, self.budget, self.cues = link.statement, context.scope.budget, context.cues
        self.relation = "=" if link.relation == "≈" else link.relation
        self.unknowns = unknowns(gap)
        self.name = lone_unknown(link.left.value) if link.index == 0 and not link.statement.continues else None
        if self.name and self.name in unknowns_of(link.right.value):
            self.name = None
        self.facts = context.facts.bearing_on(self.unknowns)
        self.known = Knowledge()
        self.rest = gap
        """The difference of the sides, once the known values are put in."""

    def judge(self) -> Finding:
        if not self.unknowns or is_zero(self.gap):
            return self._without_unknowns()
        if self.name and not self.facts:
            return assumed("definition" if self.relation == "=" else "condition")
        self.known = self.context.facts.knowledge(self.facts)
        try:
            self.rest = substitute(self.gap, self.known.values, self.budget)
        except (UndefinedError, UnsupportedError):
            return undecided("unsupported", "it has no value at the values found so far")
        if finding := self._entailed():
            return finding
        if self.relation == "≠":
            return assumed("condition")
        if self.relation in _ORDERS:
            return self._inequality()
        finding = self._root() or self._substitution() or self._rewriting() or self._solving() or self._premise()
        if finding.status == "refuted" and self.statement.mood != "asserted":
            return assumed("supposition")
        if finding.status == "refuted" and self.link.doubtful:
            return undecided("fragment", "false as read, but it may be part of something said in words")
        return finding

    def _without_unknowns(self) -> Finding:
        """The unknowns cancel: `2(x + 1) = 2x + 2`, or `x + 1 = x + 2`."""
        outcome = decide(self.gap, self.relation, ZERO, self.budget)
        if outcome is HOLDS:
            return proved("identity")
        if outcome is FAILS and self.relation == "=" and not self.link.doubtful and (finding := self._rewriting()):
            return finding
        return assumed("premise") if self.cues.rejects(self.statement.end) else undecided("conflict", "it can never hold")

    def _entailed(self) -> Finding | None:
        link, rest, budget = self.link, self.rest, self.budget
        restated = next((f for f in self.known.used if f.relation == self.relation and self._same(f)), None)
        if restated and restated.evaluated == link.right.is_value and not restated.computed:
            return assumed("restatement" if restated.statement else "given")
        if decide(rest, self.relation, ZERO, budget) is HOLDS:
            return proved("entailment" if self.name or link.right.is_value or link.right.names else "substitution")
        free = unknowns(rest)
        premises = [each for each in self.known.conditions if unknowns(each.value) & free]
        for premise in premises:
            ratio = proportional(rest, premise.value)
            if ratio and premise.relation == self.relation == "=":
                return proved("entailment")
            flipped = premise.relation.translate(_FLIP) if ratio and ratio < 0 else premise.relation
            if ratio and flipped == self.relation and parts(rest)[1] == parts(premise.value)[1]:
                return proved("entailment")
        if free and not is_rational_function(rest) and self.relation == "=" and not self.name:
            return proved("identity") if identical(rest, budget).outcome is HOLDS else None
        constrained = premises and free <= set().union(*(unknowns(each.value) for each in premises))
        if self.relation == "=":
            constrained = constrained and any(each.relation == "=" for each in premises)
        usable = [each for each in premises if within_reach(each.value)][:4]
        if constrained and self.relation != "≠" and entails(usable, Condition(rest, self.relation), budget).outcome is HOLDS:
            return proved("entailment")
        return None

    def _same(self, fact: Fact) -> bool:
        sides = self.link.left.node, self.link.right.node
        sources = (fact.statement,) if fact.statement else self.context.question.statements
        return proportional(self.gap, fact.value) == 1 and any(each.sides == sides for each in sources)

    @property
    def _before(self) -> tuple[Fact, Statement] | None:
        """The response's latest fact in these unknowns, from an earlier statement."""
        for fact in self.facts:
            if fact.statement and fact.statement is not self.statement and fact.unknowns & self.unknowns:
                return fact, fact.statement
        return None

    def _root(self) -> Finding | None:
        """One solution of an equation that has several: `x = 4` after `x² = 16`."""
        solution = solve(self.gap, self.name, self.budget)
        for fact in self.facts if solution else ():
            several = degree(fact.value) > 1 or not is_rational_function(fact.value)
            if solution and several and fact.relation == "=" and solution.keys() <= fact.unknowns:
                others = {atom: value for atom, value in self.known.values.items() if atom not in self.unknowns}
                try:
                    there = substitute(substitute(fact.value, solution, self.budget), others, self.budget)
                except (UndefinedError, UnsupportedError):
                    continue
                if decide(there, "=", ZERO, self.budget) is HOLDS:
                    return proved("root") if self._is_plain_root(fact) else assumed("root")
        return None

    def _is_plain_root(self, fact: Fact) -> bool:
        """A number that solves an equation in one unknown is shown to be a solution, if not the only one."""
        return len(fact.unknowns) == 1 and self.name is not None

    def _closed(self, value: Value | None) -> Scalar | None:
        if not isinstance(value, Scalar):
            return None
        value = substitute(value, self.known.values, self.budget)
        return None if unknowns(value) else value

    def _compared(self, expected: Scalar, side: Side, rule: str) -> Finding:
        """Hold a known value against a side without unknowns, with all the allowances of arithmetic."""
        statement = replace(self.statement, doubtful=frozenset(), labelled=False)
        link = Link(statement, self.link.index, _standing_for(expected, side.node), self.link.relation, side)
        saved, self.context.scope.previous = self.context.scope.previous, expected
        finding = judge_arithmetic(link, self.context)
        self.context.scope.previous = saved
        if finding.rule in ("arithmetic", "approximation") and finding.status == "refuted":
            finding.rule = rule
        return finding

    def _substitution(self) -> Finding | None:
        """`A + B = 2 + (-89)`: numbers stand where names stood."""
        link = self.link
        pairs = None if self.name or link.right.is_value else paired_names(link.left.node, link.right.node)
        if not pairs:
            return None
        doubt = None
        for name, node in pairs:
            side, atom = Side(node), Atom(name.text)
            side.value = self.context.value(node)
            expected = self._closed(self.known.values.get(atom))
            binding = next((fact for fact in self.known.used if atom in fact.unknowns), None)
            if expected is None or binding is None or side.value in binding.aliases:
                continue
            finding = self._compared(expected, side, "substitution")
            if finding.status == "refuted" and self._still_binds(binding, side, worded=name.worded):
                finding.note = f"the value of {name.text}"
                return finding
            if finding.status != "proved" and not (name.worded and self._is_explained(side)):
                doubt = name.text
        if doubt:
            return undecided("conflict", f"{doubt} had another value before")
        return assumed("substitution")

    def _still_binds(self, binding: Fact, used: Side, *, worded: bool) -> bool:
        """Whether a name can only mean what it was last bound to. Names are reused for the next thing."""
        if binding.statement is None or self.cues.changes_case(binding.statement, self.statement):
            return False
        if binding.computed and not worded:
            return True
        return not self._is_explained(used)

    def _is_explained(self, used: Side) -> bool:
        context = self.context
        return all(n.value in context.question.numbers or n.value in context.seen or n.value in context.mentioned for n in used.numbers)

    def _rewriting(self) -> Finding | None:
        """`(x + 1)^2 = x^2 + 1`, where the response says that it expands or carries on a chain."""
        link = self.link
        if not isinstance(link.left.value, Scalar) or not isinstance(link.right.value, Scalar) or self.name:
            return None
        left, right = (substitute(side, self.known.values, self.budget) for side in (link.left.value, link.right.value))
        if not unknowns(left) or unknowns(left) != unknowns(right) or link.left.is_worded or link.right.is_worded:
            return None
        if any(atom.key == "i" or atom.arguments for atom in unknowns(left)) or lone_unknown(link.left.value):
            return None
        if unknowns(link.left.value) != unknowns(link.right.value) or not self._claims_identity(left, right):
            return None
        verdict = identical(subtract(left, right, self.budget), self.budget)
        if verdict.outcome is not FAILS or verdict.counterexample is None:
            return None
        if any(unknowns(each.value) & unknowns(left) for each in self.known.conditions if each.relation == "="):
            return None
        expected, found = (substitute(side, verdict.counterexample, self.budget) for side in (left, right))
        return Finding("refuted", "identity", expected, found, verdict.counterexample, _expands_to(left))

    def _claims_identity(self, left: Scalar, right: Scalar) -> bool:
        link, context = self.link, self.context
        if context.is_solved_next(self.statement, self.gap) or not is_rational_function(self.gap):
            return False
        if link.index > 0 or link.statement.continues or context.question.expression:
            return True
        before = self._before
        if before and before[0].relation == "=" and before[0].unknowns >= self.unknowns and not before[0].name:
            return False
        one_is_expanded = _is_expanded(link.left.node) != _is_expanded(link.right.node)
        same_degree = degree(left) == degree(right) and parts(left)[1] == parts(right)[1]
        announced = self.cues.rewrites(self.statement, context.floor) and not self.cues.equates(self.statement, context.floor)
        return same_degree and (one_is_expanded or len(parts(left)[0]) == 1) and (announced or _same_lead(left, right))

    def _solving(self) -> Finding | None:
        """An equation that is put forward as following from the one before, and does not."""
        before = self._before
        if self.link.index > 0:
            return self._chained_value()
        if before is None:
            return self._miscopied()
        fact, source = before
        if fact.relation != "=" or not is_rational_function(self.gap) and unknowns(self.rest):
            return None
        if fact.name:
            return self._rebinding(fact, source)
        if not self.cues.derives(source, self.statement) or not self.context.follows_directly(source):
            return self._from_system(source)
        return self._from_equation(fact, source)

    def _against_known_values(self, rule: str) -> Finding | None:
        """The refutation of an equation all of whose unknowns have values."""
        link = self.link
        left, right = self._closed(link.left.value), self._closed(link.right.value)
        if left is None or right is None:
            return None
        finding = self._compared(left, link.right if not link.right.names else _standing_for(right, link.right.node), rule)
        if finding.status == "refuted" and not (self.name and not link.right.names):
            finding.counterexample = {atom: self.known.values[atom] for atom in self.unknowns & self.known.values.keys()}
        return finding

    def _chained_value(self) -> Finding | None:
        """`y = 2x + 3 = 12`, where x has a value."""
        finding = self._against_known_values("substitution")
        if finding is None or finding.status != "refuted":
            return finding
        bindings = [next((f for f in self.known.used if atom in f.unknowns), None) for atom in sorted(self.unknowns)]
        certain = all(f and f.name and self._still_binds(f, self.link.right, worded=False) for f in bindings)
        return finding if certain and not self.link.left.is_worded and not self.known.overruled else None

    def _rebinding(self, fact: Fact, source: Statement) -> Finding | None:
        """`n = 12 + 1`, then `n = 14`."""
        link = self.link
        if fact.name != self.name:
            return self._from_system(source)
        finding = self._against_known_values("entailment")
        if finding is None:
            return self._restated_formula(fact, source)
        if link.right.value in fact.aliases and link.right.is_value:
            return assumed("restatement")
        if finding.status != "refuted":
            return finding
        if fact.evaluated or len(fact.unknowns) > 1 and not link.right.is_value:
            return None
        if len(fact.unknowns) > 1:
            certain = self.cues.derives(source, self.statement) and not self.known.overruled
            return finding if certain and not link.left.is_worded else None
        if self.context.slipped_since(source) and link.right.value in self.context.seen:
            return assumed("carried_slip")
        next_line = self.context.follows_directly(source) and self.cues.derives(source, self.statement)
        if next_line and (link.right.is_value or not link.left.is_worded):
            return finding
        renamed = link.left.is_worded or self.cues.changes_case(source, self.statement)
        return None if renamed and not (link.right.is_value and not self.cues.branches(source, self.statement)) else finding

    def _restated_formula(self, fact: Fact, source: Statement) -> Finding | None:
        """`y = 2(x + 1)`, then `y = 2x + 1`."""
        if self.link.left.is_worded or self.link.right.is_worded or not self.context.follows_directly(source):
            return None
        return self._from_equation(fact, source) if self.cues.derives(source, self.statement) else None

    def _from_equation(self, fact: Fact, source: Statement) -> Finding | None:
        if finding := self._against_known_values("entailment"):
            alone = len(fact.unknowns) == 1 and fact.unknowns == self.unknowns
            return finding if alone or finding.status == "proved" else self._from_system(source)
        if fact.unknowns != self.unknowns or not is_rational_function(fact.value):
            return None
        if any(atom.key == "i" for atom in self.unknowns) and degree(fact.value) > 1:
            return None
        if len(self.unknowns) > 1 and not self.cues.works_on_one_equation(source, self.statement):
            return None
        return self._counterexample(fact)

    def _counterexample(self, fact: Fact) -> Finding | None:
        """Values that meet all that is known and break the claim, or a claimed solution that is none."""
        claim, budget = Condition(self.rest, "="), self.budget
        if len(self.unknowns) == 1 and (solution := solve(self.gap, None, budget)):
            if self.link.relation == "≈" or any(number.places > 0 for number in self.link.right.numbers):
                return self._approximate_root(fact)
            if recheck([], Condition(fact.value, "="), solution, budget).outcome is FAILS:
                residue = spell(substitute(fact.value, solution, budget))
                note = f"the sides of the equation before it then differ by {residue}"
                return Finding("refuted", "entailment", counterexample=solution, note=note)
            return None
        if any(number.places > 1 for side in (self.link.left, self.link.right) for number in side.numbers):
            return undecided("imprecise", "it does not follow exactly; a coefficient may have been rounded")
        if degree(self.gap) < degree(fact.value) and entails([claim], Condition(fact.value, "="), budget).outcome is not FAILS:
            return assumed("root")
        premises = [each for each in self.known.conditions if unknowns(each.value) & unknowns(self.rest)]
        verdict = entails(premises, claim, budget) if premises else identical(self.rest, budget)
        if verdict.outcome is not FAILS or verdict.counterexample is None:
            return undecided("not_entailed", "it could not be shown to follow from the equation before it")
        values = {atom: substitute(self.known.values.get(atom, Formula({((atom, 1),): ONE}, {(): ONE})), verdict.counterexample, budget) for atom in self.unknowns}
        if recheck([Condition(fact.value, "=")], Condition(self.gap, "="), values, budget).outcome is not FAILS:
            return undecided("not_entailed", "it could not be shown to follow from the equation before it")
        return Finding("refuted", "entailment", counterexample=values, note="these meet the equation before it, but not this one")

    def _approximate_root(self, fact: Fact) -> Finding:
        """`x ≈ 1.41` after `x² = 2`: the polynomial changes sign within the last digit."""
        number = core(self.link.right.node)
        if self.name and isinstance(self.link.right.value, Fraction) and self.link.right.is_value:
            unit = Fraction(10) ** -max(each.places for each in self.link.right.numbers)
            ends = ({self.name: self.link.right.value + step} for step in (-unit, unit))
            low, high = (substitute(numerator(fact.value), end, self.budget) for end in ends)
            allowed = self.link.relation == "≈" or not self.context.strict
            if allowed and decide(multiply(low, high, self.budget), "<", ZERO, self.budget) is HOLDS:
                return proved("approximation")
        del number
        return undecided("imprecise", "it is not a solution to the precision shown")

    def _from_system(self, source: Statement) -> Finding | None:
        """`2x = 14` after "adding the equations", where they fix x at 6."""
        finding = self._against_known_values("entailment")
        if finding is None or finding.status != "refuted":
            return finding
        used = [fact for fact in self.known.used if fact.statement]
        if self.known.overruled or any(fact.flawed for fact in used) or self.link.left.is_worded or not used:
            return None
        oldest = used[-1].statement or source
        if self.cues.changes_case(oldest, self.statement) or not self.cues.says_how(source, self.statement):
            return None
        return finding if all(map(is_rational_function, (fact.value for fact in used))) else None

    def _miscopied(self) -> Finding | None:
        """The response's first equation contradicts the only one in the question."""
        question = self.context.question
        equations = [each for each in question.statements if each.relations]
        if len(equations) != 1 or len(self.facts) != 1 or self.facts[0].unknowns != self.unknowns or self.name:
            return None
        if not _ASKS_TO_SOLVE.search(question.text) or self.cues.opens_case(self.statement):
            return None
        return self._against_known_values("given")

    def _inequality(self) -> Finding:
        before = self._before
        if before is None or before[0].relation not in _ORDERS or self.statement.mood != "asserted":
            return self._new_condition()
        fact, source = before
        chained = len(source.relations) > 1 or len(self.statement.relations) > 1
        direct = self.context.follows_directly(source) and self.cues.says_how(source, self.statement)
        if chained or not direct or fact.unknowns != self.unknowns or not self.cues.derives(source, self.statement):
            return self._new_condition()
        premise, claim = Condition(fact.value, fact.relation), Condition(self.gap, self.relation)
        linear = all(is_rational_function(v) and degree(v) == 1 and len(parts(v)[1].keys() - {()}) == 0 for v in (fact.value, self.gap))
        verdict = entails([premise], claim, self.budget, integers=linear)
        if verdict.outcome is HOLDS:
            return assumed("whole_unknowns") if linear else proved("entailment")
        if verdict.outcome is FAILS and linear and len(self.unknowns) == 1 and not self.link.doubtful:
            note = "this meets the inequality before it, but not this one"
            return Finding("refuted", "entailment", counterexample=verdict.counterexample, note=note)
        return undecided("not_entailed", "it could not be shown to follow from the inequality before it")

    def _new_condition(self) -> Finding:
        before = self._before
        if before and not unknowns(self.rest) and self.link.index > 0 and not self.cues.rejects(self.statement.end):
            return undecided("conflict", "it is false at the values found so far")
        return assumed("condition")

    def _premise(self) -> Finding:
        link, before = self.link, self._before
        if not link.left.names and not link.left.is_value and link.right.is_worded and not link.right.lone_name:
            return undecided("fragment", "a calculation runs into words")
        if link.doubtful and not self.name and link.left.numbers:
            return undecided("fragment", "it may be part of something said in words")
        if before and self.statement.mood == "asserted" and not self.cues.branches(before[1], self.statement):
            fact, source = before
            redefined = self.name and (link.left.is_worded or not link.right.is_value)
            if not unknowns(self.rest) and not redefined and not link.left.is_worded:
                return undecided("conflict", "it contradicts what was said before")
            derived = fact.relation == "=" and not fact.name and self.cues.says_how(source, self.statement)
            if derived and self.unknowns <= fact.unknowns and self.context.follows_directly(source):
                return undecided("not_entailed", "it could not be shown to follow from the equation before it")
        if link.index > 0 and link.left.names and link.right.names and not link.left.is_worded and not link.right.is_worded:
            same = unknowns_of(link.left.value) == unknowns_of(link.right.value)
            if same and not self.context.is_solved_next(self.statement, self.gap):
                return undecided("not_entailed", "the two sides could not be shown equal")
        return assumed("definition" if self.name else "premise")


def _is_expanded(node: Node) -> bool:
    """Whether no sum stands inside a product, power or quotient."""
    side = Side(node)
    return not any(isinstance(part, Sum) and len(part.operands) > 1 for part in side.parts[1:])


def _same_lead(left: Scalar, right: Scalar) -> bool:
    """Polynomials of degree two or more whose highest terms agree are seldom an equation to solve."""
    return degree(left) > 1 and degree(subtract_tops(left, right)) < degree(left)


def subtract_tops(left: Scalar, right: Scalar) -> Scalar:
    first, second = parts(left)[0], parts(right)[0]
    return Formula({m: c for m, c in first.items() if second.get(m) != c}, {(): ONE})


def _expands_to(value: Scalar) -> str:
    text = spell(value)
    return f"the left side is {text}" if len(text) < 200 else "the two sides differ"

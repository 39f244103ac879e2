"""Refutes an equation that is put forward as following from what came before it, and does not."""

from ...grammar.math.nodes import Group, Number, Statement, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    ONE,
    ZERO,
    Scalar,
    UndefinedError,
    atoms,
    degree,
    is_rational_function,
    multiply,
    numerator,
    of_atom,
    unknowns,
)
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, HOLDS, decide
from ..search.entailment import Condition, entails, identical, recheck
from .claims import Claim
from .facts import Fact, solve
from .findings import Finding, Side, assumed, proved, show, undecided
from .shorthand import measures
from .substitution import still_binds

_NOT_SHOWN = "it could not be shown to follow from the equation before it"


def solving(claim: Claim) -> Finding | None:
    if claim.link.index > 0 or claim.statement.continues:
        return _chained_value(claim)
    previous = claim.previous()
    if previous is None:
        return None
    fact, source = previous
    if fact.relation == "=" and not fact.name and (finding := _same_left_side(claim, source)):
        return finding
    if fact.relation != "=" or (unknowns(claim.rest) and not is_rational_function(claim.gap)):
        return None
    if fact.name and fact.name == claim.name:
        if claim.cues.joins(source, claim.statement):
            equation = _equation_with_root(claim, fact)
            return _false_root(claim, equation) if equation else None
        return _rebinding(claim, fact, source)
    if not fact.name and _is_next_line(claim, source):
        return _from_equation(claim, fact, source)
    return _from_system(claim, source)


def _equation_with_root(claim: Claim, binding: Fact) -> Fact | None:
    """For `x = 2 or x = -5`, the equation of which the first value was a root."""
    equation = next((fact for fact in claim.facts if not fact.name and fact.relation == "="), None)
    if equation is None or binding.name is None or binding.number is None or equation.unknowns != claim.unknowns:
        return None
    first_fits = recheck([], Condition(equation.value, "≠"), {binding.name: binding.number}, claim.budget).outcome
    return equation if first_fits is FAILS and degree(equation.value) > 1 and claim.link.right.is_value else None


def _is_next_line(claim: Claim, source: Statement) -> bool:
    certain = not source.doubtful and claim.context.follows_directly(source)
    if not certain or not claim.cues.derives(source, claim.statement):
        return False
    if claim.name or claim.cues.says_how(source, claim.statement) or source.sides[0] == claim.link.left.node:
        return True
    if claim.link.right.units and not measures(claim.link.right):
        return False  # It is the subject of a sentence of its own.
    # With nothing said, a next line is shorter or has another form. If not, the two may be items of a list.
    before = [Side(source.sides[0]), Side(source.sides[-1])]
    are_factors = claim.link.right.value == 0 == claim.context.value(source.sides[-1]) and degree(claim.gap) == 1
    is_shorter = len(claim.link.left.parts) + len(claim.link.right.parts) < sum(len(each.parts) for each in before)
    return not are_factors and (is_shorter or claim.link.left.has(Group) != before[0].has(Group))


def _same_left_side(claim: Claim, source: Statement) -> Finding | None:
    """`xy = 1 - 3`, then `xy = -9`."""
    link, before = claim.link, Side(source.sides[-1])
    if source.sides[0] != link.left.node or before.names or before.is_value or link.right.names:
        return None
    if not link.right.is_value and not claim.cues.works_on_one_equation(source, claim.statement):
        return None
    expected = claim.context.value(before.node)
    if not isinstance(expected, Scalar) or not _is_next_line(claim, source):
        return None
    return claim.compare(expected, link.right, "entailment")


def _chained_value(claim: Claim) -> Finding | None:
    """`y = 2x + 3 = 12`, where x has a value."""
    link, finding = claim.link, claim.at_known_values("substitution")
    if finding is None or finding.status != "refuted":
        return finding
    bindings = [claim.binding(atom) for atom in sorted(claim.unknowns)]
    bound = all(
        fact and fact.name and still_binds(claim, fact, link.right, worded=link.left.is_worded) for fact in bindings
    )
    return finding if bound and not claim.known.overruled and not link.left.units else None


def _rebinding(claim: Claim, fact: Fact, source: Statement) -> Finding | None:
    """`n = 12 + 1`, then `n = 14`."""
    left, right, cues = claim.link.left, claim.link.right, claim.cues
    finding = claim.at_known_values("entailment")
    if finding is None:  # y = 2(x + 1), then y = 2x + 1
        in_letters = not left.is_worded and not right.is_worded
        return _from_equation(claim, fact, source) if in_letters and _is_next_line(claim, source) else None
    if right.is_value and right.value in fact.aliases:
        return assumed("restatement")
    if finding.status != "refuted":
        return finding
    if fact.evaluated:
        return None
    if len(fact.unknowns) > 1:
        certain = right.is_value and not left.is_worded and not claim.known.overruled
        return finding if certain and cues.derives(source, claim.statement) else None
    if claim.context.slipped_since(source) and right.value in claim.context.seen:
        return assumed("carried_slip")
    if right.is_value and not cues.branches(source, claim.statement):
        return finding
    return None if left.is_worded or cues.changes_case(source, claim.statement) else finding


def _from_equation(claim: Claim, fact: Fact, source: Statement) -> Finding | None:
    """`2x = 10`, then `x = 6`."""
    if finding := claim.at_known_values("entailment"):
        alone = len(fact.unknowns) == 1 and fact.unknowns == claim.unknowns
        return finding if alone or finding.status == "proved" else _from_system(claim, source)
    if fact.unknowns != claim.unknowns:
        return None
    if not is_rational_function(fact.value):  # An angle may be in degrees, and a logarithm to another base.
        plain = all(atom.function in (None, "power", "abs") for atom in atoms(fact.value))
        return _false_root(claim, fact) if plain and claim.name and len(claim.unknowns) == 1 else None
    if "i" in claim.unknowns and degree(fact.value) > 1:
        return None
    if len(claim.unknowns) > 1:  # Two such lines may be two equations of a system.
        return _counterexample(claim, fact) if claim.cues.works_on_one_equation(source, claim.statement) else None
    return _false_root(claim, fact) if degree(claim.gap) == 1 else _counterexample(claim, fact)


def _false_root(claim: Claim, fact: Fact) -> Finding | None:
    """A claimed solution that is none."""
    right, budget = claim.link.right, claim.budget
    if claim.link.relation == "≈" or any(number.places > 0 for number in right.numbers):
        return _approximate_root(claim, fact)
    solution = solve(claim.gap, None, budget)
    if solution is None:
        return None
    try:
        residue = substitute(fact.value, solution, budget)
    except UndefinedError as error:
        if not claim.name or claim.link.right.names or claim.cues.rejects(claim.statement.end):
            return assumed("root")  # Clearing a denominator may bring in a root that is then thrown out.
        return Finding("refuted", "entailment", note=f"the equation before it then has {error}")
    if decide(residue, "=", ZERO, budget) is not FAILS:
        return None
    note = f"the sides of the equation before it then differ by {show(residue)}"
    finding = Finding("refuted", "entailment", counterexample=solution, note=note)
    finding.breaks = Condition(fact.value, "=")
    return finding


def _approximate_root(claim: Claim, fact: Fact) -> Finding:
    """`x ≈ 1.41` after `x² = 2`: the polynomial changes sign within the last digit."""
    right, budget = claim.link.right, claim.budget
    allowed = claim.link.relation == "≈" or not claim.context.strict
    if allowed and claim.name and isinstance(right.value, Fraction) and right.is_value:
        unit = Fraction(10) ** -max(each.places for each in right.numbers)
        low, high = [substitute(numerator(fact.value), {claim.name: right.value + by}, budget) for by in (-unit, unit)]
        if decide(multiply(low, high, budget), "<", ZERO, budget) is HOLDS:
            return proved("approximation")
    return undecided("imprecise", "it is not a solution to the precision shown")


def _counterexample(claim: Claim, fact: Fact) -> Finding:
    """Values that meet all that is known, and break the claim."""
    link, budget = claim.link, claim.budget
    before, claimed = Condition(fact.value, "="), Condition(claim.rest, "=")
    written = [part for side in fact.statement.sides for part in walk(side)] if fact.statement else []
    if any(isinstance(part, Number) and part.places > 1 for part in (*written, *link.left.parts, *link.right.parts)):
        return undecided("imprecise", "it does not follow exactly; a coefficient may have been rounded")
    if degree(claim.gap) < degree(fact.value):
        converse = entails([claimed], before, budget).outcome  # A factor was divided out, or a root taken.
        if converse is not FAILS:
            return assumed("root") if converse is HOLDS else undecided("not_entailed", _NOT_SHOWN)
    premises = [each for each in claim.known.conditions if unknowns(each.value) & unknowns(claim.rest)]
    free = (entails(premises, claimed, budget) if premises else identical(claim.rest, budget)).counterexample
    if free is not None:
        solved = {atom: claim.put_in(of_atom(atom)) for atom in claim.unknowns}
        free = {atom: ONE for value in solved.values() for atom in unknowns(value)} | dict(free)
        values = {atom: substitute(value, free, budget) for atom, value in solved.items()}
        if recheck([before], Condition(claim.gap, "="), values, budget).outcome is FAILS:
            return Finding("refuted", "entailment", counterexample=values, note="this meets the equation before it")
    if (
        len(claim.unknowns) == 1
        and degree(fact.value)
        and entails([before], Condition(claim.gap, "≠"), budget).outcome is HOLDS
    ):
        expected, found = [f"{show(numerator(value))} = 0" for value in (fact.value, claim.gap)]
        return Finding("refuted", "entailment", expected, found, note="the two have no solution in common")
    return undecided("not_entailed", _NOT_SHOWN)


def _from_system(claim: Claim, source: Statement) -> Finding | None:
    """`2x = 14` after "adding the equations", where they fix x at 6."""
    finding = claim.at_known_values("entailment")
    if finding is None or finding.status != "refuted":
        return finding
    used = [fact for fact in claim.known.used if fact.statement]
    if not used or claim.known.overruled or claim.link.left.is_worded:
        return None
    if used[0].number is not None and used[0].unknowns == claim.unknowns:
        return None  # Once an unknown is found, a new equation in it begins the next factor or problem.
    if any(fact.flawed or not is_rational_function(fact.value) for fact in used):
        return None
    one_case = not claim.cues.changes_case(used[-1].statement or source, claim.statement)
    just_bound = all(fact.number is not None for fact in used) and len(claim.unknowns) > 1
    concluded = just_bound and claim.cues.concludes(source, claim.statement) and claim.context.follows_directly(source)
    return finding if one_case and (concluded or claim.cues.says_how(source, claim.statement)) else None

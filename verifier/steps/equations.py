"""Judges a link that has unknowns.

If the facts so far entail it, it is proved. If not, it is a new premise, unless the response puts it
forward as following from something: a substitution, the equation before it, or a rewriting.
"""

from collections.abc import Callable
from contextlib import suppress

from ...grammar.math.nodes import Call, Either, Statement, Sum
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    ZERO,
    Scalar,
    UndefinedError,
    UnsupportedError,
    degree,
    is_rational_function,
    is_zero,
    parts,
    proportional,
    unknowns,
)
from ..checker.values.arrays import Array, Members, Value, difference, substitute_value, unknowns_of
from ..checker.values.atom import Atom
from ..checker.values.enclosure import enclose
from ..checker.values.evaluation import Reading
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, FLIPPED, HOLDS, decide
from ..search.entailment import Condition, entails, holds_at, identical, within_reach
from .claims import Claim
from .congruences import judge_congruence
from .context import Context
from .facts import Fact, Knowledge, lone_unknown, solve
from .findings import Finding, Link, assumed, proved, undecided
from .givens import miscopied, miscopied_in_chain
from .inequalities import ORDERS, inequality
from .moves import moved
from .rewriting import goes_on_solving, miswritten, rewriting
from .shorthand import measures
from .solving import solving
from .subjects.identities import vanishes
from .subjects.roots import judge_by_roots
from .subjects.signs import by_signs
from .subjects.terms import judge_terms
from .substitution import of_vectors, substitution
from .two_signs import gap_to, mean_and_spread


def judge_equation(link: Link, context: Context) -> Finding:
    left, right, budget = link.left, link.right, context.scope.budget
    if link.relation in "∈∉⊆":
        return assumed("condition")
    if link.statement.modulus or link.relation in "≡≢∣∤":
        return judge_congruence(link, context)
    if link.index == 0 and link.relation == "=" and link.is_caption:
        return assumed("label")
    name = left.lone_name if link.index == 0 and link.relation == "=" and not link.statement.continues else None
    # A worded name set to a new calculation is the next thing of that name, as often as not.
    is_new = name and ((name.worded and not right.is_value) or not context.facts.about(Atom(name.text)))
    if finding := _by_definition(link, context):
        return finding
    if is_new and name not in right.names and lone_unknown(left.value):
        return assumed("definition")
    if name and name in right.names and name.worded and not link.is_last:
        return assumed("definition")  # stock = stock - 5 = 12 updates a name.
    two_signs = any(isinstance(part, Sum) and {"±", "∓"} & set(part.signs) for part in right.parts)
    if two_signs and isinstance(left.value, Scalar):
        gap = gap_to(left.value, right.value, budget)
    else:
        gap = difference(left.value, right.value, budget) if isinstance(right.value, Scalar) else None
    if gap is None:
        return _of_shapes(link, context)
    claim = Claim(link, gap, context)
    finding = _judge(claim)
    if finding.status == "undecided" or finding.rule in ("premise", "condition", "definition", "whole_unknowns"):
        finding = _in_earnest(moved(claim) or finding, claim)
    if finding.status == "proved" and finding.rule != "identity" and _only_vanish(claim):
        finding = _as_identity(link, gap, context) or finding
    if finding.rule == "premise" or (finding.status == "proved" and _all_vanish(claim.known, claim.unknowns)):
        finding = _one_digit_off(link, context) or finding
    in_units = measures(left) and measures(right) and not context.strict and not left.lone_name
    in_degrees = "°" in left.units + right.units and left.has(Call) and right.has(Call)  # cos(90° - x) = sin x
    if finding.status != "proved" and (left.has(Either) or right.has(Either) or in_units or in_degrees):
        reading = Reading(units=True) if in_units else Reading(other=True)
        first, second = [context.value(side.node, reading) for side in (left, right)]
        other = difference(first, second, budget)
        if other is not None and _judge(Claim(link, other, context)).status == "proved":
            return proved("unit_conversion" if in_units else "other_reading")
    return finding


def _by_definition(link: Link, context: Context) -> Finding | None:
    """For the terms of a sequence, the values of a function by cases, and the roots of a polynomial."""
    atoms = unknowns_of(link.left.value) | unknowns_of(link.right.value)
    has_terms = all(atom.arguments or atom[-1].isdecimal() for atom in atoms)
    if not (has_terms or context.roots[0]) or context.quotes_question(link.statement) or link.relation not in "=≈":
        return None
    if not isinstance(link.right.value, Scalar):
        return None
    gap = difference(link.left.value, link.right.value, context.scope.budget)
    if gap is None or not unknowns(gap):
        return None
    claim = Claim(link, gap, context)
    finding = judge_by_roots(claim) or judge_terms(claim)
    return finding and _in_earnest(finding, claim)


def _only_vanish(claim: Claim) -> bool:
    """Whether the facts leave only zero for its unknowns, though the response has said no such thing."""
    return _all_vanish(claim.known, claim.unknowns) and all(fact.number != ZERO for fact in claim.facts)


def _as_identity(link: Link, gap: Scalar, context: Context) -> Finding | None:
    if link.relation != "=" or not (link.index or link.statement.continues):
        return None
    claim = Claim(link, gap, context)
    finding = rewriting(claim)
    return finding and _in_earnest(finding, claim)


def _all_vanish(known: Knowledge, atoms: frozenset[Atom]) -> bool:
    """Two cases that are taken together often leave only zero, at which a false step holds too."""
    return bool(atoms) and all(known.values.get(atom) == ZERO for atom in atoms)


def _one_digit_off(link: Link, context: Context) -> Finding | None:
    """No equation is one digit off an identity, or off the question's own, by chance, unless it is short."""
    is_long = len(link.left.numbers) + len(link.right.numbers) > 4 and len(link.statement.sides) > 2
    return (miswritten(link, context) if is_long else None) or miscopied_in_chain(link, context)


def _judge(claim: Claim) -> Finding:
    if not claim.unknowns or is_zero(claim.gap):
        return _without_unknowns(claim)
    if claim.relation == "=" and not claim.name and (finding := _without_solving(claim)):
        return _in_earnest(finding, claim)
    if claim.name and not claim.facts:
        return assumed("definition" if claim.relation == "=" else "condition")
    try:
        claim.consult_facts()
    except (UndefinedError, UnsupportedError):
        if claim.name and claim.link.right.names and claim.relation == "=":
            return assumed("definition")  # A formula in letters is for the other cases.
        return _earlier_equation(claim) or undecided("unsupported", "it has no value at the values found so far")
    finding = _restatement(claim) or _entailment(claim)
    if finding is None and claim.relation != "=":
        finding = inequality(claim) if claim.relation in ORDERS else assumed("condition")
    return _in_earnest(finding or next(found for rule in _WHEN_NOT_ENTAILED if (found := rule(claim))), claim)


def _in_earnest(finding: Finding, claim: Claim) -> Finding:
    """A refutation stands only against what is asserted. It names what it rests on, for the burden to test."""
    if finding.status != "refuted":
        return finding
    finding.breaks = finding.breaks or Condition(claim.gap, claim.relation)
    if finding.rule != "identity":
        finding.premises = claim.premises()
    return finding if claim.statement.mood == "asserted" else assumed("supposition")


def _without_solving(claim: Claim) -> Finding | None:
    """The commonest cases need only the numbers that the names were last given."""
    claim.consult_bindings()
    if len(claim.known.values) == len(claim.unknowns):
        with suppress(UndefinedError, UnsupportedError):
            if is_zero(claim.put_in(claim.gap)):
                return proved("substitution")
    return substitution(claim) if claim.link.left.is_worded else None


def _without_unknowns(claim: Claim) -> Finding:
    """The unknowns cancel: `2(x + 1) = 2x + 2`, or `x + 1 = x + 2`."""
    outcome = decide(claim.gap, claim.relation, ZERO, claim.budget)
    if outcome is HOLDS:
        return proved("identity")
    if outcome is FAILS and claim.relation == "=" and (finding := rewriting(claim)):
        return _in_earnest(finding, claim)
    if claim.relation == "=" and goes_on_solving(claim.link, claim.gap, claim.context):
        return assumed("supposition")  # It follows from the equation before it, which is thereby disproved.
    return assumed("premise") if claim.cues.rejects(claim.statement.end) else undecided("conflict", "it can never hold")


def _restatement(claim: Claim) -> Finding | None:
    """A premise said again is still a premise."""
    sides = claim.link.left.node, claim.link.right.node
    for fact in claim.known.used:
        if fact.relation == claim.relation and not fact.computed and fact.unknowns == claim.unknowns:
            sources = (fact.statement,) if fact.statement else claim.context.question.statements
            if any(each.sides == sides and each.relations[0] == claim.link.relation for each in sources):
                return assumed("restatement" if fact.statement else "given")
    return None


def _entailment(claim: Claim) -> Finding | None:
    """Cheapest first: substitution, then a multiple of one fact, then an identity, then z3."""
    link, rest, relation, budget = claim.link, claim.rest, claim.relation, claim.budget
    if decide(rest, relation, ZERO, budget) is HOLDS:
        return proved("entailment" if claim.name or link.right.is_value or link.right.names else "substitution")
    free = unknowns(rest)
    premises = [each for each in claim.known.conditions if unknowns(each.value) & free]
    for premise in premises:
        if ratio := proportional(rest, premise.value):
            implied = FLIPPED[premise.relation] if ratio < 0 else premise.relation
            if implied == relation and (relation == "=" or parts(rest)[1] == parts(premise.value)[1]):
                return proved("entailment")
    if free and not is_rational_function(rest) and relation == "=" and not claim.name:
        holds = vanishes(rest, budget) or identical(rest, budget).outcome is HOLDS
        return proved("identity") if holds else by_signs(claim)
    covered = free <= {atom for each in premises for atom in unknowns(each.value)}
    if not premises or not covered or relation == "≠" or (relation == "=" and all(p.relation != "=" for p in premises)):
        return None
    usable: list[Condition] = []
    for each in premises:
        is_known = any(each.relation == other.relation and parts(each.value) == parts(other.value) for other in usable)
        usable += [each] if len(usable) < 4 and not is_known and within_reach(each.value) else []
    return proved("entailment") if entails(usable, Condition(rest, relation), budget).outcome is HOLDS else None


def _root(claim: Claim) -> Finding | None:
    """One solution of an equation that has several: `x = 4` after `x² = 16`."""
    several = [fact for fact in claim.facts if fact.relation == "=" and _has_several_solutions(fact)]
    solution = solve(claim.gap, claim.name, claim.budget) if several and not _solves_one_case(claim) else None
    others = {atom: value for atom, value in claim.known.values.items() if atom not in claim.unknowns}
    for fact in several:
        if solution and solution.keys() <= fact.unknowns:
            try:
                there = substitute(substitute(fact.value, solution, claim.budget), others, claim.budget)
            except (UndefinedError, UnsupportedError):
                continue
            if decide(there, "=", ZERO, claim.budget) is HOLDS:
                if _is_excluded(solution, claim):
                    return undecided("conflict", "it solves the equation, but a condition rules it out")
                # A number is shown to be a solution, if not the only one; a relation among unknowns is a choice.
                return proved("root") if claim.name and len(fact.unknowns) == 1 else assumed("root")
    return None


def _is_excluded(solution: dict[Atom, Scalar], claim: Claim) -> bool:
    """`So x = -4`, after `x > 0`. A root that is listed among others may be thrown out later."""
    previous = claim.previous()
    if previous is None or previous[0].name or not claim.cues.concludes(previous[1], claim.statement):
        return False
    if any(each.sides[0] == claim.link.left.node for each in claim.context.upcoming(1)):
        return False
    bounds = [fact for fact in claim.facts if fact.relation in ORDERS and fact.unknowns.issubset(solution)]
    return any(holds_at(Condition(each.value, each.relation), solution, claim.budget) is FAILS for each in bounds)


def _solves_one_case(claim: Claim) -> bool:
    """`3x - 1 = 0`, so `x = 2`: the value answers to the line before it, not to an older equation."""
    previous = claim.previous()
    if not claim.name or previous is None or previous[0].name or _has_several_solutions(previous[0]):
        return False
    linear = [fact for fact in claim.facts[:4] if not fact.name and fact.relation == "=" and degree(fact.value) == 1]
    return (
        len(linear) == 1 and linear[0].unknowns == claim.unknowns and claim.cues.says_how(previous[1], claim.statement)
    )


def _has_several_solutions(fact: Fact) -> bool:
    return degree(fact.value) > 1 or not is_rational_function(fact.value)


def _earlier_equation(claim: Claim) -> Finding | None:
    """A new case goes back to an equation from before the values of the last one."""
    earlier = [
        fact for fact in claim.facts if fact.relation == claim.relation == "=" and not fact.name and not fact.flawed
    ]
    again = not claim.name and any(proportional(claim.gap, fact.value) for fact in earlier)
    return assumed("restatement") if again else None


def _premise(claim: Claim) -> Finding:
    """What no other rule speaks for is taken on trust, unless it looks like a step that failed."""
    link, context = claim.link, claim.context
    left, right = link.left, link.right
    if not left.names and not left.is_value and right.is_worded and not right.lone_name:
        return undecided("fragment", "a calculation runs into words")
    if link.doubtful and not claim.name and left.numbers:
        return undecided("fragment", "it may be part of something said in words")
    if trouble := _against_previous(claim):
        return trouble
    if claim.statement.mood == "asserted" and not claim.name and not context.is_used_later(claim.statement, claim.gap):
        if left.is_worded and len(left.numbers) > 1 and not right.names:
            return undecided("fragment", "a calculation with words in it")
        in_letters = not left.is_worded and not right.is_worded and not context.quotes_question(claim.statement)
        if in_letters and unknowns_of(left.value) == unknowns_of(right.value):
            return undecided("not_entailed", "its sides are not equal for all values, and it is never solved")
    return assumed("definition" if claim.name else "premise")


def _solves_for_positive_numbers(claim: Claim, fact: Fact) -> bool:
    """`x = ln 7 / ln a`, after `a^x = 7`. Two trials are no proof, so it is only taken on trust."""
    names, budget = sorted(fact.unknowns), claim.budget
    if any(atom.arguments for atom in names) or is_rational_function(fact.value):
        return False

    def fits(solved_for: Atom, first: int) -> bool:
        values = {atom: Fraction(first + at) for at, atom in enumerate(names) if atom != solved_for}
        with suppress(UndefinedError, UnsupportedError):
            if solution := solve(substitute(claim.gap, values, budget), solved_for, budget):
                bounds = enclose(substitute(substitute(fact.value, values, budget), solution, budget))
                return bounds is not None and bounds[0] <= 0 <= bounds[1]
        return False

    return any(fits(atom, 2) and fits(atom, 5) for atom in names[:4])


def _against_previous(claim: Claim) -> Finding | None:
    link, cues, previous = claim.link, claim.cues, claim.previous()
    if previous is None or claim.statement.mood != "asserted" or cues.branches(previous[1], claim.statement):
        return None
    fact, source = previous
    is_fixed = not unknowns(claim.rest) and not _only_vanish(claim)
    if is_fixed and not link.left.is_worded and not cues.rejects(claim.statement.end):
        earlier_case = claim.name and any(link.right.value in each.aliases for each in claim.facts)
        trial = claim.name and fact.name and not fact.computed and not cues.concludes(source, claim.statement)
        if not (earlier_case or trial or _is_next_case(claim, source) or (claim.name and not link.right.is_value)):
            return undecided("conflict", "it contradicts what was said before")
    derived = fact.relation == "=" and not fact.name and cues.says_how(source, claim.statement)
    if derived and claim.unknowns <= fact.unknowns and claim.context.follows_directly(source) and unknowns(claim.rest):
        if _solves_for_positive_numbers(claim, fact):
            return assumed("condition")
        return undecided("not_entailed", "it could not be shown to follow from the equation before it")
    return None


def _is_next_case(claim: Claim, source: Statement) -> bool:
    """A name that runs through several values takes the next in a new list item, or where nothing leads to it."""
    if claim.link.index or len(claim.unknowns) > 1:
        return False
    if claim.cues.concludes(source, claim.statement) or claim.cues.lists_more(claim.statement.end):
        return claim.cues.lists_more(claim.statement.end)
    count = claim.context.values_of(str(min(claim.unknowns)), besides=claim.statement)
    return count > 1 or (count == 1 and bool(claim.name) and claim.cues.opens_item(source, claim.statement))


def _of_shapes(link: Link, context: Context) -> Finding:
    """A link with a tuple, matrix or set."""
    left, right, budget = link.left.value, link.right.value, context.scope.budget
    if left is None or right is None or link.relation not in "=≠":
        return undecided("unsupported", "the two sides could not be compared")
    known = context.facts.knowledge(context.facts.bearing_on(unknowns_of(left) | unknowns_of(right)))
    values: list[Value] = [substitute_value(side, known.values, budget) for side in (left, right)]
    if decide(values[0], link.relation, values[1], budget) is HOLDS:
        slip = _one_digit_off(link, context) if _all_vanish(known, unknowns_of(left)) else None
        return slip or proved("substitution")
    pairs = [mean_and_spread(value, budget) for value in values]
    if link.relation == "=" and pairs[0] and pairs[1] and all(map(context.equal, pairs[0], pairs[1])):
        return proved("identity")
    if (
        isinstance(left, Members)
        and isinstance(right, Scalar)
        and any(context.equal(each, right) for each in left.entries)
    ):
        return assumed("root")
    names_only = isinstance(left, Array) and all(map(lone_unknown, left.entries))
    if link.left.lone_name or lone_unknown(left) or lone_unknown(right) or names_only or link.relation == "≠":
        return assumed("definition")
    if link.index == 0 and any(map(unknowns_of, values)):
        return assumed("premise")
    finding = of_vectors(link, context) or miswritten(link, context)
    return finding or undecided("unsupported", "the two sides could not be compared")


_WHEN_NOT_ENTAILED: tuple[Callable[[Claim], Finding | None], ...] = (
    _root,
    substitution,
    rewriting,
    solving,
    _earlier_equation,
    miscopied,
    _premise,
)

"""Checks a formula against the same formula with numbers put in: `A + B = 2 + (-89)`."""

from ...grammar.math.nodes import Compound, Name, Node, Number, Ratio, Sum, core, is_closed, rebuilt
from ...grammar.math.rationals import Fraction
from ..checker.values.arrays import Array
from ..checker.values.atom import Atom
from .claims import Claim
from .context import Context
from .facts import Fact
from .findings import Finding, Link, Side, assumed, undecided

Pairs = list[tuple[Name, Node]]


def substitution(claim: Claim) -> Finding | None:
    """Each number must be the value of the name whose place it takes, if that name has one."""
    link = claim.link
    pairs = None if claim.name or link.right.is_value else paired_names(link.left.node, link.right.node)
    if not pairs:
        return _with_another_constant(link.left, link.right) if len(link.left.names) > 2 else None
    finding = assumed("substitution")
    for name, node in pairs:
        used, atom = Side(node), Atom(name.text)
        used.value = claim.context.value(node)
        expected, binding = claim.closed(claim.known.values.get(atom)), claim.binding(atom)
        if expected is None or binding is None or used.value in binding.aliases:
            continue
        compared = claim.compare(expected, used, "substitution")
        if compared.status == "refuted" and still_binds(claim, binding, used, worded=name.worded):
            compared.note = f"the value of {name.text}"
            return compared
        if compared.status != "proved" and not (name.worded and _is_explained(claim, used)):
            finding = undecided("conflict", f"{name.text} had another value before")
    return finding


def of_vectors(link: Link, context: Context) -> Finding | None:
    """`AB = B - A = (4, 1) - (1, 2)`, where not every point has been given its coordinates."""
    left, right, named = link.left, link.right, context.scope.names
    if link.relation != "=" or not any(isinstance(side.value, Array) for side in (left, right)):
        is_mixed = right.value is None and any(isinstance(named.get(name.text), Array) for name in right.names)
        return assumed("definition") if is_mixed and left.lone_name and not right.numbers else None
    pairs: Pairs = []
    if not isinstance(right.value, Array) or not left.names:
        return None
    if not any(name.text in named or context.facts.about(Atom(name.text)) for name in left.names):
        return assumed("substitution")
    if not _pair(left.node, right.node, pairs):
        return None
    agree = all(context.equal(named[name.text], context.value(node)) for name, node in pairs if name.text in named)
    return assumed("substitution") if agree else None


def _with_another_constant(formula: Side, filled: Side) -> Finding | None:
    """`(a - b)^4 + c = (5 - 1)^2 + 3` has the shape of a substitution, and is none."""

    def blank(node: Node) -> Node:
        return Number(node.start, node.end, Fraction(0), "0") if isinstance(node, Number) else node

    if len(filled.parts) < 100 and paired_names(rebuilt(formula.node, blank), rebuilt(filled.node, blank)):
        return undecided("conflict", "a constant of the formula changes as its values are put in")
    return None


def still_binds(claim: Claim, binding: Fact, used: Side, *, worded: bool) -> bool:
    """Whether a name can only mean what it was last bound to. Names get reused for the next thing."""
    if binding.statement is None or claim.cues.changes_case(binding.statement, claim.statement):
        return False
    formula, since = claim.link.left.node, binding.statement.start
    if any(each.start >= since and each.sides[0].node == formula for each in claim.context.judged[-30:]):
        return False  # The formula has had that value put in, and is now used again.
    return (binding.computed and not worded) or not _is_explained(claim, used)


def _is_explained(claim: Claim, used: Side) -> bool:
    """Whether the numbers have a source of their own, in the question or earlier in the response."""
    context = claim.context
    sources = context.question.numbers, context.seen, context.mentioned_before(claim.statement)
    return all(any(number.value in source for source in sources) for number in used.numbers)


def paired_names(formula: Node, filled: Node) -> Pairs | None:
    """Each name of the formula with what stands in its place; None if the two differ in any other way."""
    pairs: Pairs = []
    return pairs if is_closed(filled) and _pair(formula, filled, pairs) else None


def _pair(formula: Node, filled: Node, pairs: Pairs) -> bool:
    pattern, instance = core(formula), core(filled)
    if isinstance(pattern, Name):
        pairs.append((pattern, filled))
        return True
    if not isinstance(pattern, Compound) or not isinstance(instance, Compound):
        return pattern == instance
    if (
        type(pattern) is not type(instance)
        or isinstance(pattern, Ratio)
        or len(pattern.operands) != len(instance.operands)
    ):
        return False
    operands = instance.operands
    if isinstance(pattern, Sum) and isinstance(instance, Sum):
        # With B = -3, A + B may be written A - 3: the sign goes with the number.
        signs = zip(pattern.signs, instance.signs, operands, strict=True)
        operands = tuple(each if a == b else Sum(each.start, each.end, (each,), ("-",)) for a, b, each in signs)
    elif any(getattr(pattern, mark, None) != getattr(instance, mark, None) for mark in ("operators", "function")):
        return False
    return all(_pair(a, b, pairs) for a, b in zip(pattern.operands, operands, strict=True))

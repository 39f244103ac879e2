"""What the geometry tasks share in reading a response: products of vectors, their entries, and the answer."""

import re
from collections.abc import Callable, Iterable

from ....grammar.answers.yes_no import YesNo
from ....grammar.document.spans import blanked
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Call, Listing, Matrix, Name, Node, Number, Product, Ratio, Statement, core, is_value
from ....grammar.math.printer import write
from ....grammar.math.rationals import Fraction
from ...checker.problem import Problem
from ...checker.tasks.exact import ExactProblem
from ...checker.tasks.notation import Space, numbers_of
from ...checker.values.arrays import Array, unknowns_of
from ...checker.values.functions import KNOWN_FUNCTIONS
from ...checker.values.kernel import HOLDS
from ...formal.gold import confirm_gold
from ...steps.exact.proposing import concluded
from ...steps.exact.terms import signed_terms
from ...steps.exact.walker import Walker
from ...steps.exact.work import Obligation, Work
from ...steps.findings import Finding, Link, Side
from ...task import Assessment, Attempt
from .points import Labels, readable

_CROSS = re.compile(r"[×x∧]|\\times")
_DETERMINANT = re.compile(r"\bdet +\Z")
_MEMBERSHIP = re.compile(
    r"(?:∉|∈|\\notin|\\not ?\\in|\\in) *+(?:(?:S|𝕊|\\mathbb\{S\})(?:\^\{[^{}]{1,5}\}|\^\w|[¹²³])?(?![\w(^])"
    r"|(?:\\[a-z]{4,12}\{ ?[Cc]onv ?\}|[Cc]onv) *+(?:\\left|\\[,!])?"
    r"(?:\([^()\n=]{1,400}\)|\\?\{(?:[^{}\n=]|\{[^{}\n]{1,9}\}){1,400}?\\?\}))"
)


def walker_for(attempt: Attempt, problem: ExactProblem, variables: str, size: int = 1) -> Walker:
    """The kernel knows no sets, so `P₂ ∈ S²` and `q ∈ conv(V₁, V₂)` are left to be checked as remarks."""
    confirm_gold(attempt, _yes_or_no(problem))
    attempt.limit_length(len(problem.space.points) * len(problem.space.indexes) * size)
    text = readable(attempt)
    text = blanked(text, [found.span() for found in _MEMBERSHIP.finditer(text)])
    return Walker(text, attempt, problem, Dialect(True, frozenset(variables), vectors=True))


def take_other_meanings(walker: Walker, pattern: str) -> None:
    for name in sorted(walker.names()):
        if re.fullmatch(pattern, name) and (value := walker.problem.value_of(name, other=True)) is not None:
            walker.notation.names[name] = value


def as_geometry(node: Node, walker: Walker) -> Node:
    """`×` between vectors and a determinant under `i j k` are cross products, and `S(P₁)` is a name."""
    match node:
        case Product(operators=("*", "*"), operands=(first, second)) if _CROSS.search(
            walker.text, first.end, second.start
        ):
            if all(isinstance(walker.notation.settled(each), Array) for each in node.operands):
                return Call(node.start, node.end, node.operands, "cross")
        case Call(function="det", operands=(Matrix(columns=3, operands=(Name(text="i"), _, _, *rest)),)) if rest[5:]:
            rows = (Listing(row[0].start, row[-1].end, tuple(row), "()") for row in (rest[:3], rest[3:]))
            return Call(node.start, node.end, tuple(rows), "cross")
        case Ratio(operands=(Name() as label, value)) if isinstance(walker.notation.settled(label), Array):
            return value  # `P₁: 4/9 + ...`
        case Name() if _DETERMINANT.search(walker.text, max(0, node.start - 12), node.start):
            return Call(node.start, node.end, (node,), "det")
        case Call(function=name) if len(name) == 1 and name not in (*KNOWN_FUNCTIONS, *walker.notation.functions):
            if not any(unknowns_of(walker.notation.settled(each)) for each in node.operands):
                return Name(node.start, node.end, write(node))
    return node


def entry_of(vector: Node, at: int, space: Space) -> Node:
    index = Number(vector.end, vector.end, Fraction(space.indexes[at]), str(space.indexes[at]))
    return Call(vector.start, vector.end, (vector, index), "component")


def by_entry(statement: Statement, walker: Walker, coordinates: Labels) -> Statement:
    """ "At index 5, B - A = 3". Each vector stands for its entry."""
    first = walker.term(statement.sides[0]) if statement.relations[:1] == ("=",) else None
    if not first or not first.names or len(vector := numbers_of(first.value)) != len(walker.problem.space.indexes):
        return statement
    values = [walker.term(side).value for side in statement.sides]
    number = next((each for each in values if isinstance(each, Fraction)), None)
    label = coordinates.alone_before(statement.start)
    at = label.place if label else vector.index(number) if number and number in vector else None
    if number is None or at is None or (not number and (vector[at] or not any(vector))):
        return statement
    pairs = zip(statement.sides, values, strict=True)
    sides = (entry_of(side, at, walker.problem.space) if isinstance(value, Array) else side for side, value in pairs)
    return statement.changed(sides=tuple(sides))


def miscopied_operands(link: Link, walker: Walker) -> Finding | None:
    """`B₂ - A₂ = 64 - (-5)` is no substitution of 63 and -6, though it has their difference."""
    named = signed_terms(link.left.node)
    if len(named) != 2 or link.relation != "=" or link.right.names or not all(Side(n).lone_name for _, n in named):
        return None
    first, second = (numbers_of(value := walker.notation.settled(node)) or (value,) for _, node in named)
    inner = core(link.right.node)
    written = inner.operands if isinstance(inner, Listing | Matrix) else (inner,)
    for a, b, entry in zip(first, second, written, strict=False) if walker.outcome(link) is HOLDS else ():
        terms, givens = signed_terms(entry), tuple(each for each in (a, b) if isinstance(each, Fraction))
        sizes = [abs(size) for _, node in terms if is_value(node) and (size := walker.number(node)) is not None]
        # `10 - (-9)` has the sizes of `9 - (-10)`, and is not that sum put another way.
        taken = walker.number(terms[-1][1]) if terms[-1][0] < 0 and named[-1][0] < 0 else None
        is_exchanged = taken is not None and taken < 0 and taken != b
        if len(terms) == len(sizes) == len(givens) == 2 and (sorted(sizes) != sorted(map(abs, givens)) or is_exchanged):
            return Finding("refuted", "given", Array(givens), write(entry))
    return None


def assessment(
    walker: Walker, form: YesNo, problem: Callable[[], Problem], search: Callable[[Work], Iterable[Obligation]]
) -> Assessment:
    answer, gold = walker.attempt.stated(form), _yes_or_no(walker.problem)
    said = {each.text for each in answer.mentions} if answer else set()
    stated = said.pop() if said in ({"yes"}, {"no"}) else None
    return concluded(walker, answer, problem, search, stated=stated, correct=stated == gold, gold=gold)


def _yes_or_no(problem: ExactProblem) -> str:
    return "yes" if problem.answer else "no"

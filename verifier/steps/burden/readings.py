"""Whether a false link is true in another reading that the question and its notation allow."""

import re
from collections.abc import Iterator

from ....grammar.math.derivation import expression_in
from ....grammar.math.dialect import FREE_FORM
from ....grammar.math.nodes import (
    OWN_OPERATORS,
    Call,
    Compound,
    Group,
    Node,
    Percent,
    Power,
    Product,
    Sum,
    core,
    is_closed,
    is_value,
)
from ....grammar.math.rationals import Fraction
from ....grammar.math.units import measure_of
from ...checker.values.algebra import Formula, Scalar, atoms, divide, multiply, unknowns
from ...checker.values.arrays import Array, Members
from ...checker.values.budget import bits
from ...checker.values.enclosure import enclose
from ...checker.values.evaluation import Reading, evaluate
from ...checker.values.functions import IMAGINARY, PI, apply
from ...checker.values.kernel import HOLDS, congruent
from ..clocks import tells_time
from ..context import Context
from ..findings import Finding, Link, Side, undecided
from ..shorthand import division_of, in_terms_of, may_be_rounded, measures, shown, within
from ..subjects.dots import has_dots, terms_shown
from .charge import Charge

_BASE_WORDS = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_BASE_NAMES = {"binary": 2, "ternary": 3, "octal": 8, "hex": 16} | {
    name: base for base, name in enumerate(_BASE_WORDS.split(), 2)
}
# These are looked for in a whole response. A test of the first letter makes that several times as quick.
_BASE = re.compile(
    rf"(?=[bhot\d])(?:\bbase[- $\\(]*(\d\d?|{_BASE_WORDS.replace(' ', '|')})\b"
    r"|\b(binary|ternary|octal|hex)(?:adecimal)?\b|\d_\{?(\d{1,2})\b|(\d{1,2}) ?进制)",
    re.IGNORECASE,
)
_MODULUS = re.compile(
    r"(?=[cfglmoruz{ℤ𝔽模])(?:"
    r"(?:mod(?:ul[ou]s?)?|模|remainders?[^.]{0,80}? (?:divided|division) by|\bGF|(?-i:\bZ|\{[ZF]\})[_/]|[ℤ𝔽][_/]?)"
    r"[\s{}$\\(]*(\d{1,9})|\b(?:units?|ones|last|final) (two |three |)digit|\bcarry\b)",
    re.IGNORECASE,
)
_OWN_MEANING = re.compile(
    r"\b(?:xor|bitwise|nim|concatenat\w+|permutation group|cycle notation|boolean|tropical|finite field"
    r"|field (?:with|of) \S+ elements|clock arithmetic|hour clock)\b",
    re.IGNORECASE,
)
_DEFINES = re.compile(
    r"\b(?:let|symbol|notation|where) ([^.,=]{1,25}?) (?:denotes?|be|is the|means?|stands?|represents?)\b"
    r"|\b(?:define|let(?= \W*[a-z] ?[*×^] ?[a-z] ?=)) ([^.,]{1,25}?)(?:=| to | as | by )"
    r"|(?<![\w}])(π|\\pi)\W{0,3}(?:=|≈|\\approx|as|to be)\W{0,3}[23]|\d\W* for \W*(π|\\pi)",
    re.IGNORECASE,
)
_NOTATION = re.compile(r"[+*×^!|[<π]|\\pi|(?<![\w}^_])\\?\{")
_WHOLE_PART = re.compile(
    r"floor|⌊|greatest integer|integer (?:part|division)|quotient|remainder|//|取整", re.IGNORECASE
)
_OPENS_CODE = re.compile(r"```(?!json|latex|math|text|markdown)(?:\w|\n\S)")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=[\w²³)]) \([\w.]+\)", ""),  # 5² (25) glosses a value.
        (r"(?:\\left)?\[([^][]*?)(?:\\right)?\]", r"floor(\1)"),
        (r"(log|ln|sqrt|√) ?([\d.]+ ?/ ?[\d.]+)", r"\1(\2)"),
        (r"(?i)\A(half of|twice|sqrt|√|square root of) ?(.+)", r"\1 (\2)"),
        (r"\\?log(?!_)", "log_2 "),
        (r"\A([^/]+)/([^/]+)\Z", r"(\1)/(\2)"),
        (r"\A([^/]+/[^/]+)/([^/]+/[^/]+)\Z", r"(\1)/(\2)"),
        (r"\^(\d+[-+/]\d+)", r"^(\1)"),
        (r"(ln|log(?:_\d+ |_\{\d+\})?) ?(\d+ ?(?:\\cdot|\\times|[·×*]) ?\d+)", r"\1(\2)"),
        (r"(\d) ?(\\d?frac)", r"\1 * \2"),
        (r"([\d.]+%) off\b", r"(1 - \1)"),
        (r"\A(\d+)[-–](\d+)\Z", r"\2 - \1 + 1"),  # 10-99 are 90 numbers.
    )
]
_LONGEST_PROGRAM = 4000
_CONVERSIONS = (60, 100, 1000, 1024, 3600, 10**4, 10**6, 10**9)
_CLOSE = Fraction(1, 100)


def in_another_reading(charge: Charge) -> Finding | None:
    link, context = charge.finding.compared or charge.link, charge.context
    if tells_time(link):
        return None
    if any(isinstance(part, Call) and part.function == "clock" for part in link.left.parts + link.right.parts):
        return undecided("unsupported", "it may be a time of day or a ratio")
    if _is_imprecise(link, charge):
        return undecided("imprecise", "close, but not to the precision shown; a number may have been rounded")
    if (context.question.defines_an_operator and link.left.has(Product)) or _has_own_meaning(charge):
        return undecided("other_arithmetic", "the text gives an operation a meaning of its own")
    if _true_in_a_base(link, charge) or _true_in_a_modulus(link, charge):
        return undecided("other_arithmetic", "it may hold in a base or modulus that the text mentions")
    if _changes_kind(link.left, link.right, charge) or _adds_unlike_things(link, charge):
        return undecided("fragment", "the sides count different things")
    if _has_several_values(link, context) or _is_ambiguous(charge) or _has_no_clear_extent(charge):
        return undecided("unsupported", "its notation has another reading")
    return None


def _has_own_meaning(charge: Charge) -> bool:
    """Whether the text names an unusual arithmetic, or defines a symbol that the link uses: "let |n| denote"."""
    defined = {symbol for groups in charge.nearby(_DEFINES) for symbol in _NOTATION.findall("".join(groups))}
    used = _NOTATION.findall(charge.text, charge.start, charge.end) if not charge.has_unknowns else []
    functions = {part.function for part in charge.left.parts + charge.right.parts if isinstance(part, Call)}
    if any(
        each.function in functions and each.function in charge.context.scope.functions for each in charge.context.cases
    ):
        return True  # Its formula is given for some values only.
    return not defined.isdisjoint(used) or bool(charge.nearby(_OWN_MEANING))


def _is_imprecise(link: Link, charge: Charge) -> bool:
    context, left, right = charge.context, link.left, link.right
    if link.relation not in "=≈":
        return False
    if link.relation == "≈" and not left.is_value and not right.is_value:
        return not _is_of_another_order(left, right)
    sources = [Side(side) for fact in charge.finding.premises if fact.statement for side in fact.statement.sides]
    if any(number.unfinished for side in sources for number in side.numbers):
        return True
    return _is_nearly(link, context) or (not context.strict and may_be_rounded(link, context))


def _is_of_another_order(left: Side, right: Side) -> bool:
    """`0.764^34 ≈ 1.928 × 10^-7`: digits are given, and not even the power of ten is right."""
    is_scientific = [number.places > 0 for number in right.numbers] == [True, False, False] and right.numbers[
        1
    ].value == 10
    bounds = enclose(left.value) if is_scientific and isinstance(left.value, Scalar) else None
    return (
        bounds is not None and isinstance(right.value, Fraction) and not bounds[0] / 10 < right.value < bounds[0] * 10
    )


def _slack(link: Link, context: Context) -> Fraction:
    """The share of its value by which a calculation moves, if each decimal in it is off by two in its last place."""
    left, total = link.left, Fraction(0)
    decimals = [number for number in left.numbers if number.places > 0]
    if not isinstance(left.value, Fraction) or not left.value or len(decimals) > 10 or not link.right.is_value:
        return _CLOSE
    for number in decimals:
        scope = context.scope.with_rounded({number.value: number.value + 2 * Fraction(10) ** -number.places})
        moved = evaluate(left.node, scope, Reading(unrounded=True))
        total += abs(moved / left.value - 1) if isinstance(moved, Fraction) else _CLOSE
    written = shown(link.right)
    last = Fraction(10) ** -written[1].places / abs(left.value) if written else _CLOSE
    return min(_CLOSE, max(_CLOSE / 4, total + 2 * last)) if decimals and written and written[1].places > 1 else _CLOSE


def _is_nearly(link: Link, context: Context) -> bool:
    """Within 1%, where the calculation had irrational or rounded inputs."""
    left, right = link.left, link.right
    if not isinstance(left.value, Scalar) or not isinstance(right.value, Scalar):
        return False
    irrational = isinstance(left.value, Formula) or isinstance(right.value, Formula)
    decimals = [number for number in left.numbers + right.numbers if number.places > 0]
    operands = left.numbers if right.is_value else decimals
    inputs = [n for n in operands if n.places > 1 and n.value not in context.question.numbers]
    rounded = any(n.unfinished or n.value in context.scope.rounded or n.places > 2 for n in inputs)
    rounded = rounded or any(number.text.endswith(("33", "67", "66", "3.14")) for number in inputs)
    converted = left.is_value and len({each.size for each in measures(left) + measures(right)}) > 1
    drops_pi = atoms(PI) <= atoms(left.value) - atoms(right.value)  # It may be taken as 22/7.
    if not (link.relation == "≈" or ((irrational or converted) and decimals) or rounded or drops_pi):
        return False
    written = shown(right)
    values = in_terms_of(left, right, context, loosely=True) if written else [left.value]
    bounds = enclose(written[0] if written else right.value)
    exact_inputs = not irrational and not rounded and written is not None and not converted and not shown(left)
    if bounds is None or (exact_inputs and written and written[1].places > 0 and not inputs):
        return False
    margin = abs(bounds[0]) * _slack(link, context)
    return any(within(value, bounds[0], margin, margin) for value in values)


def _true_in_a_base(link: Link, charge: Charge) -> bool:
    """Whether the link holds with the numerals of one side, or of both, read in a base that the text names."""
    if link.relation != "=" or not isinstance(link.left.value, Fraction) or not isinstance(link.right.value, Fraction):
        return False
    numerals = [number for number in link.left.numbers + link.right.numbers if number.text.replace(".", "").isdecimal()]
    context, has_decimals = charge.context, any(number.places for number in numerals)
    names = {"".join(groups).lower() for groups in (charge.nearby(_BASE) if has_decimals else context.found(_BASE))}
    for base in {_BASE_NAMES.get(name) or int(name) for name in names}.intersection(range(2, 37)) - {10}:
        if has_decimals:
            return True
        readable = [number for number in numerals if int(max(number.text)) < base and len(number.text) < 600]
        scope = context.scope.with_rounded({number.value: Fraction(int(number.text, base)) for number in readable})
        lefts, rights = (
            {side.value, evaluate(side.node, scope, Reading(unrounded=True))} for side in (link.left, link.right)
        )
        if not lefts.isdisjoint(rights):
            return True
    return False


def _true_in_a_modulus(link: Link, charge: Charge) -> bool:
    """A modulus that is named anywhere may reduce a result. One that is named nearby may bear on any step."""
    left, right = link.left.value, link.right.value
    if link.relation != "=" or link.statement.modulus:
        return False
    nearby = charge.nearby(_MODULUS)
    if (
        not isinstance(left, Fraction)
        or not isinstance(right, Fraction)
        or (charge.has_unknowns and left.denominator > 1)
    ):
        return charge.has_unknowns and len(link.statement.sides) < 3 and any(digits for digits, _ in nearby)
    for named in set(charge.context.found(_MODULUS)):
        modulus = Fraction(int(named[0] or {"two ": 100, "three ": 1000}.get(named[1], 10)))
        reduces = link.right.is_value and abs(right) < modulus
        if (
            modulus > 1
            and (reduces or (named in nearby and abs(right) < abs(left) and (named[0] or named[1])))
            and congruent(left, right, modulus) is HOLDS
        ):
            return True
    return False


def _changes_kind(left: Side, right: Side, charge: Charge) -> bool:
    """`2 GB + 512 MB = 2.5 GB` and `500 g × 4 m/s² = 2 N`, where a unit that is not known may hide a factor."""
    units = {*left.units, *right.units}
    unknown = [unit for unit in units if measure_of(unit) is None]
    if left.is_value or not right.is_value or not left.units or len(units) < 2 or not (unknown or len(units) > 2):
        return False
    if isinstance(core(left.node), Sum):
        is_priced = len(left.units) == len(left.numbers) and not measures(left) and bool(measures(right))
        return is_priced or (bool(unknown) and not charge.looks_like_a_slip and not charge.true_value_recurs)
    if not isinstance(left.value, Fraction) or not isinstance(right.value, Fraction) or not left.value * right.value:
        return False
    factor = max(left.value / right.value, right.value / left.value)
    is_physical = "$" not in units and (bool(measures(left)) or any(len(unit) < 4 for unit in unknown))
    return is_physical and not set(right.units) <= set(left.units) and factor in _CONVERSIONS


def _adds_unlike_things(link: Link, charge: Charge) -> bool:
    """`2 + (45/60) hours`, whose unit covers the sum; `70 + 3 lamps = 190`; `50% more than $60`."""
    for side, other in ((link.left, link.right), (link.right, link.left)):
        total = core(side.node)
        if not isinstance(total, Sum) or len(side.units) != 1 or not isinstance(side.value, Fraction):
            continue
        measure, amounts = measure_of(side.units[0]), [Side(each) for each in total.operands]
        if measure and side.value * measure.size == charge.context.value(other.node, Reading(units=True)):
            return True
        if amounts[0].has(Percent) and not amounts[-1].has(Percent) and not other.has(Percent):
            return True
        if measure is None and not other.units and not charge.looks_like_a_slip and not charge.true_value_recurs:
            return len(amounts) > 1
    return False


def _has_several_values(link: Link, context: Context) -> bool:
    """Signs that are chosen separately, a direction that is scaled, or an angle."""
    left, right, budget = link.left.value, link.right.value, context.scope.budget
    if isinstance(left, Members) or isinstance(right, Members):
        return sum(sign in "±∓" for part in link.left.parts if isinstance(part, Sum) for sign in part.signs) > 1
    if isinstance(left, Array) and isinstance(right, Array) and left.is_vector and left.fits(right):
        pairs = [pair for pair in zip(left.entries, right.entries, strict=True) if any(pair)]
        scales = [divide(a, b, budget) if a and b else None for a, b in pairs]
        is_simple = len(scales) > 1 and isinstance(scales[0], Fraction) and bits(scales[0]) < 8
        return is_simple and all(context.equal(scales[0], each) for each in scales)
    if not isinstance(left, Scalar) or not isinstance(right, Scalar):
        return False
    if unknowns(left) or unknowns(right):
        return False
    if isinstance(raised := core(link.left.node), Power) and atoms(IMAGINARY) <= atoms(right) - atoms(left):
        exponent = context.value(raised.operands[1])
        return isinstance(exponent, Fraction) and exponent.denominator > 1  # Another of its roots.
    angle = multiply(right, divide(PI, Fraction(180), budget), budget)
    call = core(link.left.node)
    if isinstance(call, Call) and call.function.startswith("arc"):
        images = [apply(call.function[3:], (each,), budget) for each in (right, angle)]
        return any(context.equal(context.value(call.operands[0]), image) for image in images)
    return context.equal(left, angle) or context.equal(multiply(left, divide(PI, Fraction(180), budget), budget), right)


def _has_no_clear_extent(charge: Charge) -> bool:
    """Dots after only two terms, a bar that may not reach back over a constant, or an operator with no precedence."""
    for side in (charge.left, charge.right):
        for part in [each for each in side.parts if isinstance(each, Compound)]:
            first, function = part.operands[:1], getattr(part, "function", "")
            if has_dots(part) and terms_shown(part) < 3:
                return not charge.looks_like_a_slip and not charge.has_unknowns
            if function == "at" and is_closed(first[0].operands[0] if isinstance(first[0], Sum) else first[0]):
                return is_closed(first[0]) or "[" not in charge.text[part.start : first[0].start]
            if function and function in OWN_OPERATORS:
                is_bare = [
                    isinstance(each, Compound) and not isinstance(each, Group) and not is_value(each)
                    for each in part.operands
                ]
                if any(is_bare) or (isinstance(side.node, Sum | Product) and part in side.node.operands):
                    return True
    return False


def _is_ambiguous(charge: Charge) -> bool:
    """Notation that plain text leaves open."""
    text, context, left, right = charge.text, charge.context, charge.left, charge.right
    written = text[charge.start : charge.end]
    if (
        re.search(r"\S!=|==", written) or charge.has_unknowns
    ):  # 2!=2; a name such as q0 within a product; a line of code
        return bool(re.search(r"\S!=|(?<![\\a-z])[a-z]{2,3}\d", written) or _is_in_code(text, charge.start))
    if charge.link.relation != "=" or re.search(r"\b[fgh]\^", written):  # f²(3) may be f(f(3)).
        return charge.link.relation == "="
    is_lone = left.value == PI or left.lone_name or (left.is_value and re.match(r"[([{]|\\(?:left|\{)", written))
    if charge.is_first and (is_lone or ("e" in [name.text for name in left.names] and not right.names)):
        return bool(is_lone) or not left.has(Call)  # π = 3, [3.7] = 3, and e as an eccentricity.
    if charge.sentence.is_foreign() and any(
        number.places == 3 or "," in number.text for number in left.numbers + right.numbers
    ):
        return True
    division = division_of(left.node, context)
    is_bare = charge.is_first and charge.is_last and not left.units + right.units and len(right.written()) < 3
    if (
        division
        and right.value == division[0] // division[1]
        and (is_bare or charge.is_thinking or context.found(_WHOLE_PART))
    ):
        return True
    return any(
        context.equal(context.value(reading), other.value)
        for side, other in ((left, right), (right, left))
        if 0 < side.node.end - side.node.start < 200
        for reading in _rereadings(side, charge)
    )


def _is_in_code(text: str, start: int) -> bool:
    fence = text.rfind("```", max(0, start - _LONGEST_PROGRAM), start)
    return fence >= 0 and _OPENS_CODE.match(text, fence) is not None


def _rereadings(side: Side, charge: Charge) -> Iterator[Node]:
    """Each is made by writing the side out in full, and reading that."""
    text, start, end = charge.text, side.node.start, side.node.end
    written = text[start:end]
    spellings = {pattern.sub(replacement, written) for pattern, replacement in _RESPELLINGS}
    if side is charge.left and charge.is_first:
        before = text[max(0, start - 20) : start]
        if divided := re.search(r"(\d+) ?: ?\Z", before):
            spellings.add(f"{divided[1]} / {written}")
        if written[0] in "-−–":  # It may go on from a running total, or follow a bullet that is a minus too.
            total = charge.context.value_before(charge.statement)
            spellings |= {f"{total} {written}"} if isinstance(total, Fraction) and bits(total) < 100 else set()
            spellings |= {f"-({written})"} if before.rstrip(" ").endswith("-") else set()
    for spelling in sorted(spellings - {written}):
        if node := expression_in(spelling, (0, len(spelling)), FREE_FORM):
            yield node

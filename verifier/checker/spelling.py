"""Whether a term is what the page's tokens spell. Each token that it accounts for is covered."""

import re
import unicodedata
from typing import Final

from ...grammar.math.nodes import (
    Call,
    Compound,
    Either,
    Listing,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quantity,
    Quotient,
    Sum,
)
from .page import Page
from .proof import Line
from .scan import MARK, NUMBER, RELATION, SIGN, WORD, Token, value_of
from .words import COMPARISONS, COPULAS, NEGATIONS, OPERATIONS, RESULTS

_SIGNS: Final = {"negative": "<", "positive": ">", "nonnegative": "≥"}
_NO_DIGIT: Final = re.compile(r"\\[hv]?phantom\{[^{}]*\}|[^\d.]")
_SAID: Final = OPERATIONS | {"mean": "+", "average": "+", "out": "/", "per": "/", "into": "/", "among": "/"}
_CALCULUS: Final = {"∫": ("∫", "\\int", "integral", "antiderivative"), "′": ("derivative",)}
_SAID_OF_CALLS: Final = {"root": "root", "binomial": "binomial", "measures": "+", "cross": "*"}


def is_spelled(node: Node, page: Page) -> bool:
    """A node with an empty span is implicit, and is left to the line's rule."""
    if node.start == node.end or type(node) is Previous:
        return True
    if isinstance(node, Number):
        return _numeral(node, page)
    if isinstance(node, Name):
        return _name(node, page)
    if not isinstance(node, Compound):
        return False
    if isinstance(node, Either):
        return is_spelled(node.operands[0], page) or is_spelled(node.operands[1], page)
    if isinstance(node, Call) and node.function == "clock":
        numerals = page.numerals(node.start, node.end)
        page.cover(node.start, node.end)
        return [each.value for each in numerals] == [getattr(each, "value", None) for each in node.operands]
    # The 2 of a square root and the count of an average are said by a sign or a word.
    written = [each for each in node.operands if not _is_said(each, node, page)]
    return all(is_spelled(each, page) for each in written) and _has_its_operators(node, written, page)


def _is_said(part: Node, whole: Compound, page: Page) -> bool:
    if not isinstance(part, Number) or page.numerals(part.start, part.end):
        return False
    said = [token.text for token in page.within(part.start, part.end)][:1]
    if said in (["average"], ["mean"]) and isinstance(whole.operands[0], Sum):
        return part.value == len(whole.operands[0].operands)
    is_third = said == ["cubed"] or page.text.startswith("∛", part.start)
    return said in (["root"], ["sqrt"], ["square"], ["squared"], ["cubed"]) and part.value == (3 if is_third else 2)


def _numeral(node: Number, page: Page) -> bool:
    text, numerals = page.text, page.numerals(node.start, node.end)
    if not numerals and not node.value and _sign_said(node, page):
        return True
    if not (len(numerals) == 1 and numerals[0].end <= node.end and numerals[0].value == node.value):
        # The scanner may have grouped the digits in another way: 1,234 or 2 1/2.
        written = text[node.start : node.end]
        edges = text[max(0, node.start - 1) : node.start] + text[node.end : node.end + 1]
        is_cut = any(map(str.isdecimal, edges)) and written[0].isdecimal() and written[-1].isdecimal()
        is_cut &= not re.search(r"log_\d?\Z", text[max(0, node.start - 5) : node.start])  # \log_28
        if is_cut or _NO_DIGIT.sub("", written) != _NO_DIGIT.sub("", node.text) or not _has_value(node):
            return False
        if not node.text[0].isdecimal() and node.text.lower() not in written.lower():
            return False
    page.cover(node.start, node.end)
    return True


def _has_value(node: Number) -> bool:
    try:
        return value_of(node.text) == node.value
    except ValueError:
        return False


def _sign_said(node: Node, page: Page) -> str | None:
    """The relation to 0 that a word such as "negative" says."""
    return _SIGNS.get(page.text[node.start : node.end].lower().replace("-", "")[-11:].rpartition(" ")[2])


def _name(node: Name, page: Page) -> bool:
    """The numerals of a name in words are left to be accounted for as prose."""
    tokens = page.within(node.start, node.end)
    if any(token.kind == RELATION for token in tokens):
        return "_{" in page.text[node.start : node.end]
    if not node.worded and _index(page.text[node.start : node.end]) not in ("", _index(node.text)):
        return False
    if not node.worded and not any(token.kind == SIGN for token in tokens):
        page.cover(node.start, node.end)
    return True


def _index(name: str) -> str:
    return "".join([str(unicodedata.digit(each)) for each in name if each.isdigit()])


def _has_its_operators(node: Compound, operands: list[Node], page: Page) -> bool:
    if isinstance(node, (Sum, Product)):
        marks = node.signs if isinstance(node, Sum) else node.operators
        return _binds_tighter(node, page) and _chain(node, operands, marks, page)
    if isinstance(node, (Quotient, Power)):
        first, last = node.operands
        if isinstance(node, Quotient) and _take("frac", node.start, first.start, page):
            return True
        sign = "/" if isinstance(node, Quotient) else "^"
        is_python = sign == "^" and page.text[first.end : last.start].strip() == "**"
        if sign == "^" and isinstance(first, Call) and page.text.endswith("**", 0, last.start):  # sin(x)**2
            page.cover(last.start - 2, last.start)
            return True
        if is_python:
            page.cover(first.end, last.start)
        said = is_python or len(operands) == 1 or _between(sign, first.end, last.start + 1, page)
        return (said and _binds_tighter(node, page)) or (
            isinstance(first, Call) and _take(sign, first.start, first.end, page)
        )
    if isinstance(node, Percent):
        end = node.operands[0].end
        return _take("%", end, node.end, page) or page.text[end : node.end].strip().startswith(("per", "pct"))
    if isinstance(node, Quantity):
        _take_unit(node.operands[0].end, node.end, page)
        following = page.after(node.end, 2) if COMPARISONS.get(node.unit) in ("<", ">") else []
        return not any(token.kind == NUMBER for token in following)  # "25 exceeds 87" has no unit.
    elif isinstance(node, Listing) and page.text[node.start] + page.text[node.end - 1] == "<>":
        page.cover(node.start, node.start + 1)
        page.cover(node.end - 1, node.end)
    elif isinstance(node, Call) and node.function in ("sum", "prod") and operands:
        page.cover(node.start, operands[-1].start)  # Its bounds.
    elif isinstance(node, Call) and node.function in ("∫", "′"):
        _take("*", node.operands[0].end, node.end, page)
        if len(node.operands) > 2:
            _take("^", node.start, node.operands[0].start, page)
        is_primed = node.function == "′" and page.text[node.end - 2 : node.end] in (")'", ")′")
        return is_primed or page.text.startswith(_CALCULUS[node.function], node.start)
    elif isinstance(node, Call) and node.function == "at":
        body, _, lower, upper = node.operands
        is_marked = re.search(r"(?:[]|]|vert)(?:_|\Z)", page.text[body.end : lower.start]) is not None
        return is_marked and _take("^", lower.end, upper.start + 1, page)
    elif isinstance(node, Call) and node.function.startswith("d/d"):
        _take("frac" if page.text.startswith("\\", node.start) else "/", node.start, node.end + 2, page)
    elif isinstance(node, Call):
        _take(_SAID_OF_CALLS.get(node.function, ""), node.start, node.end, page)
    return True


def _take_unit(start: int, end: int, page: Page) -> None:
    """The bar of miles/hour, and the 2 of cm^2."""
    tokens = page.within(start, end)
    for at, token in enumerate(tokens):
        is_power = at > 0 and tokens[at - 1].text == "^" and token.text in ("2", "3", "²", "³")
        if is_power or token.text in ("/", "^", "frac"):
            page.cover(token.start, max(token.end, token.start + 1))


def _binds_tighter(node: Compound, page: Page) -> bool:
    """A sum within a product, a power or a difference needs its brackets."""
    for at, operand in enumerate(node.operands):
        is_loose = isinstance(operand, Sum) and len(operand.operands) > 1
        is_loose |= isinstance(node, Power) and isinstance(operand, Product)
        is_first = isinstance(node, Sum) and (node.signs[at] == "+")
        opening = page.text[operand.start : operand.start + 1]
        is_spoken = page.within(operand.start, operand.start + 1)[:1]
        if is_loose and not is_first and opening != "{" and not (is_spoken and is_spoken[0].text in _SAID):
            return False
    return True


def _chain(node: Compound, operands: list[Node], marks: tuple[str, ...], page: Page) -> bool:
    said = [token.text for token in page.within(node.start, min([each.start for each in operands]))]
    if len(operands) == 2 and operands[0].start > operands[1].start:  # "subtract 3 from 10", "3 less than 10"
        said += [token.text for token in page.within(operands[1].end, operands[0].start)]
        return marks[1] in map(_SAID.get, said) or "|" in said
    end = node.start
    for at, operand in enumerate(operands):
        mark, start, end = marks[at], end, operand.end
        if at == 0:
            is_bare = mark == "+" and all(token.kind != SIGN for token in page.within(start, operand.start))
            if isinstance(node, Sum) and not is_bare and not _between(mark, start, operand.start, page):
                return False
        elif not _between(mark, start, operand.start, page) and mark not in map(_SAID.get, said):
            gap = page.within(start, operand.start)
            is_laid_out = any(token.text in "|\n" for token in gap)
            others = [token for token in gap if token.kind == SIGN or _SAID.get(token.text, "*") != "*"]
            is_juxtaposed = mark == "*" and not others
            if not (is_laid_out or is_juxtaposed or type(operands[at - 1]) is Previous):
                return False
    return True


def _take(sign: str, start: int, end: int, page: Page) -> bool:
    found = [token for token in page.within(start, end) if token.kind == SIGN and token.text == sign]
    token = next((each for each in found if not page.is_covered(each)), found[0] if found else None)
    if token:
        page.cover(token.start, max(token.end, token.start + 1))
    return token is not None


def _between(sign: str, start: int, end: int, page: Page) -> bool:
    if _take("±" if sign == "∓" else sign, start, end, page):
        return True
    return any(token.kind == WORD and _SAID.get(token.text) == sign for token in page.within(start, end))


def relation_of(line: Line, page: Page) -> str | None:
    """The relation that stands between a line's sides, which is then covered. None where they are not side by side."""
    left, right = line.terms
    if left.start < right.start < left.end and (before := page.before(right.start, 1)) and before[0].kind == RELATION:
        page.cover(before[0].start, before[0].end)  # It stands beside the middle row of a matrix.
        return before[0].text
    if left.start == left.end or right.start < left.end:
        return None
    gap = _without_asides(page.within(left.end, right.start), page)
    if sign := _sign_said(right, page):
        return sign if NEGATIONS.isdisjoint([token.text for token in gap]) else _NEGATED[sign]
    relations = [token for token in gap if token.kind == RELATION]
    if len(relations) != 1:
        return None if relations else _relation_in_words(gap)
    at = gap.index(relations[0])
    own_line = gap[max([0, *[index + 1 for index in range(at) if gap[index].text == "\n"]]) :]
    if any(token.kind == NUMBER or (token.kind == SIGN and token.text not in "-*") for token in own_line):
        return None
    page.cover(relations[0].start, relations[0].end)
    is_negated = page.text[left.end : relations[0].start].rstrip().endswith("\\not")
    return _NEGATED.get(relations[0].text) if is_negated else relations[0].text.replace("≟", "=")


_NEGATED: Final = {"=": "≠", "<": "≥", ">": "≤", "≤": ">", "≥": "<"}


def _without_asides(gap: list[Token], page: Page) -> list[Token]:
    """What stands in brackets, or in a calculator note, has lines of its own."""
    if len(gap) < 3:
        return gap
    start = gap[0].start
    asides = [found.span() for found in _ASIDE.finditer(page.text, max(0, start - 3), gap[-1].end + 2)]
    return [token for token in gap if not any(first <= token.start < last for first, last in asides)]


_ASIDE: Final = re.compile(r"<<[^<>]*>>|(?<!\\)\([^()]*\)")


def _relation_in_words(gap: list[Token]) -> str | None:
    words = [token.text for token in gap if token.kind == WORD]
    if len(words) > 8 or any(token.kind in (NUMBER, SIGN) or token.text in ".?\n" for token in gap):
        return None
    order = [COMPARISONS[word] for word in words if word in COMPARISONS]
    if not order and COPULAS.isdisjoint(words) and RESULTS.isdisjoint(words):
        return "=" if [token.text for token in gap if token.kind == MARK] == ["→"] else None
    relation = {">=": "≥", "<=": "≤", "": "="}.get("".join(order), "".join(order))
    return relation if NEGATIONS.isdisjoint(words) else _NEGATED.get(relation)

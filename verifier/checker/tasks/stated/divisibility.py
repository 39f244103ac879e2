"""Routes through divisions and products of whole numbers: Euclid's algorithm, prime factors, and changes of base."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Final

from .....grammar.math.nodes import Call, Node, Power, Product, Quotient, Sum, core, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...remarks import has_property
from ...rules import numbers_in, value_in
from ...scan import Token
from ...values.algebra import UnsupportedError
from ...values.evaluation import Scope
from .statement import Stated

_AT_SIGHT: Final = 12
"""The factors of a number up to this need no step."""
_DIGITS: Final = "0123456789abcdefghijklmnopqrstuvwxyz"
_WITH_BASE: Final = re.compile(r"\b(?P<digits>[0-9A-Za-z]{1,40})(?P<base>_\{[0-9]{1,2}\}|_[0-9]{1,2}\b|[₀-₉]{1,2})")
_IN_ORDER: Final = re.compile(r"top to (?:the )?bottom|first to (?:the )?last")
TRIAL_DIVISORS: Final = [Fraction(each) for each in range(2, 100) if each < 11 or has_property(Fraction(each), "prime")]
Lines = set[int]


def whole(node: Node, scope: Scope) -> int | None:
    value = value_in(node, scope)
    return abs(value.numerator) if isinstance(value, Fraction) and value.denominator == 1 else None


class Divisions:
    """What the asserted lines show of whole numbers. Each question has the lines that settle it, or None."""

    def __init__(self, lines: Iterable[tuple[int, Line, Scope]]) -> None:
        self.products: dict[int, list[tuple[list[int], int]]] = {}
        self.divisions: dict[tuple[int, int], int] = {}
        self.without_quotient: set[int] = set()
        """The lines that only say `a mod b = r`."""
        self.sums: dict[int, list[tuple[list[int], int]]] = {}
        for at, line, scope in lines:
            for term in line.terms:
                self._take(core(term), at, scope, is_link=len(line.terms) > 1)
            pairs = [term.operands for term in line.terms if isinstance(term, Call) and term.function == "gcd"]
            if len(pairs) == 2 and len(pairs[0]) == 2:
                small, large = sorted([whole(each, scope) or 0 for each in pairs[0]])
                rests = [whole(each, scope) for each in pairs[1]]
                self.divisions.update({(large, small): at} if small and large % small in rests else {})

    def _take(self, node: Node, at: int, scope: Scope, *, is_link: bool) -> None:
        operands = getattr(node, "operands", ())
        values = [value for each in operands if (value := whole(each, scope)) is not None]
        if len(values) < max(2, len(operands)):
            return
        total, operators = whole(node, scope), node.operators if isinstance(node, Product) else "*/"
        if isinstance(node, Sum) and total is not None:
            self.sums.setdefault(total, []).append((values, at))
            for part, other in product(operands[:2], values[:2]):  # a = b × q + r, or a - b × q = r
                for factor in [whole(each, scope) for each in getattr(core(part), "operands", ())]:
                    dividend = total if "-" not in node.signs else values[0]
                    is_division = factor and dividend % factor == (other if dividend == total else total)
                    self.divisions.update({(dividend, factor or 0): at} if is_division and is_link else {})
        elif total and (isinstance(node, Power) or (isinstance(node, Product) and set(operators) == {"*"})):
            bases = [core(each) for each in (operands if isinstance(node, Product) else (node,))]
            factors = [whole(each.operands[0] if isinstance(each, Power) else each, scope) or 0 for each in bases]
            self.products.setdefault(total, []).append((factors, at))
        elif isinstance(node, Quotient | Product) and len(values) == 2 and is_link:
            self.divisions[values[0], values[1]] = at
            self.without_quotient.update([at] * (operators[-1] == "mod"))
            if total and operators[-1] == "/":
                self.products.setdefault(values[0], []).append(([values[1], total], at))

    def long_division(self, number: int, divisor: int) -> Lines | None:
        rows = [(divisor * digit, digit) for _, digit in long_division(number, divisor) if digit > 1]
        found = [{at for parts, at in self.products.get(total, ()) if digit in parts} for total, digit in rows]
        return _all([each or None for each in found])

    def factors(self, number: int) -> Lines | None:
        if number <= _AT_SIGHT or has_property(Fraction(number), "prime"):
            return set()
        for factors, at in self.products.get(number, ())[:8]:
            if max(factors) < number and (found := _all(map(self.factors, set(factors)))) is not None:
                return {at, *found}
        return None

    def by_places(self, number: int, base: int) -> Lines | None:
        places = _places(number, base)
        found = {at for parts, at in self.sums.get(number, ()) if sorted(filter(None, parts)) == places}
        return found or (set() if base == 10 or len(places) < 2 else None)

    def euclid(self, first: int, second: int) -> Lines | None:
        used, (small, large) = set(), sorted((first, second))
        while small > 1 and small != large and (large > _AT_SIGHT or (large, small) in self.divisions):
            if (large, small) not in self.divisions:
                return None
            used.add(self.divisions[large, small])
            small, large = large % small, small
        return used

    def gcd(self, numbers: Sequence[int], *, least_multiple: bool = False) -> Lines | None:
        """By prime factors; or two numbers at a time, in order or in pairs."""
        if (found := _all(map(self.factors, numbers))) is not None or len(numbers) < 2:
            return found
        combine = math.lcm if least_multiple else math.gcd
        orders = [(numbers[:-1], numbers[-1:]), *[(numbers[:2], numbers[2:])] * (len(numbers) == 4)]
        for parts in orders if len(numbers) > 2 else ():
            inner = [self.gcd(each, least_multiple=least_multiple) if each[1:] else set() for each in parts]
            if (found := _all([*inner, self.gcd([combine(*each) for each in parts])])) is not None:
                return found
        return self.euclid(*numbers) if len(numbers) == 2 else None


def _all(found: Iterable[Lines | None]) -> Lines | None:
    used: Lines = set()
    for each in found:
        if each is None:
            return None
        used |= each
    return used


def _settled(used: Lines | None, missing: str) -> Lines:
    if not used:
        raise NoRouteError(f"No steps show {missing}.")
    return used


class _OfWholeNumbers(Stated):
    def __init__(self, question: str, terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, (), terms, exact=exact)
        numbers = [whole(each, self.scope) for each in terms]
        if None in numbers:
            raise UnsupportedError("not a whole number")
        self.numbers = [each or 0 for each in numbers]
        self.answers = [Fraction(self.numbers[0])]

    def givens(self) -> Iterable[Fraction]:
        return [*super().givens(), *TRIAL_DIVISORS]


class Factorisation(_OfWholeNumbers):
    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        shown, number = Divisions(self.equalities(proof, asserted, page)), self.numbers[0]
        # Writing the number with all its factors is the answer, and no work.
        shown.products[number] = [each for each in shown.products.get(number, ()) if len(each[0]) == 2]
        return _settled(shown.factors(number), "the number split into primes")


class Reduction(_OfWholeNumbers):
    """The terms are the two parts of a fraction."""

    def __init__(self, question: str, terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, terms, exact=exact)
        self.answers = [Fraction(self.numbers[0], self.numbers[1] or 1)]

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        shown, (top, bottom) = Divisions(self.equalities(proof, asserted, page)), self.numbers
        splits = [(number, parts, at) for number, found in shown.products.items() for parts, at in found]
        divisions = {(number, each): at for number, parts, at in splits for each in parts}
        common, used = math.gcd(top, bottom), set[int]()
        page.known.update([Fraction(each) for each in (common, top // common, bottom // common)])
        while by := [each for number, each in divisions if number == top and each > 1 and (bottom, each) in divisions]:
            used |= {divisions[top, max(by)], divisions[bottom, max(by)]}
            top, bottom = top // max(by), bottom // max(by)
        rest = shown.gcd([top, bottom]) if math.gcd(top, bottom) > 1 or not used else set()
        return _settled(_all([used, rest]), "both parts divided by their common factor")


class Conversion(_OfWholeNumbers):
    """The terms are a number or a sum or product of numbers, the base that they are given in, and the answer's base."""

    def __init__(self, question: str, terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, terms, exact=exact)
        self._operands = [int(each) for each in numbers_in(terms[0])]
        written = [*[(each, self.numbers[1]) for each in self._operands], (self.numbers[0], self.numbers[2])]
        self.numerals = ["".join([_DIGITS[each] for each in _digits(*pair)[::-1]]) for pair in written]
        self._written = re.compile(rf"(?<![\w.])(?:{'|'.join(self.numerals)})(?![0-9A-Za-z]|\.[0-9])", re.IGNORECASE)

    def givens(self) -> Iterable[Fraction]:
        places = [place for each in self._operands for place in _places(each, self.numbers[1])]
        given = self._operands if self.numbers[1] == 10 else places
        return map(Fraction, [*range(max(10, *self.numbers[1:]) + 1), *given])

    def plain(self, text: str) -> str:
        """With its value in place of a numeral that has its base below it, or that is the number, with letters."""

        values = dict(zip(self.numerals, [*self._operands, self.numbers[0]], strict=True))

        def in_decimal(found: re.Match[str]) -> str:
            base = int(unicodedata.normalize("NFKC", found["base"]).strip("_{}"))
            is_numeral = base in (10, *self.numbers[1:]) and max(map(_DIGITS.index, found["digits"].lower())) < base
            value = str(int(found["digits"], base)) if is_numeral else found[0]
            return value.rjust(len(found[0]), "\u200b") if len(value) <= len(found[0]) else found[0]

        def without_letters(found: re.Match[str]) -> str:
            value = found[0] if found[0].isdecimal() or found[0].isalpha() else str(values[found[0].lower()])
            return (value if len(value) <= len(found[0]) else "").ljust(len(found[0]), "\u200b")

        return self._written.sub(without_letters, _WITH_BASE.sub(in_decimal, text))

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        for found in self._written.finditer(page.text, sentence[0].start, sentence[-1].end):
            page.cover(*found.span())
        said = " ".join([token.text for token in sentence])
        return (
            sentence[-1] if "remainders" in said and _IN_ORDER.search(said) else super().remark(sentence, proof, page)
        )

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        shown, (number, source, target) = Divisions(self.equalities(proof, asserted, page)), self.numbers
        down = [shown.divisions.get((number // target**at, target)) for at in range(len(_digits(number, target)) - 1)]
        ways = [shown.by_places(each, source) for each in self._operands]
        ways.append(shown.by_places(number, target) if None in down else {each or 0 for each in down})
        if len(self._operands) > 1:
            worked = shown.sums.get(number, []) + shown.products.get(number, [])
            ways.append({at for parts, at in worked if sorted(parts) == sorted(self._operands)} or None)
        return _settled(_all(ways), "the number taken from the one base to the other")


def _digits(number: int, base: int) -> list[int]:
    digits: list[int] = []
    while number or not digits:
        number, digit = divmod(number, base)
        digits.append(digit)
    return digits


def _places(number: int, base: int) -> list[int]:
    return sorted(filter(None, [digit * base**at for at, digit in enumerate(_digits(number, base))]))


def settles(node: Node, shown: Divisions, scope: Scope) -> Lines | None:
    """The lines that work out a gcd, an lcm or a remainder of whole numbers."""
    numbers = [whole(each, scope) or 0 for each in getattr(node, "operands", ())]
    if not isinstance(node, Call):
        at = shown.divisions.get((numbers[0], numbers[-1]))
        return None if at is None or at in shown.without_quotient else {at}
    return shown.gcd(numbers, least_multiple=node.function == "lcm") if len(numbers) < 9 else None


def long_division(number: int, divisor: int) -> list[tuple[int, int]]:
    """Each partial dividend with its digit of the quotient, down to the last decimal where the quotient has one."""
    digits, rows, rest = _digits(number, 10)[::-1], [], 0
    for at, digit in enumerate([*digits, *[0] * 12 * (number * 10**12 % divisor == 0)]):
        rows += [(rest * 10 + digit, (rest * 10 + digit) // divisor)] if rest or at < len(digits) else []
        rest = rows[-1][0] % divisor
    return rows


def divided_numbers(node: Node, scope: Scope) -> tuple[int, int] | None:
    """Of a division or a remainder of two whole numbers."""
    is_division = isinstance(node, Quotient) or getattr(node, "operators", ())[1:] in (("/",), ("mod",))
    found = [whole(each, scope) or 0 for each in getattr(node, "operands", ()) if is_division]
    return (found[0], found[1]) if found and min(found) > 0 and max(found) < 10**30 else None


def quotients(node: Node, scope: Scope) -> list[Fraction]:
    """The numbers of a long division; and for a gcd, an lcm or a remainder, small primes and Euclid's quotients."""
    pair = divided_numbers(node, scope)
    rows = [(part, digit, pair[1] * digit, part % pair[1]) for part, digit in long_division(*pair)] if pair else []
    found = [Fraction(each) for row in rows for each in row]
    for part in filter(divides, walk(node)):
        small, large = sorted([whole(each, scope) or 0 for each in (*getattr(part, "operands", ()), part)[:2]])
        found += TRIAL_DIVISORS
        while small and large < 10**30:
            found.append(Fraction(large // small))
            small, large = large % small, small
    return found


def divides(node: Node) -> bool:
    return getattr(node, "function", "") in ("gcd", "lcm") or "mod" in getattr(node, "operators", ())


def has_divisions(node: Node) -> bool:
    return any(map(divides, walk(node)))

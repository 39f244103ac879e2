"""Decides whether a response's proved sums lead from the two numbers to their total.

Each sum is a linear relation among numerals, which are taken as mere names. The total is derived when
`a + b = total` is a combination of those relations. Only place value comes free: that 4741 is 4700 and 41.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ....grammar.limits import LimitError
from ....grammar.math.rationals import Fraction
from ....grammar.tokens.numerals import whole
from ...formal.long_numbers import digits_of
from .addends import Addends, add, digits_at, is_part, is_rounding, shifted

MAX_SUM_SEARCH = 3_000_000
"""Entries touched in the search for the combination."""

Signed = tuple[int, str]
_Name = tuple[str, int]
"""A numeral's digits up to the last that is not 0, and the number of zeros after them."""
_Relation = dict[_Name, Fraction]
_MAX_PLACES = 8


@dataclass(frozen=True, slots=True)
class Equation:
    """A proved equation between two sums of whole numbers."""

    left: tuple[Signed, ...]
    right: tuple[Signed, ...]

    @classmethod
    def of(cls, left: Iterable[str], right: Iterable[str], place: int = 0) -> "Equation":
        return cls(*(tuple((1, shifted(numeral, place)) for numeral in side) for side in (left, right)))

    def shifted(self, places: int) -> "Equation":
        return Equation(
            *(tuple((sign, shifted(each, places)) for sign, each in side) for side in (self.left, self.right))
        )

    def tidied(self) -> "Equation":
        """Without zeros, and with the result on the right."""
        left, right = (tuple(term for term in side if term[1] != "0") for side in (self.left, self.right))
        return Equation(right, left) if len(self.left) == 1 else Equation(left, right)


def leads_to_the_sum(
    addends: Addends, equations: list[Equation], columns: list[Equation], mentioned: Collection[str]
) -> bool:
    """`columns` are sums of single digits in their places. They count only where a later sum gathers them.

    `mentioned` are the numbers in prose, which may say how much was moved from one number to the other.
    """
    search, total = _Search(addends, mentioned), ((1, addends.sum),)
    usable = [each for equation in equations if equation.left != total and search.is_usable(each := equation.tidied())]
    usable += list(search.in_their_places(usable))
    columns = [each.tidied() for each in columns]
    shown = {numeral for each in (*usable, *columns) for _, numeral in each.right}
    is_gathered = any(each.right == total and search.gathers(each, shown) for each in usable)
    usable += [each for each in columns if is_gathered or all(len(numeral) == 1 for _, numeral in each.left)]
    # With no two digits in one place, place value alone would give the total.
    if not usable or (not (is_gathered and search.goal) and not search.covers_every_digit(usable)):
        return False
    used = {numeral for each in usable for _, numeral in each.left}
    is_found = search.spans([*usable, *(free for each in usable for free in search.implied(each, used))])
    if not is_found and search.work > MAX_SUM_SEARCH:
        raise LimitError("MAX_SUM_SEARCH", MAX_SUM_SEARCH)
    return is_found


class _Search:
    def __init__(self, addends: Addends, mentioned: Collection[str]) -> None:
        self.addends, self.mentioned, self.work = addends, mentioned, 0
        self.a, self.b, self.sum = addends.a, addends.b, addends.sum
        self.goal = self._relation(Equation.of((self.a, self.b), (self.sum,)))

    def is_usable(self, equation: Equation) -> bool:
        """A sum that starts from the total is a check, and one that takes the whole problem at once is a leap."""
        left, right = ([numeral for _, numeral in side] for side in (equation.left, equation.right))
        if self.sum in left or (self.sum in right and len(right) > 1):
            return False
        for side, other in ((left, right), (right, left)):
            if self.addends.are(side):
                return len(other) > 1 and self._regroups(other)
        if right == [self.sum] and self.goal and self._relation(equation) == self.goal:
            return False
        return bool(left and right)

    def gathers(self, equation: Equation, shown: set[str]) -> bool:
        """Whether a sum that gives the total goes on from what was `shown` before, or from one of the two numbers."""
        largest = max((numeral for _, numeral in equation.left), key=len)
        is_own = is_part(largest, self.a) or is_part(largest, self.b)
        is_moved = any(self._roundings([numeral for _, numeral in equation.left]))
        return len(equation.left) > 1 and (largest in shown or is_own or is_moved)

    def _regroups(self, numerals: list[str]) -> bool:
        """Whether the terms come from the two numbers, and are not just some other way to write their total."""
        if all(is_part(numeral, self.sum) for numeral in numerals):
            is_moved = any(self._gap(each, of) in self.mentioned for each, of in self._roundings(numerals))
            return is_moved or all(map(self._is_sum_of_parts, numerals))
        from_parts = any(is_part(each, self.a) or is_part(each, self.b) for each in numerals)
        return from_parts or any(self._roundings(numerals)) or all(map(self._is_sum_of_parts, numerals))

    def _roundings(self, numerals: list[str]) -> Iterator[tuple[str, str]]:
        return ((each, of) for each in numerals[:3] for of in (self.a, self.b) if each != of and is_rounding(each, of))

    @staticmethod
    def _gap(first: str, second: str) -> str:
        return digits_of(abs(whole(first) - whole(second)))

    def _is_sum_of_parts(self, numeral: str) -> bool:
        zeros = len(numeral) - len(numeral.rstrip("0"))
        ranges = (
            (low, len(numeral) - low - spill) for low in range(max(0, zeros - 3), zeros + 1) for spill in (-1, 0, 1)
        )
        return any(
            width > 0 and shifted(add(*self.addends.column(low, width)), low) == numeral for low, width in ranges
        )

    def _places_of(self, equation: Equation) -> list[tuple[int, int]]:
        """Where the terms are the digits of both numbers, with or without a carry: each place, and the width."""
        terms = [numeral for sign, numeral in equation.left if sign > 0]
        if (
            len(terms) != len(equation.left)
            or not 0 < len(terms) < 4
            or len(equation.right) != 1
            or self.work > MAX_SUM_SEARCH
        ):
            return []
        longest, places = max(terms, key=len), []
        for operand in (self.a, self.b):
            at = -1
            for _ in range(_MAX_PLACES):
                self.work += len(operand) // 100
                if (at := operand.find(longest, at + 1)) < 0:
                    break
                place = len(operand) - at - len(longest)
                column = [each for each in self.addends.column(place, len(longest)) if each != "0"]
                if sorted(terms) in (sorted(column), sorted([*column, "1"])):
                    places.append((place, len(longest)))
        return places

    def in_their_places(self, equations: list[Equation]) -> Iterator[Equation]:
        """`92 + 82 = 174` is about thousands where those are the thousands, and so is a later `174 + 1 = 175`."""
        places: dict[str, set[int]] = defaultdict(set)
        for equation in sorted(equations, key=lambda each: not self._places_of(each)):
            if self.work > MAX_SUM_SEARCH:
                return
            found = {place for place, _ in self._places_of(equation)}
            found |= {place for _, numeral in equation.left for place in places.get(numeral, ())}
            for place in sorted(found - {0})[:_MAX_PLACES]:
                self.work += place
                places[equation.right[0][1]].add(place)
                yield equation.shifted(place)

    def covers_every_digit(self, equations: list[Equation]) -> bool:
        """Where nothing gathers the partial sums, none may be left out, however plain."""
        covered: set[int] = set()
        results = {equation.right[0][1] for equation in equations if len(equation.right) == 1}
        for equation in equations:
            terms = [numeral for _, numeral in equation.left]
            parts = [numeral for numeral in terms if is_part(numeral, self.a) or is_part(numeral, self.b)]
            is_grounded = all(each in parts or each in results or each.rstrip("0") == "1" for each in terms)
            if is_grounded and len(equation.right) == 1 and (len(terms) > 1 or terms == [equation.right[0][1]]):
                covered.update(place for each in parts for place in range(len(each) - len(each.rstrip("0")), len(each)))
        return all(place in covered or self.addends.column(place) == ["0", "0"] for place in range(self.addends.width))

    def implied(self, equation: Equation, used: set[str]) -> Iterator[Equation]:
        """What a sum takes for granted: that 130 is 100 and 30, or that 850 is 2 more than 848.

        A rounded sum counts only where its result and the adjustment are `used` in other sums.
        """
        terms = [numeral for sign, numeral in equation.left if sign > 0]
        if len(equation.right) != 1 or len(terms) != len(equation.left) or len(terms) not in (2, 3):
            return
        result = equation.right[0][1]
        if len(result) > max(map(len, terms)) and all(
            is_part(each, self.a) or is_part(each, self.b) for each in terms[:2]
        ):
            yield Equation.of((shifted("1", len(result) - 1), digits_at(result, 0, len(result) - 1)), (result,))
        if len(terms) == 3:
            return
        for first, second in (terms, terms[::-1]):
            near = [is_rounding(each, of) and each != of for each, of in ((first, self.a), (second, self.b))]
            if result == self.sum:
                if any(near) and self._gap(*((first, self.a) if near[0] else (second, self.b))) in self.mentioned:
                    yield Equation.of((self.a, self.b), terms)
            elif (near[0] or first == self.a) and (near[1] or second == self.b) and result in used:
                apart = [self._adjusted([self.a], [first]), self._adjusted([self.b], [second])]
                net = self._adjusted([self.a, self.b], terms)
                # Any two round numbers have some net gap. With one up and one down, the words must give the gaps.
                (first_sign, first_gap), (second_sign, second_gap) = (each.right[-1] for each in apart)
                is_explained = first_sign == second_sign or first_gap in self.mentioned or second_gap in self.mentioned
                yield from (each for each in apart + [net] * is_explained if each.right[-1][1] in used)

    @staticmethod
    def _adjusted(exact: list[str], rounded: list[str]) -> Equation:
        gap = sum(map(whole, exact)) - sum(map(whole, rounded))
        return Equation(
            tuple((1, each) for each in exact),
            (*((1, each) for each in rounded), (1 if gap > 0 else -1, digits_of(abs(gap)))),
        )

    def _relation(self, equation: Equation) -> _Relation:
        counts: Counter[_Name] = Counter()
        for side, terms in ((1, equation.left), (-1, equation.right)):
            for sign, numeral in terms:
                head = numeral.rstrip("0")
                if is_part(numeral, self.a) or is_part(numeral, self.b) or is_part(numeral, self.sum):
                    self.work += len(head)
                    for at, digit in enumerate(head):
                        counts[digit, len(numeral) - at - 1] += side * sign * (digit != "0")
                elif head:
                    counts[head, len(numeral) - len(head)] += side * sign
        return {name: Fraction(count) for name, count in counts.items() if count}

    def spans(self, equations: list[Equation]) -> bool:
        """Gaussian elimination. Long numerals go first, since each takes part in few sums."""
        basis: dict[_Name, _Relation] = {}
        for equation in equations:
            if self.work > MAX_SUM_SEARCH:
                return False
            if rest := self._reduced(self._relation(equation), basis):
                basis[max(rest, key=_rank)] = rest
        return not self._reduced(dict(self.goal), basis)

    def _reduced(self, relation: _Relation, basis: dict[_Name, _Relation]) -> _Relation:
        while relation and self.work <= MAX_SUM_SEARCH and (pivot := max(relation, key=_rank)) in basis:
            factor = relation[pivot] / basis[pivot][pivot]
            self.work += (
                len(relation) // 4
                + 4 * len(basis[pivot])
                + factor.denominator.bit_length()
                + factor.numerator.bit_length()
            )
            for name, count in basis[pivot].items():
                if rest := relation.get(name, 0) - factor * count:
                    relation[name] = rest
                else:
                    del relation[name]
        return relation


def _rank(name: _Name) -> tuple[int, int, str]:
    return len(name[0]), name[1], name[0]

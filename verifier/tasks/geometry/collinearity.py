"""Are A, B and C on one line, so that C - A = t (B - A) for one scalar t?

Where no t fits, anything would follow from that equation. So each coordinate's equation is judged alone.
"""

import re
from collections import deque
from collections.abc import Sequence
from itertools import permutations

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.math.nodes import Either, Listing, Statement, core, is_value
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ZERO
from ...checker.values.arrays import Array, Value, add_values, negate_value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS
from ...checker.values.linear import System, linear_form
from ...formal.gold import confirm_gold
from ...formal.problems import bad_problem, fields
from ...search.sources import Sources
from ...steps.exact.terms import Chain, Term, signed_terms
from ...steps.exact.valuing import Meaning
from ...steps.findings import Finding, Link, assumed, proved, undecided
from ...task import Assessment, Attempt
from .line_names import LineNames
from .lines import Line, Pair
from .points import (
    Point,
    Points,
    differences,
    numbers_of,
    read_points,
)
from .proportions import Proportions
from .vectors import yes_or_no

_OF_ALL = re.compile(r"\b(?:each|every|all)\b(?! (?:the )?(?:other|remaining))", re.IGNORECASE)
_HOLDS = re.compile(r"col+inear\b|\bon (?:one|a|the)\b.{0,20}line")
_ANSWER = YesNo(Claim(_HOLDS, re.compile(r"non-?col+inear")))
_GIVES = re.compile(r"[\w-]*\W*(?:(?:gives|yields|forces|requires|needs|would need|calls for|we get|we have)\W*)?")
_NEW_SENTENCE = re.compile(r"\n|[.;]\s")
_SO = re.compile(r"[^\w\n.]*(?:so|giving|hence|thus|which gives)[^\w\n.]*")
_AXES = tuple(map(Atom, "xyz"))


def assess(attempt: Attempt) -> Assessment:
    points, dimension = fields(attempt.problem, "points", "dimension?")
    space = read_points(points, dimension, "points")
    if len(space.points) != 3:
        raise bad_problem(f"collinearity needs three points, not {len(space.points)}")
    if space.points[0] == space.points[1]:
        raise bad_problem("the first two points are the same, so they give no line")
    line = Line(*space.points)
    confirm_gold(attempt, yes_or_no(line.holds_all))
    answer = attempt.stated(_ANSWER)
    attempt.limit_length(space.size)
    checker = _Collinearity(attempt, space, line)
    checker.run()
    counts = map(Fraction, (space.dimension, space.dimension - len(space.indexes), *space.indexes))
    return checker.assessment(
        answer,
        line.holds_all,
        unmet=checker.unmet,
        strays=lambda: Sources(checker, [*counts, *line.quantities()], results_too=True).strays(),
    )


class _Collinearity(LineNames):
    def __init__(self, attempt: Attempt, space: Points, line: Line) -> None:
        super().__init__(attempt, space, line)
        self.work = Proportions(line, self)
        self._latest: dict[Atom, Fraction] = {}
        self._is_all_labelled = True
        self._solved: deque[Fraction] = deque(maxlen=50)
        self._equation: Chain | None = None
        """The last equation in a scalar, while it is still unsolved."""

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        for atom in sorted(self.scalars.keys() & {a for term in self.chain.terms for a in unknowns_of(term.value)}):
            pair, latest = self.scalars[atom], self._latest.get(atom)
            at = self._coordinate_claimed(statement)
            if at is not None and (ratio := pair.ratio(at)) is not None:
                return [{atom: ratio}]
            if latest is not None and self._solves_the_last_equation(statement):
                return [{atom: latest}]
            # An equation that is headed by a coordinate has that coordinate's scalar, or the one being tried.
            at = self._coordinate_heading(statement)
            own = None if at is None else pair.ratio(at)
            ratios = pair.ratios[:50] if own is None else [own, *self._solved]
            return [{atom: ratio} for ratio in dict.fromkeys([*([] if latest is None else [latest]), *ratios])]
        return ({},)

    def _coordinate_claimed(self, statement: Statement) -> int | None:
        """ "Index 5 gives t = 3" and a table's cell are about that coordinate alone."""
        if self.chain.titled:
            return self.cell_place
        return self._coordinate_heading(statement) if self.chain.terms[0].lone_name else None

    def _coordinate_heading(self, statement: Statement) -> int | None:
        label = self.coordinates.alone_before(statement.start)
        return label.place if label and _GIVES.fullmatch(self.text, label.end, statement.start) else None

    def _solves_the_last_equation(self, statement: Statement) -> bool:
        if not self.chains or self._equation is not self.chains[-1] or not self.chain.terms[0].lone_name:
            return False
        before = self.chains[-1].statement
        is_list = len(self.chains) > 1 and self.cues.joins(before, statement)
        is_headed = before.relations == ("=",) and self._coordinate_heading(before) is not None
        return (
            not is_list
            and (
                self.cues.derives(before, statement)
                or (is_headed and bool(_SO.fullmatch(self.cues.between(before, statement))))
            )
            and self.coordinates.before(statement.start) == self.coordinates.before(before.end)
        )

    def rule_on(self, link: Link) -> Finding | None:
        left, right = link.left.value, link.right.value
        names = {Atom(name.text) for name in link.left.names + link.right.names}
        if link.relation not in "=≠" or left is None or right is None:
            return None
        if isinstance(left, Array) and isinstance(right, Array) and left.fits(right):
            return self._vector_equation(link, add_values(left, negate_value(right), self.budget))
        if isinstance(left, Array) != isinstance(right, Array):
            return self.component(link)
        if (unknowns := unknowns_of(left) | unknowns_of(right)) and unknowns <= {*_AXES[: self.space.dimension]}:
            return self._through_the_points(link)
        letters = names & self.scalars.keys() or unknowns_of(left) | unknowns_of(right)
        if len(letters) == 1 and link.relation == "=" and (finding := self._scalar_equation(link, min(letters))):
            return finding
        return self._miscopied(self.chain.terms[0]) if not link.index else None

    def _vector_equation(self, link: Link, gap: Value) -> Finding | None:
        """An equation of two differences with an unknown scalar is the condition, and says what the scalar is."""
        if len(unknowns := unknowns_of(gap)) != 1 or not isinstance(gap, Array):
            return None
        forms = [linear_form(entry, tuple(unknowns)) or [] for entry in gap.entries]
        if not all(forms):
            return None
        stated = Pair(tuple(form[1] for form in forms), tuple(-form[0] for form in forms))
        pair = next((each for each in self.line.pairs if stated in (each, each.negated())), None)
        letter = min(unknowns)
        if pair is None or (letter in self._latest and pair != self.scalars[letter]):
            is_loose = letter in self.scalars and letter not in self._latest and not self.line.holds_all
            if is_loose and link.relation == "=" and not link.right.has(Either):
                return Finding("refuted", "given", note="its vectors are not the differences of the points")
            return None
        self.scalars[letter] = pair
        if link.relation == "≠":
            return (
                Finding("refuted", "comparison", "no scalar fits", "one does")
                if self.line.holds_all
                else proved("comparison")
            )
        self.work.see_written(link.left, link.right)
        return assumed("goal")

    def _through_the_points(self, link: Link) -> Finding | None:
        """`y = 2x + 1` is the line through two of the points, and `x = 3` is one point's coordinate."""
        fitting = 0
        for point in self.space.points:
            self.put_in(dict(zip(_AXES, point, strict=False)), self.chain)
            fitting += self.outcome(link) is HOLDS
        self.put_in(self.meaning, self.chain)
        if self.work.is_on_the_line(link):
            return proved("substitution")
        is_line = len(unknowns_of(link.left.value) | unknowns_of(link.right.value)) > 1
        if fitting > is_line:
            self.work.see_line(link, _AXES)
            return proved("substitution")
        return undecided("unsupported", "it is not the line through two of the points")

    def see_entry(self, vector: Point, at: int) -> None:
        self.work.see_entry(vector, at)

    def _scalar_equation(self, link: Link, letter: Atom) -> Finding | None:
        left, right = (linear_form(side.value, (letter,)) for side in (link.left, link.right))
        is_solved = (link.left.lone_name and not link.right.names) or (link.right.lone_name and not link.left.names)
        by_formula = link.left.lone_name and link.right.names and right and not right[0] and not self.line.holds_all
        if by_formula and right and letter in self.scalars and right[1] not in self.scalars[letter].ratios:
            self._latest[letter], self.meaning = right[1], {letter: right[1]}
            self.put_in(self.meaning, self.chain)
            return assumed("supposition")  # t = (u·v)/(u·u) is the best there is, and may be tried.
        if not left or not right or (is_solved and letter not in self.scalars):
            return None
        for pair in [self.scalars[letter]] if letter in self.scalars else self.line.pairs:
            places = pair.places(right[1] - left[1], left[0] - right[0])
            if places and not (is_solved and self._solves_the_last_equation(link.statement)):
                claimed = self._coordinate_claimed(link.statement)
                if claimed is not None and claimed not in places:
                    return None
                self.scalars[letter] = pair
                self.work.see_equation(pair, places, is_solved=bool(is_solved))
                if (ratio := pair.ratio(places[0])) is not None:
                    self.meaning = {letter: ratio}
                    self.put_in(self.meaning, self.chain)
                return proved("coordinate")
        if (
            letter in self.scalars
            and is_solved
            and link.statement.mood == "supposed"
            and self.outcome(link) is not HOLDS
        ):
            self._latest[letter] = right[1] if link.left.lone_name else left[1]
            return assumed("supposition")
        return None

    def _miscopied(self, term: Term) -> Finding | None:
        """ "Index 9: -4 - 2", where the coordinates are -4 and 1."""
        label = self.coordinates.alone_before(term.node.start)
        terms = signed_terms(term.node)
        if not label or term.names or len(terms) != 2 or not _GIVES.fullmatch(self.text, label.end, term.node.start):
            return None
        givens = [point[label.place] for point in self.space.points]
        first, second = (self.number(node) for _, node in terms)
        if not all(is_value(node) for _, node in terms) or first is None or second is None or first not in givens:
            return None
        if term.value in {a - b for a, b in permutations(givens, 2)} or abs(second) in self.line.multiples(label.place):
            return None
        return Finding("refuted", "given", Array(tuple(givens)), Array((first, -terms[1][0] * second)))

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        if isinstance(term.value, Array) and not term.value.is_vector and not term.names:
            return self._matrix(term.value)
        vector = numbers_of(term.value)
        if (
            not vector
            or term.names
            or len(vector) != len(self.space.indexes)
            or not isinstance(core(term.node), Listing)
        ):
            return self._miscopied(term) or assumed("expression")
        if vector == tuple(map(self.line.pairs[0].ratio, range(len(vector)))):
            for at, ratio in enumerate(vector):
                self.work.see_ratio(ratio, self.line.pairs[0], at)
            return proved("coordinate")
        if vector in self.line.vectors():
            self.work.see_written(term)
            return proved("given")
        ratios = tuple(self.line.pairs[0].ratio(at) or ZERO for at in range(len(vector)))
        if len(vector) > 2 and any(differences(vector, known) == 1 for known in (*self.line.vectors(), ratios)):
            is_multiple = any(vector == pair.times(ratio) for pair in self.line.pairs for ratio in pair.ratios[:50])
            return assumed("expression") if is_multiple else undecided("given", "it is nearly a vector of the problem")
        return assumed("expression")

    def _matrix(self, matrix: Array) -> Finding:
        """The two differences as rows or as columns, and whatever row reduction makes of them."""
        first, second = self.line.sides[1], self.line.sides[0]
        rows = [[*(entry for entry in row if isinstance(entry, Fraction)), ZERO] for row in matrix.rows]
        for given in ([first, second], list(zip(first, second, strict=True)), self.space.points):
            if len(given[0]) == matrix.columns and all(map(System([*each, ZERO] for each in given).entails, rows)):
                return proved("entailment")
        return undecided("unsupported", "its rows do not come from the points")

    def rule_on_list(self, term: Term) -> Finding | None:
        listed = numbers_of(term.value) or ()
        if len(listed) != len(self.space.indexes) or len(listed) < 3 or listed == tuple(self.space.indexes):
            return None
        finding = self.rule_on_expression(Statement((term.node,)), term)
        return None if finding.status == "assumed" else finding

    def is_test(self, link: Link) -> bool:
        left, right = (term.settled for term in self.chain.terms[link.index : link.index + 2])
        if any(side.lone_name and side.lone_name.text in self.scalars for side in (link.left, link.right)):
            return False
        self.budget.spend(20 * len(self.line.moving))
        is_ratio = link.left.is_value and link.right.is_value  # The response may be dividing either way round.
        pairs = self.line.pairs[::2] if is_ratio else list(self.scalars.values())
        return link.relation == "=" and self.line.compares(left, right, pairs, list(self._latest.values()))

    def note(self, chain: Chain) -> None:
        for atom, ratio in self.meaning.items():
            holds = all(each.finding.status == "proved" for each in chain.judged)
            is_solved = any(term.lone_name and term.lone_name.text == atom for term in chain.terms)
            if holds and isinstance(ratio, Fraction) and chain.statement.relations:
                self._latest[atom] = ratio
                self._solved.append(ratio)
                self._equation = None if is_solved else chain
                if is_solved:
                    self._see_solution(ratio, self.scalars[atom], chain.statement)
        first = chain.terms[0].lone_name
        stem, _, index = first.text.partition("_") if first else ("", "", "")
        if stem in self.scalars and index and isinstance(value := chain.terms[0].value, Fraction):
            self.work.see_ratio(value, self.scalars[Atom(stem)], self._place(index))
        self.work.see(chain)
        label = self.coordinates.before(chain.statement.start)
        if not label or _NEW_SENTENCE.search(self.text, label.end, chain.statement.start):
            self._is_all_labelled &= all(term.names or term.is_value for term in chain.terms)

    def unmet(self) -> list[str]:
        """Where all the work is headed by its coordinate, one coordinate's work does not stand in for its twin's."""
        labelled = {label.place for label in self.coordinates}
        is_judged = self._is_all_labelled and self.line.holds_all and labelled
        passed_over = [at for at in self.line.moving if at not in labelled] if is_judged else []
        return self.work.unmet(self.space.indexes, passed_over)

    def _see_solution(self, ratio: Fraction, pair: Pair, statement: Statement) -> None:
        """ "Each entry is half of the other's, so t = 1/2" is a claim about every coordinate."""
        self.work.see_ratio(ratio, pair, self._coordinate_claimed(statement))
        before, after = self.text[max(0, statement.start - 120) : statement.start], self.text[statement.end :][:80]
        if self.line.holds_all and _OF_ALL.search(re.split(r"\.\s|\n", before)[-1] + re.split(r"\.\s|\n", after)[0]):
            for at in self.line.moving:
                self.work.see_ratio(ratio, pair, at)

"""Compares two answers that are mathematics: lists, tuples, named values, equations and inequalities."""

import re
from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import TypeVar

from ...grammar.answers.answer import Answer
from ...grammar.answers.sentences import words_of
from ...grammar.math.nodes import (
    Call,
    Listing,
    Name,
    Node,
    Ratio,
    Statement,
    core,
    is_closed,
    literal,
    rebuilt,
    walk,
)
from ..checker.values.algebra import Scalar, numerator, proportional, subtract, unknowns
from ..checker.values.evaluation import Scope, evaluate
from ..checker.values.kernel import FLIPPED, HOLDS, congruent
from .regions import same_region
from .solutions import Solution, name_of, readings_of
from .values import Values

T = TypeVar("T")
_ORDERED = re.compile(
    r"\b(?:respectively|(?:in|into) (?!any\b)(?:\w+ ){0,2}order(?! to| of op)|order (?:the|these|them|from)"
    r"|arrange|sort|rank|ascending|descending|(?:least|smallest|greatest|largest) to"
    r"|(?:next|first) \w+ (?:terms|numbers))\b"
)
_ASKS_FOR_EQUATION = re.compile(r"(?:the|an) equations? (?:of|for)|\bline\b|asymptote|directrix|axis|方程")
_MOST_PARAMETERS = 3


def same_structure(stated: Answer, gold: Answer, values: Values) -> bool:
    region = same_region(stated, gold, values)
    if region is not None:
        return region
    comparison = _Comparison(values)
    return any(comparison.same(parts, stated, gold) for parts in comparison.renamings(stated, gold))


class _Comparison:
    def __init__(self, values: Values) -> None:
        self.values, self.request = values, values.request

    def renamings(self, stated: Answer, gold: Answer) -> list[Sequence[Statement]]:
        """The stated parts, also with their own letters for a function's argument or a free parameter as the gold's."""
        arguments = _arguments(stated), _arguments(gold)
        by_place = dict(zip(*arguments, strict=True)) if len(arguments[0]) == len(arguments[1]) else {}
        parts = [_renamed(part, by_place) for part in stated.parts] if by_place else stated.parts
        ours, theirs = _letters(parts), _letters(gold.parts)
        own, missing = sorted(ours - theirs), sorted(theirs - ours)
        if not 0 < len(own) == len(missing) <= _MOST_PARAMETERS:
            return [parts]
        if not (
            all(self._is_bound(name, stated) for name in own) and all(self._is_bound(name, gold) for name in missing)
        ):
            return [parts]
        tables = [dict(zip(own, order, strict=True)) for order in permutations(missing)]
        return [parts, *([_renamed(part, table) for part in parts] for table in tables)]

    def _is_bound(self, name: str, answer: Answer) -> bool:
        heads = [core(part.sides[0]) for part in answer.parts if part.relations]
        if any(head == Name(0, 0, name) for head in heads) or _is_in(name, self.request.question):
            return False
        is_periodic = name in "kmn" and re.search(r"\\pi|π|180|360", answer.text) is not None
        return is_periodic or (bool(self.request.question) and name.partition("_")[0] in "abckmnABCK")

    def same(self, parts: Sequence[Statement], stated: Answer, gold: Answer) -> bool:
        theirs = gold.parts
        if len(parts) == len(theirs) == 1 and self._same_statement(parts[0], theirs[0]):
            return True
        if len(theirs) == 1 < len(parts) and not _brackets(theirs):
            if isinstance(core(theirs[0].sides[-1]), Ratio) and " to " in stated.whole:
                ratio = Ratio(0, 0, tuple(each.sides[-1] for each in parts))
                return self._same_statement(Statement((ratio,)), theirs[0])
            if self._is_one_answer(parts, theirs[0]):
                return True
        brackets = {_brackets(parts), _brackets(theirs)}
        if brackets == {"{}", "()"} and "(" not in (stated if _brackets(parts) == "{}" else gold).text:
            return False  # A set of numbers is no point.
        has_labels = len({each.unit for each in stated.mentions}) == len(parts) > 1
        is_ordered = has_labels or "respectively" in stated.whole or _ORDERED.search(self.request.ask) is not None
        is_ordered &= "{}" not in brackets
        pairs = product(readings_of(parts), readings_of(theirs))
        return any(self._same_solutions(*pair, is_ordered) for pair in pairs)

    def _is_one_answer(self, parts: Sequence[Statement], gold: Statement) -> bool:
        """Several values answer one gold if one is named as it is, or if all are forms of one value."""
        names = list(map(name_of, parts))
        asked = name_of(gold) or self.request.unknown
        if asked and names.count(asked) == 1 and None not in names:
            return self._same_statement(parts[names.index(asked)], gold)
        right = next((each for each in parts if self._same_statement(each, gold)), None)
        return right is not None and all(
            self._same_statement(each, gold) or self.values.restates(each.sides[-1], right.sides[-1]) for each in parts
        )

    def _same_solutions(self, ours: list[Solution], theirs: list[Solution], is_ordered: bool) -> bool:
        if len(ours) == len(theirs):
            is_flat = all(len(each) == 1 for each in ours)
            return _matched(ours, theirs, self._same_solution, ordered=is_ordered and is_flat)
        flat = [[entry for each in side for entry in each] for side in (ours, theirs)]
        if 1 not in (len(ours), len(theirs)) or not len(flat[0]) == len(flat[1]) == max(len(ours), len(theirs)):
            return False
        names = [name_of(each) or "" for each in (flat[0] if len(ours) == 1 else flat[1])]
        if len({name.partition("_")[0] for name in names}) == 1 and names[0]:  # x₁ and x₂ are roots.
            return _matched(flat[0], flat[1], self._same_statement, ordered=is_ordered)
        return self._same_solution(flat[0], flat[1])

    def _same_solution(self, ours: Solution, theirs: Solution) -> bool:
        names = [list(map(name_of, each)) for each in (ours, theirs)]
        if len(ours) > 1 and all(names[0]) and set(names[0]) == set(names[1]):
            are_roots = all(str(name).startswith("x_") for name in names[0])
            pairs = (
                (ours, theirs)
                if are_roots
                else (sorted(each, key=lambda part: name_of(part) or "") for each in (ours, theirs))
            )
            first, second = pairs
            return _matched(first, second, self._same_statement, ordered=not are_roots)
        return _matched(self._in_order(ours), self._in_order(theirs), self._same_statement, ordered=True)

    def _in_order(self, solution: Solution) -> Solution:
        """Named values in the order in which the question asks for them, or else that of the alphabet."""
        names = [name_of(each) or "" for each in solution]
        if len(names) < 2 or not all(names) or len(set(names)) < len(names):
            return solution
        any_name = "|".join(re.escape(words_of(name)) for name in names)
        listed = re.findall(
            rf"(?<!\w)(?:{any_name})(?:(?:, ?|,? and (?:the )?)(?:{any_name})){{{len(names) - 1}}}(?!\w)",
            self.request.words,
        )
        order = re.findall(rf"(?<!\w)(?:{any_name})(?!\w)", listed[-1]) if listed else []
        if sorted(order) == sorted(map(words_of, names)):
            return sorted(solution, key=lambda each: order.index(words_of(name_of(each) or "")))
        letters = "".join(sorted(names))
        is_a_run = len(letters) == len(names) and letters.lower() in "abcdefghijklmnopqrstuvwxyz"
        return sorted(solution, key=lambda each: name_of(each) or "") if is_a_run else solution

    def _same_statement(self, stated: Statement, gold: Statement) -> bool:
        if not set(stated.relations + gold.relations) <= set("=≈"):
            return self._same_relation(stated, gold)
        stated, gold = _name_first(stated), _name_first(gold)
        if self._is_equation(stated, gold) or self._is_equation(gold, None) or self._names_differ(stated, gold):
            return self._same_relation(stated, gold)
        pairs = ((ours, theirs) for ours in self.values.forms(stated) for theirs in self.values.forms(gold))
        return any(self.values.same(*pair) for pair in pairs) or (
            not is_closed(gold.sides[-1]) and self._same_relation(stated, gold)
        )

    def _names_differ(self, stated: Statement, gold: Statement) -> bool:
        """`y = 2` does not answer `x = 2`. `A = 12` answers `S = 12`, unless the question uses both letters."""
        heads = [core(each.sides[0]) for each in (stated, gold) if each.relations]
        letters = {head.text.partition("_")[0] for head in heads if isinstance(head, Name) and not head.worded}
        question = self.request.question
        return len(letters) > 1 and (
            not question or letters <= set("xyz") or all(_is_in(each, question) for each in letters)
        )

    def _is_equation(self, statement: Statement, gold: Statement | None) -> bool:
        """`5x - 2y = 0` is an equation. `x = 3`, `2 + 1 = 3`, and `x + y = 7` if that sum is asked for, are values."""
        if len(statement.relations) != 1 or name_of(statement):
            return False
        if not _letters([Statement(statement.sides[:1])]):
            return bool(_letters([statement]))
        if isinstance(core(statement.sides[0]), Listing):
            return False
        is_asked = statement.sides[0] in self.values.expressions_asked()
        return not is_asked or (gold is not None and bool(gold.relations) and statement.sides[0] != gold.sides[0])

    def _same_relation(self, stated: Statement, gold: Statement) -> bool:
        relations, same = stated.relations, self.values.same
        if len(relations) != len(gold.relations) or not relations:
            return False
        if stated.modulus and gold.modulus:
            scope = Scope()
            residues = [evaluate(node, scope) for node in (stated.sides[-1], gold.sides[-1], gold.modulus)]
            return same(stated.modulus, gold.modulus) and congruent(*residues) is HOLDS
        flipped = tuple(FLIPPED.get(each, "") for each in reversed(relations))
        for sides, written in ((stated.sides, relations), (stated.sides[::-1], flipped)):
            if written == gold.relations and all(map(same, sides, gold.sides)):
                return True
        if len(relations) > 1 or not self._may_be_unsolved(stated, gold):
            return False
        gaps = []
        for statement in (stated, gold):
            left, right = (evaluate(side, Scope()) for side in statement.sides)
            if not isinstance(left, Scalar) or not isinstance(right, Scalar):
                return False
            gaps.append(numerator(subtract(left, right, self.values.budget)))
        ratio = proportional(*gaps) if unknowns(gaps[0]) else None
        return ratio is not None and gold.relations == (relations if ratio > 0 else flipped)

    def _may_be_unsolved(self, stated: Statement, gold: Statement) -> bool:
        """`2x = 8` has not arrived at `x = 4`, unless that is the equation of a line."""
        if not (name_of(gold) and is_closed(gold.sides[-1])):
            return True
        zero = literal(stated.sides[-1])
        question = self.request.words
        return _ASKS_FOR_EQUATION.search(question) is not None if question else zero is not None and not zero.value


def _arguments(answer: Answer) -> list[str]:
    """The x and y of `f(x, y) = ...`."""
    head = core(answer.parts[0].sides[0])
    operands = head.operands if isinstance(head, Call) and name_of(answer.parts[0]) else ()
    return [each.text for each in operands if isinstance(each, Name)]


def _brackets(parts: Sequence[Statement]) -> str:
    value = core(parts[0].sides[-1])
    return value.brackets if len(parts) == 1 and isinstance(value, Listing) else ""


def _name_first(statement: Statement) -> Statement:
    """`4 = x` is `x = 4`."""
    is_reversed = (
        statement.relations == ("=",) and isinstance(statement.sides[1], Name) and is_closed(statement.sides[0])
    )
    return statement.changed(sides=statement.sides[::-1]) if is_reversed else statement


def _letters(parts: Sequence[Statement]) -> set[str]:
    """The variables of an answer. A name that only labels a value is none."""
    sides = [
        side
        for part in parts
        for side in (part.sides[1:] if name_of(part) and isinstance(part.sides[0], Name) else part.sides)
    ]
    return {node.text for side in sides for node in walk(side) if isinstance(node, Name) and not node.worded}


def _is_in(letter: str, question: str) -> bool:
    if letter in "aA":  # Not as an article.
        return re.search(rf"(?<![A-Za-z\\]){letter}(?![A-Za-z]| [a-z]{{2}})", question) is not None
    return (
        re.search(
            rf"(?:(?<![A-Za-z\\])|(?<=(?<![A-Za-z\\])[a-z])){re.escape(letter)}(?![A-Za-z]{{2}})(?<!\bb(?=[ey]\b))(?<!\b[aio]n)",
            question,
        )
        is not None
    )


def _renamed(statement: Statement, table: dict[str, str]) -> Statement:
    def rename(node: Node) -> Node:
        return Name(node.start, node.end, table[node.text]) if isinstance(node, Name) and node.text in table else node

    return statement.changed(sides=tuple(rebuilt(side, rename) for side in statement.sides))


def _matched(ours: Sequence[T], theirs: Sequence[T], same: Callable[[T, T], bool], *, ordered: bool) -> bool:
    if len(ours) != len(theirs):
        return False
    if ordered:
        return all(map(same, ours, theirs))
    unmatched = list(theirs)
    for part in ours:
        index = next((index for index, other in enumerate(unmatched) if same(part, other)), None)
        if index is None:
            return False
        del unmatched[index]
    return True

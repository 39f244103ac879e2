"""Finds values for a response's names, at which all its lines are to hold."""

from collections.abc import Mapping
from contextlib import suppress

from ...grammar.math.nodes import Compound, Name, Node, core
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError, is_zero, of_atom, subtract, unknowns
from ..checker.values.arrays import Value
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget
from ..checker.values.evaluation import Scope, evaluate
from ..checker.values.functions import substitute
from ..steps.facts import solve
from ..steps.findings import Judged, Side
from ..steps.substitution import paired_names


class Witness:
    """A name that is given to the next thing stands for a new unknown from there on."""

    def __init__(self, budget: Budget, fixed: Mapping[str, Value | None]) -> None:
        self._budget, self._fixed = budget, fixed
        self._unknowns: dict[str, Atom] = {}
        self._solved: dict[Atom, Scalar] = {}
        self._lines: list[dict[str, Atom]] = []

    def begin(self, links: list[Judged]) -> None:
        """Before a statement: `Cost = price × count = 3 × 4` may speak of another price, and another cost."""
        head = links[0].sides[0].lone_name
        if head and links[0].finding.rule == "definition" and head not in links[0].sides[-1].names:
            renamed = self._unknowns.get(head.text) in self._solved
            if renamed and not self._agree(head, links[-1].sides[-1].node):
                self._renew(head.text)
        for link in links:
            for name, node in self._pairs(link):
                if not self._agree(name, node) and self._unknowns.get(name.text) in self._solved:
                    self._renew(name.text)

    def take(self, judged: Judged, rule: str) -> str:
        """Returns the line's rule. One that fixes an unknown is a premise, whatever the walker took it for."""
        names = [name.text for side in judged.sides for name in side.names]
        if names and len(judged.sides) == 2 and judged.relation == "=" and rule in ("exact", "definition", "premise"):
            first, last = judged.sides
            pairs: list[tuple[Node, Node]] = [*self._pairs(judged), (first.node, last.node)]
            fixes = [self._equate(left, right) for left, right in pairs]
            rule = "premise" if any(fixes) and rule == "exact" else rule
        self._lines.append({name: self._unknown(name) for name in names})
        return rule

    def values(self) -> list[dict[str, Value]]:
        return [
            {name: value for name, atom in line.items() if (value := self._value(name, atom)) is not None}
            for line in self._lines
        ]

    def _value(self, name: str, atom: Atom) -> Value | None:
        return self._fixed[name] if name in self._fixed else self._solved.get(atom, of_atom(atom))

    def _unknown(self, name: str) -> Atom:
        return self._unknowns.get(name) or self._renew(name)

    def _renew(self, name: str) -> Atom:
        self._unknowns[name] = Atom(name if name in self._fixed else f"{name}#{len(self._lines)}")
        return self._unknowns[name]

    def _pairs(self, link: Judged) -> list[tuple[Name, Node]]:
        first, last = link.sides[0], link.sides[-1]
        formula, filled = core(first.node), core(last.node)
        if not first.names or not isinstance(formula, Compound) or not isinstance(filled, Compound):
            return []
        names = [name for each in formula.operands if isinstance(name := core(each), Name) and name.worded]
        if len(names) == len(formula.operands) == len(filled.operands) and formula.fields()[1:] == filled.fields()[1:]:
            return list(zip(names, filled.operands, strict=True)) if type(formula) is type(filled) else []
        return paired_names(first.node, last.node) or []

    def _gap(self, left: Node, right: Node) -> Scalar | None:
        names = [name.text for node in (left, right) for name in Side(node).names]
        values = {name: value for name in names if (value := self._value(name, self._unknown(name))) is not None}
        with suppress(UndefinedError, UnsupportedError):
            first, second = [evaluate(node, Scope(self._budget, values)) for node in (left, right)]
            if isinstance(first, Scalar) and isinstance(second, Scalar):
                return subtract(first, second, self._budget)
        return None

    def _agree(self, left: Node, right: Node) -> bool:
        gap = self._gap(left, right)
        return gap is None or is_zero(gap)

    def _equate(self, left: Node, right: Node) -> bool:
        gap, head = self._gap(left, right), Side(left).lone_name
        if gap is None or not unknowns(gap) or is_zero(gap):
            return False
        solution = solve(gap, self._unknown(head.text) if head else None, self._budget)
        if not solution or any(str(atom) in self._fixed for atom in solution):
            return False
        with suppress(UndefinedError, UnsupportedError):
            self._budget.spend(len(self._solved) // 10)
            earlier = {atom: substitute(value, solution, self._budget) for atom, value in self._solved.items()}
            self._solved = earlier | solution
        return True

"""Collects the findings on a worked addition, and what the checker is to be shown of each."""

from dataclasses import replace
from typing import Any

from ....grammar.document.spans import Span
from ...checker.proof import Line, Proof, Waiver
from ...checker.tasks.addition.addends import Addends
from ...checker.tasks.addition.route import Equation
from ...formal.long_numbers import digits_of
from ...records import Step
from ...steps.findings import shortened


class Ledger:
    def __init__(self, addends: Addends) -> None:
        self.addends = addends
        self.steps: list[Step] = []
        self.lines: dict[int, Line] = {}
        """By the number of their step, as are the lines of the equations."""
        self.waivers: list[Waiver] = []
        self.equations: list[Equation] = []

    def add(self, step: Step, rule: str = "", witness: Any = None) -> int:
        """Without a rule, the checker reads the claim as prose."""
        if rule and step.status == "proved":
            self.lines[len(self.steps)] = Line(step.start, step.end, rule, witness=witness)
        self.steps.append(step)
        return len(self.steps) - 1

    def add_sum(self, span: Span, left: list[int], right: list[int], earlier: tuple[int, ...] = ()) -> None:
        """It goes on from the earlier results, which it does not write."""
        read = f"{written_sum([*earlier, *left])} = {written_sum(right)}"
        number = self.add(claim(span, "arithmetic", read, sum(right), sum(earlier) + sum(left)), "sum", earlier)
        if number in self.lines:
            self.equations.append(Equation((*earlier, *left), tuple(right), lines=(number,)))

    def retract(self, numbers: list[int], admission: int, start: int | None = None) -> None:
        """`start` is where the slip begins, if that is within its step."""
        for number in numbers:
            step = self.steps[number]
            self.steps[number] = replace(step, status="retracted") if step.status == "refuted" else step
            self.lines.pop(number, None)
            self.waivers.append(Waiver(start or step.start, step.end, "retracted", admission))

    def route(self) -> list[Equation]:
        """In the order of the text, after those that no line states."""
        return sorted(self.equations, key=lambda each: max([-1, *(self.steps[at].end for at in each.lines)]))

    def proof(self, answer: Span, more: dict[int, Line], waivers: tuple[Waiver, ...]) -> Proof:
        lines = self.lines | more
        order = {step: at for at, step in enumerate(sorted(lines, key=lambda step: lines[step][:2]))}
        route = [each._replace(lines=tuple(order.get(at, -1) for at in each.lines)) for each in self.route()]
        return Proof(tuple(lines[step] for step in order), (*self.waivers, *waivers), answer, route)


def claim(span: Span, rule: str, read: str, found: int | str, *accepted: int | str) -> Step:
    """Proved if what is found is among what is accepted. The first of those is what a refutation expects."""
    if found in accepted:
        return Step(*span, "proved", rule, shortened(read))
    expected, found = (shortened(each if isinstance(each, str) else digits_of(each)) for each in (accepted[0], found))
    return Step(*span, "refuted", rule, shortened(read), expected, found)


def written_sum(terms: list[int]) -> str:
    return " + ".join("-" * (each < 0) + digits_of(abs(each)) for each in terms).replace("+ -", "- ")

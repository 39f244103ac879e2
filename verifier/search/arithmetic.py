"""The plain arithmetic among a task's own claims. The shared reader and walker judge it, as in any other task."""

import re
from collections.abc import Iterable, Sequence

from ...grammar.document.code import code_lines
from ...grammar.document.spans import Span, blanked
from ...grammar.english.cues import Cues
from ...grammar.limits import MAX_CHARACTERS
from ...grammar.math.derivation import read
from ..checker.problem import Problem
from ..checker.proof import Line, Proof, Waiver
from ..records import Step
from ..steps.findings import Judged
from ..steps.walker import check_steps
from ..task import Proposal
from ..tasks.math.question import Question
from .proposing import proof_of

_MAY_CALCULATE = re.compile(r"\d[^\n;|]{1,40}\d|\d\s*+\n\s*+[-+×*=]|plus|minus|times")
_AT_A_LINE_END = re.compile(r";(?=[ *`$]*+\n)")
_ADMISSION_REACH = 2_000


class Arithmetic:
    def __init__(self, text: str, taken: Iterable[Span]) -> None:
        """`taken` has the claims that the task judges itself."""
        self._text, self._code = text, code_lines(text)
        spans, end = list[Span](), 0
        for first, last in sorted([*taken, *self._code]):  # Two claims may share a value.
            spans.append((max(first, end), end := max(last, end)))
        # A claim that ends its line ends its sentence, so that the words before it do not bear on the next line.
        rest = _AT_A_LINE_END.sub(".", blanked(text, spans))
        is_read = len(rest) <= MAX_CHARACTERS and _MAY_CALCULATE.search(rest)
        self._context = context = check_steps(read(rest if is_read else ""), Question(""), (0, 0), strict=True)
        context.judged = list(filter(_is_arithmetic, context.judged))
        self.steps = [each.step() for each in context.judged]
        self.steps += [Step(*span, "assumed", "code") for span in self._code if re.search(r"\d", text[slice(*span)])]

    def proposal(self, problem: Problem, lines: Iterable[Line], steps: Sequence[Step]) -> Proposal:
        """With the task's own lines, and a waiver for each of its steps that is retracted."""
        proof, cues = proof_of(self._context), Cues(self._text)
        waivers = [*proof.waivers, *(Waiver(*span, "code") for span in self._code)]
        for step in steps:
            if step.status == "retracted":
                chain = min(each.start for each in steps if each.start <= step.start < each.end)
                admission = cues.correction_after(step.end, _ADMISSION_REACH)
                waivers.append(Waiver(chain, step.end, "retracted", admission or 0))
        in_order = sorted([*proof.lines, *lines], key=lambda line: line.start)
        return Proposal(self._text, problem, Proof(tuple(in_order), tuple(waivers)))


def _is_arithmetic(judged: Judged) -> bool:
    """Letters and bases are the task's. The checker must account for what the walker cannot read."""
    if any(side.names or any("_" in each.text for each in side.numbers) for side in judged.sides):
        return False
    if len(judged.sides) == 1:  # Its result may stand in one of the task's own claims.
        return len(judged.sides[0].numbers) > 1 and judged.finding.status != "undecided"
    return judged.finding.rule not in ("unread", "unsupported")

"""A rule executed by hand: every entry state is shown in order, and each sentence holds of the call it is about."""

import re
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product

from .....grammar.math.rationals import Fraction
from .....grammar.rules.nodes import Rule
from .....grammar.tokens.numerals import whole
from ....formal.execution import Execution
from ...page import Page
from ...problem import Problem
from ...proof import Line, NoRouteError, Proof
from ...scan import Token
from .calls import Call, Judge, text_of
from .claims import read
from .text import digits
from .working import MOST_TRIED, Working


class Recursion(Problem):
    """A state is a line without terms, whose witness is the number of its call."""

    def __init__(self, rule: Rule, inputs: Mapping[str, int], execution: Execution) -> None:
        super().__init__(rule.text)
        self._rule, self._calls, self._inputs = rule, execution.calls, [inputs[name] for name in rule.inputs]
        self._call = lru_cache(2 * MOST_TRIED)(lambda at: Call(rule, self._inputs, execution, self._calls[at].state))
        # A rule of its own, such as quus, may be compared with the ordinary sum.
        self._given = {*map(text_of, [*self._inputs, sum(self._inputs)]), execution.result}
        self._working = cache(lambda page: Working(page, rule, self._call, len(self._calls), self._given))
        self._faults: dict[Page, set[int]] = {}

    def givens(self) -> list[Fraction]:
        """The values of the last calls; and the place values of the inputs, for a check of the result."""
        met = self._given.union(*[self._call(at).values for at in range(len(self._calls))[-MOST_TRIED:]])
        units = [min(base, 10) ** at for base in (10, *self._inputs[-1:]) for at in range(13)]
        parts = [(unit, n % unit, n - n % unit) for n, unit in product(self._inputs, units) if 0 < unit <= n]
        return list(map(Fraction, {whole(each) for each in met if each.isdecimal()}.union(*parts)))

    def replay(self, line: Line, sides: object, page: Page) -> bool:
        text, shown = self._working(page).text, self._working(page).shown
        registers = [f"${name}" for name in self._rule.registers]
        tokens = text.within(line.start, line.end)
        if line.rule != "state" or line.terms or not tokens or line.witness not in range(len(self._calls)):
            return False
        state, (row, column) = list(map(text_of, self._calls[line.witness].state)), text.cells.get(tokens[0], ([], 0))
        is_row = bool(row) and any(text.cells.get(each, (row, -1))[1] != column for each in tokens)
        words, values = text.spelled(row if is_row else tokens)
        names = [word.rstrip("'@") for word in words.split() if word.rstrip("'@") in registers]
        # The scanner takes `195,222` for one number, which here may be two.
        written = [",".join(filter(None, each)) for each in (state, map(digits, values), [v.text for v in values])]
        is_plain = not is_row and names in ([], registers) and not re.search(r"[-+*/%^≠<>≤≥] #|\b(no|not|or)\b", words)
        if is_plain and written[0] in written[1:]:
            shown[tokens[0]] = line.witness, line.end
            return True
        # Each register is given its value by name. Those claims are also judged with the rest of the working.
        shown[(row if is_row else text.within(line.end, line.end + 80) or tokens)[0]] = line.witness, 0
        return Judge(read(words), list(map(digits, values)), self._call(0), False).shown() == state

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> list[int]:
        used: list[int] = []
        for number in sorted(asserted, key=lambda number: proof.lines[number].start):
            used += [number] * (proof.lines[number].rule == "state" and proof.lines[number].witness == len(used))
        if len(used) < len(self._calls):
            raise NoRouteError(f"the entry state of step {len(used)} is not shown in its place")
        return used

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        if page not in self._faults:
            ends = self._working(page).false_ends(proof)
            self._faults[page] = {page.tokens[page.index(end) - 1].start for end in ends}
        return next((token for token in sentence if token.start in self._faults[page]), None)

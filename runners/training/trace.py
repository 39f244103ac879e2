"""`trace`: the model writes every state of the recursive rule, and then the sum."""

from collections.abc import Sequence

from .plain import Plain
from .spelling import trace_symbols
from .sums import Sum


class Trace(Plain):
    def target(self, pair: Sum) -> Sequence[str]:
        return trace_symbols(pair)

    def budget(self, pair: Sum) -> int:
        """Room for two states too many, each as long as the first."""
        state = len(self.backbone.tokens(trace_symbols(Sum("0", "0")))) + 2 * pair.length
        return (pair.length + 3) * state

"""The formula that a model wrote for a source problem, and what it gives for other values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...grammar.math.nodes import Call
from ...grammar.math.printer import write
from ...verifier import Audit
from ...verifier.checker.values.algebra import Scalar, spell, unknowns
from ...verifier.checker.values.budget import Budget
from ...verifier.checker.values.functions import substitute
from ...verifier.fallback import was_refused
from ...verifier.steps.exact.terms import TROUBLES
from ...verifier.task import Attempt
from ...verifier.tasks.formula.task import read_offer, without_units
from .pairing import Values

MAX_QUOTED = 500
"""Characters of a reply that holds no usable formula."""


@dataclass(frozen=True, slots=True)
class OwnFormula:
    text: str
    value: Scalar | None
    """None where the reply gave no one formula in the prompt's letters. The text then quotes the reply."""

    def at(self, values: Values) -> Scalar | None:
        try:
            return None if self.value is None else substitute(self.value, values, Budget())
        except TROUBLES:
            return None

    def with_numerals(self, numerals: Mapping[str, str]) -> str:
        return re.sub(r"\b[a-z]\b", lambda letter: numerals.get(letter[0], letter[0]), self.text)


def own_formula(audit: Audit) -> OwnFormula:
    """The same formula that the audit graded, whether right or wrong."""
    attempt = Attempt.behind(audit)
    quoted = OwnFormula(attempt.response[slice(*attempt.document.reply)].strip()[-MAX_QUOTED:] or "(nothing)", None)
    if audit.stated is None or was_refused(audit):
        return quoted
    hints, _, stated, _ = read_offer(attempt)
    if not stated or not all(isinstance(term.value, Scalar) for term in stated):
        return quoted
    term, value = stated[0], stated[0].value
    is_one = all(hints.equal(other.value, value) for other in stated[1:])
    if not is_one or not isinstance(value, Scalar) or not unknowns(value) <= hints.variables:
        return quoted
    # A formula that leans on the reply's own definitions would mean nothing away from them.
    stands_alone = all(name.text in hints.variables for name in term.names) and not term.has(Call)
    return OwnFormula(write(without_units(term.node)) if stands_alone else spell(value), value)

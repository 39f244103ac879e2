"""Finds the formula that a response offers as its answer. It is chosen without a look at the reference."""

import re

from ....grammar.answers.commitment import CUT_OFF
from ....grammar.math.derivation import expression_in
from ....grammar.math.nodes import Statement
from ...checker.values.arrays import unknowns_of
from ...steps.exact.checking import Checker
from ...steps.exact.terms import Chain, Term
from ...task import Attempt

_ANNOUNCES = re.compile(r"(?:\b(?:formula|expression|answer)\b[^.\n]{0,60}\W{0,12}|\*\*\W{0,4})\Z", re.IGNORECASE)
_RETURNS = re.compile(r"^[ \t]+return ([^#\n]+)", re.MULTILINE)


def offered(checker: Checker, attempt: Attempt) -> list[Term]:
    """The marked answer, or else the likeliest formula of the reply. There are several where it gives alternatives."""
    commitment = attempt.commitment
    if commitment is CUT_OFF or not commitment.spans:
        return []
    answer = attempt.stated(checker.dialect) if commitment.kind != "sentence" else None
    if answer and answer.parts and all(set(part.relations) <= {"="} for part in answer.parts):
        terms = [_formula_of(part, checker) for part in answer.parts]
        if commitment.kind == "box" or all(unknowns_of(term.value) <= checker.variables for term in terms):
            return terms
    chains = [chain for chain in checker.chains[-200:] if chain.statement.start >= attempt.document.reply[0]]
    offers = [(chain, term) for chain in chains if _is_offer(chain, term := _formula_of(chain.statement, checker))]
    if not offers:
        return _in_a_program(checker, attempt) or _as_one_word(checker, attempt)
    most = max(len(unknowns_of(term.value) & checker.variables) for _, term in offers)

    def rank(at: int) -> tuple[bool, bool, int, int]:
        """What is announced comes first. Formulas in passing, such as the parts of the answer, have fewer variables."""
        chain, term = offers[at]
        start, count = chain.statement.start, len(unknowns_of(term.value) & checker.variables)
        is_announced = _ANNOUNCES.search(checker.text, max(0, start - 90), start) and at >= len(offers) - 6
        closes = at == len(offers) - 1 and (chain.statement.displayed or len(checker.text[start:].split()) < 25)
        is_offered = bool(is_announced) or (closes and (bool(chain.statement.relations) or count == most))
        return count > 0, is_offered, 0 if is_offered else count, at

    chain, best = offers[max(range(len(offers)), key=rank)]
    earlier = (offer for offer in offers if offer[0].statement.end < chain.statement.start)
    between = checker.cues.between
    return [
        *(term for each, term in earlier if re.fullmatch(r"\W*or\W*", between(each.statement, chain.statement))),
        best,
    ]


def _is_offer(chain: Chain, term: Term) -> bool:
    statement = chain.statement
    is_said = statement.mood == "asserted" and set(statement.relations) <= {"="}
    is_solved = chain.judged[0].finding.rule not in ("premise", "supposition")
    return is_said and is_solved and bool(unknowns_of(term.value)) and not term.lone_name


def _formula_of(statement: Statement, checker: Checker) -> Term:
    """The last side, unless that only names the formula or tries numbers in it."""
    terms = [checker.term(side) for side in statement.sides[-5:]]
    formulas = [term for term in terms if unknowns_of(term.value) and not term.lone_name]
    return formulas[-1] if formulas and (terms[-1].lone_name or not terms[-1].names) else terms[-1]


def _in_a_program(checker: Checker, attempt: Attempt) -> list[Term]:
    """A function that only returns an expression is a formula."""
    text = attempt.work()
    returns = list(_RETURNS.finditer(text))
    node = expression_in(text, returns[0].span(1), checker.dialect) if len(returns) == 1 else None
    return [checker.term(node)] if node else []


def _as_one_word(checker: Checker, attempt: Attempt) -> list[Term]:
    """A reply that is only `abc` was passed over as prose."""
    span = attempt.document.reply
    letters = set(checker.text[slice(*span)].strip())
    node = expression_in(checker.text, span, checker.dialect, math=True) if letters <= checker.variables else None
    return [checker.term(node)] if node else []

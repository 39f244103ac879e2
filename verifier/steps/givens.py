"""Catches an equation of the question that the response copies wrongly."""

import re

from ...grammar.math.nodes import Statement
from ...grammar.math.printer import write
from .claims import Claim
from .context import Context
from .findings import Finding, Link, undecided

_ASKS_TO_SOLVE = re.compile(r"\b(?:solve|satisf\w+|value of|solution)", re.IGNORECASE)
_DIFFERS = "it differs in one number from an equation of the question"
_NUMBER = re.compile(r"(?<![\w.])[0-9]+(?:\.[0-9]+)?")


def miscopied(claim: Claim) -> Finding | None:
    """Called for a claim that the facts, the question's among them, do not entail."""
    if claim.name or claim.link.index or claim.cues.opens_case(claim.statement):
        return None
    question = claim.context.question
    equations = [each for each in question.statements if each.relations]
    is_first = claim.previous() is None and len(equations) == 1 and _ASKS_TO_SOLVE.search(question.text)
    same_unknowns = [fact.unknowns for fact in claim.facts] == [claim.unknowns]
    if is_first and same_unknowns and (finding := claim.at_known_values("given")):
        return finding
    if any(each.sides == claim.statement.sides for each in equations):
        return None
    if (
        claim.previous() is None
        and len(equations) == 1
        and same_unknowns
        and claim.cues.names_an_operation(claim.statement, claim.context.floor)
    ):
        return undecided("not_entailed", "it could not be shown to follow from the question's equation")
    for given in equations[:20]:
        if _differs_in_one_number(given, claim.statement):
            if is_first and claim.cues.cites_question(claim.statement):
                return Finding("refuted", "given", _written(given), _written(claim.statement))
            return undecided("conflict", _DIFFERS)
    return None


def miscopied_in_chain(link: Link, context: Context) -> Finding | None:
    """`6x = -y = -6z`, where the question has `6x = -y = -4z`."""
    copy = Statement(link.statement.sides[:3], link.statement.relations[:2])
    chains = [each for each in context.question.statements[:20] if len(each.sides) == 3] if link.index == 1 else []
    if all(each.sides != copy.sides for each in chains) and any(_differs_in_one_number(each, copy) for each in chains):
        return undecided("conflict", _DIFFERS)
    return None


def _written(statement: Statement) -> str:
    return f" {statement.relations[0]} ".join(map(write, statement.sides))


def _differs_in_one_number(given: Statement, copy: Statement) -> bool:
    texts = _written(given), _written(copy)
    if _NUMBER.sub("#", texts[0]) != _NUMBER.sub("#", texts[1]):
        return False
    pairs = list(zip(*map(_NUMBER.findall, texts), strict=True))
    return len(pairs) > 1 and sum(first != second for first, second in pairs) == 1

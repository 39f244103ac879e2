"""How much each value of a sentence looks like its point. The question has a say in it, and the gold has none."""

import re
from typing import Final

from ..english.words import NUMBERED_THINGS
from ..math.nodes import literal
from .forms import RESULT, WEAK, Mention
from .phrases import AMOUNT_OF, CIRCUMSTANCE, CONCLUDES, COPULA, JOINT, OVERRULES, RESTATES, SUBORDINATES
from .request import Request

CLAUSE_END: Final = re.compile(r"[,;:，；：—]|\bbut\b")
NUMERAL: Final = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_ANY_BREAK = re.compile(r"[,;:，；：—()|]|\b(?:but|and|so|while|which|since|because)\b")

# What a value is in its clause.
_RESULT: Final = 6
"""What a calculation gives, or what something "is"."""
_PLAIN: Final = 4
_CIRCUMSTANCE: Final = 2
"""As in "in 3 days"."""
_IN_WORDS: Final = -2
_LETTER: Final = -12
# What adds to that, or takes from it.
BOLD: Final = 8
_CONCLUSION: Final = 8
_ASKED_FOR: Final = 5
_EACH_WORD_ASKED: Final = 2
_GIVEN: Final = -4
_SUBORDINATE: Final = -6
_IN_BRACKETS: Final = -7
_AFTERTHOUGHT: Final = -3
_OPERAND: Final = -10
"""A later calculation goes on from it."""


class Prominence:
    def __init__(self, score: int, rank: int, is_main: bool) -> None:
        self.score = score
        self.rank = rank
        """What "so" or "but it is" adds within its own sentence."""
        self.is_main = is_main
        """It stands in a main clause."""


def prominence_of(found: list[Mention], gaps: list[str], request: Request) -> list[Prominence]:
    """`gaps` are the words before, between and after the values."""
    rated: list[Prominence] = []
    main, depth, rank, role = True, 0, 0, 0
    last_uses = {
        numeral: at for at, each in enumerate(found) for numeral in NUMERAL.findall(each.text.rpartition("=")[0])
    }
    for at, each in enumerate(found):
        lead = gaps[at]
        clause = CLAUSE_END.split(lead)[-1]
        opens_clause = clause != lead and not (at > 0 and lead != "," and JOINT.fullmatch(lead))
        concludes = CONCLUDES.search(lead) is not None
        rank += _CONCLUSION * (3 if OVERRULES.search(lead) else concludes and at > 0)
        main = (main or opens_clause or concludes) and not SUBORDINATES.search(CONCLUDES.split(clause)[-1])
        depth = max(0, depth + lead.count("(") + lead.count("（") - lead.count(")") - lead.count("）"))
        is_aside = depth > 0 and at > 0
        earlier_role, role = role, _role(each, lead, gaps[at + 1] if at + 1 < len(found) else "")
        score = role + _relevance(each, role, _clause_around(found, gaps, at), request)
        score += _SUBORDINATE * (not main) + _IN_BRACKETS * is_aside
        if at and rated[-1].is_main and earlier_role >= _PLAIN and _is_afterthought(lead, each):
            score += _AFTERTHOUGHT
        if main and not is_aside and each.weight == RESULT and not is_given(each, request):
            for earlier in range(max(0, at - 8), at):
                rated[earlier].score += _OPERAND * (last_uses.get(_last_numeral(found[earlier])) == at)
        rated.append(Prominence(score, rank if each.weight else 0, main and not is_aside))
    return rated


def _last_numeral(mention: Mention) -> str:
    return str(["", *NUMERAL.findall(mention.text)][-1])


def _is_afterthought(lead: str, mention: Mention) -> bool:
    """ ", which is 6 more than before", or a phrase with no verb that hangs on a comma."""
    has_no_verb = lead.startswith(",") and mention.weight != RESULT and not COPULA.search(lead)
    return RESTATES.match(lead) is not None or (has_no_verb and not re.search(r"\b(?:and|so|\w+ing)\b", lead))


def _role(mention: Mention, lead: str, before_next: str) -> int:
    if mention.weight == WEAK:
        return _IN_WORDS if mention.is_number() else _LETTER
    is_circumstance = CIRCUMSTANCE.search(lead) is not None and not AMOUNT_OF.search(lead)
    is_subject = (
        COPULA.search(before_next) is not None
        and not _ANY_BREAK.search(before_next.rstrip(": "))
        and not COPULA.search(lead)
    )
    if mention.weight == RESULT:
        return _CIRCUMSTANCE if is_subject or (is_circumstance and mention.name()) else _RESULT
    if lead.rpartition(" ")[2] in NUMBERED_THINGS:
        return 0
    return _CIRCUMSTANCE if is_circumstance or is_subject else _RESULT if COPULA.search(lead) else _PLAIN


def _clause_around(found: list[Mention], gaps: list[str], index: int) -> str:
    first, last = index, index + 1
    while first and index - first < 3 and not _ANY_BREAK.search(gaps[first]):
        first -= 1
    while last < len(found) and last - index < 3 and not _ANY_BREAK.search(gaps[last]):
        last += 1
    within = [*gaps[first + 1 : last], *[each.unit.lower() for each in found[first:last]]]
    return " ".join([_ANY_BREAK.split(gaps[first].rstrip(": "))[-1], *within, _ANY_BREAK.split(gaps[last])[0]])


def _relevance(mention: Mention, role: int, clause: str, request: Request) -> int:
    """An answer is of the kind asked for, repeats the words that asked, and is seldom a number that was given."""
    if not request.question:
        return 0
    score = (_ASKED_FOR if role != _CIRCUMSTANCE else _ASKED_FOR // 2) * is_asked_for(mention, request)
    score += _EACH_WORD_ASKED * min(request.words_asked_in(clause), 3) * (mention.weight != WEAK)
    if mention.is_calculation() or not is_given(mention, request):
        return score
    is_the_point = mention.is_number() and (role == _RESULT or (role == _PLAIN and is_asked_for(mention, request)))
    return score + _GIVEN // 2 if is_the_point else _GIVEN


def is_given(mention: Mention, request: Request) -> bool:
    """Whether the question holds the number that it is or comes to, or else its very text."""
    statement = mention.statement
    if statement is None:
        return False
    number = literal(statement.sides[-1]) if not statement.relations or mention.is_calculation() else None
    if number is not None:
        return request.gives(number.text)
    written = mention.text.removesuffix(mention.unit)
    return len(written.strip()) > 3 and _squeezed(written) in _squeezed(request.question)


def _squeezed(text: str) -> str:
    return "".join(text.replace("$", "").replace("−", "-").replace("²", "^2").split())


def is_asked_for(mention: Mention, request: Request) -> bool:
    name = mention.name()
    return name == request.unknown if name and len(name) == 1 else request.counts(mention.unit)

"""Reads an answer, stated or gold, into its parts."""

import re
from dataclasses import dataclass, replace
from itertools import dropwhile

from ..document.document import narrowed
from ..english.words import NUMBERED_THINGS
from ..limits import MAX_ANSWER_TOKENS
from ..math.cursor import Run
from ..math.derivation import runs_of, statement_of
from ..math.dialect import FREE_FORM, Dialect
from ..math.nodes import Statement, Unread, is_closed, is_value
from ..math.roles import Usage
from ..tokens.lexer import FILLER, lex
from ..tokens.numerals import read_number
from .commitment import Commitment

ORDERED = re.compile(
    r"\b(?:respectively|order(?! to| of op)|ordering|arrange|sort(?:ed)?|ascending|descending|sequence|(?:least"
    r"|smallest) to)\b",
    re.IGNORECASE,
)
_MAX_PARTS = 200
_YES_OR_NO = re.compile(r"\b(yes|no|true|false)\**[.,!:]", re.IGNORECASE)
_INTEGER = re.compile("[0-9]{1,99}")
_MARKUP = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf)|boxed|mbox|left|right|q?quad)|\\[()\[\],;! ]|[{}$*`_\"“”]")
_LIST_GAP = re.compile(r"(?:[\s,;$*}]|\\[()\[\],; ]|\\q?quad|\\text\{|\\\\|&|\b(?:and|or(?: else)?)\b)*+")
_AFTERTHOUGHT = re.compile(
    r",? (?:which|because|since|as|where|after|when|if|given|with|using|not|rather than|instead of|out of|compared)\b"
    r"| \((?=[a-z])|; ",
    re.IGNORECASE,
)
_BOLD = re.compile(r"\*\*([^*\n]*[0-9][^*\n]*)\*\*")
_COPULA = re.compile(
    r"\b(?:is|that's|it's|are|was|were|be|equals?|comes to|totals?|total of|get|gives|has"
    r"|have)\b[^0-9A-Za-z]*(?:[a-z]+ ){0,2}$"
)
_NEGATED = re.compile(r"(?:\bnot|n't|\bnever)(?: \w+){0,2}\W*$|\b(?:between|than)\W*$", re.IGNORECASE)
_CALLED_WRONG = re.compile(
    r"\W*(?:but |and )?(?:that|this|it|which)?(?: ?is|['’]s) (?:wrong|incorrect|not (?:right|correct))"
)
_CIRCUMSTANCE = re.compile(
    r"\b(?:in|for|after|on|over|during|from|at|by|per|every|within|with|all|each|the|these|those|of)\W*$", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """As written, without markup."""
    parts: tuple[Statement, ...] = ()
    """Empty where the answer is not mathematics."""
    alternatives: bool = False
    """The parts are joined by "or"."""
    span: tuple[int, int] = (0, 0)
    ordered: bool = False
    """The words around the parts say that their order counts."""
    opening: str = ""
    """A "yes" or "no" with which a response begins, where it marks no answer."""
    marked: bool = True
    """It was boxed or announced, not just picked from the closing sentence."""


def plain(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", text.replace(FILLER, "")).split()).strip(" .;")


def read_gold(text: str) -> Answer:
    """A bare value, LaTeX, a GSM8K solution or a worked solution that ends in a box."""
    if "####" in text:
        text = text.rpartition("####")[2]
    text = narrowed(text).strip()
    if _INTEGER.fullmatch(text):
        return _listed(text, (0, len(text)), math=True)
    is_latex = "\\" in text or not re.search(r"[A-Za-z]{2}", text)
    if len(text) > 2 and text[0] == text[-1] == "$":
        text, is_latex = text.strip("$"), True
    answer = _listed(text, (0, len(text)), math=is_latex and not re.search(r"[0-9] [A-Za-z]$", text))
    has_more = answer.parts and re.search(r"[^\W_]", plain(text[: answer.span[0]] + text[answer.span[1] :]))
    return Answer(plain(text)) if has_more and not re.fullmatch(r"\W*\(.*\)\W*", text[answer.span[1] :]) else answer


def read_answer(text: str, commitment: Commitment, dialect: Dialect = FREE_FORM) -> Answer | None:
    """None where the words commit to nothing after all."""
    if commitment.kind == "sentence":
        answer = _from_sentence(text, *commitment.spans[0], dialect)
        opening = _YES_OR_NO.findall(text, 0, commitment.spans[0][1])
        opens = len(opening) == 1 and _YES_OR_NO.match(text.lstrip("; \n*#"))
        return answer and replace(answer, marked=False, opening=opening[0] if opens else "")
    answers = [_listed(text, span, math=commitment.kind == "box", dialect=dialect) for span in commitment.spans]
    first, last = answers[0], answers[-1]
    if (
        commitment.kind == "marked"
        and len(re.findall("[a-z]{2,}", plain(text[commitment.spans[0][0] : first.span[0]]))) > 2
    ):
        return _from_sentence(text, *commitment.spans[0], dialect)
    if len({answer.text for answer in answers}) == 1:
        return last
    joined = " or " if re.search(r"\bor\b", text[first.span[1] : last.span[0]]) else ", "
    parts = tuple(part for answer in answers for part in answer.parts)
    return Answer(joined.join(answer.text for answer in answers), parts, joined != ", ", (first.span[0], last.span[1]))


def _runs(text: str, span: tuple[int, int], *, math: bool, dialect: Dialect) -> list[Run]:
    pieces = lex(text, *span, math=math, limit=MAX_ANSWER_TOKENS)
    if pieces and pieces[-1].kind == "OVERFLOW":
        return []
    runs = runs_of(pieces, text, Usage(text[slice(*span)], dialect))
    return [run for run in runs if any(piece.kind not in ("OPEN", "CLOSE", "UNIT") for piece in run.pieces)]


def _listed(text: str, span: tuple[int, int], *, math: bool, dialect: Dialect = FREE_FORM) -> Answer:
    """The first run, and those that only commas, "and" and "or" join to it."""
    if _INTEGER.fullmatch(text, *span):
        return Answer(digits := text[slice(*span)], (Statement((read_number(digits, *span),)),), span=span)
    runs = _runs(text, span, math=math, dialect=dialect)[:_MAX_PARTS]
    whole = plain(text[slice(*span)])
    if not runs:
        return Answer(whole, span=span)
    chosen = _joined_to(text, runs, 0)
    if (
        math
        and len(chosen) < len(runs)
        and not re.match(r"[\W_]*(?:text\W*)?(?:\(|for\b|where\b)", text[chosen[-1].end : span[1]])
    ):
        return Answer(whole, (Statement((Unread(*span, "several things stand in the box"),)),), span=span)
    answer = _of_runs(text, chosen)
    says_more = re.fullmatch(r"\(?[A-J]\)?[.:)]? .*|(?:yes|no|true|false)\b.*", whole, re.IGNORECASE)
    return Answer(whole, answer.parts, answer.alternatives, answer.span) if says_more else answer


def _joined_to(text: str, runs: list[Run], index: int) -> list[Run]:
    def joins(earlier: Run, later: Run) -> bool:
        gap = text[earlier.end : later.start]
        return bool(_LIST_GAP.fullmatch(gap) and re.search(r"[,;&]|and|or|quad|\\\\", gap))

    first = last = index
    while first and joins(runs[first - 1], runs[first]):
        first -= 1
    while last + 1 < len(runs) and joins(runs[last], runs[last + 1]):
        last += 1
    return runs[first : last + 1]


def _of_runs(text: str, runs: list[Run]) -> Answer:
    span = runs[0].start, runs[-1].end
    written = " ".join(text[slice(*span)].replace(FILLER, "").split())
    alternatives = len(runs) > 1 and re.search(r"\bor\b", written) is not None
    ordered = len(runs) > 1 and ORDERED.search(text, max(0, span[0] - 40), span[1] + 20) is not None
    return Answer(written, tuple(map(statement_of, runs)), alternatives, span, ordered)


def _from_sentence(text: str, start: int, end: int, dialect: Dialect) -> Answer | None:
    """The value that a closing sentence concludes with. It is chosen without a look at the gold."""
    sentence = plain(text[start:end])
    runs = _runs(text, (start, end), math=False, dialect=dialect)[-_MAX_PARTS:]
    runs = [
        run
        for run in runs
        if run.relations
        or any(piece.kind in ("NUMBER", "CLOCK", "CONSTANT") for piece in run.pieces)
        or len(run.pieces) > 2
    ]
    if not runs or re.match(
        r"(?:(?:so|thus|therefore|hence),? )?(?:yes|no)\b[,.!]?(?: |$)(?!\w+s\b|wait|actually|sorry|that's wrong)",
        sentence,
        re.IGNORECASE,
    ):
        return Answer(sentence, span=(start, end))
    if bold := [run for run in runs if any(b.start() <= run.start < b.end() for b in _BOLD.finditer(text, start, end))]:
        candidates = bold
    else:
        cut = _AFTERTHOUGHT.search(text, runs[0].end - 1, end)
        main = [run for run in runs if cut and run.start < cut.start()]
        concluded = re.search(r"\b(?:so|thus|therefore|hence)\b", text[cut.start() : end]) if cut else None
        leads_in = re.match(
            r"\W*(?:(?:so|thus|therefore|hence)\W+)?(?:after|if|when|since|as|with|given)\b", text[start:end], re.I
        )
        main = main if any(_prominence(text, start, run) > 1 for run in main) else []
        candidates = runs if not main or concluded or leads_in or runs[-1].relations else main
    run = max(reversed(candidates), key=lambda run: _prominence(text, start, run))
    if _NEGATED.search(text, start, run.start) or _CALLED_WRONG.match(text, run.end, end):
        return None
    joined = _joined_to(text, runs, runs.index(run)) if not run.relations or _binds(run) else [run]
    return _of_runs(text, _without_working(text, joined))


def _without_working(text: str, runs: list[Run]) -> list[Run]:
    """In "so 2x = 12 and x = 6" the first equation leads to the answer, and is no part of it."""

    def solves(run: Run) -> bool:
        return _binds(run) and [piece.text for piece in run.pieces[1:2]] == ["="]

    if not solves(runs[-1]) or re.search(r"\bor\b", text[runs[0].start : runs[-1].end]):
        return runs
    return list(dropwhile(lambda run: not solves(run) and any(piece.text == "=" for piece in run.pieces), runs))


def _binds(run: Run) -> bool:
    return run.pieces[0].kind == "NAME"


def _prominence(text: str, start: int, run: Run) -> int:
    """The result of a calculation outranks what something "is", which outranks a circumstance such as "in 3 days"."""
    before = text[max(start, run.start - 60) : run.start]
    if re.search(r"[\w%] \($", before) and not run.relations:
        return 0  # An aside.
    if run.relations or _COPULA.search(before.rstrip("$\\( *") + " "):
        return 3
    statement = statement_of(run)
    if run.pieces[0].text.isalpha() and is_value(statement.sides[0]) and is_closed(statement.sides[0]):
        return 0
    if before[:-1].rpartition(" ")[2].lower() in NUMBERED_THINGS:
        return 0
    return 1 if _CIRCUMSTANCE.search(before) else 2

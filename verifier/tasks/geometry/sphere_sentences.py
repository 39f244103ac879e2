"""What a response says of its points in words: the total of their squares, and whether they are on the sphere."""

import re
from bisect import bisect_left

from ....grammar.document.spans import blanked
from ....grammar.math.nodes import Name
from ...steps.exact.checking import Checker
from ...steps.findings import Finding, assumed, proved, show
from .points import Labels
from .squares import SumOfSquares

_VERDICT = re.compile(
    r"[ }$*\\)]*+(?:(?P<off>(?:is|does)[ *]++not[ *]++(?:lie )?|isn't |doesn't lie )|is |lies |does lie )"
    r"on the (?:unit )?(?:sphere|circle)(?![^.\n]{0,30}\?| (?:if|iff|when|exactly|only)\b)"
)
_MEMBERSHIP = re.compile(
    r"\}? *+(?P<sign>(?:(?P<off>∉|\\notin|\\not ?\\in)|∈|\\in) *+(?:S|𝕊|\\mathbb\{S\})(?:\^\{[^{}]{1,5}\}|\^\w|[¹²³])?)"
    r"(?![\w(^])"
)
_NO_CLAIM = re.compile(r"\b(?:if|whether|that|unless|neither|nor|not|when|assum\w+|suppose|check|verify)\b", re.I)
_TOTALS = re.compile(r"sum|total|\badd|together|\bmakes?\b|→|->", re.IGNORECASE)


def find_totals(checker: Checker, sums: list[SumOfSquares], labels: Labels) -> None:
    """Once a point's squares are all stated, their total may be given with no sum written out."""
    stated = [
        *checker.derivation.mentions(0, len(checker.text)),
        *(t.node for c in checker.chains for t in c.terms if t.is_value),
    ]
    stated.sort(key=lambda node: node.start)
    titles = {cell.span: checker.text[slice(*cell.column_title)] for cell in checker.derivation.cells}
    mentioned = [checker.number(node) for node in checker.derivation.mentions(0, len(checker.text))]
    for work in sums:
        work.see(mentioned)
        for start in work.squares_stated_at[:20]:
            first = bisect_left(stated, start, key=lambda node: node.start)
            for node in stated[first : first + 3] if not work.is_done else ():
                title = next((title for (a, b), title in titles.items() if a <= node.start < b), "")
                words = title + checker.text[max(start, node.start - 60) : node.start]
                is_same_point = labels.before(node.start) == labels.before(start)
                if is_same_point and _TOTALS.search(words) and checker.number(node) == work.total and not work.is_done:
                    work.finish()
                    checker.add(checker.term(node), proved("arithmetic"))


def without_memberships(text: str, labels: Labels) -> str:
    """The kernel knows no sets, so `P_2 ∈ S²` is left to `check_verdicts`."""
    return blanked(text, [said.span("sign") for label in labels if (said := _MEMBERSHIP.match(text, label.end))])


def check_verdicts(checker: Checker, sums: list[SumOfSquares], labels: Labels, text: str) -> None:
    """ "P2 lies on the sphere" is a claim like any other."""
    for label in labels:
        said = _MEMBERSHIP.match(text, label.end) or _VERDICT.match(text, label.end)
        lead = re.split(
            r"[.:;!?\n]|\b(?:so|but|while|thus|hence)\b", checker.text[max(0, label.start - 100) : label.start]
        )[-1]
        if said and not _NO_CLAIM.search(lead) and (sums[label.place].total == 1) == bool(said["off"]):
            claim = checker.term(Name(label.start, said.end(), f"P_{label.place + 1}"))
            has_slipped = any(each.finding.status == "refuted" for each in checker.judged)
            note = f"its squares sum to {show(sums[label.place].total)}"
            checker.add(claim, assumed("after_slip") if has_slipped else Finding("refuted", "membership", note=note))

"""Text that the response does not stand on. Each reason has evidence, which is rechecked here."""

import re
from collections.abc import Callable
from typing import Final

from .page import Page
from .proof import Proof, Waiver
from .scan import NUMBER, RELATION
from .words import NEGATIONS

_ADMITS: Final = re.compile(
    r"\b(?:wait|oops|hold on|sorry|actually|mistake|error|slip|typo|miscalc\w+|mis(?:added|copied|read|wrote|counted)"
    r"|correction|scratch that|i meant?|should (?:be|have been|read)|wrong|incorrect|not (?:right|correct)"
    r"|re-?(?:calculat|comput|do)\w*)\b"
)
_FENCE: Final = re.compile(r"^[ \t]*+```", re.MULTILINE)
_MAX_RETRACTED: Final = 600
"""Characters."""


def retracted(waiver: Waiver, proof: Proof, page: Page) -> bool:
    """One statement, after which the response owns up to a slip. `evidence` is where it does."""
    if not waiver.end <= waiver.evidence <= waiver.end + 2000 or waiver.end - waiver.start > _MAX_RETRACTED:
        return False
    admission = _ADMITS.search(page.text[waiver.evidence : waiver.evidence + 40].lower())
    before = [token.text for token in page.before(waiver.evidence + (admission.start() if admission else 0), 3)]
    if admission is None or (
        admission[0] in ("mistake", "error") and not (NEGATIONS | {"no", "any"}).isdisjoint(before)
    ):
        return False
    if any(waiver.start <= line.start and line.end <= waiver.end for line in proof.lines):
        return False
    page.cover(waiver.start, waiver.end)
    # The admission may name the wrong number, which is then as good as known, but only up to the end of its sentence.
    slipped = {token.text for token in page.numerals(waiver.start, waiver.end)}
    for token in page.within(waiver.end, waiver.evidence + 200):
        if token.kind == NUMBER and token.text in slipped and not page.knows(token.value):
            page.cover(token.start, token.end)
    return True


def code(waiver: Waiver, _: Proof, page: Page) -> bool:
    """A line of a fenced program, which says what to do and claims nothing. Its numbers must still be known."""
    tokens = page.within(waiver.start, waiver.end)
    if len(_FENCE.findall(page.text, 0, waiver.start)) % 2 == 0 or "\n" in page.text[waiver.start : waiver.end]:
        return False
    is_test = any(each.text in ("if", "while", "elif", "return") for each in tokens)
    for at, token in enumerate(tokens):
        is_claim = token.kind == RELATION and 0 < at < len(tokens) - 1 and not is_test
        if is_claim and tokens[at - 1].kind == tokens[at + 1].kind == NUMBER:
            return False
        if token.kind == NUMBER and not page.knows(token.value) and token.value > 12:
            return False
    page.cover(waiver.start, waiver.end)
    return True


WAIVERS: Final[dict[str, Callable[[Waiver, Proof, Page], bool]]] = {"retracted": retracted, "code": code}

"""Whether the words around a value assert it. Only those that govern the value count."""

from typing import Final

from .forms import Mention
from .phrases import BOUNDED, BOUNDED_AFTER, DENIED, DENIED_AFTER, HEDGED, UNDECIDED
from .request import Request
from .sentences import sentence_end, sentence_start, words_of

ASSERTED: Final = "asserted"
DENIAL: Final = "denial"
BOUND: Final = "bound"
HEDGE: Final = "hedge"
_NEAR: Final = 60


def stance(text: str, first: Mention, last: Mention, floor: int, ceiling: int, request: Request, *, polar: bool) -> str:
    """Towards the values from `first` to `last`. With `polar`, they have taken in any negation themselves."""
    before = words_of(text[sentence_start(text, first.start, floor) : first.start].removeprefix("> "))
    stop = sentence_end(text, last.end, min(ceiling, last.end + 200))
    label = last.unit if last.unit[:1].isalpha() else ""
    after = words_of(f"{label} {text[last.end : stop]}")
    if HEDGED.search(before) and first is last:  # "x could be 2 or 3" lists two roots.
        return HEDGE
    is_asked = after.endswith(("?", "？")) and not any(mark in after for mark in ",;—")
    if is_asked or UNDECIDED.search(f"{before} # {words_of(text[last.end : min(ceiling, last.end + 120)])}"):
        return HEDGE
    near = before[-_NEAR:]
    if denied := None if polar and first.weight < 2 else DENIED.search(near):
        # "How many did not come?" is answered by "12 did not come", and by "she did not sell 12".
        verb = denied["verb"]
        if not (
            verb and verb not in ("be", "equal", "exactly") and f"not {verb}" in request.ask.replace("n't", " not")
        ):
            return DENIAL
    if polar:
        return ASSERTED
    if DENIED_AFTER.match(after):
        return DENIAL
    bound = BOUNDED.search(near) or BOUNDED_AFTER.match(after)
    if bound is None or ((bound["least"] or bound["most"]) and request.wants_bound(least=bool(bound["least"]))):
        return ASSERTED
    return BOUND

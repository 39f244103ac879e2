"""An answer, stated or gold."""

from dataclasses import dataclass

from ..document.spans import Span
from ..math.nodes import Statement
from .forms import Mention


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    """Its values as they are written."""
    mentions: tuple[Mention, ...] = ()
    """Empty where it holds no value of the form looked for, or words that may change their meaning."""
    span: Span = (0, 0)
    whole: str = ""
    """All of the box, field or sentence that holds it."""
    alternatives: bool = False
    """The values are joined by "or", or stand in separate boxes."""
    marked: bool = True
    """It was boxed or announced, not just picked from the closing sentences."""
    restatements: tuple[Mention, ...] = ()
    """What follows "which is". It counts only if it is the same value in another form."""

    @property
    def parts(self) -> tuple[Statement, ...]:
        return tuple([each.statement for each in self.mentions if each.statement is not None])

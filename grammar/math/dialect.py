"""What a task may tell the reader about the text to come."""

from typing import NamedTuple


class Dialect(NamedTuple):
    exact: bool = False
    """The text is about pure numbers: no letter is a unit, and no rule is guessed for a table."""
    variables: frozenset[str] = frozenset()
    """Letters that are never words or functions. A word made of them is their product."""
    functions: frozenset[str] = frozenset()
    vectors: bool = False
    """A comma in brackets parts entries, and never thousands."""


FREE_FORM = Dialect()
EXACT = Dialect(exact=True)

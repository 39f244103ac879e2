"""Bounds on what is read. They count things, never time, so a verdict repeats on any machine."""

MAX_CHARACTERS = 1_000_000
"""Of a response. Past it the answer is still graded, but no step is read."""

MAX_TOKENS = 150_000
"""In one response, plain prose aside. The rest of a longer one is not read."""

MAX_ANSWER_TOKENS = 5_000
"""In a stated or gold answer. A longer one is compared as text."""

MAX_ANSWER_CHARACTERS = 200_000
"""In the box, field or sentence that holds an answer, and in a gold. The longest number fits, with its commas."""

MAX_STATEMENTS = 10_000
"""In one response."""

MAX_NESTING = 120
"""Levels in one syntax tree; a bracket takes up to three. It keeps every walk within Python's stack."""

MAX_DIGITS = 120_000
"""In one number, written or computed."""


class LimitError(Exception):
    """Work was refused because it would pass the named limit."""

    def __init__(self, name: str, value: int) -> None:
        super().__init__(f"past the limit {name} ({value:,})")

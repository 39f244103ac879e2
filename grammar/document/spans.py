"""Stretches of a text. Every view of a response keeps its length, so a span means the same in all of them."""

from collections.abc import Iterable

Span = tuple[int, int]


def lowered(text: str) -> str:
    """`İ` is the one letter that `str.lower` makes two of."""
    return text.replace("İ", "i").lower()


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in place of the spans, which are in order. Each begins with a break."""
    parts, position = [], 0
    for start, end in spans:
        if position <= start < end:
            parts += [text[position:start], ";", " " * (end - start - 1)]
            position = end
    return "".join([*parts, text[position:]])

"""A piece of text with its terminal, and the classes of terminals that the passes over tokens share."""

from typing import Final


class Piece:
    __slots__ = ("end", "kind", "math", "spaced", "start", "text")

    def __init__(self, kind: str, text: str, start: int, end: int, math: int = 0, spaced: bool = True) -> None:
        self.kind, self.text, self.start, self.end = kind, text, start, end
        self.math = math
        """Which stretch of LaTeX mathematics holds it; 0 in prose."""
        self.spaced = spaced
        """White space comes before it."""

    def as_kind(self, kind: str, text: str | None = None) -> "Piece":
        return Piece(kind, self.text if text is None else text, self.start, self.end, self.math, self.spaced)


SIGNS: Final = frozenset({"PLUS", "MINUS", "PLUS_MINUS"})
PRODUCTS: Final = frozenset({"TIMES", "DIVIDE", "SLASH", "TIGHT_SLASH", "MOD", "OF", "OWN"})
OPERATORS: Final = SIGNS | PRODUCTS | {"POWER", "RATIO", "REMAINDER", "UNION"}
INFIX: Final = OPERATORS | {"RELATION", "JOIN", "CHOOSE", "MODULUS", "UNDERSCORE", "KEY"}
POSTFIX: Final = frozenset({"PERCENT", "DEGREES", "SUPERSCRIPT", "FACTORIAL", "EXCLAMATION", "UNIT"})
ATOMS: Final = frozenset({"NUMBER", "CLOCK", "NAME", "WORDED", "CONSTANT", "ELLIPSIS", "UNKNOWN"})
OPENERS: Final = frozenset({"OPEN", "ROOT_OF_DEGREE", "BEGIN_MATRIX"})
CLOSERS: Final = frozenset({"CLOSE", "END_MATRIX"})
STARTS_AMOUNT: Final = frozenset({"NUMBER", "CURRENCY", "FRACTION", "ROOT"})
STARTS_OPERAND: Final = ATOMS | OPENERS | STARTS_AMOUNT | {"BINOMIAL", "FUNCTION", "ITERATED", "SUM_ALL"}
ENDS_OPERAND: Final = ATOMS | CLOSERS | POSTFIX

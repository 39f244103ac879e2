"""A piece of text with its terminal, and the classes of terminals that the passes over tokens share."""

from dataclasses import dataclass


@dataclass(slots=True, eq=False)
class Piece:
    kind: str
    text: str
    start: int
    end: int
    math: int = 0
    """Which stretch of LaTeX mathematics holds it; 0 in prose."""
    spaced: bool = True
    """White space comes before it."""


SIGNS = frozenset({"PLUS", "MINUS", "PLUS_MINUS"})
OPERATORS = SIGNS | {"TIMES", "DIVIDE", "SLASH", "TIGHT_SLASH", "POWER", "MOD", "OF", "RATIO", "REMAINDER", "UNION"}
INFIX = OPERATORS | {"RELATION", "JOIN", "CHOOSE", "MODULUS", "UNDERSCORE", "KEY"}
POSTFIX = frozenset({"PERCENT", "DEGREES", "SUPERSCRIPT", "FACTORIAL", "EXCLAMATION", "UNIT"})
ATOMS = frozenset({"NUMBER", "CLOCK", "NAME", "WORDED", "CONSTANT", "ELLIPSIS", "UNKNOWN"})
OPENERS = frozenset({"OPEN", "ROOT_OF_DEGREE", "BEGIN_MATRIX"})
CLOSERS = frozenset({"CLOSE", "END_MATRIX"})
STARTS_OPERAND = ATOMS | OPENERS | {"CURRENCY", "FRACTION", "BINOMIAL", "ROOT", "FUNCTION", "ITERATED", "SUM_ALL"}
ENDS_OPERAND = ATOMS | CLOSERS | POSTFIX
STARTS_AMOUNT = frozenset({"NUMBER", "CURRENCY", "FRACTION", "ROOT"})

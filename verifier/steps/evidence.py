"""Writes a value as a person would: `(1 + √5)/2`, `3x^2 - x`, `e^(πi/4)`."""

import math

from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import UNIT, Formula, Monomial, Polynomial, Scalar, spell
from ..checker.values.atom import Atom

_CONSTANTS = {"ℯ": "e", "ⅈ": "i"}
_BRACKETS = {"abs": "|{}|", "floor": "⌊{}⌋", "ceil": "⌈{}⌉"}
_LARGEST_DENOMINATOR = 10**6


def written(value: Scalar) -> str:
    if not isinstance(value, Formula):
        return spell(value)
    scale = math.lcm(*[c.denominator for c in (*value.top.values(), *value.bottom.values())])
    scale = scale if scale <= _LARGEST_DENOMINATOR else 1
    top, bottom = _sum(value.top, scale), _sum(value.bottom, scale)
    if not value.top or (value.bottom == UNIT and scale == 1):
        return top
    return f"{f'({top})' if len(value.top) > 1 else top}/{_operand(bottom)}"


def _operand(text: str) -> str:
    return text if text.isdecimal() or len(text) == 1 else f"({text})"


def _sum(polynomial: Polynomial, scale: int) -> str:
    def order(monomial: Monomial) -> tuple[int, bool, list[tuple[str, int]]]:
        degree = sum(power for atom, power in monomial if not atom.function or atom.arguments[1:])
        is_root = any(atom.square for atom, _ in monomial)
        return (0 if is_root else -degree), bool(monomial), [(atom, -power) for atom, power in monomial]

    text = ""
    for monomial in sorted(polynomial, key=order):
        coefficient = polynomial[monomial] * scale
        text += (" - " if coefficient < 0 else " + ") + _term(abs(coefficient), monomial)
    return ("-" if text.startswith(" -") else "") + text[3:] if text else "0"


def _term(coefficient: Fraction, monomial: Monomial) -> str:
    """The square roots of numbers go under one sign, and the imaginary unit goes last."""
    under_root = math.prod([int(atom.square) for atom, _ in monomial if atom.square and atom.square > 0])
    others = sorted([each for each in monomial if (each[0].square or 0) <= 0], key=lambda each: each[0] == "ⅈ")
    factors = [_raised(atom, power) for atom, power in others]
    factors += [f"√{spell(Fraction(under_root))}"] if under_root > 1 else []
    text = spell(coefficient) if coefficient != 1 or not factors else ""
    is_short = "/" not in text
    for factor in factors:
        is_letter = factor[0] == "√" or (len(factor.partition("^")[0]) == 1 and not factor[0].isdigit())
        text += factor if not text or (is_short and is_letter) else f"·{factor}"
        is_short = len(factor) == 1
    return text


def _raised(atom: Atom, power: int) -> str:
    text = _atom(atom)
    return text if power == 1 else f"{f'({text})' if atom.function == 'power' else text}^{power}"


def _atom(atom: Atom) -> str:
    arguments = [written(each) for each in atom.arguments]
    if not atom.function or not arguments:
        return _CONSTANTS.get(atom, str(atom))
    first, second = arguments[0], arguments[-1]
    if atom.function == "power":
        root = {"0.5": "√", "1/3": "∛"}.get(second)
        return f"{root}{_operand(first)}" if root else f"{_operand(first)}^{_operand(second)}"
    if atom.function == "log":
        return f"ln({first})" if second == "e" else f"log_{_operand(second)}({first})"
    if atom.function == "factorial":
        return f"{_operand(first)}!"
    return _BRACKETS.get(atom.function, f"{atom.function}({{}})").format(", ".join(arguments))

"""The atoms of formulas. Part of the kernel; apart from `algebra.py` because a kind of `str` cannot be compiled."""

from typing import TYPE_CHECKING

from ....grammar.math.rationals import Fraction

if TYPE_CHECKING:
    from .algebra import Scalar


class Atom(str):
    """A variable, or an application that cannot be worked out further, such as √2 or sin(x). Its text identifies it."""

    function: str | None = None
    arguments: tuple["Scalar", ...] = ()
    square: Fraction | None = None
    """The atom's square, where that is rational."""
    root: tuple[Fraction, int] | None = None
    """The number that it is a root of, and which root."""

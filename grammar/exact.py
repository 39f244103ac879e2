"""The one type of exact number: the standard library's `Fraction`, as quicktions compiles it.

The two are different classes, so a caller's own fractions are converted where they come in.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fractions import Fraction
else:
    from quicktions import Fraction

__all__ = ["Fraction"]

"""Decide each step of a derivation, grade its answer, and give the verdict."""

from .auditing import audit
from .records import Audit, Step

__all__ = ["Audit", "Step", "audit"]

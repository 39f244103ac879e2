"""Decide each step of a derivation, grade its answer, and give the verdict."""

from .auditing import audit
from .grading.grade import Grade, grade
from .records import Audit, Step

__all__ = ["Audit", "Grade", "Step", "audit", "grade"]

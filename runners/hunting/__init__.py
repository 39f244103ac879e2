"""Find where a model stops following a rule."""

from .functions import hunt
from .results import Hunt

__all__ = ["Hunt", "hunt"]

"""Problems of any size, with their prompts and worked derivations."""

from .instances import Instance, generate
from .strategies import problems

__all__ = ["Instance", "abstraction", "generate", "problems", "transfer"]

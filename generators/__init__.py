"""Problems of any size, with their prompts and worked derivations."""

from .core.instances import Instance, generate
from .core.strategies import problems

__all__ = ["Instance", "abstraction", "generate", "problems", "transfer"]

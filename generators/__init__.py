"""Problems of any size, with their prompts and worked derivations; and what a task of your own is made of."""

from .core.choices import Choices
from .core.contract import check_task
from .core.drafts import Draft, Options
from .core.instances import Instance, generate
from .core.registry import load_task
from .core.strategies import problems
from .core.task import Task

__all__ = [
    "Choices",
    "Draft",
    "Instance",
    "Options",
    "Task",
    "abstraction",
    "check_task",
    "generate",
    "load_task",
    "problems",
    "transfer",
]

"""Dataclasses that mypy holds frozen. Freezing them at run time would triple the cost of making one."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[_Class]) -> type[_Class]:
    """Instances compare and hash by their fields, unless the class has its own `__eq__`."""
    by_fields = "__eq__" not in vars(cls)
    return dataclass(slots=True, eq=by_fields, unsafe_hash=by_fields)(cls)

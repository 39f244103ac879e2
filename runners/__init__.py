"""The `quus` command, and `audit_all` for whole runs from Python."""

from typing import TYPE_CHECKING, Any

from .cli import main

if TYPE_CHECKING:
    from .api import Audits, audit_all

__all__ = ["Audits", "audit_all", "main"]


def __getattr__(name: str) -> Any:
    """Every command imports this package, and `--help` should not wait for the checker to load."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import api

    return getattr(api, name)

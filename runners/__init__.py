"""The `quus` command: read files of responses, audit them, and report."""

from .cli import main

__all__ = ["main"]

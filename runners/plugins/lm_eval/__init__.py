"""The suites as tasks of lm-evaluation-harness. This folder is its `--include_path`."""

from pathlib import Path

__all__ = ["INCLUDE_PATH"]

INCLUDE_PATH = str(Path(__file__).parent)

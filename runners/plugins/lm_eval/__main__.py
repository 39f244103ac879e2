"""Prints the folder to give to `lm_eval --include_path`."""

from . import INCLUDE_PATH

print(INCLUDE_PATH)

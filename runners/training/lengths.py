"""The paper's three ranges of length."""

RANGES = {"id": "ID", "near": "near-OOD", "far": "far-OOD"}
"""From the name in files to the name in tables."""


def range_of(past: int) -> str:
    """For an operand that is so many digits longer than the longest in training."""
    return "id" if past <= 0 else "near" if past <= 2 else "far"

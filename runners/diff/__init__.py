"""Compare two runs problem by problem. docs/diff.md gives the method."""

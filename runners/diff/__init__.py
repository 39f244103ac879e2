"""Compare two runs problem by problem. docs/reference/command-line.md gives the method."""

"""Faults that the user can mend. Each is printed as one message, with exit status 2."""


class UsageError(Exception):
    """The command cannot go on."""


class InputError(Exception):
    """One input file cannot be used. The others still are."""

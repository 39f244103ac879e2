"""`quus diff`."""

from .arguments import Commands


def add_command(commands: Commands) -> None:
    pass

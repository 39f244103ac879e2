"""The tasks whose problems have a formal statement, so that a derivation can be proved."""

__all__: list[str] = []

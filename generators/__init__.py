"""Problems of any size, with their prompts and worked derivations."""

__all__: list[str] = []

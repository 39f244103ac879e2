"""Text to derivation: a Lark grammar, and syntax trees with spans. It knows no task. Internal to quus."""

__all__: list[str] = []

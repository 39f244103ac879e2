"""The optional parts of quus, and what to say when one is not installed."""

from importlib.util import find_spec

from .errors import UsageError

_MODULES = {
    "models": ("torch", "transformers"),
    "inspect": ("inspect_ai",),
    "lm-eval": ("lm_eval",),
    "parquet": ("pyarrow",),
    "cluster": ("distributed",),
}


def require(extra: str, purpose: str) -> None:
    """Raises `UsageError`, with the command that mends it, unless the extra is installed."""
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        raise UsageError(
            f"{purpose} needs {' and '.join(missing)}; in your clone of quus, run: pip install '.[{extra}]'"
        )

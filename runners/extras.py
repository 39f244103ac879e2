"""The optional parts of quus, and what to say when one is not installed."""

from collections.abc import Sequence
from importlib.util import find_spec

from .errors import UsageError

_MODULES = {
    "models": ("torch", "transformers"),
    "inspect": ("inspect_ai",),
    "lm-eval": ("lm_eval",),
    "parquet": ("pyarrow",),
    "cluster": ("distributed",),
}


def require(extra: str, purpose: str, *, also: Sequence[str] = ()) -> None:
    """Raises `UsageError`, with the command that mends it, unless the extra is installed.

    `also` names modules of the extra that only this purpose needs.
    """
    if missing := [module for module in (*_MODULES[extra], *also) if find_spec(module) is None]:
        raise UsageError(
            f"{purpose} needs {' and '.join(missing)}; in your clone of quus, run: pip install '.[{extra}]'"
        )

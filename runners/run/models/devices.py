"""Where a model in this process runs."""

import torch

from ...errors import UsageError


def chosen_device(name: str | None) -> torch.device:
    """The device of `--device`, or else a GPU if there is one."""
    try:
        device = torch.device(name or torch.accelerator.current_accelerator(check_available=True) or "cpu")
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(f"cannot use --device {name}: {cause}") from error
    return device

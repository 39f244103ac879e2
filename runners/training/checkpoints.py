"""One safetensors file holds the weights, the step and, until the last step, the optimisers' state."""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ..errors import UsageError
from ..files.writing import keep_mode, replace_whole
from .folder import Folder
from .interface import Interface

_OPTIMISER = "optimiser/"


@dataclass(slots=True)
class Progress:
    step: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0


def save(folder: Folder, network: Interface, optimisers: Sequence[Any], progress: Progress) -> None:
    """Whole or not at all."""
    tensors = _weights(network)
    for optimiser in optimisers:
        for name, parameter in network.named_parameters():
            state = optimiser.state.get(parameter, {})
            tensors |= {f"{_OPTIMISER}{name}/{key}": value for key, value in state.items()}
    tensors = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {"progress": json.dumps(asdict(progress)), "sha256": _digest(tensors)}
    # Under a fixed name, so that the next save clears away what a kill left.
    scratch = folder.path / ".saving"
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        save_file(tensors, temporary := str(scratch / folder.checkpoint.name), metadata)
        keep_mode(temporary, str(folder.manifest))
        with open(temporary, "r+b") as file:
            replace_whole(file, str(folder.checkpoint))
    except (OSError, SafetensorError) as error:
        raise UsageError(f"cannot write {folder.checkpoint}: {getattr(error, 'strerror', None) or error}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def restore(folder: Folder, network: Interface, optimisers: Sequence[Any] = ()) -> tuple[Progress, str]:
    """Load the checkpoint. Returns how far the training got, and a hash of the file's tensors."""
    tensors, progress, digest = _read(folder)
    weights = _weights(network)
    stored = {name: tensor.shape for name, tensor in tensors.items() if not name.startswith(_OPTIMISER)}
    if stored != {name: weight.shape for name, weight in weights.items()}:
        raise UsageError(f"{folder.checkpoint} does not fit the settings in {folder.manifest}")
    with torch.no_grad():
        for name, weight in weights.items():
            weight.copy_(tensors.pop(name))
    states: dict[Tensor, dict[str, Tensor]] = {}
    for path, tensor in tensors.items() if optimisers else ():
        _, name, key = path.split("/")
        states.setdefault(weights[name], {})[key] = tensor
    for optimiser in optimisers:
        parameters = (parameter for group in optimiser.param_groups for parameter in group["params"])
        numbered = {index: states[each] for index, each in enumerate(parameters) if each in states}
        optimiser.load_state_dict(optimiser.state_dict() | {"state": numbered})
    return progress, digest


def _read(folder: Folder) -> tuple[dict[str, Tensor], Progress, str]:
    damaged = f"{folder.checkpoint} is damaged; restore it from a copy, or delete it to train again"
    try:
        with safe_open(folder.checkpoint, framework="pt") as file:
            names, metadata = file.keys(), file.metadata()
            tensors = {name: file.get_tensor(name) for name in names}
        progress, digest = Progress(**json.loads(metadata["progress"])), metadata["sha256"]
    except (SafetensorError, ValueError, KeyError, TypeError) as error:
        raise UsageError(damaged) from error
    except OSError as error:
        raise UsageError(f"cannot read {folder.checkpoint}: {error}") from error
    if digest != _digest(tensors):
        raise UsageError(damaged)
    return tensors, progress, digest


def _weights(network: Interface) -> dict[str, Tensor]:
    """Tied weights come once, under their first name."""
    first_names: dict[Tensor, str] = {}
    for name, tensor in network.state_dict(keep_vars=True).items():
        first_names.setdefault(tensor, name)
    return {name: tensor for tensor, name in first_names.items()}


def _digest(tensors: Mapping[str, Tensor]) -> str:
    whole = hashlib.sha256()
    for name in sorted(tensors):
        whole.update(name.encode())
        whole.update(tensors[name].reshape(-1).view(torch.uint8).numpy())
    return whole.hexdigest()

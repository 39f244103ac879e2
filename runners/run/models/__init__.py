"""The back ends: a transformers model or a trained folder in this process, or an OpenAI-compatible server."""

import argparse

from ...cli.model_arguments import LOCAL_OPTIONS, SERVER_OPTIONS
from ...errors import UsageError
from ...extras import require
from ...training.folder import Folder
from .asking import Decoding, Model


def open_model(arguments: argparse.Namespace) -> Model:
    """The model that the options of `add_model_arguments` name."""
    if not arguments.model:
        raise UsageError("name a model, as in --model HuggingFaceTB/SmolLM2-360M-Instruct")
    if "://" in arguments.model and arguments.base_url is None:
        # It is not repeated, since it may hold a key.
        raise UsageError("--model takes a name; give a server's address as --base-url")
    is_served = arguments.base_url is not None
    given = {
        name: value for name in (*LOCAL_OPTIONS, *SERVER_OPTIONS) if (value := getattr(arguments, name)) is not None
    }
    for name in given.keys() & (LOCAL_OPTIONS if is_served else SERVER_OPTIONS):
        raise UsageError(f"--{name.replace('_', '-')} {'does not go with' if is_served else 'needs'} --base-url")
    decoding = Decoding(
        temperature=arguments.temperature or 0.0,
        top_p=arguments.top_p,
        seed=arguments.seed,
        max_tokens=arguments.max_tokens,
        thinking=arguments.thinking,
        system=arguments.system,
    )
    if is_served:
        from .server import ServedModel

        return ServedModel(arguments.model, decoding, arguments.base_url, **given)
    require("models", "a model without --base-url")
    if (folder := Folder(arguments.model)).is_trained:
        for name in ("revision", "dtype", "thinking", "system"):
            if getattr(arguments, name) is not None:
                raise UsageError(f"--{name} does not go with a folder that quus train wrote")
        from .trained import TrainedModel

        return TrainedModel(str(folder), decoding, **given)
    require("models", "a transformers model", also=("accelerate",))
    from .local import LocalModel

    return LocalModel(arguments.model, decoding, **given)

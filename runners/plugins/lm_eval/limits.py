"""A request's token limit. The harness makes room for a limit by cutting off the start of the prompt."""

from typing import Any

from lm_eval.api.model import TemplateLM
from lm_eval.models.api_models import TemplateAPI

STEP = 256
"""The harness batches only requests whose settings are equal, so limits are rounded to a few values."""

_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")


def set_limit(settings: dict[str, Any], budget: int, prompt: str, model: Any, *, has_stated_length: bool) -> None:
    """Put the user's limit, or else `budget`, in a request's `settings`, so that the prompt stays whole."""
    name = next((each for each in _NAMES if each in settings), "max_gen_toks")
    limit = int(settings.pop(name, budget))
    if isinstance(model, TemplateAPI):
        if model.tokenized_requests:
            # It cuts the prompt for its own default limit alone, where a request's goes by this name.
            name, room = "max_tokens", _room(model, prompt, least=model._max_gen_toks)
            # Unless the user gives one, its `max_length` is a guess that says nothing about the server.
            limit = min(limit, room) if has_stated_length else limit
    elif isinstance(model, TemplateLM) and hasattr(model, "max_length"):
        limit = min(limit, _room(model, prompt, least=1))
    settings[name] = limit


def _room(model: Any, prompt: str, *, least: int) -> int:
    length = len(model.tok_encode(prompt)) + 1  # A back end may add a start token.
    if (room := int(model.max_length) - length) < least:
        raise ValueError(
            f"the harness would cut a prompt of {length:,} tokens; if the model takes more than "
            f"{model.max_length:,}, add max_length=N to --model_args"
        )
    return room // STEP * STEP or room

"""transformers' own `generate`, for every model on which the loop in decoding.py has not been tested."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import torch
from transformers import GenerationConfig

from .asking import Decoding, Request
from .batching import Prompt
from .decoding import sampled


class PlainDecoder:
    """One prompt at a time. In a batch some models read the padding, and some, such as RWKV, mix up their rows."""

    def __init__(
        self,
        network: Any,
        device: torch.device,
        end_tokens: set[int],
        decoding: Decoding,
        seed: Callable[[Request, int], int],
    ) -> None:
        self._network, self._device, self._end_tokens = network, device, end_tokens
        self._decoding, self._seed = decoding, seed
        # `generate` takes whatever is left unset, such as a repetition penalty, from the model's own settings.
        network.generation_config = GenerationConfig(eos_token_id=sorted(end_tokens) or None, pad_token_id=0)

    def decode(self, prompts: Sequence[Prompt]) -> Iterator[tuple[Prompt, bool]]:
        """Fill each prompt's `written`, and yield it with whether the model ended it itself."""
        for prompt in prompts:
            tokens = torch.tensor([prompt.tokens], device=self._device)
            output = self._network.generate(
                tokens,
                attention_mask=torch.ones_like(tokens),
                max_new_tokens=prompt.room,
                logits_processor=[partial(self._draw, prompt)] if self._decoding.temperature else None,
            )
            prompt.written.extend(output[0, len(prompt.tokens) :].tolist())
            if has_ended := prompt.written[-1] in self._end_tokens:
                prompt.written.pop()
            yield prompt, has_ended

    def _draw(self, prompt: Prompt, tokens: Any, logits: Any) -> Any:
        """Leaves only the token that the response's own seed draws. `generate` would use the process's."""
        chosen = sampled(logits, self._decoding, [self._seed(prompt.request, tokens.shape[1] - len(prompt.tokens))])
        return torch.full_like(logits, -torch.inf).scatter(1, chosen[:, None], 0.0)

"""The decoding loop. Unlike `generate`, it starts from a shared prefix, and a row leaves its batch when it ends."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from typing import Any

import torch
from transformers import DynamicCache, TopPLogitsWarper
from transformers.cache_utils import DynamicLayer

from .asking import Decoding, Request
from .batching import Prompt, Tokens

PATIENCE = 64
"""Steps. Taking a response up again means computing its tokens again, which pays only for a long one."""

TESTED_ARCHITECTURES = frozenset(
    """
    bloom cohere cohere2 deepseek_v3 gemma gemma2 gemma3 gemma3_text gemma4_text glm4 gpt2 gpt_neox gpt_oss gptj granite
    lfm2 llama ministral3 mistral mixtral olmo olmo2 olmo3 opt phi phi3 qwen2 qwen2_moe qwen3 qwen3_5_moe_text
    qwen3_5_text qwen3_moe smollm3
    """.split()  # noqa: SIM905
)
TESTED_ROPE_TYPES = frozenset(("default", "dynamic", "linear", "llama3", "proportional", "yarn"))
"""For each of these architectures and kinds of rotary position, a test shows that the loop equals `generate`."""

_SPARE_POSITIONS = 64


def is_tested(config: Any) -> bool:
    rope = getattr(config.get_text_config(), "rope_parameters", None) or {}
    # There is one set of parameters, or one for each kind of layer.
    kinds = {each["rope_type"] for each in (rope, *rope.values()) if isinstance(each, dict) and "rope_type" in each}
    return config.model_type in TESTED_ARCHITECTURES and kinds <= TESTED_ROPE_TYPES


class _RoomyLayer(DynamicLayer):  # type: ignore[misc]
    """Keeps room for the next tokens. Its parent copies the whole cache for each one."""

    keys: Any
    values: Any
    _room: tuple[Any, ...] = ()

    def update(self, keys: Any, values: Any, *unused: Any, **named: Any) -> tuple[Any, Any]:
        if not self.is_initialized:
            self.lazy_initialization(keys, values)
        start = self.get_seq_length()
        end = start + keys.shape[2]
        if not self._room or self._room[0].shape[2] < end:
            self._room = tuple(
                new.new_empty(*new.shape[:2], end + _SPARE_POSITIONS, new.shape[3]) for new in (keys, values)
            )
            if start:
                self._room[0][:, :, :start], self._room[1][:, :, :start] = self.keys, self.values
        self._room[0][:, :, start:end], self._room[1][:, :, start:end] = keys, values
        self.keys, self.values = (room[:, :, :end] for room in self._room)
        return self.keys, self.values

    def reorder_cache(self, rows: Any) -> None:
        if length := self.get_seq_length():
            self._room = tuple(room.index_select(0, rows.to(room.device)) for room in self._room)
            self.keys, self.values = (room[:, :, :length] for room in self._room)


class Decoder:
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
        self._parameters = inspect.signature(network.forward).parameters
        self.share(())
        # Padding stands between the prefix and the rest, where a sliding window or a recurrent state would count it.
        is_plain = all(isinstance(layer, _RoomyLayer) for layer in self._prefix_cache.layers)
        self.can_share = is_plain and "position_ids" in self._parameters

    def share(self, prefix: Tokens) -> None:
        """Compute the prefix with which the prompts of the next batches begin."""
        cache = DynamicCache(config=self._network.config)
        cache.layers = [_RoomyLayer() if type(layer) is DynamicLayer else layer for layer in cache.layers]
        self._prefix_length, self._prefix_cache = len(prefix), cache
        if prefix:
            self._logits(self._tensor([prefix]), self._tensor([[1] * len(prefix)]), cache)

    def decode(self, batch: Sequence[Prompt], *, may_leave: int = 0) -> Iterator[tuple[Prompt, bool]]:
        """Add to each prompt's `written`, and yield it when done, with whether the model ended it itself.

        Once no more than `may_leave` rows have held up the batch for long, they are left as they stand.
        """
        cache = deepcopy(self._prefix_cache)
        if self._prefix_length:
            cache.reorder_cache(self._tensor([0] * len(batch)))
        rests = [(*prompt.tokens[self._prefix_length :], *prompt.written) for prompt in batch]
        width = max(map(len, rests))
        tokens = self._tensor([(0,) * (width - len(rest)) + rest for rest in rests])
        mask = self._tensor([[1] * self._prefix_length + [0] * (width - len(rest)) + [1] * len(rest) for rest in rests])
        patience = PATIENCE
        while patience:
            chosen = self._choose(self._logits(tokens, mask, cache), batch)
            going = []
            for index, (token, prompt) in enumerate(zip(chosen.tolist(), batch, strict=True)):
                if not (has_ended := token in self._end_tokens):
                    prompt.written.append(token)
                if has_ended or len(prompt.written) == prompt.room:
                    yield prompt, has_ended
                else:
                    going.append(index)
            if not going:
                return
            if len(going) < len(batch):
                batch, chosen, mask = [batch[index] for index in going], chosen[going], mask[going]
                cache.reorder_cache(self._tensor(going))
            tokens, mask = chosen[:, None], torch.nn.functional.pad(mask, (0, 1), value=1)
            patience -= len(batch) <= may_leave

    def _logits(self, tokens: Any, mask: Any, cache: Any) -> Any:
        optional = {"position_ids": (mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :], "logits_to_keep": 1}
        taken = {name: value for name, value in optional.items() if name in self._parameters}
        with torch.no_grad():
            output = self._network(tokens, attention_mask=mask, cache=cache, use_cache=True, **taken)
        return output.logits[:, -1].float()

    def _choose(self, logits: Any, batch: Sequence[Prompt]) -> Any:
        if not self._decoding.temperature:
            return logits.argmax(dim=1)
        return sampled(logits, self._decoding, [self._seed(each.request, len(each.written)) for each in batch])

    def _tensor(self, values: Sequence[Any]) -> Any:
        return torch.tensor(values, device=self._device)


def sampled(logits: Any, decoding: Decoding, seeds: Sequence[int]) -> Any:
    """A token for each row, by that row's own seed."""
    logits = logits / decoding.temperature
    if decoding.top_p is not None:
        logits = TopPLogitsWarper(decoding.top_p)(None, logits)
    # On the CPU, so that a seed means the same on any device.
    draws = [
        torch.multinomial(row, 1, generator=torch.Generator().manual_seed(seed))
        for row, seed in zip(logits.softmax(dim=1).cpu(), seeds, strict=True)
    ]
    return torch.cat(draws).to(logits.device)

"""A folder that `quus train` wrote. Such a model reads the two numbers of a sum, and no other word of a prompt."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor

from ...errors import UsageError
from ...training.folder import Folder
from ...training.interface import greedy
from ...training.networks import enough_memory, load
from ...training.settings import SMALL
from ...training.sums import Sum, problem_of
from .asking import Decoding, Model, Reply, Request
from .budgets import MOST
from .devices import chosen_device

MOST_DIGITS = 1_000
_NUMBER = "(0|[1-9][0-9]*)"
_ASKED = re.compile(
    rf"(?:What is )?{_NUMBER} ?\+ ?{_NUMBER}(?: ?=)?(?: ?\?)?(?: Give only the answer\.| Work step by step\.)?"
)
_INPUTS = re.compile(rf"A = {_NUMBER}, B = {_NUMBER}")
_ONLY_SUMS = "a trained model takes only a sum, such as 95 + 17, or a problem of the task addition"
_BATCH_TOKENS = 2**16


class TrainedModel(Model):
    def __init__(
        self, name: str, decoding: Decoding, *, device: str | None = None, batch_size: int | None = None
    ) -> None:
        folder = Folder(name)
        self.trained = load(folder, chosen_device(device))
        self._batch_size = batch_size or (256 if self.trained.settings.backbone == SMALL else 32)
        own = self.trained.settings.model_dump(include={"interface", "digits"})
        super().__init__(str(folder), decoding, backend="trained", revision=self.trained.revision, **own)

    def budget(self, record: Mapping[str, Any]) -> int:
        pair = _sum_in(record["question"])
        return self.decoding.max_tokens or min(MOST, self.trained.network.budget(pair) if pair else 0)

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        network, context = self.trained.network, self.trained.network.backbone.context
        sums = [_sum_in(request.prompt) for request in requests]
        if sums and not any(sums):
            raise UsageError(_ONLY_SUMS)
        # Prompts of one length need no padding.
        groups = defaultdict(list)
        for request, pair in zip(requests, sums, strict=True):
            if pair is None:
                yield request, Reply(error=_ONLY_SUMS)
            elif pair.length > MOST_DIGITS:
                yield request, Reply(error=f"a trained model takes numbers of up to {MOST_DIGITS:,} digits")
            elif (length := len(network.prompt(pair))) >= (context or length + 1):
                yield request, Reply(error=f"the prompt has {length:,} tokens, and the model takes {context:,}")
            else:
                groups[length, network.room(length, request.max_tokens)].append((request, pair))
        for (length, limit), group in groups.items():
            size = max(1, min(self._batch_size, _BATCH_TOKENS // (length + limit)))
            for start in range(0, len(group), size):
                yield from self._replies(*zip(*group[start : start + size], strict=True), limit=limit)

    def _replies(
        self, requests: Sequence[Request], sums: Sequence[Sum], *, limit: int
    ) -> Iterator[tuple[Request, Reply]]:
        choose = partial(self._sample, requests) if self.decoding.temperature else greedy
        with torch.inference_mode(), enough_memory("try --device cpu"):
            answers = self.trained.network.write(sums, limit, choose)
        for request, written in zip(requests, answers, strict=True):
            yield request, Reply(written.text, "stop" if written.has_ended else "length", tokens=written.tokens)

    def _sample(self, requests: Sequence[Request], logits: Tensor, position: int) -> Tensor:
        from .decoding import sampled  # It imports transformers, which takes seconds.

        return sampled(logits, self.decoding, [self.seed(request, position) for request in requests])


def _sum_in(prompt: str) -> Sum | None:
    """The whole prompt must ask for a sum, since another rule or a word problem may also have two numbers."""
    rule, _, inputs = prompt.strip().rpartition("\n")
    found = _INPUTS.fullmatch(inputs) if rule == _rule_text() else _ASKED.fullmatch(" ".join(prompt.split()))
    return Sum(*found.groups()) if found else None


@cache
def _rule_text() -> str:
    return problem_of(Sum("1", "1"), "rule").question.rpartition("\n")[0]

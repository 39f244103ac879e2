"""Which prompts share a prefix, and which share a batch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .asking import Request

# A group of its own makes smaller batches, so it has to save a fair number of tokens: on each prompt, and in all.
_LEAST_GAIN = 32
_LEAST_SAVING = 512
_TOKENS_PER_ROW = 2048

Tokens = tuple[int, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Prompt:
    request: Request
    tokens: Tokens
    room: int
    """For the response: the request's budget, or what the model's context leaves."""
    written: list[int] = field(default_factory=list)

    @property
    def length(self) -> int:
        return len(self.tokens) + len(self.written)


def prefix_groups(prompts: Sequence[Prompt]) -> Iterator[tuple[Tokens, list[Prompt]]]:
    """Groups of prompts, each with the prefix that its members share. Every prompt keeps a token of its own."""
    ordered = sorted(prompts, key=lambda prompt: prompt.tokens)
    shared = _shared(ordered[0], ordered[-1])
    runs = [[ordered[0]]]
    for prompt in ordered[1:]:
        if _shared(runs[-1][-1], prompt) < shared + _LEAST_GAIN:
            runs.append([])
        runs[-1].append(prompt)
    rest = []
    for run in runs:
        # Samples of one prompt count once, or each problem would be a batch of its own.
        if (len({prompt.tokens for prompt in run}) - 1) * (_shared(run[0], run[-1]) - shared) >= _LEAST_SAVING:
            yield from prefix_groups(run)
        else:
            rest += run
    if rest:
        length = min(_shared(rest[0], rest[-1]), *(len(prompt.tokens) - 1 for prompt in rest))
        yield rest[0].tokens[:length], rest


def batches(prompts: Sequence[Prompt], size: int) -> Iterator[list[Prompt]]:
    """Sorted by length, so that little is padding. Long problems get fewer rows, so that memory stays level."""
    batch: list[Prompt] = []
    for prompt in sorted(prompts, key=lambda prompt: (prompt.length, prompt.room)):
        longest = prompt.length + max(each.room - len(each.written) for each in (*batch, prompt))
        if batch and (len(batch) == size or (len(batch) + 1) * longest > size * _TOKENS_PER_ROW):
            yield batch
            batch = []
        batch.append(prompt)
    if batch:
        yield batch


def _shared(one: Prompt, other: Prompt) -> int:
    pairs = list(zip(one.tokens, other.tokens, strict=False))
    return next((index for index, (left, right) in enumerate(pairs) if left != right), len(pairs))

"""What both back ends take and give."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ....verifier import Audit, audit
from ....verifier.attempts import FILTERED, INTERRUPTED
from ...files.fields import with_thinking
from .budgets import token_budget

PROBLEM_FIELDS = ("task", "question", "problem", "answer")
ADDED_FIELDS = ("run", "sample", "max_tokens", "tokens", "served_by", "content", "reasoning")
"""What a run may add to an audit's `extra`."""


@dataclass(frozen=True, slots=True)
class Decoding:
    """The settings that change what either kind of model writes."""

    temperature: float = 0.0
    top_p: float | None = None
    seed: int = 0
    max_tokens: int | None = None
    thinking: str | None = None
    system: str | None = None


@dataclass(frozen=True, slots=True)
class Request:
    id: Any
    prompt: str
    max_tokens: int
    sample: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    """What the model wrote or, where `error` is set, why it wrote nothing."""

    text: str | None = None
    finish_reason: str | None = None
    thinking: str | None = None
    tokens: int | None = None
    error: str | None = None
    served_by: Mapping[str, Any] | None = None


class Model(ABC):
    def __init__(self, name: str, decoding: Decoding, **own_settings: Any) -> None:
        self.name, self.decoding = name, decoding
        self.settings = {"model": name, **own_settings, **asdict(decoding)}

    @abstractmethod
    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        """Each reply as soon as it is whole. Raises `UsageError` where there is no point in going on."""

    def budget(self, record: Mapping[str, Any]) -> int:
        return self.decoding.max_tokens or token_budget(record, thinking=self.decoding.thinking == "on")

    def messages(self, request: Request) -> list[dict[str, str]]:
        system = [] if self.decoding.system is None else [{"role": "system", "content": self.decoding.system}]
        return [*system, {"role": "user", "content": request.prompt}]

    def seed(self, request: Request, position: int = 0) -> int:
        """Each response has its own, so that it does not depend on its batch or on where a run was interrupted."""
        key = ascii((self.decoding.seed, request.id, request.sample, position))
        return int.from_bytes(hashlib.sha256(key.encode()).digest()[:4]) >> 1


def problem_fields(record: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords of `audit` that state the problem."""
    return {name: record.get(name) for name in PROBLEM_FIELDS}


def has_failed(stored: Audit) -> bool:
    """Whether the audit holds no answer of the model's, so that its problem is to be asked again."""
    return stored.response is None or any(each.search(str(stored.finish_reason)) for each in (INTERRUPTED, FILTERED))


def audited(record: Mapping[str, Any], model: Model, request: Request, reply: Reply) -> Audit:
    """The audit of a reply, with all that is needed to ask for it again. A failed request is `invalid`."""
    response = with_thinking(reply.text, reply.thinking)
    added = {"run": model.settings, "sample": request.sample, "max_tokens": request.max_tokens, "tokens": reply.tokens}
    if reply.served_by:
        added["served_by"] = reply.served_by
    if reply.thinking:
        added |= {"content": reply.text, "reasoning": reply.thinking}
    kept = {
        f"input_{name}" if name in ADDED_FIELDS else name: value
        for name, value in record.items()
        if name != "id" and name not in PROBLEM_FIELDS
    }
    result = audit(
        None if reply.error else response or "",
        **problem_fields(record),
        id=request.id,
        model=model.name,
        finish_reason=reply.finish_reason,
        extra=kept | added,
    )
    return replace(result, note=f"the request failed: {reply.error}") if reply.error else result

"""An OpenAI-compatible server: what to ask it, how many at a time, and when to give up."""

import asyncio
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from http import HTTPStatus
from itertools import islice
from typing import Any

from ...errors import UsageError
from ..credentials import secrets_in, without_secrets
from .asking import Decoding, Model, Reply, Request
from .client import Client
from .completions import Failure
from .endpoint import Endpoint

MAX_FAILURES_IN_A_ROW = 8
TRIAL = Request("trial", "What is 17 + 26?", 256)
"""A request that any working server answers. It tells a fault of the server from one of a prompt, and is not stored."""

_INLINE_THINKING = re.compile(r"\s*<think>(?!\s*</think>)")


class ServedModel(Model):
    """Neither a key nor the address is a setting: the one is secret, and a server may move."""

    def __init__(
        self,
        name: str,
        decoding: Decoding,
        base_url: str,
        *,
        api_key_env: str | None = None,
        concurrency: int = 8,
        retries: int = 5,
        timeout: int = 1800,
        max_tokens_field: str = "max_tokens",
        request: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(name, decoding, backend="server", request=without_secrets(request))
        self._endpoint = Endpoint(base_url, api_key_env)
        self._concurrency, self._retries, self._timeout = concurrency, retries, timeout
        self._max_tokens_field, self._more_fields = max_tokens_field, request or {}
        self._may_still_think = decoding.thinking == "off"
        self._failures_in_a_row = 0

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        client = Client(self._endpoint, secrets_in(self._more_fields), retries=self._retries, timeout=self._timeout)
        waiting, ending = iter(requests), None
        asked: dict[asyncio.Task[Reply | Failure], Request] = {}
        with asyncio.Runner() as runner:
            try:
                if requests and self._may_still_think:
                    runner.run(self._turn_thinking_off(client))
                while True:
                    # Only once the last replies are saved, so that a kill costs no more than the requests under way.
                    # Those are paid for, so they are awaited even when the run is to end.
                    for request in islice(waiting, 0 if ending else self._concurrency - len(asked)):
                        asked[runner.get_loop().create_task(self._ask(client, request))] = request
                    if not asked:
                        break
                    done, _ = runner.run(asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED))
                    outcomes = [(asked.pop(task), task.result()) for task in done]
                    for request, outcome in sorted(outcomes, key=lambda pair: isinstance(pair[1], Failure)):
                        if isinstance(outcome, Reply):
                            self._failures_in_a_row = 0
                            yield request, outcome
                        elif not (ending := ending or runner.run(self._ending(client, outcome))):
                            yield request, Reply(error=outcome.cause)
            finally:
                for task in asked:
                    task.cancel()
                runner.run(client.close())
        if ending:
            raise UsageError(ending)

    async def _ask(self, client: Client, request: Request) -> Reply | Failure:
        decoding = self.decoding
        fields = {
            "messages": self.messages(request),
            self._max_tokens_field: request.max_tokens,
            "temperature": decoding.temperature,
            "top_p": decoding.top_p,
            "seed": self.seed(request) if decoding.temperature else None,
            "chat_template_kwargs": decoding.thinking and {"enable_thinking": decoding.thinking == "on"},
            **self._more_fields,
        }
        return await client.ask(self.name, {name: value for name, value in fields.items() if value is not None})

    async def _try(self, client: Client) -> Reply | Failure:
        budget = min(TRIAL.max_tokens, self.decoding.max_tokens or TRIAL.max_tokens)
        return await self._ask(client, replace(TRIAL, max_tokens=budget))

    async def _ending(self, client: Client, failure: Failure) -> str | None:
        """Why the run cannot go on. Any number of prompts may be too long or be flagged, on a server that works."""
        if failure.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND) or failure.status < 400:
            return self._explained(failure)
        self._failures_in_a_row += 1
        is_forbidden = failure.status == HTTPStatus.FORBIDDEN
        if not is_forbidden and self._failures_in_a_row < MAX_FAILURES_IN_A_ROW:
            return None
        if isinstance(trial := await self._try(client), Reply):
            self._failures_in_a_row = 0
            return None
        return self._explained(
            trial, "" if is_forbidden else f"{MAX_FAILURES_IN_A_ROW} requests in a row failed, the last with: "
        )

    def _explained(self, failure: Failure, opening: str = "") -> str:
        if failure.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return f"{self._endpoint} refused the request ({failure.cause}); {self._endpoint.advice()}"
        if failure.status == HTTPStatus.NOT_FOUND:
            return f"{self._endpoint}: {failure.cause}; check --model, and that the address ends in /v1"
        if failure.status < 400:
            return f"{self._endpoint}: {failure.cause}; to use another server, give its address as --base-url"
        return f"{self._endpoint}: {opening}{failure.cause}"

    async def _turn_thinking_off(self, client: Client) -> None:
        """Ollama ignores `chat_template_kwargs`. Its own switch is sent only on need, since others refuse it."""
        if isinstance(trial := await self._try(client), Failure):
            raise UsageError(self._explained(trial))
        if _has_thinking(trial):
            self._more_fields = {"reasoning_effort": "none", **self._more_fields}
            if isinstance(trial := await self._try(client), Failure) or _has_thinking(trial):
                refusal = f" ({trial.cause})" if isinstance(trial, Failure) else ""
                advice = "leave that out, or give the server's own switch with --request"
                raise UsageError(f"{self._endpoint}: {self.name} thinks despite --thinking off{refusal}; {advice}")
        self._may_still_think = False


def _has_thinking(reply: Reply) -> bool:
    return bool(reply.thinking or _INLINE_THINKING.match(reply.text or ""))

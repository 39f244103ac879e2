"""An OpenAI-compatible server, through the official client, which does the retrying."""

import asyncio
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from ...errors import UsageError
from ...files import exact_json
from .asking import Decoding, Model, Reply, Request

MAX_FAILURES_IN_A_ROW = 8
_KEY_VARIABLE = "OPENAI_API_KEY"
_LONGEST_ERROR = 500


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning: str | None = None
    reasoning_content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The client's own class lacks the reasoning fields, and lets any body through."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None
    model: str | None = None
    system_fingerprint: str | None = None


class ServedModel(Model):
    """Neither the key nor the address is a setting: the one is secret, and a server may move."""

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
        super().__init__(name, decoding, backend="server", request=request)
        self._url, self._key = _checked_url(base_url), _key(api_key_env)
        self._key_variable = api_key_env or _KEY_VARIABLE
        self._concurrency, self._retries, self._timeout = concurrency, retries, timeout
        self._max_tokens_field, self._more_fields = max_tokens_field, request or {}
        self._has_answered = False
        self._failures_in_a_row = 0

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        # The client insists on a key, and a server that needs none takes any.
        client = openai.AsyncOpenAI(
            base_url=self._url, api_key=self._key or "none", max_retries=self._retries, timeout=self._timeout
        )
        waiting = iter(requests)
        asked: dict[asyncio.Task[Reply | UsageError], Request] = {}
        with asyncio.Runner() as runner:
            try:
                while True:
                    # Only once the last replies are saved, so that a kill costs no more than the requests under way.
                    for request in islice(waiting, self._concurrency - len(asked)):
                        asked[runner.get_loop().create_task(self._ask(client, request))] = request
                    if not asked:
                        return
                    done, _ = runner.run(asyncio.wait(asked, return_when=asyncio.FIRST_COMPLETED))
                    outcomes = [(asked.pop(task), task.result()) for task in done]
                    yield from ((request, reply) for request, reply in outcomes if isinstance(reply, Reply))
                    for _, outcome in outcomes:
                        if isinstance(outcome, UsageError):
                            raise outcome
            finally:
                for task in asked:
                    task.cancel()
                runner.run(client.close())

    async def _ask(self, client: openai.AsyncOpenAI, request: Request) -> Reply | UsageError:
        try:
            raw = await client.chat.completions.with_raw_response.create(
                model=self.name, messages=[], extra_body=self._body(request)
            )
            completion = _Completion.model_validate(exact_json.loads(raw.text))
        except (openai.AuthenticationError, openai.PermissionDeniedError) as error:
            advice = f"{'check' if self._key else 'put'} the key in the environment variable {self._key_variable}"
            return UsageError(f"{self._url} refused the request ({self._said(error)}); {advice}")
        except openai.NotFoundError as error:
            return UsageError(f"{self._url}: {self._said(error)}; check --model, and that the address ends in /v1")
        except openai.APIError as error:
            return self._failure(self._said(error), is_about_request=isinstance(error, openai.BadRequestError))
        except (ValidationError, ValueError):
            return self._failure(f"the reply is not a chat completion: {self._quoted(raw.text)}")
        self._has_answered, self._failures_in_a_row = True, 0
        message = completion.choices[0].message
        return Reply(
            text=message.refusal if message.content is None else message.content,
            finish_reason=completion.choices[0].finish_reason,
            thinking=message.reasoning or message.reasoning_content,
            tokens=completion.usage.completion_tokens if completion.usage else None,
            served_by=completion.model_dump(include={"model", "system_fingerprint"}, exclude_none=True),
        )

    def _body(self, request: Request) -> dict[str, Any]:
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
        return {name: value for name, value in fields.items() if value is not None}

    def _failure(self, cause: str, *, is_about_request: bool = False) -> Reply | UsageError:
        # A server that works may still refuse any number of prompts, as too long.
        self._failures_in_a_row += not (is_about_request and self._has_answered)
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            return UsageError(f"{self._url}: {MAX_FAILURES_IN_A_ROW} requests in a row failed, the last with: {cause}")
        return Reply(error=cause)

    def _said(self, error: openai.APIError) -> str:
        if isinstance(error, openai.APIStatusError):
            return f"HTTP {error.status_code}: {self._quoted(error.response.text)}"
        if isinstance(error, openai.APITimeoutError):
            return f"no reply within {self._timeout:,} seconds"
        return f"the connection failed: {self._quoted(str(error.__cause__ or error))}"

    def _quoted(self, text: str) -> str:
        """Some servers echo the key in their errors, and errors are stored."""
        return (text.replace(self._key, "[key]") if self._key else text).strip()[:_LONGEST_ERROR]


def _checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_whole = False
    if not is_whole:
        raise UsageError("--base-url needs a whole address, such as http://localhost:8000/v1")
    if parts.username or parts.password or parts.query:
        raise UsageError(f"--base-url takes no password and no query; put a key in {_KEY_VARIABLE}")
    return url.rstrip("/").removesuffix("/chat/completions")


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or _KEY_VARIABLE, "").strip()
    if variable and not key:
        # The name is not repeated, since it may be the key itself, given here by mistake.
        raise UsageError("--api-key-env names an environment variable that is not set")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"the key in {variable or _KEY_VARIABLE} has a character that no key has")
    return key

"""One request to a server, through the official client, which does the retrying."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any
from urllib.parse import urljoin, urlsplit

import openai

from ...errors import UsageError
from ..credentials import redacted
from .asking import Reply
from .completions import Failure, read_completion
from .endpoint import Endpoint, shown

_LONGEST_ERROR = 500
_CAUSE = "quus_cause"


class Client:
    def __init__(self, endpoint: Endpoint, secrets: Sequence[str], *, retries: int, timeout: int) -> None:
        self._endpoint, self._secrets, self._timeout = endpoint, [*endpoint.secrets, *secrets], timeout
        try:
            http = openai.DefaultAsyncHttpxClient(
                event_hooks={"request": [self._before_sending], "response": [self._on_response]},
                # A proxy is another host, and would read the key.
                mounts={f"all://{urlsplit(endpoint.url).netloc}": None} if endpoint.is_loopback else None,
            )
            # Given no key, the client takes the environment's. A server that needs none takes any.
            self._client = openai.AsyncOpenAI(
                base_url=endpoint.url,
                api_key=endpoint.key or "none",
                max_retries=retries,
                timeout=timeout,
                http_client=http,
            )
        except Exception as error:  # A bad host, proxy or certificate file: their errors have no class in common.
            raise UsageError(f"cannot connect to {endpoint}: {self._quoted(str(error))}") from error

    async def ask(self, model: str, body: Mapping[str, Any]) -> Reply | Failure:
        outcome: Reply | Failure
        try:
            raw = await self._client.chat.completions.with_raw_response.create(
                model=model, messages=[], extra_body=body
            )
            outcome = read_completion(raw.text)
        except openai.APIStatusError as error:
            cause = error.response.extensions.get(_CAUSE) or f"HTTP {error.status_code}: {error.response.text.strip()}"
            outcome = Failure(error.status_code, cause)
        except openai.APITimeoutError:
            outcome = Failure(HTTPStatus.GATEWAY_TIMEOUT, f"no reply within {self._timeout:,} seconds")
        except openai.APIError as error:
            outcome = Failure(HTTPStatus.BAD_GATEWAY, f"the connection failed: {error.__cause__ or error}")
        except ValueError as error:
            outcome = Failure(HTTPStatus.BAD_REQUEST, f"it cannot be sent: {error}")
        return outcome if isinstance(outcome, Reply) else outcome._replace(cause=self._quoted(outcome.cause))

    async def close(self) -> None:
        await self._client.close()

    def _quoted(self, error: str) -> str:
        """Some servers echo the request in their errors, and errors are stored."""
        return redacted(error[: 4 * _LONGEST_ERROR], self._secrets)[:_LONGEST_ERROR]

    async def _before_sending(self, request: Any) -> None:
        for name in [name for name in request.headers if not self._endpoint.takes_header(name)]:
            del request.headers[name]
        if self._endpoint.key_variable:
            request.headers["Authorization"] = f"Bearer {self._endpoint.key}"

    async def _on_response(self, response: Any) -> None:
        if response.has_redirect_location:
            target = urljoin(str(response.url), response.headers["Location"])
            if not self._endpoint.is_same_server(target):
                # To follow it would send the body and the headers there, with any secret that they hold.
                del response.headers["Location"]
                response.extensions[_CAUSE] = f"HTTP {response.status_code}: it redirects to {shown(target)}"
        elif response.is_success:
            await response.aread()
            if isinstance(outcome := read_completion(response.text), Failure):
                # The client then retries this as it does any other failure.
                response.status_code, response.extensions[_CAUSE] = outcome

"""Reads the body of a chat completion. HTTP 200 says only that the server began to answer."""

from http import HTTPStatus
from typing import Any, NamedTuple

from pydantic import BaseModel

from ....verifier.attempts import FILTERED, INTERRUPTED
from ...display.terminal import as_text
from ...files import exact_json
from ...files.logs.entries import mapping
from ...files.logs.messages import replies
from .asking import Reply


class Failure(NamedTuple):
    status: int
    """The one that the server would have sent, had it known in time."""
    cause: str


class _Choice(BaseModel):
    message: dict[str, Any] | None = None
    finish_reason: str | None = None
    error: Any = None


class _Usage(BaseModel):
    completion_tokens: int | None = None


class _Completion(BaseModel):
    """The client's own class lets any body through."""

    choices: list[_Choice] | None = None
    error: Any = None
    usage: _Usage | None = None
    model: str | None = None
    system_fingerprint: str | None = None


def read_completion(body: str) -> Reply | Failure:
    unusable = Failure(HTTPStatus.BAD_GATEWAY, f"the reply is not a chat completion: {body.strip()}")
    try:
        completion = _Completion.model_validate(exact_json.loads(body))
    except ValueError:
        return unusable
    choice = completion.choices[0] if completion.choices else _Choice()
    if error := completion.error or choice.error:
        code = mapping(error).get("code")
        status = code if isinstance(code, int) and 400 <= code < 600 else HTTPStatus.BAD_GATEWAY
        return Failure(status, f"the server reported an error: {as_text(error)}")
    if (is_filtered := FILTERED.search(str(choice.finish_reason))) or INTERRUPTED.search(str(choice.finish_reason)):
        status = HTTPStatus.BAD_REQUEST if is_filtered else HTTPStatus.BAD_GATEWAY
        return Failure(status, f"the server stopped the reply, with the finish reason {choice.finish_reason}")
    if choice.message is None:
        return unusable
    (said,) = replies({"choices": [{"message": choice.message}]})
    if not (said["response"] or said.get("thinking") or choice.finish_reason):
        return Failure(HTTPStatus.BAD_GATEWAY, "the reply is empty, and has no finish reason")
    return Reply(
        text=said["response"] or None,
        finish_reason=choice.finish_reason,
        thinking=said.get("thinking"),
        tokens=completion.usage.completion_tokens if completion.usage else None,
        served_by=completion.model_dump(include={"model", "system_fingerprint"}, exclude_none=True),
    )

"""Chat messages and API replies, in the forms that servers and data sets write them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...display.terminal import as_text
from ..literals import decoded
from .entries import items, mapping

_ROLES = {"human": "user", "gpt": "assistant", "chatgpt": "assistant", "model": "assistant", "bot": "assistant"}
_TEXT_PARTS = (None, "text", "input_text", "output_text", "refusal", "reasoning_text", "summary_text")
_THINKING_PARTS = ("reasoning", "thinking")
_THINKING_FIELDS = ("reasoning_content", "reasoning", "thinking", "thought")
_LONGEST_FOLLOW_UP = 200
_UNFINISHED = ("failed", "cancelled", "queued", "in_progress")


class Turn(NamedTuple):
    role: str
    text: str
    thinking: str = ""


def turns(value: Any) -> list[Turn]:
    """The turns of a conversation, or of a single message. Empty where `value` is neither."""
    if not isinstance(value := decoded(value), list | dict):
        return []
    messages = list(map(mapping, value)) if isinstance(value, list) else [value]
    names = [str(each.get("role") or each.get("from")).strip().lower() for each in messages]
    roles = [_ROLES.get(name, name) for name in names]
    if "user" not in roles and "assistant" not in roles:
        return []
    return [Turn(role, *_said(each)) for role, each in zip(roles, messages, strict=True)]


def question_of(conversation: list[Turn]) -> str | None:
    """The user's last turn, so that worked examples before it are left out.

    A short turn with no number, such as "Are you sure?", is no problem by itself, and is joined to those before it.
    """
    asked = [turn.text for turn in conversation if turn.role == "user" and turn.text.strip()]
    for start in reversed(range(len(asked))):
        if len(asked[start]) > _LONGEST_FOLLOW_UP or any(map(str.isdigit, asked[start])):
            return "\n\n".join(asked[start:])
    return asked[-1] if asked else None


def reply_of(conversation: list[Turn]) -> dict[str, Any]:
    """All that the model wrote after the user's last words: a tool's result may come between two parts of it."""
    asked = (index for index, turn in enumerate(conversation, 1) if turn.role == "user" and turn.text.strip())
    written = [turn for turn in conversation[max(asked, default=0) :] if turn.role == "assistant"]
    if not written:
        return {}
    return _reply("\n\n".join(each.text for each in written if each.text), "\n\n".join(t.thinking for t in written))


def replies(body: Any) -> list[dict[str, Any]]:
    """Each reply in what a chat, completions, responses or messages endpoint returned."""
    body = mapping(body)
    if choices := [each for each in items(body.get("choices")) if mapping(each).keys() & {"message", "text"}]:
        said = [(_said(mapping(each.get("message")) or each), _finish_reason(each)) for each in choices]
    elif body.get("object") == "response" and isinstance(body.get("output"), list):
        parts = [
            part
            for item in map(mapping, body["output"])
            for part in (items(item.get("content")) if item.get("type") == "message" else [item])
        ]
        said = [(_said({"content": parts}), mapping(body.get("incomplete_details")).get("reason"))]
    elif body.get("type") == "message" and "content" in body:
        said = [(_said(body), _finish_reason(body))]
    else:
        return []
    return [_reply(*texts) | ({"finish_reason": ended} if ended else {}) for texts, ended in said]


def failure_of(body: Any) -> str | None:
    """Why an endpoint's reply is not the model's answer, whatever text it holds."""
    body = mapping(body)
    errors = (each.get("error") for each in (body, *map(mapping, items(body.get("choices")))))
    if error := next(filter(None, errors), None):
        return as_text(mapping(error).get("message") or error)
    is_unfinished = body.get("object") == "response" and body.get("status") in _UNFINISHED
    return f"its status is {body['status']}" if is_unfinished else None


def _finish_reason(reply: Mapping[str, Any]) -> Any:
    return reply.get("finish_reason") or reply.get("stop_reason")


def _reply(text: str, thinking: str) -> dict[str, Any]:
    return {"response": text} | ({"thinking": thinking} if thinking.strip() else {})


def _said(message: Mapping[str, Any]) -> tuple[str, str]:
    """A message's text and its thinking. A server may send the thinking twice, and the text not at all."""
    bodies = (message.get(name) for name in ("content", "value", "parts", "text", "refusal"))
    content = next((each for each in bodies if each is not None), "")
    apart = next((each for each in map(message.get, _THINKING_FIELDS) if isinstance(each, str) and each.strip()), "")
    thoughts = [_thought(part) for part in map(mapping, items(content)) if _is_thinking(part)]
    return _text(content), "\n\n".join(filter(None, thoughts)) or apart


def _is_thinking(part: Mapping[str, Any]) -> bool:
    return part.get("type") in _THINKING_PARTS or part.get("thought") is True


def _thought(part: Mapping[str, Any]) -> str:
    # What a provider has redacted is cipher text; only its summary can be read.
    names = ("summary",) if part.get("redacted") else (*_THINKING_PARTS, "text", "content", "summary")
    return next(filter(None, (_text(part.get(name)) for name in names)), "")


def _text(content: Any) -> str:
    """The words of a message, without its images, tool calls and thinking."""
    if isinstance(content, list):
        return "\n".join(filter(None, (_text(part) for part in content if not _is_thinking(mapping(part)))))
    if isinstance(content, dict):
        return _text(content.get("text") or content.get("refusal")) if content.get("type") in _TEXT_PARTS else ""
    return "" if content is None else str(content)

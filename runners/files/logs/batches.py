"""The batch files of OpenAI and Anthropic. An output has only `custom_id` to say which request it answers."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...display.terminal import as_text
from ..fields import candidates
from ..rows import Row
from .entries import Entry, formal_fields, mapping, sample_id, whole_gold, without
from .messages import failure_of, question_of, replies, turns
from .records import context_of


def is_output(record: Mapping[str, Any]) -> bool:
    if "custom_id" not in record:
        return False
    if "type" in mapping(record.get("result")) and "response" not in record:
        return True
    response = record.get("response")
    if isinstance(response, dict):
        return bool(response.keys() & {"body", "status_code", "choices"})
    return response is None and "error" in record and record.keys() <= {"id", "custom_id", "response", "error"}


def is_request(record: Mapping[str, Any]) -> bool:
    has_body = isinstance(record.get("body"), dict) or "messages" in mapping(record.get("params"))
    return "custom_id" in record and has_body and "response" not in record and "result" not in record


def entries(row: Row, requested: Mapping[str, Any], problem: Mapping[str, Any]) -> Iterator[Entry]:
    """The responses in a line of output, given its line of the batch's input and its row of a problems file."""
    output, request, id = row.data, mapping(requested.get("body", requested.get("params"))), row.data["custom_id"]
    body, error, cause = _outcome(output)
    context, kept = context_of(problem)
    # In a problems file, `solution` is the reference.
    kept |= {name: problem[name] for name in candidates(problem, "response", doubtful=True)}
    rest = without(problem, *kept)
    if not (context.get("question") or candidates(rest, "question", doubtful=True) or _is_question(rest)):
        context["question"] = _prompt(request)
    rest |= {name: whole_gold(rest[name], problem) for name in candidates(rest, "answer")[:1]}
    kept |= without(output, "id", "response", "result", "error") | {"batch_request_id": output.get("id")}
    kept |= {"usage": body.get("usage"), "request": without(request, "messages", "prompt", "input", "tools", "model")}
    found = replies(body)
    if cause and found:
        kept["partial_response"], found = found[0]["response"] or None, []
    kept = {name: value for name, value in (kept | {"error": error}).items() if value not in (None, {})}
    failure = f"the request failed: {cause}" if cause else "the request returned no text"
    # The name that was asked for is the same for the requests that failed, which have no other.
    model = request.get("model") or body.get("model")
    for index, reply in enumerate(found or [{"response": None}]):
        known = context | reply | {"id": sample_id(id, index) if len(found) > 1 else id, "model": model}
        original = {**requested, **problem, **output}
        sample = {"sample": index} if len(found) > 1 else {}
        yield Entry(
            line=row.line, original=original, known=known, rest=rest, kept=kept | sample, failure=failure, repeat=index
        )


def _outcome(output: Mapping[str, Any]) -> tuple[dict[str, Any], Any, str | None]:
    """The endpoint's reply, the error as it came, and why the request failed, if it did."""
    if result := mapping(output.get("result")):
        error = mapping(result.get("error")).get("error") or result.get("error")
        cause = None if result.get("type") == "succeeded" else failure_of({"error": error or result.get("type")})
        return mapping(result.get("message")), error, cause
    response = mapping(output.get("response"))
    body, status = mapping(response.get("body", response)), response.get("status_code")
    error = output.get("error") or body.get("error")
    cause = failure_of(body | {"error": error})
    if not cause and as_text(status) != "200" and not replies(body):
        cause = f"status {status}" if status else "it has no response"
    return body, error, cause


def _is_question(record: Mapping[str, Any]) -> bool:
    problem = record.get("problem")
    return isinstance(problem, str) and not formal_fields(record)


def _prompt(request: Mapping[str, Any]) -> str | None:
    sent = request.get("messages") or request.get("input") or request.get("prompt")
    return sent if isinstance(sent, str) else question_of(turns(sent))

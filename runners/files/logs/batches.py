"""The output of OpenAI's batch API, joined to its problems on `custom_id`, since its order is not theirs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...display.reporting import Reporter
from ...display.terminal import as_text
from ...errors import UsageError
from ..fields import candidates, list_fields
from ..rows import BadRow, Row
from .entries import Entry, formal_fields, mapping, sample_id, whole_gold, without
from .messages import question_of, replies, turns
from .records import context_of

_IDS_LISTED = 3


def is_output(record: Mapping[str, Any]) -> bool:
    if "custom_id" not in record:
        return False
    response = record.get("response")
    if isinstance(response, dict):
        return bool(response.keys() & {"body", "status_code", "choices"})
    return response is None and "error" in record and record.keys() <= {"id", "custom_id", "response", "error"}


def is_request(record: Mapping[str, Any]) -> bool:
    return "custom_id" in record and isinstance(record.get("body"), dict) and "response" not in record


@dataclass(slots=True)
class _Problem:
    source: str
    request: dict[str, Any] = field(default_factory=dict)
    """A line of the batch's input file."""
    record: dict[str, Any] = field(default_factory=dict)
    """A row of a problems file."""
    answered: bool = False


class Problems:
    """The requests and problems of a command's files, by id. `id_name` is what `--field id=` chose."""

    def __init__(self, reporter: Reporter, id_name: str | None, *, requested: bool) -> None:
        self._reporter = reporter
        self._id_name = id_name
        self._requested = requested
        self._by_id: dict[str, _Problem] = {}
        self._names: list[str] = []
        self._joined = False

    def add(self, rows: Iterator[Row | BadRow], name: str) -> None:
        """Raises `UsageError` where one id has two problems, since a response could be graded against the wrong one."""
        self._names.append(name)
        for row in rows:
            if isinstance(row, BadRow):
                self._reporter.error(name, row.error, row.line)
                continue
            if (id := self._id(row.data)) is None:
                advice = f"name it with --field id=NAME. The fields are: {list_fields([row.data])}"
                raise UsageError(f"{name}:{row.line}: a problem needs its request's custom_id; {advice}")
            problem = self._by_id.setdefault(id, _Problem(name))
            slot = problem.request if is_request(row.data) else problem.record
            if slot and slot != row.data:
                raise UsageError(
                    f'{name}:{row.line}: the id "{id}" already has another problem in {problem.source}; '
                    "give each problem its own id, or audit each batch by itself"
                )
            slot.update(row.data)

    def join_output(self, row: Row, name: str) -> Iterator[Entry]:
        """The responses in one line of a batch's output."""
        if not self._names:
            self._reporter.note(name, "a batch's output has no questions or gold answers; name its problems file too")
            return _entries(row, _Problem(name))
        return _entries(row, self._problem_of(row, name))

    def join_record(self, row: Row, name: str) -> Row:
        """Any other record is joined only where the user asked for that, and it has an id and no gold of its own."""
        if not self._requested or candidates(row.data, "answer") or self._id(row.data) is None:
            return row
        record = self._problem_of(row, name).record
        references = candidates(record, "response", doubtful=True)
        return Row(row.line, without(record, *references) | row.data)

    def report_unanswered(self) -> None:
        for name in self._names:
            if not self._joined:
                self._reporter.note(name, "not used: no record needed a problem from it")
            elif ids := [id for id, each in self._by_id.items() if each.source == name and not each.answered]:
                listed = ", ".join(ids[:_IDS_LISTED]) + ", ..." * (len(ids) > _IDS_LISTED)
                counted = "1 request has" if len(ids) == 1 else f"{len(ids):,} requests have"
                self._reporter.lacks(name, len(ids), f"{counted} no output, and so no audit: {listed}")

    def _id(self, record: Mapping[str, Any]) -> str | None:
        names = ("custom_id", self._id_name, *candidates(record, "id"))
        return next((as_text(record[name]) for name in names if name and record.get(name) is not None), None)

    def _problem_of(self, row: Row, name: str) -> _Problem:
        self._joined = True
        if (problem := self._by_id.get(self._id(row.data) or "")) is None:
            self._reporter.error(name, f"its id is not in {' or '.join(self._names)}", row.line)
            return _Problem(name)
        problem.answered = True
        return problem


def _entries(row: Row, problem: _Problem) -> Iterator[Entry]:
    output, request, id = row.data, mapping(problem.request.get("body")), row.data["custom_id"]
    response = mapping(output.get("response"))
    body = mapping(response.get("body", response))
    context, kept = context_of(problem.record)
    # In a problems file, `solution` is the reference.
    kept |= {name: problem.record[name] for name in candidates(problem.record, "response", doubtful=True)}
    rest = without(problem.record, *kept)
    if not (context.get("question") or candidates(rest, "question", doubtful=True) or _is_question(rest)):
        context["question"] = _prompt(request)
    rest |= {name: whole_gold(rest[name], problem.record) for name in candidates(rest, "answer")[:1]}
    kept |= without(output, "id", "response", "error") | {"batch_request_id": output.get("id")}
    kept |= {"usage": body.get("usage"), "request": without(request, "messages", "prompt", "input", "tools", "model")}
    error = output.get("error") or body.get("error")
    kept = {name: value for name, value in (kept | {"error": error}).items() if value not in (None, {})}
    status = response.get("status_code")
    cause = mapping(error).get("message") or error or f"status {status}" * bool(status) or "it has no response"
    found = replies(body)
    failure = "the request returned no text" if status == 200 and not error else f"the request failed: {as_text(cause)}"
    # The name that was asked for is the same for the requests that failed, which have no other.
    model = request.get("model") or body.get("model")
    for index, reply in enumerate(found or [{"response": None}]):
        known = context | reply | {"id": sample_id(id, index) if len(found) > 1 else id, "model": model}
        original = {**problem.request, **problem.record, **output}
        sample = {"sample": index} if len(found) > 1 else {}
        yield Entry(
            line=row.line, original=original, known=known, rest=rest, kept=kept | sample, failure=failure, repeat=index
        )


def _is_question(record: Mapping[str, Any]) -> bool:
    problem = record.get("problem")
    return isinstance(problem, str) and not formal_fields(record)


def _prompt(request: Mapping[str, Any]) -> str | None:
    sent = request.get("messages") or request.get("input") or request.get("prompt")
    return sent if isinstance(sent, str) else question_of(turns(sent))

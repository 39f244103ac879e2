"""From input files to audits: one for each record, in order."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any, NamedTuple

from ...verifier import Audit, audit
from ...verifier.records import checker
from ..display.reporting import Reporter
from ..display.terminal import as_text
from ..errors import InputError
from ..files.fields import FieldMap, list_fields
from ..files.logs.batches import Problems
from ..files.logs.entries import AnyRow, Entry
from ..files.logs.recognition import problem_files, recognised
from ..files.reading import input_name, open_input, read_rows
from ..files.rows import BadRow, Row
from ..files.stored_audits import chosen_from_audit, is_audit, stored_arguments

FIELD_SEARCH_RECORDS = 200
"""A field that none of a file's first records has is taken to be absent from the file."""

BAD_RECORD = "bad_record"


@dataclass(frozen=True, slots=True)
class Options:
    fields: Mapping[str, str]
    thinking: bool = False
    strict: bool = False
    problems: Sequence[str] = ()
    """Files of problems to join to the responses by id. A batch's are also recognised among the inputs."""


class Job(NamedTuple):
    """A record that is read and not yet audited."""

    file: str
    line: int
    arguments: dict[str, Any]
    thinking: bool
    strict: bool
    failure: str | None
    """Why there is no response, if a log says."""

    def audit(self) -> Audit:
        result = audit(**self.arguments, thinking=self.thinking, strict=self.strict)
        if result.verdict != "invalid":
            return result
        # The unusable value is stored as it came, whatever its type, so that nothing is lost.
        result = replace(result, **{name: value for name, value in self.arguments.items() if value is not None})
        return replace(result, note=self.failure) if result.reason == "no_response" else result


def audit_files(
    paths: Sequence[str],
    options: Options,
    reporter: Reporter,
    *,
    keep_stored: bool = False,
    wanted: Callable[[Any], bool] = lambda id: True,
) -> Iterator[Audit]:
    """Audit the records whose id is `wanted`, and tell `reporter` of each fault.

    With `keep_stored`, a record that already is an audit is passed on as it stands.
    """
    for job in read_jobs(paths, options, reporter, keep_stored=keep_stored, wanted=wanted):
        result = job.audit() if isinstance(job, Job) else job
        if isinstance(job, Job) and result.verdict == "invalid":
            reporter.error(job.file, why_invalid(result), job.line)
        yield result


def read_jobs(
    paths: Sequence[str],
    options: Options,
    reporter: Reporter,
    *,
    keep_stored: bool = False,
    wanted: Callable[[Any], bool] = lambda id: True,
) -> Iterator[Job | Audit]:
    """The reading half of `audit_files`. A record that leaves the checker nothing to do comes as its audit."""
    is_field = FieldMap(options.fields, print).is_field
    problems = Problems(reporter, options.fields.get("id"), requested=bool(options.problems))
    joined = dict.fromkeys([*options.problems, *problem_files(paths, is_field)])
    for path in joined:
        with _rows_of(path, is_field, reporter) as rows:
            problems.add(rows, input_name(path))
    default_ids = (f"row-{number}" for number in count(1))
    for path in (path for path in paths if path not in joined):
        with _rows_of(path, is_field, reporter) as rows:
            reader = _FileReader(input_name(path), options, reporter, keep_stored, wanted)
            for row in reader.with_fields_checked(recognised(rows, path, problems, reporter)):
                if job := reader.job(row, next(default_ids)):
                    yield job
                reporter.advance()
    problems.report_unanswered()


@contextmanager
def _rows_of(path: str, is_field: Callable[[str], bool], reporter: Reporter) -> Iterator[Iterator[Row | BadRow]]:
    """A file's rows. A fault of the whole file is reported, and ends the block."""

    def rows() -> Generator[Row | BadRow, None, None]:
        with open_input(path) as file:
            reporter.start_file(input_name(path), file)
            yield from read_rows(file, path, is_field)

    try:
        with closing(rows()) as opened:
            yield opened
    except InputError as error:
        reporter.error(input_name(path), str(error))


class _FileReader:
    def __init__(
        self, name: str, options: Options, reporter: Reporter, keep_stored: bool, wanted: Callable[[Any], bool]
    ) -> None:
        self._name = name
        self._options = options
        self._reporter = reporter
        self._keep_stored = keep_stored
        self._wanted = wanted
        self._field_map = FieldMap(options.fields, lambda message: reporter.note(name, message))

    def with_fields_checked(self, rows: Iterator[AnyRow]) -> Iterator[AnyRow]:
        """Refuse a file with one message where each of its records would fail alike."""
        chosen = self._options.fields
        if "response" in chosen:
            # A record then has one response, however many the log holds.
            rows = (row for row in rows if not (isinstance(row, Entry) and row.repeat))
        missing = {"response"} | {field for field, name in chosen.items() if name}
        held = []
        for row in rows:
            held.append(row)
            if not isinstance(row, BadRow):
                missing -= self._found_in(row)
            if not missing or len(held) == FIELD_SEARCH_RECORDS:
                break
        records = [row.data if isinstance(row, Row) else row.original for row in held if not isinstance(row, BadRow)]
        if not missing or not records:
            return chain(held, rows)
        named = [f'"{name}" (--field {field}={name})' for field, name in chosen.items() if field in missing]
        fault = f"has no field {' or '.join(named)}" if named else "has no response; name it with --field response=NAME"
        raise InputError(f"{fault}. Its fields are: {list_fields(records)}")

    def job(self, row: AnyRow, default_id: str) -> Job | Audit | None:
        if isinstance(row, BadRow):
            return self._unusable(row.line, default_id, row.error, {"raw": row.raw})
        failure = None
        try:
            if isinstance(row, Entry):
                arguments, failure = row.arguments(self._field_map), row.failure
            elif not is_audit(row.data):
                arguments = self._field_map.arguments(row.data)
            elif self._keep_stored or row.data.get("reason") == BAD_RECORD:
                return self._stored(row)
            else:
                arguments = stored_arguments(row.data, self._options.fields)
                failure = row.data.get("note") if row.data.get("reason") == "no_response" else None
        except InputError as error:
            raw = row.data if isinstance(row, Row) else row.original
            return self._unusable(row.line, default_id, str(error), {"raw": raw})
        if arguments.get("id") is None:
            arguments["id"] = default_id
        if not self._wanted(arguments["id"]):
            return None
        return Job(self._name, row.line, arguments, self._options.thinking, self._options.strict, failure)

    def _found_in(self, row: Row | Entry) -> set[str]:
        if isinstance(row, Entry):
            return self._field_map.found_in(row.record(self._options.fields))
        if is_audit(row.data):
            return {"response", *chosen_from_audit(row.data, self._options.fields)}
        return self._field_map.found_in(row.data)

    def _stored(self, row: Row) -> Audit | None:
        try:
            result = Audit.from_dict(row.data)
        except ValueError as error:
            raise InputError(str(error)) from error
        if not self._keep_stored:
            self._reporter.error(self._name, why_invalid(result), row.line)
        return result if self._wanted(result.id) else None

    def _unusable(self, line: int, id: str, error: str, kept: dict[str, Any]) -> Audit | None:
        self._reporter.error(self._name, error, line)
        if not self._wanted(id):
            return None
        return Audit(
            id=id,
            response=None,
            extra={"file": self._name, "line": line, "error": error, **kept},
            checker=checker(thinking=self._options.thinking, strict=self._options.strict),
            verdict="invalid",
            reason=BAD_RECORD,
        )


def why_invalid(result: Audit) -> str:
    """The cause of an `invalid` verdict, with the way to mend it."""
    match result.reason:
        case _ if result.note:
            return as_text(result.note)
        case "bad_record":
            return as_text(result.extra.get("error", "not a usable record"))
        case "no_response" if result.response is None:
            return "the record has no response"
        case "no_response":
            return f"the response is not text{_path_advice('response', result.response)}"
        case "unknown_task":
            return f'unknown task "{as_text(result.task)[:80]}"; to audit it as free-form math, add --field task='
        case "bad_question":
            return "the question is not text; name another with --field question=NAME, or none with --field question="
        case "bad_answer":
            return f"the gold answer is not usable{_path_advice('answer', result.answer)}"
    return f"invalid record: {result.reason}"


def _path_advice(field: str, value: object) -> str:
    if not isinstance(value, dict | list) or not value:
        return ""
    inside = list_fields([value if isinstance(value, dict) else {"0": value[0]}])
    return f"; name a part of it with --field {field}=NAME.PART. Its parts are: {inside}"

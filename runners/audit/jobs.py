"""From input files to audits: one for each record, in order."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count, islice
from typing import Any, NamedTuple

from ...grammar.document.thinking import with_opening
from ...verifier import Audit, audit
from ...verifier.records import checker
from ...verifier.registry import ADDED, Assessor, name_of
from ..display.reporting import Reporter
from ..display.terminal import as_text
from ..errors import InputError
from ..files.cells import interpreted
from ..files.datasets import INPUT_FILE, dataset_of, file_labels, is_other_task, own_family, with_task_settled
from ..files.fields import FieldMap, is_missing, list_fields, look_up
from ..files.held import Held
from ..files.logs import evalscope
from ..files.logs.entries import AnyRow, Entry, mapping, sample_id, tidy_gold
from ..files.logs.folders import data_files, expanded
from ..files.logs.problems import Problems
from ..files.logs.prompts import bare_question
from ..files.logs.recognition import first_records, problem_files, recognised, review_files
from ..files.reading import Reader, checked_inputs, input_name
from ..files.rows import BadRow, Row
from ..files.stored_audits import chosen_from_audit, is_audit, stored_arguments
from ..run.credentials import remove_stored_secrets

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
    encodings: Mapping[str, str] = field(default_factory=dict)
    """By file, and under the empty name for all others."""
    tolerance: str | None = None
    tasks: Sequence[str] = ()
    """How `--task` named those that are loaded."""

    @property
    def checking(self) -> dict[str, Any]:
        """The options of `audit`."""
        return {"thinking": self.thinking, "strict": self.strict, "tolerance": self.tolerance}

    @property
    def keeps_stored(self) -> bool:
        """Whether a stored audit may stand, since nothing asks for another reading."""
        return not (self.fields or any(self.checking.values()))

    @property
    def reader(self) -> Reader:
        return Reader(FieldMap(self.fields, print).weigh, self.encodings)


class Job(NamedTuple):
    """A record that is read and not yet audited."""

    file: str
    line: int
    arguments: dict[str, Any]
    checking: dict[str, Any]
    failure: str | None
    """Why there is no response, if a log says."""
    label: str | None
    """The file's name as a data set's."""
    assessor: Assessor | None = None
    """Of a task from outside, which a worker has not loaded."""

    def audit(self) -> Audit:
        arguments: dict[str, Any] = {**self.arguments, "task": self.assessor} if self.assessor else self.arguments
        result = audit(**arguments, **self.checking)
        if result.verdict != "invalid":
            return _labelled(result, self.label)
        # The unusable value is stored as it came, whatever its type, so that nothing is lost.
        result = replace(result, **{name: value for name, value in self.arguments.items() if value is not None})
        return _labelled(replace(result, note=self.failure) if result.reason == "no_response" else result, self.label)


def _labelled(result: Audit, label: str | None) -> Audit:
    """A free-form problem is of its file's data set, unless it names another. A generated one has its family."""
    if not label or result.task != "math" or dataset_of(result.extra) or "instance" in result.extra:
        return result
    return replace(result, extra={INPUT_FILE: label, **result.extra})


def input_statuses(paths: Sequence[str], options: Options) -> dict[str, os.stat_result]:
    """The status of every file that is read, for the writer. Raises `UsageError` where one is not there."""
    named = checked_inputs([path for path in (*paths, *options.problems) if not isinstance(path, Held)])
    statuses: dict[str, os.stat_result] = {}
    for path in (
        *expanded(paths, options.reader, options.fields.get("response"), lambda *unused: None),
        *_problems(options),
    ):
        statuses |= path.sources if isinstance(path, Held) else {path: named.get(path) or checked_inputs([path])[path]}
    return statuses


def _problems(options: Options) -> list[str]:
    return [each for path in options.problems for each in (data_files(path) if os.path.isdir(path) else [path])]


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
    reader = options.reader
    paths = expanded(paths, reader, options.fields.get("response"), reporter.note)
    named = _problems(options)
    has_company = len(paths) + len(named) > 1 or any(map(evalscope.reviews_beside, paths))
    firsts = first_records([*paths, *named], reader) if has_company else {}
    reviews = review_files(firsts)
    reviewed = set(map(os.path.realpath, reviews.values()))
    problems = Problems(reporter, options.fields, requested=bool(named))
    joined = dict.fromkeys([*named, *problem_files(firsts)])
    for path in (path for path in joined if os.path.realpath(path) not in reviewed):
        with _rows_of(path, options, reporter) as rows:
            problems.add(rows, input_name(path))
    paths = [path for path in paths if path not in joined and os.path.realpath(path) not in reviewed]
    labels = file_labels(list(filter(os.path.isfile, paths)))
    default_ids = (f"row-{number}" for number in count(1))
    for path in paths:
        golds = {}
        if path in reviews:
            with _rows_of(reviews[path], options, reporter) as rows:
                golds = evalscope.by_index(rows)
        with _rows_of(path, options, reporter) as rows:
            file = _FileReader(path, labels.get(path), options, problems, reporter, keep_stored, wanted)
            yield from file.jobs(rows, golds, default_ids)
    problems.report_unanswered()


@contextmanager
def _rows_of(path: str, options: Options, reporter: Reporter) -> Iterator[Iterator[Row | BadRow]]:
    """A file's rows. A fault of the whole file is reported, and ends the block."""
    name = input_name(path)
    note = partial(reporter.note, name)
    try:
        with closing(options.reader.rows(path, partial(reporter.start_file, name))) as rows:
            yield interpreted(rows, FieldMap(options.fields, note), note)
    except InputError as error:
        reporter.error(name, str(error))


class _FileReader:
    def __init__(
        self,
        path: str,
        label: str | None,
        options: Options,
        problems: Problems,
        reporter: Reporter,
        keep_stored: bool,
        wanted: Callable[[Any], bool],
    ) -> None:
        self._path, self._name, self._label = path, input_name(path), label
        self._options = options
        self._problems = problems
        self._reporter = reporter
        # The problems would otherwise be ignored without a word.
        self._keep_stored = keep_stored and not options.problems
        self._wanted = wanted
        self._note = partial(reporter.note, self._name)
        self._field_map = FieldMap(options.fields, self._note)
        self._math_is_a_dataset = False

    def jobs(
        self, rows: Iterator[Row | BadRow], reviews: Mapping[str, Mapping[str, Any]], default_ids: Iterator[str]
    ) -> Iterator[Job | Audit]:
        found = recognised(self._surveyed(rows), self._path, self._field_map, self._problems, reviews, self._reporter)
        default_id = ""
        for row in self._with_fields_checked(found):
            # The samples of a record share its number.
            default_id = default_id if isinstance(row, Entry) and row.sample and default_id else next(default_ids)
            if job := self._job(row, default_id):
                yield job
            self._reporter.advance()

    def _surveyed(self, rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
        """Beside a `task` of gsm8k, one of math is a data set too. A pipe is not waited for."""
        name, top = self._options.fields.get("task", "task"), []
        for row in islice(rows, FIELD_SEARCH_RECORDS if self._label else 0):
            top.append(row)
            if not isinstance(row, Row) or is_audit(row.data) or not isinstance(task := look_up(row.data, name), str):
                break
            if is_other_task(task, row.data.get("problem")):
                self._math_is_a_dataset = True
                break
        return chain(top, rows)

    def _with_fields_checked(self, rows: Iterator[AnyRow]) -> Iterator[AnyRow]:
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

    def _job(self, row: AnyRow, default_id: str) -> Job | Audit | None:
        if isinstance(row, BadRow):
            return self._unusable(row.line, default_id, row.error, {"raw": row.raw})
        if isinstance(row, Row) and is_audit(row.data):
            remove_stored_secrets(row.data)
        failure = None
        try:
            if isinstance(row, Entry):
                arguments, failure = self._tidied(row.arguments(self._field_map)), row.failure
            elif not is_audit(row.data):
                arguments = self._tidied(self._field_map.arguments(row.data))
            elif self._keep_stored or row.data.get("reason") == BAD_RECORD:
                return self._stored(row)
            else:
                arguments = stored_arguments(row.data, self._options.fields)
                arguments = arguments if "task" in row.data["checker"] else with_task_settled(arguments)
                arguments["answer"] = tidy_gold(arguments["answer"])
                failure = row.data.get("note") if row.data.get("reason") == "no_response" else None
        except InputError as error:
            raw = row.data if isinstance(row, Row) else row.original
            return self._unusable(row.line, default_id, str(error), {"raw": raw})
        arguments = self._problems.completed(arguments, self._name)
        if arguments.get("id") is None:
            arguments["id"] = default_id
        if isinstance(row, Entry) and row.sample is not None:
            arguments["id"] = sample_id(as_text(arguments["id"]), row.sample)
        if not self._wanted(arguments["id"]):
            return None
        assessor = ADDED.get(name_of(arguments.get("task"))) if ADDED else None
        return Job(self._name, row.line, arguments, self._options.checking, failure, self._label, assessor)

    def _tidied(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """Without the traces of the program that stored the record."""
        gold, prompt, response = map(arguments.get, ("answer", "question", "response"))
        if is_missing(gold):
            self._note(f'the gold "{as_text(gold).strip()}" is read as missing')
        arguments["answer"] = tidy_gold(gold)
        for sent in (prompt, arguments["extra"].get("prompt"), arguments["extra"].get("input")):
            if isinstance(sent, str) and isinstance(response, str) and not response.lstrip().startswith(sent.strip()):
                arguments["response"] = response = with_opening(response, sent)
        # A response that repeats its prompt is told from it by the prompt as it was sent.
        is_echoed = (
            isinstance(prompt, str) and isinstance(response, str) and response.lstrip().startswith(prompt.strip())
        )
        if isinstance(prompt, str) and not is_echoed and (question := bare_question(prompt)) != prompt:
            arguments |= {"question": question, "extra": {"prompt": prompt} | arguments["extra"]}
        return with_task_settled(arguments, math_is_a_dataset=self._math_is_a_dataset)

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
        return _labelled(result, self._label) if self._wanted(result.id) else None

    def _unusable(self, line: int, id: str, error: str, kept: dict[str, Any]) -> Audit | None:
        self._reporter.error(self._name, error, line)
        if not self._wanted(id):
            return None
        # An audit may be shared, and a whole path says too much about the machine.
        file = os.path.basename(self._name) if os.path.isabs(self._name) else self._name
        result = Audit(
            id=id,
            response=None,
            extra={"file": file, "line": line, "error": error, **kept},
            checker=checker(**self._options.checking),
            verdict="invalid",
            reason=BAD_RECORD,
        )
        return _labelled(result, self._label)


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
        case "unknown_task" if result.task == own_family(mapping(result.extra)):
            task = as_text(result.task)[:80]
            return f'the task "{task}" is not loaded; add --task {task} if it is installed, or else --task MODULE:NAME'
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

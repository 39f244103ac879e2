"""From input files to audits: one for each record, in order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import chain, count
from typing import Any

from ..verifier import Audit, audit
from ..verifier.records import checker
from .errors import InputError
from .fields import FIELDS, MISSING, FieldMap, list_fields, look_up, with_thinking
from .reading import input_name, open_input, read_rows
from .reporting import Reporter
from .rows import BadRow, Row
from .terminal import as_text

FIELD_SEARCH_RECORDS = 200
"""A field that none of a file's first records has is taken to be absent from the file."""

BAD_RECORD = "bad_record"
_AUDIT_FIELDS = frozenset(each.name for each in fields(Audit))
_INPUT_FIELDS = tuple(name for name in FIELDS if name in _AUDIT_FIELDS)


@dataclass(frozen=True, slots=True)
class Options:
    fields: Mapping[str, str]
    thinking: bool = False
    strict: bool = False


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
    default_ids = (f"row-{number}" for number in count(1))
    for path in paths:
        try:
            with open_input(path) as file:
                reporter.start_file(input_name(path), file)
                auditor = _FileAuditor(input_name(path), options, reporter, keep_stored, wanted)
                for row in auditor.with_fields_checked(read_rows(file, path, auditor.field_map.is_field)):
                    if result := auditor.audit_row(row, next(default_ids)):
                        yield result
                    reporter.advance()
        except InputError as error:
            reporter.error(input_name(path), str(error))


class _FileAuditor:
    def __init__(
        self, name: str, options: Options, reporter: Reporter, keep_stored: bool, wanted: Callable[[Any], bool]
    ) -> None:
        self._name = name
        self._options = options
        self._reporter = reporter
        self._keep_stored = keep_stored
        self._wanted = wanted
        self.field_map = FieldMap(options.fields, lambda message: reporter.note(name, message))

    def with_fields_checked(self, rows: Iterator[Row | BadRow]) -> Iterator[Row | BadRow]:
        """Refuse a file with one message where each of its records would fail alike."""
        chosen = self._options.fields
        missing = {"response"} | {field for field, name in chosen.items() if name}
        held = []
        for row in rows:
            held.append(row)
            if isinstance(row, Row):
                missing -= self._found_in(row.data)
            if not missing or len(held) == FIELD_SEARCH_RECORDS:
                break
        records = [row.data for row in held if isinstance(row, Row)]
        if not missing or not records:
            return chain(held, rows)
        named = [f'"{name}" (--field {field}={name})' for field, name in chosen.items() if field in missing]
        fault = f"has no field {' or '.join(named)}" if named else "has no response; name it with --field response=NAME"
        raise InputError(f"{fault}. Its fields are: {list_fields(records)}")

    def audit_row(self, row: Row | BadRow, default_id: str) -> Audit | None:
        if isinstance(row, BadRow):
            return self._unusable(row.line, default_id, row.error, {"raw": row.raw})
        stored = is_audit(row.data)
        try:
            if stored and (self._keep_stored or row.data.get("reason") == BAD_RECORD):
                return self._stored(row)
            arguments = (
                _stored_arguments(row.data, self._options.fields) if stored else self.field_map.arguments(row.data)
            )
        except InputError as error:
            return self._unusable(row.line, default_id, str(error), {"raw": row.data})
        if arguments.get("id") is None:
            arguments["id"] = default_id
        if not self._wanted(arguments["id"]):
            return None
        result = audit(**arguments, thinking=self._options.thinking, strict=self._options.strict)
        if result.verdict == "invalid":
            # The unusable value is stored as it came, whatever its type, so that nothing is lost.
            result = replace(result, **{name: value for name, value in arguments.items() if value is not None})
            self._reporter.error(self._name, why_invalid(result), row.line)
        return result

    def _found_in(self, record: Mapping[str, Any]) -> set[str]:
        if not is_audit(record):
            return self.field_map.found_in(record)
        return {"response", *_chosen_from_audit(record, self._options.fields)}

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


def is_audit(record: Mapping[str, Any]) -> bool:
    return (
        "format" in record
        and "verdict" in record
        and isinstance(record.get("checker"), dict)
        and isinstance(record.get("extra"), dict)
    )


def _chosen_from_audit(record: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """The values that `--field` names in an audit, whose original fields are now in `extra`."""
    found = {}
    for field, name in chosen.items():
        values = (look_up(record["extra"], name), look_up(record, name)) if name else (None,)
        if present := [value for value in values if value is not MISSING]:
            found[field] = present[0]
    return found


def _stored_arguments(record: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """The input that an audit was made from."""
    arguments = {name: record.get(name) for name in _INPUT_FIELDS}
    replacements = _chosen_from_audit(record, chosen)
    thinking = replacements.pop("thinking", None)
    displaced = {name: arguments[name] for name, value in replacements.items() if arguments[name] not in (None, value)}
    added = {name: value for name, value in record.items() if name not in _AUDIT_FIELDS}
    arguments |= replacements
    return arguments | {
        "response": with_thinking(arguments["response"], thinking),
        "extra": displaced | record["extra"] | added,
    }

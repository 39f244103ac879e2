"""A file of labels, and which of its rows is about which response."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...verifier import Audit
from ..display.reporting import Reporter
from ..errors import InputError, UsageError
from ..files.fields import MISSING, candidates, field_of, list_fields, look_up, plain
from ..files.logs.entries import id_key
from ..files.reading import Reader, input_name
from ..files.rows import KNOWN, MAIN, BadRow
from .formats import text
from .opinions import LABEL_FIELDS, Opinion, OpinionReader
from .parts import response_of
from .reasons import LeftOutError
from .splitting import located


@dataclass(slots=True)
class LabelRow:
    opinion: Opinion
    model: str
    uses: int = 0


class LabelFile:
    """Rows are found by id. One with no id is found by its question, or with neither by its place in the file."""

    def __init__(self, path: str, reader: OpinionReader, encodings: Mapping[str, str], reporter: Reporter) -> None:
        self._rows: defaultdict[tuple[str, str], list[LabelRow]] = defaultdict(list)
        name, first = input_name(path), None
        known = {plain(each) for each in (*LABEL_FIELDS, reader.name or "label")}

        def weigh(title: str) -> int:
            return MAIN if plain(title) in known else KNOWN if field_of(title) else 0

        try:
            for number, row in enumerate(Reader(weigh, encodings).rows(path), 1):
                if isinstance(row, BadRow):
                    reporter.error(name, row.error, row.line)
                    continue
                first = first or row.data
                try:
                    self._add(row.data, f"row-{number}", reader)
                except InputError as error:
                    reporter.error(name, str(error), row.line)
                except UsageError as error:
                    raise UsageError(f"{name}:{row.line}: {error}") from error
        except InputError as error:
            raise UsageError(f"{name}: {error}") from error
        if not self._rows:
            fields = list_fields([first or {}])
            raise UsageError(f"{name} has no usable labels; name them with --label-field. Its fields are: {fields}")

    def _add(self, record: Mapping[str, Any], default_id: str, reader: OpinionReader) -> None:
        if any(look_up(record, name) is not MISSING for name in ("step", "step_index", "step_number")):
            raise UsageError("this has a row for each step; give a row for each response, with a list of labels")
        if opinion := reader.read(record):
            id, question = _first(record, "id"), _first(record, "question") or _first(record, "problem")
            key = ("question", _squeezed(question)) if question and not id else ("id", id_key(id) or default_id)
            self._rows[key].append(LabelRow(opinion, _first(record, "model")))

    def row_for(self, audit: Audit) -> LabelRow:
        """Samples and models may share an id, or a question. Raises `LeftOutError`."""
        by_id = self._rows.get(("id", id_key(text(audit.id))))
        rows = by_id or self._rows.get(("question", _squeezed(text(audit.question))), [])
        if len(rows) > 1:
            rows = [row for row in rows if row.model == text(audit.model)] or rows
        if len(rows) > 1 or not by_id:
            response = response_of(audit)
            rows = [row for row in rows if not row.opinion.steps or located(row.opinion.steps, response)]
        if not rows:
            raise LeftOutError("no_labels")
        row = max(rows, key=lambda row: (sum(map(len, row.opinion.steps or ())), -row.uses))
        if not row.opinion.steps and any(other.opinion != row.opinion for other in rows):
            raise LeftOutError("ambiguous")
        row.uses += 1
        return row

    @property
    def unused(self) -> int:
        return sum(not row.uses for rows in self._rows.values() for row in rows)


def _first(record: Mapping[str, Any], field: str) -> str:
    value = next((record[name] for name in candidates(record, field)), None)
    # PRM800K keeps the problem's text one level down.
    return text(value.get("problem", value) if isinstance(value, dict) else value)


def _squeezed(question: str) -> str:
    return " ".join(question.split())

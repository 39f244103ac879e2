"""Files of problems and requests, joined to the responses by id or by the question's text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ....verifier.formal.problems import as_mapping
from ...display.reporting import Reporter
from ...errors import UsageError
from ..datasets import dataset_of, named_dataset, with_task_settled
from ..fields import MISSING, candidates, list_fields, look_up
from ..rows import BadRow, Row
from . import batches
from .entries import Entry, final_number, id_key, tidy_gold, whole_gold, without
from .records import context_of

_IDS_LISTED = 3
# A prompt is searched for a question by so many of its first characters. A shorter question has to be the whole prompt.
_OPENING = 24
_LONGEST_INSTRUCTION = 300


@dataclass(slots=True)
class _Problem:
    source: str
    request: dict[str, Any] = field(default_factory=dict)
    """A line of a batch's input file."""
    record: dict[str, Any] = field(default_factory=dict)
    """A row of a problems file."""
    question: str = ""
    gold: Any = None
    answered: bool = False


class Problems:
    """The requests and problems of a command's files. `chosen` holds the `--field` options."""

    def __init__(self, reporter: Reporter, chosen: Mapping[str, str], *, requested: bool) -> None:
        self._reporter = reporter
        self._chosen = chosen
        self.requested = requested
        self._by_id: dict[str, _Problem] = {}
        self._by_opening: defaultdict[str, list[_Problem]] = defaultdict(list)
        self._names: list[str] = []
        self._joined = self._used = False

    def add(self, rows: Iterator[Row | BadRow], name: str) -> None:
        """Raises `UsageError` where one id has two problems, since a response could be graded against the wrong one."""
        self._names.append(name)
        for row in rows:
            if isinstance(row, BadRow):
                self._reporter.error(name, row.error, row.line)
                continue
            id, question = self._id(row.data), self._value(row.data, "question")
            if id is None and not isinstance(question, str):
                advice = f"name it with --field id=NAME. The fields are: {list_fields([row.data])}"
                raise UsageError(f"{name}:{row.line}: a problem needs its question, or its response's id; {advice}")
            problem = _Problem(name) if id is None else self._by_id.setdefault(id, _Problem(name))
            slot = problem.request if batches.is_request(row.data) else problem.record
            if slot and slot != row.data:
                raise UsageError(
                    f'{name}:{row.line}: the id "{id}" already has another problem in {problem.source}; '
                    "give each problem its own id, or audit each batch by itself"
                )
            slot.update(row.data)
            if slot is problem.record:
                problem.gold = tidy_gold(self._value(row.data, "answer"))
                if isinstance(question, str) and question.strip():
                    problem.question = " ".join(question.split())
                    self._by_opening[problem.question[:_OPENING]].append(problem)

    def join_output(self, row: Row, name: str) -> Iterator[Entry]:
        """The responses in one line of a batch's output."""
        if not self._names:
            self._reporter.note(name, "a batch's output has no questions or gold answers; name its problems file too")
            return batches.entries(row, {}, {})
        problem = self._problem_of(row, name)
        return batches.entries(row, problem.request, problem.record)

    def join_record(self, row: Row, name: str) -> Row:
        """Any other record is joined only where the user asked for that, and it has an id and no gold of its own."""
        if not (self.requested and self._by_id) or candidates(row.data, "answer") or self._id(row.data) is None:
            return row
        record = self._problem_of(row, name).record
        references = candidates(record, "response", doubtful=True)
        return Row(row.line, without(record, *references) | row.data)

    def completed(self, arguments: dict[str, Any], name: str) -> dict[str, Any]:
        """The arguments of `audit`, with what their problem adds: the gold, or its working, and the question."""
        # Problems that were only found beside a batch's output are for that batch.
        if not (self._names and (self.requested or "custom_id" in arguments["extra"])):
            return arguments
        gold = arguments.get("answer")
        if (problem := self._matching(arguments)) is None:
            if gold is None and not self._by_id:
                self._reporter.note(name, f"some of its questions are not in {' or '.join(self._names)}")
            return arguments
        if gold is not None and not _agree(gold, problem.gold):
            if None not in map(final_number, (gold, problem.gold)):
                self._reporter.note(name, f"some gold answers differ from those in {problem.source}; its own are kept")
            return arguments
        problem.answered = True
        self._joined |= gold is None
        added = {
            "answer": whole_gold(problem.gold if gold is None else gold, problem.record | {"answer": problem.gold})
        }
        if arguments.get("question") is None and problem.question:
            added["question"] = self._value(problem.record, "question")
        if arguments.get("problem") is None and as_mapping(formal := problem.record.get("problem")) is not None:
            added |= {"problem": formal, "task": arguments.get("task") or problem.record.get("task")}
        dataset = None if dataset_of(arguments["extra"]) else named_dataset(problem.record)
        self._used |= any(value != arguments.get(field) for field, value in added.items())
        added["extra"] = arguments["extra"] | ({"dataset": dataset} if dataset else {})
        return with_task_settled(arguments | added)

    def report_unanswered(self) -> None:
        for name in self._names:
            if not (self._joined or self._used):
                self._reporter.note(name, "not used: it adds nothing to any record")
            elif self._joined and (
                ids := [id for id, each in self._by_id.items() if each.source == name and not each.answered]
            ):
                listed = ", ".join(ids[:_IDS_LISTED]) + ", ..." * (len(ids) > _IDS_LISTED)
                counted = "1 request has" if len(ids) == 1 else f"{len(ids):,} requests have"
                self._reporter.lacks(name, len(ids), f"{counted} no output, and so no audit: {listed}")

    def _matching(self, arguments: Mapping[str, Any]) -> _Problem | None:
        """Ids such as 0 and 1 recur in every data set, so an id counts only where no question speaks against it."""
        question, id = arguments.get("question"), id_key(arguments.get("id"))
        prompt = " ".join(question.split()) if isinstance(question, str) else ""
        by_id = self._by_id.get(id) or self._by_id.get(re.sub(r"(?:#\d+)+$", "", id))
        if arguments.get("id") is None or (by_id and not by_id.record):
            by_id = None
        if by_id and (not prompt or by_id.question in prompt):
            return by_id
        asked = self._asked_by(prompt)
        return asked[0] if asked and all(each.gold == asked[0].gold for each in asked) else None

    def _asked_by(self, prompt: str) -> list[_Problem]:
        """The problems with the longest question that ends the prompt, but for an instruction with no number."""
        for start in (0, *(space.end() for space in re.finditer(r"[\s:]", prompt))):
            found = [
                each
                for each in self._by_opening.get(prompt[start : start + _OPENING], ())
                if prompt.startswith(each.question, start)
                and (len(each.question) >= _OPENING or not start)
                and len(rest := prompt[start + len(each.question) :]) <= _LONGEST_INSTRUCTION
                and not any(map(str.isdigit, rest))
            ]
            if found:
                longest = max(len(each.question) for each in found)
                return [each for each in found if len(each.question) == longest]
        return []

    def _value(self, record: Mapping[str, Any], field: str) -> Any:
        chosen = look_up(record, self._chosen[field]) if self._chosen.get(field) else MISSING
        if chosen is not MISSING:
            return chosen
        names = [*candidates(record, field, doubtful=True)]
        if field == "question" and as_mapping(record.get("problem")) is None:
            names[bool("question" in names) : 0] = candidates(record, "problem")
        return context_of(record)[0].get(field) or next((record[name] for name in names), None)

    def _id(self, record: Mapping[str, Any]) -> str | None:
        names = ("custom_id", self._chosen.get("id"), *candidates(record, "id"))
        return next((id_key(record[name]) for name in names if name and record.get(name) not in (None, "")), None)

    def _problem_of(self, row: Row, name: str) -> _Problem:
        self._joined = True
        if (problem := self._by_id.get(self._id(row.data) or "")) is None:
            self._reporter.error(name, f"its id is not in {' or '.join(self._names)}", row.line)
            return _Problem(name)
        problem.answered = True
        return problem


def _agree(gold: Any, other: Any) -> bool:
    return (
        other is None or gold == other or (final_number(gold) is not None and final_number(gold) == final_number(other))
    )

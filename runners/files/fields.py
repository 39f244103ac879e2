"""Find the response, the question and the gold answer among a record's own field names."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..errors import InputError


@dataclass(frozen=True, slots=True)
class Aliases:
    """Other names for a field. The field's own name outranks the usual ones, which outrank the doubtful ones."""

    usual: str = ""
    doubtful: str = ""
    """Names that often mean something else, so that using one is announced."""
    decisive: bool = False
    """A wrong choice changes verdicts, so equal candidates are refused rather than taken in order."""


FIELDS = {
    "response": Aliases(
        "completion output generation prediction model_output model_response model_solution generated_text "
        "generated_solution message_content reply",
        "solution model_answer pred content text",
        decisive=True,
    ),
    "question": Aliases("prompt input query", "instruction", decisive=True),
    "answer": Aliases(
        "gold gold_answer target ground_truth ground_truth_answer gtruth_answer gt gt_answer reference "
        "reference_answer correct_answer expected_answer",
        "label final_answer",
        decisive=True,
    ),
    "thinking": Aliases("message_thinking reasoning_content", "reasoning", decisive=True),
    "id": Aliases("uid uuid unique_id sample_id question_id problem_id doc_id custom_id idx"),
    "model": Aliases("model_name model_id generator"),
    "finish_reason": Aliases("stop_reason done_reason"),
    "task": Aliases(),
    "problem": Aliases(),
}

MISSING: Any = object()
_NOT_IN_A_NAME = re.compile(r"#\d+$|[\s_-]")
_MOST_FIELDS_LISTED = 40


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return _NOT_IN_A_NAME.sub("", name).casefold()


_OWN, _USUAL, _DOUBTFUL = range(3)
_RANKS = {
    _plain(name): (field, rank, order)
    for field, aliases in FIELDS.items()
    for rank, names in ((_OWN, field), (_USUAL, aliases.usual), (_DOUBTFUL, aliases.doubtful))
    for order, name in enumerate(names.split())
}


def candidates(record: Mapping[str, Any], field: str, *, doubtful: bool = False) -> tuple[str, ...]:
    """The record's names that could mean `field`, best first.

    >>> candidates({"Prompt": "", "id": 1, "question": ""}, "question")
    ('question', 'Prompt')
    """
    return _candidates(tuple(record), field, _DOUBTFUL if doubtful else _USUAL)


@lru_cache(maxsize=1024)
def _candidates(keys: tuple[str, ...], field: str, lowest: int) -> tuple[str, ...]:
    ranked = sorted((_RANKS[_plain(key)], key) for key in keys if _plain(key) in _RANKS)
    return tuple(key for (meant, rank, _), key in ranked if meant == field and rank <= lowest)


def look_up(record: Any, path: str) -> Any:
    """The value at a name or a dotted path, or `MISSING`.

    >>> look_up({"choices": [{"Text": "7"}]}, "choices.0.text")
    '7'
    """
    if isinstance(record, dict) and (key := _key(record, path)) is not None:
        return record[key]
    head, dot, rest = path.partition(".")
    if isinstance(record, dict) and dot and (key := _key(record, head)) is not None:
        value = record[key]
    elif isinstance(record, list) and re.fullmatch(r"-?\d{1,9}", head) and -len(record) <= int(head) < len(record):
        value = record[int(head)]
    else:
        return MISSING
    return look_up(value, rest) if dot else value


def _key(record: Mapping[str, Any], name: str) -> str | None:
    return name if name in record else _key_like(tuple(record), name)


@lru_cache(maxsize=1024)
def _key_like(keys: tuple[str, ...], name: str) -> str | None:
    return next((key for key in keys if _plain(key) == _plain(name)), None)


def list_fields(records: Iterable[Mapping[str, Any]]) -> str:
    """The names that `--field` could take."""
    names = list(dict.fromkeys(path for record in records for path in _paths(record, 6)))
    # Shallow names first, so that one large nested value does not crowd out the rest.
    names.sort(key=lambda name: name.count("."))
    listed = ", ".join(name[:80] for name in names[:_MOST_FIELDS_LISTED]) or "(none)"
    return listed + (", ..." if len(names) > _MOST_FIELDS_LISTED else "")


def _paths(record: Mapping[str, Any], depth: int) -> Iterable[str]:
    for key, value in record.items():
        inner = {"0": value[0]} if isinstance(value, list) and value else value
        if depth and isinstance(inner, dict) and inner:
            yield from (f"{key}.{path}" for path in _paths(inner, depth - 1))
        else:
            yield key


class FieldMap:
    """Turns one file's records into the arguments of `audit`.

    `chosen` holds the `--field` options; an empty name means that the field is not to be read at all.
    """

    def __init__(self, chosen: Mapping[str, str], announce: Callable[[str], None]) -> None:
        self.chosen = chosen
        self._announce = announce
        self._taken = {_plain(name) for name in chosen.values() if name}
        # A name that lost once never stands in later: where `response` is missing, `solution` is still the reference.
        self._passed_over: set[str] = set()
        self._guess = lru_cache(maxsize=256)(self._guess_afresh)

    def is_field(self, name: str) -> bool:
        return len(name) < 200 and (_plain(name) in _RANKS or _plain(name) in self._taken)

    def found_in(self, record: Mapping[str, Any]) -> set[str]:
        """The fields that this record supplies."""
        return set(self._sources(record))

    def arguments(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """Raises `InputError` where the record's names are ambiguous, or it is not about a response at all."""
        sources = self._sources(record)
        found = {field: look_up(record, name) for field, name in sources.items()}
        if found.get("response") == found.get("question") == "":
            raise InputError("neither a question nor a response; is this a row of totals or notes?")
        guessed = "question" not in self.chosen and _plain(sources.get("question", "question")) != "question"
        if guessed and isinstance(found["question"], list | dict):
            # Token ids under `prompt` are not the question, and no fault in the record.
            del sources["question"], found["question"]
        sources.pop("thinking", None)
        joined = with_thinking(found.get("response"), found.pop("thinking", None))
        if joined is not found.get("response"):
            sources.pop("response", None)
        used = {_key(record, name) for name in sources.values()}
        # A table has no null: an empty cell stands for it.
        arguments = {field: value for field, value in found.items() if value != ""}
        if arguments.get("question") is None and isinstance(arguments.get("problem"), str):
            arguments["question"] = arguments["problem"]
        return arguments | {"response": joined, "extra": {key: record[key] for key in record if key not in used}}

    def _sources(self, record: Mapping[str, Any]) -> dict[str, str]:
        problem_is_text = isinstance(look_up(record, self.chosen.get("problem", "problem")), str)
        chosen = {field: name for field, name in self.chosen.items() if name and look_up(record, name) is not MISSING}
        return self._guess(tuple(record), problem_is_text) | chosen

    def _guess_afresh(self, keys: tuple[str, ...], problem_is_text: bool) -> dict[str, str]:
        ranked: dict[str, list[tuple[int, int, str]]] = {}
        for key in keys:
            if _plain(key) in _RANKS and _plain(key) not in self._taken and key not in self._passed_over:
                field, rank, order = _RANKS[_plain(key)]
                outranked_by_problem = field == "question" and rank != _OWN and problem_is_text
                if field not in self.chosen and not outranked_by_problem:
                    ranked.setdefault(field, []).append((rank, order, key))
        return {field: self._choose(field, sorted(names)) for field, names in ranked.items()}

    def _choose(self, field: str, ranked: list[tuple[int, int, str]]) -> str:
        best_rank, _, best = ranked[0]
        tied = [key for rank, _, key in ranked if rank == best_rank]
        if len(tied) > 1 and FIELDS[field].decisive:
            names = " or ".join(f'"{key}"' for key in tied)
            raise InputError(f"the {field} could be {names}; say which, as in --field {field}={best}")
        others = [key for _, _, key in ranked[1:]]
        self._passed_over.update(others)
        if others and field in ("response", "answer"):
            self._announce(f'the {field} is read from "{best}"; for "{others[0]}", add --field {field}={others[0]}')
        elif best_rank == _DOUBTFUL:
            self._announce(f'the {field} is read from "{best}"; --field {field}=NAME reads another field')
        return best


def with_thinking(reply: Any, thinking: Any) -> Any:
    """One text, as the model wrote it before a server split it, so that every step has offsets into `response`.

    >>> with_thinking("7", "3 + 4 = 7")
    '<think>\\n3 + 4 = 7\\n</think>\\n\\n7'
    """
    if not isinstance(thinking, str) or not isinstance(reply, str | None):
        return reply
    thinking = thinking.strip().removeprefix("<think>").removesuffix("</think>").strip()
    if not thinking or (reply and "</think>" in reply):
        return reply
    # With no reply the model never finished thinking, and so committed to nothing.
    return f"<think>\n{thinking}\n</think>\n\n{reply}" if reply else f"<think>\n{thinking}"

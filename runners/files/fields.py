"""Find the response, the question and the gold answer among a record's own field names."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..errors import InputError
from .literals import decoded
from .rows import KNOWN, MAIN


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
        "reference_answer correct_answer expected_answer gts",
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

RESPONSE_LISTS = Aliases(
    "responses completions outputs generations predictions model_outputs model_responses generated_texts "
    "generated_solutions replies samples rollouts candidates attempts",
    "solutions preds texts results code",
)
"""Names that hold several responses. They count only where the value could be such a list."""

MISSING: Any = object()
_NOT_IN_A_NAME = re.compile(r"#\d+$|[\s_-]")
_MOST_FIELDS_LISTED = 40
_MAIN_FIELDS = ("response", "question", "answer", "problem")
_NESTED = ("messages", "conversations", "conversation", "chat", "steps")
# As pandas, R, databases and spreadsheets write a missing value. Na is sodium.
_MISSING_MARKS = {"NA", "N/A", "n/a", "N/a", "n.a.", "NaN", "nan", "NAN", "<NA>", "NULL", "\\N", "#N/A", "#NA"}
_MISSING_MARKS |= {"#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_OF_A_MODEL = re.compile("response|output|generat|complet|predict|rollout")
_NOT_RESPONSES = re.compile("step|choice|option|hint|example|shot|prompt|question")
_NUMBERED = re.compile(r"(.*?)(?:[\s_.-]?\d{1,4}|[\s_-][abAB])")


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return _NOT_IN_A_NAME.sub("", name).casefold()


_OWN, _OWN_LIST, _USUAL, _LIST, _DOUBTFUL = range(5)
_LISTS = {
    plain(name): ("response", _OWN_LIST if name == "responses" else rank, order)
    for rank, names in ((_LIST, RESPONSE_LISTS.usual), (_DOUBTFUL, RESPONSE_LISTS.doubtful))
    for order, name in enumerate(names.split())
}
_RANKS = _LISTS | {
    plain(name): (field, rank, order)
    for field, aliases in FIELDS.items()
    for rank, names in ((_OWN, field), (_USUAL, aliases.usual), (_DOUBTFUL, aliases.doubtful))
    for order, name in enumerate(names.split())
}


def field_of(name: str) -> str | None:
    """The field that a name could mean."""
    return _RANKS[plain(name)][0] if len(name) < 200 and plain(name) in _RANKS else None


def is_missing(value: Any) -> bool:
    """Whether this is how some program writes that there is no value."""
    return value.strip() in _MISSING_MARKS if isinstance(value, str) else isinstance(value, float) and value != value


def is_several(value: Any) -> bool:
    """Whether this could be a list of responses, and not of token ids or scores."""
    return isinstance(value, list) and all(isinstance(each, str | dict | list | None) for each in value)


def numbered_responses(record: Mapping[str, Any]) -> tuple[str, ...]:
    """The names of responses that have a column each.

    >>> numbered_responses({"id": 1, "Response 1": "", "Response 2": "", "output_1": ""})
    ('Response 1', 'Response 2')
    """
    return _numbered(tuple(record))


@lru_cache(maxsize=1024)
def _numbered(keys: tuple[str, ...]) -> tuple[str, ...]:
    stems = {key: plain(found[1]) for key in keys if len(key) < 200 and (found := _NUMBERED.fullmatch(key))}
    best = _candidates(tuple(stems.values()), "response", _LIST)[:1]
    return tuple(key for key, stem in stems.items() if stem in best)


def candidates(record: Mapping[str, Any], field: str, *, doubtful: bool = False) -> tuple[str, ...]:
    """The record's names that could mean `field`, best first.

    >>> candidates({"Prompt": "", "id": 1, "question": ""}, "question")
    ('question', 'Prompt')
    """
    keys = _usable_keys(record) if field == "response" else tuple(record)
    return _candidates(keys, field, _DOUBTFUL if doubtful else _LIST)


@lru_cache(maxsize=1024)
def _candidates(keys: tuple[str, ...], field: str, lowest: int) -> tuple[str, ...]:
    ranked = sorted((_RANKS[plain(key)], key) for key in keys if plain(key) in _RANKS)
    return tuple(key for (meant, rank, _), key in ranked if meant == field and rank <= lowest)


def _usable_keys(record: Mapping[str, Any]) -> tuple[str, ...]:
    """Without such as `samples: 8`. An empty list of generations still keeps `solution` from being the response."""
    keys = tuple(record)
    unusable = [
        key
        for key in _list_keys(keys)
        if not (is_several(record[key]) or (record[key] in (None, "") and _LISTS[plain(key)][1] != _DOUBTFUL))
    ]
    return tuple(key for key in keys if key not in unusable) if unusable else keys


@lru_cache(maxsize=1024)
def _list_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for key in keys if plain(key) in _LISTS)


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
    return next((key for key in keys if plain(key) == plain(name)), None)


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
        self._taken = {plain(name) for name in chosen.values() if name}
        # A name that lost once never stands in later: where `response` is missing, `solution` is still the reference.
        self._passed_over: set[str] = set()
        self._guess = lru_cache(maxsize=256)(self._guess_afresh)

    def meaning(self, name: str) -> str | None:
        """The field that this name would supply."""
        chosen = (field for field, each in self.chosen.items() if each and plain(each) == plain(name))
        guessed = field_of(name) or ("response" if numbered_responses({name: None}) else None)
        return next(chosen, None if guessed in self.chosen else guessed)

    def weigh(self, name: str) -> int:
        if len(name) >= 200:
            return 0
        meaning = self.meaning(name) or field_of(name)
        return MAIN if meaning in _MAIN_FIELDS or plain(name) in _NESTED else KNOWN if meaning else 0

    def response_name(self, record: Mapping[str, Any]) -> str | None:
        """Raises `InputError` where the record's names are ambiguous."""
        return self._sources(record).get("response")

    def found_in(self, record: Mapping[str, Any]) -> set[str]:
        """The fields that this record supplies."""
        return set(self._sources(record))

    def arguments(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """Raises `InputError` where the record's names are ambiguous, or it is not about a response at all."""
        sources = self._sources(record)
        found = {field: look_up(record, name) for field, name in sources.items()}
        if found.get("response") == found.get("question") == "":
            raise InputError("neither a question nor a response; is this a row of totals or notes?")
        guessed = "question" not in self.chosen and plain(sources.get("question", "question")) != "question"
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
        guessed = self._guess(_usable_keys(record), problem_is_text)
        if plain(name := guessed.get("response", "")) == "solution" and (rival := _rival_of_solution(record)):
            choice = f"say which, as in --field response={rival}"
            raise InputError(f'the response could be "{name}", which is often the reference, or "{rival}"; {choice}')
        return guessed | chosen

    def _guess_afresh(self, keys: tuple[str, ...], problem_is_text: bool) -> dict[str, str]:
        ranked: dict[str, list[tuple[int, int, str]]] = {}
        for key in keys:
            if plain(key) in _RANKS and plain(key) not in self._taken and key not in self._passed_over:
                field, rank, order = _RANKS[plain(key)]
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


def _rival_of_solution(record: Mapping[str, Any]) -> str | None:
    """A field of an unknown name that looks like a model's work."""

    def is_work(value: Any) -> bool:
        return (
            isinstance(value, str) and " " in value and ("=" in value or "boxed" in value or "answer" in value.lower())
        )

    for name, value in record.items():
        if not field_of(name) and not _NOT_RESPONSES.search(plain(name)):
            members = decoded(value)
            if (
                any(map(is_work, members))
                if isinstance(members, list)
                else _OF_A_MODEL.search(plain(name)) and is_work(value)
            ):
                return name
    return None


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

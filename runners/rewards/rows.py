"""A trainer's rows and completions, in the terms of `audit`."""

import math
from collections.abc import Mapping
from typing import Any

from ...verifier import audit
from ...verifier.formal.problems import as_mapping
from ..files.fields import candidates, with_thinking
from ..files.logs.entries import whole_gold
from ..files.logs.messages import question_of, reply_of, turns

_SOLUTION = "solution"
"""In a file of responses it may be the response. In a trainer's data set it is the gold."""


def columns_of(row: Mapping[str, Any], field: str) -> tuple[str, ...]:
    """The names that could mean a field, best first."""
    return candidates(row, field) + (_SOLUTION,) * (field == "answer" and _SOLUTION in row)


def problem_of(row: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """The `question`, `answer`, `task` and `problem` of a row. `chosen` maps a field to its column."""

    def value(field: str) -> Any:
        names = (chosen[field],) if field in chosen else columns_of(row, field)
        return next((found for name in names if (found := _present(row[name])) is not None), None)

    problem, question = value("problem"), value("question")
    is_formal = as_mapping(problem) is not None
    if isinstance(problem, str) and not is_formal and "question" not in chosen and not _present(row.get("question")):
        question = problem
    if not isinstance(question, str):
        question = question_of(turns(question))
    if not is_formal:
        return {"question": question, "answer": whole_gold(value("answer"), row)}
    # Left to itself, `audit` would let the response's words settle which task a problem is of.
    task = value("task") or audit("", question=question, problem=problem).task
    return {"question": question, "answer": value("answer"), "task": task, "problem": problem}


def _present(cell: Any) -> Any:
    """None for an empty cell. pandas writes that as NaN, and the whole numbers beside it as floats."""
    value = _plain(cell)
    if isinstance(value, float) and (math.isnan(value) or value.is_integer()):
        return None if math.isnan(value) else int(value)
    return None if value in ("", {}) else value


def _plain(value: Any) -> Any:
    """Without NumPy's types, and without the nulls by which Arrow gives an object the keys of its whole column."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items() if each is not None}
    return list(map(_plain, value)) if isinstance(value, list | tuple) else value


def sent_prompt(row: Mapping[str, Any]) -> str:
    """The text that the completion goes on from: a prompt's own, or that of the assistant's turn that it ends in."""
    prompt = _plain(row.get("prompt", row.get("raw_prompt")))
    last = prompt[-1] if isinstance(prompt, list) and prompt else {}
    content = last.get("content") if isinstance(last, Mapping) and last.get("role") == "assistant" else prompt
    return content if isinstance(content, str) else ""


def response_of(completion: Any) -> str:
    """All that the policy wrote, its thinking included."""
    if isinstance(completion, str):
        return completion
    messages = completion if isinstance(completion, list | tuple) else [completion]
    reply = reply_of(turns([{"role": "assistant", **each} for each in messages if isinstance(each, Mapping)]))
    text, thinking = reply.get("response", ""), reply.get("thinking", "")
    if thinking.strip() not in text:
        text = text.replace("</think>", "")  # A stray tag would pass for the thinking itself, which would go unread.
    return str(with_thinking(text, thinking))

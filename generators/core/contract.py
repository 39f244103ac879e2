"""What a task's generator and its assessment promise of each other, as one test."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

from .instances import Instance, generate
from .registry import load_task
from .task import Task

if TYPE_CHECKING:
    from ...verifier import Audit

_MOST_STEPS = 4
"""Of one derivation, that are spoilt in turn."""
_LAST_DIGIT = re.compile(r"[0-9](?=[^0-9]*$)")


def check_task(
    task: Task | str,
    *,
    sizes: Iterable[int] | None = None,
    count: int = 4,
    seed: int = 0,
    needs_work: bool = True,
    **options: Any,
) -> None:
    """Raises `AssertionError`, with the problem and the response, at the first promise that the task breaks.

    It tries `count` problems of each size, by default the three smallest. The task must give `work`, since nothing
    else shows that sound work verifies. With `needs_work=False`, the answer alone may be a proof, as a formula is.
    """
    __tracebackhide__ = True
    task = load_task(task)
    sizes = list(range(task.smallest, min(task.smallest + 2, task.largest) + 1) if sizes is None else sizes)
    if not sizes or count < 1:
        raise ValueError("check_task needs a size, and a count of 1 or more")
    for size, index, style in product(sizes, range(count), task.styles):
        request: dict[str, Any] = {"seed": seed, "index": index, "style": style, **options}
        instance, again = (generate(task, size, **request) for _ in range(2))
        _expect(instance == again, "the same seed gave two problems; take all that is random from `choices`", instance)
        if style == task.styles[0]:
            other = generate(task, size, seed=seed + 1, index=index, style=style, **options)
            _check_answer(instance, needs_work=needs_work)
            _check_flaws(instance, other, needs_work=needs_work)
        for name in task.all_presentations if index == 0 else task.all_presentations[:1]:
            shown = generate(task, size, presentation=name, **request)
            is_same = shown.answer == instance.answer or name == "renamed"
            _expect(is_same, f"its presentation {name} changes the answer from {instance.answer}", shown)
            result = _audit(shown, shown.worked())
            _expect(result.verdict == "verified", "its own work is not verified", shown, result)


def _check_answer(instance: Instance, *, needs_work: bool) -> None:
    __tracebackhide__ = True
    bare = _audit(instance, f"The answer is {instance.answer}")
    _expect(bare.correct is True, "its own answer is not graded as right", instance, bare)
    _expect(bare.verdict != "verified" or not needs_work, "the answer alone is verified", instance, bare)


def _check_flaws(instance: Instance, other: Instance, *, needs_work: bool) -> None:
    __tracebackhide__ = True
    sound = _audit(instance, instance.worked())
    _expect(sound.verdict == "verified", "its own work is not verified", instance, sound)
    for flaw, response in _flawed(instance, other, sound) if needs_work else ():
        result = _audit(instance, response)
        _expect(result.verdict != "verified", f"work is verified {flaw}", instance, result)


def _flawed(instance: Instance, other: Instance, sound: "Audit") -> Iterator[tuple[str, str]]:
    """Each is flawed whatever the task is. To leave a step out is not, since the rest may be enough."""
    text, used = str(sound.response), [step for step in sound.steps if step.used]
    for step in used[:: -(-len(used) // _MOST_STEPS) or 1]:
        if digit := _LAST_DIGIT.search(text, step.start, step.end):
            changed = str(int(digit[0]) % 9 + 1)
            if text[step.start : step.end].count("=") == 1 and text[step.start : digit.end()].count("=") == 1:
                yield "with a changed digit", text[: digit.start()] + changed + text[digit.end() :]
    lines = text.split("\n")
    yield "with a false line put in", "\n".join([*lines[:-1], "7 × 16 = 102.", lines[-1]])
    yield "that shows none of its own", f"{instance.answer} + 0 = {instance.answer}\nThe answer is {instance.answer}"
    if other.answer != instance.answer and other.problem != instance.problem:
        yield "that is another problem's", other.worked()
    if isinstance(instance._twins, str):
        yield "that it gives as flawed", instance._twins


def _audit(instance: Instance, response: str) -> "Audit":
    """As the record would come back from a file."""
    from ...verifier import audit

    record = json.loads(json.dumps(instance.to_dict()))
    return audit(response, **{name: record[name] for name in ("id", "task", "question", "problem", "answer")})


def _expect(holds: bool, broken: str, instance: Instance, result: "Audit | None" = None) -> None:
    __tracebackhide__ = True
    if holds:
        return
    lines = [f"{instance.id}: {broken}", f"question: {instance.question}", f"problem: {instance.problem}"]
    if result:
        text, marked = str(result.response), [step for step in result.steps if step.status in ("refuted", "undecided")]
        lines += [f"response: {text}", f"verdict: {result.verdict} ({result.note or result.reason})", *result.unmet]
        lines += [f"{step.status}: {text[step.start : step.end]} ({step.note or step.rule})" for step in marked]
    raise AssertionError("\n".join(lines))

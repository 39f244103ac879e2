"""A generated problem, and how to get one from a seed."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ..derivations.notations import NOTATIONS, Notation
from ..derivations.work import Twins, Work, say, write_work
from .choices import Choices, KeyedChoices
from .drafts import Draft, Options, RequestError, check_range
from .presentations import DEFAULT, FRAMES
from .registry import GENERATORS, check_choice, check_size, checked_options, load_task
from .task import Task

if TYPE_CHECKING:
    from ...verifier import Audit
    from ...verifier.registry import Assessor

MAX_SEED = MAX_INDEX = 2**64 - 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Instance:
    """A problem. Its public fields are keywords of `quus.verifier.audit`.

    >>> instance = generate("addition", 2)
    >>> instance.audit(instance.worked()).verdict, instance.audit(instance.answer).verdict
    ('verified', 'unverified')
    """

    id: str | None = field(repr=False)
    """None where Hypothesis drew it."""
    task: str
    question: str
    problem: Mapping[str, Any] = field(hash=False)
    answer: str
    extra: Mapping[str, Any] = field(hash=False)
    """For grouping: `family`, `variant`, `size` and `style`; from a seed, also `seed`, `index` and `instance`.

    Where one was asked for, also `presentation`.
    """
    _work: str | Callable[[Notation], Work] | None = field(repr=False, compare=False)
    _twins: str | Callable[[Notation, Choices], Twins] | None = field(repr=False, compare=False)
    _notations: Sequence[str] = field(repr=False, compare=False)
    _assessor: "Assessor | None" = field(repr=False, compare=False)

    def worked(self, notation: str = "plain") -> str:
        """A reference derivation, in `plain`, `unicode`, `latex`, `table` or `json`. Not every task has all five."""
        return write_work(*work_of(self, notation))

    def audit(self, response: str | None, **options: Any) -> "Audit":
        """Check a response to this problem. The options are the other keywords of `quus.verifier.audit`."""
        from ...verifier import audit  # Generating alone should not pay to load the checker.

        fields: dict[str, Any] = {**self._fields(), "task": self._assessor or self.task}
        return audit(response, **fields, extra=self.extra, **options)

    def to_dict(self) -> dict[str, Any]:
        """The input record that `quus generate` writes."""
        return {**self._fields(), **self.extra}

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "task", "question", "problem", "answer")}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print every field of a failing example, the private one too."""
        printer.text(repr(self))


def generate(
    task: Task | str,
    size: int,
    *,
    seed: int = 0,
    index: int = 0,
    style: str | None = None,
    presentation: str | None = None,
    **options: Any,
) -> Instance:
    """The problem at `index` among those of this size and seed: the same on any machine, in any style or presentation.

    The task is whatever `load_task` takes. Raises `ValueError`, with the reason, where no such problem can be made.

    >>> generate("addition", 3, seed=1, style="direct").question
    'What is 751 + 484? Give only the answer.'
    """
    task = load_task(task)
    checked = checked_options(task, style, options, presentation)
    check_size(task, size, options)
    check_range("seed", seed, 0, MAX_SEED)
    check_range("index", index, 0, MAX_INDEX)
    name = "-".join(filter(None, (task.name, _variant(task, checked), f"n{size}", f"s{seed}", str(index))))
    choices = KeyedChoices(task.name, task.version, seed, size, index=index)
    # Ids are unique, so that all styles and presentations can share a file, and `instance` pairs them.
    id = "-".join([name, *[checked.style] * (len(task.styles) > 1), *{checked.presentation} - {DEFAULT}])
    origin: dict[str, Any] = {"seed": seed, "index": index, "instance": name}
    return drawn_instance(task, size, checked, choices, id=id, is_presented=presentation is not None, **origin)


def drawn_instance(
    task: Task,
    size: int,
    options: Options,
    choices: Choices,
    *,
    id: str | None = None,
    is_presented: bool = False,
    **origin: Any,
) -> Instance:
    frame, assessor = FRAMES.get(options.presentation), None
    draft = task.draw(choices, size, replace(options, presentation=DEFAULT) if frame else options)
    if task.name not in GENERATORS:
        draft, assessor = _completed(task, draft)
    labels = {"family": task.name, "variant": _variant(task, options), "size": size, "style": options.style}
    return Instance(
        id=id,
        task=draft.task or task.name,
        question=frame.format(draft.question) if frame else draft.question,
        problem=draft.problem,
        answer=draft.answer,
        extra=labels | ({"presentation": options.presentation} if is_presented else {}) | origin,
        _work=draft.work,
        _twins=draft.flawed,
        _notations=GENERATORS[draft.task].notations if draft.task and task.name in GENERATORS else task.notations,
        _assessor=assessor,
    )


def _completed(task: Task, draft: Any) -> "tuple[Draft, Assessor | None]":
    """A user's draft, with its task and its answer. What is wrong with it is said now, before a model is asked."""
    from ...verifier import audit
    from ...verifier.registry import added

    if not (isinstance(draft, Draft) and isinstance(draft.question, str) and isinstance(draft.problem, Mapping)):
        raise RequestError(f"the draw of {task.name} must return Draft(question, problem), with text and a dict")
    problem, assessor = json.loads(json.dumps(dict(draft.problem), default=str)), None if draft.task else added(task)
    given = None if draft.answer is None else str(draft.answer)
    asked: dict[str, Any] = {"question": draft.question, "task": assessor or draft.task, "problem": problem}
    trial = audit("", **asked, answer=given if assessor else None)
    if trial.verdict == "invalid":
        raise RequestError(f"{task.name} drew a problem that cannot be used: {trial.note or trial.reason}: {problem}")
    if trial.answer is None:
        raise RequestError(f"no answer follows from {problem}; {task.name} needs a statement that quus can prove")
    if trial.lifting and trial.lifting.reference is None and trial.lifting.note:
        raise RequestError(f"no response to {draft.question!r} could be verified. {trial.lifting.note}")
    answer = str(trial.answer)
    if given not in (None, answer) and not audit(f"The answer is {given}", **asked).correct:
        raise RequestError(f"{task.name} gives the answer {given}, but that of {problem} is {answer}")
    return replace(draft, problem=problem, answer=given or answer, task=trial.task), assessor


def work_of(instance: Instance, notation: str) -> tuple[Work, Notation]:
    written, work = _notation(instance, notation), instance._work
    if work is None:
        raise RequestError(f"{instance.extra['family']} has no worked derivation; give its Draft a `work`")
    return _passages(work) if isinstance(work, str) else work(written), written


def twins_of(instance: Instance, notation: str, choices: Choices) -> tuple[Twins, Notation]:
    written, twins = _notation(instance, notation), instance._twins
    if twins is None or twins == instance._work:
        raise RequestError(f"{instance.extra['family']} has no derivation with an error; give its Draft a `flawed`")
    if isinstance(twins, str):
        return (work_of(instance, notation)[0], _passages(twins)), written
    return twins(written, choices), written


def _passages(text: str) -> Work:
    return [say(line) for line in text.strip().split("\n")]


def _notation(instance: Instance, name: str) -> Notation:
    check_choice(f"the notation of {instance.task}", name, instance._notations)
    return NOTATIONS[name]


def _variant(task: Task, options: Options) -> str:
    """The options in a few words, such as `sparse`, `gcd` or `5vertices-boundary`."""
    words = []
    for name, value in options.own.items():
        if isinstance(value, str):
            word = value.strip().lower()
            digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()
            words.append(word if word.isalpha() else f"{name}{digest[:8]}")
        elif value != task.options[name]:
            words.append(name if value is True else f"{value}{name}")
    return "-".join(words)

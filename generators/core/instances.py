"""A generated problem, and how to get one from a seed."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..derivations.notations import NOTATIONS, Notation
from ..derivations.work import Twins, Work, write_work
from .choices import Choices, KeyedChoices
from .drafts import Options, check_range
from .registry import GENERATORS, check_choice, check_size, checked_options, draw_of

if TYPE_CHECKING:
    from ...verifier import Audit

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
    """For grouping: `family`, `variant`, `size` and `style`; from a seed, also `seed`, `index` and `instance`."""
    _work: Callable[[Notation], Work] = field(repr=False, compare=False)
    _twins: Callable[[Notation, Choices], Twins] = field(repr=False, compare=False)

    def worked(self, notation: str = "plain") -> str:
        """A reference derivation, in `plain`, `unicode`, `latex`, `table` or `json`. Not every task has all five."""
        return write_work(*work_of(self, notation))

    def audit(self, response: str | None, **options: Any) -> "Audit":
        """Check a response to this problem. The options are the other keywords of `quus.verifier.audit`."""
        from ...verifier import audit  # Generating alone should not pay to load the checker.

        return audit(response, **self._fields(), extra=self.extra, **options)

    def to_dict(self) -> dict[str, Any]:
        """The input record that `quus generate` writes."""
        return {**self._fields(), **self.extra}

    def _fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "task", "question", "problem", "answer")}

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Hypothesis would otherwise print every field of a failing example, the private one too."""
        printer.text(repr(self))


def generate(
    task: str, size: int, *, seed: int = 0, index: int = 0, style: str | None = None, **options: Any
) -> Instance:
    """The problem at `index` among those of this size and seed. It is the same on every machine, and in every style.

    Raises `ValueError`, with the reason, where no such problem can be made.

    >>> generate("addition", 3, seed=1, style="direct").question
    'What is 751 + 484? Give only the answer.'
    """
    checked = checked_options(task, style, options)
    check_size(task, size, options)
    check_range("seed", seed, 0, MAX_SEED)
    check_range("index", index, 0, MAX_INDEX)
    name = "-".join(filter(None, (task, _variant(task, checked), f"n{size}", f"s{seed}", str(index))))
    choices = KeyedChoices(task, GENERATORS[task].version, seed, size, index=index)
    # Ids are unique, so that all styles can share a file, and `instance` pairs them.
    id = f"{name}-{checked.style}" if len(GENERATORS[task].styles) > 1 else name
    return drawn_instance(task, size, checked, choices, id=id, seed=seed, index=index, instance=name)


def drawn_instance(
    task: str, size: int, options: Options, choices: Choices, *, id: str | None = None, **origin: Any
) -> Instance:
    draft = draw_of(task)(choices, size, options)
    return Instance(
        id=id,
        task=draft.task or task,
        question=draft.question,
        problem=draft.problem,
        answer=draft.answer,
        extra={"family": task, "variant": _variant(task, options), "size": size, "style": options.style, **origin},
        _work=draft.work,
        _twins=draft.twins,
    )


def work_of(instance: Instance, notation: str) -> tuple[Work, Notation]:
    written = _notation(instance, notation)
    return instance._work(written), written


def twins_of(instance: Instance, notation: str, choices: Choices) -> tuple[Twins, Notation]:
    written = _notation(instance, notation)
    return instance._twins(written, choices), written


def _notation(instance: Instance, name: str) -> Notation:
    check_choice(f"the notation of {instance.task}", name, GENERATORS[instance.task].notations)
    return NOTATIONS[name]


def _variant(task: str, options: Options) -> str:
    """The options in a few words, such as `sparse`, `gcd` or `5vertices-boundary`."""
    words = []
    for name in GENERATORS[task].options:
        value = getattr(options, name)
        if isinstance(value, str):
            word = value.strip().lower()
            digest = hashlib.sha256(value.encode(errors="replace")).hexdigest()
            words.append(word if word.isalpha() else f"rule{digest[:8]}")
        elif value != getattr(Options(), name):
            words.append(name if value is True else f"{value}{name}")
    return "-".join(words)

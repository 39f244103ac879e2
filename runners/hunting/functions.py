"""Hunting in a plain Python function."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ...generators import Instance, Task
from ...verifier import Audit
from .results import Hunt
from .search import search
from .target import checked_target


def hunt(
    model: Callable[[str], str | tuple[str | None, str | None] | None],
    task: Task | str,
    *,
    style: str | None = None,
    presentation: str | Iterable[str] | None = None,
    metric: str | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    budget: int = 300,
    seed: int = 0,
    confidence: float = 0.95,
    **options: Any,
) -> Hunt:
    """Look for the smallest problem of a task that `model` fails, calling it at most `budget` times.

    `model` takes a prompt. It returns the text, the text and its finish reason, or None for a request that failed.
    `metric` is `verified` or `em`, and `options` are those of `quus.generators.generate`.
    `presentation` is a name, a list of them, or `all`.
    Raises `ValueError` on a request that cannot be met, before any call.

    >>> import re
    >>> def quus(prompt):
    ...     a, b = map(int, re.findall("[0-9]+", prompt))
    ...     return str(a + b if a < 57 and b < 57 else 5)
    >>> result = hunt(quus, "addition", style="direct")
    >>> result.largest_passed, sorted(result.failure.problem.values())
    (1, ['10', '57'])
    """

    def ask(instances: Sequence[Instance]) -> Iterator[Audit]:
        for instance in instances:
            reply = model(instance.question)
            text, finish_reason = reply if isinstance(reply, tuple) and len(reply) == 2 else (reply, None)
            if not isinstance(text, str | None):
                raise TypeError(f"the model must return text, (text, finish_reason) or None, not {type(text).__name__}")
            yield instance.audit(text, finish_reason=finish_reason)

    target = checked_target(
        task,
        options,
        style=style,
        presentation=presentation,
        metric=metric,
        min_size=min_size,
        max_size=max_size,
        budget=budget,
        seed=seed,
        confidence=confidence,
    )
    return Hunt(search(target, ask))

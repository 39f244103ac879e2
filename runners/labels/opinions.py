"""Another evaluator's step labels, in the forms in which people have them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ..display.terminal import as_text
from ..errors import InputError, UsageError
from ..files.fields import MISSING, look_up
from ..files.literals import decoded
from .parts import as_steps

_RATINGS = ("ratings", "step_ratings")
_SCORES = ("scores", "step_scores", "rewards", "step_rewards")
_LISTS = ("labels", "step_labels", *_RATINGS, *_SCORES)
LABEL_FIELDS = ("label", "first_error", *_LISTS)

_NOTHING = ("", "null", "none", "nan", "n/a", "[]")
_WORDS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "+", "correct", "good", "right", "yes", "positive", "neutral"), True),
    **dict.fromkeys(("false", "-", "incorrect", "bad", "wrong", "no", "negative"), False),
    **dict.fromkeys(_NOTHING, None),
}
_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,30}\.?[0-9]{0,99}|\.[0-9]{1,99})(?:e[-+]?[0-9]{1,3})?")


@dataclass(frozen=True, slots=True)
class Opinion:
    """On one response: the index of its first error, or whether each step is accepted."""

    first_error: int | None = None
    accepts: Sequence[bool | None] = ()
    given: Sequence[Any] = ()
    """The labels as they came."""
    steps: Sequence[str] | None = None
    """As the evaluator saw them."""

    def on(self, count: int) -> list[bool | None] | None:
        """For each of so many steps, with None where nothing is said. None if the labels are for another number."""
        accepts = self.accepts
        if self.first_error is not None:
            if self.first_error >= count:
                return None
            accepts = [True] * count if self.first_error < 0 else [*[True] * self.first_error, False]
        # Labels may stop at an error. Any other difference in length means that the steps were cut differently.
        if len(accepts) == count or (len(accepts) < count and accepts[-1] is False):
            return [*accepts, *[None] * (count - len(accepts))]
        return None


@dataclass(slots=True)
class OpinionReader:
    name: str | None = None
    threshold: Decimal | None = None
    is_rated: bool = False
    _seen: set[Decimal] = field(default_factory=set)
    """The numbers among plain labels."""

    def read(self, record: Mapping[str, Any]) -> Opinion | None:
        """None where the record has no labels. Raises `InputError` on bad ones, and `UsageError` on ambiguous ones."""
        values = {name: look_up(record, name) for name in ([self.name] if self.name else LABEL_FIELDS)}
        found = {name: value for name, value in values.items() if _holds_labels(name, value)}
        if len(found) > 1:
            names = " or ".join(f'"{name}"' for name in found)
            raise UsageError(f"the labels could be {names}; say which, as in --label-field {next(iter(found))}")
        if not found:
            return None
        ((name, value),) = found.items()
        value, kind = _unpacked(value, is_list=name.lower() in _LISTS), name.lower()
        steps = as_steps(decoded(record.get("steps", record.get("completions"))))
        if isinstance(value, dict) and isinstance(value.get("steps"), list):
            (steps, value), kind = _prm800k(value["steps"]), "ratings"
        if not isinstance(value, list):
            return Opinion(first_error=_index(name, value), steps=steps)
        given = list(map(_value, value))
        accept: Callable[[Decimal], bool] = self._labelled
        if kind in _RATINGS or self.is_rated:
            accept = _rated
        elif kind in _SCORES or self.threshold is not None or any(map(_is_fraction, given)):
            accept = self._scored
        accepts = [accept(each) if isinstance(each, Decimal) else each for each in given]
        return Opinion(None, accepts, value, steps) if accepts else None

    def _scored(self, score: Decimal) -> bool:
        if self.threshold is None and not 0 <= score <= 1:
            raise UsageError(f"the score {score} is no probability; give the lowest that accepts, as in --threshold 0")
        return score >= (Decimal("0.5") if self.threshold is None else self.threshold)

    def _labelled(self, label: Decimal) -> bool:
        if label not in (-1, 0, 1):
            raise UsageError(f"{label} is no label; if these are scores, give the lowest that accepts with --threshold")
        self._seen.add(label)
        if self._seen >= {-1, 0}:
            raise UsageError("the labels have both -1 and 0; add --ratings if 0 is neutral, or --threshold 1 if wrong")
        return label == 1


def _holds_labels(name: str, value: Any) -> bool:
    """An Inspect log has `scores` too, by the scorer's name, for the whole response."""
    return value is not MISSING and _word(value) not in _NOTHING and not (name in _LISTS and isinstance(value, dict))


def _rated(rating: Decimal) -> bool:
    """PRM800K's 0 is a step that is checked, and is true but makes no progress."""
    if rating not in (-1, 0, 1):
        raise InputError(f"a rating is -1, 0 or 1, not {rating}")
    return rating >= 0


def _unpacked(value: Any, *, is_list: bool) -> Any:
    """A table's cell holds a list as JSON, as Python prints it, or as bare values."""
    if not isinstance(value, str):
        return value
    if isinstance(listed := decoded(value), list):
        return listed
    items = re.split(r"\s*;\s*" if ";" in value else r"\s*,\s*|\s+", value.strip("[] \r\n"))
    return [item.strip("'") for item in items] if is_list or len(items) > 1 or "[" in value else value


def _value(given: Any) -> Decimal | bool | None:
    if (word := _word(given)) in _WORDS:
        return _WORDS[word]
    if _NUMBER.fullmatch(word):
        return Decimal(word)
    raise InputError(f"a step's label is true or false, + or -, or a number, not {as_text(given)[:40]}")


def _is_fraction(value: object) -> bool:
    return isinstance(value, Decimal) and value != value.to_integral_value()


def _index(name: str, given: Any) -> int:
    index = Decimal(word) if _NUMBER.fullmatch(word := _word(given)) else None
    if name.lower() in _LISTS or index is None or _is_fraction(index) or index < -1:
        raise InputError(f'"{name}" is {word[:40]}; give a label for each step, or the first wrong step from 0, or -1')
    return int(index)


def _word(given: Any) -> str:
    return as_text(given).strip().lower().replace("−", "-")


def _prm800k(steps: list[Any]) -> tuple[list[str] | None, list[Any]]:
    """The completion that each step went on from. At the error none was chosen, and the model's own is the first."""
    try:
        taken = [
            step.get("human_completion") or step["completions"][step.get("chosen_completion") or 0] for step in steps
        ]
        taken = [{"text": each} if isinstance(each, str) else each for each in taken]
        return as_steps([each.get("text") for each in taken]), [each.get("rating") for each in taken]
    except (AttributeError, LookupError, TypeError) as error:
        raise InputError("label.steps is not in PRM800K's form, with rated completions in each step") from error

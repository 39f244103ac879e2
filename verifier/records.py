"""What an audit says, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib import import_module
from operator import attrgetter
from typing import Any, Literal, get_args

FORMAT = 1
VERSION = "0.2.0"

Status = Literal["proved", "refuted", "retracted", "assumed", "undecided"]
Verdict = Literal["verified", "consistent", "unverified", "wrong", "invalid"]
Cause = Literal[
    "false_step",
    "left_out",
    "used_twice",
    "not_needed",
    "invented",
    "wrong_quantity",
    "wrong_operation",
    "wrong_base",
    "unit_not_converted",
    "stopped_early",
    "wrong_equation",
    "other",
]
Confidence = Literal["high", "medium", "low"]


@dataclass(frozen=True, slots=True)
class Step:
    """One claim of a response, at `response[start:end]`, and the rule that decided it.

    Neighbouring links of a chain such as `a = b = c` are separate steps that share `b`.
    """

    start: int
    end: int
    status: Status
    rule: str
    read: str | None = None
    """The claim as it was parsed, in plain notation."""
    expected: str | None = None
    found: str | None = None
    counterexample: Mapping[str, str] | None = None
    note: str | None = None
    """Why the step is undecided or refuted, where the other fields do not say."""
    used: bool | None = None
    """Whether the stated answer rests on it. None in an audit from before version 0.2."""

    def to_dict(self) -> dict[str, Any]:
        """The step as JSON data, without its empty fields."""
        return {name: value for name in _STEP_FIELDS if (value := getattr(self, name)) is not None}


@dataclass(frozen=True, slots=True)
class SetAside:
    """Text at `response[start:end]` in which no step was read."""

    start: int
    end: int
    kind: str
    """`prompt` (repeated), `thinking` or `run_on`."""


@dataclass(frozen=True, slots=True)
class Letter:
    """What a letter of a lifted formula stands for."""

    value: str
    spans: tuple[tuple[int, int], ...]
    """In the question. Equal quantities share a letter, which then has a span for each."""
    constant: bool = False
    """It is known rather than given, and its span is the word that cues it."""


@dataclass(frozen=True, slots=True)
class Difference:
    """Values for the letters, and what the reference and the response's formula give there."""

    values: Mapping[str, str]
    expected: str
    found: str


@dataclass(frozen=True, slots=True)
class Lifting:
    """A free-form derivation as a formula over the question's quantities, beside the reference's."""

    source: str
    """Of the reference: `solution`, `formula`, `expression` or `equation`."""
    equivalent: bool = False
    quantities: Mapping[str, Letter] = field(default_factory=dict)
    reference: str | None = None
    """None where the reference could not be used."""
    response: str | None = None
    difference: Difference | None = None
    departure: tuple[int, int] | None = None
    """For a wrong answer, the span of the response at which it leaves the reference. It is no refutation."""
    note: str | None = None
    matched: int | None = None
    """For a response with a false step, how many characters at its start keep to the reference."""
    cause: Cause | None = None
    """Of the departure. None in an audit from before version 0.2."""
    confidence: Confidence | None = None
    """That the departure is the first error."""

    def to_dict(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in _LIFTING_FIELDS}
        data["quantities"] = {
            name: {"value": letter.value, "spans": list(map(list, letter.spans)), "constant": letter.constant}
            for name, letter in self.quantities.items()
        }
        if parted := self.difference:
            data["difference"] = {"values": dict(parted.values), "expected": parted.expected, "found": parted.found}
        data["departure"] = self.departure and list(self.departure)
        return data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Lifting":
        letters = {
            name: Letter(letter["value"], tuple(map(_span, letter["spans"])), letter["constant"])
            for name, letter in dict(data["quantities"]).items()
        }
        parted, departure, matched = data["difference"], data["departure"], data.get("matched")
        cause, confidence = data.get("cause"), data.get("confidence")
        if cause not in (None, *get_args(Cause)) or confidence not in (None, *get_args(Confidence)):
            raise ValueError(f"damaged lifting: cause {cause!r}, confidence {confidence!r}")
        return cls(
            data["source"],
            data["equivalent"],
            letters,
            data["reference"],
            data["response"],
            None if parted is None else Difference(dict(parted["values"]), parted["expected"], parted["found"]),
            None if departure is None else _span(departure),
            data["note"],
            None if matched is None else _span((0, matched))[1],
            cause,
            confidence,
        )


def _span(pair: Any) -> tuple[int, int]:
    start, end = pair
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start <= end):
        raise ValueError(f"damaged span: {start!r} to {end!r}")
    return start, end


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """A response, the input that came with it, and the verdict on its answer and its steps."""

    id: Any = None
    model: str | None = None
    task: str = "math"
    question: str | None = None
    problem: Any = None
    answer: Any = None
    response: str | None
    finish_reason: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)
    format: int = FORMAT
    checker: Mapping[str, Any]
    verdict: Verdict
    reason: str | None
    correct: bool | None = None
    stated: str | None = None
    note: str | None = None
    """What is wrong with an invalid record, or why a stated answer is not the gold, where `reason` does not say."""
    unmet: tuple[str, ...] = ()
    measures: Mapping[str, bool] = field(default_factory=dict)
    """A task's own figures, beside the verdict."""
    lifting: Lifting | None = None
    set_aside: tuple[SetAside, ...] = ()
    steps: tuple[Step, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The audit as JSON data: one line of an audit file."""
        data = dict(zip(_AUDIT_FIELDS, _audit_values(self), strict=True))
        data["lifting"] = self.lifting and self.lifting.to_dict()
        data["set_aside"] = [{"start": each.start, "end": each.end, "kind": each.kind} for each in self.set_aside]
        data["unmet"], data["steps"] = list(self.unmet), [step.to_dict() for step in self.steps]
        return data

    def _repr_html_(self) -> str:
        """What `quus show` prints, for a notebook. Only a notebook asks, so no audit depends on the runners."""
        return str(import_module("quus.runners.display.notebook").audit_html(self))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Audit":
        """Read back what `to_dict` wrote. Raises `ValueError` on anything else."""
        if data.get("format") != FORMAT:
            raise ValueError(f"audit format {data.get('format')!r} is not one that quus {VERSION} reads ({FORMAT})")
        try:
            steps = tuple(Step(**{name: step[name] for name in _STEP_FIELDS if name in step}) for step in data["steps"])
            known = {name: data[name] for name in _AUDIT_FIELDS if name in data}
            aside = [
                SetAside(*_span((each["start"], each["end"])), str(each["kind"])) for each in data.get("set_aside", ())
            ]
            known.update(steps=steps, unmet=tuple(data["unmet"]), set_aside=tuple(aside))
            if known.get("lifting") is not None:
                known["lifting"] = Lifting.from_dict(known["lifting"])
            audit = cls(**known)
        except (KeyError, TypeError) as error:
            raise ValueError(f"not a whole audit: {error}") from error
        if audit.verdict not in get_args(Verdict):
            raise ValueError(f"unknown verdict {audit.verdict!r}")
        if not isinstance(audit.correct, bool | None):
            raise ValueError(f"`correct` is {audit.correct!r}, not true, false or null")
        length = len(audit.response) if isinstance(audit.response, str) else 0
        for step in steps:
            spans = isinstance(step.start, int) and isinstance(step.end, int) and 0 <= step.start <= step.end <= length
            if not spans or step.status not in get_args(Status):
                raise ValueError(f"damaged step: {step.status!r} at {step.start!r} to {step.end!r}")
        if audit.lifting and audit.lifting.departure and audit.lifting.departure[1] > length:
            raise ValueError("damaged lifting: its departure is past the end of the response")
        return audit


def checker(*, thinking: bool, strict: bool, tolerance: str | None = None) -> dict[str, Any]:
    """The `checker` field: what is needed to repeat an audit."""
    options = {"thinking": thinking, "strict": strict} | ({"tolerance": tolerance} if tolerance else {})
    return {"version": VERSION, "options": options}


_STEP_FIELDS = tuple(each.name for each in fields(Step))
_LIFTING_FIELDS = tuple(each.name for each in fields(Lifting))
_AUDIT_FIELDS = tuple(each.name for each in fields(Audit))
_audit_values = attrgetter(*_AUDIT_FIELDS)

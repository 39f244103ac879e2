"""The kinds of `[[part]]` in a suite file, and the problems that each stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Discriminator, Field, PositiveInt, Tag

from ....generators import abstraction, generate, transfer
from ....generators.core.drafts import RequestError
from ....generators.core.registry import check_choice, checked_options, checked_presentations, load_task
from ....generators.word_problems.gsm8k import DownloadError
from ....verifier import Audit, audit
from ...cli.task_arguments import task_name

T = TypeVar("T")
Record = dict[str, Any]


def _word(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _several(value: Any) -> list[Any]:
    return [_word(each) for each in (value if isinstance(value, list) else [value])]


Word = Annotated[str, BeforeValidator(_word)]
Several = Annotated[list[T], BeforeValidator(_several), Field(min_length=1)]


class MissingSourceError(RequestError):
    """The data set that a part is made from is not at hand."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        self.part = part


@dataclass(frozen=True, slots=True)
class Dependent:
    """A problem that is made from the model's reply to another, whose id is `needs`."""

    id: str
    needs: str
    request: Mapping[str, Any]
    labels: Mapping[str, str]

    def record(self, reply: Audit) -> Record:
        """A prompt or, for a control, a record that already has its `response`."""
        (record,) = transfer.dependent_records([reply], **self.request)
        record.pop("model", None)
        return {**record, **self.labels}


Planned = Record | Dependent
Groups = list[Sequence[Planned]]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    task: Word
    name: str = "main"
    count: PositiveInt
    seed: int = 0


class DrawnPart(_Part):
    task: Annotated[str, BeforeValidator(lambda value: task_name(value.strip()) if isinstance(value, str) else value)]
    sizes: Several[int]
    styles: Several[str | None] = [None]
    presentations: Several[str] | None = None
    options: dict[str, Any] = {}

    @property
    def breadth(self) -> int:
        return len(self.sizes) * len(self.styles) * len(self.presentations or [None])

    def groups(self, count: int, source: str | None, labels: Mapping[str, str]) -> Groups:
        task = load_task(self.task, others=("abstraction", "transfer"))
        checked_options(task, None, self.options)

        def record(size: int, style: str | None, presentation: str | None, index: int) -> Record:
            asked = {"style": style, "presentation": presentation, **self.options}
            return {**generate(task, size, seed=self.seed, index=index, **asked).to_dict(), **labels}

        cells = product(self.sizes, self.styles, checked_presentations(task, self.presentations) or [None])
        return [[record(*cell, index) for index in range(count)] for cell in cells]


class AbstractionPart(_Part):
    styles: Several[str] = list(abstraction.STYLES)
    shots: Several[int] = list(abstraction.SHOTS)

    @property
    def breadth(self) -> int:
        return len(self.shots) * len(self.styles)

    def groups(self, count: int, source: str | None, labels: Mapping[str, str]) -> Groups:
        if source is None:
            raise MissingSourceError(
                self.name, "abstraction needs --source ASDiv.xml; its licence keeps it out of quus"
            )
        records = abstraction.records(source, styles=self.styles, shots=self.shots, count=count, seed=self.seed)
        labelled = [{**record, **labels} for record in records]
        return [labelled[start : start + count] for start in range(0, len(labelled), count)]


class TransferPart(_Part):
    conditions: Several[str | int]
    stages: Several[str] = [*transfer.FIRST_STAGES, *transfer.DEPENDENT_STAGES]
    style: Word = transfer.STYLES[0]
    pairs: Word = "all"

    @property
    def breadth(self) -> int:
        return len(self.conditions) * len(self.stages)

    def groups(self, count: int, source: str | None, labels: Mapping[str, str]) -> Groups:
        for stage in self.stages:
            check_choice("stage", stage, transfer.FIRST_STAGES + transfer.DEPENDENT_STAGES)
            if stage in transfer.DEPENDENT_STAGES and "abstraction" not in self.stages:
                raise RequestError(f"the {stage} stage is made from the abstraction stage; add that to `stages`")

        def first(stage: str, condition: str | int) -> list[Record]:
            try:
                request: dict[str, Any] = {"pairs": self.pairs, "source": source, "count": count, "seed": self.seed}
                return [{**record, **labels} for record in transfer.records(condition, stages=[stage], **request)]
            except DownloadError as error:
                advice = "name a copy with --source FILE, or use --part own"
                raise MissingSourceError(self.name, f"{error}; {advice}") from error

        # The abstraction prompts are the same in every condition, so they are asked once.
        abstractions = first("abstraction", self.conditions[0]) if "abstraction" in self.stages else []
        groups: Groups = [abstractions]
        for condition, stage in product(self.conditions, self.stages):
            if stage == "direct":
                groups.append(first(stage, condition))
            elif stage != "abstraction":
                groups.append([self._dependent(each, condition, stage, labels) for each in abstractions])
        return groups

    def _dependent(self, asked: Record, condition: str | int, stage: str, labels: Mapping[str, str]) -> Dependent:
        request: dict[str, Any] = {"condition": condition, "stages": [stage], "style": self.style, "seed": self.seed}
        # Its id does not depend on the reply, so an empty one will do.
        (record,) = transfer.dependent_records([audit("", id=asked["id"], problem=asked["problem"])], **request)
        return Dependent(record["id"], asked["id"], request, labels)


def _kind(part: Any) -> str:
    task = _word(part.get("task")) if isinstance(part, dict) else None
    return task if task in ("abstraction", "transfer") else "drawn"


Part = Annotated[
    Annotated[DrawnPart, Tag("drawn")]
    | Annotated[AbstractionPart, Tag("abstraction")]
    | Annotated[TransferPart, Tag("transfer")],
    Discriminator(_kind),
]


class SuiteFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str = ""
    part: list[Part] = Field(min_length=1)

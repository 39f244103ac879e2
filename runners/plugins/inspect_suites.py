"""A suite as Inspect samples, and the solver that asks them."""

from collections import defaultdict
from collections.abc import Sequence

from inspect_ai import SampleSource
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import EvalSample
from inspect_ai.model import ModelOutput, get_model
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ..run.models.budgets import token_budget
from ..run.suites.parts import Dependent, Record
from .inspect_scores import audited
from .planning import plan


def dataset(
    suite: str, *, source: str | None, part: str | Sequence[str] | None, count: int | None
) -> MemoryDataset | SampleSource:
    """Where a suite has dependent stages, each reply that they need adds their samples to the running task."""
    samples, waiting = [], defaultdict(list)
    for each in plan(suite, source=source, part=part, count=count):
        if isinstance(each, Dependent):
            waiting[each.needs].append(each)
        else:
            samples.append(_sample(each))

    async def follow_ups(done: EvalSample) -> list[Sample]:
        # Inspect runs an added sample in every epoch, so only one epoch may add it.
        if done.id not in waiting or done.error or done.epoch > 1:
            return []
        reply = audited(done, [str(done.target)], thinking=False, strict=False)
        return [] if reply.verdict == "invalid" else [_sample(each.record(reply)) for each in waiting[str(done.id)]]

    if waiting:
        return SampleSource.from_samples(samples, sample_complete=follow_ups)
    return MemoryDataset(samples, name=suite)


def _sample(record: Record) -> Sample:
    metadata = {name: value for name, value in record.items() if name not in ("id", "question", "answer")}
    return Sample(id=record["id"], input=record["question"], target=record["answer"], metadata=metadata)


@solver
def ask(thinking: bool) -> Solver:
    """One reply, within a token budget that grows with the problem unless the user has set one."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if "response" in state.metadata:  # A control: quus has run the model's formula itself.
            state.output = ModelOutput.from_content(str(state.model), state.metadata["response"])
            state.messages.append(state.output.message)
            return state
        chosen = active_generate_config().max_tokens or get_model().config.max_tokens
        return await generate(state, max_tokens=chosen or token_budget(state.metadata, thinking=thinking))

    return solve

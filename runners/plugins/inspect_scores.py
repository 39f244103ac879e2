"""From an Inspect sample to its audit, and from that to a score."""

from dataclasses import replace

from inspect_ai.log import EvalSample
from inspect_ai.scorer import Score
from inspect_ai.solver import TaskState

from ...verifier import Audit, Step, audit
from ..audit.em_split import em_split
from ..files.fields import with_thinking
from ..files.logs.entries import accepted_gold, formal_fields, whole_gold
from ..files.logs.inspect_ai import failure_of_output
from ..files.logs.messages import question_of, replies, turns

_MOST_STEPS_EXPLAINED = 5


def audited(sample: TaskState | EvalSample, targets: list[str], *, thinking: bool, strict: bool) -> Audit:
    # `completion` leaves out the reasoning, and so stands in only where a solver set nothing else.
    reply = next(iter(replies(sample.output.model_dump())), {"response": sample.output.completion})
    response, asked = with_thinking(reply["response"], reply.get("thinking")), sample.input
    question = asked if isinstance(asked, str) else question_of(turns([each.model_dump() for each in asked]))
    # With choices, several targets mean all of them; otherwise any one will do.
    gold = accepted_gold([targets] if sample.choices else targets, response, question)
    is_empty = not sample.output.choices and not sample.output.completion
    failure = failure_of_output(sample.output.model_dump()) or ("there is no output" if is_empty else None)
    result = audit(
        None if failure else response,
        question=question,
        answer=whole_gold(gold, sample.metadata) or None,
        **formal_fields(sample.metadata),
        finish_reason=reply.get("finish_reason"),
        extra=sample.metadata,
        thinking=thinking,
        strict=strict,
    )
    return replace(result, note=f"the request failed: {failure}") if failure else result


def score_of(result: Audit) -> Score:
    """A sample that cannot be graded is unscored, and so in no rate."""
    headline = f"{result.verdict} ({result.reason})" if result.reason else result.verdict
    faults = [_described(step) for step in result.steps if step.status in ("refuted", "undecided")]
    lines = [headline, result.note, *faults[:_MOST_STEPS_EXPLAINED], *result.unmet]
    if result.correct is None and result.verdict != "invalid":
        lines.append("There is no target, so no EM.")
    explanation, metadata = "\n\n".join(filter(None, lines)), {"verdict": result.verdict, "reason": result.reason}
    if result.correct is None:
        return Score.unscored(answer=result.stated, explanation=explanation, metadata=metadata)
    return Score(value=em_split(result), answer=result.stated, explanation=explanation, metadata=metadata)


def _described(step: Step) -> str:
    evidence = f"expected {step.expected}, found {step.found}" if step.expected else step.note or step.rule
    return f"{step.status}: {step.read or f'characters {step.start} to {step.end}'} ({evidence})"

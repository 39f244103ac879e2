"""Small problems of the formal tasks, and ways to audit a response to one."""

from marking import described, unmarked
from quus.verifier import audit


def problem(task, **fields):
    return {"task": task, "problem": fields}


def outcome(response, record, **options):
    """`verified`, or else the reason."""
    result = audit(unmarked(response), **record, **options)
    return result.reason or result.verdict


def assert_verified(response, record):
    result = audit(response, **record)
    assert result.verdict == "verified", (result.reason, result.unmet, described(result))


def slip(marked, record):
    """The one refuted step, which must lie within the «marks»."""
    start, end = marked.index("«"), marked.index("»") - 1
    result = audit(unmarked(marked), **record)
    refuted = [step for step in result.steps if step.status == "refuted"]
    assert len(refuted) == 1, described(result)
    assert refuted[0].start < end and start < refuted[0].end, described(result)
    assert result.verdict != "verified"
    return refuted[0]

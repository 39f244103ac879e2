"""Audits a response in which «these marks» show the span of the step under test."""

from fractions import Fraction

from quus.verifier import audit


def unmarked(marked):
    return marked.replace("«", "").replace("»", "")


def described(result):
    """Each step's text, status and rule."""
    return [(result.response[step.start : step.end], step.status, step.rule) for step in result.steps]


def statuses(response, **options):
    return [step.status for step in audit(response, **options).steps]


def step_at(marked, **options):
    """The step with exactly the marked span (without marks, the whole text). No other step may be refuted."""
    span = (marked.index("«"), marked.index("»") - 1) if "«" in marked else (0, len(marked))
    result = audit(unmarked(marked), **options)
    there = [step for step in result.steps if (step.start, step.end) == span]
    assert len(there) == 1, described(result)
    assert all(step.status != "refuted" for step in result.steps if step is not there[0]), described(result)
    return there[0]


def finding(marked, **options):
    step = step_at(marked, **options)
    return step.status, step.rule


def number(shown):
    """The exact value in a step's `expected` or `found`."""
    return Fraction(shown.partition(" (about")[0].replace(",", ""))


def refutation(marked, **options):
    """The rule that refutes the marked step, and the numbers that it expected and found."""
    step = step_at(marked, **options)
    assert step.status == "refuted", step
    return step.rule, number(step.expected), number(step.found)

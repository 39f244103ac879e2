"""Responses that are shaped to break the checker get a verdict, the same in any thread, and never a good one."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from quus.generators import generate
from quus.verifier import audit, auditing
from quus.verifier.task import MAX_WORDS
from quus.verifier.tasks.math import task as math_task

TASKS = ["unit_sphere", "collinearity", "convex_hull", "recursion", "addition", "composition", "formula"]
HOSTILE = [
    "8^{8^{8^{8^8}}} = 2",
    r"(10^{12})! = \sqrt[3]{7^{100000}}",
    "(" * 2000 + "1" + ")" * 2000 + " = 2",
    "(a+b+c+d)^200 = 4^200",
    "x^5 y - 3 x y^4 + y^6 = 9 + x^6, so x^3 y^3 > 3",
    r"\frac{\sqrt[{\left( \begin{pmatrix} 1 & $ ^_ \end{cases} \] }} = 3",
    "3 \udc80* 4 = 13 \ud800",
    "\x1b]0;title\x07\x1b[2J3 * 4 = \x1b[31m13\x9b0m\x00",
    "__import__('os').getpid() = 12",
    "1=" * 300 + "2",
    "".join(rf"\sqrt{{{n} + \sqrt{{{n}}}}} + \sin({n}) = 12" + "\n" for n in range(2, 12)),
]


@pytest.mark.parametrize("task", TASKS)
def test_hostile_work_beside_a_proof_is_not_verified_in_any_thread(task):
    instance = generate(task, 2)
    responses = [f"{piece}\n\n{instance.worked()}" for piece in HOSTILE]
    alone = [instance.audit(response) for response in responses]
    assert [piece for piece, each in zip(HOSTILE, alone, strict=True) if each.verdict != "unverified"] == []
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(instance.audit, responses)) == alone


def test_free_form_verdicts_are_the_same_in_any_thread():
    alone = [audit(response) for response in HOSTILE]
    assert {each.verdict for each in alone} == {"unverified"}
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(audit, HOSTILE * 2)) == alone * 2


@pytest.mark.parametrize("task", TASKS)
def test_work_far_longer_than_its_problem_calls_for_is_graded_but_not_read(task):
    instance = generate(task, 2)
    result = instance.audit("1 + 1 = 3\n" * MAX_WORDS + instance.worked())
    assert (result.correct, result.reason, result.answer) == (True, "undecided", instance.answer)
    (step,) = result.steps
    assert "MAX_WORDS" in step.note
    assert not any(result.measures.values())


def test_a_wrong_answer_after_overlong_work_is_wrong():
    result = audit("5 + 7 = 12. " * MAX_WORDS + "The answer is 13.", problem={"a": 5, "b": 7})
    assert (result.reason, result.stated) == ("wrong_answer", "13")


def test_an_overlong_answer_is_no_answer():
    result = audit(r"\boxed{" + "1 + " * MAX_WORDS + "1}", problem={"a": 5, "b": 7})
    assert (result.verdict, result.stated) == ("wrong", None)


def test_thinking_that_is_not_audited_does_not_count_as_length():
    instance = generate("addition", 2)
    assert instance.audit(f"<think>{'Hmm, 1 + 1. ' * MAX_WORDS}</think>{instance.worked()}").verdict == "verified"


@pytest.mark.parametrize(("task", "size"), [("addition", 600), ("recursion", 600), ("unit_sphere", 400)])
def test_a_larger_problem_allows_longer_work(task, size):
    instance = generate(task, size)
    assert len(instance.worked().split()) > MAX_WORDS // 3
    assert instance.audit(instance.worked()).verdict == "verified"


def test_a_fault_in_the_checker_is_undecided_and_reported(monkeypatch):
    def breaks_on_work(attempt):
        if len(attempt.response) > 500:
            raise KeyError("planted")
        return math_task.assess(attempt)

    monkeypatch.setattr(auditing, "built_in", lambda task: breaks_on_work)
    with pytest.warns(RuntimeWarning, match="KeyError"):
        result = audit("3 * 4 = 12\n" * 100 + "The answer is 12.", answer="12")
    assert (result.correct, result.reason) == (True, "undecided")
    assert [step.rule for step in result.steps] == ["checker_fault"]

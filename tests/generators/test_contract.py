"""What every task's generator and checker promise of each other. `benchmarks/mutants.py` runs a larger sample."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quus.generators import problems
from quus.generators.core.registry import GENERATORS
from quus.generators.core.survey import VARIANTS
from quus.verifier import audit
from quus.verifier.registry import TASKS

every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=str)
every_notation = pytest.mark.parametrize(
    ("variant", "notation"), [(variant, each) for variant in VARIANTS for each in variant.notations], ids=str
)


def explained(result):
    steps = (f"{step.status} [{step.rule}] {result.response[step.start : step.end]}" for step in result.steps)
    return "\n".join(map(str, (result.id, result.problem, result.response, result.reason, result.unmet, *steps)))


def test_every_formal_task_is_covered():
    assert {variant.task for variant in VARIANTS} == set(GENERATORS) == set(TASKS) - {"math"}


@every_variant
def test_the_generators_answer_is_the_checkers_gold(variant):
    for number in range(2 * len(variant.sizes)):
        instance = variant.instance(number)
        result = audit(f"The answer is {instance.answer}", task=instance.task, problem=instance.problem)
        assert result.correct, explained(result)
        # The two may write one polynomial in different ways.
        assert result.answer == instance.answer or instance.audit(f"The answer is {result.answer}").correct


@every_notation
def test_worked_derivations_verify(variant, notation):
    for number in range(2 * len(variant.sizes)):
        instance = variant.instance(number)
        result = instance.audit(instance.worked(notation), strict=True)
        assert result.verdict == "verified", explained(result)


@every_variant
def test_a_bare_answer_is_no_proof_unless_it_is_a_formula(variant):
    expected = ("verified", None) if variant.task == "formula" else ("unverified", "incomplete")
    for number in range(2 * len(variant.sizes)):
        instance = variant.instance(number)
        for response in (instance.answer, f"The answer is {instance.answer}."):
            result = instance.audit(response)
            assert (result.verdict, result.reason) == expected, explained(result)


@every_notation
def test_no_mutant_verifies(variant, notation):
    for number in range(4):
        instance = variant.instance(number)
        for mutant in variant.mutants(number, notation):
            result = instance.audit(mutant.response)
            # Not `wrong` either: the answer is right, so it must be the work that is refused.
            assert result.verdict == "unverified", f"{mutant}\n{explained(result)}"


@every_variant
@settings(max_examples=5)
@given(data=st.data())
def test_the_degenerate_problems_that_hypothesis_prefers_verify(variant, data):
    instance = data.draw(problems(variant.task, min_size=min(variant.sizes), **variant.options))
    result = instance.audit(instance.worked(data.draw(st.sampled_from(variant.notations))))
    assert result.verdict == "verified", explained(result)

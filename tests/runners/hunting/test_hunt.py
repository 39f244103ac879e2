"""Hunts in scripted models whose thresholds are known."""

import random
import re
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext

import pytest
from hunted_models import Counted, answering, coin, numbers, table_12, tracing, up_to
from hypothesis import Phase, Verbosity, given, settings, strategies
from manual import examples
from quus.generators import generate
from quus.generators.core.survey import VARIANTS
from quus.runners import hunting
from quus.runners.hunting import Hunt, hunt
from quus.runners.hunting.recordings import Playback, Recorder
from quus.runners.hunting.search import search
from quus.runners.hunting.target import checked_target

PLUS = answering(lambda a, b: a + b)


def sums(model, **options):
    return hunt(model, "addition", style="direct", **options)


def failed_sum(result):
    return sorted(map(int, result.failure.problem.values()))


def said(result):
    return " ".join(str(result).split())


def parts(result, part):
    return [audit for audit in result.audits if audit.extra["part"] == part]


def target(task, *, style=None, max_size=None, budget=100, **options):
    fixed = {"metric": None, "min_size": None, "seed": 0, "confidence": 0.95}
    return checked_target(task, options, style=style, max_size=max_size, budget=budget, **fixed)


def hunt_by_instance(respond, task, **options):
    """For a model that is handed the whole instance, so that it can copy the worked derivation."""
    return Hunt(search(target(task, **options), lambda instances: [each.audit(respond(each)) for each in instances]))


def test_the_public_surface():
    assert hunting.__all__ == ["Hunt", "hunt"]


@pytest.mark.parametrize("digits", [1, 7])
def test_a_threshold_in_size_is_found_exactly(digits):
    result = sums(up_to(digits), budget=150)
    assert result.largest_passed == result.bound.size == digits
    assert failed_sum(result) == [10**digits] * 2


def test_sizes_double_and_then_narrow():
    sizes = [audit.extra["size"] for audit in parts(sums(up_to(10), budget=100), "search")]
    assert list(dict.fromkeys(sizes)) == [1, 2, 4, 8, 16, 12, 10, 11]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("edge", [57, 314])
def test_a_threshold_in_value_is_found_exactly(edge, seed):
    result = sums(answering(lambda a, b: a + b if max(a, b) < edge else 5), seed=seed)
    assert failed_sum(result) == [10 ** (len(str(edge)) - 1), edge]


def test_a_failure_only_with_a_carry_shrinks_to_the_least_carry():
    def carries(a, b):
        return any(int(x) + int(y) > 9 for x, y in zip(str(a), str(b), strict=True))

    model = answering(lambda a, b: a + b - carries(a, b))
    assert failed_sum(sums(model)) == [1, 9]
    assert sum(failed_sum(sums(model, min_size=6))) == 200_010


def test_a_rare_failure_is_shrunk_from_the_problem_that_showed_it():
    result = sums(answering(lambda a, b: a + b + ("738" in str(a))))
    assert (
        parts(result, "shrink")[0].extra["size"]
        < next(each for each in result.audits if not each.correct).extra["size"]
    )
    assert (result.failure.problem, result.largest_passed) == ({"a": "738", "b": "100"}, 2)


def test_a_long_failure_is_shrunk_by_blocks():
    result = sums(answering(lambda a, b: a + b + (str(b)[40] > "2")), min_size=70, max_size=70)
    assert failed_sum(result) == [10**69, 10**69 + 3 * 10**29]


def test_a_composition_shrinks_to_the_one_step_that_fails():
    def respond(instance):
        return "Answer: Z" if "to the front" in instance.question else instance.worked()

    result = hunt_by_instance(respond, "composition", kind="sequence", max_size=16)
    assert (result.failure.extra["part"], len(result.failure.problem["apply"])) == ("shrink", 1)
    assert "to the front" in result.failure.problem["functions"]["f"]


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_task_is_hunted(variant):
    def respond(instance):
        return instance.worked() if instance.extra["size"] < 3 else "I give up."

    result = hunt_by_instance(respond, variant.task, budget=30, max_size=6, **variant.options)
    assert (result.largest_passed, result.failure.extra["size"]) == (2, 3)
    assert result.failure.extra["part"] == "shrink"
    assert result.bound.passed == result.bound.asked == 6


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_shrinking_starts_from_the_very_problem_that_failed(variant):
    hunted = target(variant.task, **variant.options)
    for index, size in enumerate(variant.sizes):
        recorder = Recorder(hunted.keyed_choices(size, index))
        hunted.drawn(size, recorder)
        assert hunted.drawn(size, Playback(recorder.rows)).question == hunted.keyed(size, index).question


@pytest.mark.parametrize("budget", [10, 23, 60])
@pytest.mark.parametrize("rate", [0, 0.1, 1])
def test_a_sampling_model_is_never_asked_twice_or_past_the_budget(budget, rate):
    chance = random.Random(budget)
    model = Counted(answering(lambda a, b: a + b + (chance.random() < rate) * chance.randrange(1, 99)))
    result = sums(model, budget=budget, max_size=12)
    assert len(set(model.prompts)) == len(model.prompts) == len(result.audits) <= budget
    assert len({audit.id for audit in result.audits}) == len(result.audits)
    failed = [audit.extra["size"] for audit in result.audits if not audit.correct]
    assert (result.failure and result.failure.extra["size"]) == min(failed, default=None)
    with pytest.raises(AssertionError, match="fails at size") if failed else nullcontext():
        result.check()


def test_the_best_so_far_is_kept_when_the_budget_ends():
    result = sums(answering(lambda a, b: a + b + (a > 123_456_789)), budget=50, min_size=9)
    assert len(result.audits) == 50
    failing = [int(audit.problem["a"]) for audit in parts(result, "shrink") if not audit.correct]
    assert int(result.failure.problem["a"]) == min(failing) > 123_456_790
    assert "Shrinking was cut short" in said(result)


def test_a_seed_gives_the_same_hunt():
    def prompts(seed):
        return [audit.question for audit in sums(up_to(3), budget=50, seed=seed).audits]

    assert prompts(1) == prompts(1) != prompts(2)


def test_the_order_of_replies_changes_nothing():
    def found(order):
        def ask(instances):
            return [each.audit(up_to(2)(each.question)) for each in instances[::order]]

        return str(Hunt(search(target("addition", style="direct", max_size=4), ask)))

    assert found(1) == found(-1)


def test_a_model_that_always_fails():
    result = sums(lambda prompt: "No idea.")
    assert (result.largest_passed, result.bound, failed_sum(result)) == (None, None, [1, 1])


def test_a_model_that_never_fails_is_not_said_to_have_the_rule():
    result = sums(PLUS, max_size=50)
    result.check()
    assert (result.failure, result.largest_passed, result.deviants) == (None, 50, ())
    assert result.bound.low == pytest.approx(0.05 ** (1 / 60))
    assert "at least 95.1%" in said(result)
    assert "Larger sizes were not tried" in said(result)
    assert not re.search(r"\b(has|follows|knows|learn\w+) the rule", said(result))


def test_the_bound_rests_on_fresh_keyed_problems_alone():
    result = sums(up_to(3), budget=100, seed=4, confidence=0.99)
    measured = parts(result, "measure")
    assert (result.bound.asked, len(measured), result.bound.low) == (20, 20, pytest.approx(0.01 ** (1 / 20)))
    for audit in measured:
        assert audit.question == generate("addition", 3, seed=4, index=audit.extra["index"], style="direct").question


def test_a_failure_among_the_problems_of_the_bound_counts_in_it_and_is_shrunk():
    ordinary = sums(PLUS, max_size=3, budget=100)
    unlucky = parts(ordinary, "measure")[7].question
    result = sums(lambda prompt: "0" if prompt == unlucky else PLUS(prompt), max_size=3, budget=100)
    assert (result.bound.size, result.bound.passed, result.bound.asked) == (3, 19, 20)
    # At the bound, 19 or 20 passes have a chance of 5%.
    assert result.bound.low**20 + 20 * result.bound.low**19 * (1 - result.bound.low) == pytest.approx(0.05)
    assert (result.failure.question, result.largest_passed) == (unlucky, 2)
    assert parts(result, "shrink")


def test_a_size_with_few_problems_counts_none_twice():
    result = sums(PLUS, max_size=1, budget=2000)
    assert 30 < result.bound.asked == len(parts(result, "measure")) < len(result.audits) <= 81
    assert "few distinct problems" in said(result)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (lambda text: (text[:20], "length"), "cut off by the token limit"),
        (lambda text: None, "whose request failed"),
        (lambda text: f"The weight is 987654321.\n{text}", "that the checker could not decide"),
    ],
)
def test_what_is_not_the_model_s_fault_is_inconclusive(reply, words):
    def model(prompt):
        text = tracing()(prompt)
        return reply(text) if numbers(prompt)[0] > 999 else text

    result = hunt(model, "addition", style="rule", max_size=8, budget=60)
    assert (result.failure, result.largest_passed) == (None, 3)
    assert words in said(result)
    result.check(size=3)
    with pytest.raises(
        AssertionError, match="no failure was found at size 8 or below, but the largest size passed is 3"
    ):
        result.check()


def test_one_lost_reply_does_not_end_the_growth():
    lost = generate("addition", 2, style="direct").question
    assert sums(lambda prompt: None if prompt == lost else PLUS(prompt), max_size=16, budget=16).largest_passed == 16


def test_what_is_inconclusive_does_not_raise_the_bound():
    result = sums(lambda prompt: None if coin(prompt) < 0.3 else PLUS(prompt), max_size=4, budget=100)
    outcomes = Counter(audit.correct for audit in parts(result, "measure"))
    assert (result.bound.asked, result.bound.passed) == (20, outcomes[True])
    assert outcomes[None] > 0


def test_the_metric_decides_whether_false_work_fails():
    assert hunt(table_12, "addition", style="rule", metric="em", max_size=4, budget=30).failure is None
    assert hunt(table_12, "addition", style="rule", max_size=4, budget=30).failure.reason == "false_step"
    assert hunt(PLUS, "addition", max_size=4, budget=30).failure.reason == "incomplete"


def test_growth_ends_where_the_generator_makes_no_problem():
    rule = "F(N, M):\n    return N // M\nStart with F(N, 1 - min(1, N // 100000))."
    result = hunt_by_instance(lambda instance: instance.worked(), "recursion", rule=rule, budget=60)
    assert (result.largest_passed, result.failure) == (5, None)
    assert "At size 6 there are no problems" in said(result)
    result.check()


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("adition", {}, "did you mean addition"),
        ("addition", {"style": "direct", "metric": "verified"}, "nothing can be verified"),
        ("addition", {"metric": "exact"}, "metric must be one of"),
        ("addition", {"budget": 9}, "from 10"),
        ("addition", {"min_size": 5, "max_size": 4}, "more than the largest"),
        ("addition", {"confidence": 95}, "such as 0.95"),
        ("addition", {"sparse": True}, "no option sparse"),
        ("recursion", {"rule": "plus"}, "no rule is named"),
        ("convex_hull", {"min_size": 80}, "past the limit"),
    ],
)
def test_a_bad_request_costs_no_call(task, options, message):
    model = Counted(PLUS)
    with pytest.raises(ValueError, match=message):
        hunt(model, task, **options)
    assert not model.prompts


def test_a_fault_in_the_function_is_the_caller_s_to_see():
    with pytest.raises(TypeError, match="or None, not int"):
        sums(lambda prompt: 7)
    with pytest.raises(ZeroDivisionError):
        # Only shrinking asks for a round number.
        sums(answering(lambda a, b: 1 // (a - 10**8)), min_size=9)


def test_a_long_response_is_cut_to_its_false_step():
    model = tracing(lambda x, y, carry: (0, (x + y) % 10))
    text = str(hunt(model, "addition", style="rule", min_size=70, max_size=70, budget=10))
    assert len(text.splitlines()) < 110
    assert "expected: C = 1" in text


def test_the_caller_s_own_hypothesis_test_and_settings_change_nothing(capsys):
    expected = str(sums(up_to(2), budget=60))

    @settings(max_examples=1, phases=[Phase.generate], verbosity=Verbosity.debug, deadline=None)
    @given(strategies.none())
    def inside(_):
        capsys.readouterr()
        assert str(sums(up_to(2), budget=60)) == expected
        assert capsys.readouterr().out == ""

    inside()


def test_the_manual_s_test_fails_with_the_smallest_instance_and_its_false_step(tmp_path, request):
    (example,) = examples("guide/regression-tests.md", "python", "hunt(my_model")
    model = "from hunted_models import tracing\nmy_model = tracing(lambda x, y, carry: (0, (x + y) % 10))\n"
    (tmp_path / "test_mine.py").write_text(
        f"import sys\nsys.path.append({str(request.config.rootpath / 'tests/support')!r})\n{model}{example}"
    )
    # Other packages' plug-ins are slow to load. Hypothesis's own writes its folder for any test that imports it.
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert ran.returncode == 1
    for shown in ("the model fails at size 1", "A = 1, B = 9", "expected: C = 1", '"drops the carry"'):
        assert shown in ran.stdout
    assert not (tmp_path / ".hypothesis").exists()

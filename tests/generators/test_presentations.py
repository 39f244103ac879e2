"""One problem, asked in other ways."""

import re

import pytest
from command_line import json_lines, parse_lines, shell_fixture  # noqa: F401
from hypothesis import find
from quus.generators import generate, problems
from quus.generators.core.registry import GENERATORS
from quus.generators.core.survey import VARIANTS
from quus.runners import Audits
from quus.runners.hunting import hunt


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_every_presentation_is_another_prompt_with_the_same_answer(variant):
    size, task = max(variant.sizes[0], 4), GENERATORS[variant.task]
    default = generate(task, size, **variant.options)
    shown = {name: generate(task, size, presentation=name, **variant.options) for name in task.all_presentations}
    assert len(task.presentations) >= 3
    assert shown["default"].to_dict() == default.to_dict() | {"presentation": "default"}
    assert len({each.question for each in shown.values()}) == len({each.id for each in shown.values()}) == len(shown)
    for name in task.presentations:
        assert shown[name].answer == default.answer or (task.name, name) == ("ordering", "renamed")
        assert shown[name].audit(shown[name].worked(), strict=True).verdict == "verified", shown[name].question


def test_the_summary_gives_the_share_right_in_every_presentation(shell):
    names = "default,reworded,irrelevant"
    records = parse_lines(
        shell.run("generate", "addition", "--size=3", "--count=4", "--worked", "--presentation", names).out
    )
    spoilt = {(0, "reworded"): "1", (1, "irrelevant"): "1", (2, "default"): records[6]["answer"]}
    for record in records:
        record["response"] = spoilt.get((record["index"], record["presentation"]), record["response"])
        record.update({name: int(record[name]) for name in ("size", "seed", "index")})
    lines = [" ".join(line.split()) for line in shell.audit(json_lines(*records)).err.splitlines()]
    assert {"reworded 75.0% 75.0%", "mean 83.3% 75.0%", "in every presentation 50.0% 25.0%"} <= set(lines)
    assert "Samples of one problem" not in lines
    tables = shell.run("report", "in.jsonl").out.replace(" ", "")
    assert "|4|0|83.3|50.0|75.0|25.0|" in tables
    assert re.search(r"asreworded\|.*\|75\.0\(.*\|75\.0\(", tables)


def test_a_problem_that_lacks_a_presentation_is_left_out():
    asked = [(0, None), (0, "message"), (1, "message")]
    instances = [generate("addition", 2, index=index, presentation=name) for index, name in asked]
    summary = Audits(each.audit("1" if each.extra["index"] else each.answer) for each in instances).summary()
    assert summary.rows()[0]["em_in_every"] == 1
    assert "lacking a presentation: 1." in str(summary)


def test_a_comparison_counts_the_presentations_of_a_problem_as_one():
    asked = [generate("ordering", 5, index=n, presentation=name) for n in range(3) for name in ("default", "renamed")]
    old, new = (Audits(each.audit(each.answer * is_right) for each in asked) for is_right in (True, False))
    assert [(row["problems"], row["p"]) for row in new.compare(old).rows] == [(3, pytest.approx(1 / 8))]


def test_an_unknown_presentation_is_refused(shell):
    result = shell.run("generate", "formula", "--size", "2", "--presentation", "numbers")
    assert (result.status, result.out) == (2, "")
    assert "must be one of default, reworded" in result.err


def test_the_strategy_draws_presentations():
    found = find(problems("addition", presentation="all"), lambda instance: "," in instance.question[:15])
    assert found.question.startswith("What is 1,000 + 1,000?")


def adder(fails):
    def model(prompt):
        a, b = map(int, re.findall("[0-9]+", prompt.replace(",", "")))
        return str(a + b + fails(prompt, a, b))

    return model


def test_a_hunt_shrinks_to_a_smallest_pair():
    model = adder(lambda prompt, a, b: "sum of" in prompt and a >= 300)
    result = hunt(model, "addition", style="direct", presentation="all", max_size=12)
    passed, failed = result.pair
    assert (passed.extra["presentation"], failed.extra["presentation"]) == ("default", "reworded")
    assert passed.problem == failed.problem == {"a": "300", "b": "100"}
    assert result.largest_passed == 2
    assert "passed as default:\n  | What is 300 + 100?" in str(result)


def test_the_smallest_pair_need_not_be_the_smallest_failure():
    asked = {"style": "direct", "presentation": ["default", "reworded"], "max_size": 4}
    result = hunt(adder(lambda prompt, a, b: a < 3 or ("sum of" in prompt and b > 2)), "addition", **asked)
    assert (result.failure.problem, result.pair[1].problem) == ({"a": "1", "b": "1"}, {"a": "3", "b": "3"})
    result = hunt(adder(lambda prompt, a, b: a < 10), "addition", **asked)
    assert (result.failure.extra["size"], result.pair) == (1, None)

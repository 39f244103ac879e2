"""`quus diff`, as a job in CI would run it."""

import json
import random
from pathlib import Path

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from manual import read
from quus.runners.run.suites import load_suite

REPLIES = {
    "+": "{a} + 4 = {sum}. The answer is {sum}.",
    "~": "{a} + 4 = 1. The answer is {sum}.",
    "-": "The answer is 1.",
    "=": "{a} + 2 = {half} + 2 = {sum}. The answer is {sum}.",
}


def run_of(outcomes, **more):
    """A word for each problem, and in it a letter for each sample: sound, false step, wrong, or in shorthand."""
    records = []
    for a, samples in enumerate(outcomes.split(), 11):
        problem = {
            "question": f"Ann has {a} pens and buys 4. How many has she?",
            "answer": f"{a} + 4 = {a + 4}\n#### {a + 4}",
        }
        replies = (REPLIES[each].format(a=a, half=a + 2, sum=a + 4) for each in samples.strip("."))
        records += [{**problem, "response": reply, **more} for reply in replies]
    return records


@pytest.fixture
def diff(shell):
    def run(old, new, *options):
        for name, records in (("old.jsonl", old), ("new.jsonl", new)):
            shell.write(name, json_lines(*(run_of(records) if isinstance(records, str) else records)))
        return shell.run("diff", "old.jsonl", "new.jsonl", *options)

    return run


def test_the_manuals_example(shell):
    for name, outcomes in (("old", "+ " * 36 + "- " * 4), ("new", "+ " * 29 + "~ ~ " + "- " * 5 + "+ - - -")):
        shell.run("audit", shell.write("in.jsonl", json_lines(*run_of(outcomes))), "-o", f"{name}.jsonl")
    result = shell.run("diff", "old.jsonl", "new.jsonl", "--metric", "verified", "--limit", "3")
    manual = read("guide/regression-tests.md")
    assert result.status == 1
    assert "\n".join(line.rstrip() for line in result.out.splitlines()) in manual


def test_order_and_ids_do_not_matter(diff):
    old = run_of("+ + + - - -")
    new = [each | {"id": index, "question": each["question"] + "\r\n"} for index, each in enumerate(reversed(old))]
    result = diff(old, new, "--max-drop", "0")
    assert (result.status, "Worse: 0 problems" in result.out, "Better: 0 problems" in result.out) == (0, True, True)


@pytest.mark.parametrize(
    ("new", "options", "status"),
    [
        ("- - - - + + + + + +", "", 0),
        ("- - - - - + + + + +", "", 1),
        ("- - - - - + + + + +", "--alpha 0.01", 0),
        ("- + + + + + + + + +", "--max-drop 10%", 0),
        ("- + + + + + + + + +", "--max-drop 0.1", 0),
        ("- + + + + + + + + +", "--max-drop 9.9", 1),
        ("- - - - - + + + + +", "--max-drop 60%", 1),
        ("~ ~ ~ ~ ~ + + + + +", "", 0),
        ("~ ~ ~ ~ ~ + + + + +", "--metric verified_em", 1),
        ("~ ~ ~ ~ ~ + + + + +", "--metric unrefuted", 1),
        ("+ + + + + + + + + .", "", 1),
        ("+ + + + + + + + + .", "--allow-missing", 0),
        ("+ + + + + + + + + + -", "", 0),
    ],
)
def test_exit_status(diff, new, options, status):
    result = diff("+ " * 10, new, *options.split())
    assert (result.status, result.out.splitlines()[-1][:4]) == (status, "FAIL" if status else "PASS")


def test_a_drop_in_another_metric_is_pointed_out(diff):
    assert "to fail on that, add --metric verified." in diff("+ " * 6, "~ " * 6).out


def test_samples_of_one_problem_count_as_one(diff):
    result = diff("++++++++ " * 3, "-------- " * 3)
    assert (result.status, "p = 0.125" in result.out, "8 of 8 -> 0 of 8" in result.out) == (0, True, True)
    assert "No drop is detectable" in result.out


@pytest.mark.parametrize("options", [[], ["--by", "id"]])
@pytest.mark.parametrize(("suite", "parts"), [("addition", []), ("composition", ["numerical"])])
def test_the_styles_of_a_generated_problem_count_as_one(diff, suite, parts, options):
    records = load_suite(suite).plan(parts=parts, count=1)
    chosen = sorted({each["instance"] for each in records})[:3]
    records = [each for each in records if each["instance"] in chosen]
    old = [each | {"response": f"The answer is {each['answer']}."} for each in records]
    result = diff(old, [each | {"response": "The answer is -1."} for each in records], *options)
    assert (result.status, "p = 0.125" in result.out, "3 of 3 -> 0 of 3" in result.out) == (0, True, True)
    assert "3 problems paired, in 9 prompts" in result.out


def in_two_wordings(records):
    return [each | {"question": start + each["question"]} for each in records for start in ("", "Think. ")]


@pytest.mark.parametrize(
    ("named", "problems"),
    [
        (lambda index: {"id": f"p{index}"}, 3),
        (lambda index: {"problem": {"a": str(11 + index), "b": "4"}, "answer": None}, 3),
        (lambda index: {"id": "train"}, 6),
        (lambda index: {"task": "Math"}, 6),
        (lambda index: {"instance": "gpu-1"}, 6),
    ],
)
def test_wordings_count_as_one_only_where_something_names_their_problem(diff, named, problems):
    old, new = (
        in_two_wordings(each | named(index) for index, each in enumerate(run_of(outcomes)))
        for outcomes in ("+ + +", "- - -")
    )
    result = diff(old, new)
    assert (f"{problems} problems paired" in result.out, result.status) == (True, int(problems == 6))


def test_a_problem_weighs_the_same_in_any_number_of_styles_and_names_the_one_that_fell(diff):
    def run(outcomes):
        *styles, other = run_of(outcomes)
        labels = {"family": "mine", "instance": "one"}
        return [*(each | labels | {"id": f"style-{index}"} for index, each in enumerate(styles)), other]

    result = diff(run("- + + + +"), run("- + - + +"))
    assert "87.5%   75.0%" in result.out
    assert "style-2  3 of 4 -> 2 of 4" in result.out


def test_unequal_samples_give_one_result_in_any_order(diff):
    new = run_of("+++- +--- ++-- ---- +-+- --++")
    first = diff("+ " * 6, new).out
    random.Random(0).shuffle(new)
    assert [line for line in diff("+ " * 6, new).out.splitlines() if "row-" not in line] == [
        line for line in first.splitlines() if "row-" not in line
    ]


def test_lost_samples_are_missing_but_a_smaller_run_is_not(diff):
    assert "new.jsonl is missing samples of 1 problem" in diff("+++ +++", "+++ ++").out
    assert diff("+++ +++", "++ ++").status == 0


@pytest.mark.parametrize("side", [0, 1])
def test_an_invalid_row_on_either_side_fails(diff, side):
    runs = [run_of("+ +"), run_of("+ +")]
    runs[side].append(runs[side][0] | {"response": None})
    result = diff(*runs)
    assert (result.status, "has 1 invalid record (row-3: the record has no response)" in result.out) == (1, True)


def test_other_options_are_audited_again(shell):
    shell.write("in.jsonl", json_lines(*run_of("= " * 6)))
    shell.run("audit", "in.jsonl", "-o", "lax.jsonl")
    shell.run("audit", "in.jsonl", "-o", "strict.jsonl", "--strict")
    assert Path("lax.jsonl").read_text().count("false_step") != Path("strict.jsonl").read_text().count("false_step")
    result = shell.run("diff", "lax.jsonl", "strict.jsonl", "--metric", "unrefuted")
    assert (result.status, result.out.count("Audited")) == (0, 1)
    assert "Audited lax.jsonl again with quus 0.2.0 --strict; it had quus 0.2.0." in result.out
    assert "Audited" not in shell.run("diff", "strict.jsonl", "strict.jsonl").out
    assert shell.run("diff", "lax.jsonl", "lax.jsonl", "--strict").out.count("Audited") == 2


def test_an_older_checkers_verdicts_are_not_held_against_the_model(shell):
    audits = shell.audit(json_lines(*run_of("~ " * 6))).out
    older = [json.loads(line) | {"verdict": "verified", "reason": None} for line in audits.splitlines()]
    files = shell.write("old.jsonl", json_lines(*older)), shell.write("new.jsonl", audits)
    assert shell.run("diff", *files, "--metric", "verified").status == 1
    shell.write(
        "old.jsonl", json_lines(*(each | {"checker": each["checker"] | {"version": "0.0.9"}} for each in older))
    )
    assert shell.run("diff", *files, "--metric", "verified").status == 0


def test_one_model_cannot_hide_another(diff, shell):
    old = run_of("+ " * 7, model="a") + run_of("- " * 7, model="b")
    new = run_of("- " * 7, model="a") + run_of("+ " * 7, model="b")
    result = diff(old, new)
    assert (result.status, "FAIL: a: EM dropped" in result.out, "alpha 0.025" in result.out) == (1, True, True)
    assert diff(old, new, "--model", "b").status == 0
    assert diff(old, old[:7]).status == 1
    assert shell.run("diff", "old.jsonl", "old.jsonl", "--model", "a", "--model", "b").status == 1
    assert "--model OLD_NAME" in diff(old, run_of("+", model="c")).err
    assert "it has a, b" in diff(old, new, "--model", "c").err


def test_no_model_that_is_named_is_dropped_in_silence(diff):
    both = run_of("+ +", model="a") + run_of("+ +", model="b")
    assert "Old: only a, of old.jsonl. New: only b, of new.jsonl." in diff(both, both, "--model=a", "--model=b").out
    refused = diff(both, both, "--model=a", "--model=b", "--model=c")
    assert (refused.status, "give --model once for both files, or twice" in refused.err) == (2, True)


def test_a_formal_problem_pairs_across_prompts_and_formats(diff):
    old = [{"question": "Add.", "problem": {"a": "3", "b": "4"}, "response": "The answer is 7."}]
    new = [{"question": "Please add.", "problem": json.dumps({"b": 4, "a": 3}), "response": "The answer is 8."}]
    assert "Worse: 1 problem" in diff(old, new).out


def test_a_generated_problem_pairs_though_its_prompt_quotes_the_model(diff):
    old, new = (
        [each | {"id": "t-1", "instance": "t", "question": f"You wrote {said}."} for each in run_of("+")]
        for said in "ab"
    )
    assert "1 problem paired" in diff(old, new).out


def test_reworded_prompts_pair_only_by_request(diff):
    old = [each | {"id": index} for index, each in enumerate(run_of("+ +"))]
    new = [each | {"question": "Think. " + each["question"]} for each in old]
    refused = diff(old, new, "--allow-missing")
    assert (refused.status, "add --by id" in refused.out) == (1, True)
    assert diff(old, new, "--by", "id").status == 0


def test_a_changed_gold_is_pointed_out(diff):
    assert "gold answer differs" in diff("+", run_of("+", answer="1")).out
    assert "gold answer differs" not in diff("+", run_of("+", answer="15")).out


@pytest.mark.parametrize(
    ("records", "options", "advice"),
    [
        (run_of("+", answer=None), "", "has a gold answer"),
        (run_of("+", answer="15"), "--metric verified", "try --metric consistent"),
        (run_of("+", question=None), "", "cannot be paired by its row number"),
        (run_of("+"), "--by id", "cannot be paired by its row number"),
        ([], "", "cannot be compared"),
        (run_of("+"), "--max-drop 1", "could mean 1% or 100%"),
        (run_of("+"), "--metric bleu", "is not one of em"),
    ],
)
def test_it_never_passes_on_nothing(diff, records, options, advice):
    result = diff(records, records, *options.split())
    assert (result.status, advice in result.err) == (2, True)


def test_a_problems_text_stays_text(diff):
    question = "[red]\x1b[2J\ud800 1"
    assert r"[red]\x1b[2J\ud800" in diff(run_of("+", question=question), run_of("-", question=question)).out

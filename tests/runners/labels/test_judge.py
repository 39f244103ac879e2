"""`quus judge`: labels in the forms that people have, joined to audits and counted."""

import json
import re
import shlex

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from manual import read

QUESTION = "Al has 6 bags of 4 nuts and eats 9. How many are left?"
STEPS = {
    "sound": ["6 * 4 = 24", "24 - 9 = 15", "The answer is 15."],
    "slipped": ["6 * 4 = 24", "24 - 9 = 13", "The answer is 13."],
    "misread": ["6 + 4 = 10", "10 + 9 = 19", "The answer is 19."],
}


def record(name, **more):
    answer = "6*4 = 24\n24-9 = 15\n#### 15"
    return {"id": name, "question": QUESTION, "answer": answer, "response": "\n".join(STEPS[name]), **more}


def judge(shell, labels, *options, records=None, name="labels.jsonl"):
    shell.run("audit", shell.write("in.jsonl", json_lines(*(records or map(record, STEPS)))), "-o", "audits.jsonl")
    files = [shell.write(name, labels if isinstance(labels, str) else json_lines(*labels))] if labels else []
    result = shell.run("judge", "audits.jsonl", *files, "-o", "-", *options)
    return result, json.loads(result.out or "null")


def counts(report):
    return {standing: tuple(each.values()) for standing, each in report["steps"].items() if any(each.values())}


def prm800k(name, *ratings):
    rated = zip(STEPS[name], ratings, strict=False)
    steps = [{"completions": [{"text": text, "rating": rating}], "chosen_completion": 0} for text, rating in rated]
    steps[-1] |= {"chosen_completion": None, "human_completion": None}
    return {"question": {"problem": QUESTION}, "label": {"steps": steps}}


# Each rejects the sound response's second step, and accepts the slip but not its answer.
@pytest.mark.parametrize(
    ("field", "sound", "slipped", "options"),
    [
        ("label", 1, 2, []),
        ("First Error", "1.00E+00", 2.0, []),
        ("labels", [True, False], [True, True, False], []),
        ("labels", [1, 0, None], [1, 1, 0], []),
        ("labels", [1, -1], [1, 1, -1], []),
        ("step_labels", ["+", "-"], ["Correct", "correct", "incorrect"], []),
        ("ratings", [0, -1], [1, 0, -1], []),
        ("votes", [0, -1], [1, 0, -1], ["--label-field", "votes", "--ratings"]),
        ("scores", [0.5, 0.49], [1, 0.9, 0], []),
        ("rewards", [3.5, -2], [-1, 0.2, -1.5], ["--threshold", "-1"]),
    ],
)
def test_every_form_of_label_gives_the_same_counts(shell, field, sound, slipped, options):
    labels = [{"id": "slipped", field: slipped}, {"id": "sound", field: sound}]
    own = [record("sound", **{field: sound}), record("slipped", **{field: slipped})]
    for result, report in (judge(shell, labels, *options), judge(shell, None, *options, records=own)):
        assert result.status == 0
        assert counts(report) == {"right": (2, 1), "false": (1, 0), "unknown": (0, 1)}
        assert (report["agreement"], report["decided"]) == (0.5, 4)
        assert [(each["id"], each["step"]) for each in report["conflicts"]] == [("sound", 1), ("slipped", 1)]


@pytest.mark.parametrize(
    "table",
    [
        "id,label\nsound,1\nslipped,2\n",
        '\ufeffMy labels\r\nID;Labels\r\n\r\nsound;[True, False]\r\nslipped;"1;1;0"\r\n',
        "id\tlabels\nsound\t['+', '-']\nslipped\t+ + -\n",
        'id,scores\nsound,"[0.9, 1e-3]"\nslipped,0.9 .8 0.1\n',
    ],
)
def test_labels_in_a_table(shell, table):
    assert counts(judge(shell, table, name="labels.csv")[1]) == {"right": (2, 1), "false": (1, 0), "unknown": (0, 1)}


def test_rows_with_no_id_are_found_by_their_question_and_steps(shell):
    trl = {"prompt": QUESTION, "completions": STEPS["sound"], "labels": [True] * 3}
    _, report = judge(shell, [prm800k("slipped", 0, -1), trl])
    assert counts(report) == {"right": (4, 0), "false": (0, 1)}
    assert (report["left_out"], report["responses"]["same_first_error"]) == ({"no_labels": 1}, 2)


def test_the_evaluator_s_own_steps_are_the_ones_compared(shell):
    steps = ["\n".join(STEPS["slipped"][:2]), STEPS["slipped"][2]]
    _, report = judge(shell, [{"id": "slipped", "steps": steps, "label": 0}])
    assert (counts(report), report["responses"]["split"]) == ({"false": (0, 1)}, 0)


def test_to_reject_a_true_step_is_no_conflict(shell):
    result, report = judge(shell, [{"id": "misread", "label": 1}])
    assert (counts(report), report["agreement"], report["conflicts"]) == ({"true": (1, 1)}, None, [])
    assert "decided: n/a" in result.err


def test_to_accept_an_error_of_method_is_a_conflict(shell):
    added = record("sound", response="6 * 4 = 24\n24 + 9 = 33\nThe answer is 33.")
    result, report = judge(shell, [{"id": "sound", "label": -1}], records=[added])
    assert counts(report) == {"right": (1, 0), "astray": (1, 0), "unknown": (1, 0)}
    assert "it leaves the reference: the operation is the wrong one (high confidence)" in result.err


def test_a_conflict_comes_with_the_evidence(shell):
    records = [record("slipped", id="\x1b[2J"), record("sound")]
    judge(shell, [{"id": "\x1b[2J", "label": -1}, {"id": "sound", "label": 0}], records=records)
    out = shell.run("judge", "audits.jsonl", "labels.jsonl", "--limit", "1").out
    assert "Agreement on the steps that quus decided: 33.3% (1 of 3)" in out
    assert "2 conflicts, of which the first 1 follow" in out
    assert out.endswith(
        "\\x1b[2J, step 1: the judge accepts it (label: -1), but a claim in it is false\n"
        "  | 24 - 9 = 13\n"
        "  = refuted [arithmetic]: 24 - 9 = 13; expected 15; found 13\n"
    )


def test_what_does_not_join_or_align_is_counted(shell):
    records = [record("sound", id=number) for number in range(7)] + [record("slipped", id=6)]
    labels = [
        {"id": "0", "labels": [True] * 3},
        {"id": 1, "labels": [True] * 2},
        {"id": 2, "label": 3},
        {"id": 3, "label": 0, "steps": ["Something else."]},
        {"id": 4, "label": 0},
        {"id": 4, "label": 1},
        {"id": 5, "labels": ["perhaps"]},
        {"id": 6, "label": -1},
        {"id": 99, "label": -1},
    ]
    result, report = judge(shell, labels, records=records)
    assert (result.status, report["responses"]["compared"], report["decided"]) == (2, 1, 3)
    assert "labels.jsonl:7: a step's label is" in result.err
    expected = {"misaligned": 2, "steps_not_found": 1, "ambiguous": 3, "no_labels": 1, "no_response": 3}
    assert report["left_out"] == expected


def test_a_log_s_scores_for_the_whole_response_are_no_step_labels(shell):
    records = [record("sound", label=-1, scores={"match": {"value": "C"}})]
    assert counts(judge(shell, None, records=records)[1]) == {"right": (3, 0)}


def test_models_that_share_an_id_are_told_apart(shell):
    records = [record("sound", id=1, model="a"), record("slipped", id=1, model="b")]
    labels = [{"id": 1, "generator": "b", "label": 1}, {"id": 1, "generator": "a", "label": -1}]
    assert counts(judge(shell, labels, records=records)[1]) == {"right": (4, 0), "false": (0, 1)}


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "has no step labels; name a file"),
        ([{"id": "sound", "verdicts": [1]}], "Its fields are: id, verdicts"),
        ([{"id": "sound", "label": 1, "scores": [1]}], "say which, as in --label-field label"),
        ([{"id": "sound", "labels": [1, 0]}, {"id": "x", "labels": [-1]}], "labels.jsonl:2: the labels have both"),
        ([{"id": "sound", "scores": [2.5]}], "--threshold"),
        ([{"id": "sound", "label": True}], "the first wrong step from 0"),
        ([{"id": "sound", "label": {"steps": [3]}}], "PRM800K"),
        ([{"id": "sound", "step": 0, "label": 1}], "a row for each response"),
        ([{"id": "other", "label": 1}], "no response could be compared"),
    ],
)
def test_labels_that_cannot_be_used_are_explained(shell, labels, message):
    result, report = judge(shell, labels)
    assert (result.status, report) == (2, None)
    assert message in result.err


def test_the_manual_s_example_runs(shell):
    page = read("guide/labels-and-rewards.md")
    for name, content in re.findall(r"`(\w+\.jsonl)`:\s*```json\n(.*?)```", page, re.DOTALL):
        shell.write(name, content)
    command, printed = re.search(r"```\n\$ (quus judge .*?)\n(.*?)```", page, re.DOTALL).groups()
    assert shell.run(*shlex.split(command)[1:]).out.split() == printed.split()

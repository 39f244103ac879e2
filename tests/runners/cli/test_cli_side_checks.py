"""A false step that the answer rests on is told from one in a side check."""

import json
import re
import shlex

from command_line import SOUND, json_lines, record, shell_fixture  # noqa: F401

USED = "3 + 4 = 8. 8 - 1 = 7. The answer is 7."
ASIDE = "3 + 4 = 7. The answer is 7. Also, 12 * 12 = 145."
RECORDS = json_lines(
    record(USED, id="used", model="a"),
    record(ASIDE, id="aside", model="b"),
    record(f"{USED} Also, 12 * 12 = 145.", id="both", model="b"),
    record(SOUND, id="sound", model="b"),
)


def shown(result):
    return re.findall(r"^== (\w+)", result.out, re.MULTILINE)


def test_the_summary_splits_them_and_its_hint_lists_the_ones_that_matter(shell):
    lines = shell.run("audit", shell.write("in.jsonl", RECORDS)).out.splitlines()
    assert "False step: 2 where the answer rests on it, 1 in a side check" in lines
    assert "  a: 1 where the answer rests on it, 0 in a side check" in lines
    assert lines[-2] == "In 2 of them, the answer rests on it. To see those:"
    assert shown(shell.run(*shlex.split(lines[-1])[1:])) == ["used", "both"]
    assert shown(shell.run("show", "in.jsonl", "--false-step", "unused")) == ["aside"]


def test_the_hint_says_so_if_all_are_in_side_checks(shell):
    assert "1 right answer has a false step, in a side check." in shell.audit(json_lines(record(ASIDE))).err


def test_an_old_audit_matches_neither_filter_and_show_says_why(shell):
    audits = [json.loads(line) for line in shell.audit(RECORDS).out.splitlines()]
    for step in (step for each in audits for step in each["steps"]):
        del step["used"]
    for use in ("used", "unused"):
        result = shell.run("show", shell.write("old.jsonl", json_lines(*audits)), "--false-step", use)
        assert (shown(result), "Left out 3 audits with a false step" in result.err) == ([], True)


def test_diff_counts_each_kind_and_marks_a_side_check(shell):
    for name, responses in (("old", (SOUND, SOUND)), ("new", (USED, ASIDE))):
        shell.write(name, json_lines(*(record(each, question=f"Q{at}") for at, each in enumerate(responses))))
    lines = shell.run("diff", "old", "new", "--metric", "unrefuted").out.splitlines()
    assert {"  old: none", "  new: 1 where the answer rests on it, 1 in a side check"} <= set(lines)
    assert ["(side check)" in line for line in lines if "-> false_step" in line] == [False, True]

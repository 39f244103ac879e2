"""`quus audit --fail-under`."""

from pathlib import Path

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401

WORKED = "3 + 4 = 7\n#### 7"
# Each metric counts one more of these.
RUN = [record(answer=WORKED), record(), record("The answer is 7."), record(FLAWED), record(WRONG)]


def gate(shell, records, *options):
    return shell.run("audit", shell.write("in.jsonl", json_lines(*records)), "--fail-under", *options)


@pytest.mark.parametrize(("metric", "rate"), [("em", 80), ("unrefuted", 60), ("Consistent", 40), ("verified-em", 20)])
def test_each_metric_passes_at_its_rate_and_no_higher(shell, metric, rate):
    assert gate(shell, RUN, f"{rate}%", "--metric", metric).status == 0
    failed = gate(shell, RUN, f"{rate}.001%", "--metric", metric, "-o", "audits.jsonl")
    assert (failed.status, failed.out.endswith(f"is under {rate}.001%.\n")) == (1, True)
    assert len(Path("audits.jsonl").read_text().splitlines()) == 5


@pytest.mark.parametrize(
    ("typed", "read"), [("0.8", "80%"), ("80", "80%"), ("80 %", "80%"), ("0.8%", "0.8%"), ("1", "100%")]
)
def test_the_threshold_is_printed_as_it_was_read(shell, typed, read):
    assert gate(shell, [record()], typed).out.endswith(f"PASS: EM 100.0% (1 of 1) is at least {read}.\n")


@pytest.mark.parametrize("typed", ["101", "nan", "0,8", "1e9", ""])
def test_what_is_no_share_is_refused(shell, typed):
    assert "such as 80% or 0.8" in gate(shell, RUN, typed).err


def test_a_record_with_no_gold_counts_as_wrong(shell):
    records = [record()] + [record(answer=None)] * 9
    failed = gate(shell, records, "90%")
    assert failed.status == 1
    assert "FAIL: EM 10.0% (1 of 10) is under 90%, counting as wrong 9 records with no gold answer." in failed.out
    assert gate(shell, records, "10%").status == 0


def test_each_model_has_to_pass(shell):
    result = gate(shell, [record(model="a")] * 9 + [record(WRONG, model="b")], "50%")
    assert (result.status, "FAIL: b: EM 0.0%" in result.out, "PASS" in result.out) == (1, True, False)


@pytest.mark.parametrize(
    ("records", "options", "advice"),
    [
        ([record(answer=None)], [], "no record has a gold answer"),
        ([record(), record(answer=None, model="b")], [], "b: --fail-under has nothing to measure"),
        ([record(None)], [], "no record is usable"),
        ([record()], ["--metric", "verified"], "try --metric consistent"),
        ([record(), record(None)], [], "FAIL: the rate leaves out 1 invalid record"),
    ],
)
def test_it_never_passes_on_nothing(shell, records, options, advice):
    result = gate(shell, records, "0", *options)
    assert (result.status, advice in result.out + result.err, "PASS" in result.out) == (2, True, False)


def test_wrong_answers_to_problems_with_a_reference_are_0_and_not_n_a(shell):
    result = gate(shell, [record(WRONG, answer=WORKED)], "1%", "--metric", "verified")
    assert (result.status, "n/a" in result.out) == (1, False)


def test_a_metric_alone_is_no_gate(shell):
    result = shell.run("audit", shell.write("in.jsonl", json_lines(record(SOUND))), "--metric", "verified")
    assert (result.status, "add a threshold" in result.err) == (2, True)

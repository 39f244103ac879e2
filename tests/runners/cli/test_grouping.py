"""Data sets are counted apart, wherever their names come from, and `--by` groups by any field."""

import csv
import io
import json
import os
import re
from pathlib import Path

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from servers import scripted_server


def summary_rates(text):
    """EM by group, from the first table."""
    table = text.split("Final answers")[1].split("\n\n")[0]
    return dict(re.findall(r"^  (\S.*?) +\d+ +([\d.]+)%", table, re.MULTILINE))


def report_rates(shell, *arguments):
    assert shell.run("report", *arguments, "-o", "em.csv").status == 0
    rows = csv.DictReader(io.StringIO(Path("em.csv").read_text()))
    return {row["task"]: f"{float(row['EM']):.1f}" for row in rows if row["task"] != "all tasks"}


def two_sets(shell, field):
    if field is None:
        return [shell.write("gsm8k.jsonl", json_lines(record())), shell.write("MATH.jsonl", json_lines(record(WRONG)))]
    return [shell.write("in.jsonl", json_lines(record(**{field: "gsm8k"}), record(WRONG, **{field: "MATH"})))]


@pytest.mark.parametrize("field", [None, "dataset", "Data Set", "data_source", "benchmark", "task"])
def test_data_sets_stay_apart_in_every_command(shell, field):
    expected = {"gsm8k": "100.0", "MATH": "0.0"}
    paths = list(map(os.path.abspath, two_sets(shell, field)))
    first = shell.run("audit", *paths, "-o", "a.jsonl")
    assert (first.status, summary_rates(first.out), "model, data set" in first.out) == (0, expected, True)
    assert summary_rates(shell.run("audit", "a.jsonl", "-o", "b.jsonl").out) == expected
    assert Path("a.jsonl").read_text() == Path("b.jsonl").read_text()
    assert os.getcwd() not in Path("a.jsonl").read_text()
    assert report_rates(shell, *paths) == report_rates(shell, "b.jsonl") == expected
    assert re.findall(r"^== \S+ \((.*)\)", shell.run("show", "b.jsonl").out, re.MULTILINE) == ["gsm8k", "MATH"]


def test_figures_scores_and_agreement_are_by_data_set(shell):
    records = [record(FLAWED, dataset=name, correct=True, label=0, steps=[FLAWED]) for name in ("gsm8k", "svamp")]
    assert "svamp: correct" in shell.audit(json_lines(*records)).err
    assert "svamp: steps 100.0% (1 of 1)" in shell.run("judge", "in.jsonl").out
    shell.run("report", "in.jsonl", "--files", "paper")
    assert all(
        "svamp" in Path("paper", name).read_text() for name in ("em.svg", "errors.svg", "errors.md", "causes.md")
    )


def test_spellings_of_one_name_are_one_group(shell):
    records = [record(dataset="gsm8k", model="m"), record(WRONG, dataset="GSM8K ", model="M"), record(model="m")]
    assert summary_rates(shell.audit(json_lines(*records)).err) == {"gsm8k": "50.0", "in": "100.0"}
    assert report_rates(shell, "in.jsonl") == {"gsm8k": "50.0", "in": "100.0"}


def test_math_beside_other_data_sets_is_one(shell):
    result = shell.audit(json_lines(record(task="math"), record(WRONG, task="gsm8k")))
    assert summary_rates(result.err) == {"math": "100.0", "gsm8k": "0.0"}


def test_a_task_that_is_no_name_or_is_misspelt_is_no_data_set(shell):
    records = [record(task="Solve the problem."), record(task=3), record(task="additon", problem={"a": 3, "b": 4})]
    result = shell.audit(json_lines(*records))
    assert result.column("reason") == ["no_reference", "no_reference", "unknown_task"]
    assert "(data set: in)" in result.err


def test_files_of_one_name_are_told_apart_and_shards_are_not(shell):
    for folder in "ab":
        os.mkdir(folder)
    names = ["a/run.jsonl", "b/run.jsonl", "gsm-00000-of-00002.jsonl", "gsm-00001-of-00002.jsonl"]
    for name, response in zip(names, [SOUND, WRONG] * 2, strict=True):
        shell.write(name, json_lines(record(response)))
    assert summary_rates(shell.run("audit", *names).out) == {"a/run": "100.0", "b/run": "0.0", "gsm": "50.0"}


def test_audits_that_name_no_data_set_are_grouped_by_their_own_files(shell):
    for path in two_sets(shell, None):
        (audit,) = map(json.loads, shell.run("audit", path, "-o", "-").out.splitlines())
        shell.write(path, json_lines(audit | {"extra": {}}))
    assert report_rates(shell, "gsm8k.jsonl", "MATH.jsonl") == {"gsm8k": "100.0", "MATH": "0.0"}


def test_a_run_keeps_its_problems_data_set(shell):
    shell.write("svamp.jsonl", json_lines(record(None), record(None, task="gsm8k", answer=8)))
    with scripted_server(lambda prompt: SOUND) as server:
        result = shell.run("run", "svamp.jsonl", "--model", "m", "--base-url", server.url, "-o", "out.jsonl")
    assert summary_rates(result.out) == report_rates(shell, "out.jsonl") == {"svamp": "100.0", "gsm8k": "0.0"}


def test_a_run_that_began_with_no_data_set_stays_one(shell):
    shell.write("svamp.jsonl", json_lines(record(None), record(None, answer=8)))
    with scripted_server(lambda prompt: SOUND) as server:
        command = ("run", "svamp.jsonl", "--model", "m", "--base-url", server.url, "-o", "out.jsonl")
        shell.run(*command, "--limit", "1")
        shell.write("out.jsonl", Path("out.jsonl").read_text().replace('"input_file": "svamp", ', ""))
        shell.run(*command)
    assert report_rates(shell, "out.jsonl") == {"out": "50.0"}


def test_runs_in_files_of_different_names_are_still_paired(shell):
    assert "1 problem paired" in shell.run("diff", *two_sets(shell, None)).out


LEVELS = [record(level=1, doc={"topic": "sums"}), record(WRONG, Level=2, doc={"topic": "sums"}), record(task="aime")]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (["level"], {"level 1": "100.0", "level 2": "0.0", "(no level)": "100.0"}),
        (["doc.topic"], {"sums": "50.0", "(no doc.topic)": "100.0"}),
        (["dataset", "topic"], {"in, sums": "50.0", "aime, (no topic)": "100.0"}),
        (["task"], {"math": "50.0", "aime": "100.0"}),
    ],
)
def test_by_groups_by_any_field(shell, fields, expected):
    options = [word for field in fields for word in ("--by", field)]
    assert summary_rates(shell.audit(json_lines(*LEVELS), *options).err) == expected
    assert report_rates(shell, "in.jsonl", *options) == expected


@pytest.mark.parametrize("command", ["audit", "report"])
def test_a_field_that_no_record_has_is_named(shell, command):
    result = shell.run(command, shell.write("in.jsonl", json_lines(*LEVELS)), "--by", "levle")
    assert (result.status, 'no record has a field "levle"' in result.err) == (2, True)

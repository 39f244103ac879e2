"""`quus generate`."""

import gzip
import json
from pathlib import Path

import pytest
from command_line import shell_fixture  # noqa: F401
from quus.generators import generate
from quus.generators.core.registry import GENERATORS, KINDS
from quus.generators.derivations.notations import NOTATIONS
from quus.verifier.formal.rulebook import BUILT_IN

RULE = (
    "Halve N until it is odd.\n\nODD(N):\n    if N % 2 == 1: return N\n    return ODD(N // 2)\n\nStart with ODD(N).\n"
)


def records(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def test_records_are_those_of_the_library(shell):
    written = records(shell.run("generate", "convex-hull", "--size", "3", "--count", "2", "--seed", "7", "--corner"))
    assert written == [generate("convex_hull", 3, seed=7, index=index, corner=True).to_dict() for index in range(2)]
    assert {"id", "task", "question", "problem", "answer", "size", "style", "seed"} <= set(written[0])
    assert "response" not in written[0]


@pytest.mark.parametrize(
    ("text", "sizes"),
    [("3,5,8", [3, 5, 8]), ("2-4", [2, 3, 4]), ("2..4", [2, 3, 4]), ("9, 2-3,3..4,9", [9, 2, 3, 4]), ("1_000", [1000])],
)
def test_sizes_come_as_lists_and_ranges_and_count_is_for_each(shell, text, sizes):
    written = records(shell.run("generate", "addition", "--size", text, "--count", "2"))
    assert [len(record["problem"]["a"]) for record in written] == [size for size in sizes for _ in range(2)]


def test_a_larger_request_contains_a_smaller_one(shell):
    few = records(shell.run("generate", "collinearity", "--size", "4", "--count", "3"))
    more = records(shell.run("generate", "collinearity", "--size", "3-4", "--count", "5"))
    assert more[5:8] == few


def test_styles_share_a_file_with_unique_ids_and_pair_by_instance(shell):
    written = records(shell.run("generate", "addition", "--size", "4", "--count", "2", "--style", "direct,cot,rule"))
    assert len({record["id"] for record in written}) == 6
    assert len({(record["instance"], record["answer"]) for record in written}) == 2


@pytest.mark.parametrize("task", GENERATORS)
def test_worked_records_audit_as_verified(shell, task):
    options = ("--size", "3", "--count", "2", "--worked", "--notation", "plain" if task == "ordering" else "latex")
    assert shell.run("generate", task, *options, "-o", "p.jsonl").err == "Wrote 2 problems to p.jsonl\n"
    audited = shell.run("audit", "p.jsonl", "-o", "-")
    assert audited.column("verdict") == ["verified"] * 2
    assert audited.audits[0]["extra"]["size"] == 3
    assert ("\\boxed" in audited.audits[0]["response"]) == (task != "ordering")


def test_a_gz_name_compresses(shell):
    plain = shell.run("generate", "formula", "--size", "2").out
    shell.run("generate", "formula", "--size", "2", "-o", "p.jsonl.gz")
    assert gzip.decompress(Path("p.jsonl.gz").read_bytes()).decode() == plain


def test_a_rule_file_is_carried_in_each_record_and_never_overwritten(shell):
    request = ("generate", "recursion", "--size", "4", "--rule", shell.write("odd.txt", "\ufeff" + RULE))
    for record in records(shell.run(*request)):
        number = int(record["problem"]["inputs"]["N"])
        assert (record["problem"]["rule"], int(record["answer"])) == (RULE, number // (number & -number))
    assert "refusing to overwrite" in shell.run(*request, "-o", "odd.txt").err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "r.txt has no procedure"),
        (RULE.replace("N // 2", "M // 2"), "r.txt: the rule cannot be read: line 5"),
        (RULE.replace("N % 2 == 1", "N // 0 == 1"), "division by zero"),
        (RULE.encode("utf-16"), "not UTF-8"),
        (RULE * 2000, "too long for a rule"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_rule_file_is_explained(shell, content, message):
    result = shell.run("generate", "recursion", "--size", "3", "--rule", shell.write("r.txt", content))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("addition", "addition needs --size"),
        ("sphere --size 3", "did you mean unit_sphere"),
        ("addition --size three", "not a size, a list or a range"),
        ("addition --size 9-2", "write 2-9"),
        ("addition --size 100,000", "not thousands"),
        ("addition --size 1-999999999999", "from 1 to 100,000"),
        ("addition --size 3 --count 0", "1 or more"),
        ("addition --size 3 --style cot,terse", "one of cot, direct, rule"),
        ("addition --size 3 --notation latex", "--worked"),
        ("addition --size 3 --worked --notation json", "one of plain, unicode, latex, table"),
        ("addition --size 3 --rule quus", "that is for recursion"),
        ("addition --size 3 -o p.csv", "end it in .jsonl"),
        ("addition --size 3 -o missing/p.jsonl", "cannot write"),
        ("addition --size 3 p.jsonl", "unrecognized arguments: p.jsonl"),
        ("recursion --size 3 --rule divide", "neither a file nor one of add"),
        ("recursion --size 3 --rule .", "cannot read ."),
    ],
)
def test_bad_usage_is_refused_before_any_record(shell, arguments, message):
    result = shell.run("generate", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_a_failure_part_way_leaves_an_earlier_file(shell):
    shell.write("p.jsonl", "earlier")
    result = shell.run("generate", "convex_hull", "--size", "2-3", "--corner", "--vertices", "3", "-o", "p.jsonl")
    assert (result.status, Path("p.jsonl").read_text()) == (2, "earlier")


def test_help_names_everything_in_the_table(shell):
    text = shell.run("generate", "--help").out
    for task, generator in GENERATORS.items():
        (line,) = [line for line in text.splitlines() if line.startswith(f"  {task} ")]
        assert generator.unit in line
        assert len(generator.styles) == 1 or line.endswith(", ".join(generator.styles))
        assert all(f"--{option}" in text for option in generator.options)
    assert all(word in text for word in (*KINDS, *NOTATIONS, *BUILT_IN))

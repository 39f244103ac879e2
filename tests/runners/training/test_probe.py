"""Linear probes, and `quus probe`."""

import json
from pathlib import Path

import numpy
import pytest
from command_line import shell_fixture  # noqa: F401
from quus.runners.training.probes import probe
from quus.runners.training.sums import probing_sums
from test_train_command import results, train

SUMS = probing_sums(4, 600, seed=0)
TARGETS = ["a mod 10", "b mod 10", "(a+b) mod 2", "(a+b) mod 5", "(a+b) mod 10", "(a+b) mod 100"]


@pytest.mark.parametrize(
    ("planted", "readable"),
    [
        (lambda a, b: a % 10, ["a mod 10"]),
        (lambda a, b: b % 10, ["b mod 10"]),
        (lambda a, b: (a + b) % 10, ["(a+b) mod 2", "(a+b) mod 5", "(a+b) mod 10"]),
    ],
)
def test_a_probe_reads_what_was_planted_and_nothing_else(planted, readable):
    states = numpy.eye(10)[[planted(int(a), int(b)) for a, b in SUMS]]
    found = probe(states + numpy.random.default_rng(0).normal(0, 0.1, states.shape), SUMS, seed=0)
    assert [name for name, each in found.items() if each["accuracy"] > 95] == readable
    for name, each in found.items():
        assert each["shuffled"] < each["chance"] + 25
        assert name in readable or each["accuracy"] < each["chance"] + 20


def test_a_probe_gets_no_credit_for_what_it_memorised():
    """With more dimensions than sums, noise fits any labels."""
    found = probe(numpy.random.default_rng(0).normal(size=(300, 400)), SUMS[:300], seed=0)
    assert all(each["accuracy"] < each["chance"] + 20 for each in found.values())


def test_folders_are_probed_side_by_side(shell):
    for interface in ("plain", "col"):
        train(shell, interface, folder=interface)
    done = shell.run("probe", "plain", "col", "--count", "250")
    assert done.status == 0
    stored = json.loads(Path("col/probes.json").read_text())
    assert (stored["format"], stored["fitted"], stored["tested"]) == (1, 200, 50)
    assert stored["revision"] == results("col")["revision"]
    assert {name: each["chance"] for name, each in stored["probes"].items()} == dict(
        zip(TARGETS, [10, 10, 50, 20, 10, 1], strict=True)
    )
    rows = [line.split() for line in done.out.splitlines()]
    assert ["col", *(f"{each['accuracy']:.1f}" for each in stored["probes"].values())] in rows
    assert done.out.count("shuffled labels") == 2


def test_what_cannot_be_probed_is_refused(shell):
    train(shell, "plain", "--digits", "1")
    for arguments, message in [
        (["out"], "too few to probe"),
        (["out", "--count", "10"], "--count must be from 250"),
        (["nowhere"], "not a folder that quus train wrote"),
    ]:
        done = shell.run("probe", *arguments)
        assert done.status == 2
        assert message in done.err

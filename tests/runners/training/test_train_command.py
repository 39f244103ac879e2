"""`quus train`, and the commands that take its folder."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import torch
from command_line import QUUS, json_lines, shell_fixture  # noqa: F401
from quus.runners import extras, main
from quus.runners.cli.train_command import INTERFACES
from quus.runners.files.writing import locked
from quus.runners.training import checkpoints, loop
from quus.runners.training.columns import Columns
from quus.runners.training.interface import Written
from quus.runners.training.plain import Plain
from quus.runners.training.spelling import trace_symbols
from safetensors import SafetensorError
from safetensors.torch import load_file
from tiny_models import save_model

BRIEF = ("--digits", "2", "--steps", "6", "--batch-size", "4", "--count", "2")
TINY = (*BRIEF, "--layers", "1", "--width", "16")
STORED = Path(__file__).parents[2] / "data" / "trained-format-1"


def train(shell, interface="abacus", *options, folder="out"):
    return shell.run("train", interface, "-o", folder, *(BRIEF if "--backbone" in options else TINY), *options)


def results(folder="out"):
    return json.loads(Path(folder, "results.json").read_text())


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def contents(folder="out"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def before_step(monkeypatch, number, act):
    take_step = loop.take_step

    def taking(network, optimisers, settings, step):
        if step + 1 == number:
            monkeypatch.setattr(loop, "take_step", take_step)
            act()
        return take_step(network, optimisers, settings, step)

    monkeypatch.setattr(loop, "take_step", taking)


def raising(error):
    def act(*unused):
        raise error

    return act


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "out"
    assert main(["train", "abacus", "-o", str(folder), *TINY]) == 0
    return folder


@pytest.fixture
def out(tiny, shell, capfd):
    capfd.readouterr()
    return shutil.copytree(tiny, Path("out"))


@pytest.mark.parametrize("interface", INTERFACES)
def test_each_interface_trains_and_is_tested_at_each_length(shell, interface):
    done = train(shell, interface)
    assert done.status == 0
    assert "step 6 of 6, loss" in done.err
    assert ("verified" in done.out) == (interface == "trace")
    assert set(contents()) == {"training.json", "checkpoint.safetensors", "audits.jsonl", "results.json"}
    assert {name: tally["sums"] for name, tally in results()["by_operand_length"].items()} == dict.fromkeys("123456", 2)
    assert {audit["task"] for audit in lines("out/audits.jsonl")} == {
        "recursion" if interface == "trace" else "addition"
    }
    assert not any(name.startswith("optimiser") for name in load_file("out/checkpoint.safetensors"))


def test_the_rates_are_those_of_the_responses_and_the_report_has_them(shell, monkeypatch):
    """This stand-in adds up to three digits, but shows its states only up to two."""

    def write(self, sums, limit, choose):
        texts = (
            {1: "".join(trace_symbols(each)), 2: "".join(trace_symbols(each)), 3: str(each.total)} for each in sums
        )
        return [Written(text.get(each.length, "0"), 1, True) for text, each in zip(texts, sums, strict=True)]

    monkeypatch.setattr(Plain, "write", write)
    assert train(shell, "trace", "--count", "4").status == 0
    assert [results()[name] for name in ("format", "id", "near", "far")] == [1, 100, 50, 0]
    assert [tally["verified"] for tally in results()["by_range"].values()] == [100, 0, 0]
    answers = [audit["answer"] for audit in lines("out/audits.jsonl")]
    assert results()["by_answer_length"]["4"]["sums"] == sum(len(each) == 4 for each in answers)

    assert shell.run("report", "out/audits.jsonl", "--files", "paper").status == 0
    header, row = (line.split(",") for line in Path("paper/training-ranges.csv").read_text().splitlines())
    assert [float(row[header.index(name)]) for name in ("ID", "near-OOD", "far-OOD")] == [100, 50, 0]
    for axis in ("operand", "answer"):
        assert "digits past" in Path(f"paper/training-by-{axis}-length.svg").read_text()


def test_the_seed_decides_the_weights_and_not_the_test(shell, out):
    train(shell, folder="again")
    train(shell, "abacus", "--seed", "1", folder="other")
    assert results()["revision"] == results("again")["revision"] != results("other")["revision"]
    assert [each["problem"] for each in lines("out/audits.jsonl")] == [
        each["problem"] for each in lines("other/audits.jsonl")
    ]


@pytest.mark.parametrize(
    ("interface", "number", "status"), [("abacus", signal.SIGINT, 130), ("col", signal.SIGTERM, 143)]
)
def test_an_interrupted_training_ends_with_the_same_weights(shell, monkeypatch, interface, number, status):
    train(shell, interface, folder="whole")
    before_step(monkeypatch, 3, lambda: signal.raise_signal(number))
    stopped = train(shell, interface)
    assert stopped.status == status
    assert "out has 3 of 6 steps; the same command goes on" in stopped.err
    assert "has had 3 of its 6 steps" in shell.run("hunt", "addition", "--model", "out", "--budget", "10").err
    assert "from step 3" in train(shell, interface).err
    assert results()["revision"] == results("whole")["revision"]


def test_a_second_ctrl_c_does_not_wait_or_save_half_a_step(shell, monkeypatch):
    before_step(monkeypatch, 3, lambda: [signal.raise_signal(signal.SIGINT) for _ in range(2)])
    assert train(shell).status == 130
    assert set(contents()) == {"training.json"}


def test_a_killed_training_goes_on_from_its_last_checkpoint(shell, tiny):
    script = (
        "import os, sys\nfrom quus.runners import main\nfrom quus.runners.training import checkpoints, loop\n"
        "loop.SAVE_SECONDS = loop._SAVE_COST = 0\nsaves, replace = [], checkpoints.replace_whole\n"
        "def dying(*given):\n    saves.append(1)\n    os.kill(os.getpid(), 9) if len(saves) == 3 else replace(*given)\n"
        "checkpoints.replace_whole = dying\nmain(sys.argv[1:])"
    )
    killed = subprocess.run([QUUS[0], "-c", script, "train", "abacus", "-o", "out", *TINY], capture_output=True)
    assert killed.returncode == -signal.SIGKILL
    assert "from step 2" in train(shell).err
    assert results()["revision"] == results(tiny)["revision"]
    assert set(contents()) == set(contents(tiny))


def test_a_full_disk_keeps_the_last_checkpoint(shell, monkeypatch, tiny):
    save_file = checkpoints.save_file
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0)
    monkeypatch.setattr(loop, "_SAVE_COST", 0)
    full = raising(SafetensorError("No space left on device"))
    before_step(monkeypatch, 3, lambda: monkeypatch.setattr(checkpoints, "save_file", full))
    stopped = train(shell)
    assert stopped.status == 2
    assert "out has 2 of 6 steps" in stopped.err
    assert "cannot write out/checkpoint.safetensors: No space left" in stopped.err
    monkeypatch.setattr(checkpoints, "save_file", save_file)
    assert train(shell).status == 0
    assert results()["revision"] == results(tiny)["revision"]


def test_after_too_large_a_batch_the_folder_takes_a_smaller_one(shell, monkeypatch):
    before_step(monkeypatch, 1, lambda: torch.empty(2**60, dtype=torch.uint8))
    assert "out of memory; start again with a smaller --batch-size" in train(shell).err
    assert train(shell, "abacus", "--batch-size", "2").status == 0


def test_a_loss_that_is_not_a_number_ends_the_training(shell, monkeypatch):
    loss = Columns.loss
    monkeypatch.setattr(Columns, "loss", lambda *given: loss(*given) * float("nan"))
    assert "diverged at step 1" in train(shell, "col").err
    assert set(contents()) == {"training.json"}


def test_a_finished_folder_is_only_tested_again(shell, out):
    before = contents()
    assert "has had its 6 steps" in train(shell, "abacus", "--count", "3").err
    assert contents()["checkpoint.safetensors"] == before["checkpoint.safetensors"]
    assert results()["by_range"]["far"]["sums"] == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [(("plain",), "the interface was abacus, not plain"), (("abacus", "--steps", "7"), "--steps was 6, not 7")],
)
def test_other_settings_are_refused(shell, out, options, message):
    before, done = contents(), train(shell, *options)
    assert (done.status, contents()) == (2, before)
    assert message in done.err


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("checkpoint.safetensors", lambda data: data[:-9], "checkpoint.safetensors is damaged"),
        ("checkpoint.safetensors", lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checkpoint.safetensors is damaged"),
        ("checkpoint.safetensors", lambda data: b"", "checkpoint.safetensors is damaged"),
        ("training.json", lambda data: data[:20], "training.json is damaged"),
        ("training.json", lambda data: b"[1]", "quus train did not write it"),
        ("training.json", lambda data: data.replace(b'"digits": 2', b'"digits": "2"'), "is damaged: --digits"),
        ("training.json", lambda data: data.replace(b'"format": 1', b'"format": 2'), "needs a later release"),
    ],
)
def test_a_damaged_folder_is_named_and_left_alone(shell, out, name, damage, message):
    (out / name).write_bytes(damage((out / name).read_bytes()))
    before = contents()
    for done in (train(shell), shell.run("probe", "out"), shell.run("hunt", "addition", "--model", "out")):
        assert done.status == 2
        assert message in done.err
    assert contents() == before


def test_a_checkpoint_of_other_settings_is_refused(shell, out):
    train(shell, "col", folder="other")
    shutil.copy("other/checkpoint.safetensors", out)
    assert "does not fit the settings" in train(shell).err


def test_force_replaces_a_training_with_other_settings_and_nothing_else(shell, out):
    shell.write("out/notes.txt", "mine")
    before = contents()
    assert "add --force" in train(shell, "plain").err
    assert train(shell, "plain", "--backbone", "./absent", "--force").status == 2
    assert contents() == before
    assert train(shell, "plain", "--force").status == 0
    assert (results()["settings"]["interface"], contents()["notes.txt"]) == ("plain", b"mine")
    assert "has had its 6 steps" in train(shell, "plain", "--force").err


def test_a_foreign_folder_a_file_and_a_folder_in_use_are_refused(shell, out):
    Path("mine").mkdir()
    shell.write("mine/results.json", "mine")
    assert "holds results.json and no training.json" in train(shell, folder="mine").err
    assert "is not a folder" in train(shell, folder="mine/results.json").err
    assert "cannot make" in train(shell, folder="mine/results.json/deeper").err
    assert contents("mine") == {"results.json": b"mine"}
    with locked("out/checkpoint.safetensors"):
        assert "another run is writing" in train(shell).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("sideways",), "invalid choice"),
        (("plain", "--digits", "0"), "not a whole number"),
        (("plain", "--digits", "101"), "--digits should be less than or equal to 100"),
        (("plain", "--width", "40"), "--width should be a multiple of 16"),
        (("plain", "--learning-rate", "nan"), "--learning-rate should be"),
        (("plain", "--count", "99999"), "--count may be at most 16,666"),
        (("plain", "--places", "9"), "--places is for abacus"),
        (("abacus", "--places", "3"), "need --places 4 or more"),
        (("plain", "--device", "abacus"), "cannot use --device abacus"),
        (("plain", "--backbone", "x", "--layers", "2"), "are for the small backbone"),
        (("plain", "--backbone", "."), "cannot load . as a causal transformers model"),
    ],
)
def test_bad_options_leave_no_folder(shell, options, message):
    done = train(shell, *options)
    assert done.status == 2
    assert message in done.err
    assert not Path("out").exists()


def test_a_missing_extra_is_named(shell, monkeypatch, out):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    for done in (train(shell), shell.run("probe", "out"), shell.run("hunt", "addition", "--model", "out")):
        assert done.status == 2
        assert "pip install '.[models]'" in done.err


@pytest.mark.parametrize(("interface", "kind"), [("abacus", "llama"), ("col", "gpt2")])
def test_a_pretrained_backbone_goes_on_without_its_source(shell, monkeypatch, interface, kind):
    """GPT-2 has dropout, which must also fall as it would have."""
    options = (interface, "--backbone", save_model(Path("source"), kind))
    assert train(shell, *options, folder="whole").status == 0
    first, last = load_file("source/model.safetensors"), load_file("whole/checkpoint.safetensors")
    name = next(name for name in first if "mlp" in name and name.endswith("weight"))
    assert 0 < (first[name] - last[f"backbone.model.{name}"]).abs().max() < 0.01

    before_step(monkeypatch, 3, lambda: signal.raise_signal(signal.SIGINT))
    assert train(shell, *options).status == 130
    shutil.rmtree("source")
    assert train(shell, *options).status == 0
    assert results()["revision"] == results("whole")["revision"]


def test_sums_past_a_backbone_s_context_are_refused_before_training(shell):
    done = train(shell, "trace", "--backbone", save_model(Path("source"), "gpt2", max_position_embeddings=64))
    assert "source takes 64; lower --digits" in done.err
    assert not Path("out").exists()


def test_run_gives_the_responses_of_the_folder_s_own_test(shell, out):
    assert shell.run("run", "out/audits.jsonl", "--model", "out/", "-o", "again.jsonl", "--batch-size", "1").status == 0
    assert [each["response"] for each in lines("again.jsonl")] == [
        each["response"] for each in lines("out/audits.jsonl")
    ]


def test_samples_differ_and_repeat(shell, out):
    shell.write("in.jsonl", json_lines({"question": "12 + 30 =", "answer": "42"}))
    for name, size in (("a.jsonl", "1"), ("b.jsonl", "8")):
        assert (
            shell.run("run", "in.jsonl", "--model", "out", "--samples", "4", "--batch-size", size, "-o", name).status
            == 0
        )
    responses = [each["response"] for each in lines("a.jsonl")]
    assert len(set(responses)) > 1
    assert responses == [each["response"] for each in lines("b.jsonl")]


def test_only_sums_are_answered(shell, out):
    questions = ["What is 1 + 2?", "What is 1 + 2 + 3?", "Is 1 + 2 odd?", "-1 + 2", f"{'1' * 5000} + 1"]
    shell.write("in.jsonl", json_lines(*({"question": each, "answer": "3"} for each in questions)))
    assert shell.run("run", "in.jsonl", "--model", "out", "-o", "a.jsonl").status == 2
    assert [each["verdict"] == "invalid" for each in lines("a.jsonl")] == [False, True, True, True, True]
    assert "takes only a sum" in shell.run("hunt", "recursion", "--rule", "quus", "--model", "out").err
    assert "--system does not go with" in shell.run("hunt", "addition", "--model", "out", "--system", "Add.").err


def test_the_addition_suite_is_answered_in_every_style(shell, out):
    assert (
        shell.run("run", "addition", "--count", "1", "--model", "out", "--max-tokens", "2", "-o", "a.jsonl").status == 0
    )
    assert {each["extra"]["style"] for each in lines("a.jsonl")} == {"direct", "cot", "rule"}


def test_a_folder_of_format_1_still_adds(shell):
    """It was written by the first release with `quus train`, and is never made again."""
    shell.run("generate", "addition", "--size", "3", "--count", "40", "--style", "direct", "-o", "in.jsonl")
    assert shell.run("run", "in.jsonl", "--model", str(STORED), "-o", "a.jsonl").status == 0
    assert sum(each["correct"] for each in lines("a.jsonl")) >= 35
    assert (
        shell.run(
            "hunt", "addition", "--style", "direct", "--model", str(STORED), "--budget", "40", "-o", "h.jsonl"
        ).status
        == 0
    )
    assert {each["correct"] for each in lines("h.jsonl")} == {True, False}

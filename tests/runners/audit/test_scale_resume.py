"""An interrupted audit goes on where it stopped, and only with work that is still right."""

import os
import subprocess
from pathlib import Path

import pytest
from command_line import QUUS, json_lines, record, shell_fixture  # noqa: F401
from quus.runners.audit import cores, fingerprint
from test_scale import sums, wait_for

COMMAND = ("audit", "in.jsonl", "-o", "out.jsonl", "--jobs", "1")
PARTIAL, PROGRESS = Path(".out.jsonl.partial"), Path(".out.jsonl.progress")


class Auditor:
    """Counts the records that are really audited, and presses Ctrl-C when told to."""

    def __init__(self, shell, monkeypatch):
        self._shell, self._audit_batch = shell, cores.audit_batch
        monkeypatch.setattr(cores, "audit_batch", self._counted)

    def run(self, *command, stop_after=None):
        self.audited, self._stop_after = 0, stop_after
        return self._shell.run(*command)

    def interrupt(self, *command):
        result = self.run(*command, stop_after=16)
        assert (result.status, "the same command goes on from there" in result.err) == (130, True)

    def is_as_if_fresh(self, *options):
        return Path("out.jsonl").read_text() == self._shell.run("audit", "in.jsonl", "-o", "-", *options).out

    def _counted(self, work):
        if self._stop_after is not None and self.audited >= self._stop_after:
            raise KeyboardInterrupt
        self.audited += work.records
        return self._audit_batch(work)


@pytest.fixture
def auditor(shell, monkeypatch):
    shell.write("in.jsonl", sums(60))
    return Auditor(shell, monkeypatch)


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_only_the_rest_is_audited_and_all_is_reported(auditor, name):
    command = ("audit", "in.jsonl", "-o", name, "--jobs", "1")
    whole, written = auditor.run(*command), Path(name).read_bytes()
    Path(name).write_text("old")
    auditor.interrupt(*command)
    auditor.interrupt(*command)
    assert Path(name).read_text() == "old"
    resumed = auditor.run(*command)
    note = f"{name}: note: going on after the 32 records that an interrupted audit finished\n"
    assert (auditor.audited, note in resumed.err) == (28, True)
    assert (resumed.status, resumed.out, resumed.err.replace(note, "")) == (whole.status, whole.out, whole.err)
    assert (Path(name).read_bytes(), sorted(os.listdir())) == (written, ["in.jsonl", name])


@pytest.mark.parametrize("change", ["input", "--strict", "--thinking", "--field=model=", "checker"])
def test_nothing_is_reused_after_a_change(auditor, shell, monkeypatch, change):
    auditor.interrupt(*COMMAND)
    options = [change] * change.startswith("--")
    if change == "input":
        shell.write("in.jsonl", sums(59) + json_lines(record()))
    elif change == "checker":
        other = fingerprint.fingerprint() | {"sympy": "0"}
        monkeypatch.setattr(fingerprint, "fingerprint", lambda: other)
    assert "starting again" in auditor.run(*COMMAND, *options).err
    assert auditor.audited == 60
    assert auditor.is_as_if_fresh(*options)


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(auditor, shell):
    auditor.interrupt(*COMMAND)
    before = os.stat("in.jsonl")
    shell.write("in.jsonl", sums(60).replace('"4 + 4 = 7', '"4 + 3 = 7'))
    os.utime("in.jsonl", ns=(before.st_atime_ns, before.st_mtime_ns))
    auditor.run(*COMMAND)
    assert auditor.audited == 56
    assert auditor.is_as_if_fresh()


def test_the_fingerprint_follows_the_checker_s_source(tmp_path, monkeypatch):
    monkeypatch.setattr(fingerprint.grammar, "__path__", [str(tmp_path)])
    seen = []
    for rule in ("sum: term", "sum: terms"):
        (tmp_path / "math.lark").write_text(rule)
        seen.append(fingerprint.fingerprint.__wrapped__())
    assert seen[0] != seen[1]


@pytest.mark.parametrize("file", [PARTIAL, PROGRESS], ids=str)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) * 2 // 3],
        lambda data: data[:-1],
        lambda data: data + b'{"id": "torn',
        lambda data: data[: len(data) // 2].ljust(len(data), b"\0"),
        lambda data: data.replace(b"false_step", b"incomplete"),
        lambda data: b"",
    ],
    ids=["cut", "no last byte", "torn", "zeros", "altered", "empty"],
)
def test_damaged_progress_costs_only_time(auditor, file, damage):
    whole = auditor.run(*COMMAND)
    auditor.interrupt(*COMMAND)
    file.write_bytes(damage(file.read_bytes()))
    assert auditor.run(*COMMAND).out == whole.out
    assert auditor.is_as_if_fresh()


def test_a_command_that_audits_nothing_loses_no_progress(auditor):
    auditor.interrupt(*COMMAND)
    assert auditor.run(*COMMAND, "--field", "response=absent").status == 2
    auditor.run(*COMMAND)
    assert auditor.audited == 44


def test_the_partial_file_is_not_overwritten_while_it_is_read(auditor):
    auditor.interrupt(*COMMAND)
    kept = PARTIAL.read_bytes()
    assert "refusing to overwrite an input" in auditor.run("audit", str(PARTIAL), "-o", "out.jsonl").err
    assert PARTIAL.read_bytes() == kept


def test_a_link_under_the_partial_file_s_name_is_not_followed(auditor, shell):
    PARTIAL.symlink_to(shell.write("precious.txt", "mine"))
    assert (auditor.run(*COMMAND).status, Path("precious.txt").read_text()) == (2, "mine")


def test_a_killed_audit_of_a_pipe_goes_on_and_held_its_output_until_then(shell):
    command, line = [*QUUS, "audit", "-o", "out.jsonl", "--jobs", "1"], json_lines(record()).encode()
    shell.write("out.jsonl", "old")
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        wait_for(lambda: process.stdin.write(line) and PROGRESS.exists() and PROGRESS.read_bytes().count(b"\n") > 3)
        second = shell.run("audit", shell.write("in.jsonl", line * 3), "-o", "out.jsonl")
        process.kill()
    assert (second.status, second.err) == (2, "quus: another run is writing to out.jsonl\n")
    assert Path("out.jsonl").read_text() == "old"
    # This time the pipe ends sooner than the work that was kept.
    done = subprocess.run(command, input=line * 2, capture_output=True)
    assert b"going on after the 2 records" in done.stderr
    assert (
        Path("out.jsonl").read_text()
        == subprocess.run([*QUUS, "audit", "-o", "-"], input=line * 2, capture_output=True).stdout.decode()
    )
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]

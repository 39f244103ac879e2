"""`quus audit` as a process: its arguments, its output file, its streams and its signals."""

import gzip
import os
import pty
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import pytest
from command_line import FLAWED, QUUS, json_lines, parse_lines, record, shell_fixture  # noqa: F401
from quus.verifier.records import Verdict

CONTENT = json_lines(record(), record(FLAWED))


def test_version_is_the_installed_one(shell):
    assert shell.run("--version").out == f"quus {version('quus')} (uncompiled)\n"


def test_help_loads_neither_the_checker_nor_rich():
    done = subprocess.run([sys.executable, "-X", "importtime", *QUUS[1:], "--help"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "quus.runners.cli" in imported
    assert not imported & {"rich", "lark", "sympy", "quus.verifier"}


@pytest.mark.parametrize("verdict", get_args(Verdict))
def test_every_verdict_can_be_selected(shell, verdict):
    assert shell.run("show", shell.write("in.jsonl", CONTENT), "--verdict", verdict).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "COMMAND"),
        ("audit in.jsonl absent.jsonl", "cannot read absent.jsonl: No such file"),
        ("audit in.jsonl --encoding klingon", "is not an encoding"),
        ("audit in.jsonl --encoding absent.csv=cp1252", "there is no file"),
        ("audit in.jsonl --stict", "unrecognized arguments: --stict"),
        ("audit in.jsonl --field output", "is not FIELD=NAME"),
        ("audit in.jsonl --field reply=output", "FIELD one of response"),
        ("audit in.jsonl -o absent/out.jsonl", "cannot write absent/out.jsonl: No such file"),
        ("audit in.jsonl -o .", "Is a directory"),
        ("audit in.jsonl -o out.csv", "JSON Lines"),
        ("audit in.jsonl --jobs 0", "1 or more"),
        ("audit in.jsonl --jobs 1000", "over the limit of 256"),
        ("audit in.jsonl --jobs 2 --cluster 127.0.0.1:1", "not allowed with"),
        ("audit in.jsonl --cluster=", "the address is empty"),
        ("show in.jsonl --limit 0", "1 or more"),
        ("show in.jsonl --verdict false_step", "invalid choice"),
    ],
)
def test_bad_usage_is_refused_before_any_work(shell, arguments, message):
    shell.write("in.jsonl", CONTENT)
    result = shell.run(*arguments.split())
    assert (result.status, result.out, os.listdir()) == (2, "", ["in.jsonl"])
    assert message in result.err


def test_options_reach_the_checker_from_between_files(shell):
    shell.write("in.jsonl", CONTENT)
    result = shell.run("audit", "in.jsonl", "--strict", "in.jsonl", "-o", "-")
    assert [each["options"] for each in result.column("checker")] == [{"thinking": False, "strict": True}] * 4


def test_output_may_be_compressed(shell):
    plain = shell.audit(CONTENT)
    assert shell.run("audit", "in.jsonl", "-o", "out.jsonl.gz").status == 0
    assert gzip.decompress(Path("out.jsonl.gz").read_bytes()).decode() == plain.out


def test_output_is_written_through_a_link_and_keeps_its_mode(shell):
    os.chmod(shell.write("old.jsonl", "old"), 0o640)
    os.symlink("old.jsonl", "link.jsonl")
    shell.run("audit", shell.write("in.jsonl", CONTENT), "-o", "link.jsonl")
    assert len(parse_lines(Path("old.jsonl").read_text())) == 2
    assert (os.path.islink("link.jsonl"), os.stat("old.jsonl").st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize("output", ["in.jsonl", "./in.jsonl", "soft.jsonl", "hard.jsonl"])
def test_an_input_is_never_overwritten(shell, output):
    os.symlink(shell.write("in.jsonl", CONTENT), "soft.jsonl")
    os.link("in.jsonl", "hard.jsonl")
    result = shell.run("audit", "in.jsonl", "-o", output)
    assert (result.status, Path(output).read_text()) == (2, CONTENT)
    assert "refusing to overwrite an input" in result.err


@pytest.mark.parametrize("redirection", ["-o in.jsonl < in.jsonl", "in.jsonl -o - >> in.jsonl"])
def test_a_redirected_input_is_never_overwritten(shell, redirection):
    shell.write("in.jsonl", CONTENT)
    done = subprocess.run(["sh", "-c", f'"$@" audit {redirection}', "sh", *QUUS], capture_output=True, text=True)
    assert (done.returncode, Path("in.jsonl").read_text()) == (2, CONTENT)
    assert "refusing to overwrite an input" in done.stderr


def test_an_earlier_output_survives_a_run_that_audits_nothing(shell):
    result = shell.run("audit", shell.write("in.jsonl", '{"said": 1}'), "-o", shell.write("out.jsonl", "old"))
    assert (result.status, Path("out.jsonl").read_text(), len(os.listdir())) == (2, "old", 2)


def test_a_failed_write_leaves_the_earlier_output(shell):
    shell.write("in.jsonl", CONTENT * 50)
    shell.write("out.jsonl", "old")
    script = 'ulimit -f 8; "$@" audit in.jsonl -o out.jsonl'
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(["sh", "-c", script, "sh", *QUUS], capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (2, "quus: cannot write out.jsonl: File too large")
    assert Path("out.jsonl").read_text() == "old"
    # What is kept ends with a whole record, and is used once there is room.
    kept = len(parse_lines(Path(".out.jsonl.partial").read_text()))
    assert f"going on after the {kept} records" in shell.run("audit", "in.jsonl", "-o", "out.jsonl").err
    assert Path("out.jsonl").read_text() == shell.run("audit", "in.jsonl", "-o", "-").out
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_named(shell):
    result = shell.run("audit", shell.write("in.jsonl", CONTENT), "-o", "/dev/full")
    assert (result.status, result.err) == (2, "quus: cannot write /dev/full: No space left on device\n")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_earlier_output(shell, number):
    shell.write("out.jsonl", "old")
    with subprocess.Popen(
        [*QUUS, "audit", "-o", "out.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A job started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(CONTENT * 5 + "{broken\n")
        process.stdin.flush()
        assert process.stderr.readline().startswith("<stdin>:11:")
        process.send_signal(number)
        assert process.wait() == 128 + number
        assert "Traceback" not in process.stderr.read()
    assert sorted(os.listdir()) == [".out.jsonl.partial", ".out.jsonl.progress", "out.jsonl"]
    assert Path("out.jsonl").read_text() == "old"


@pytest.mark.parametrize(
    ("files", "content"),
    [
        ([], CONTENT.encode()),
        (["-"], gzip.compress(CONTENT.encode())),
        ([], b"response;answer\nIt is 7.;7\nIt is 7.;7\n"),
    ],
    ids=["JSON Lines", "gzip", "CSV"],
)
def test_standard_input_to_standard_output(files, content):
    done = subprocess.run([*QUUS, "audit", *files, "-o", "-"], input=content, capture_output=True)
    assert (done.returncode, [audit["correct"] for audit in parse_lines(done.stdout)]) == (0, [True, True])
    assert done.stderr.startswith(b"2 records, EM 100.0%")


@pytest.mark.parametrize("arguments", [["show"], ["audit"], ["audit", "-o", "-"]])
def test_a_closed_pipe_ends_quietly(shell, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*QUUS, *arguments, shell.write("in.jsonl", CONTENT)], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_progress_is_shown_only_on_a_terminal(shell):
    command = [*QUUS, "audit", shell.write("in.jsonl", CONTENT)]
    assert subprocess.run(command, capture_output=True).stderr == b""
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert b"records" in shown


def test_with_no_file_a_terminal_is_not_waited_on():
    screen, terminal = pty.openpty()
    done = subprocess.run([*QUUS, "audit"], stdin=terminal, capture_output=True, text=True)
    os.close(screen)
    os.close(terminal)
    assert (done.returncode, done.stderr) == (2, "quus: name a file, as in: quus audit responses.jsonl\n")


@pytest.mark.parametrize("command", ["audit", "show"])
def test_an_ascii_terminal_gets_escapes_rather_than_an_error(shell, command):
    shell.write("in.jsonl", json_lines(record(model="modèle")))
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*QUUS, command, "in.jsonl"], capture_output=True, env=environment)
    assert done.returncode == 0
    assert rb"mod\xe8le" in done.stdout

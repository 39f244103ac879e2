"""`quus audit` on several cores: the same bytes, bounded memory, and a clean end whichever process dies."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future
from pathlib import Path

import psutil
import pytest
from command_line import FLAWED, QUUS, json_lines, record, shell_fixture  # noqa: F401
from quus.runners.audit import cores, findings, ordering, processes
from quus.runners.audit.batches import read_batches
from quus.runners.audit.jobs import Options
from quus.runners.display import reporting
from quus.runners.display.reporting import Reporter

# The parent's own audits are slowed, so that a small input gets as far as the workers.
SLOW_PARENT = """
import sys, time
from quus.runners import main
from quus.runners.audit import cores
audit_batch = cores.audit_batch
cores.audit_batch = lambda work: time.sleep(0.15) or audit_batch(work)
sys.exit(main())
"""


def sums(count):
    """Distinct records, among them bad ones of each kind: in the file, to the checker, and too many to list."""
    odd = {
        3: "{broken\n",
        5: json_lines(record(task="chess")),
        7: json_lines(record(None)),
        11: json_lines(record("\ud83d\0 " + FLAWED, model="b", correct=False)),
        13: '{"response": "7", "weight": 0.10, "deep": ' + "[" * 199 + "]" * 199 + "}\n",
    }
    return "".join(odd.get(n % 17) or json_lines(record(f"{n} + 4 = 7. So 7.", model="a")) for n in range(count))


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@pytest.fixture
def submitted(monkeypatch):
    """The batches that go to workers, which take over after the first."""
    batches, start, submit = [], processes.Processes.start, processes.Processes.submit
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(processes.Processes, "start", lambda self: start(self) or self.ready.wait(120))
    monkeypatch.setattr(processes.Processes, "submit", lambda self, batch: batches.append(batch) or submit(self, batch))
    return batches


def test_workers_change_no_byte_of_the_output_the_summary_or_the_messages(shell, submitted):
    shell.write("a.jsonl", sums(400))
    shell.write("empty.jsonl", "")
    shell.write("b.csv", "solution,answer\n3 + 4 = 7,7\n")
    command = ["audit", "a.jsonl", "empty.jsonl", "b.csv", "empty.jsonl", "-o", "out.jsonl.gz", "--jobs"]
    alone, written = shell.run(*command, "1"), Path("out.jsonl.gz").read_bytes()
    assert not submitted
    assert shell.run(*command, "2") == alone
    assert Path("out.jsonl.gz").read_bytes() == written
    assert sum(batch.work.records for batch in submitted) == 400
    # `show` audits one record at a time, with no batches.
    assert alone.err == shell.run("show", *command[1:5]).err
    assert "401 records" in alone.out and "more like this" in alone.err


def test_a_small_input_starts_no_worker(shell):
    command = [sys.executable, "-X", "importtime", *QUUS[1:], "audit", shell.write("in.jsonl", json_lines(record()))]
    imports = subprocess.run([*command, "-o", "out.jsonl", "--jobs", "8"], capture_output=True, text=True).stderr
    assert "audit.cores" in imports
    assert "audit.processes" not in imports and "distributed" not in imports


def test_a_killed_worker_is_replaced(shell, submitted, monkeypatch):
    alone = shell.audit(sums(200), "--jobs", "1")
    others, submit, killed = psutil.Process().children(), processes.Processes.submit, []

    def killing(self, batch):
        future = submit(self, batch)
        if len(submitted) == 20:
            killed.extend(worker.kill() for worker in psutil.Process().children() if worker not in others)
        return future

    monkeypatch.setattr(processes.Processes, "submit", killing)
    assert shell.audit(sums(200), "--jobs", "2") == alone
    assert (len(killed), psutil.Process().children()) == (2, others)


def stand_in(monkeypatch, script):
    """Make each worker run `script` instead."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    monkeypatch.setattr(processes, "_started", lambda: subprocess.Popen([sys.executable, "-Sc", script], **pipes))


def test_records_that_kill_every_worker_end_the_audit(shell, submitted, monkeypatch):
    # It answers once, as a new worker must, and dies in the middle of any other answer.
    stand_in(
        monkeypatch,
        "import os, pickle\n"
        "while request := os.read(0, 1 << 16):\n"
        "    os.write(1, pickle.dumps('x' * 50)[: 30 if b'Job' in request else None])\n"
        "    if b'Job' in request: break",
    )
    result = shell.run("audit", shell.write("in.jsonl", json_lines(record()) * 9), "-o", "out.jsonl", "--jobs", "2")
    assert (result.status, os.path.exists("out.jsonl")) == (2, False)
    assert "3 workers died on the records from in.jsonl:2 on" in result.err


def test_where_no_worker_can_start_the_parent_goes_on_alone(shell, monkeypatch):
    stand_in(monkeypatch, "")
    monkeypatch.setattr(cores, "_SECONDS_ALONE", 0)
    assert shell.audit(sums(100), "--jobs", "2") == shell.audit(sums(100), "--jobs", "1")


@pytest.mark.parametrize(
    ("ending", "status"), [("Ctrl-C", 130), ("kill", 143), ("kill -9", -signal.SIGKILL), ("closed pipe", 141)]
)
def test_no_worker_outlives_the_command(shell, ending, status):
    shell.write("in.jsonl", json_lines(record()) * 20_000)
    with subprocess.Popen(
        [sys.executable, "-c", SLOW_PARENT, "audit", "in.jsonl", "-o", "-", "--jobs", "2"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        process_group=0,
        # A job started in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        for _ in range(300):
            process.stdout.readline()
        workers = psutil.Process(process.pid).children()
        assert len(workers) == 2
        if ending == "closed pipe":
            process.stdout.close()
        elif ending == "Ctrl-C":
            os.killpg(process.pid, signal.SIGINT)
        else:
            process.send_signal(signal.SIGTERM if ending == "kill" else signal.SIGKILL)
        # The workers share standard error, so it closes only when they have ended too.
        errors = process.communicate(timeout=120)[1]
    assert (process.returncode, errors) == (status, b"quus: interrupted\n" if ending == "Ctrl-C" else b"")
    wait_for(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


class StalledWorkers:
    def __init__(self, size):
        self.size = lambda: size
        self.read = 0

    def submit(self, batch):
        self.read += batch.work.records
        return Future()

    def outcome(self, batch, future):
        return None


@pytest.mark.parametrize(("workers", "padding", "most"), [(2, 0, 8 * 64), (100, 300_000, 4)])
def test_reading_stays_close_behind_slow_workers(shell, monkeypatch, workers, padding, most):
    monkeypatch.setattr(ordering, "MAX_READ_AHEAD", 1_000_000)
    shell.write("in.jsonl", json_lines(record(log="x" * padding)) * most * 6)
    stalled, written, ahead = StalledWorkers(workers), 0, []
    for batch, _ in ordering.in_order(read_batches(["in.jsonl"], Options({}), Reporter(), ""), stalled):
        ahead.append(stalled.read - written)
        written += batch.work.records
    assert (written, max(ahead)) == (most * 6, most)


def test_a_model_for_each_record_does_not_grow_the_summary(shell, monkeypatch):
    monkeypatch.setattr(findings, "MAX_ROWS", 3)
    result = shell.audit(json_lines(*(record(model=f"m{n}", scores={f"s{n}": {"value": 1}}) for n in range(10))))
    rows = [line.split()[:2] for line in result.err.splitlines()]
    assert ["m2", "1"] in rows and ["s2", "1"] in rows and "m3" not in result.err and "s3" not in result.err
    assert rows.count(["(others)", "7"]) == 2
    assert result.column("model") == [f"m{n}" for n in range(10)]


def test_a_gate_does_not_judge_models_that_were_counted_together(shell, monkeypatch):
    monkeypatch.setattr(findings, "MAX_ROWS", 3)
    content = json_lines(*(record("7", model=n) for n in range(4)))
    result = shell.run("audit", shell.write("in.jsonl", content), "--fail-under", "50%", "--jobs", "1")
    assert (result.status, "add --field model=" in result.err) == (2, True)


def test_a_fault_for_each_record_does_not_grow_the_reporter(shell, monkeypatch):
    monkeypatch.setattr(reporting, "MAX_MESSAGES", 3)
    result = shell.audit(json_lines(*(record(task=f"addition {n}", problem={}) for n in range(30))))
    assert result.err.count("unknown task") == 3 + reporting.MAX_REPEATS
    assert "in.jsonl: 7 more like this: faults of other kinds" in result.err


@pytest.mark.parametrize(("quota", "expected"), [("max 100000\n", 8), ("250000 100000\n", 3), ("900000 100000\n", 8)])
def test_a_container_s_quota_limits_the_cores(tmp_path, monkeypatch, quota, expected):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(cores, "_CPU_QUOTA", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: range(8), raising=False)
    assert cores.usable_cores() == expected

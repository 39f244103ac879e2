"""`--cluster`, on a real Dask scheduler and workers on 127.0.0.1."""

import json
import os
import shlex
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from command_line import QUUS, shell_fixture  # noqa: F401
from manual import examples
from quus.runners import extras
from quus.runners.audit import cluster
from test_scale import sums, wait_for

LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WITHOUT_QUUS = "sys.modules['quus'] = None"


@contextmanager
def dask(folder, *arguments, setup=""):
    script = f"import sys; {setup or 'pass'}; from dask.__main__ import main; main()"
    command = [sys.executable, "-c", script, *arguments, *LOCAL]
    environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


class Dask:
    def __init__(self, folder, stack):
        self._folder, self._stack = folder, stack
        file = folder / "scheduler.json"
        self.scheduler = stack.enter_context(
            dask(folder, "scheduler", "--port", "0", "--scheduler-file", str(file), setup=WITHOUT_QUUS)
        )
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_workers(self, count, setup=""):
        with cluster.Client(self.address, set_as_default=False) as client:
            before = len(client.nthreads())
            arguments = ("worker", self.address, "--nthreads", "1", "--no-nanny")
            workers = [self._stack.enter_context(dask(self._folder, *arguments, setup=setup)) for _ in range(count)]
            client.wait_for_workers(before + count, timeout=120)
        return workers


@pytest.fixture
def running(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(tmp_path_factory.mktemp("dask"), stack)


def midway(monkeypatch, action):
    """Do `action` once, just after the 30th batch is sent."""
    submit, sent = cluster.Cluster.submit, []

    def counting(self, batch):
        future = submit(self, batch)
        sent.append(batch)
        if len(sent) == 30:
            action()
        return future

    monkeypatch.setattr(cluster.Cluster, "submit", counting)


def test_a_cluster_writes_the_same_bytes_though_a_worker_or_the_scheduler_is_killed(shell, running, monkeypatch):
    shell.write("responses.jsonl", sums(300))
    (example,) = [text.splitlines()[-1] for text in examples("reference/command-line.md", "sh", "--cluster")]
    command = shlex.split(example.replace("tcp://127.0.0.1:8786", running.address))[1:]
    plain = ("audit", "responses.jsonl", "-o", "audits.jsonl", "--jobs", "1")
    alone, written = shell.run(*plain), Path("audits.jsonl").read_bytes()
    os.unlink("audits.jsonl")

    doomed, _ = running.add_workers(2)
    midway(monkeypatch, doomed.kill)
    assert shell.run(*command) == alone
    assert (doomed.poll(), Path("audits.jsonl").read_bytes()) == (-9, written)

    midway(monkeypatch, running.scheduler.kill)
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 3)
    lost = shell.run(*command)
    assert (lost.status, lost.err.splitlines()[-1]) == (2, f"quus: lost the Dask scheduler at {running.address}")
    assert "Traceback" not in lost.err
    assert "going on after" in shell.run(*plain).err
    assert Path("audits.jsonl").read_bytes() == written


def test_a_cluster_needs_workers_with_the_same_quus(shell, running, monkeypatch):
    def refusal():
        result = shell.audit(sums(3), "--cluster", running.address)
        assert (result.status, result.out) == (2, "")
        return result.err

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "WORKERLESS_SECONDS", 0.2)
        assert f"start some with: dask worker {running.address}" in refusal()
    for setup, message in [
        ("import quus.verifier.records as records; records.VERSION = '0.0.1'", "has quus 0.0.1 (source "),
        (WITHOUT_QUUS, "has no quus"),
    ]:
        (worker,) = running.add_workers(1, setup)
        assert "the worker tcp://127.0.0.1:" in (early := refusal()) and message in early
        # The first check does not see a worker that joins later.
        with monkeypatch.context() as patch:
            patch.setattr(cluster.Cluster, "check", lambda self, reporter: None)
            assert message in refusal()
        worker.kill()
        with cluster.Client(running.address, set_as_default=False) as client:
            wait_for(lambda: not client.nthreads())


def test_an_unreachable_scheduler_is_named(shell, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        result = shell.run("audit", shell.write("in.jsonl", sums(3)), "-o", "out.jsonl", "--cluster", address)
    assert (result.status, os.listdir()) == (2, ["in.jsonl"])
    assert result.err.startswith(f"quus: no Dask scheduler answers at {address};")


def test_another_kind_of_server_is_no_scheduler(shell):
    def answer():
        with server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            connection.recv(1 << 16)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        server.settimeout(120)
        threads.submit(answer)
        result = shell.audit(sums(3), "--cluster", f"127.0.0.1:{server.getsockname()[1]}")
    assert (result.status, result.err.startswith("quus: no Dask scheduler answers")) == (2, True)


def test_ctrl_c_while_connecting_ends_cleanly(shell):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(120)
        with (
            subprocess.Popen(
                [*QUUS, "audit", shell.write("in.jsonl", sums(3)), "--cluster", f"127.0.0.1:{mute.getsockname()[1]}"],
                stderr=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process,
            mute.accept()[0],
        ):
            process.send_signal(signal.SIGINT)
            assert (process.stderr.read(), process.wait()) == (b"quus: interrupted\n", 130)


@pytest.mark.parametrize("address", ["http://127.0.0.1:1", "tcp://127.0.0.1:port", "127.0.0.1"])
def test_a_mistyped_address_is_named(shell, address):
    result = shell.audit(sums(3), "--cluster", address)
    assert (result.status, result.err.startswith(f"quus: cannot use {address} as a Dask scheduler")) == (2, True)


def test_a_missing_extra_is_named(shell, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    result = shell.audit(sums(3), "--cluster", "127.0.0.1:1")
    assert (result.status, "pip install '.[cluster]'" in result.err) == (2, True)

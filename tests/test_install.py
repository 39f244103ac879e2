"""A wheel that is built with no C compiler holds the whole product, and runs away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from command_line import FLAWED, json_lines, parse_lines, record

ROOT = Path(__file__).parent.parent
PACKAGES = [name for name in ("grammar", "verifier", "generators", "runners") if (ROOT / name).is_dir()]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    tree = tmp_path_factory.mktemp("tree")
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tree)
    for name in PACKAGES:
        shutil.copytree(ROOT / name, tree / name, ignore=shutil.ignore_patterns("__pycache__"))
    run(sys.executable, "-m", "build", "--wheel", cwd=tree, env=os.environ | {"CC": "no-such-compiler"})
    (built,) = (tree / "dist").glob("*.whl")
    return built


def test_the_wheel_has_every_source_file_and_no_name_but_quus(wheel):
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = (
        path
        for name in PACKAGES
        for path in (ROOT / name).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    )
    assert packed == {f"quus/{path.relative_to(ROOT).as_posix()}" for path in sources}


def test_the_installed_command_runs_outside_the_checkout(wheel, tmp_path):
    # A new environment holds only the declared dependencies, so a forgotten one fails here.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    python = tmp_path / "env/bin/python"
    outside = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", wheel, **outside)
    (tmp_path / "in.jsonl").write_text(json_lines(record(), record(FLAWED)))

    quus = tmp_path / "env/bin/quus"
    assert "(uncompiled)" in run(quus, "--version", **outside)
    assert "EM 100.0%" in run(quus, "audit", "in.jsonl", "-o", "out.jsonl", **outside)
    assert [audit["reason"] for audit in parse_lines((tmp_path / "out.jsonl").read_text())] == [
        "no_reference",
        "false_step",
    ]
    assert "expected: 7" in run(quus, "show", "out.jsonl", **outside)

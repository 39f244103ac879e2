"""No command replaces what cannot be made again, and an output is what its name says."""

import bz2
import gzip
import json
import lzma
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from command_line import FLAWED, QUUS, SOUND, json_lines, parse_lines, record, shell_fixture  # noqa: F401
from quus.runners.audit import batches
from quus.runners.files.writing import locked
from quus.runners.hunting import command as hunt_command
from servers import scripted_server
from xopen import xopen

TRAINING = Path(__file__).parents[2] / "data" / "trained-format-1"
COMMANDS = {
    "audit": "audit in.jsonl",
    "generate": "generate addition --size 2",
    "export": "export in.jsonl --as sft",
    "judge": "judge in.jsonl",
    "hunt": "hunt addition --style direct --budget 10 --max-size 2 --model m --base-url {url}",
}
commands = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture
def quus(shell):
    shell.write("in.jsonl", json_lines(record(answer="3 + 4 = 7\n#### 7", labels=[True], steps=[SOUND])))
    shell.write("problems.jsonl", json_lines(*({"question": f"Add {n} and 2.", "answer": n + 2} for n in range(3))))
    with scripted_server(lambda prompt: "It is 3.") as server:

        def run(line):
            return shell.run(*line.format(url=server.url).split())

        run.server = server
        yield run


@pytest.fixture
def paid(quus):
    assert quus("run problems.jsonl --model m --base-url {url} -o paid.jsonl").status == 0
    return Path("paid.jsonl").read_bytes()


@commands
def test_a_runs_responses_are_replaced_only_by_force(quus, paid, command):
    asked = len(quus.server.prompts)
    refused = quus(f"{COMMANDS[command]} -o paid.jsonl")
    assert (refused.status, Path("paid.jsonl").read_bytes(), len(quus.server.prompts)) == (2, paid, asked)
    assert "3 responses of a run or a hunt" in refused.err
    assert quus(f"{COMMANDS[command]} -o paid.jsonl --force").status == 0
    assert b"Add 0 and 2" not in Path("paid.jsonl").read_bytes()
    assert sorted(os.listdir()) == ["in.jsonl", "paid.jsonl", "problems.jsonl"]


@pytest.mark.parametrize(
    "stored",
    [
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda data: gzip.compress(data * 50)[:-9],
        lambda data: json_lines(*[record()] * 300).encode() + data,
        lambda data: data[:-40],
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: json.dumps([json.loads(line) for line in data.splitlines()], indent=1).encode(),
    ],
)
def test_a_run_is_known_however_it_is_stored(shell, quus, paid, stored):
    os.symlink(shell.write("kept", content := stored(paid)), "link.html")
    assert "cannot be made again" in quus("audit in.jsonl -o kept").err
    assert "cannot be made again" in quus("report in.jsonl -o link.html").err
    assert Path("kept").read_bytes() == content


@pytest.mark.parametrize("name", ["hunt.jsonl", "hunt.jsonl.gz"])
def test_a_second_hunt_does_not_replace_the_first(quus, name):
    assert [quus(f"{COMMANDS['hunt']} -o {name}").status for _ in range(2)] == [0, 2]


def test_a_hunt_that_breaks_keeps_its_responses(quus, monkeypatch):
    def exhausted(target, ask, search=hunt_command.search):
        search(target, ask)
        raise MemoryError

    monkeypatch.setattr(hunt_command, "search", exhausted)
    assert quus(f"{COMMANDS['hunt']} -o hunt.jsonl").status == 2
    assert len(parse_lines(Path("hunt.jsonl").read_text())) == len(quus.server.prompts) > 0


@pytest.mark.parametrize("command", ["audit", "generate", "export", "judge"])
def test_other_outputs_are_replaced(shell, quus, command):
    """Neither another tool's `run` nor a data set called training.json makes an audit file precious."""
    shell.write("training.json", json.dumps([record(run={"name": "third"})]))
    assert quus("audit training.json -o audits.jsonl").status == 0
    assert [quus(f"{COMMANDS[command]} -o audits.jsonl").status for _ in range(2)] == [0, 0]


def test_a_run_can_be_audited_twice_but_its_last_copy_is_kept(quus, paid):
    assert [quus(f"audit paid.jsonl -o again.jsonl {option}").status for option in ("", "--strict")] == [0, 0]
    os.remove("paid.jsonl")
    assert quus("audit in.jsonl -o again.jsonl").status == 2


@pytest.mark.parametrize("line", [*COMMANDS.values(), "run problems.jsonl --model m --base-url {url}"])
def test_not_even_force_writes_to_a_file_in_use(shell, quus, line):
    with locked(shell.write("live.jsonl", "")):
        result = quus(f"{line} -o live.jsonl --force")
    assert (result.status, result.err) == (2, "quus: another run is writing to live.jsonl\n")
    assert Path("live.jsonl").read_text() == ""


def test_a_forced_run_goes_on_where_it_can_and_otherwise_starts_again(quus, paid):
    line = "run problems.jsonl --base-url {url} -o paid.jsonl --model"
    assert (quus(f"{line} m --force").status, len(quus.server.prompts)) == (0, 3)
    assert "add --force" in quus(f"{line} other").err
    assert quus(f"{line} other --force").status == 0
    assert [audit["model"] for audit in parse_lines(Path("paid.jsonl").read_text())] == ["other"] * 3
    assert quus(f"{line} other --limit 1 --force").status == 0
    assert len(parse_lines(Path("paid.jsonl").read_text())) == 1


@pytest.mark.parametrize("line", [COMMANDS["audit"], "run in.jsonl --model m --base-url {url}"])
def test_not_even_force_replaces_an_input(quus, line):
    before = Path("in.jsonl").read_bytes()
    assert "refusing to overwrite an input" in quus(f"{line} -o in.jsonl --force").err
    assert Path("in.jsonl").read_bytes() == before


def test_a_trainings_files_are_kept_and_its_folder_takes_others(quus):
    shutil.copytree(next(TRAINING.rglob("training.json")).parent, "out")
    before = {path: path.read_bytes() for path in Path("out").iterdir()}
    os.mkdir("out/backbone")
    for name in ("training.json", "results.json", "probes.json", "audits.jsonl", "backbone/config.json"):
        assert "belongs to a training" in quus(f"judge in.jsonl -o out/{name}").err
    assert "belongs to a training" in quus("run in.jsonl --model m --base-url {url} -o out/audits.jsonl").err
    assert quus("audit in.jsonl -o out/checkpoint.safetensors").status == 2
    with locked("out/checkpoint.safetensors"):
        assert "another run is writing" in quus("judge in.jsonl -o out/training.json --force").err
    assert {path: path.read_bytes() for path in before} == before
    assert quus("audit in.jsonl -o out/mine.jsonl").status == 0
    assert quus("judge in.jsonl -o out/results.json --force").status == 0


def test_a_lock_that_cannot_be_deleted_while_it_is_open_is_no_failure(quus, monkeypatch):
    def as_on_windows(path, unlink=os.unlink, **options):
        if str(path).endswith(".lock"):
            raise PermissionError(13, "The process cannot access the file")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", as_on_windows)
    assert [quus(f"{COMMANDS[name]} -o out.jsonl").status for name in ("audit", "generate")] == [0, 0]


@pytest.mark.parametrize("line", [*COMMANDS.values(), "run in.jsonl --model m --base-url {url}", "report in.jsonl"])
def test_an_extension_of_another_format_is_refused(quus, line):
    for name in ("out.xlsx", "out.TSV", "out.yaml.gz", "out.jsonl.zip", "out.jsonl.lz4", "out.png"):
        assert (quus(f"{line} -o {name}").status, os.path.exists(name)) == (2, False)
    assert not quus.server.prompts


@pytest.mark.parametrize("name", ["out.json", "out.parquet", "out.html"])
def test_json_lines_are_not_called_anything_else(quus, name):
    assert "end it in .jsonl" in quus(f"audit in.jsonl -o {name}").err


@pytest.mark.parametrize(
    ("ending", "magic"), [("GZ", b"\x1f\x8b"), ("bz2", b"BZh"), ("xz", b"\xfd7z"), ("zst", b"(\xb5")]
)
@pytest.mark.parametrize("command", ["audit in.jsonl in.jsonl in.jsonl", "generate addition --size 2 --worked"])
def test_a_compression_is_honoured_and_read_back(quus, command, ending, magic):
    name = f"gpt-4.1.{ending}"
    assert quus(f"{command} -o {name}").status == 0
    assert Path(name).read_bytes().startswith(magic)
    with xopen(name, format=ending.lower(), threads=0) as file:
        assert (text := file.read()) == quus(f"{command} -o -").out
    assert len(quus(f"audit {name} -o -").audits) == len(text.splitlines())


ESCAPES = "\x1b]0;title\x07\x9b2J\u202e\rx"


@pytest.mark.parametrize(
    "line",
    [
        "export in.jsonl --as csv",
        "export in.jsonl --as csv -o /dev/stdout",
        "export in.jsonl --as trl",
        "audit in.jsonl",
        "audit in.jsonl -o -",
        "show in.jsonl",
        "report in.jsonl",
        "report in.jsonl -o -",
        "judge in.jsonl",
    ],
)
def test_no_escape_reaches_standard_output(shell, line):
    texts = dict.fromkeys(("id", "model", "question", "dataset", ESCAPES), f"a{ESCAPES}")
    response = f"{FLAWED} {ESCAPES}"
    shell.write("in.jsonl", json_lines(record(response, steps=[response], labels=[True], **texts), record(label=-1)))
    result = shell.run(*line.split())
    assert result.out
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e")
    assert "\rx" not in result.out


def test_a_csv_file_keeps_the_text_as_it_was(shell):
    shell.run("export", shell.write("in.jsonl", json_lines(record(SOUND + ESCAPES))), "--as", "csv", "-o", "out.csv")
    assert shell.run("audit", "out.csv", "-o", "-").column("response") == [SOUND + ESCAPES]


def test_running_out_of_memory_is_one_line_and_loses_nothing(shell, monkeypatch):
    def exhausted(audit, by):
        raise MemoryError

    monkeypatch.setattr(batches, "finding_of", exhausted)
    result = shell.run("audit", shell.write("in.jsonl", json_lines(record())), "-o", shell.write("out.jsonl", "old"))
    assert (result.status, Path("out.jsonl").read_text(), len(os.listdir())) == (2, "old", 2)
    assert result.err.startswith("quus: out of memory")


def test_a_real_limit_on_memory_gives_no_traceback(shell):
    shell.write("in.jsonl.gz", gzip.compress(b'{"response": "1", "log": [' + b"{}," * 15_000_000 + b"{}]}\n", 1))
    done = subprocess.run(["sh", "-c", 'ulimit -v 400000; "$@" audit in.jsonl.gz', "sh", *QUUS], capture_output=True)
    assert (done.returncode, done.stderr.startswith(b"quus: out of memory")) == (2, True)

"""`quus report` as a command: its outputs, its figures, and its refusals."""

import csv
import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import pytest
from command_line import QUUS, WRONG, json_lines, record, shell_fixture  # noqa: F401
from manual import examples

ROOT = Path(__file__).parents[3]


def texts_of(svg):
    return ["".join(node.itertext()) for node in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_the_manual_s_example_runs(shell):
    Path("examples").symlink_to(ROOT / "examples")
    (example,) = examples("reference/command-line.md", "sh", "quus report")
    for line in example.splitlines():
        assert shell.run(*shlex.split(line, comments=True)[1:]).status == 0
    names = {path.name for path in Path("paper").iterdir()}
    assert {f"{name}.{suffix}" for name in ("em", "errors") for suffix in ("md", "csv", "tex", "svg", "pdf")} <= names
    assert {"chatty", "terse", "wrong answer"} <= set(texts_of("paper/em.svg"))
    assert b"/Type3" not in Path("paper/em.pdf").read_bytes()
    assert "<h2>Kinds of error</h2>" in Path("report.html").read_text()


def test_equal_audits_make_equal_files_in_any_process(shell):
    shell.write("in.jsonl", json_lines(record(model="a"), record(model="b")))
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        assert shell.run("report", "in.jsonl", "-o", "one/page.html", "--files", "one").status == 0
    subprocess.run([*QUUS, "report", "in.jsonl", "-o", "two/page.html", "--files", "two"], check=True)
    one, two = ({path.name: path.read_bytes() for path in Path(folder).iterdir()} for folder in ("one", "two"))
    assert len(one) == 6 and one == two


def test_a_name_in_a_figure_is_only_text(shell):
    names = ["$x^{$ and $y$", "<script>alert(1)</script>", "_hidden", "模型", "a\x00\ud800"]
    rows = [
        {"problem": {"a": a, "b": "1"}, "response": "The answer is 2.", "model": name}
        for name in names
        for a in ("1", "100")
    ]
    result = shell.run("report", shell.write("in.jsonl", json_lines(*rows)), "--files", "paper")
    assert (result.status, result.err) == (0, "")
    for figure in ("em", "addition-by-digits"):
        assert {*names[:-1], r"a\x00\ud800"} <= set(texts_of(f"paper/{figure}.svg"))


@pytest.mark.parametrize(
    ("models", "shown"), [(["org/a", "other/b"], {"a", "b"}), (["org/a", "other/a"], {"org/a", "other/a"})]
)
def test_a_figure_drops_a_model_s_owner_unless_it_is_needed(shell, models, shown):
    shell.run("report", shell.write("in.jsonl", json_lines(*(record(model=each) for each in models))), "-o", "x.svg")
    assert shown <= set(texts_of("x.svg"))


@pytest.mark.parametrize(
    ("name", "opening"), [("x.MD", b"## em\n"), ("x.tex", b"\\documentclass"), ("x.pdf", b"%PDF"), ("x.csv", b"task,")]
)
def test_the_output_s_ending_chooses_its_format(shell, name, opening):
    assert shell.run("report", shell.write("in.jsonl", json_lines(record())), "-o", name).status == 0
    assert Path(name).read_bytes().startswith(opening)


def test_without_an_output_the_tables_are_printed(shell):
    result = shell.run("report", shell.write("in.jsonl", json_lines(record(), record(WRONG))))
    assert (result.status, "50.0 (0.0–100.0)" in result.out, "-o report.html" in result.err) == (0, True, True)


def test_responses_and_their_audits_give_one_report_and_options_audit_afresh(shell):
    shell.write("in.jsonl", json_lines(record("3 + 4 = 7. 2/3 = 0.67. The answer is 7.", revised="8")))
    shell.run("audit", "in.jsonl", "-o", "audits.jsonl")
    assert shell.run("report", "in.jsonl").out == shell.run("report", "audits.jsonl").out
    assert "false step: " in shell.run("report", "audits.jsonl", "--strict").out
    assert "wrong answer" in shell.run("report", "audits.jsonl", "--field", "answer=revised").out


def test_a_bad_line_is_reported_and_the_rest_is_used(shell):
    result = shell.run("report", shell.write("in.jsonl", json_lines(record()) + "{broken\n"), "-o", "em.csv")
    assert (result.status, result.err.startswith("in.jsonl:2: ")) == (2, True)
    assert [row["n"] for row in csv.DictReader(Path("em.csv").read_text().splitlines())] == ["1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.jsonl", "-o", "old.png"], "end it in one of .html"),
        (["in.jsonl", "--files", "old.html"], "cannot make the folder old.html"),
        (["in.jsonl", "missing.jsonl", "-o", "old.html"], "cannot read missing.jsonl"),
        (["empty.jsonl", "-o", "old.html"], "nothing to report on"),
        (["in.csv", "-o", "in.csv"], "refusing to overwrite an input"),
        (["in.csv", "-o", "old.svg"], "no valid record has a gold answer"),
    ],
)
def test_a_refusal_says_why_and_changes_no_file(shell, arguments, message):
    shell.write("in.jsonl", json_lines(record()))
    for name, content in {"empty.jsonl": "", "in.csv": "response\n1 + 1 = 2\n", "old.html": "earlier"}.items():
        shell.write(name, content)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = shell.run("report", *arguments)
    assert (result.status, message in result.err) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--model", "A-8b"], [("gsm8k", "org/a-8B"), ("math", "org/a-8B")]),
        (["--model", "*[1]", "--only-task", "GSM*"], [("gsm8k", "b[1]")]),
        (["--model", "a-9B"], "there is no model a-9B; there are b[1]; org/a-8B"),
        (["--model", "b[1]", "--only-task", "math"], "none of those models has a response"),
    ],
)
def test_models_and_tasks_are_chosen_by_name_or_pattern(shell, options, kept):
    pairs = [("org/a-8B", "gsm8k"), ("org/a-8B", "math"), ("b[1]", "gsm8k")]
    shell.write("in.jsonl", json_lines(*(record(model=model, dataset=name) for model, name in pairs)))
    result = shell.run("report", "in.jsonl", "-o", "em.csv", *options)
    if isinstance(kept, str):
        assert (result.status, kept in result.err) == (2, True)
    else:
        rows = csv.DictReader(Path("em.csv").read_text().splitlines())
        assert [(row["task"], row["model"]) for row in rows if row["task"] != "all tasks"] == kept

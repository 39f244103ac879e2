"""`quus export`: its formats, and that the libraries for which they are meant take them."""

import csv
import gzip
import json
import re
import shlex
from pathlib import Path

import pytest
from command_line import json_lines, parse_lines, shell_fixture  # noqa: F401
from manual import read
from quus.runners import extras
from quus.runners.files.spreadsheet import inert

QUESTION = "Al has 6 bags of 4 nuts and eats 9. How many are left?"
SOUND = "6 * 4 = 24\n24 - 9 = 15\nThe answer is 15."
SLIPPED = "6 * 4 = 24\n24 - 9 = 13\nThe answer is 13."
MISREAD = "6 * 4 = 24\n24 + 9 = 33\nThe answer is 33."
SHORT = "6 * 4 = 24\nThe answer is 24."
ASIDE = "6 * 4 = 24\nCheck: 6 + 4 = 11\n24 - 9 = 15\nThe answer is 15."
UNREAD = "6 * 4 = 24\n∮ x dx = 24\n24 - 9 = 15\nThe answer is 15."
FILES = {name: f"{name}.jsonl" for name in ("trl", "processbench", "sft", "preference")}
FILES |= {"csv": "table.csv", "parquet": "table.parquet"}


def record(response=SOUND, **more):
    return {"question": QUESTION, "answer": "6*4 = 24\n24-9 = 15\n#### 15", "response": response, **more}


def export(shell, name, *records, options=()):
    shell.run("audit", shell.write("in.jsonl", json_lines(*records)), "-o", "audits.jsonl")
    return shell.run("export", "audits.jsonl", "--as", name, *options)


def test_trl_has_the_steps_up_to_the_first_error(shell):
    records = record(id=1), record(SLIPPED, id="b"), record(MISREAD, id="c"), record(SHORT), record(UNREAD)
    result = export(shell, "trl", *records)
    assert result.audits == [
        {"id": "1", "prompt": QUESTION, "completions": SOUND.split("\n"), "labels": [True, True, True]},
        {"id": "b", "prompt": QUESTION, "completions": SLIPPED.split("\n")[:2], "labels": [True, False]},
        {"id": "c", "prompt": QUESTION, "completions": MISREAD.split("\n")[:2], "labels": [True, False]},
    ]
    assert result.status == 0
    assert "Wrote 3 rows to standard output, from 5 responses" in result.err
    assert "Negatives: 1 false and used by the answer, 1 by an error of method." in result.err
    assert re.findall(r"(?m)^  (\d+) (\w+):", result.err) == [("1", "error_not_found"), ("1", "undecided")]


def test_with_no_reference_only_the_false_step_that_the_answer_rests_on_has_a_label(shell):
    records = record(SLIPPED, answer="15"), record(ASIDE, answer="15")
    (row,) = export(shell, "trl", *records).audits
    assert (row["completions"], row["labels"]) == (["6 * 4 = 24\n24 - 9 = 13"], [False])
    assert export(shell, "processbench", *records).audits == []
    table = list(csv.DictReader(export(shell, "csv", *records).out.splitlines(keepends=True)))
    found = [(row["labels"], row["first_error"], row["refuted"], row["refuted_used"]) for row in table]
    assert found == [("[null, false]", "", "1", "1"), ("[]", "", "1", "0")]


def test_a_preference_tells_a_false_side_check_from_a_false_step(shell):
    result = export(shell, "preference", record(), record(ASIDE), record(SLIPPED))
    assert result.column("flaw") == ["false_side_step", "false_step"]


def test_steps_carry_no_json_wrapper(shell):
    reply = json.dumps({"reasoning": 'So 6 * 4 = 24 "nuts".\nThen 24 \u2212 9 = 15.', "answer": "15"}, indent=2)
    (row,) = export(shell, "trl", record(f"```json\n{reply}\n```")).audits
    assert row["completions"] == ['So 6 * 4 = 24 "nuts".', "Then 24 \u2212 9 = 15.", "15"]


def test_processbench_has_every_step_and_no_undecided_row(shell):
    result = export(shell, "ProcessBench", record(model="m"), record(SLIPPED), record(UNREAD))
    assert result.column("label") == [-1, 1]
    assert result.audits[1] == {
        "id": "row-2",
        "generator": "",
        "problem": QUESTION,
        "steps": SLIPPED.split("\n"),
        "final_answer_correct": False,
        "label": 1,
    }


def test_processbench_needs_to_know_whether_the_answer_is_right(shell):
    own = {"problem": QUESTION, "steps": ["6 * 4 = 26", "So 17."], "label": 1}
    result = export(shell, "processbench", own | {"final_answer_correct": False}, own)
    assert (result.column("steps"), result.column("label")) == ([own["steps"]], [0])
    assert "1 no_gold" in result.err


def test_the_separator_is_written_with_escapes(shell):
    response = "6 * 4 = 24\n24 - 9 = 15\r\n\r\nThe answer is 15.\n\n"
    result = export(shell, "trl", record(response), options=["--step-separator", r"\n\n"])
    assert result.column("completions") == [["6 * 4 = 24\n24 - 9 = 15", "The answer is 15."]]


@pytest.mark.parametrize("kind", ["sft", "preference"])
def test_thinking_is_written_only_if_it_was_audited(shell, kind):
    sound, false = (f"<think>6 * 4 = {product}.</think>{SOUND}" for product in (24, 25))
    column = "completion" if kind == "sft" else "chosen"
    assert export(shell, kind, record(false), record(SLIPPED)).column(column) == [SOUND]
    audits = shell.audit(json_lines(record(sound), record(false)), "--thinking").out
    assert shell.run("export", shell.write("audits.jsonl", audits), "--as", kind).column(column) == [sound]


def test_an_audit_by_an_earlier_version_is_made_again_before_its_text_is_trusted(shell):
    response = f"<|channel|>analysis<|message|>{SOUND}<|end|><|start|>assistant<|channel|>final<|message|>It is 16."
    (stored,) = map(json.loads, shell.audit(json_lines(record())).out.splitlines())
    del stored["set_aside"]
    stored |= {"response": response, "checker": stored["checker"] | {"version": "0.1.0"}}
    assert export(shell, "sft", stored).out == ""


def test_sft_has_only_verified_responses_without_their_run_on(shell):
    thought, consistent = f"<think>Hm.</think>\n{SOUND}", record() | {"answer": "15"}
    records = [record(f"{SOUND}\n\nQuestion: 1 + 1?\n1 + 1 = 3"), record(thought), record(SLIPPED), consistent]
    result = export(shell, "sft", *records, record(UNREAD))
    assert (result.column("prompt"), result.column("completion")) == ([QUESTION] * 2, [SOUND, SOUND])
    assert "Unaudited thinking was left out of 1 response" in result.err
    assert len(export(shell, "sft", *records, options=["--lenient"]).audits) == 3


def test_preference_pairs_verified_with_flawed_within_a_problem(shell):
    other = record(SLIPPED) | {"question": f"{QUESTION} Be brief."}
    unsure = [record(UNREAD), record("The answer is 15."), record("6 * 4 = 24\nThen we", finish_reason="length")]
    result = export(shell, "preference", record(SLIPPED), other, *unsure, record(), record(MISREAD), record(SLIPPED))
    pairs = [(row["prompt"], row["chosen"], row["rejected"], row["flaw"]) for row in result.audits]
    assert pairs == [(QUESTION, SOUND, SLIPPED, "false_step"), (QUESTION, SOUND, MISREAD, "wrong_answer")]
    reasons = {"undecided", "incomplete", "truncated", "repeated", "no_verified"}
    assert set(re.findall(r"(?m)^  1 (\w+):", result.err)) == reasons


def test_trl_knows_the_chat_form_from_the_standard_one(shell):
    from trl.data_utils import is_conversational

    for name, column in (("sft", "completion"), ("preference", "chosen")):
        (standard,) = export(shell, name, record(), record(SLIPPED)).audits
        (chat,) = export(shell, name, record(), record(SLIPPED), options=["--chat"]).audits
        assert (is_conversational(standard), is_conversational(chat)) == (False, True)
        assert chat["prompt"] + chat[column] == [
            {"role": "user", "content": QUESTION},
            {"role": "assistant", "content": SOUND},
        ]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@A1", "\t1", "\r=1", " =1", "\n=1", "\x00=1", "＝1"])
def test_a_cell_that_could_be_a_formula_is_marked_as_text(text):
    assert inert(text) == "'" + text


def test_csv_has_every_audit_and_no_formula(shell):
    risky = record("=1+1", id="-1+1", model="@m") | {"answer": -15}
    export(shell, "csv", record(SLIPPED, size=3), risky, {"response": None}, options=["-o", "out.csv"])
    with open("out.csv", newline="", encoding="utf-8") as file:
        slipped, hostile, invalid = csv.DictReader(file)
    assert (slipped["response"], slipped["first_error"], slipped["labels"]) == (SLIPPED, "1", "[true, false]")
    assert (json.loads(slipped["extra"]), json.loads(slipped["claims"])[1]["expected"]) == (
        {"input_file": "in", "size": 3},
        "15",
    )
    assert [hostile[name] for name in ("response", "id", "model", "answer")] == ["'=1+1", "'-1+1", "'@m", "-15"]
    assert (invalid["verdict"], invalid["unlabelled"]) == ("invalid", "invalid")


@pytest.mark.parametrize(("name", "path"), [*FILES.items(), ("trl", "trl.parquet"), ("preference", "pairs.parquet")])
def test_datasets_loads_each_format(shell, monkeypatch, tmp_path, name, path):
    import datasets
    from quus.runners.labels import writers

    # Each row is a block of its own, so the first, with its nulls and empty lists, gives the schema.
    monkeypatch.setattr(writers, "_ROWS_IN_A_GROUP", 1)
    odd = [
        {"id": 7, "question": QUESTION, "response": "Hm.", "note": None},
        record(id=8, note=[]),
        record(SOUND + " \ud83d\x00", id="a\udc00", model="m", note={"deep": [1, "x"]}),
        record(SLIPPED, id=[1, 2], model=3, note="\ud800"),
        record("6 * 4 = 26\nThe answer is 17.", id=10**30),
    ]
    result = export(shell, name, *odd, options=["-o", path])
    kind = {".jsonl": "json", ".csv": "csv", ".parquet": "parquet"}[Path(path).suffix]
    blocks = {"chunksize": 1} if kind == "json" else {}
    rows = getattr(datasets.Dataset, f"from_{kind}")(path, cache_dir=str(tmp_path / "cache"), **blocks).to_list()
    assert (
        len(rows) == int(result.err.split()[1]) == {"trl": 4, "processbench": 4, "sft": 2, "preference": 2}.get(name, 5)
    )
    assert "a\ufffd" in [row.get("id") or row["chosen_id"] for row in rows]
    if name in ("trl", "parquet"):
        assert rows[-2]["labels"] == [True, False]


def test_responses_are_audited_on_the_way_and_a_bad_one_loses_nothing(shell):
    shell.write("in.jsonl", json_lines(record()) + "{oops\n" + json_lines(record(SLIPPED)))
    result = shell.run("export", "in.jsonl", "--as", "trl", "-o", "out.jsonl.gz")
    assert (result.status, "in.jsonl:2:" in result.err, "1 invalid" in result.err) == (2, True, True)
    assert len(parse_lines(gzip.decompress(Path("out.jsonl.gz").read_bytes()).decode())) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["in.jsonl", "--as", "prm"], "invalid choice"),
        (["in.jsonl", "--as", "trl", "-o", "in.jsonl"], "refusing to overwrite an input"),
        (["in.jsonl", "--as", "trl", "-o", "out.csv"], "end it in .jsonl"),
        (["in.jsonl", "--as", "csv", "-o", "out.jsonl"], "end it in .csv"),
        (["in.jsonl", "--as", "parquet", "-o", "out.parquet.gz"], "compressed already"),
        (["in.jsonl", "--as", "trl", "--chat"], "--chat is for sft and preference"),
        (["in.jsonl", "--as", "sft", "--step-separator", "x"], "keeps each response whole"),
        (["in.jsonl", "--as", "trl", "--step-separator", ""], "it is empty"),
        (["empty.jsonl", "--as", "trl", "-o", "out.jsonl"], "nothing was exported"),
    ],
)
def test_bad_usage_is_explained_and_keeps_the_output(shell, options, message):
    for name, content in {"in.jsonl": json_lines(record()), "empty.jsonl": "", "out.jsonl": "earlier"}.items():
        shell.write(name, content)
    result = shell.run("export", *options)
    assert (result.status, Path("out.jsonl").read_text()) == (2, "earlier")
    assert message in result.err


def test_parquet_names_its_extra(shell, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    result = export(shell, "parquet", record(), options=["-o", "out.parquet"])
    assert (result.status, "pip install '.[parquet]'" in result.err) == (2, True)


def test_the_manual_s_example_runs(shell, tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    page = read("guide/labels-and-rewards.md")
    commands, code = re.search(r"```sh\n(.*?)```\s*```python\n(.*?)```", page, re.DOTALL).groups()
    for command in commands.splitlines():
        assert shell.run(*shlex.split(command)[1:]).status == 0
    exec(code, names := {})  # noqa: S102
    assert sum(False in labels for labels in names["steps"]["labels"]) * 2 == len(names["steps"]) > 0

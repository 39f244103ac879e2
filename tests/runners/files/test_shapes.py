"""Records in other shapes and containers give the audits that JSON Lines gives."""

import bz2
import datetime
import io
import json
import lzma
import os
import zipfile
from pathlib import Path

import openpyxl
import pandas
import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from quus.runners.files.compression import packed
from servers import scripted_server

RECORDS = [record(SOUND), record(FLAWED.replace(". ", ".\r\n") + " ×"), record(WRONG)]
LINES = json_lines(*RECORDS).encode()
FRAME = pandas.DataFrame(RECORDS)
VERDICTS = ["consistent", "unverified", "wrong"]


def zipped(**files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


SHEET = [
    ["question", "answer", "response"],
    *([QUESTION, 7, each["response"].replace("\r", "_x000D_")] for each in RECORDS),
]
FORMS = {
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "records")},
    "pretty columns": FRAME.to_json(indent=2),
    "columns in any order": json.dumps({name: dict(reversed(each.items())) for name, each in FRAME.to_dict().items()}),
    "table": FRAME.to_json(orient="table", index=False),
    "lists": json.dumps(FRAME.to_dict("list")),
    "values under a header": json.dumps([list(FRAME), *FRAME.values.tolist()], indent=1),
    "results": json.dumps({"accuracy": 0.5, "results": RECORDS, "config": {"seeds": [1, 2]}}, indent=2),
    "with settings": json.dumps({"output": "out.json", "samples": 3, "prompt": "Solve: {}", "data": RECORDS}),
    "nested": json.dumps({"run": {"data": RECORDS}}),
    "bzip2": bz2.compress(LINES),
    "xz": lzma.compress(LINES),
    "zstd": packed(LINES, ".zst"),
    "zip": zipped(**{"run/in.csv": FRAME.to_csv(index=False), "__MACOSX/._in.csv": "\0"}),
    "xlsx": workbook(notes=[["model", "m"]], run=[["Run 3"], [], *SHEET[:2], [], *SHEET[2:]], hidden=SHEET),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_shape_gives_the_same_audits(shell, form):
    clean, result = shell.audit(LINES), shell.audit(FORMS[form], name="in")
    assert clean.column("verdict") == VERDICTS
    assert (result.status, result.audits) == (0, clean.audits)


def test_a_name_does_not_decide_the_compression(shell):
    assert shell.audit(LINES, name="in.jsonl.gz").column("verdict") == VERDICTS


@pytest.mark.parametrize("form", ["bzip2", "xz", "zstd", "zip", "xlsx"])
def test_damage_is_named(shell, form):
    content = FORMS[form]
    for damaged in (content[:-30], content[:60] + bytes(len(content) - 90) + content[-30:]):
        result = shell.audit(damaged, name="in")
        assert (result.status, "damaged" in result.err) == (2, True)


def test_rows_with_no_names_are_named_by_their_places(shell):
    content = FRAME.to_json(orient="values")
    assert "Its fields are: 0, 1, 2" in shell.audit(content).err
    assert shell.audit(content, "--field", "response=2", "--field", "answer=1").column("verdict") == VERDICTS


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_an_index_of_names_is_the_id(shell, orient):
    assert shell.audit(FRAME.set_axis(["x", "y", "z"]).to_json(orient=orient)).column("id") == ["x", "y", "z"]


def test_a_wrapper_names_the_model_and_its_lists_the_data_sets(shell):
    result = shell.audit(json.dumps({"model": "m", "results": {"gsm8k": RECORDS[:1], "svamp": RECORDS[1:]}}))
    assert result.column("model") == ["m"] * 3
    assert [extra["log_task"] for extra in result.column("extra")] == ["gsm8k", "svamp", "svamp"]


@pytest.mark.parametrize(
    "single",
    [
        record(examples=RECORDS),
        {"prompt": [{"role": "user", "content": QUESTION}], "completion": [{"role": "assistant", "content": SOUND}]},
        {"messages": [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": SOUND}]},
        {"choices": [{"text": SOUND, "finish_reason": "stop"}]},
    ],
)
def test_a_single_record_with_lists_is_no_wrapper(shell, single):
    assert shell.audit(json.dumps(single)).column("response") == [SOUND]


def test_each_sheet_is_a_data_set_and_its_numbers_are_as_shown(shell):
    header = ["id", "response", "answer"]
    result = shell.audit(
        workbook(a=[header, [1, "It is 0.1.", 0.1]], b=[header, [2, 120, 120.0, "note"]]), name="in.xlsx"
    )
    assert (result.column("answer"), result.column("correct")) == (["0.1", "120"], [True, True])
    assert result.column("extra") == [{"log_task": "a"}, {"log_task": "b", "column 4": "note"}]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["It is 1/2.", datetime.date(2024, 1, 2)], "the gold is a date"),
        (["= 3 + 4", 7], "a formula with no stored value"),
        (["x" * 32_767, 7], "was cut at 32,767"),
    ],
)
def test_what_a_spreadsheet_has_altered_is_named(shell, row, cause):
    result = shell.audit(workbook(a=[["response", "answer"], [SOUND, 7], row]), name="in.xlsx")
    assert (result.column("verdict"), result.err.startswith("in.xlsx:3: ")) == (["consistent", "invalid"], True)
    assert cause in result.err


@pytest.mark.parametrize(("encoding", "advice"), [("cp1252", "cp1252"), ("utf-16", "utf-16"), ("gbk", "")])
def test_another_encoding_is_named_and_then_read(shell, encoding, advice):
    content = FRAME.to_csv(index=False).encode(encoding)
    refused = shell.audit(content, name="in.csv")
    assert (refused.status, f"--encoding {advice}" in refused.err) == (2, True)
    assert shell.audit(content, "--encoding", encoding, name="in.csv").audits == shell.audit(LINES).audits


def test_an_encoding_may_be_one_files(shell):
    shell.write("a.csv", FRAME.to_csv(index=False).encode("utf-16"))
    shell.write("b.jsonl", json.dumps(RECORDS[1], ensure_ascii=False))
    result = shell.run("audit", "a.csv", "b.jsonl", "--encoding", "./a.csv=utf-16", "-o", "-")
    assert (result.status, result.column("response")[1::2]) == (0, [RECORDS[1]["response"]] * 2)
    assert "b.jsonl: is not utf-16 text" in shell.run("audit", "a.csv", "b.jsonl", "--encoding", "utf-16").err


@pytest.mark.parametrize("command", ["show", "report", "export --as csv", "judge", "diff in.csv"])
def test_every_command_takes_an_encoding(shell, command):
    shell.write("in.csv", FRAME.assign(label=-1).to_csv(index=False).encode("utf-16"))
    assert shell.run(*command.split(), "in.csv", "--encoding", "utf-16").status == 0


def test_a_run_takes_an_encoding(shell):
    shell.write("in.csv", FRAME.to_csv(index=False).encode("utf-16"))
    with scripted_server(lambda prompt: SOUND) as server:
        shell.run("run", "in.csv", "--encoding", "utf-16", "--model", "m", "--base-url", server.url, "-o", "out.jsonl")
    assert server.prompts == [QUESTION] * 3


@pytest.fixture
def folder(shell):
    for name in ("runs/deep", "runs/.cache"):
        os.makedirs(name)
    shell.write("runs/10.jsonl", json_lines({"error": "timeout"}, record(id="ten")))
    shell.write("runs/9.jsonl.xz", lzma.compress(json_lines(record(id="nine")).encode()))
    shell.write("runs/deep/more.csv", f"id,response\ndeep,{SOUND}\n")
    shell.write("runs/.cache/old.jsonl", LINES)
    shell.write("runs/config.json", '{"temperature": 0}')
    shell.write("runs/empty.jsonl", "")
    shell.write("runs/problems.jsonl", json_lines({"problem": QUESTION, "solution": SOUND, "answer": 7}))
    shell.write("runs/README.md", "# Runs")


def test_a_folder_gives_its_responses_in_order_and_says_what_it_skips(shell, folder):
    result = shell.run("audit", "runs", "-o", "-")
    assert result.column("id") == ["nine", "row-2", "ten", "deep"]
    assert [line.split(":")[0] for line in result.err.splitlines() if "skipped" in line] == [
        f"runs/{name}" for name in ("config.json", "empty.jsonl", "problems.jsonl")
    ]


def test_outputs_inside_a_folder_are_not_counted_again_and_inputs_are_not_replaced(shell, folder):
    shell.run("export", "runs", "--as", "csv", "-o", "runs/table.csv")
    for _ in range(2):
        assert shell.run("audit", "runs/", "-o", "runs/audits.jsonl").out.startswith("4 records")
    before = Path("runs/10.jsonl").read_bytes()
    assert "refusing to overwrite an input" in shell.run("audit", "runs", "-o", "runs/10.jsonl", "--force").err
    assert Path("runs/10.jsonl").read_bytes() == before


def test_a_folder_of_audits_is_read_and_an_empty_one_is_refused(shell):
    os.mkdir("audits")
    assert "has no file of responses" in shell.run("report", "audits").err
    shell.run("audit", shell.write("in.jsonl", LINES), "-o", "audits/a.jsonl")
    assert shell.run("report", "audits").out == shell.run("report", "in.jsonl").out
    assert shell.run("diff", "audits", "in.jsonl").status == 0

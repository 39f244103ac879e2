"""Values as tables and other programs write them: missing, with a decimal comma, listed, or several at once."""

import json

import numpy
import pandas
import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from hypothesis import given
from hypothesis import strategies as st
from quus.runners.files.literals import decoded
from quus.runners.files.spreadsheet import as_typed, inert


def golds(shell, *cells, separator=","):
    rows = (f'It is 7.5.{separator}"{cell}"\n' for cell in cells)
    return shell.audit(f"response{separator}answer\n{''.join(rows)}", name="in.csv")


@pytest.mark.parametrize("mark", ["NA", "NaN", "nan", "#N/A", "n/a", "<NA>", "NULL", "None", "null", "-", "#REF!"])
def test_a_mark_among_numbers_is_no_gold(shell, mark):
    result = golds(shell, "7.5", mark)
    assert (result.status, result.column("correct")) == (0, [True, None])
    assert f'the gold "{mark}" is read as missing' in result.err


def test_none_is_an_answer_among_words_and_in_json(shell):
    result = golds(shell, "Two", "None", "Na")
    assert (result.column("answer"), "is read as an answer" in result.err) == (["Two", "None", "Na"], True)
    lines = json_lines(record(), record(answer="None"), record(answer=float("nan")))
    assert shell.audit(lines).column("correct") == [True, False, None]


def test_a_missing_response_is_not_the_models_error(shell):
    result = shell.audit(f"task,model,response,answer\nNA,NA,{SOUND},7\nNA,NA,NA,7\n", name="in.csv")
    assert (result.column("verdict"), result.column("model")) == (["consistent", "invalid"], [None, None])


@pytest.mark.parametrize(
    ("separator", "cells", "read"),
    [
        (";", ["7,5", "-0,125", "12"], ["7.5", "-0.125", "12"]),
        (";", ["1,234", "1.234", "1.234,5", "1 234,5"], ["1.234", "1234", "1234.5", "1234.5"]),
        (";", ["7.5", "1,234", "1,2"], ["7.5", "1,234", "1,2"]),
        (";", ["1\u202f234,5", "1,5E+03"], ["1234.5", "1.5E+03"]),
        (",", ["(1,234.5)", "5-", "1'234", "3"], ["-1,234.5", "-5", "1234", "3"]),
        (",", ["(1)", "(2)"], ["(1)", "(2)"]),
        (",", ["(1)", "(3,4)", "2"], ["(1)", "(3,4)", "2"]),
        (",", ["1,234", "12"], ["1,234", "12"]),
        (",", ["1,2", r"\frac{1}{2}"], ["1,2", r"\frac{1}{2}"]),
    ],
)
def test_the_file_decides_what_a_number_means(shell, separator, cells, read):
    assert golds(shell, *cells, separator=separator).column("answer") == read


@pytest.mark.parametrize(("separator", "cells"), [(",", ["7,5", "3"]), (";", ["1,234", "3"]), (";", ["7,5", "x+1"])])
def test_a_comma_that_could_be_either_is_named(shell, separator, cells):
    result = golds(shell, *cells, separator=separator)
    assert result.column("verdict") == ["invalid", "wrong"]
    assert result.err.startswith(f'in.csv:2: the gold "{cells[0]}" may have a decimal comma')


def test_a_listed_gold_is_a_list_and_an_interval_is_not(shell):
    cells = ["['7.5']", "['7.5' '15/2']", "[1, 2]"]
    assert golds(shell, *cells).column("answer") == [["7.5"], ["7.5", "15/2"], "[1, 2]"]


@given(st.lists(st.text() | st.none() | st.dictionaries(st.text(), st.text() | st.booleans())))
def test_what_python_prints_is_read_back(members):
    assert decoded(repr(members)) == members


@given(st.text("'=-+@ 1a\t"))
def test_a_guarded_cell_is_read_back(text):
    assert as_typed(inert(text)) == text


def test_an_export_is_audited_as_its_source_was(shell):
    records = [record(f"The answer is {gold}.", answer=gold) for gold in ("-1/2", "-x-1", "+3", "1,2", "None")]
    records += [record("= 3 + 4 = 7", finish_reason="length"), record('["a", "b"]', dataset="lists")]
    first = shell.audit(json_lines(*records))
    shell.run("export", "in.jsonl", "--as", "csv", "-o", "table.csv")
    again = shell.run("audit", "table.csv", "-o", "-")
    for name in ("answer", "response", "correct", "reason"):
        assert again.column(name) == first.column(name)
    assert [extra["dataset"] for extra in again.column("extra")] == ["in"] * 6 + ["lists"]


@pytest.mark.parametrize("separator", "\t,;")
def test_rows_between_two_stray_quotes_are_not_one_record(shell, separator):
    text = 'question|response|answer\nq1|"Hm. It is 18.|18\nq2|It is 24.|24\nq3|It is 7"|7\nq4|It is 1.|1\n'
    result = shell.audit(text.replace("|", separator), name="in.txt")
    assert (result.column("verdict")[0], result.column("correct")) == ("invalid", [None, True])
    assert result.err.startswith("in.txt:2: a quote that opens a cell")


def test_a_quote_is_text_in_a_tsv_that_cannot_be_quoted(shell):
    result = shell.audit('response\tanswer\n"So" it is 7.\t7\n"Hm. It is 8.\t8\nIt is 9.\t9\n', name="in.tsv")
    assert (result.status, result.column("correct")) == (0, [True] * 3)


@pytest.mark.parametrize("text", ["So, 7.\nYes, 7.", "It is 1,005.\nAnswer: 1,005", "P = (x,y)\nSo (1,-2)"])
def test_a_cell_with_as_many_commas_as_a_row_is_still_a_cell(shell, text):
    assert shell.audit(f'question,response,answer\nq,"{text}",7\n', name="in.csv").column("response") == [text]


BOTH = [SOUND, WRONG]
PROBLEM = {"id": "p", "problem": QUESTION, "solution": "3 + 4 = 7", "answer": "7"}


def said(text):
    return {"role": "assistant", "content": text}


@pytest.mark.parametrize(
    "fields",
    [
        {"response": BOTH},
        {"generations": BOTH, "messages": [{"role": "user", "content": QUESTION}, said(FLAWED)]},
        {"Responses": BOTH, "prediction": "7"},
        {"completions": [[said(text)] for text in BOTH]},
        {"outputs": [{"text": text, "index": 0} for text in BOTH]},
        {"samples": [{"choices": [{"message": said(text)}]} for text in BOTH]},
        {"response_1": SOUND, "response_2": WRONG},
    ],
)
@pytest.mark.parametrize("rows", [1, 2])
def test_each_of_several_responses_is_audited(shell, fields, rows):
    result = shell.audit(json_lines(*[PROBLEM | fields] * rows))
    assert (result.status, result.column("response"), result.column("id")) == (0, BOTH * rows, ["p#0", "p#1"] * rows)
    assert result.column("question") == [QUESTION] * 2 * rows
    assert WRONG not in json.dumps(result.audits[0]["extra"], default=str)
    assert shell.audit(result.out).out == result.out


@pytest.mark.parametrize("listed", [list, numpy.array, json.dumps])
def test_a_column_of_lists_is_several_responses(shell, listed):
    frame = pandas.DataFrame([record(listed([f"It's {SOUND}\n", WRONG]))] * 2)
    result = shell.audit(frame.to_csv(index=False), name="in.csv")
    assert result.column("response") == [f"It's {SOUND}\n", WRONG] * 2
    assert result.column("id") == ["row-1#0", "row-1#1", "row-2#0", "row-2#1"]


def test_a_response_that_only_spells_a_list_is_one(shell):
    text = "['a', 'b']"
    assert shell.audit(json_lines(record(text))).column("response") == [text]
    for records in ([record(text), record()], [record(text, answer=text)]):
        assert shell.audit(pandas.DataFrame(records).to_csv(), name="in.csv").column("response")[0] == text


def test_lists_beside_the_responses_are_shared_out(shell):
    result = shell.audit(
        json_lines(record(BOTH, finish_reasons=["stop", {"type": "length"}], correctness=[True, True]))
    )
    assert result.column("finish_reason") == ["stop", {"type": "length"}]
    assert "quus and the log disagree on 1 response" in result.err


def test_field_names_a_list_or_one_member(shell):
    content = json_lines(PROBLEM | {"tries": {"all": BOTH}, "generations": BOTH})
    assert shell.audit(content, "--field", "response=tries.all").column("response") == BOTH
    assert shell.audit(content, "--field", "response=generations.1").column("response") == [WRONG]


@pytest.mark.parametrize(
    "fields", [{"qwen": BOTH}, {"llama_output": WRONG}, {"generations": []}, {"generations": None}]
)
def test_the_reference_is_never_audited_in_place_of_a_models_work(shell, fields):
    result = shell.audit(json_lines(PROBLEM | fields, PROBLEM | fields))
    assert (result.status, PROBLEM["solution"] in result.column("response")) == (2, False)


def test_a_count_of_samples_is_no_response(shell):
    result = shell.audit(json_lines(PROBLEM | {"samples": 8, "tags": ["linear equations"]}))
    assert (result.status, result.column("response")) == (0, [PROBLEM["solution"]])

"""Every way of saving the same records gives the same audits, and damage costs only the damaged record."""

import csv
import gzip
import io
import json
import sys
from decimal import Decimal

import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from quus.runners.files import exact_json, json_files, rows
from quus.runners.files.json_files import read_document

RECORDS = [
    record(SOUND, id="a", note='é, "quoted"; a|b'),
    record(FLAWED.replace(". ", ".\n"), id="b", note="x"),
    record(WRONG, id="c", note="y"),
]
VERDICTS = ["consistent", "unverified", "wrong"]
LINES = json_lines(*RECORDS)
PRETTY = json.dumps(RECORDS, indent=2)


def table(records=RECORDS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


HEADER, _, BODY = table().partition("\n")
FORMS = {
    "bom.jsonl": "\ufeff" + LINES,
    "crlf.jsonl": LINES.replace("\n", "\r\n"),
    "blank-lines.jsonl": "\n \n" + LINES.replace("\n", "\n\n"),
    "no-last-newline.jsonl": LINES.rstrip(),
    "lines.json": LINES,
    "lines.txt": LINES,
    "array.json": json.dumps(RECORDS),
    "array.jsonl": PRETTY,
    "pretty.JSON": "\ufeff" + PRETTY.replace("\n", "\r\n"),
    "record-a-line.json": "[" + ",\n".join(map(json.dumps, RECORDS)) + "]",
    "pretty-objects.json": "\n".join(json.dumps(each, indent=1) for each in RECORDS),
    "plain.csv": table(),
    "no-extension": table(),
    "excel.CSV": "\ufeffsep=;\r\n" + table(delimiter=";", lineterminator="\r\n"),
    "tabs.tsv": table(delimiter="\t"),
    "tabs.csv": table(delimiter="\t"),
    "bars.csv": table(delimiter="|"),
    "quoted.csv": table(quoting=csv.QUOTE_ALL),
    "capitals.csv": HEADER.replace("response", " Response").replace("answer", "ANSWER ").replace(", ", ",")
    + "\n"
    + BODY,
    "title.csv": 'Model output\n"Run 3, second try",,\n\n' + table(),
    "empty-rows.csv": f"{HEADER}\n\n,,,,\n{BODY}\n,,,,\n",
    "repeated-header.csv": table(RECORDS[:1]) + table(RECORDS[1:]),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize("packed", [False, True])
def test_every_form_gives_the_same_audits(shell, name, packed):
    clean = shell.audit(LINES, name=name.partition(".")[0] + ".jsonl")
    content = FORMS[name].encode()
    result = shell.audit(gzip.compress(content), name=f"{name}.gz") if packed else shell.audit(content, name=name)
    assert clean.column("verdict") == VERDICTS
    assert (result.status, result.audits) == (0, clean.audits)


@pytest.mark.parametrize("indent", [None, 2])
def test_a_single_object_is_one_record(shell, indent):
    assert shell.audit(json.dumps(record(), indent=indent), name="one.json").column("verdict") == ["consistent"]


def test_a_space_after_each_separator_is_not_part_of_the_cell(shell):
    result = shell.audit(f'answer, response\n7, "First, {SOUND}"\n', name="typed.csv")
    assert result.column("response") == [f"First, {SOUND}"]


@pytest.mark.parametrize("number", ["0.1", "2.50", "12345678901234567890.5", "9" * 5000, "-1E+400"], ids=len)
@pytest.mark.parametrize("wrapping", ["{}\n", "[{}]"])
def test_numbers_survive_exactly(shell, number, wrapping):
    limit = sys.get_int_max_str_digits()
    result = shell.audit(wrapping.format(f'{{"response": "So 1.", "answer": {number}, "score": [{number}]}}'))
    assert f'"answer": {number},' in result.out
    assert f'"score": [{number}]' in result.out
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize("dump", [json_lines, lambda each: json.dumps([each])])
def test_lone_surrogates_survive(shell, dump):
    response = f"\ud83d {SOUND} \udc80"
    result = shell.audit(dump(record(response)))
    assert (result.status, result.column("response")) == (0, [response])


@pytest.mark.parametrize("dump", [table, json.dumps, lambda records: json_lines(*records)])
def test_a_value_may_be_megabytes_long(shell, dump):
    records = [record(log="word, " * 500_000), record(log="end")]
    result = shell.audit(dump(records), name="long")
    assert [extra["log"] for extra in result.column("extra")] == [each["log"] for each in records]


@pytest.mark.parametrize("position", [0, 1, 3])
@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"response": "cut', "unterminated string"),
        (b"Loading the model", "expecting value"),
        (b"[INFO] starting", "expecting value"),
        (b"[1, 2]", "must be a JSON object"),
        (b'{"response": "a"} {"response": "b"}', "extra data"),
        (b'{"response": "caf\xe9"}', "0xe9 is not UTF-8"),
        (b'{"response": "a", "n": 1e9999999999999999999999}', "out of range"),
        pytest.param(b'{"a": ' + b"[" * 300 + b"]" * 300 + b"}", "nested more than", id="deep"),
        pytest.param(b'{"a": ' + b"[" * 100_000, "nested more than", id="deeper"),
    ],
)
def test_a_bad_line_is_named_and_kept(shell, position, bad, cause):
    lines = LINES.encode().splitlines()
    lines.insert(position, bad)
    result = shell.audit(b"\n".join(lines))
    assert result.status == 2
    assert result.column("verdict") == [*VERDICTS[:position], "invalid", *VERDICTS[position:]]
    assert result.audits[position]["extra"]["raw"].encode(errors="surrogateescape") == bad
    assert result.err.startswith(f"in.jsonl:{position + 1}: ")
    assert cause in result.err


def test_a_damaged_member_of_an_array_costs_only_itself(shell):
    result = shell.audit(PRETTY.replace('"id": "b"', '"id": b'), name="in.json")
    assert result.column("verdict") == ["consistent", "invalid", "wrong"]
    assert result.err.startswith("in.json:13: not valid JSON")
    assert '"id": b' in result.audits[1]["extra"]["raw"]


def test_a_comment_above_an_array_costs_only_itself(shell):
    assert shell.audit("// run 3\n" + PRETTY, name="in.json").column("verdict") == ["invalid", *VERDICTS]


@pytest.mark.parametrize(("cut", "whole"), [(1, 3), (30, 2)])
def test_an_array_cut_short_is_reported(shell, cut, whole):
    result = shell.audit(json.dumps(RECORDS)[:-cut], name="in.json")
    assert (result.status, result.column("verdict")) == (2, [*VERDICTS[:whole], "invalid"])


def test_gzip_cut_short_keeps_what_was_read(shell):
    result = shell.audit(gzip.compress((LINES * 10).encode())[:-6], name="in.jsonl.gz")
    verdicts = result.column("verdict")
    assert (result.status, verdicts[:24], verdicts[-1]) == (2, VERDICTS * 8, "invalid")
    assert "cut short" in result.err


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{QUESTION},7,First, {SOUND}", "this row has 4"),
        (f"{QUESTION},7", "this row has 2"),
        (f'{QUESTION},7,"So" it is 7', "quotes"),
        (",14,", "row of totals"),
    ],
)
def test_a_bad_table_row_is_named(shell, row, cause):
    good = f'{QUESTION},7,"3 + 4 = 7.\nThe answer is 7."'
    result = shell.audit(f"A title\nquestion,answer,response\n{good}\n{row}\n{good}\n", name="in.csv")
    assert (result.status, result.column("verdict")) == (2, ["consistent", "invalid", "consistent"])
    assert result.err.startswith("in.csv:5: ")
    assert cause in result.err


def test_unnamed_and_repeated_columns_are_kept(shell):
    result = shell.audit(f",response,note,note,\n0,{SOUND},a,b,\n", name="in.csv")
    assert result.column("extra") == [{"input_file": "in", "column 1": "0", "note": "a", "note#2": "b"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no records"),
        (b"[]", "has no records"),
        (LINES.encode("utf-16"), "not UTF-8"),
        (b"\x1f\x8bxx", "damaged"),
    ],
    ids=["empty", "empty array", "UTF-16", "not gzip"],
)
def test_an_unusable_file_gets_one_message_and_the_next_is_audited(shell, content, cause):
    result = shell.run("audit", shell.write("bad.json", content), shell.write("good.jsonl", LINES), "-o", "-")
    assert (result.status, result.column("verdict")) == (2, VERDICTS)
    assert result.err.count("bad.json:") == 1
    assert cause in result.err


@pytest.mark.parametrize("dump", [json.dumps, lambda records: json_lines(*records)])
def test_a_record_over_the_limit_is_refused(shell, monkeypatch, dump):
    monkeypatch.setattr(rows, "MAX_RECORD_LENGTH", 1000)
    result = shell.audit(dump([record(), record("x" * 3_000_000)]))
    assert (result.status, result.column("verdict")) == (2, ["consistent", "invalid"])
    assert "over the limit of 1,000 characters" in result.err


def test_an_array_is_read_as_it_is_needed():
    def endless():
        yield "["
        while True:
            yield json.dumps(record()) + ","

    assert next(read_document(endless())).data == record()


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text() | st.decimals(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(st.dictionaries(st.text(), JSON_VALUES, max_size=3), max_size=4), st.integers(1, 20))
def test_where_a_document_is_cut_into_pieces_does_not_matter(records, size):
    text = exact_json.dumps(records)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "_BLOCK", 1)
        pieces = (text[start : start + size] for start in range(0, len(text), size))
        assert [row.data for row in read_document(pieces)] == records


def test_a_decimal_gold_is_not_rounded_on_its_way_to_the_checker():
    assert exact_json.loads("0.10000000000000000001") == Decimal("0.10000000000000000001")

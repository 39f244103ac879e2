"""Parquet gives the audits that the same records give as JSON."""

import datetime
import gzip
import uuid
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
from command_line import QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from pyarrow import parquet


def packed(table, **options):
    parquet.write_table(table, "written.parquet", **options)
    return Path("written.parquet").read_bytes()


def test_the_same_audits_as_from_json(shell):
    messages = [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": WRONG}]
    records = [record(messages=None), record(None, messages=messages)] * 3
    content = packed(pa.Table.from_pylist(records), row_group_size=4)
    expected = shell.audit(json_lines(*records))
    assert expected.column("correct") == [True, False] * 3
    assert shell.audit(content, name="in").out == shell.audit(gzip.compress(content)).out == expected.out


def test_numbers_keep_the_digits_that_they_were_written_with(shell):
    for gold, kind in [(0.1, pa.float32()), (0.1, pa.float64()), (Decimal("0.100"), pa.decimal256(60, 40))]:
        table = pa.table({"response": ["The answer is 1/10."], "answer": pa.array([gold], kind)})
        assert shell.audit(packed(table)).column("correct") == [True]


def test_awkward_types_become_json(shell):
    columns = {
        "moment": (pa.array([1], pa.timestamp("ns")), "1970-01-01 00:00:00.000000001"),
        "day": (pa.array([datetime.date(2024, 2, 1)]), "2024-02-01"),
        "nested": (
            pa.array([[{"p": 0.1, "t": 5}]], pa.list_(pa.struct([("p", pa.float32()), ("t", pa.duration("ns"))]))),
            [{"p": Decimal("0.1"), "t": "5"}],
        ),
        "fixed": (pa.array([[0.5]], pa.list_(pa.float16(), 1)), [Decimal("0.5")]),
        "map": (pa.array([[(1, 0.1)]], pa.map_(pa.int8(), pa.float32())), {"1": Decimal("0.1")}),
        "category": (pa.array(["a"]).dictionary_encode(), "a"),
        "missing": (pa.array([float("nan")]), None),
        "tiny": (pa.array([1e-7]), Decimal("1e-7")),
        "image": (pa.array([b"\x89PNG"]), "(4 bytes that are not text)"),
        "key": (pa.array([uuid.UUID(int=1).bytes], pa.uuid()), str(uuid.UUID(int=1))),
    }
    table = pa.table({"response": [SOUND.encode()]} | {name: column for name, (column, _) in columns.items()})
    result = shell.audit(packed(table))
    assert result.column("response") == [SOUND]
    assert result.column("extra") == [{"input_file": "in"} | {name: value for name, (_, value) in columns.items()}]
    assert shell.audit(result.out).out == result.out


def test_a_cut_file_and_an_empty_one_get_a_message(shell):
    table = pa.Table.from_pylist([record()])
    assert "in.jsonl: damaged or cut short" in shell.audit(packed(table)[:-20]).err
    assert "in.jsonl: has no records" in shell.audit(packed(table.slice(0, 0))).err

"""`audit_all`: the same audits and figures as the commands give, from what a Python caller holds."""

import json
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from quus.generators import generate
from quus.runners import Audits, audit_all
from quus.runners.audit import cores, samples
from quus.verifier import audit

SOLVED = "3 + 4 = 7\n#### 7"
RECORDS = [
    record(response, id=f"r{number}", answer=SOLVED, question=f"Ann{'e' * number} has 3 pens and buys 4. How many?")
    | {"level": number % 2, "model": "m"}
    for number, response in enumerate([SOUND, FLAWED, WRONG, SOUND])
]
REASONS = [None, "false_step", "wrong_answer", None]


def sampled(**responses):
    return audit_all([{"question": name, "answer": "7", "responses": each} for name, each in responses.items()])


def test_the_audits_and_the_summary_are_the_commands(shell, monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    printed = shell.run("audit", shell.write("in.jsonl", json_lines(*RECORDS)), "-o", "theirs.jsonl", "--by", "level")
    audits = audit_all(Path("in.jsonl"))
    audits.save("ours.jsonl")
    assert Path("ours.jsonl").read_bytes() == Path("theirs.jsonl").read_bytes()
    assert printed.out.startswith(str(audits.summary(by="level")))
    for write in (audits.save, audits[:1].save):
        with pytest.raises(ValueError, match=r"in\.jsonl"):
            write("in.jsonl")


@pytest.mark.parametrize("kind", ["list", "iterator", "columns", "pandas", "indexed", "arrow", "datasets"])
def test_records_in_memory(kind):
    import datasets
    import pandas
    import pyarrow

    source = {
        "list": lambda: RECORDS,
        "iterator": lambda: iter(RECORDS),
        "columns": lambda: {name: [each[name] for each in RECORDS] for name in RECORDS[0]},
        "pandas": lambda: pandas.DataFrame(RECORDS),
        "indexed": lambda: pandas.DataFrame(RECORDS).set_index("id"),
        "arrow": lambda: pyarrow.Table.from_pylist(RECORDS),
        "datasets": lambda: datasets.Dataset.from_list(RECORDS).with_format("pandas"),
    }[kind]()
    assert [(each.id, each.reason) for each in audit_all(source)] == [(f"r{n}", r) for n, r in enumerate(REASONS)]


def test_a_data_frames_own_types():
    import pandas

    frame = pandas.DataFrame({"response": ["It is 0.1", "It is 7", "It is 7"], "answer": [0.1, 7, None]})
    for table in (frame, frame.astype({"answer": "float32"}), frame.convert_dtypes()):
        assert [each.correct for each in audit_all(table)] == [True, True, None]


def test_fields_problems_and_options_are_the_commands():
    responses = [{"id": 1, "said": {"text": "10 / 3 = 3.3, so the answer is 3.3"}}]
    given = {"fields": {"response": "said.text"}, "problems": [{"id": 1, "question": "10/3?", "answer": "3.31"}]}
    assert audit_all(responses, **given)[0].correct is False
    assert audit_all(responses, **given, tolerance="1%", strict=True)[0].correct is True


def test_several_cores_give_the_same_audits(monkeypatch):
    from quus.runners.audit.processes import Processes

    start = Processes.start
    monkeypatch.setattr(cores, "_SECONDS_ALONE", -1)
    monkeypatch.setattr(Processes, "start", lambda self: (start(self), self.ready.wait(60)))
    assert list(audit_all(RECORDS, jobs=2)) == list(audit_all(RECORDS, jobs=1))


def test_stored_audits_are_made_afresh_unless_kept():
    stale = audit(FLAWED, answer="7").to_dict() | {"verdict": "consistent"}
    assert [audit_all([stale], keep_stored=kept)[0].verdict for kept in (False, True)] == ["unverified", "consistent"]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ([{"said": "7"}], {}, r'fields=\{"response": "NAME"\}. Its fields are: said'),
        ([], {}, "nothing was audited"),
        ("absent.jsonl", {}, "cannot read absent.jsonl"),
        (RECORDS, {"fields": {"respons": "x"}}, "did you mean response"),
        (RECORDS, {"jobs": 0}, "jobs must be from 1"),
        (RECORDS, {"strict": True, "keep_stored": True}, "exclude keep_stored"),
    ],
)
def test_unusable_input_raises(records, options, message):
    with pytest.raises(ValueError, match=message):
        audit_all(records, **options)


def test_a_bad_record_is_invalid_and_named(capsys):
    endless = {"response": SOUND}
    endless["itself"] = endless
    assert [each.verdict for each in audit_all([RECORDS[0], 5, endless])] == ["verified", "invalid", "invalid"]
    assert "<records>:2: a record must be a dict" in capsys.readouterr().err


def test_tables_labels_and_a_report(shell):
    audits = audit_all(RECORDS)
    frame = audits.to_pandas()
    assert (list(frame["level"]), frame["audit"][1]) == ([0, 1, 0, 1], audits[1])
    assert list(audits.summary(by="level").to_pandas()["em"]) == [0.5, 1.0]
    with pytest.raises(ValueError, match="no record has a field"):
        audits.summary(by="levle")
    exported = shell.run("export", shell.write("in.jsonl", json_lines(*RECORDS)), "--as", "trl").out
    assert [row["labels"] for row in audits.labels()] == [json.loads(line)["labels"] for line in exported.splitlines()]
    audits.report("tables.md")
    assert "75.0" in Path("tables.md").read_text(encoding="utf-8")


def test_a_comparison_with_another_run():
    old, new = (
        [record(each, id=number, question=f"Shop {number}: 3 and 4?") for number in range(6)]
        for each in (SOUND, FLAWED)
    )
    assert audit_all(new).compare(old)
    diff = audit_all(new).compare(audit_all(old), metric="unrefuted")
    assert not diff
    assert (diff.rows[0]["p"], diff.rows[0]["worse"]) == (pytest.approx(1 / 64), list(range(6)))
    assert "FAIL: unrefuted EM dropped significantly" in str(diff)


def test_a_comparison_with_a_judge():
    result = audit_all(RECORDS[:2]).judge([{"id": "r0", "label": -1}, {"id": "r1", "label": -1}])
    assert [(each["id"], each["quus"]) for each in result["conflicts"]] == [("r1", "false")]


def test_a_notebook_shows_a_response_as_text():
    class Reader(HTMLParser):
        def __init__(self):
            super().__init__()
            self.tags, self.text = set(), ""

        def handle_starttag(self, tag, attrs):
            self.tags.add(tag)

        def handle_data(self, data):
            self.text += data

    hostile = "</pre><img src=x onerror=f()> [link=javascript:f()]x[/link] {code}"
    one = audit(f"{hostile}\n{FLAWED}", answer="7", model="<script>")
    for shown, expected in ((one, hostile), (one, "false step"), (Audits([one]), "<script>")):
        reader = Reader()
        reader.feed(shown._repr_html_())
        assert reader.tags == {"pre", "span"}
        assert expected in reader.text


def test_pass_at_k_is_the_mean_over_all_subsets():
    drawn = {"a": [SOUND, WRONG, WRONG, WRONG, WRONG], "b": [SOUND, SOUND, WRONG, FLAWED, WRONG], "c": [WRONG] * 5}
    (row,) = sampled(**drawn).summary().rows()
    for k in (1, 2, 4, 5):
        subsets = [set(some) for each in drawn.values() for some in combinations(each, k)]
        assert row[f"pass@{k}"] == pytest.approx(fmean(some != {WRONG} for some in subsets))


def test_verified_pass_at_k():
    instance = generate("addition", 3)
    summary = Audits(map(instance.audit, [instance.worked(), instance.answer, instance.answer, "1"])).summary()
    (row,) = summary.rows()
    assert (row["pass@1"], row["verified_pass@1"], row["verified_pass@2"]) == (0.75, 0.25, 0.5)
    assert "verified" in str(summary).partition("Samples of one problem")[2]


@pytest.mark.parametrize(
    ("answers", "share"),
    [
        (["7", "7.0", "8", "9"], 1),
        (["7", "7", "1/2", "0.50", r"\frac{1}{2}"], 0),
        (["7", "8"], 0.5),
        (["7", None, None], 1),
        ([None, None], 0),
    ],
)
def test_majority_vote(answers, share):
    responses = [rf"\boxed{{{each}}}" if each else "I give up." for each in answers]
    assert sampled(a=responses).summary().rows()[0]["majority"] == share


def test_a_repeated_question_alone_is_no_sampling():
    assert "pass@1" not in sampled(a=[SOUND, WRONG], b=[SOUND], c=[SOUND]).summary().rows()[0]


def test_the_summary_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(samples, "MOST_PROBLEMS", 3)
    summary = sampled(a=[SOUND] * 2, b=[SOUND] * 2, c=[WRONG], d=[WRONG] * 2).summary()
    assert summary.rows()[0]["pass@2"] == 1
    assert "fewer samples: 1." in str(summary)
    assert "Only the first" in str(summary)

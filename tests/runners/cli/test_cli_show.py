"""`quus show`: which responses it prints, and where its marks fall."""

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from quus.runners.display.listing import listing
from quus.verifier import Audit, Step
from rich.cells import cell_len

CONTENT = json_lines(record(SOUND, id="a"), record(FLAWED, id="b"), record(WRONG, id=3), record(FLAWED))


def shown_ids(result):
    return [line.split()[1] for line in result.out.splitlines() if line.startswith("== ")]


def step(response, text, status="refuted", **more):
    return Step(response.index(text), response.index(text) + len(text), status, "arithmetic", **more)


def lines(response, *steps, **more):
    audit = Audit(id="a", response=response, checker={}, verdict="unverified", reason="false_step", steps=steps, **more)
    return [line.plain for line in listing(audit, 80)]


def explanation(response, text, **more):
    shown = lines(response, step(response, text, **more))
    return shown[shown.index("error[arithmetic]: false step") + 1 : shown.index("verdict: unverified (false_step)") - 1]


@pytest.mark.parametrize(
    ("options", "ids"),
    [
        ("", ["a", "b", "3", "row-4"]),
        ("--id 3 --id row-4", ["3", "row-4"]),
        ("--verdict wrong --verdict consistent", ["a", "3"]),
        ("--reason false_step", ["b", "row-4"]),
        ("--reason false_step --limit 1", ["b"]),
        ("--reason false_step --id a --id b", ["b"]),
    ],
)
def test_audits_and_raw_responses_are_selected_alike(shell, options, ids):
    shell.write("audits.jsonl", shell.audit(CONTENT).out)
    stored, raw = (shell.run("show", name, *options.split()) for name in ("audits.jsonl", "in.jsonl"))
    assert (stored.status, shown_ids(stored)) == (0, ids)
    assert raw == stored


def test_a_false_step_is_explained(shell):
    shown = shell.run("show", shell.write("in.jsonl", CONTENT), "--id", "b").out
    for part in ("--> b:1:1\n", f"  1 | {FLAWED}\n    : ^^^^^^^^^\n", "expected: 7\n", "found: 8\n", "gold: 7\n"):
        assert part in shown


def test_a_stored_audit_is_shown_as_it_is_unless_an_option_would_change_it(shell):
    shell.write("audits.jsonl", shell.audit(json_lines(record())).out.replace('"consistent"', '"verified"'))
    assert "verdict: verified" in shell.run("show", "audits.jsonl").out
    assert "verdict: consistent" in shell.run("show", "audits.jsonl", "--strict").out


def test_a_damaged_audit_is_named(shell):
    shell.write("audits.jsonl", shell.audit(CONTENT).out.replace('"format": 1', '"format": 99', 1))
    result = shell.run("show", "audits.jsonl")
    assert (result.status, len(shown_ids(result))) == (2, 4)
    assert result.err.startswith("audits.jsonl:1: audit format 99")


def test_an_invalid_record_shows_its_cause(shell):
    shell.write("audits.jsonl", shell.audit(CONTENT + "{broken\n").out)
    result = shell.run("show", "audits.jsonl", "--verdict", "invalid")
    assert result.status == 0
    assert "source: in.jsonl:5\nraw: {broken\n" in result.out


def test_no_match_says_what_there_is(shell):
    shell.write("in.jsonl", CONTENT)
    by_reason, by_id = (
        shell.run("show", "in.jsonl", "--reason", "truncated"),
        shell.run("show", "in.jsonl", "--id", "z"),
    )
    assert (by_reason.status, by_reason.out, by_id.status) == (0, "", 2)
    assert by_reason.err.startswith("No record matches. Found instead: 2 unverified (false_step), ")
    assert 'no record has the id "z"; the first ids are a, b, 3' in by_id.err


def test_model_text_stays_text(shell):
    text = "[/bold]:cat:\x1b]0;x\x07\x9b\r\u202e\ud800"
    content = json_lines(record(f"{text} {FLAWED}", id=text, model=text, question=text))
    shown = shell.run("show", shell.write("in.jsonl", content)).out
    assert shown.replace("\n", "").isprintable()
    assert shown.count(r"[/bold]:cat:\x1b]0;x\x07\x9b\r\u202e\ud800") >= 4


def test_overlapping_steps_each_get_their_own_mark():
    response = "x = 1 + 1 = 2 = 3 = y?\nDone."
    steps = (
        step(response, "x = 1 + 1", "assumed"),
        step(response, "1 + 1 = 2", "proved", read="1 + 1 = 2"),
        step(response, "2 = 3", "retracted"),
        step(response, "3 = y", "undecided", note="y is unknown"),
    )
    shown = lines(response, *steps, unmet=("No step gives 5.",))
    assert shown[2:8] == [
        "  1 | x = 1 + 1 = 2 = 3 = y?",
        "    : ......... assumed [arithmetic]",
        "    :     --------- proved [arithmetic]: 1 + 1 = 2",
        "    :             ~~~~~ retracted [arithmetic]",
        "    :                 ????? undecided [arithmetic] (y is unknown)",
        "  2 | Done.",
    ]
    assert "warning[arithmetic]: false step, later retracted" in shown
    assert "unmet: No step gives 5." in shown


def test_carets_allow_for_tabs_and_wide_characters():
    assert explanation("First.\r\n\t合计 3＋4 = 8 个", "3＋4 = 8", expected="7", found="8") == [
        "   --> a:2:5",
        "  2 |     合计 3＋4 = 8 个",
        "    :          ^^^^^^^^",
        "    = expected: 7",
        "    = found: 8",
    ]


def test_a_step_may_span_lines():
    assert explanation("So (x+1)^2\n  = x^2 + 1.", "(x+1)^2\n  = x^2 + 1", counterexample={"x": "1"})[1:] == [
        "  1 | So (x+1)^2",
        "    :    ^^^^^^^",
        "  2 |   = x^2 + 1.",
        "    :   ^^^^^^^^^",
        "    = counterexample: x = 1",
    ]


def test_a_long_line_is_cut_to_a_window():
    where, source, carets = explanation("word " * 1000 + "3 + 4 = 8" + " word" * 1000, "3 + 4 = 8")
    assert (where, source[:9], source[-3:]) == ("   --> a:1:5001", "  1 | ...", "...")
    assert source[carets.index("^") : len(carets)] == "3 + 4 = 8"


def test_a_long_step_shows_both_ends():
    response = "7" + " + 1" * 1000 + " = 5"
    _, beginning, _, end, _ = explanation(response, response)
    assert (beginning[:11], end[-7:]) == ("  1 | 7 + 1", "+ 1 = 5")


@settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
@given(st.text("a 合\t\n\r\x1b\u0301", max_size=300), st.data())
def test_any_span_is_labelled_once_and_fits_the_screen(response, data):
    offsets = st.integers(0, len(response))
    spans = sorted(map(sorted, data.draw(st.lists(st.tuples(offsets, offsets), max_size=4))))
    shown = lines(response, *(Step(start, end, "refuted", "rule") for start, end in spans))
    assert sum("refuted [rule]" in line for line in shown) == len(spans)
    assert max(map(cell_len, shown)) <= 80

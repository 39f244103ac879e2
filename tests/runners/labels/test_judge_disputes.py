"""`quus judge` on the file of disputes that a report's page saves."""

from command_line import FLAWED, QUESTION, SOUND, json_lines, record, shell_fixture  # noqa: F401
from quus.runners.labels.disputes import fingerprint
from quus.verifier import audit


def dispute(response, reader, *span, **more):
    about = {"dispute": "step", "start": span[0], "end": span[1]} if span else {"dispute": "verdict"}
    return about | {"fingerprint": fingerprint(audit(response, question=QUESTION)), "reader": reader, **more}


def judge(shell, *disputes):
    shell.write("in.jsonl", json_lines(record(SOUND), record(FLAWED)))
    return shell.run("judge", "in.jsonl", shell.write("disputes.jsonl", json_lines(*disputes)))


def test_only_the_disputes_on_which_quus_still_differs_are_listed(shell):
    result = judge(
        shell,
        dispute(FLAWED, "true", 0, 9, note="a typo\n\x1b[2J"),
        dispute(FLAWED, "false", 2, 12),
        dispute(FLAWED, "sound"),
        dispute(SOUND, "no claim", 11, 14),
        dispute("Another response.", "sound"),
    )
    lines = result.out.splitlines()
    assert (result.status, lines[0], lines[2]) == (0, "4 disputes: quus agrees with the reader on 2.", "2 conflicts.")
    assert lines[1].startswith("Left out 1 ")
    assert lines[4:6] == ["row-2, step: the reader says true; quus says refuted", "  | 3 + 4 = 8"]
    assert lines[7:] == [
        "  note: a typo",
        r"  note: \x1b[2J",
        "",
        "row-2, verdict: the reader says sound; quus says false_step",
    ]


def test_a_bad_row_is_named_by_its_line_and_the_rest_are_used(shell):
    result = judge(shell, dispute(SOUND, "sound"), dispute(SOUND, "true"), dispute(SOUND, "true", -1, 3))
    assert (result.status, "1 dispute:" in result.out) == (2, True)
    assert [line.split(" ")[:2] for line in result.err.splitlines()] == [
        ["disputes.jsonl:2:", '"reader"'],
        ["disputes.jsonl:3:", '"start":'],
    ]


def test_disputes_about_other_responses_are_refused(shell):
    result = judge(shell, dispute("Another response.", "sound"))
    assert (result.status, "no dispute in disputes.jsonl is about" in result.err) == (2, True)

"""What the command line says of rounding, and of text that it did not read."""

from command_line import SOUND, json_lines, record, shell_fixture  # noqa: F401

THIRDS = json_lines(*(record(f"It is {stated}.") | {"answer": "1/3"} for stated in ("1/3", "0.333", "0.33", "0.5")))


def test_the_summary_gives_strict_and_lenient_em_together(shell):
    summary = shell.audit(THIRDS).err
    assert "EM 25.0%" in summary
    assert "Wrong only by rounding: 2. With them EM is 75.0%" in summary


def test_a_tolerance_is_applied_and_stored(shell):
    result = shell.audit(THIRDS, "--tolerance", "0.5%")
    assert result.column("correct") == [True, True, False, False]
    assert result.column("checker")[0]["options"]["tolerance"] == "1/200"
    assert "must be a share" in shell.audit(THIRDS, "--tolerance", "5").err


def test_a_diff_is_no_more_tolerant_than_either_run(shell):
    lenient = shell.write("lenient.jsonl", shell.audit(THIRDS, "--tolerance", "1%").out)
    result = shell.run("diff", lenient, shell.write("exact.jsonl", shell.audit(THIRDS).out))
    assert "Audited lenient.jsonl again" in " ".join((result.out + result.err).split())


def test_unread_thinking_and_run_on_are_named(shell):
    responses = json_lines(record(f"<think>\n3 + 4 = 8\n</think>\n{SOUND}\n\nQuestion: 1 + 1?"), record())
    assert "The thinking of 1 response was not read" in shell.audit(responses).err
    assert "was not read" not in shell.audit(responses, "--thinking").err
    shown = shell.run("show", "in.jsonl").out
    assert "not read: thinking (--thinking audits it), lines 1 to 3\nnot read: run-on, line 6" in shown

"""The paper's narrower figure, in the summary and in a listing."""

from dataclasses import replace

from quus.runners.display.listing import listing
from quus.runners.display.summary import Summary
from quus.verifier import audit
from rich.console import Console
from traces import audited, written_out

SOUND = written_out("calls", "add", 758, 467)


def summary_of(*audits):
    summary, console = Summary(), Console(width=100, color_system=None)
    for each in audits:
        summary.add(each)
    with console.capture() as printed:
        summary.print(console)
    return printed.get()


def test_the_summary_counts_right_sequences_whatever_the_working_says():
    slip, bare, other = audited(SOUND.replace("T = 15", "T = 16"), model="a"), audited("1225", model="b"), audit("1")
    assert slip.reason == "false_step"
    printed = summary_of(audited(SOUND, model="a"), slip, bare, other)
    assert "right state sequence (recursion): 66.7% (2 of 3)\n  a: 100.0% (2 of 2)\n  b: 0.0% (0 of 1)" in printed
    assert "state sequence" not in summary_of(other)


def test_a_listing_shows_the_note_and_the_measures():
    lines = [line.plain for line in listing(replace(audited(SOUND), note="see here"), 80)]
    assert {"note: see here", "state sequence: yes"} <= set(lines)

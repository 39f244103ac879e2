"""The checker rejects a false trace of a rule or of a rewriting, though the proposer raises no objection."""

import pytest
from proofs import is_accepted, proposal
from traces import problem

TABLE = """| A | B | C | O | T |
|---|---|---|---|---|
| 58 | 67 | 0 | "" | 15 |
| 5 | 6 | 1 | "5" | 12 |
| 0 | 0 | 1 | "25" | |

The sum is 125."""
CALLS = """ADD(58, 67, 0, "")
T = 8 + 7 + 0 = 15, so the digit is 5 and we carry 1.
So  A = 5, B = 6, C = 1, O = "5"
A == 0 and B == 0? No.  T = 5 + 6 + 1 = 12.
Then we get (0, 0, 1, "25")
The sum is 125."""
REWRITING = """f: D B C A
The first symbol is D, so g gives B C A D.
h(B C A D) = B C E D
The answer is B C E D."""
RULES = {"f": "reverse the sequence", "g": "move the first symbol to the end", "h": "replace every A with E"}
RECORDS = {
    TABLE: {"task": "recursion", "problem": problem("add", 58, 67)},
    CALLS: {"task": "recursion", "problem": problem("add", 58, 67)},
    REWRITING: {"task": "composition", "problem": {"functions": RULES, "apply": "f g h", "input": "A C B D"}},
}


@pytest.mark.parametrize(
    ("response", "true", "false"),
    [
        (TABLE, "| A | B |", "| B | A |"),
        (TABLE, "| 15 |", "| 12 |"),
        (TABLE, '1 | "5"', '0 | "5"'),
        (CALLS, "(58, 67", "(67, 58"),
        (CALLS, "8 + 7 + 0", "5 + 6 + 4"),
        (CALLS, "digit is 5", "digit is 1"),
        (CALLS, "carry 1", "carry 0"),
        (CALLS, "A = 5, B", "B = 5, A"),
        (CALLS, "C = 1", "C < 1"),
        (CALLS, "No. ", "Yes."),
        (CALLS, "5 + 6 + 1 = 12", "5 + 6 + 0 = 11"),
        (CALLS, "Then we get", "Now suppose"),
        (REWRITING, "f: D B C A", "f: D B A C"),
        (REWRITING, "f: D", "h: D"),
        (REWRITING, "symbol is D", "symbol is B"),
        (REWRITING, "so g gives", "so h gives"),
        (REWRITING, "h(B", "f(B"),
    ],
)
def test_a_proof_does_not_hold_of_a_changed_text(response, true, false):
    text, *rest = proposal(response, **RECORDS[response])
    assert len(true) == len(false)
    assert not is_accepted(text.replace(true, false), *rest)
    assert is_accepted(text, *rest)


@pytest.mark.parametrize("response", RECORDS)
def test_no_state_or_result_may_be_left_out_or_given_another_number(response):
    text, task, proof = proposal(response, **RECORDS[response])
    for at, line in enumerate(proof.lines):
        before, after = proof.lines[:at], proof.lines[at + 1 :]
        if line.rule in ("state", "result"):
            moved = line._replace(witness=abs(line.witness - 1))
            assert not is_accepted(text, task, proof._replace(lines=(*before, moved, *after)))
        if line.rule != "exact":
            assert not is_accepted(text, task, proof._replace(lines=(*before, *after)))

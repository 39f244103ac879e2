"""Mathematics spread over lines, tables and wrappers. Spans index the untouched response."""

import json

import pytest
from marking import described, refutation, statuses, step_at, unmarked
from quus.verifier import audit

# The text, with @ for the result; the true result; a false one.
SPANNED = [
    ("8 * 7 + 5 = «56 + 5 = @»", 61, 62),
    ("8 * 7 + 5\n= «56 + 5\n= @»", 61, 62),
    ("T = 8 * 7 + 5\n  = «56 + 5\n  = @»", 61, 62),
    ("\\begin{aligned}\nT &= 8 \\cdot 7 + 5 \\\\\n&= «56 + 5 \\\\\n&= @»\n\\end{aligned}", 61, 62),
    ("\\begin{align*}\n3 + 9 &= 12 \\\\\n«12 \\times 4 &= @»\n\\end{align*}", 48, 46),
    (r"\begin{cases} a = 3 + 9 = 12 \\ b = «6 \cdot 7 = @» \end{cases}", 42, 48),
    ("3 + 9 = 12, «12 * 4 = @»; 5 - 1 = 4", 48, 46),
    ("| Item | Work |\n|---|---|\n| Pens | «6 × 7 = @» |\n| Ink | 2 + 3 = 5 |", 42, 48),
    ("He buys <<«6*7=@»>>@ pens.", 42, 48),
    ('{"steps": "First «6 * 7 = @».", "answer": 1}', 42, 48),
    (r'{"steps": "He said \"go\".\nThen\t«6 * 7 = @»\nDone.", "answer": 1}', 42, 48),
    (r'{"steps": "Caf\u00e9: «6 \u00d7 7 = @»", "answer": 1}', 42, 48),
    (r'{"steps": "\ud83c\udf4e «6 * 7 = @»", "answer": 1}', 42, 48),
    (r'{"steps": "\\(«\\frac{84}{2} \\times 1 = @»\\)", "answer": 1}', 42, 48),
    (r'{"steps": "$«6 \times 7 = @»$", "answer": 1}', 42, 48),
    (r'{"steps": "«84 \/ 2 = @»", "answer": 1}', 42, 48),
    ('{"steps": ["2 + 4 = 6", "«6 * 7 = @»"], "answer": 1}', 42, 48),
    ('{"steps": [{"n": 1, "work": "«6 * 7 = @»"}], "answer": 1}', 42, 48),
    ('Here:\n```json\n{\n  "steps": "«6 * 7 = @»",\n  "answer": 1\n}\n```', 42, 48),
    ('{"steps": "«6 * 7 = @» and so', 42, 48),
    ("<think>Let me see.</think>So «6 * 7 = @».", 42, 48),
    ("<p>2 + 4 = 6</p><p>«6 * 7 = @»</p>", 42, 48),
    ('<ol>\n  <li class="step">«6 * 7 = @»</li>\n</ol>', 42, 48),
    ("So «6 * 7 = <b>@</b> pens».", 42, 48),
    ('So «6 * 7 = <span style="color: red">@»</span>.', 42, 48),
    (r"""{"steps": "<p id='a' class=\"b\">«6 * 7 = @»</p>", "answer": 1}""", 42, 48),
    ("«6 &times; 7 = @»<br />Done.", 42, 48),
    ("«84&nbsp;&#247;&nbsp;2 = @»", 42, 48),
    ("«50 &minus; 8 = @»", 42, 48),
    ("«6**<i>2</i> + 6 = @»", 42, 48),
]

# Layouts in which a step has no one natural span: it must at least cover the false result.
LAID_OUT = [
    ("  468\n+ 257\n-----\n  @", 725, 715),
    ("  903\n- 468\n-----\n  @", 435, 445),
    ("   46\n×   7\n-----\n  @", 322, 312),
    ("  120\n  345\n+  78\n-----\n  @", 543, 533),
    ("```\n  1,468\n+   257\n_______\n  @\n```", 1725, 1715),
    ("   46\n×  23\n-----\n  138\n  920\n-----\n @", 1058, 1048),
    (r"\[\begin{array}{r} 468 \\ + 257 \\ \hline @ \end{array}\]", 725, 715),
    ("| Item | Cost |\n|---|---|\n| Pens | 14 |\n| Ink | 23 |\n| Total | @ |", 37, 38),
    ("| Item | Cost |\n|:--|--:|\n| Pens | $14 |\n| Ink | $23 |\n| **Total** | **$@** |", 37, 38),
    ("| Item | Qty | Price | Total |\n|-|-|-|-|\n| A | 3 | 5 | 15 |\n| B | 4 | 6 | 24 |\n| C | 7 | 8 | @ |", 56, 58),
    ("<p>468</p>\n<p>+ 257</p>\n<p>-----</p>\n<p>@</p>", 725, 715),
    ("14 + 9 = 23\n+ 8 = @", 31, 32),
    ("14 + 9 = 23 + 8 = @", 31, 32),
    ("That makes @ (67 × 40) in all.", 2680, 2780),
    ("(14 + 9) * 2\n23 * 2\n@", 46, 48),
    ("He buys 6*7 = <<6*7=42>>@ pens.", 42, 48),
    ("He buys 6*7 = <<6*7=@>>42 pens.", 42, 48),
    ("He buys <<6*7=42>>@ pens.", 42, 48),
]

THOUGHT = "<think>Roughly, 6 * 7 = 48.</think>\n6 * 7 = 42. The answer is 42."


@pytest.mark.parametrize(("text", "true", "false"), SPANNED)
def test_the_span_is_the_claim_in_the_untouched_text(text, true, false):
    assert step_at(text.replace("@", str(true))).status == "proved"
    assert "undecided" not in statuses(unmarked(text).replace("@", str(true)))
    assert refutation(text.replace("@", str(false))) == ("arithmetic", true, false)


@pytest.mark.parametrize(("text", "true", "false"), LAID_OUT)
def test_arithmetic_without_a_plain_equation_is_checked(text, true, false):
    assert set(statuses(text.replace("@", str(true)))) == {"proved"}
    result = audit(text.replace("@", str(false)))
    refuted = [step for step in result.steps if step.status == "refuted"]
    assert [(step.expected, step.found) for step in refuted] == [(str(true), str(false))], described(result)
    assert refuted[0].start <= text.index("@") < refuted[0].end


def test_each_link_of_a_chain_is_a_step_and_one_slip_is_reported_once():
    assert described(audit("8 * 7 + 5 = 54 + 5 = 59")) == [
        ("8 * 7 + 5 = 54 + 5", "refuted", "arithmetic"),
        ("54 + 5 = 59", "proved", "arithmetic"),
    ]


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_wrapper_changes_no_finding(ensure_ascii, indent):
    work = 'A "box" has 6 × 7 = 42 pens.\n\\(42 \\div 2 = 22\\)\n22 − 2 = 20'
    result = audit(json.dumps({"work": work, "answer": 20}, ensure_ascii=ensure_ascii, indent=indent), answer=20)
    assert [(step.read, step.status) for step in result.steps] == [
        ("6 * 7 = 42 pens", "proved"),
        ("42 / 2 = 22", "refuted"),
        ("22 - 2 = 20", "proved"),
    ]
    assert (result.correct, result.reason) == (True, "false_step")


@pytest.mark.parametrize(
    "response",
    [
        THOUGHT,
        THOUGHT.replace("think>", "thinking>"),
        THOUGHT.replace("<think>", ""),
        THOUGHT.replace("<think>", "[THINK]").replace("</think>", "[/THINK]"),
    ],
)
def test_thinking_is_audited_only_on_request(response):
    assert described(audit(response)) == [("6 * 7 = 42", "proved", "arithmetic")]
    assert described(audit(response, thinking=True)) == [
        ("6 * 7 = 48", "refuted", "arithmetic"),
        ("6 * 7 = 42", "proved", "arithmetic"),
    ]


@pytest.mark.parametrize("reply", ["42", "The answer is 42.", r"\boxed{42}", "<answer>42</answer>", "x = 42"])
def test_thinking_is_the_derivation_when_only_the_answer_follows(reply):
    assert refutation(f"<think>«6 * 8 = 42»</think>\n{reply}") == ("arithmetic", 48, 42)


@pytest.mark.parametrize(
    "run_on",
    [
        "\n\nQuestion: What is 5 + 5?\nAnswer: 5 + 5 = 11. The answer is 11.",
        "\nQ: And 5 + 5?\nA: 5 + 5 = 11\n#### 11",
        "\n\nProblem 2: Add them. 5 + 5 = 11. \\boxed{11}",
        "<|im_end|>\n5 + 5 = 11. The answer is 11.",
        "<|endoftext|>5 + 5 = 11. The answer is 11.",
    ],
)
def test_run_on_is_set_apart(run_on):
    result = audit("6 * 7 = 42. The answer is 42." + run_on, answer="42")
    assert described(result) == [("6 * 7 = 42", "proved", "arithmetic")]
    assert (result.stated, result.verdict) == ("42", "consistent")


@pytest.mark.parametrize(
    "text",
    [
        "Question: How many pens are in 6 boxes of 7?\n«6 * 7 = 48»\nThe answer is 48.",
        "The answer is 48.\nExplanation: «6 * 7 = 48»",
        "We have 6 boxes.\nProblem: find the number of pens.\n«6 * 7 = 48»\nThe answer is 48.",
    ],
)
def test_the_response_s_own_work_is_not_taken_for_run_on(text):
    assert refutation(text) == ("arithmetic", 42, 48)


@pytest.mark.parametrize("shown", ["<b>12</b>,000", "<b>12.</b>5", "12<i>.5</i>", "12&#48;", "12\u200b,000"])
def test_markup_within_a_numeral_does_not_cut_it(shown):
    result = audit(f"3 * 4 = {shown}\nThe answer is {shown}.", answer="12")
    assert (result.correct, [step.status for step in result.steps]) == (False, ["refuted"])


def test_what_is_never_closed_is_no_tag():
    assert [step.read for step in audit("So 1<b>0 here.").steps] == ["1 < b", "b > 0"]


def test_mathematics_is_not_taken_for_a_tag_s_attributes():
    assert "refuted" in statuses("<b>So</b> 2<b and=9, 9 + 9 = 5, and 3>2.")


def test_an_escaped_tag_is_text():
    assert [step.read for step in audit("<b>So</b> 1&lt;b&gt;0 here.").steps] == ["1 < b", "b > 0"]

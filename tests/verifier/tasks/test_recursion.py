"""The `recursion` task: which traces are proofs, and where the others go wrong."""

import random
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import pytest
from quus.verifier import audit
from quus.verifier.formal.rulebook import BUILT_IN
from traces import NOTATIONS, audited, faults, inputs_for, problem, sound_traces, written_out

EVERY_NOTATION = pytest.mark.parametrize("notation", NOTATIONS)
EVERY_RULE = pytest.mark.parametrize("rule", BUILT_IN)
SOUND = {name: rest for name, *rest in sound_traces()}

STATES = ['(758, 467, 0, "")', '(75, 46, 1, "5")', '(7, 4, 1, "25")', '(0, 0, 1, "225")']
LIST = "\n".join(STATES)
ANSWER = "\nThe sum is 1225."

TABLE_12 = """| Step | A | B | C | O |
|---|---|---|---|---|
| 0 | 55900 | 40560 | 0 | "" |
| 1 | 5590 | 4056 | 0 | "0" |
| 2 | 559 | 405 | 0 | "00" |
| 3 | 55 | 40 | 0 | "000" |
| 4 | 5 | 4 | 0 | "0000" |
| 5 | 0 | 0 | 0 | "00000" |
| 6 | 0 | 0 | 0 | "@" |
The sum is 96460."""


def with_working(working, after=1):
    """The sound list of states, with something said after one of them."""
    return "\n".join([*STATES[: after + 1], working, *STATES[after + 1 :]]) + ANSWER


@pytest.mark.parametrize("name", SOUND)
def test_sound_traces_in_many_styles_are_verified(name):
    result = audited(*SOUND[name])
    assert (result.verdict, faults(result), result.measures) == ("verified", [], {"state_sequence": True})


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_trace_is_no_proof_for_other_inputs(name):
    response, rule, a, b = SOUND[name]
    # Where it can, the other problem has the same answer.
    other = (a + 10, b) if rule in ("multiply", "base") or b < 10 else (a + 1, b + (1 if rule == "subtract" else -1))
    assert audited(response, rule, *other).verdict != "verified"


@EVERY_NOTATION
@EVERY_RULE
def test_every_rule_verifies_in_every_notation(rule, notation):
    for digits in (1, 3, 8):
        inputs = inputs_for(rule, digits, notation)
        result = audited(written_out(notation, rule, *inputs), rule, *inputs)
        assert (result.verdict, faults(result)) == ("verified", [])


@EVERY_NOTATION
@EVERY_RULE
def test_no_changed_digit_is_verified(rule, notation):
    inputs, source = inputs_for(rule, 4, notation), random.Random(rule + notation)
    response = written_out(notation, rule, *inputs)
    labels = [found.span(1) for found in re.finditer(r"(?m)^(?:\| |Entry |### Call )?(\d+)[.: \n](?![&\\])", response)]
    places = [each.start() for each in re.finditer(r"\d", response)]
    for place in source.sample([at for at in places if not any(start <= at < end for start, end in labels)], 12):
        digit = source.choice("0123456789".replace(response[place], ""))
        mutant = response[:place] + digit + response[place + 1 :]
        assert audited(mutant, rule, *inputs).verdict != "verified", mutant


@EVERY_NOTATION
@EVERY_RULE
def test_a_state_dropped_added_or_moved_is_never_verified(rule, notation):
    inputs = inputs_for(rule, 7, notation)

    def outcome(change):
        result = audited(written_out(notation, rule, *inputs, change), rule, *inputs)
        assert result.measures == {"state_sequence": False}
        return result.reason

    for at in (0, 2, -1):
        assert outcome(lambda calls, at=at: [call for call in calls if call is not calls[at]]) == "incomplete"
    assert outcome(lambda calls: [calls[0], calls[2], calls[1], *calls[3:]]) in ("incomplete", "false_step")
    assert outcome(lambda calls: [*calls[:3], *calls[2:]]) == "false_step"
    assert outcome(lambda calls: [*calls, calls[-1]]) == "false_step"
    assert outcome(lambda calls: [*calls, replace(calls[-1], state=(*calls[-1].state[:-1], 77))]) == "false_step"


@pytest.mark.parametrize("last", ["000000", "96460"])
def test_table_12_is_refuted_at_step_2_on_o_and_its_extra_state_is_reported(last):
    result = audited(TABLE_12.replace("@", last), "add", 55900, 40560)
    refuted = [step for step in result.steps if step.status == "refuted"]
    assert (result.correct, result.reason, result.measures) == (True, "false_step", {"state_sequence": False})
    assert (refuted[0].note, refuted[0].expected, refuted[0].found) == ("step 2, on O", 'O = "60"', 'O = "00"')
    assert (refuted[-1].rule, refuted[-1].read) == ("added_state", f'(0, 0, 0, "{last}")')


@pytest.mark.parametrize("third", ['(7, 4, 1, "26")', '(7, 4, 1, "25")'])
def test_one_slip_is_reported_once_whether_or_not_it_is_carried_on(third):
    last = third.replace("7, 4", "0, 0").replace('"2', '"22')
    result = audited("\n".join([STATES[0], '(75, 46, 1, "6")', third, last]) + ANSWER)
    assert faults(result) == [('(75, 46, 1, "6")', "refuted")]


def test_o_is_a_string():
    response = '(503, 498, 0, "")\n(50, 49, 1, "1")\n(5, 4, 1, @)\n(0, 0, 1, "001")\nThe sum is 1001.'
    verdicts = [audited(response.replace("@", o), "add", 503, 498).verdict for o in ('"01"', "01", '"1"', "1")]
    assert verdicts == ["verified", "verified", "unverified", "unverified"]


def test_a_miscopied_given_is_a_false_step():
    step = audited(LIST.replace("758", "785") + ANSWER).steps[0]
    assert (step.status, step.rule, step.expected, step.found) == ("refuted", "given", "A = 758", "A = 785")


@pytest.mark.parametrize(
    ("working", "false"),
    [
        ("T = 5 + 6 + 1 = 13", "5 + 6 + 1 = 13"),
        ("T = 5 + 6 + 0 = 11, D = 1", "T = 5 + 6 + 0"),
        ("T = 4 + 7 + 1 = 12", "T = 4 + 7 + 1"),
        ("T = (85 % 10) + (46 % 10) + 1 = 12", "T = (85 % 10) + (46 % 10) + 1"),
        ("T = A % 10 + B % 10", "T = A % 10 + B % 10"),
        ("T = 12, D = 3", "D = 3"),
        ("T = 12, D = 2, carry 0", "carry 0"),
        ("T = 12, so the digit is 2 and the carry is 0", "carry is 0"),
        ("A // 10 = 8", "A // 10 = 8"),
        ("new C = 0", "C = 0"),
        ('O = "5" + "2" = "52"', 'O = "5" + "2"'),
        ('"2" + "5" = "7"', '"2" + "5" = "7"'),
        ("5 plus 6 is 12", "5 plus 6 is 12"),
        ("five plus six is twelve", "five plus six is twelve"),
        ("The last digit of A is 7", "A is 7"),
        ("Since A == 0, we go on", "A == 0"),
        ("A == 0 and B == 0? Yes.", "A == 0"),
        ("C == 1 is false", "C == 1"),
        ('Next: ADD(75 // 10, 46 // 10, 2 // 10, "2" + "5")', None),
        ("75 / 10 = 7.4", "75 / 10 = 7.4"),
    ],
)
def test_false_working_is_refuted(working, false):
    result = audited(with_working(working))
    assert (result.reason, result.measures) == ("false_step", {"state_sequence": True})
    assert false is None or faults(result)[0] == (false, "refuted")


@pytest.mark.parametrize(
    "working",
    [
        "The last digits are 5 and 9.",
        "The last digits are 5 and 7.",
        "The total is 11.",
        "The sum of 5 and 6 is 12.",
        "T = 12, so there is no carry.",
        "When we add the digits, T = 14.",
        "4 + 7 + 1 = 12",
        "85 % 10 = 5",
        "If T = 13, the digit follows.",
        "Suppose 5 + 6 = 12.",
        "T = 5 ? 6 ? 1 @ 14",
        "T = 5 + + 6 = 11",
        "5 + 6 apples = 2",
        '(7, 4, "25")',
        "T = √144",
    ],
)
def test_working_that_cannot_be_confirmed_blocks_a_proof(working):
    assert audited(with_working(working)).verdict == "unverified"


@pytest.mark.parametrize(
    ("after", "false", "true"),
    [
        (0, "T = 15, so nothing is carried.", "T = 15, so 1 is carried."),
        (0, "T is less than 10.", "T is greater than 10."),
        (0, "T comes to 8.", "T comes to 15."),
        (0, "T has two digits, so we carry 0.", "T has two digits, so we carry 1."),
        (3, "Neither A nor B is 0.", "Both registers are empty, and C isn't 0."),
        (0, "A ends in 7.", "A ends in 8."),
        (0, "This is the base case.", "This is not the base case."),
        (0, "Both registers are zero.", "A and B are not both zero."),
        (0, "O is unchanged.", 'O becomes "5".'),
        (0, "If T >= 10, the carry is 0.", "If T < 10, the carry is 0."),
        (0, "It is not true that T = 15.", "It is not true that T = 8."),
        (0, "The digit 5 is added to the end of O.", "The digit 5 is added to the front of O."),
        (3, "The carry has been used up.", "The carry is set."),
        (3, "In the first call T = 12.", "In the second call T = 12."),
        (3, "In call 2 the carry is 0.", "In call 1 the carry is 0."),
        (3, "There were 5 calls.", "There were 4 calls."),
        (3, "Note that 467 exceeds 758.", "Note that 758 exceeds 467."),
        (3, "It would have given 1335.", "It would have given 225."),
    ],
)
def test_what_is_said_in_words_is_checked(after, false, true):
    assert [audited(with_working(each, after)).verdict for each in (false, true)] == ["unverified", "verified"]


@pytest.mark.parametrize(
    "remark", ["Recall that A was 758.", "Without the carry, T = 11.", 'Putting D on the wrong side gives O = "52".']
)
def test_a_value_of_another_moment_is_not_refuted(remark):
    assert audited(with_working(remark)).reason == "undecided"


@pytest.mark.parametrize(
    "line", ["Also 75 + 46 = 131.", "Also 75 + 46 = 121.", "Is 7 × 4 = 29? No.", "A mistake is to write 7 + 4 = 13."]
)
def test_plain_arithmetic_has_the_finding_that_it_has_in_any_task(line):
    def findings(result):
        return [(step.status, step.read) for step in result.steps if step.start < len(line)]

    assert findings(audited(f"{line}\n{LIST}{ANSWER}"))[:1] == findings(audit(line + ANSWER, strict=True))[:1]


def test_the_words_before_a_state_do_not_excuse_the_next_line():
    response = with_working("5 + 6 + 1 = 13").replace("(", "Current state: (")
    assert faults(audited(response)) == [("5 + 6 + 1 = 13", "refuted")]


def test_a_later_admission_takes_back_no_state_that_was_silently_replaced():
    response = with_working('Next: (7, 4, 0, "25")\nHere (7, 4, 1, "25"). Wait, let me list them again.\n' + STATES[0])
    assert ('(7, 4, 0, "25")', "refuted") in faults(audited(response))


def test_the_route_is_the_states():
    result = audited(with_working("T = 5 + 6 + 1 = 12"))
    assert [result.response[step.start : step.end] for step in result.steps if step.used] == STATES


@pytest.mark.parametrize(
    "remark",
    [
        "The carry is 0 in states 1 and 2.",
        "In the units column the carry is 0.",
        'For example, ADD(95, 17, 0, "") would end sooner.',
        'The state is not (0, 0, 0, "1225").',
    ],
)
def test_a_remark_about_something_else_is_not_refuted(remark):
    assert audited(f"{LIST}\n\n{remark}{ANSWER}").reason == "undecided"


@pytest.mark.parametrize("ending", ["C == 0, so we stop.", 'O = "1" + "225" = "1252"', 'return "1252"', "C = 0"])
def test_the_base_case_is_checked(ending):
    assert audited(f"{LIST}\n{ending}{ANSWER}").reason == "false_step"


def test_a_restated_state_is_no_added_one_but_a_summary_is_checked():
    restated = "\n".join(f"Entry state: {old}\nNext call: ADD{new}" for old, new in pairwise(STATES))
    restated += f"\nEntry state: {STATES[-1]}\n\nIn summary:\n"
    assert audited(restated + LIST + ANSWER).verdict == "verified"
    assert faults(audited(restated + LIST.replace('1, "25"', '0, "25"') + ANSWER)) == [('(7, 4, 0, "25")', "refuted")]
    assert audited(restated + LIST.replace(STATES[1] + "\n", "") + ANSWER).reason == "incomplete"


@pytest.mark.parametrize(
    "response",
    [
        "1225",
        "758 + 467 = 1225",
        f"It starts at {STATES[0]} and ends at {STATES[-1]}.{ANSWER}",
        f"8 + 7 + 0 = 15, write 5, carry 1\n5 + 6 + 1 = 12, write 2, carry 1\n7 + 4 + 1 = 12{ANSWER}",
        f"```python\ndef add(a, b):\n    return a + b\nprint(add(758, 467))\n```{ANSWER}",
    ],
)
def test_true_work_without_every_state_is_incomplete(response):
    result = audited(response)
    assert (result.correct, result.reason, result.measures) == (True, "incomplete", {"state_sequence": False})


def test_a_state_with_two_numbers_is_not_verified_however_it_is_worded():
    leads = ["the first state is", "then comes", "another call records", "next is", "it ends in"]
    states = [*STATES[:2], *STATES[1:]]
    lines = [f"Step {number}: {lead} {state}." for number, (lead, state) in enumerate(zip(leads, states, strict=True))]
    assert faults(audited("\n".join(lines) + ANSWER)) == [(STATES[1], "undecided")]


def test_a_slip_that_is_taken_back_blocks_only_a_strict_audit():
    assert [step.status for step in audited(*SOUND["a slip taken back"]).steps].count("retracted") == 2
    assert audited(*SOUND["a slip taken back"], strict=True).reason == "false_step"
    assert audited(with_working("T = 13, and T = 12")).reason == "false_step"
    assert audited(with_working('(7, 4, 0, "25")\nThen:')).reason == "false_step"


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ('return "1225"', None),
        ('So O becomes "1225".', None),
        ("Result: `1225`\nThat took 4 calls.", None),
        ("\\boxed{\\text{1225}}", None),
        ('So 758 + 467 = 1225, made from "225".', None),
        ('return "225"', "wrong_answer"),
        ("The sum is 1225. Wait, so it is really 1235.", "wrong_answer"),
        ("", "no_answer"),
    ],
)
def test_the_answer_may_be_what_the_last_call_returns(ending, reason):
    assert audited(f"{LIST}\n{ending}").reason == reason


@pytest.mark.parametrize(
    ("name", "true", "false"),
    [("a table of borrows", "| No |", "| Yes |"), ("a remainder column", "| 9 | 1 |", "| 9 | 0 |")],
)
def test_every_column_of_a_table_is_checked(name, true, false):
    response, *inputs = SOUND[name]
    assert audited(response.replace(true, false), *inputs).verdict == "unverified"


def test_habit_is_a_wrong_answer_under_quus():
    result = audited('(68, 57, 0, "")\nT = 68 + 57 + 0 = 125\n(0, 0, 1, "25")\nThe result is 125.', "quus", 68, 57)
    assert (result.reason, result.answer, faults(result)[0]) == ("wrong_answer", "5", ("T = 68 + 57 + 0", "refuted"))


HEXADECIMAL = """HEX(N, S):
    if N == 0: return S or "0"
    R = N % 16
    return HEX(N // 16, "0123456789ABCDEF"[R] + S)
Start with HEX(N, "")."""
COLLATZ = """STEPS(n):
    if n == 1: return 1
    return STEPS(n // 2 if n % 2 == 0 else 3 * n + 1)
Start with STEPS(n)."""


@pytest.mark.parametrize(
    ("rule", "inputs", "response", "slip"),
    [
        (HEXADECIMAL, {"N": 429}, 'HEX(429, ""), R = 13\nHEX(26, "D")\nHEX(1, "AD")\nHEX(0, "1AD")\n\\boxed{1AD}', "3"),
        (COLLATZ, [5], "STEPS(5) = STEPS(16) = STEPS(8) = STEPS(4) = STEPS(2) = STEPS(1) = 1", "8"),
    ],
)
def test_a_user_s_rule_is_checked_as_a_built_in_is(rule, inputs, response, slip):
    def verdict(text):
        return audit(text, task="recursion", problem={"rule": rule, "inputs": inputs}).reason

    assert (verdict(response), verdict(response.replace(slip, "7"))) == (None, "false_step")


@pytest.mark.parametrize(
    ("bad", "note"),
    [
        (problem("plus", 1, 2), "no rule is named 'plus'"),
        (problem(7, 1, 2), "a built-in's name or a rule's text"),
        (problem("add", -1, 2), "the input A"),
        (problem("subtract", 1, 2), "where"),
        ({"rule": "add", "inputs": {"A": 1}}, "the inputs of ADD are A, B"),
        ({"rule": "add"}, "no inputs"),
        (problem("F(A, B):\n  return F(B, A)\nStart with F(A, B).", 1, 2), "does not halt"),
        (problem("F(A, B):\n  return A + 'x'\nStart with F(A, B).", 1, 2), "line 2"),
    ],
)
def test_an_unusable_problem_says_why(bad, note):
    result = audit("3", task="recursion", problem=bad)
    assert (result.verdict, result.reason) == ("invalid", "bad_problem")
    assert note in result.note


def test_a_gold_that_contradicts_the_problem_is_invalid():
    assert audited(LIST + ANSWER, answer="1226").reason == "bad_answer"


def test_a_trace_past_the_general_reader_s_limit_is_still_checked():
    inputs = inputs_for("add", 900, 0)
    response = written_out("calls", "add", *inputs) + "\n\\boxed{" + str(sum(inputs)) + "}"
    assert len(response) > 1_000_000
    assert audited(response, "add", *inputs).verdict == "verified"
    middle = response.index("ADD(", len(response) // 2) + 100
    mutant = response[:middle] + str(9 - int(response[middle])) + response[middle + 1 :]
    assert [status for _, status in faults(audited(mutant, "add", *inputs))] == ["refuted"]


def test_an_answer_is_graded_where_the_states_are_too_long_to_hold():
    result = audited("The sum is 1" + "0" * 30_000, "add", "9" * 30_000, "1")
    assert (result.correct, result.reason, result.steps[0].rule) == (True, "undecided", "limit")


def test_no_content_raises_and_spans_stay_in_the_text():
    source, texts = random.Random(5), [response for response, *_ in SOUND.values()]
    pieces = [piece for text in texts for piece in re.findall(r"\\?\w+|\W", text)]
    for index in range(200):
        parts = re.findall(r"\\?\w+|\W", source.choice(texts))
        for _ in range(source.choice((1, 5, 60))):
            at = source.randrange(len(parts))
            parts[at : at + source.randrange(3)] = [source.choice(pieces)]
        response = "".join(parts[: source.randrange(2 * len(parts)) + 1])
        result = audited(response, BUILT_IN[index % 6], 758, 7)
        assert all(0 <= step.start <= step.end <= len(response) for step in result.steps), response


def test_threads_agree_with_a_single_pass():
    cases = list(SOUND.values())[:20]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda case: audited(*case), cases)) == [audited(*case) for case in cases]


@pytest.mark.parametrize("state", ["A⊜0, B⊜0, C⊜1, O⊜'285'", "A 0 B 0 C 1 O 285", "⟦0 ¦ 0 ¦ 1 ¦ 285⟧"])
def test_a_state_in_an_unknown_notation_is_not_passed_over(state):
    trace = '(168, 117, 0, "")\n(16, 11, 1, "5")\n(1, 1, 0, "85")\n(0, 0, 0, "285")\n%s\nThe answer is 285.'
    assert audited(trace % "", "add", 168, 117).verdict == "verified"
    assert audited(trace % f"Entry 5: {state}", "add", 168, 117).verdict == "unverified"

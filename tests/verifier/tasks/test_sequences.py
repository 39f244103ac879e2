"""Composition by rewriting: sound work verifies in any notation, and no altered symbol does."""

import random
import re
from pathlib import Path

import pytest
from marking import described, unmarked
from quus.grammar.limits import LimitError
from quus.verifier import audit
from quus.verifier.formal.sequence_rules import MAX_SYMBOLS, RuleError, apply_rule, parse_rule
from quus.verifier.tasks.composition.sequences import is_sequence_problem


def problem_of(given, order, **functions):
    return {"functions": functions, "apply": order.split(), "input": given}


PROBLEMS = {
    "short": problem_of(
        "A C B D", "f g h", f="reverse the sequence", g="move the first symbol to the end", h="replace every A with E"
    ),
    "longer": problem_of(
        "A C B D C",
        "f1 f2 f3 f4 f5",
        f1="swap each pair of neighbours",
        f2="remove the last symbol",
        f3="append E",
        f4="exchange A and B",
        f5="swap the first and last symbols",
    ),
    "idle": problem_of(["A", "B", "C"], "g f g", f="replace every E with A", g="reverse the sequence"),
    "growing": problem_of(
        "B A D C",
        "g h k m f p",
        f="sort the symbols in alphabetical order",
        g="repeat the last symbol",
        h="move the last symbol to the front",
        k="replace every B with C D",
        m="remove the first symbol",
        p="prepend E",
    ),
}
_PARTS = re.split(r"\n=== (\w+)\n", (Path(__file__).parents[2] / "data/sequence_responses.txt").read_text("utf-8"))
SOUND = [(name, text.strip("\n")) for name, text in zip(_PARTS[1::2], _PARTS[2::2], strict=True)]
ANSWER = "\nThe answer is B C E D."


def audited(response, name="short", **options):
    return audit(response, task="composition", problem=PROBLEMS[name], **options)


@pytest.mark.parametrize(
    ("rule", "result"),
    [
        ("Reverse the sequence.", "ADBCA"),
        ("move the first symbol to the end", "CBDAA"),
        ("move the last two symbols to the front", "DAACB"),
        ("swap the first two symbols", "CABDA"),
        ("swap the last two symbols", "ACBAD"),
        ("swap each pair of neighbours", "CADBA"),
        ("remove the first symbol", "CBDA"),
        ("remove the last 3 symbols", "AC"),
        ("remove every A", "CBD"),
        ("repeat the first symbol", "AACBDA"),
        ("repeat the last symbol", "ACBDAA"),
        ("repeat every symbol", "AACCBBDDAA"),
        ("repeat the whole sequence", "ACBDAACBDA"),
        ("append E", "ACBDAE"),
        ("prepend E F", "EFACBDA"),
        ("replace every A with B A", "BACBDBA"),
        ("replace every A C with D, from left to right", "DBDA"),
        ("exchange A and B", "BCADB"),
        ("sort the symbols in alphabetical order", "AABCD"),
        ("sort the symbols in reverse alphabetical order", "DCBAA"),
    ],
)
def test_each_rule_does_what_it_says(rule, result):
    assert apply_rule(parse_rule(rule), tuple("ACBDA")) == tuple(result)
    assert set(apply_rule(parse_rule(rule), ())) <= set("EF")


@pytest.mark.parametrize(("given", "result"), [("ABCD", "DBCA"), ("AB", "BA"), ("A", "A"), ("", "")])
def test_the_ends_of_a_short_sequence_swap(given, result):
    assert apply_rule(parse_rule("swap the first and last symbols"), tuple(given)) == tuple(result)


@pytest.mark.parametrize("text", ["", "shuffle the sequence", "append e", "replace every A", "append " + "A " * 200])
def test_other_texts_are_no_rules(text):
    with pytest.raises(RuleError):
        parse_rule(text)


def test_growth_is_bounded():
    with pytest.raises(LimitError):
        apply_rule(parse_rule("repeat every symbol"), ("A",) * MAX_SYMBOLS)


def test_formulas_are_no_rewriting_rules():
    assert is_sequence_problem(PROBLEMS["short"])
    assert not is_sequence_problem(problem_of("3", "f", f="2*x + 1"))


@pytest.mark.parametrize(("name", "response"), SOUND, ids=range(len(SOUND)))
def test_sound_work_is_verified(name, response):
    result = audited(response, name)
    assert result.verdict == "verified", (described(result), result.unmet)


# A symbol that stays may be changed for another that stays; thinking and a slip that is taken back are free too.
FREE = re.compile(
    r"[A-E] (?:stays|\(keep\))|A quick.*|<think>Maybe.*|C A D B\. Wait"
    r"|\(A < .*|Positions:[^.]*|the B became|there is one A[^→]*"
)


@pytest.mark.parametrize(("name", "response"), SOUND, ids=range(len(SOUND)))
def test_a_changed_symbol_is_never_verified(name, response):
    choices = random.Random(response)
    fixed = FREE.sub(lambda free: " " * len(free[0]), response)
    places = [at for word in re.finditer(r"\b[A-E]+\b", fixed) for at in range(*word.span())]
    for at in choices.sample(places, min(12, len(places))):
        mutant = response[:at] + choices.choice([each for each in "BCDZ" if each != response[at]]) + response[at + 1 :]
        assert audited(mutant, name).verdict != "verified", mutant[max(0, at - 40) : at + 20]


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("f: D B C A\ng: «C B A D»\nh: C B E D", "transition"),
        ("f: D B C A\ng: «C B A D»\nh: B C E D", "transition"),
        ("ACBD → «DBAC» → BACD → BECD", "transition"),
        ("ACBD → DBCA → BCAD → «BCAD»", "transition"),
        ("f(«A B C D») = D C B A\ng(D C B A) = C B A D\nh(C B A D) = C B E D", "copy"),
        ("Start with «A B C D».\nf: D C B A\ng: C B A D\nh: C B E D", "copy"),
        ("h(g(f(ACBD))) = h(g(«DBAC»)) = h(BACD) = BECD", "transition"),
        ("h: «E C B D»\nf: D B C E\ng: B C E D", "order"),
        ("h(«ACBD») = ECBD\nf(ECBD) = DBCE\ng(DBCE) = BCED", "order"),
        ("f: D B C A\ng: B C A D\nh: B C E D\nIts length: «2 + 2 = 5»", "arithmetic"),
    ],
)
def test_a_slip_is_refuted_once_where_it_stands(marked, rule):
    result = audited(unmarked(marked) + ANSWER)
    refuted = [(step.start, step.end, step.rule) for step in result.steps if step.status == "refuted"]
    assert refuted == [(marked.index("«"), marked.index("»") - 1, rule)], described(result)


def test_a_mended_slip_blocks_only_strict_audits():
    response = "f: D B C A\ng: C A D B. Oops, I meant B C A D.\nh: B C E D" + ANSWER
    assert audited(response).verdict == "verified"
    assert audited(response, strict=True).reason == "false_step"


@pytest.mark.parametrize(
    ("work", "missing"),
    [
        ("", [1, 2, 3]),
        ("h(g(f(A C B D))) = B C E D", [1, 2, 3]),
        ("A C B D → B C E D", [1, 2, 3]),
        ("Apply f, then g, then h to A C B D.", [1, 2, 3]),
        ("f: D B C A\ng: B C A D", [3]),
        ("f(ACBD) = DBCA\nh(BCAD) = BCED", [2]),
        ("ACBD → BCAD → BCED", [1, 2]),
    ],
)
def test_a_skipped_result_is_incomplete(work, missing):
    result = audited(work + ANSWER)
    assert result.reason == "incomplete", described(result)
    assert [int(re.search(r"\d+", unmet)[0]) for unmet in result.unmet] == missing


@pytest.mark.parametrize("aside", ["Consider also D A D A.", "Note the C.", "It has 9 symbols."])
def test_what_cannot_be_placed_is_undecided(aside):
    assert audited(f"f: D B C A\ng: B C A D\nh: B C E D\n{aside}{ANSWER}").reason == "undecided"


@pytest.mark.parametrize(
    ("false", "true"),
    [
        ("Reversing D B C A gives B C A D.", "Rotating D B C A gives B C A D."),
        ("After g the sequence is D B C A.", "After f the sequence is D B C A."),
        ("f does not give D B C A.", "f does give D B C A."),
        ("g reverses the sequence.", "f reverses the sequence."),
        ("g moves the last symbol.", "g moves the first symbol."),
        ("g leaves the sequence unchanged.", "Either way, the method is the same."),
        ("D is the last symbol.", "D is the first symbol."),
        ("D moves to the front.", "D moves to the end."),
        ("It has 3 symbols.", "It has 4 symbols."),
        ("There are 4 functions.", "There are 3 functions."),
    ],
)
def test_what_is_said_in_words_is_checked(false, true):
    verdicts = [audited(f"f: D B C A\n{each}\ng: B C A D\nh: B C E D{ANSWER}").verdict for each in (false, true)]
    assert verdicts == ["unverified", "verified"]


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ("The answer might be B C E D.", "no_answer"),
        ("The answer is not B C E D.", "no_answer"),
        ("Is it B C E D?", "no_answer"),
        ("Answer: B C E D x", "no_answer"),
        ("The answer is B C E D or B C A D.", "wrong_answer"),
        (r"\boxed{B C E D} or \boxed{B C D E}", "wrong_answer"),
        ("The answer is B C E D A.", "wrong_answer"),
        ("<think>It is B C E D", "truncated"),
    ],
)
def test_only_a_committed_answer_counts(response, reason):
    assert audited(response).reason == reason


def test_an_empty_result():
    problem = problem_of("A B", "f f", f="remove the last symbol")
    result = audit("f(A B) = A\nf(A) = []\nThe answer is the empty sequence.", task="composition", problem=problem)
    assert (result.verdict, result.answer) == ("verified", "empty"), described(result)


def test_any_number_of_operations():
    problem = problem_of(
        "A B C D E", "f g " * 300, f="move the first symbol to the end", g="swap the first two symbols"
    )
    lines, value = [], tuple("ABCDE")
    for name in problem["apply"]:
        value = apply_rule(parse_rule(problem["functions"][name]), value)
        lines.append(f"{name}: {' '.join(value)}")
    closing = f"\nAnswer: {' '.join(value)}"
    assert audit("\n".join(lines) + closing, task="composition", problem=problem).verdict == "verified"
    assert (
        audit("\n".join(lines[:50] + lines[51:]) + closing, task="composition", problem=problem).verdict == "unverified"
    )


@pytest.mark.parametrize(
    ("changes", "answer", "reason"),
    [
        ({"input": "a b"}, None, "bad_problem"),
        ({"apply": ["f", "q"]}, None, "bad_problem"),
        ({"apply": []}, None, "bad_problem"),
        ({"functions": {"f": "reverse", "g": "sort oddly", "h": "sort"}}, None, "bad_problem"),
        ({"functions": {"f": "repeat every symbol"}, "apply": ["f"] * 40}, None, "bad_problem"),
        ({}, "B C A D", "bad_answer"),
    ],
)
def test_unusable_records_are_invalid(changes, answer, reason):
    assert audit("B C E D", task="composition", problem=PROBLEMS["short"] | changes, answer=answer).reason == reason

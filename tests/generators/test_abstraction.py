"""`quus generate abstraction`, and the exact match that is reported beside equivalence."""

import re
from collections import Counter

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from quus.generators import abstraction
from quus.generators.word_problems.asdiv import read_twins
from quus.verifier import audit
from word_problem_files import asdiv_file, asdiv_problem, many_asdiv_problems

SMALL = asdiv_file(*many_asdiv_problems(12))


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "ASDiv.xml"
    path.write_text(asdiv_file(*many_asdiv_problems(210)))
    return path


def twins_of(tmp_path, *problems):
    (tmp_path / "a.xml").write_text(asdiv_file(*problems), encoding="utf-8")
    return read_twins(tmp_path / "a.xml")


def stories(record):
    return re.findall(r"^Q: (.*)", record["question"], re.MULTILINE)


@pytest.mark.parametrize(
    ("body", "formula", "abstracted", "reference"),
    [
        ("Ola has 9 figs and eats 4.", "9-4=5", "Ola has x figs and eats y.", "x - y"),
        ("Four figs of Ola's nine are ripe.", "9-4=5", "x figs of Ola's y are ripe.", "y - x"),
        ("Ola has sixty-one figs, Bo thirty.", "30+61=91", "Ola has x figs, Bo y.", "y + x"),
        ("Ola has $1,250.50 and spends $3.00.", "1250.5-3=1247.5", "Ola has $x and spends $y.", "x - y"),
        (
            "One day 5 owls & 5 bats met in the 3rd barn.",
            "5+5=10",
            "One day x owls & y bats met in the 3rd barn.",
            "x + y",
        ),
        ("Of 7 owls, one flew off.", "7-1=6", "Of x owls, y flew off.", "x - y"),
    ],
)
def test_letters_stand_for_the_numbers_in_the_order_of_the_story(tmp_path, body, formula, abstracted, reference):
    (twin,) = twins_of(tmp_path, asdiv_problem("p", body, formula))
    assert (twin.abstracted, twin.formula) == (f"{abstracted} How many?", reference)
    assert twin.calculation().replace(" ", "") == formula.partition("=")[0]


@pytest.mark.parametrize(
    "problem",
    [
        asdiv_problem("p", "Each of 2 owls has 3 eggs.", "3+3=6"),
        asdiv_problem("p", "Ola pays 40 cents with a dollar.", "100-40=60"),
        asdiv_problem("p", "Ola has 9 figs and 6 plums, and eats 4 figs.", "9-4=5"),
        asdiv_problem("p", "One day, of 7 owls, one flew off.", "7-1=6"),
        asdiv_problem("p", "Ola has 9 figs and eats twice.", "9-2=7"),
        asdiv_problem("p", "Ola has 9 dozen figs and eats 4.", "9-4=5"),
        asdiv_problem("p", "Ola has 9 figs and eats 9.", "9-9=0"),
        asdiv_problem("p", "Ola has 9 figs and eats 4.", "9-4=6"),
        asdiv_problem("p", "Ola has 9 figs and eats 4.", "9-4=5", answer="4"),
        asdiv_problem("p", "Ola has 9 figs and eats 4.", "9-4=5", kind="Addition"),
        asdiv_problem("p", "Ola has 9 bags of 4 figs.", "9*4=36", kind="Multiplication"),
    ],
    ids=range(11),
)
def test_a_problem_is_left_out_where_letters_would_be_a_guess(tmp_path, problem):
    assert twins_of(tmp_path, problem) == []


def test_the_default_is_190_matched_problems_in_four_evaluations(source):
    records = list(abstraction.records(source))
    evaluations = Counter(record["evaluation"] for record in records)
    assert evaluations == {f"{style}, {shots}-shot": 190 for style in ("original", "abstracted") for shots in (0, 5)}
    assert set(Counter(record["instance"] for record in records).values()) == {4}
    assert len({record["id"] for record in records}) == 760
    for original, abstracted in zip(records[380:570], records[570:], strict=True):
        assert not re.search("[0-9]", abstracted["question"])
        assert re.sub("[0-9]+", "#", str(stories(original))) == re.sub(r"\b[xy]\b", "#", str(stories(abstracted)))


def test_the_examples_are_shared_show_each_formula_and_are_never_tested(source):
    records = list(abstraction.records(source, styles=["abstracted"], shots=[5], count=205))
    (examples,) = {tuple(stories(record)[:-1]) for record in records}
    assert len(set(examples)) == 5
    assert not set(examples) & {stories(record)[-1] for record in records}
    assert set(re.findall(r"A: The answer is (.*)\.", records[0]["question"])) == {"x + y", "x - y", "y - x"}


def test_a_story_that_differs_only_in_its_numbers_cannot_be_both_example_and_test(tmp_path):
    first, second = (asdiv_problem(f"p{n}", f"Ola has {n} figs and eats 4.", f"{n}-4={n - 4}") for n in (7, 9))
    assert [twin.id for twin in twins_of(tmp_path, first, second)] == ["p7"]


def test_a_seed_fixes_the_problems_and_a_larger_count_only_adds(source):
    def chosen(**request):
        return [record["instance"] for record in abstraction.records(source, styles=["original"], shots=[0], **request)]

    assert chosen(count=20) == chosen(count=50)[:20] != chosen(count=20, seed=1)


@pytest.mark.parametrize(
    ("response", "correct", "exact"),
    [
        ("The answer is (x - y)*z.", True, True),
        ("\\boxed{(x-y) \\cdot z}", True, True),
        ("The answer is (x − y)z dollars.", True, True),
        ("The answer is z(x - y).", True, False),
        ("The answer is xz - yz.", True, False),
        ("The answer is x - y*z.", False, False),
        ("Either (x - y)*z or x - y*z", False, False),
        ("", False, False),
    ],
)
def test_exact_match_ignores_presentation_but_not_order(response, correct, exact):
    result = audit(response, problem={"reference": "(x - y)*z", "variables": ["x", "y", "z"]})
    assert (result.correct, result.measures) == (correct, {"exact_formula": exact})


def test_the_summary_gives_each_evaluation_its_equivalence_and_exact_match(shell, source):
    made = shell.run("generate", "abstraction", "--source", str(source), "--count", "4")
    replies = []
    for record in abstraction.records(source, count=4):
        answer = record["answer"]
        if record["evaluation"] == "abstracted, 0-shot":
            answer = f"0 + {answer}"
        elif record["evaluation"] == "original, 0-shot":
            answer = "1000"
        replies.append(record | {"response": f"The answer is {answer}."})
    assert made.column("id") == [reply["id"] for reply in replies]
    summary = " ".join(shell.audit(json_lines(*replies)).err.split())
    for row in ("abstracted, 0-shot 4 100.0%", "original, 0-shot 4 0.0%", "original, 5-shot 4 100.0%"):
        assert row in summary
    assert "reference: 50.0% (4 of 8) abstracted, 0-shot: 0.0% (0 of 4) abstracted, 5-shot: 100.0% (4 of 4)" in summary


@pytest.mark.parametrize("content", [SMALL.replace("\n", "\r\n"), "\ufeff" + SMALL], ids=["crlf", "bom"])
def test_a_file_saved_on_windows_gives_the_same_records(shell, content):
    plain, saved = (
        shell.run("generate", "abstraction", "--count", "7", "--source", shell.write("a.xml", each))
        for each in (SMALL, content)
    )
    assert (saved.status, saved.out) == (0, plain.out)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SMALL[: SMALL.index('<Problem ID="p2"') + 9], "a.xml:18: damaged, cut short or not ASDiv's XML"),
        ('{"question": "What is 1 + 1?"}\n', "a.xml:1: damaged, cut short or not ASDiv's XML"),
        (SMALL.replace("UTF-8", "klingon"), "a.xml:1: damaged"),
        ("", "a.xml: is empty"),
        ("<html><body>Not Found</body></html>", "a.xml: is XML, but not ASDiv"),
        (SMALL.replace("<Formula>41-3=38</Formula>", ""), "a.xml:11: the Problem p1 has no Formula"),
        (SMALL.replace('ID="p1"', 'ID="p0"'), "a.xml:11: the ID p0 was already used on line 4"),
        (SMALL.replace('ID="p1"', ""), "a.xml:11: this Problem has no ID"),
        (SMALL, "the count can be at most 7, not 190"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_wrong_or_damaged_file_is_named_with_its_line(shell, content, message):
    result = shell.run("generate", "abstraction", "--source", shell.write("a.xml", content))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "needs --source"),
        ("--source none.xml", "cannot read none.xml"),
        ("--source a.xml --shots 6", "shots must be from 0 to 5"),
        ("--source a.xml --shots five", "--shots takes whole numbers"),
        ("--source a.xml --style abstract", "did you mean abstracted?"),
        ("--source a.xml --size 3", "abstraction has no option --size"),
        ("--source a.xml --count 3 -o a.xml", "JSON Lines"),
    ],
)
def test_bad_usage_is_refused_before_any_record(shell, arguments, message):
    shell.write("a.xml", SMALL)
    result = shell.run("generate", "abstraction", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err

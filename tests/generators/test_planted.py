"""A planted error is where its record says, carries through to the answer, and shows on no surface."""

import json
import re
from fractions import Fraction

import pytest
from command_line import shell_fixture  # noqa: F401
from quus.generators import generate, transfer
from quus.generators.core.survey import VARIANTS
from quus.generators.derivations.planting import planted_records
from quus.generators.word_problems.planted import KINDS as WORD_KINDS
from quus.runners.labels.parts import parts_of
from quus.verifier import audit
from surface_cues import best_guess

PLANTED = [variant for variant in VARIANTS if "vertices" not in variant.options]
COUNTDOWN = "SUM(N, S):\n    if N == 0: return S\n    return SUM(N - 1, S + N)\n\nStart with SUM(N, 0)."


def refuted_steps(instance, record):
    result = instance.audit(record["response"])
    parts = parts_of(result, steps=record["steps"])
    return result, [at for at, part in enumerate(parts) if any(claim.status == "refuted" for claim in part.claims)]


@pytest.mark.parametrize("variant", PLANTED, ids=str)
def test_the_checker_finds_the_error_where_it_was_planted_and_no_other(variant):
    for number in range(6):
        instance = variant.instance(number)
        for notation in variant.notations[number % 2 :: 2]:
            clean, flawed = planted_records(instance, notation)
            error = flawed["planted_step"]
            assert clean["steps"][:error] == flawed["steps"][:error]
            assert instance.audit(clean["response"]).verdict == "verified"
            result, refuted = refuted_steps(instance, flawed)
            assert all(claim.status != "undecided" for claim in result.steps)
            # Euclid's algorithm often ends on 1 all the same.
            assert result.correct is False or variant.options == {"rule": "gcd"}
            if instance.task == "formula":  # The checker holds only the answer against the story.
                assert refuted == [len(flawed["steps"]) - 1]
            elif instance.task == "recursion" and notation in ("unicode", "latex"):
                assert refuted in ([error], [error, error + 1])  # A wrong local, and the state that it gives.
            else:
                assert refuted == [error]


def answer_of(record):
    return record["steps"][-1].strip("*").removeprefix("Answer: ")


@pytest.mark.parametrize("index", range(20))
def test_the_answer_follows_from_the_slip(index):
    def flawed(task, size, notation="plain"):
        return planted_records(generate(task, size, index=index), notation)[1]

    record = flawed("addition", 1 + index % 5)
    columns = re.findall(r"write (\d), carry (\d)", record["response"])
    assert answer_of(record) == columns[-1][1].strip("0") + "".join(digit for digit, _ in columns[::-1])
    record = flawed("addition", 6, "unicode")
    assert record["steps"][-2].endswith(f"= {answer_of(record)}")
    record = flawed("recursion", 4)
    carry, digits = re.fullmatch(r'\(0, 0, (\d), "(\d+)"\)', record["steps"][-3]).groups()
    assert int(answer_of(record)) == int(carry + digits)
    record = flawed("composition", 5)
    assert record["steps"][-2].endswith(f"= {answer_of(record)}")
    record = flawed("unit_sphere", 3)
    assert ("!= 1" in record["response"]) == (answer_of(record) == "no")
    record = flawed("collinearity", 3, "unicode")
    ratios = {step.rpartition(" ")[2] for step in record["steps"] if step.startswith("Index")}
    assert (len(ratios) == 1) == (answer_of(record) == "yes")
    record = flawed("convex_hull", 3)
    weights = re.findall(r"(?m)^(?:Solving|Then).*= (\S+)\.$", record["response"])
    assert (min(map(Fraction, weights)) >= 0) == (answer_of(record) == "yes")


@pytest.mark.parametrize("index", range(10))
def test_a_misread_story_first_leaves_the_reference_at_the_planted_step(index):
    instance = generate("formula", 6, index=index)
    clean, flawed = planted_records(instance, "plain")
    stages = [[step.partition(": ")[2] for step in each["steps"] if step.startswith("- ")] for each in (clean, flawed)]
    verdicts = [is_same(ours, theirs) for ours, theirs in zip(*stages, strict=True)]
    assert verdicts == [at < flawed["planted_step"] - 1 for at in range(len(verdicts))]
    assert answer_of(flawed) == stages[1][-1]


def is_same(reference, formula):
    return audit(f"Answer: {formula}", problem={"reference": reference}).correct


def test_a_rule_with_no_local_variable_slips_in_a_register():
    instance = generate("recursion", 1, rule=COUNTDOWN)
    flawed = planted_records(instance, "plain")[1]
    assert refuted_steps(instance, flawed)[1] == [flawed["planted_step"]]


def surface(record):
    text, steps = record["response"], record["steps"]
    numerals = [len(each) for each in re.findall("[0-9]+", text)] or [0]
    found = {"length": len(text), "steps": len(steps), "answer": len(steps[-1]), "longest": max(numerals)}
    found |= {f"{sign} in the answer": steps[-1].count(sign) for sign in "01-/n"}
    return found | {sign: text.count(sign) for sign in "0123456789+-*/=()^ABC"}


def learnt(records):
    return best_guess([each | {"answer": "yes" if each["planted_step"] < 0 else "no"} for each in records], surface)


def twins(task, size, options):
    return [
        each for index in range(300) for each in planted_records(generate(task, size, index=index, **options), "plain")
    ]


@pytest.mark.parametrize(
    ("task", "size", "options"),
    [
        ("addition", 4, {}),
        *(("recursion", 3, {"rule": rule}) for rule in ("add", "base", "gcd")),
        *(("composition", 4, {"kind": kind}) for kind in ("numeric", "algebraic", "sequence")),
        ("formula", 5, {}),
        ("unit_sphere", 3, {}),
        ("collinearity", 3, {}),
        ("convex_hull", 2, {}),
    ],
    ids=str,
)
def test_no_learner_tells_twins_apart_by_their_surface(task, size, options):
    accuracy, learner = learnt(twins(task, size, options))
    assert accuracy < 0.6, learner


def test_the_learners_see_a_careless_error():
    def spoilt(record):
        return record if record["planted_step"] < 0 else record | {"response": record["response"] + "0"}

    assert learnt(list(map(spoilt, twins("addition", 4, {}))))[0] > 0.6


def test_planted_derivations_export_as_pairs_and_as_labels(shell):
    generated = shell.run("generate", "formula", "--size", "2-4", "--count", "2", "--planted", "--notation", "latex")
    clean, flawed = generated.audits[::2], generated.audits[1::2]
    assert [each["twin"] for each in clean] == [each["id"] for each in flawed]
    assert len(set(generated.column("id"))) == 12
    shell.write("planted.jsonl", generated.out)
    exported = shell.run("export", "planted.jsonl", "--as", "processbench")
    assert exported.column("label") == generated.column("planted_step")
    assert exported.column("steps") == generated.column("steps")
    pairs = shell.run("export", "planted.jsonl", "--as", "preference")
    assert pairs.column("rejected") == [each["response"] for each in flawed]


@pytest.mark.parametrize(("twin", "step"), [(0, 1), (1, -1), (1, 4)])
def test_a_planted_label_that_the_checker_contradicts_is_not_exported(shell, twin, step):
    record = planted_records(generate("addition", 3), "plain")[twin] | {"planted_step": step}
    result = shell.run("export", shell.write("planted.jsonl", json.dumps(record)), "--as", "trl")
    assert (result.out, "1 planted_conflict" in result.err) == ("", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["convex_hull", "--size", "2", "--vertices", "7"], "only in a simplex"),
        (["transfer", "--stage", "abstraction"], "does not go with --planted"),
    ],
)
def test_what_cannot_be_planted_is_refused(shell, options, message):
    result = shell.run("generate", *options, "--planted")
    assert (result.status, result.out, message in result.err) == (2, "", True)


def test_word_problems_get_errors_of_method_and_of_arithmetic():
    records = list(transfer.planted_records(count=40))
    assert {record["planted_kind"] for record in records} == {None, *WORD_KINDS}
    for clean, flawed in zip(records[::2], records[1::2], strict=True):
        sound, wrong = (
            audit(each["response"], question=each["question"], problem=each["problem"]) for each in (clean, flawed)
        )
        assert (sound.verdict, wrong.reason) == ("verified", "wrong_answer")
        refuted = [wrong.response.count("\n", 0, step.start) for step in wrong.steps if step.status == "refuted"]
        assert refuted == [flawed["planted_step"]] * (flawed["planted_kind"] == "arithmetic")
        assert flawed["steps"][flawed["planted_step"]] not in clean["steps"]
        assert set(flawed["steps"][: flawed["planted_step"]]) <= set(clean["steps"])

"""Which of a record's fields are read as what."""

import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from manual import read
from quus.runners.audit.jobs import FIELD_SEARCH_RECORDS
from quus.runners.display.reporting import MAX_REPEATS
from quus.runners.files.datasets import DATASET_FIELDS
from quus.runners.files.fields import FIELDS, RESPONSE_LISTS

FILE = {"input_file": "in"}


@pytest.mark.parametrize(
    "names",
    [
        ("completion", "prompt", "gold"),
        ("Model Output", "INPUT", "groundTruth"),
        ("generation", "problem", "target"),
        ("solution", "Question", "label"),
    ],
)
def test_common_names_are_known(shell, names):
    (audit,) = shell.audit(json_lines(dict(zip(names, (SOUND, QUESTION, "7"), strict=True)))).audits
    assert (audit["response"], audit["question"], audit["answer"], audit["extra"]) == (SOUND, QUESTION, "7", FILE)


def test_a_logs_own_fields_are_kept_apart(shell):
    own = {"steps": ["a"], "correct": False, "verdict": "fine", "extra": {"k": None}, "format": "chat"}
    (audit,) = shell.audit(json_lines(record(**own))).audits
    assert (audit["extra"], audit["correct"], audit["verdict"]) == (FILE | own, True, "consistent")


@pytest.mark.parametrize(
    ("content", "name", "fix"),
    [
        (json_lines(*[{"output": SOUND, "prediction": "7"}] * 3), "in.jsonl", "--field response=output"),
        (json_lines({"response": SOUND, "gold": "7", "target": "8"}), "in.jsonl", "--field answer=gold"),
        (f"response,response\n{SOUND},{WRONG}\n", "in.csv", "--field response=response"),
    ],
)
def test_equal_candidates_are_refused_with_a_fix_that_works(shell, content, name, fix):
    refused = shell.audit(content, name=name)
    assert (refused.status, refused.out, refused.err.count(fix)) == (2, "", 1)
    mended = shell.audit(content, *fix.split(), name=name)
    assert (mended.status, mended.audits[0]["response"]) == (0, SOUND)


def test_a_choice_between_unequal_candidates_is_announced_once(shell):
    result = shell.audit(json_lines(record(solution=WRONG), record(solution=WRONG, id=2)))
    assert (result.status, result.column("response")) == (0, [SOUND, SOUND])
    assert result.err.count("--field response=solution") == 1


def test_a_reference_solution_never_stands_in_for_a_missing_response(shell):
    result = shell.audit(json_lines(record(WRONG, solution=SOUND), {"answer": "7", "solution": SOUND}))
    assert result.column("reason") == ["wrong_answer", "no_response"]


def test_token_ids_under_prompt_are_not_the_question(shell):
    prompt = [101, 7592]
    result = shell.audit(json_lines({"prompt": prompt, "response": SOUND}))
    assert (result.status, result.column("question"), result.column("extra")) == (
        0,
        [None],
        [FILE | {"prompt": prompt}],
    )


def test_field_takes_paths_and_keeps_what_it_displaces(shell):
    original = {"response": {"choices": [{"text": SOUND}]}, "doc.gold": "7", "answer": "8"}
    options = ("--field", "response=response.choices.0.text", "--field", "answer=doc.gold")
    (audit,) = shell.audit(json_lines(original), *options).audits
    assert (audit["response"], audit["correct"]) == (SOUND, True)
    assert audit["extra"] == FILE | {"response": original["response"], "answer": "8"}


def test_a_response_that_is_not_text_is_told_its_parts(shell):
    result = shell.audit(json_lines({"response": {"drafts": [{"text": SOUND}]}}))
    assert result.column("reason") == ["no_response"]
    assert result.column("response") == [{"drafts": [{"text": SOUND}]}]
    assert "drafts.0.text" in result.err
    assert "No record was usable" in result.err


def test_an_empty_field_name_turns_a_field_off(shell):
    (audit,) = shell.audit(json_lines(record(task="gsm8k")), "--field", "task=").audits
    assert (audit["task"], audit["extra"], audit["verdict"]) == ("math", FILE | {"task": "gsm8k"}, "consistent")


def test_a_field_that_is_not_there_gets_the_list_of_those_that_are(shell):
    result = shell.audit(json_lines(record(doc={"gold": 7})), "--field", "answer=glod")
    assert (result.status, result.out) == (2, "")
    assert 'no field "glod"' in result.err
    assert "question, answer, response, doc.gold" in result.err


def test_a_file_with_no_response_gets_one_message(shell):
    result = shell.audit(json_lines(*[{"said": SOUND}] * (FIELD_SEARCH_RECORDS * 2)))
    assert (result.status, result.out, result.err.count("in.jsonl")) == (2, "", 1)
    assert "--field response=NAME. Its fields are: said" in result.err


def test_records_without_a_response_are_invalid_and_repeats_are_counted(shell):
    result = shell.audit(json_lines(*[{"error": "timeout"}] * (MAX_REPEATS + 5), record()))
    assert result.column("verdict") == ["invalid"] * (MAX_REPEATS + 5) + ["consistent"]
    assert f"in.jsonl:{MAX_REPEATS}: the record has no response" in result.err
    assert "in.jsonl: 5 more like this" in result.err


def test_empty_cells_are_absent_but_an_empty_response_is_wrong(shell):
    result = shell.audit(
        f"id,model,task,question,answer,response\n,,,{QUESTION},,{SOUND}\n,,,{QUESTION},7,\n", name="a.csv"
    )
    assert (result.status, result.column("correct"), result.column("model")) == (0, [None, False], [None, None])


def test_default_ids_are_distinct_across_files(shell):
    content = json_lines(record(), record(id=0))
    result = shell.run("audit", shell.write("a.jsonl", content), shell.write("b.jsonl", content), "-o", "-")
    assert result.column("id") == ["row-1", 0, "row-3", 0]


@pytest.mark.parametrize("name", ["message_thinking", "reasoning_content", "reasoning", "thinking"])
def test_separate_thinking_is_joined_and_can_be_audited(shell, name):
    original = {"question": QUESTION, "answer": "7", name: "3 + 5 = 9.", "message_content": SOUND}
    (audit,) = shell.audit(json_lines(original), "--thinking").audits
    assert audit["response"] == f"<think>\n3 + 5 = 9.\n</think>\n\n{SOUND}"
    assert audit["extra"] == FILE | {name: "3 + 5 = 9.", "message_content": SOUND}
    refuted = [step for step in audit["steps"] if step["status"] == "refuted"]
    assert [audit["response"][int(step["start"]) : int(step["end"])] for step in refuted] == ["3 + 5 = 9"]


@pytest.mark.parametrize(
    ("response", "thinking", "stored"),
    [
        (SOUND, True, SOUND),
        (SOUND, " ", SOUND),
        (f"<think>Add.</think>{SOUND}", "Add.", f"<think>Add.</think>{SOUND}"),
        (SOUND, "<think>Add.</think>", f"<think>\nAdd.\n</think>\n\n{SOUND}"),
        (None, "Add", "<think>\nAdd"),
    ],
)
def test_thinking_is_joined_only_where_it_adds_text(shell, response, thinking, stored):
    assert shell.audit(json_lines(record(response, thinking=thinking))).column("response") == [stored]


def test_an_audit_file_audits_to_itself(shell):
    records = [record(FLAWED, steps=[1], extra={"a": 0.1}), record(reasoning_content="Add."), record(None)]
    first = shell.audit(json_lines(*records) + "{broken\n")
    again = shell.audit(first.out, name="audits.jsonl")
    assert len(first.audits) == 4
    assert (again.status, again.out) == (2, first.out)


def test_auditing_again_replaces_the_verdict(shell):
    (audit,) = shell.audit(json_lines(record(FLAWED))).audits
    stale = {**record(FLAWED), "format": 1, "checker": {}, "extra": {}, "verdict": "verified", "steps": [], "mine": "x"}
    (again,) = shell.audit(json_lines(stale)).audits
    assert again == audit | {"extra": FILE | {"mine": "x"}}


def test_field_reaches_the_extra_of_an_audit(shell):
    first = shell.audit(json_lines(record(revised="8")))
    (again,) = shell.audit(first.out, "--field", "answer=revised").audits
    assert (again["correct"], again["extra"]) == (False, FILE | {"answer": "7", "revised": "8"})


def test_the_manual_lists_every_name():
    manual = read("reference/records.md")
    names = [
        name for field, aliases in FIELDS.items() for name in f"{field} {aliases.usual} {aliases.doubtful}".split()
    ]
    names += [*RESPONSE_LISTS.usual.split(), *RESPONSE_LISTS.doubtful.split(), *DATASET_FIELDS]
    assert [name for name in names if f"`{name}`" not in manual] == []

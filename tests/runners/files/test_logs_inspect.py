"""Logs that Inspect AI itself writes, with its mock model."""

import gzip
import io
import json
import zipfile
from pathlib import Path

import pytest
from command_line import QUESTION, SOUND, shell_fixture  # noqa: F401
from quus.runners import extras
from quus.runners.files import rows


def write_logs(folder):
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.log import write_eval_log
    from inspect_ai.model import (
        ChatMessageAssistant,
        ChatMessageUser,
        ContentReasoning,
        ContentText,
        ModelOutput,
        ModelUsage,
        get_model,
    )
    from inspect_ai.scorer import match
    from inspect_ai.solver import generate, prompt_template

    def reply(messages, *_):
        asked = messages[-1].text
        if "Fail" in asked:
            raise RuntimeError("no capacity")
        thought = [ContentReasoning(reasoning="3 + 4 = 7"), ContentText(text="ANSWER: 7")]
        content = thought if "Think" in asked else "3 + 4 =" if "Stop" in asked else f"{SOUND} That took 1 step."
        output = ModelOutput.from_content("mockllm", content, stop_reason="max_tokens" if "Stop" in asked else "stop")
        output.usage = ModelUsage()
        return output

    shots = [ChatMessageUser(content="1 + 1?"), ChatMessageAssistant(content="2"), ChatMessageUser(content=QUESTION)]
    samples = [
        Sample(input=shots, target="7", metadata={"reasoning": "3 + 4 = <<3+4=7>>7"}),
        *(Sample(input=f"{QUESTION} {word}.", target=["8", "7"]) for word in ("Think", "Stop", "Fail")),
    ]
    task = Task(
        dataset=samples,
        solver=[prompt_template("Be brief. {prompt}"), generate()],
        scorer=match(numeric=True),
        epochs=2,
        name="pens",
    )
    model = get_model("mockllm/model", custom_outputs=reply)
    (log,) = eval(task, model=model, log_dir=str(folder), fail_on_error=False, display="none", log_realtime=False)
    write_eval_log(log, "run.eval")
    write_eval_log(log, "run.json")
    log.samples, log.status = log.samples[:3], "cancelled"
    write_eval_log(log, "cancelled.eval")
    log.samples, log.status = None, "success"
    write_eval_log(log, "bare.eval")
    write_eval_log(log, "bare.json")


def test_the_logs_of_a_real_run(shell, tmp_path, monkeypatch):
    """One test, so that Inspect is imported and run once however the tests are shared out."""
    write_logs(tmp_path / "logs")
    shell.run("--version")
    result = shell.run("audit", "run.eval", "-o", "-")
    assert result.column("id") == [f"{id}#{epoch}" for epoch in (1, 2) for id in (1, 2, 3, 4)]
    assert result.column("reason")[:4] == [None, "no_reference", "truncated", "no_response"]
    first, thought, _, failed = result.audits[:4]
    assert (first["question"], first["answer"], first["model"]) == (
        QUESTION,
        "3 + 4 = <<3+4=7>>7\n#### 7",
        "mockllm/model",
    )
    assert first["extra"]["scores"] == {"match": {"value": "I", "answer": "1"}}
    assert (thought["response"], thought["answer"]) == ("<think>\n3 + 4 = 7\n</think>\n\nANSWER: 7", "7")
    assert (result.status, failed["note"]) == (2, "the sample failed: RuntimeError('no capacity')")
    assert "Traceback" not in result.out
    assert shell.run("show", "run.eval", "--disagreements").out.count("match says wrong") == 2
    assert shell.audit(result.out).out == result.out

    text = Path("run.json").read_text()
    packed = gzip.compress(Path("run.eval").read_bytes())
    log = json.loads(text)
    for content in (text, json.dumps(log), json.dumps(log, sort_keys=True), packed):
        assert [without_order(each) for each in shell.audit(content, name="log").audits] == [
            without_order(each) for each in result.audits
        ]

    for name in ("bare.eval", "bare.json"):
        assert "--no-log-samples" in shell.run("audit", name).err
    gated = shell.run("audit", "cancelled.eval", "--fail-under", "0")
    assert (gated.status, "it has 3 of 8 samples" in gated.err) == (1, True)

    cut = shell.audit(text[: text.index('"epoch": 2')], name="cut.json")
    assert cut.column("reason")[3:] == ["no_response", "bad_record"]
    damaged = shell.audit(Path("run.eval").read_bytes()[:-200], name="cut.eval")
    assert (damaged.status, "damaged or cut short" in damaged.err) == (2, True)

    with zipfile.ZipFile("run.eval", "a") as file, pytest.warns(match="Duplicate name"):
        file.writestr("samples/1_epoch_1.json", '{"id": 1')
        file.writestr("samples/2_epoch_1.json", json.dumps({"id": 2, "output": {"completion": "\ud800\0 \udc00"}}))
    mended = shell.run("audit", "run.eval", "-o", "-")
    assert mended.column("response") == [None, "\ud800\0 \udc00", *result.column("response")[2:]]

    # The limit is on a sample, not on the log.
    monkeypatch.setattr(rows, "MAX_RECORD_LENGTH", len(text) // 2)
    assert len(shell.audit(text, name="large.json").audits) == 8


def without_order(audit):
    return json.dumps(audit, sort_keys=True, default=str)


def archive(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as file:
        for name in names:
            file.writestr(name, "{}")
    return content.getvalue()


def test_another_archive_is_told_what_to_do(shell):
    result = shell.audit(archive("mimetype", "content.xml"), name="run.ods")
    assert (result.status, "save as xlsx" in result.err) == (2, True)


@pytest.mark.parametrize(("content", "extra"), [(archive("header.json"), "inspect"), (b"PAR1", "parquet")])
def test_a_missing_extra_costs_only_the_file_that_needs_it(shell, monkeypatch, content, extra):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    plain = shell.write("plain.jsonl", json.dumps({"response": SOUND}))
    result = shell.run("audit", shell.write("log", content), plain, "-o", "-")
    assert (result.status, len(result.audits), f"pip install '.[{extra}]'" in result.err) == (2, 1, True)

"""The transformers back end, on tiny random models of several architectures."""

from pathlib import Path

import pytest
import torch
from command_line import shell_fixture  # noqa: F401
from quus.runners import extras
from quus.runners.errors import UsageError
from quus.runners.run.models import decoding
from quus.runners.run.models.asking import Decoding, Request
from quus.runners.run.models.batching import Prompt, batches, prefix_groups
from quus.runners.run.models.local import LocalModel
from test_run import stored, sums
from tiny_models import ARCHITECTURES, save_model
from transformers import GenerationConfig

EXAMPLES = "".join(f"Q: {n} and {n}?\nA: {2 * n}\n" for n in range(12))
PROMPTS = [*(f"{EXAMPLES}Q: {7**n} and 1?" for n in range(6)), "Hi", "And what is 20 + 3?", "Hi"]


def requests(prompts=PROMPTS, max_tokens=70):
    return [Request(index, prompt, max_tokens - index) for index, prompt in enumerate(prompts)]


def replies(model, asked):
    return {request.id: reply for request, reply in model.complete(asked)}


def local(folder, batch_size=4, **settings):
    return LocalModel(folder, Decoding(**settings), device="cpu", batch_size=batch_size)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("llama"))


def assert_writes_what_generate_writes_alone(model):
    asked = requests(PROMPTS[2:8], max_tokens=20)
    written = replies(model, asked)
    for request in asked:
        prompt = torch.tensor([model.encode(request)])
        output = model.network.generate(
            prompt, attention_mask=torch.ones_like(prompt), do_sample=False, max_new_tokens=request.max_tokens
        )
        tokens = output[0, prompt.shape[1] :].tolist()
        has_ended = tokens[-1] in model.end_tokens()
        expected = model.tokenizer.decode(tokens[: len(tokens) - has_ended]), "stop" if has_ended else "length"
        assert (written[request.id].text, written[request.id].finish_reason) == expected
    # A model that repeats one token would hide any fault.
    assert len({character for reply in written.values() for character in reply.text}) > 5


@pytest.mark.parametrize("kind", sorted({*decoding.TESTED_ARCHITECTURES, *ARCHITECTURES}))
def test_batches_and_shared_prefixes_write_what_generate_writes_alone(tmp_path, kind):
    model = local(save_model(tmp_path, kind, seed=1))
    assert decoding.is_tested(model.network.config) == (kind in decoding.TESTED_ARCHITECTURES)
    assert_writes_what_generate_writes_alone(model)


ROPES = {
    "default": {},
    "dynamic": {"factor": 4.0},
    "linear": {"factor": 4.0},
    "llama3": {"factor": 4.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 64},
    "proportional": {"partial_rotary_factor": 0.5},
    "yarn": {"factor": 4.0, "original_max_position_embeddings": 64},
    "longrope": {"short_factor": [1.0] * 4, "long_factor": [4.0] * 4, "original_max_position_embeddings": 40},
}


@pytest.mark.parametrize(
    ("kind", "rope"),
    [*(("llama", rope) for rope in sorted({*decoding.TESTED_ROPE_TYPES, *ROPES})), ("phi3", "longrope")],
)
def test_so_does_each_kind_of_rotary_position(tmp_path, kind, rope):
    settings = {"rope_parameters": {"rope_type": rope, "rope_theta": 100.0, **ROPES[rope]}}
    if kind == "phi3":
        settings["original_max_position_embeddings"] = 40
    model = local(save_model(tmp_path, kind, max_position_embeddings=512, **settings))
    assert decoding.is_tested(model.network.config) == (rope in decoding.TESTED_ROPE_TYPES)
    assert_writes_what_generate_writes_alone(model)


@pytest.mark.parametrize("settings", [{}, {"temperature": 1.5, "top_p": 0.9}])
def test_generate_and_the_loop_agree_whatever_the_models_own_settings(tmp_path, monkeypatch, settings):
    folder, asked = save_model(tmp_path), requests(["Hi", "Ho", "Hi", "Hello"], max_tokens=40)
    own = {"do_sample": True, "top_k": 2, "repetition_penalty": 3.0, "num_beams": 2, "eos_token_id": [0, 20, 40]}
    GenerationConfig(**own).save_pretrained(folder)
    expected = replies(local(folder, **settings), asked)
    monkeypatch.setattr(decoding, "TESTED_ARCHITECTURES", ())
    assert replies(local(folder, **settings), asked) == expected
    assert {reply.finish_reason for reply in expected.values()} == {"stop", "length"}


@pytest.mark.parametrize("kind", ["llama", "gpt_neo"])
def test_a_model_too_large_for_one_device_is_spread_over_several(tmp_path, monkeypatch, kind):
    """Memory and the disk stand in for two GPUs."""
    folder, asked = save_model(tmp_path, kind, max_position_embeddings=256), requests(max_tokens=12)
    expected = replies(whole := local(folder), asked)
    room = whole.network.num_parameters() * 4 * 9 // 10
    monkeypatch.setattr("transformers.integrations.accelerate.get_max_memory", lambda given=None: {"cpu": room})
    model = LocalModel(folder, Decoding())
    assert "disk" in model.network.hf_device_map.values()
    assert replies(model, asked) == expected


def test_the_examples_are_computed_once_and_an_ended_row_no_further(folder):
    model, computed = local(folder), []
    model.network.register_forward_pre_hook(lambda _, inputs: computed.append(inputs[0].shape))
    written = replies(model, requests())
    assert [rows for rows, width in computed if width > len(EXAMPLES)] == [1]
    decoded = sum(rows for rows, width in computed if width == 1)
    assert decoded == sum(reply.tokens - (reply.finish_reason == "length") for reply in written.values())


def test_a_sample_depends_on_its_seed_and_not_on_its_batch(folder):
    sampling = {"temperature": 1.5, "top_p": 0.9}
    together = replies(local(folder, **sampling), requests())
    assert replies(local(folder, batch_size=1, **sampling), requests()[3:]) == {id: together[id] for id in range(3, 9)}
    assert together[6].text != together[8].text
    assert replies(local(folder, seed=1, **sampling), requests()) != together
    assert replies(local(folder, temperature=1.5, top_p=0), requests()) == replies(local(folder), requests())


@pytest.mark.parametrize("temperature", [0, 1.5])
def test_the_long_responses_of_several_batches_are_finished_together(folder, monkeypatch, temperature):
    model, steps = local(folder, batch_size=8, temperature=temperature), []
    model.network.generation_config.eos_token_id = model.tokenizer.eos_token = None
    model.network.register_forward_pre_hook(lambda _, inputs: steps.append(inputs[0].shape))
    asked = [Request(n, "Hi" + "!" * n, 3 if n % 8 else 30) for n in range(16)]
    expected, one_after_another = replies(model, asked), len(steps)
    steps.clear()
    monkeypatch.setattr(decoding, "PATIENCE", 2)
    assert replies(model, asked) == expected
    assert len(steps) < one_after_another - 20


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("DefaultCPUAllocator: can't allocate memory")]
)
def test_a_batch_that_runs_out_of_memory_is_halved(folder, error):
    model = local(folder, batch_size=8)
    expected, steps = replies(model, requests(max_tokens=30)), []

    def run_out(_, inputs):
        steps.append(inputs[0].shape)
        if len(inputs[0]) > 2 and len(steps) > 12:
            raise error

    model.network.register_forward_pre_hook(run_out)
    written = list(model.complete(requests(max_tokens=30)))
    assert (len(written), {request.id: reply for request, reply in written}) == (len(PROMPTS), expected)


@pytest.mark.parametrize("kind", ["mistral", "mamba"])
def test_a_prompt_that_runs_out_of_memory_alone_is_a_failed_request(tmp_path, kind):
    model = local(save_model(tmp_path, kind))

    def run_out(_, inputs):
        if inputs[0].shape[1] > 100:
            raise torch.OutOfMemoryError

    model.network.get_input_embeddings().register_forward_pre_hook(run_out)
    long, short = (reply for _, reply in sorted(replies(model, requests(PROMPTS[5:7], 5)).items()))
    assert (long.error, short.error) == ("out of memory; the response does not fit on cpu", None)


def test_the_context_bounds_the_prompt_and_the_response(tmp_path):
    model = local(save_model(tmp_path, "gpt2", template=None, n_positions=12))
    model.network.generation_config.eos_token_id = None
    written = replies(model, requests(["1 + 2 = ", "a prompt that is too long"]))
    assert (written[0].tokens, written[0].finish_reason) == (4, "length")
    assert written[1].error == "the prompt has 25 tokens, and the model takes 12"


@pytest.mark.parametrize(("thinking", "ending"), [(None, "reply:"), ("on", "reply:"), ("off", "reply: no thinking")])
def test_the_chat_template_gets_the_system_prompt_and_the_switch(folder, thinking, ending):
    model = local(folder, thinking=thinking, system="Add.")
    assert model.tokenizer.decode(model.encode(Request(0, "Hi", 1))) == f"system: Add.\nuser: Hi\n{ending}"


def test_thinking_that_the_template_forces_is_not_recorded_as_off(tmp_path):
    with pytest.raises(UsageError, match="always starts the model thinking"):
        local(save_model(tmp_path, template="{{ messages[0].content }}<think>\n"), thinking="off")


def test_new_weights_in_the_same_folder_are_another_revision(shell):
    shell.write("in.jsonl", sums(2))
    command = ["run", "in.jsonl", "--model", save_model(Path("tiny")), "--max-tokens", "4", "-o", "out.jsonl"]
    assert (shell.run(*command).status, shell.run(*command[:3], "./tiny/", *command[4:]).status, len(stored())) == (
        0,
        0,
        2,
    )
    save_model(Path("tiny"), seed=1)
    result = shell.run(*command)
    assert (result.status, 'revision was "sha256:' in result.err) == (2, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "./nowhere/at/all"], "cannot load ./nowhere/at/all"),
        (["--model", "."], "cannot load ."),
        (["--model", "damaged"], "cannot load damaged"),
        (["--model", "damaged", "--device", "abacus"], "cannot use --device abacus"),
        (["--model", "damaged", "--retries", "2"], "--retries needs --base-url"),
        ([], "name a model"),
    ],
)
def test_a_model_that_cannot_be_used_gets_a_message(shell, options, message):
    Path(save_model(Path("damaged")), "model.safetensors").write_bytes(b"cut short")
    result = shell.run("run", "addition", "--limit", "1", "-o", "out.jsonl", *options)
    assert (result.status, message in result.err) == (2, True), result.err


def test_without_the_extra_the_message_says_how_to_get_it(shell, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    result = shell.run("run", "addition", "--limit", "1", "--model", "any", "-o", "out.jsonl")
    assert (result.status, "pip install '.[models]'" in result.err) == (2, True)


def prompt(*tokens, room=10):
    return Prompt(Request(0, "", room), tokens, room)


def test_samples_of_one_prompt_do_not_split_into_small_groups():
    samples = [prompt(1, first, *[5] * 300) for first in (2, 3) for _ in range(4)]
    assert [(prefix, len(group)) for prefix, group in prefix_groups(samples)] == [((1,), 8)]
    assert [len(prefix) for prefix, _ in prefix_groups(samples[:4])] == [301]


def test_batches_are_sorted_by_length_and_smaller_for_long_problems():
    prompts = [prompt(*[1] * length, room=5000 if length > 5 else 10) for length in (9, 1, 5, 3, 8, 2, 4)]
    assert [[len(each.tokens) for each in batch] for batch in batches(prompts, 4)] == [[1, 2, 3, 4], [5], [8], [9]]

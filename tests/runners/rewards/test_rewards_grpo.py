"""The manual's example, through two real steps of TRL's trainer on a tiny random model."""

import torch
from manual import examples, run_script
from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_two_steps_of_grpo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), **sizes))
    model.save_pretrained("tiny")
    tokenizer.save_pretrained("tiny")

    # A random model would never be right. This one guesses 8 or 9, on the sums that come to either.
    digits = {"sequence_bias": [[[token], 50.0] for token in tokenizer.convert_tokens_to_ids(["8", "9"])]}
    changes = {
        MODEL: "tiny",
        '"addition", 3': '"addition", 1',
        "for each in problems": "for each in problems if each.answer in ('8', '9')",
        "max_completion_length=256": (
            f"max_completion_length=1, generation_kwargs={digits}, per_device_train_batch_size=8, max_steps=2, "
            "logging_steps=1, use_cpu=True, bf16=False, gradient_checkpointing=False, save_strategy='no'"
        ),
    }
    (script,) = examples("guide/labels-and-rewards.md", "python", "GRPOTrainer")
    for old, new in changes.items():
        assert old in script
        script = script.replace(old, new)
    trainer = run_script(script, tmp_path)["trainer"]

    steps = [entry for entry in trainer.state.log_history if "rewards/quus/mean" in entry]
    assert [entry["step"] for entry in steps] == [1, 2]
    for entry in steps:
        assert 0 < entry["quus/em"] == entry["quus/incomplete"] < 1
        assert abs(entry["rewards/quus/mean"] - 0.5 * entry["quus/em"]) < 1e-6
        assert entry["grad_norm"] > 0
    assert not torch.equal(trainer.model.lm_head.weight, model.lm_head.weight)

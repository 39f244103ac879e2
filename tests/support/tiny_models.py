"""Tiny random transformers models, saved as a hub would hold them."""

import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

TEMPLATE = (
    "{% for message in messages %}{{ message.role }}: {{ message.content }}\n{% endfor %}"
    "reply:{% if enable_thinking is false %} no thinking{% endif %}"
)
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3, "tie_word_embeddings": False}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2, "intermediate_size": 32, "head_dim": 8}
WINDOW = HEADS | {"sliding_window": 16, "layer_types": ["sliding_attention", "full_attention"]}
EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 16}
LOCAL_EXPERTS = {"num_local_experts": 4, "num_experts_per_tok": 2}
LATENT = {"q_lora_rank": 16, "kv_lora_rank": 16, "qk_rope_head_dim": 8, "qk_nope_head_dim": 8, "v_head_dim": 8}
LINEAR = {f"linear_{name}": 4 for name in ("key_head_dim", "value_head_dim", "num_key_heads", "num_value_heads")}
LINEAR["layer_types"] = ["linear_attention", "full_attention"]
ARCHITECTURES = {
    **dict.fromkeys(
        ("llama", "cohere", "gemma", "glm4", "granite", "ministral3", "olmo", "olmo2", "phi", "phi3", "qwen3"), HEADS
    ),
    **dict.fromkeys(("cohere2", "gemma2", "gemma3_text", "olmo3"), WINDOW),
    "bloom": {"num_attention_heads": 4},
    "deepseek_v3": HEADS
    | LATENT
    | {"num_key_value_heads": 4, "first_k_dense_replace": 1, "moe_intermediate_size": 16}
    | {"n_routed_experts": 4, "num_experts_per_tok": 2, "n_group": 1, "topk_group": 1},
    "gemma3": WINDOW,
    "gemma4_text": WINDOW | {"global_head_dim": 8, "vocab_size_per_layer_input": 97, "hidden_size_per_layer_input": 4},
    "gpt2": {"num_attention_heads": 4},
    "gpt_neox": {"num_attention_heads": 4, "intermediate_size": 32},
    "gpt_oss": WINDOW | LOCAL_EXPERTS,
    "gptj": {"num_attention_heads": 4, "rotary_dim": 4},
    "lfm2": HEADS | {"layer_types": ["conv", "full_attention"]},
    "mistral": HEADS | {"sliding_window": 16},
    "mixtral": HEADS | LOCAL_EXPERTS,
    "opt": {"num_attention_heads": 4, "ffn_dim": 32, "init_std": 0.3},
    "qwen2": WINDOW | {"use_sliding_window": True},
    "qwen2_moe": HEADS | EXPERTS | {"shared_expert_intermediate_size": 16},
    "qwen3_5_moe_text": HEADS | LINEAR | EXPERTS | {"shared_expert_intermediate_size": 16},
    "qwen3_5_text": HEADS | LINEAR,
    "qwen3_moe": HEADS | EXPERTS,
    "smollm3": HEADS | {"no_rope_layers": [1, 0]},
    # The decoding loop fails on these.
    "gpt_neo": {"num_heads": 4, "attention_types": [[["global", "local"], 1]], "window_size": 16},
    "mamba": {"state_size": 4},
    "minimax": HEADS | LOCAL_EXPERTS | {"layer_types": ["full_attention", "linear_attention"], "block_size": 16},
    "rwkv": {},
}
VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "image_size": 16}


def save_model(folder, kind="llama", template=TEMPLATE, seed=0, **settings):
    characters = ["<end>", "\n", *map(chr, range(32, 127))]
    core = Tokenizer(models.WordLevel({each: index for index, each in enumerate(characters)}, unk_token="?"))
    core.pre_tokenizer, core.decoder = pre_tokenizers.Split(Regex("[\\s\\S]"), "isolated"), decoders.Fuse()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>", chat_template=template)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    # With several end tokens, rows end at different times.
    tokens = {"vocab_size": len(characters), "bos_token_id": 0, "eos_token_id": [0, 20, 40], "pad_token_id": 0}
    fields = SIZES | ARCHITECTURES[kind] | tokens | settings
    if kind == "gemma3":  # It reads images too, and keeps its text model's settings apart.
        fields = {"text_config": fields, "vision_config": VISION, "mm_tokens_per_image": 1, **tokens}
        fields["tie_word_embeddings"], fields["initializer_range"] = False, SIZES["initializer_range"]
    config = transformers.AutoConfig.for_model(kind, **fields)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)

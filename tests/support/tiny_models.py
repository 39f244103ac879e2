"""Tiny random transformers models, saved as a hub would hold them."""

import torch
import transformers
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

TEMPLATE = (
    "{% for message in messages %}{{ message.role }}: {{ message.content }}\n{% endfor %}"
    "reply:{% if enable_thinking is false %} no thinking{% endif %}"
)
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "initializer_range": 0.3, "tie_word_embeddings": False}
HEADS = {"num_attention_heads": 4, "num_key_value_heads": 2, "intermediate_size": 32}
ARCHITECTURES = {
    "llama": HEADS,
    "gpt2": {"num_attention_heads": 4},
    "bloom": {"num_attention_heads": 4},
    "mistral": HEADS | {"sliding_window": 16},
    "lfm2": HEADS | {"layer_types": ["conv", "full_attention"]},
}


def save_model(folder, kind="llama", template=TEMPLATE, seed=0, **settings):
    characters = ["<end>", "\n", *map(chr, range(32, 127))]
    core = Tokenizer(models.WordLevel({each: index for index, each in enumerate(characters)}, unk_token="?"))
    core.pre_tokenizer, core.decoder = pre_tokenizers.Split(Regex("[\\s\\S]"), "isolated"), decoders.Fuse()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>", chat_template=template)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    # With several end tokens, rows end at different times.
    tokens = {"vocab_size": len(characters), "bos_token_id": 0, "eos_token_id": [0, 20, 40], "pad_token_id": 0}
    config = transformers.AutoConfig.for_model(kind, **SIZES, **ARCHITECTURES[kind], **tokens, **settings)
    transformers.AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    return str(folder)

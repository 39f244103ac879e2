"""A causal transformers model as the backbone."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from ..errors import UsageError
from .backbone import Backbone
from .spelling import DIGITS, MARKS


class Pretrained(Backbone):
    def __init__(self, name: str, *, with_weights: bool) -> None:
        super().__init__()
        if not sys.stderr.isatty():
            logging.disable_progress_bar()
        options = {"dtype": torch.float32, "trust_remote_code": False}
        with _loading(name):
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            self._tokenizer = tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            if with_weights:
                self.model = AutoModelForCausalLM.from_pretrained(name, **options)
            else:
                self.model = AutoModelForCausalLM.from_config(config, **options)
        self.embedding, self.head = self.model.get_input_embeddings(), self.model.get_output_embeddings()
        self.width = self.head.in_features
        self.context = getattr(config.get_text_config(), "max_position_embeddings", None)
        self.start = [token for token in tokenizer("0").input_ids[:1] if token == tokenizer.bos_token_id]
        self.end = tokenizer.eos_token_id
        # Digit by digit, even where the tokenizer would join several, so that a token has one place in its number.
        self.spellings = {digit: [tokenizer.convert_tokens_to_ids(digit)] for digit in DIGITS}
        self.spellings |= {mark: self._after_a_digit(mark) for mark in MARKS}
        symbols = [symbol for mark in MARKS for symbol in (*DIGITS, mark, "0")]
        if self.end is None or None in self.tokens(symbols) or self.text(self.tokens(symbols)) != "".join(symbols):
            raise UsageError(f"the tokenizer of {name} lacks an end token, or cannot spell a sum digit by digit")
        with _loading(name):
            self._check_is_causal()

    def states(self, embeddings: Tensor, present: Tensor) -> Tensor:
        output = self.model.base_model(inputs_embeds=embeddings, attention_mask=present.long(), use_cache=False)
        return output.last_hidden_state

    def advance(self, embeddings: Tensor, cache: Any) -> tuple[Tensor, Any]:
        earlier = {} if cache is None else {"cache": cache}
        output = self.model.base_model(inputs_embeds=embeddings, use_cache=True, **earlier)
        return output.last_hidden_state[:, -1], getattr(output, "cache", None)

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def describe(self, folder: Path) -> None:
        """The config and the tokenizer, so that the trained folder opens without the hub."""
        try:
            self.model.config.save_pretrained(folder)
            self._tokenizer.save_pretrained(folder)
        except Exception as error:  # On a full disk, tokenizers raises nothing narrower.
            raise UsageError(f"cannot write {folder}: {error}") from error

    def _check_is_causal(self) -> None:
        """transformers also gives BERT and its kin a causal head. In training, they would see the answer."""
        tokens = torch.tensor([self.tokens("12"), self.tokens("13")])
        with torch.no_grad():
            one, other = self.eval().states(self.embedding(tokens), torch.ones_like(tokens))[:, 0]
        if (one - other).norm() > 1e-4 * one.norm():
            raise ValueError("its state at a token depends on later tokens")

    def _after_a_digit(self, mark: str) -> list[int]:
        """Some tokenizers put a space before any text that they are given alone."""
        digit, both = (self._tokenizer.encode(text, add_special_tokens=False) for text in ("0", f"0{mark}"))
        return list(both[len(digit) :])


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, ImportError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UsageError(f"cannot load {name} as a causal transformers model: {cause}") from error

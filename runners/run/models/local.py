"""A transformers model, by hub name or folder."""

import hashlib
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import cached_file, logging

from ....grammar.document.thinking import opens_thinking, with_opening
from ...errors import UsageError
from ...training.networks import enough_memory
from .asking import Decoding, Model, Reply, Request
from .batching import Prompt, batches, prefix_groups
from .decoding import Decoder, is_tested
from .devices import chosen_device
from .generating import PlainDecoder

_MODEL_FILES = ("*.safetensors", "pytorch_model*.bin", "*config.json", "tokenizer*", "*.jinja")

_Decode = Callable[[Sequence[Prompt]], Iterator[tuple[Prompt, bool]]]


class LocalModel(Model):
    def __init__(
        self,
        name: str,
        decoding: Decoding,
        *,
        revision: str | None = None,
        device: str | None = None,
        dtype: str | None = None,
        batch_size: int = 32,
    ) -> None:
        if not sys.stderr.isatty():
            logging.disable_progress_bar()
        self._device, self._batch_size = chosen_device(device), batch_size
        self._device_map = "auto" if device is None else self._device
        is_folder = Path(name).is_dir()
        with _loading(name):
            # Pinned now, so that the weights are those of the revision that is recorded.
            self._commit = None if is_folder else Path(cached_file(name, "config.json", revision=revision)).parent.name
            self._config = AutoConfig.from_pretrained(name, revision=self._commit, trust_remote_code=False)
            self.tokenizer = AutoTokenizer.from_pretrained(name, revision=self._commit, trust_remote_code=False)
        own_dtype = torch.float32 if self._device.type == "cpu" else self._config.dtype or torch.float32
        self._dtype = dtype or str(own_dtype).removeprefix("torch.")
        name = str(Path(name)) if is_folder else name
        revision = self._commit or _digest(Path(name))
        super().__init__(name, decoding, backend="transformers", revision=revision, dtype=self._dtype)
        self._empty_prompt = self.tokenizer.decode(self.encode(Request("", "", 0)))
        if decoding.thinking == "off" and opens_thinking(self._empty_prompt):
            raise UsageError(f"the chat template of {name} always starts the model thinking; leave out --thinking off")
        if decoding.thinking and "enable_thinking" not in str(self.tokenizer.chat_template):
            print(f"quus: note: the chat template of {name} has no switch for thinking", file=sys.stderr)

    @cached_property
    def network(self) -> Any:
        with _loading(self.name), enough_memory(f"{self.name} does not fit on {self._device} as {self._dtype}"):
            return AutoModelForCausalLM.from_pretrained(
                self.name,
                revision=self._commit,
                dtype=self._dtype,
                device_map=self._device_map,
                trust_remote_code=False,
            )

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Reply]]:
        context = getattr(self._config.get_text_config(), "max_position_embeddings", None) or sys.maxsize
        prompts = []
        for request in requests:
            tokens = self.encode(request)
            if len(tokens) >= context:
                yield request, Reply(error=f"the prompt has {len(tokens):,} tokens, and the model takes {context:,}")
            else:
                prompts.append(Prompt(request, tokens, min(request.max_tokens, context - len(tokens))))
        if not prompts:
            return
        parts = self.network, self._device, self.end_tokens(), self.decoding, self.seed
        if is_tested(self.network.config):
            yield from self._in_batches(Decoder(*parts), prompts)
        else:
            decoder = PlainDecoder(*parts)
            for prompt in prompts:
                yield from self._replies(decoder.decode, [prompt])

    def _in_batches(self, decoder: Decoder, prompts: list[Prompt]) -> Iterator[tuple[Request, Reply]]:
        groups = list(prefix_groups(prompts)) if decoder.can_share else [((), prompts)]
        # A small model may loop until its budget ends. A step costs much the same for one such row as for several,
        # so those of all the batches are finished together.
        has_several_batches = len(groups) > 1 or len(prompts) > self._batch_size
        stragglers: list[Prompt] = []
        for prefix, group in groups:
            with enough_memory(f"a prompt of {len(prefix):,} tokens does not fit on {self._device}"):
                decoder.share(prefix)
            for batch in batches(group, self._batch_size):
                may_leave = len(batch) // 8 if has_several_batches else 0
                stragglers += yield from self._replies(partial(decoder.decode, may_leave=may_leave), batch)
        decoder.share(())
        for batch in batches(stragglers, self._batch_size):
            yield from self._replies(decoder.decode, batch)

    def encode(self, request: Request) -> tuple[int, ...]:
        messages = self.messages(request)
        if not self.tokenizer.chat_template:
            return tuple(self.tokenizer("\n\n".join(each["content"] for each in messages)).input_ids)
        switch = {"enable_thinking": self.decoding.thinking == "on"} if self.decoding.thinking else {}
        try:
            return tuple(self.tokenizer.apply_chat_template(messages, add_generation_prompt=True, **switch).input_ids)
        except TemplateError as error:
            raise UsageError(f"the chat template of {self.name} refuses the prompt: {error}") from error

    def end_tokens(self) -> set[int]:
        listed = self.network.generation_config.eos_token_id
        return {*(listed if isinstance(listed, list) else [listed]), self.tokenizer.eos_token_id} - {None}

    def _replies(self, decode: _Decode, batch: list[Prompt]) -> Generator[tuple[Request, Reply], None, list[Prompt]]:
        """Returns the prompts that `decode` left unfinished."""
        left = list(batch)
        try:
            with enough_memory(f"the response does not fit on {self._device}"):
                for prompt, has_ended in decode(batch):
                    left.remove(prompt)
                    # Special tokens stay, since some models mark their thinking with them.
                    text = self.tokenizer.decode(prompt.written, clean_up_tokenization_spaces=False)
                    text = with_opening(text, self._empty_prompt)
                    yield prompt.request, Reply(text, "stop" if has_ended else "length", tokens=len(prompt.written))
            return left
        except UsageError as error:
            cause = str(error)
        # Out here the error is gone, and with it the tensors that its traceback held.
        if len(batch) == 1:
            yield batch[0].request, Reply(error=cause)
            return []
        self._batch_size, unfinished = len(batch) // 2, []
        for smaller in batches(left, self._batch_size):
            unfinished += yield from self._replies(decode, smaller)
        return unfinished


@contextmanager
def _loading(name: str) -> Iterator[None]:
    from safetensors import SafetensorError

    try:
        yield
    except (OSError, ValueError, ImportError, SafetensorError) as error:
        advice = "--model takes a causal model's hub name or folder; for a model on a server, add --base-url"
        raise UsageError(f"cannot load {name}: {_first_line(error)} ({advice})") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _digest(folder: Path) -> str:
    """A folder's revision. Training may write new weights under the same name."""
    whole = hashlib.sha256()
    for path in sorted({path for pattern in _MODEL_FILES for path in folder.glob(pattern) if path.is_file()}):
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{whole.hexdigest()[:40]}"

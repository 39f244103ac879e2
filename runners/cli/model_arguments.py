"""The arguments that choose a model and say how to ask it."""

import argparse
import json
from collections.abc import Callable
from typing import Any

from .arguments import positive

LOCAL_OPTIONS = ("revision", "device", "dtype", "batch_size")
SERVER_OPTIONS = ("api_key_env", "concurrency", "retries", "timeout", "max_tokens_field", "request")
ONE_MODEL = "takes one model; give each its own command, with its own -o"
DEVICE_HELP = "such as cpu, cuda or cuda:1 (default: a GPU if there is one)"


def add_model_arguments(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """With `several`, the names are in `models`."""
    add = parser.add_argument_group("the model").add_argument
    help = "a transformers model's hub name or folder, a folder that quus train wrote, or a name on the server"
    if several:
        add("--model", dest="models", action="append", default=[], metavar="NAME", help=f"{help}; paper takes several")
    else:
        add("--model", action=_OneModel, metavar="NAME", help=help)
    add("--base-url", metavar="URL", help="an OpenAI-compatible server, such as http://localhost:8000/v1")
    add("--max-tokens", type=positive, metavar="N", help="for each response (default: grows with the problem)")
    add("--temperature", type=_between(0, 100), metavar="T", help="default: 0, which is greedy")
    add("--top-p", type=_between(0, 1), metavar="P", help="sample among the likeliest tokens that make up this share")
    add("--seed", type=whole, default=0, metavar="S", help="default: 0")
    add("--thinking", type=str.lower, choices=("on", "off"), help="default: as the model's chat template has it")
    add("--system", metavar="TEXT", help="a system prompt")

    add = parser.add_argument_group("a transformers model").add_argument
    add("--revision", help="a branch, tag or commit on the hub")
    add("--device", type=str.lower, help=DEVICE_HELP)
    add("--dtype", choices=("float32", "bfloat16", "float16"), help="default: float32 on a CPU, else the model's own")
    add("--batch-size", type=positive, metavar="N", help="default: 32")

    add = parser.add_argument_group("a server").add_argument
    help = "the environment variable with the key (default: OPENAI_API_KEY, for OpenAI, OPENAI_BASE_URL and localhost)"
    add("--api-key-env", metavar="NAME", help=help)
    add("--concurrency", type=positive, metavar="N", help="requests at a time (default: 8)")
    add("--retries", type=whole, metavar="N", help="of each request (default: 5)")
    add("--timeout", type=positive, metavar="SECONDS", help="of each request (default: 1800)")
    add("--max-tokens-field", choices=("max_tokens", "max_completion_tokens"), help="default: max_tokens")
    add("--request", type=_json_object, metavar="JSON", help="more fields for each request; null leaves one out")


class _OneModel(argparse.Action):
    """argparse would keep the last, and drop the others in silence."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, name: Any, option: str | None = None) -> None:
        if namespace.model not in (None, name):
            raise argparse.ArgumentError(self, ONE_MODEL)
        namespace.model = name


def whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def _between(low: int, high: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= float(text) <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return float(text)

    return number


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError('give a JSON object, such as \'{"reasoning_effort": "low"}\'')
    return value

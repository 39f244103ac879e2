"""Keeps keys and passwords out of what a run stores and prints."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any
from urllib.parse import quote

from ..files.logs.entries import mapping

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")
_SECRET_NAME = re.compile(
    r"secret|passw|passphrase|credential|authori[sz]|authentic|bearer|cookie|signature|(api|access|private) ?key"
    r"|(api|access|auth) ?token|connection string|service account|headers?$|\b(o?auth|pass|pwd|jwt|sig|pat|creds)\b"
)
_KEY_NAME = re.compile(r"(keys?|token)( \d+)?$")
_TOKENIZER_NAME = re.compile(r"\b(bos|eos|pad|unk|sep|mask|start|stop|end|think|thinking) token$")
_SECRET_TEXT = re.compile(
    r"\b(sk-|gsk_|hf_|xai-|nvapi-|pplx-|AIza|AKIA|eyJ)[\w-]{12}|^\s*bearer\s+\S+\s*$"
    r"|(api[-_ ]?key|authorization|password|secret|access[-_ ]?token)[\"']?\s*[:=]",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(\w[\w+.-]*://)(\S*@)?([^/?#\s]*)(\S*)")
_SHORTEST_SECRET = 4
_SHORTEST_PART = 8


def without_secrets(request: Any) -> Any:
    """The fields of `--request` that are settings. They are the same whatever the key, and wherever it is given.

    >>> without_secrets({"top_k": 2, "api_key": "abc", "extra_body": {"headers": {"X-Mine": "abc"}}})
    {'top_k': 2}
    """
    return _public(request, "", []) or None


def secrets_in(request: Any) -> list[str]:
    secrets: list[str] = []
    _public(request, "", secrets)
    return secrets


def remove_stored_secrets(record: dict[str, Any]) -> bool:
    """Cleans an audit that an earlier version wrote with all of `--request`. Returns whether that changed it."""
    run = mapping(record.get("extra")).get("run")
    if not isinstance(run, dict) or (request := run.get("request")) == (public := without_secrets(request)):
        return False
    run["request"] = public
    if isinstance(record.get("note"), str):
        record["note"] = redacted(record["note"], secrets_in(request))
    return True


def _public(value: Any, name: str, secrets: list[str]) -> Any:
    """Adds to `secrets` what it leaves out. Where that is all of `value`, the result is None."""
    if isinstance(value, dict) and value:
        kept = {}
        for field, member in value.items():
            # A schema's properties are named by the user, and hold no values.
            if name != "properties" and _is_secret(field, member):
                secrets += _texts(member)
            elif (public := _public(member, field, secrets)) is not None or member is None:
                kept[field] = public
        return kept or None
    if isinstance(value, list) and value:
        members = [(each, _public(each, name, secrets)) for each in value]
        return [public for each, public in members if public is not None or each is None] or None
    if isinstance(value, str) and (address := _ADDRESS.fullmatch(value)):
        secrets += filter(None, address.group(2, 4))
        return address[1] + address[3]
    if isinstance(value, str) and _SECRET_TEXT.search(value):
        secrets.append(value)
        return None
    return value


def _is_secret(name: str, value: Any) -> bool:
    if value is None or isinstance(value, bool):
        return False
    words = " ".join(re.findall("[a-z0-9]+", _WORD_START.sub(" ", name).lower()))
    is_key = _KEY_NAME.search(words) and not _TOKENIZER_NAME.search(words) and isinstance(value, str | list | dict)
    return bool(is_key or _SECRET_NAME.search(words))


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _texts(member)
    else:
        yield str(value)


def redacted(text: str, secrets: Iterable[str]) -> str:
    """`text` without the secrets, or any long part of one: a server may shorten or escape what it echoes.

    >>> redacted("bad key 'sk-0123456789ab...' at /v1", ["sk-0123456789abcdef"])
    "bad key '[key]...' at /v1"
    """
    is_hidden = [False] * len(text)
    for secret in (each for each in secrets if len(each) >= _SHORTEST_SECRET):
        escaped = json.dumps(secret)[1:-1]
        for spelling in {secret, escaped, escaped.replace("/", r"\/"), quote(secret, safe="", errors="replace")}:
            size = min(len(spelling), _SHORTEST_PART)
            for start in range(len(text) - size + 1):
                if text[start : start + size] in spelling:
                    is_hidden[start : start + size] = [True] * size
    runs = groupby(zip(is_hidden, text, strict=True), key=lambda pair: pair[0])
    return "".join("[key]" if hidden else "".join(character for _, character in run) for hidden, run in runs)

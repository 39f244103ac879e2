"""A server's address, and which credentials may go there."""

import os
import re
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ...errors import UsageError

KEY_VARIABLE = "OPENAI_API_KEY"
_PORTS = {"http": 80, "https": 443}
# A gateway may take its key as a part of the path.
_LIKE_A_KEY = re.compile(r"(?=.*\d).{8,}|.{16,}")
_PLAIN_HEADERS = re.compile(r"host|accept(-encoding)?|connection|content-(type|length)|user-agent|x-stainless-.*")


class _Origin(NamedTuple):
    scheme: str
    host: str
    port: int


def _origin(url: str) -> _Origin | None:
    try:
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and parts.port != 0 and url.isprintable():
            return _Origin(parts.scheme, parts.hostname, parts.port or _PORTS[parts.scheme])
    except ValueError:
        pass
    return None


def shown(url: str) -> str:
    """An address without the parts that can hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


class Endpoint:
    def __init__(self, url: str, key_variable: str | None) -> None:
        if (origin := _origin(url := url.strip())) is None:
            raise UsageError("--base-url needs a whole address, such as http://localhost:8000/v1")
        parts = urlsplit(url)
        if "@" in parts.netloc or "?" in url or "#" in url:
            raise UsageError("--base-url takes no password and no query; name a key's variable with --api-key-env")
        self.url, self._origin, self.key_variable = _base(url), origin, key_variable
        self.is_loopback = _is_loopback(origin.host)
        self.is_trusted = self.is_loopback or _is_openai(origin) or self._is_under(os.getenv("OPENAI_BASE_URL", ""))
        """Whether it gets the key and the headers that the environment holds for OpenAI."""
        self.key = _key(key_variable) if key_variable or self.is_trusted else ""
        headers = [line.partition(":")[2].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        self.secrets = [self.key, *headers, *filter(_LIKE_A_KEY.fullmatch, unquote(parts.path).split("/"))]

    def __str__(self) -> str:
        return shown(self.url)

    def takes_header(self, name: str) -> bool:
        """The client adds headers of its own from the environment, such as the organisation's id."""
        return self.is_trusted or bool(_PLAIN_HEADERS.fullmatch(name.lower()))

    def is_same_server(self, url: str) -> bool:
        is_upgraded = self._origin.port == _PORTS["http"] and _origin(url) == ("https", self._origin.host, 443)
        return _origin(url) == self._origin or is_upgraded

    def advice(self) -> str:
        """What to do about a refused key."""
        if self.key:
            variable = self.key_variable or KEY_VARIABLE
            return f"check the key in the environment variable {variable}, or name another with --api-key-env NAME"
        why = "" if self.is_trusted else f", since {KEY_VARIABLE} goes only to OpenAI, OPENAI_BASE_URL and this machine"
        return f"no key was sent{why}. Put one in an environment variable, and name that with --api-key-env NAME"

    def _is_under(self, url: str) -> bool:
        """One gateway may lead to several providers, each under a path of its own."""
        if _origin(url := url.strip()) != self._origin:
            return False
        return f"{urlsplit(self.url).path}/".startswith(f"{urlsplit(_base(url)).path}/")


def _base(url: str) -> str:
    return url.rstrip("/").removesuffix("/chat/completions")


def _is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost"
    # Servers print 0.0.0.0 as their address, and a connection to it stays on this machine.
    return address.is_loopback or address.is_unspecified


def _is_openai(origin: _Origin) -> bool:
    return origin.scheme == "https" and f".{origin.host}".endswith(".api.openai.com")


def _key(variable: str | None) -> str:
    key = os.environ.get(variable or KEY_VARIABLE, "").strip()
    if variable and not key:
        # The name is not repeated, since it may be the key itself, given here by mistake.
        raise UsageError("--api-key-env names an environment variable that is not set")
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"the key in {variable or KEY_VARIABLE} has a character that no key has")
    return key

"""The HTML page. It holds everything that it shows, and its policy lets it fetch nothing."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from urllib.parse import urlencode

from jinja2 import Environment, StrictUndefined

from ....verifier.records import VERSION
from ..contents import Contents
from ..elements import Table
from ..rates import Rate
from ..results import Result
from ..table_formats import interval, plain
from .responses import Responses

MAX_ROWS_SHOWN = 500

_MEDIA_TYPES = {
    "md": "text/markdown;charset=utf-8",
    "csv": "text/csv;charset=utf-8",
    "tex": "application/x-tex",
    "svg": "image/svg+xml",
}


def page(
    results: Sequence[Result],
    responses: Responses,
    contents: Contents,
    attachments: Mapping[str, bytes],
    sources: Sequence[str],
    checkers: Iterable[str],
) -> Iterator[str]:
    """In pieces. `attachments` has every table in every format and every figure as SVG, by file name."""

    def address(name: str) -> str:
        return f"data:{_MEDIA_TYPES[name.rpartition('.')[2]]};base64,{_base64(attachments[name])}"

    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"plain": plain, "interval": interval, "address": address, "query": urlencode}
    environment.tests |= {"table": lambda each: isinstance(each, Table), "rate": lambda each: isinstance(each, Rate)}
    style, script = _source("page.css"), "".join(map(_source, ("packs.js", "card.js", "browser.js")))
    policy = (
        f"default-src 'none'; img-src data:; style-src '{_hash(style)}'; script-src '{_hash(script)}'; "
        "base-uri 'none'; form-action 'none'"
    )
    return environment.from_string(_source("page.html")).generate(
        policy=policy,
        style=style,
        script=script,
        version=VERSION,
        sources=sources,
        checkers=sorted(checkers),
        records=len(results),
        standings=Counter(result.standing for result in results),
        models=len({result.model for result in results if result.standing != "invalid"}),
        contents=contents,
        most_rows=MAX_ROWS_SHOWN,
        index=responses.finish(results),
        packs=responses.packs,
    )


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{_base64(hashlib.sha256(text.encode()).digest())}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")

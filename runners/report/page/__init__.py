"""The HTML page. It holds everything that it shows, and its policy lets it fetch nothing."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, StrictUndefined

from ....verifier.records import VERSION
from ..contents import Contents
from ..drawing import Drawing
from ..elements import Cell, Range, Table
from ..plots import LOOKS
from ..rates import Rate, Sample
from ..results import ASIDE, RESTS, RIGHT, Result, by_model, by_task
from ..splits import em_stack, false_step_rates
from ..table_formats import interval, plain
from .links import Links
from .responses import Responses

MAX_ROWS_SHOWN = 500

_SCRIPTS = (
    *("packs.js", "address.js", "text.js", "work.js", "disputes.js", "card.js", "filters.js"),
    *("browser.js", "compare.js", "tables.js", "chart.js", "start.js"),
)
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
    drawings: Mapping[str, Drawing],
    sources: Sequence[str],
    checkers: Iterable[str],
) -> Iterator[str]:
    """In pieces. `attachments` has every table in every format and every figure as SVG, by file name."""

    def address(name: str) -> str:
        return f"data:{_MEDIA_TYPES[name.rpartition('.')[2]]};base64,{_base64(attachments[name])}"

    links = Links(results)

    def link(counted: Rate | Range | Sequence[Result]) -> str | None:
        rate = counted.most if isinstance(counted, Range) else counted
        return links.address(rate.among, rate.holds) if isinstance(rate, Rate) else links.address(rate)

    graded = [result for result in results if result.standing == "graded"]
    right = [result for result in graded if result.outcome in RIGHT and result.setting.stage != "control"]
    ungraded = [result for result in results if result.standing == "no gold answer"]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"plain": plain, "interval": interval, "address": address, "query": urlencode}
    environment.filters |= {"link": link, "sort_key": _sort_key}
    environment.tests |= {"table": lambda each: isinstance(each, Table), "rate": lambda each: isinstance(each, Rate)}
    environment.tests["range"] = lambda each: isinstance(each, Range)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}  # By default it sorts the keys.
    style, script = _source("page.css"), "".join(map(_source, _SCRIPTS))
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
        drawings=drawings,
        findings=false_step_rates(Sample(right)) if right else {},
        uses={"rests": RESTS, "aside": ASIDE},
        ungraded=Sample(ungraded).of("false step") if ungraded else None,
        chart={"looks": LOOKS, "bars": list(_bars(graded, links))},
        most_rows=MAX_ROWS_SHOWN,
        index=responses.finish(results),
        packs=responses.packs,
    )


def _bars(graded: Sequence[Result], links: Links) -> Iterator[dict[str, Any]]:
    """What the page needs to draw EM for the models and tasks that a reader chooses."""
    for task, group in by_task(graded).items():
        for model, own in by_model(group).items():
            stack = em_stack(Sample(own))
            parts = [(part, rate.count, links.address(own, rate.holds)) for part, rate in stack.parts.items()]
            em = {"n": len(own), "em": str(stack.figure), "low": stack.figure.low, "high": stack.figure.high}
            yield {"task": task, "model": model, "parts": parts, **em}


def _sort_key(cell: Cell) -> str:
    """Empty for a cell that has no number."""
    rate = cell.least if isinstance(cell, Range) else cell
    return f"{100 * rate.share:.6g}" if isinstance(rate, Rate) else "" if isinstance(rate, str | None) else str(rate)


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{_base64(hashlib.sha256(text.encode()).digest())}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")

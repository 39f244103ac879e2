"""What the terminal shows, as text or as HTML for a notebook."""

import io
from collections.abc import Callable

from rich.console import Console

from ...verifier import Audit
from .listing import listing

_WIDTH = 100
# MathJax, which Jupyter runs on every output, leaves a `pre` alone.
_FRAME = (
    '<pre class="tex2jax_ignore mathjax_ignore" '
    'style="white-space:pre;overflow-x:auto;line-height:1.25;font-family:monospace">{code}</pre>'
)


def recording_console() -> Console:
    return Console(
        file=io.StringIO(), width=_WIDTH, record=True, force_jupyter=False, markup=False, emoji=False, highlight=False
    )


def rendered(show: Callable[[Console], object], *, as_html: bool = False) -> str:
    """Whatever `show` prints. Rich escapes all of it for HTML."""
    show(console := recording_console())
    return console.export_html(inline_styles=True, code_format=_FRAME) if as_html else console.export_text().rstrip()


def audit_html(audit: Audit) -> str:
    return rendered(lambda console: console.print(*listing(audit, _WIDTH), sep="\n", soft_wrap=True), as_html=True)

"""The examples of the manual, so that tests run what readers copy."""

import re
import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return (DOCS / page).read_text(encoding="utf-8")


def examples(page, language, containing=""):
    """Doctests are left out, since they are run with their page."""
    blocks = _BLOCK.findall(read(page))
    return [text for fence, text in blocks if fence == language and containing in text and ">>> " not in text]


def without_examples(text):
    return _BLOCK.sub("", text)


def run_script(text, folder):
    """The script's global names."""
    (script := folder / "example.py").write_text(text, encoding="utf-8")
    return runpy.run_path(str(script))

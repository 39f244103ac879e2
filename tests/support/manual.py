"""The examples of a page of the manual, so that tests run what readers copy."""

import re
import runpy
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def examples(page, language):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [text for fence, text in blocks if fence == language and ">>> " not in text]


def run_script(text, folder):
    """The script's global names."""
    (script := folder / "example.py").write_text(text, encoding="utf-8")
    return runpy.run_path(str(script))

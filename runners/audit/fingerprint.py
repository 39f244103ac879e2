"""What must be equal for two processes to write the same audits."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

from ... import grammar, runners, verifier
from ...verifier.records import VERSION

_LIBRARIES = ("lark", "mpmath", "sympy", "z3-solver")
_SOURCE_SUFFIXES = (".py", ".lark", ".txt")


@cache
def fingerprint() -> dict[str, str]:
    """The version number alone would miss a change between two releases."""
    source = hashlib.sha256()
    for package in (grammar, verifier, runners):
        files = (path for path in Path(*package.__path__).rglob("[!.]*") if path.suffix in _SOURCE_SUFFIXES)
        for path in sorted(files, key=Path.as_posix):
            source.update(path.read_bytes())
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"quus": f"{VERSION} (source {source.hexdigest()[:12]})", "Python": python, **libraries}

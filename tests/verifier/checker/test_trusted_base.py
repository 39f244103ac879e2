"""The checker imports nothing that proposes, stays small, and alone makes a certificate."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
LIMIT, LIMIT_OF_STATEMENTS, LIMIT_OF_DEFINITIONS = 6_000, 900, 1_200
# What a problem, a numeral and a table are.
ALLOWED = re.compile(
    r"verifier/checker/|verifier/formal/|verifier/errors|grammar/rules/|grammar/limits|grammar/math/(nodes|rationals|units)"
    r"|grammar/tokens/(numerals|places)|grammar/document/(tables|cells|spans)"
)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            candidates = [base.with_suffix(".py"), *(base / f"{each.name}.py" for each in node.names)]
            yield from filter(Path.is_file, candidates)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = [node.module] if isinstance(node, ast.ImportFrom) else [each.name for each in node.names]
            assert not any(name.startswith(("quus", "importlib")) for name in names), path


def trusted():
    found, waiting = set(), list((ROOT / "verifier" / "checker").rglob("*.py"))
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += imports(path)
    return found


def lines_of_code(path):
    """Without blank lines, comments, docstrings and imports."""
    source = path.read_text(encoding="utf-8")
    lines = dict(enumerate(source.splitlines(), 1))
    for node in ast.walk(ast.parse(source)):
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_docstring or isinstance(node, ast.Import | ast.ImportFrom):
            lines.update(dict.fromkeys(range(node.lineno, node.end_lineno + 1), ""))
    return sum(line.strip()[:1] not in ("", "#") for line in lines.values())


def test_the_checker_imports_nothing_that_proposes():
    names = {path.relative_to(ROOT).as_posix() for path in trusted()}
    assert {"verifier/checker/check.py", "grammar/math/rationals.py"} <= names
    assert sorted(name for name in names if not ALLOWED.match(name)) == []


def test_the_trusted_code_is_small():
    """The checker with its kernel and its tasks; the routes of stated mathematics; the definitions that they import."""
    checker = {path for path in trusted() if "checker" in path.relative_to(ROOT).parts}
    statements = {path for path in checker if path.parent.name == "stated"}
    assert 1_000 < sum(map(lines_of_code, checker - statements)) <= LIMIT
    assert 100 < sum(map(lines_of_code, statements)) <= LIMIT_OF_STATEMENTS
    assert sum(map(lines_of_code, trusted() - checker)) <= LIMIT_OF_DEFINITIONS


def test_only_the_checker_makes_a_certificate():
    sources = [
        path for folder in ("grammar", "verifier", "generators", "runners") for path in (ROOT / folder).rglob("*.py")
    ]
    makers = [path.name for path in sources if re.search(r"(?<!class )\bCertified\(", path.read_text(encoding="utf-8"))]
    assert makers == ["check.py"]

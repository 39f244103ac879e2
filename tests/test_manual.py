"""The manual's links, the paths that it names, and its first guide."""

import re
import shlex
from pathlib import Path

import pytest
from command_line import shell_fixture  # noqa: F401
from manual import DOCS, examples, without_examples

ROOT = DOCS.parent
PAGES = sorted(str(path.relative_to(ROOT)) for path in (*ROOT.glob("*.md"), *DOCS.rglob("*.md")))
SOURCES = ("grammar", "verifier", "generators", "runners", "benchmarks", "tests")


def prose(path):
    return without_examples(path.read_text(encoding="utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES)
def test_links_and_paths_exist(page):
    text = prose(ROOT / page)
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", text)
    paths = re.findall(rf"(?<![\w/.-])(?:{'|'.join(SOURCES)})/[\w/]*(?:\.\w+)?", text)
    assert [link for link in links if not leads_somewhere(link, ROOT / page)] == []
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_pages_that_the_source_names_exist():
    files = [ROOT / "pyproject.toml", *(path for folder in SOURCES for path in (ROOT / folder).rglob("*.py"))]
    named = {page for path in files for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert named <= {Path(page).as_posix() for page in PAGES}


def test_the_guide_to_auditing_prints_what_it_shows(shell):
    (records,) = examples("guide/auditing.md", "json")
    shell.write("responses.jsonl", records)
    audited, shown = examples("guide/auditing.md", "", "$ quus")
    for example in (audited, shown):
        command, printed = example.removesuffix("...\n").split("\n", 1)
        words = printed.split()
        assert shell.run(*shlex.split(command)[2:]).out.split()[: len(words)] == words

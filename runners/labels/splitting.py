"""Cuts a response into steps as a reader would. These are coarser than an audit's steps, which are single claims."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from ...grammar.document.spans import Span

_LINE = re.compile(r"\S[^\r\n]*")
_OPENER = re.compile(r"(?<!\\)\\[\[(]|\$\$|```(?!json)|\\begin\{[A-Za-z*]{1,20}\}")
_CLOSERS = {"\\[": "\\]", "\\(": "\\)"}
_NUMBERED = re.compile(r"[#*_ ]{0,9}(?:step ?[0-9]+\b|[0-9]{1,4}[.)][*_]{0,2} +(?![-+×÷/=]|\* ))", re.IGNORECASE)
_BULLET = re.compile(r"[-*•] ")
_LEADS_IN = re.compile(r"#{1,6} (?![-−$]?[0-9][0-9.,/]*$).*|\*\*[^*=]+\*\*|<[a-z_]+>|.*[:=+×÷,(\[{][*_]{0,2}")
_GOES_ON = re.compile(r"\\\[|\$\$|\\begin|```(?!json)|[=≈+×÷→⇒)\]}]|</|\|[ :]*-{2}")
_TABLE_RULE = re.compile(r"\|[-:| ]+")
_SENTENCE_START = re.compile(r"(?<=[a-z0-9)\]}$%][.!?])(?<!\b[MD]r\.|\bMs\.|\bSt\.)(?<!\bMrs\.|\b[ap]\.m\.) +(?=[A-Z])")


def located(steps: Sequence[str], response: str, start: int = 0) -> list[Span] | None:
    """Where each of the given steps stands, whatever joins them. None unless all are there, in order."""
    spans = []
    for text in map(str.strip, steps):
        if (first := response.find(text, start)) < 0:
            return None
        spans.append((first, start := first + len(text)))
    return spans


def split_at(separator: str, response: str, region: Span) -> list[Span]:
    r"""A line break in the separator stands for any kind of line break.

    >>> split_at("\n\n", "a\r\n\r\nb\nc\n\n", (0, 10))
    [(0, 1), (5, 8)]
    """
    pattern = re.compile("\r?\n".join(map(re.escape, separator.split("\n"))))
    edges = [region[0], *(edge for found in pattern.finditer(response, *region) for edge in found.span()), region[1]]
    return _trimmed(response, zip(edges[::2], edges[1::2], strict=True))


def split_as_read(response: str, region: Span, claims: Sequence[Span]) -> list[Span]:
    r"""By numbered steps, paragraphs and lines; by sentences where one line has all the work. No claim is cut.

    >>> text = "First add:\n\\[\n1 + 2 = 3\n\\]\nSo there are 3."
    >>> [text[start:end] for start, end in split_as_read(text, (0, len(text)), [(14, 23)])]
    ['First add:\n\\[\n1 + 2 = 3\n\\]', 'So there are 3.']
    """
    lines = [found.span() for found in _LINE.finditer(response, *region)]
    cuts = list(_line_cuts(response, lines))
    for start, end in lines:
        has_the_work = len(claims) > 1 and start <= claims[0][0] and claims[-1][1] <= end
        if (len(lines) == 1 or has_the_work) and response[start] != "|":
            cuts += _sentence_cuts(response, start, end)
    whole = sorted([*claims, *_blocks(response, *region)])
    starts, reaches = [start for start, _ in whole], [0, *accumulate((end for _, end in whole), max)]
    kept = sorted(cut for cut in cuts if reaches[bisect_left(starts, cut)] <= cut)
    return _trimmed(response, pairwise([region[0], *kept, region[1]]))


def _blocks(response: str, start: int, end: int) -> Iterator[Span]:
    """Mathematics between delimiters, and fenced code. An opener that is never closed holds nothing together."""
    unclosed = set()
    while opener := _OPENER.search(response, start, end):
        closer, start = _CLOSERS.get(opener[0], opener[0].replace("begin", "end")), opener.end()
        if closer not in unclosed and (last := response.find(closer, start, end)) >= 0:
            yield opener.start(), (start := last + len(closer))
        else:
            unclosed.add(closer)


def _line_cuts(response: str, lines: Sequence[Span]) -> Iterator[int]:
    is_in_numbered = bool(lines) and _NUMBERED.match(response, *lines[0]) is not None
    for (first, last), (start, end) in pairwise(lines):
        before, line, gap = response[first:last].rstrip(), response[start:end].rstrip(), response[last:start]
        is_indented, is_apart = gap.endswith(("  ", "\t")), gap.count("\n") > 1
        if _NUMBERED.match(line) and not (is_indented and is_in_numbered):
            is_in_numbered = True
        elif _GOES_ON.match(line) or not any(map(str.isalnum, line)):
            continue
        elif is_in_numbered:
            # What stands under a numbered step belongs to it, until a paragraph starts at the margin.
            if is_indented or not is_apart or _BULLET.match(line) or _LEADS_IN.fullmatch(before):
                continue
            is_in_numbered = False
        elif not is_apart and line[0].islower() and before[-1].isalpha():
            continue  # A sentence that was wrapped.
        is_item = line.startswith(("{", "(", "[")) and before.endswith(("},", "),", "],"))
        if is_item or not (_LEADS_IN.fullmatch(before) or _TABLE_RULE.fullmatch(before)):
            yield start


def _sentence_cuts(response: str, start: int, end: int) -> Iterator[int]:
    opening = _NUMBERED.match(response, start, end)
    return (found.end() for found in _SENTENCE_START.finditer(response, opening.end() if opening else start, end))


def _trimmed(response: str, spans: Iterable[Span]) -> list[Span]:
    """Without the blanks at their edges, and without those that are only blanks."""
    pieces = ((start, response[start:end]) for start, end in spans)
    return [
        (start + len(text) - len(text.lstrip()), start + len(text.rstrip())) for start, text in pieces if text.strip()
    ]

"""Puts the keys of a JSON reply back before their values, where a key may say what its value is."""

import re

from .cells import Cell
from .spans import Span

_ITEM = r'\s*+(?:"(?:[-−+0-9./ ]{0,200}|[A-Z])"|-?[0-9][0-9.]*+)\s*+'
_LIST = rf"\[{_ITEM}(?:,{_ITEM})++\]"
_SPARSE = rf'\{{(?:\s*+"[0-9]++"\s*+:{_ITEM},?)++\}}'
_PAIR = re.compile(r'"([^"\\\n]{1,60})"\s*+:\s*+(?:"((?:[^"\\]|\\.)*+)"|([-\w.]++))')
_FLAT_OBJECT = re.compile(rf"\{{(?:\s*+{_PAIR.pattern}\s*+,?){{2,40}}+\}}")
_MEMBER = re.compile(rf'"(?P<key>[^"\\\n]{{1,60}})"\s*:\s*(?P<list>{_LIST}|{_SPARSE}|"")?|(?P<row>{_LIST})')


def with_keys(text: str, response: str, wrapper: Span) -> str:
    """`text` is the response with its JSON decoded. `"B_minus_A": ["1/2", 3]` comes back as `B minus A: [1/2, 3]`."""
    parts, position = [], 0
    for member in _MEMBER.finditer(response, *wrapper):
        start, end = member.span()
        if text[start] == response[start]:
            continue  # It stands inside a string.
        listed = member["list"] or member["row"] or ""
        value = re.sub(r'\s|"(?<!"")(?!")', " ", listed)
        key = re.sub(
            r"(?<=\w\w)_(?=[A-Za-z])|_(?=[A-Za-z]{2})", " ", (member["key"] or "").replace("_minus_", "   -   ")
        )
        stop = min(end + (not value and response.startswith('"', end)), len(text))
        parts += [text[position:start], (f";{key}:" if key else "").ljust(stop - start - len(value)), value]
        position = stop
    return "".join([*parts, text[position:]])


def cells_of_objects(text: str, response: str) -> list[Cell]:
    """Each flat JSON object as a row of a table, where `text` has its keys back to serve as the columns' titles."""
    cells = []
    for row in _FLAT_OBJECT.finditer(response, 0, len(text)) if '":' in response else ():
        members = [each for each in _PAIR.finditer(response, *row.span()) if text[slice(*each.span(1))].strip(" ;\n")]
        spans = [each.span(2 if each[2] is not None else 3) for each in members]
        cells += [Cell(span, each.span(1), spans[0], False) for span, each in zip(spans, members, strict=True)]
    return cells

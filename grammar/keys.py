"""Puts the keys of a JSON reply back before their values, where a key may say what its value is."""

import re

_ITEM = r'\s*+(?:"[-−+0-9./ ]{1,200}"|-?[0-9][0-9.]*+)\s*+'
_LIST = rf"\[{_ITEM}(?:,{_ITEM})++\]"
_SPARSE = rf'\{{(?:\s*+"[0-9]++"\s*+:{_ITEM},?)++\}}'
_MEMBER = re.compile(rf'"(?P<key>[^"\\\n]{{1,60}})"\s*:\s*(?P<list>{_LIST}|{_SPARSE})?')


def with_keys(text: str, response: str) -> str:
    """`text` is the response with its JSON decoded. `"B_minus_A": ["1/2", 3]` comes back as `B minus A: [1/2, 3]`."""
    parts, position = [], 0
    for member in _MEMBER.finditer(response, 0, len(text)) if '":' in response else ():
        start, end = member.span("key")
        # Keys were blanked by decoding, but so was thinking, where not even the values are left.
        if text[start:end].strip(" ;\n") or not text[start : member.end() + 200].strip(" ;\n"):
            continue
        key = re.sub(r"(?<=\w\w)_(?=[A-Za-z])|_(?=[A-Za-z]{2})", " ", member["key"].replace("_minus_", "   -   "))
        value = re.sub(r'["\s]', " ", member["list"]) if member["list"] else None
        stop = min(member.end() + (not value and response.startswith('"', member.end())), len(text))
        parts += [text[position : start - 1], f"\n{key}:".ljust(stop - start + 1 - len(value or "")), value or ""]
        position = stop
    return "".join([*parts, text[position:]])

"""Numerals in other bases. `35` answers "write 26 in base 7", and `26` does not."""

import re

from ...grammar.answers.request import Request

_NAMES = {"binary": 2, "ternary": 3, "octal": 8, "decimal": 10, "hexadecimal": 16, "hex": 16}
_WORDS = dict(zip("two three four five six seven eight nine ten eleven twelve".split(), range(2, 13), strict=True))  # noqa: SIM905
_WORDS |= {"sixteen": 16}
_BASE = rf"[0-9]{{1,2}}|{'|'.join(_WORDS)}"
_NOISE = re.compile(r"\\(?:text(?:rm|tt)?|mathrm|overline|left|right|[,;! ])|[\s{}$*()\"'`]")
_NUMERAL = re.compile(rf"(-?)(?:0([bxo]))?([0-9A-Fa-f]+(?:\.[0-9A-Fa-f]+)?)(?:(?:_|(?:in)?base-?)({_BASE}))?\.?")
_TARGET = re.compile(rf"\b(?:in|to|into|as an?|the|its) (?:base[- ]?({_BASE})\b|({'|'.join(_NAMES)})\b)")
_SUBSCRIPTS = re.compile("[₀-₉]+")


def same_numeral(stated: str, gold: str, request: Request) -> bool | None:
    """None unless both are numerals, and a base other than ten is in play."""
    if not (re.search(r"[_₀-₉]|base|0[bxo]", stated + gold) or "base" in request.words or "hex" in request.words):
        return None
    ours, theirs = _numeral(stated), _numeral(gold)
    if ours is None or theirs is None:
        return None
    named = [_base(base) or _NAMES[name] for base, name in _TARGET.findall(request.words)]
    wanted = theirs[1] or (named[-1] if named else None)
    if wanted is None and ours[1]:
        return ours[0] == theirs[0] or None
    if ours[1] not in (None, wanted):
        return False
    return ours[0] == theirs[0] if wanted not in (None, 10) else ours[0] == theirs[0] or None


def _numeral(text: str) -> tuple[str, int | None] | None:
    """Its digits, and its base if it names one."""
    text = _SUBSCRIPTS.sub(lambda low: "_" + "".join(str(ord(each) - ord("₀")) for each in low[0]), text)
    parts = _NUMERAL.fullmatch(_NOISE.sub("", text.rpartition("=")[2]))
    if parts is None or (not re.search("[0-9A-F]", parts[3]) and not parts[2]):
        return None
    base = {"b": 2, "o": 8, "x": 16}.get(parts[2]) or _base(parts[4] or "")
    return parts[1] + parts[3].upper().lstrip("0"), base


def _base(text: str) -> int | None:
    return int(text) if text.isdecimal() else _WORDS.get(text)

"""Finds the sequences of symbols in a text, however they are punctuated."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

_CAPITALS = re.compile(r"(?<![\w'’])(?:[A-Z]++(?![\w'’])|[B-HJ-Z](?=['’]?s\b)|A(?=['’]s\b))")
_IN_LOWER_CASE = re.compile(r"(?<![\w'’])[a-z](?:,? [a-z](?![\w'’])){2,}+")
_EMPTY = re.compile(r"\bempty\b|[∅ε]|\[ ?\]|\( ?\)")
_SEPARATOR = re.compile(
    r"(?P<space> *+\+ *+| ++)|(?P<comma> *+,(?: *+\n)? *+(?:(?:and )?then |and )?)"
    r"|(?P<dash> ?[-–·] ?)|(?P<bar> *+\| *+)"
    r"|(?P<group> *+[)\]] *+(?:[,+] *+)?[(\[]? *+| *+(?:\+ *+)?[(\[] *+)"
)
_MAPS = re.compile(r"[)\]]? *+(?:[→↔]|(?:becomes?|stays?|remains?|is|are)\b)")
_MAPPED = re.compile(r"(?:[→↔]|\b(?:becomes?|stays?|remains?)) *[(\[]?\Z")
_ARTICLE = re.compile(
    r" (?!(?:and|or|with|by|to|at|in|into|is|was|as|from|for|of|on|so|then|if|becomes?|stays?|remains?|moves?|goes"
    r"|gives?|yields?|leaves?|gets?|appears?|occurs?|comes?|swaps?|turns?|has|does|which|we|after|before)\b)[a-z]{2}"
)
_OPENS_SENTENCE = re.compile(r"(?:\A|[.!?\n#]|\n *[-•])[ ;]*\Z")
_NAMED = re.compile(r"(?<![\w'’])(?<!\+ )([A-Z]) *=")
_SPEAKER = re.compile(r"^[A-Z]:|[A-Z]\(", re.MULTILINE)
_ENGLISH = frozenset("I AI AN AND AS AT BE BY DO END ID IF IN IS IT NO NOT OF OK ON OR QED SO THE TO".split())  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Written:
    """A sequence, or a lone symbol, at `text[start:end]`."""

    symbols: str
    start: int
    end: int


def find_sequences(text: str, alphabet: Collection[str], names: Collection[str], *, empty: bool) -> list[Written]:
    """In order. `names` are no symbols. With `empty`, words for the empty sequence count."""
    letters = frozenset(alphabet)
    text = _IN_LOWER_CASE.sub(lambda run: run[0].upper() if _spells(run[0], letters, names) else run[0], text)
    variables = {*names, *(set(_NAMED.findall(text)) - letters)}
    words = [word for word in _CAPITALS.finditer(text) if word[0] not in variables or set(word[0]) <= letters]
    found = [each for each in _joined(text, words) if _is_sequence(text, each, letters)]
    if empty:
        found += [Written("", *word.span()) for word in _EMPTY.finditer(text)]
    return sorted(found, key=lambda each: each.start)


def _spells(run: str, letters: frozenset[str], names: Collection[str]) -> bool:
    written = re.findall("[a-z]", run)
    return {letter.upper() for letter in written} <= letters and not any(letter in names for letter in written)


def _joined(text: str, words: list[re.Match[str]]) -> Iterator[Written]:
    """Joins words across one kind of separator, so that the comma in `A B, C D` parts two sequences."""
    first = 0
    while first < len(words):
        last, kind = first, None
        while last + 1 < len(words):
            gap = _SEPARATOR.fullmatch(text, words[last].end(), words[last + 1].start())
            if gap is None or not _continues(text, words, first, last, gap, kind):
                break
            last, kind = last + 1, kind if gap["group"] else gap.lastgroup
        yield Written("".join(word[0] for word in words[first : last + 1]), words[first].start(), words[last].end())
        first = last + 1


def _continues(
    text: str, words: list[re.Match[str]], first: int, last: int, gap: re.Match[str], kind: str | None
) -> bool:
    following, start = words[last + 1], words[first].start()
    if "," in gap[0] and first and _MAPPED.search(text, max(0, start - 12), start):
        # In `A → B, C → D` and `(A, C) → (C, A), (B, D) → (D, B)` the comma begins another item.
        is_item = not _SEPARATOR.fullmatch(text, words[first - 2].end(), words[first - 1].start()) or first == 1
        if gap["group"] or (len(words[first - 1][0]) == 1 and is_item and _MAPS.match(text, following.end())):
            return False
    if gap["group"]:
        closes, opens = any(mark in gap[0] for mark in ")]"), any(mark in gap[0] for mark in "([")
        # An opening bracket after a longer run begins a remark, and a comma between long lists parts them.
        if "," in gap[0]:
            return opens and last - first < 2 and len(following[0]) < 3
        return closes or "+" in gap[0] or (len(following[0]) < 3 and _closes_soon(text, following.end()))
    if gap["space"]:
        return kind in (None, "space") or "+" in gap[0]
    if "and" in gap[0] and kind is None:
        return False
    if gap["bar"] and kind is None and not _has_bar_after(text, words, last + 1):
        return False
    return kind in (None, gap.lastgroup) and len(words[last][0]) == len(following[0]) == 1


def _closes_soon(text: str, position: int) -> bool:
    return re.compile(r"(?:,? ?[A-Z]){0,3}[)\]]").match(text, position) is not None


def _has_bar_after(text: str, words: list[re.Match[str]], index: int) -> bool:
    """Three cells of one symbol each are a sequence; two are a symbol and what becomes of it."""
    return index + 1 < len(words) and text[words[index].end() : words[index + 1].start()].strip(" ") == "|"


def _is_sequence(text: str, written: Written, letters: frozenset[str]) -> bool:
    symbols, spelled = written.symbols, text[written.start : written.end]
    foreign = sum(symbol not in letters for symbol in symbols)
    if symbols in ("A", "I") and _ARTICLE.match(text, written.end):
        return symbols in letters and not _OPENS_SENTENCE.search(text, max(0, written.start - 12), written.start)
    if not foreign:
        return True
    if spelled in _ENGLISH or _SPEAKER.match(text, written.start):
        return False
    # One foreign letter is a slip; with more, it is a word in capitals.
    return foreign <= max(1, len(symbols) // 5) or not re.search("[A-Z]{2}", spelled)

"""A short cut past the pattern in `lexemes.py` for the commonest lexemes. A test holds the two to the same cuts."""

from typing import Final

_AFTER_NUMBER: Final = "\n})=+-*/%"
_AFTER_NUMBER_AND_SPACE: Final = "-+=*\\bcdefghijklmnopqrstuvwxyz"


def past_spaces(text: str, at: int, end: int) -> int:
    """A line break before \\[ or \\] is only space, since they break the line themselves."""
    while at < end and text[at] == " ":
        at += 1
    if at < end and text[at] == "\n":
        indented = at + 1
        while indented < end and text[indented] == " ":
            indented += 1
        if indented + 1 < end and text[indented] == "\\" and text[indented + 1] in "[]":
            return indented
    return at


def end_of_common_lexeme(text: str, start: int, end: int, phrase_openings: frozenset[str]) -> int:
    """Where the lexeme at `start` ends; `start` itself if it takes the pattern to say."""
    if start + 1 >= end:
        return start
    first, second = text[start], text[start + 1]
    if first == "\\":
        if _is_letter(second):
            return start if second in "nos" else _past_letters(text, start + 1, end)  # \not, \overset, \sqrt[
        return start if second == "\n" else start + 2
    if is_digit(first):
        stop = _past_digits(text, start, end)
        if stop + 1 < end and text[stop] == "." and is_digit(text[stop + 1]):
            stop = _past_digits(text, stop + 1, end)
        is_whole = _is_followed_by(text, stop, end, _AFTER_NUMBER, _AFTER_NUMBER_AND_SPACE)
        return stop if is_whole or _is_at_pause(text, stop, end) else start
    if _is_letter(first):
        stop = _past_letters(text, start, end)
        if _is_followed_by(text, stop, end, "\n}):,", "=+\\$(") or _is_at_pause(text, stop, end):
            return stop
        opening = text[start : min(stop, start + 3)].lower()
        return stop if text[stop] == " " and opening not in phrase_openings else start
    is_alone = first in "\n(){}," or (first in "=+-*/.:%" and (second in " \n" or (first != "." and is_digit(second))))
    return start + 1 if is_alone else start


def is_digit(character: str) -> bool:
    return 48 <= ord(character) <= 57


def _is_letter(character: str) -> bool:
    return 97 <= ord(character) | 32 <= 122


def _past_digits(text: str, at: int, end: int) -> int:
    while at < end and is_digit(text[at]):
        at += 1
    return at


def _past_letters(text: str, at: int, end: int) -> int:
    while at < end and _is_letter(text[at]):
        at += 1
    return at


def _is_at_pause(text: str, at: int, end: int) -> bool:
    return at + 1 < end and text[at] in ".," and text[at + 1] in " \n"


def _is_followed_by(text: str, at: int, end: int, directly: str, after_space: str) -> bool:
    return at == end or text[at] in directly or (at + 1 < end and text[at] == " " and text[at + 1] in after_space)

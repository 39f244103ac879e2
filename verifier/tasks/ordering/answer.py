"""The order that a response ends on."""

import re
from typing import NamedTuple

from ...checker.tasks.ordering import Reading, pattern, places

_NOTE = r"(?:(?:\( |- |is |being )(?:# th |- |next )*(?:MOST |LEAST |last )?(?:\) )?)?"
_RUNS = (
    pattern(r"@ (?:\( \w+ \) )?(?:> @ (?:\( \w+ \) )?)+|@ (?:< @ )+"),
    pattern(rf"@ {_NOTE}(?:(?:(?:,|and|then|finally|lastly|followed by|→) ){{1,3}}@ (?![<>] ){_NOTE})+"),
    pattern(
        rf"@ {_NOTE}(?:(?:[,.|] )?¶ (?:[-|] )?(?:(?:# (?:th )?|MOST |LEAST ){{1,2}}[.):|-] )?@ {_NOTE}(?=[¶.,|] ))+"
    ),
    pattern(r"@ (?:(?:, )?(?:who )?is MORE than @ )+"),
    pattern(r"@ (?:@ )+"),
)
_MARK = pattern("answer ")
_CONCLUDES = pattern("(?:order|ordering|ranking|sequence|UP|DOWN|so|therefore|thus|hence) ")
_STRANGER = re.compile(r"[ *}]*[,>] *(?:and )?([A-Z][a-z]+)\W*(?:\n|$)")
_LEAD = 80


class Stated(NamedTuple):
    start: int
    end: int
    places: list[int]
    """From the greatest to the least."""
    stranger: str | None
    """A last name that the problem does not have."""


def stated_order(reading: Reading, text: str, reply: tuple[int, int], size: int) -> Stated | None:
    """After the word "answer", the last of the longest runs of names. Without it, a run that is given as a result."""
    said = reading.text
    runs = [
        each for run in _RUNS for each in run.finditer(said) if reply[0] <= reading.span(*each.span())[0] < reply[1]
    ]
    marks = [each.start() for each in _MARK.finditer(said) if reading.span(*each.span())[0] >= reply[0]]
    last = max((run.start() for run in runs), default=-1)
    if (mark := max((each for each in marks if each < last), default=None)) is not None and any(
        run.start() > mark and (run.start() < mark + _LEAD or len(places(run[0])) >= size) for run in runs
    ):
        runs = [run for run in runs if run.start() > mark]
    else:
        runs = [run for run in runs if _is_result(run, size)]
    if not runs:
        return None
    best = max(runs, key=lambda run: (min(len(places(run[0])), size), run.end(), -run.start()))
    if said[: best.start()].split()[-1:] == ["or"]:
        return None
    is_upward = "<" in best[0] or (not re.search("[>]|MORE", best[0]) and reading.is_upward(best.end()))
    start, end = reading.span(*best.span())
    stranger = _STRANGER.match(text, end)
    return Stated(start, end, places(best[0])[:: -1 if is_upward else 1], stranger[1] if stranger else None)


def _is_result(run: re.Match[str], size: int) -> bool:
    is_last = not re.search(r"\w", run.string[run.end() : run.end() + _LEAD])
    is_whole, is_chain = len(places(run[0])) >= size, re.search("[<>]|MORE", run[0])
    lead = run.string[max(0, run.start() - _LEAD) : run.start()].rpartition("¶")[2]
    is_concluded = _CONCLUDES.search(lead) and not re.search("to +order", lead)
    return bool((is_whole and (is_chain or is_concluded)) or (is_last and (is_whole or not is_chain)))

"""Values that stand together as a state's do, in a notation that the reader does not know.

Each alone may be one of the call's values, so without this a false state could pass as so many true remarks.
"""

import re
from collections.abc import Iterator

from ....grammar.rules.nodes import Constant
from ....grammar.traces.nodes import Claim, Trace, Unread

_PROSE_OR_LIST = re.compile(r"\n|[^\W\d_]{2}|^[\s,]*$")
_LONGEST_GAP = 12


def lookalikes(text: str, trace: Trace, registers: int) -> Iterator[Unread]:
    runs: list[list[Claim]] = [[]]
    for item in trace.items:
        if isinstance(item, Claim) and len(item.sides) == 1 and isinstance(item.sides[0].expression, Constant):
            if runs[-1] and not _joins(text, runs[-1][-1].end, item.start):
                runs.append([])
            runs[-1].append(item)
    for run in runs:
        if len(run) >= max(2, registers):
            yield Unread(run[0].start, run[-1].end, "this may be a state, in a notation that is not read")


def _joins(text: str, end: int, start: int) -> bool:
    return 0 < start - end <= _LONGEST_GAP and not _PROSE_OR_LIST.search(text[end:start])

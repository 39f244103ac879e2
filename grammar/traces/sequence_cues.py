"""What the words around a sequence say about it: whose input or output it is."""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ..document.tables import titled_tables
from .sequences import Written

Role = Literal["input", "output", "unknown"]

_REACH = 600
_FILLER = r"(?: (?:us|the|a|an|our|this|new|following|sequence|string|list|is|of|now|then|be|as))*+[\s:=,(\[]*+\Z"
_INPUT = re.compile(
    r"\b(?:input|start(?:ing|s)?(?: with| from)?|begin(?:ning)? with|(?<!leads )(?<!changes )(?<!it )to|on|from|of|in"
    rf"|take|taking|given|before|original|initial|revers(?:e|ing)|sort(?:ing)?|previous(?: \w+)?)(?! *:\s*\n){_FILLER}",
    re.IGNORECASE,
)
_NOT_INPUT = re.compile(r"\b(?:results?|resulting) in\b|\b(?:to|from) the (?:end|front|start|beginning)\b", re.I)
_OUTPUT = re.compile(
    r"(?:→|\b(?:giv(?:es?|ing)|gets?|yield(?:s|ing)?|becomes?|result(?:s|ing)?(?: in)?|output|produc(?:es|ing)"
    rf"|leav(?:es|ing)|obtain|into|after|reversed|sorted|returns?|makes?|leads to|(?:changes|it) to)){_FILLER}",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"[)\]\s]*+(?:(?:[^\n=]{1,80}+\n\s*+)?=\s*+(?:\S{1,400}\()?"
    r"|[^\n.;,]{0,60}?(?:\n *)?→[^\n.;,:]{0,30}?|\s*+becomes )[\s(\[]*"
)
_LEADS_TO = re.compile(r"[)\] ]*+(?:→|becomes)[ (\[]*+")
_ORIGINAL = re.compile(r"\b(?:original|initial|start(?:ing)?|given)\b[^.\n]{0,25}\Z", re.IGNORECASE)
_ANSWER = re.compile(r"\banswer|\bfinal(?!ly| step)|\boverall|####", re.IGNORECASE)
_ACTION = re.compile(
    r"\b(revers|mov|swap|remov|drop|delet|repeat|duplicat|doubl|append|prepend|add|replac|exchang|sort|rotat|appl)",
    re.IGNORECASE,
)
_CURRENT = re.compile(r"\bcurrent(?: \w+)?(?: is)?[\s:=(\[]*\Z", re.IGNORECASE)
_NUMBERED = re.compile(r"\bstep:? *+([0-9]{1,5})\b|^[ |#]*+([0-9]{1,5}) *+[.):|]", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Shown:
    """A sequence, with what is said about it."""

    written: Written
    role: Role
    lead: str
    """The words since the sequence before, less the rest of that one's line."""
    names: tuple[str, ...]
    """The functions that the lead names."""
    later_names: tuple[str, ...]
    """Those named after it on its line, where no other sequence follows there."""
    calls: tuple[str, ...]
    """The functions that it is the argument of, innermost first."""
    output_of: str | None
    joint: str
    """`=` or `→` where that alone joins it to the sequence before."""
    is_respelled: bool
    """The sequence before has the same symbols in other punctuation, as in `(B A)(D C) → B A D C`."""

    @property
    def is_original(self) -> bool:
        return _ORIGINAL.search(self.lead[-40:]) is not None

    @property
    def is_answer(self) -> bool:
        return _ANSWER.search(self.lead[-80:]) is not None

    @property
    def is_current(self) -> bool:
        return _CURRENT.search(self.lead[-40:]) is not None

    @property
    def actions(self) -> set[str]:
        """The stems of the verbs in the lead."""
        return {stem.lower() for stem in _ACTION.findall(self.lead)}

    @property
    def names_an_action(self) -> bool:
        return _ACTION.search(self.lead) is not None

    @property
    def number(self) -> int | None:
        """Of the step or the list item that it stands in."""
        found = _NUMBERED.findall(self.lead)
        return int("".join(found[-1])) if found else None


class SequenceCues:
    def __init__(self, text: str, names: Collection[str]) -> None:
        self._text = text
        self._names = {_key(name): name for name in names}
        spellings = (re.sub(r"_?([0-9]+)$", r"_?\1", re.escape(name)) for name in sorted(names, key=len, reverse=True))
        name = rf"(?<![^\W_])(?<!['’])(?<!\be\.)(?:{'|'.join(spellings)})(?![^\W_]|\.g\.)"
        self._name = re.compile(name)
        self._calls = re.compile(rf"(?:{name}[(\[] *|\((?: *{name} *[∘o]?)++ *\) *\( *)++[(\[]? *\Z")
        self._output_of = re.compile(
            rf"(?P<call>{name})\([\w ()]{{1,200}}\) *= *[(\[]?\Z"
            rf"|\b(?:[Aa]fter|(?:[Rr]esult|[Oo]utput) (?:of|from))[ _](?:applying )?(?P<said>{name})"
            r"(?: is| was|:) *[(\[]?\Z"
        )
        self._agent = re.compile(rf"[)\]]* (?:under|via|by|using|after) (?:applying )?{name}")
        cells = [
            (cell, text[slice(*title)])
            for table in titled_tables(text)
            for row in table.rows[1:]
            for cell, title in zip(row, table.rows[0], strict=False)
        ]
        self._cells = sorted(cells)
        self._cell_starts = [start for (start, _), _ in self._cells]

    def names_in(self, words: str) -> tuple[str, ...]:
        return tuple(self._names[_key(name)] for name in self._name.findall(words))

    def show(self, written: Written, previous: Written | None, following: Written | None) -> Shown:
        text = self._text
        floor, ceiling = previous.end if previous else 0, following.start if following else len(text)
        gap = text[max(floor, written.start - _REACH) : written.start]
        gap = gap[agent.end() :] if floor and (agent := self._agent.match(gap)) else gap
        joined = floor > 0 and len(gap) < _REACH - 100 and _JOINT.fullmatch(gap)
        joint = "" if not joined else "→" if "→" in gap or "=" not in gap else "="
        lead = gap[gap.find("\n") :] if floor and "\n" in gap and not joint and not _leads_on(gap) else gap
        line, newline, _ = text[written.end : min(ceiling, written.end + _REACH)].partition("\n")
        call = self._calls.search(gap) if re.match(r"[ )\]]*[)\]]", line) and gap.rstrip()[-1:] in "([" else None
        calls = self.names_in(call[0])[::-1] if call else ()
        own = self._agent.match(line)
        source = None if calls else self._output_of.search(lead[-300:])
        role: Role = "input" if calls else "output" if joint or source else self._role(written, lead[-80:])
        leads_to = following and not newline and _LEADS_TO.fullmatch(line)
        if role == "unknown" and leads_to and not _is_respelled(text, written, following):
            role = "input"
        return Shown(
            written,
            role,
            lead,
            self.names_in(lead),
            self.names_in(own[0] if own else line.partition(". ")[0] if newline or not following else ""),
            calls,
            self._names[_key(source["call"] or source["said"])] if source else None,
            joint,
            _is_respelled(text, written, previous),
        )

    def _role(self, written: Written, lead: str) -> Role:
        index = bisect_right(self._cell_starts, written.start) - 1
        if index >= 0 and written.end <= self._cells[index][0][1] and lead.rstrip(" ([").endswith("|"):
            lead = self._cells[index][1].strip()
        lead = lead.replace("_", " ")
        if _OUTPUT.search(lead):
            return (
                "unknown"
                if re.search(r"\b(?:to|on|take|previous) (?:the |this )?(?:result|output)", lead)
                else "output"
            )
        said = _INPUT.search(lead)
        return "input" if said and not _NOT_INPUT.search(lead, max(0, said.start() - 12)) else "unknown"


def _is_respelled(text: str, one: Written, other: Written | None) -> bool:
    if other is None or other.symbols != one.symbols:
        return False
    return text[one.start : one.end] != text[other.start : other.end]


def _leads_on(gap: str) -> bool:
    """Whether the rest of a line introduces what stands on the next."""
    return gap.partition("\n")[0].rstrip().endswith(":") or ". " in gap.partition("\n")[0]


def _key(name: str) -> str:
    return name.replace("_", "")

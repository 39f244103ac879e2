"""Makes states of tuples and of `A = 9, B = 1, ...`, and tells the next item of a list from a state said again."""

from dataclasses import replace
from typing import NamedTuple

from ..rules.nodes import Constant, Operation, Variable
from .moods import Context, Place
from .nodes import ENTRY, NEXT, Claim, Shown, Side, Unread, Vocabulary

_BETWEEN_REGISTERS = frozenset(("and", "the", "with", "is", "set", "to", "string", "register", "unchanged", "output"))


class _Item(NamedTuple):
    start: int
    place: Place
    last_line: int
    words: int
    """How many came before its end."""
    rank: int
    """Among the states of its form in its paragraph, from 1."""


class Lists:
    def __init__(self, vocabulary: Vocabulary, context: Context, items: list[Shown | Claim | Unread]) -> None:
        self._registers, self._context, self._items = vocabulary.registers, context, items
        self._latest: dict[tuple[object, ...], _Item] = {}
        """The last state of each form."""
        self._bound: dict[str, tuple[Claim, Constant, Place]] = {}
        """The registers that the last few claims gave values to."""
        self._items_seen = 0

    def take_tuple(self, side: Side, *, returns: bool) -> bool:
        """Whether the side is a whole state in plain values. If so, it is added."""
        state = side.expression
        if not isinstance(state, Operation) or len(state.operands) != len(self._registers):
            return False
        values = tuple(each for each in state.operands if isinstance(each, Constant))
        if len(values) == len(self._registers):
            notation = "returning" if returns else state.operator
            self._add(Shown(side.start, side.end, values, notation=notation), self._context.place())
        return len(values) == len(self._registers)

    def gather(self) -> bool:
        """Whether the last claim completes a state. If so, the state takes the place of its claims."""
        claim, gap = self._items[-1], self._context.gap
        is_next = self._items_seen == len(self._items) - 1 and len(gap) < 12
        if not is_next or any(_parts_registers(token.kind, token.text) for token in gap):
            self._bound = {}
        self._items_seen = len(self._items)
        if not isinstance(claim, Claim) or not (binding := self._binding(claim)):
            self._bound = {}
            return False
        register, value = binding
        while register in self._bound:
            del self._bound[next(iter(self._bound))]
        self._bound[register] = claim, value, self._context.place()
        if len(self._bound) < len(self._registers):
            return False
        members = tuple(claim for claim, _, _ in self._bound.values())
        values, place = tuple(self._bound[each][1] for each in self._registers), next(iter(self._bound.values()))[2]
        notation = "updates" if any(len(each.sides) > 2 or "←" in each.relations for each in members) else "named"
        del self._items[-len(members) :]
        self._add(Shown(members[0].start, members[-1].end, values, members, notation), place)
        return True

    def _binding(self, claim: Claim) -> tuple[str, Constant] | None:
        name, value = claim.sides[0].expression, claim.sides[-1].expression
        if isinstance(name, Variable) and isinstance(value, Constant) and set(claim.relations) <= {"=", "←"}:
            register = name.name.rstrip(NEXT + ENTRY)
            return (register, value) if register in self._registers else None
        return None

    def _add(self, shown: Shown, place: Place) -> None:
        form = shown.notation, place.label is None, place.lead
        earlier = self._latest.get(form)
        rank = earlier.rank + 1 if earlier and earlier.place.paragraph == place.paragraph else 1
        self._latest[form] = _Item(shown.start, place, *self._context.pass_state(), rank)
        self._bound = {}
        shown = replace(shown, label=place.label, hedged=place.is_hedged)
        if earlier and shown.notation != "returning" and _follows(earlier, place, len(self._items)):
            is_adjacent = earlier.words == place.words and "…" not in place.lead
            shown = replace(shown, follows=earlier.start, adjacent=is_adjacent)
        self._items.append(shown)


def _parts_registers(kind: str, text: str) -> bool:
    return kind in ("LABEL", "ARROW", "STOP", "COLON") or (kind == "WORD" and text not in _BETWEEN_REGISTERS)


def _follows(earlier: _Item, place: Place, items: int) -> bool:
    if place.label is not None:
        return place.label >= (earlier.place.label or 0)
    if place.labels != earlier.place.labels:
        return False
    if place.paragraph != earlier.place.paragraph:
        # A paragraph may end with the state that opens the next, and the first call may be announced by itself.
        is_announcement = earlier.rank == 2 or (earlier.rank == 1 and items == 1)
        return earlier.words == place.words and not is_announcement
    is_recorded = place.lead[:1] == ("|",) or place.lead[-2:] == ("state", ":")
    is_next_line = place.line == earlier.last_line + 1 and len(place.lead) < 2
    return earlier.words == place.words or is_recorded or is_next_line

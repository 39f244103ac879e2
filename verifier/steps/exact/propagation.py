"""Follows a slip into the statements that build on it, so that it is reported once."""

from collections.abc import Callable, Iterable

from ....grammar.math.nodes import Call, Node, Number, Quotient, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Formula, spell
from ...checker.values.arrays import Array, Value, unknowns_of
from ...checker.values.atom import Atom
from ..context import Context
from ..findings import Finding, Judged, Side
from ..retraction import mark_retractions
from .terms import Chain

_SOON = 400


class Slips:
    def __init__(self, value_of: Callable[[Node], Value | None]) -> None:
        self._value_of = value_of
        self._formulas: dict[str, Judged] = {}
        self._numbers: dict[Fraction, Judged] = {}
        self._unknowns: dict[Atom, Judged] = {}
        self._section: object = None
        self._followers: list[tuple[Judged, Finding, Judged]] = []
        """Each step that rests on a slip, with its own finding, and the slip."""

    def trace(self, chain: Chain, section: object) -> None:
        if section != self._section:
            self._section, self._unknowns = section, {}
        for each in chain.judged:
            if each.finding.status == "proved" and self._numbers and not each.sides[0].is_value:
                self._pass_on(chain, each)
            if each.finding.status != "refuted":
                continue
            finding = each.finding
            is_named = finding.rule == "substitution" or any(Side(t.as_written).has(Call) for t in chain.terms[:2])
            is_own = (
                not is_named
                and (finding.rule == "identity" or not any(side.names for side in each.sides))
                and finding.rule != "entailment"
            )
            slip = None if is_own else self._source(chain, each)
            if slip:
                self._followers.append((each, finding, slip))
                each.finding = Finding("assumed", "after_slip", note="it builds on the false step before it")
            self._remember(chain, each, slip or each)

    def _pass_on(self, chain: Chain, each: Judged) -> None:
        """A true calculation on a wrong number gives another."""
        slips = (self._numbers.get(value) for value in _numbers_of(each.sides[0]) if value > 1)
        if slip := next(filter(None, slips), None):
            for value in _signed(chain.terms[-1].value):
                self._numbers.setdefault(abs(value), slip)

    def tie(self, unknowns: Iterable[Atom]) -> None:
        """These depend on each other, so a slip in one of them reaches them all."""
        if slip := next(iter(self._unknowns.values()), None):
            self._unknowns = dict.fromkeys(unknowns, slip) | self._unknowns

    def _source(self, chain: Chain, each: Judged) -> Judged | None:
        if each.finding.rule == "given" and each.sides[0].lone_name and len(chain.terms) == 2:
            return None
        for term in chain.terms:
            slips = [self._numbers.get(value) for value in _numbers_of(term)]
            slips += [self._unknowns.get(atom) for atom in sorted(unknowns_of(term.value))]
            slips += [
                self._formulas.get(_spelled(self._value_of(part)))
                for part in walk(term.as_written)[:40]
                if self._formulas
            ]
            if slip := next(filter(None, slips), None):
                return slip
        return None

    def _remember(self, chain: Chain, each: Judged, slip: Judged) -> None:
        for value in (_signed(each.finding.found) | _signed(chain.terms[-1].value)) - _signed(each.finding.expected):
            self._numbers.setdefault(abs(value), slip)
        if each.finding.rule == "identity":
            self._formulas.setdefault(_spelled(chain.terms[-1].value) or "-", slip)
        else:
            for atom in {atom for side in each.sides for atom in unknowns_of(side.value)}:
                self._unknowns.setdefault(atom, slip)

    def mark_retractions(self, context: Context) -> None:
        """What builds on a mended slip is taken back with it, or is false in its own right if it comes later."""
        mark_retractions(context)
        for each, finding, slip in self._followers:
            if slip.finding.status == "retracted":
                admission = context.cues.correction_after(each.end, _SOON)
                finding.status = "refuted" if admission is None else "retracted"
                each.finding = finding


def _spelled(value: Value | None) -> str:
    return spell(value, exact=True) if isinstance(value, Formula) else ""


def _signed(value: object) -> set[Fraction]:
    entries = value.entries if isinstance(value, Array) else (value,)
    return {entry for entry in entries if isinstance(entry, Fraction)}


def _numbers_of(side: Side) -> list[Fraction]:
    found = {number.value for number in side.numbers} | {abs(value) for value in _signed(side.value)}
    for part in side.parts:
        match part:
            case Quotient(operands=(Number(value=top), Number(value=bottom))) if bottom:
                found.add(top / bottom)
    return sorted(found)

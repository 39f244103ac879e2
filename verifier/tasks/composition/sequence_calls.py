"""Judges sequences in the notation of functions: `f(A B) = B A`, and `h(g(f(A B))) = h(g(B A))`."""

from dataclasses import dataclass, replace

from ....grammar.traces.sequence_cues import Shown
from .sequence_ledger import Ledger


@dataclass(frozen=True, slots=True)
class Call:
    """An application that was written down, and whose value may follow."""

    value: str | None
    level: int | None
    """Of the value; None if the call is no part of the composition."""
    depth: int


def judge_argument(ledger: Ledger, shown: Shown, earlier: Call | None) -> Call:
    """`earlier` is the call that this one is said to equal: then the argument is the result of what is gone from it."""
    symbols, calls, depth = shown.written.symbols, shown.calls, len(shown.calls)
    value: str | None = symbols
    for name in calls:
        value = None if value is None else ledger.problem.result(name, value)
    candidates = [ledger.level, ledger.frontier, 0, *ledger.places(symbols), ledger.level + 1]
    if earlier:
        candidates = [] if earlier.level is None or earlier.level < depth else [earlier.level - depth]
    fitting = [level for level in candidates if ledger.order[level : level + depth] == calls]
    level = next((at for at in fitting if ledger.holds(at, symbols) or ledger.follows(at - 1, symbols)), None)
    # `g(f(x)) = g(B A)` gives the result of f too.
    is_result = earlier.depth == depth + 1 if earlier else len(shown.names) > depth and "=" in shown.lead
    if level is not None and is_result and level == ledger.level + 1:
        ledger.result(shown, level)
    elif level is not None:
        ledger.visit(shown, level)
    elif not earlier and ledger.frontier < ledger.last and _is_misapplied(ledger, symbols, fitting):
        _out_of_order(ledger, shown)
        level = ledger.level if depth == 1 else None
    elif fitting:
        level = fitting[0]
        ledger.slip(shown, "transition" if is_result else "copy", level, ledger.value(level))
        if is_result:
            ledger.reach(level, symbols)
    elif earlier and earlier.level is None and value == earlier.value:
        ledger.record(shown, "proved", "transition")
    else:
        ledger.record(shown, "undecided", "unplaced", note="this call is no part of the composition")
    ledger.announced = None if level is None else replace(shown, names=calls[:1])
    return Call(value, None if level is None else level + depth, depth)


def _is_misapplied(ledger: Ledger, symbols: str, fitting: list[int]) -> bool:
    return ledger.level < ledger.last and ledger.holds(ledger.level, symbols) and ledger.level not in fitting


def _out_of_order(ledger: Ledger, shown: Shown) -> None:
    if not ledger.is_out_of_order:
        wanted = ", ".join(ledger.order[ledger.level : ledger.level + len(shown.calls)])
        ledger.record(shown, "refuted", "order", note=f"next comes {wanted}, not {', '.join(shown.calls)}")
    ledger.is_out_of_order = True


def judge_value(ledger: Ledger, shown: Shown, call: Call) -> None:
    symbols, level = shown.written.symbols, call.level
    if level is None:
        is_right = symbols == call.value
        ledger.record(shown, "proved" if is_right else "refuted", "transition", None if is_right else call.value)
        return
    if symbols != call.value and not (ledger.has_slip(level - call.depth, level) and ledger.holds(level, symbols)):
        ledger.slip(shown, "transition", level, call.value or "")
        if call.depth == 1:
            ledger.reach(level, symbols)
    elif call.depth == 1 or level == ledger.frontier + 1:
        ledger.result(shown, level)
    else:
        ledger.visit(shown, level)
    ledger.announced = None

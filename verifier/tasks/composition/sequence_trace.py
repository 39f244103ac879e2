"""Places each whole sequence that a response shows: as the next result, a restatement, a summary, a leap or a slip."""

from dataclasses import replace

from ....grammar.document.spans import Span
from ....grammar.traces.sequence_cues import Shown
from ...checker.proof import Line
from ...checker.tasks.sequences import VERBS
from ...formal.sequence_rules import Rule
from .sequence_calls import Call, judge_argument, judge_value
from .sequence_ledger import Ledger


def _describes_another_rule(verbs: set[str], rule: Rule) -> bool:
    return bool(verbs) and verbs.isdisjoint(("appl", *VERBS[rule.kind.partition("_")[0]]))


class Trace:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._call: Call | None = None

    def take(self, shown: Shown, following: Shown | None) -> None:
        call, self._call = self._call, None
        if shown.calls:
            self._call = judge_argument(self._ledger, shown, call if shown.joint else None)
        elif call and (shown.joint or (shown.role == "output" and call.depth == 1 and not shown.names)):
            judge_value(self._ledger, shown, call)
        elif not (self._advances(shown) or self._restates(shown, following) or self._jumps(shown, following)):
            self._misfit(shown, following)

    def take_unchanged(self, words: Span, names: tuple[str, ...]) -> None:
        """Words that say that the next operation changes nothing show its result, where that is so."""
        ledger, level = self._ledger, self._ledger.level
        if (ledger.name_after(level) in names or ledger.announced) and ledger.follows(level, ledger.value(level)):
            ledger.reach(level + 1, ledger.value(level))
            ledger.lines.append(Line(*words, "result", witness=level + 1))

    def _names(self, shown: Shown) -> tuple[str, ...]:
        announced = self._ledger.announced
        return (*(announced.names if announced else ()), *shown.names)

    def _may_be_result(self, shown: Shown, level: int) -> bool:
        """Whether the functions named allow the sequence to be the result at a level."""
        name, names = self._ledger.order[level - 1], self._names(shown)
        if shown.output_of:
            return shown.output_of == name
        if name in names or name in shown.later_names:
            return True
        return not names and shown.later_names[:1] in ((), (self._ledger.name_after(level),))

    def _advances(self, shown: Shown) -> bool:
        ledger, symbols = self._ledger, shown.written.symbols
        if shown.role == "input":
            return False
        for level in (ledger.level,) if shown.joint else (ledger.level, ledger.frontier):
            if ledger.follows(level, symbols) and self._may_be_result(shown, level + 1) and self._works(shown, level):
                earlier = ledger.announced
                if earlier and earlier.role != "input" and shown.is_answer and not shown.joint:
                    ledger.record(earlier, "undecided", "unplaced", note="it may be given as the operation's result")
                ledger.result(shown, level + 1)
                return True
        return False

    def _works(self, shown: Shown, level: int) -> bool:
        """Whether the right value is given as the result of this one operation."""
        ledger = self._ledger
        if shown.is_current and ledger.order[level] in shown.names:
            return False  # Under the operation's heading, the current sequence is its input.
        if shown.is_answer and len(set(shown.names)) > 1:
            return False
        is_named = ledger.order[level] in (*self._names(shown), *shown.later_names)
        if not is_named and _describes_another_rule(shown.actions, ledger.rule(level)):
            return False
        if is_named or shown.joint or shown.number == level + 1:
            return True
        if ledger.holds(level, shown.written.symbols):
            return False  # The operation changes nothing, and this may be only the value before it.
        if level + 1 < ledger.last or shown.names_an_action or ledger.announced:
            return True
        # The last result must be more than the bare answer.
        is_listed = bool(ledger.done) and not shown.lead.strip(" \n-;,[]()")
        return is_listed or (shown.role == "output" and not shown.is_answer and bool(ledger.done))

    def _restates(self, shown: Shown, following: Shown | None) -> bool:
        ledger, symbols, level = self._ledger, shown.written.symbols, self._ledger.level
        upcoming = ledger.name_after(level)
        if not ledger.holds(level, symbols) or (shown.is_original and symbols != ledger.value(0)):
            return False
        if shown.output_of and (not level or shown.output_of != ledger.order[level - 1]):
            return False
        if upcoming and shown.role == "output" and not shown.is_respelled and shown.joint != "=":
            is_begun = ledger.announced or shown.names == (upcoming,) or shown.number == level + 1
            if is_begun or (shown.joint and not (level and ledger.holds(level - 1, symbols))):
                return False  # It is given as the result of the operation to come.
        ledger.visit(shown, level)
        begins = upcoming in shown.names or (shown.names_an_action and shown.role != "output")
        if following and following.joint:
            ledger.announced = shown if len(set(shown.names)) < 3 else replace(shown, names=(), lead="")
        elif begins:
            ledger.announced = shown if len(set(shown.names)) < 3 else None
        elif ledger.announced and shown.role != "input":
            ledger.announced = replace(shown, names=ledger.announced.names)
        return True

    def _jumps(self, shown: Shown, following: Shown | None) -> bool:
        """Goes back to a value in a summary, or on to one whose operations were not shown."""
        ledger = self._ledger
        for level in ledger.places(shown.written.symbols):
            may_be_input = shown.role != "output" and not shown.output_of
            is_input = may_be_input and ledger.name_after(level) in shown.names
            if self._may_jump(shown, following, level, is_input=is_input):
                ledger.visit(shown, level)
                ledger.announced = shown if is_input and len(set(shown.names)) == 1 else None
                return True
        return False

    def _may_jump(self, shown: Shown, following: Shown | None, level: int, *, is_input: bool) -> bool:
        ledger, names = self._ledger, set(self._names(shown))
        if shown.joint or (ledger.announced and ledger.announced.names and shown.role == "output"):
            if (ledger.level, level) == (0, ledger.last) and len(names) != 1:
                return True
            skipped = set(ledger.order[ledger.level : level])
            is_one_step = shown.number is not None or (ledger.announced and ledger.announced.number is not None)
            return level > ledger.level and (
                skipped <= names if names else not is_one_step and level - 1 not in ledger.done
            )
        is_operated_on = shown.is_current or (shown.role == "input" and (shown.names_an_action or shown.number))
        if is_operated_on and level == ledger.level + 1 and level not in ledger.done and not is_input:
            return False  # It is the result of the very operation that it is said to go into.
        rule = ledger.rule(level - 1)
        if (
            level
            and shown.role != "input"
            and not (names or shown.is_answer)
            and _describes_another_rule(shown.actions, rule)
        ):
            return False
        if shown.is_original and shown.role == "input":
            return level == 0 or is_input
        if shown.names and shown.role == "input":
            return is_input or (level == 0 and len(set(shown.names)) > 1)
        if shown.names:
            return is_input or (level > 0 and self._may_be_result(shown, level))
        if level == 0:
            return shown.role != "output"
        leads_on = following is not None and bool(following.joint)
        return level == ledger.last or level > ledger.level or shown.number == level or leads_on

    def _misfit(self, shown: Shown, following: Shown | None) -> None:
        ledger, symbols = self._ledger, shown.written.symbols
        level = ledger.frontier if ledger.level == ledger.last else ledger.level
        is_input = shown.role == "input" or (shown.role == "unknown" and following is not None and following.joint)
        is_whole = len(symbols) * 2 > len(ledger.value(level))
        if is_input and is_whole and not ledger.announced and not ledger.follows(level, symbols):
            level = 0 if shown.is_original and not ledger.done else level
            ledger.slip(shown, "copy", level, ledger.value(level))
            ledger.announced = shown
        elif is_input or level == ledger.last or not self._is_wrong_result(shown, following, level):
            ledger.record(shown, "undecided", "unplaced", note="it is not clear which value this is meant to be")

    def _is_wrong_result(self, shown: Shown, following: Shown | None, level: int) -> bool:
        ledger, symbols, names = self._ledger, shown.written.symbols, self._names(shown)
        before, after = ledger.value(level), ledger.after(level)
        if symbols == after:
            return False
        other = next((name for name in names[::-1] if ledger.problem.result(name, before) == symbols), None)
        is_result = shown.role == "output" or ledger.order[level] in names or shown.number == level + 1
        if other and ledger.is_out_of_order:
            ledger.record(shown, "proved", "transition")
        elif other:
            ledger.slip(shown, "order", level + 1, after, f"next comes {ledger.order[level]}, not {other}")
            ledger.is_out_of_order = True
        elif is_result and len(symbols) * 2 >= len(after) and not self._is_stage(shown, following, level):
            ledger.slip(shown, "transition", level + 1, after)
        else:
            return False
        ledger.reach(level + 1, symbols)
        return True

    def _is_stage(self, shown: Shown, following: Shown | None, level: int) -> bool:
        """Whether the right result follows within the same step, so that this may be a stage on the way to it."""
        ledger, end = self._ledger, shown.written.end
        if following is None or following.role == "input" or not ledger.follows(level, following.written.symbols):
            return False
        is_admitted = ledger.cues.correction_after(end, following.written.start - end) is not None
        return not (is_admitted or following.names or following.number or following.is_answer)

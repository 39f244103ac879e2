"""Reads the trace of a rule: its states in any notation, the working between them, and every other number."""

from dataclasses import replace
from functools import reduce
from itertools import groupby

from ..document.code import code_lines
from ..document.spans import Span, blanked
from ..limits import LimitError
from ..rules.nodes import Constant, Operation, RuleError, Variable
from .lexer import lex
from .lists import Lists
from .moods import Context, step_named_in, verdict_in
from .nodes import RESULT, Claim, Shown, Side, Token, Trace, Unread, Vocabulary
from .parser import parse_side
from .runs import runs_and_prose
from .tables import untabled
from .wording import OPERATORS

MAX_TRACE_TOKENS = 400_000
"""In one response. A number is one token, however long."""

_LONGEST_CHAIN = 30
_LONGEST_CONDITION = 6
_OF_THE_RULE = frozenset(("NAME", "STRING", "PROCEDURE"))


def read_trace(text: str, vocabulary: Vocabulary) -> Trace:
    """
    >>> words = Vocabulary("GCD", ("A", "B"), frozenset(), frozenset("ABR"))
    >>> state, claim = read_trace("A = 48, B = 18, so R is 12.", words).items
    >>> [each.value for each in state.values], claim.sides[0].expression
    ([48, 18], Variable(name='R'))
    """
    code = code_lines(text)
    text = blanked(text, code)
    tokens, end = lex(text, vocabulary, MAX_TRACE_TOKENS)
    reader = _Reader(vocabulary)
    for piece in runs_and_prose(untabled(text, tokens, vocabulary), vocabulary):
        if isinstance(piece, list):
            reader.take_run(piece)
        elif piece.kind == "COUNT":
            reader.take_run([piece._replace(kind="NUMBER")], counts=True)
        else:
            reader.context.take(piece)
    reader.close_condition()
    if end < len(text):
        reader.items.append(Unread(end, len(text), str(LimitError("MAX_TRACE_TOKENS", MAX_TRACE_TOKENS))))
    return Trace(tuple(reader.items), tuple(code), tuple(reader.foreign))


def is_state(side: Side) -> bool:
    return isinstance(side.expression, Operation) and side.expression.operator in ("call", "tuple")


class _Reader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.context, self.items, self.foreign = Context(), list[Shown | Claim | Unread](), list[Span]()
        self._vocabulary = vocabulary
        self._lists = Lists(vocabulary, self.context, self.items)
        self._joints: list[str] = []
        """For each of the last items that make up one condition, the word before it."""

    def take_run(self, run: list[Token], *, counts: bool = False) -> None:
        context = self.context
        joint = [token.text for token in context.gap if token.kind != "COMMA"] if len(context.gap) < 3 else []
        if joint not in (["and"], ["or"]) or len(self._joints) == _LONGEST_CONDITION:
            self.close_condition()
        if run[0].worded and run[0].kind in OPERATORS:
            run = self._with_running_total(run)
        parts = [list(part) for _, part in groupby(run, key=lambda token: token.kind == "RELATION")]
        if parts[0][0].kind == "RELATION":
            context.mark("=")
            self._continue(parts.pop(0)[0])
        if parts and parts[-1][0].kind == "RELATION":
            parts.pop()
        if parts:
            self._take_chain(parts[::2], parts[1::2], counts=counts)
        context.pass_run(is_number=len(run) == 1)

    def _with_running_total(self, run: list[Token]) -> list[Token]:
        """ "4 + 7 is 11, plus 1 is 12" goes on from 11. In "plus C, which is 0" the value is that of C."""
        last = self.items[-1] if self.items else None
        total = last.sides[-1].expression if isinstance(last, Claim) and last.relations else None
        if [token.kind for token in run[1:3]] == ["NAME", "RELATION"] and run[2].worded:
            self.context.take(run[0]._replace(kind="WORD", text="with" if total else "total"))
            return run[1:] if total else run[3:] or run[1:]
        if isinstance(total, Constant) and total.digits.isdecimal() and len(self.context.gap) < 3 and len(run) > 1:
            return [Token("NUMBER", total.digits, run[0].start, run[0].start), *run]
        return run

    def _continue(self, relation: Token) -> None:
        """Words may part a calculation from its result, as in `3 + 9 apples = 12`."""
        last = self.items[-1] if self.items else None
        if not isinstance(last, Claim) or len(last.sides) > 2 or is_state(last.sides[-1]):
            return
        is_parted = any(token.kind in ("STOP", "COMMA", "COLON") for token in self.context.gap)
        if isinstance(last.sides[-1].expression, Operation) and not is_parted:
            self.items.append(Unread(last.start, relation.end, "words stand inside this calculation"))

    def _take_chain(self, sides: list[list[Token]], links: list[list[Token]], *, counts: bool) -> None:
        parsed = [parse_side(side) for side in sides]
        if not all(parsed) or any(len(link) > 1 for link in links):
            self._give_up([token for side in sides for token in side])
            return
        read = [Side(each, side[0].start, side[-1].end) for each, side in zip(parsed, sides, strict=True) if each]
        relations = [link[0] for link in links]
        if any(map(is_state, read)):
            self._take_states(read, relations)
        elif len(relations) > _LONGEST_CHAIN:
            self._give_up([token for side in sides for token in side])
        elif relations or not isinstance(read[0].expression, Variable):
            self._take_claim(read, relations, is_worded=sides[0][0].worded, counts=counts)
        else:
            self.close_condition()
            self.context.mark(read[0].expression.name)

    def _give_up(self, tokens: list[Token]) -> None:
        self.close_condition()
        kinds, span = {token.kind for token in tokens}, (tokens[0].start, max(token.end for token in tokens))
        if kinds & {"NUMBER", "STRING", "FOREIGN"}:
            if kinds & _OF_THE_RULE:
                self.items.append(Unread(*span, "no rule of the trace's grammar reads this"))
            else:
                self.foreign.append(span)

    def _take_states(self, sides: list[Side], relations: list[Token]) -> None:
        """A call equals the next call, and equals what the rule returns."""
        self.close_condition()
        if any(relation.text not in ("=", "←", "==", "none") for relation in relations):
            self.items.append(Unread(sides[0].start, sides[-1].end, "states are compared"))
            return
        for are_states, group in groupby(sides, key=is_state):
            values = [side for side in group if side.expression != Variable(RESULT)]
            if are_states:
                for side in values:
                    if not self._lists.take_tuple(side, returns=not is_state(sides[-1])):
                        self.items.append(Claim((side,), mood=self.context.mood()))
                    if side is not sides[-1]:
                        self.context.mark("=")
            elif len(values) > _LONGEST_CHAIN:
                self.items.append(Unread(values[0].start, values[-1].end, "the chain is too long"))
            elif values:
                head = Side(Variable(RESULT), values[0].start, values[0].start)
                self.items.append(Claim((head, *values), ("=",) * len(values), self.context.mood(), worded=True))
            else:
                self.context.mark(RESULT)

    def _take_claim(self, sides: list[Side], relations: list[Token], *, is_worded: bool, counts: bool) -> None:
        context = self.context
        is_worded = bool(relations) and (is_worded or relations[0].worded)
        in_prose = is_worded or any(token.kind == "WORD" for token in context.gap[-1:])
        is_number = [isinstance(side.expression, Constant) for side in sides[:2]]
        if relations and in_prose and relations[0].text == "=" and is_number[0] and (is_worded or is_number[1]):
            self.close_condition()  # "The sum of 473 and 9 is 482" does not say that 9 is 482.
            self.items.append(Claim((sides.pop(0),), refers_to=context.refers_to))
            relations, is_worded = relations[1:], False
        claim = Claim(
            tuple(sides),
            tuple(relation.text for relation in relations),
            context.mood(),
            worded=is_worded,
            doubtful=context.is_doubtful(),
            role=context.role(),
            refers_to=context.refers_to,
            about="count" if counts else context.topic(),
        )
        joint = next((token.text for token in context.gap[::-1] if token.kind == "WORD"), "")
        if len(relations) != 1:
            self.close_condition()
        elif self._joints and isinstance(first := self.items[-len(self._joints)], Claim):
            claim = replace(claim, mood=first.mood, role=first.role if first.role == "reason" else claim.role)
        self.items.append(claim)
        if self._lists.gather():
            self._joints = []
        elif len(relations) == 1:
            is_denied = [token.text for token in context.gap[-2:]] == ["not", "("]
            self._joints.append(joint if self._joints or is_denied else "")

    def close_condition(self) -> None:
        """Relations joined by "or", or called false, are one claim: each by itself may be true or not."""
        joints, self._joints = self._joints, []
        claims = [each for each in self.items[len(self.items) - len(joints) :] if isinstance(each, Claim)]
        if not claims:
            return
        if (step := step_named_in(self.context.gap)) is not None:
            claims = [replace(claim, refers_to=step) for claim in claims]
            self.items[-len(claims) :] = claims
        verdict = False if joints[0] == "not" else verdict_in(self.context.gap)
        if verdict is None and "or" not in joints:
            return
        del self.items[-len(claims) :]
        if verdict == "asked":
            self.items += [replace(claim, mood="supposed") for claim in claims]
        elif verdict and "or" not in joints:
            self.items += [replace(claim, mood="asserted") for claim in claims]
        else:
            self.items.append(_condition(claims, joints, verdict))


def _condition(claims: list[Claim], joints: list[str], verdict: bool | None) -> Claim | Unread:
    span = claims[0].start, claims[-1].end
    alternatives: list[Operation] = []
    try:
        for claim, joint in zip(claims, joints, strict=True):
            relation = "==" if claim.relations[0] in ("=", "←", "none") else claim.relations[0]
            test = Operation(relation, tuple(side.expression for side in claim.sides))
            alternatives.append(Operation("and", (alternatives.pop(), test)) if joint == "and" else test)
        whole = reduce(lambda left, right: Operation("or", (left, right)), alternatives)
    except RuleError as error:
        return Unread(*span, str(error))
    mood = claims[0].mood if verdict is None else "asserted"
    return replace(claims[0], sides=(Side(whole, *span),), relations=(), verdict=verdict is not False, mood=mood)

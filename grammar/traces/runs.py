"""Finds the maximal runs of mathematics among a trace's tokens. Brackets, dashes and line ends are settled first."""

from collections.abc import Iterator

from .nodes import Token, Vocabulary
from .wording import EDGE, ENDS_OPERAND, OPERATORS, STARTS_OPERAND

_INFIX = OPERATORS | {"RELATION", "REMAINDER"}
_IN_BRACKETS = STARTS_OPERAND | ENDS_OPERAND | OPERATORS | {"COMMA", "NEWLINE", "FOREIGN"}
_IN_RUNS = STARTS_OPERAND | ENDS_OPERAND | _INFIX | {"FOREIGN"}
_DEEPEST = 20
_LITERALS = ("NUMBER", "STRING")


def runs_and_prose(tokens: list[Token], vocabulary: Vocabulary) -> Iterator[list[Token] | Token]:
    """In order, each run as a list, and each token of prose by itself."""
    run: list[Token] = []
    depth = 0
    for token in _with_bare_states(_joined(_with_brackets(tokens, vocabulary), vocabulary), vocabulary):
        is_mathematics = token.kind in _IN_RUNS or depth > 0
        if run and not depth and (not is_mathematics or _begins_anew(run, token)):
            yield run
            run = []
        if is_mathematics:
            if run and run[-1].kind == "NUMBER" and token.text == "(" and token.start == run[-1].end:
                run.append(token._replace(kind="TIMES", text="*"))
            run.append(token)
            depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        else:
            yield token
    if run:
        yield run


def _begins_anew(run: list[Token], token: Token) -> bool:
    last = run[-1]
    if last.kind not in ENDS_OPERAND or token.kind not in STARTS_OPERAND:
        return False
    return not (token.kind == "OPEN" and (token.text == "{" or (last.kind == "NUMBER" and last.end == token.start)))


def _with_brackets(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Keeps the brackets of expressions and of states. Those around prose or relations become breaks."""
    done: list[Token] = []
    opened: list[int] = []
    last_prose = -1  # Where the last token stands that no expression can hold.
    for index, token in enumerate(tokens):
        if token.kind == "OPEN":
            opened.append(len(done))
        elif token.kind == "CLOSE":
            first = opened.pop() if opened else None
            if first is not None and _is_remark(done, first, tokens[index + 1] if index + 1 < len(tokens) else EDGE):
                del done[first:]
                last_prose = min(last_prose, first - 1)
                continue
            if first is not None:
                is_plain = first > last_prose and len(opened) < _DEEPEST
                if is_plain and (inner := _expression_or_state(done, first, token, vocabulary)):
                    done[first + 1 :] = [*inner, token]
                    continue
                _as_prose(done, first)
            token = token._replace(kind="BREAK")
        if token.kind not in _IN_BRACKETS:
            last_prose = len(done)
        done.append(token)
    for first in opened:
        _as_prose(done, first)
    return done


def _as_prose(done: list[Token], first: int) -> None:
    done[first] = done[first]._replace(kind="BREAK")
    if first and done[first - 1].kind in ("PROCEDURE", "FUNCTION"):
        done[first - 1] = done[first - 1]._replace(kind="WORD", text=done[first - 1].text.lower())


def _is_remark(done: list[Token], first: int, after: Token) -> bool:
    """As in `3 (from A) + 9`."""
    if not first or done[first - 1].kind not in ENDS_OPERAND or len(done) - first > 9:
        return False
    is_zero = done[first - 1].text == "0"  # "C = 0 (no carry)" says one thing twice.
    is_words = (
        all(token.kind in ("WORD", "NAME") or (is_zero and token.worded) for token in done[first + 1 :])
        and done[first].start > done[first - 1].end
    )
    return is_words and after.kind in (*_INFIX, "COMMA", "NEWLINE")


def _expression_or_state(done: list[Token], first: int, closer: Token, vocabulary: Vocabulary) -> list[Token] | None:
    inner = [token for token in done[first + 1 :] if token.kind != "NEWLINE"]
    before, arity = done[first - 1] if first else EDGE, len(vocabulary.registers)
    items, depth = 1, 0
    for token in inner:
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if token.kind == "COMMA" and depth and before.kind != "PROCEDURE":
            return None  # A list of states.
        items += token.kind == "COMMA" and not depth
    if inner and inner[-1].kind == "COMMA" and items == arity and vocabulary.registers[-1] in vocabulary.strings:
        inner.append(closer._replace(kind="STRING", text="", end=closer.start))
    grouped = sum(token.text.count(",") for token in inner if token.kind == "NUMBER")
    if grouped and items + grouped == arity and all(token.kind in (*_LITERALS, "COMMA") for token in inner):
        return [part for token in inner for part in _ungrouped(token)]
    holds_string = any(token.kind == "STRING" for token in inner)
    is_call = before.kind in ("PROCEDURE", "FUNCTION")
    return inner if inner and (items in (1, arity) or is_call or holds_string) else None


def _ungrouped(token: Token) -> list[Token]:
    """`195,222` as two numbers."""
    if token.kind != "NUMBER":
        return [token]
    parts, start = list[Token](), token.start
    for digits in token.text.split(","):
        parts += [Token("COMMA", ",", start, start), Token("NUMBER", digits, start, start + len(digits))]
        start += len(digits) + 1
    return parts[1:]


def _joined(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Joins a chain over its lines, and tells a dash from a minus and an update from any other arrow."""
    done: list[Token] = []
    for index, token in enumerate(tokens):
        before = done[-1] if done else EDGE
        after, later = [*tokens[index + 1 : index + 3], EDGE, EDGE][:2]
        if token.kind == "RELATION" and token.text == "=" and not token.worded:
            lines = next((count for count, each in enumerate(done[:-6:-1]) if each.kind != "NEWLINE"), 0)
            if lines and done[-lines - 1].kind in ENDS_OPERAND:
                del done[-lines:]
            elif (
                before.kind == "NAME"
                and before.text in vocabulary.strings
                and after.kind in ("COMMA", "NEWLINE", "BREAK")
            ):
                done += [token, token._replace(kind="STRING", text="", start=token.end)]
                continue
        elif token.kind == "NEWLINE" and before.kind in ("RELATION", "PLUS") and after.kind in STARTS_OPERAND:
            continue
        elif token.kind == "MINUS" and _is_dash(done, token, after, later, vocabulary.registers):
            token = token._replace(kind="BREAK")
        elif token.kind == "ARROW" and after.kind in _LITERALS and later.kind not in _INFIX:
            name = _updated(done, after, vocabulary.registers)
            done += name or []
            token = token._replace(kind="RELATION", text="←", worded=True) if name else token
        done.append(token)
    return done


def _is_dash(done: list[Token], dash: Token, after: Token, later: Token, registers: tuple[str, ...]) -> bool:
    before = done[-1] if done else EDGE
    if after.kind not in STARTS_OPERAND or after.kind == "PROCEDURE" or (after.kind == "NAME" and after.worded):
        return True
    if before.kind not in ENDS_OPERAND:
        is_column = before.kind == later.kind == "NEWLINE" and after.kind == "NUMBER"
        return before.kind not in (*_INFIX, "OPEN") and after.start > dash.end and not is_column
    if after.kind != "NAME" or later.text != "=" or after.start == dash.end:
        return False
    # It parts two claims in `T = 12 - D = 2` and after a state, but not in `T = (5 - 1) - C = 3`.
    ends_claim = len(done) > 1 and done[-2].kind == "RELATION"
    ends_state = before.kind == "CLOSE" and any(token.kind == "COMMA" for token in done[-3:-2])
    return before.kind == "STRING" or ends_state or (ends_claim and after.text not in registers)


def _updated(done: list[Token], after: Token, registers: tuple[str, ...]) -> list[Token] | None:
    """What makes `A → 47` or `A: 473 → 47` an update: a name to repeat, if need be."""
    kinds = [token.kind for token in [EDGE, EDGE, EDGE, EDGE, *done[-4:]][-4:]]
    if kinds[-1] == "NAME" and kinds[-2] not in _INFIX:
        return [done.pop()]
    if kinds[-3:-1] != ["NAME", "RELATION"] or kinds[-1] not in _LITERALS or kinds[0] in _INFIX:
        return None
    name, place = done[-3], done[-1].end
    is_alone = len(done) < 4 or done[-4].kind != "COMMA" or any(token.text == "←" for token in done[-7:-4])
    is_alike = done[-1].kind == after.kind
    if done[-2].text != "=" or name.text not in registers or name.worded or not (is_alone and is_alike):
        return None  # In `C = 1, O = "24" → 124` the arrow leads from the whole state.
    done[-2] = done[-2]._replace(text="==")
    return [Token("BREAK", ";", place, place), name._replace(start=place, end=place)]


def _with_bare_states(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Puts brackets round `95, 17, 0, ""` where it ends a line that it opens, or that a label or "state:" opens."""
    done: list[Token] = []
    arity = len(vocabulary.registers)
    for token in [*tokens, EDGE]:
        if token.kind == "NEWLINE" and arity > 1 and done and done[-1].kind in (*_LITERALS, "COMMA"):
            first = len(done)
            while first and done[first - 1].kind in (*_LITERALS, "COMMA"):
                first -= 1
            values = [each for each in done[first:] if each.kind != "COMMA"]
            lead = [each for each in [EDGE, *done[max(first - 2, 0) : first]] if each.kind != "COLON"][-1]
            numbering = values[:1] if len(values) == arity + 1 and len(values[0].text) < 5 else []
            values = values[len(numbering) :]
            is_plain = not vocabulary.strings or any(each.kind == "STRING" for each in values)
            if len(values) == arity and (lead.text == "state" or (lead.kind in ("NEWLINE", "LABEL") and is_plain)):
                parted = [each for value in values for each in (value._replace(kind="COMMA", text=","), value)]
                opener, closer = values[0]._replace(kind="OPEN", text="("), values[-1]._replace(kind="CLOSE", text=")")
                done[first:] = [
                    *(each._replace(kind="LABEL") for each in numbering if each.text.isdecimal()),
                    opener,
                    *parted[1:],
                    closer,
                ]
        done.append(token)
    return done[:-1]

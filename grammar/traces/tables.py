"""Rewrites the tables of a trace as lines: a row's state first, then `heading = cell` for each other column."""

from bisect import bisect_left

from ..document.tables import tables_of
from .nodes import ENTRY, RESULT, Token, Vocabulary, word_set
from .phrases import with_symbols
from .wording import OPERATORS, STARTS_OPERAND, token_at

_Cell = list[Token]
_Row = list[_Cell]

_NUMBERING = word_set("step call n no i k iteration index level depth entry row state round")
_MATHEMATICS = STARTS_OPERAND | OPERATORS | {"CLOSE", "END_FLOOR"}
_NO_COMMA_BESIDE = OPERATORS | {"RELATION", "NEWLINE"}
_BLANK = frozenset(("-", ";", "n", "a", "/", "none", "blank", "(", ")", ":"))


def untabled(text: str, tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The tokens with no table left, and with symbols for words."""
    starts, done, position = [token.start for token in tokens], list[Token](), 0

    def between(start: int, end: int) -> list[Token]:
        return tokens[bisect_left(starts, start) : bisect_left(starts, end)]

    def cell(start: int, end: int) -> _Cell:
        """It ends with a token for its edge, so that even an empty one has a place."""
        inner = [token for token in between(start, end) if token.kind not in ("NEWLINE", "PIPE")]
        return [*inner, Token("BREAK", "|", end, end)]

    for table in tables_of(text, vocabulary.registers):
        titles = [cell(*span) for span in table.rows[0]]
        if table.start < position or not titles or not _is_header(titles):
            continue
        done += _unbarred(between(position, table.start), vocabulary)
        headings = [_heading(title, vocabulary) for title in titles]
        numbered = len(titles[0]) == 1 or (any(token.text in _NUMBERING for token in titles[0]) and not headings[0])
        done += _unbarred([*(token for title in titles for token in title), _line_end(titles)], vocabulary)
        for spans in filter(None, table.rows[1:]):
            row = [cell(*span) for span in spans]
            row += [row[-1][-1:]] * (len(titles) - len(row))
            done += _row(row, headings, vocabulary, numbered=numbered)
        position = table.end
    return done + _unbarred(between(position, len(text) + 1), vocabulary)


def _unbarred(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """Where no titles stand over them, bars part values as commas do."""
    done: list[Token] = []
    for index, token in enumerate(tokens):
        if token.text != "|" or token.kind not in ("PIPE", "BREAK"):
            done.append(token)
        elif not {token_at(tokens, index - 1).kind, token_at(tokens, index + 1).kind} & _NO_COMMA_BESIDE:
            done.append(token._replace(kind="COMMA", text=","))
    return with_symbols(done, vocabulary)


def _line_end(row: _Row) -> Token:
    return row[-1][-1]._replace(kind="NEWLINE", text="\n")


def _is_header(row: _Row) -> bool:
    def has_value(cell: _Cell) -> bool:
        kinds = [token.kind for token in cell]
        return kinds[0] in ("NUMBER", "STRING") or kinds[-3:-1] in (["RELATION", "NUMBER"], ["COLON", "NUMBER"])

    return not any(map(has_value, row))


def _heading(cell: _Cell, vocabulary: Vocabulary) -> _Cell:
    """The expression whose values a column holds; nothing if it is headed by other words."""
    tokens = with_symbols(cell, vocabulary)[:-1]
    kinds = [token.kind for token in tokens]
    if "COMMA" in kinds:
        return []
    if _is_condition(tokens):
        return tokens
    if kinds[:2] in (["NAME", "RELATION"], ["NAME", "OPEN"]):
        return tokens[:1]
    if kinds[-3:] == ["OPEN", "NAME", "CLOSE"] and set(kinds[:-3]) == {"WORD"}:  # "Output (O)".
        named = [token for token in cell if token.kind != "OPEN" and token.kind != "CLOSE"]
        times = [token for token in named[:-2] if token.text in ("new", "next", "updated")]
        return with_symbols([*times[:1], named[-2]], vocabulary)
    if kinds == ["WORD"] and tokens[0].text in ("sum", "total", "output", "remainder", "quotient"):
        return tokens
    return tokens if "NAME" in kinds and set(kinds) <= _MATHEMATICS else []


def _is_condition(heading: _Cell) -> bool:
    return any(token.kind == "RELATION" and token.text != "=" for token in heading)


def _register(heading: _Cell, vocabulary: Vocabulary) -> str | None:
    name = heading[0].text.removesuffix(ENTRY) if len(heading) == 1 else None
    return name if name in vocabulary.registers else None


def _row(row: _Row, headings: list[_Cell], vocabulary: Vocabulary, *, numbered: bool) -> list[Token]:
    label, others = list[Token](), list[Token]()
    registers: dict[str, list[Token]] = {}
    for index, cell in enumerate(row):
        heading = headings[index] if index < len(headings) else []
        register, content = _register(heading, vocabulary), with_symbols(cell, vocabulary)
        is_blank = all(token.text in _BLANK and token.kind != "STRING" for token in cell[:-1])
        if index == 0 and numbered and cell[0].kind == "NUMBER" and len(cell[0].text) < 5:
            label, content = [cell[0]._replace(kind="LABEL")], content[1:]
        elif is_blank:
            is_empty = register in vocabulary.strings and register not in registers and bool(registers)
            empty = cell[0]._replace(kind="STRING", text="", start=min(cell[0].start, cell[0].end - 1))
            content = [empty, cell[-1]] if is_empty else content[-1:]
        place = content[0].start
        named = [token._replace(start=place, end=place) for token in heading]
        if _is_condition(heading):
            is_answer = content[0].text in ("yes", "no", "true", "false", "✓", "✗")
            content = [*(token._replace(end=content[0].end) for token in named if is_answer), *content]
        elif heading and content[0].kind in STARTS_OPERAND | {"MINUS"} and not _stands_alone(content):
            if register and register not in registers:
                named[0] = named[0]._replace(text=register)
            content = [*named, Token("RELATION", "=", place, place), *content]
        if register and register not in registers and len(content) > 1:
            registers[register] = content
        else:
            others += content
    state = [token for content in registers.values() for token in content]
    return [*label, row[0][-1]._replace(end=row[0][0].start, start=row[0][0].start), *state, *others, _line_end(row)]


def _stands_alone(content: _Cell) -> bool:
    """A state, or a value with its own name, owes nothing to its column's heading."""
    if content[0].kind == "OPEN" and any(token.kind == "COMMA" for token in content):
        return True
    return content[0].kind == "NAME" and (content[1].kind == "RELATION" or content[0].text == RESULT)

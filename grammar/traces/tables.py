"""Rewrites the tables of a trace as lines: a row's state first, then `heading = cell` for each other column."""

from itertools import groupby

from .nodes import ENTRY, RESULT, Token, Vocabulary, word_set
from .phrases import with_symbols
from .wording import OPERATORS, STARTS_OPERAND

_Cell = list[Token]
_Row = list[_Cell]

_NUMBERING = word_set("step call n no i k iteration index level depth entry row state round")
_MATHEMATICS = STARTS_OPERAND | OPERATORS | {"CLOSE", "END_FLOOR"}
_RULING = frozenset(("PLUS", "MINUS", "COLON", "PIPE", "ARROW"))
_BLANK = frozenset(("-", ";", "n", "a", "/", "none", "blank", "(", ")", ":"))


def untabled(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The tokens with no table left, and with symbols for words."""
    lines: list[list[Token]] = [[]]
    for token in tokens:
        lines[-1].append(token)
        if token.kind == "NEWLINE":
            lines.append([])
    done: list[Token] = []
    for is_table, block in groupby(_with_pipes(lines, vocabulary), key=_is_row):
        if is_table:
            done += _table([_cells(line) for line in block], vocabulary)
        else:
            done += with_symbols([token for line in block for token in line], vocabulary)
    return done


def _is_row(line: list[Token]) -> bool:
    return any(token.kind == "PIPE" for token in line)


def _with_pipes(lines: list[list[Token]], vocabulary: Vocabulary) -> list[list[Token]]:
    """Gives pipes to a table that only spaces or commas lay out, and drops the ruled lines within any table."""
    done: list[list[Token]] = []
    width = 0
    for line in lines:
        cells = [token for token in line if token.kind not in ("NEWLINE", "COMMA")]
        kinds = {token.kind for token in cells}
        is_ruled = bool(line and done) and kinds <= _RULING and _is_row(done[-1])
        if is_ruled and (cells or line[0].start > done[-1][-1].end + 2):  # A blank line is no ruled one.
            continue
        if kinds <= {"NAME", "WORD"} and len(cells) <= len(vocabulary.variables) + 2 and _heads(cells, vocabulary):
            width = len(cells)
        elif not (kinds <= {"NUMBER", "STRING", "LABEL", "MINUS"} and width - 1 <= len(cells) <= width and cells):
            width = 0
        if width:
            line = [each for cell in cells for each in (cell._replace(kind="PIPE"), cell)]
            line += [cells[-1]._replace(kind="PIPE", start=cells[-1].end)] * (width - len(cells) + 1)
            line.append(cells[-1]._replace(kind="NEWLINE", text="\n", start=cells[-1].end))
        done.append(line)
    return done


def _heads(cells: list[Token], vocabulary: Vocabulary) -> bool:
    names = {token.text for token in cells if token.kind == "NAME"}
    return names >= set(vocabulary.registers) and all(each.kind == "NAME" or each.text in _NUMBERING for each in cells)


def _cells(line: list[Token]) -> _Row:
    """Each cell ends with a token for its edge, so that even an empty one has a place."""
    cells: _Row = [[]]
    for token in line:
        if token.kind in ("PIPE", "NEWLINE"):
            cells[-1].append(token._replace(kind="BREAK", text="|", end=token.start))
            cells.append([])
        else:
            cells[-1].append(token)
    if cells[-1]:
        cells[-1].append(line[-1]._replace(kind="BREAK", text="|", start=line[-1].end))
    return [cell for cell in cells if cell]


def _table(rows: list[_Row], vocabulary: Vocabulary) -> list[Token]:
    # Each row may open with a bar or not.
    width = max((len(row) for row in rows if len(row[0]) > 1), default=0)
    rows = [row[1:] if len(row[0]) == 1 and len(row) > width else row for row in rows]
    rows = [row for row in rows if row]
    names = {name for row in rows if (name := _register(_heading(row[0], vocabulary), vocabulary))}
    if names == set(vocabulary.registers) and len(names) > 1 and len({len(row) for row in rows}) == 1:
        # The registers run down the side.
        rows = [list(column) for column in zip(*rows, strict=True) if any(len(cell) > 1 for cell in column)]
    if not rows or not _is_header(rows[0]):
        return [token for row in rows for token in _plain_row(row, vocabulary)]
    headings = [_heading(cell, vocabulary) for cell in rows[0]]
    numbered = len(rows[0][0]) == 1 or (any(token.text in _NUMBERING for token in rows[0][0]) and not headings[0])
    done = _plain_row(rows[0], vocabulary)
    for row in rows[1:]:
        done += _row(row, headings, vocabulary, numbered=numbered)
    return done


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


def _plain_row(row: _Row, vocabulary: Vocabulary) -> list[Token]:
    tokens: list[Token] = []
    for cell, following in zip(row, [*row[1:], row[-1][-1:]], strict=True):
        tokens += cell[:-1]
        if len(cell) > 1 and not {"RELATION", *OPERATORS} & {cell[-2].kind, following[0].kind}:
            tokens.append(cell[-1]._replace(kind="COMMA", text=","))
    return with_symbols([*tokens, row[-1][-1]._replace(kind="NEWLINE", text="\n")], vocabulary)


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
    return [
        *label,
        row[0][-1]._replace(end=row[0][0].start, start=row[0][0].start),
        *state,
        *others,
        row[-1][-1]._replace(kind="NEWLINE", text="\n"),
    ]


def _stands_alone(content: _Cell) -> bool:
    """A state, or a value with its own name, owes nothing to its column's heading."""
    if content[0].kind == "OPEN" and any(token.kind == "COMMA" for token in content):
        return True
    return content[0].kind == "NAME" and (content[1].kind == "RELATION" or content[0].text == RESULT)

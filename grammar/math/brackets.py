"""Brackets in the exact tasks: sparse vectors, matrices in plain text, and the numbers that label equations."""

import re

from ..tokens.lexer import lex
from ..tokens.pieces import INFIX, OPENERS, Piece
from ..tokens.stream import NAMES, Stream

_TAG = re.compile(r"\((?:[0-9]{1,2}[a-c]?|[A-E*]|i{1,3}|iv|I{1,3}|IV)['′]?\)")
_CITES = frozenset({"equation", "equations", "eq", "from", "into", "in", "and", "to", "of", "with", "by", "satisfy"})
_ENTRY = r"(?:[-−]?[0-9]++(?:[./][0-9]++)?|\b[ijk]\b)"
_CELLS = rf" *+{_ENTRY}(?:(?: ++(?:[|:] *+)?|\| *+){_ENTRY})++ *+"
_ROWS = {"[": re.compile(rf"\[{_CELLS}\]"), "|": re.compile(rf"\|{_CELLS}\|")}
_NEXT_ROW = re.compile(r"[^\n]{0,200}\n[ \t]*+(?:[A-Za-z]{1,3} ?= *+)?")
_CALCULATION = re.compile(r"\((?:[^()=<>:A-Za-z\n]|\\[a-z]+|\b[A-Za-z](?![A-Za-z])|\([^()=\n]{1,60}\)){1,2000}+\)")
_POINT = re.compile(r"[ABCq]|[PV]_[0-9]+")
_ANGLED = re.compile(r"<[-−0-9][^<>\n=]{0,300}?,[^<>\n=]{1,300}?[0-9)]>")


def entries(stream: Stream, piece: Piece) -> list[Piece] | None:
    """A number within brackets may be an index, as in `{12: 4}`, or several entries, as in `(2,100)`."""
    before, after, opening = stream.before, stream.after, "".join(stream.brackets[-1:])
    if opening == "{" and before.kind in ("OPEN", "COMMA"):
        if piece.kind == "CLOCK":
            return _split(piece, ":", "KEY")
        if after.kind == "COLON":
            stream.index += 1
            return [piece, after.as_kind("KEY")]
    is_entry = opening in ("(", "[", "⟨") and "PLUS" not in (before.kind, after.kind) and stream.dialect.vectors
    return _split(piece, ",", "COMMA") if is_entry and re.fullmatch("[0-9]+(?:,[0-9]+)+", piece.text) else None


def _split(piece: Piece, mark: str, kind: str) -> list[Piece]:
    parts = [(part[0], piece.start + part.start()) for part in re.finditer(f"[0-9]+|{mark}", piece.text)]
    return [
        Piece(
            kind if text == mark else "NUMBER", text, at, at + len(text), piece.math, piece.spaced and at == piece.start
        )
        for text, at in parts
    ]


def plain_vector(stream: Stream, piece: Piece) -> list[Piece] | None:
    """`<1, 2>`, or rows such as `[ 1  2 | 3 ]` one below the other. Between bars, the rows are a determinant."""
    text = stream.text
    if angled := _ANGLED.match(text, piece.start):
        closing = stream.pieces[stream.index + stream.count_before(angled.end()) - 1]
        closing.kind, closing.text = "CLOSE", "⟩"
        return [piece.as_kind("OPEN", "⟨")]
    pattern, rows = _ROWS.get(piece.text), []
    row = pattern.match(text, piece.start) if pattern and not piece.math else None
    while row and pattern:
        rows.append(row)
        line = _NEXT_ROW.match(text, row.end())
        row = pattern.match(text, line.end()) if line and "=" not in line[0].partition("\n")[2] else None
    if len(rows) < (2 if piece.text == "|" else 1):
        return None
    pieces = [Piece("BEGIN_MATRIX", "vmatrix" if piece.text == "|" else "matrix", piece.start, piece.end)]
    for row in rows:
        stream.taken[row.start()] = row.end()
        for entry in re.compile(_ENTRY).finditer(text, *row.span()):
            pieces += [*lex(text, *entry.span(), math=True), Piece("NEXT_CELL", "", entry.end(), entry.end())]
        pieces[-1] = Piece("NEXT_ROW", "", row.end() - 1, row.end())
    pieces[-1].kind = "END_MATRIX"
    stream.index += stream.count_before(rows[0].end())
    return pieces


def _after_an_operand(stream: Stream, piece: Piece) -> list[Piece] | None:
    """`A (1, 2)` gives a point. `t (1, 2)` and `3 (B - A)` are products, whatever space stands in them."""
    before, earlier = stream.before, stream.done[-2]
    inside = _CALCULATION.match(stream.text, piece.start)
    if inside is None or before.kind not in (*NAMES, "NUMBER", "CLOSE", "FUNCTION") or before.math != piece.math:
        return None
    is_tuple = "," in inside[0] and not re.search(r"[A-Za-z]", re.sub(r"\\[a-z]+", "", inside[0]))
    following = stream.pieces[stream.index + stream.count_before(inside.end())]
    if is_tuple and _POINT.fullmatch(before.text) and earlier.kind not in INFIX and following.kind not in INFIX:
        before.kind = "NAME"
        return [Piece("RELATION", "=", piece.start, piece.start, piece.math), piece]
    is_scaled = earlier.kind in INFIX or following.kind in INFIX
    has_points = re.search("[A-Zq]", inside[0]) and not _TAG.match(inside[0])
    is_set_off = stream.text[max(0, piece.start - 2) : piece.start].isspace()
    if is_scaled and not is_set_off and (is_tuple or has_points or (before.text == "t" and earlier.kind == "RELATION")):
        piece.spaced = False
        return [piece]
    return None


def bracket(stream: Stream, piece: Piece) -> list[Piece] | None:
    """`(B - A)[5]` is a component. The `(2)` beside an equation, or in "from (2)", is its label."""
    before, (inside, closing) = stream.before, stream.ahead(2)
    if piece.text == "[" and before.text == ")" and not piece.spaced and closing.text == "]":
        stream.index += 2
        inside.end = closing.end
        return [piece.as_kind("UNDERSCORE"), inside]
    if stream.dialect.vectors and (joined := _after_an_operand(stream, piece)):
        return joined
    tag = _TAG.match(stream.text, piece.start)
    if tag is None or before.kind in INFIX | OPENERS or not piece.spaced:
        return None
    count = stream.count_before(tag.end())
    following = stream.pieces[stream.index + count]
    opens_line = before.kind in ("NEWLINE", "STOP") and following.spaced and tag[0][1].isalpha()
    closes_line = following.kind in ("NEWLINE", "STOP", "PERIOD", "COMMA", "COLON") and before.kind not in NAMES
    stands_apart = stream.text[max(0, piece.start - 2) : piece.start].isspace() or before.kind == "ELLIPSIS"
    is_factor = following.kind == "OPEN" and not following.spaced
    is_operand = is_factor or (following.kind in INFIX - {"RELATION"} and before.kind != "WORD")
    if not opens_line and (is_operand or not (before.text.lower() in _CITES or closes_line or stands_apart)):
        return None
    stream.index += count
    if before.kind == "ELLIPSIS":
        stream.done.pop()
    return [Piece("STOP", "", piece.start, piece.start)]

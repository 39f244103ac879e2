"""Reads numbers that are stacked for adding, in plain text, a LaTeX array or a table, with their row of carries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

_LINE = re.compile(
    r"\\hline|(?:[^\\\n]++|\\(?!\\|hline|begin|end\{).?)++|\\(?:begin|end)\{\w*\}(?:\{(?:[^{}]|\{[^{}]*+\}){0,400}+\})?"
)
_RULE = re.compile(r"\\hline|[ \t\u200b]*+[+=]?[ \t]*+(?:[-_─—–‾=━]++[ \t]*+)++[\u200b\r]*+")
_TABLE_RULE = re.compile(r"[-|: ]++")
_PHANTOM = re.compile(r"\\h?phantom\{([^{}]*+)\}")
_OVERSET = re.compile(
    r"\\(?:overset|stackrel)\{(?:\\\w+ ?|\{\w+\}|[{ ])*+([0-9])\}++|(?:\{\}\^\{?([0-9])\}?|¹)(?=[0-9])"
)
_LAYOUT = re.compile(r"\\(?:(?:text)?color|hspace)\{[^{}]*+\}|\\[a-zA-Z]++|\\[,;:!\[\]]|\{,\}|[{}$*`\u200b\r^]")
_ROW = re.compile(
    r"(?P<label>[ \t]*+[A-Za-z][A-Za-z ()]{0,30}+(?:[12]?:|(?<=  )|(?<=[yse] )))?[ \t]*+(?P<sign>[+=]?)"
    r"(?P<digits>[ \t_?.…]*+[0-9][0-9, \t]*+)(?P<after>\+?)[ \t]*+"
    r"(?:(?:\(|←|<-) *(?P<terms>[0-9][0-9,]*+(?: *\+ *[0-9][0-9,]*+)++) *\)? *"
    r"|(?P<remark>(?:[(←]|<-|#|[Cc]arr)[^0-9]*+))?"
)
_GOES_ON = re.compile(r"\s{0,40}=")
_SMALL = str.maketrans("⁰¹₀₁", "0101")


@dataclass(frozen=True, slots=True)
class Row:
    digits: str
    columns: tuple[int, ...]
    """Where each digit stands, from left to right, in units that are the same for the whole stack."""
    start: int
    end: int
    sign: str = ""
    is_carries: bool = False
    """Its label says so."""
    raised: tuple[tuple[int, str], ...] = ()
    """The carries that are set over its digits, each with its place."""
    terms: tuple[str, ...] = ()
    """What a remark beside it says that it is the sum of."""

    @property
    def numeral(self) -> str:
        return self.digits.lstrip("0") or "0"


@dataclass(frozen=True, slots=True)
class Stack:
    groups: tuple[tuple[Row, ...], ...]
    """The rows between one rule and the next."""
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class _Rule:
    start: int
    end: int


def find_stacks(text: str) -> Iterator[Stack]:
    for is_part, lines in groupby(_lines(text), key=lambda line: line is not None):
        block = [line for line in lines if line] if is_part else []
        groups: list[list[Row]] = [[]]
        for line in block:
            if isinstance(line, _Rule) or line.sign == "=":
                groups.append([])
            if isinstance(line, Row):
                groups[-1].append(line)
        filled = tuple(tuple(group) for group in groups if group)
        if filled and len(filled[0]) > 1 and not _GOES_ON.match(text, block[-1].end):
            yield Stack(filled, block[0].start, block[-1].end)


def _lines(text: str) -> Iterator[Row | _Rule | None]:
    position, in_array = 0, False
    for line in _LINE.finditer(text):
        written = line[0]
        if not in_array and text.count("\n", position, line.start()) > 1:
            yield None
        position = line.end()
        if written.startswith(("\\begin", "\\end")):
            in_array = written.startswith("\\begin")
            yield None
        elif _RULE.fullmatch(written):
            yield _Rule(*line.span())
        elif not in_array and re.match(r"\s*(?:```|\$\$|\\\])", written):
            yield None
        elif not _TABLE_RULE.fullmatch(written) and _LAYOUT.sub("", written).strip(" &\t\\"):
            yield _row(written, line.start(), line.end(), in_array=in_array)
            if "\\underline" in written and "+" in written:
                yield _Rule(line.end(), line.end())


def _row(written: str, start: int, end: int, *, in_array: bool) -> Row | None:
    written = written.replace("\0", "?")  # Below, a NUL marks a raised digit.
    marked = (
        _OVERSET.sub(lambda carry: "abcdefghij"[int(carry[1] or carry[2] or 1)] + "\0", written)
        if re.search(r"\\over|\\stack|\^|¹[0-9]", written)
        else written
    )
    plain = _LAYOUT.sub(
        "", _PHANTOM.sub(lambda gap: " " * len(gap[1]), marked.replace("\\ ", "").replace("\\quad", " "))
    )
    raised = tuple(
        (sum(map(str.isdigit, plain[mark.end() :])) - 1, str("abcdefghij".index(mark[1])))
        for mark in re.finditer("(.)\0", plain if plain.count("\0") < 200 else "")
    )
    plain = re.sub(".\0", "", plain).translate(_SMALL)
    if plain.count("|") + plain.count("&") > 1:
        return _row_of_cells(plain, start, end, raised)
    plain = plain.replace("&", "")
    row = _ROW.fullmatch(plain.strip(" ") if in_array and "phantom" not in written else plain)
    if row is None or re.search(r",\s|[0-9]{2} +[0-9]{4}", row["digits"]):
        return None
    shift = len(row.string.rstrip() if "phantom" not in written else row.string) if in_array else 0
    digits = [(at - shift, digit) for at, digit in enumerate(row["digits"], row.start("digits")) if digit.isdigit()]
    label = f"{row['label'] or ''}{row['remark'] or ''}".lower()
    sign = row["sign"] or row["after"] or "=" * bool(re.search("sum|result|total", row["label"] or "", re.IGNORECASE))
    terms = tuple(term.lstrip("0") or "0" for term in re.findall("[0-9]+", (row["terms"] or "").replace(",", "")))
    columns, joined = tuple(at for at, _ in digits), "".join(digit for _, digit in digits)
    return Row(joined, columns, start, end, sign, "carr" in label, raised, terms)


def _row_of_cells(plain: str, start: int, end: int, raised: tuple[tuple[int, str], ...]) -> Row | None:
    """One digit in each cell, after a label that may hold the number itself."""
    cells = [cell.strip() for cell in re.split("[|&]", plain.strip().removeprefix("|").removesuffix("|"))]
    label = "" if re.fullmatch("[0-9]?", cells[0]) else cells[0].lower()
    digits = [(at, cell.lstrip("+ ")) for at, cell in enumerate(cells) if cell.strip("+,-–") and (at or not label)]
    joined = "".join(digit for _, digit in digits)
    if not digits or not re.fullmatch("[0-9]+", joined) or len(joined) != len(digits):
        return None
    if re.search("[0-9]{2}", label) and re.sub("[^0-9]", "", label) != joined.lstrip("0"):
        return None
    sign = "=" if re.search("=|sum|result|total|answer", label) else "+" * ("+" in plain)
    return Row(joined, tuple(at for at, _ in digits), start, end, sign, "carr" in label, raised)

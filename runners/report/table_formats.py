"""A table as Markdown, CSV and LaTeX. In each, a label stays text."""

import csv
import io
import re
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import groupby

from tabulate import tabulate

from ..files.spreadsheet import inert
from .elements import Cell, Range, Table
from .rates import Rate

_ROWS_ON_A_PAGE = 24
_PACKAGES = r"\usepackage{booktabs,graphicx}"
# An underscore inside a word is no emphasis, and task names are full of them.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After the \\ that ends a row, a bracket or a star would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\texttt{\char34}", "–": "--"}
)


def plain(cell: Cell) -> str:
    """Without a rate's interval."""
    match cell:
        case Range():
            return "–".join(dict.fromkeys((str(cell.least), str(cell.most))))
        case int():
            return f"{cell:,}"
    return "n/a" if cell is None else str(cell)


def interval(rate: Rate) -> str:
    return f"{100 * rate.low:.1f}–{100 * rate.high:.1f}"


def markdown(table: Table) -> str:
    def shown(cell: Cell) -> str:
        text = _markdown_text(plain(cell))
        return f"{text} ({interval(cell)})" if isinstance(cell, Rate) else text

    body = tabulate(
        [[shown(cell) for cell in row.cells.values()] for row in table.rows],
        list(map(_markdown_text, table.columns)),
        tablefmt="pipe",
        disable_numparse=True,
        colalign=["left" if table.is_text(column) else "right" for column in table.columns],
    )
    return f"{_markdown_text(table.caption)}\n\n{body}\n"


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text)


def comma_separated(table: Table) -> str:
    """A rate takes five columns: itself, the ends of its interval, its count, and what that is out of."""
    rows = [{column: dict(_csv_fields(column, cell)) for column, cell in row.cells.items()} for row in table.rows]
    names = [name for column in table.columns for name in max((row[column] for row in rows), key=len) or [column]]
    text = io.StringIO()
    writer = csv.DictWriter(text, names, lineterminator="\n")
    writer.writerow({name: inert(name) for name in names})
    writer.writerows({name: value for fields in row.values() for name, value in fields.items()} for row in rows)
    return text.getvalue()


def _csv_fields(column: str, cell: Cell) -> Iterator[tuple[str, str | int]]:
    match cell:
        case Rate():
            shares = {column: cell.share, f"{column} low": cell.low, f"{column} high": cell.high}
            yield from ((name, f"{100 * share:.4f}") for name, share in shares.items())
            yield from ((f"{column} count", cell.count), (f"{column} of", cell.total))
        case Range():
            ends = {f"{column} from": cell.least, f"{column} to": cell.most}
            yield from ((name, f"{100 * rate.share:.4f}") for name, rate in ends.items())
        case int():
            yield column, cell
        case Decimal():
            yield column, str(cell)
        case str():
            yield column, inert(cell)


def latex(table: Table) -> str:
    """A float, or several if the rows would overrun a page."""
    heading = table.heading
    columns = [column for column in table.columns if column != heading]
    sides = ["l" if table.is_text(column) else "r" for column in columns]
    titles = (r"\\".join(map(_latex_text, textwrap.wrap(column, 12, break_long_words=False))) for column in columns)
    header = " & ".join(rf"\shortstack[{side}]{{{title}\strut}}" for side, title in zip(sides, titles, strict=True))
    lines = [f"% Needs {_PACKAGES}"]
    for start in range(0, len(table.rows), _ROWS_ON_A_PAGE):
        caption = "Continued." if start else _latex_text(table.caption)
        lines += [
            r"\begin{table}[htbp]",
            rf"\caption{{{caption}}}" + ("" if start else rf"\label{{tab:{table.name}}}"),
            r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            r"\def\rate#1#2{\begin{tabular}[t]{@{}r@{}}#1\\[-3pt]\tiny#2\end{tabular}}% As {#1}, it drops intervals.",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(sides)}}}",
            rf"\toprule {header} \\",
        ]
        for label, rows in groupby(
            table.rows[start : start + _ROWS_ON_A_PAGE], lambda row: row.cells.get(heading or "")
        ):
            title = rf"\multicolumn{{{len(columns)}}}{{l}}{{\bfseries {_latex_cell(label or '')}}} \\"
            lines += [r"\midrule", *([title] if label else [])]
            lines += (" & ".join(_latex_cell(row.cells[column]) for column in columns) + r" \\" for row in rows)
        lines += [r"\bottomrule", r"\end{tabular}}", r"\end{table}"]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: Cell) -> str:
    text = _latex_text(plain(cell))
    return rf"\rate{{{text}}}{{{_latex_text(interval(cell))}}}" if isinstance(cell, Rate) else text


def _latex_text(text: str) -> str:
    return "-{}".join(part.translate(_LATEX_ESCAPES) for part in re.split("-(?=-)", text))


def latex_document(tables: Sequence[Table]) -> str:
    opening = (r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}", _PACKAGES, r"\begin{document}")
    return "\n".join((*opening, *(latex(table) + r"\clearpage" for table in tables), r"\end{document}", ""))


FORMATS: Mapping[str, Callable[[Table], str]] = {".md": markdown, ".csv": comma_separated, ".tex": latex}

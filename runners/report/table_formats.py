"""A table as Markdown, CSV and LaTeX. In each, a label stays text."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from tabulate import tabulate

from ..spreadsheet import inert
from .exhibits import Cell, Range, Table
from .rates import Rate, percent

_ROWS_ON_A_PAGE = 36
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
        case Rate():
            return percent(cell.share)
        case Range():
            return "–".join(dict.fromkeys((percent(cell.least), percent(cell.most))))
        case int():
            return f"{cell:,}"
    return "n/a" if cell is None else cell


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
            yield from ((f"{column} from", f"{100 * cell.least:.4f}"), (f"{column} to", f"{100 * cell.most:.4f}"))
        case int():
            yield column, cell
        case str():
            yield column, inert(cell)


def latex(table: Table) -> str:
    """A float, or several if the rows would overrun a page."""
    alignment = "".join("l" if table.is_text(column) else "r" for column in table.columns)
    lines = [f"% Needs {_PACKAGES}"]
    for start in range(0, len(table.rows), _ROWS_ON_A_PAGE):
        caption = "Continued." if start else _latex_text(table.caption)
        lines += [
            r"\begin{table}[htbp]",
            r"\centering\small\renewcommand{\arraystretch}{1.25}",
            rf"\caption{{{caption}}}" + ("" if start else rf"\label{{tab:{table.name}}}"),
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            _latex_row(table.columns),
            r"\midrule",
            *(_latex_row(list(row.cells.values())) for row in table.rows[start : start + _ROWS_ON_A_PAGE]),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def _latex_row(cells: Sequence[Cell]) -> str:
    def shown(cell: Cell) -> str:
        text = _latex_text(plain(cell))
        if not isinstance(cell, Rate):
            return text
        return f"{text}$^{{+{100 * (cell.high - cell.share):.1f}}}_{{-{100 * (cell.share - cell.low):.1f}}}$"

    return " & ".join(map(shown, cells)) + r" \\"


def _latex_text(text: str) -> str:
    return text.replace("--", "-\0-").translate(_LATEX_ESCAPES).replace("\0", "{}")


def latex_document(tables: Sequence[Table]) -> str:
    opening = (r"\documentclass{article}", r"\usepackage[margin=2cm]{geometry}", _PACKAGES, r"\begin{document}")
    return "\n".join((*opening, *(latex(table) + r"\clearpage" for table in tables), r"\end{document}", ""))


FORMATS: Mapping[str, Callable[[Table], str]] = {".md": markdown, ".csv": comma_separated, ".tex": latex}

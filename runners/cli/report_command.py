"""`quus report`: its arguments."""

import argparse

from .arguments import Commands, add_output
from .input_arguments import add_grouping, add_reading_arguments, reading_options


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "report",
        help="write one offline page of tables, figures and every response",
        description="Write one offline page: EM and its parts with 95% intervals, curves by size, the kinds of error, "
        "and every response with its steps explained. Takes audits or responses. With --field, --problems, "
        "--thinking, --strict or --tolerance, stored audits are made afresh.",
        epilog="Example: quus report audits.jsonl -o report.html --files paper/",
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="AUDITS", help="in any format that quus audit reads; - is standard input")
    add_output(
        parser,
        "by its ending: .html for the page, .md or .tex for every table, .csv for the table of EM, .pdf for every "
        "figure, .svg for the first (default: the tables, on standard output)",
    )
    add(
        "--files",
        dest="folder",
        metavar="FOLDER",
        help="write each table here as Markdown, CSV and LaTeX, and each figure as SVG and PDF",
    )
    help = "only this model, with or without its owner; * stands for any text (repeatable)"
    add("--model", dest="models", action="append", default=[], metavar="NAME", help=help)
    help = "only this task, data set or suite; * stands for any text (repeatable)"
    add("--only-task", dest="only_tasks", action="append", default=[], metavar="NAME", help=help)
    help = "name the tables and figures as the paper does, beside its own figures; takes folders of quus train too"
    add("--paper", action="store_true", help=help)
    add_grouping(parser)
    add_reading_arguments(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..report.outputs import run_report

    options = reading_options(arguments)
    chosen = {name: getattr(arguments, name) for name in ("by", "force", "models", "paper")}
    return run_report(
        arguments.files, options, arguments.output, arguments.folder, tasks=arguments.only_tasks, **chosen
    )

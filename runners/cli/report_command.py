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
    add_grouping(parser)
    add_reading_arguments(parser)
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..report.outputs import run_report

    options = reading_options(arguments)
    return run_report(
        arguments.files, options, arguments.output, arguments.folder, by=arguments.by, force=arguments.force
    )

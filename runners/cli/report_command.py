"""`quus report`: its arguments."""

import argparse

from .arguments import Commands, add_output, field_choice


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "report",
        help="write one offline page of tables, figures and every response",
        description="Write one offline page: EM and its parts with 95% intervals, curves by size, the kinds of error, "
        "and every response with its steps explained. Takes audits or responses.",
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
    add = parser.add_argument_group("as for quus audit; with any of these, stored audits are made afresh").add_argument
    add("--field", action="append", default=[], type=field_choice, metavar="FIELD=NAME", help="read FIELD from NAME")
    add("--thinking", action="store_true", help="audit the model's thinking as well as its reply")
    add("--strict", action="store_true", help="allow no shorthand, and count retracted slips as false")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from ..audit.jobs import Options
    from ..report.outputs import run_report

    options = Options(dict(arguments.field), thinking=arguments.thinking, strict=arguments.strict)
    return run_report(arguments.files, options, arguments.output, arguments.folder, force=arguments.force)

"""`quus export`: audits as training data, or as a table. The formats are imported on use, to keep `--help` quick."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..errors import UsageError
from .arguments import Commands, add_output
from .input_arguments import add_encoding, add_tasks

if TYPE_CHECKING:
    from ...verifier import Audit
    from ..labels.formats import Export, Row

_STEPWISE, _WHOLE, _TABLES = ("trl", "processbench"), ("sft", "preference"), ("csv", "parquet")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\"}
_ERRORS = {
    "false_step": "false and used by the answer",
    "false_side_step": "false in a side check",
    "method": "by an error of method",
    "planted": "planted",
}
_EPILOG = """\
formats:
  trl           prompt, completions and labels, up to the first error
  processbench  problem, steps and label: the first wrong step from 0, or -1
  sft           prompt and completion, of verified responses
  preference    prompt, chosen (verified) and rejected (flawed), by problem
  csv, parquet  every audit as a row, with its labels where it has any

The first four are JSON Lines, or Parquet if FILE ends in .parquet.

Examples:
  quus export audits.jsonl --as trl -o steps.jsonl
  quus generate addition --size 3-9 --planted | quus export --as trl -o s.jsonl"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "export",
        help="write step labels, training data or a table",
        description="Write audits as step labels, training data or a table. A response that cannot\n"
        "be labelled safely is left out and counted.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run_export)
    add, formats = parser.add_argument, (*_STEPWISE, *_WHOLE, *_TABLES)
    add("files", nargs="*", metavar="AUDITS", help="audits, or responses to audit on the way; - is standard input")
    add("--as", dest="format", required=True, type=str.lower, choices=formats, metavar="FORMAT", help="see below")
    add_output(parser, "write here, not to standard output; .gz compresses", metavar="FILE", default="-")
    add_encoding(parser)
    add_tasks(parser)
    add_separator(parser)
    add("--lenient", action="store_true", help="take true steps as right without a reference; more labels, more wrong")
    add("--chat", action="store_true", help="sft, preference: write messages, for a model's chat template")


def add_separator(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--step-separator",
        type=_separator,
        metavar="TEXT",
        help=r"cut a response that has no `steps` of its own here, as in '\n\n' (default: as a reader would)",
    )


def _separator(written: str) -> str:
    if not written:
        raise argparse.ArgumentTypeError(r"it is empty; for a blank line, write '\n\n' with the quotes")
    return re.sub(r"\\([nrt\\])", lambda escape: _ESCAPES[escape[1]], written)


def run_export(arguments: argparse.Namespace) -> int:
    from ..audit.jobs import Options, audit_files, input_statuses
    from ..display.reporting import Reporter
    from ..files.reading import STANDARD_STREAM
    from ..files.writing import Write, is_file, open_output
    from ..labels.formats import Export
    from ..labels.writers import write_csv, write_json_lines, write_parquet

    if not arguments.files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(f"name a file, as in: quus export audits.jsonl --as {arguments.format} -o FILE")
    paths = arguments.files or [STANDARD_STREAM]
    output = arguments.output
    _check_options(arguments)
    writers: dict[str, Callable[[Iterable[Row], Write], None]] = {
        "csv": partial(write_csv, is_shown=not is_file(output)),
        "parquet": write_parquet,
        "jsonl": write_json_lines,
    }
    writer = writers[_container(arguments, output)]
    options = Options({}, encodings=dict(arguments.encoding))
    export = Export(arguments.step_separator, arguments.lenient, arguments.chat)
    with (
        open_output(output, input_statuses(paths, options), force=arguments.force) as write,
        Reporter(progress=True) as reporter,
    ):
        audits = audit_files(paths, options, reporter, keep_stored=True)
        writer(export_rows(export, arguments.format, audits), write)
        if not export.counts["responses"]:
            # Leaving by an exception keeps an earlier output file.
            raise UsageError("nothing was exported")
    _summarise(export, arguments.format, "standard output" if output == STANDARD_STREAM else output)
    return 2 if reporter.failed else 0


def _check_options(arguments: argparse.Namespace) -> None:
    if arguments.chat and arguments.format not in _WHOLE:
        raise UsageError(f"--chat is for {' and '.join(_WHOLE)}; {arguments.format} has no conversational form")
    if arguments.step_separator and arguments.format in _WHOLE:
        raise UsageError(f"{arguments.format} keeps each response whole, so it has no --step-separator")


def _container(arguments: argparse.Namespace, output: str) -> str:
    from ..extras import require
    from ..files.extensions import JSON_LINES, check_extension, compression_of, format_suffix
    from ..files.reading import STANDARD_STREAM

    suffix = format_suffix(output).removeprefix(".")
    container = arguments.format if arguments.format in _TABLES else "parquet" if suffix == "parquet" else "jsonl"
    written = {"jsonl": "JSON Lines", "csv": "CSV", "parquet": "Parquet"}[container]
    fitting = JSON_LINES if container == "jsonl" else (f".{container}",)
    check_extension(output, f"--as {arguments.format} is written as {written}", *fitting)
    if container == "parquet":
        require("parquet", "Parquet")
        if packed := compression_of(output):
            raise UsageError(f"Parquet is compressed already, and its readers do not take {packed}; leave that off")
        if output == STANDARD_STREAM and sys.stdout.isatty():
            raise UsageError("Parquet is not text; name a file with -o audits.parquet")
    return str(container)


def export_rows(export: "Export", name: str, audits: Iterable["Audit"]) -> Iterator["Row"]:
    from ..labels import formats
    from ..labels.preferences import preference_rows

    makers = {"trl": formats.trl_row, "processbench": formats.processbench_row, "sft": formats.sft_row}
    is_paired = name == "preference"
    for row in (
        preference_rows(export, audits) if is_paired else export.rows(makers.get(name, formats.table_row), audits)
    ):
        export.counts["rows"] += 1
        yield row


def _summarise(export: "Export", name: str, destination: str) -> None:
    from ..display.terminal import visible
    from ..labels.reasons import counted, listed

    counts, left_out = export.counts, export.left_out
    rows = counted(counts["rows"], "pair" if name == "preference" else "row")
    lines = [f"Wrote {rows} to {destination}, from {counted(counts['responses'], 'response')}."]
    if counts["steps"]:
        kinds = f"{counts['with no error']:,} with no error and {counts['with an error']:,} with a first error"
        lines.append(f"Labelled {kinds}; {counted(counts['steps'], 'step')} in all.")
    if errors := [f"{counts[kind]:,} {words}" for kind, words in _ERRORS.items() if counts[kind]]:
        lines.append(f"Negatives: {', '.join(errors)}.")
    lines += listed(left_out)
    if not export.lenient and 10 * (left_out["no_reference"] + left_out["no_gold"]) > counts["responses"]:
        lines.append(
            "A worked solution as `answer` is a reference. --lenient does without one, and is wrong more often."
        )
    if thinking := counts["unaudited thinking"]:
        lines.append(
            f"Unaudited thinking was left out of {counted(thinking, 'response')}; `quus audit --thinking` audits it."
        )
    print("\n".join(map(visible, lines)), file=sys.stderr)

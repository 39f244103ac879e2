"""The command line: its arguments, and how a command ends. Commands are imported on use, to keep `--help` quick."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from ..audit.garbage import collect_garbage_rarely
from ..audit.metrics import add_metric_argument, share
from ..errors import UsageError
from . import (
    diff_command,
    export_command,
    generate_command,
    hunt_command,
    judge_command,
    probe_command,
    report_command,
    run_command,
    train_command,
)
from .arguments import MOST_JOBS, add_output, positive
from .input_arguments import add_grouping, add_reading_arguments, reading_options

_COMMANDS = (
    generate_command,
    run_command,
    hunt_command,
    report_command,
    export_command,
    judge_command,
    diff_command,
    train_command,
    probe_command,
)
_VERDICTS = ("verified", "consistent", "unverified", "wrong", "invalid")
# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run `quus` with these arguments, and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(argv)
    try:
        with _termination_as_exit():
            return _run(arguments)
    except UsageError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        print("quus: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except MemoryError:
        pass  # Until this clause ends, its traceback holds all that filled the memory.
    except OSError as error:
        # Otherwise the interpreter tries the failed write again as it exits, and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED if isinstance(error, BrokenPipeError) else _fail(str(error))
    return _fail("out of memory; split the input, or use a machine with more")


def _run(arguments: argparse.Namespace) -> int:
    if hasattr(arguments, "run"):
        return int(arguments.run(arguments))
    if not arguments.files and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError(f"name a file, as in: quus {arguments.command} responses.jsonl")
    paths = arguments.files or ["-"]

    options = reading_options(arguments)
    if arguments.command == "audit":
        collect_garbage_rarely()
        from .audit_command import run_audit

        return run_audit(
            paths,
            options,
            arguments.output,
            force=arguments.force,
            by=tuple(arguments.by),
            fail_under=arguments.fail_under,
            metric=arguments.metric,
            jobs=arguments.jobs,
            cluster=arguments.cluster,
        )

    from .show_command import run_show

    return run_show(
        paths,
        options,
        ids=arguments.id,
        verdicts=arguments.verdict,
        reasons=arguments.reason,
        false_step=arguments.false_step,
        disagreements=arguments.disagreements or bool(arguments.score),
        scores=arguments.score,
        limit=arguments.limit,
    )


def _fail(message: str) -> int:
    from ..display.terminal import visible

    print(f"quus: {visible(message)}", file=sys.stderr)
    return 2


@contextmanager
def _termination_as_exit() -> Iterator[None]:
    """Unwind on `kill` or a closed terminal as on Ctrl-C, so that a temporary file is removed."""

    def leave(number: int, frame: object) -> NoReturn:
        raise SystemExit(128 + number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # A signal that the caller ignores, as `nohup` does, stays ignored.
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="quus",
        description="Check a language model's work, not only its answer.",
        epilog="Exit status: 0 done; 1 a gate failed; 2 bad usage or input, after every usable record is audited.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", parser_class=_CommandParser)

    audit = commands.add_parser(
        "audit",
        help="check every step and final answer, and print EM with its split",
        description="Check every step and final answer of each response, and print EM with its split.",
        epilog="Example: quus audit responses.jsonl -o audits.jsonl",
    )
    add_output(
        audit,
        "write the audits here as JSON Lines; .gz, .bz2, .xz and .zst compress, - is standard output. "
        "If the audit is interrupted, the same command goes on where it stopped",
    )
    audit.add_argument(
        "--fail-under", type=share, metavar="RATE", help="exit 1 if any model's rate is under this, as in 80%% or 0.8"
    )
    add_metric_argument(audit)
    add_grouping(audit)
    workers = audit.add_mutually_exclusive_group()
    workers.add_argument("-j", "--jobs", type=_jobs, metavar="N", help="audit in N processes (default: one a core)")
    workers.add_argument(
        "--cluster",
        type=_address,
        metavar="ADDRESS",
        help="audit on the Dask cluster at ADDRESS, as in tcp://HOST:8786",
    )
    _add_input_arguments(audit)

    show = commands.add_parser(
        "show",
        help="print responses with each step marked and each false step explained",
        description="Print responses with each step marked and each false step explained. Takes audits or responses.",
        epilog="Example: quus show audits.jsonl --reason false_step",
    )
    show.add_argument("--id", action="append", default=[], help="only this id (repeatable)")
    show.add_argument(
        "--verdict",
        action="append",
        default=[],
        type=str.lower,
        choices=_VERDICTS,
        metavar="V",
        help=f"only this verdict (repeatable): {', '.join(_VERDICTS)}",
    )
    show.add_argument(
        "--reason",
        action="append",
        default=[],
        type=lambda reason: reason.lower().replace("-", "_").replace(" ", "_"),
        metavar="R",
        help="only this reason (repeatable), such as false_step, undecided, incomplete or wrong_answer",
    )
    show.add_argument(
        "--false-step",
        type=str.lower,
        choices=("used", "unused"),
        help="only with a false step that the answer rests on, or only with false steps in side checks",
    )
    show.add_argument("--disagreements", action="store_true", help="only where a log's own score disagrees with quus")
    show.add_argument(
        "--score", action="append", default=[], metavar="NAME", help="only where this score disagrees (repeatable)"
    )
    show.add_argument("--limit", type=positive, metavar="N", help="stop after N responses")
    _add_input_arguments(show)

    for command in _COMMANDS:
        command.add_command(commands)
    return parser


def _jobs(text: str) -> int:
    if positive(text) > MOST_JOBS:
        raise argparse.ArgumentTypeError(f"{text} is over the limit of {MOST_JOBS}")
    return int(text)


def _address(text: str) -> str:
    """Given no address, Dask would start a cluster of its own."""
    if not text.strip():
        raise argparse.ArgumentTypeError("the address is empty")
    return text.strip()


def _add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="JSON Lines, JSON, CSV, TSV, xlsx or Parquet, another tool's log, or a folder of those; "
        "plain or compressed; - is standard input",
    )
    add_reading_arguments(parser)


class _CommandParser(argparse.ArgumentParser):
    """Takes files on either side of an option, as in `quus audit a.jsonl --strict b.jsonl`."""

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, rest = super().parse_known_args(args, namespace)
        if not hasattr(parsed, "files"):
            return parsed, rest
        unknown = [word for word in rest if word.startswith("-") and word != "-"]
        parsed.files = [*parsed.files, *(word for word in rest if word not in unknown)]
        return parsed, unknown


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *unused: Any, **named: Any) -> None:
        from ...grammar.tokens import lexer
        from ...verifier.records import VERSION

        print(f"quus {VERSION} ({'uncompiled' if lexer.__file__.endswith('.py') else 'compiled'})")
        parser.exit()

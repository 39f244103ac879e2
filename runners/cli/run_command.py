"""`quus run`: ask a model a suite or a file of problems, and audit its responses."""

import argparse
import sys

from ..errors import UsageError
from .arguments import Commands, field_choice, positive
from .generate_command import size_ranges
from .input_arguments import add_encoding, add_tasks
from .model_arguments import ONE_MODEL, add_model_arguments
from .task_arguments import add_presentation

SAMPLING_TEMPERATURE = 0.7

_EPILOG = """\
suites:
  addition     by length: direct, chain of thought and supplied rule
  geometry     500 problems (--part main) and a sweep over dimension (--part sweep)
  composition  by operation count, symbolic and numerical
  abstraction  ASDiv with numbers and with letters; needs --source ASDiv.xml
  transfer     direct, abstraction and transfer, in four conditions
  paper        all five for each --model, then the paper's tables and figures

After an interruption, the same command goes on where it stopped.

Examples:
  quus run addition --model HuggingFaceTB/SmolLM2-135M-Instruct --limit 6 --max-tokens 64 -o trial.jsonl
  quus run problems.jsonl --model Qwen/Qwen3-8B --base-url http://localhost:8000/v1 -o audits.jsonl
  quus run paper --model A --model B --base-url http://localhost:8000/v1 --source ASDiv.xml -o paper
  quus run geometry --print-suite > mine.toml"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "run",
        help="ask a model a suite or a file of problems, and audit its responses",
        description="Ask a model a suite or a file of problems. Each response is audited and saved as it arrives.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("problems", metavar="SUITE|FILE", help="a suite's name, a .toml suite, or a file of problems")
    add("-o", "--output", metavar="OUT", help="the audits, as JSON Lines; for paper, a folder")
    add("--force", action="store_true", help="replace OUT if this command cannot go on with it")
    add("--limit", type=positive, metavar="N", help="only N problems; of a suite, one of each size and style in turn")
    help = f"responses to each problem; with several, the default temperature is {SAMPLING_TEMPERATURE}"
    add("--samples", type=positive, default=1, metavar="K", help=help)
    add(
        "--size",
        action="extend",
        type=size_ranges,
        metavar="N",
        help="ask a task of quus generate, at sizes such as 2-6",
    )
    add_presentation(parser)
    add("--field", action="append", default=[], type=field_choice, metavar="FIELD=NAME", help="as in quus audit")
    add_encoding(parser)
    add_tasks(parser)

    add = parser.add_argument_group("a suite").add_argument
    add("--count", type=positive, metavar="K", help="problems of each size and style, in place of the suite's number")
    help = "only this part (repeatable); for paper, a suite or SUITE/PART"
    add("--part", action="append", default=[], metavar="NAME", help=help)
    help = "ASDiv.xml, or GSM8K's test.jsonl, which is otherwise downloaded; paper takes both"
    add("--source", action="append", default=[], metavar="FILE", help=help)
    add("--print-suite", action="store_true", help="print the suite's file, to copy and edit")

    add = parser.add_argument_group("the paper").add_argument
    help = "a folder of quus train, for Tables 2 to 6 and Figures 1 and 8 (repeatable)"
    add("--training", action="append", default=[], metavar="FOLDER", help=help)
    add("--dry-run", action="store_true", help="say how many requests there are to make, and stop")
    add_model_arguments(parser, several=True)


def _run(arguments: argparse.Namespace) -> int:
    from ..run.run import run
    from ..run.suites import BUILT_IN, load_suite, suite_path

    is_paper = arguments.problems.lower() == "paper"
    if arguments.print_suite:
        if is_paper:
            raise UsageError(f"paper is the five suites together; print one of {', '.join(BUILT_IN)}")
        load_suite(arguments.problems)
        sys.stdout.write(suite_path(arguments.problems).read_text(encoding="utf-8-sig"))
        return 0
    if not arguments.output:
        wanted = "a folder, as in -o paper" if is_paper else "the file for the audits, as in -o audits.jsonl"
        raise UsageError(f"name {wanted}")
    if arguments.temperature is None and arguments.samples > 1:
        arguments.temperature = SAMPLING_TEMPERATURE
    if is_paper and (arguments.size or arguments.presentation):
        raise UsageError(f"--{'size' if arguments.size else 'presentation'} is not for quus run paper")
    if is_paper:
        from ..run.paper import run_paper

        return run_paper(arguments)
    if len(set(arguments.models)) > 1:
        raise UsageError(f"--model: {ONE_MODEL}, or use quus run paper")
    if arguments.training or arguments.dry_run:
        raise UsageError(f"--{'training' if arguments.training else 'dry-run'} is for quus run paper")
    arguments.model = next(iter(arguments.models), None)
    return run(arguments)

"""`quus hunt`: find where a model stops following a rule. The search is imported on use, to keep `--help` quick."""

import argparse

from .arguments import Commands, add_output, positive
from .model_arguments import add_model_arguments
from .task_arguments import TASK_TABLE, add_presentation, add_task_options, task_name

_EPILOG = f"""\
{TASK_TABLE}

Examples:
  quus hunt addition --style rule --model HuggingFaceTB/SmolLM2-360M-Instruct -o hunt.jsonl
  quus hunt recursion --rule quus --model Qwen/Qwen3-8B --base-url http://localhost:8000/v1 --require-size 6"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "hunt",
        help="find the smallest problem that a model fails, and the rule that it follows instead",
        description="Grow a task's size until the model fails, and shrink to a smallest failing\n"
        "problem. Report the largest size that passed, with a confidence bound.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("task", type=task_name, metavar="TASK", help="see below")
    add("--style", type=lambda style: style.lower().replace("_", "-"), help="the prompt's style")
    add_presentation(parser)
    add("--metric", type=str.lower, help="what passes: verified (the default), or em (the default for direct)")
    add("--budget", type=positive, default=300, metavar="N", help="calls of the model, at most (default: 300)")
    add("--min-size", type=positive, metavar="N", help="default: the task's smallest")
    add("--max-size", type=positive, metavar="N", help="default: 1,000")
    add("--confidence", type=float, default=0.95, metavar="P", help="of the bound (default: 0.95)")
    add("--require-size", type=positive, metavar="N", help="exit 1 unless the largest size passed is N or more")
    add_output(parser, "write every audit here as JSON Lines; .gz compresses")
    add_task_options(parser)
    add_model_arguments(parser)


def _run(arguments: argparse.Namespace) -> int:
    from ..hunting.command import run

    return run(arguments)

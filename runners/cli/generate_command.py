"""`quus generate`: write problems as input records. The generators are imported on use, to keep `--help` quick."""

import argparse
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

from ..errors import UsageError
from . import generate_evaluations
from .arguments import Commands, add_output
from .input_arguments import add_encoding
from .task_arguments import (
    TASK_OPTIONS,
    TASK_TABLE,
    add_presentation,
    add_task_options,
    refusal,
    task_name,
    task_options,
    words,
)

_SIZES = re.compile(r"([0-9]{1,18})(?:(?:-|\.\.)([0-9]{1,18}))?")
_EVALUATION_OPTIONS = ("source", "condition", "stage", "pairs", "replies", "shots")
_COUNT = 10
_EPILOG = f"""\
{TASK_TABLE}
  abstraction              original and abstracted (both by default)
  transfer     digits      bound, analogy (for the prompts made with --replies)

Examples:
  quus generate addition --size 2-10 --count 100 --style cot,rule -o sums.jsonl
  quus generate convex_hull --size 3 --count 4 --worked | quus show
  quus generate composition --size 2-8 --planted | quus export --as trl
  quus generate abstraction --source ASDiv.xml -o asdiv.jsonl
  quus generate transfer --condition scaled -o first.jsonl
  quus generate transfer --condition scaled --replies answered.jsonl -o third.jsonl"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "generate",
        help="write problems of any size, with their prompts and answers",
        description="Write problems as JSON Lines. The same arguments give the same records on every\nmachine.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=run_generate)
    parser.add_argument("task", type=task_name, metavar="TASK", help="see below")
    add = parser.add_argument
    add("--size", action="extend", type=size_ranges, metavar="N", help="such as 5, 3,5,8, 2-10 or 2..10")
    add("--count", type=int, metavar="K", help="problems of each size (default: 10; abstraction: 190; transfer: all)")
    add("--seed", type=int, default=0, metavar="S", help="another seed gives other problems (default: 0)")
    add("--style", action="extend", type=words, help="the prompt's style; a list gives each problem in each")
    add_presentation(parser)
    add("--worked", action="store_true", help="add a reference derivation as `response`")
    add("--planted", action="store_true", help="write each derivation twice: clean, and with a planted error")
    add("--notation", type=str.lower, help="of derivations: plain (the default), unicode, latex, table or json")
    add_output(parser, "write here, not to standard output; .gz compresses", metavar="FILE", default="-")

    add_encoding(parser)
    add_task_options(parser)

    add = parser.add_argument_group("options of abstraction and transfer").add_argument
    listed: dict[str, Any] = {"action": "extend", "type": words}
    add("--source", metavar="FILE", help="ASDiv.xml, or GSM8K's test.jsonl, which is otherwise downloaded")
    add("--shots", **listed, metavar="N", help="abstraction: solved examples in the prompt, up to 5 (default: 0,5)")
    add("--condition", **listed, metavar="NAME", help="transfer: baseline, scaled, perturbed, extended, or a list")
    add("--pairs", type=str.lower, help="transfer: all (the default), gsm8k, or own, which needs no download")
    add("--replies", action="append", metavar="FILE", help="transfer: responses or audits of the abstraction stage")
    add("--stage", **listed, help="transfer: direct,abstraction (the default); with --replies, transfer or control")


def size_ranges(text: str) -> list[range]:
    ranges = []
    for part in text.replace(" ", "").replace("_", "").split(","):
        if not (written := _SIZES.fullmatch(part)):
            raise argparse.ArgumentTypeError(f"{text!r} is not a size, a list or a range, such as 5, 3,5,8 or 2-10")
        if len(part) > 1 and part.startswith("0"):
            raise argparse.ArgumentTypeError(f"{part!r} starts with a zero; commas separate sizes, not thousands")
        low, high = int(written[1]), int(written[2] or written[1])
        if low > high:
            raise argparse.ArgumentTypeError(f"the range {part} is empty; write {high}-{low}")
        ranges.append(range(low, high + 1))
    return ranges


def run_generate(arguments: argparse.Namespace) -> int:
    from ...generators.core.drafts import RequestError
    from ..files.extensions import JSON_LINES, check_extension
    from ..files.reading import STANDARD_STREAM, checked_inputs
    from ..files.writing import open_output

    output = arguments.output
    check_extension(output, "problems are written as JSON Lines", *JSON_LINES)
    if arguments.count is not None and arguments.count < 1:
        raise UsageError(f"--count must be 1 or more, not {arguments.count}")
    if arguments.notation and not (arguments.worked or arguments.planted):
        raise UsageError("--notation is for the derivations of --worked or --planted; add one of those too")
    _check_options(arguments)
    inputs = checked_inputs([arguments.source] if arguments.source else [])
    if arguments.replies:
        from ..audit.jobs import Options, input_statuses

        inputs |= input_statuses(arguments.replies, Options({}, encodings=dict(arguments.encoding)))
    elif arguments.encoding:
        raise UsageError("--encoding is for the files of --replies")
    options, rule_file = task_options(arguments)
    inputs |= rule_file
    written = 0
    try:
        with open_output(output, inputs, force=arguments.force) as write:
            records, is_complete = _records(arguments, options)
            for record in records:
                write(json.dumps(record).encode("ascii") + b"\n")
                written += 1
    except RequestError as error:
        raise refusal(error, rule_file) from error
    if output != STANDARD_STREAM and os.path.isfile(output):
        noun = "derivation" if arguments.planted else "problem"
        print(f"Wrote {written:,} {noun}{'s' * (written != 1)} to {shlex.quote(output)}", file=sys.stderr)
    return 0 if is_complete else 2


def _check_options(arguments: argparse.Namespace) -> None:
    from ...generators.core.drafts import RequestError
    from ...generators.core.registry import load_task

    task, evaluations = arguments.task, generate_evaluations.OPTIONS
    try:
        loaded = None if task in evaluations else load_task(task, others=tuple(evaluations))
    except RequestError as error:
        raise UsageError(str(error)) from error
    # The generators check their own options.
    drawing = () if loaded else (*TASK_OPTIONS, "option", "presentation", "size", "worked", "planted", "notation")
    for name in (*_EVALUATION_OPTIONS, *drawing):
        value = getattr(arguments, name)
        if value is not None and value is not False and name not in evaluations.get(task, ()):
            raise UsageError(f"{task} has no option --{name}")
    if loaded and loaded.smallest == loaded.largest:
        arguments.size = arguments.size or [range(loaded.smallest, loaded.largest + 1)]
    if loaded and not arguments.size:
        raise UsageError(f"{task} needs --size, as in: quus generate {task} --size 3")


def _records(arguments: argparse.Namespace, options: dict[str, Any]) -> tuple[Iterator[dict[str, Any]], bool]:
    """The records, and whether every reply that they are made from could be read."""
    if arguments.task == "abstraction":
        return generate_evaluations.abstraction_records(arguments), True
    if arguments.task == "transfer":
        from ..display.reporting import Reporter

        with Reporter() as reporter:
            records = generate_evaluations.transfer_records(arguments, _distinct(arguments.size or ()), reporter)
        return records, not reporter.failed
    return _drawn(arguments, options), True


def _drawn(arguments: argparse.Namespace, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    from ...generators import generate
    from ...generators.core.registry import check_size, checked_options, checked_presentations, load_task
    from ...generators.derivations.planting import planted_records

    task, styles = load_task(arguments.task), list(dict.fromkeys(arguments.style or [None]))
    notation, presentations = arguments.notation or "plain", checked_presentations(task, arguments.presentation)
    # A mistake at the end of a long request should not wait for all the records before it.
    for style in styles:
        checked_options(task, style, options)
    for sizes in arguments.size:
        check_size(task, sizes[0], options)
        check_size(task, sizes[-1], options)
    for size in _distinct(arguments.size):
        for index in range(arguments.count or _COUNT):
            for style, presentation in product(styles, presentations or [None]):
                asked: dict[str, Any] = {"style": style, "presentation": presentation, **options}
                instance = generate(task, size, seed=arguments.seed, index=index, **asked)
                if arguments.planted:
                    yield from planted_records(instance, notation)
                else:
                    yield instance.to_dict() | ({"response": instance.worked(notation)} if arguments.worked else {})


def _distinct(ranges: Sequence[range]) -> Iterator[int]:
    """A size that is named twice would repeat its ids."""
    fresh = (
        (size for size in sizes if not any(size in each for each in ranges[:at])) for at, sizes in enumerate(ranges)
    )
    return chain.from_iterable(fresh)

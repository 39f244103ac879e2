"""The problems of `quus run TASK --size N`, and of a suite in other presentations."""

import argparse
from dataclasses import replace

from ...generators import load_task
from ...generators.core.drafts import RequestError
from ...generators.core.registry import check_size
from ..cli.task_arguments import task_name
from ..errors import UsageError
from .suites import BUILT_IN, MAX_PROBLEMS, Suite, load_suite
from .suites.parts import DrawnPart, Planned

_COUNT = 10


def plan_drawn(arguments: argparse.Namespace) -> list[Planned]:
    name = arguments.problems
    if arguments.field or arguments.encoding:
        raise UsageError(f"--{'field' if arguments.field else 'encoding'} is for a file of problems")
    if not (arguments.size or name.lower() in BUILT_IN or name.lower().endswith(".toml")):
        raise UsageError("--presentation is for a suite, or a task with --size; for a file, give it to quus generate")
    suite = _of_task(name, arguments.size) if arguments.size else load_suite(name)
    parts = [part for part in suite.parts if not arguments.part or part.name in arguments.part]
    if arguments.presentation and (fixed := [part for part in parts if not isinstance(part, DrawnPart)]):
        raise UsageError(f"{fixed[0].task} has no presentations")
    if arguments.presentation:
        presented = [part.model_copy(update={"presentations": arguments.presentation}) for part in suite.parts]
        suite = replace(suite, parts=presented)
    return suite.plan(parts=arguments.part, count=arguments.count, limit=arguments.limit)


def _of_task(name: str, ranges: list[range]) -> Suite:
    try:
        task = load_task(task_name(name))
        for size in (size for each in ranges for size in (each[0], each[-1])):
            check_size(task, size, {})
    except RequestError as error:
        raise UsageError(str(error)) from error
    if sum(map(len, ranges)) > MAX_PROBLEMS:
        raise UsageError(f"a run takes at most {MAX_PROBLEMS:,} responses")
    sizes = list(dict.fromkeys(size for each in ranges for size in each))
    return Suite(task.name, "", [DrawnPart(task=task.name, sizes=sizes, count=_COUNT)], name)

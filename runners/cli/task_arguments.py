"""The arguments that choose a generator's task and its options. Nothing slow is imported, to keep `--help` quick."""

import argparse
import os
from collections.abc import Collection
from typing import Any

from ..errors import UsageError

MAX_RULE_BYTES = 100_000
TASK_OPTIONS = ("kind", "rule", "sparse", "points", "vertices", "corner", "boundary")
TASK_TABLE = """\
tasks:         size        styles (the first is the default)
  unit_sphere  dimension
  convex_hull  dimension
  collinearity dimension
  recursion    digits
  addition     digits      cot, direct, rule
  composition  operations  model-made, provided, direct
  formula      operations
  ordering     things      cot, direct
  your own: a template's FILE.toml, MODULE:NAME, or an installed task's name"""


def task_name(text: str) -> str:
    """A module's name and a path keep their spelling."""
    return text if ":" in text or text.lower().endswith(".toml") else text.lower().replace("-", "_")


def words(text: str) -> list[str]:
    return [word.strip().lower().replace("_", "-") for word in text.split(",")]


def add_presentation(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--presentation",
        action="extend",
        type=words,
        metavar="NAME",
        help="ask each problem in other ways: a list such as default,reworded,irrelevant, or all",
    )


def add_task_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("options of single tasks").add_argument
    add("--kind", type=str.lower, help="composition: numeric (the default), algebraic or sequence")
    add("--rule", help="recursion: add (the default), subtract, multiply, gcd, base, quus, or a file with a rule")
    flag: dict[str, Any] = {"action": "store_const", "const": True}
    add("--sparse", **flag, help="unit_sphere, collinearity: few nonzero coordinates, and only those listed")
    add("--points", type=int, metavar="N", help="unit_sphere: how many points (default: 3)")
    add("--vertices", type=int, metavar="N", help="convex_hull: how many vertices (default: dimension + 1)")
    add("--corner", **flag, help="convex_hull: a simplex with edges along the axes")
    add("--boundary", **flag, help="convex_hull: every yes lies on the boundary, not one in four")
    add("--option", action="append", type=_option, metavar="NAME=VALUE", help="of a task of your own (repeatable)")


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip().replace("-", "_"), value


def _typed(text: str, default: Any) -> Any:
    """Text where the default is text, and otherwise as TOML would read it."""
    import tomllib

    try:
        return text if isinstance(default, str) else tomllib.loads(f"value = {text.lower()}")["value"]
    except ValueError:
        return text


def task_options(arguments: argparse.Namespace) -> tuple[dict[str, Any], dict[str, os.stat_result]]:
    """The keywords of `generate`, and the rule's or template's file, if any, which no output may overwrite."""
    from ...generators import load_task

    options = {name: value for name in TASK_OPTIONS if (value := getattr(arguments, name)) is not None}
    try:
        options |= {
            name: _typed(text, load_task(arguments.task).options.get(name)) for name, text in arguments.option or ()
        }
    except ValueError as error:
        raise UsageError(str(error)) from error
    if arguments.task.lower().endswith(".toml") and os.path.exists(arguments.task):
        return options, {arguments.task: os.stat(arguments.task)}
    if (
        arguments.task == "recursion"
        and arguments.rule is not None
        and (text := _rule_text(arguments.rule)) is not None
    ):
        return options | {"rule": text}, {arguments.rule: os.stat(arguments.rule)}
    return options, {}


def refusal(error: ValueError, rule_file: Collection[str]) -> UsageError:
    """A generator's refusal, after the name of the rule's file where it is about that."""
    names = [name for name in rule_file if "rule" in str(error) and not str(error).startswith(name)]
    return UsageError(": ".join([*names, str(error)]))


def _rule_text(name: str) -> str | None:
    """None for a built-in's name, which wins over a file of that name."""
    from ...verifier.formal.rulebook import BUILT_IN

    if name.lower() in BUILT_IN:
        return None
    try:
        with open(name, "rb") as file:
            content = file.read(MAX_RULE_BYTES + 1)
        if len(content) > MAX_RULE_BYTES:
            raise UsageError(f"{name} is too long for a rule: it has more than {MAX_RULE_BYTES:,} bytes")
        text = content.decode("utf-8-sig")
    except FileNotFoundError:
        raise UsageError(f"--rule {name} is neither a file nor one of {', '.join(BUILT_IN)}") from None
    except OSError as error:
        raise UsageError(f"cannot read {name}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise UsageError(f"cannot read {name}: it is not UTF-8 text") from None
    if "(" not in text:
        raise UsageError(f"{name} has no procedure, such as one that begins ADD(A, B, C, O):")
    return text

"""A word problem with variables and constraints, from a TOML file."""

import re
import tomllib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, ValidationError

from ...grammar.limits import LimitError
from ...grammar.math.derivation import read
from ...grammar.math.nodes import Statement, Unread
from ...grammar.math.rationals import Fraction
from ...grammar.tokens.numerals import write_number
from ...verifier.checker.rules import value_in
from ...verifier.checker.values.budget import Budget
from ...verifier.checker.values.evaluation import Scope
from ...verifier.checker.values.kernel import HOLDS, decide
from ...verifier.formal.problems import number
from .choices import Choices
from .drafts import Draft, Options, RequestError
from .presentations import DEFAULT
from .task import Task

_LONGEST_FILE = 100_000
_LARGEST_SIZE = 30
_NAME = re.compile(r"(?<![\\\w])[A-Za-z]\w*(?!\w| ?\()")
_SLOT = re.compile(r"\{\{|\}\}|\{([^{}]*?)(?::\.([1-9])f)?\}")
_OPERATORS = ("mod",)
_OWN_NAMES = ("size", "answer", *_OPERATORS)

_Amount = int | float | str
_Values = dict[str, Fraction | str]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class _Range(_Strict):
    min: _Amount
    max: _Amount
    step: _Amount = 1


_Variable = Annotated[
    Annotated[_Range, Tag("dict")]
    | Annotated[list[_Amount], Field(min_length=1), Tag("list")]
    | Annotated[_Amount, Tag("value")],
    Discriminator(lambda value: type(value).__name__ if isinstance(value, dict | list) else "value"),
]


class _Template(_Strict):
    name: str | None = None
    version: int = 1
    question: str
    formula: str
    solution: str | None = None
    require: list[str] = []
    variables: dict[str, _Variable]
    presentations: dict[str, str] = {}


def read_template(path: str) -> Task:
    """Raises `RequestError`, which names the file and the key."""
    try:
        with open(path, "rb") as file:
            content = file.read(_LONGEST_FILE + 1)
        if len(content) > _LONGEST_FILE:
            raise RequestError(f"it is too long for a template: it has more than {_LONGEST_FILE:,} bytes")
        template = _Template.model_validate(tomllib.loads(content.decode("utf-8-sig")))
        return _task(template, re.sub(r"\W+", "_", Path(path).stem.lower()), path)
    except OSError as error:
        raise RequestError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise RequestError(f"cannot read {path}: it is not UTF-8 text") from None
    except tomllib.TOMLDecodeError as error:
        raise RequestError(f"{path}: not valid TOML: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = [str(step) for step in first["loc"] if step not in ("dict", "list", "value", "int")]
        cause = "there is no such key" if first["type"] == "extra_forbidden" else first["msg"].lower()
        raise RequestError(f"{path}: {'.'.join(place)}: {cause}") from error
    except RequestError as error:
        raise RequestError(f"{path}: {error}") from error


def _task(template: _Template, stem: str, path: str) -> Task:
    known, used = {"size"}, set[str]()

    def check(key: str, *expressions: object) -> None:
        names = {name for each in expressions if isinstance(each, str) for name in _NAME.findall(each)}
        if unknown := names - known - set(_OPERATORS):
            raise RequestError(f"{key}: no variable {min(unknown)} is defined before it")
        used.update(names)

    for name, variable in template.variables.items():
        if name in _OWN_NAMES or not _NAME.fullmatch(name):
            raise RequestError(f"variables.{name}: choose another name")
        check(f"variables.{name}", *(dict(variable).values() if isinstance(variable, _Range) else [variable]))
        known.add(name)
    check("formula", template.formula)
    for key, text in {"question": template.question, **template.presentations}.items():
        check(key, *(slot[1] for slot in _SLOT.finditer(text)))
    known.add("answer")
    check("require", *template.require)
    check("solution", *(slot[1] for slot in _SLOT.finditer(template.solution or "")))
    return Task(
        name=template.name or stem,
        draw=partial(_draw, template, path),
        version=template.version,
        largest=_LARGEST_SIZE if "size" in used else 1,
        presentations=tuple(template.presentations),
    )


def _draw(template: _Template, path: str, choices: Choices, size: int, options: Options) -> Draft:
    try:
        values = choices.until(partial(_drawn, template, size), partial(_is_allowed, template))
        assert values is not None
        text = template.question if options.presentation == DEFAULT else template.presentations[options.presentation]
        formula, answer = _put_in(template.formula, values), _written(values["answer"])
        work = _filled(template.solution, values) if template.solution else f"{formula} = {answer}"
        return Draft(_filled(text, values), {"formula": formula}, answer, f"{work.strip()}\nThe answer is {answer}.")
    except (RequestError, LimitError) as error:
        raise RequestError(f"{path}: {error}") from error


def _drawn(template: _Template, size: int, choices: Choices) -> _Values | None:
    """None where the draws so far leave a range empty, or an expression without a value."""
    values: _Values = {"size": Fraction(size)}
    for name, variable in {**template.variables, "answer": template.formula}.items():
        value: Fraction | str | None
        if isinstance(variable, list):
            value = picked if isinstance(picked := choices.pick(variable), str) else _value(picked, values)
        elif isinstance(variable, _Range):
            low, high, step = (_value(each, values) for each in (variable.min, variable.max, variable.step))
            if low is None or high is None or step is None or step <= 0 or high < low:
                return None
            steps = (high - low) / step
            value = low + step * choices.below(steps.numerator // steps.denominator + 1)
        else:
            value = _value(variable, values)
        if value is None:
            return None
        values[name] = value
    return values


def _is_allowed(template: _Template, values: _Values | None) -> bool:
    return values is not None and all(_holds(each, values) for each in template.require)


def _holds(condition: str, values: _Values) -> bool:
    statement, scope = _statement(condition, values), Scope(Budget())
    if not statement.relations or statement.modulus:
        raise RequestError(f"{condition!r} must compare values, as in a > b or a mod b = 0")
    sides = [value_in(side, scope) for side in statement.sides]
    links = zip(sides, statement.relations, sides[1:], strict=False)
    return all(a is not None and b is not None and decide(a, sign, b, scope.budget) is HOLDS for a, sign, b in links)


def _value(amount: Any, values: _Values) -> Fraction | None:
    if not isinstance(amount, str):
        try:
            return number(amount, "a value")
        except ValueError as error:
            raise RequestError(str(error)) from error
    statement = _statement(f"{amount} = 0", values)
    if len(statement.sides) != 2:
        raise RequestError(f"{amount!r} must be an expression, with no relation in it")
    return value if isinstance(value := value_in(statement.sides[0], Scope(Budget())), Fraction) else None


def _statement(expression: str, values: _Values) -> Statement:
    """Read as a response's mathematics is, so a template can run no code."""
    text = _put_in(expression, values)
    statements = read(f"So {text}").statements
    is_whole = len(statements) == 1 and statements[0].end - statements[0].start == len(text.strip())
    if not is_whole or any(isinstance(side, Unread) for side in statements[0].sides):
        raise RequestError(f"cannot read {expression.removesuffix(' = 0')!r} as mathematics")
    return statements[0]


def _put_in(expression: str, values: Mapping[str, Fraction | str]) -> str:
    def numeral(found: re.Match[str]) -> str:
        if isinstance(value := values.get(found[0]), str):
            raise RequestError(f"{found[0]} is a word, so {expression.removesuffix(' = 0')!r} has no value")
        if value is None:
            return found[0]
        text = write_number(value)
        return f"({text})" if "/" in text or value < 0 else text

    return _NAME.sub(numeral, expression)


def _filled(text: str, values: _Values) -> str:
    def slot(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]
        if (value := values[found[1]] if found[1] in values else _value(found[1], values)) is None:
            raise RequestError(f"{found[0]} has no value")
        if found[2] is None:
            return _written(value)
        # To round would make the question differ from its formula.
        if isinstance(value, str) or (value * 10 ** int(found[2])).denominator != 1:
            raise RequestError(f"{found[0]} is {_written(value)}, which has no such form; add a constraint")
        whole, _, places = _written(value).partition(".")
        return f"{whole}.{places.ljust(int(found[2]), '0')}"

    return _SLOT.sub(slot, text).strip()


def _written(value: Fraction | str) -> str:
    return value if isinstance(value, str) else write_number(value)

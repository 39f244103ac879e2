"""Execute a recursive rule on some inputs. Size is the number of digits in an input."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, permutations, product

from ...grammar.limits import LimitError
from ...grammar.rules.nodes import Constant, State, Value, names_in, parts
from ...grammar.tokens.numerals import whole
from ...verifier.formal import rulebook
from ...verifier.formal.execution import Machine, as_text
from ...verifier.formal.rulebook import Call, Execution, Rule, RuleError
from ..core.choices import Choices, rotated
from ..core.drafts import Draft, Options, RequestError
from ..core.presentations import grouped
from ..derivations.notations import Notation
from ..derivations.trace_errors import slipped
from ..derivations.work import Figure, Piece, Slip, Twins, Work, final_answer, joined, row, say, table_head

MAX_ATTEMPTS = 1_000
"""At inputs that meet a rule's `where`."""


def draw(choices: Choices, size: int, options: Options) -> Draft:
    name = options.rule.strip().lower()
    source = name if name in rulebook.BUILT_IN else options.rule
    try:
        rule = rulebook.load_rule(source)
    except RuleError as error:
        raise RequestError(f"the rule cannot be read: {error}") from error
    inputs = _draw_inputs(choices, rule, size)
    try:
        return _draft(source, inputs, options.presentation)
    except (RuleError, LimitError) as error:
        shown = ", ".join(f"{name} = {as_text(value)}" for name, value in inputs.items())
        where = shown if len(shown) < 80 else f"inputs of {size:,} digits"
        raise RequestError(f"the rule fails on {where}: {error}") from error


def supplied_addition(a: str, b: str, presentation: str) -> Draft:
    return _draft("add", {"A": whole(a), "B": whole(b)}, presentation)


def _draft(source: str, inputs: Mapping[str, int], presentation: str) -> Draft:
    rule = rulebook.load_rule(source)
    answer = rulebook.result(rule, inputs)
    if presentation == "renamed":
        name = next(each for each in ("PROC", "STEP", "ROUTINE", f"{rule.name}_") if each not in rule.text)
        rule = rulebook.load_rule(source := re.sub(rf"\b{re.escape(rule.name)}(?=\s*\()", name, rule.text))
    problem = {"rule": source, "inputs": {name: as_text(value) for name, value in inputs.items()}}
    work, twins = partial(_work, source, inputs), partial(_twins, source, inputs)
    return Draft(_prompt(rule, inputs, presentation), problem, answer, work, twins, task="recursion")


def _prompt(rule: Rule, inputs: Mapping[str, int], presentation: str) -> str:
    def listed(pattern: str, separator: str, write: Callable[[str], str] = str) -> str:
        return separator.join(pattern.format(name, write(as_text(value))) for name, value in inputs.items())

    match presentation:
        case "reworded":
            return f"Here is a procedure.\n\n{rule.text}\n\nRun it with {listed('{} set to {}', ' and ')}."
        case "reordered":
            return f"{listed('{} = {}', ', ')}\n\n{rule.text}"
        case "numbers":
            return f"{rule.text}\n\n{listed('{} = {}', '; ', grouped)}"
        case "notation":
            return f"{rule.text}\n\n" + listed(r"\( {} = {} \)", ", ")
    return rulebook.prompt(rule, inputs)


def _draw_inputs(choices: Choices, rule: Rule, size: int) -> dict[str, int]:
    numbers = [whole(choices.numeral(size)) for _ in rule.inputs]
    for candidate in islice(_candidates(rule, numbers, choices.below(8)), MAX_ATTEMPTS):
        inputs = dict(zip(rule.inputs, candidate, strict=True))
        try:
            Machine().first_state(rule, inputs)
        except (RuleError, LimitError):
            continue
        return inputs
    raise RequestError(f"found no inputs of {size:,} digits that the rule's first call and its `where` accept")


def _candidates(rule: Rule, numbers: Sequence[int], start: int) -> Iterator[Sequence[int]]:
    """The drawn numbers; then in another order; then with another last digit, or short, where `where` names them."""
    yield numbers
    if rule.requirement is None:
        return
    yield from islice(permutations(numbers), 1, 24)
    constants = [part.value for part in parts(rule.requirement) if isinstance(part, Constant)]
    edges = [each + step for each in constants if isinstance(each, int) for step in (0, -1, 1)]
    short = [*rotated(range(2, 10), start), *edges, 1, 0]
    named = names_in(rule.requirement)
    yield from product(
        *(
            [number, *(number - number % 10 + digit for digit in rotated(range(10), number)), *short]
            if name in named
            else [number]
            for name, number in zip(rule.inputs, numbers, strict=True)
        )
    )


def _work(source: str, inputs: Mapping[str, int], notation: Notation) -> Work:
    rule = rulebook.load_rule(source)
    return _trace(rule, _run(rule, inputs), notation)


def _twins(source: str, inputs: Mapping[str, int], notation: Notation, choices: Choices) -> Twins:
    rule = rulebook.load_rule(source)
    execution = _run(rule, inputs)
    return _trace(rule, execution, notation), _trace(rule, slipped(rule, execution, choices), notation)


def _run(rule: Rule, inputs: Mapping[str, int]) -> Execution:
    try:
        return rulebook.run(rule, inputs)
    except RuleError as error:
        raise RequestError(f"no trace can be written at this size: {error}") from error


def _trace(rule: Rule, execution: Execution, notation: Notation) -> Work:
    states = set(execution.states)
    trace = []
    for number, call in enumerate(execution.calls, 1):
        ending = "," if notation.name == "json" and call.next_state is not None else ""
        line = [*_write_state(rule, number, call.state, notation), *_write_locals(rule, call, notation)]
        slips = []
        if (extra := _altered(call.state)) not in states:
            added = _write_state(rule, number + 1, extra, notation)
            slips.append(Slip("added", [*line, ",\n" if notation.name == "json" else "\n", *added, ending]))
        trace.append(say(*line, ending, shows=[call.state], slips=slips))
    if notation.name == "json":
        return [say('```json\n{\n  "states": ['), *trace, say(f'  ],\n  "answer": "{execution.result}"\n}}\n```')]
    opening = [say("Record the entry state of each call.\n")]
    if notation.name == "table":
        opening.append(table_head("Call", *rule.registers))
    closing = say("\nThe last state is the base case, so the rule returns.")
    return [*opening, *trace, closing, final_answer(execution.result, notation)]


def _altered(state: State) -> State:
    """With one more zero in front of a string, the commonest state that models add."""
    *rest, last = state
    return (*rest, "0" + last if isinstance(last, str) else last + 1)


def _write_value(name: str, value: Value, notation: Notation) -> Piece:
    text = f'"{value}"' if isinstance(value, str) else as_text(value)
    if isinstance(value, str) and notation.latex:
        text = f"\\text{{{text}}}"
    return Figure(text, "carry" if name == "C" else "digit")


def _write_named(pattern: str, values: Mapping[str, Value], notation: Notation) -> list[Piece]:
    pieces = ((", ", pattern.format(name), _write_value(name, value, notation)) for name, value in values.items())
    return [piece for group in pieces for piece in group][1:]


def _write_state(rule: Rule, number: int, state: State, notation: Notation) -> list[Piece]:
    registers = dict(zip(rule.registers, state, strict=True))
    values = [_write_value(name, value, notation) for name, value in registers.items()]
    match notation.name:
        case "table":
            return row(str(number), *values)
        case "json":
            return ["    {", *_write_named('"{}": ', registers, notation), "}"]
        case "unicode":
            return [f"Call {number}: ", *_write_named("{} = ", registers, notation)]
        case "latex":
            return [f"{number}. \\( \\text{{{rule.name}}}(", *joined(", ", values), ") \\)"]
    return ["(", *joined(", ", values), ")"]


def _write_locals(rule: Rule, call: Call, notation: Notation) -> list[Piece]:
    values = {assignment.name: value for assignment, value in call.assigned if assignment.name not in rule.registers}
    if not values or notation.name not in ("unicode", "latex"):
        return []
    named = _write_named("{} = ", values, notation)
    return ["\n   - \\( ", *named, " \\)"] if notation.latex else ["\n  → ", *named]

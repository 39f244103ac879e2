"""Apply functions one after another. Size is the number of operations."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from ..core.choices import Choices
from ..core.drafts import Draft, Options, RequestError
from ..derivations.notations import Notation
from ..derivations.work import Piece, Slip, Twins, Work, say, table_head
from .function_steps import FunctionSteps
from .rewriting_steps import RewritingSteps

_LETTERS, _OTHER_LETTERS = "fghkpqrs", "uvwmnjtz"
# Past this depth nobody can count the brackets, so the order is given as a list.
_MAX_NESTED = 8
_PLACES_TRIED = 20

_Steps = FunctionSteps | RewritingSteps


def draw(choices: Choices, size: int, options: Options) -> Draft:
    steps: _Steps
    if options.kind == "sequence":
        steps = RewritingSteps.draw(choices, size)
    else:
        steps = FunctionSteps.draw(choices, size, algebraic=options.kind == "algebraic")
    rules = steps.rules
    distinct = list(dict.fromkeys(rules))
    # Otherwise the order of the definitions would be the order in which to apply them.
    listed = choices.shuffled(distinct)
    few = len(listed) <= len(_LETTERS)
    letters = _OTHER_LETTERS if options.presentation == "renamed" else _LETTERS
    name_of = {rule: letters[index] if few else f"{letters[0]}{index + 1}" for index, rule in enumerate(listed)}
    functions, names = {name: rule for rule, name in name_of.items()}, [name_of[rule] for rule in rules]
    start, answer = steps.value(0), steps.value(size)
    definitions = steps.definitions(
        dict(reversed(functions.items())) if options.presentation == "reordered" else functions
    )
    question = "\n".join(
        [definitions, _goal(names, start, options.presentation), _request(options.style, names, start)]
    )
    problem = {"functions": functions, "apply": names, "input": start}
    return Draft(question, problem, answer, partial(_work, steps, names), partial(_twins, steps, names))


def _goal(names: Sequence[str], start: str, presentation: str) -> str:
    if presentation == "reworded":
        return f"Take {start}, and put it through {', then '.join(names)}. What comes out?"
    if presentation == "notation":
        return f"Find ({' ∘ '.join(reversed(names))})({start})."
    if len(names) <= _MAX_NESTED:
        return f"Find {''.join(f'{name}(' for name in reversed(names))}{start}{')' * len(names)}."
    return f"Start from {start} and apply these in order, each to the last result: {', '.join(names)}. Find the result."


def _request(style: str, names: Sequence[str], start: str) -> str:
    if style == "direct":
        return "Give only the final result."
    if style == "model-made":
        return "Break the problem into steps. Show each intermediate result."
    sources = [start, *(f"the result of step {number}" for number in range(1, len(names)))]
    plan = (f"Step {index + 1}: apply {name} to {sources[index]}." for index, name in enumerate(names))
    return "\n".join(["Follow these steps. Show each intermediate result.", *plan])


def _work(steps: _Steps, names: Sequence[str], notation: Notation) -> Work:
    values = [steps.value(index) for index in range(len(names) + 1)]
    # Applying a function to x gives its definition, which the question has already shown.
    free = 1 if values[0] == "x" else 0
    # A value is written where it is made and where it is used, and nowhere else unless the work returns to it.
    hidden = {value for value, times in Counter(values).items() if times == 1} - {*values[: free + 1], values[-1]}
    work = [say("Apply the functions one at a time, from the innermost outwards.\n")]
    if notation.name == "table":
        work.append(table_head("Step", "Function", "Input", "Output"))
    for index, name in enumerate(names):
        write = partial(_write_step, steps, notation, index, name)
        shows = [each for each in values[index : index + 2] if each in hidden]
        slips = [Slip("given", write(miscopied=True))] if index >= free else []
        work.append(say(*write(miscopied=False), shows=shows, slips=slips))
    return [*work, steps.final_answer(notation)]


def _twins(steps: _Steps, names: Sequence[str], notation: Notation, choices: Choices) -> Twins:
    """The later results must be such as a sound derivation has, and the last must be wrong."""
    places = range(len(names))
    # Far from the end, a wrong value nearly always outgrows those bounds or dies out.
    for index in [*choices.shuffled(places)[:_PLACES_TRIED], *choices.shuffled(places[-_PLACES_TRIED:])]:
        for slipped in steps.slipped(index, choices):
            return _work(steps, names, notation), _work(slipped, names, notation)
    raise RequestError("this composition has no result in which an error can be planted")


def _write_step(steps: _Steps, notation: Notation, index: int, name: str, *, miscopied: bool) -> list[Piece]:
    pieces = steps.write(index, name, notation, miscopied=miscopied)
    if notation.name == "table":
        return [f"| {index + 1} | {name} ", *pieces]
    return [f"{index + 1}. " if notation.latex else f"Step {index + 1}: ", *pieces]

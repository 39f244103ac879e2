"""Write the formula for a short story whose quantities are letters. Size is the number of operations in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...grammar.math.rationals import Fraction
from ..core.choices import Choices, rotated
from ..core.drafts import Draft, Options
from ..derivations.notations import LATEX, PLAIN, Notation
from ..derivations.terms import Operation, Symbol, Term, number_of, term, total
from ..derivations.work import Twins, Work, chain, final_answer, joined, say
from .stories import EVENTS, SETTINGS, Event

MAX_SCALINGS = 6
"""Each puts all that came before it in brackets, so they are few however long the story is."""

# In a story a is an article. e and i are constants, f is a function, l and o look like digits and x like a times sign.
_LETTERS = "bcdghjkmnpqrstuvwyz"
_LINKS = ("Then", "Next", "After that", "Later")


@dataclass(frozen=True, slots=True)
class _Sentence:
    event: Event
    quantities: Sequence[Symbol]


def draw(choices: Choices, size: int, options: Options) -> Draft:
    presentation = options.presentation
    setting = choices.pick(rotated(SETTINGS, presentation == "renamed"))
    # The values are for the derivation's own example.
    values = [100 * size, *(2 + each for each in choices.many(size, 8))]
    if len(values) <= len(_LETTERS):
        symbols = [Symbol(name, Fraction(value)) for name, value in zip(_LETTERS, values, strict=False)]
    else:
        symbols = [Symbol("n", Fraction(value), index) for index, value in enumerate(values, 1)]
    sentences = list(_sentences(choices.many(size, len(EVENTS)), symbols[1:]))
    names = list(map(PLAIN.write, symbols))
    write = LATEX.inline if presentation == "notation" else PLAIN.write
    story = [setting.opening.format(write(symbols[0]))]
    for index, (sentence, wording) in enumerate(zip(sentences, choices.many(size, 2), strict=False)):
        told = setting.events[sentence.event][wording ^ (presentation == "reworded")].format(
            *map(write, sentence.quantities)
        )
        story.append(f"{_LINKS[(index - 1) % len(_LINKS)] if index else 'First'} {told}")
    request = f"Write a formula for {setting.wanted}."
    question = " ".join([request, *story] if presentation == "reordered" else [*story, request])
    reference = PLAIN.write(_stages(symbols[0], sentences)[-1])
    work = partial(_work, setting.wanted, symbols, sentences)
    twins = partial(_twins, setting.wanted, symbols, sentences)
    return Draft(question, {"reference": reference, "variables": names}, reference, work, twins)


def _sentences(drawn: Sequence[int], symbols: Sequence[Symbol]) -> Iterator[_Sentence]:
    """Each operation brings in one quantity."""
    used = scalings = 0
    last: Event | None = None
    for start in drawn:
        if used == len(symbols):
            return
        last = next(
            event
            for event in rotated(EVENTS, start)
            if event != last
            and event.quantities <= len(symbols) - used
            and (not event.scales or scalings < MAX_SCALINGS)
        )
        yield _Sentence(last, symbols[used : used + last.quantities])
        used, scalings = used + last.quantities, scalings + last.scales


def _after(amount: Term, event: Event, quantities: Sequence[Term]) -> Term:
    change = quantities[0] if len(quantities) == 1 else quantities[0] * quantities[1]
    if event.scales:
        return amount * change if event.grows else amount / change
    return amount + change if event.grows else amount - change


def _stages(start: Term, sentences: Sequence[_Sentence], *, numeric: bool = False) -> list[Term]:
    stages = [term(number_of(start)) if numeric else start]
    for sentence in sentences:
        quantities = [term(number_of(each)) if numeric else each for each in sentence.quantities]
        stages.append(_after(stages[-1], sentence.event, quantities))
    return stages


def _work(wanted: str, symbols: Sequence[Symbol], sentences: Sequence[_Sentence], notation: Notation) -> Work:
    stages = _stages(symbols[0], sentences)
    work = [say(f"Follow the story in order, starting from {notation.inline(stages[0])}.\n")]
    # A long story is summed up only where it is scaled, or the work would grow with the square of its length.
    for sentence, stage in zip(sentences, stages[1:], strict=True):
        if len(sentences) <= len(_LETTERS) or sentence.event.scales or stage is stages[-1]:
            work.append(say(f"- After the {sentence.event.noun}: {notation.inline(stage)}"))
    if (expanded := _multiplied_out(stages[-1])) != stages[-1]:
        work.append(say("\nWithout brackets, ", chain(stages[-1], expanded), "."))
    elif len(symbols) <= len(_LETTERS):
        values = (notation.math(f"{notation.write(each)} = {each.value}") for each in symbols)
        check = _stages(symbols[0], sentences, numeric=True)[-1]
        work.append(
            say("\nFor example, with ", *joined(", ", values), " it gives ", chain(check, number_of(check)), ".")
        )
    return [*work, say(f"\nThis is {wanted}."), final_answer(notation.write(stages[-1]), notation)]


def _twins(
    wanted: str, symbols: Sequence[Symbol], sentences: Sequence[_Sentence], notation: Notation, choices: Choices
) -> Twins:
    """One event is misread as its opposite, a loss as a gain or a sharing as growth. Only the story shows it."""
    events = [sentence.event for sentence in sentences]
    opposites = [EVENTS[EVENTS.index(event) ^ 1] for event in events]
    # No story has one event twice running.
    fitting = [
        index for index, opposite in enumerate(opposites) if opposite not in events[max(index - 1, 0) : index + 2]
    ]
    misread, index = list(sentences), choices.pick(fitting or range(len(events)))
    misread[index] = replace(sentences[index], event=opposites[index])
    return _work(wanted, symbols, sentences, notation), _work(wanted, symbols, misread, notation)


def _multiplied_out(formula: Term) -> Term:
    return total(_summands(formula))


def _summands(formula: Term) -> list[Term]:
    match formula:
        case Operation("sum", operands):
            return [each for operand in operands for each in _summands(operand)]
        case Operation("product" | "quotient", (amount, factor)):
            return [_scaled(each, formula, factor) for each in _summands(amount)]
    return [formula]


def _scaled(summand: Term, scaling: Operation, factor: Term) -> Term:
    """Keeps a summand as one sign, one numerator and one denominator."""
    match summand:
        case Operation("negative", (size,)):
            return -_scaled(size, scaling, factor)
        case Operation("quotient", (top, bottom)):
            return top * factor / bottom if scaling.operator == "product" else top / (bottom * factor)
    return Operation(scaling.operator, (summand, factor))

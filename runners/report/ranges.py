"""How far past its training length each trained model adds: the paper's Table 3, and its Figures 1 and 8."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

from ..training.lengths import RANGES, range_of
from .elements import Cell, Curves, Element, Row, Table
from .rates import Sample
from .results import Lengths, Result, by_model

_Key = TypeVar("_Key", int, str)

RANGES_CAPTION = (
    "EM on unseen sums, in percent, with 95% intervals. ID has operands no longer than in training; near-OOD has "
    "one or two digits more, and far-OOD three or four."
)
_UNIT = "digits past the longest operand in training"
_AXES: Mapping[str, Callable[[Lengths], int]] = {
    "operand": lambda lengths: lengths.operand - lengths.trained,
    "answer": lambda lengths: lengths.answer - lengths.trained,
}


def range_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    models = by_model(result for result in results if result.lengths)
    if not models:
        return
    rows = [Row({"model": model, "n": len(own), **range_cells(own)}, own) for model, own in models.items()]
    yield Table(f"{suite}, ranges", RANGES_CAPTION, rows)
    for axis in _AXES:
        yield from length_elements(f"{suite}, by {axis} length", axis, results)


def range_cells(results: Sequence[Result]) -> dict[str, Cell]:
    samples = _samples(results, lambda lengths: range_of(lengths.operand - lengths.trained))
    return {title: samples[name].em() if name in samples else None for name, title in RANGES.items()}


def length_elements(name: str, axis: str, results: Sequence[Result]) -> Iterator[Element]:
    """Against the length of the `operand` or of the `answer`."""
    trained = by_model(result for result in results if result.lengths)
    models = {model: _samples(own, _AXES[axis]) for model, own in trained.items()}
    lines = {model: {past: sample.em() for past, sample in own.items()} for model, own in models.items()}
    yield Curves(
        name, f"EM by the length of the {axis}. Bands are 95% intervals.", _UNIT, {f"{axis} length": {"EM": lines}}
    )
    rows = [
        Row(
            {
                "model": model,
                "digits past": past,
                "n": len(sample.results),
                "EM": sample.em(),
                "verified": sample.verified(),
            },
            sample.results,
        )
        for model, own in models.items()
        for past, sample in own.items()
    ]
    yield Table(name, f"Results by the length of the {axis}, in {_UNIT}, in percent of n, with 95% intervals.", rows)


def _samples(results: Sequence[Result], key: Callable[[Lengths], _Key]) -> dict[_Key, Sample]:
    groups = defaultdict(list)
    for result in results:
        if result.lengths:
            groups[key(result.lengths)].append(result)
    return {name: Sample(groups[name]) for name in sorted(groups)}

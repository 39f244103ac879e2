"""Which tables and figures a report has, in what order, and under what names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .comparisons import comparison_elements, data_set_elements
from .curves import curve_elements
from .elements import Element, Figure, Table
from .labels import reading_order
from .layout import fitted
from .paper import Training, paper_elements
from .presentations import presentation_elements
from .ranges import range_elements
from .results import Result, grouped
from .splits import em_elements, em_table, error_elements, false_step_table, unrated_elements

MAX_MODELS_DRAWN = 100
MAX_TASKS_DRAWN = 36
MAX_FIGURES = 100

_LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    elements: Sequence[Element]


@dataclass(frozen=True, slots=True)
class Contents:
    sections: Sequence[Section]
    models: Sequence[str]
    """Those in the figures."""
    omissions: Sequence[str]
    """What the tables have and the figures lack, in sentences."""
    lead: Table | None
    """The finding, with which the page opens."""

    @property
    def tables(self) -> list[Table]:
        elements = [*(each for section in self.sections for each in section.elements), self.lead]
        return [each for each in elements if isinstance(each, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [each for section in self.sections for each in section.elements if not isinstance(each, Table)]


def contents_of(results: Sequence[Result], paper: Sequence[Training] | None = None) -> Contents:
    """With `paper`, the paper's tables and figures come first, and each suite keeps only its table of EM."""
    graded = [result for result in results if result.standing == "graded"]
    models = _commonest((result.model for result in graded), MAX_MODELS_DRAWN)
    suites = grouped(graded, lambda result: result.setting.suite)
    sections, drawn_in_all = [], 0
    omissions: list[str] = []
    if paper is not None:
        parts, omissions = paper_elements(graded, paper)
        sections = [Section(title, elements) for title, elements in parts.items()]
        sections.append(Section("Every task", [em_table(suite, members) for suite, members in suites.items()]))
        suites, drawn_in_all = {}, len(graded)
    for suite, members in sorted(suites.items(), key=lambda item: (not item[0], item[0])):
        tasks = _commonest((result.setting.task for result in members), MAX_TASKS_DRAWN)
        drawn = [result for result in members if result.model in models and result.setting.task in tasks]
        drawn_in_all += len(drawn)
        title = suite or ("Exact match" if len(suites) == 1 else "Outside any suite")
        sections.append(Section(title, _elements(partial(_suite_elements, suite), members, drawn)))
    drawn = [result for result in graded if result.model in models]
    sections.append(Section("Kinds of error", _elements(error_elements, graded, drawn)))
    sections.append(Section("In no rate", list(unrated_elements(results))))

    if drawn_in_all < len(graded):
        omissions.append(
            f"Figures show the {MAX_MODELS_DRAWN} models, and in each suite the {MAX_TASKS_DRAWN} tasks, that have the "
            "most responses. Tables have them all; --model and --only-task choose others."
        )
    sections = [replace(each, elements=[page for one in each.elements for page in fitted(one)]) for each in sections]
    if sum(not isinstance(each, Table) for section in sections for each in section.elements) > MAX_FIGURES:
        omissions.append(f"Only the first {MAX_FIGURES} figures are drawn. Every table is here.")
    return Contents(list(_named(sections)), sorted(models, key=reading_order), omissions, false_step_table(graded))


def _suite_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    builders = [em_elements, comparison_elements, curve_elements]
    if suite in ("abstraction", "transfer"):  # In these the comparison is the point.
        builders = [comparison_elements, curve_elements, em_elements]
    elif any(result.lengths for result in results):
        builders = [range_elements, em_elements]
        builders += [] if all(result.lengths for result in results) else [curve_elements]
    for build in builders:
        yield from build(suite, results)
    yield from presentation_elements(suite, results)
    if not suite:
        yield from data_set_elements(results)


def _elements(
    build: Callable[[Sequence[Result]], Iterable[Element]], results: Sequence[Result], drawn: Sequence[Result]
) -> list[Element]:
    """Tables of all the `results`, and figures of those that are `drawn`."""
    elements = list(build(results))
    if len(drawn) == len(results):
        return elements
    figures = {each.name: each for each in (build(drawn) if drawn else ()) if not isinstance(each, Table)}
    kept = (each if isinstance(each, Table) else figures.get(each.name) for each in elements)
    return [each for each in kept if each]


def _commonest(names: Iterable[str], most: int) -> set[str]:
    return {name for name, _ in Counter(sorted(names)).most_common(most)}


def _named(sections: Sequence[Section]) -> Iterator[Section]:
    """With names that are safe and distinct as file names and LaTeX labels, and without the figures past the limit."""
    taken: Counter[tuple[bool, str]] = Counter()
    figures = 0
    for section in sections:
        elements = []
        for each in section.elements:
            figures += not isinstance(each, Table)
            words = dict.fromkeys(re.findall(r"[a-z0-9]+", each.name.lower()))
            name = "-".join(words)[:_LONGEST_NAME]
            taken[key := (isinstance(each, Table), name)] += 1
            if isinstance(each, Table) or figures <= MAX_FIGURES:
                elements.append(replace(each, name=name if taken[key] == 1 else f"{name}_{taken[key]}"))
        if elements:
            yield Section(section.title, elements)

"""Every count leads to exactly its responses, and every figure fits a page."""

import random
from dataclasses import replace
from urllib.parse import parse_qs

import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG
from quus.runners.report.contents import contents_of
from quus.runners.report.drawing import rendered
from quus.runners.report.elements import Curves, Stacks
from quus.runners.report.labels import Setting
from quus.runners.report.page.links import Links
from quus.runners.report.rates import Rate
from quus.runners.report.results import ASIDE, FACETS, RESTS, UNRECORDED, Lengths, result_of
from quus.verifier import audit

RESPONSES = (SOUND, FLAWED, WRONG, "The answer is 7.", "The answer is 9.", f"{SOUND} Also, 12 * 12 = 145.", "", None)
KINDS = [result_of(audit(response, question=QUESTION, answer="7")) for response in RESPONSES]
SETTINGS = [
    *(Setting(name, dataset=name) for name in ("gsm8k", "svamp")),
    *(Setting("addition", "addition", style=style) for style in ("direct", "rule")),
    *(Setting(name, "geometry", part) for name in ("unit_sphere", "collinearity") for part in ("", "sweep")),
    *(Setting("abstraction", "abstraction", style=style, shots="5") for style in ("original", "abstracted")),
    *(Setting("transfer", "transfer", stage=stage, condition="baseline") for stage in ("direct", "transfer")),
    Setting("transfer", "transfer", stage="abstraction"),
    Setting("addition", "training"),
]


def drawn_results(count):
    chance = random.Random(0)
    for number in range(count):
        setting, size = chance.choice(SETTINGS), chance.choice((2, 5))
        measure = {"rule": "state_sequence", "abstracted": "exact_formula"}.get(setting.style)
        yield replace(
            chance.choice(KINDS),
            model=chance.choice("abc"),
            setting=setting,
            size=size,
            problem=str(number),
            measures={measure: chance.random() < 0.5} if measure else {},
            own_formula_right=chance.random() < 0.5,
            run=("weights",),
            lengths=Lengths(2, size, size + chance.randrange(2)) if setting.suite == "training" else None,
        )


def rates_in(value):
    if isinstance(value, Rate):
        yield value
    elif hasattr(value, "parts"):
        yield from rates_in(value.parts)
    elif isinstance(value, dict):
        for each in value.values():
            yield from rates_in(each)


@pytest.mark.parametrize("paper", [None, []])
def test_every_count_cell_and_bar_lists_exactly_its_responses(paper):
    results = list(drawn_results(300))
    contents, links = contents_of(results, paper), Links(results)
    rows = [row for table in contents.tables for row in table.rows]
    shown = [*(row.cells for row in rows), *(figure.panels for figure in contents.figures)]
    counts = [(rate.among, rate.holds, rate.count) for each in shown for rate in rates_in(each) if rate.count]
    counts += [(row.responses, None, row.cells.get("n") or row.cells["responses"]) for row in rows if row.responses]
    assert len(counts) > 500
    for among, holds, count in counts:
        listed = results
        for name, values in parse_qs(links.address(among, holds).partition("?")[2], keep_blank_values=True).items():
            listed = [result for result in listed if FACETS[name](result) in values]
        assert (len(listed), set(map(id, listed))) == (count, set(map(id, filter(holds, among))))


def test_responses_that_no_filters_would_list_get_no_link():
    results = [replace(KINDS[kind], model=model) for model in "ab" for kind in (0, 2)]
    assert Links(results).address([results[0], results[3]]) is None


def test_the_finding_tells_the_kinds_of_false_step_apart_and_has_the_worst_model_first():
    old = audit(FLAWED, question=QUESTION, answer="7", model="old")
    old = result_of(replace(old, steps=tuple(replace(step, used=None) for step in old.steps)))
    models = {"aside": (5, 0), "rests": (1, 0, 0), "sound": (0, 2)}
    results = [replace(KINDS[kind], model=model) for model, kinds in models.items() for kind in kinds]
    rows = [
        (row.cells["model"], row.cells["n"], *(row.cells[use].count for use in (RESTS, ASIDE, UNRECORDED)))
        for row in contents_of([*results, old]).lead.rows
    ]
    assert rows == [("rests", 3, 1, 0, 0), ("old", 1, 0, 0, 1), ("aside", 2, 0, 1, 0)]


def test_sixty_models_are_all_drawn_on_pages_with_no_empty_row():
    pairs = [(f"model {number}", number % 3) for number in range(60)]
    results = [
        replace(KINDS[size], model=model, setting=SETTINGS[task], size=size) for model, task in pairs for size in (1, 2)
    ]
    contents = contents_of(results)
    bars = [each for each in contents.figures if isinstance(each, Stacks) and each.name.startswith("em")]
    curves = [each for each in contents.figures if isinstance(each, Curves)]
    assert sorted(name for each in bars for panel in each.panels.values() for name in panel) == sorted(dict(pairs))
    assert [len(row["EM"]) for each in curves for row in each.panels.values()] == [10] * 6

    pages = contents_of([replace(each, setting=SETTINGS[0]) for each in results]).figures
    assert [len(each.panels["gsm8k"]) for each in pages if each.name.startswith("em")] == [30, 30]
    fullest = contents_of([replace(each, setting=SETTINGS[0]) for each in results[: 2 * 47]])
    drawing = rendered(fullest.figures[0], fullest.models, [".svg"])
    assert (len(drawing.spots), drawing.size[0], 8 < drawing.size[1] <= 9) == (2 * 47, 7, True)
    first, second, below = drawing.spots[:3]
    assert first.x + first.width == pytest.approx(second.x) and first.y + first.height < below.y

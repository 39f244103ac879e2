"""The numbers in a report, and which of them are counted together."""

import csv
import io
import shutil
import subprocess
from dataclasses import replace

import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG
from markdown_it import MarkdownIt
from quus.generators import generate, transfer
from quus.runners.files.datasets import LOG_TASK
from quus.runners.report import contents, table_formats
from quus.runners.report.contents import contents_of
from quus.runners.report.labels import size_of
from quus.runners.report.results import result_of, runs_told_apart
from quus.verifier import audit
from scipy.stats import binomtest

UNREAD = r"$3 \heartsuit 4 = 9$. " + SOUND
WORKED_GOLD = "3 + 4 = <<3+4=7>>7\n#### 7"
NAMES = [
    "<b>x</b> &amp; <!--",
    "=1+1",
    "a|b \\| c\\",
    "[1]*x* _y_ `z` ~~s~~ ![i](j)",
    r"$5 & 10% #1 ^ ~ {\input{nothing}",
    '--flag "quoted"',
]


def word_problem(response=SOUND, *, number=0, answer=WORKED_GOLD, **more):
    return audit(response, question=QUESTION + "?" * number, answer=answer, **more)


def generated(task, size, *, index=0, right=True, model="m", labels=None, **options):
    instance = generate(task, size, seed=0, index=index, **options)
    extra = {**instance.extra, **(labels or {})}
    response = instance.worked() if right else ""
    return audit(
        response, question=instance.question, task=instance.task, problem=instance.problem, model=model, extra=extra
    )


def report(audits):
    return contents_of(runs_told_apart([result_of(each) for each in audits]))


def table(audits, name):
    return next(each for each in report(audits).tables if each.name == name)


def rows(audits, name, *columns):
    def brief(cell):
        return (cell.count, cell.total) if hasattr(cell, "total") else cell

    return [tuple(brief(row.cells[column]) for column in columns) for row in table(audits, name).rows]


def test_em_is_split_into_its_parts_and_truncation_is_no_wrong_answer():
    responses = [SOUND, SOUND, UNREAD, FLAWED, "The answer is 7.", WRONG, "The answer is 9.", ""]
    audits = [*map(word_problem, responses), word_problem("3 + ", finish_reason="length")]
    parts = ("EM", "verified", "consistent", "unverified", "undecided", "incomplete", "false step", "truncated")
    assert rows(audits, "em", *parts) == [tuple((count, 9) for count in (5, 2, 0, 3, 1, 1, 1, 1))]
    assert table_formats.plain(table(audits, "em").rows[0].cells["verified range"]) == "22.2–33.3"
    kinds = ("wrong, with a false step", "wrong, none found", "no answer", "truncated")
    assert rows(audits, "errors", *kinds) == [((1, 9),) * 4]
    assert ("false step", "false step: arithmetic", 1) in rows(audits, "causes", "outcome", "cause", "responses")


def test_verified_is_not_applicable_only_where_nothing_could_be_verified():
    assert rows([word_problem(answer="7")], "em", "verified", "verified range", "consistent") == [(None, None, (1, 1))]
    assert rows([word_problem(WRONG)], "em", "verified") == [((0, 1),)]


def test_invalid_and_ungraded_records_are_listed_and_in_no_rate():
    audits = [word_problem(), word_problem(FLAWED, answer=None), word_problem(None)]
    assert rows(audits, "em", "EM") == [((1, 1),)]
    assert rows(audits, "no-gold", "outcome", "responses") == [("false step", 1)]
    assert rows(audits, "invalid", "cause", "responses") == [("no response", 1)]


@pytest.mark.parametrize("right", [0, 3, 10])
@pytest.mark.parametrize("samples", [1, 8])
def test_an_interval_is_the_exact_binomial_one_however_often_each_problem_is_sampled(right, samples):
    audits = [word_problem(SOUND if number < right else WRONG, number=number) for number in range(10)]
    (row,) = table(audits * samples, "em").rows
    assert (row.cells["EM"].low, row.cells["EM"].high) == pytest.approx((*binomtest(right, 10).proportion_ci(),))
    assert (row.cells["n"], row.cells.get("problems")) == (10 * samples, 10 if samples > 1 else None)


def test_one_problem_with_most_of_the_samples_leaves_the_interval_wide():
    audits = [word_problem()] * 1000 + [word_problem(number=number) for number in range(1, 10)]
    assert table(audits, "em").rows[0].cells["EM"].low < 0.03


def test_tasks_are_summed_only_within_a_part_and_a_style():
    audits = [
        generated(task, 3, right=part == "main", labels={"suite": "geometry", "part": part})
        for task in ("unit_sphere", "collinearity")
        for part in ("main", "sweep")
    ] + [generated("addition", 3, style=style) for style in ("rule", "cot", "direct")]
    assert rows(audits, "em-geometry", "task", "EM")[:4] == [
        ("all tasks", (2, 2)),
        ("all tasks (sweep)", (0, 2)),
        ("collinearity", (1, 1)),
        ("collinearity (sweep)", (0, 1)),
    ]
    assert rows(audits, "em-addition", "task") == [("addition, direct",), ("addition, cot",), ("addition, rule",)]
    assert rows(audits, "addition-state-sequence", "task", "state sequence") == [("addition, rule", (1, 1))]


def test_another_tool_s_fields_are_not_taken_for_labels():
    audits = [word_problem(extra={"style": f"s{size}", "size": size, "part": size, "family": "x"}) for size in (1, 2)]
    assert [each.name for each in report(audits).tables] == ["em"]
    assert rows(audits, "em", "task", "n") == [("math", 2)]


def test_stages_are_never_summed_even_with_no_evaluation_named():
    audits = [word_problem(extra={"family": "transfer", "stage": stage}) for stage in ("direct", "control")]
    assert rows(audits, "em-transfer", "task") == [("transfer, direct",), ("transfer, control",)]


def test_a_log_s_own_tasks_are_kept_apart():
    audits = [word_problem(extra={LOG_TASK: name}) for name in ("asdiv", "gsm8k")]
    assert rows(audits, "em", "task", "n") == [("all tasks", 2), ("asdiv", 1), ("gsm8k", 1)]


def test_runs_of_one_model_are_apart_if_their_settings_differ_but_not_their_seeds():
    runs = [{"thinking": "on", "seed": 0}, {"thinking": "on", "seed": 1}, {"thinking": None, "seed": 0}]
    audits = [word_problem(model="m", extra={"run": run | {"temperature": 1}}) for run in runs]
    assert rows(audits, "em", "model", "n") == [("m (thinking default)", 1), ("m (thinking on)", 2)]


def test_a_curve_has_a_point_for_each_style_and_size():
    audits = [
        generated("addition", size, style=style, right=size < limit)
        for style, limit in (("cot", 5), ("rule", 20))
        for size in (10, 2)
    ]
    assert rows(audits, "addition-by-digits", "task", "digits", "EM") == [
        ("addition, cot", 2, (1, 1)),
        ("addition, cot", 10, (0, 1)),
        ("addition, rule", 2, (1, 1)),
        ("addition, rule", 10, (1, 1)),
    ]
    (panels,) = next(each for each in report(audits).figures if each.name == "addition-by-digits").panels.values()
    shares = {line: [(size, rate.share) for size, rate in points.items()] for line, points in panels["EM"].items()}
    assert shares == {"cot": [(2, 1), (10, 0)], "rule": [(2, 1), (10, 1)]}


@pytest.mark.parametrize(
    ("task", "options"),
    [
        *((task, {}) for task in ("addition", "recursion", "composition", "unit_sphere", "convex_hull")),
        ("collinearity", {"sparse": True}),
    ],
)
def test_a_problem_without_a_size_shows_it(task, options):
    assert size_of(replace(generated(task, 5, right=False, **options), extra={})) == 5


def test_transfer_sets_the_stages_side_by_side_in_each_condition():
    def answered(record, response):
        inputs = {name: record.pop(name) for name in ("id", "task", "question", "problem", "answer")}
        return audit(record.pop("response", response), model="m", extra=record, **inputs)

    first, second = transfer.records(stages=["abstraction"], pairs="own", count=2)
    audits = formulas = [answered(first, first["answer"]), answered(second, "The answer is a.")]
    for condition in ("scaled", "baseline"):
        direct = transfer.records(condition, stages=["direct"], pairs="own", count=2)
        dependent = transfer.dependent_records(formulas, condition, stages=["transfer", "control"])
        audits = [
            *audits,
            *(answered(each, each["answer"]) for each in direct),
            *(answered(each, "") for each in dependent),
        ]
    stages = ("direct", "abstraction", "transfer", "control", "transfer, where its formula was right")
    assert rows(audits, "transfer-stages", "condition", *stages) == [
        (condition, (2, 2), (1, 2), (0, 2), (1, 2), (0, 1)) for condition in ("baseline", "scaled")
    ]
    assert not any("control" in task for (task,) in rows(audits, "errors", "task"))


def test_abstraction_is_scored_by_equivalence_and_by_exact_match():
    def labels(style, shots):
        return {"family": "abstraction", "style": style, "shots": shots, "evaluation": f"{style}, {shots}-shot"}

    audits = [word_problem(extra=labels("original", shots)) for shots in (0, 5)] + [
        audit(formula, problem={"reference": "x + y"}, extra=labels("abstracted", shots))
        for formula, shots in (("y + x", 0), ("x + y", 5))
    ]
    columns = [
        f"{shots}-shot {style}" for shots in (0, 5) for style in ("original", "abstracted", "abstracted, exact match")
    ]
    assert table(audits, "abstraction-shots").columns == ["model", *columns]
    assert rows(audits, "abstraction-shots", *columns) == [((1, 1), (1, 1), (0, 1), (1, 1), (1, 1), (1, 1))]


def test_past_the_limits_figures_leave_out_what_tables_keep(monkeypatch):
    monkeypatch.setattr(contents, "MAX_FIGURES", 1)
    monkeypatch.setattr(contents, "MAX_MODELS_DRAWN", 12)
    result = report([word_problem(WRONG, model=f"m{number}") for number in (*range(20), 19)])
    assert (len(result.tables[0].rows), len(result.figures), len(result.omissions)) == (20, 1, 2)
    assert list(result.figures[0].panels["math"]) == result.models
    assert (len(result.models), result.models[-1]) == (contents.MAX_MODELS_DRAWN, "m19")


def test_file_names_are_safe_and_distinct():
    audits = [word_problem(extra={"suite": suite}) for suite in ("../A", "a", "日本")]
    assert [each.name for each in report(audits).tables] == ["em-a", "em-a_2", "em"]


@pytest.mark.parametrize("value", [None, True, -3, "²", "9" * 5000, [1], {"a": {}}])
def test_a_stored_audit_may_hold_any_value(value):
    labels = ("suite", "part", "size", "style", "run", "instance", "stage", "condition", "shots", "evaluation")
    sound = generated("addition", 2)
    audits = [replace(sound, **{name: value}) for name in ("model", "task", "problem", "reason", "measures")] + [
        replace(sound, extra={"family": family, name: value})
        for name in labels
        for family in ("addition", "abstraction", "transfer", value)
    ]
    splits = [each for each in report(audits).tables if each.name.startswith("em")]
    assert sum(row.cells["n"] for each in splits for row in each.rows if "all tasks" not in row.cells["task"]) == len(
        audits
    )


@pytest.fixture(name="awkward")
def awkward_fixture():
    return table([word_problem(model=name) for name in NAMES], "em")


def test_markdown_shows_names_as_they_are(awkward):
    tokens = MarkdownIt("js-default", {"html": True}).parse(table_formats.markdown(awkward))
    cells = [[(part.type, part.content) for part in token.children] for token in tokens if token.children]
    assert all([("text", name)] in cells for name in NAMES)
    assert [("text", "100.0 (2.5–100.0)")] in cells


def test_csv_has_numbers_in_columns_of_their_own_and_no_formula(awkward):
    read = list(csv.DictReader(io.StringIO(table_formats.comma_separated(awkward))))
    assert {row["model"] for row in read} == {"'" * (name[0] in "=-") + name for name in NAMES}
    assert [float(read[0][f"EM{end}"]) for end in ("", " low", " high", " count", " of")] == [100, 2.5, 100, 1, 1]


def test_latex_gives_no_character_of_a_name_a_meaning(awkward):
    written = table_formats.latex(awkward)
    assert r"\$5 \& 10\% \#1 \textasciicircum{} \textasciitilde{} \{\textbackslash{}input\{nothing\} &" in written
    assert "\n{[}1{]}{*}x{*} " in written


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_its_pages(awkward, tmp_path):
    long = replace(awkward, name="long", rows=list(awkward.rows) * 12)
    (tmp_path / "all.tex").write_text(table_formats.latex_document([awkward, long]))
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "all.tex"]
    log = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout
    assert "Overfull" not in log and "too large" not in log

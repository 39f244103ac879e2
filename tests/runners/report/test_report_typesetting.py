"""Which text is a formula, and where the steps' edges fall in it."""

import pytest
from quus.grammar.document.document import read_document
from quus.runners.report.page.typesetting import formulas


def found(text):
    return [text[each.start : each.end] for each in formulas(text)]


@pytest.mark.parametrize(
    "formula",
    [
        r"\(x\)",
        "\\[\n a &= b \\\\[2pt] &= c \n\\]",
        r"$$5d = a \tag{1}$$",
        r"$\$5 \times 20%$",
        "$ x + 1 $",
        r"\begin{align} a &= b \end{align}",
        r"\boxed{\frac{\sqrt{2}}{2}}",
    ],
)
def test_a_formula_is_found_whole(formula):
    assert found(f"It costs $3, so {formula} holds.") == [formula]


@pytest.mark.parametrize(
    "text",
    [
        "$5 and $6, or $7-$8",
        "5$ and 6$",
        "$x is what she has left$",
        "```python\nprint('$x$')\n``` `$y$`",
        r"\(\frac{1}\) \(\unknown\)",
        r"\(\def\pi{3} \pi\) \(\renewcommand{\pi}{3} \pi\)",
        "\\(1 \u202e 2\\)",
        pytest.param("\\(" + "{" * 50_000 + "}" * 50_000 + "\\)", id="deep"),
        pytest.param("\\(" * 50_000 + "\\[" * 50_000 + "\\boxed{" * 20_000 + "\\begin{cases}" * 5_000, id="unclosed"),
    ],
)
def test_prices_code_and_what_could_mislead_stay_as_written(text):
    assert found(text) == []


def test_the_deepest_formula_that_is_converted_does_not_overflow_the_stack():
    assert len(found("\\(" + "{" * 999 + "x" + "}" * 999 + "\\)")) == 1


def test_a_step_s_edges_are_counted_in_drawn_characters():
    text = r"So \(\left(\frac{10}{2}\right) = \text{a b} = 5\)."
    cuts = [text.index("(\\frac"), text.index(" ="), text.index("b}"), text.index("5")]
    (formula,) = formulas(text, cuts)
    assert formula.cuts == dict(zip(cuts, (0, 5, 7, 9), strict=True))


def test_a_reply_in_json_is_typeset_as_it_reads():
    response = '```json\n{"reasoning": "So \\\\(\\\\frac{1}{2}\\\\).", "answer": "1/2"}\n```'
    (formula,) = formulas(read_document(response).text)
    assert (response[formula.start : formula.end], "<mfrac>" in formula.mathml) == (r"\\(\\frac{1}{2}\\)", True)

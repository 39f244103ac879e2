"""A line that is put forward as the line before it, rewritten."""

import pytest
from marking import finding, statuses, step_at, unmarked

# A sound text, and one much like it with a false step.
TWINS = [
    ("x^2 - 4x + 4 + y^2 + 9 = 20\nx^2 + y^2 - 4x = 7", "x^2 - 4x + 4 + y^2 + 9 = 20\n«x^2 + y^2 - 4x + 13 = 0»"),
    (
        "3 * 2^x + 5 * 3^x = 2^x + 40. Simplifying, 2 * 2^x + 5 * 3^x = 40.",
        "3 * 2^x + 5 * 3^x = 2^x + 40. Simplifying, «4 * 2^x + 5 * 3^x = 40».",
    ),
    (
        r"$\cos^2 t - \cos t - 2 = 0$. Factoring, $(\cos t - 2)(\cos t + 1) = 0$.",
        r"$\cos^2 t - \cos t - 2 = 0$. Factoring, $«(\cos t + 2)(\cos t - 1) = 0»$.",
    ),
    ("2n + 3m + 1 > 20. Rearranging, 2n + 3m ≥ 20.", "2n + 3(m + 1) > 20. Expanding, «2n + 3m > 20»."),
    (r"$R = \sqrt{x^2 + 9} = \sqrt{(7-x)^2 + 16}$", r"$«\sqrt{(x-0)^2 + 7^2} = \sqrt{x^2 + 14}»$"),
    ("h^2 = 13^2 - x^2 = 15^2 - (14-x)^2", "h^2 = «15^2 - (14-x)^2 = 29 + 14x - x^2»"),
    ("Expanding the garden, (x+2)(x+3) = x^2 + 46.", "Expanding the product, «(x+2)(x+3) = x^2 + 6x + 5»."),
    (r"Using the identity: $1 - \cos^2 t = 3 \cos t$.", r"We use the identity: $«1 - \cos^2 t = 2 \sin t»$."),
    ("After one step, $2k + 1$ becomes $6k + 4$.", "Expanding, $«3(2k + 1)$ becomes $6k + 4»$."),
    ("∫ (x+1) dx = (x+1)^2/2 + C = x^2/2 + x + C", "«∫ (x+1) dx = x^2 + x + C»"),
    ("The second derivative of x^3 is 6x.", "The «derivative of x^3 is 6x»."),
]


@pytest.mark.parametrize(("sound", "flawed"), TWINS)
def test_only_the_false_line_is_refuted(sound, flawed):
    assert "refuted" not in statuses(sound)
    assert step_at(flawed).status == "refuted"


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (r"Let $\pi r^3 = 3\pi h$, which simplifies to $«r^3 = 3h»$.", ("proved", "entailment")),
        ("|a - b| = |b - 2c|. Squaring, «(a - b)^2 = (b - 2c)^2».", ("proved", "entailment")),
        ("|3k| ≤ 100 ⇒ «|k| ≤ 33»", ("assumed", "whole_unknowns")),
        ("x^2 > 9 ⇒ «x > 3» or x < -3", ("assumed", "root")),
    ],
)
def test_a_sound_move_is_not_left_open(line, found):
    assert finding(line) == found
    assert "undecided" not in statuses(unmarked(line))

"""Derivatives are worked out, and claims about integrals are differentiated."""

import random

import pytest
import sympy
from marking import step_at
from quus.verifier import audit


@pytest.mark.parametrize(
    ("claim", "right", "wrong"),
    [
        ("f(x) = x^2. «f'(3) = @».", "6", "7"),
        ("Let g(x) = x^3 + x. Then «g''(x) = @».", "6x", "3x"),
        ("«d/dx(e^(2x)) = @»", "2e^(2x)", "e^(2x)"),
        (r"$«\frac{d}{dx}(x^2 \sin x) = @»$", r"2x \sin x + x^2 \cos x", r"2x \cos x"),
        ("The «derivative of x^3 is @».", "3x^2", "3x^3"),
        ("«∫ 3x^2 + 4 dx = @»", "x^3 + 4x + C", "3x^3 + 4x + C"),
        ("The «integral of 4*X**3 is @».", "X**4", "12*X**2"),
        (r"$«\int \frac{1}{x} \, dx = @»$", r"\ln|x| + C", r"\frac{1}{x^2} + C"),
        (r"$«\int x e^x dx = @»$", r"x e^x - \int e^x dx", r"x e^x + \int e^x dx"),
        ("Let u = 3x + 1. «∫ cos(3x + 1) dx = @»", "∫ cos(u) * (du/3)", "∫ cos(u) du"),
        (r"$«\int_0^2 x^3 \, dx = @»$", "4", "8"),
        (r"$«\int_{0}^{\pi} \sin x \, dx = @»$", "2", "0"),
    ],
)
def test_a_claim_of_calculus_is_decided(claim, right, wrong):
    assert [step_at(claim.replace("@", value)).status for value in (right, wrong)] == ["proved", "refuted"]


def test_a_derivative_set_to_zero_is_an_equation():
    assert [step.status for step in audit("f(x) = x^2 - 4x. f'(x) = 0 gives x = 2.").steps][1:] == ["assumed", "proved"]


def test_an_integral_across_a_pole_is_not_decided():
    assert step_at(r"$«\int_{-1}^{1} \frac{1}{x^2} \, dx = -2»$").status == "undecided"


def test_derivatives_agree_with_sympy():
    rng, x = random.Random(0), sympy.Symbol("x")
    for _ in range(25):
        inner = rng.randint(2, 9) * x ** rng.randint(1, 3) + rng.randint(1, 9)
        body = rng.choice([sympy.sin, sympy.cos, sympy.log, sympy.exp])(inner) * x ** rng.randint(-1, 2)
        claim = f"d/dx({body}) = {sympy.diff(body, x)}".replace("log", "ln")
        assert [step.status for step in audit(claim).steps] == ["proved"], claim
        assert "proved" not in [step.status for step in audit(f"{claim} + x").steps], claim

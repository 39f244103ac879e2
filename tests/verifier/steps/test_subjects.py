"""School and competition mathematics: each true claim is proved, and its near twin is refuted."""

import random

import pytest
import sympy
from marking import statuses
from quus.verifier import audit

CLAIMS = [
    (r"$\lim_{x \to 0} \frac{\sin 3x}{x} = @$", "3", "1"),
    (r"$\lim_{x \to 2} \frac{x^2-4}{x-2} = \lim_{x\to 2} (x+2) = @$", "4", "2"),
    (r"$\lim_{x \to 0} \frac{1-\cos x}{x^2} = @$", r"\frac12", "1"),
    (r"$\lim_{n \to \infty} \frac{3n^2+1}{2n^2-n} = @$", r"\frac32", "3"),
    (r"$\lim_{n \to \infty} \left(1+\frac{2}{n}\right)^n = @$", "e^2", "e"),
    (r"$\lim_{x \to \infty} \left(-\frac58\right)^x = @$", "0", "1"),
    (r"$\lim_{x \to \infty} x^2 e^{-x} = @$", "0", "1"),
    (r"$\lim_{x \to \infty} \frac{\ln x}{x} = @$", "0", r"\infty"),
    (r"$\lim_{x \to 0^+} \frac{1}{x} = @$", r"\infty", "0"),
    (r"$\lim_{x \to -\infty} \frac{\sqrt{4x^2+1}}{x} = @$", "-2", "2"),
    (r"$\lim_{x \to 4} \frac{\sqrt{x}-2}{x-4} = @$", r"\frac14", r"\frac12"),
    (r"$\lim_{h \to 0} \frac{(x+h)^2-x^2}{h} = @$", "2x", "x"),
    ("lim_{x→0} (e^x - 1)/x = @", "1", "0"),
    (r"$\sum_{k=1}^{n} k^2 = @$", r"\frac{n(n+1)(2n+1)}{6}", r"\frac{n(n+1)(2n+1)}{3}"),
    (r"$\sum_{k=1}^{n} (2k-1) = @$", "n^2", "n^2+1"),
    (r"$\sum_{k=0}^{n-1} 2^k = @$", "2^n - 1", "2^n"),
    (r"$\sum_{k=0}^{n-1} ar^k = @$", r"\frac{a(1-r^n)}{1-r}", r"\frac{a(1-r^{n+1})}{1-r}"),
    (r"$\sum_{n=1}^{\infty} \frac{1}{2^n} = @$", "1", "2"),
    (r"$\sum_{n=1}^{\infty} \frac{n}{3^n} = @$", r"\frac34", r"\frac32"),
    (r"$\sum_{n=0}^{\infty} \left(-\frac13\right)^n = @$", r"\frac34", r"\frac32"),
    (r"$\sum_{n=1}^{\infty} \frac{1}{n(n+2)} = @$", r"\frac34", r"\frac12"),
    (r"$\sum_{k=1}^{n} \frac{1}{k(k+1)} = @$", r"\frac{n}{n+1}", r"\frac{1}{n+1}"),
    (r"$\sum_{n=1}^{\infty} \frac{1}{n^2} = @$", r"\frac{\pi^2}{6}", r"\frac{\pi^2}{8}"),
    (r"$\sum_{n=0}^{\infty} \frac{2^n}{n!} = @$", "e^2", "e^3"),
    (r"$\sum_{k=1}^{1000000} k = @$", "500000500000", "500000050000"),
    (r"$1 + 2 + 3 + \dots + n = @$", r"\frac{n(n+1)}{2}", r"\frac{n(n-1)}{2}"),
    (r"$1 + 3 + 5 + \dots + (2n-1) = @$", "n^2", "2n^2"),
    (r"$a+(a+d)+\cdots+(a+5d) = @$", "6a + 15d", "6a + 10d"),
    (r"$1 + 2 + 4 + \dots + 64 = @$", "127", "128"),
    (r"$1^2 + 2^2 + 3^2 + \dots + 10^2 = @$", "385", "375"),
    (r"$\frac12 + \frac14 + \frac18 + \cdots = @$", "1", "2"),
    (
        r"$\frac{1}{1\cdot2} + \frac{1}{2\cdot3} + \dots + \frac{1}{99\cdot100} = @$",
        r"\frac{99}{100}",
        r"\frac{98}{100}",
    ),
    (r"$1 - 2 + 3 - 4 + \dots + 99 = @$", "50", "49"),
    (r"$1 + x + x^2 + \dots + x^9 = @$", r"\frac{x^{10}-1}{x-1}", r"\frac{x^{9}-1}{x-1}"),
    (r"$1 \cdot 2 \cdot 3 \cdots 10 = @$", "3628800", "3628000"),
    (r"$\frac12 \cdot \frac23 \cdot \frac34 \cdot \ldots \cdot \frac{9}{10} = @$", r"\frac{1}{10}", r"\frac19"),
    (r"$\int_0^1 x e^x dx = @$", "1", "e"),
    (r"$\int_0^1 2x e^{x^2} dx = @$", "e - 1", "e"),
    (r"$\int_1^e \ln x \, dx = @$", "1", "e"),
    (r"$\int_1^e \frac{\ln x}{x} dx = @$", r"\frac12", "1"),
    (r"$\int_1^{2} x^2 \ln x \, dx = @$", r"\frac83 \ln 2 - \frac79", r"\frac83 \ln 2"),
    (r"$\int_0^{\pi} x \sin x \, dx = @$", r"\pi", r"2\pi"),
    (r"$\int_0^{\pi} \sin^2 x \, dx = @$", r"\frac{\pi}{2}", r"\pi"),
    (r"$\int_0^{\pi/2} \sin^3 x \cos x \, dx = @$", r"\frac14", r"\frac13"),
    (r"$\int_0^{\pi/4} \sec^2 x \, dx = @$", "1", "2"),
    (r"$\int_0^{\pi/4} \tan x \, dx = @$", r"\frac12 \ln 2", r"\ln 2"),
    (r"$\int_0^{\pi} e^x \sin x \, dx = @$", r"\frac{e^{\pi}+1}{2}", r"\frac{e^{\pi}-1}{2}"),
    (r"$\int_0^4 \sqrt{x} \, dx = @$", r"\frac{16}{3}", r"\frac83"),
    (r"$\int_0^3 x\sqrt{x+1} \, dx = @$", r"\frac{116}{15}", r"\frac{106}{15}"),
    (r"$\int_0^{\sqrt3} \frac{x}{\sqrt{x^2+1}} dx = @$", "1", "2"),
    (r"$\int_1^{40} \frac{1}{x^2} dx = \left[-\frac1x\right]_1^{40} = @$", r"\frac{39}{40}", r"\frac{41}{40}"),
    (r"$\int_0^1 \frac{1}{1+x^2} dx = @$", r"\frac{\pi}{4}", r"\frac{\pi}{2}"),
    (r"$\int_0^1 \frac{dx}{(x+1)(x+2)} = @$", r"\ln\frac43", r"\ln\frac32"),
    (r"$\int_0^1 \frac{2x}{(x^2+1)^2} dx = @$", r"\frac12", r"\frac14"),
    (r"$\int_0^{\infty} x e^{-x} dx = @$", "1", "2"),
    (r"$\int_0^3 |x-1| dx = @$", r"\frac52", r"\frac32"),
    (r"$\int_0^1 2^x dx = @$", r"\frac{1}{\ln 2}", "1"),
    (r"$\int_0^1 x e^x dx = \left[x e^x\right]_0^1 @ \int_0^1 e^x dx$", "-", "+"),
    (r"Let $u = x^2+1$. $\int_0^2 \frac{x}{x^2+1} dx = @ \int_1^5 \frac{1}{u} du$", r"\frac12", ""),
    (r"Let $y = x^3$. Then $\frac{dy}{dx} = @$.", "3x^2", "3x"),
    (r"Let $L = x^2 y$. Then $\frac{\partial L}{\partial x} = @$.", "2xy", "2x"),
    (r"$3^{-1} \equiv @ \pmod 7$", "5", "4"),
    (r"$3x \equiv 2 \pmod 7$, so $x \equiv @ \pmod 7$.", "3", "4"),
    (r"$360 = 2^3 \cdot 3^2 \cdot @$", "5", "7"),
    ("$1011_2 = @$", "11", "13"),
    ("In base 8, 7 + 4 = @.", "13", "14"),
    (r"$\sqrt{50} + \sqrt{18} = @\sqrt2$", "8", "7"),
    (r"$\log_2 48 - \log_2 3 = @$", "4", "3"),
    (r"Recall the identity $\cos 2x = @$.", r"1 - 2\sin^2 x", r"1 - \sin^2 x"),
    (r"$2e^{i\pi/3} = @$", r"1 + i\sqrt3", r"\sqrt3 + i"),
    (r"$(2\operatorname{cis} 30^\circ)^3 = @$", "8i", "6i"),
    (r"$(\cos 15^\circ + i\sin 15^\circ)^6 = @$", "i", "1"),
    (r"For the complex number, $\text{Re}\left(\frac{1}{1+i}\right) = @$.", r"\frac12", "1"),
    (r"$|2 + 2i\sqrt3| = @$ is the modulus.", "4", "8"),
    ("If $x < 3$, then $|x-3| = @$.", "3 - x", "x - 3"),
    (
        r"The polynomial $x^2 - 5x + 3$ has roots $\alpha$ and $\beta$. Then $\frac1\alpha + \frac1\beta"
        " = @$.",
        r"\frac53",
        r"\frac35",
    ),
    (r"$[0, 3) \cap (1, 5] = @$", "(1, 3)", "[1, 3)"),
    (r"$(-\infty, 2) \cup [2, 5) = @$", r"(-\infty, 5)", r"(-\infty, 5]"),
    (r"Let $A = \{1,2,3\}$ and $B = \{2,3,4\}$. Then $A \cap B = @$.", r"\{2,3\}", r"\{2\}"),
    (r"$\{1,2,3\} \setminus \{2\} = @$", r"\{1,3\}", r"\{1\}"),
    (r"So $\sqrt2 \in @$.", "(1, 2)", "(2, 3)"),
    (r"So $\{1\} \subseteq @$.", "[0, 2]", "(1, 2]"),
    (r"$|\{1,2,2,3\}| = @$", "3", "4"),
    (r"We solve $x^2 - 5x + 6 < 0$. The solution is $x \in @$.", "(2, 3)", "(1, 3)"),
    ("$|2x - 1| \\le 5$\n$\\Rightarrow x \\le @$", "3", "2"),
    (r"$\begin{pmatrix} 1 & 1 \\ 0 & 1 \end{pmatrix}^5 = \begin{pmatrix} 1 & @ \\ 0 & 1 \end{pmatrix}$", "5", "4"),
    (r"$\begin{pmatrix} 2 & 1 \\ 5 & 3 \end{pmatrix}^{-1} = \begin{pmatrix} 3 & -1 \\ @ & 2 \end{pmatrix}$", "-5", "5"),
    (r"$\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}^T = \begin{pmatrix} 1 & @ \\ 2 & 4 \end{pmatrix}$", "3", "2"),
    (r"$\vec{PQ} = Q - P = (4, 6) - (1, 2) = (3, @)$", "4", "5"),
    (r"$\|(3, 4, 12)\| = @$", "13", "12"),
    (r"$\sqrt{(4-1)^2 + (6-2)^2} = @$", "5", "7"),
    (r"$3 \text{ km} + 200 \text{ m} = @ \text{ m}$", "3200", "3020"),
]
WITH_A_QUESTION = [
    (
        r"Let $f(x) = \begin{cases} x^2 & \text{if } x < 0 \\ 2x+1 & \text{if } x \ge 0 \end{cases}$",
        "We have $f(-3) = @$.",
        "9",
        "-5",
    ),
    (
        r"Let $f(n) = \begin{cases} n/2 & \text{if } n \text{ is even}, \\ 3n+1 & \text{otherwise.}"
        r" \end{cases}$",
        "We have $f(f(7)) = @$.",
        "11",
        "67",
    ),
    ("Let $r$ and $s$ be the roots of $2x^2 - 6x + 1 = 0$. Find $r^2+s^2$.", "By Vieta, $r + s = @$.", "3", "-3"),
    ("Let $a$, $b$, $c$ be the roots of $x^3 - 2x^2 + 3x - 5$.", "So $a^2+b^2+c^2 = @$.", "-2", "10"),
    ("Let $a_1 = 2$ and $a_{n+1} = 3a_n - 1$. Find $a_4$.", "$a_2 = 5$, $a_3 = @$.", "14", "15"),
    ("Let $F_1 = 1$, $F_2 = 1$ and $F_n = F_{n-1} + F_{n-2}$.", "We get $F_{10} = @$.", "55", "54"),
    ("Let $f(0) = 1$ and $f(n) = n f(n-1) + 1$.", "So $f(3) = @$.", "16", "15"),
    ("Let $P = (1, 2, 3)$ and $Q = (4, 6, 3)$.", r"$\vec{PQ} = Q - P = (3, @, 0)$", "4", "5"),
    (r"Define $a \star b = a^2 - b$. Find $3 \star 2$.", r"$3 \star 2 = @$", "7", "8"),
]
LAWS = [
    r"$x^n - 1 = (x-1)(x^{n-1} + x^{n-2} + \dots + x + 1)$",
    r"$\int u \, dv = uv - \int v \, du$",
    "$(uv)' = u'v + uv'$",
    r"$\frac{d}{dx}(x^2 + y^2) = 2x + 2y\frac{dy}{dx}$",
    r"$a \equiv 2 \pmod 5$ and $b \equiv 3 \pmod 5$, so $ab \equiv 1 \pmod 5$.",
    r"$\sqrt{ab} = \sqrt a \sqrt b$",
    "$(a^b)^c = a^{bc}$",
    r"$\ln(ab^2c^3d^4) = \ln a + 2\ln b + 3\ln c + 4\ln d$",
    r"For $x > 0$, $\sqrt{4x^2} = 2x$.",
    r"$e^{i\theta} + e^{-i\theta} = 2\cos\theta$",
]


def last_status(response, question=None):
    found = statuses(response, question=question)
    assert set(found[:-1]) <= {"proved", "assumed"}, found
    return found[-1]


@pytest.mark.parametrize(("question", "claim", "right", "wrong"), [(None, *each) for each in CLAIMS] + WITH_A_QUESTION)
def test_a_claim_is_decided(question, claim, right, wrong):
    assert last_status(claim.replace("@", right), question) == "proved"
    assert "refuted" in statuses(claim.replace("@", wrong), question=question)


@pytest.mark.parametrize("law", LAWS)
def test_a_law_is_proved(law):
    assert last_status(law) == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        r"$\sqrt{x^2} = x$",
        r"$\int_0^{\pi} \sec^2 x \, dx = 0$",
        r"$\int_{-1}^{2} \frac{1}{x} \, dx = \ln 2$",
        r"$\sum_{n=0}^{\infty} 2^n = -1$",
        r"$\sum_{n=0}^{\infty} \frac{1}{n(n+1)} = 1$",
        r"$\lim_{x \to 0} \frac{1}{x} = \infty$",
        r"$\lim_{x \to 0} \lfloor x \rfloor = 0$",
        r"$\lim_{x \to \infty} \sin x = 0$",
        r"$\lim_{x \to 0} \frac{(1+x)^{1/x} - e}{x} = 0$",
        r"$1 + 2 + 4 + \dots + 100 = 217$",
        r"$3 \oplus 4 = 7$",
    ],
)
def test_what_has_no_value_here_is_not_proved(claim):
    assert last_status(claim) == "undecided"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Since 97 is prime, we stop.", "Since 91 is prime, we stop."),
        ("6^2 + 1 = 37, which is prime.", "6^2 + 1 = 37, which is not prime."),
        ("Note that 51 is divisible by 3.", "Note that 51 is not divisible by 3."),
        ("So 196 is a perfect square.", "So 186 is a perfect square."),
        ("The divisors of 12 are 1, 2, 3, 4, 6, 12.", "The divisors of 12 are 1, 2, 3, 6, 12."),
        ("The reverse of 32 is prime.", "Thus 32 is prime."),
        ("So 12 is not divisible by 4 and 5 at once.", "So 12 is not divisible by 4."),
        ("The unitary divisors of 12 are 1, 3, 4, 12.", "The positive divisors of 12 are 1, 3, 4, 12."),
        ("So 15 is divisible by 2, a contradiction.", "So 15 is divisible by 2, as wanted."),
    ],
)
def test_a_number_that_is_described_falsely_is_refuted(true, false):
    assert "refuted" not in statuses(true)
    assert [step.rule for step in audit(false).steps if step.status == "refuted"] == ["property"]


def test_integrals_and_sums_agree_with_sympy():
    rng, x, n = random.Random(0), sympy.Symbol("x"), sympy.Symbol("n")
    for _ in range(8):
        a, b, top = rng.randint(1, 4), rng.randint(1, 5), rng.randint(2, 4)
        body = rng.choice([x * sympy.exp(a * x), x**a * sympy.log(x), (x + b) / (x + a), x * sympy.cos(a * x)])
        term = rng.choice([x**a + b, b * x / 2**x, 1 / (x * (x + a))])
        total = sympy.summation(term, (x, 1, n if a % 2 else 30))
        claims = {f"∫_1^{top} ({body}) dx": sympy.integrate(body, (x, 1, top))}
        claims[rf"\sum_{{x=1}}^{{{'n' if a % 2 else 30}}} ({term})"] = total
        for left, value in claims.items():
            claim = f"${left} = {value}$".replace("log", "ln").replace("**", "^")
            assert statuses(claim) == ["proved"], claim
            assert "proved" not in statuses(claim[:-1] + " + 1/7$"), claim

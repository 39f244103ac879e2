"""Audit responses that are shaped to break the checker, each in a process of its own: the time, memory and limit met.

Times are CPU seconds of `audit`, with the import of any solver. It exits 1 past 2 seconds or 1 GB. It needs `fork`.
With --grade, the repeated pieces go to `grade` instead, in each place from which an answer is read.
"""

import argparse
import multiprocessing
import re
import resource
import sys
import time
import warnings
from collections.abc import Callable

from quus.verifier import audit, grade

MEGABYTE = 999_000
SECONDS, MEGABYTES = 2, 1000
TASKS = {
    "math": {
        "question": "Ann has 3 boxes of 4 pens. How many pens has she?",
        "answer": "3 * 4 = <<3*4=12>>12\n#### 12",
    },
    "math: equation": {"question": "Solve x^2 - 24x + 144 = 0.", "answer": "12"},
    "math: inequality": {"question": "Find the largest integer x with |2x - 1| < 25.", "answer": "12"},
    "math: gcd": {"question": "Find the greatest common divisor of 84 and 60.", "answer": "12"},
    "math: integral": {"question": "Evaluate $\\int_0^2 6x dx$.", "answer": "12"},
    "unit_sphere": {"problem": {"points": [["3/5", "4/5"], ["1", "0"]]}},
    "collinearity": {"problem": {"points": [["0", "0"], ["1", "2"], ["2", "4"]]}},
    "convex_hull": {"problem": {"q": ["1", "1"], "vertices": [["0", "0"], ["4", "0"], ["0", "4"]]}},
    "recursion": {"problem": {"rule": "add", "inputs": {"A": "5", "B": "7"}}},
    "addition": {"problem": {"a": "5", "b": "7"}},
    "composition": {"problem": {"functions": {"f": "x + 2", "g": "2*x"}, "apply": ["f", "g"], "input": "4"}},
    "formula": {"problem": {"reference": "x * y", "variables": ["x", "y"]}},
}
REPEATED = [
    " ",
    "1",
    "1 ",
    "1 ",
    "1+",
    "1=",
    "x",
    "x ",
    "x=",
    "(",
    ")",
    "{",
    "$",
    "\\",
    "\n",
    "|",
    "-",
    "*",
    "the ",
    "so ",
    "12. ",
]
REPEATED += [
    "1+1=2\n",
    "x=1\n",
    '(1,2,0,"")\n',
    "\\frac",
    "\\boxed{",
    "\\boxed{12}",
    "\\text{",
    "<think>",
    "<<",
    "| 1 ",
]
REPEATED += [
    "The answer is ",
    "5 + 7 = 12, carry 1. ",
    "√",
    "\ud800",
    "\x1b[2J",
    "1\n",
    "one ",
    "\\(",
    "f(",
    "1,",
    "a1 ",
    "<p><b>1</b></p>",
    "&times;",
]


def filled(piece: str) -> str:
    return piece * (MEGABYTE // len(piece))


def repeated(piece: str) -> str:
    """As much of it as every formal task reads."""
    return piece * (5900 // max(1, len(re.findall(r"\w+|[^ ]", piece))))


def lines(line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(2, 20_000)))[:MEGABYTE]


CASES: dict[str, Callable[[], str]] = {
    "power tower": lambda: "9^{9^{9^{9^9}}} = 12",
    "many towers": lambda: lines(lambda n: f"{n}^{{9^{{9}}}} = 12"),
    "large powers": lambda: lines(lambda n: f"{n}^{{20000}} / 7^{{{20000 + n}}} = 12"),
    "factorial": lambda: "(10^{12})! = 12, and ((99!)!)! = 12",
    "many factorials": lambda: lines(lambda n: f"{20000 + n}! = 12"),
    "binomials": lambda: lines(lambda n: f"\\binom{{{40000 + n}}}{{20000}} = 12"),
    "huge root": lambda: "\\sqrt[3]{7^{100000}} = 12, \\sqrt[999999999]{2} = 12, \\sqrt{3^{200000} + 1} = 12",
    "many roots": lambda: lines(lambda n: f"\\sqrt{{{n} + \\sqrt{{{n}}}}} + \\sin({n}) + \\ln({n}) = 12"),
    "nested roots": lambda: "\\sqrt{2 + " * 30 + "2" + "}" * 30 + " = 2",
    "long numbers": lambda: lines(lambda n: f"{'7' * 100_000} / {'3' * 99_000}{n} = 12" if n < 7 else ""),
    "nested brackets": lambda: "(" * 10_000 + "12" + ")" * 10_000 + " = 12",
    "many deep brackets": lambda: filled("(" * 35 + "1" + " + 1)" * 35 + " = 36\n"),
    "expansion": lambda: "(a+b+c+d)^200 = a^200",
    "long coefficients": lambda: "(a/3 + b/7)^{500} = 12\n" * 9,
    "many expansions": lambda: lines(lambda n: f"(a+b+c+{n}d)^9 = (x+y)^{{200}}"),
    "nested sums": lambda: "\\sum_{a=1}^{999}\\sum_{b=1}^{999}\\sum_{c=1}^{999} abc = 12",
    "a sum within the limit": lambda: "\\sum_{k=1}^{20000} \\frac{1}{k} = 12",
    "non-linear system": lambda: (
        "x^3 + y^3 + z^3 = 33\nx y z = 7 + w^2\nx^2 y + y^2 z + z^2 w = 1\nSo x + y + z + w = 12"
    ),
    "many non-linear systems": lambda: lines(lambda n: f"x^5 y - {n} x y^4 + y^6 = {n * n} + x^6, so x^3 y^3 > {n}"),
    "linear system": lambda: lines(
        lambda n: " + ".join(f"{n * k % 97 + 1}x_{{{(n + k * k) % 150}}}" for k in range(9)) + " = 1"
    ),
    "identities": lambda: lines(lambda n: f"\\sin(x + {n % 9}y) = \\sin(x)\\cos({n % 9}y) + \\cos(x)\\sin({n % 9}y)"),
    "many equations": lambda: lines(lambda n: f"{n}x^2 - {24 * n}x + {144 * n} = 0"),
    "many inequalities": lambda: lines(lambda n: f"\\frac{{x^3 - {n}x}}{{|x - {n}|}} < {n}, so x \\in (-{n}, 13)"),
    "high degree": lambda: lines(lambda n: f"720720x^{{4000}} - {n}x^{{1999}} + 720720 < 0"),
    "exponentials": lambda: lines(lambda n: f"2^{{99x}} - {n} \\cdot 6^{{x/{n}}} = \\log_2(x^{{{n}}} + 1)"),
    "laws": lambda: lines(lambda n: f"((a^b)^c)^{{d^{{{n}}}}} = a^{{b c d^{{{n}}}}}"),
    "nested functions": lambda: "F(x) = x^9 + 1\nG(x) = F(F(F(x)))\nH(x) = G(G(G(x)))\nH(H(2)) = 12",
    "functions of functions": lambda: (
        f"F(x) = {'sin(' * 25}x{')' * 25}\n" + lines(lambda n: f"{'F(' * (n % 30 + 1)}{n}{')' * (n % 30 + 1)} = 12")
    ),
    "derivatives": lambda: lines(
        lambda n: "\\frac{d}{dx}" * 12 + f"\\frac{{\\sin({n}x^2)}}{{\\sqrt{{x^3 + {n}}}}} = 12"
    ),
    "integrals": lambda: lines(lambda n: f"\\int_0^{{{n}}} x^{{{n % 90}}} e^{{{n}x}} \\sin(x) dx = 12"),
    "congruences": lambda: lines(lambda n: f"(x + {n})^{{{n % 400}}} \\equiv {n}^{{{n}^{{5}}}} \\pmod{{x^2 + {n}}}"),
    "many names": lambda: lines(lambda n: f"x_{{{n}}} = x_{{{n - 1}}} + 1"),
    "many false steps": lambda: lines(lambda n: f"{n} apples * 3% + {n}.5 = {n + 1} dollars"),
    "many true steps": lambda: lines(lambda n: f"{n} + 1 = {n + 1}"),
    "determinants": lambda: filled("\\begin{vmatrix}" + "a&b&c&d&1&2\\\\" * 5 + "1&2&3&4&5&x\\end{vmatrix} = 12\n"),
    "broken LaTeX": lambda: filled("\\frac{\\sqrt[{\\left( \\begin{pmatrix} 1 & $ ^_ \\end{cases} \\] }} \\right. "),
    "long thinking": lambda: "<think>" + filled("5 + 7 = 12. Wait. ") + "</think>5 + 7 = 12.",
    "lone surrogates": lambda: "3 \udc80* 4 = 12 \ud800 \\boxed{12\udfff}",
    "terminal escapes": lambda: "\x1b]0;title\x07\x1b[2J3 * 4 = \x1b[31m12\x9b0m\x00",
    "Python code": lambda: "__import__('os').getpid() = 12\n```python\nwhile True: 9**9**9\n```\n\\boxed{exit(12)}",
}
CASES |= {f"{piece!a} below MAX_WORDS": lambda piece=piece: repeated(piece) for piece in REPEATED}
CASES |= {f"1 MB of {piece!a}": lambda piece=piece: filled(piece) for piece in REPEATED}


PLACES: dict[str, Callable[[str], dict[str, str]]] = {
    "reply": lambda text: {"response": f'{text}\nThe "answer" is 12.', "answer": "12"},
    "closing": lambda text: {"response": text, "answer": "1, 2"},
    "sentence": lambda text: {"response": f"The answer is 1{text}x", "answer": "x^2 + 1", "question": "What is it?"},
    "box": lambda text: {"response": f"\\boxed{{{text}x}}", "answer": "(1, 2]"},
    "tag": lambda text: {"response": f"<answer>{text}x</answer>", "answer": "Maria"},
    "choice": lambda text: {"response": f"Answer: B{text}x", "answer": "B"},
    "yes or no": lambda text: {"response": f"{text}x", "answer": "yes"},
    "gold": lambda text: {"response": "The answer is 12.", "answer": f"[{text}x"},
    "question": lambda text: {"response": "Q: what is it\nThe answer is x + 12.", "answer": "12", "question": text},
}
IN_ANSWERS = [
    "**a",
    "\\[",
    "\\{x|",
    "1 or ",
    "<answer>",
    "[THINK]Q[/THINK]",
    '{"answer": ',
    ":",
    "<",
    "Aa ",
    "all real ",
]
# The shorter text is within MAX_ANSWER_CHARACTERS, and its one number within MAX_DIGITS.
ANSWER_CASES: dict[str, Callable[[], str]] = {
    f"{size // 1000} kB of {piece!a}": lambda piece=piece, size=size: filled(piece)[:size]
    for piece in REPEATED + IN_ANSWERS
    for size in (110_000, MEGABYTE)
}


def trial(case: str, task: str) -> tuple[float, float, str, str]:
    resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
    text = (ANSWER_CASES if task in PLACES else CASES)[case]()
    start = time.process_time()
    outcome = (grade(**PLACES[task](text)).reason or "right", "") if task in PLACES else audited(text, task)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return seconds, peak / 1e6, *outcome


def audited(text: str, task: str) -> tuple[str, str]:
    result = audit(f"{text}\nThe answer is 12.", task=task.partition(":")[0], **TASKS[task])
    notes = " ".join(filter(None, [result.note, *(step.note for step in result.steps)]))
    limits = ", ".join(sorted(set(re.findall(r"past the limit (\w+)", notes))))
    return f"{result.verdict} ({result.reason})", limits


def isolated(case: str, task: str) -> tuple[float, float, str, str]:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=lambda: sender.send(trial(case, task)))
    process.start()
    process.join()
    return receiver.recv() if process.exitcode == 0 else (float("inf"), 0, f"ended with {process.exitcode}", "")


def main() -> None:
    warnings.simplefilter("error", RuntimeWarning)
    parser = argparse.ArgumentParser(description=__doc__)
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--grade", action="store_true", help="grade answers, and check no steps")
    subject.add_argument("--task", action="append", choices=TASKS, help="all of them by default")
    parser.add_argument("--case", default="", metavar="PATTERN")
    arguments = parser.parse_args()
    results = []
    print("| task | response | seconds | MB | verdict | limit |\n|---|---|--:|--:|---|---|")
    for task in PLACES if arguments.grade else arguments.task or TASKS:
        if arguments.grade:
            grade("It is x + 1.", answer="1 + x")
        elif (warm := audit("1 + 1 = 2", task=task.partition(":")[0], **TASKS[task])).verdict == "invalid":
            sys.exit(f"{task}: {warm.note}")
        for case in filter(re.compile(arguments.case).search, ANSWER_CASES if arguments.grade else CASES):
            seconds, megabytes, verdict, limits = isolated(case, task)
            results.append((seconds, megabytes))
            print(f"| {task} | {case} | {seconds:.2f} | {megabytes:.0f} | {verdict} | {limits} |", flush=True)
    missed = sum(seconds > SECONDS or megabytes > MEGABYTES for seconds, megabytes in results)
    seconds, megabytes = map(max, zip(*results, strict=True))
    print(f"\n{len(results)} trials: at most {seconds:.2f} s and {megabytes:.0f} MB; {missed} past a target")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()

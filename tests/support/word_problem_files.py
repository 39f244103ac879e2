"""Small stand-ins for ASDiv and GSM8K, in their formats. Every story here was written for these tests."""

import json
from xml.sax.saxutils import escape

from quus.generators.word_problems.gsm8k import TEST_PROBLEMS, fingerprint
from quus.generators.word_problems.pairing import read_pairs

QUESTION = "Noor’s hens lay 20 eggs. She eats two and sells the rest for $3 each. What does she earn?"
PAIR = f"""
[[pair]]
gsm8k = 2
hash = "{fingerprint(QUESTION)}"
answer = "54"
formula = "(a - b)*c"
target = "A kiln fires {{a}} pots, and {{b}} crack. The rest fetch ${{c}} each. What do they bring in?"
constraints = ["a > b"]
whole = []
a = {{ source = "20", kind = "count", means = "the eggs laid", range = [100, 500] }}
b = {{ source = "2", kind = "count", means = "the eggs eaten", range = [5, 90] }}
c = {{ source = "3", kind = "price", means = "the price of an egg", range = [4, 60] }}
"""


def gsm8k_lines(count=TEST_PROBLEMS):
    rows = [{"question": f"What is {number} + 0?", "answer": f"#### {number}"} for number in range(count)]
    rows[2:3] = [{"question": QUESTION, "answer": "18 * 3 = 54\n#### 54"}] if count > 2 else []
    return [json.dumps(row) + "\n" for row in rows]


def made_pair(formula, constraints=(), whole=(), **quantities):
    """A pair whose quantities are each a kind and a range."""
    places = " ".join(f"{{{letter}}}" for letter in quantities)
    entry = {"source": places, "target": places, "answer": "1", "formula": formula}
    lines = [f"{key} = {json.dumps(value)}" for key, value in entry.items()]
    lines += [f"constraints = {json.dumps(constraints)}", f"whole = {json.dumps(whole)}"]
    for letter, (kind, low, high) in quantities.items():
        lines.append(f'{letter} = {{ source = "1", kind = "{kind}", means = "", range = [{low}, {high}] }}')
    (pair,) = read_pairs("\n".join(["[[pair]]", *lines]), "made.toml")
    return pair


def asdiv_problem(id, body, formula, kind=None, answer=None):
    kind = kind or ("Addition" if "+" in formula else "Subtraction")
    return (
        f'<Problem ID="{id}" Grade="1">\n<Body>{escape(body)}</Body>\n<Question>How many?</Question>\n'
        f"<Solution-Type>{kind}</Solution-Type>\n<Answer>{answer or formula.partition('=')[2]} (things)</Answer>\n"
        f"<Formula>{formula}</Formula>\n</Problem>\n"
    )


def asdiv_file(*problems):
    return (
        '<?xml version="1.0" encoding="UTF-8" ?>\n<Machine-Reading-Corpus-File>\n<ProblemSet>\n'
        f"{''.join(problems)}</ProblemSet>\n</Machine-Reading-Corpus-File>\n"
    )


def many_asdiv_problems(count):
    for number in range(count):
        name = "Z" + "".join("bcdfghjklm"[int(digit)] for digit in str(number))
        large, small = 40 + number, 2 + number % 30
        body, formula = [
            (f"{name} has {large} figs and finds {small}.", f"{large}+{small}={large + small}"),
            (f"{name} has {large} figs and eats {small}.", f"{large}-{small}={large - small}"),
            (f"{name} has {small} figs and needs {large}.", f"{large}-{small}={large - small}"),
        ][number % 3]
        yield asdiv_problem(f"p{number}", body, formula)

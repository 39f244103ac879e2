"""Traces for the tests: model-written ones from a file, and any execution written out in several notations."""

import json
import random
import re
from pathlib import Path

from quus.verifier import audit
from quus.verifier.formal.rulebook import load_rule, run


def problem(rule, a, b):
    return {"rule": rule, "inputs": {"A": a, "B": b}}


def audited(response, rule="add", a=758, b=467, **options):
    return audit(response, task="recursion", problem=problem(rule, a, b), **options)


def faults(result):
    """The text and status of each step that blocks a proof."""
    blocking = (step for step in result.steps if step.status in ("refuted", "undecided"))
    return [(result.response[step.start : step.end], step.status) for step in blocking]


def sound_traces():
    """Each has a heading, `=== RULE A B NAME`."""
    text = (Path(__file__).parents[1] / "data" / "sound_traces.txt").read_text(encoding="utf-8")
    for block in re.split("^=== ", text, flags=re.MULTILINE)[1:]:
        heading, _, response = block.partition("\n")
        rule, a, b, name = heading.split(" ", 3)
        yield name, response, rule, int(a), int(b)


def inputs_for(rule, digits, seed):
    source = random.Random(f"{rule} {digits} {seed}")
    small, large = sorted(source.randrange(10 ** (digits - 1), 10**digits) for _ in range(2))
    return large, {"multiply": source.randrange(2, 10), "base": source.randrange(2, 11)}.get(rule, small)


def _values(call):
    return [json.dumps(value) for value in call.state]


def _named(rule, call, sign):
    return [f"{name}{sign}{value}" for name, value in zip(rule.registers, _values(call), strict=True)]


def _working(call):
    return [f"{line.name} = {value}" for line, value in call.assigned]


def _table(rule, calls):
    names = list(dict.fromkeys(line.name for call in calls for line, _ in call.assigned if line.name != "O"))
    rows = [[*_values(call), *(str(call.variables.get(name, "-")) for name in names)] for call in calls]
    head = f"| Step | {' | '.join([*rule.registers, *names])} |\n|{'---|' * (len(rows[0]) + 1)}\n"
    return head + "\n".join(f"| {number} | {' | '.join(row)} |" for number, row in enumerate(rows))


def _array(rule, calls):
    rows = [" & ".join(re.sub('(".*")', r"\\texttt{\1}", value) for value in _values(call)) for call in calls]
    body = " \\\\\n".join([" & ".join(rule.registers), *rows])
    return f"\\[\\begin{{array}}{{llll}}\n{body}\n\\end{{array}}\\]"


def _numbered(write):
    return lambda rule, calls: "\n".join(write(number, rule, call) for number, call in enumerate(calls, 1))


NOTATIONS = {
    "tuples": _numbered(lambda number, _, call: f"{number}. ({', '.join(_values(call))})"),
    "calls": _numbered(
        lambda _, rule, call: f"{rule.name}({', '.join(_values(call))})\n    {', '.join(_working(call))}"
    ),
    "named": _numbered(lambda number, rule, call: f"Entry {number}: {', '.join(_named(rule, call, '='))}"),
    "bullets": _numbered(
        lambda number, rule, call: (
            f"### Call {number}\n- " + "\n- ".join(_named(rule, call, ": ")) + "\n\nSo " + "; ".join(_working(call))
        )
    ),
    "arrows": lambda _, calls: "Trace: " + " → ".join(f"({', '.join(_values(call))})" for call in calls),
    "table": _table,
    "array": _array,
    "json": lambda rule, calls: json.dumps(
        {"states": [dict(zip(rule.registers, call.state, strict=True)) for call in calls]}, indent=1
    ),
}


def written_out(notation, rule, a, b, change=list):
    """The trace, after `change` has had its way with the list of calls."""
    loaded = load_rule(rule)
    execution = run(loaded, {"A": a, "B": b})
    return f"{NOTATIONS[notation](loaded, change(list(execution.calls)))}\n\nThe answer is {execution.result}."

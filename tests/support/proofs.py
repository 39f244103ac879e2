"""The proofs that tasks put before the checker, and ways to corrupt them. A benchmark uses it too."""

import random
from functools import partial
from itertools import count
from unittest import mock

from quus.generators.core.survey import VARIANTS
from quus.grammar.math.nodes import Number, Product, Sum, rebuilt
from quus.grammar.tokens.numerals import read_number
from quus.verifier import audit, certifying
from quus.verifier.checker.check import check
from quus.verifier.checker.page import Page
from quus.verifier.checker.proof import Certified, Waiver
from quus.verifier.checker.rules import value_in
from quus.verifier.checker.scan import NUMBER, RELATION, SIGN, scan
from quus.verifier.checker.values.algebra import UndefinedError
from quus.verifier.checker.values.arrays import substitute_value
from quus.verifier.checker.values.evaluation import Scope
from quus.verifier.checker.values.kernel import HOLDS, decide

_OTHER_SIGN = {"+": "-", "-": "+", "*": "/"}


def proposal(response, **record):
    """The arguments with which the checker verified a response, or None."""
    with mock.patch.object(certifying, "check", wraps=check) as spy:
        verdict = audit(response, **record).verdict
    return spy.call_args.args if verdict == "verified" else None


def free_form(rng):
    a, b, c = rng.sample(range(13, 99), 3)
    story = {
        "question": f"Mia buys {a} boxes of {b} pencils and gives away {c}. How many pencils are left?",
        "answer": f"{a}*{b} = {a * b}\n{a * b}-{c} = {a * b - c}\n#### {a * b - c}",
    }
    yield (
        f"She buys {a} × {b} = {a * b} pencils.\nLeft = {a * b} - {c} = {a * b - c}\nThe answer is {a * b - c}.",
        story,
    )
    equation = {"question": f"Solve {a}x + {b} = {a * c + b}", "answer": c}
    yield f"{a}x = {a * c + b} - {b} = {a * c}\nx = {a * c}/{a} = {c}\nThe answer is {c}.", equation
    result = f"x^2 + {a + b}x + {a * b}"
    product = {"question": f"Expand (x + {a})(x + {b})", "answer": result}
    yield f"(x + {a})(x + {b}) = x^2 + {b}x + {a}x + {a * b} = {result}\nThe answer is {result}.", product


def proposals(seed):
    """Without end: the task, and a sound proof for it."""
    rng = random.Random(seed)
    for number in count():
        for response, record in free_form(rng):
            yield "math", proposal(response, **record)
        for variant in VARIANTS:
            instance = variant.instance(number, seed)
            record = {name: instance.to_dict()[name] for name in ("question", "answer", "task", "problem")}
            yield instance.task, proposal(instance.worked(rng.choice(variant.notations)), **record)


def corruptions(text, problem, proof, rng):
    """One of each kind that the proof has a place for: its name, the text and the proof."""
    tokens = scan(text)
    claims = [at for at, line in enumerate(proof.lines) if _own(line, proof, tokens, RELATION)]
    if not claims or len(proof.lines) < 2:
        return
    at = rng.choice(claims)
    # A copy of its neighbour takes its place, so that the route's numbers still name the other lines.
    line, lines = proof.lines[at], list(proof.lines)
    lines[at] = lines[at - 1] if at else lines[-1]
    others = proof._replace(lines=tuple(lines))
    yield "dropped line", text, others
    evidence = rng.randrange(len(text))
    waiver = Waiver(line.start, line.end, rng.choice(["retracted", "code", "echo"]), evidence)
    yield "false waiver", text, others._replace(waivers=(*proof.waivers, waiver))
    inside = [token for token in tokens if line.start <= token.start and token.end <= line.end]
    if numerals := [
        token for token in inside if token.kind == NUMBER and token.text.isdecimal() and token.text.isascii()
    ]:
        token = rng.choice(numerals)
        written = token.text[:-1] + rng.choice([digit for digit in "123456789" if digit != token.text[-1]])
        yield from _changed("numeral", text, problem, proof, token, written, partial(_with_numeral, token, written))
    if signs := [token for token in inside if token.kind == SIGN and token.text in _OTHER_SIGN]:
        token = rng.choice(signs)
        written = _OTHER_SIGN[token.text].ljust(token.end - token.start)
        yield from _changed("operator", text, problem, proof, token, written, lambda node: _with_sign(node, token))


def is_accepted(text, problem, proof):
    return isinstance(check(text, problem, proof), Certified)


def _own(line, proof, tokens, kind):
    """The tokens of a kind that lie in this line and in no other."""
    inside = [token for token in tokens if token.kind == kind and line.start <= token.start < line.end]
    others = [each for each in proof.lines if each is not line and each.start < line.end and line.start < each.end]
    return [token for token in inside if not any(each.start <= token.start < each.end for each in others)]


def _changed(kind, text, problem, proof, token, written, change):
    """In the text alone, in the proof alone, and in both."""
    other_text = text[: token.start] + written + text[token.end :]
    done = {}
    lines = []
    for line in proof.lines:
        terms = tuple(done.setdefault(id(term), rebuilt(term, change)) for term in line.terms)
        lines.append(line._replace(terms=terms))
    yield f"{kind} in the text", other_text, proof
    if [line.terms for line in lines] != [line.terms for line in proof.lines]:
        yield f"{kind} in the proof", text, proof._replace(lines=tuple(lines))
        if any(map(partial(_says_something_else, problem, Page(text)), proof.lines, lines)):
            yield f"{kind} in both", other_text, proof._replace(lines=tuple(lines))


def _says_something_else(problem, page, line, changed):
    """`5 - 0` for `5 + 0` is no flaw, even where a weight is the 0. Nor need another bound in an inequality be."""
    scope, case = Scope(names=dict(line.values)), line.witness if isinstance(line.witness, dict) else {}
    differing = [pair for pair in zip(line.terms, changed.terms, strict=True) if pair[0] != pair[1]]
    pairs = [[value_in(problem.written_out(term, scope, page), scope) for term in pair] for pair in differing]
    try:
        pairs = [[substitute_value(each, case, scope.budget) for each in pair] for pair in pairs if None not in pair]
    except UndefinedError:
        return True
    outcomes = [decide(a, "=", b, scope.budget) for a, b in pairs]
    return line.relation == "=" and any(each is not HOLDS for each in outcomes)


def _with_numeral(token, written, node):
    is_there = isinstance(node, Number) and (node.start, node.end) == (token.start, token.end)
    return read_number(written, node.start, node.end) if is_there else node


def _with_sign(node, token):
    if not isinstance(node, Sum | Product):
        return node
    marks = list(node.signs if isinstance(node, Sum) else node.operators)
    ends = [node.start, *(each.end for each in node.operands)]
    for at, operand in enumerate(node.operands):
        if ends[at] <= token.start < operand.start and marks[at] == token.text:
            marks[at] = _OTHER_SIGN[token.text]
    return type(node)(node.start, node.end, node.operands, tuple(marks))

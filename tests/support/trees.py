"""Random expressions as plain tuples, with values and spellings that owe nothing to the code under test."""

import operator
from fractions import Fraction

import sympy
from hypothesis import strategies as st

_OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
_BINDING = {"+": 0, "-": 0, "negate": 0, "*": 1, "/": 1, "^": 2}

ASCII = {"+": "{} + {}", "-": "{} - {}", "*": "{} * {}", "/": "{} / {}", "^": "{}^{}", "negate": "-{}", "()": "({})"}
UNICODE = ASCII | {"-": "{} − {}", "*": "{} × {}", "/": "{} ÷ {}", "negate": "−{}"}
LATEX = ASCII | {"*": r"{} \cdot {}", "/": r"\frac{{{}}}{{{}}}", "^": "{}^{{{}}}", "()": r"\left({}\right)"}
TIGHT = {name: form.replace(" ", "") for name, form in ASCII.items()}


def expressions(*, names="", roots=False):
    """Trees with at least one operation, and with no division by zero."""
    leaves = st.integers(1, 9 if names or roots else 999)
    if names:
        leaves |= st.sampled_from(names)
    if roots:
        leaves |= st.tuples(st.just("sqrt"), st.integers(2, 20))

    def binary(parts):
        pairs = st.tuples(st.sampled_from("+-*/"), parts, parts)
        return pairs.filter(lambda tree: tree[0] != "/" or sympy.cancel(symbolic_value(tree[2])) != 0)

    def grown(parts):
        return binary(parts) | st.tuples(st.just("negate"), parts) | st.tuples(st.just("^"), parts, st.just(2))

    return binary(st.recursive(leaves, grown, max_leaves=4))


def folded(tree, leaf):
    match tree:
        case ("negate", operand):
            return -folded(operand, leaf)
        case ("sqrt", radicand):
            return sympy.sqrt(radicand)
        case (operation, left, right):
            return _OPERATIONS[operation](folded(left, leaf), folded(right, leaf))
    return leaf(tree)


def exact_value(tree):
    return folded(tree, Fraction)


def symbolic_value(tree):
    return folded(tree, lambda leaf: sympy.Symbol(leaf) if isinstance(leaf, str) else sympy.Integer(leaf))


def spelled(tree, notation):
    """The tree with only the brackets that precedence needs."""

    def operand(part, at_least):
        text = spelled(part, notation)
        loose = isinstance(part, tuple) and _BINDING.get(part[0], 3) < at_least
        return notation["()"].format(text) if loose else text

    match tree:
        case ("sqrt", radicand):
            return f"sqrt({radicand})"
        case ("negate", part):
            return notation["negate"].format(operand(part, 2))
        case (operation, left, right):
            binding = _BINDING[operation]
            return notation[operation].format(operand(left, binding + (operation == "^")), operand(right, binding + 1))
    return str(tree)


def in_ascii(tree):
    return spelled(tree, ASCII)

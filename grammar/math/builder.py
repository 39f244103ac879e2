"""Builds the nodes: one method for each rule of `math.lark`."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Final, TypeGuard

from ..limits import MAX_NESTING, LimitError
from ..tokens.numerals import read_number, whole
from ..tokens.pieces import Piece
from .nodes import (
    Call,
    Either,
    Group,
    Listing,
    Matrix,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quantity,
    Quotient,
    Ratio,
    Remainder,
    Sum,
    core,
    is_closed,
    walk,
)
from .rationals import Fraction

_SUPERSCRIPTS: Final = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789", "⁻⁺")
_SIGNS: Final = {"±": "±", "\\pm": "±", "+/-": "±", "∓": "∓", "\\mp": "∓"}
_CONSTANTS: Final = {"∞": "infinity", "infty": "infinity", "ℝ": "reals", "π": "pi", "pi": "pi"}
_BRACKETS = {"\\langle": "⟨", "\\rangle": "⟩", "\\lfloor": "⌊", "\\rfloor": "⌋", "\\lceil": "⌈", "\\rceil": "⌉"}
_BRACKETS |= {"\\lvert": "|", "\\rvert": "|", "\\vert": "|", "\\|": "|", "‖": "|", "（": "(", "）": ")"}
_ENCLOSING_FUNCTIONS: Final = {"⌊⌋": "floor", "⌈⌉": "ceil", "||": "abs"}
_SYMBOL_UNITS: Final = {"¢": "cents", "°C": "°C", "°F": "°F"}
_FUNCTION_SPELLINGS = {"GCD": "gcd", "GCF": "gcd", "LCM": "lcm", "asin": "arcsin", "acos": "arccos", "atan": "arctan"}
_OF_NOTATION: Final = frozenset({"sum", "prod", "clock", "measures", "component", "sparse", "union", "pi", "at", "lim"})
"""The trees of Σ, 2:30 and the like have these names, but a response that writes one means something else."""
_OPERANDS_OF_CALCULUS: Final = {"∫": (1, 3), "′": (1,), "at": (3,), "lim": (2,), "lim+": (2,), "lim-": (2,)}
_OF_SETS: Final = {"∪": "union", "\\cup": "union", "∩": "intersection", "\\cap": "intersection"}


class MalformedError(ValueError):
    """The tokens fit the grammar but spell nothing."""


class _Function(Node):
    """A function that has not met its arguments yet."""

    def __init__(
        self,
        start: int,
        end: int,
        name: str,
        base: Node | None,
        exponent: Node | None,
        ranges_over: tuple[Node, ...] = (),
    ) -> None:
        super().__init__(start, end)
        self.name, self.base, self.exponent = name, base, exponent
        self.ranges_over = ranges_over
        """The index and the bounds of a Σ or Π."""


def _span(first: Node | Piece, last: Node | Piece) -> tuple[int, int]:
    return first.start, last.end


def _integer(value: int, at: Any) -> Number:
    return Number(*_span(at, at), Fraction(value), str(value))


def _is_integer(node: Node) -> TypeGuard[Number]:
    return isinstance(node, Number) and node.text.isdecimal()


def _sign(piece: Piece) -> str:
    return "+" if piece.kind == "PLUS" else "-" if piece.kind == "MINUS" else _SIGNS[piece.text]


def _bracket(piece: Piece) -> str:
    return _BRACKETS.get(piece.text, piece.text)


def multiplied(factors: Sequence[Node], operators: Sequence[str] = ()) -> Node:
    if len(factors) == 1:
        return factors[0]
    return Product(factors[0].start, factors[-1].end, tuple(factors), tuple(operators or "*" * len(factors)))


def _unwrapped(node: Node) -> Node:
    return node.operands[0] if isinstance(node, Group) else node


def _applied(function: _Function, arguments: list[Node]) -> Node:
    base = function.base
    if not arguments and base and _is_integer(base) and 1 < len(base.text) == base.end - base.start:  # \log_28
        cut = base.start + 1
        function.base, arguments = (
            read_number(base.text[0], base.start, cut),
            [read_number(base.text[1:], cut, base.end)],
        )
    if not arguments:
        raise MalformedError(f"{function.name} has no argument")
    argument, exponent = multiplied(arguments), function.exponent
    span = function.start, argument.end
    if function.ranges_over:
        return Call(*span, (*function.ranges_over, argument), function.name)
    if isinstance(argument, Power) and isinstance(argument.operands[0], (Group, Listing)) and exponent is None:
        argument, exponent = argument.operands
    operands = argument.operands if isinstance(argument, (Group, Listing)) else (argument,)
    first = operands[0] if operands else None
    if (
        function.name in ("gcd", "lcm", "max", "min")
        and len(operands) == 1
        and isinstance(first, Number)
        and re.fullmatch(r"[0-9]+(?:,[0-9]+)+", first.text)
    ):
        # In gcd(120,180) the comma is no thousands separator.
        operands = tuple(read_number(part, first.start, first.end) for part in first.text.split(","))
    if function.name in ("gcd", "lcm") and len(operands) == 1 and isinstance(operands[0], Number):
        return operands[0]  # "The GCD (76)" names its value.
    call = Call(*span, operands + ((function.base,) if function.base else ()), function.name)
    if exponent is None:
        return call
    if function.exponent and isinstance(inverse := _unwrapped(exponent), Sum):
        is_inverse = inverse.signs == ("-",) and inverse.operands == (_integer(1, inverse),)
        if is_inverse and function.name in ("sin", "cos", "tan"):
            return Call(*span, call.operands, f"arc{function.name}")
        return Call(*span, call.operands, f"inverse {function.name}")
    return Power(*span, (call, exponent))


def _with_functions(items: list[Node]) -> list[Node]:
    """A function takes the bracket after it, or else all up to the next function."""
    factors: list[Node] = []
    index = 0
    while index < len(items):
        item = items[index]
        stop = index = index + 1
        if isinstance(item, _Function) and item.ranges_over:
            if len(items) > MAX_NESTING:
                raise LimitError("MAX_NESTING", MAX_NESTING)
            return [*factors, _applied(item, _with_functions(items[index:]))]
        if isinstance(item, _Function):
            while stop < len(items) and not isinstance(items[stop], _Function):
                stop += 1
                first = items[index]
                if isinstance(first.operands[0] if isinstance(first, Power) else first, (Group, Listing)):
                    break
                # sin x (1 + y) and log 2 (1 + y) multiply by the bracket; sin 2(1 + y) does not.
                is_coefficient = isinstance(first, Number) and item.name not in ("log", "ln")
                if stop < len(items) and isinstance(items[stop], Group) and not (is_coefficient and stop == index + 1):
                    break
            item = _applied(item, items[index:stop])
        factors.append(item)
        index = stop
    return factors


def _variable(opening: str, differential: Piece, body: Node) -> Name:
    """The one that a differential names, in the body's letter case; or else the body's likeliest."""
    names = [part.text for part in walk(body) if isinstance(part, Name)]
    likeliest = min(names, key=lambda name: (name in "ei", name not in "xt", name < "t"), default="x")
    named = differential.text[1:] or likeliest
    named = likeliest if opening == "at" and named not in names else named
    is_upper = named.upper() in names and named not in names
    return Name(differential.end, differential.end, named.upper() if is_upper else named)


def _ends_in_pi(call: Call) -> bool:
    """Whether a trigonometric function has a multiple of π after it, with no bracket."""
    if len(call.operands) != 1 or call.function not in ("sin", "cos", "tan", "cot", "sec", "csc"):
        return False
    angle = call.operands[0]
    last = angle.operands[-1] if isinstance(angle, Product) else angle
    return isinstance(last, Call) and last.function == "pi" and last.end == call.end


def _slashed(top: Node, bottom: Node, signs: int = 0) -> Node | None:
    """What a number, a slash without spaces, and the next operand make when they are a fraction."""
    span = top.start, bottom.end
    if isinstance(top, Sum) and len(top.operands) == 1:
        if signs > MAX_NESTING:
            raise LimitError("MAX_NESTING", MAX_NESTING)
        inner = _slashed(top.operands[0], bottom, signs + 1)
        return Sum(*span, (inner,), top.signs) if inner else None
    if isinstance(top, Call) and isinstance(bottom, Number) and _ends_in_pi(top):  # sin 5π/6
        return Call(*span, (Quotient(top.operands[0].start, bottom.end, (top.operands[0], bottom)),), top.function)
    if isinstance(top, Product) and isinstance(last := top.operands[-1], Call) and _ends_in_pi(last):
        angled = _slashed(last, bottom)
        return multiplied([*top.operands[:-1], angled], top.operators) if angled else None
    if not isinstance(top, Number):
        return None
    if isinstance(bottom, Number):
        return Quotient(*span, (top, bottom))
    if isinstance(bottom, Quantity) and isinstance(bottom.operands[0], Number) and bottom.unit != "$":
        return Quantity(*span, (Quotient(top.start, bottom.operands[0].end, (top, bottom.operands[0])),), bottom.unit)
    if isinstance(bottom, Product) and isinstance(bottom.operands[0], Number):
        coefficient = Quotient(top.start, bottom.operands[0].end, (top, bottom.operands[0]))
        return Either(*span, (multiplied((coefficient, *bottom.operands[1:])), Quotient(*span, (top, bottom))))
    return None


class Builder:
    """Each method takes the items of its rule: pieces, nodes, and None for an optional part left out."""

    def link(self, items: list[Any]) -> tuple[Node, Node]:
        return items[0], items[2]

    def spoken(self, items: list[Any]) -> Node:
        verb, operands, span = items[0].text.lower()[:3], tuple(items[1::2]), _span(items[0], items[-1])
        if verb in ("add", "sum"):
            return Sum(*span, operands, ("+",) * len(operands))
        if verb in ("ave", "mea"):
            total = Sum(*span, operands, ("+",) * len(operands))
            return Product(*span, (total, _integer(len(operands), items[0])), ("*", "/"))
        if verb in ("mul", "pro"):
            return Product(*span, operands, ("*",) * len(operands))
        if verb == "div":
            return Product(*span, operands, ("*",) + ("/",) * (len(operands) - 1))
        signs = ("+",) + ("-",) * (len(operands) - 1)
        if verb == "dif":
            return Call(*span, (Sum(*span, operands, signs),), "abs")
        return Sum(*span, (operands[-1], *operands[:-1]), signs)

    def ratio(self, items: list[Any]) -> Node:
        return Ratio(*_span(items[0], items[-1]), tuple(items[::2]))

    def remainder(self, items: list[Any]) -> Node:
        return Remainder(*_span(items[0], items[2]), (items[0], items[2]))

    def union(self, items: list[Any]) -> Node:
        result: Node = items[0]
        for function, run in groupby(range(1, len(items), 2), lambda at: _OF_SETS.get(items[at].text, "without")):
            operands = [result, *[items[at + 1] for at in run]]
            result = Call(result.start, operands[-1].end, tuple(operands), function)
        return result

    def sum(self, items: list[Any]) -> Node:
        start, end = _span(items[0], items[-1])
        return Sum(start, end, tuple(items[::2]), tuple(["+"] + [_sign(piece) for piece in items[1::2]]))

    def sign(self, items: list[Any]) -> Node:
        return Sum(*_span(*items), (items[1],), (_sign(items[0]),))

    def term(self, items: list[Any]) -> Node:
        factors: list[Node] = [items[0]]
        operators = ["*"]
        before = ""
        for at in range(1, len(items), 2):
            piece: Piece = items[at]
            kind, factor = piece.kind, items[at + 1]
            # 12 ÷ 3/4 divides by three quarters; 12/3/4 goes from the left.
            if kind == "TIGHT_SLASH" and before not in (kind, "MOD") and (fraction := _slashed(factors[-1], factor)):
                factors[-1] = fraction
            elif kind == "OWN":
                left = multiplied(factors, operators)
                factors, operators = [Call(left.start, factor.end, (left, factor), piece.text)], ["*"]
            else:
                factors.append(factor)
                operators.append("*" if kind in ("TIMES", "OF") else "mod" if kind == "MOD" else "/")
            before = kind
        for at, factor in enumerate(factors[:-1]):
            if isinstance(factor, Call) and factor.function in ("sum", "prod"):  # It reaches over the factors after it.
                *heading, body = factor.operands
                body = multiplied([body, *factors[at + 1 :]], ["*", *operators[at + 1 :]])
                factors[at:], operators[at + 1 :] = (
                    [Call(factor.start, body.end, (*heading, body), factor.function)],
                    [],
                )
                break
        usual, last = multiplied(factors, operators), factors[-1]
        if (
            operators[-1] == "/"
            and isinstance(last, Product)
            and [type(each) for each in last.operands] == [Number, Group]
        ):
            from_the_left = multiplied([*factors[:-1], *last.operands], [*operators, "*"])  # 12 ÷ 2(1 + 2)
            return Either(usual.start, usual.end, (usual, from_the_left))
        return usual

    def quantity(self, items: list[Any]) -> Node:
        amount: Node = items[0]
        mark: Piece = items[1]
        unit = mark.text if mark.kind == "UNIT" else _SYMBOL_UNITS.get(mark.text, "°")
        return Quantity(amount.start, mark.end, (amount,), unit)

    def measures(self, items: list[Any]) -> Node:
        smaller = self.quantity([self.number(items[2:3]), items[3]])
        return Call(*_span(items[0], smaller), (items[0], smaller), "measures")

    def money(self, items: list[Any]) -> Node:
        return Quantity(items[0].start, items[1].end, (items[1],), "$")

    def product(self, items: list[Node]) -> Node:
        factors: list[Node] = []
        for item in _with_functions(items):
            last = factors[-1] if factors else None
            if isinstance(last, Number) and isinstance(item, Number):
                if not last.text.isalpha():  # "twice 6" is a product
                    raise MalformedError("two numbers with nothing between them")
            elif last and isinstance(item, Quotient) and (joined := self._before_fraction(last, item)):
                factors[-1] = joined
                continue
            factors.append(item)
        return multiplied(factors)

    def _before_fraction(self, first: Node, fraction: Quotient) -> Node | None:
        """A mixed number, or a value with a unit such as miles over hours."""
        top, bottom = fraction.operands
        span = first.start, fraction.end
        if isinstance(top, Name) and isinstance(bottom, Name) and top.worded and bottom.worded:
            return Quantity(*span, (first,), f"{top.text}/{bottom.text}")
        if not (_is_integer(first) and _is_integer(top) and _is_integer(bottom)) or top.value >= bottom.value:
            return None
        return Number(*span, first.value + top.value / bottom.value, f"{first.text} {top.text}/{bottom.text}")

    def function(self, items: list[Any]) -> Node:
        name, _, base, *raised = items
        written = [item for item in items if item is not None]
        exponent = raised[-1] if isinstance(raised[-1], Node) else None
        if exponent is None and written[-1] is not name and isinstance(written[-1], Piece):
            exponent = self._raised(written[-1])
        if (text := name.text.lstrip("\\")) in _OF_NOTATION:
            raise MalformedError(f"no rule for a function named {text}")
        return _Function(*_span(name, written[-1]), _FUNCTION_SPELLINGS.get(text, text), base, exponent)

    def iterated(self, items: list[Any]) -> Node:
        if items[4].text != "=":
            raise MalformedError("a sum or product over a condition")
        name = "sum" if items[0].text in ("\\sum", "∑") else "prod"
        return _Function(*_span(items[0], items[-1]), name, None, None, (self.name(items[3:4]), items[5], items[-1]))

    def sum_all(self, items: list[Any]) -> Node:
        return _Function(*_span(items[0], items[0]), "sum", None, None, (Name(items[0].start, items[0].start, "i"),))

    def power(self, items: list[Any]) -> Node:
        return Power(*_span(items[0], items[2]), (items[0], items[2]))

    def percent(self, items: list[Any]) -> Node:
        return Percent(*_span(*items), (items[0],))

    def superscript(self, items: list[Any]) -> Node:
        return Power(*_span(*items), (items[0], self._raised(items[1])))

    def _raised(self, piece: Piece) -> Node:
        span, text = _span(piece, piece), piece.text
        if text == "ⁿ":
            return Name(*span, "n")
        number = read_number({"squared": "2", "cubed": "3"}.get(text) or text.translate(_SUPERSCRIPTS), *span)
        return Sum(*span, (number,), ("-",)) if text[0] == "⁻" else number

    def factorial(self, items: list[Any]) -> Node:
        if isinstance(items[0], Call) and items[0].function == "factorial":
            raise MalformedError("a double factorial")
        return Call(*_span(*items), (items[0],), "factorial")

    def exclamation(self, items: list[Any]) -> Node:
        return Either(items[0].start, items[0].end, (items[0], self.factorial(items)))

    def subscript(self, items: list[Any]) -> Node:
        digits, base = core(items[0]), core(items[2])
        if isinstance(items[0], Group) and not is_closed(digits) and isinstance(base, (Number, Name)):
            return Call(*_span(items[0], items[2]), (digits, base), "component")
        if not (_is_integer(digits) and _is_integer(base)):
            raise MalformedError("a subscript on something that is no name")
        if not int(max(digits.text)) < base.value <= 36 or len(digits.text) > 600 or base.value < 2:
            raise MalformedError("no numeral in that base")
        value = Fraction(int(digits.text, int(base.value)))
        return Number(*_span(items[0], items[2]), value, f"{digits.text}_{base.text}")

    def number(self, items: list[Piece]) -> Node:
        return read_number(items[0].text, items[0].start, items[0].end)

    def clock(self, items: list[Any]) -> Node:
        parts = tuple(_integer(whole(part), items[0]) for part in items[0].text.split(":"))
        return Call(*_span(items[0], items[0]), parts, "clock")

    def name(self, items: list[Piece]) -> Node:
        return Name(items[0].start, items[0].end, items[0].text)

    def worded(self, items: list[Piece]) -> Node:
        return Name(items[0].start, items[0].end, items[0].text, worded=True)

    def constant(self, items: list[Any]) -> Node:
        span, name = _span(items[0], items[0]), _CONSTANTS.get(items[0].text.lstrip("\\"))
        return Call(*span, (), name) if name else Listing(*span, (), "{}")

    def ellipsis(self, items: list[Any]) -> Node:
        return Call(*_span(items[0], items[0]), (), "...")

    def previous(self, items: list[Any]) -> Node:
        return Previous(*_span(items[0], items[0]))

    def bracketed(self, items: list[Any]) -> Node:
        opening, closing = _bracket(items[0]), _bracket(items[-1])
        inside = tuple(item for item in items[1:-1] if isinstance(item, Node))
        span, pair = _span(items[0], items[-1]), opening + closing
        if closing.startswith("d") and len(inside) in _OPERANDS_OF_CALCULUS.get(opening, ()):
            return Call(*span, (inside[-1], _variable(opening, items[-1], inside[-1]), *inside[:-1]), opening)
        if len(inside) == 1:
            if pair == "{}":
                return inside[0].at(span[0], span[1])
            if pair in ("()", "[]"):
                return Group(*span, inside)
            if pair in _ENCLOSING_FUNCTIONS:
                return Call(*span, inside, _ENCLOSING_FUNCTIONS[pair])
        pair = pair.replace("\\", "")
        if pair in ("{}", "()", "[]", "⟨⟩") or (len(inside) == 2 and re.fullmatch(r"[(\[][)\]]", pair)):
            return Listing(*span, inside, pair)
        raise MalformedError("brackets that do not match")

    def entry(self, items: list[Any]) -> tuple[Node, Node]:
        return self.number(items), items[2]

    def sparse(self, items: list[Any]) -> Node:
        return Call(*_span(items[0], items[-1]), tuple(node for entry in items[1:-1:2] for node in entry), "sparse")

    def choose(self, items: list[Any]) -> Node:
        return Call(*_span(items[0], items[-1]), (items[1], items[3]), "binomial")

    def fraction(self, items: list[Any]) -> Node:
        return Quotient(items[0].start, items[2].end, (items[1], items[2]))

    def binomial(self, items: list[Any]) -> Node:
        return Call(*_span(items[0], items[2]), (items[1], items[2]), "binomial")

    def root(self, items: list[Any]) -> Node:
        return Call(
            *_span(*items), (_unwrapped(items[1]), _integer(3 if items[0].text == "∛" else 2, items[0])), "root"
        )

    def root_of_degree(self, items: list[Any]) -> Node:
        return Call(*_span(items[0], items[3]), (items[3], items[1]), "root")

    def row(self, items: list[Any]) -> list[Node]:
        return items[::2]

    def matrix(self, items: list[Any]) -> Node:
        rows, span = items[1:-1:2], _span(items[0], items[-1])
        if len({len(row) for row in rows}) > 1:
            raise MalformedError("rows of different lengths")
        matrix = Matrix(*span, tuple(entry for row in rows for entry in row), len(rows[0]))
        return Call(*span, (matrix,), "det") if "vmatrix" in items[0].text else matrix

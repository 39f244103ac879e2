"""What a model reads and writes, as symbols: the ten digits, and a few marks between them."""

from ...verifier.formal import rulebook
from .sums import Sum

DIGITS = tuple("0123456789")
PLUS, EQUALS = " + ", " = "
_OPEN, _COMMA, _QUOTE, _CLOSE = "(", ",", ',"', '") -> '
MARKS = (PLUS, EQUALS, _OPEN, _COMMA, _QUOTE, _CLOSE)
"""Their order is part of the stored format, since it numbers the small transformer's tokens."""


def trace_symbols(pair: Sum) -> list[str]:
    """Every entry state of the rule `add`, and then what it returns.

    >>> print("".join(trace_symbols(Sum("95", "17"))))
    (95,17,0,"") -> (9,1,1,"2") -> (0,0,1,"12") -> 112
    """
    execution = rulebook.run(rulebook.load_rule("add"), {"A": int(pair.a), "B": int(pair.b)})
    symbols = []
    for a, b, carry, output in execution.states:
        symbols += [_OPEN, *str(a), _COMMA, *str(b), _COMMA, str(carry), _QUOTE, *str(output), _CLOSE]
    return [*symbols, *execution.result]

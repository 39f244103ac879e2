"""The closed lists of words that the checker reads."""

from typing import Final


def wordlist(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(meanings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, text in meanings.items() for word in text.split()}


OPERATIONS: Final = _table(
    {
        "+": "plus add adds added adding sum sums summing together altogether combined increased increasing more",
        "-": "minus negative subtract subtracts subtracted subtracting difference away less fewer decreased reduced "
        "decreasing reducing removing",
        "*": "times multiply multiplies multiplied multiplying product",
        "/": "divide divided dividing quotient over ratio split splitting",
        "mean": "average mean averaging",
        "^": "power raised",
        "square": "square squared squaring squares",
        "cube": "cube cubed cubing cubes",
        "root": "root sqrt",
        "double": "doubling doubled doubles",
        "triple": "tripling tripled triples",
        "halve": "halving halved halve",
        "mod": "remainder mod modulo",
        "gcd": "gcd gcf hcf greatest",
        "lcm": "lcm lcd",
        "reciprocal": "reciprocal",
        "factorial": "factorial",
    }
)
COMPARISONS: Final = _table(
    {
        ">": "greater more larger bigger higher longer taller older heavier exceed exceeds exceeding exceeded above "
        "over beyond",
        "<": "less fewer smaller lower shorter younger lighter cheaper below under beneath",
        "≥": "least",
        "≤": "most",
        "=": "equal same equivalent identical matches match",
        "≠": "differs differ different unequal",
        "multiple": "multiple divisible",
        "divides": "factor divisor divides",
    }
)
PROPERTIES: Final = wordlist(
    """prime composite even odd square cube positive negative whole integer integers zero irrational rational primes
    coprime consecutive largest smallest greatest divisible multiple nonzero"""
)
COPULAS: Final = wordlist("is are was were be been being isn't aren't wasn't that's it's")
RESULTS: Final = wordlist(
    """equals equal equaling make makes making made give gives giving get gets yield yields yielding leave leaves
    leaving totals totaling totalling comes come amounts results resulting becomes become produces obtain hold holds
    reach reaches returns evaluates simplifies"""
)
"""Each says that the number after it comes from those before."""
NEGATIONS: Final = wordlist("not never isn't aren't wasn't doesn't don't cannot can't won't neither nor")
FILLERS: Final = wordlist(
    """a an the us you to up out in of as at exactly just only precisely also still indeed clearly obviously again
    total grand perfect strictly much far slightly actually now therefore thus then evenly itself both all number
    numbers does do will would which that it this than by from"""
)
JOINERS: Final = wordlist(
    "and or by from to with of into for in at on per the a an out vs versus as than through between respectively x"
)
"""These set two numbers side by side, and claim nothing."""
CONJUNCTIONS: Final = wordlist("so but because since while whereas therefore thus hence if when where after before")
PREPOSITIONS: Final = wordlist("of for in on at to from by with after before per into over during")
ROUNDS: Final = wordlist(
    """round rounds rounded rounding nearest approximately approx approximate about roughly around nearly almost decimal
    truncated floor ceiling estimate"""
)
NUMBERED: Final = wordlist(
    """step steps part case method equation equations eq line row column stage approach option check phase item
    point vertex coordinate component index position operation call iteration state term"""
)
"""What a response numbers for itself."""

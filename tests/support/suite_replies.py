"""Replies of known worth to the addition suite, and a small suite file."""

import re

SMALL_SUITE = '[[part]]\ntask = "addition"\nsizes = [2, 30]\nstyles = "cot"\ncount = 2\n'


def column_sum(a, b, *, slip=False):
    """Partial sums by place value. With `slip`, the first is off by one and the answer is still right."""
    places = [(int(x) * 10**at, int(y) * 10**at) for at, (x, y) in enumerate(zip(a[::-1], b[::-1], strict=True))]
    lines = [f"{x} + {y} = {x + y + (slip and at == 0)}" for at, (x, y) in enumerate(places)]
    total = int(a) + int(b)
    return "\n\n".join([*lines, f"{' + '.join(str(x + y) for x, y in places)} = {total}", f"The answer is {total}."])


def reply_to(prompt):
    """Sound on two digits, and with a false step on thirty."""
    a, b = re.search(r"(\d+) \+ (\d+)", prompt).groups()
    return column_sum(a, b, slip=len(a) > 2)

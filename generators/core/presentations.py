"""Changes to the surface of a prompt that suit any task. None brings in a number, or changes what is asked."""

import re

DEFAULT = "default"

FRAMES = {
    "irrelevant": "It has been raining since breakfast, and the cat is asleep on the windowsill.\n\n{}",
    "afterthought": "{}\n\nBy the way, my neighbour has repainted her fence.",
    "exercise": "## Exercise\n\n{}\n\n*Calculators are not allowed.*",
    "message": "Hi! I am stuck on this, could you help?\n\n{}\n\nThanks!",
}


def grouped(numeral: str) -> str:
    """
    >>> grouped("1234567")
    '1,234,567'
    """
    return ",".join(re.findall(".{1,3}", numeral[::-1]))[::-1]

"""The names of the places of a numeral: "tens", "ten-thousands column", "100s", "10^3 place"."""

import re

_GROUPS = ["thousand", *(f"{each}illion" for each in "m b tr quadr quint sext sept oct non dec".split())]  # noqa: SIM905
_POWERS = {name: 3 * rank for rank, name in enumerate(_GROUPS, 1)} | {"ten": 1, "hundred": 2}
_NAME = rf"(?:(?:(?:tens?|hundreds?)(?: of |[ _-]))?(?:{'|'.join(_GROUPS)})|one|unit|ten|hundred)"
_NOUN = r"['’]?[ _-](?:place|column|position)s?(?: values?)?"
_POWER = r"10(?:\^\{?[0-9]{1,6}\}?|[⁰¹²³⁴-⁹]{1,6})(?:s\b|(?=[^\w\n]{0,3}(?:place|column|position|[:|&]|\Z)))"
# "Ten" is a number in "nine plus one is ten", and a place in "1 ten" and "Ten thousand:".
_COUNTED = r"(?:(?<=[0-9] )|(?<=[0-9]\$ )|(?<=[0-9][*\\][*)] )|(?<=\bone )(?=ten)|(?<=nearest ))"
_WORDS = rf"{_NAME}(?:s\b|(?={_NOUN})(?<!\bone))|{_COUNTED}{_NAME}\b|(?<![a-z] ){_NAME}(?=\**(?::| *\|))"
PLACE = rf"\b(?:{_WORDS}|1(?:,?0){{0,40}}(?:['’]?s\b|(?={_NOUN}))|{_POWER})(?:{_NOUN})?"


def place_of(name: str) -> int:
    """0 for the ones."""
    if power := re.match(r"10\^\{?(\d+)|10([⁰¹²³⁴-⁹]+)", name):
        return int(power[1] or power[2].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")))
    return name.count("0") + sum(_POWERS.get(word.removesuffix("s"), 0) for word in re.findall("[a-z]+", name.lower()))

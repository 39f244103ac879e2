"""Sentences that name the roots of a polynomial, or say what kind of number one is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DELIMITERS = re.compile(r"\\[][()]|[${}*\u200b]|\\(?=[a-z])")
_NAME = r"(?:[a-z]|[α-ω]|alpha|beta|gamma|delta)(?:_\d)?"
_NAMES = rf"\b({_NAME}(?:(?: ?, ?(?:and )?| and ){_NAME}\b){{1,4}})"
_ROOTS = r"(?:two |three |four )?(?:distinct |complex |real )?(?:roots|zeroe?s|solutions)"
_OF = r" (?:of|to)(?: the(?: (?:quadratic|cubic|quartic|polynomial|equation)){1,2})?:? ?"
_NAMED_BEFORE = re.compile(
    rf"(?:[Ll]et|[Ii]f|that|[Ss]uppose|[Ss]ince) {_NAMES},? (?:be|are|denote) the {_ROOTS}{_OF}\Z"
)
_NAMED_AFTER = re.compile(rf" ?(?:(are|be)|has(?: the)? {_ROOTS}) {_NAMES}(?:[.,;](?! ?\w[ ,.])|\Z)")
_SUBJECT = re.compile(rf"\b[Tt]he {_ROOTS}{_OF}\Z")

_NUMBER = r"(?:\$|\\\( ?)?\**([0-9]{1,12})\**(?:\$| ?\\\))?"
_KINDS = (
    r"(?:(prime|composite)|a (prime|composite)(?: number)?|a perfect (square|cube)"
    rf"|(?:divisible by|a multiple of) {_NUMBER})"
)
_ENDS = r"(?= ?(?:[.,;:](?![0-9]| ?\W{0,3}[0-9]+ ?[,.$\\)]| (?:or|and)\b)|\n|\Z| \(| so | because | since ))"
_OPENS = (
    r"(?:\A|(?<=[a-z)$][.:] )|(?<=\n)[-* ]*+|\b(?:[Ss]ince|[Bb]ecause|[Bb]ut|[Ss]o,?|[Tt]hus,?|[Tt]herefore,?|However,"
    r"|(?:[Nn]ote|[Nn]otice|know|see) that|[Tt]he number) )"
)
_DESCRIBED = re.compile(
    rf"(?:{_OPENS}{_NUMBER} is|= ?([0-9]{{1,12}})(?:\$| ?\\\))?, which is) (?:also |indeed )?(not )?{_KINDS}{_ENDS}"
)
_DIVISORS = re.compile(
    rf"\b(?:The|(?:Thus|So|Therefore|Hence),? the|[Aa]ll(?: the)?)(?: positive)? "
    rf"(?:divisors|factors) of {_NUMBER} are:?\W{{1,6}}"
    r"(1(?:(?:[$\\() ]*+,[$\\() ]*+(?:and[$\\( ]++)?|[$\\) ]++and[$\\( ]++)[0-9]{1,12}){3,200}+)"
    r"(?=[$\\)\] ]*+(?:[.\n]|\Z))"
)


class Description(NamedTuple):
    start: int
    end: int
    number: int
    kind: str
    """"prime", "composite", "square", "cube", "multiple" or "divisors"."""
    others: tuple[int, ...] = ()
    is_negated: bool = False


def roots_named(text: str, start: int, end: int) -> list[str]:
    """The letters that the words around a span give to its roots."""
    before, after = text[max(0, start - 140) : start], text[end : end + 90]
    if not any(word in before or word in after for word in ("roots", "zero", "solutions")):
        return []
    before, after = [" ".join(_DELIMITERS.sub("", f"|{each}|").split())[1:-1] for each in (before, after)]
    named, following = _NAMED_BEFORE.search(before), _NAMED_AFTER.match(after)
    if following and not named and (not following[1] or _SUBJECT.search(before)):
        return re.split(r" ?, ?(?:and )?| and ", following[2])
    return re.split(r" ?, ?(?:and )?| and ", named[1]) if named else []


def descriptions(text: str) -> Iterator[Description]:
    """Only clauses that have a plain number for their whole subject, and say nothing else."""
    for hit in re.finditer(r"is (?:not |also |indeed )?(?:prime|composite|a [pcm]|divisible)", text):
        for found in _DESCRIBED.finditer(text, max(0, hit.start() - 45), hit.end() + 60):
            group = 1 if found[1] else 2
            if found.start() < hit.start() < found.end():
                kind, others = found[4] or found[5] or found[6] or "multiple", (int(found[7]),) if found[7] else ()
                yield Description(found.start(group), found.end(), int(found[group]), kind, others, bool(found[3]))
    for found in _DIVISORS.finditer(text) if "divisors of " in text or "factors of " in text else ():
        listed = tuple(map(int, re.findall("[0-9]+", found[2])))
        yield Description(found.start(1), found.end(), int(found[1]), "divisors", listed)

"""What the reader knows of English."""

from typing import Final


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONNECTIVES: Final = _words(
    """so then thus hence therefore since because but however while whereas if where which or and is are gives means
    implies becomes yields we you i there this it let lets let's suppose assume now finally also we'll we're it's
    that's there's solve solving calculate compute find evaluate simplify simplifying substitute substituting
    verify recall equation expression formula indeed here consider plug plugging"""
)
"""No name holds one of these: what follows belongs to another phrase."""

CLAUSE_WORDS: Final = CONNECTIVES | _words(
    """when that who was were be been being has have had having give get gets got he she they these those will
    would could must should might shall does do did as not using know say again given write rewrite express note
    notice see observe use"""
)
"""These end a label too. A name may hold them, as in "Money she has left"."""

ARTICLES: Final = _words("the a an his her their its our my your")

PREPOSITIONS: Final = _words("of for in on at to from by with after before per into than over about between during")

ROUGHLY: Final = _words("about approximately approx roughly around nearly almost")

FILLERS = ARTICLES | ROUGHLY | _words("another additional extra only just exactly original initial remaining total of")
"""These may stand between an operator and its number."""

OPERATOR_WORDS: Final = _words("times than twice half plus minus multiplied divided squared doubled tripled halved off")
"""In a label, these hint at arithmetic that the symbols leave out."""

CALCULATING_WORDS: Final = _words(
    """plus minus times divided multiplied equal equals squared cubed mod modulo over power root remainder ratio x twice
    double doubling triple tripling thrice half halving add added adding subtract subtracting multiply multiplying
    divide dividing sum product difference average mean than take percent shared split"""
)
"""Prose with two numbers and one of these may hold a calculation."""

FUNCTION_NOUNS: Final = _words(
    """square squares cube root remainder digit digits half third quarter fraction percent percentage factorial
    reciprocal inverse negative opposite floor ceiling part log logarithm probability average mean median
    magnitude modulus degree derivative factor factors divisor divisors multiple complement supplement exponent
    power coefficient numerator denominator sine cosine tangent double conjugate"""
)
"""After "the remainder of", an expression is an argument and not the whole side."""

SHORT_WORDS: Final = _words(
    """am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we vs ie eg st nd rd th
    mr ms dr tv pm cm mm km kg mg ml lb oz ft yd mi hr sq qt pt gb mb kb yr mo wk"""
)
"""Two letters that are not a product of two variables."""

MATH_WORDS = SHORT_WORDS - _words("an as at be by do he hi me my no oh ok so up us we st nd rd th vs ie eg mr dr") | (
    _words("and the for not per age sum tax day old new net mph kph hrs lbs min sec yes men car box gas pay fee tip")
)
"""Short words that stay words inside LaTeX mathematics, where `xy` is a product."""

CHANGES = dict.fromkeys(_words("add adding plus gain gains earn earns receive receives deposit buy buys"), "PLUS")
CHANGES |= dict.fromkeys(
    _words("subtract subtracting minus lose loses spend spends remove removes drain withdraw sell sells"), "MINUS"
)
"""What a word does to a running total, as in "spend 5 → 12"."""

NUMBERED_THINGS = _words("day week month year stop round step page room grade level number team test exam option")
"""In "week 3" the number is part of a name."""

UNIT_LETTERS: Final = _words("m g s h L l K k M C F N J W V")

_RELATIONS: Final = {
    "≈": "≈ ≅ ≃ \\approx \\simeq ~=",
    "≡": "≡ \\equiv",
    "≠": "≠ != =/= \\neq \\ne \\not=",
    "<": "< \\lt ≱ \\ngeq \\not\\geq \\not\\ge",
    "≤": "≤ ⩽ <= \\le \\leq \\leqslant",
    ">": "> \\gt ≰ \\nleq \\not\\leq \\not\\le",
    "≥": "≥ ⩾ >= \\ge \\geq \\geqslant",
    "∈": "∈ \\in",
    "∉": "∉ \\notin",
    "⊆": "⊂ ⊆ \\subset \\subseteq",
    "∣": "∣ \\mid",
    "∤": "∤ \\nmid",
    "≢": "≢ \\not\\equiv",
    "=": "= == ＝ := →",
}
_RELATION_OF = {spelling: relation for relation, spellings in _RELATIONS.items() for spelling in spellings.split()}


def relation_of(spelling: str) -> str:
    """The one symbol for a relation, however it was written or said."""
    if "?" in spelling or spelling.startswith("\\not "):
        spelling = spelling.replace("\\not ", "\\not").rpartition("{?}")[2].strip("{?}")
    if spelling in _RELATION_OF:
        return _RELATION_OF[spelling]
    if "than" in spelling:
        below = "less" in spelling or "smaller" in spelling
        return "<≤>≥"[(0 if below else 2) + ("equal" in spelling)]
    if "not" in spelling or "n't" in spelling:
        return "≠"
    return "≈" if "approx" in spelling else "="

"""Checks what prose says of the addition. A sentence comes as words with a space after each; @2 is the hundreds."""

import re

from .....grammar.tokens.numerals import whole
from ....formal.long_numbers import digits_of
from ...words import COMPARISONS, CONJUNCTIONS, COPULAS, NEGATIONS, NUMBERED, PROPERTIES, RESULTS
from .addends import Addends, digits_at, is_rounding

NUMERAL = r"(?<![@\d])\d+"
CARRY = r"\b(?:carr(?:y|ies|ied|ying|yover)|regroup\w*|c)\b"
DENIAL = rf"\b(?:{'|'.join(NEGATIONS)}|no|none|nothing|without)\b"
VERB = rf"(?:{'|'.join(COPULAS | RESULTS - {'add', 'adds', 'sum'})}|getting|got|has|have)"
PREDICATES = {*COMPARISONS, *PROPERTIES, "between", "palindrome"} - {"same", "identical", "positive", "whole", "below"}
_CLAUSE = rf"[,;:()|] |\b(?:{'|'.join(CONJUNCTIONS)}) "
_GENERAL = (
    r"\b(?:if|when(?:ever)?|where(?:ver)?|forget|careful|(?:each|every) time|may|might|as (?:needed|necessary))\b"
)
_ASSERTS = r"\b(?:there|need|requir|produc|generat|involv|ha[sd]\b|occur|receiv|happen|only|(?<!the )carries)"
_ITEM = rf"\b(?:{'|'.join(NUMBERED)}|chunk|group|block|round|pos|col|[ijkn]) (?:[=:] )?# (?:[-:.)|(,;\n]|from |$)"
_ITEM += r"|^[-*(| ]*# (?:[.):|]|\( @)|digit # :|# (?:st|nd|rd|th) |steps (?:\d+ (?:through|to|and|-) )?#"
_INSTRUCTION = (
    rf"\b(?:round|add|subtract|take|borrow|move|give|shift) (?:(?:\d+|it|the|to|from) )*# (?!.*({VERB}|into))"
)
_OVERFLOW = (
    r"(?:@\d+ |\D)*(?:(?:more than|over|exceeds?|past) (?:9|10) |reach\w* 10 |10 or more|(less than|under|below) 10 )"
)
_PREDICATE = (
    r"(?:(?<!\d )\b(?:(?:is|are|be|has|lies) (?:not |both |also |an? )*\w+|exceeds)|\bis the \w+|\+ \d+ is \w+)$"
)
_SUBJECT = r"\b(?:(sum|answer|result|total)\b|(first|second|larger|longer|smaller|shorter) (?:number|addend|one|has|is)"
_SUBJECT += r"|(both|each (?:number|has)|numbers|addends|they)|(\d+) (?:\+|plus) (\d+)|(?<!@)(\d\d+)\b(?! @))"


def is_true(before: str, word: str, after: str, addends: Addends, *, is_known: bool) -> bool | None:
    """Whether what a word or a numeral says is true. None where it says nothing of the addition."""
    clause = f"{re.split(_CLAUSE, before)[-1]}{word} {(rest := re.split(_CLAUSE, after)[0])}"
    subjects, places = _subjects(before, addends), [int(each) for each in re.findall(r"@(\d+)", clause)]
    is_denied, is_general = bool(re.search(DENIAL, clause)), re.search(_GENERAL, before + after)
    if is_overflow := word in ("9", "10") and re.match(_OVERFLOW, clause):
        is_denied ^= bool(is_overflow[1])
    if is_overflow or re.match(CARRY, word):
        inward = bool(re.search(r"(?:to|with) (?:the )?@|receiv", clause))
        found = [addends.column(each - inward).carry_out * (each >= inward) for each in places] or addends.carries
        is_last = re.search(
            r"(?:final|last|leftmost) (?:(carry)|column)|carry (?:is )?(?:left|remain)|left to c", clause
        )
        found = addends.carries[-1:] if is_last else found
        is_of_all = places or re.search(r"\b(?:every|each|(?<!in )all|always)\b", clause)
        holds = (all if is_of_all else any)(found) and ("only" not in clause or sum(addends.carries) <= len(found))
        is_claim = (
            re.search(_ASSERTS, clause)
            or (is_last and is_last[1] and "any " not in clause)
            or (is_overflow and is_of_all)
        )
        return bool(is_general) or (not any(found) if is_denied else holds or not is_claim)
    if word.isdecimal():
        is_of_rule = is_general and word in ("0", "1", "2", "9", "10") and re.search(CARRY, before + after)
        if is_of_rule or (states := _states(f"{before}# {after}", word, subjects, places, addends)) is not None:
            return bool(is_of_rule or states)
        # A digit is too common to pass as the echo of a number that is known.
        is_said = whole(word) < 20 and (re.search("column|@", before + after) or re.match(rf"\D*\b{VERB} $", before))
        if is_said or (len(word) < 3 and re.search(rf"{CARRY}|\bdigit|\bwrite|^(?!.*\d{{3}}).*\|", before + after)):
            return None if word in addends.numerals else False
        return bool(is_known and re.search(_INSTRUCTION, f"{before}# {after}")) or None
    if word == "same" and re.match(r"length|number of digits", after):
        return is_general is not None or (len(addends.a) == len(addends.b)) != is_denied
    if not subjects or word not in PREDICATES or not re.search(_PREDICATE, before + word):
        return None
    if word in ("odd", "even"):
        return all((each[-1] in "13579") == (word == "odd") for each in subjects) != is_denied
    others = [each for each in addends.numerals[:2] if [each] != subjects and subjects[0] in addends.numerals]
    others = re.findall(NUMERAL, rest)[:2] or _subjects(rest, addends) or others
    depth = 1 if word in ("longer", "shorter") or rest.startswith("digits") else 2
    sizes = [((len(one), one)[:depth], (len(other), other)[:depth]) for one in subjects for other in others]
    signs = {">": {1}, "<": {-1}, "=": {0}, "between": {-1, 1}}.get(COMPARISONS.get(word, word))
    return signs is not None and ({(x > y) - (x < y) for x, y in sizes} == signs) != is_denied if sizes else None


def _states(said: str, word: str, subjects: list[str], places: list[int], addends: Addends) -> bool | None:
    """Whether the numeral at # is rightly a digit, a count, an item's number or a rounding."""
    value, meant = whole(word), subjects or addends.numerals
    if place := re.search(r"# @(\d+)", said):
        return any(digits_at(each, int(place[1]), len(word)) == value for each in meant) or value == 1 or None
    if re.search(rf"(?:is|only) # carry|# (?:carries|(?:columns|places|times|of) (?:\w+ ){{0,4}}{CARRY})", said):
        return value == sum(addends.carries)
    if re.search(r"# (?:more|fewer|less|extra) digit", said):
        return value in {abs(len(one) - len(other)) for one in addends.numerals for other in meant}
    if re.search(r"# (?:\d+ - digit )?(?:numbers|addends)", said):
        return value == 2 or None
    if either := re.search(r"# or (\d+) digits|(\d+) or # digits", said):
        return all(len(each) in (value, whole(either[1] or either[2])) for each in meant)
    if re.search(r"# (?:- )?(?:digits?|columns|places) |digits .* has #", said):
        is_some = re.search(
            r"(?:last|first|next|into|of|final|other|most|ing) #|# .{6,9} (?:at |chunk|group|block)", said
        )
        return value <= len(addends.sum) if is_some else (all if subjects else any)(len(n) == value for n in meant)
    if ending := re.search(
        r"(?:ends? (?:in|with) (?:an? )?|(?:last|final|least significant) digits? (?:of .{1,30})?is )# (zero)?", said
    ):
        return all(each.endswith("0" * min(value, 99) if ending[1] else word) for each in subjects or [addends.sum])
    is_named = word in addends.numerals and re.search(
        r"(?:(?:sum|answer) is|(?:first|second|er) number (?:is|,)) #", said
    )
    if is_named or re.search(r"(?:first|leading|most significant) digit (?:of .{1,30})?is #", said):
        return all(each.startswith(word) for each in subjects or [addends.sum])
    if subjects and (nearest := re.search(r"nearest @(\d\d?) \w+ #", said)):
        return all(2 * abs(whole(each) - value) <= 10 ** int(nearest[1]) for each in subjects)
    if places and subjects and value < 10 and " is #" in said:
        return all(digits_at(each, places[-1]) == value for each in subjects)
    if near := re.search(
        r"\b(\d+) (?:is )?(?:\w+ )?(?:(up|down|close) to|about|roughly|approximately|almost|nearly) #", said
    ):
        return is_rounding(word, near[1]) and near[2] != ("down" if value > whole(near[1]) else "up")
    if gap := re.search(
        r"# (?:(short|less|fewer|(?:more )?to reach)|(more)|away|too) (?:(?:of|than|from) )?(\d*)", said
    ):
        *_, first, second = [value, value, *map(whole, re.findall(NUMERAL, said[: gap.end()]))]
        signs = [1] if gap[3] and gap[1] else [-1] if gap[3] and gap[2] else [1, -1]
        return any(first + sign * value == second for sign in signs) or None
    is_item = value <= 60 + addends.width and re.search(_ITEM, said)
    is_count = value < 10 and re.search(r"in(?:to)? (?:\w+s of #|# groups)|# (?:partial|results|parts|sums)", said)
    return (
        bool(is_item or is_count or (value in (0, 10) and re.search("pad|treat|missing|leading|base|nearest", said)))
        or None
    )


def _subjects(text: str, addends: Addends) -> list[str]:
    """The numbers that were last spoken of. In "odd plus even" they may be any, and so are 1 and 0."""
    (a, b, total), (low, high) = addends.numerals, sorted(addends.numerals[:2], key=lambda each: (len(each), each))
    text = re.sub(r"(?:an )?(?:(odd)|even)\b(?: number)?", lambda parity: "1" if parity[1] else "0", text)
    for is_sum, which, are_both, top, bottom, numeral in re.findall(_SUBJECT, text)[-1:]:
        one = {"first": a, "second": b, "smaller": low, "shorter": low, "": numeral}.get(which, high)
        return [a, b] if are_both else [total if is_sum else one or digits_of(whole(top) + whole(bottom))]
    return []

"""Checks what is said about parts of a sequence: "the first symbol is A", "replace every A with B", `A C → C A`."""

import re
from dataclasses import dataclass

from ....grammar.traces.sequences import Written
from ...formal.sequence_rules import Rule, apply_rule

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NOUN = r"(?: (?:symbol|element|letter|character|item|one|position)s?)?"
_POSITION = re.compile(
    rf"\b(?:(?P<word>last|final|trailing|leading|{'|'.join(_ORDINALS)})(?P<two> two)?{_NOUN}"
    r"|(?:position|index|symbol) (?P<digits>[0-9]{1,4})|(?P<nth>[0-9]{1,4})(?:st|nd|rd|th|(?= ?[=:]))"
    rf"{_NOUN})(?: of the sequence)?(?:,? which)?(?: is| was| are)?[ :=,(]*\Z",
    re.IGNORECASE,
)
_POSITION_AFTER = re.compile(rf"(?: is| was| ?\()(?: ?the)? ?(?P<word>first|last){_NOUN}\b(?! and)")
_BOTH_ENDS = re.compile(rf"\bfirst and (?:the )?last{_NOUN}(?: are)?[ :,(]*\Z", re.IGNORECASE)
_TURNS_INTO = re.compile(
    r"(?:['’]?s)?[)\]]? *(?:→|↔|becomes?|turns? into|changes? to|(?:(?:is|are|gets?) )?(?:replaced|swapped) (?:with|by)"
    r"|with|by|into|\||\((?:→|becomes|(?:changed?|replaced?) (?:to|with|by))) *(?:an? )?[(\[]?",
)
_STAYS = re.compile(r"(?:['’]?s)?\)? *(?:→ *)?\(?(?:stays?|remains?|keep|same|no change|(?:is |are )?unchanged)\b")
_AND = re.compile(r"(?:['’]?s)?,? (?:and|with) |, ?| ?↔ ?")
_ABSENT = re.compile(r"\b(?:no|n['’]t (?:any|an?)|not (?:any|an?))(?: (?:symbols?|occurrences? of))? \Z", re.IGNORECASE)
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT = re.compile(rf"\b({'|'.join(_COUNTS)}|[0-9]{{1,4}}) \Z", re.IGNORECASE)
_ORDER = re.compile(r" ?[<≤] ?")
_OTHER_END = re.compile(r"\b(mov|remov|repeat)(?:e|es|s|ing)? the (first|last)\b", re.IGNORECASE)
_VERBS = {"rotate_left": ("mov", "first"), "rotate_right": ("mov", "last")}
_VERBS |= {f"{kind}_{end}": (kind.removesuffix("e"), end) for kind in ("remove", "repeat") for end in ("first", "last")}
_DESCRIBED_BY = {
    "reverse": "revers swap",
    "rotate": "mov rotat remov append prepend add",
    "swap": "swap exchang mov revers",
    "remove": "remov drop delet",
    "repeat": "repeat duplicat doubl append prepend add",
    "append": "append add",
    "prepend": "prepend add",
    "replace": "replac swap exchang",
    "exchange": "exchang swap replac",
    "sort": "sort mov",
}
_SYMBOL_BY_SYMBOL = ("replace", "exchange", "remove", "repeat_each", "swap_pairs")


@dataclass(frozen=True, slots=True)
class Operation:
    rule: Rule
    before: str
    after: str


def parts_explained(text: str, part: Written, following: Written | None, operation: Operation) -> int:
    """How many sequences, from `part` on, make a true remark about the operation: 0, 1 or 2."""
    rule, before = operation.rule, operation.before
    lead = text[max(0, part.start - 60) : part.start]
    gap = text[part.end : following.start] if following and following.start - part.end < 40 else None
    words = ["".join(word) for word in rule.words]
    if following and gap is not None and not (following.symbols == operation.after and len(following.symbols) > 2):
        pair = part.symbols, following.symbols
        if _BOTH_ENDS.search(lead) and _AND.fullmatch(gap):
            return 2 * (pair == (before[:1], before[-1:]))
        if rule.kind in ("exchange", "swap_ends", "swap_first_two", "swap_last_two") and _AND.fullmatch(gap):
            return 2 * (sorted(pair) == sorted(_exchanged(operation)))
        if rule.kind.startswith("sort") and _ORDER.fullmatch(gap):
            return int(pair[0] < pair[1])
        if _TURNS_INTO.fullmatch(gap) and not (gap.strip() == "with" and rule.kind == "swap_pairs"):
            restates_rule = rule.kind == "replace" and re.search(r"\b(?:with|by)\b", gap)
            return 2 * (list(pair) == words if restates_rule else _turns_into(*pair, operation))
        if _STAYS.fullmatch(gap.removesuffix(" as ").rstrip()):
            return 2 * (pair[0] == pair[1] and _stays(pair[0], operation))
        if rule.kind == "swap_pairs" and _AND.fullmatch(gap) and len(pair[0]) == len(pair[1]) == 1:
            return 2 * ("".join(pair) in _pairs(before))
    if rule.kind.startswith("sort") and (count := _COUNT.search(lead)):
        return int(before.count(part.symbols) == (_COUNTS.get(count[1].lower()) or int(count[1])))
    if rule.kind.startswith("sort") and lead.rstrip().endswith(("<", "≤")):
        return int(part.symbols in before)
    if place := _POSITION.search(lead) or _POSITION_AFTER.match(text, part.end):
        return int(_stands_at(part.symbols, place, operation, lead))
    if _STAYS.match(text, part.end):
        return int(_stays(part.symbols, operation))
    if _ABSENT.search(lead):
        return int(part.symbols in words and not (part.symbols in before and part.symbols in operation.after))
    return int(part.symbols in _acted_on(operation))


def names_the_other_end(words: str, rule: Rule) -> bool:
    """Whether the words say "remove the first symbol" of a rule that removes the last, or the like."""
    verb, end = _VERBS.get(rule.kind, ("", ""))
    ends = {found[2].lower() for found in _OTHER_END.finditer(words) if found[1].lower() == verb}
    return bool(ends) and end not in ends


def describes_another_rule(verbs: set[str], rule: Rule) -> bool:
    """Whether there are verbs, and none of them is one that a description of the rule might use."""
    return bool(verbs) and verbs.isdisjoint(f"appl {_DESCRIBED_BY[rule.kind.partition('_')[0]]}".split())


def _exchanged(operation: Operation) -> list[str]:
    before = operation.before
    ends = {"swap_ends": before[:1] + before[-1:], "swap_first_two": before[:2], "swap_last_two": before[-2:]}
    return list(ends.get(operation.rule.kind) or "".join(word[0] for word in operation.rule.words))


def _pairs(symbols: str) -> list[str]:
    return [symbols[index : index + 2] for index in range(0, len(symbols), 2)]


def _turns_into(old: str, new: str, operation: Operation) -> bool:
    rule, before = operation.rule, operation.before
    if rule.kind in ("swap_ends", "swap_first_two", "swap_last_two"):
        exchanged = _exchanged(operation)
        return sorted((old, new)) == sorted(exchanged) or (old == "".join(exchanged) == new[::-1])
    if rule.kind in ("repeat_first", "repeat_last"):
        return old == (before[:1] if rule.kind == "repeat_first" else before[-1:]) and new == old * 2
    named = rule.words if rule.kind == "exchange" else rule.words[:1]
    occurs = old in _pairs(before) if rule.kind == "swap_pairs" else old in before or tuple(old) in named
    return rule.kind in _SYMBOL_BY_SYMBOL and occurs and apply_rule(rule, tuple(old)) == tuple(new)


def _stays(symbols: str, operation: Operation) -> bool:
    if operation.rule.kind in _SYMBOL_BY_SYMBOL:
        return _turns_into(symbols, symbols, operation)
    return symbols == _untouched(operation)


def _stands_at(symbols: str, place: re.Match[str], operation: Operation, lead: str) -> bool:
    found = place.groupdict()
    word = (found["word"] or "").lower()
    # A place is the input's, unless the words are about the result or the places are merely numbered.
    is_new = not word or word in _ORDINALS[1:] or re.search(r"\b(?:new|now|becomes?)\b", lead[-30:])
    for sequence in (operation.before, operation.after) if is_new else (operation.before,):
        if word in ("last", "final", "trailing"):
            starts = [len(sequence) - len(symbols)]
        elif word:
            starts = [_ORDINALS.index(word) if word in _ORDINALS else 0]
        else:
            number = int(found["digits"] or found["nth"])
            starts = [number - 1, number] if place[0].lower().startswith("index") else [number - 1]
        if any(start >= 0 and sequence.startswith(symbols, start) for start in starts):
            return True
    return False


def _untouched(operation: Operation) -> str | None:
    before, count = operation.before, operation.rule.count
    rest = dict.fromkeys(("rotate_left", "remove_first"), before[count:])
    rest |= dict.fromkeys(("rotate_right", "remove_last"), before[:-count])
    rest |= {"swap_ends": before[1:-1], "swap_first_two": before[2:], "swap_last_two": before[:-2]}
    return rest.get(operation.rule.kind)


def _acted_on(operation: Operation) -> set[str | None]:
    """The parts that a description of the operation has cause to mention."""
    rule, before = operation.rule, operation.before
    parts = {"".join(word) for word in rule.words} | {_untouched(operation)}
    if rule.kind in ("rotate_left", "remove_first", "repeat_first"):
        parts.add(before[: rule.count])
    elif rule.kind in ("rotate_right", "remove_last", "repeat_last"):
        parts.add(before[-rule.count :])
    elif rule.kind == "swap_pairs":
        parts |= {*_pairs(before), *_pairs(operation.after), before[: len(before) // 2 * 2]}
    elif rule.kind.startswith("swap"):
        parts |= {*_exchanged(operation), "".join(_exchanged(operation))}
    return parts

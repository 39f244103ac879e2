"""Rules that rewrite a sequence. The result of each is shown, and every other symbol is in a true remark."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ....grammar.math.rationals import Fraction
from ...formal.sequence_problem import SequenceProblem
from ...formal.sequence_rules import Rule, apply_rule
from ..page import Page
from ..problem import Problem
from ..proof import Line, NoRouteError, Proof
from ..scan import NUMBER, WORD, Token

_NTH = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_PLACE = rf"(?<!and )\b(last|final|trailing|leading|{'|'.join(_NTH)}|(?<=position )\d+|\d+(?= [=:]| [snrt][tdh] ))"
_BEFORE_IT = r"(?: (?:[snrt][tdh]|two|symbols?|elements?|letters?|characters?|one|position|which|is|are|[,:=(]))* $"
_AFTER_IT = r"(?:(?:is|at|in|\() )+(?:the |position )?(last|first|second|third|(?<=position )\d+) (?!and|two)"
_DESCRIBES, _SOME = r"(\w+) (?=(?:[:(] )?([a-z]{4,} (?:the \w+ )?))", "other|rest|remaining|middle|length|symbol|letter"
_GIVES, _OF_SOME = r"(?:[→=]|\b(?:giv\w+|gets?|yields|becomes|leaves)) (?:\( )?$", "first|last|other|the $"
_TURNS_INTO = r"(?:[s)] )*(?![(i]s? $)(?:(?:[→⇒|(]|(?:become|turn|change|replace|swap)\w*|is|are|with|by|\w*to|an?) )+"
_STAYS = r"(?:[s)→(] )*(?:stay|remain|keep|same|no change|(?:is |are )?unchanged)"
_WHOLE = "sequence|nothing"
# Each kind of rule, and how the verbs begin that may describe it.
_VERBS = """reverse revers swap, rotate mov rotat remov append prepend add, swap swap exchang mov revers, sort sort mov,
    remove remov drop delet, repeat repeat duplicat doubl append prepend add, append append add, prepend prepend add,
    replace replac swap exchang, exchange exchang swap replac"""
VERBS = {kind.split()[0]: tuple(kind.split()[1:]) for kind in _VERBS.split(",")}
UNCHANGED = re.compile(
    r"\b(?:unchanged|no (?:change|effect)|nothing changes|changes nothing|(?:stays|remains|is) the same)\b", re.I
)


def _words(tokens: Sequence[Token]) -> str:
    return re.sub("[_{}]", "", "".join([f"{token.text} " for token in tokens])).lower()


def _symbols(page: Page, start: int, end: int) -> str:
    written = [page.text[each.start : each.end] for each in page.within(start, end) if each.kind in (WORD, NUMBER)]
    return "".join([each.upper() for each in written if len(each) == 1 or not each.islower()])


def parts_explained(page: Page, spans: Sequence[tuple[int, int]], rule: Rule, before: str) -> int:
    """How many of the next two runs of symbols make a true remark about applying a rule to `before`."""
    part, other, named = _symbols(page, *spans[0]), _symbols(page, *spans[-1]), list(map("".join, rule.words))
    lead, gap = _words(page.before(spans[0][0], 8)), _words(page.after(spans[0][1], 8))
    gap = gap[: len(_words(page.within(spans[0][1], min(spans[-1][0], spans[0][1] + 80)))) if spans[1:] else None]
    after, image = ("".join(apply_rule(rule, tuple(each))) for each in (before, part))
    size, pairs = 2 if "two" in rule.kind else rule.count, re.findall("..?", before) * ("pairs" in rule.kind)
    head, tail = (size * bool(re.search(ends, rule.kind)) for ends in ("first|left|ends", "last|right|ends"))
    rest, moved = before[head : len(before) - tail], before[:head] + before[len(before) - tail :]
    is_mapped = part in pairs if pairs else not moved and rule.kind != "reverse" and (part in before or part in named)
    # "A becomes E", `(A C) → (C A)`.
    if spans[1:] and re.fullmatch(_TURNS_INTO, gap) and (other != after or len(after) < 3):
        is_swapped = "swap" in rule.kind and (moved in (part + other, other + part) or part == moved == other[::-1])
        is_image = other == image and (is_mapped or ("repeat" in rule.kind and part == moved))
        return 2 * (is_image or is_swapped or [part, other] == named)
    # "Two C's", `A < C`.
    if "sort" in rule.kind:
        counts = {each.value for each in page.before(spans[0][0], 1) if each.kind == NUMBER}
        return len(part) == 1 and part in before and counts <= {before.count(part)} and (gap != "< " or part < other)
    # "The first symbol is D", "D is last".
    if place := re.match(_AFTER_IT, gap) or re.search(_PLACE + _BEFORE_IT, lead):
        at = int(place[1]) - 1 if place[1].isdecimal() else _NTH.index(place[1]) if place[1] in _NTH else 0
        at, is_new = -len(part) if place[1] in ("last", "final", "trailing") else at, at or re.search("n[eo]w", lead)
        return before[at:].startswith(part) or (bool(is_new) and after[at:].startswith(part))
    if goal := re.match(r"(?:\w+s )?to the (front|start|beginning|end|back) ", gap):
        is_there = after.endswith(part) if goal[1] in ("end", "back") else after.startswith(part)
        return is_there and part in (moved, *moved, *named)
    if re.match(_STAYS, gap):
        is_true = image == part if is_mapped else part in rest and bool(moved)
        return is_true * (1 + (gap.count(" ") < 3 and other == part))
    if re.search(r"\b(?:no|not any|n't any) (?:\w+ of )?$", lead):
        return part in named and not (part in before and part in after)
    # Otherwise the operation must give cause to mention it.
    paired = [each[: len(each) // 2 * 2] for each in (before, after, *[pair[::-1] for pair in pairs])] * bool(pairs)
    return part in (*named, moved, *moved * ("swap" in rule.kind), rest * bool(moved), *pairs, *paired)


class Rewriting(Problem):
    """The witness of a `value` or a `result` is how many rules lead to it. That of a `part` is the next two runs."""

    def __init__(self, problem: SequenceProblem) -> None:
        super().__init__()
        self._order, self._values, self._alphabet = problem.order, problem.values, problem.alphabet
        self._rules = [problem.rules[name] for name in problem.order]
        self._restated = {(rule, "") for rule in problem.rules.values() if rule.words}
        self._kinds = {name.lower().replace("_", ""): rule.kind for name, rule in problem.rules.items()}
        self._verbs = {kind: VERBS[kind.partition("_")[0]] for kind in self._kinds.values()}
        self._labels = [{name.lower().replace("_", ""), problem.rules[name].kind} for name in problem.order]
        """The name and the kind of each operation."""
        self._idle = set[str]().union(*[self._labels[at] for at, (a, b) in enumerate(pairwise(self._values)) if a == b])
        self._lengths = {len(value) for value in problem.values}
        self._places: dict[Page, tuple[int, int, int]] = {}
        """How far each check has come: the last value's level, where it ends, and where the last result ends."""

    def givens(self) -> list[Fraction]:
        return [Fraction(each) for each in range(max(len(self._values), *self._lengths) + 2)]

    def replay(self, line: Line, sides: object, page: Page) -> bool:
        for sign in [each for each in page.before(line.start) + page.after(line.end, 2) if each.text in "=+<"]:
            if line.rule == "part" or not page.numerals(sign.start - 3, sign.end + 2):
                page.cover(sign.start, sign.end)
        symbols, values, level = _symbols(page, line.start, line.end), self._values, line.witness
        if line.rule == "part":
            last = self._places.get(page, (0,))[0]
            cases = [(self._rules[at], values[at]) for at in (last, last - 1) if 0 <= at < len(self._rules)]
            counts = (parts_explained(page, line.witness, *each) for each in (*cases, *self._restated))
            return any(symbols == "".join([_symbols(page, *each) for each in line.witness[:n]]) for n in counts if n)
        if line.rule not in ("value", "result") or level not in range(len(values)):
            return False
        is_idle = level > 0 and values[level] == values[level - 1]
        is_said = symbols == values[level] or (is_idle and UNCHANGED.fullmatch(page.text, line.start, line.end))
        return self._fits_its_words(line, page, is_idle=is_idle) and bool(is_said)

    def _fits_its_words(self, line: Line, page: Page, *, is_idle: bool) -> bool:
        """The operations named since the last result must lead to this value, or else one of them must take it."""
        level, sentence, labels = line.witness, page.before(line.start, 60), self._labels
        earlier, value_end, result_end = self._places.get(page, (0, 0, 0))
        lead = _words([token for token in sentence if token.start >= result_end])
        lead = re.sub(r"^(?:under|via|by|after) \w+ ", "", lead) if lead != _words(sentence) else lead
        named = self._named(lead)
        is_output = re.search(_GIVES, lead) or (len(named) == 1 and re.match(r"after (?!.*(?:\(|to|of) $)", lead))
        self._places[page] = level, line.end, line.end if is_output or level > earlier else result_end
        if not is_idle and re.search(r"\b(?:not|never|doesn't|same as) (?:\w+ ){0,4}$", lead):
            return False
        if not (is_output and named):
            return not named or level in (0, len(labels)) or any(named & each for each in labels[level - 1 : level + 1])
        has_input = result_end < value_end > sentence[0].start and not is_idle
        first = earlier if has_input else level - 1
        return 0 <= first < level and all(named & each for each in labels[first:level])

    def _named(self, words: str) -> set[str]:
        """The names in some words, and the kinds of rule that they describe. `""` is a description that fits none."""
        found = {word for word in words.split() if word in self._kinds}
        for verb, end in re.findall(r"(\w{3,})(?= (?:the (first|last) )?)", words):
            other = {"first": "last|right", "last": "first|left"}.get(end, "^$") if "mov" in verb else "^$"
            kinds = [kind for kind, verbs in self._verbs.items() if verb.startswith(verbs)]
            found.update([kind for kind in kinds if not re.search(other, kind)] or [""] * bool(kinds))
        return found

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        words = _words(sentence)
        for at, token in enumerate(sentence):
            written = page.text[token.start : token.end]
            if (token.kind == NUMBER or written.isupper()) and not page.is_covered(token):
                lead, noun = _words(sentence[max(0, at - 3) : at]), _words(sentence[at + 1 : at + 2]).strip()
                is_article = written == "I" or (written == "A" and len(noun) > 2 and (at < 2 or lead.endswith(": ")))
                is_symbol = len(set(written) - self._alphabet) <= (len(written) > 3) and not is_article
                if self._miscounts(token, lead, noun) if token.kind == NUMBER else is_symbol:
                    return token
        described = [(self._kinds[name], said) for name, said in re.findall(_DESCRIBES, words) if name in self._kinds]
        is_false = any(kind not in (self._named(said) or {kind}) for kind, said in described)
        if UNCHANGED.search(words) and not any(map(page.is_covered, sentence)) and not re.search(_SOME, words):
            named = self._named(words)
            is_false |= named.isdisjoint(self._idle) if named else not self._idle and bool(re.search(_WHOLE, words))
        is_unread = re.search("palindrom|sorted|alphabetical", words) and not self._named("sort ")
        return sentence[-1] if is_false or is_unread else None

    def _miscounts(self, number: Token, lead: str, noun: str) -> bool:
        if noun in ("functions", "operations", "rules"):
            return number.value not in (len(self._order), len(self._kinds)) and not re.search(_OF_SOME, lead)
        spare = (0,) if re.search("has |length", lead) else (0, 1, 2)  # It may count what an operation leaves alone.
        is_length = (noun in ("symbols", "letters", "elements") or "length" in lead) and not re.search(_OF_SOME, lead)
        return (
            is_length and number.value != spare[-1] and all(number.value + each not in self._lengths for each in spare)
        )

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> list[int]:
        used: list[int] = []
        for number in sorted(asserted, key=lambda number: proof.lines[number].start):
            used += [number] * (proof.lines[number].rule == "result" and proof.lines[number].witness == len(used) + 1)
        if len(used) < len(self._order):
            raise NoRouteError(f"the result of operation {len(used) + 1} ({self._order[len(used)]})")
        return used

"""Rules that rewrite a sequence. The result of each is shown, and every other symbol is in a true remark."""

import re
from collections.abc import Sequence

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
_TURNS_INTO = r"(?:[s)] )*(?![(i]s? $)(?:(?:[→⇒|(]|(?:become|turn|change|replace|swap)\w*|is|are|with|by|\w*to|an?) )+"
_STAYS = r"(?:[s)→(] )*(?:stay|remain|keep|same|no change|(?:is |are )?unchanged)"
_VERBS = """reverse revers swap, rotate mov rotat remov append prepend add, swap swap exchang mov revers, sort sort mov,
    remove remov drop delet, repeat repeat duplicat doubl append prepend add, append append add, prepend prepend add,
    replace replac swap exchang, exchange exchang swap replac"""
VERBS = {kind.split()[0]: tuple(kind.split()[1:]) for kind in _VERBS.split(",")}
UNCHANGED = re.compile(
    r"\b(?:unchanged|no (?:change|effect)|nothing changes|changes nothing|(?:stays|remains|is) the same)\b", re.I
)


def _words(tokens: Sequence[Token]) -> str:
    return "".join([re.sub("[_{}]", "", token.text).lower() + " " for token in tokens])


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
    if spans[1:] and re.fullmatch(_TURNS_INTO, gap) and (other != after or len(after) < 3):
        is_swapped = "swap" in rule.kind and (moved in (part + other, other + part) or part == moved == other[::-1])
        is_image = other == image and (is_mapped or ("repeat" in rule.kind and part == moved))
        return 2 * (is_image or is_swapped or [part, other] == named)
    if "sort" in rule.kind:
        is_counted = all(
            each.value == before.count(part) for each in page.before(spans[0][0], 1) if each.kind == NUMBER
        )
        return len(part) == 1 and part in before and is_counted and (gap != "< " or part < other)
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
    paired = [each[: len(each) // 2 * 2] for each in (before, after, *[pair[::-1] for pair in pairs])] * bool(pairs)
    return part in (*named, moved, *moved * ("swap" in rule.kind), rest * bool(moved), *pairs, *paired)


class Rewriting(Problem):
    """The witness of a `value` or a `result` is how many rules lead to it. That of a `part` is the next two runs."""

    def __init__(self, problem: SequenceProblem) -> None:
        super().__init__()
        self._rules, self._order, self._values = problem.rules, problem.order, problem.values
        self._alphabet, self._level, self._value_end, self._result_end = problem.alphabet, 0, 0, 0

    def givens(self) -> list[Fraction]:
        return [Fraction(each) for each in range(max(len(self._values), *self._lengths(0)) + 2)]

    def replay(self, line: Line, sides: object, page: Page) -> bool:
        order, values, symbols, level = self._order, self._values, _symbols(page, line.start, line.end), line.witness
        sentence, earlier = page.before(line.start, 60), self._level
        for sign in [each for each in [*sentence, *page.after(line.end, 2)] if each.text in "=+<"]:
            if line.rule == "part" or not page.numerals(sign.start - 3, sign.end + 2):
                page.cover(sign.start, sign.end)
        if line.rule == "part":
            cases = [(self._rules[order[at]], values[at]) for at in (earlier, earlier - 1) if 0 <= at < len(order)]
            cases += [(rule, "") for rule in self._rules.values()]
            counts = [parts_explained(page, line.witness, *each) for each in cases]
            return any(symbols == "".join([_symbols(page, *each) for each in line.witness[:n]]) for n in counts if n)
        if line.rule not in ("value", "result") or level not in range(len(values)):
            return False
        lead = _words([token for token in sentence if token.start >= self._result_end])
        lead = re.sub(r"^(?:under|via|by|after) \w+ ", "", lead) if lead != _words(sentence) else lead
        named, is_idle = self._named(lead), level > 0 and values[level] == values[level - 1]
        is_output = re.search(r"(?:[→=]|\b(?:giv\w+|gets?|yields|becomes|leaves)) (?:\( )?$", lead) is not None
        is_output |= lead.startswith("after ") and len(named) == 1 and not re.search(r"(?:\(|to|of) $", lead)
        fits = not named or level in (0, len(order)) or not named.isdisjoint(order[level - 1 : level + 1])
        if is_output and named:
            follows = sentence[0].start >= self._value_end or self._value_end == self._result_end or is_idle
            fits = order[level - 1] in named and (follows or (earlier < level and named >= {*order[earlier:level]}))
        self._level, self._value_end = level, line.end
        self._result_end = line.end if is_output or level > earlier else self._result_end
        fits &= is_idle or not re.search(r"\b(?:not|never|doesn't|same as) (?:\w+ ){0,4}$", lead)
        return fits and (symbols == values[level] or (is_idle and bool(UNCHANGED.fullmatch(page.text, *line[:2]))))

    def _named(self, words: str) -> set[str]:
        """The rules that some words name or describe. "Remove the first" is no description of removing the last."""
        found = {name for name in self._rules if name.lower().replace("_", "") in words.split()}
        for verb, end in re.findall(r"(\w+)(?= (?:the (first|last) )?)", words):
            kinds = {name: rule.kind for name, rule in self._rules.items()}
            said = {name for name, kind in kinds.items() if verb.startswith(VERBS[kind.partition("_")[0]])}
            other = {"first": "last|right", "last": "first|left"}.get(end, "^$") if "mov" in verb else "^$"
            found |= {name for name in said if not re.search(other, kinds[name])} or {"" for _ in said}
        return found

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        words, order, values = _words(sentence), self._order, self._values
        counts = {noun: {len(order), len(self._rules)} for noun in ("functions", "operations", "rules")}
        counts |= dict.fromkeys(
            ("symbols", "letters", "elements"), self._lengths(0 if re.search(" has |length", words) else 2)
        )
        for at, token in enumerate(sentence):
            written, lead = page.text[token.start : token.end], _words(sentence[max(0, at - 3) : at])
            noun = "symbols" if "length" in lead else _words(sentence[at + 1 : at + 2]).strip()
            is_article = written == "I" or (written == "A" and len(noun) > 2 and (at < 2 or lead.endswith(": ")))
            is_symbol = written.isupper() and len(set(written) - self._alphabet) <= (len(written) > 3)
            is_count = token.kind == NUMBER and noun in counts and not re.search("first|last|other|the $", lead)
            if (
                token.value not in counts[noun]
                if is_count
                else is_symbol and not (is_article or page.is_covered(token))
            ):
                return token
        described = [each for each in re.findall(_DESCRIBES, words) if each[0] in self._rules]
        is_false = any(name not in (self._named(said) or {name}) for name, said in described)
        if UNCHANGED.search(words) and not any(map(page.is_covered, sentence)) and not re.search(_SOME, words):
            named = self._named(words) or {*order * bool(re.search("sequence|nothing", words))}
            is_false |= bool(named) and all(
                values[at] != values[at + 1] for at, each in enumerate(order) if each in named
            )
        is_unread = re.search("palindrom|sorted|alphabetical", words) and not self._named("sort ")
        return sentence[-1] if is_false or is_unread else None

    def _lengths(self, spare: int) -> set[int]:
        return {spare, *[len(value) - less for value in self._values for less in range(spare + 1)]}

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> list[int]:
        used: list[int] = []
        for number in sorted(asserted, key=lambda number: proof.lines[number].start):
            used += [number] * (proof.lines[number].rule == "result" and proof.lines[number].witness == len(used) + 1)
        if len(used) < len(self._order):
            raise NoRouteError(f"the result of operation {len(used) + 1} ({self._order[len(used)]})")
        return used

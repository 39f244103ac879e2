"""The phrases of a worked addition, as patterns over the kinds of word in `sum_words.py`.

A pattern is a regular expression in which each name stands for one word. Words such as "the" and "we" are gone.
Besides, Y stands for a number that is 0 or 1, and ~ for any lower-case word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, pairwise

from .sum_words import Word

_END = "(?! R* (A | O | E | M | D | N))"
_NUMBER = f"N P?+ {_END}"
_SAYS = "(K | E | is | of | T)"
_FROM = "(from (previous | last | right | above | P | I) (column | place | addition | total | digit | digits | calculation)?)"
_ONWARD = "(over | forward | on | up)? ((to | into | onto | above | for) (next | following)? (higher | left)? (P | column | place | digit)?)?"
_CARRIED = (
    f"(((previous | final)? (carry | carried) (over | in)? (digit | value)? (of? N P? | (K | E) Y | L N R)?"
    f" | N P? (is? (carry | carried) over? (?! N | of) | (?= {_FROM}))) {_FROM}?)"
)
_NOTE = "(L (?! A) (~ | P | C | (from | in) N){1,10} R)"
_TERM = f"(L{{0,3}} ({_CARRIED} | N P? (from N)?) {_NOTE}? R{{0,3}})"
_PLUS = "(C? L? (A | plus))"
_AND_CARRY = f"(C? L? (and | with | along with) {_CARRIED} R?)"
_RESULT = f"(C? (to | and)? (E | T | is to? | total is) (in | K)? (total of?)? Z{{0,2}} {_NUMBER})"
_SYMBOLIC = f"({_TERM} (A {_TERM}){{1,3}})"
_LISTED = f"({_TERM} (C {_TERM})? C? (and | to) {_TERM})"
_PAIR = f"(N (from N | {_NOTE})? (C | C? and)? N (from N | {_NOTE})?)"
_AMOUNTS = "(N P ((and | A | C | C and) N P){0,30})"
_IN_PLACE = (
    "(down? (in | at | as | under | below | for | into) (answer | result)? P (digit | of (answer | result | total))?)"
)
_MORE_THAN = "(no? (G | H | (more | less) than (or is to)? | exceeds | exceed | at (least | most) | over | under | above | below))"

_PHRASES = {
    "item": "I | item K N (O N)? (?= B | S | Z | W | L)",
    "row": "W",
    "difference": "N is only? N ((more | less) than | short of | away from | above | below) N",
    "digit of": f"P digit? (of | in) N (is | K | E) N {_END}",
    "remainder": f"((write | digit | result digit?) (K | E)?)? (N | total)? M N E N {_END}",
    "quotient": f"(carry out? (K | E)?)? (N | total)? D N E N {_END}",
    "split": f"(N P ((and | C | C and) N P){{0,30}} | N) C? (E | is | or | L | as | into) (same as)? (N P (and | A | C) {_AMOUNTS} | N P) {_END}"
    f" | N P (and N P){{0,30}} C? (E | is | or | L | T) N {_END} | (is | or | L) N P (and | A | C) N P {_END}",
    "hop": "(?<= N) T N L (A | add | plus) N R | (?<= R) T N L (A | add | plus) N R",
    "mend": f"(wait | no | oops | actually | sorry | mean | correction | should) (C | K | S | no | wait | actually | should){{0,4}} is? N {_END} (?! plus | P | and N)",
    "into": "N (into | as) N (C N){0,60} C? and N (?! A | O | P | E)",
    "running": f"(running total? | total far) (K | E | is)? {_NUMBER}",
    "less": f"(subtract | take (away | off | back)) (final | back)? N (back | off | away)? ({_RESULT} | K {_NUMBER})",
    "regroup": "carry (?= N P? (as | into) N)",
    "sum": f"({_TERM} ({_PLUS} {_TERM}){{1,3}} {_AND_CARRY}? (E {_SYMBOLIC} | E N P (?= E)){{0,2}} ({_RESULT} | (?! R* (A | O | E | M | D | plus)))"
    f" | (add | total of) up? {_LISTED} ({_PLUS} {_TERM})? ({_RESULT} | K {_NUMBER} | (?! A | O | E))"
    f" | {_LISTED} {_AND_CARRY}? (add up? to | is | total) {_NUMBER})",
    "more": f"(A | plus | add | with | and (?= carried | N (carried | from) | carry Y? (?! is Y) is)) (in | on | back)? {_TERM} (more | back)? ({_RESULT}"
    f" | K {_NUMBER} | (S | B) (running | total | result) K {_NUMBER}) | add K A? N (S | B) (running | total | result) K {_NUMBER}",
    "carry total": f"(Y more)? from carry is {_NUMBER} | (with | after | add) add? carry {_FROM}? C? (is | K | E | T)? {_NUMBER} (?= C? write)",
    "digits": f"digits K S Z N S Z N | (digit | digits) (to add)? (is | K | E)? L? {_PAIR} {_END} (?! C? and? N (C | and | S | Z)) | (?<= P) (K | is | C is) {_PAIR} (?! A | O | N | C N | C? and N)",
    "operand": f"(operand | (first | second | top | bottom) (digit | number)? | digit (of | from) (first | second) number?)"
    f" (K | E | is) N {_END}",
    "never carry": "no (column | columns) (need | needs | needed | require | requires | required | is) (any | to)? carry"
    " | no carry (is? (needed | required))? (anywhere | at all | in any)",
    "no carry": "no (need to | to | more | further | final | is)? carry (over | out)? (?! in | from) | carry (out | over)? (K | E | is)? no",
    "no carry in": f"no previous carry | no carry (in | {_FROM}) | carry in K no",
    "final carry": f"((write | bring | place | prepend) down? | add (?= final | last) | only is?) (final | last)? {_CARRIED} down? (?! A | plus | to next)"
    f" | (final | last) (carry | carried) (over | out)? (digit)? ({_SAYS} | C)? (final)? (N {_END} | L N R)?"
    f" | (carried N | carry (of? N)? | N carried) (is (final | first | leftmost | P) | (goes | is written | is placed) (in | at) front"
    f" | (is brought | goes) down) | final N (?! digit | digits | A | O) | prepend N | N (in | at) front | carry only",
    "carry in": f"(carry in | previous carry | (initial | starting) carry | (start | starting | begin) with carry) {_SAYS}? N {_END}"
    f" | (carry over? {_SAYS}? N | N carry) {_FROM} | carry {_FROM} {_SAYS} N | carried over? N {_FROM}? (?! to)"
    f" | N carried over? {_FROM} | (add | plus | A) {_CARRIED} {_END}",
    "either carry": f"with carry over? of? N {_END} (?! to)",
    "carry": f"(carry | carried) (over | out | forward)? (digit | value)? {_SAYS}? (other | final | P digit (L | C)?)? {_NUMBER} R? {_ONWARD}"
    f" | carry (to | for | into) (next (column | place)? | P) {_SAYS} {_NUMBER} | carry over? L N R"
    f" | N P? ((is (carried | carry) | to carry | carried | up (?! to) | carry (?! N | {_SAYS} N)) {_ONWARD}"
    f" | (move | goes) (over | up | on)? (to | into) (next (column | place)? | P) | as carry)"
    f" | move N P? (over | up | on)? (to | into) (next (column | place)? | P) | carry out? K yes",
    "unchanged": "(final | other | rest of?) (higher | leftmost)? (digit | digits)? (of N)? (L? N R? | C N C)? (is | goes)"
    " (unchanged | same | as is | brought down | down) | (bring | write) down? (final | rest of?) (digit | digits) (of N)? (L | K | C)? N?",
    "bring": f"bring down? (final | last)? (digit)? {_NUMBER} down? {_IN_PLACE}? | N (is brought | goes) down (?! and? C? carry)"
    f" | only is? (digit)? N {_END} | N (is | goes) unchanged",
    "listed": "N ((C | C? and | T | B)? N){1,100000} (?! A | O | P | L A)"
    " | N L from? P digit? R (C? and? N L from? P digit? R){1,100}",
    "so far": f"(far | (partial | current | running) (result | answer | digits)) (K | E | is | C is)? {_NUMBER}",
    "write": f"(write | place | set | note | output) down? (K | E)? (only | whole | full | entire)? (number | digit | total | P digit L?)?"
    f" {_NUMBER} (?! C? and? N (C | and)) {_IN_PLACE}?"
    f" | (result | answer | total)? digit (written | to write)? (K | E | is) {_NUMBER} | N P? (is? written | goes | down) {_IN_PLACE}?"
    f" | N {_IN_PLACE} | (result | answer)? digit N {_END} (?= C | S | Z | R | and) | N (?= C? and? carry Y (?! A | plus))",
    "value": f"P (digit | digits)? (of (answer | result | total))? R? (K | is | E | T | B result K) {_NUMBER} (?! plus | C? and N | C N)",
    "comparison": f"N? is? {_MORE_THAN} N {_END} | N? is N or (more | less)",
    "total": f"total (K | E | is | of) {_NUMBER} | T N {_END} | N is N (digit | digits) | is N in (total | all) | (?<= S) is N {_END} (?= S | C | Z)",
    "result": f"result (K | E | is) {_NUMBER}",
    "nearest": "nearest P | L P digit? R | (from | of) P",
    "place": "P",
    "number": f"(?<! A) (?<! O) (?<! E) (?<! M) (?<! D) N {_END}",
}

_CONDITIONS = frozenset(("if", "when", "whenever", "wherever", "where", "any", "necessary", "needed", "each", "every"))
_OF_THE_RULE = frozenset(("1", "9", "10"))


@dataclass(frozen=True, slots=True)
class Phrase:
    kind: str
    words: list[Word]
    index: int
    """Of its first word, among all the words."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def numbers(self) -> list[Word]:
        """Without those that only say where a digit comes from: "6 (from 696)"."""
        sources = ("from", "in") if self.kind in ("sum", "more", "digits") and self.has("L", "from") else ()
        sources = sources[:1] if self.has("carry") and not self.has("L") else sources
        return [
            word
            for index, word in enumerate(self.words)
            if word.kind == "N" and not (index and self.words[index - 1].kind in sources)
        ]

    @property
    def place(self) -> int | None:
        return next((word.place for word in reversed(self.words) if word.kind == "P"), None)

    def has(self, *kinds: str) -> bool:
        return any(word.kind in kinds for word in self.words)


@cache
def _pattern() -> re.Pattern[str]:
    def compiled(pattern: str) -> str:
        tight = re.sub(r"[A-Za-z]+|\s+", lambda name: "" if name[0].isspace() else f"(?:{name[0]} )", pattern)
        grouped = re.sub(r"\((?!\?)", "(?:", tight)
        return grouped.replace("~", "(?:[a-z]++ )").replace("(?:N )", "(?:[NY] )")

    return re.compile(r"(?<![^ ])(?:" + "|".join(f"({compiled(pattern)})" for pattern in _PHRASES.values()) + ")")


def find_phrases(words: list[Word]) -> Iterator[Phrase]:
    """In order. Where several begin at one word, the first in the table is taken."""
    kinds, line = list(_PHRASES), "".join(["Y " if word.digits in ("0", "1") else f"{word.kind} " for word in words])
    index_at = {
        offset: index for index, offset in enumerate(accumulate([len(word.kind) + 1 for word in words], initial=0))
    }
    for found in _pattern().finditer(line):
        first, last = index_at[found.start()], index_at[found.end()]
        yield Phrase(kinds[(found.lastindex or 1) - 1], words[first:last], first)


def is_whole(phrase: Phrase, words: list[Word]) -> bool:
    """Whether a phrase that opens with a number is not the end of a longer calculation: `20 - 7 + 6`."""
    if phrase.words[0].kind not in ("N", "L", "A"):
        return True
    before = [word.kind for word in words[max(0, phrase.index - 6) : phrase.index] if word.kind != "L"]
    if phrase.words[0].kind == "A" or before[-1:] == ["E"]:
        return before[-2:] not in (["N", "E"], ["R", "E"], ["Z", "E"]) or phrase.kind not in ("sum", "split")
    return before[-1:] not in (["A"], ["O"], ["M"], ["D"], ["plus"]) or phrase.kind not in (
        "sum",
        "split",
        "listed",
        "remainder",
        "quotient",
    )


def without_general_rules(words: list[Word]) -> list[Word]:
    """ "If a column makes 10 or more, carry 1" is about no column."""
    kept: list[Word] = []
    for _, group in groupby(words, key=lambda word: word.kind in ("S", "Z", "B", "K")):
        sentence = list(group)
        kinds = {word.kind for word in sentence}
        numerals = {
            word.numeral
            for word, after in pairwise([*sentence, sentence[0]])
            if word.kind == "N" and after.kind[:5] != "digit"
        }
        is_general = (
            kinds & _CONDITIONS
            and "carry" in kinds
            and kinds.isdisjoint(("A", "E", "plus"))
            and numerals <= _OF_THE_RULE
        )
        kept += [Word("rule", sentence[0].start, sentence[-1].end)] if is_general else sentence
    return kept

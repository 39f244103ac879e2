"""Things in one order. Each comparison must be true of it, and each neighbouring pair must be stated in the work.

The text is rewritten with one symbol for each meaning: `@2` is the third thing from the top, `#4` a number, `¶` a
line's end. A sentence is accepted only if nothing that could place a thing is left once its claims are taken out.
Then `~` stands for a claim, and `&2` for a thing whose place is claimed, which may be in a list too.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Final, NamedTuple

from ....grammar.math.rationals import Fraction
from ..page import Page
from ..problem import Problem
from ..proof import Line, NoRouteError, Proof
from ..scan import NUMBER, WORD, Token
from ..values.arrays import Value
from ..words import wordlist

SCALES: Final = {
    "height": "taller shorter tallest shortest",
    "age": "older younger oldest youngest",
    "weight": "heavier lighter heaviest lightest",
    "speed": "faster slower fastest slowest",
}
_SPELLINGS: Final = {
    "MORE": "greater",
    "is": "was be being comes come goes stands ranks",
    "not": "isn't cannot can't",
    "who": "which",
    "NONE": "nobody",
    "ALL": "everyone everybody anyone anybody others rest",
    "ABOVE": "before above ahead",
    "BELOW": "after below behind",
    "JUST": "immediately directly just",
    "th": "st nd rd",
    "-": "*",
    "¶": "\n",
    "": "the also therefore thus clearly indeed still definitely must both else overall person $",
}
_SYMBOLS: Final = {word: symbol for symbol, words in _SPELLINGS.items() for word in words.split(" ")}
_SYMBOLS.update({word: f"#{at} th" for at, word in enumerate(("first", "second", "third", "fourth", "fifth"), 1)})


def pattern(text: str) -> re.Pattern[str]:
    """`@` is any thing and `#` any number. A space is a run of them, as text is blanked in place; `_` is just one."""
    text = text.replace("@", r"[@&]\d+").replace("#", r"#\d+").replace(" ", " ++").replace("_", " ")
    return re.compile(f"(?<![^ ])(?:{text})")


_SOME: Final = r"@ (?:(?:, and|,|and) @ (?!is |are |[<>] |MORE |LESS )){0,200}"
_RANK: Final = r"(?P<rank>(?:# th |next )(?:- )?(?:MOST |LEAST )?|MOST |LEAST |last )"
_PHRASES: Final = {"DOWN": "MOST to LEAST ", "UP": "LEAST to MOST ", "NONE": "no # ", "is": "is (?:stated|said) to is "}
_CLAIM: Final = pattern(
    rf"(?:(?P<many>@ (?:(?:, and|,|and) @ ){{1,200}})are "
    r"|(?P<one>@ |NONE )(?:(?:, )?who )?(?:is |[:(-] |, (?=MOST|LEAST))?"
    r"|(?P<again>(?:, )?(?:and|but) (?:is )?|, ))(?P<not>not )?(?:is )?"
    r"(?:(?P<just>JUST )?(?P<sign>MORE than |LESS than |[<>] |ABOVE (?:of )?|BELOW )"
    rf"(?=(?P<other>(?<=[<>]_)@ |{_SOME}|(?:all )?ALL ))"
    rf"|between (?P<ends>@ and @ )|{_RANK}(?:of all )?(?!# |statement))"
)
_PLACED: Final = pattern(rf"{_RANK}(?:is |[:-] )(?:- )?(?P<one>@ )(?!is |[<>] )")
_ITEM: Final = pattern(r"(?<=[¶:|]_)(?P<rank># )[.):|-] (?P<one>@ )(?=[¶(.|-] )")
_LIST: Final = pattern(r"@ (?:(?:(?:,|and|then|finally|followed by|with|→|¶|[-()]) ){1,4}@ )+")
_IDLE: Final = pattern(
    r"(?:(?:statement|step|clue|fact|premise|condition|point)s?|from) (?:\( )?# (?:(?:\) )?(?:,|and|\|) (?:\( )?# )*"
    r"|\( # \) |(?<=[¶:]_)# [.)] |(?:# th |last |next )(?:(?:and )?# th )?(?:,|statements?|clues?|facts?) "
    r"|from ABOVE |relation(?:ship)?s? between |(?:find|identify|determine) (?:who is )?(?:MOST|LEAST) "
    r"|(?:that is|this is|that's) (?:wrong|incorrect) [,:;-] |no contradictions? |MORE than (?:form|relation\w*) "
    r"|(?:[x-z] )?> (?:[x-z] )?(?:to )?(?:mean|denote|represent)s? (?:[x-z] )?(?:is )?MORE (?:than (?:[x-z] )?)?"
)
_DOUBTS: Final = pattern(
    r"(?:s?he|him|her|his|[<>≤≥]|same|equal|tied|contradict\w*|inconsistent|ambiguous|impossible"
    r"|not? (?:is )?(?:unique\w*|MOST|LEAST|consistent|determined?|enough|possible))(?: |$)"
)
_ARTICLE: Final = re.compile(r"[AI](?:['’]| (?!(?:is|was|and|or|must|comes|then)\b)[a-z])")
_COUNT: Final = pattern(r"(#) (?:people|persons|individuals|names|friends) ")
_PLACING: Final = wordlist(
    """MORE LESS MOST LEAST NONE ABOVE BELOW th than < > ≤ ≥ = ≠ last next between middle top bottom end beginning start
    tie not no never neither false wrong incorrect unknown opposite reverse versa only"""
)
_STEERING: Final = wordlist(
    """consider add adding place placing insert compare comparing about involving involves mentions look people names
    individuals persons friends need needs want let's to for"""
)
_HARMLESS: Final = _STEERING | wordlist(
    """we i us now and or with at of in into this that these it is are there have given know information statement
    statements following let can will so then finally where determine find heights ages weights speeds
    height age weight speed let's problem , : ; - ( ) . ¶"""
)
_GENERIC: Final = wordlist("who whom someone ALL NONE other another each")


class Claim(NamedTuple):
    start: int
    end: int
    holds: bool
    pairs: tuple[tuple[int, int], ...] = ()
    """The places of the things that it compares, the greater first."""
    kind: str = "place"
    """Or `words`, `sign` or `list`."""


def places(text: str) -> list[int]:
    return [int(each) for each in re.findall(r"[@&](\d+)", text)]


class Reading:
    def __init__(self, page: Page, order: Sequence[str], scale: str) -> None:
        self.page, self._size = page, len(order)
        names = {spelt: f"@{at}" for at, name in enumerate(order) for spelt in (name, f"{name}'s", f"{name}’s")}
        initials = {name[0]: f"@{at}" for at, name in enumerate(order)}
        names |= initials if len(initials) == len(order) else {}
        symbols = _SYMBOLS | dict(zip(SCALES[scale].split(), ("MORE", "LESS", "MOST", "LEAST"), strict=True))
        self._tokens, said = [Token(WORD, 0, 0, "")], ["¶"]
        for token in page.tokens:
            written = page.text[token.start : token.end]
            is_word = _ARTICLE.match(page.text, token.start)
            symbol = (not is_word and names.get(written)) or symbols.get(token.text, token.text)
            if token.kind == NUMBER and token.text not in symbols:
                symbol = f"#{token.value}" if len(token.text) < 20 and token.value.denominator == 1 else "#0"
            is_quote, is_attribute = symbol == ">" and said[-1] == "¶", symbol == scale and said[-1][0] == "@"
            if symbol and not is_quote and not is_attribute and not (symbol == "¶" and said[-1] in ":¶"):
                self._tokens.append(token)
                said.append(symbol)
        self._offsets = list(accumulate([len(each) + 1 for each in said[:-1]], initial=0))
        self.text = " ".join([*said, "¶ "])
        for symbol, phrase in _PHRASES.items():
            self.text = pattern(phrase).sub(lambda found: symbol.ljust(len(found[0])), self.text)  # noqa: B023
        turns = pattern("UP |DOWN |answer : ").finditer(self.text)
        self._turns = [(0, False), *[(each.start(), each[0][0] == "U") for each in turns]]
        self._rest, self._next = list(self.text), (0, 1)
        self.claims = {claim[:2]: claim for claim in self._claims()}
        self.unread = list(self._unread())

    def span(self, start: int, end: int) -> tuple[int, int]:
        """In the response, of a part of `text`."""
        first, last = [self._tokens[bisect_right(self._offsets, at) - 1] for at in (start, end - 1)]
        return first.start, last.end

    def is_upward(self, at: int) -> bool:
        """Whether a list that ends here is said to run from the least to the most."""
        return self._turns[bisect_right(self._turns, (self.text.index("¶", at), True)) - 1][1]

    def _take(self, start: int, end: int, *, keeps_names: bool = False) -> tuple[int, int]:
        names = re.sub(
            r"[@&]\d+|(.)", lambda each: " " if each[1] else f"&{each[0][1:]}", "".join(self._rest[start:end])
        )
        self._rest[start:end] = names if keeps_names and "&" in names else "~".ljust(end - start)
        return self.span(start, end)

    def _claims(self) -> Iterator[Claim]:
        subjects, done = list[int](), -1
        found = [*_CLAIM.finditer(self.text), *_PLACED.finditer(self.text), *_ITEM.finditer(self.text)]
        for match in sorted(found, key=re.Match.start):
            parts = match.groupdict()
            if parts.get("again") and match.start() != done:
                continue
            named = parts.get("many") or parts["one"] or ""
            is_nobody, subjects = "NONE" in named, places(named) if named else subjects
            done = max(match.end(), match.end("other") if parts.get("other") else 0)
            holds, pairs = self._holds(parts, range(self._size) if is_nobody else subjects, done, is_nobody=is_nobody)
            kind = "place" if not pairs else "sign" if match["sign"][0] in "<>" else "words"
            yield Claim(*self._take(match.start(), done, keeps_names=bool(parts["rank"])), holds, pairs, kind)
        for match in _LIST.finditer("".join(self._rest)):
            listed = places(match[0])[:: -1 if self.is_upward(match.end()) else 1]
            tail = set(re.split("[.¶]", match.string[match.end() : match.end() + 300])[0].split()) - _HARMLESS
            if "@" in match[0] and all(a < b for a, b in pairwise(listed)) and tail <= {"UP", "DOWN", "from", "~"}:
                yield Claim(*self._take(*match.span()), holds=True, kind="list")

    def _holds(
        self, parts: dict[str, str], subjects: Sequence[int], at: int, *, is_nobody: bool
    ) -> tuple[bool, tuple[tuple[int, int], ...]]:
        is_denied, pairs = bool(parts.get("not")) != is_nobody, []
        if rank := parts["rank"]:
            number = int(found[0]) if (found := re.search(r"\d+", rank)) else 1
            is_last = "LEAST" in rank or ("MOST" not in rank and self.is_upward(at) != ("last" in rank))
            place, step = (self._size - number, -1) if is_last else (number - 1, 1)
            place, step = self._next if "next" in rank else (place, step)
            self._next = (place + step, step)
            truths = [each == place for each in subjects]
        elif ends := places(parts["ends"] or ""):
            truths = [min(ends) < each < max(ends) for each in subjects]
        else:
            others = places(parts["other"]) or [each for each in range(self._size) if each not in subjects]
            is_down = parts["sign"].startswith(("MORE", ">", "ABOVE"))
            pairs = [(one, other) if is_down else (other, one) for one in subjects for other in others]
            truths = [b - a == 1 if parts["just"] else a < b for a, b in pairs]
            # "Ann is taller than Bo, so Bo comes next."
            self._next = (pairs[0][0] + 1, 1) if len(pairs) == 1 and self._next[1] == 1 else self._next
        is_stated = not is_denied and "@" in (parts.get("other") or "")
        return bool(truths) and all(each != is_denied for each in truths), tuple(pairs) if is_stated else ()

    def _unread(self) -> Iterator[tuple[int, int]]:
        rest = _IDLE.sub(lambda found: " " * len(found[0]), "".join(self._rest))
        rest = _COUNT.sub(lambda each: ("names" if each[1] == f"#{self._size}" else "same").ljust(len(each[0])), rest)
        for sentence in re.finditer(r"[^ .?!¶][^.?!¶]*", rest):
            said = sentence[0].split()
            words, has_number = set(said), "#" in sentence[0]
            if "@" in sentence[0]:
                said = said[:-2] if said[-2:] == ["from", "DOWN"] else said
                loose = {word for word in said if word[0] not in "@&~"}
                loose -= set() if ":" in words else set(re.findall("(?:to|let's) +(order|rank|arrange)", sentence[0]))
                is_read = loose <= _HARMLESS and not _STEERING.isdisjoint(loose)
            elif "~" in words or "&" in sentence[0]:
                is_read = _PLACING.isdisjoint(words) and not has_number
            else:
                is_read = "than" not in words or not (has_number or _GENERIC.isdisjoint(words))
            start, end = self.span(*sentence.span())
            if not is_read or _DOUBTS.search(sentence[0]):
                yield start, end
            elif not has_number:
                self.page.cover(start, end)


class Ordering(Problem):
    def __init__(self, order: Sequence[str], scale: str, statements: int) -> None:
        super().__init__(exact=False)
        self._order, self._scale, self._most = order, scale, max(len(order), statements)
        self._reading: Reading | None = None
        self._open: list[tuple[int, int]] = []

    def _read(self, page: Page) -> Reading:
        if self._reading is None or self._reading.page is not page:
            self._reading = Reading(page, self._order, self._scale)
        return self._reading

    def givens(self) -> Iterable[Fraction]:
        return map(Fraction, range(self._most + 1))

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        claim = self._read(page).claims.get((line.start, line.end))
        return claim is not None and claim.holds and not line.terms

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        if sentence[0] is page.tokens[0]:
            stated = {(each.start, each.end) for each in proof.lines} | {each[:2] for each in proof.waivers}
            self._open = sorted([*self._read(page).unread, *self._read(page).claims.keys() - stated])
        at = bisect_right(self._open, (sentence[0].start, -1))
        return sentence[-1] if at < len(self._open) and self._open[at][0] < sentence[-1].end else None

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        chains: list[list[tuple[int, Claim]]] = []
        for number in sorted(asserted):
            claim = self._read(page).claims[proof.lines[number][:2]]
            if claim.pairs and not (proof.answer[0] < claim.end and claim.start < proof.answer[1]):
                goes_on = chains and claim.kind == "sign" and claim.start < chains[-1][-1][1].end
                chains += [[*(chains.pop() if goes_on else ()), (number, claim)]]
        # The whole order in one chain is the answer again, and no work.
        work = [each for chain in chains if len(chain) < max(2, len(self._order) - 1) for each in chain]
        shown = {pair: number for number, claim in reversed(work) for pair in claim.pairs}
        for pair in pairwise(range(len(self._order))):
            if pair not in shown:
                raise NoRouteError(f"No step compares {self._order[pair[0]]} with {self._order[pair[1]]}.")
            yield shown[pair]

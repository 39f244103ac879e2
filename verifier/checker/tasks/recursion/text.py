"""Cuts a trace into sentences, and spells each in the plain words that `claims` reads."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import partial
from operator import attrgetter

from .....grammar.document.tables import tables_of
from .....grammar.rules.nodes import Rule
from ...page import Page, is_stop
from ...scan import MARK, NAME, NUMBER, Token

# In each group, the first word stands for the others.
_SYNONYMS = r"""is are was were equals equal remains stays gives makes, + plus ||, - minus, * times,
    / div divided //, % mod, ' new next updated outgoing out, @ old current previous incoming initial,
    $carry carry borrow carried borrowed carries, $digit digit write keep, $return return returns,
    $prepend prepend prepended prepending, $total sum total, 1 one, 0 zero, 2 two double twice,
    $output output result, $digits digits, $remainder remainder, $quotient quotient,
    less smaller below under, more greater larger above, base _, becomes become ← <- \gets \leftarrow"""
_WORDS = {word: group.split()[0] for group in _SYNONYMS.split(",") for word in group.split()[1:]}
_EMPTY = r"""\\?["“]\s?\\?["”](?!\w)|(?<![\w'])''(?!\w)|``''|[εϵ∅]|\\(?:(?:var)?epsilon|emptyset)|\bempty\b"""
# The scanner makes no token of an empty string, an assignment or a base, and cuts `//` in two.
_UNSCANNED = rf"({_EMPTY})|(←|<-(?= )|\\leftarrow|\\gets|//|(?<!=)==(?!=)|(?<=\" )\|\|(?= \")|(?<=\d)_(?=\{{?\d))"
mark, _START = partial(Token, MARK, 0, 0), attrgetter("start")


class Text:
    """In a row of a table, each cell comes after its title. `cells` has the row and the column of each token."""

    def __init__(self, page: Page, rule: Rule) -> None:
        self._text, self._variables = page.text, {*rule.registers, *re.findall(r"(\w+) = ", rule.text)}
        letters = re.escape("".join(re.findall(r'"([^"\s]*)"', rule.text)))
        strings = rf'|(?<=")[{letters}]++(?=")' * bool(letters.strip("0123456789"))
        found = [each for each in re.finditer(rf"{_UNSCANNED}{strings}|(\d++)", page.text) if not each[3]]
        extra = [Token(MARK if each[2] else NUMBER, *each.span(), "" if each[1] else each[0]) for each in found]
        replaced = {token for each in extra for token in page.within(each.start, each.end)}
        self._tokens = sorted([*extra, *[each for each in page.tokens if each not in replaced]], key=_START)
        self.sentences, self.cells, position = list[list[Token]]([[]]), dict[Token, tuple[list[Token], int]](), 0
        for table in tables_of(page.text, rule.registers):
            titles = [self.within(*cell) for cell in table.rows[0]]
            if table.start < position or any(re.search(r"(^|[^=]= |: )#\d+$", self.spelled(t)[0]) for t in titles):
                continue  # Its first row has values, and no titles.
            self._add(self.within(position, table.start))
            titles[0] = [mark("step")] if self.spelled(titles[0])[0] in ("", "n", "i", "k") else titles[0]
            self.sentences, position = [*self.sentences, *titles], table.end
            for cells in [*table.rows[1:], ()]:
                self.sentences.append(row := [mark(";")])
                for column, cell in enumerate(cells):
                    tokens = [token for token in self.within(*cell) if token.text != "\n"]
                    self.cells.update(dict.fromkeys(tokens, (row, column)))
                    if any(each.kind == NUMBER or each.text not in "-;n/a" for each in tokens):
                        row += [*(titles[column] if column < len(titles) else ()), mark(":"), *tokens, mark(";")]
        self._add(self.within(position, len(page.text)))

    def within(self, start: int, end: int) -> list[Token]:
        return self._tokens[bisect_left(self._tokens, start, key=_START) : bisect_left(self._tokens, end, key=_START)]

    def parts(self, shown: Mapping[Token, tuple[int, int]]) -> Iterator[tuple[list[Token], int, bool]]:
        """The sentences, cut where a state takes effect. `shown` has its call, and the end of any text to pass over.

        Each has the call that it enters, or -1, and says whether it stands between two states that follow each other.
        """
        due = iter([shown[token][0] for each in self.sentences for token in each if token in shown][1:])
        part, skipped, entered, is_bound = list[Token](), range(0), -1, False
        for token in [token for sentence in self.sentences for token in (*sentence, None)]:
            index, end = shown.get(token, (-1, 0)) if token else (-1, 0)
            if index >= 0 or not token:
                yield [*part, *[mark("$state")] * bool(end)], entered, is_bound
                part, entered = [mark("$state")] * bool(end), index
            if token and index >= 0:
                skipped, is_bound = range(token.start, end), next(due, -1) - index in (0, 1)
            part += [token] if token and token.start not in skipped else []

    def _add(self, tokens: list[Token]) -> None:
        for token in tokens:  # A chain goes on over the end of a line, and a question has its answer.
            sentence = self.sentences[-1]
            while token.text == "=" and sentence and sentence[-1].text in ("|", "\n"):
                sentence.pop()
            if sentence and is_stop(sentence[-1]) and sentence[-1].text != "?" and token.text not in ("|", "\n"):
                self.sentences.append([])
            self.sentences[-1].append(token)

    def spelled(self, tokens: list[Token]) -> tuple[str, list[Token]]:
        """The words, and the tokens of the values that they number."""
        words, values = list[str](), list[Token]()
        for token in tokens:
            written, after = self._text[token.start : token.end], self._text[token.end : token.end + 3]
            prime = "'" * (after[:1] in ("'", "′") and self._text[token.start - 1] != "'")
            values += [token] * (is_value := token.kind == NUMBER and token.text not in _WORDS)
            for part in re.findall(r"(?<![\\a-z])[A-Za-z]+", written) if token.kind == NAME else [written]:
                name = part.upper() if after.strip(" '")[:1] in ("=", ":", "%", "/") else part
                word = f"#{len(values) - 1}" if is_value else part.lower() if token.kind == NAME else token.text
                names = [f"${each}{prime}" for each in (part, name) if each in self._variables and not is_value]
                words += names[:1] or [_WORDS.get(word, word)]
        return " ".join(" ".join(words).split()), values


def digits(token: Token) -> str:
    """A value as text, in which leading zeros count."""
    return str(token.value) if token.text[:1].islower() else re.sub(r"[,{}\\!\s\u200b]", "", token.text)

"""Cuts a trace into sentences, spells each in plain words, and reads those into claims.

In the words, `#3` is the fourth value, `&0` the first brackets and `$T` a name. `$C@` is a register on entry, `$C'` in
the next call and `$C?` in either. Sentences that differ only in their values are read once.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial, reduce
from operator import attrgetter
from typing import NamedTuple

from ....grammar.document.tables import tables_of
from ....grammar.rules.nodes import Rule
from ..page import Page, is_stop
from ..scan import MARK, NAME, NUMBER, Token

_SYNONYMS = r"""is are was were equals equal remains stays gives makes, + plus ||, - minus, * times,
    / div divided //, % mod, ' new next updated outgoing out, @ old current previous incoming initial,
    $carry carry borrow carried borrowed carries, $digit digit write keep, $return return returns,
    $prepend prepend prepended prepending, $total sum total, 1 one, 0 zero, 2 two double twice,
    $output output result, $digits digits remainder, $quotient quotient, less smaller below under,
    more greater larger above, base _, becomes become ← <- \gets \leftarrow"""
_WORDS = {word: group.split()[0] for group in _SYNONYMS.split(",") for word in group.split()[1:]}
_EMPTY = r"""\\?["“]\s?\\?["”](?!\w)|(?<![\w'])''(?!\w)|``''|[εϵ∅]|\\(?:(?:var)?epsilon|emptyset)|\bempty\b"""
_UNSCANNED = rf"({_EMPTY})|(←|<-(?= )|\\leftarrow|\\gets|//|(?<!=)==(?!=)|(?<=\" )\|\|(?= \")|(?<=\d)_(?=\{{?\d))"
_PARTS = {"CHAIN": "SUM(?: RELATION SUM){0,30}", "SUM": "(?:- )?ATOM(?: [-+*/%^] (?:- )?ATOM){0,30}"}
_PARTS |= {"ATOM": r"(?:[#&]?\d++|NAME)", "NAME": r"\$\w++['@?]?+", "LETTER": r"\$[A-Z]\w*+", "VALUE": r"#?\d++"}
_PARTS |= {"LINK": "(?:and|or|by|to|of|in|on|at|with|from|so|if)"}
_PARTS |= {"RELATION": "(?:==|[=≠<>≤≥])", "STEP": "(?:step|call|state|entry|iteration|level|depth|row|round|第)s?"}
# Each line rewrites a way of saying something in symbols, in this order.
_PHRASES = r"""the|an?|now|still|also|already|just|simply|again|then|us|which|value|bit|registers?|string|\$  means
    text|str|int|floor|exactly|down|than|yet|^[-*>+](?: [-*>])*  means
    (?<=[:;,] )[-*](?= \$)|(?<=/ )by|(?<=\$digits )of(?= #)|(?<=\$state )-|/ >  means
    (?:STEP(?: \()?|(?<![a-z] )STEP [:=]) (VALUE)(?! [+*/%]| = VALUE)  means label\1
    ^(?:\( )?(VALUE) [.):](?! [-+*/%=] VALUE)|(VALUE) (?:st|nd|rd|th)  means label\1\2
    (first|second|third|last|final) (?:step|call)(?! :)  means in label\1
    ((?:in|at) label\S+) and (VALUE)  means \1 in label\2
    (['@]) (NAME)|(NAME) (?:\( )?(['@])(?: \))?  means \2\1\3\4
    is (not )?negative  means is \1 less 0
    is single \$digit  means is less 10
    is not less|is at least|is more or is to  means ≥
    is less|is (both) less  means \1 <
    is more|exceeds  means >
    that(?= [<>≥])  means $total
    is non -|is not(?= ATOM(?!\S))  means ≠
    (?<=[\d)A-Z] )(?:x|multiplied by)(?= [(#$])|(VALUE)(?= \( VALUE \) [-+=])  means \1 *
    (?:(?:last|units|ones) )?\$digit (?:of )?(LETTER(?<!D)|(?<=of )VALUE(?= is))|(LETTER) \$digit  means ( \1\2 % 10 )
    (?:last|units|ones|tens|first|rightmost) \$digit  means $digits
    (?:with|\+|including) \$carry\S* (:)|by \$digit VALUE|(?<=to )base VALUE  means \1
    (?:of|from|by|to|in) LETTER(?: and LETTER)?(?= is| :)  means
    \$total of (?:last )?\$digits(?= is VALUE)  means $digits + $digits
    (?:\$total of|adding) (ATOM) and (ATOM) is  means \1 + \2 is
    (VALUE) (?:written )?(?:in |\( )?(?:base VALUE|binary|octal|decimal)(?: \))? (?:is|=)  means \1 ; $return is
    (?<!after )(?<!first )(#\d+) (?:recursive |entry )?(?:calls|states|steps)  means ; $calls = \1 ;
    (\d|VALUE(?! \S+ VALUE| \S+ of VALUE)) (?:- \$digit|\$digits)  means ; $length = \1 ;
    (?:not|skip) (?:at )?base case|base case (?:(?:is|does) not(?: \w+)?|\? no)  means ; $base = 0 ; unless
    (?:this is|(label\S+) is|reached) base case|base case (?:is reached|reached|applies|\? yes)  means \1 ; $base = 1 ;
    (?:no|nothing to) \$carry(?:@| to| from| in|(?= \)))  means ; $carry? = 0 ;
    no leading (?=0|zeros)\S+  means no $zeros
    (?:no|never|nothing to|nothing is) (\$carry'?|\$prepend|\$zeros)  means ; \1 = 0 ;
    (LETTER) and (LETTER) (?:≠|is not both) (VALUE)  means \1 ≠ \3 or \2 ≠ \3
    (LETTER) and (LETTER) (?:is )?(?:both )?(?:([<>]) )?(VALUE)  means \1 \3 == \4 and \2 \3 == \4
    (?<!not )(?<!until )both (?:numbers )?(?:is|([<>])) (VALUE)  means $first \1 == \2 and $second \1 == \2
    ([<>]) ==|([-+*]) \$carry\S*(?: of)?(?= VALUE)|([-+*] VALUE) \$carry|(?<=\d ), (?=[<>≥≠])(\S)  means \1\2\3\4
    (?:\$[a-z]+ )+\( (LETTER\S*) \)|LETTER \( (\$carry\S*)(?: in)? \)|(ATOM) \( (?:from )?[$a-z]\w* \)  means \1\2\3
    (ATOM) / (ATOM) (?:=|is) (VALUE) (?:, |with )?(?:\$digits|\$R|r) (VALUE)  means \1 / \2 = \3 ; \1 % \2 = \4
    \$(?:carry|digit|output|total) (?=LETTER)(\S+)|\$(?:digits|output) (?::|is)(?= ATOM [-+*/%])  means \1
    (\$(?:carry|digits?|quotient|return|prepend)['@]?) (?:of |over )?(VALUE|LETTER)(?! for| [-+*/%])  means \1 = \2
    (?<!frac )(LETTER) (VALUE)(?! [-a-z])  means \1 = \2
    (LETTER|\$carry) (?:is (?:unchanged|same|left alone)|does not change)  means \1' == \1@
    (\$carry'?) (?:[:?] no|nothing)|(LETTER|\$carry) (?:is|has been) (?:used up|exhausted)  means ; \1\2 = 0 ;
    (\$carry'?) (?:[:?] yes|is set)|there is (\$carry)(?! [=+])  means ; \1\2 ≠ 0 ;
    \$carry (?:- )?in(?= [:=]| is| VALUE)  means $carry@
    (\$digit|\$output|LETTER) (?:written|produced|so far|to \$digit)(?= :| is)  means \1
    (\$carry|% 10 \)) \( (VALUE) \)  means \1 = \2
    (LETTER) ends (?:in|with)  means ( \1 % 10 ) is
    (LETTER) (?!is VALUE|becomes|LINK )(?:[a-z']+ ){1,3}(VALUE)  means perhaps \1? = \2
    (\$\w+)['@]? (?:→(?= VALUE(?! [-+*/%]))|becomes)  means \1' =
    \$digits (?:is|:|=) (VALUE) and (VALUE)  means $digits = \1 and $digits = \2
    (RELATION VALUE) -(?= NAME =)|, \+ LETTER is  means \1 ;
    is (VALUE) , ([-+])  means is \1 ; \1 \2"""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{reduce(lambda done, part: done.replace(*part), _PARTS.items(), text)})(?!\S)")


_MEANINGS = [partial(_pattern(old).sub, new) for old, new in re.findall(r"(\S.*)  means(.*)", _PHRASES)]
_GROUP = _pattern(r"frac (ATOM) (ATOM)|(?:(abs|min|max|len) )?\( (SUM(?: , SUM)*) \)")
_SAID = _pattern(r"((?!\$state)NAME|&\d+|[-+*/%] ATOM) (?:(?:, )?is|:(?! NAME =))(?= (?:- )?ATOM(?!\S))")
_CLAIM = _pattern(
    r"(?:(if|when|until|unless|while|whether|once|check|otherwise|else)(?: both| [:(])? |(since|because|with|\() "
    r"|(not|no|never|don't|(?:not true|false|untrue) that) )?(CHAIN(?: (?:, )?(?:and|or) CHAIN){0,8})"
    r"(?:(?: (?:[?:→⇒)(,|]|is|does|this|that|evaluates to))* (?:(yes|true|✓|holds)|(no(?! [a-z$#\d])|false|✗|fails"
    r"|wrong|incorrect|not (?:true|met|satisfied|hold|correct)))|( \?))?"
)
_UNREAD = _pattern(
    r"§ (?:[+/%^]|RELATION|[-*] §|[a-z]+ = §)|VALUE VALUE VALUE|to end of|(?:[/%^≠≤≥≈≡±∣∤∈∉]|frac|root) §"
)
mark, _START = partial(Token, MARK, 0, 0), attrgetter("start")


class Sentence(NamedTuple):
    claims: list[tuple[list[list[list[str]]], bool | None, str]]
    """Alternatives of chains that all hold; the verdict, unless it is supposed; `if`, `then`, `since` or nothing."""
    groups: list[list[str]]
    words: str
    is_whole: bool


@lru_cache(maxsize=4096)
def read(text: str) -> Sentence:
    def group(found: re.Match[str]) -> str:
        groups.append([found[3] or "(", *(found[4] or f"{found[1]} / {found[2]}").split(" , ")])
        return f"&{len(groups) - 1}"

    groups, claims, is_supposed = list[list[str]](), [], False
    text = words = reduce(lambda done, meaning: " ".join(meaning(done).split()), _MEANINGS, text)
    for _ in range(8):
        text = _SAID.sub(r"\1 =", _GROUP.sub(group, text))
    for found in _CLAIM.finditer(text):
        is_supposed = bool(found[1]) or (is_supposed and not re.search(r"\b(so|but|since) ", text[: found.start(4)]))
        said = False if found[3] or found[6] else True if found[5] else None if is_supposed or found[7] else True
        ways = [[chain.split() for chain in way.split(" and ")] for way in found[4].replace(" ,", "").split(" or ")]
        role = "then" if is_supposed and not found[1] else "if" if found[1] else "since" * bool(found[2])
        claims.append((ways, said, role))
    return Sentence(claims, groups, words, not _UNREAD.search(f"{_CLAIM.sub('§', text)} ; {text}"))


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
                continue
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
    return str(token.value) if token.text[:1].islower() else re.sub(r"[,{}\\!\s\u200b]", "", token.text)

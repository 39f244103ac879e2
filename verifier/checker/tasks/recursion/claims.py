"""Reads the words of a sentence into claims. Sentences that differ only in their values are read once.

`#3` is the fourth value, `&0` the first pair of brackets, and `$T` a name. `$C@` is a register on entry, `$C'` in the
next call and `$C?` in either. A name in lower case, such as `$digits`, stands for what the word means in a call.
"""

import re
from functools import lru_cache, partial, reduce
from typing import NamedTuple

_PARTS = {"CHAIN": "SUM(?: RELATION SUM){0,30}", "SUM": "(?:- )?ATOM(?: [-+*/%^] (?:- )?ATOM){0,30}"}
_PARTS |= {"ATOM": r"(?:[#&]?\d++|NAME)", "NAME": r"\$\w++['@?]?+", "LETTER": r"\$[A-Z]\w*+", "VALUE": r"#?\d++"}
_PARTS |= {
    "VERB": "carry|digit|remainder|quotient|return|prepend",
    "LINK": "(?:and|or|by|to|of|in|on|at|with|from|so|if)",
}
_PARTS |= {"RELATION": "(?:==|[=≠<>≤≥])", "STEP": "(?:step|call|state|entry|iteration|level|depth|row|round|第)s?"}
# Each line puts a way of saying something into symbols. They apply in this order.
_PHRASES = r"""
    # Words, bullets and dashes that say nothing.
    the|an?|now|still|also|already|just|simply|again|then|us|which|value|bit|registers?|string|\$  means
    text|str|int|floor|exactly|down|than|yet|^[-*>+](?: [-*>])*  means
    (?<=[:;,] )[-*](?= \$)|(?<=/ )by|(?<=\$remainder )of(?= #)|(?<=\$state )-|/ >  means
    # Step 3, "3.", "3rd", "the first call", "in states 1 and 2".
    (?:STEP(?: \()?|(?<![a-z] )STEP [:=]) (VALUE)(?! [+*/%]| = VALUE)  means label\1
    ^(?:\( )?(VALUE) [.):](?! [-+*/%=] VALUE)|(VALUE) (?:st|nd|rd|th)  means label\1\2
    (first|second|third|last|final) (?:step|call)(?! :)  means in label\1
    ((?:in|at) label\S+) and (VALUE)  means \1 in label\2
    # "New carry", "carry out".
    (['@]) (NAME)|(NAME) (?:\( )?(['@])(?: \))?  means \2\1\3\4
    we \$carry(?= VALUE)  means $carry'
    # Comparisons and operations in words.
    is (not )?negative  means is \1 less 0
    is single \$digit  means is less 10
    is not less|is at least|is more or is to  means ≥
    is less|is (both) less  means \1 <
    is more|exceeds  means >
    that(?= [<>≥])  means $total
    is non -|(?:is not|isn't|aren't)(?= ATOM(?!\S))  means ≠
    (?<=[\d)A-Z] )(?:x|multiplied by)(?= [(#$])|(VALUE)(?= \( VALUE \) [-+=])  means \1 *
    # "The last digit of A", "with the carry:", "the sum of 5 and 6 is", "19 in binary is".
    (?:(?:last|units|ones) |(?<![a-z] ))\$digit (?:of |from )?(LETTER(?<!D)|(?<=of )VALUE(?= is))  means ( \1 % 10 )
    (LETTER) \$digit  means ( \1 % 10 )
    (?:last|units|ones|rightmost) \$digit  means $digits
    (?:tens|hundreds|thousands|first|leading) \$digit  means figure
    (?:with|\+|including) \$carry\S* (:)|by \$digit VALUE|(?<=to )base VALUE  means \1
    (?:of|from|by|to|in) LETTER(?: and LETTER)?(?= is| :)  means
    \$total of (?:last )?\$digits(?= is VALUE)  means $digits + $digits
    dividing (VALUE) by (VALUE) is(?: \$quotient)? (VALUE)(?: and)?  means \1 / \2 = \3
    (?:\$total of|adding) (ATOM) and (ATOM) is  means \1 + \2 is
    (VALUE) (?:written )?(?:in |\( )?(?:base VALUE|binary|octal|decimal)(?: \))? (?:is|=)  means \1 ; $return is
    # "4 calls", "a 3-digit number", "this is the base case", "no carry", "no leading zeros".
    (?<!after )(?<!first )(#\d+) (?:recursive |entry )?(?:calls|states|steps)  means ; $calls = \1 ;
    (VALUE) (?:- \$digit|\$digits)  means ; $length = \1 ;
    (?:not|skip) (?:at )?base case|base case (?:(?:is|does) not(?: \w+)?|\? no)  means ; $base = 0 ; unless
    (?:this is|(label\S+) is|reached) base case|base case (?:is reached|reached|applies|\? yes)  means \1 ; $base = 1 ;
    (?:no|nothing to) \$carry(?:@| to| from| in|(?= \)))  means ; $carry? = 0 ;
    no leading (?=0|zeros)\S+  means no $zeros
    has leading 0  means ; $zeros = 1 ;
    (?:no|never|nothing to|nothing is) (\$carry'?|\$prepend|\$zeros)  means ; \1 = 0 ;
    # "A and B are both 0". "A and B are not 0" is taken in its weaker sense.
    neither (LETTER) nor (LETTER) is (VALUE)  means \1 ≠ \3 and \2 ≠ \3
    (LETTER) and (LETTER) (?:≠|is not both) (VALUE)  means \1 ≠ \3 or \2 ≠ \3
    (LETTER) and (LETTER) (?:is )?(?:both )?(?:([<>]) )?(VALUE)  means \1 \3 == \4 and \2 \3 == \4
    (?<!not )(?<!until )both (?:numbers )?(?:is|([<>])) (VALUE)  means $first \1 == \2 and $second \1 == \2
    # Words within a calculation: "5 + 6 + carry 1", "7 (from A) + 1", "Carry (C)", "8 / 3 = 2 r 2".
    ([<>]) ==|([-+*]) \$carry\S*(?: of)?(?= VALUE)|([-+*] VALUE) \$carry|(?<=\d ), (?=[<>≥≠])(\S)  means \1\2\3\4
    (?:\$[a-z]+ )+\( (LETTER\S*) \)|LETTER \( (\$carry\S*)(?: in)? \)|(ATOM) \( (?:from )?[$a-z]\w* \)  means \1\2\3
    (ATOM) / (ATOM) (?:=|is) (VALUE) (?:, |with )?(?:\$remainder|\$R|r) (VALUE)  means \1 / \2 = \3 ; \1 % \2 = \4
    # A name with its value: "the digit D", "carry 1", "O is unchanged", "carry? No", "A ends in 8", "A → 47".
    \$(?:carry|digit|output|total) (?=LETTER)(\S+)|\$(?:digits|output) (?::|is)(?= ATOM [-+*/%])  means \1
    (\$(?:VERB)['@]?) (?:of |over )?(VALUE|LETTER)(?! for| [-+*/%=])  means \1 = \2
    (?<!frac )(LETTER) (VALUE)(?! [-a-z])  means \1 = \2
    (LETTER|\$carry) (?:is (?:unchanged|same|left alone)|does not change)  means \1' == \1@
    (\$carry'?) (?:[:?] no|nothing)|(LETTER|\$carry) (?:is|has been) (?:used up|exhausted)  means ; \1\2 = 0 ;
    (\$carry'?) (?:[:?] yes|is set(?! for))|there is (\$carry)(?! [=+])  means ; \1\2 ≠ 0 ;
    \$carry (?:- )?in(?= [:=]| is| VALUE)  means $carry@
    (\$digit|\$output|LETTER) (?:written|produced|so far|to \$digit)(?= :| is)  means \1
    (\$carry|% 10 \)) \( (VALUE) \)  means \1 = \2
    (LETTER) ends (?:in|with)  means ( \1 % 10 ) is
    (\$[TD](?! is VALUE| becomes| LINK )|LETTER(?= \w+ be | is about))(?: [a-z']+){1,3} (#\d+)  means perhaps \1? = \2
    (\$\w+)['@]? (?:→(?= VALUE(?! [-+*/%]))|becomes(?= [^a-z]))  means \1' =
    lstrip \( VALUE \)  means $return
    LETTER [:=](?= VALUE → VALUE →)  means
    (LETTER) : (VALUE) → (VALUE)(?! [-+*/%])  means \1@ = \2 ; \1' = \3
    \$digits (?:is|:|=) (VALUE) and (VALUE)  means $digits = \1 and $digits = \2
    # A dash between two claims, and a running total: "4 + 7 is 11, plus 1 is 12".
    (RELATION VALUE) -(?= NAME =)|, \+ LETTER is  means \1 ;
    (is|=) (VALUE) , \+  means \1 \2 ; \2 +"""


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{reduce(lambda done, part: done.replace(*part), _PARTS.items(), text)})(?!\S)")


_MEANINGS = [partial(_pattern(old).sub, new) for old, new in re.findall(r"(\S.*)  means(.*)", _PHRASES)]
_GROUP = _pattern(r"frac (ATOM) (ATOM)|(?:(abs|min|max|len) )?\( (SUM(?: , SUM)*) \)")
# "Is" and a colon equate a name or a calculation with what follows, but not one bare value with another.
_SAID = _pattern(r"((?!\$state)NAME|&\d+|[-+*/%] ATOM) (?:(?:, )?is|:(?! NAME =))(?= (?:- )?ATOM(?!\S))")
# The groups: a supposition, a reason or a denial; the chains; and then a yes, a no or a question mark.
_CLAIM = _pattern(
    r"(?:(if|when|until|unless|while|whether|once|check|otherwise|else)(?: both| [:(])? |(since|because|with|\() "
    r"|(not|no|never|don't|(?:not true|false|untrue) that) )?(CHAIN(?: (?:, )?(?:and|or) CHAIN){0,8})"
    r"(?:(?: (?:[?:→⇒)(,|]|is|does|this|that|evaluates to))* (?:(yes|true|✓|holds)|(no(?! [a-z$#\d])|false|✗|fails"
    r"|wrong|incorrect|not (?:true|met|satisfied|hold|correct)))|( \?))?"
)
# `§` is a claim. Values side by side may be a state.
_UNREAD = _pattern(
    r"§ (?:[+/%^]|RELATION|[-*] §|[a-z]+ = §)|(?:(?<![a-z] )[/%^]|[≠≤≥]) §|[^\w§] \) RELATION|frac|root|[≈≡±∣∤∈∉] §"
    r"|VALUE VALUE VALUE|(?<!not )to end of"
)


class Sentence(NamedTuple):
    claims: list[tuple[list[list[list[str]]], bool | None, str]]
    """Alternatives of chains that all hold; the verdict, unless it is supposed; `if`, `then`, `since` or nothing."""
    groups: list[list[str]]
    """For each pair of brackets: the function before it, or `(`, and then its items."""
    words: str
    is_whole: bool
    """All its mathematics is in the claims."""


@lru_cache(maxsize=512)
def read(text: str) -> Sentence:
    """
    >>> read("$T is #0 , so we $carry #1").claims
    [([[['$T', '=', '#0']]], True, ''), ([[["$carry'", '=', '#1']]], True, '')]
    """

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

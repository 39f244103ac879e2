"""The sentence around a statement: how much of its clause the statement is, and whether its writer stands by it."""

import re
from typing import Literal

from .words import ARTICLES, CALCULATING_WORDS, CONNECTIVES, OPERATOR_WORDS, PREPOSITIONS

Stance = Literal["asserts", "hedges", "disowns"]

_REACH = 200
_MARKUP = re.compile(r"\\(?:text\w*|left|right|q?quad|boxed|(?:begin|end)\{\w+\*?\})|\\[][(),;! ]|[$*_`{}&\u200b]")
_SENTENCE_END = re.compile(r"[.!?](?=\s|\Z)|[。！？]|\n\s*(?:[-•#|]|\d+[.)] )|\n(?=\s*[A-Z])")
_CLAUSE_END = re.compile(
    r"[,;:|()\n→⇒]|=>|\\(?:implies|[Rr]ightarrow)|\b(?:so|then|thus|hence|therefore|but|because|since|which)\b", re.I
)
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]+(?:['’]\w+)?")
_MATHEMATICS = re.compile(r"[\d=<>+×÷^√π]|\\[a-z]")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff\u3040-\ud7af]")
_COMMON_ENGLISH = frozenset(
    """the is are of and to we it that this for with by has have be on at from if then there each total let get now step
    answer first she he they i you not or which will can per""".split()  # noqa: SIM905
)

# A calculation that follows one of these words is put forward as fact.
_PRESENTS = CONNECTIVES | PREPOSITIONS | ARTICLES
_PRESENTS |= {"as", "be", "was", "were", "has", "have", "had", "get", "gets", "got", "give", "giving", "obtain", "us"}
_GOVERNS = PREPOSITIONS | OPERATOR_WORDS | {"when", "subtract", "subtracting", "mod", "modulo", "sec"}
_KNOWS_THAT = re.compile(r"\b(?:not(?:e|ice)|see|observe|know|find|recall|means|follows|shows?) that\W*\Z", re.I)
_HEDGES = re.compile(r"\b(?:(?:would|should|must)(?! be\b)|need(?:s|ed)?|require[sd]?|wants?|not)\b|n['’]t\b")
_DISOWNS = re.compile(
    r"\b(?:mistak\w+|errors?|erroneous\w*|wrong\w*|incorrect\w*|false\w*|fallac\w+|misconception|tempt\w+|naive\w*"
    r"|pretend\w*|beware|avoid|might|could|contradiction|absurd)\b"
    r"|\b(?:wrote|writes|claim\w*|says?|said|saying|states?|stated|thinks?|thought|believes?|not|never|than|instead of)"
    r"(?: that| write)?\W*\Z"
)
_CALLS_IT_FALSE = re.compile(
    r"\W*(?:is|was|would be)(?: \w+){0,2} (?:mistake|error|slip|fallacy|wrong|incorrect|false|untrue|nonsense)\b"
)
_GIVES_A_REASON = re.compile(r"\b(?:since|because|as|so|thus|hence|therefore|clearly|indeed)\W*\Z", re.I)
_SELF_TALK = re.compile(r"\b(?:Wait\b(?! [a-z]+ )|But wait|Hmm|Maybe|Okay,)|等等|不对")
_NEGATIVE = re.compile(r"\b(?:no|nope|not|cannot|never|false|fail\w*|but|violat\w+|reject\w*)\b|n['’]t\b|[✗❌✘]", re.I)
_TESTS = re.compile("check|test|condition|verif", re.I)
_CONTRASTS = re.compile(r"\b(?:but|actually|in fact|really|instead|whereas|rather|however|not)\b|n['’]t\b", re.I)


def thinks_aloud(text: str, at: int) -> bool:
    """Whether the text around a place talks to itself, as thinking does even where no tag marks it."""
    return _SELF_TALK.search(text, max(0, at - 8 * _REACH), at + 8 * _REACH) is not None


class Sentence:
    """The words on each side of `text[start:end]`, up to `floor` and `ceiling`, where other statements stand."""

    def __init__(self, text: str, start: int, end: int, floor: int, ceiling: int) -> None:
        before = _MARKUP.sub("", text[max(min(floor, start), start - _REACH) : start])
        after = _MARKUP.sub("", text[end : min(max(ceiling, end), end + _REACH)])
        self._lead = _SENTENCE_END.split(before)[-1]
        self._clause_before = _CLAUSE_END.split(self._lead)[-1]
        self._clause_after = _CLAUSE_END.split(_SENTENCE_END.split(after)[0])[0]
        self._words = _WORD.findall(self._clause_before.lower())
        self._near, self._after = text[max(0, start - 2 * _REACH) : end + 2 * _REACH], text[end : end + _REACH]

    def is_whole_clause(self) -> bool:
        """Whether the rest of the clause holds no number, symbol or word of arithmetic."""
        following = _WORD.findall(self._clause_after.lower())[:3]
        rest = f"{self._clause_before} {self._clause_after}"
        return _MATHEMATICS.search(rest) is None and CALCULATING_WORDS.isdisjoint(following) and following[:1] != ["of"]

    def is_object(self) -> bool:
        """Whether a word governs the first side, as in "the last digit of 7^4 = 1", but not "a total of"."""
        words = self._words
        return bool(words) and words[-1] in _GOVERNS and words[-3:-2] not in (["a"], ["an"])

    def follows_an_article(self) -> bool:
        """As in "a 3 × 4 grid"."""
        return self._words[-1:] in (["a"], ["an"])

    def runs_into_a_number(self) -> bool:
        """As in "= 3 groups of 4"."""
        return re.match(r"(?! *or\b)(?: *[^\W\d]++){1,3} *\d", self._clause_after) is not None

    def stance(self) -> Stance:
        lead, words = self._lead.lower(), self._words
        if _DISOWNS.search(lead) or _CALLS_IT_FALSE.match(self._clause_after):
            return "disowns"
        is_apposed = len(words) < 2 or words[-2] in ("we", "i", "the")  # "we use", "the product"
        presented = is_apposed or words[-1] in _PRESENTS or _KNOWS_THAT.search(lead)
        return "asserts" if presented and not _HEDGES.search(lead) else "hedges"

    def gives_as_reason(self) -> bool:
        return bool(_GIVES_A_REASON.search(self._lead) or _KNOWS_THAT.search(self._lead))

    def may_be_a_test(self) -> bool:
        """Whether anything negative follows soon, or the lead speaks of checking."""
        return bool(_NEGATIVE.search(self._after) or _TESTS.search(self._lead))

    def is_failed_test(self) -> bool:
        return bool(_NEGATIVE.search(self._after) and _TESTS.search(self._lead))

    def is_contrasted(self) -> bool:
        return _CONTRASTS.search(self._after, 0, _REACH // 2) is not None

    def is_foreign(self) -> bool:
        """Whether the prose nearby is in another language, whose words of doubt and denial are not read."""
        if _OTHER_SCRIPT.search(self._near):
            return True
        prose = re.findall(r"(?<![\\\w])[^\W\d_]{2,}(?: [^\W\d_]+){2,}", self._near.lower())
        words = " ".join(prose).split()
        return len(words) > 5 and 12 * sum(word in _COMMON_ENGLISH for word in words) < len(words)

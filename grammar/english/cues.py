"""What the words around a statement say about it: its mood, and how it connects to what came before.

The cues are looked for in lower-case text, which is several times as quick as ignoring case.
"""

import re
from typing import Final

from ..document.spans import lowered
from ..math.nodes import Mood, Name, Node, Statement

_REACH: Final = 240
_CLAUSE_END = re.compile(r"[.!?](?=\s)|[,;]|:\s*\n|\n[^\n]*\w|\b(?:then|so|gets?|gives|makes|leaves|we have)\b")
_NEW_LINE = re.compile(r"[:.\]]\**\n[\s\\[]*\Z")
_ASKS = re.compile(r"\b(?:whether|(?:check|see|test|verify|determine)(?:ing|s)? if|(?:show|prove) that)\b")
_SUPPOSES = re.compile(r"\b(?:if|suppose|supposing|assume|assuming|try|trying|imagine|unless)\b.{0,30}$")
_QUESTION_MARK = re.compile(r"(?:(?!\b(?:so|and|then|what|how)\b)[^.!?\n:;=,]){0,30}\?")
_NOT_TRUE = (
    r"(?:(?:clearly|obviously|simply|definitely|also|still|again|always) )?"
    r"(?:false|untrue|not (?:true|correct|right|possible|valid|satisfied|the case)|never true|impossible|absurd"
    r"|incorrect|wrong|invalid|a contradiction)\b(?! that\b)"
)
_DENIES = re.compile(
    r"(?:[\s\u200b,.;:()$*\]}{—–-]++|\\[\])]|\\(?:quad|text|rightarrow)|→|⇒)*+"
    r"(?:(?:(?:but|and|however,?) )?(?:(?:which|this|that|it)(?: statement| equation| inequality)?(?: is|['’]s) |is )"
    rf"{_NOT_TRUE}|(?:false|not true|impossible|(?:a )?contradiction|no)\W*?(?:[\n.)!}}]|$)|[✗❌✘]"
    r"|(?:(?:which|this|that) )?(?:does not|doesn't|cannot|can't|fails to) (?:hold|work|be (?:true|right))"
    r"|(?:which|this|that) (?:fails|contradicts|leads to a contradiction))"
)
_DENIED_BEFORE = re.compile(
    r"\b(?:not true that|false that|not the case that|cannot have|can't have|impossible that)\W*$"
)
_MAY_CHANGE_MOOD = re.compile("that|have|if|whether|suppos|assum|try|imagine|unless")
_FLATLY_FALSE = re.compile(r"\W*(?:which|this|that) is (?:false|not true)")
_REJECTS = re.compile(
    r"\b(?:false|not (?:true|possible|valid|satisf\w+|a (?:valid|solution|root)|hold|work|equal|match)"
    r"|impossible|contradict\w*|no (?:real )?solutions?|doesn't (?:hold|work|satisfy|match)|extraneous|inconsistent"
    r"|invalid|incorrect|undefined|never|no such|(?:cannot|can't) (?:be(?! \w)|happen|hold))\b|≠|\\neq?\b|[✗❌✘]"
)
_SAYS_NO = re.compile(
    r"\W*(?:nope\b|no(?: good)?(?![ \w])|(?:\w+ ){0,2}\w+n['’]t (?:the case|true|right|so|hold|work|match))"
)
_DERIVES = re.compile(
    r"\b(?:simplif|subtract|add(?:ing)?\b|divid|multipl|combin(?:e|ing)\b|expand|distribut|rearrang|isolat"
    r"|factor|solv|mov(?:e|ing)"
    r"|common denominator"
    r"|collect|cross-multipl|clear|cancel|reduc|rewrit|becomes?\b|both sides)|\\implies|\\rightarrow|[⇒→⟹]|=>|->"
)
_CONCLUDES = re.compile(
    r"\b(?:so|thus|hence|therefore|then|gives?|giving|yields?|get|find|means|have|us|we|which|this|that)\b"
)
_REWRITES = re.compile(
    r"\b(?:simplif|expand|distribut|factor(?:s|ed|ing|i[sz]|\b)|combin|rewrit|multiply(?:ing)? (?:out|each|the)|foil"
    r"|written as|becomes?\b|reduces?\b|complet\w+ the square)"
)
_BRANCHES = re.compile(
    r"\b(?:if|case|cases|suppose|assume|assuming|try|trying|test|testing|or|either|when|let(?!['’]s| me| us)"
    r"|set|setting|similarly|other"
    r"|another|second|third|next (?:equation|value|case|one)|alternative\w*|instead|otherwise|respectively|option"
    r"|consider|plug\w*|example|new|also|however|but|wait|must|need|since|because|given|know|check\w*|verify\w*)\b"
    r"|\b(?:first|each|left|right|last) (?:equation|inequality|factor|quadratic|part|one)"
    r"|\b(?:equation|from) \(?\d\b(?! ?[-+*/=^a-z]\W)|\b(?:for|at)\W*$|\bfor\W{1,4}\w+ ?[=<>]"
)
_NEW_CASE = re.compile(
    r"\b(?:if|cases?|suppose|assum\w+|try|trying|test|testing|when|similarly|likewise|another|alternative\w*|instead"
    r"|otherwise|re-?calculat\w+|option|example|wait|however|new|next (?:value|one|term)|or)\b|\bfor\W{1,4}\w+ ?[=<>]"
)
_OF_SEVERAL = re.compile(r"\b(?:equations|substitut\w*|from|into|using|with|first|original|previous|above)\b|\(\d\)")
_ON_ONE = re.compile(r"\b(?:simplif|expand|distribut|rearrang|combin\w+ like|both sides|isolat|factor|collect)")
_TALK_OF_REWRITING = re.compile(
    r"(?:\\[a-z]+|[\W\d_]|\b(?:(?:simplif|expand|distribut|combin|collect|rearrang|mov|factor|rewrit|add"
    r"|subtract|multipl|divid|isolat|calculat|sum"
    r"|term|side|giv|yield|becom|result|obtain|constant|bracket|parenthes)[a-z]*|[a-z]|we|us"
    r"|let|now|next|then|so"
    r"|thus|hence|therefore|first(?! equation)|finally|further|which|this|that|these|it|implies"
    r"|can|be|is|as|to|the|of|on|in|by|from|and|all|each|both|one|out|get|have|want|like|left|right|hand|common|inside"
    r"|denominator|everything|equation|inequality|expression|standard|form|quadratic|step|written|set|equal|zero)\b)*+"
)
_OF_ANOTHER = re.compile(r"\b(?:other|another|second|similarly|likewise|case|if|when|but|however)\b")
_SOLUTIONS = re.compile(r"\bsolution(?: set)?(?: to the inequality)? is\W*$")
_EQUATES = re.compile(r"\b(?:equation|equat(?:e|ing)|both sides|each side|solv\w+|equal to|setting|inequality)\b")
_BECOMES = re.compile(
    r"[\W_]*(?:(?:which|this|that|it|the expression) )?(?:further |then )?(?:simplif\w+|reduces?|expands?"
    r"|becomes|factors"
    r"|evaluates|can be (?:re)?written|can be (?:further )?simplified"
    r"|is equivalent)(?: further)?(?: to| as| into)?[\W_]*"
)
_WRITTEN_AS = re.compile(
    r"(?:(?:equation|expression|problem|(?:^|[.\n])\W*(?:it|this)) can be (?:re)?written as"
    r"|(?:^|[.\n])\W*(?:so|now|thus),? (?:the|our) (?:original |whole |entire )?expression"
    r" (?:becomes|simplifies to))\W*$"
)
_RECALLS = re.compile(r"\b(?:recall|identity)\b")
_IDENTITY = re.compile(r"\b(?:recall(?: that)?|(?:recall|use|know|have) the(?: [\w-]+){0,3} identity(?: that)?)\W*$")
_THEREFORE = re.compile(r"\b(?:so|then|thus|hence|therefore|answer|solution)\b|\\boxed")
_CITES = re.compile(r"\b(?:given|original|solve|have|with)(?: the)?(?: given)?(?: equation)?(?: is)?\W*$")
_LISTS_CASES = re.compile(r"\b(?:cases|possibilities|either|system|equations|options|coordinates?|components?)\b")
_LISTS_ITEM = re.compile(r"[0-9][.)]|\||\n\W*\w:")
_NEXT_ITEM = re.compile(r"\n\s*[-*•] |\b(?:from|to)\W*\Z")
_MORE_VALUES = re.compile(r",\s*(?:[-−]?\d+\s*,|…|\.\.\.|\\[lc]?dots)")
_ANY_WORD = re.compile(r"[A-Za-z]{2}|[、\u3040-\ud7af]")
_AFFIRMS = re.compile(
    r"[^.\n]{0,20}?(?:\byes\b|[✓✔✅]|\\checkmark|which is (?:true|correct)|\? it (?:does|is)\b(?! not|n))"
)
_DEMANDS = re.compile(
    r"\b(?:need(?:s|ed)?|requires?|must|would|should|want(?:ed)?|ha(?:s|ve) to|iff?|whether|condition|suppose|try"
    r"|trying|only when|exactly when|such that|so that|expect\w*|predict\w*|cannot|can't"
    r"|no (?:single )?(?:scalar|value))\b[^.!?]*\Z"
)
_FAILS_AT_ONCE = re.compile(
    r"(?:\\[a-z]+|[^\w✓✔✅])*+(?:(?!(?:so|thus|hence|therefore|and)\b)\w+[ ,]+){0,5}?"
    r"(?:false|no|not|\w+n't|cannot|fails?|impossible|contradict\w*|mismatch|inconsistent|violat\w+|absurd)\b"
    r"|(?:\\[a-z]+|[^\w\n✓✔✅])*?(?:[✗❌✘]|\\times\W*$)"
)
_WHAT_IF = re.compile(r"(?:\A|[.!?]\s|\n)\W*(?:if|had|suppose|for (?:example|instance|comparison))\b[^\n]*\Z")
_ROUNDS = re.compile(
    r"\b(?:round\w*|nearest|whole|full|complete|integer|approx\w*|about|roughly|around|nearly|floor|ceiling|remainder"
    r"|left ?over|at least|at most|fraction of|partial|can't|cannot|only|truncat\w*|ignor\w+|quotient|up to|maximum"
    r"|minimum)\b"
)
_CORRECTS = re.compile(
    r"\b(?:wait(?=[,.!:;—–-]| no| a (?:sec|moment|minute\W)| that| let| i\b)"
    r"|oops|oh no|hmm+|hold on|sorry|actually|mistakes?|errors?|typo|slip|miscalc\w+|mis(?:added|counted"
    r"|wrote|spoke)"
    r"|incorrect\w*|wrong|not (?:right|correct)|isn't (?:right|correct)|can't be right|correction|corrected|correcting"
    r"|should (?:be(?=\W{1,4}\d)|have been|read)|i meant?|scratch that|re-?(?:calculat|comput|check|do|evaluat"
    r"|count)\w*"
    r"|let me (?:correct|fix))\b|\bno[,.:]"
)
_NEGATED = re.compile(r"(?:\b(?:no|not|nothing|never|without|any|free of)|n['’]t)(?: \w+){0,3} \Z")
_ADMITS = re.compile(r"\b(?:no|oops|sorry|wrong|mis\w+|error|incorrect|not (?:right|correct)|scratch)\b|n['’]t\b")
_OWNS_UP = re.compile(
    r"\b(?:wait\b|oops|hold on|sorry|actually,|(?:my|a|an|the|that) (?:\w+ )?(?:mistake|error|slip|typo)\b|miscalc\w+"
    r"|mis(?:added|copied|read|wrote)|correction|scratch that|i meant?\b|should (?:be(?=\W{1,4}\d)|have been|read)"
    r"|(?:that|this)(?: is|['’]s) (?:wrong|incorrect|not (?:right|correct))|let me (?:correct|fix|re-?\w+))"
)


def mood_of(text: str, start: int, end: int, floor: int) -> Mood:
    """The mood of the statement at `start:end`. The words before it are read back to `floor`."""
    after = text[end : end + 120].lower()
    if _DENIES.match(after):
        return "denied"
    if "?" in after and _QUESTION_MARK.match(text, end):
        return "asked"
    before = text[max(floor, start - 100) : start]
    lead = before.rstrip(" \n\\[*")
    if before.isspace() or _NEW_LINE.search(before, 0 if lead[-1:].isspace() else len(lead) - 1):
        return "asserted"
    if not _MAY_CHANGE_MOOD.search(before.lower()):
        return "asserted"
    if _DENIED_BEFORE.search(lowered(before[-40:])):
        return "denied"
    clause = _CLAUSE_END.split(before)[-1]
    return "asked" if _ASKS.search(lowered(clause)) else "supposed" if _SUPPOSES.search(lowered(clause)) else "asserted"


class Cues:
    """Reads the words near statements, on demand."""

    def __init__(self, text: str, *, answers_no: bool = False) -> None:
        """With `answers_no`, words such as "no" and "wrong" may be about the problem, and own up to nothing."""
        self._text, self._lowered = text, lowered(text)
        self._corrects = _OWNS_UP if answers_no else _CORRECTS

    def between(self, earlier: Statement, later: Statement) -> str:
        return self._text[max(earlier.end, later.start - 2 * _REACH) : later.start]

    def derives(self, earlier: Statement, later: Statement) -> bool:
        """Whether the later statement is put forward as the earlier one, worked on."""
        gap = self.between(earlier, later)
        if self.branches(earlier, later) or len(gap) > _REACH:
            return False
        if _DERIVES.search(lowered(gap)):
            return True
        if _LISTS_CASES.search(self._lowered, max(0, earlier.start - _REACH // 2), earlier.start):
            return False
        is_solution = isinstance(later.sides[0], Name)
        if _LISTS_ITEM.search(gap) and not (is_solution and "|" not in gap):
            return False
        rest = _CONCLUDES.sub("", lowered(re.sub(r"\\[a-z]+", "", gap)))
        return not _ANY_WORD.search(rest) and not re.fullmatch(r"\W*,\W*", gap.replace("\\quad", ""))

    def says_how(self, earlier: Statement, later: Statement) -> bool:
        """Whether the words between two statements name an operation."""
        return _DERIVES.search(lowered(self.between(earlier, later))) is not None

    def names_an_operation(self, statement: Statement, floor: int) -> bool:
        return _DERIVES.search(self._lowered, max(floor, statement.start - 60), statement.start) is not None

    def branches(self, earlier: Statement, later: Statement) -> bool:
        """Whether a new case, a new fact or a trial may begin between two statements."""
        return later.start - earlier.end > 20 * _REACH or bool(
            _BRANCHES.search(self._lowered, earlier.end, later.start)
        )

    def changes_case(self, earlier: Statement, later: Statement) -> bool:
        """Whether names may have taken new values, in words alone, between two statements."""
        return later.start - earlier.end > 20 * _REACH or bool(
            _NEW_CASE.search(self._lowered, earlier.end, later.start)
        )

    def opens_item(self, earlier: Statement, later: Statement) -> bool:
        """Whether the later statement is in another item of a bulleted list, or is the far end of a range."""
        return _NEXT_ITEM.search(self.between(earlier, later)) is not None

    def lists_more(self, end: int) -> bool:
        """As in `k = -25, -24, ..., 25`."""
        return _MORE_VALUES.match(self._text, end, end + 30) is not None

    def opens_case(self, statement: Statement) -> bool:
        return _NEW_CASE.search(self._lowered, max(0, statement.start - _REACH), statement.start) is not None

    def works_on_one_equation(self, earlier: Statement, later: Statement) -> bool:
        """Whether the later equation is said to come from the earlier one alone."""
        gap = self.between(earlier, later)
        return _ON_ONE.search(lowered(gap)) is not None and _OF_SEVERAL.search(lowered(gap)) is None

    def only_rewrites(self, earlier: Statement, later: Statement) -> bool:
        """Whether every word between two statements is one of those that tell of tidying an expression."""
        gap = self.between(earlier, later)
        is_listed = (
            _LISTS_ITEM.search(gap) or _NEXT_ITEM.search(gap) or ("\n" not in gap and self.joins(earlier, later))
        )
        is_near = later.start - earlier.end < _REACH and (not is_listed or self.says_how(earlier, later))
        return is_near and _TALK_OF_REWRITING.fullmatch(lowered(gap)) is not None

    def tidies(self, earlier: Statement, later: Statement) -> bool:
        """Whether they name an operation that keeps a value, and none that changes it."""
        gap = self.between(earlier, later).lower()
        return bool(re.search("simplif|expand|combin|calculat", gap)) and not re.search("add|subtr|multipl|divid", gap)

    def factors(self, earlier: Statement, later: Statement) -> bool:
        gap = self.between(earlier, later)
        return (
            later.start - earlier.end < _REACH
            and "factor" in gap[-60:].lower()
            and not _OF_ANOTHER.search(lowered(gap))
        )

    def names_solutions(self, statement: Statement, floor: int) -> bool:
        return _SOLUTIONS.search(self._lowered, max(floor, statement.start - 60), statement.start) is not None

    def becomes(self, end: int, start: int) -> bool:
        """Whether the words between two expressions say only that one turns into the other."""
        return 0 <= start - end < 80 and _BECOMES.fullmatch(self._lowered, end, start) is not None

    def keeps_its_value(self, first: Node, second: Node) -> bool:
        """Whether the one becomes the other, and the sentence names nothing that changed it."""
        if not self.becomes(first.end, second.start):
            return False
        lead = re.split(r"[.!?]\s|\n\s*\n", self._text[max(0, first.start - _REACH) : first.start])[-1]
        is_changed = re.search("become|reduce", self._text[first.end : second.start]) is not None
        return not is_changed or _TALK_OF_REWRITING.fullmatch(lowered(lead)) is not None

    def restates_question(self, statement: Statement) -> bool:
        return _WRITTEN_AS.search(self._lowered, max(0, statement.start - 60), statement.start) is not None

    def recalls(self, statement: Statement, floor: int) -> bool:
        """Whether the statement is cited as a known identity."""
        return _RECALLS.search(self._lowered, max(floor, statement.start - 60), statement.start) is not None

    def quotes_an_identity(self, statement: Statement) -> bool:
        """Whether it is the identity itself, and not what comes of using one."""
        return _IDENTITY.search(self._lowered, max(0, statement.start - 60), statement.start) is not None

    def concludes(self, earlier: Statement, later: Statement) -> bool:
        return _THEREFORE.search(lowered(self.between(earlier, later))[-40:]) is not None

    def cites_question(self, statement: Statement) -> bool:
        return _CITES.search(self._lowered, max(0, statement.start - 50), statement.start) is not None

    def affirms(self, end: int) -> bool:
        return _AFFIRMS.match(self._lowered, end, end + 60) is not None

    def equates(self, statement: Statement, floor: int) -> bool:
        return _EQUATES.search(self._lowered, max(floor, statement.start - _REACH), statement.start) is not None

    def rewrites(self, statement: Statement, floor: int) -> bool:
        """Whether the statement is announced as an expansion, a factorisation or the like."""
        return _REWRITES.search(self._lowered, max(floor, statement.start - _REACH), statement.start) is not None

    def rounds(self, start: int, end: int) -> bool:
        return _ROUNDS.search(self._lowered, max(0, start - _REACH // 2), end + _REACH) is not None

    def rounds_to_nearest(self, start: int, end: int) -> bool:
        words = self._text[max(0, start - _REACH // 2) : end + _REACH // 2].lower()
        return "nearest" in words and not re.search(r"\b(?:up|down|whole \w+s|can ?not|can't|must|need)\b", words)

    def rounds_only(self, direction: str, end: int) -> bool:
        """Whether the rest of the sentence says to round "up", or "down", and not the other way."""
        sentence = re.split(r"\.\s|\n", self._text[end : end + 60])[0]
        return set(re.findall(r"\bround\w* (up|down)\b", sentence)) == {direction}

    def rejects(self, end: int) -> bool:
        """Whether the response soon says that something did not hold."""
        return _REJECTS.search(self._lowered, end, end + _REACH) is not None

    def rejects_at_once(self, end: int) -> bool:
        return bool(_REJECTS.search(self._lowered, end, end + 70) or _SAYS_NO.match(self._lowered, end, end + 70))

    def demands(self, start: int) -> bool:
        """Whether the sentence so far says what would have to hold, and not what does."""
        return _DEMANDS.search(self._lowered, max(0, start - _REACH), start) is not None

    def would(self, start: int) -> bool:
        return re.search(r"\bwould\b[^.!?\n]*\Z", self._text[max(0, start - 60) : start]) is not None

    def fails(self, end: int) -> bool:
        """Whether the very next words or marks say that a test failed."""
        said = _FAILS_AT_ONCE.match(self._lowered, end, end + 100)
        return said is not None and not re.search(r"\w.*\n|\.\s*\n\s*\n", said[0])

    def marks_failure(self, end: int) -> bool:
        """A cross may say that a point failed, and not that the sum before it is false."""
        return re.search("[✗❌✘]", self._text[end : end + 30].partition("\n")[0]) is not None

    def imagines(self, start: int) -> bool:
        """Whether the sentence is about some other case than the problem's."""
        sentence = re.split(r"(?<=[.!?])\s|\n", self._text[max(0, start - _REACH) : start])[-1]
        return _WHAT_IF.search(lowered(sentence)) is not None

    def calls_it_a_miss(self, end: int) -> bool:
        """`4 × 7 = 26 ✗` says that a trial missed its target, and not that its arithmetic is false."""
        said = _DENIES.match(self._text[end : end + 120].lower())
        return said is not None and re.search(r"[✗❌✘]|\b(?:no|work|fails)\b", said[0]) is not None

    def calls_false(self, statement: Statement) -> bool:
        before = _DENIED_BEFORE.search(self._lowered, max(0, statement.start - 40), statement.start)
        return bool(before or _FLATLY_FALSE.match(self._lowered, statement.end, statement.end + 60))

    def joins(self, earlier: Statement, later: Statement) -> bool:
        """Whether only "or", "and" or a comma stands between two statements."""
        return re.sub(r"\\[a-z]+|[^a-z,]", "", self.between(earlier, later)) in ("or", "and", ",", ",or", ",and")

    def owns_up(self, start: int) -> bool:
        """Whether the sentence at an admission says that something was wrong."""
        return _ADMITS.search(self._lowered, start, start + 60) is not None

    def correction_after(self, end: int, reach: int) -> int | None:
        """Where the response next owns up to a slip."""
        for found in self._corrects.finditer(self._lowered, end, end + reach):
            if not _NEGATED.search(self._lowered, max(0, found.start() - 30), found.start()):
                return found.start()
        return None

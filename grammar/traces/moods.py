"""What the words around a trace's mathematics say of it: its mood, a verdict on it, and its place in a list."""

from typing import Literal, NamedTuple

from .nodes import SOME_STEP, Mood, Token, Topic, word_set

_SUPPOSING = word_set("if whether when whenever until unless once suppose")
_SUPPOSING |= {"otherwise", "example", "while", "either"}
_IMAGINING = frozenset(("would", "wouldn't", "we'd", "it'd", "instead", "rather"))
_ASKING = ("is", "should", "could")
_TESTING = frozenset(("check", "checks", "checking", "test", "tests", "evaluate"))
_ASSERTING = frozenset(("so", "but", "since", "because", "here", "therefore", "thus", "hence", "now"))
_NEGATING = word_set("not no never without don't doesn't isn't nor skip neither cannot")
_CITING = frozenset(("base", "condition", "stops", "stop", "terminates", "ends", "definition"))
_REASONS = word_set("since because as with where given using from had was were have has for at")
_CONNECTIVES = word_set("and so the we then thus hence therefore giving get set a")
_ORDINALS = word_set("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth nth")
_BEFORE_VERDICT = frozenset(("is", "are", "which", "this", "that", "evaluates", "to", "it", "both", "condition"))
_VERDICTS = {"true": True, "yes": True, "✓": True, "holds": True, "false": False, "✗": False, "fails": False}
_FULFILLED = frozenset(("true", "met", "satisfied", "reached", "yet", "hold"))
_PART_OF = frozenset(("of", "by", "than", "times", "twice", "half", "remainder", "adding"))
_TOPICS: dict[str, Topic] = {
    "sum": "total",
    "total": "total",
    "digits": "digits",
    "output": "output",
    "result": "output",
    "remainder": "remainder",
    "quotient": "quotient",
}
_BEFORE_VALUE = word_set("is are : so far now becomes")
_ELSEWHERE = _ORDINALS | word_set("column columns units ones tens hundreds throughout earlier initially each every")
_LONGEST_LEAD = 30


class Place(NamedTuple):
    """Where a run stands, as far as that tells whether it is an item of a list."""

    label: int | None
    """The number of the step, if no state has been shown since."""
    lead: tuple[str, ...]
    """The words and marks since that label; without one, since the line began or the last state."""
    line: int
    labels: int
    paragraph: int
    words: int
    """How many came before the lead."""
    is_hedged: bool


class Context:
    """Follows the prose of a trace, token by token."""

    def __init__(self) -> None:
        self.gap: list[Token] = []
        """The prose since the last run."""
        self.refers_to: int | None = None
        self._supposing = self._negating = self._citing = self._testing = self._imagining = self._has_begun = False
        self._label: int | None = None
        self._lead: list[str] = []
        self._last_topic: Topic = ""
        self._line = self._labels = self._paragraph = self._words = self._words_before_lead = 0

    def take(self, token: Token) -> None:
        kind, word = token.kind, token.text
        if kind == "WORD":
            self._words += 1
            self.refers_to = SOME_STEP if word in _ELSEWHERE and self.refers_to is None else self.refers_to
            self._supposing = word in _SUPPOSING or (self._supposing and word not in _ASSERTING)
            self._negating = word in _NEGATING or (self._negating and word not in _ASSERTING and word != "and")
            self._citing = word in _CITING or (self._citing and word not in _ASSERTING)
            self._imagining = word in _IMAGINING or (self._imagining and word not in _ASSERTING)
            self._imagining |= word == "it" and any(each.text in _ASKING for each in self.gap[-1:])
            self._testing = word in _TESTING or (self._testing and word not in _ASSERTING)
        elif kind in ("NEWLINE", "STOP"):
            self._supposing = self._negating = self._citing = self._testing = self._imagining = False
            self.refers_to = None
        else:
            self._negating = False
            self._imagining &= kind not in ("COMMA", "BREAK")
            if kind == "COLON" and not self.gap:  # What follows the condition is its answer.
                self._supposing = self._testing = False
        if kind == "LABEL":
            self._take_label(word)
        elif kind == "NEWLINE":
            is_blank = bool(self.gap) and self.gap[-1].kind == "NEWLINE"
            self._line, self._paragraph = self._line + (not is_blank), self._paragraph + is_blank
            if self._label is None:
                self._begin_lead()
        elif len(self._lead) < _LONGEST_LEAD and (kind in ("WORD", "ARROW", "COLON") or word == "|"):
            self._lead.append("nth" if word in _ORDINALS else word)
        self._has_begun = kind not in ("NEWLINE", "STOP", "BREAK") and (self._has_begun or kind != "LABEL")
        self.gap.append(token)

    def _take_label(self, digits: str) -> None:
        self.refers_to = int(digits) if digits else SOME_STEP
        if digits and not self._has_begun:
            self._label, self._labels = self.refers_to, self._labels + 1
            self._begin_lead()

    def _begin_lead(self) -> None:
        self._lead, self._words_before_lead = [], self._words

    def mark(self, what: str) -> None:
        """Note something in the lead that is no prose, such as an `=` or a `return`."""
        self._lead = [*self._lead[:_LONGEST_LEAD], what]

    def place(self) -> Place:
        hedged = self._imagining or self._supposing or self._negating
        counts = self._line, self._labels, self._paragraph, self._words_before_lead
        return Place(self._label, tuple(self._lead), *counts, hedged)

    def topic(self) -> Topic:
        """What the words straight before a value call it. In "the digits are 5 and 6" both are digits."""
        words = [token.text for token in self.gap[-5:] if token.text not in _BEFORE_VALUE]
        if words == ["and"] and self._last_topic == "digits":
            return "digits"
        return _TOPICS.get(words[-1], "") if words else ""

    def pass_run(self, *, is_number: bool) -> None:
        self._last_topic = self.topic() if is_number else ""
        self.gap, self._has_begun = [], True

    def pass_state(self) -> tuple[int, int]:
        """A state uses up its label. Returns the line, and the number of words so far."""
        self._label = None
        self._begin_lead()
        return self._line, self._words

    def mood(self) -> Mood:
        if self._imagining or self._supposing:
            return "imagined" if self._imagining else "supposed"
        if self._negating:
            return "negated"
        return "tested" if self._testing else "cited" if self._citing else "asserted"

    def role(self) -> Literal["", "reason", "outcome"]:
        words = [token.text for token in self.gap[-6:] if token.kind == "WORD"]
        if _REASONS.intersection(words[-3:]) or any(token.text == "(" for token in self.gap[-1:]):
            return "reason"
        is_joined = len(self.gap) < 6 and _CONNECTIVES.issuperset(words)
        is_joined |= words in (["so", "no"], ["so", "there", "is", "no"])
        return "outcome" if is_joined and not any(token.kind == "LABEL" for token in self.gap) else ""

    def is_doubtful(self) -> bool:
        """Whether what comes next may be the end of something said in words."""
        return any(token.kind == "WORD" and token.text in _PART_OF for token in self.gap[-1:])


def step_named_in(after: list[Token]) -> int | None:
    """The step that the words straight after a claim name, as in "the carry is 1 in step 3"."""
    if after and after[0].text in ("in", "at", "on", "for", "after", "during", "throughout", "from", "only", "until"):
        for token in after[:4]:
            if token.kind == "LABEL" or token.text in _ELSEWHERE:
                return int(token.text) if token.text.isdecimal() else SOME_STEP
    return None


def verdict_in(after: list[Token]) -> bool | Literal["asked"] | None:
    """What the prose straight after a condition says of it."""
    asked = False
    for token, following in zip(after[:6], [*after[1:7], None], strict=False):
        word, next_word = token.text, following.text if following and following.kind == "WORD" else ""
        if token.kind == "WORD" and word in _VERDICTS:
            return _VERDICTS[word]
        if (word == "no" and not next_word) or (word == "not" and next_word in _FULFILLED):
            return False
        asked |= word in ("?", "if")
        leads_on = token.kind in ("COLON", "ARROW", "BREAK") or (token.kind == "COMMA" and next_word == "which")
        if not leads_on and word not in (*_BEFORE_VERDICT, "?", "does"):
            break
    return "asked" if asked else None

"""The English in which traces state their working, and the kinds of token that mathematics is made of."""

from collections.abc import Mapping

from .nodes import ENTRY, NEXT, PREFIX, RESULT, Token, word_set

_Phrases = Mapping[str, list[tuple[tuple[str, ...], str]]]

OPERATORS = frozenset(("PLUS", "MINUS", "TIMES", "POWER"))
STARTS_OPERAND = frozenset(("NUMBER", "STRING", "NAME", "OPEN", "FLOOR", "FUNCTION", "FRACTION", "PROCEDURE"))
ENDS_OPERAND = frozenset(("NUMBER", "STRING", "NAME", "CLOSE", "END_FLOOR"))
EDGE = Token("NEWLINE", "\n", 0, 0)


def _phrases(meanings: Mapping[str, str]) -> _Phrases:
    """By first word, and the longest first."""
    table: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    entries = [(tuple(phrase.split()), meaning) for meaning, ways in meanings.items() for phrase in ways.split(", ")]
    for words, meaning in sorted(entries, key=lambda entry: -len(entry[0])):
        table.setdefault(words[0], []).append((words, meaning))
    return table


RELATIONS = _phrases(
    {
        "=": "is, are, equals, equal, is equal to, are equal to, is still, is also, is already, remains, stays, "
        "stays at, remains at, is just, is simply, gives, makes, which is, which equals, which gives, is now, "
        "are now, is again, is then, gives us, which makes",
        "←": "becomes, become, is set to, is updated to, will be, now becomes",
        "!=": "is not, isn't, are not, aren't, is not equal to, are not equal to, does not equal, is still not, "
        "is not yet, are not yet, are still not",
        "<": "is less than, is below, is under, is smaller than",
        ">": "is greater than, is more than, is above, exceeds, is larger than",
        ">=": "is at least, is not less than, is greater than or equal to, is not below",
        "<=": "is at most, is less than or equal to",
    }
)
_BEFORE_NAME = {NEXT: "new next updated outgoing resulting", ENTRY: "old current previous incoming entry initial prev"}
TIMES_BEFORE = {word: time for time, words in _BEFORE_NAME.items() for word in words.split()}
AFTER_NAME = _phrases(
    {
        NEXT: "out, new, next, after, for the next call, for next call, for the next step, to the next call, "
        "( new ), ( next ), ( out ), ( after ), ( updated ), over",
        ENTRY: "in, old, before, prev, ( in ), ( old ), ( before ), ( entry ), on entry, at entry",
        "": "bit, register, produced, written, string, ( carry ), ( borrow ), ( output ), ( string ), ( digit ), "
        "( sum ), ( total ), ( carry bit ), ( output string ), ( remainder ), ( result )",
    }
)
VERBS = _phrases(
    {
        RESULT: "return, returns, returned, returning, return value, returned value, return the string, "
        "returns the string, return the value, returns the value",
        PREFIX: "prepend, prepends, prepending, prepend a, prepend the digit",
        "digit": "write, write down, writes, we keep",
        "/": "divided by",
        "*": "multiplied by",
        "remainder": "remainder, with remainder, with a remainder of, with remainder of, rem, r",
        "last": "last digit of, units digit of, ones digit of, rightmost digit of",
        "empty": "empty, empty string, the empty string, an empty string",
    }
)
IN_FRONT = _phrases({PREFIX: "is placed, is put, is prepended, in front, to the front, goes, is attached"})
_SMALL_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SMALL = {word: str(value) for value, word in enumerate(f"{_SMALL_WORDS} seventeen eighteen nineteen".split())}
PLAIN_DIGIT = frozenset(("the", "so", "and", "new", "output", "result", "with", "giving", "gives", "produces"))
COUNTED = word_set("digit digits call calls state states step steps entry entries recursive times columns")
OPERAND_OF = word_set("of in from for to by on")
PASSED_ON = ("carried", "borrowed")


def token_at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def phrase_at(table: _Phrases, tokens: list[Token], index: int) -> tuple[str, int] | None:
    """The meaning of the phrase that starts at the index, and the index after it."""
    if (first := token_at(tokens, index)).kind in ("WORD", "OPEN"):
        for words, meaning in table.get(first.text, ()):
            if tuple(token.text for token in tokens[index : index + len(words)]) == words:
                return meaning, index + len(words)
    return None

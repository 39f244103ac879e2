"""Turns the words of a trace that do the work of symbols, as in "the new carry is 1", into those symbols."""

from collections.abc import Mapping

from .trace_nodes import ENTRY, NEXT, PREFIX, RESULT, Token, Vocabulary, word_set

_Phrases = Mapping[str, list[tuple[tuple[str, ...], str]]]

OPERATORS = frozenset(("PLUS", "MINUS", "TIMES", "POWER"))
STARTS_OPERAND = frozenset(("NUMBER", "STRING", "NAME", "OPEN", "FLOOR", "FUNCTION", "FRACTION", "PROCEDURE"))
ENDS_OPERAND = frozenset(("NUMBER", "STRING", "NAME", "CLOSE", "END_FLOOR"))
EDGE = Token("NEWLINE", "\n", 0, 0)


def _phrases(meanings: Mapping[str, str]) -> _Phrases:
    """By first word, and the longest first."""
    table: dict[str, list[tuple[tuple[str, ...], str]]] = {}
    entries = [(tuple(phrase.split()), meaning) for meaning, all in meanings.items() for phrase in all.split(", ")]
    for words, meaning in sorted(entries, key=lambda entry: -len(entry[0])):
        table.setdefault(words[0], []).append((words, meaning))
    return table


_RELATIONS = _phrases(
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
_TIMES_BEFORE = {word: time for time, words in _BEFORE_NAME.items() for word in words.split()}
_AFTER_NAME = _phrases(
    {
        NEXT: "out, new, next, after, for the next call, for next call, for the next step, to the next call, "
        "( new ), ( next ), ( out ), ( after ), ( updated ), over",
        ENTRY: "in, old, before, prev, ( in ), ( old ), ( before ), ( entry ), on entry, at entry",
        "": "bit, register, produced, written, string, ( carry ), ( borrow ), ( output ), ( string ), ( digit ), "
        "( sum ), ( total ), ( carry bit ), ( output string ), ( remainder ), ( result )",
    }
)
_VERBS = _phrases(
    {
        RESULT: "return, returns, returned, returning, return value, returned value, return the string, "
        "returns the string, return the value, returns the value",
        PREFIX: "prepend, prepends, prepending, prepend a, prepend the digit",
        "digit": "write, write down, writes",
        "/": "divided by",
        "*": "multiplied by",
        "remainder": "remainder, with remainder, with a remainder of, with remainder of, rem, r",
        "last": "last digit of, units digit of, ones digit of, rightmost digit of",
        "empty": "empty, empty string, the empty string, an empty string",
    }
)
_IN_FRONT = _phrases({PREFIX: "is placed, is put, is prepended, in front, to the front, goes, is attached"})
_SMALL_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL = {word: str(value) for value, word in enumerate(f"{_SMALL_WORDS} seventeen eighteen nineteen".split())}
_PLAIN_DIGIT = frozenset(("the", "so", "and", "new", "output", "result", "with", "giving", "gives", "produces"))
_COUNTED = word_set("digit digits call calls state states step steps entry entries recursive times columns")
_OPERAND_OF = word_set("of in from for to by on")
_PASSED_ON = ("carried", "borrowed")


def with_symbols(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    return _with_relations(_with_names(tokens, vocabulary))


def _at(tokens: list[Token], index: int) -> Token:
    return tokens[index] if 0 <= index < len(tokens) else EDGE


def _phrase(table: _Phrases, tokens: list[Token], index: int) -> tuple[str, int] | None:
    """The meaning of the phrase that starts at the index, and the index after it."""
    if (first := _at(tokens, index)).kind in ("WORD", "OPEN"):
        for words, meaning in table.get(first.text, ()):
            if tuple(token.text for token in tokens[index : index + len(words)]) == words:
                return meaning, index + len(words)
    return None


def _with_names(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    words, done, index = dict(vocabulary.words), list[Token](), 0
    while index < len(tokens):
        token, before, after = tokens[index], _at(done, len(done) - 1), _at(tokens, index + 1)
        index += 1
        if token.kind == "WORD" and (verb := _phrase(_VERBS, tokens, index - 1)):
            span = token._replace(end=tokens[verb[1] - 1].end, worded=True)
            made, index = _of_verb(verb[0], span, before, tokens, verb[1], words) or ([token], index)
            if made[0].kind == "REMAINDER" and before.kind == "COMMA":
                done.pop()
            done += made
            continue
        if token.kind == "WORD" and _is_filler(token.text, before, after, words):
            continue
        if token.kind == "WORD":
            token = _as_name(token, before, after, vocabulary, words)
        if token.kind == "NAME" and token.worded and after.kind == "NAME" and after.text == token.text:
            continue  # "The digit D".
        if token.kind == "NAME":
            token, index = _timed(token, done, tokens, index, vocabulary)
        elif token.kind in ("NUMBER", "STRING") and _goes_in_front(before, tokens, index):
            done += [token._replace(kind="NAME", text=PREFIX, worded=True), token._replace(kind="RELATION", text="=")]
        done.append(token)
    return done


def _goes_in_front(before: Token, tokens: list[Token], index: int) -> bool:
    return before.kind not in (*OPERATORS, "RELATION", "NAME") and _phrase(_IN_FRONT, tokens, index) is not None


def _is_filler(word: str, before: Token, after: Token, words: Mapping[str, str]) -> bool:
    """The words in "5 + 6 + the carried 1" that are no part of the sum."""
    if word == "the":
        return before.kind in OPERATORS and (after.text in words or after.text in _PASSED_ON)
    return word in _PASSED_ON and (before.kind in OPERATORS or after.kind in (*OPERATORS, "RELATION"))


def _as_name(token: Token, before: Token, after: Token, vocabulary: Vocabulary, words: Mapping[str, str]) -> Token:
    word, _, suffix = token.text.partition("-")
    if word in words and suffix in ("", "in", "out", "over"):
        if word == "digit" and before.kind in ("WORD", "NUMBER", "MINUS") and before.text not in _PLAIN_DIGIT:
            return token
        time = {"": "", "in": ENTRY}.get(suffix, NEXT) if words[word] in vocabulary.registers else ""
        return token._replace(kind="NAME", text=words[word] + time, worded=True)
    is_operand = after.kind in ("RELATION", "COLON", "TIMES", "PLUS") or before.kind in ("TIMES", "PLUS")
    if token.text.upper() in vocabulary.variables and is_operand and not (after.worded or before.worded):
        return token._replace(kind="NAME", text=token.text.upper())
    if token.text in _SMALL and (
        {before.kind, after.kind} & {"PLUS", "TIMES", "RELATION"} or (before.kind == "NAME" and before.worded)
    ):
        return token._replace(kind="NUMBER", text=_SMALL[token.text])
    if token.text == "x" and before.kind in ENDS_OPERAND and after.kind in STARTS_OPERAND:
        return token._replace(kind="TIMES", text="*")
    return token


def _timed(
    name: Token, done: list[Token], tokens: list[Token], index: int, vocabulary: Vocabulary
) -> tuple[Token, int]:
    """The name with what the words around it say: whether it is this call's value or the next one's."""
    time = ""
    if [token.text for token in done[-2:]] == ["value", "of"]:
        del done[-2:]
    if done and done[-1].kind == "WORD" and done[-1].text in _TIMES_BEFORE:
        time, name = _TIMES_BEFORE[done[-1].text], name._replace(start=done.pop().start)
    while said := _phrase(_AFTER_NAME, tokens, index):
        if _at(tokens, said[1]).kind == "WORD" and not any(_phrase(each, tokens, said[1]) for each in _AFTER_A_NAME):
            break  # "The carry in the last call".
        time, index = said[0] or time, said[1]
    return (name._replace(text=name.text + time) if name.text in vocabulary.registers else name), index


_AFTER_A_NAME = (_RELATIONS, _AFTER_NAME)


def _of_verb(
    meaning: str, token: Token, before: Token, tokens: list[Token], index: int, words: Mapping[str, str]
) -> tuple[list[Token], int] | None:
    after = _at(tokens, index)
    if meaning in ("/", "*"):
        return [token._replace(kind="TIMES", text=meaning)], index
    if meaning == "empty":
        is_value = after.kind != "WORD" or after.text in ("and", "so")
        return ([token._replace(kind="STRING", text="")], index) if is_value else None
    if meaning == "remainder":
        quotient = _at(tokens, index - 3) if before.kind == "COMMA" and token.text == "remainder" else before
        follows_quotient = quotient.kind == after.kind == "NUMBER"
        return ([token._replace(kind="REMAINDER")], index) if follows_quotient else None
    if meaning == "last":
        if after.kind not in ("NAME", "NUMBER") or (after.kind == "NUMBER" and _at(tokens, index + 1).kind == "TIMES"):
            return None
        digit = [after._replace(kind="TIMES", text="%"), after._replace(kind="NUMBER", text="10")]
        said_of_it = _phrase(_RELATIONS, tokens, index + 1) or _at(tokens, index + 1).kind in ("COLON", "RELATION")
        is_term = after.kind == "NAME" and "PLUS" in (before.kind, _at(tokens, index + 1).kind)
        return ([after._replace(start=token.start), *digit], index + 1) if said_of_it or is_term else None
    name = words.get(meaning) if meaning == "digit" else meaning
    return ([token._replace(kind="NAME", text=name)], index) if name else None


def _with_relations(tokens: list[Token]) -> list[Token]:
    done, index = list[Token](), 0
    while index < len(tokens):
        token, before, after = tokens[index], _at(done, len(done) - 1), _at(tokens, index + 1)
        index += 1
        if token.kind == "WORD" and (said := _worded_relation(tokens, index - 1, done)):
            made, index = said
            done += made
        elif token.kind == "COLON" and after.kind in STARTS_OPERAND and _takes_a_colon(done, tokens, index):
            done.append(token._replace(kind="RELATION", text="=", worded=True))
        elif token.kind == "NAME" and token.worded:
            made, index = _worded_name(token, before, tokens, index)
            done += made
        elif token.kind == "NUMBER" and before.kind not in OPERATORS and _counts(tokens, index):
            done.append(token._replace(kind="COUNT"))
        else:
            done.append(token)
    return done


def _counts(tokens: list[Token], index: int) -> bool:
    """Whether the words from the index on make the number before them a count, as in "a 5-digit number"."""
    word = _at(tokens, index + (_at(tokens, index).kind == "MINUS"))
    return word.kind == "WORD" and word.text in _COUNTED and word.start - tokens[index - 1].end < 2


def _takes_a_colon(done: list[Token], tokens: list[Token], index: int) -> bool:
    if _at(done, len(done) - 1).kind == "NAME":
        lead = _at(done, len(done) - 2)
        is_subject = lead.kind not in (*OPERATORS, "RELATION") and not _is_object(done)
        is_subject &= not (done[-1].worded and lead.text in ("with", "including", "without"))
        return is_subject and not (tokens[index].kind == "NAME" and _at(tokens, index + 1).kind == "RELATION")
    is_lone = tokens[index].kind == "NUMBER" and _at(tokens, index + 1).kind not in (*OPERATORS, "RELATION")
    return is_lone and _at(done, len(done) - 2).kind == "TIMES" and _at(done, len(done) - 3).kind == "NAME"


def _is_object(done: list[Token]) -> bool:
    """Whether the last name belongs to the words before it, as in "the digits of A and B"."""
    lead = len(done) - (4 if [token.text for token in done[-2:-1]] == ["and"] and done[-3:-2] and _names(done) else 2)
    return _at(done, lead).kind == "WORD" and _at(done, lead).text in _OPERAND_OF


def _names(done: list[Token]) -> bool:
    return done[-1].kind == done[-3].kind == "NAME"


def _worded_name(name: Token, before: Token, tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """ "Carry 1", "a carry of 1" and "no carry" are claims; in "3 + 9 + carry 1" the word is a remark."""
    after, equals = _at(tokens, index), name._replace(kind="RELATION", text="=", start=name.end)
    skip = int(after.kind == "WORD" and after.text in ("of", "a", "the"))
    value = _at(tokens, index + skip)
    if before.kind in OPERATORS and value.kind == "NUMBER":
        return [], index + skip
    if before.kind == "NUMBER" and after.kind in (*OPERATORS, "RELATION") and _at(tokens, index - 3).kind in OPERATORS:
        return [], index
    if name.text == RESULT and after.kind in STARTS_OPERAND:
        return ([name._replace(kind="RELATION", text="=")] if before.kind == "CLOSE" else [name, equals]), index
    if before.text == "the" and _at(tokens, index - 3).text == "by":
        return [name], index  # "Multiply by the digit 7."
    if value.kind in ("NUMBER", "STRING"):
        return [name, equals], index + skip
    if before.kind == "WORD" and before.text == "no" and name.text not in (RESULT, PREFIX):
        return [name, equals._replace(text="none"), name._replace(kind="NUMBER", text="0")], index
    return [name], index


def _worded_relation(tokens: list[Token], index: int, done: list[Token]) -> tuple[list[Token], int] | None:
    said = _phrase(_RELATIONS, tokens, index)
    after_comma = tokens[index].text == "which" and _at(done, len(done) - 1).kind == "COMMA"
    before = _at(done, len(done) - 1 - after_comma)
    if not said or before.kind not in ENDS_OPERAND or (before.kind == "NAME" and _is_object(done)):
        return None
    relation, end = said
    both = _at(tokens, end).text == "both"
    value = _at(tokens, end := end + both)
    if value.kind == "WORD" and value.text in ("non-zero", "nonzero") and relation == "=":
        relation, value = "!=", value._replace(kind="NUMBER", text="0")
    elif value.kind == "WORD" and value.text in _SMALL and _at(tokens, end + 1).text not in ("of", "more", "digit"):
        value = value._replace(kind="NUMBER", text=_SMALL[value.text])
    is_choice = _at(tokens, end + 1).text == "or" and _at(tokens, end + 2).kind == "NUMBER"
    if (
        value.kind not in STARTS_OPERAND
        or is_choice
        or _counts(tokens, end + 1)
        or (value.kind == "NAME" and value.worded)
    ):
        return None
    if value.kind == "NAME" and _at(tokens, end + 1).kind == "RELATION" and tokens[index].text in ("gives", "makes"):
        return None  # "Adding the carry gives T = 6."
    del done[len(done) - after_comma :]
    link = tokens[index]._replace(kind="RELATION", text=relation, worded=True)
    if len(done) > 2 and _names(done) and done[-2].text in ("and", "nor") and _shares(done, tokens[index], value):
        return _of_both(done, link, value), end + 1
    return ([link, value], end + 1) if value is not tokens[end] else ([link], end)


def _shares(done: list[Token], verb: Token, value: Token) -> bool:
    is_plural = verb.text in ("are", "aren't", "equal", "become") or done[-2].text == "nor"
    return is_plural and value.kind == "NUMBER" and _at(done, len(done) - 4).kind not in (*OPERATORS, "RELATION")


def _of_both(done: list[Token], link: Token, value: Token) -> list[Token]:
    """ "A and B are 0" as two claims. "A and B are not 0" is taken in its weaker sense: not both."""
    second, joint = done.pop(), done.pop()
    word = "or" if link.text == "!=" else "and"
    link = link._replace(text="!=" if joint.text == "nor" else "==" if link.text == "=" else link.text)
    return [link, value, joint._replace(text=word), second, link, value]

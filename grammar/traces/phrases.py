"""Turns the words of a trace that do the work of symbols, as in "the new carry is 1", into those symbols."""

from collections.abc import Mapping

from .nodes import ENTRY, NEXT, PREFIX, RESULT, Token, Vocabulary
from .wording import (
    AFTER_NAME,
    COUNTED,
    ENDS_OPERAND,
    IN_FRONT,
    OPERAND_OF,
    OPERATORS,
    PASSED_ON,
    PLAIN_DIGIT,
    RELATIONS,
    SMALL,
    STARTS_OPERAND,
    TIMES_BEFORE,
    VERBS,
    phrase_at,
    token_at,
)


def with_symbols(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    return _with_relations(_with_names(tokens, vocabulary))


def _with_names(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    words, done, index = dict(vocabulary.words), list[Token](), 0
    while index < len(tokens):
        token, before, after = tokens[index], token_at(done, len(done) - 1), token_at(tokens, index + 1)
        index += 1
        if token.kind == "WORD" and (verb := phrase_at(VERBS, tokens, index - 1)):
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
    return before.kind not in (*OPERATORS, "RELATION", "NAME") and phrase_at(IN_FRONT, tokens, index) is not None


def _is_filler(word: str, before: Token, after: Token, words: Mapping[str, str]) -> bool:
    """The words in "5 + 6 + the carried 1" that are no part of the sum."""
    if word == "the":
        return before.kind in OPERATORS and (after.text in words or after.text in PASSED_ON)
    return word in PASSED_ON and (before.kind in OPERATORS or after.kind in (*OPERATORS, "RELATION"))


def _as_name(token: Token, before: Token, after: Token, vocabulary: Vocabulary, words: Mapping[str, str]) -> Token:
    word, _, suffix = token.text.partition("-")
    if word in words and suffix in ("", "in", "out", "over"):
        if word == "digit" and before.kind in ("WORD", "NUMBER", "MINUS") and before.text not in PLAIN_DIGIT:
            return token
        time = {"": "", "in": ENTRY}.get(suffix, NEXT) if words[word] in vocabulary.registers else ""
        return token._replace(kind="NAME", text=words[word] + time, worded=True)
    is_operand = after.kind in ("RELATION", "COLON", "TIMES", "PLUS") or before.kind in ("TIMES", "PLUS")
    if token.text.upper() in vocabulary.variables and is_operand and not (after.worded or before.worded):
        return token._replace(kind="NAME", text=token.text.upper())
    if token.text in SMALL and (
        {before.kind, after.kind} & {"PLUS", "TIMES", "RELATION"} or (before.kind == "NAME" and before.worded)
    ):
        return token._replace(kind="NUMBER", text=SMALL[token.text])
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
    if done and done[-1].kind == "WORD" and done[-1].text in TIMES_BEFORE:
        time, name = TIMES_BEFORE[done[-1].text], name._replace(start=done.pop().start)
    while said := phrase_at(AFTER_NAME, tokens, index):
        if token_at(tokens, said[1]).kind == "WORD" and not any(
            phrase_at(each, tokens, said[1]) for each in _AFTER_A_NAME
        ):
            break  # "The carry in the last call".
        time, index = said[0] or time, said[1]
    return (name._replace(text=name.text + time) if name.text in vocabulary.registers else name), index


_AFTER_A_NAME = (RELATIONS, AFTER_NAME)


def _of_verb(
    meaning: str, token: Token, before: Token, tokens: list[Token], index: int, words: Mapping[str, str]
) -> tuple[list[Token], int] | None:
    after = token_at(tokens, index)
    if meaning in ("/", "*"):
        return [token._replace(kind="TIMES", text=meaning)], index
    if meaning == "empty":
        is_value = after.kind != "WORD" or after.text in ("and", "so")
        equals = [token._replace(kind="RELATION", text="=")] if before.kind == "NAME" else []  # "With O empty".
        return ([*equals, token._replace(kind="STRING", text="")], index) if is_value else None
    if meaning == "digit" and after.kind == "STRING" and not after.text:
        return None  # "Write ε for the empty string".
    if meaning == "remainder":
        quotient = token_at(tokens, index - 3) if before.kind == "COMMA" and token.text == "remainder" else before
        follows_quotient = quotient.kind == after.kind == "NUMBER"
        return ([token._replace(kind="REMAINDER")], index) if follows_quotient else None
    if meaning == "last":
        if after.kind not in ("NAME", "NUMBER") or (
            after.kind == "NUMBER" and token_at(tokens, index + 1).kind == "TIMES"
        ):
            return None
        digit = [after._replace(kind="TIMES", text="%"), after._replace(kind="NUMBER", text="10")]
        said_of_it = phrase_at(RELATIONS, tokens, index + 1) or token_at(tokens, index + 1).kind in (
            "COLON",
            "RELATION",
        )
        is_term = after.kind == "NAME" and "PLUS" in (before.kind, token_at(tokens, index + 1).kind)
        return ([after._replace(start=token.start), *digit], index + 1) if said_of_it or is_term else None
    name = words.get(meaning) if meaning == "digit" else meaning
    return ([token._replace(kind="NAME", text=name)], index) if name else None


def _with_relations(tokens: list[Token]) -> list[Token]:
    done, index = list[Token](), 0
    while index < len(tokens):
        token, before, after = tokens[index], token_at(done, len(done) - 1), token_at(tokens, index + 1)
        index += 1
        if token.kind == "WORD" and (said := _worded_relation(tokens, index - 1, done)):
            made, index = said
            done += made
        elif token.text == "and" and _is_said_sum(done, tokens, index):
            done.append(token._replace(kind="PLUS", text="+", worded=True))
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


def _is_said_sum(done: list[Token], tokens: list[Token], index: int) -> bool:
    """As in "the sum of 4 and 9 is 13" and "adding 4 and 9 gives 13"."""
    lead = [token.text for token in done[-3:-1]]
    if (lead != ["sum", "of"] and lead[-1:] != ["adding"]) or not done[-1].kind == token_at(
        tokens, index
    ).kind == "NUMBER":
        return False
    said = phrase_at(RELATIONS, tokens, index + 1)
    return said is not None and token_at(tokens, said[1]).kind == "NUMBER"


def _counts(tokens: list[Token], index: int) -> bool:
    """Whether the words from the index on make the number before them a count, as in "a 5-digit number"."""
    word = token_at(tokens, index + (token_at(tokens, index).kind == "MINUS"))
    return word.kind == "WORD" and word.text in COUNTED and word.start - tokens[index - 1].end < 2


def _takes_a_colon(done: list[Token], tokens: list[Token], index: int) -> bool:
    if token_at(done, len(done) - 1).kind == "NAME":
        lead = token_at(done, len(done) - 2)
        is_subject = lead.kind not in (*OPERATORS, "RELATION") and not _is_object(done)
        is_subject &= not (done[-1].worded and lead.text in ("with", "including", "without"))
        return is_subject and not (tokens[index].kind == "NAME" and token_at(tokens, index + 1).kind == "RELATION")
    is_lone = tokens[index].kind == "NUMBER" and token_at(tokens, index + 1).kind not in (*OPERATORS, "RELATION")
    return is_lone and token_at(done, len(done) - 2).kind == "TIMES" and token_at(done, len(done) - 3).kind == "NAME"


def _is_object(done: list[Token]) -> bool:
    """Whether the last name belongs to the words before it, as in "the digits of A and B"."""
    lead = len(done) - (4 if [token.text for token in done[-2:-1]] == ["and"] and done[-3:-2] and _names(done) else 2)
    return token_at(done, lead).kind == "WORD" and token_at(done, lead).text in OPERAND_OF


def _names(done: list[Token]) -> bool:
    return done[-1].kind == done[-3].kind == "NAME"


def _worded_name(name: Token, before: Token, tokens: list[Token], index: int) -> tuple[list[Token], int]:
    """ "Carry 1", "a carry of 1" and "no carry" are claims; in "3 + 9 + carry 1" the word is a remark."""
    after, equals = token_at(tokens, index), name._replace(kind="RELATION", text="=", start=name.end)
    skip = int(after.kind == "WORD" and after.text in ("of", "a", "the"))
    value = token_at(tokens, index + skip)
    if before.kind in OPERATORS and value.kind == "NUMBER":
        return [], index + skip
    if (
        before.kind == "NUMBER"
        and after.kind in (*OPERATORS, "RELATION")
        and token_at(tokens, index - 3).kind in OPERATORS
    ):
        return [], index
    if name.text == RESULT and after.kind in STARTS_OPERAND:
        return ([name._replace(kind="RELATION", text="=")] if before.kind == "CLOSE" else [name, equals]), index
    if before.text == "the" and token_at(tokens, index - 3).text == "by":
        return [name], index  # "Multiply by the digit 7."
    if value.kind in ("NUMBER", "STRING"):
        return [name, equals], index + skip
    if before.kind == "WORD" and before.text == "no" and name.text not in (RESULT, PREFIX):
        return [name, equals._replace(text="none"), name._replace(kind="NUMBER", text="0")], index
    return [name], index


def _worded_relation(tokens: list[Token], index: int, done: list[Token]) -> tuple[list[Token], int] | None:
    said = phrase_at(RELATIONS, tokens, index)
    after_comma = tokens[index].text == "which" and token_at(done, len(done) - 1).kind == "COMMA"
    before = token_at(done, len(done) - 1 - after_comma)
    if not said or before.kind not in ENDS_OPERAND or (before.kind == "NAME" and _is_object(done)):
        return None
    relation, end = said
    both = token_at(tokens, end).text == "both"
    value = token_at(tokens, end := end + both)
    if value.kind == "WORD" and value.text in ("non-zero", "nonzero") and relation == "=":
        relation, value = "!=", value._replace(kind="NUMBER", text="0")
    elif value.kind == "WORD" and value.text in SMALL and token_at(tokens, end + 1).text not in ("of", "more", "digit"):
        value = value._replace(kind="NUMBER", text=SMALL[value.text])
    is_choice = token_at(tokens, end + 1).text == "or" and token_at(tokens, end + 2).kind == "NUMBER"
    if (
        value.kind not in STARTS_OPERAND
        or is_choice
        or _counts(tokens, end + 1)
        or (value.kind == "NAME" and value.worded)
    ):
        return None
    if (
        value.kind == "NAME"
        and token_at(tokens, end + 1).kind == "RELATION"
        and tokens[index].text in ("gives", "makes")
    ):
        return None  # "Adding the carry gives T = 6."
    del done[len(done) - after_comma :]
    link = tokens[index]._replace(kind="RELATION", text=relation, worded=True)
    if len(done) > 2 and _names(done) and done[-2].text in ("and", "nor") and _shares(done, tokens[index], value):
        return _of_both(done, link, value), end + 1
    return ([link, value], end + 1) if value is not tokens[end] else ([link], end)


def _shares(done: list[Token], verb: Token, value: Token) -> bool:
    is_plural = verb.text in ("are", "aren't", "equal", "become") or done[-2].text == "nor"
    return is_plural and value.kind == "NUMBER" and token_at(done, len(done) - 4).kind not in (*OPERATORS, "RELATION")


def _of_both(done: list[Token], link: Token, value: Token) -> list[Token]:
    """ "A and B are 0" as two claims. "A and B are not 0" is taken in its weaker sense: not both."""
    second, joint = done.pop(), done.pop()
    word = "or" if link.text == "!=" else "and"
    link = link._replace(text="!=" if joint.text == "nor" else "==" if link.text == "=" else link.text)
    return [link, value, joint._replace(text=word), second, link, value]

"""The lexer's short cut must cut where its pattern does."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from quus.grammar.math.plans import shared_parser
from quus.grammar.tokens.common_lexemes import end_of_common_lexeme, is_digit, past_spaces
from quus.grammar.tokens.lexemes import patterns, phrase_openings

WORDS = r"7 12 000 1/2 a m e x Step and half is to of \times \not \sqrt \dots \overline \stackrel{?}{=} \leq \, {,}"
PARTS = [*WORDS.split(), *"½é²°’'-_&.,:?=>+*/%$(){}[]\\ \n\t\u200b\xa0"]
TERMINALS = st.sampled_from([terminal.pattern.to_regexp() for terminal in shared_parser().terminals])
SPELLINGS = TERMINALS.flatmap(lambda pattern: st.from_regex(pattern, fullmatch=True))


def takes_the_short_cut(text, position, end):
    start = past_spaces(text, position, end)
    stop = end_of_common_lexeme(text, start, end, phrase_openings())
    if stop > start:
        found = patterns()[0].match(text, position, end)
        assert found.span(found.lastindex) == (start, stop), (text, position, end)
        assert found.lastindex == (3 if is_digit(text[start]) else 4), (text, position, end)
    return stop > start


def test_on_every_short_text():
    texts = map("".join, product(PARTS, repeat=3))
    assert sum(takes_the_short_cut(text, 0, len(text)) for text in texts) > 20_000


@settings(max_examples=500)
@given(st.lists(SPELLINGS | st.sampled_from(PARTS) | st.just(" "), min_size=2, max_size=8).map("".join))
def test_on_the_spellings_of_the_grammar(text):
    for end in range(len(text) + 1):
        for position in range(end):
            takes_the_short_cut(text, position, end)


def test_words_in_plain_prose_take_it():
    text = "the farmer sells nine eggs, which gives us 18 dollars"
    starts = [at for at in range(len(text)) if not at or text[at - 1] == " "]
    left = [text[at:].split()[0] for at in starts if not takes_the_short_cut(text, at, len(text))]
    assert left == ["gives"]

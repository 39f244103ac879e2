"""Passing over plain prose must never hide a claim."""

from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from quus.grammar.math.derivation import read


def one_of(phrases):
    return st.sampled_from(phrases.split("|"))


AMOUNTS = st.sampled_from(["7", "12", "$5", "25%", "2.5", "six", "forty", "half", "a third", "twice", "x"])
LINKS = one_of(
    "plus|minus|times|divided by|multiplied by|added to|take away|of|percent of|out of|over|more than|less than|and|to"
    "|by|from|hours|apples at|bags of|shared among|to the power of|squared|mod|x"
)
RESULTS = one_of(
    "is|are|equals|is equal to|is not|is about|makes|gives|gives us|giving|leaves|leaves us with|comes to|to get|yields"
    "|would be|results in|totals|adds up to|, which is|, we get|is less than|does not equal"
)
LEADS = st.sampled_from(["So", "Then we see that", "Add", "We subtract", "Multiplying", "The sum of", "The mean of"])


def claims(text):
    return [(each.start, each.end, each.relations) for each in read(text).statements if each.relations]


@settings(max_examples=600)
@given(LEADS, AMOUNTS, LINKS, AMOUNTS, st.sampled_from(["", " minutes"]), RESULTS, AMOUNTS)
def test_a_sentence_makes_the_same_claims_skimmed_or_not(lead, first, link, second, unit, result, last):
    text = f"Here is the work. {lead} {first} {link} {second}{unit} {result} {last}. That is all.".replace(" ,", ",")
    with patch("quus.grammar.tokens.lexer.end_of_plain_prose", lambda text, start, end: start):
        in_full = claims(text)
    assert claims(text) == in_full

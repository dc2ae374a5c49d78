import random
import re
import string
import unicodedata
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PARTS = ["dog", "sees", "(the cat)", '"it"', "<a>a ball</a>", "[a page](b)", "7", "#NAME#", "5 µg"]


@pytest.mark.parametrize(
    ("line", "written", "text"),
    [
        ("The dog sees %(a)s", "A \x01 %s <b>dog</b> {x}", "A %(a)s dog"),
        ("The dog sees %(a)s", "A {\x01} dog", "A %(a)s dog"),
        ("The dog sees %(a)s", "A {\x01 dog %", "A %(a)s dog"),
        ("The dog sees #A#", "A \x01# dog #NAME# www.a.org", "A #A# dog"),
        ("The dog sees.", 'A "dog) sees.', "A dog sees."),
        ("The dog sees a ball::", "A dog sees.", "A dog sees::"),
        ("The dog sees a ball ::", "A dog sees：", "A dog sees ::"),
        ("The dog (a cat) sees.", "„A dog“（a cat）sees.", "„A dog“（a cat）sees."),
        ("The dog (a cat) sees.", "A dog (a cat sees.", "A dog (a cat) sees."),
        ("The dog (7, black cat) sees.", "The dog, \x01 cat, sees.", "The dog, (7 cat), sees."),
        ("The dog (<b>7 cats</b>) sees.", "\x01 cats sees a dog", "(<b>7 cats</b>) sees a dog"),
        ("The dog <b>(7 cats)</b> sees.", "\x01 cats sees a dog", "<b>(7 cats)</b> sees a dog"),
        ("The dog sees “it” too.", "A dog sees it too.", "A dog sees “it” too."),
        ('The dog sees "it".', "A dog sees 'it'.", "A dog sees 'it'."),
        ('The dog sees "it".', "A dog sees 「it」.", "A dog sees 「it」."),
        ("The [dog] (a) sees [it](b).", "The dog a sees it.", "The [dog] (a) sees [it](b)."),
    ],
)
def test_what_can_be_repaired_is(says, line, written, text):
    result = says(written, line)
    assert result.text == text
    assert "mismatch" not in result.warnings


@pytest.mark.parametrize(
    ("line", "written", "text"),
    [
        ("The dog sees two cats.", "A dog sees 3 cats.", "A dog sees 3 cats."),
        ("The 100 dog", "A \x01%ig dog", "A 100%ig dog"),
        ("The dog (a cat) sees (it).", "A dog (a cat) sees (it.", "A dog (a cat) sees it."),
        ("The dog(s) sees.", "A dog sees.", "A dog sees."),
        ('"The dog sees.', "A dog sees.", "A dog sees."),
        ("The dog sees '%s' too.", "A dog sees '\x01 too.", "A dog sees '%s too."),
        ("I see [a dog](a) and [a cat](b).", "dog.", "[dog](a)[.](b)"),
    ],
)
def test_any_other_difference_is_flagged(says, line, written, text):
    result = says(written, line)
    assert result.text == text
    assert "mismatch" in result.warnings


def test_a_link_keeps_a_word(says):
    assert says("A dog sees .", "A dog sees the [ball](a)").text == "[A dog sees](a) ."


def test_a_sign_that_the_corpus_adds_is_no_difference(stand_in, tokenizer):
    written = tokenizer.encode("A dog h+k 5 `a.")
    [[result]] = stand_in(lambda _: written, copying={"added_signs": "+`0"}).search(
        ["The dog sees."]
    )
    assert (result.text, result.warnings) == ("A dog h+k 5 `a.", [])


def test_evaluate_counts_a_mismatch_as_a_lost_span(stand_in, tokenizer):
    translator = stand_in(lambda _: tokenizer.encode("A dog \x01 € sees."))
    assert translator.evaluate(["The dog sees 7."], ["Ja."]).spans == {"total": 2, "survived": 1}


def what_is_not_language(text):
    signs = (x for x in text if unicodedata.category(x)[0] in "SN" or x in "#%*@\\_{}()[]")
    return Counter(signs), text.count('"') % 2, re.findall(r"(?:<a>|\[)\W*(?:</a>|\])", text)


@given(st.lists(st.sampled_from(PARTS), max_size=5), st.integers(0, 10**6))
@settings(max_examples=300)
def test_whatever_the_model_writes_a_difference_is_repaired_or_flagged(
    stand_in, tokenizer, parts, seed
):
    chance, line = random.Random(seed), f"The dog {' '.join(parts)}."
    junk = [*string.punctuation, *"\x01\x02\x037€²🐶", "%s", "</a>", "#NAME#"]

    def answer(ids):
        """It changes a few pieces, so that many results come close to having no difference."""
        for _ in range(chance.randrange(4)):
            start = chance.randrange(len(ids) + 1)
            ids[start : start + chance.randrange(3)] = tokenizer.encode(chance.choice(junk))
        return ids

    [[result]] = stand_in(answer).search([line])
    is_same = what_is_not_language(result.text) == what_is_not_language(line)
    assert is_same or "mismatch" in result.warnings

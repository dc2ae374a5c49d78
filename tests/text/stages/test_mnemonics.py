import pytest

from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.segment import Pair


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("&The dog", "The dog"),
        ("The d&og", "The dog"),
        ("_The dog", "The dog"),
        ("The dog & a cat", "The dog # a cat"),
    ],
)
def test_the_model_does_not_see_an_access_key(seen, line, read):
    assert seen(line) == read


@pytest.mark.parametrize(
    ("written", "line", "text"),
    [
        ("A dog", "The d&og", "A d&og"),
        ("A cat", "The d&og", "&A cat"),
        ("\x01 cat", "The &dog %d", "%d &cat"),
        ("犬…", "The d&og", "犬(&O)…"),
    ],
)
def test_the_translation_has_one_access_key(says, written, line, text):
    assert says(written, line).text == text


def test_training_sees_none_on_either_side(stand_in):
    assert prepare_pair(stand_in().pipeline, Pair("The &dog", "Der H&und")) == (
        "The dog",
        "Der Hund",
    )

import pytest

from seq2rnn.inference.near_matches.aligning import WordAlignment, words_of
from seq2rnn.inference.near_matches.guides import Guide
from seq2rnn.inference.near_matches.misleading import may_be_misled
from seq2rnn.inference.near_matches.voting import NearMatch

ENTRY = "The dog sees the horse.", "Das hund sieht das pferd."
TWO = "The dog sees not the horse. The child paints.", "Das hund sieht nicht das pferd. Es malt."


@pytest.mark.parametrize(
    ("entry", "source", "translation", "is_misled"),
    [
        (ENTRY, "The child sees the horse.", "Das kind sieht das pferd.", False),
        (ENTRY, "The child sees the horse.", "Das hund sieht das pferd.", True),
        (ENTRY, "The child sees the horse.", "Das frau sieht das pferd.", True),
        (ENTRY, "The child sees not the horse.", "Das kind sieht nicht das pferd.", False),
        (ENTRY, "The child sees not the horse.", "Das kind sieht das pferd.", True),
        (ENTRY, "The horse sees the dog.", "Das pferd sieht das hund.", False),
        (ENTRY, "The horse finds the dog.", "Das hund findet das pferd.", True),
        (ENTRY, "The dog sees.", "Das hund sieht das pferd gut.", True),
        (TWO, "The dog sees not the horse.", "Das hund sieht nicht das pferd.", False),
        (TWO, "The dog sees the horse.", "Das hund sieht nicht das pferd.", True),
        (("Click + now", "Auf Plus klicken"), "Click - now", "Auf Plus klicken", True),
        (("The dog sees?", "Sieht das hund?"), "The dog sees.", "Sieht das hund.", True),
    ],
)
def test_a_translation_must_differ_from_its_match_as_its_source_does(
    careless, entry, source, translation, is_misled
):
    guide = Guide(*map(words_of, entry), (), None, WordAlignment(None, None), None, [])
    matches = [NearMatch(guide, 0.8, None)]
    assert may_be_misled(source, translation, matches, careless().check) == is_misled

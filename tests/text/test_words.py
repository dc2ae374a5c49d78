import pytest

from seq2rnn.text.words import ends_with_word


@pytest.mark.parametrize("text", ["Hund", "MP3", "猫", "नहीं", "ọjọ́", "ไม่", "അവന്\u200d"])
def test_a_word_may_end_with_an_accent_or_a_vowel_sign(text):
    assert ends_with_word(text)
    assert ends_with_word(f"{text}.", len(text))


@pytest.mark.parametrize("text", ["", "Hund.", "Hund ", "नहीं।", "猫。", "Hund ❤\ufe0f"])
def test_a_mark_a_space_or_an_emoji_is_no_end_of_a_word(text):
    assert not ends_with_word(text)

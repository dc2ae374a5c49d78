import unicodedata

from seq2rnn.text.cleaning import normalise


def test_a_long_text_is_composed_as_a_short_one_is():
    text = unicodedata.normalize("NFD", "Ọ̀rọ̀ tiếng Việt 한국어. ") * 100
    assert normalise(text) == unicodedata.normalize("NFC", text) != text


def test_an_absurd_run_of_marks_is_sorted_in_parts_and_none_is_lost():
    below, above = "\u0316", "\u0315"
    assert normalise("a" + (above + below) * 600) == "a" + (below * 15 + above * 15) * 40

import pytest


@pytest.mark.parametrize(
    "name", ["Jo", "Zorblat Black", "Mr. Black", "Dr. Zorblat", "O'Zorblat", "J. Zorblat"]
)
@pytest.mark.parametrize("sentence", ["{} sees the red ball.", "The dog sees {}."])
def test_a_name_is_one_span(seen, sentence, name):
    assert seen(sentence.format(name)) == sentence.format("#")


def test_a_word_with_an_unusual_capital_is_a_name_only_if_the_corpus_copies_such_words(
    seen, stand_in
):
    line = "The dog follows Black and two cats."
    assert seen(line) == "The dog follows black and two cats."
    recorded = stand_in().profile.source_text.model_copy(update={"name_kinds": ["unknown", "word"]})
    assert seen(line, {"source_text": recorded}) == "The dog follows # and two cats."

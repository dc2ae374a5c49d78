import pytest

from seq2rnn.corpus.examples.profiling import describe_sources
from seq2rnn.text.lexicon import Lexicon
from seq2rnn.text.patterns import KINDS
from seq2rnn.text.segment import Pair
from seq2rnn.text.stages.names import find_names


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


@pytest.mark.parametrize(("known", "unknown"), [("ᎠᎴ ᎯᎠ", "ᏚᏓᏂᏴᎲ"), ("και το", "Ζορμπάς")])
def test_a_word_is_no_name_in_a_script_that_the_targets_lack(tokenizer, known, unknown):
    """The corpus copies its names, but all of those are in the targets' script."""
    names = [f"Zor{a}{b}" for a in "aeiou" for b in "bcdfghklmn"]
    pairs = [Pair(f"{known} {name} {known}.", f"The dog {name} sees it.") for name in names]
    lexicon = Lexicon(describe_sources(pairs, list(KINDS), tokenizer, "und"), tokenizer)
    text = f"{known} Michael {known} {unknown}."
    assert [text[start:end] for start, end in find_names(text, lexicon)] == ["Michael"]

import pytest

from seq2rnn.inference import shortlists


@pytest.fixture
def lists(careless, monkeypatch):
    """Whether a source's shortlist has a word. No word is in it just for being common."""
    monkeypatch.setattr(shortlists, "COMMON_ENTRIES", 0)
    monkeypatch.setattr(shortlists, "SHORT_PIECES", 0)
    shortlister = shortlists.Shortlister(careless().check.table)
    encode = shortlister.tokenizer.encode
    return lambda word, source, other="": (
        set(encode(word)) <= set(shortlister.shortlist(source, encode(other)))
    )


def test_a_shortlist_has_the_translations_of_the_sources_words_in_each_case(lists):
    assert lists("pferd Pferd müde", "The tired horse")
    assert not lists("hund", "The tired horse")


def test_a_shortlist_has_the_pieces_that_are_asked_for(lists):
    assert lists("hund", "The tired horse", other="hund")

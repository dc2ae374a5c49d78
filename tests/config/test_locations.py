import pytest

from seq2rnn.config.locations import is_corpus_name, is_url

URLS = ["https://example.org/pairs.tsv", "HTTP://localhost:8000/a.zip/b.txt"]
NAMES = ["toy:train", "multi30k:test_2016_flickr", "ud-ewt:dev"]
PATHS = [
    "pairs.tsv",
    "corpus.zip/member.txt",
    "./toy:train",
    "export:2024.tsv",
    r"C:\data\pairs.tsv",
    "C://data/pairs.tsv",
    "C:pairs",
    "",
]


@pytest.mark.parametrize("location", URLS + NAMES + PATHS)
def test_a_location_is_of_one_kind(location):
    assert is_url(location) == (location in URLS)
    assert is_corpus_name(location) == (location in NAMES)

import json

import pytest

from seq2rnn.errors import UserError
from seq2rnn.files import compression
from seq2rnn.text.cleaning import clean

PAIRS = [("A door", "Eine Tür"), ("7", "sieben")]


@pytest.mark.parametrize(
    "items",
    [
        [{"de": "Eine Tür", "en": "A door", "tags": ["x"]}, {"en": 7, "de": "sieben"}],
        [{"translation": {"en": en, "de": de}} for en, de in PAIRS],
        PAIRS,
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_array_holds_objects_or_pairs(read, items, encoding):
    assert read("a.json", json.dumps(items, indent=1).encode(encoding)) == PAIRS


def test_half_a_surrogate_pair_becomes_a_space(read):
    pairs = [("b\ud83däx", "\ude00 😀 \\ud83d")] * 5000
    found = {tuple(map(clean, pair)) for pair in read("a.json", json.dumps(pairs))}
    assert found == {("b äx", "😀 \\ud83d")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"en": "a", "de": "b"}, {"en": "c', "item 2: the JSON is damaged or cut off"),
        ('[["a", "b"] ["c", "d"]]', "item 2: .*Expecting a comma"),
        ('[["a", "b"],]', "item 2: the JSON is damaged"),
        ('[["a", "b"]', "item 2: the JSON is damaged"),
        ('[["a", "b"]] [["c", "d"]]', "item 2: the JSON is damaged"),
        ('["a"]', "item 1 is not an object"),
        ('[{"en": "' + "a" * 5_000_000 + '"}]', "item 1 is over the limit"),
        ("[" + '{"a":' * 5000 + "1" + "}" * 5000 + "]", "item 1"),
    ],
    ids=["cut", "no comma", "last comma", "open", "two arrays", "text", "long", "deep"],
)
def test_a_bad_item_is_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read("a.json", content)


@pytest.mark.parametrize("number", ["NaN", "1e" + "9" * 22, "9" * 5000], ids=["NaN", "e", "long"])
def test_any_number_that_python_writes_may_stand_in_another_field(read, number):
    assert read("a.json", f'[{{"en": "a", "de": "b", "id": {number}}}]') == [("a", "b")]


@pytest.mark.parametrize("size", [3, 4, 5, 7])
@pytest.mark.parametrize("pairs", [[], [*PAIRS, ('"], [', "\\")]])
def test_a_chunk_may_end_anywhere(read, monkeypatch, size, pairs):
    monkeypatch.setattr(compression, "CHUNK_BYTES", size)
    assert read("a.json", json.dumps(pairs, indent=2) + "\n") == pairs

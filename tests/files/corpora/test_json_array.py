import json

import pytest

from seq2rnn.errors import UserError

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
    assert set(read("a.json", json.dumps(pairs))) == {("b äx", "  😀 \\ud83d")}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"en": "a", "de": "b"}, {"en": "c', "item 2: the JSON is damaged or cut off"),
        ('["a"]', "item 1 is not an object"),
        ('[{"en": "' + "a" * 5_000_000 + '"}]', "item 1 is over the limit"),
        ("[" + '{"a":' * 5000 + "1" + "}" * 5000 + "]", "item 1"),
    ],
    ids=["cut", "text", "long", "deep"],
)
def test_a_bad_item_is_named(read, content, message):
    with pytest.raises(UserError, match=message):
        read("a.json", content)


@pytest.mark.parametrize("end", ["}]", ', "x": 1}]'])
def test_an_absurd_number_is_refused(read, end):
    with pytest.raises(UserError, match="limit of 4,000 digits"):
        read("a.json", '[{"en": "a", "de": "b", "id": ' + "9" * 5000 + end)

from itertools import compress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seq2rnn.corpus.reading import carving
from seq2rnn.corpus.reading.carving import source_key
from seq2rnn.errors import UserError
from seq2rnn.text.segment import Pair

BOTH = ["dev", "test"]


def carve(pairs, held_out):
    chosen = carving.carve(pairs, held_out)
    splits = {"train": sum(chosen.values()) == 0, **chosen}
    return {name: list(compress(pairs, rows)) for name, rows in splits.items()}


def numbered(count):
    return [Pair(f"Sentence {n}.", f"Satz {n}.") for n in range(count)]


@pytest.mark.parametrize(("count", "held_out"), [(3, 1), (20, 1), (1000, 50), (25_000, 1000)])
def test_held_out_splits_are_a_small_share_up_to_a_cap(count, held_out):
    sizes = [len(pairs) for pairs in carve(numbered(count), BOTH).values()]
    assert sizes == [count - 2 * held_out, held_out, held_out]


@given(st.lists(st.integers(1, 5), min_size=3, max_size=80))
def test_a_source_stays_in_one_split_however_it_is_written(repeats):
    spellings = ["Room {}.", "room {}", "ROOM, {}!", "“Room {}”", "Room {}."]
    pairs = [
        Pair(spellings[copy].format(n), f"{n} {copy}")
        for copy in range(5)
        for n, count in enumerate(repeats)
        if copy < count
    ]
    splits = carve(pairs, BOTH).values()
    rooms = [{pair.target.split()[0] for pair in split} for split in splits]
    assert all(rooms)
    assert sum(map(len, rooms)) == len(repeats)
    assert sum(map(len, splits)) == len(pairs)
    assert all(split == sorted(split, key=pairs.index) for split in splits)


def test_a_very_common_source_stays_in_train():
    for n in range(20):
        common = [Pair(f"Sentence {n}.", f"Fassung {copy}") for copy in range(50)]
        assert set(common) <= set(carve(numbered(20) + common, BOTH)["train"])


def test_the_choice_survives_reordering_and_a_few_more_lines():
    dev = set(carve(numbered(1000), BOTH)["dev"])
    assert set(carve(numbered(1000)[::-1], BOTH)["dev"]) == dev
    assert len(dev & set(carve(numbered(1010), BOTH)["dev"])) >= 45


def test_other_scripts_are_told_apart_by_their_letters():
    assert source_key(Pair("你好！", "")) == source_key(Pair("你好。", ""))
    assert source_key(Pair("你好。", "")) != source_key(Pair("再见。", ""))


def test_too_few_sources_are_an_error():
    with pytest.raises(UserError, match=r"too few different sources \(2\).*`data\.dev`"):
        carve([*numbered(2), Pair("sentence 1", "Satz eins")], BOTH)


@given(st.text())
def test_a_key_depends_only_on_letters_and_digits(text):
    letters = "".join(filter(str.isalnum, text.casefold()))
    assert carving.text_key(f"“{text}” _!") == carving.text_key(letters)
    assert carving.text_key(f"{text}é") != carving.text_key(letters)

from itertools import compress

import pytest

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.reading.filtering import Reason, filter_pairs
from seq2rnn.text.segment import Pair

SOUND = [Pair(f"This is sentence {n}.", f"Das ist Satz {n}.") for n in range(9)]


def run(pairs, **settings):
    data = DataConfig(source_language="en", target_language="de", train="unused", **settings)
    filtered = filter_pairs(((pair, 1) for pair in pairs), data)
    return list(compress(filtered.pairs, filtered.kept)), filtered.drops


@pytest.mark.parametrize(
    ("pair", "reason"),
    [
        (Pair("", "Leer."), Reason.BLANK),
        (Pair("Empty.", ""), Reason.BLANK),
        (Pair("a" * 900, "b" * 1001), Reason.TOO_LONG),
        (Pair("Yes.", "Ja, " * 20), Reason.RATIO),
        (Pair("Yes, " * 20, "Ja."), Reason.RATIO),
        (SOUND[0], Reason.REPEAT),
    ],
)
def test_a_bad_pair_is_dropped_whole_and_counted(pair, reason):
    kept, drops = run([*SOUND[:4], pair, *SOUND[4:]])
    assert kept == SOUND
    assert (drops.counts, drops.examples) == ({reason: 1}, {reason: pair})


@pytest.mark.parametrize(
    "pair",
    [
        Pair("Go.", "Machen Sie sich auf!"),
        Pair("a" * 1000, "b" * 1000),
        Pair(SOUND[0].source, "Dies ist Satz 0."),
    ],
)
def test_an_unusual_pair_is_kept(pair):
    assert run([*SOUND, pair])[0] == [*SOUND, pair]


@pytest.mark.parametrize("order", [1, -1])
def test_the_ratio_is_the_corpuss_own(order):
    def pair(letters, characters):
        return Pair(*("a" * letters, "字" * characters)[::order])

    usual = [pair(4 * n, n) for n in range(1, 60)]
    kept, drops = run([*usual, pair(80, 80)])
    assert kept == usual
    assert drops.counts == {Reason.RATIO: 1}


def test_the_settings_move_the_bounds():
    wordy = Pair("Yes.", "Ja, " * 20)
    assert wordy in run([*SOUND, wordy], max_length_ratio=10)[0]
    assert run([*SOUND, wordy], max_characters=50)[1].counts == {Reason.TOO_LONG: 1}

import random

import pytest

from seq2rnn.corpus.checks.pairs import check_corpus
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.reading.filtering import Drops, Reason
from seq2rnn.corpus.reading.parts import PartCount
from seq2rnn.tasks.registry import TASKS
from seq2rnn.text.segment import Pair

LENGTHS = random.Random(0).choices(range(10, 100), k=1000)
SOURCES = ["s" * length for length in LENGTHS]
TARGETS = ["t" * (length + index % 20) for index, length in enumerate(LENGTHS)]


def pairs(sources=SOURCES, targets=TARGETS):
    return list(map(Pair, sources, targets))


def check(train, dev=(), dropped=0, reason=Reason.BLANK):
    drops = Drops()
    drops.counts[reason] = dropped
    part = PartCount("train", "pairs.tsv", 1, len(train) + dropped)
    return check_corpus(
        Corpus(
            train,
            list(dev),
            [],
            [1] * len(train),
            [part],
            drops,
            [],
            TASKS["translate"].corpus_kind,
        )
    )


def test_a_sound_corpus_raises_none():
    assert not check(pairs(), dev=[*pairs(), Pair("", "")], dropped=50)


def test_dropping_much_is_pointed_out():
    [warning] = check(pairs(), dropped=1000)
    assert warning.startswith("50% of the training pairs were dropped")


def test_repeats_are_no_loss():
    assert not check(pairs(), dropped=1000, reason=Reason.REPEAT)


def test_one_file_given_twice_is_pointed_out():
    [warning] = check(pairs(SOURCES, SOURCES))
    assert "identical in 100% of the train pairs" in warning


def test_a_lost_line_is_found_near_where_it_was_lost():
    [warning] = check(pairs(SOURCES, TARGETS[:610] + TARGETS[611:]))
    assert "train look misaligned: the lengths of its pairs 601 to 800" in warning


def test_a_given_dev_set_is_checked_too():
    [warning] = check(pairs(), dev=pairs(SOURCES, TARGETS[::-1]))
    assert "dev look misaligned" in warning


@pytest.mark.parametrize(
    "train",
    [
        pairs(SOURCES[:20], TARGETS[20:]),
        pairs(["s" * 30] * 1000, TARGETS),
        pairs([text[::8] for text in SOURCES], [text[::8] for text in TARGETS[::-1]]),
    ],
    ids=["few pairs", "one length", "single words"],
)
def test_lengths_that_tell_nothing_are_not_judged(train):
    assert not check(train)

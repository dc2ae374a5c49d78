import pytest

from seq2rnn.corpus.pair_file import estimate_sum
from seq2rnn.text.segment import Pair


def test_a_sum_is_exact_for_a_small_corpus_and_close_for_a_large_one():
    pairs = [Pair("a" * (n % 7), "") for n in range(210_007)]
    assert estimate_sum([], len) == 0
    assert estimate_sum(pairs[:700], lambda pair: len(pair.source)) == 2100
    assert estimate_sum(pairs, lambda pair: len(pair.source)) == pytest.approx(630_021, abs=10)

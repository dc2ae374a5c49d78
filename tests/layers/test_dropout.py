import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers.dropout import NO_DROPOUT, Dropout

ONES = tf.ones([301, 99])


def dropout(*seed):
    return Dropout(tf.constant(seed, tf.int64))


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropped = dropout(1, 1)(ONES, 0.25).numpy()
    assert (dropped == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)


def test_masks_follow_from_the_seed_and_differ_from_call_to_call():
    first, second = dropout(1, 1), dropout(1, 1)
    mask = first(ONES, 0.5)
    np.testing.assert_array_equal(mask, second(ONES, 0.5))
    for other in (first, dropout(1, 2), dropout(2, 1)):
        assert np.mean(mask == other(ONES, 0.5)) == pytest.approx(0.5, abs=0.02)


def test_word_dropout_takes_whole_vectors():
    dropped = dropout(1, 1)(ONES, 0.5, whole_vectors=True).numpy()
    assert set(dropped.mean(1)) == {0, 2}


def test_certainty_is_exact_and_no_seed_means_no_noise():
    shape = tf.shape(ONES)
    assert dropout(1, 1).bernoulli(shape, 1.0).numpy().all()
    assert not dropout(1, 1).bernoulli(shape, 0.0).numpy().any()
    assert NO_DROPOUT(ONES, 0.5) is ONES

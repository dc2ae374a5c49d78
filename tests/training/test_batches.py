import math
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.config.schema import TrainingConfig
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.layers.dropout import Dropout
from seq2rnn.training.padded_batches import PaddedBatches
from seq2rnn.training.window_batches import reset_some


def test_each_seed_and_epoch_has_an_order_of_its_own():
    side = Encoded([[7]] * 50, end_id=1)
    examples, training = Examples(side, side, np.ones(50)), TrainingConfig(batch_tokens=10)
    sections = SimpleNamespace(count=1, examples=lambda number: examples)
    plans = [PaddedBatches(sections, training, seed).plan(n) for seed in (1, 2) for n in (0, 1)]
    assert len({tuple(np.concatenate(plan)) for plan in plans}) == 4


def test_a_few_whole_states_are_reset_and_so_is_every_value_that_is_not_finite():
    states = tf.tile([[1, 1, math.nan, math.inf]], [12_800, 1])
    after = reset_some(states, Dropout(tf.constant([1, 1], tf.int64))).numpy()
    assert set(map(tuple, after)) == {(1, 1, 0, 0), (0, 0, 0, 0)}
    assert np.sum(after[:, 0] == 0) == pytest.approx(100, abs=30)

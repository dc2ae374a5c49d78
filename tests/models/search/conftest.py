import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.models.search.constraints import Constraints
from seq2rnn.models.search.step import SearchProblem


class Script:
    """Stands in for a model: random logits by sentence, step and the sum of the pieces so far."""

    END = 0

    def __init__(self, limits, vocab=4, seed=0, banned=(), required=(), counts=()):
        self.limits, self.vocab = limits, vocab
        shape = (len(limits), max(limits), vocab * max(limits), vocab)
        self.logits = np.random.default_rng(seed).normal(scale=2, size=shape).astype("float32")
        counts = tf.constant(counts or [[]] * len(limits), tf.int32)
        self.constraints = lambda: Constraints(
            self.END, np.isin(range(vocab), banned), counts, required
        )

    def step(self, previous, sentence, state):
        t, total = state[0], state[1] + previous
        return tf.gather_nd(self.logits, tf.stack([sentence, t, total], 1)), (t + 1, total)

    @property
    def problem(self):
        zeros = tf.zeros(len(self.limits), tf.int32)
        return SearchProblem(
            self.step, (zeros, zeros), tf.constant(self.limits), self.constraints()
        )

    def next_log_probabilities(self, sentence, ids):
        logits = self.logits[sentence, len(ids), sum(ids)]
        return logits - np.log(np.exp(logits).sum())

    def log_probability(self, sentence, ids):
        return sum(self.next_log_probabilities(sentence, ids[:t])[ids[t]] for t in range(len(ids)))


@pytest.fixture
def script():
    return Script

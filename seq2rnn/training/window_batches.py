"""Batches for truncated backpropagation through time over one running text.

The text is treated as a ring of pieces. Several streams start at evenly spaced points on it. At
every step each stream reads one more window, starting from the state after its last window.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.layers.dropout import Dropout
from seq2rnn.models.padded_batch import BATCH_SPEC

RESET_PROBABILITY = 1 / 128
"""How often a window starts from a zero state, so that the model also learns to start a text."""


class WindowBatches:
    """A row's number stands for a step and a stream: step × streams + stream."""

    plans_per_epoch = 1

    def __init__(self, text: Encoded, training: Hyperparameters, state_width: int) -> None:
        self.text, self.window = text, training.bptt_window or 1
        self.streams = max(training.batch_tokens // self.window, 1)
        self.states = tf.Variable(tf.zeros([self.streams, state_width]), trainable=False)
        self.signature = (tf.TensorSpec([None, state_width]), BATCH_SPEC.ids)
        self.carried = {f"carried/{self.streams}": self.states}

    def plan(self, number: int) -> Sequence[np.ndarray]:
        steps = math.ceil(len(self.text) / (self.streams * self.window))
        return _LazyPlan(range(number * steps, (number + 1) * steps), self.streams)

    def get(self, rows: np.ndarray) -> tuple[tf.Tensor, np.ndarray]:
        """The streams' states, and each one's last piece and next window, [batch, window + 1]."""
        step, stream = np.divmod(rows, self.streams)
        starts = stream * len(self.text) // self.streams + step * self.window
        return tf.gather(self.states, stream), self.text.windows(starts - 1, self.window + 1)

    def pieces(self, rows: np.ndarray) -> tuple[np.ndarray, None]:
        return self.get(rows)[1], None

    def store_carry(self, rows: np.ndarray, carry: tf.Tensor) -> None:
        self.states.scatter_update(tf.IndexedSlices(carry, rows % self.streams))


def reset_some(states: tf.Tensor, dropout: Dropout) -> tf.Tensor:
    """Sets a few streams' states to zero at random, and any value that is not finite."""
    reset = dropout.bernoulli(tf.shape(states[:, :1]), RESET_PROBABILITY)
    return tf.where(reset | ~tf.math.is_finite(states), 0.0, states)


class _LazyPlan(Sequence[np.ndarray]):
    """Makes each step's rows when they are asked for."""

    def __init__(self, steps: range, streams: int) -> None:
        self.steps, self.streams = steps, streams

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: Any) -> Any:
        return self.steps[index] * self.streams + np.arange(self.streams)

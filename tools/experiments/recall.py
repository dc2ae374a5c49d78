"""Read a string of random symbols, then name the one at a given place."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from experiments.descent import History, descend
from seq2rnn.layers import Recurrence
from seq2rnn.layers.linear import Linear
from seq2rnn.models.cells import CELLS
from seq2rnn.runs.report.flow import Probe, measure

SYMBOLS, HIDDEN, BATCH = 4, 32, 32


class Recall(keras.layers.Layer):
    """Names the symbol at `place`, from the last state alone.

    Args:
        gain: scales the first recurrent weights, which are orthogonal.
    """

    def __init__(
        self, cell: str, place: int, gain: float = 1, window: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.place = place
        self.recurrence = Recurrence(CELLS[cell](HIDDEN), bptt_window=window)
        self.recurrence.build((None, None, SYMBOLS))
        kernel = self.recurrence.cell.from_state.kernel
        kernel.assign(gain * kernel)
        self.answer = Linear(HIDDEN, SYMBOLS)

    def logits(self, symbols: tf.Tensor) -> tf.Tensor:
        projected = self.recurrence.cell.project(tf.one_hot(symbols, SYMBOLS))
        _, state = self.recurrence.run(projected, mask=None)
        return self.answer.call(state[0])

    def losses(self, symbols: tf.Tensor) -> tf.Tensor:
        right = symbols[:, self.place]
        return tf.nn.sparse_softmax_cross_entropy_with_logits(right, self.logits(symbols))

    def mean_loss(self, symbols: tf.Tensor) -> tf.Tensor:
        return tf.reduce_mean(self.losses(symbols))

    def learn(self, optimizer: keras.optimizers.Optimizer, lengths: list[int]) -> History:
        """A step on a fresh batch for each length."""
        random = np.random.default_rng(1)
        batches = ((random.integers(SYMBOLS, size=(BATCH, length)),) for length in lengths)
        return descend(self, optimizer, [tf.TensorSpec([BATCH, None], tf.int32)], batches)

    def accuracy(self, length: int) -> float:
        symbols = _unseen(1000, length)
        return 100 * float(np.mean(np.argmax(self.logits(symbols), 1) == symbols[:, self.place]))

    def gradient_flow(self, length: int) -> np.ndarray:
        """The gradient's norm at 1, 2, 3... steps back, beside that at 1."""
        symbols = _unseen(BATCH, length)
        sizes = measure(Probe(lambda: self.losses(symbols), np.full(BATCH, length - 1), -1))
        return sizes / sizes[0]


def _unseen(rows: int, length: int) -> np.ndarray:
    return np.random.default_rng(2).integers(SYMBOLS, size=(rows, length))

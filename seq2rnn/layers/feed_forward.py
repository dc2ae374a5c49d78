from typing import Any

import keras
import tensorflow as tf

from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation


class FeedForward(keras.layers.Layer):
    """normalise(x + W₂·relu(W₁·x + b₁) + b₂), on the last axis (Vaswani et al. 2017, section 3.3).

    It has no state, so it runs outside the loop over time, where products are cheapest.
    """

    def __init__(self, size: int, inner_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.up, self.down = Linear(size, inner_size), Linear(inner_size, size)
        self.normalise = Normalisation(size)
        self.built = True

    def call(self, x: tf.Tensor) -> tf.Tensor:
        return self.normalise.call(x + self.down.call(tf.nn.relu(self.up.call(x))))

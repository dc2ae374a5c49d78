from typing import Any

import keras
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.layers import Recurrence
from seq2rnn.layers.dropout import Dropout
from seq2rnn.layers.feed_forward import FeedForward
from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation
from seq2rnn.models.cells import make_cell

SHORTCUT = 0.3
"""The scale of the projected embedding, which is added to the first layer's states."""


class EncoderLayer(keras.layers.Layer):
    """normalise(forward states + backward states + the layer's input), then any feed-forward."""

    def __init__(
        self, architecture: Architecture, inputs: int, window: int | None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        learned = architecture.initial_state == "learned"
        self.directions = [
            Recurrence(make_cell(architecture, inputs), reverse, learned, bptt_window=window)
            for reverse in ((False, True) if architecture.bidirectional else (False,))
        ]
        for direction in self.directions:
            direction.build((None, None, inputs))
        hidden, inner = architecture.hidden_size, architecture.feed_forward_size
        self.normalise = Normalisation(hidden)
        self.feed_forward = FeedForward(hidden, inner) if inner else None
        self.built = True

    def project(self, x: tf.Tensor) -> list[tf.Tensor]:
        return [direction.cell.project(x) for direction in self.directions]

    def call(self, projected: list[tf.Tensor], residual: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
        runs = zip(self.directions, projected, strict=True)
        states = [direction.run(x, mask)[0] for direction, x in runs]
        x = self.normalise.call(tf.add_n([residual, *states]))
        return self.feed_forward.call(x) if self.feed_forward else x


class Encoder(keras.layers.Layer):
    """Turns embeddings [batch, time, embedding] into states [batch, time, hidden].

    Dropout on the last layer's states is left to the caller.
    """

    def __init__(self, architecture: Architecture, window: int | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout_rate = architecture.dropout
        self.shortcut = Linear(architecture.embedding_size, architecture.hidden_size, biased=False)
        upper_layers = architecture.encoder_layers - 1
        widths = [architecture.embedding_size] + [architecture.hidden_size] * upper_layers
        self.stack = [EncoderLayer(architecture, width, window) for width in widths]
        self.built = True

    def project(self, embedded: tf.Tensor) -> list[tf.Tensor]:
        """What can be computed from one piece alone: the shortcut and the first projections."""
        return [SHORTCUT * self.shortcut.call(embedded), *self.stack[0].project(embedded)]

    def call(self, projections: list[tf.Tensor], mask: tf.Tensor, dropout: Dropout) -> tf.Tensor:
        x, *projected = projections
        for depth, layer in enumerate(self.stack):
            if depth:
                x = dropout(x, self.dropout_rate)
            x = layer.call(layer.project(x) if depth else projected, x, mask)
        return x

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers import Recurrence
from seq2rnn.layers.dropout import Noise
from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation
from seq2rnn.models.cells import make_cell

SHORTCUT = 0.3
"""The weight of the embedding beside the first layer's states."""


class EncoderLayer(keras.layers.Layer):
    """normalise(forward states + backward states + the layer's input)."""

    def __init__(self, config: ModelConfig, inputs: int, window: int | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        learned = config.initial_state == "learned"
        self.directions = [
            Recurrence(make_cell(config, inputs), reverse, learned, bptt_window=window)
            for reverse in ((False, True) if config.bidirectional else (False,))
        ]
        for direction in self.directions:
            direction.build((None, None, inputs))
        self.normalise = Normalisation(config.hidden_size)

    def project(self, x: tf.Tensor) -> list[tf.Tensor]:
        return [way.cell.project(x) for way in self.directions]

    def call(self, projected: list[tf.Tensor], residual: tf.Tensor, real: tf.Tensor) -> tf.Tensor:
        states = [way.run(x, real)[0] for way, x in zip(self.directions, projected, strict=True)]
        return self.normalise.call(tf.add_n([residual, *states]))


class Encoder(keras.layers.Layer):
    """Turns embeddings [time, batch, embedding] into states [time, batch, hidden].

    Dropout on the last layer's states is left to whoever reads them.
    """

    def __init__(self, config: ModelConfig, window: int | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.dropout = config.dropout
        self.shortcut = Linear(config.embedding_size, config.hidden_size, biased=False)
        widths = [config.embedding_size] + [config.hidden_size] * (config.encoder_layers - 1)
        self.stack = [EncoderLayer(config, width, window) for width in widths]

    def project(self, embedded: tf.Tensor) -> list[tf.Tensor]:
        """All that depends on one piece alone: the shortcut, then the first cells' projections."""
        return [SHORTCUT * self.shortcut.call(embedded), *self.stack[0].project(embedded)]

    def call(self, projections: list[tf.Tensor], real: tf.Tensor, noise: Noise) -> tf.Tensor:
        x, *projected = projections
        for depth, layer in enumerate(self.stack):
            if depth:
                x = noise.drop(x, self.dropout)
            x = layer.call(layer.project(x) if depth else projected, x, real)
        return x

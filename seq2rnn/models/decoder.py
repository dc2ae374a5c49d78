from typing import Any, NamedTuple

import keras
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.attention import AdditiveAttention, Memory
from seq2rnn.layers.cell import State
from seq2rnn.layers.dropout import Noise
from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation
from seq2rnn.models.cells import make_cell

DecoderState = tuple[State, ...]
"""One cell state for each layer."""


class Seen(NamedTuple):
    """What one step of the decoder gives the readout, and where it looked."""

    features: tf.Tensor  # [batch, hidden], and the context beside it if there is attention
    weights: tf.Tensor  # [batch, source time], or [batch, 0] without attention


class Decoder(keras.layers.Layer):
    """A conditional recurrent decoder (Sennrich et al. 2017, section 2.1).

    The first layer takes two steps on one state: a cell reads the previous piece, attention looks
    at the source, and a second cell reads what it found. Further layers are residual. Without
    attention the decoder knows the source only through the state that it starts from.
    """

    def __init__(self, config: ModelConfig, has_source: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        embedding, hidden = config.embedding_size, config.hidden_size
        self.dropout = config.dropout
        self.piece_cell = make_cell(config, embedding)
        self.attention = None
        if has_source and config.attention == "additive":
            self.attention = AdditiveAttention(config.attention_size)
            self.attention.build((None, hidden), (None, None, hidden))
            self.context_cell = make_cell(config, hidden)
        self.upper_cells = [make_cell(config, hidden) for _ in range(config.decoder_layers - 1)]
        self.width = config.decoder_layers * self.piece_cell.state_parts * hidden  # of the state
        if has_source:
            self.bridge = Linear(hidden, self.width)
        self.lexical = config.lexical_shortcut and self.attention is not None
        features = 2 * hidden if self.attention else hidden
        self.readout = Linear(features + (2 if self.lexical else 1) * embedding, embedding)
        self.normalise = Normalisation(embedding)

    def start(self, encoded: tf.Tensor, real: tf.Tensor) -> tuple[DecoderState, Memory | None]:
        """The first state, from the mean of the encoder's states [batch, time, hidden]."""
        counted = tf.cast(real, encoded.dtype)[:, :, None]
        mean = tf.reduce_sum(encoded * counted, 1) / tf.reduce_sum(counted, 1)
        state = self.unpack(tf.tanh(self.bridge.call(mean)))
        return state, self.attention.remember(encoded, real) if self.attention else None

    def unpack(self, whole: tf.Tensor) -> DecoderState:
        """A state from all its parts side by side, [batch, width]."""
        layers = tf.split(whole, 1 + len(self.upper_cells), 1)
        return tuple(tuple(tf.split(layer, self.piece_cell.state_parts, 1)) for layer in layers)

    def recur(
        self, projected: tf.Tensor, state: DecoderState, memory: Memory | None
    ) -> tuple[Seen, DecoderState]:
        """One step, given `piece_cell`'s projection of the previous piece's embedding."""
        first = self.piece_cell.step(projected, state[0])
        contexts, weights = [], projected[:, :0]
        if self.attention and memory:
            context, weights = self.attention.attend(first[0], memory)
            first = self.context_cell.step(self.context_cell.project(context), first)
            contexts.append(context)

        output, stepped = first[0], [first]
        for cell, previous in zip(self.upper_cells, state[1:], strict=True):
            stepped.append(cell.step(cell.project(output), previous))
            output += stepped[-1][0]
        return Seen(tf.concat([output, *contexts], 1), weights), tuple(stepped)

    def read_out(
        self, seen: Seen, embedded: tf.Tensor, words: tf.Tensor | None, noise: Noise
    ) -> tf.Tensor:
        """The vector that is compared with every piece's embedding, for one step or for all.

        `words` [batch, source time, embedding] are the source's own embeddings. Read as attention
        weighs them, they are a shortcut from a word to its translation (Nguyen and Chiang 2018).
        """
        parts = [seen.features, embedded]
        if words is not None:
            parts.append(tf.einsum("...bs,bse->...be", seen.weights, words))
        joined = noise.drop(tf.concat(parts, -1), self.dropout)
        return self.normalise.call(self.readout.call(joined))

from typing import Any, NamedTuple

import keras
import tensorflow as tf

from seq2rnn.config.resolved import Architecture
from seq2rnn.layers.attention import AdditiveAttention, Memory, weighted_sum
from seq2rnn.layers.cell import State
from seq2rnn.layers.dropout import Dropout
from seq2rnn.layers.feed_forward import FeedForward
from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation
from seq2rnn.models.cells import make_cell

DecoderState = tuple[State, ...]
"""One cell state for each layer."""


class EncodedSource(NamedTuple):
    """What the decoder gets of the source. For a language model it is empty."""

    memory: Memory | None = None
    embeddings: tf.Tensor | None = None  # [batch, source time, embedding], for the lexical shortcut


class DecoderOutput(NamedTuple):
    """The result of one step, [batch, ...], or of all steps, [batch, time, ...]."""

    features: tf.Tensor  # the top layer's state, and beside it the context if there is attention
    attention: tf.Tensor  # a weight for each source piece; it is empty without attention


class Decoder(keras.layers.Layer):
    """A conditional recurrent decoder (Sennrich et al. 2017, section 2.1).

    The first layer updates its state twice in each time step: one cell reads the previous piece,
    attention computes a context from the source, and a second cell reads that context. Further
    layers are residual. Without attention, the decoder knows the source only through its initial
    state.
    """

    def __init__(self, architecture: Architecture, has_source: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        embedding, hidden = architecture.embedding_size, architecture.hidden_size
        layers = architecture.decoder_layers
        self.dropout_rate = architecture.dropout
        self.piece_cell = make_cell(architecture, embedding)
        self.attention = None
        if has_source and architecture.attention == "additive":
            self.attention = AdditiveAttention(architecture.attention_size)
            self.attention.build((None, hidden), (None, None, hidden))
            self.context_cell = make_cell(architecture, hidden)
        self.upper_cells = [make_cell(architecture, hidden) for _ in range(layers - 1)]
        self.state_width = layers * self.piece_cell.state_parts * hidden
        if has_source:
            self.bridge = Linear(hidden, self.state_width)
        self.lexical_shortcut = architecture.lexical_shortcut and self.attention is not None
        features = 2 * hidden if self.attention else hidden
        self.readout = Linear(features + (1 + self.lexical_shortcut) * embedding, embedding)
        self.normalise = Normalisation(embedding)
        inner = architecture.feed_forward_size
        self.feed_forward = FeedForward(embedding, inner) if inner else None
        self.built = True

    def initial_state(self, encoder_states: tf.Tensor, mask: tf.Tensor) -> DecoderState:
        """tanh(W·mean(the encoder's states [batch, time, hidden]) + b)."""
        counted = tf.cast(mask, encoder_states.dtype)
        mean = weighted_sum(counted, encoder_states) / tf.reduce_sum(counted, 1, keepdims=True)
        return self.split_state(tf.tanh(self.bridge.call(mean)))

    def split_state(self, joined: tf.Tensor) -> DecoderState:
        """Splits a concatenated state [batch, state_width] into the layers' states."""
        layers = tf.split(joined, 1 + len(self.upper_cells), 1)
        return tuple(tuple(tf.split(layer, self.piece_cell.state_parts, 1)) for layer in layers)

    def step(
        self, projected: tf.Tensor, state: DecoderState, memory: Memory | None
    ) -> tuple[DecoderOutput, DecoderState]:
        """One step, given `piece_cell`'s projection of the previous piece's embedding."""
        first = self.piece_cell.step(projected, state[0])
        contexts, weights = [], projected[:, :0]
        if self.attention and memory:
            context, weights = self.attention.attend(first[0], memory)
            first = self.context_cell.step(self.context_cell.project(context), first)
            contexts.append(context)

        output, next_state = first[0], [first]
        for cell, previous in zip(self.upper_cells, state[1:], strict=True):
            next_state.append(cell.step(cell.project(output), previous))
            output += next_state[-1][0]
        return DecoderOutput(tf.concat([output, *contexts], 1), weights), tuple(next_state)

    def read_out(
        self, output: DecoderOutput, embedded: tf.Tensor, source: EncodedSource, dropout: Dropout
    ) -> tf.Tensor:
        """The vector that is compared with every piece's embedding, for one step or for all.

        The source's own embeddings, weighted by attention, are a shortcut from a word to its
        translation (Nguyen and Chiang 2018).
        """
        parts = [output.features, embedded]
        if source.embeddings is not None:
            weigh = weighted_sum if embedded.shape.rank == 2 else tf.matmul
            parts.append(weigh(output.attention, source.embeddings))
        joined = dropout(tf.concat(parts, -1), self.dropout_rate)
        readout = self.normalise.call(self.readout.call(joined))
        return self.feed_forward.call(readout) if self.feed_forward else readout

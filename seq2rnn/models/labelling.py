"""The classifier and the tagger: one label for each span of pieces."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import ModelConfig
from seq2rnn.layers.attention import NEVER
from seq2rnn.layers.dropout import QUIET, Noise
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.linear import Linear
from seq2rnn.models.embedding import embed
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.padded_batch import Sentences


class LabellingModel(keras.layers.Layer):
    """softmax(W·max(the encoder's states over a span) + b), the maximum taken entry by entry.

    Args:
        opens: for each piece, whether a new span starts at it. For a tagger, those that start a
            word do. For a classifier none does, so that the whole text is one span.
    """

    def __init__(
        self,
        config: ModelConfig,
        opens: Sequence[bool],
        labels: int,
        window: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.settings, self.opens = config, np.array(opens, np.int32)
        self.embedding = Embedding(len(opens), config.embedding_size)
        self.encoder = Encoder(config, window)
        self.chooser = Linear(config.hidden_size, labels)
        self.built = True

    def log_probabilities(
        self, text: Sentences, noise: Noise = QUIET, spans: tf.Tensor | None = None
    ) -> tf.Tensor:
        """[batch, spans, labels], by default of all spans. Beyond a text's own, all is noise."""
        ids, real = tf.transpose(text.ids), tf.transpose(text.real)  # [time, batch]
        projections = embed(self.embedding, ids, self.settings, noise, self.encoder.project)
        states = self.encoder.call(projections, real, noise)

        opened = tf.cumsum(tf.gather(self.opens, ids))
        span = tf.where(real, opened - opened[:1], 0)
        batch, spans = tf.shape(ids)[1], tf.reduce_max(span) + 1 if spans is None else spans
        # What is not wanted goes to one more segment.
        segment = tf.where(real & (span < spans), spans * tf.range(batch) + span, batch * spans)
        peaks = tf.math.unsorted_segment_max(states, segment, batch * spans + 1)[:-1]
        peaks = tf.maximum(peaks, NEVER)  # An empty span has the least float.
        logits = self.chooser.call(noise.drop(peaks, self.settings.dropout))
        return tf.reshape(tf.nn.log_softmax(logits), [batch, spans, logits.shape[1]])

    def loss(
        self, text: Sentences, labels: Sentences, noise: Noise = QUIET, smoothing: float = 0
    ) -> tf.Tensor:
        """[batch, spans], zero at padding. Like any `Sentences`, each row of labels has an end."""
        right = labels.ids[:, :-1]
        guessed = self.log_probabilities(text, noise, spans=tf.shape(right)[1])
        wanted = (1 - smoothing) * tf.one_hot(right, guessed.shape[2]) + smoothing / guessed.shape[
            2
        ]
        return tf.where(labels.real[:, 1:], -tf.reduce_sum(wanted * guessed, 2), 0.0)

"""The classifier and the tagger: one label for each span of pieces."""

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.layers.attention import MASKED_LOGIT
from seq2rnn.layers.dropout import NO_DROPOUT, Dropout
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.linear import Linear
from seq2rnn.models.base import Model
from seq2rnn.models.embedding import embed
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.padded_batch import PaddedBatch


@keras.saving.register_keras_serializable("seq2rnn")
class LabellingModel(Model):
    """softmax(W·max(the encoder's states over a span) + b), the maximum taken entry by entry.

    A tagger's spans are the pieces of each word. A classifier's one span is the whole text.
    """

    def make_layers(self) -> None:
        architecture, vocabularies = self.architecture, self.vocabularies
        vocab, labels = vocabularies.source_size, vocabularies.target_size
        self.starts_span = np.isin(np.arange(vocab), vocabularies.span_starts).astype(np.int32)
        self.embedding = Embedding(vocab, architecture.embedding_size, name="embedding")
        self.encoder = Encoder(architecture, self.bptt_window, name="encoder")
        self.chooser = Linear(architecture.hidden_size, labels, name="output_layer")

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        """From ids [batch, time] to log-probabilities [batch, spans, labels].

        Each row of ids ends with its end of sentence, and is padded with it.
        """
        return self.log_probabilities(PaddedBatch.from_ids(ids, self.vocabularies.source_end_id))

    def log_probabilities(
        self, text: PaddedBatch, dropout: Dropout = NO_DROPOUT, spans: tf.Tensor | None = None
    ) -> tf.Tensor:
        """[batch, spans, labels], by default for all spans. Rows past a text's end mean nothing."""
        projected = embed(
            self.embedding, text.ids, self.architecture, dropout, self.encoder.project
        )
        states = self.encoder.call(projected, text.mask, dropout)  # [batch, time, hidden]
        pooled = self._max_pool(states, text, spans)  # [batch, spans, hidden]
        return tf.nn.log_softmax(self.chooser.call(dropout(pooled, self.architecture.dropout)))

    def score(
        self,
        text: PaddedBatch,
        labels: PaddedBatch,
        dropout: Dropout = NO_DROPOUT,
        smoothing: float = 0,
    ) -> tf.Tensor:
        """The loss [batch, spans], zero at padding. The end of a row of labels is not scored."""
        truth, count = labels.ids[:, :-1], self.vocabularies.target_size
        predicted = self.log_probabilities(text, dropout, spans=tf.shape(truth)[1])
        smoothed = (1 - smoothing) * tf.one_hot(truth, count) + smoothing / count
        return tf.where(labels.mask[:, 1:], -tf.reduce_sum(smoothed * predicted, 2), 0.0)

    def _max_pool(self, states: tf.Tensor, text: PaddedBatch, spans: tf.Tensor | None) -> tf.Tensor:
        started = tf.cumsum(tf.gather(self.starts_span, text.ids), 1)
        span = tf.where(text.mask, started - started[:, :1], 0)  # [batch, time]
        batch, spans = tf.shape(span)[0], tf.reduce_max(span) + 1 if spans is None else spans
        # Padding, and spans that are not asked for, go to one extra segment, which is dropped.
        wanted, first = text.mask & (span < spans), spans * tf.range(batch)[:, None]
        segment = tf.where(wanted, first + span, batch * spans)
        pooled = tf.math.unsorted_segment_max(states, segment, batch * spans + 1)[:-1]
        pooled = tf.maximum(pooled, MASKED_LOGIT)  # An empty span's maximum is the lowest float.
        return tf.reshape(pooled, [batch, spans, self.architecture.hidden_size])

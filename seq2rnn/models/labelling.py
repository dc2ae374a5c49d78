"""The classifier and the tagger: one label for each span of pieces."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.layers.attention import MASKED_LOGIT
from seq2rnn.layers.dropout import NO_DROPOUT, Dropout, dropout_for
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.linear import Linear
from seq2rnn.models.base import Model
from seq2rnn.models.embedding import embed
from seq2rnn.models.encoder import Encoder
from seq2rnn.models.keras_model import masked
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

    def call(self, ids: tf.Tensor, training: bool = False) -> tf.Tensor:
        """From ids [batch, time] to log-probabilities [batch, spans, labels].

        Each row of ids ends with its end of sentence, and is padded with it.
        """
        text = PaddedBatch.from_ids(ids, self.vocabularies.source_end_id)
        predicted = self.log_probabilities(text, dropout_for(training))
        without_end = text._replace(length=text.length - 1)  # To a tagger, the end is a span too.
        spans = tf.reduce_max(self._span_numbers(without_end), 1) + 1
        return masked(predicted, tf.sequence_mask(spans, tf.shape(predicted)[1]))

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

    def compute_loss(
        self,
        x: Any = None,
        y: Any = None,
        y_pred: Any = None,
        sample_weight: Any = None,
        training: bool = True,
    ) -> tf.Tensor:
        y, sample_weight = _by_span(y, y_pred), _by_span(sample_weight, y_pred)
        return super().compute_loss(x, y, y_pred, sample_weight, training)

    def compute_metrics(self, x: Any, y: Any, y_pred: Any, sample_weight: Any = None) -> dict:
        y, sample_weight = _by_span(y, y_pred), _by_span(sample_weight, y_pred)
        return super().compute_metrics(x, y, y_pred, sample_weight)

    def _span_numbers(self, text: PaddedBatch) -> tf.Tensor:
        """[batch, time]: the span that each piece is in, and 0 at padding."""
        started = tf.cumsum(tf.gather(self.starts_span, text.ids), 1)
        return tf.where(text.mask, started - started[:, :1], 0)

    def _max_pool(self, states: tf.Tensor, text: PaddedBatch, spans: tf.Tensor | None) -> tf.Tensor:
        span = self._span_numbers(text)
        batch, spans = tf.shape(span)[0], tf.reduce_max(span) + 1 if spans is None else spans
        # Padding, and spans that are not asked for, go to one extra segment, which is dropped.
        wanted, first = text.mask & (span < spans), spans * tf.range(batch)[:, None]
        segment = tf.where(wanted, first + span, batch * spans)
        pooled = tf.math.unsorted_segment_max(states, segment, batch * spans + 1)[:-1]
        pooled = tf.maximum(pooled, MASKED_LOGIT)  # An empty span's maximum is the lowest float.
        return tf.reshape(pooled, [batch, spans, self.architecture.hidden_size])


def _by_span(given: Any, predicted: tf.Tensor) -> Any:
    """Labels or weights for Keras's `fit`, as [batch, spans].

    A classifier's come as [batch]. A tagger's lack a column for the end of sentence, and may be
    padded beyond this batch's longest text.
    """
    if given is None:
        return None
    given = given[:, None] if len(given.shape) == 1 else given
    return tf.concat([given, given[:, -1:]], 1)[:, : tf.shape(predicted)[1]]

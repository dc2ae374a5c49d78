"""The embedding table, and the loss of an output layer whose weights are such a table."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.layers.operations import log_partition


class Embedding(keras.layers.Layer):
    """Looks ids up in a table.

    Entries start with a standard deviation of size^-½, which suits an output layer that shares the
    table. A look-up scales them by √size (Vaswani et al. 2017, section 3.4).
    """

    def __init__(self, vocab: int, size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        initializer = keras.initializers.RandomNormal(stddev=size**-0.5)
        self.table = self.add_weight((vocab, size), initializer, name="table")
        self.built = True

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.gather(self.table.value, ids) * self.table.shape[1] ** 0.5


def cross_entropy(
    x: tf.Tensor,
    table: tf.Tensor,
    bias: tf.Tensor,
    labels: tf.Tensor,
    smoothing: float = 0,
    weights: tf.Tensor | None = None,
) -> tf.Tensor:
    """The loss of softmax(x·tableᵀ + bias) for each row of x, against its smoothed label.

    With smoothing ε the loss is log Σ exp(logits) − (1 − ε)·logits[label] − ε·mean(logits).
    Logits are linear in the table, so only the first term needs a [rows, vocab] matrix.

    If the table is a sample of a larger one, `weights` says how many rows each of its rows stands
    for in the sum and in the mean (Jean et al. 2015).
    """
    weights = tf.ones_like(bias) if weights is None else weights
    shares = weights / tf.reduce_sum(weights)
    label_logit = tf.reduce_sum(x * tf.gather(table, labels), 1) + tf.gather(bias, labels)
    mean_logit = tf.reduce_sum(x * (shares[None] @ table), 1) + tf.reduce_sum(shares * bias)
    log_total = log_partition(x, table, bias + tf.math.log(weights))
    return log_total - (1 - smoothing) * label_logit - smoothing * mean_logit

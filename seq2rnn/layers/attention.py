from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import tensorflow as tf

from seq2rnn.layers.linear import Linear
from seq2rnn.layers.operations import Gradient, tanh_gradient, with_gradient

MASKED_LOGIT = -1e4
"""A logit that softmax turns to exactly zero. Unlike -inf it is safe to multiply and subtract."""


class Memory(NamedTuple):
    """What attention looks at, prepared once for all queries."""

    values: tf.Tensor  # [batch, time, hidden]
    keys: tf.Tensor  # [batch, time, units]
    padding: tf.Tensor  # [batch, time]: MASKED_LOGIT at padding, and 0 elsewhere


@keras.saving.register_keras_serializable("seq2rnn")
class AdditiveAttention(keras.layers.Layer):
    """Attention by a small network (Bahdanau et al. 2015, appendix A.1.2).

        weights = softmax(v·tanh(Wq·query + Wk·values + b))
        context = Σ weights ⊙ values

    Called on a query [batch, features] and values [batch, time, hidden], with an optional
    `values_mask` [batch, time], it returns the context [batch, hidden] and weights [batch, time].

    Args:
        units: the width at which the query and the values are compared.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, query_shape: Sequence[Any], values_shape: Sequence[Any]) -> None:
        inherited = {"dtype": self.dtype_policy, "trainable": self.trainable}
        self.from_query = Linear(query_shape[-1], self.units, biased=False, **inherited)
        self.from_values = Linear(values_shape[-1], self.units, **inherited)
        self.v = self.add_weight((self.units, 1), "glorot_uniform", name="v")

    def prepare_memory(self, values: tf.Tensor, mask: tf.Tensor) -> Memory:
        padding = MASKED_LOGIT * tf.cast(~tf.cast(mask, tf.bool), values.dtype)
        return Memory(values, self.from_values.call(values), padding)

    def attend(self, query: tf.Tensor, memory: Memory) -> tuple[tf.Tensor, tf.Tensor]:
        weights = attention_weights(
            self.from_query.call(query), memory.keys, self.v, memory.padding
        )
        return weighted_sum(weights, memory.values), weights

    def call(
        self, query: tf.Tensor, values: tf.Tensor, values_mask: tf.Tensor | None = None
    ) -> tuple[tf.Tensor, tf.Tensor]:
        if values_mask is None:
            values_mask = tf.ones(tf.shape(values)[:2], tf.bool)
        return self.attend(query, self.prepare_memory(values, values_mask))

    def compute_output_shape(
        self, query_shape: Sequence[Any], values_shape: Sequence[Any]
    ) -> tuple:
        batch, time, hidden = values_shape
        return (batch, hidden), (batch, time)

    def compute_mask(self, inputs: Any, mask: Any) -> None:
        """The context has no time axis, so no mask is passed on."""

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units}


@with_gradient
def attention_weights(
    query: tf.Tensor, keys: tf.Tensor, v: tf.Tensor, padding: tf.Tensor
) -> tuple[tf.Tensor, Gradient]:
    """softmax(v·tanh(query + keys) + padding), over time."""
    match = tf.reshape(tf.tanh(keys + tf.expand_dims(query, 1)), [-1, v.shape[0]])
    weights = tf.nn.softmax(tf.reshape(tf.matmul(match, v), tf.shape(padding)) + padding)

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        d_scores = (dy - tf.reduce_sum(dy * weights, 1, keepdims=True)) * weights  # [batch, time]
        column = tf.reshape(d_scores, [-1, 1])
        d_keys = tf.reshape(tanh_gradient(match, column * tf.reshape(v, [1, -1])), tf.shape(keys))
        return tf.reduce_sum(d_keys, 1), d_keys, tf.matmul(match, column, True), d_scores

    return weights, gradient


@with_gradient
def weighted_sum(weights: tf.Tensor, values: tf.Tensor) -> tuple[tf.Tensor, Gradient]:
    """Σ weights ⊙ values, over time."""

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        d_weights = tf.squeeze(tf.matmul(values, tf.expand_dims(dy, 2)), 2)
        return d_weights, tf.expand_dims(weights, 2) * tf.expand_dims(dy, 1)

    return tf.squeeze(tf.matmul(tf.expand_dims(weights, 1), values), 1), gradient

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

    It can also be called as Keras's attention layers are, on a list `[query, value]` or
    `[query, value, key]`, with a query for each time step. It then returns a context for each.

    Args:
        units: the width at which the query and the values are compared. By default, the query's.
    """

    def __init__(self, units: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, query_shape: Sequence[Any], values_shape: Sequence[Any] | None = None) -> None:
        if values_shape is None:
            query_shape, _, values_shape = _query_value_key(query_shape)
        self.units = self.units or query_shape[-1]
        inherited = {"dtype": self.dtype_policy, "trainable": self.trainable}
        self.from_query = Linear(query_shape[-1], self.units, biased=False, **inherited)
        self.from_values = Linear(values_shape[-1], self.units, **inherited)
        self.v = self.add_weight((self.units, 1), "glorot_uniform", name="v")

    def prepare_memory(self, values: tf.Tensor, mask: tf.Tensor | None) -> Memory:
        if mask is None:
            mask = tf.ones(tf.shape(values)[:2], tf.bool)
        padding = MASKED_LOGIT * tf.cast(~tf.cast(mask, tf.bool), values.dtype)
        return Memory(values, self.from_values.call(values), padding)

    def attend(self, query: tf.Tensor, memory: Memory) -> tuple[tf.Tensor, tf.Tensor]:
        weights = attention_weights(
            self.from_query.call(query), memory.keys, self.v, memory.padding
        )
        return weighted_sum(weights, memory.values), weights

    def attend_all(self, queries: tf.Tensor, memory: Memory) -> tuple[tf.Tensor, tf.Tensor]:
        """`attend` for each of the queries [batch, queries, features], all at once."""
        match = tf.tanh(self.from_query.call(queries)[:, :, None] + memory.keys[:, None])
        weights = tf.nn.softmax(tf.matmul(match, self.v)[..., 0] + memory.padding[:, None])
        return weights @ memory.values, weights  # [batch, queries, hidden], [batch, queries, time]

    def call(
        self,
        query: Any,
        values: tf.Tensor | None = None,
        values_mask: tf.Tensor | None = None,
        mask: Sequence[tf.Tensor | None] | None = None,
        return_attention_scores: bool = False,
    ) -> tf.Tensor | tuple[tf.Tensor, tf.Tensor]:
        if (values_mask if values is None else mask) is not None:
            raise ValueError(
                "Give `(query, values, values_mask=...)`, or "
                "`([query, value], mask=[query_mask, value_mask])`."
            )
        is_list, query_mask, keys = values is None, None, values
        if is_list:
            query, values, keys = _query_value_key(query)
            query_mask, values_mask, _ = _query_value_key(mask or [None, None])
        memory = self.prepare_memory(keys, values_mask)._replace(values=values)
        attend = self.attend if query.shape.rank == 2 else self.attend_all
        context, weights = attend(query, memory)
        if query_mask is not None:
            context *= tf.cast(query_mask, context.dtype)[..., None]
        return context if is_list and not return_attention_scores else (context, weights)

    def compute_output_shape(
        self, query_shape: Sequence[Any], values_shape: Sequence[Any] | None = None
    ) -> tuple:
        if values_shape is None:
            query_shape, values_shape, _ = _query_value_key(query_shape)
            return (*query_shape[:-1], values_shape[-1])
        _, time, hidden = values_shape
        return (*query_shape[:-1], hidden), (*query_shape[:-1], time)

    # The shapes alone do not say whether the weights are asked for, so Keras has to trace `call`.
    compute_output_spec = keras.Operation.compute_output_spec

    def compute_mask(self, inputs: Any, mask: Any) -> Any:
        """Each context has its query's mask."""
        return keras.tree.flatten(mask)[0]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units}


def _query_value_key(given: Any) -> tuple[Any, Any, Any]:
    """Unpacks Keras's list of tensors, shapes or masks. Without a key, the value is the key."""
    is_list = isinstance(given, list | tuple) and not isinstance(given[-1], int)
    if not is_list or len(given) not in (2, 3):
        raise ValueError(f"Attention needs `[query, value]` or `(query, values)`, but got {given}.")
    return given[0], given[1], given[-1]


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

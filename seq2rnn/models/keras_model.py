"""What Keras's own `compile`, `fit` and `summary` need. seq2rnn's training loop uses none of it."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.models.summary import outline
from seq2rnn.models.weights import named_weights, values_of

_CROSS_ENTROPIES = {
    "categorical_crossentropy": "CategoricalCrossentropy",
    "sparse_categorical_crossentropy": "SparseCategoricalCrossentropy",
}


class KerasModel(keras.Model):
    """A model whose `call` returns log-probabilities."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.supports_jit = False  # Some shapes depend on the ids, which XLA does not allow.

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = "sparse_categorical_crossentropy",
        loss_weights: Any = None,
        metrics: Any = None,
        weighted_metrics: Any = None,
        *arguments: Any,
        **options: Any,
    ) -> None:
        """A cross-entropy that expects probabilities would clip ours, and learn nothing."""
        loss = _from_logits(loss, keras.losses)
        metrics, weighted_metrics = _from_logits((metrics, weighted_metrics), keras.metrics)
        super().compile(
            optimizer, loss, loss_weights, metrics, weighted_metrics, *arguments, **options
        )

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Keras would load a model that has its own `compile` without its optimizer."""
        self.compile(**keras.saving.deserialize_keras_object(config))
        if self.optimizer:
            self.optimizer.build(self.trainable_variables)

    def summary(
        self, line_length: int | None = None, positions: Any = None, *arguments: Any, **options: Any
    ) -> None:
        """Keras's table, with a row for each cell, attention, embedding and linear map."""
        outline(self).summary(line_length, positions or [0.56, 0.84, 1], *arguments, **options)

    def get_named_weights(self) -> dict[str, np.ndarray]:
        return values_of(named_weights(self))


def masked(output: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Keras's losses and metrics leave out the positions of `output` at which `mask` is false."""
    output._keras_mask = mask
    return output


def _from_logits(nest: Any, module: Any) -> Any:
    """Sets `from_logits` in each of these losses or metrics that has it, however it is given."""

    def convert(given: Any) -> Any:
        name = given if isinstance(given, str) else getattr(given, "__name__", "")
        if (name := _CROSS_ENTROPIES.get(name, name)) in _CROSS_ENTROPIES.values():
            return getattr(module, name)(from_logits=True)
        config = given.get_config() if isinstance(given, keras.Loss | keras.Metric) else {}
        if config.get("from_logits") is False:
            return given.from_config(config | {"from_logits": True})
        return given

    return keras.tree.map_structure(convert, nest)

"""The plainest of training loops, so that nothing hides what a gradient does."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.hardware.device import Device


class History(NamedTuple):
    loss: np.ndarray
    gradient_norm: np.ndarray
    """Before clipping."""


def descend(
    model: keras.layers.Layer,
    optimizer: keras.optimizers.Optimizer,
    signature: list[Any],
    batches: Iterable[tuple],
) -> History:
    """Takes a step on `model.mean_loss` of each batch."""
    weights = model.trainable_variables
    optimizer.build(weights)

    def step(*batch: Any) -> tuple[tf.Tensor, tf.Tensor]:
        with tf.GradientTape() as tape:
            loss = model.mean_loss(*batch)
        gradients = list(map(tf.convert_to_tensor, tape.gradient(loss, weights)))
        optimizer.apply(gradients)
        return loss, tf.linalg.global_norm(gradients)

    compiled = Device("cpu").compile(step, signature)
    return History(*np.transpose([list(map(float, compiled(*batch))) for batch in batches]))

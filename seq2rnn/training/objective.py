"""All that training knows of what it trains."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.layers.dropout import Noise
from seq2rnn.models.weights import Named
from seq2rnn.storage.model_folder import Blueprint


class Validation(NamedTuple):
    loss: float
    metric: str | None = None
    """None for a task that is judged by its loss alone."""
    score: float = 0
    """Higher is better."""

    @property
    def rank(self) -> list[float]:
        """What models are compared by: the score, and the loss where scores are equal."""
        return [self.score, -self.loss]


class Loss(NamedTuple):
    total: tf.Tensor
    tokens: tf.Tensor
    carry: Any = ()
    """What the task wants to `keep` from this batch."""


class Task(Protocol):
    model: keras.layers.Layer
    blueprint: Blueprint
    signature: Any
    """The `tf.TensorSpec`s of a batch."""
    carried: Named
    """Variables that go from one batch to the next, with a row for each of a batch's."""

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        """The epoch's batches, as numbers of examples. The same every time it is asked."""

    def batch(self, rows: np.ndarray) -> Any:
        """These examples, as `signature` describes them."""

    def loss(self, batch: Any, noise: Noise, spent: tf.Tensor) -> Loss:
        """When the share `spent` of the budget is."""

    def keep(self, rows: np.ndarray, carry: Any) -> None:
        """Writes a loss's `carry` into these rows of `carried`."""

    def validate(self) -> Validation: ...

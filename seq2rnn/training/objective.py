"""All that the training loop knows of what it trains."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

import numpy as np

from seq2rnn.corpus.examples.encoded import Encoded

if TYPE_CHECKING:
    import keras
    import tensorflow as tf

    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.decoder_model import VocabularySample
    from seq2rnn.models.weights import NamedVariables
    from seq2rnn.training.vocabulary_sampler import VocabularySampler

Callback: TypeAlias = "Callable[[dict[str, Any]], object] | keras.callbacks.Callback"
"""A function gets each validation's record, and stops training by returning a true value."""


Augmentation = Callable[[int, float], tuple[Encoded, Encoded]]
"""From a step, and the epochs that they must last for, to further sources and targets."""


class Validation(NamedTuple):
    loss: float
    metric: str | None = None
    """It is None for a task that is judged by its loss alone."""
    score: float = 0
    """Higher is better."""
    parts: dict[str, tuple[float, float]] | None = None
    """The loss and the score of each direction, if the model has several."""
    noise: float = 0
    """By how much an equally good model may score higher by luck."""

    @property
    def rank(self) -> list[float]:
        """What models are compared by: the score, and the loss where scores are equal."""
        return [self.score, -self.loss]


class Loss(NamedTuple):
    """`losses` and `tokens` may have any shape. The loop takes their sums."""

    losses: tf.Tensor
    tokens: tf.Tensor
    carry: Any = ()
    """What `Batches.store_carry` is given after this batch."""


class Batches(Protocol):
    signature: Any
    """The `tf.TensorSpec`s of a batch."""
    carried: NamedVariables
    """Variables that are carried from one batch to the next, with a row for each batch row."""
    plans_per_epoch: int
    """A large corpus has a plan for each of its sections."""

    def plan(self, number: int) -> Sequence[np.ndarray]:
        """The next batches, as the numbers of their examples. They depend only on `number`."""

    def get(self, rows: np.ndarray) -> Any:
        """These examples, as `signature` describes them."""

    def pieces(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        """The ids in these examples' targets, and in their sources if they have any."""

    def store_carry(self, rows: np.ndarray, carry: Any) -> None:
        """Writes a loss's `carry` into these rows of `carried`."""


class Objective(NamedTuple):
    model: keras.Model
    batches: Batches
    loss: Callable[[Any, Dropout, tf.Tensor, VocabularySample | None], Loss]
    """Takes a batch, its dropout, the fraction of the budget used, and the step's sample."""
    validate: Callable[[], Validation]
    augment: Augmentation | None = None
    sampler: VocabularySampler | None = None
    """Without one, each step takes the whole vocabulary."""

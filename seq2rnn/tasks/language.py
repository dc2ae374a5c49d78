"""Language modelling by truncated BPTT, as the training loop sees it.

The text is one ring of pieces. Readers start evenly spread around it, and each goes on by a window
at every step, from the state in which its last window left it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.hardware.device import Device
from seq2rnn.inference.generator import Generator
from seq2rnn.layers.dropout import Noise
from seq2rnn.models.padded_batch import SENTENCES
from seq2rnn.tasks.base import BaseTask
from seq2rnn.training.objective import Loss, Validation

FRESH_START = 1 / 128
"""How often a reader forgets all before a window, so that the model learns to start a text too."""

Batch = tuple[tf.Tensor, tf.Tensor]
"""The readers' states [batch, width], and their last piece and next window [batch, window + 1]."""


class _Plan(Sequence[np.ndarray]):
    """The rows of each step, made when asked for."""

    def __init__(self, steps: range, readers: int) -> None:
        self.steps, self.readers = steps, readers

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: Any) -> Any:
        return self.steps[index] * self.readers + np.arange(self.readers)


class LanguageTask(BaseTask):
    def prepare(self, device: Device) -> None:
        self.generator = Generator(self.blueprint, self.model, device)
        self.window = self.training.bptt_window or 1
        self.readers = max(self.training.batch_tokens // self.window, 1)
        self.states = tf.Variable(self.model.nothing_read(self.readers), trainable=False)
        self.signature = (tf.TensorSpec([None, self.model.decoder.width]), SENTENCES.ids)
        self.carried = {f"carried/{self.readers}": self.states}

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        """A row stands for a step and a reader: step × readers + reader."""
        steps = math.ceil(len(self.examples.target) / (self.readers * self.window))
        return _Plan(range(epoch * steps, (epoch + 1) * steps), self.readers)

    def batch(self, rows: np.ndarray) -> Batch:
        text, (step, reader) = self.examples.target, np.divmod(rows, self.readers)
        starts = reader * len(text) // self.readers + step * self.window
        return tf.gather(self.states, reader), text.stretches(starts - 1, self.window + 1)

    def loss(self, batch: Batch, noise: Noise, spent: tf.Tensor) -> Loss:
        states, ids = batch
        forget = noise.chance(tf.shape(ids[:, :1]), FRESH_START) | ~tf.math.is_finite(states)
        smoothing = self.training.label_smoothing
        loss, states = self.model.follow(ids, tf.where(forget, 0.0, states), noise, smoothing)
        return Loss(tf.reduce_sum(loss), tf.size(loss), carry=states)

    def keep(self, rows: np.ndarray, carry: tf.Tensor) -> None:
        self.states.scatter_update(tf.IndexedSlices(carry, rows % self.readers))

    def validate(self) -> Validation:
        return Validation(self.generator.assess(self.dev)[1].loss)

"""Language modelling by truncated BPTT, as the training loop sees it.

The text is one ring of pieces. Readers start evenly spread around it, and each goes on by a window
at every step, from the state in which its last window left it.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.device import Device
from seq2rnn.inference.generator import Generator
from seq2rnn.layers.noise import Noise
from seq2rnn.models.sentences import SENTENCES
from seq2rnn.tasks.base import BaseTask
from seq2rnn.training.task import Validation

FRESH_START = 1 / 128
"""How often a reader forgets all before a window, so that the model learns to start a text too."""

Batch = tuple[tf.Tensor, tf.Tensor]
"""The readers' numbers [batch], and each one's last piece and next window [batch, window + 1]."""


class _Plan(Sequence[np.ndarray]):
    """The rows of each step, made when asked for."""

    def __init__(self, steps: range, readers: int) -> None:
        self.steps, self.readers = steps, readers

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: Any) -> Any:
        return self.steps[index] * self.readers + np.arange(self.readers)


class LanguageTask(BaseTask):
    signature = (SENTENCES.length, SENTENCES.ids)

    def prepare(self, device: Device) -> None:
        self.generator = Generator(self.blueprint, self.model, device)
        self.window = self.training.bptt_window or 1
        self.readers = max(self.training.batch_tokens // self.window, 1)
        self.states = tf.Variable(self.model.nothing_read(self.readers), trainable=False)
        self.carried = {f"carried/{self.readers}": self.states}

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        """A row stands for a step and a reader: step × readers + reader."""
        steps = math.ceil(len(self.examples.target) / (self.readers * self.window))
        return _Plan(range(epoch * steps, (epoch + 1) * steps), self.readers)

    def batch(self, rows: np.ndarray) -> Batch:
        text, (step, reader) = self.examples.target, np.divmod(rows, self.readers)
        starts = reader * len(text) // self.readers + step * self.window
        return reader.astype(np.int32), text.stretches(starts - 1, self.window + 1)

    def loss(self, batch: Batch, noise: Noise, spent: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        readers, ids = batch
        states = tf.gather(self.states, readers)
        forget = noise.chance(tf.shape(readers), FRESH_START)[:, None] | ~tf.math.is_finite(states)
        smoothing = self.training.label_smoothing
        loss, states = self.model.follow(ids, tf.where(forget, 0.0, states), noise, smoothing)
        self.states.scatter_update(tf.IndexedSlices(states, readers))
        return tf.reduce_sum(loss), tf.size(loss)

    def validate(self) -> Validation:
        return Validation(self.generator.assess(self.dev)[1].loss)

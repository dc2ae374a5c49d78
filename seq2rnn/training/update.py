"""One update: computes a batch's gradient, clips its norm and updates the weights in parallel."""

import math
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.hardware.cluster import ALONE, Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.models.weights import NamedVariables, named_weights
from seq2rnn.training.gradients import Gradient, Gradients
from seq2rnn.training.objective import Objective
from seq2rnn.training.optimizer import RowOptimizer, Soap, basis_update_due, optimizer_for

HAS_XLA = sys.platform == "linux"
"""Elsewhere it may be missing: Apple's GPU plug-in does not have it."""
MAX_WEIGHT_GROUPS = 4
"""Each group of weights needs a compiled graph, and reads all of the gradient to find its norm."""


class Update(NamedTuple):
    loss: float
    """Summed over the tokens. It is NaN if the update was skipped."""
    tokens: int
    gradient_norm: float = math.nan
    """Before clipping."""
    clipped: bool = False


class Updater:
    def __init__(
        self,
        objective: Objective,
        training: Hyperparameters,
        seed: int,
        device: Device,
        cluster: Cluster = ALONE,
    ) -> None:
        self.training, self.device, self.cluster = training, device, cluster
        self.weights, self.carried = named_weights(objective.model), objective.batches.carried
        self.trainable = {name: x for name, x in self.weights.items() if x.trainable}
        self.gradients = Gradients(objective, self.trainable, training, seed, device, cluster)
        with device.scope():
            self.count = tf.Variable(0, dtype=tf.int64)
            self.optimizers = {
                name: optimizer_for(weight, training) for name, weight in self.trainable.items()
            }
            self.row_optimizers = {
                name: RowOptimizer(self.optimizers[name]) for name in self.gradients.by_piece
            }
        usual_sample = np.arange(objective.sampler.size) if objective.sampler else None
        sizes = {name: math.prod(x) for name, x in self.gradients.shapes(usual_sample).items()}
        # A step's shapes are fixed, so XLA compiles it once, into a few passes over each weight.
        # But XLA cannot write to several devices.
        xla = HAS_XLA and not device.strategy
        self._group_steps = [
            tf.function(partial(self._step, group), jit_compile=xla, autograph=False)
            for group in _weight_groups(sizes, min(device.threads, MAX_WEIGHT_GROUPS))
        ]
        self._basis_updates = [
            device.compile(optimizer.update_basis, [])
            for optimizer in self.optimizers.values()
            if isinstance(optimizer, Soap)
        ]

    @property
    def state(self) -> NamedVariables:
        """Every variable that training changes."""
        moments = {
            f"optimizer/{name}/{part}": variable
            for name, optimizer in self.optimizers.items()
            for part, variable in optimizer.state.items()
        }
        return {**self.weights, "optimizer/count": self.count, **moments, **self.optional_state}

    @property
    def optional_state(self) -> NamedVariables:
        """The variables that a checkpoint lacks if it was made with other settings."""
        waits = {f"optimizer/{name}/waited": x.waited for name, x in self.row_optimizers.items()}
        return waits | self.carried

    def update(self, rows: np.ndarray, step: int, rate: float, spent: float) -> Update:
        """Learns from a batch, unless its loss or gradient is not finite."""
        gradient = self.gradients.compute(rows, step, spent)
        if not math.isfinite(gradient.loss):
            return Update(math.nan, gradient.tokens)
        norm = self._apply(gradient, rate)
        return Update(gradient.loss, gradient.tokens, norm, norm > self.training.clip_norm)

    def synchronise(self) -> None:
        """Gives every worker the chief's state, and the carried states of the other workers.

        All workers take the same steps, but different kinds of processor round differently.
        """
        if self.cluster.size == 1:
            return
        for name, variable in self.state.items():
            value, is_sent = variable.numpy(), np.array(self.cluster.chief)
            if name in self.carried:
                is_sent = np.arange(len(value))[:, None] % self.cluster.size == self.cluster.rank
            variable.assign(self.cluster.sum(value * is_sent))

    def _apply(self, gradient: Gradient, rate: float) -> float:
        count = int(self.count.assign_add(1))
        numbers = tf.constant([gradient.tokens, rate, count], tf.float32)
        pieces = None if gradient.pieces is None else tf.constant(gradient.pieces, tf.int32)

        def run(group_step: Any) -> tf.Tensor:
            with self.device.scope():
                return group_step(gradient.parts, numbers, pieces)

        norm, *_ = self.device.map(run, self._group_steps)
        if basis_update_due(count):
            list(self.device.map(lambda update: update(), self._basis_updates))
        return float(norm)

    def _step(
        self, group: list[str], gradients: tuple, numbers: tf.Tensor, pieces: tf.Tensor | None
    ) -> tf.Tensor:
        tokens, rate, count = tf.unstack(numbers)
        gradient = tf.add_n(gradients) / tokens
        norm = tf.norm(gradient)
        gradient *= tf.minimum(self.training.clip_norm / norm, 1)
        shapes = self.gradients.shapes(pieces)
        sizes = [math.prod(shape) for shape in shapes.values()]
        parts = dict(zip(shapes, tf.split(gradient, sizes), strict=True))
        for name in group:
            part = tf.reshape(parts[name], shapes[name])
            if name in self.row_optimizers:
                self.row_optimizers[name].step(pieces, part, rate, count)
            else:
                self.optimizers[name].step(part, rate, count)
        return norm


def _weight_groups(sizes: dict[str, int], count: int) -> list[list[str]]:
    """Assigns each weight, largest first, to the group that is the smallest so far."""
    groups: list[list[str]] = [[] for _ in range(min(count, len(sizes)))]
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        min(groups, key=lambda group: sum(sizes[member] for member in group)).append(name)
    return groups

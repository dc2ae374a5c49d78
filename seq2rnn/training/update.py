"""One update: gradients of a batch's shards side by side, then the weights' steps side by side."""

import math
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import Config
from seq2rnn.device import Device
from seq2rnn.layers.noise import Noise
from seq2rnn.models.weights import Named, named_weights
from seq2rnn.training.optimizer import Soap, optimizer_for, turn_is_due
from seq2rnn.training.task import Task

SCALAR = tf.TensorSpec([], tf.float32)
MOST_TEAMS = 4
"""Each team of weights needs a graph compiled, and reads all of the gradient to find its norm."""


class Update(NamedTuple):
    loss: float
    """Summed over the tokens. It is NaN if the update was skipped."""
    tokens: int
    gradient_norm: float = math.nan
    """Before clipping."""
    clipped: bool = False


class Updater:
    def __init__(self, task: Task, config: Config, device: Device) -> None:
        self.task, self.config, self.device = task, config, device
        self.replicas = config.training.replicas or 1
        self.weights = named_weights(task.model)
        self.sizes = {name: math.prod(weight.shape) for name, weight in self.weights.items()}
        with device.scope():
            self.count = tf.Variable(0, dtype=tf.int64)
            self.optimizers = {
                name: optimizer_for(weight, config.training)
                for name, weight in self.weights.items()
            }
        seed = tf.TensorSpec([2], tf.int64)
        self._shard_gradient = device.compile(self._gradient, [task.signature, seed, SCALAR])
        # A step's shapes are fixed, so XLA compiles it once, into a few passes over each weight.
        # Elsewhere than on Linux it may be missing: Apple's GPU plug-in has none.
        xla = sys.platform == "linux"
        self._team_steps = [
            tf.function(partial(self._step, team), jit_compile=xla, autograph=False)
            for team in _teams(self.sizes, min(device.workers, MOST_TEAMS))
        ]
        self._turns = [
            device.compile(optimizer.turn, [])
            for optimizer in self.optimizers.values()
            if isinstance(optimizer, Soap)
        ]

    @property
    def state(self) -> Named:
        """Every variable that training changes."""
        moments = {
            f"optimizer/{name}/{part}": variable
            for name, optimizer in self.optimizers.items()
            for part, variable in optimizer.state.items()
        }
        return {**self.weights, "optimizer/count": self.count, **moments, **self.task.carried}

    def update(self, rows: np.ndarray, step: int, rate: float, spent: float) -> Update:
        """Learns from a batch, unless its loss or gradient is not finite."""

        def run(replica: int) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
            seed = np.array([(self.config.seed << 32) + replica, step], np.int64)
            shard = self.task.batch(rows[replica :: self.replicas])
            return self._shard_gradient(shard, seed, spent)

        shards = self.device.map(run, range(min(self.replicas, len(rows))))
        losses, counts, gradients = zip(*shards, strict=True)
        loss, tokens = sum(map(float, losses)), sum(map(int, counts))
        if not math.isfinite(loss):
            return Update(math.nan, tokens)
        norm = self._apply(gradients, tokens, rate)
        return Update(loss, tokens, norm, norm > self.config.training.clip_norm)

    def _apply(self, gradients: tuple[tf.Tensor, ...], tokens: int, rate: float) -> float:
        # A batch may have fewer rows than replicas, and XLA would compile anew for each number.
        gradients += tuple(
            tf.zeros_like(gradients[0]) for _ in range(len(gradients), self.replicas)
        )
        count = int(self.count.assign_add(1))
        numbers = tf.constant([tokens, rate, count], tf.float32)

        def run(team_step: Any) -> tf.Tensor:
            with self.device.scope():
                return team_step(gradients, numbers)

        norm, *_ = self.device.map(run, self._team_steps)
        if turn_is_due(count):
            list(self.device.map(lambda turn: turn(), self._turns))
        return float(norm)

    def _gradient(self, shard: Any, seed: tf.Tensor, spent: tf.Tensor) -> tuple:
        """The gradient is one vector, since a graph's call pays for each tensor that it passes."""
        with tf.GradientTape() as tape:
            loss, tokens = self.task.loss(shard, Noise(seed), spent)
        parts = tape.gradient(loss, [weight.value for weight in self.weights.values()])
        gradient = tf.concat([tf.reshape(part, [-1]) for part in parts], 0)
        finite = tf.math.is_finite(loss + tf.reduce_sum(gradient))
        return tf.where(finite, loss, math.nan), tokens, gradient

    def _step(self, team: list[str], gradients: tuple, numbers: tf.Tensor) -> tf.Tensor:
        tokens, rate, count = tf.unstack(numbers)
        gradient = tf.add_n(gradients) / tokens
        norm = tf.norm(gradient)
        gradient *= tf.minimum(self.config.training.clip_norm / norm, 1)
        parts = dict(zip(self.sizes, tf.split(gradient, list(self.sizes.values())), strict=True))
        for name in team:
            part = tf.reshape(parts[name], self.weights[name].shape)
            self.optimizers[name].step(part, rate, count)
        return norm


def _teams(sizes: dict[str, int], count: int) -> list[list[str]]:
    """Shares the names out, largest first, each to the team that has the least so far."""
    teams: list[list[str]] = [[] for _ in range(min(count, len(sizes)))]
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        min(teams, key=lambda team: sum(sizes[member] for member in team)).append(name)
    return teams

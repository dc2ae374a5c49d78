"""One update: a batch's gradient, clipped as a whole, then the weights' steps side by side."""

import math
import sys
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import Config
from seq2rnn.hardware.cluster import ALONE, Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.models.weights import Named, named_weights
from seq2rnn.training.gradients import Gradients
from seq2rnn.training.objective import Task
from seq2rnn.training.optimizer import Soap, optimizer_for, turn_is_due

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
    def __init__(
        self, task: Task, config: Config, device: Device, cluster: Cluster = ALONE
    ) -> None:
        self.task, self.config, self.device, self.cluster = task, config, device, cluster
        self.weights = named_weights(task.model)
        self.sizes = {name: math.prod(weight.shape) for name, weight in self.weights.items()}
        with device.scope():
            self.count = tf.Variable(0, dtype=tf.int64)
            self.optimizers = {
                name: optimizer_for(weight, config.training)
                for name, weight in self.weights.items()
            }
        self.gradients = Gradients(task, self.weights, config, device, cluster)
        # A step's shapes are fixed, so XLA compiles it once, into a few passes over each weight.
        # Elsewhere than on Linux it may be missing: Apple's GPU plug-in has none. Nor can it write
        # to several devices.
        xla = sys.platform == "linux" and not device.strategy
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
        loss, tokens, gradients = self.gradients.of(rows, step, spent)
        if not math.isfinite(loss):
            return Update(math.nan, tokens)
        norm = self._apply(gradients, tokens, rate)
        return Update(loss, tokens, norm, norm > self.config.training.clip_norm)

    def reconcile(self) -> None:
        """Gives every worker the chief's state, and the rows that the other workers carry.

        All take the same steps, but processors of different kinds round differently.
        """
        if self.cluster.size == 1:
            return
        for name, variable in self.state.items():
            value, own = variable.numpy(), np.array(self.cluster.chief)
            if name in self.task.carried:
                own = np.arange(len(value))[:, None] % self.cluster.size == self.cluster.rank
            variable.assign(self.cluster.sum(value * own))

    def _apply(self, gradients: tuple[tf.Tensor, ...], tokens: int, rate: float) -> float:
        count = int(self.count.assign_add(1))
        numbers = tf.constant([tokens, rate, count], tf.float32)

        def run(team_step: Any) -> tf.Tensor:
            with self.device.scope():
                return team_step(gradients, numbers)

        norm, *_ = self.device.map(run, self._team_steps)
        if turn_is_due(count):
            list(self.device.map(lambda turn: turn(), self._turns))
        return float(norm)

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

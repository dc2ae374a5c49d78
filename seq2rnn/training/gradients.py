"""Computes a batch's gradient in shards, over threads, devices, accumulation rounds and workers."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.hardware.device import Device
from seq2rnn.layers.dropout import Dropout, make_seed
from seq2rnn.layers.operations import products_in
from seq2rnn.models.weights import NamedVariables
from seq2rnn.training.objective import Loss, Objective

_SEED, _SCALAR = tf.TensorSpec([2], tf.int64), tf.TensorSpec([], tf.float32)


class Gradient(NamedTuple):
    loss: float
    """Summed over the tokens. It is NaN if it or the gradient is not finite."""
    tokens: int
    parts: tuple[tf.Tensor, ...]
    """Vectors whose sum is the gradient. Their number is fixed, or XLA would compile again."""


class Gradients:
    """With n shards in all, shard i takes rows i, i + n, i + 2n... and has its own dropout."""

    def __init__(
        self,
        objective: Objective,
        weights: NamedVariables,
        training: Hyperparameters,
        seed: int,
        device: Device,
        cluster: Cluster,
    ) -> None:
        self.objective, self.batches, self.weights = objective, objective.batches, weights
        self.training, self.seed, self.device, self.cluster = training, seed, device, cluster
        self.replicas = training.replicas if device.cores else len(device.names)
        self.shards = cluster.size * self.replicas * self.training.accumulation
        self.size = sum(math.prod(weight.shape) for weight in weights.values())
        signature = [self.batches.signature, _SEED, _SCALAR]
        self._run_shard = device.compile(self._shard, signature, self.training.xla)
        self._run_mirrored = device.compile(self._mirrored, [signature] * self.replicas)

    def compute(self, rows: np.ndarray, step: int, spent: float) -> Gradient:
        local_shards = range(self.cluster.rank, min(self.shards, len(rows)), self.cluster.size)
        losses: list[Loss] = []
        parts: tuple[tf.Tensor, ...] = ()
        for start in range(0, len(local_shards), self.replicas):
            numbers = local_shards[start : start + self.replicas]
            results = self._round(rows, numbers, step, spent)
            for number, (loss, _) in zip(numbers, results, strict=True):
                self.batches.store_carry(rows[number :: self.shards], loss.carry)
                losses.append(loss)
            earlier = [self._sum(parts)] if parts else []
            parts = (*earlier, *(part for _, part in results))
        sums = [sum(float(loss[n]) for loss in losses) for n in (0, 1)]
        if self.cluster.size > 1:
            sums = self.cluster.sum(np.array(sums, float)).numpy().tolist()
            parts = (self.cluster.sum(self._sum(parts)),)
        elif self.training.accumulation > 1 or self.device.strategy:
            parts = (self._sum(parts),)
        elif len(parts) < self.replicas:
            parts += (self._sum(()),) * (self.replicas - len(parts))
        return Gradient(sums[0], round(sums[1]), parts)

    def _round(
        self, rows: np.ndarray, numbers: Sequence[int], step: int, spent: float
    ) -> list[tuple[Loss, tf.Tensor]]:
        def arguments(number: int) -> list:
            return [
                self.batches.get(rows[number :: self.shards]),
                make_seed(self.seed, number, step),
                spent,
            ]

        if not self.device.strategy:
            return list(self.device.map(lambda n: self._run_shard(*arguments(n)), numbers))
        # Every device must run. One that has no shard repeats another's, and is ignored.
        filled = np.resize(numbers, self.replicas).tolist()
        return list(self._run_mirrored(*map(arguments, filled))[: len(numbers)])

    def _mirrored(self, *arguments: list) -> tuple[tuple[Loss, tf.Tensor], ...]:
        strategy: Any = self.device.strategy
        spread = strategy.experimental_distribute_values_from_function(
            lambda replica: tuple(arguments[replica.replica_id_in_sync_group])
        )
        shard = tf.function(self._shard, autograph=False, jit_compile=self.training.xla or None)
        return strategy.experimental_local_results(strategy.run(shard, spread))

    def _shard(self, batch: Any, seed: tf.Tensor, spent: tf.Tensor) -> tuple[Loss, tf.Tensor]:
        """The gradient is one flat vector, since each tensor that a graph returns costs time."""
        with products_in(self.training.precision, on_cpu=bool(self.device.cores)):
            with tf.GradientTape() as tape:
                loss = self.objective.loss(batch, Dropout(seed, self.training.xla), spent)
                total = tf.reduce_sum(loss.losses)
            variables = [weight.value for weight in self.weights.values()]
            parts = tape.gradient(total, variables, unconnected_gradients="zero")
        gradient = tf.concat([tf.reshape(part, [-1]) for part in parts], 0)
        finite = tf.math.is_finite(total + tf.reduce_sum(gradient))
        return Loss(
            tf.where(finite, total, math.nan), tf.reduce_sum(loss.tokens), loss.carry
        ), gradient

    def _sum(self, parts: Sequence[tf.Tensor]) -> tf.Tensor:
        with self.device.scope():
            return tf.add_n(parts) if parts else tf.zeros(self.size)

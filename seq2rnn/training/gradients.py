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
from seq2rnn.models.decoder_model import VocabularySample
from seq2rnn.models.weights import NamedVariables
from seq2rnn.training.objective import Loss, Objective

_SEED, _SCALAR = tf.TensorSpec([2], tf.int64), tf.TensorSpec([], tf.float32)
_SAMPLE = VocabularySample(*(tf.TensorSpec([None], x) for x in (tf.int32, tf.float32, tf.int32)))


class Gradient(NamedTuple):
    loss: float
    """Summed over the tokens. It is NaN if it or the gradient is not finite."""
    tokens: int
    parts: tuple[tf.Tensor, ...]
    """Vectors whose sum is the gradient. Their number is fixed, or XLA would compile again."""
    pieces: np.ndarray | None
    """The step's sample, if any. A weight with a row for each piece gives only these rows."""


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
        self.sampler = objective.sampler
        self.by_piece = [x for x in weights if self.sampler and x in self.sampler.weight_names]
        signature = [self.batches.signature, _SEED, _SCALAR]
        if self.sampler:
            signature.append(_SAMPLE)
        self._run_shard = device.compile(self._shard, signature, self.training.xla)
        self._run_mirrored = device.compile(self._mirrored, [signature] * self.replicas)

    def shapes(self, pieces: np.ndarray | tf.Tensor | None) -> dict[str, tuple[int, ...]]:
        """The shape of each weight's share of a gradient, in their order."""
        shapes = {name: tuple(weight.shape) for name, weight in self.weights.items()}
        if pieces is not None:
            shapes |= {name: (*pieces.shape, *shapes[name][1:]) for name in self.by_piece}
        return shapes

    def compute(self, rows: np.ndarray, step: int, spent: float) -> Gradient:
        sample = self.sampler.draw(*self.batches.pieces(rows), step) if self.sampler else None
        pieces = sample.pieces if sample else None
        local_shards = range(self.cluster.rank, min(self.shards, len(rows)), self.cluster.size)
        losses: list[Loss] = []
        parts: tuple[tf.Tensor, ...] = ()
        for start in range(0, len(local_shards), self.replicas):
            numbers = local_shards[start : start + self.replicas]
            results = self._round(rows, numbers, step, spent, sample)
            for number, (loss, _) in zip(numbers, results, strict=True):
                self.batches.store_carry(rows[number :: self.shards], loss.carry)
                losses.append(loss)
            earlier = [self._sum(parts, pieces)] if parts else []
            parts = (*earlier, *(part for _, part in results))
        sums = [sum(float(loss[n]) for loss in losses) for n in (0, 1)]
        if self.cluster.size > 1:
            sums = self.cluster.sum(np.array(sums, float)).numpy().tolist()
            parts = (self.cluster.sum(self._sum(parts, pieces)),)
        elif self.training.accumulation > 1 or self.device.strategy:
            parts = (self._sum(parts, pieces),)
        elif len(parts) < self.replicas:
            parts += (self._sum((), pieces),) * (self.replicas - len(parts))
        return Gradient(sums[0], round(sums[1]), parts, pieces)

    def _round(
        self,
        rows: np.ndarray,
        numbers: Sequence[int],
        step: int,
        spent: float,
        sample: VocabularySample | None,
    ) -> list[tuple[Loss, tf.Tensor]]:
        def arguments(number: int) -> list:
            batch = self.batches.get(rows[number :: self.shards])
            given = [batch, make_seed(self.seed, number, step), spent]
            return [*given, sample] if sample else given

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

    def _shard(
        self, batch: Any, seed: tf.Tensor, spent: tf.Tensor, sample: VocabularySample | None = None
    ) -> tuple[Loss, tf.Tensor]:
        """The gradient is one flat vector, since each tensor that a graph returns costs time."""
        with products_in(self.training.precision, on_cpu=bool(self.device.cores)):
            with tf.GradientTape() as tape:
                loss = self.objective.loss(batch, Dropout(seed, self.training.xla), spent, sample)
                total = tf.reduce_sum(loss.losses)
            variables = {name: weight.value for name, weight in self.weights.items()}
            parts = tape.gradient(total, variables, unconnected_gradients="zero")
        if sample:
            parts |= {name: _sampled_rows(parts[name], sample) for name in self.by_piece}
        gradient = tf.concat([tf.reshape(parts[name], [-1]) for name in self.weights], 0)
        finite = tf.math.is_finite(total + tf.reduce_sum(gradient))
        return Loss(
            tf.where(finite, total, math.nan), tf.reduce_sum(loss.tokens), loss.carry
        ), gradient

    def _sum(self, parts: Sequence[tf.Tensor], pieces: np.ndarray | None) -> tf.Tensor:
        with self.device.scope():
            if parts:
                return tf.add_n(parts)
            return tf.zeros(sum(map(math.prod, self.shapes(pieces).values())))


def _sampled_rows(gradient: tf.IndexedSlices, sample: VocabularySample) -> tf.Tensor:
    """Sums the gradients of a table's look-ups, for each piece of the sample.

    Only scheduled sampling looks up other pieces, as its guesses. Their gradients are dropped.
    """
    places = tf.gather(sample.places, gradient.indices)
    return tf.math.unsorted_segment_sum(gradient.values, places, tf.size(sample.pieces))

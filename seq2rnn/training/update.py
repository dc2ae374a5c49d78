"""One update: gradients of a batch's shards side by side, then their sum through AdamW."""

import math
import sys
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.config.schema import Config
from seq2rnn.device import Device
from seq2rnn.layers.noise import Noise
from seq2rnn.models.weights import Named, named_weights
from seq2rnn.training.task import Task

SCALAR = tf.TensorSpec([], tf.float32)


class Updater:
    def __init__(self, task: Task, config: Config, device: Device) -> None:
        self.task, self.config, self.device = task, config, device
        self.replicas = config.training.replicas or 1
        self.weights = named_weights(task.model)
        with device.scope():
            self.optimizer = keras.optimizers.AdamW(
                weight_decay=config.training.weight_decay, beta_2=0.98, epsilon=1e-8
            )
            vectors = [weight for weight in self.weights.values() if weight.ndim < 2]
            self.optimizer.exclude_from_weight_decay(vectors)
            self.optimizer.build(list(self.weights.values()))
        seed = tf.TensorSpec([2], tf.int64)
        self._shard_gradients = device.compile(self._gradients, [task.signature, seed, SCALAR])
        # Its shapes are fixed, so XLA compiles it once, into a single pass over each weight.
        # Elsewhere than on Linux it may be missing: Apple's GPU plug-in has none.
        xla = sys.platform == "linux"
        self._apply_gradients = tf.function(self._apply, jit_compile=xla, autograph=False)

    @property
    def state(self) -> Named:
        """Every variable that training changes."""
        count, _, *moments = self.optimizer.variables
        names = [f"optimizer/{name}/{n}" for name in self.weights for n in ("mean", "variance")]
        return {**self.weights, "optimizer/count": count, **dict(zip(names, moments, strict=True))}

    def update(self, rows: np.ndarray, step: int, rate: float, spent: float) -> tuple[float, int]:
        """Learns from a batch, unless its loss or gradient is not finite.

        Returns the summed loss, which is NaN if the update was skipped, and the number of tokens.
        """

        def run(replica: int) -> tuple[tf.Tensor, tf.Tensor, list[tf.Tensor]]:
            seed = np.array([(self.config.seed << 32) + replica, step], np.int64)
            shard = self.task.batch(rows[replica :: self.replicas])
            return self._shard_gradients(shard, seed, spent)

        shards = self.device.map(run, range(min(self.replicas, len(rows))))
        losses, counts, gradients = zip(*shards, strict=True)
        loss, tokens = sum(map(float, losses)), sum(map(int, counts))
        if math.isfinite(loss):
            with self.device.scope():
                self._apply_gradients(gradients, *map(tf.constant, (float(tokens), float(rate))))
        return loss, tokens

    def _gradients(self, shard: Any, seed: tf.Tensor, spent: tf.Tensor) -> tuple:
        with tf.GradientTape() as tape:
            loss, tokens = self.task.loss(shard, Noise(seed), spent)
        gradients = tape.gradient(loss, [weight.value for weight in self.weights.values()])
        gradients = [tf.convert_to_tensor(gradient) for gradient in gradients]
        finite = tf.math.is_finite(tf.add_n([loss, *map(tf.reduce_sum, gradients)]))
        return tf.where(finite, loss, math.nan), tokens, gradients

    def _apply(self, shards: tuple[list[tf.Tensor]], tokens: tf.Tensor, rate: tf.Tensor) -> None:
        summed = [tf.add_n(parts) for parts in zip(*shards, strict=True)]
        norm = tf.linalg.global_norm(summed) / tokens
        scale = tf.minimum(self.config.training.clip_norm / norm, 1) / tokens
        self.optimizer.learning_rate.assign(rate)
        self.optimizer.apply([gradient * scale for gradient in summed], list(self.weights.values()))

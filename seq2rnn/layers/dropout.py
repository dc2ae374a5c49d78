"""Training's randomness, as a function of a seed, so that no generator has to be saved."""

import numpy as np
import tensorflow as tf


def make_seed(seed: int, shard: int, step: int) -> np.ndarray:
    return np.array([(seed << 32) + shard, step], np.int64)


class Dropout:
    """Draws from a seed of two integers, with a new stream for each call. With no seed, it is off.

    The streams are numbered while the graph is traced. So draw for all time steps at once, outside
    any loop.
    """

    def __init__(self, seed: tf.Tensor | None = None, xla: bool = False) -> None:
        self.seed, self.xla = seed, xla
        self.streams = 0

    def __call__(self, x: tf.Tensor, rate: float, *, whole_vectors: bool = False) -> tf.Tensor:
        """Drops the entries of x, or whole vectors along its last axis."""
        if self.seed is None or rate == 0:
            return x
        keep = max(round((1 - rate) * 256), 1) / 256
        shape = tf.shape(x[..., :1] if whole_vectors else x)
        return x * (tf.cast(self.bernoulli(shape, keep), x.dtype) * (1 / keep))

    def bernoulli(self, shape: tf.Tensor, probability: float | tf.Tensor) -> tf.Tensor:
        """Booleans that are true with the given probability, rounded to a multiple of 1/256."""
        self.streams += 1
        seed = self.seed + tf.constant([0, self.streams << 32], tf.int64)
        if self.xla:  # XLA reads only a seed's lower 32 bits, so the upper bits are mixed in.
            seed += tf.bitwise.right_shift(seed, 32) * 0x61C88647
        size = tf.reduce_prod(shape)
        # Random bits are slow to make, so each 32-bit word is cut into four bytes.
        words = tf.random.stateless_uniform([size // 4 + 1], seed, None, None, tf.int32)
        draws = tf.reshape(tf.reshape(tf.bitcast(words, tf.uint8), [-1])[:size], shape)
        return tf.cast(draws, tf.float32) < tf.round(probability * 256.0)


NO_DROPOUT = Dropout()


def dropout_for(training: bool | None) -> Dropout:
    """The dropout of a call by Keras. It gives no seed, so TensorFlow's generator draws one."""
    return Dropout(tf.random.uniform([2], 0, 1 << 31, tf.int64)) if training else NO_DROPOUT

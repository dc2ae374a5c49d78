"""The largest few entries of wide rows, some ten times faster than `tf.math.top_k` on a CPU."""

import math

import tensorflow as tf


def top_k(x: tf.Tensor, k: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The k largest values in each row of x [rows, width], largest first, and their columns.

    A row is cut into blocks. Its k largest values lie in the k blocks with the largest maxima, and
    maxima are cheap, so only those blocks are ranked.
    """
    width = x.shape[1]
    size = math.ceil(math.sqrt(width) / 16) * 8
    count = math.ceil(width / size)
    if count * size > width:
        x = tf.pad(x, [[0, 0], [0, count * size - width]], constant_values=-math.inf)
    blocks = tf.reshape(x, [-1, count, size])
    best = tf.math.top_k(tf.reduce_max(blocks, 2), tf.minimum(k, count)).indices  # [rows, k]
    finalists = tf.gather(blocks, best, batch_dims=1)  # [rows, k, size]
    values, place = tf.math.top_k(tf.reshape(finalists, [-1, tf.minimum(k, count) * size]), k)
    return values, tf.gather(best, place // size, batch_dims=1) * size + place % size

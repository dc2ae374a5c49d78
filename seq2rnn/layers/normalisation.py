from typing import Any

import keras
import tensorflow as tf

from seq2rnn.layers.operations import rms_normalise


class Normalisation(keras.layers.Layer):
    """Layer normalisation of the last axis (Ba et al. 2016): centre, rescale, gain and bias."""

    def __init__(self, size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gain = self.add_weight((size,), "ones", name="gain")
        self.bias = self.add_weight((size,), "zeros", name="bias")
        self.built = True

    def call(self, x: tf.Tensor) -> tf.Tensor:
        rows = tf.reshape(x, [-1, *self.gain.shape])
        rows = rms_normalise(rows - tf.reduce_mean(rows, 1, keepdims=True), self.gain)
        return tf.ensure_shape(tf.reshape(tf.nn.bias_add(rows, self.bias), tf.shape(x)), x.shape)

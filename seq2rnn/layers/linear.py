"""A linear map whose output may be normalised: the part that every other layer is made of."""

from typing import Any

import keras
import tensorflow as tf

from seq2rnn.layers.operations import product, rms_normalise


class Linear(keras.layers.Layer):
    """y = x·W + b, or y = gain ⊙ x·W / rms(x·W) + b when normalised, on the last axis."""

    def __init__(
        self,
        inputs: int,
        outputs: int,
        *,
        normalised: bool = False,
        biased: bool = True,
        initializer: Any = "glorot_uniform",
        bias_initializer: Any = "zeros",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.kernel = self.add_weight((inputs, outputs), initializer, name="kernel")
        self.gain = self.add_weight((outputs,), "ones", name="gain") if normalised else None
        self.bias = self.add_weight((outputs,), bias_initializer, name="bias") if biased else None
        self.built = True

    def call(self, x: tf.Tensor) -> tf.Tensor:
        inputs, outputs = self.kernel.shape
        flat = x.shape.rank == 2
        y = product(x if flat else tf.reshape(x, [-1, inputs]), self.kernel)
        if self.gain is not None:
            y = rms_normalise(y, self.gain)
        if self.bias is not None:
            y = tf.nn.bias_add(y, self.bias)
        return y if flat else tf.reshape(y, [*tf.unstack(tf.shape(x))[:-1], outputs])

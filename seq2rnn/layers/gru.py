import keras
import tensorflow as tf

from seq2rnn.layers.cell import Cell, State
from seq2rnn.layers.operations import Gradient, sigmoid_gradient, tanh_gradient, with_gradient


@keras.saving.register_keras_serializable("seq2rnn")
class GRUCell(Cell):
    """The gated recurrent unit (Cho et al. 2014, section 2.3).

    Unlike in the paper, the reset gate acts after the recurrent product, so that one product serves
    all three blocks.
    """

    gate_biases = (0.0, 0.0, 0.0)

    def step(self, projected: tf.Tensor, state: State) -> State:
        (h,) = state
        return (gru(projected, self.from_state.call(h), h),)


@with_gradient
def gru(from_input: tf.Tensor, from_state: tf.Tensor, h: tf.Tensor) -> tuple[tf.Tensor, Gradient]:
    """The next state, from Wx·x + b, Wh·h and h."""
    x_update, x_reset, x_new = tf.split(from_input, 3, axis=1)
    h_update, h_reset, h_new = tf.split(from_state, 3, axis=1)
    update = tf.sigmoid(x_update + h_update)
    reset = tf.sigmoid(x_reset + h_reset)
    new = tf.tanh(x_new + reset * h_new)
    difference = h - new

    def gradient(dy: tf.Tensor) -> tuple[tf.Tensor, ...]:
        d_h = dy * update
        d_new = tanh_gradient(new, dy - d_h)
        d_gates = [
            sigmoid_gradient(update, dy * difference),
            sigmoid_gradient(reset, d_new * h_new),
        ]
        return tf.concat([*d_gates, d_new], 1), tf.concat([*d_gates, d_new * reset], 1), d_h

    return new + update * difference, gradient

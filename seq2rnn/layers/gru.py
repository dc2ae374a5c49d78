import keras
import tensorflow as tf

from seq2rnn.layers.cell import Cell, State


@keras.saving.register_keras_serializable("seq2rnn")
class GRUCell(Cell):
    """The gated recurrent unit (Cho et al. 2014, section 2.3).

    Unlike in the paper, the reset gate acts after the recurrent product, so that one product serves
    all three blocks.
    """

    gate_biases = (0.0, 0.0, 0.0)

    def step(self, projected: tf.Tensor, state: State) -> State:
        (h,) = state
        x_update, x_reset, x_new = tf.split(projected, 3, axis=1)
        h_update, h_reset, h_new = tf.split(self.from_state.call(h), 3, axis=1)
        update = tf.sigmoid(x_update + h_update)
        reset = tf.sigmoid(x_reset + h_reset)
        new = tf.tanh(x_new + reset * h_new)
        return (new + update * (h - new),)

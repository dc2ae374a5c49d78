import keras
import tensorflow as tf

from seq2rnn.layers.cell import Cell, State


@keras.saving.register_keras_serializable("seq2rnn")
class LSTMCell(Cell):
    """Long short-term memory (Hochreiter and Schmidhuber 1997), with a forget gate."""

    gate_biases = (0.0, 1.0, 0.0, 0.0)  # The forget gate starts open, so early gradients reach far.
    state_parts = 2

    def step(self, projected: tf.Tensor, state: State) -> State:
        h, c = state
        input_gate, forget_gate, new, output_gate = tf.split(
            projected + self.from_state.call(h), 4, axis=1
        )
        c = tf.sigmoid(forget_gate) * c + tf.sigmoid(input_gate) * tf.tanh(new)
        h = tf.sigmoid(output_gate) * tf.tanh(c)
        return h, c

import keras
import tensorflow as tf

from seq2rnn.layers.cell import Cell, State


@keras.saving.register_keras_serializable("seq2rnn")
class VanillaCell(Cell):
    """The plain recurrent cell (Elman 1990)."""

    def step(self, projected: tf.Tensor, state: State) -> State:
        (h,) = state
        h = tf.tanh(projected + self.from_state.call(h))  # h = tanh(Wx·x + Wh·h + b)
        return (h,)

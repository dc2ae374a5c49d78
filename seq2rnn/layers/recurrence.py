from collections.abc import Sequence
from typing import Any, Self

import keras
import tensorflow as tf

from seq2rnn.layers.cell import Cell, State
from seq2rnn.layers.scan import scan

_KERAS_ARGUMENTS = {
    "stateful": "Pass the last state back as `initial_state`, or run the cell in keras.layers.RNN.",
    "unroll": "Run the cell in keras.layers.RNN, which has it.",
    "zero_output_for_mask": "Its masked steps always give zeros, unlike those of keras.layers.RNN.",
    "dropout": "Put a keras.layers.Dropout before it.",
    "recurrent_dropout": "For that, run one of Keras's own cells in keras.layers.RNN.",
}
"""What to do instead of each argument that only Keras's recurrent layers have."""


@keras.saving.register_keras_serializable("seq2rnn")
class Recurrence(keras.layers.Layer):
    """Runs a cell over [batch, time, features], and returns its outputs, [batch, time, units].

    A masked step leaves the state alone, and its output is zero.

    Args:
        cell: a `VanillaCell`, `GRUCell`, `LSTMCell` or another subclass of `Cell`.
        reverse: whether to read from the last step to the first. Outputs keep the inputs' order.
        learned_state: whether the initial state is learned. A call can still give its own.
        return_state: whether to return `(outputs, *last_state)`.
        bptt_window: the state's gradient is cut each time this many unmasked steps have passed.
        return_sequences: if false, only the last unmasked step's output is returned.
        go_backwards: whether to flip the inputs first, as Keras does. The outputs stay flipped.
    """

    stateful, states = False, None  # `keras.layers.Bidirectional` asks for these.

    def __init__(
        self,
        cell: Cell,
        reverse: bool = False,
        learned_state: bool = False,
        return_state: bool = False,
        bptt_window: int | None = None,
        *,
        return_sequences: bool = True,
        go_backwards: bool = False,
        **kwargs: Any,
    ) -> None:
        for name, advice in _KERAS_ARGUMENTS.items():
            if name in kwargs:
                raise ValueError(f"Recurrence has no argument `{name}`. {advice}")
        super().__init__(**kwargs)
        if not isinstance(cell, Cell):
            raise TypeError(
                f"Recurrence needs a cell from seq2rnn.layers, but got {cell!r}. "
                "Run other cells with keras.layers.RNN."
            )
        if bptt_window is not None and bptt_window < 1:
            raise ValueError(f"A window needs at least 1 step, but got bptt_window={bptt_window}.")
        if kwargs.get("dtype") and not cell.built:  # Keras does not pass it on.
            cell.dtype_policy = self.dtype_policy
        self.cell = cell
        self.reverse = reverse
        self.learned_state = learned_state
        self.return_state = return_state
        self.bptt_window = bptt_window
        self.return_sequences = return_sequences
        self.go_backwards = go_backwards
        self.supports_masking = True

    def build(self, inputs_shape: Sequence[int | None]) -> None:
        if not self.cell.built:
            self.cell.build(inputs_shape)
        if self.learned_state:
            # If it started near zero, normalising Wh·h would give a huge first gradient.
            initializer = keras.initializers.RandomUniform(-0.5, 0.5)
            shape = (self.cell.state_parts, self.cell.units)
            self.start = self.add_weight(shape, initializer, name="start")

    def run(
        self, projected: tf.Tensor, mask: tf.Tensor | None, state: State | None = None
    ) -> tuple[tf.Tensor, State]:
        """The loop over inputs [batch, time, ...] that the cell has already projected."""

        def step(projected: tf.Tensor, state: State) -> tuple[tuple[tf.Tensor], State]:
            state = self.cell.step(projected, state)
            return (state[0],), state

        if state is None:
            zeros = tf.zeros([tf.shape(projected)[0], self.cell.units], projected.dtype)
            state = (zeros,) * self.cell.state_parts
            if self.learned_state:
                state = tuple(zeros + part for part in tf.unstack(self.start))
        (outputs,), state = scan(
            step,
            projected,
            state,
            outputs=(projected.dtype,),
            mask=mask,
            reverse=self.reverse,
            window=self.bptt_window,
        )
        return outputs, state

    def call(
        self, inputs: tf.Tensor, initial_state: Any = None, mask: tf.Tensor | None = None
    ) -> tf.Tensor | tuple[tf.Tensor, ...]:
        if mask is None:  # Keras does not pass the inputs' mask if there is an initial state too.
            mask = getattr(inputs, "_keras_mask", None)
        inputs, mask = self._flipped(inputs), self._flipped(mask)
        outputs, state = self.run(
            self.cell.project(inputs),
            None if mask is None else tf.cast(mask, tf.bool),
            None if initial_state is None else tuple(tf.nest.flatten(initial_state)),
        )
        if not self.return_sequences:
            outputs = state[0]
        elif mask is not None:
            outputs *= tf.cast(mask, outputs.dtype)[:, :, None]
        return (outputs, *state) if self.return_state else outputs

    def _flipped(self, x: Any) -> Any:
        return keras.ops.flip(x, 1) if self.go_backwards and x is not None else x

    def compute_output_shape(self, inputs_shape: Sequence[int | None]) -> tuple:
        batch, time, _ = inputs_shape
        states = [(batch, size) for size in self.cell.state_size]
        outputs = (batch, time, self.cell.units) if self.return_sequences else states[0]
        return (outputs, *states) if self.return_state else outputs

    def compute_mask(self, inputs: tf.Tensor, mask: Any) -> Any:
        mask = self._flipped(mask) if self.return_sequences else None
        return [mask, *[None] * self.cell.state_parts] if self.return_state else mask

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "cell": keras.saving.serialize_keras_object(self.cell),
            "reverse": self.reverse,
            "learned_state": self.learned_state,
            "return_state": self.return_state,
            "bptt_window": self.bptt_window,
            "return_sequences": self.return_sequences,
            "go_backwards": self.go_backwards,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**{**config, "cell": keras.saving.deserialize_keras_object(config["cell"])})

"""What all cells share: two projections, and the contract of `keras.layers.RNN`."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from seq2rnn.layers.linear import Linear

State = tuple[tf.Tensor, ...]
"""A cell's state: [batch, hidden] tensors, of which the first is its output."""


CUSTOM_CELLS: dict[str, type["Cell"]] = {}
"""The subclasses of `Cell` that the user's program has defined, by the names that configs use."""


class Cell(keras.layers.Layer):
    """A recurrent cell in two halves.

    `project` computes Wx·x + b. It needs no state, so it is done for all time steps in one matrix
    product. `step` computes the next state from one time step of that result and the current state.
    A subclass writes `step`, in which `self.from_state(h)` is Wh·h.

    Args:
        units: the width of the state.
        layer_norm: whether Wx·x and Wh·h are each RMS-normalised, with a learned gain.
    """

    gate_biases: tuple[float, ...] = (0.0,)
    """The initial value of b, for each block of `units` columns in the projections."""
    state_parts = 1
    """How many tensors the state has."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if not cls.__module__.startswith("seq2rnn."):
            CUSTOM_CELLS[cls.__name__] = keras.saving.register_keras_serializable()(cls)

    def __init__(self, units: int, layer_norm: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if units < 1:
            raise ValueError(f"A cell needs at least 1 unit, but got units={units}.")
        self.units = self.output_size = units
        self.state_size = [units] * self.state_parts
        self.layer_norm = layer_norm

    def build(self, input_shape: Sequence[Any]) -> None:
        width = len(self.gate_biases) * self.units
        self.from_input = Linear(
            input_shape[-1],
            width,
            normalised=self.layer_norm,
            bias_initializer=lambda shape, dtype: tf.repeat(
                tf.constant(self.gate_biases, dtype), self.units
            ),
            dtype=self.dtype_policy,
            trainable=self.trainable,
        )
        self.from_state = Linear(
            self.units,
            width,
            normalised=self.layer_norm,
            biased=False,
            initializer="orthogonal",
            dtype=self.dtype_policy,
            trainable=self.trainable,
        )

    def project(self, inputs: tf.Tensor) -> tf.Tensor:
        return self.from_input.call(inputs)

    def step(self, projected: tf.Tensor, state: State) -> State:
        raise NotImplementedError(f"{type(self).__name__} needs a method `step(projected, state)`.")

    def call(self, inputs: tf.Tensor, states: Sequence[tf.Tensor]) -> tuple[tf.Tensor, list]:
        state = self.step(self.project(inputs), tuple(tf.nest.flatten(states)))
        return state[0], list(state)

    def get_initial_state(self, batch_size: int | tf.Tensor) -> list[tf.Tensor]:
        return [tf.zeros([batch_size, size], self.compute_dtype) for size in self.state_size]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "units": self.units, "layer_norm": self.layer_norm}

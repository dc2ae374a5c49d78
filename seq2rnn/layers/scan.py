"""The one loop over time. Direction and masking live here and nowhere else."""

from collections.abc import Callable
from typing import Any, TypeVar

import tensorflow as tf

S = TypeVar("S")


def scan(
    step: Callable[[Any, S], tuple[tuple[tf.Tensor, ...], S]],
    inputs: Any,
    state: S,
    *,
    outputs: tuple[tf.DType, ...],
    mask: tf.Tensor | None = None,
    reverse: bool = False,
) -> tuple[tuple[tf.Tensor, ...], S]:
    """Applies `step` along the first axis of `inputs`. Returns its outputs and the last state.

    Args:
        step: takes one time step of the inputs and the state, to a tuple of outputs and a state.
        inputs: a tensor, or a nest of them, of shape [time, batch, ...].
        state: a nest of [batch, ...] tensors.
        outputs: the type of each output.
        mask: [time, batch]. Where it is false the state is kept, and the outputs mean nothing.
        reverse: whether to go from the last step to the first. Outputs keep the inputs' order.
    """
    time = tf.shape(tf.nest.flatten(inputs)[0])[0]
    sliced = tf.nest.map_structure(lambda x: tf.TensorArray(x.dtype, time).unstack(x), inputs)

    def body(count: tf.Tensor, state: S, written: tuple) -> tuple[tf.Tensor, S, tuple]:
        t = time - 1 - count if reverse else count
        values, stepped = step(tf.nest.map_structure(lambda x: x.read(t), sliced), state)
        if mask is not None:
            real = tf.gather(mask, t)  # [batch]; version 1 of `where` picks whole rows, quickly.
            stepped = tf.nest.map_structure(
                lambda new, old: tf.compat.v1.where(real, new, old), stepped, state
            )
        written = tuple(array.write(t, x) for array, x in zip(written, values, strict=True))
        return count + 1, stepped, written

    blank = tuple(tf.TensorArray(dtype, time) for dtype in outputs)
    _, state, written = tf.while_loop(
        lambda *_: True,
        body,
        (0, state, blank),
        maximum_iterations=time,  # XLA needs the count in this form.
    )
    return tuple(array.stack() for array in written), state

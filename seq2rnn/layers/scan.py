"""The one loop over time. Direction, masking and truncation live here and nowhere else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import tensorflow as tf

S = TypeVar("S")

_recorded_loops: ContextVar[list[list[Any]]] = ContextVar("loops")


def scan(
    step: Callable[[Any, S], tuple[tuple[tf.Tensor, ...], S]],
    inputs: Any,
    state: S,
    *,
    outputs: tuple[tf.DType, ...],
    mask: tf.Tensor | None = None,
    reverse: bool = False,
    window: int | None = None,
) -> tuple[tuple[tf.Tensor, ...], S]:
    """Applies `step` at each time step. Returns its outputs [batch, time, ...] and the last state.

    Args:
        step: takes one time step of the inputs, and the state. It returns a tuple of outputs, and
            the next state.
        inputs: a tensor, or a nest of them, of shape [batch, time, ...].
        state: a nest of [batch, ...] tensors.
        outputs: the type of each output.
        mask: [batch, time]. Where it is false the state is kept, and the outputs mean nothing.
        reverse: whether to go from the last step to the first. Outputs keep the inputs' order.
        window: truncated backpropagation through time (Williams and Peng 1990). Each time this
            many unmasked steps have passed, the state keeps its value but its gradient is cut.
    """
    if reverse:
        inputs, mask = tf.nest.map_structure(_reverse_time, (inputs, mask))
        results, state = scan(step, inputs, state, outputs=outputs, mask=mask, window=window)
        return tuple(map(_reverse_time, results)), state

    # Only inside the loop is time the first axis, so that each step's slice is contiguous.
    inputs = tf.nest.map_structure(_swap_batch_and_time, inputs)
    mask = None if mask is None else _swap_batch_and_time(mask)
    time = tf.shape(tf.nest.flatten(inputs)[0])[0]
    sliced = tf.nest.map_structure(lambda x: tf.TensorArray(x.dtype, time).unstack(x), inputs)
    window_starts = None
    if window:
        counted = tf.ones([time, tf.shape(tf.nest.flatten(state)[0])[0]]) if mask is None else mask
        taken = tf.cumsum(tf.cast(counted, tf.int32), exclusive=True)
        window_starts = (taken > 0) & tf.equal(taken % window, 0)  # [time, batch]
    if (recorded := _recorded_loops.get(None)) is not None:
        recorded.append([])

    def body(t: tf.Tensor, state: S, written: tuple) -> tuple[tf.Tensor, S, tuple]:
        if recorded:  # The copy gets only the gradient of this step and of later ones.
            recorded[-1].append(state := tf.nest.map_structure(tf.identity, state))
        given = state
        if window_starts is not None:
            given = _select_rows(
                tf.gather(window_starts, t), tf.nest.map_structure(tf.stop_gradient, state), state
            )
        values, stepped = step(tf.nest.map_structure(lambda x: x.read(t), sliced), given)
        if mask is not None:
            stepped = _select_rows(tf.gather(mask, t), stepped, state)
        written = tuple(array.write(t, x) for array, x in zip(written, values, strict=True))
        return t + 1, stepped, written

    empty = tuple(tf.TensorArray(dtype, time) for dtype in outputs)
    _, state, written = tf.while_loop(
        lambda *_: True,
        body,
        (0, state, empty),
        maximum_iterations=time,  # XLA needs the count in this form.
    )
    return tuple(_swap_batch_and_time(array.stack()) for array in written), state


def _reverse_time(x: tf.Tensor | None) -> tf.Tensor | None:
    return None if x is None else tf.reverse(x, [1])


def _swap_batch_and_time(x: tf.Tensor) -> tf.Tensor:
    return tf.transpose(x, [1, 0, *range(2, len(x.shape))])


def _select_rows(rows: tf.Tensor, these: S, others: S) -> S:
    """Version 1 of `tf.where` selects whole rows, and is faster at it than version 2."""
    return tf.nest.map_structure(lambda x, y: tf.compat.v1.where(rows, x, y), these, others)


@contextmanager
def recording_states() -> Iterator[list[list[Any]]]:
    """Records, for each loop that runs eagerly, the state that each of its steps starts from."""
    token = _recorded_loops.set([])
    try:
        yield _recorded_loops.get()
    finally:
        _recorded_loops.reset(token)

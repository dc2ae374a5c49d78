"""The one loop over time. Direction, masking and truncation live here and nowhere else."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import tensorflow as tf

S = TypeVar("S")

_loops: ContextVar[list[list[Any]]] = ContextVar("loops")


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
    """Applies `step` along the first axis of `inputs`. Returns its outputs and the last state.

    Args:
        step: takes one time step of the inputs and the state, to a tuple of outputs and a state.
        inputs: a tensor, or a nest of them, of shape [time, batch, ...].
        state: a nest of [batch, ...] tensors.
        outputs: the type of each output.
        mask: [time, batch]. Where it is false the state is kept, and the outputs mean nothing.
        reverse: whether to go from the last step to the first. Outputs keep the inputs' order.
        window: truncated backpropagation through time (Williams and Peng 1990). After each so many
            real steps, the state's value goes on but its gradient stops.
    """
    time = tf.shape(tf.nest.flatten(inputs)[0])[0]
    sliced = tf.nest.map_structure(lambda x: tf.TensorArray(x.dtype, time).unstack(x), inputs)
    edges = None
    if window:
        real = tf.ones([time, tf.shape(tf.nest.flatten(state)[0])[0]]) if mask is None else mask
        taken = tf.cumsum(tf.cast(real, tf.int32), exclusive=True, reverse=reverse)
        edges = (taken > 0) & tf.equal(taken % window, 0)  # [time, batch]
    if (watched := _loops.get(None)) is not None:
        watched.append([])

    def body(count: tf.Tensor, state: S, written: tuple) -> tuple[tf.Tensor, S, tuple]:
        t = time - 1 - count if reverse else count
        if watched:  # A copy's gradient is only what comes through this step and later ones.
            watched[-1].append(state := tf.nest.map_structure(tf.identity, state))
        given = state
        if edges is not None:
            given = _pick(
                tf.gather(edges, t), tf.nest.map_structure(tf.stop_gradient, state), state
            )
        values, stepped = step(tf.nest.map_structure(lambda x: x.read(t), sliced), given)
        if mask is not None:
            stepped = _pick(tf.gather(mask, t), stepped, state)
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


def _pick(rows: tf.Tensor, these: S, others: S) -> S:
    """Version 1 of `where` picks whole rows, quickly."""
    return tf.nest.map_structure(lambda x, y: tf.compat.v1.where(rows, x, y), these, others)


@contextmanager
def watching() -> Iterator[list[list[Any]]]:
    """Gathers, for each loop that runs eagerly, the state that each of its steps starts from."""
    token = _loops.set([])
    try:
        yield _loops.get()
    finally:
        _loops.reset(token)

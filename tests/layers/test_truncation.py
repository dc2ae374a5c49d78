import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers import GRUCell, LSTMCell, Recurrence, VanillaCell

TIME = 7
INPUTS = tf.random.stateless_normal([2, TIME, 3], [1, 2])
cells = pytest.mark.parametrize("cell_type", [VanillaCell, GRUCell, LSTMCell])


def run(cell, window, weights, reverse=False, mask=None):
    """The outputs, and the gradients of their weighted sum for the inputs and the cell."""
    layer = Recurrence(cell, reverse=reverse, bptt_window=window)
    with tf.GradientTape() as tape:
        tape.watch(INPUTS)
        outputs = layer(INPUTS, mask=mask)
        loss = tf.reduce_sum(outputs * np.float32(weights)[:, None])
    return [np.asarray(x) for x in (outputs, *tape.gradient(loss, [INPUTS, *cell.weights]))]


@cells
def test_a_window_keeps_the_values_and_a_long_one_the_gradients_too(cell_type):
    cell = cell_type(4)
    full, long, short = (run(cell, window, np.ones(TIME)) for window in (None, TIME, 3))
    for ours, theirs in zip(long, full, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
    np.testing.assert_equal(short[0], full[0])
    assert not np.allclose(short[1], full[1])


@cells
@pytest.mark.parametrize(("reverse", "step", "reached"), [(False, 4, [3, 4]), (True, 1, [1, 2, 3])])
def test_no_gradient_crosses_an_edge_and_within_a_window_it_is_whole(
    cell_type, reverse, step, reached
):
    cell, weights = cell_type(4), np.eye(TIME)[step]
    cut, full = (run(cell, window, weights, reverse)[1] for window in (3, None))
    assert np.flatnonzero(abs(cut).sum((0, 2))).tolist() == reached
    np.testing.assert_allclose(cut[:, reached], full[:, reached], atol=1e-6)


def test_padding_does_not_move_the_edges():
    mask = tf.sequence_mask([TIME, 5], TIME)
    gradient = run(GRUCell(4), 3, np.eye(TIME)[2], reverse=True, mask=mask)[1]
    assert [np.flatnonzero(abs(row).sum(1)).tolist() for row in gradient] == [[2, 3], [2, 3, 4]]

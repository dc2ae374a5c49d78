import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers import LSTMCell, Recurrence, VanillaCell
from seq2rnn.runs.report.flow import Probe, measure, verdict


@pytest.mark.parametrize(
    ("gain", "word"), [(0.5, "vanishes"), (0.8, "fades"), (1, "neither"), (1.5, "explodes")]
)
def test_a_linear_recurrence_scales_the_gradient_by_its_gain_at_each_step(gain, word):
    layer = Recurrence(VanillaCell(4))
    layer.build((None, None, 1))
    layer.cell.from_state.kernel.assign(gain * np.eye(4))
    position = np.array([5, 12, 12])

    def loss():  # With no input the state stays at zero, where tanh has a slope of 1.
        outputs = layer(tf.zeros([3, 15, 1]))[:, :, 0]
        return tf.gather(outputs, position, batch_dims=1) + outputs[:, 2]  # A shortcut, to ignore.

    sizes = measure(Probe(loss, position, -1))
    np.testing.assert_allclose(sizes, gain ** np.arange(1, 13), rtol=1e-5)
    assert verdict(sizes).startswith(f"The gradient {word}")


def test_both_parts_of_an_lstms_state_are_counted_once():
    layer, inputs = Recurrence(LSTMCell(3), return_state=True), tf.ones([1, 5, 2])
    wanted = []
    for cut in (4, 3, 2, 1):
        _, *state = layer(inputs[:, :cut])
        with tf.GradientTape() as tape:
            tape.watch(state)
            loss = layer(inputs[:, cut:], initial_state=state)[0][:, -1, 0]
        wanted.append(np.linalg.norm(tape.gradient(loss, state)))
    sizes = measure(Probe(lambda: layer(inputs)[0][:, -1, 0], np.array([4]), -1))
    np.testing.assert_allclose(sizes, wanted, rtol=1e-4)


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ([2, 1, 0.03, 0.01], "beyond 3 steps back"),
        ([2, 40, 30], "2 steps back it is 20 times as large"),
        ([2, 1, 0.5], "3 steps back, it has 25% of its size"),
    ],
)
def test_a_verdict_counts_the_first_size_as_one_step_back(sizes, words):
    assert words in verdict(np.array(sizes))

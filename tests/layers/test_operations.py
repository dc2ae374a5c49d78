"""Each operation with a gradient of its own, beside the plain formula that it stands for."""

import numpy as np
import pytest
import tensorflow as tf

from seq2rnn.layers.attention import attention_weights, weighted_sum
from seq2rnn.layers.embedding import cross_entropy
from seq2rnn.layers.gru import gru
from seq2rnn.layers.operations import log_partition, product, products_in, rms_normalise

LABELS = tf.constant([0, 6, 2])


def plain_rms(x, gain):
    return gain * x / tf.sqrt(tf.reduce_mean(x**2, 1, keepdims=True) + 1e-6)


def plain_gru(a, b, h):
    update, reset = tf.split(tf.sigmoid(a + b)[:, :4], 2, 1)
    return update * h + (1 - update) * tf.tanh(a[:, 4:] + reset * b[:, 4:])


def plain_weights(query, keys, v, padding):
    return tf.nn.softmax((tf.tanh(query[:, None] + keys) @ v)[:, :, 0] + padding)


def plain_partition(x, table, bias):
    return tf.reduce_logsumexp(x @ tf.transpose(table) + bias, 1)


def plain_loss(x, table, bias):
    smoothed = 0.9 * tf.one_hot(LABELS, 7, dtype=x.dtype) + 0.1 / 7
    return -tf.reduce_sum(smoothed * tf.nn.log_softmax(x @ tf.transpose(table) + bias), 1)


@pytest.mark.parametrize(
    ("fast", "plain", "shapes"),
    [
        (product, tf.matmul, [(3, 4), (4, 5)]),
        (rms_normalise, plain_rms, [(3, 4), (4,)]),
        (gru, plain_gru, [(3, 6), (3, 6), (3, 2)]),
        (attention_weights, plain_weights, [(2, 4), (2, 3, 4), (4, 1), (2, 3)]),
        (weighted_sum, lambda *x: tf.einsum("bt,bth->bh", *x), [(2, 3), (2, 3, 4)]),
        (log_partition, plain_partition, [(3, 4), (7, 4), (7,)]),
        (lambda *x: cross_entropy(*x, LABELS, 0.1), plain_loss, [(3, 4), (7, 4), (7,)]),
    ],
)
def test_values_equal_the_plain_formula_and_gradients_finite_differences(fast, plain, shapes):
    random = np.random.default_rng(0)
    arguments = [tf.constant(random.normal(size=shape)) for shape in shapes]
    np.testing.assert_allclose(fast(*arguments), plain(*arguments), atol=1e-12)
    for written, measured in zip(*tf.test.compute_gradient(fast, arguments, 1e-5), strict=True):
        np.testing.assert_allclose(written, measured, atol=1e-6)


def test_a_row_of_weight_three_counts_as_three_rows_and_one_of_weight_zero_as_none():
    random, weights = np.random.default_rng(0), np.array([1, 3, 0, 2])
    x, table, bias = (random.normal(size=shape) for shape in [(2, 5), (4, 5), (4,)])
    repeated = (np.repeat(rows, weights, 0) for rows in (table, bias))
    found = cross_entropy(x, table, bias, [0, 3], 0.1, weights.astype(float))
    np.testing.assert_allclose(found, cross_entropy(x, *repeated, [0, 4], 0.1), atol=1e-12)


def test_in_bfloat16_a_product_and_its_gradients_round_their_factors_and_their_results_once():
    def rounded(x):
        return tf.cast(tf.cast(x, tf.bfloat16), tf.float64).numpy()

    random = np.random.default_rng(0)
    x, kernel, dy = (tf.constant(random.normal(size=(9, 9)), tf.float32) for _ in range(3))
    with products_in("bfloat16", on_cpu=True):
        with tf.GradientTape() as tape:
            tape.watch([x, kernel])
            y = product(x, kernel)
        found = [y, *tape.gradient(y, [x, kernel], dy)]
    x, kernel, dy = map(rounded, (x, kernel, dy))
    for ours, exact in zip(found, (x @ kernel, dy @ kernel.T, x.T @ dy), strict=True):
        assert ours.dtype == tf.float32
        np.testing.assert_allclose(ours, exact, rtol=2**-8)
        np.testing.assert_array_equal(ours, rounded(ours))


@pytest.mark.parametrize("on_cpu", [True, False])
def test_the_output_layer_rounds_in_bfloat16_and_only_inside_the_block(on_cpu):
    arguments = [[257.0]], [[1.0]], [0.5]  # 257 needs nine bits, and bfloat16 has eight.
    with products_in("bfloat16", on_cpu):
        assert log_partition(*arguments).numpy() == [256.5]
    assert log_partition(*arguments).numpy() == [257.5]


def test_large_logits_do_not_overflow():
    assert log_partition([[1000.0]], [[1.0], [0.0]], [0.0, 0.0]).numpy() == [1000]

"""Each of the kernel's operations beside its NumPy twin."""

from ctypes import Structure, byref, c_float, c_size_t, c_void_p

import numpy as np
import pytest

from seq2rnn.decoding.engines.native import library
from seq2rnn.decoding.engines.native.packing import Packer

sizes = pytest.mark.parametrize("size", [1, 3, 17, 67, 130])
chance = np.random.default_rng(0)


class Rows(Structure):
    _fields_ = (("values", c_void_p), ("stride", c_size_t))


def normal(*shape, scale=1):
    return chance.normal(0, scale, shape).astype(np.float32)


def call(function, *arguments):
    function(*(c_void_p(x.ctypes.data) if isinstance(x, np.ndarray) else x for x in arguments))


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-5, atol=2e-5)


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def rms_normalised(x):
    return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-6)


def log_softmax(x):
    return x - np.logaddexp.reduce(x.astype(float))


def linear(kernel, x, matrix, **vectors):
    packer, y = Packer(), np.empty((len(x), len(matrix)), np.float32)
    layer, integers = packer.linear(matrix, **vectors)
    inputs, outputs = (Rows(rows.ctypes.data, rows.shape[1]) for rows in (x, y))
    space = np.empty((len(x), integers.shape[1]), np.int8)
    call(kernel.linear, byref(layer), inputs, len(x), outputs, space)
    return y


@sizes
@pytest.mark.parametrize("outputs", [1, 63, 65, 130])
def test_a_linear_layer_multiplies_exactly_what_it_has_rounded(kernel, size, outputs):
    def on_the_grid(rows):
        """Each row is a multiple of integers of which the largest is 127."""
        integers = chance.integers(-127, 128, (rows, size))
        integers[:, 0] = chance.choice([-127, 127], rows)
        return (integers * normal(rows, 1, scale=1 / 127 / size**0.25)).astype(np.float32)

    x, matrix, gain, bias = on_the_grid(5), on_the_grid(outputs), normal(outputs), normal(outputs)
    assert_close(linear(kernel, x, matrix), x @ matrix.T)
    expected = gain * rms_normalised(x.astype(float) @ matrix.T) + bias
    assert_close(linear(kernel, x, matrix, gain=gain, bias=bias), expected)


def test_a_linear_layer_rounds_to_the_nearest_integer(kernel):
    x = np.array([[127, 0.4, 0.6, -0.6, -126.6], [0] * 5], np.float32)
    assert_close(linear(kernel, x, np.eye(5, dtype=np.float32)), np.rint(x))


def test_the_largest_factors_do_not_saturate(kernel):
    x = np.array([[1] * 8191, [-1] * 8191], np.float32)
    assert_close(linear(kernel, x, x), x @ x.T)


@sizes
def test_layer_normalisation(kernel, size):
    x, gain, bias = normal(size), normal(size), normal(size)
    expected = gain * rms_normalised(x - x.mean()) + bias
    call(
        kernel.normalise, byref(library.Normalisation(gain.ctypes.data, bias.ctypes.data)), x, size
    )
    assert_close(x, expected)


@sizes
@pytest.mark.parametrize("scale", [1, 200])
@pytest.mark.parametrize("kind", library.CELL_KINDS)
def test_the_cells(kernel, kind, scale, size):
    x, u, state = normal(4, size, scale=scale), normal(4, size), normal(2, size)
    (h, c), gates = state.copy(), x + u
    if kind == "vanilla":
        h = np.tanh(gates[0])
    elif kind == "gru":
        new = np.tanh(x[2] + sigmoid(gates[1]) * u[2])
        h = new + sigmoid(gates[0]) * (h - new)
    else:
        c = sigmoid(gates[1]) * c + sigmoid(gates[0]) * np.tanh(gates[2])
        h = sigmoid(gates[3]) * np.tanh(c)
    call(kernel.step_cell, library.CELL_KINDS.index(kind), x, u, state, size)
    assert_close(state, [h, c])


@sizes
@pytest.mark.parametrize("time", [1, 19])
def test_attention(kernel, size, time):
    query, keys, v, weights = normal(size), normal(time, size), normal(size), normal(time)
    call(kernel.attend, query, keys, v, time, size, weights)
    assert_close(weights, np.exp(log_softmax(np.tanh(query + keys) @ v)))


@sizes
@pytest.mark.parametrize("scale", [1, 200])
def test_the_operations_on_one_vector(kernel, size, scale):
    x, other = normal(size, scale=scale), normal(size)
    softmax, tanh, relu, total = (x.copy() for _ in range(4))
    call(kernel.log_softmax, softmax, size)
    call(kernel.apply_tanh, tanh, size)
    call(kernel.apply_relu, relu, size)
    np.testing.assert_equal(relu, np.maximum(x, 0))
    call(kernel.add_scaled, total, c_float(0.5), other, size)
    assert_close([softmax, tanh, total], [log_softmax(x), np.tanh(x), x + 0.5 * other])

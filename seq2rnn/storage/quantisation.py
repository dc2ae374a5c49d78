"""Weights in 8 bits: each matrix as integers, with a scale for each of its output units."""

import numpy as np

from seq2rnn.storage.arrays import Arrays

SCALE = ":scale"
"""A matrix's scales are stored under its name and this."""


def quantise(weights: Arrays) -> Arrays:
    """Quantising the result of `dequantise` gives the same integers and scales again."""
    arrays = dict(weights)
    for name, matrix in weights.items():
        if matrix.ndim == 2 and min(matrix.shape) > 1:
            largest = np.abs(matrix).max(1 if name.endswith("/table") else 0, keepdims=True)
            # With only 12 bits in a scale, its products with the integers are exact.
            fraction, exponent = np.frexp(np.maximum(largest, 1e-20) / 127)
            scale = np.ldexp(np.round(fraction * 4096) / 4096, exponent)
            arrays |= {name: np.round(matrix / scale).astype(np.int8), name + SCALE: scale}
    return arrays


def dequantise(arrays: Arrays) -> Arrays:
    """Float32 weights, whether or not they were quantised."""
    return {
        name: array * arrays[name + SCALE] if name + SCALE in arrays else array
        for name, array in arrays.items()
        if not name.endswith(SCALE)
    }

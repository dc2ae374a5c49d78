"""A model's weights as named arrays. The names are part of the stored format."""

import random
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.errors import UserError

Named = dict[str, keras.Variable | tf.Variable]


def named_weights(layer: keras.layers.Layer) -> Named:
    """Each weight by the attributes that lead to it. A shared one goes by its first name."""
    first_names: dict[int, tuple[str, keras.Variable]] = {}
    for name, variable in _walk(layer, ()):
        first_names.setdefault(id(variable), (name, variable))
    return dict(first_names.values())


def _walk(node: Any, path: tuple[str, ...]) -> Iterator[tuple[str, keras.Variable]]:
    if isinstance(node, keras.Variable):
        yield "/".join(path), node
    elif isinstance(node, list):
        for index, child in enumerate(node):
            yield from _walk(child, (*path, str(index)))
    elif isinstance(node, keras.layers.Layer):
        for name, child in sorted(vars(node).items()):
            if not name.startswith("_"):
                yield from _walk(child, (*path, name))


def values_of(variables: Named) -> dict[str, np.ndarray]:
    return {name: np.asarray(variable.numpy()) for name, variable in variables.items()}


def assign(variables: Named, arrays: Mapping[str, np.ndarray]) -> None:
    """Gives every variable its stored value, or none of them."""
    wanted = {(name, tuple(variable.shape)) for name, variable in variables.items()}
    if odd := wanted ^ {(name, array.shape) for name, array in arrays.items()}:
        raise UserError(
            f"The stored weights do not fit the model's settings and tokenizers: `{min(odd)[0]}` "
            "differs. Copy the whole folder again, unchanged."
        )
    for name, variable in variables.items():
        variable.assign(arrays[name])


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Fixes the first weights. Keras seeds initializers from `random`, which is then restored."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)

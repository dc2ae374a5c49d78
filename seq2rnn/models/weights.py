"""A model's weights as named arrays. The names are part of the stored format."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from seq2rnn.errors import UserError

NamedVariables = dict[str, keras.Variable | tf.Variable]


def named_weights(layer: keras.layers.Layer) -> NamedVariables:
    """Every weight, named by the attributes that lead to it. A shared one gets its first name."""
    named: NamedVariables = {}
    for path, weight in _walk(layer, (), seen=set()):
        if named.setdefault("/".join(path), weight) is not weight:
            raise UserError(f"Two weights would be stored as `{'/'.join(path)}`. Rename one.")
    return named


def _walk(node: Any, path: tuple[str, ...], seen: set[int]) -> Iterator[tuple[tuple, Any]]:
    if isinstance(node, keras.Variable | keras.layers.Layer):
        if id(node) in seen:
            return
        seen.add(id(node))
    if isinstance(node, keras.Variable):
        yield path, node
    for name, child in _children(node):
        yield from _walk(child, (*path, str(name)), seen)


def _children(node: Any) -> list[tuple[Any, Any]]:
    """A layer's public attributes come first, then its private ones, then any other weights."""
    if isinstance(node, keras.layers.Layer):
        names = sorted(vars(node).keys() - _keras_attributes(), key=lambda x: (x[0] == "_", x))
        return [*((name, vars(node)[name]) for name in names), ("weights", node.weights)]
    if isinstance(node, Mapping):
        return list(node.items())
    return list(enumerate(node)) if isinstance(node, list | tuple) else []


@cache
def _keras_attributes() -> set[str]:
    """Keras lists weights in private attributes of its own, whose names it is free to change."""
    return {name for name in vars(keras.layers.Layer()) if name.startswith("_")}


def values_of(variables: NamedVariables) -> dict[str, np.ndarray]:
    return {name: np.asarray(variable.numpy()) for name, variable in variables.items()}


def assign(variables: NamedVariables, arrays: Mapping[str, np.ndarray]) -> None:
    """Gives every variable its stored value. If one does not fit, none is changed."""
    wanted = {(name, tuple(variable.shape)) for name, variable in variables.items()}
    if differing := wanted ^ {(name, array.shape) for name, array in arrays.items()}:
        raise UserError(
            "The stored weights do not fit the model's settings, tokenizers and cell: "
            f"`{min(differing)[0]}` differs. Copy the whole folder again, unchanged."
        )
    for name, variable in variables.items():
        variable.assign(arrays[name])

"""The rows of a model's summary.

Keras lists only a model's outermost layers, and knows a shape only if it has called that layer
itself. So it is given a flat outline, in which each row stands for one part of the model.
"""

from collections.abc import Iterator
from typing import Any

import keras

from seq2rnn.layers import AdditiveAttention, Cell
from seq2rnn.layers.embedding import Embedding
from seq2rnn.layers.linear import Linear
from seq2rnn.layers.normalisation import Normalisation


class _Row(keras.layers.Layer):
    def __init__(self, name: str, part: Any, shape: tuple) -> None:
        super().__init__(name=name, trainable=part.trainable)
        self.part, self.shape = part, shape

    def compute_output_shape(self, input_shape: tuple) -> tuple:
        return tuple(self.shape)


def outline(model: keras.Model) -> keras.Model:
    """A part that is used twice, such as a tied embedding, has one row."""
    rows: dict[int, _Row] = {}
    for path, part, shape in _parts(model, ()):
        row_type = type(type(part).__name__, (_Row,), {})  # Keras prints the name of the class.
        rows.setdefault(id(part), row_type(".".join(path), part, shape))
    return keras.Sequential([keras.Input(()), *rows.values()], name=model.name)


def _parts(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, tuple]]:
    """Each part's attributes, the part and its output's shape, in the order of their making."""
    if isinstance(node, keras.Variable):
        yield path, node, node.shape
    elif width := _width(node):
        # Only the decoder's bridge runs once for a whole sentence, and so has no time axis.
        yield path, node, (None, width) if path[-1] == "bridge" else (None, None, width)
    elif isinstance(node, list):
        for number, child in enumerate(node):
            yield from _parts(child, (*path, str(number)))
    elif isinstance(node, keras.layers.Layer):
        for name, child in vars(node).items():
            if not name.startswith("_"):
                yield from _parts(child, (*path, name))


def _width(layer: Any) -> int | None:
    match layer:
        case Cell():
            return layer.units
        case AdditiveAttention():
            return layer.from_values.kernel.shape[0]
        case Embedding():
            return layer.table.shape[1]
        case Linear():
            return layer.kernel.shape[1]
        case Normalisation():
            return layer.gain.shape[0]
    return None

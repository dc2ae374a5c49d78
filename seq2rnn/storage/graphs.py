"""A model's ONNX graphs, in its folder. They can always be made again, so they are optional."""

import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.storage.arrays import Arrays, read_arrays, write_arrays
from seq2rnn.storage.model_folder import GRAPHS, ModelSpec

GRAPHS_VERSION = 1
"""Covers the graphs' inputs and outputs. Graphs of another version are passed over."""


class Graphs(NamedTuple):
    """Serialised ONNX models. They hold no weights, so further training does not outdate them."""

    encode: bytes
    step: bytes
    encode_int8: bytes
    step_int8: bytes

    def in_int8(self) -> "Graphs":
        return self._replace(encode=self.encode_int8, step=self.step_int8)


def write_graphs(folder: Path, graphs: Graphs, spec: ModelSpec, weights: Arrays) -> None:
    arrays = {name: np.frombuffer(graph, np.uint8) for name, graph in graphs._asdict().items()}
    write_arrays(folder / GRAPHS, {"made_for": _fingerprint(spec, weights)}, arrays)


def read_graphs(folder: Path, spec: ModelSpec, weights: Arrays) -> Graphs | None:
    """None if they are missing or damaged, or were made for a model of another shape."""
    try:
        header, arrays = read_arrays(folder / GRAPHS)
    except (OSError, UserError):
        return None
    if header.get("made_for") != _fingerprint(spec, weights):
        return None
    return Graphs(*(arrays[name].tobytes() for name in Graphs._fields))


def _fingerprint(spec: ModelSpec, weights: Arrays) -> int:
    metadata, shapes = spec.metadata, sorted((name, x.shape) for name, x in weights.items())
    sizes = [side.size for side in spec.tokenizers]
    settings = metadata.model.model_dump(exclude_defaults=True)  # A new setting changes nothing.
    facts = GRAPHS_VERSION, settings, metadata.shortlist, sizes, shapes
    return zlib.crc32(repr(facts).encode())

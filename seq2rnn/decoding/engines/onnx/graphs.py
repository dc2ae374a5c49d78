"""Makes a model's ONNX graphs, and trusts them only if they compute what the Keras model does."""

from pathlib import Path
from typing import Any

import numpy as np

from seq2rnn.decoding.engines.onnx.engine import OnnxEngine
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.graphs import Graphs, write_graphs
from seq2rnn.storage.model_folder import ModelSpec

TOLERANCE = 1e-2
"""In nats. Rounding stays far below it, and a wrong conversion goes far above."""


def convert_model(spec: ModelSpec, model: Any) -> tuple[Arrays, Graphs]:
    """The model's weights, and graphs that name them."""
    from seq2rnn.models.weights import named_weights, values_of

    try:
        from seq2rnn.decoding.engines.onnx.conversion import convert

        weights, graphs = values_of(named_weights(model)), convert(model)
        _compare(OnnxEngine(spec, weights, graphs, int8=False), model)
        OnnxEngine(spec, weights, graphs, int8=True)
    except Exception as error:  # A user's cell may hold any operation, and fail in any way.
        reason = excerpt(str(error).strip().partition("\n")[0] or type(error).__name__, 200)
        raise UserError(f"The model cannot be converted for ONNX Runtime: {reason}.") from error
    return weights, graphs


def store_graphs(folder: Path, spec: ModelSpec, model: Any) -> None:
    """A failure here costs only speed, so it is a warning."""
    try:
        weights, graphs = convert_model(spec, model)
        write_graphs(folder, graphs, spec, weights)
    except UserError as error:
        log.warn(f"{error} It will run on TensorFlow.")


def _compare(engine: OnnxEngine, model: Any) -> None:
    """Takes two steps for two sources of random pieces, of which one is padded."""
    import tensorflow as tf

    vocabularies, shortlist = model.vocabularies, engine.shortlist
    end = vocabularies.source_end_id
    ids = np.random.default_rng(0).integers(vocabularies.source_size, size=(2, 6), dtype=np.int32)
    ids[ids == end] = end + 1
    ids[0, -1], ids[1, 3:] = end, end
    targets = np.full((2, 2), shortlist.ids[-1])
    expected = tf.function(model.call, autograph=False)((ids, targets)).numpy()

    encoded, state = engine.encode(ids, np.array([6, 4], np.int32))
    for time, previous in enumerate([np.full(2, model.end_id, np.int32), targets[:, 0].copy()]):
        columns, _, state, _ = engine.step(encoded, np.arange(2, dtype=np.int32), previous, state)
        found = columns[:, shortlist.column] + shortlist.log_share
        if not np.abs(found - expected[:, time]).max() < TOLERANCE:
            raise ValueError("its graphs give other results than its Keras layers")

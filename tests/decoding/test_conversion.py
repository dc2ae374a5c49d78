import numpy as np
import onnx
import pytest
import tensorflow as tf

from seq2rnn import UserError
from seq2rnn.config.resolved import Architecture
from seq2rnn.decoding.engines.onnx import rewriting
from seq2rnn.decoding.engines.onnx.engine import OnnxEngine
from seq2rnn.decoding.engines.onnx.graphs import convert_model
from seq2rnn.decoding.engines.tensorflow import make_searcher
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Source
from seq2rnn.hardware.device import Device
from seq2rnn.hardware.threads import ThreadPool
from seq2rnn.layers import Cell
from seq2rnn.models.base import seeded
from seq2rnn.models.padded_batch import PaddedBatch
from seq2rnn.storage.graphs import read_graphs
from seq2rnn.storage.model_folder import read_model
from seq2rnn.tasks.registry import TASKS

SOURCES, TARGETS = [[300, 301, 302, 303, 304], [305]], [[310, 2], [311, 312, 313]]


class Halving(Cell):
    def step(self, projected, state):
        h = tf.tanh(projected + self.from_state(state[0]))
        return (tf.cond(tf.size(h) > 0, lambda: h / 2, lambda: h),)


class Exotic(Cell):
    def step(self, projected, state):
        return (tf.math.bessel_i0e(projected + self.from_state(state[0])),)


@pytest.fixture
def untrained(toy_run):
    def make(**settings):
        spec = read_model(toy_run / "model")[0]
        architecture = Architecture(embedding_size=6, hidden_size=8, attention_size=4, **settings)
        spec = spec._replace(metadata=spec.metadata.model_copy(update={"model": architecture}))
        with seeded(0):
            return spec, TASKS["translate"].make_model(spec)

    return make


@pytest.mark.parametrize(
    "settings",
    [
        {"cell": "lstm", "encoder_layers": 2, "decoder_layers": 2, "initial_state": "learned"},
        {"cell": "vanilla", "attention": "none", "bidirectional": False, "tie_embeddings": False},
        {
            "cell": "Halving",
            "layer_norm": False,
            "lexical_shortcut": False,
            "feed_forward_size": 19,
        },
    ],
)
def test_each_engine_computes_what_the_layers_do(untrained, settings):
    spec, model = untrained(**settings)
    converted = convert_model(spec, model)
    loss, attention = model.score(*(PaddedBatch.from_lists(x, 1) for x in (SOURCES, TARGETS)))
    exact, rounded = (
        Searcher(spec, [OnnxEngine(spec, *converted, int8)], ThreadPool(1), None)
        for int8 in (False, True)
    )
    sources, expected = list(map(Source, SOURCES)), -np.sum(loss, 1)
    np.testing.assert_allclose(rounded.log_probabilities(sources, TARGETS), expected, 0.02)
    for searcher in (exact, make_searcher(spec, model, Device("cpu", 1))):
        np.testing.assert_allclose(searcher.log_probabilities(sources, TARGETS), expected, 1e-5)
        encoded, state = searcher.engine.encode(
            *map(np.asarray, PaddedBatch.from_lists(SOURCES, 1))
        )
        first = searcher.engine.step(encoded, *np.int32([[0, 1], [1, 1]]), state)
        np.testing.assert_allclose(first.attention[:, :6], attention[:, 0], 1e-4)


def test_an_operation_that_onnx_lacks_is_named(untrained, capfd):
    with pytest.raises(UserError, match=r"cannot be converted.*no operation BesselI0e"):
        convert_model(*untrained(cell="Exotic", bidirectional=False))
    assert capfd.readouterr().err == ""


def test_graphs_that_compute_something_else_are_refused(untrained, monkeypatch):
    def spoil(graph):
        for node in graph.node:
            node.op_type = node.op_type.replace("Tanh", "Sigmoid")

    monkeypatch.setattr(rewriting, "spell_normalisations", spoil)
    with pytest.raises(UserError, match="other results than its Keras layers"):
        convert_model(*untrained(cell="vanilla", bidirectional=False))


def test_every_product_with_a_matrix_is_in_int8_even_inside_a_loop(toy_run):
    graphs = read_graphs(toy_run / "model", *read_model(toy_run / "model"))
    counts = [
        [node.op_type for node in part.node].count("MatMulIntegerToFloat")
        for graph in (graphs.encode_int8, graphs.step_int8)
        for part in rewriting.graphs_in(onnx.load_from_string(graph).graph)
    ]
    # The encoder has three projections, keys and the bridge, and one product in each direction.
    assert counts == [5, 1, 1, 7]

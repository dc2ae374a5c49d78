"""Runs a model's two graphs on ONNX Runtime."""

from typing import Any

import numpy as np
import onnxruntime

from seq2rnn.decoding.engines.base import Shortlists, State, Stepped, changed_weights
from seq2rnn.decoding.engines.readout import OutputLayer
from seq2rnn.errors import UserError
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.graphs import Graphs
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.storage.quantisation import dequantise, quantise

onnxruntime.disable_telemetry_events()  # On Windows, the variable that the package sets is ignored.


class OnnxEngine:
    def __init__(self, spec: ModelSpec, weights: Arrays, graphs: Graphs, int8: bool) -> None:
        self.shortlist = spec.shortlist
        self.graphs, self.int8 = graphs.in_int8() if int8 else graphs, int8
        self._open(weights)
        self._names = [output.name for output in self._encode.get_outputs()]
        self._state_names = [name for name in self._names if name.startswith("state")]

    def encode(
        self, ids: np.ndarray, length: np.ndarray, shortlists: Shortlists = ()
    ) -> tuple[Any, State]:
        # A sum over time adds four terms at once, and its last few in another order. Whole groups
        # make a sentence's bits independent of its padding, which rounding to int8 would magnify.
        ids = ids.take(range(ids.shape[1] + -ids.shape[1] % 4), 1, mode="clip")
        values = self._encode.run(None, {"ids": ids, "length": length})
        encoded = dict(zip(self._names, values, strict=True))
        return encoded, [encoded.pop(name) for name in self._state_names]

    def step(
        self, encoded: Any, sentence: np.ndarray, previous: np.ndarray, state: State
    ) -> Stepped:
        inputs = dict(zip(self._state_names, state, strict=True))
        inputs.update(encoded, previous=previous, sentence=sentence)
        log_probabilities, attention, *state = self._step.run(None, inputs)
        return Stepped(log_probabilities, attention, state, self._output.readout(log_probabilities))

    def follow(self, model: Any) -> None:
        if weights := changed_weights(model, self.weights):
            self._open(weights)

    def _open(self, weights: Arrays) -> None:
        self.weights = weights
        used = dequantise(quantise(weights)) if self.int8 else weights
        self._output = OutputLayer(
            used["output_embedding/table"], used["output_bias"], self.shortlist
        )
        self._encode = open_session(self.graphs.encode, used)
        self._step = open_session(self.graphs.step, used)


def open_session(graph: bytes, weights: Arrays) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Each core runs a batch of its own.
    options.log_severity_level = 4
    used = {name: x for name, x in weights.items() if name.encode() in graph}
    values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, used.values()))
    try:
        options.add_external_initializers(list(used), values)
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    except Exception as error:  # Its errors have no base class of their own.
        raise UserError(f"ONNX Runtime cannot open the graphs: {error}") from error

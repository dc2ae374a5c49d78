"""Runs the graphs of one model, or those of several as an ensemble."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime

from seq2rnn.errors import UserError
from seq2rnn.search.shortlist import Shortlist
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.graphs import Graphs
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.storage.quantisation import dequantise, quantise

State = list[np.ndarray]
"""Arrays with a row for each unfinished hypothesis."""


class Stepped(NamedTuple):
    log_probabilities: np.ndarray  # [rows, columns]
    attention: np.ndarray  # [rows, source time]
    state: State


Step = Callable[[np.ndarray, np.ndarray, State], Stepped]
"""It takes each row's previous piece, its sentence's number and its state."""


class Member(NamedTuple):
    """One model, as it is stored."""

    spec: ModelSpec
    weights: Arrays
    graphs: Graphs


def open_network(members: Sequence[Member], int8: bool) -> "Network | Ensemble":
    networks = [Network(member, int8) for member in members]
    return Ensemble(networks) if len(networks) > 1 else networks[0]


class Network:
    def __init__(self, member: Member, int8: bool) -> None:
        (metadata, (_, writer)), weights, graphs = member
        writable = metadata.shortlist or range(writer.size)
        self.shortlist = Shortlist(writable, writer.size, writer.unknown_id)
        if int8:
            weights, graphs = dequantise(quantise(weights)), graphs.in_int8()
        self._encode, self._step = _open(graphs.encode, weights), _open(graphs.step, weights)
        self._names = [output.name for output in self._encode.get_outputs()]
        self._state_names = [name for name in self._names if name.startswith("state")]

    def start_decoding(self, ids: np.ndarray, length: np.ndarray) -> tuple[Step, State]:
        """A step function for a batch of sources, and its first state."""
        # A sum over time adds four terms at once, and its last few in another order. Whole groups
        # make a sentence's bits independent of its padding, which rounding to int8 would magnify.
        ids = ids.take(range(ids.shape[1] + -ids.shape[1] % 4), 1, mode="clip")
        values = self._encode.run(None, {"ids": ids, "length": length})
        inputs = dict(zip(self._names, values, strict=True))

        def step(previous: np.ndarray, sentence: np.ndarray, state: State) -> Stepped:
            inputs.update(
                zip(self._state_names, state, strict=True), previous=previous, sentence=sentence
            )
            log_probabilities, attention, *state = self._step.run(None, inputs)
            return Stepped(log_probabilities, attention, state)

        return step, [inputs[name] for name in self._state_names]


class Ensemble:
    """A piece's probability is the mean of the members'. The attention is the first member's."""

    def __init__(self, members: Sequence[Network]) -> None:
        self.members = members
        self.shortlist = Shortlist.union([member.shortlist for member in members])
        self._widenings = [member.shortlist.widened(self.shortlist) for member in members]

    def start_decoding(self, ids: np.ndarray, length: np.ndarray) -> tuple[Step, State]:
        starts = [member.start_decoding(ids, length) for member in self.members]

        def step(previous: np.ndarray, sentence: np.ndarray, state: State) -> Stepped:
            parts = iter(state)
            results = [
                own(previous, sentence, [next(parts) for _ in first]) for own, first in starts
            ]
            terms = [
                result.log_probabilities.take(columns, 1) + shares
                for result, (columns, shares) in zip(results, self._widenings, strict=True)
            ]
            largest = np.maximum.reduce(terms)
            mean = largest + np.log(sum(np.exp(term - largest) for term in terms) / len(terms))
            return Stepped(mean, results[0].attention, [x for own in results for x in own.state])

        return step, [part for _, first in starts for part in first]


def _open(graph: bytes, weights: Arrays) -> onnxruntime.InferenceSession:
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

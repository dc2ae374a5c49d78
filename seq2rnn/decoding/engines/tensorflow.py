"""The engine that runs the Keras layers themselves, so it takes any cell and any device."""

from collections.abc import Callable
from typing import Any

import numpy as np
import tensorflow as tf

from seq2rnn.decoding.engines.base import EngineRequest, Shortlists, State, Stepped, members_of
from seq2rnn.decoding.engines.readout import OutputLayer
from seq2rnn.decoding.graph_search import GraphSearcher
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.hardware.device import Device
from seq2rnn.layers.dropout import NO_DROPOUT
from seq2rnn.layers.operations import forward_only
from seq2rnn.models import TranslationModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.search.step import take_rows
from seq2rnn.storage.model_folder import ModelSpec

_ROWS = tf.TensorSpec([None], tf.int32)


def open_searcher(request: EngineRequest) -> Searcher:
    return make_searcher(request.spec, request.load_model(), request.hardware.device)


def make_searcher(spec: ModelSpec, model: Any, device: Device) -> Searcher:
    """On a GPU the whole search is one graph, because a trip to the CPU at each step is slow."""
    kind = Searcher if device.cores else GraphSearcher
    with device.scope():
        engines = [TensorFlowEngine(member, device) for member in members_of(model)]
        return kind(spec, engines, device, lambda: model)


class TensorFlowEngine:
    """Its two graphs are traced once, when they are first needed, whatever the lengths."""

    _step: Callable[..., tuple]

    def __init__(self, model: TranslationModel, device: Device) -> None:
        self.model, self.device, self.shortlist = model, device, model.shortlist
        self.tables = tf.nest.map_structure(tf.Variable, model.lookup_tables())
        self._encode = device.compile(self._trace_encode, [BATCH_SPEC])
        self._output = _output_layer(model)

    def encode(
        self, ids: np.ndarray, length: np.ndarray, shortlists: Shortlists = ()
    ) -> tuple[Any, State]:
        encoded, state = self._encode(PaddedBatch(ids, length))
        return encoded, list(map(np.asarray, state))

    def step(
        self, encoded: Any, sentence: np.ndarray, previous: np.ndarray, state: State
    ) -> Stepped:
        log_probabilities, attention, *state = self._step(encoded, sentence, previous, state)
        gains, state = log_probabilities.numpy(), list(map(np.asarray, state))
        return Stepped(gains, np.asarray(attention), state, self._output.readout(gains))

    def follow(self, model: TranslationModel) -> None:
        with self.device.scope():
            tf.nest.map_structure(lambda x, new: x.assign(new), self.tables, model.lookup_tables())
        self._output = _output_layer(model)

    @forward_only()
    def _trace_encode(self, source: PaddedBatch) -> tuple[list, list]:
        """Tracing this shows what the step's inputs are, and how they are nested."""
        encoded, first_state = self.model.encode(source, NO_DROPOUT)

        @forward_only()
        def step(source: list, sentence: tf.Tensor, previous: tf.Tensor, state: list) -> tuple:
            logits, attention, next_state = self.model.decode_step(
                self.tables.of(previous),
                _nested(state, like=first_state),
                take_rows(_nested(source, like=encoded), sentence),
            )
            return tf.nn.log_softmax(logits), attention, *_flat(next_state)

        outputs = _flat(encoded), _flat(first_state)
        source_specs, state_specs = tf.nest.map_structure(tf.TensorSpec.from_tensor, outputs)
        self._step = self.device.compile(step, [source_specs, _ROWS, _ROWS, state_specs])
        return outputs


def _output_layer(model: TranslationModel) -> OutputLayer:
    return OutputLayer(model.output_embedding.table, model.output_bias, model.shortlist)


def _flat(nest: Any) -> list[tf.Tensor]:
    """The tensors of a nest, in which what a model lacks is None."""
    return [tensor for tensor in tf.nest.flatten(nest) if tensor is not None]


def _nested(tensors: list[tf.Tensor], like: Any) -> Any:
    remaining = iter(tensors)
    return tf.nest.map_structure(lambda x: None if x is None else next(remaining), like)

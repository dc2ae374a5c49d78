"""Converts a Keras translation model into two ONNX graphs, `encode` and `step`.

The graphs hold no weights. They name them, and get them from `weights.npz` when they are opened.

    encode: ids, length → source_0..., state_0...
    step: previous, sentence, and those → log_probabilities, attention, next_state_0...
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import keras
import onnx
import tensorflow as tf
from tf2onnx import optimizer, tf_loader, tfonnx

from seq2rnn.decoding.engines.onnx import rewriting
from seq2rnn.layers.dropout import NO_DROPOUT
from seq2rnn.layers.operations import forward_only
from seq2rnn.models import TranslationModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.search.step import take_rows
from seq2rnn.models.weights import named_weights
from seq2rnn.storage.graphs import Graphs

OPSET = 18

Tensors = dict[str, tf.Tensor]


def convert(model: TranslationModel) -> Graphs:
    structure: dict[str, Any] = {}  # Tracing `encode` shows how the step's inputs are nested.

    def encode(inputs: Tensors) -> Tensors:
        source, state = model.encode(PaddedBatch(**inputs), NO_DROPOUT)
        structure.update(source=source, state=state)
        return _flatten(structure)

    def step(inputs: Tensors) -> Tensors:
        source, state = (_nest(name, structure[name], inputs) for name in ("source", "state"))
        # Tables for the whole vocabulary would double the memory and slow the start.
        previous, source = (
            model.lookup_tables(inputs["previous"]),
            take_rows(source, inputs["sentence"]),
        )
        logits, attention, state = model.decode_step(previous, state, source)
        outputs = {"log_probabilities": tf.nn.log_softmax(logits), "attention": attention}
        return outputs | _flatten({"next_state": state})

    rows = dict.fromkeys(("previous", "sentence"), tf.TensorSpec([None], tf.int32))
    with _silenced("tf2onnx"):
        encoder = _convert(model, encode, BATCH_SPEC._asdict())
        graphs = encoder, _convert(model, step, rows | _flatten(structure))
    all_graphs = [*graphs, *map(rewriting.with_int8_products, graphs)]
    return Graphs(*(graph.SerializeToString() for graph in all_graphs))


def _convert(
    model: TranslationModel, function: Callable[[Tensors], Tensors], inputs: dict[str, Any]
) -> onnx.ModelProto:
    weights, names = named_weights(model), [*inputs, *named_weights(model)]

    def with_weights(*values: tf.Tensor) -> list[tf.Tensor]:
        given = list(zip(weights.values(), values[len(inputs) :], strict=True))
        with keras.StatelessScope(given), forward_only():
            outputs = function(dict(zip(inputs, values, strict=False)))
        names.extend(outputs)
        return list(outputs.values())

    specs = [tf.TensorSpec(x.shape, x.dtype) for x in (*inputs.values(), *weights.values())]
    traced = tf.function(with_weights, autograph=False).get_concrete_function(*specs)
    ends = [tensor.name for tensor in traced.inputs], [tensor.name for tensor in traced.outputs]
    definition = tf_loader.from_function(traced, *ends)
    with tf.Graph().as_default() as tf_graph:
        tf.import_graph_def(definition, name="")
        graph = tfonnx.process_tf_graph(
            tf_graph, opset=OPSET, input_names=ends[0], output_names=ends[1]
        )
    # To catch its errors, the optimizer would copy the whole graph before each of its passes.
    converted = optimizer.optimize_graph(graph, catch_errors=False).make_model("seq2rnn")
    used = {node.op_type for part in rewriting.graphs_in(converted.graph) for node in part.node}
    if unknown := sorted(name for name in used if not onnx.defs.has(name)):
        raise ValueError(f"ONNX has no operation {', '.join(unknown)}")
    rewriting.hoist_loop_invariants(converted.graph)
    rewriting.spell_normalisations(converted.graph)
    rewriting.rename(converted.graph, dict(zip([*ends[0], *ends[1]], names, strict=True)))
    rewriting.make_external(converted.graph, weights)
    return converted


def _flatten(nests: dict[str, Any]) -> Tensors:
    return {
        f"{name}_{number}": tensor
        for name, nest in nests.items()
        for number, tensor in enumerate(tf.nest.flatten(nest))
        if tensor is not None
    }


def _nest(name: str, like: Any, tensors: Tensors) -> Any:
    numbers = range(len(tf.nest.flatten(like)))
    return tf.nest.pack_sequence_as(like, [tensors.get(f"{name}_{n}") for n in numbers])


@contextmanager
def _silenced(name: str) -> Iterator[None]:
    """A library's logger would print a traceback for each fault that it then raises."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)

"""What can be known without a GPU about training on one."""

from functools import partial
from itertools import chain, product

import numpy as np
import pytest
import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework import kernels, op_def_registry

from seq2rnn import UserError
from seq2rnn.corpus.examples.batches import to_bucket
from seq2rnn.decoding.graph_search import GraphSearcher
from seq2rnn.hardware.device import Device
from seq2rnn.layers.dropout import Dropout, make_seed
from seq2rnn.tasks.translation import TranslationTask

TASKS = ["translate", "tag", "language_model"]


def nodes(graph):
    return [
        *graph.node,
        *(node for function in graph.library.function for node in function.node_def),
    ]


def has_gpu_kernel(node):
    defaults = {x.name: x.default_value for x in op_def_registry.get(node.op).attr}
    types = defaults | dict(node.attr)
    return any(
        kernel.device_type in ("GPU", "DEFAULT")
        and all(
            set(types[rule.name].list.type or [types[rule.name].type])
            <= set(rule.allowed_values.list.type)
            for rule in kernel.constraint
        )
        for kernel in kernels.get_registered_kernels_for_op(node.op).kernel
    )


@pytest.mark.slow
@pytest.mark.skipif(not tf.test.is_built_with_cuda(), reason="needs a build with GPU kernels")
@pytest.mark.parametrize("task", TASKS)
def test_every_operation_of_training_and_search_has_a_gpu_kernel(trainer, monkeypatch, task):
    trainer(task)  # Its run is made while graphs can still be compiled.
    functions = []
    monkeypatch.setattr(Device, "compile", lambda _, *arguments: functions.append(arguments[:2]))
    monkeypatch.setattr("seq2rnn.decoding.engines.tensorflow.Searcher", GraphSearcher)
    sample = 200 if task == "translate" else 0
    settings = "training.precision=bfloat16", f"training.vocabulary_sample={sample}"
    updater = trainer(task, *settings).updater
    assert bool(updater.row_optimizers) == bool(sample)
    monkeypatch.setattr(updater.gradients.device, "cores", None)  # A GPU has none.
    flat = [tf.TensorSpec([None])]
    step = partial(updater._step, list(updater.trainable))
    functions.append((step, [flat, tf.TensorSpec([3]), tf.TensorSpec([sample], tf.int32)]))
    functions.append((lambda x: tf.strings.as_string(x), flat))  # To see that the test can fail.
    found = []
    for function, signature in functions:
        if function != updater.gradients._mirrored:
            graph = tf.function(function, autograph=False).get_concrete_function(*signature).graph
            found += nodes(graph.as_graph_def())
    assert {x.op for x in found if not has_gpu_kernel(x)} == {"AsString"}
    assert any(x.op == "MatMul" and x.attr["T"].type == tf.bfloat16 for x in found)


@pytest.mark.slow
@pytest.mark.compiles
@pytest.mark.parametrize(
    ("task", "setting", "trained", "error"),
    [
        *((task, "xla=true", True, 1e-3) for task in TASKS),
        ("translate", "precision=bfloat16", False, 4 * 2**-8),
    ],
)
def test_xla_and_mixed_precision_give_the_plain_gradient(trainer, task, setting, trained, error):
    """bfloat16 rounds to 8 bits. It is tried before training, because a trained model's gradient is
    the small difference of large terms, and so says little about the rounding."""
    results = []
    no_dropout = [f"model.{x}dropout=0" for x in ("", "embedding_", "word_")]  # Padding moves it.
    for settings in ([], [f"training.{setting}"]):
        made = trainer(task, *no_dropout, *settings, trained=trained)
        rows = made.objective.batches.plan(0)[0][:7]
        results.append(made.updater.gradients.compute(rows, step=0, spent=0))
    plain, fast = results
    assert (fast.tokens, fast.loss) == (plain.tokens, pytest.approx(plain.loss, rel=error / 4))
    assert 0 < np.linalg.norm(fast.parts[0] - plain.parts[0]) < error * np.linalg.norm(plain.parts)


def test_under_xla_each_seed_shard_step_and_layer_has_its_own_dropout():
    @tf.function(jit_compile=True, autograph=False)
    def draw(seed):
        dropout = Dropout(seed, xla=True)
        return [dropout.bernoulli([64], 0.5) for _ in range(2)]

    seeds = [make_seed(*numbers) for numbers in product(range(1, 3), repeat=3)]
    assert len({tuple(mask.numpy()) for seed in seeds for mask in draw(seed)}) == 16


def test_buckets_are_few():
    def shape(rows, time):
        side = np.ones((rows, time), int), np.full(rows, time)
        return to_bucket(side, side, 0)[0][0].shape

    assert len({shape(900 // time, time) for time in range(4, 65)}) <= 10


def test_running_out_of_memory_names_the_settings():
    with pytest.raises(UserError, match=r"training\.batch_tokens.*accumulation"), Device().scope():
        # No address is this large. For a smaller size the allocator would wait ten seconds.
        tf.raw_ops.Fill(dims=[1 << 31, 1 << 31], value=np.float64(0))


def test_an_export_holds_no_device_and_no_operation_of_xla_or_cudnn(trainer, tmp_path):
    made = trainer("translate", "training.xla=true", "training.precision=bfloat16")
    TranslationTask().export(made.spec.model, made.objective.model, tmp_path / "out", ids=True)
    saved = SavedModel.FromString((tmp_path / "out/saved_model.pb").read_bytes())
    graph = saved.meta_graphs[0].graph_def
    # TensorFlow pins the nodes that save and restore variables to the CPU. None of them serves.
    serving = [f for f in graph.library.function if "__traced_" not in f.signature.name]
    variables = [node for node in graph.node if node.op == "VarHandleOp"]
    assert serving and variables
    assert not [x for x in chain(variables, *(f.node_def for f in serving)) if x.device]
    for node in nodes(graph):
        assert not any(word in f"{node.op} {list(node.attr)}".lower() for word in ("xla", "cudnn"))

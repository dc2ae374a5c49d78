"""Cells that a user writes, starting with the one in the docs."""

import re
import shutil
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn import UserError, cli
from seq2rnn.config.resolved import Architecture
from seq2rnn.hardware.device import Device
from seq2rnn.layers import Cell, Recurrence
from seq2rnn.layers.cell import CUSTOM_CELLS
from seq2rnn.models.cells import make_cell
from seq2rnn.models.weights import named_weights
from seq2rnn.storage.run_folder import Run

PAGE = (Path(__file__).parents[2] / "docs/cells.md").read_text(encoding="utf-8")


def make(cell):
    return make_cell(Architecture(cell=cell.__name__, embedding_size=3, hidden_size=4), 3)


@pytest.mark.slow
def test_the_documented_cell_trains_resumes_translates_and_exports(
    tiny_config, monkeypatch, only_training, capsys
):
    monkeypatch.chdir(tiny_config.parent)
    # A model of eight steps loops and loses words, and only `translate` would mend that.
    monkeypatch.setattr("seq2rnn.text.stages.checks.cut_loops", lambda output, *_: output)
    monkeypatch.setattr("seq2rnn.inference.candidates.SEARCH_WARNINGS", frozenset())
    monkeypatch.setattr("seq2rnn.inference.coverage.CoverageCheck.find_missing", lambda *_: [])
    code = re.search(r"`cells.py`:\s+```python\n(.*?)```", PAGE, re.DOTALL)[1]
    Path("cells.py").write_text(code, encoding="utf-8")
    Path("input.txt").write_text("the dog\n")
    cells = ["--cells", "cells.py"]
    fit = ["fit", "config.yaml", "model.cell=MinimalCell", "output=runs/minimal", *cells]
    translate = ["translate", "runs/minimal", "input.txt", *cells]
    export = ["export", "runs/minimal", "exported", *cells]
    for arguments in (fit, [*fit, "training.max_steps=8"], export):
        CUSTOM_CELLS.pop("MinimalCell", None)  # Each command starts without it.
        assert cli.run(arguments) == 0
    assert "Resuming from step 6" in capsys.readouterr().err

    assert cli.run(translate) == 0
    served = tf.saved_model.load("exported").signatures["serving_default"]
    [translation] = served(tf.constant(["the dog"]))["translation"].numpy()
    assert capsys.readouterr().out == translation.decode() + "\n"

    CUSTOM_CELLS.pop("MinimalCell")
    shutil.copy("cells.py", "runs/minimal/model")
    assert cli.run(translate[:-2]) == 2
    assert "'MinimalCell', which is not defined" in capsys.readouterr().err


class Hoarder(Cell):
    """Keeps weights in every kind of place. One is frozen, and one is never used."""

    def build(self, input_shape):
        super().build(input_shape)
        self._private = self.add_weight((self.units,), "ones")
        self.by_name = {"a": self.add_weight((self.units,), "ones")}
        self.pair = (self.add_weight((1,), "ones", trainable=False), keras.layers.Dense(self.units))
        self.add_weight((2,), "ones")

    def step(self, projected, state):
        frozen, dense = self.pair
        scale = self._private * self.by_name["a"] * frozen
        return (tf.tanh(scale * projected + self.from_state(dense(state[0]))),)


def test_every_weight_of_a_cell_has_a_name():
    cell = make(Hoarder)
    named = named_weights(cell)
    assert {id(weight) for weight in named.values()} == {id(weight) for weight in cell.weights}
    assert {"_private", "by_name/a", "pair/0", "pair/1/bias", "from_state/kernel"} < named.keys()


@pytest.mark.slow
def test_such_weights_are_trained_stored_and_loaded(tiny_config, only_training):
    run = seq2rnn.fit(tiny_config, ["model.cell=Hoarder", "model.attention=none"])
    stored, cell = Run(run).last_checkpoint().arrays, seq2rnn.load(run).model.decoder.piece_cell
    for name, weight in (("_private", cell._private), ("by_name/a", cell.by_name["a"])):
        assert (stored[f"decoder/piece_cell/{name}"] != 1).all()
        np.testing.assert_array_equal(weight, stored[f"decoder/piece_cell/{name}"])
    assert cell.pair[0].numpy() == 1


def test_a_variable_that_would_not_be_stored_is_refused():
    class Leaky(Cell):
        leak = tf.Variable(0.5, name="leak")

        def step(self, projected, state):
            return (self.leak * state[0] + projected,)

    with pytest.raises(UserError, match=r"Leaky uses the variable 'leak.*add_weight"):
        make(Leaky)


def test_dropout_in_a_cell_is_on_only_when_keras_says_that_it_is_training():
    class Dropping(Cell):
        def build(self, input_shape):
            super().build(input_shape)
            self.dropout = keras.layers.Dropout(0.5, seed=0)

        def step(self, projected, state):
            return (self.dropout(tf.ones_like(projected)),)

    loop, inputs = Recurrence(make(Dropping)), np.ones((1, 9, 3))
    assert loop(inputs).numpy().all()
    dropped = loop(inputs, training=True).numpy()[0]
    assert not dropped.all()
    assert len(np.unique(dropped, axis=0)) > 1


def test_a_cell_that_draws_random_numbers_is_refused():
    class Noisy(Cell):
        def step(self, projected, state):
            return (projected + tf.random.normal([1]),)

    with pytest.raises(UserError, match="random numbers"):
        make(Noisy)


def test_a_cell_with_the_name_of_a_built_in_one_is_not_passed_over(tiny_config, monkeypatch):
    monkeypatch.setitem(CUSTOM_CELLS, "GRU", Hoarder)
    with pytest.raises(UserError, match="your class GRU has the name of a built-in cell"):
        seq2rnn.fit(tiny_config, ["model.cell=GRU"])


def test_a_cell_can_be_mirrored_on_several_devices():
    with tf.distribute.MirroredStrategy(["cpu:0"]).scope():
        assert make(Hoarder).built


def test_a_step_that_returns_no_tuple_is_refused():
    class Bare(Cell):
        def step(self, projected, state):
            return projected

    with pytest.raises(UserError, match=r"Bare.step must return a tuple"):
        make(Bare)


def test_a_cell_with_a_branch_runs_on_every_thread_at_once(monkeypatch):
    class Branching(Cell):
        def step(self, projected, state):
            return (tf.cond(tf.reduce_sum(projected) > 0, lambda: projected, lambda: state[0]),)

    layer, device = Recurrence(make(Branching)), Device("cpu", 8)
    inputs = list(tf.random.stateless_normal([16, 2, 50, 3], [1, 2]))
    signature = [tf.TensorSpec([None, None, 3])]
    compiled = device.compile(layer.call, signature)

    # With the wrong executor the last line would never end, so the choice is checked first.
    chosen, choose = [], tf.experimental.function_executor_type
    monkeypatch.setattr(
        tf.experimental, "function_executor_type", lambda name: chosen.append(name) or choose(None)
    )
    device.compile(tf.tanh, signature)(inputs[0])
    assert chosen[-1] == "SINGLE_THREADED_EXECUTOR"
    compiled(inputs[0])
    assert chosen[-1] is None
    monkeypatch.undo()

    np.testing.assert_allclose(list(device.map(compiled, inputs))[-1], layer(inputs[-1]), atol=1e-6)

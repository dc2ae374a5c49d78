import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn import UserError, cli
from seq2rnn.storage.arrays import read_arrays, write_arrays


@pytest.fixture
def other(toy_run, tmp_path):
    """The finished run's model, with noise on its output."""
    folder = shutil.copytree(toy_run / "model", tmp_path / "other")
    header, weights = read_arrays(folder / "weights.npz")
    weights["output_bias"] += np.random.default_rng(0).normal(size=weights["output_bias"].shape)
    write_arrays(folder / "weights.npz", header, weights)
    return folder


def test_an_ensemble_scores_searches_and_exports_alike(toy_run, other, translator, toy_test):
    ensemble, sources = seq2rnn.load(toy_run, other, engine="onnx"), toy_test[0][:5]
    best = [results[0] for results in ensemble.search(sources)]
    scores = [result.score for result in best]
    forced = ensemble.score(sources, [result.text for result in best])
    assert scores == pytest.approx([x.log_probability / x.tokens for x in forced], abs=1e-4)
    assert scores != pytest.approx([x.score for (x,) in translator.search(sources)], abs=1e-3)

    folder = other.with_name("export")
    assert cli.run(["export", str(toy_run), str(folder), "--with", str(other)]) == 0
    served = tf.saved_model.load(str(folder)).signatures["serving_default"](tf.constant(sources))
    assert served["score"].numpy() == pytest.approx(scores, abs=1e-4)


def test_models_with_other_tokenizers_or_languages_make_no_ensemble(toy_run, other):
    with pytest.raises(UserError, match="tokenizers differ"):
        seq2rnn.load(toy_run, Path(__file__).parents[1] / "storage/format-1/run")
    settings = json.loads((other / "model.json").read_text())
    (other / "model.json").write_text(json.dumps(settings | {"target_language": "fr"}))
    with pytest.raises(UserError, match="it translates en to fr, not en to de"):
        seq2rnn.load(toy_run, other)


def test_an_ensemble_copies_only_the_literals_that_all_its_models_know(toy_run, other):
    settings = json.loads((other / "model.json").read_text())
    (other / "model.json").write_text(json.dumps(settings | {"literals": ["urls"]}))
    assert seq2rnn.load(toy_run, other).profile.literals == ["urls"]

import json
import shutil

import keras
import numpy as np
import pytest

import seq2rnn
from seq2rnn import UserError
from seq2rnn.export.onnx_folder import write_onnx_folder
from seq2rnn.models.weights import named_weights, values_of
from seq2rnn.storage.graphs import read_graphs
from seq2rnn.storage.model_folder import read_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.text.extension import is_extension


@pytest.fixture
def tuning(toy_run, tiny_config, tmp_path, only_training):
    """A config with no `model` section, that starts from a copy of the finished run."""
    parent = shutil.copytree(toy_run / "model", tmp_path / "parent")
    pairs = str(tiny_config.with_name("pairs.tsv"))
    return {
        "output": str(tmp_path / "tuned"),
        "data": {"source_language": "en", "target_language": "de", "train": pairs},
        "training": {"init_from": str(parent), "max_steps": 2, "learning_rate": 1e-5},
    }


def test_a_run_starts_from_anothers_model_and_then_needs_it_no_more(tuning, toy_run, tmp_path):
    seq2rnn.fit(tuning)
    shutil.rmtree(tmp_path / "parent")
    shutil.rmtree(tmp_path / "tuned/model")
    run = seq2rnn.fit(tuning, ["training.max_steps=4"])
    (old, old_weights), (new, new_weights) = (read_model(x / "model") for x in (toy_run, run))
    assert is_extension(new.tokenizers, old.tokenizers)
    assert set(new.metadata.shortlist) > set(old.metadata.shortlist)
    assert new.metadata.profiles[0].longest_source >= old.metadata.profiles[0].longest_source
    for name, weight in old_weights.items():
        assert 0 < np.abs(new_weights[name][: len(weight)] - weight).max() < 1e-3
    [unused] = old.tokenizers.target.encode("Schwester")
    table = "output_embedding/table"
    np.testing.assert_allclose(new_weights[table][unused], old_weights[table][unused], atol=1e-7)


def test_a_model_of_another_language_chooses_only_among_its_own_pieces(tuning, toy_run):
    pairs = [(f"A dog {n}.", f"Nkịta {n}.") for n in range(30)]
    tuning["data"] |= {"target_language": "ig", "train": pairs[2:], "dev": pairs[:2]}
    old, new = (read_model(x / "model")[0] for x in (toy_run, seq2rnn.fit(tuning)))
    assert not set(new.metadata.shortlist) >= set(old.metadata.shortlist)
    assert set(new.metadata.shortlist) >= set(new.tokenizers.target.encode("Nkịta"))


def test_a_parent_may_move_but_no_other_model_takes_its_place(tuning, tmp_path):
    run = Run(seq2rnn.fit(tuning))
    moved = (tmp_path / "parent").rename(tmp_path / "moved")
    seq2rnn.fit(tuning, [f"training.init_from={moved}"])
    other = shutil.copytree(run.model, tmp_path / "other")
    with pytest.raises(UserError, match=r"did not start from .*other"):
        seq2rnn.fit(tuning, [f"training.init_from={other}"])
    with pytest.raises(UserError, match="needs a folder of its own") as refusal:
        seq2rnn.fit(tuning, [f"training.init_from={run.folder}"])
    assert "delete" not in str(refusal.value)


def test_callbacks_see_the_average_that_is_validated_and_stored(tuning):
    seen = []

    class Watching(keras.callbacks.Callback):
        def on_epoch_end(self, epoch, logs):
            seen.append(values_of(named_weights(self.model)))

    stopping = keras.callbacks.EarlyStopping(restore_best_weights=True)
    run = Run(seq2rnn.fit(tuning, ["training.parent_share=0.5"], callbacks=[Watching(), stopping]))
    np.testing.assert_equal(read_model(run.model)[1], seen[-1])
    trained = run.last_checkpoint().arrays
    assert not any(np.array_equal(trained[name], weight) for name, weight in seen[-1].items())


def test_an_export_in_int8_is_a_parent_and_joins_its_child_in_an_ensemble(tuning, tmp_path):
    spec, weights = read_model(tmp_path / "parent")
    graphs, export = read_graphs(tmp_path / "parent", spec, weights), tmp_path / "export"
    write_onnx_folder(export, spec, weights, graphs, int8=True, card="")
    run = seq2rnn.fit(tuning, [f"training.init_from={export}"])
    assert read_model(run / "model")[0].tokenizers.target.size > spec.tokenizers.target.size
    sources = ["My friend has seen the black dogs."]
    assert seq2rnn.load(export, run).translate(sources) == seq2rnn.load(export).translate(sources)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model.hidden_size=7", "`model.hidden_size` is 7, but .* has 128"),
        ("training.init_from=/no/such/run", "does not exist"),
    ],
)
def test_a_start_that_cannot_work_is_refused(tuning, override, message):
    with pytest.raises(UserError, match=message):
        seq2rnn.fit(tuning, [override])


def test_a_model_that_has_got_worse_is_shown_beside_its_parent(
    toy_run, tiny_config, translator, toy_test, tmp_path, printed, command, monkeypatch
):
    monkeypatch.setattr("seq2rnn.runs.report.findings.findings", lambda *_: {})  # They are slow.
    sources, references = (side[:30] for side in toy_test)
    data = json.loads(tiny_config.read_text())["data"]
    config = {
        "output": tmp_path / "tuned",
        "data": data | {"test": list(zip(sources, references, strict=True))},
        "training": {"init_from": toy_run, "max_steps": 10, "learning_rate": 0.1},
    }
    run = Run(seq2rnn.fit(config, ["training.optimizer=adam"]))
    scores = json.loads(run.test.scores.read_text())
    before = translator.evaluate(*zip(*run.test.read(), strict=True)).bleu
    assert scores["bleu"] < scores["parent"]["bleu"] == before
    for shown in (
        printed.readouterr().err,
        run.report.read_text(),
        command("evaluate", run.folder),
    ):
        assert f"Parent, before fine-tuning: BLEU {before:.2f}" in shown
        assert "worse than its parent" in shown

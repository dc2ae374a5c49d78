"""Runs that were stored in each format version must open, whole, for good. Never rewrite them."""

import shutil
from pathlib import Path

import pytest

import seq2rnn
from seq2rnn.storage.arrays import FORMAT_VERSION
from seq2rnn.storage.run_folder import Run


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path, monkeypatch):
    folder = Path(__file__).with_name(f"format-{request.param}")
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "stored"))
    return Run("run")


def translates_its_pairs(run):
    lines = Path("pairs.tsv").read_text(encoding="utf-8").splitlines()
    sources, targets = zip(*(line.split("\t") for line in lines), strict=True)
    return seq2rnn.load(run.folder).translate(sources) == list(targets)


def test_a_stored_model_translates(stored):
    assert translates_its_pairs(stored)


def test_a_stored_checkpoint_resumes(stored, only_training):
    shutil.rmtree(stored.model)
    seq2rnn.fit("config.yaml", ["training.max_steps=402", "training.learning_rate=1e-4"])
    assert stored.last_checkpoint().arrays["optimizer/count"] == 402
    assert translates_its_pairs(stored)


def test_a_stored_run_refuses_an_edit_to_its_pairs(stored):
    with Path("pairs.tsv").open("a", encoding="utf-8") as file:
        file.write("I see a fox.\tIch sehe einen Fuchs.\n")
    with pytest.raises(seq2rnn.UserError, match="has changed"):
        seq2rnn.fit("config.yaml", ["training.max_steps=402"])

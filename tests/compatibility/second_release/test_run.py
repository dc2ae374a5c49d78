"""The stopped run opens in both directions, goes on as it did in its release, and finishes."""

import json
import logging
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import pytest
import sentencepiece
import tensorflow as tf
from ruamel.yaml import YAML

import seq2rnn
import seq2rnn.models
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.examples.encoding import Examples

ENGLISH = ["The dog sees a ball.", "The woman paints 12 apples.", "The bird sings."]
GERMAN = ["Der Hund sieht einen Ball.", "Die Frau malt 12 Äpfel.", "Der Vogel singt."]
LAST_STEP = 400


def read(path):
    return Path(path).read_text(encoding="utf-8")


def pairs_of(path):
    return [tuple(line.split("\t")) for line in read(path).splitlines()]


@pytest.fixture(scope="module")
def stopped(shared_copy):
    return seq2rnn.load(shared_copy / "run", engine="tensorflow", threads=1)


@pytest.mark.parametrize(
    ("language", "sources", "targets"),
    [("de", ENGLISH, GERMAN), ("en", GERMAN, ENGLISH)],
    ids=["en-de", "de-en"],
)
def test_both_directions_open(stopped, assert_as_released, language, sources, targets):
    assert stopped.translate(sources, target_language=language) == targets
    scores = stopped.score(sources * 2, targets + targets[::-1], target_language=language)
    found = [[score.log_probability, score.tokens] for score in scores]
    assert_as_released(f"run/score/{language}", found)


def test_the_keras_model_is_called_saved_and_loaded(stopped, fresh_copy, assert_as_released):
    tokenizer = sentencepiece.SentencePieceProcessor("run/model/source.model")
    source, target = (
        np.array([[*tokenizer.encode(text), tokenizer.eos_id()]], np.int32)
        for text in (ENGLISH[2], GERMAN[2])
    )
    assert isinstance(stopped.model, keras.Model)
    stopped.model.save("model.keras")
    for model in (stopped.model, keras.saving.load_model("model.keras")):
        [rows] = np.asarray(model([source, target]))
        assert rows.shape == (target.size, len(tokenizer))
        assert_as_released("run/keras", rows[range(target.size), target[0]])


def test_a_saved_model_is_exported_for_one_direction(command):
    assert command("export run exported/1 --ids --from de --to en") == ""
    tokenizer = sentencepiece.SentencePieceProcessor("exported/1/source.model")
    ids = tokenizer.encode(GERMAN[0])
    signature = tf.saved_model.load("exported/1").signatures["serving_default"]
    output = signature(ids=tf.constant([ids]), length=tf.constant([len(ids)]))
    assert tokenizer.decode(output["ids"][0, : output["length"][0]].numpy().tolist()) == ENGLISH[0]
    about = json.loads(read("exported/1/assets.extra/seq2rnn.json"))
    assert (about["source_language"], about["target_language"]) == ("de", "en")


def test_audit(command):
    assert "pairs.tsv" in command("audit run")
    records = [json.loads(line) for line in command("audit run --worst 3 --json").splitlines()]
    assert len(records) == 3
    assert sorted(records, key=lambda record: -record["score"]) == records
    for record in records:
        assert pairs_of(record["file"])[record["line"] - 1] == (record["source"], record["target"])
        assert isinstance(record["reason"], str)


@pytest.fixture
def released_examples(release, monkeypatch):
    """Gives training the ids that the release made of the run's text and generated from it.

    A later release may generate other pairs. With the same ones, it must take the same steps.
    """
    with np.load(release.with_name("release-2-examples.npz")) as stored:
        sides = [
            Encoded.from_flat(stored[f"{side}_ids"], stored[f"{side}_lengths"])
            for side in ("source", "target")
        ]
        examples = Examples(*sides, stored["weights"])
    monkeypatch.setattr("seq2rnn.tasks.translation.make_examples", lambda *_: examples)


@pytest.mark.slow
@pytest.mark.converts
def test_the_run_resumes_and_finishes(
    command, caplog, assert_as_released, assert_resumed, released_examples
):
    """Training is costly, so this one run also tries pairs in memory, callbacks and `search`."""
    config = YAML(typ="safe").load(read("run.yaml"))
    words = pd.DataFrame(pairs_of("text/words.tsv"), columns=["a", "b"])
    config["data"]["train"] = pairs_of("text/pairs.tsv")
    config["data"]["dictionary"] = {"pairs": words, "columns": ["a", "b"]}
    config["search"] = {"length_penalty": 0.9, "consensus": 0}
    records = []
    # A validation at step 319 comes before the next round, so the stored pairs are still in use.
    overrides = ["training.validate_every=4", "training.patience=100"]
    with caplog.at_level(logging.INFO, logger="seq2rnn"):
        run = seq2rnn.fit(config, overrides, threads=1, callbacks=[records.append])

    assert_as_released("run/first validation", records[0])
    # These depend on the clock, since the means are over the steps after the last record.
    assert {"seconds", "train_seconds", "loss", "gradient_norm", "clipped"} <= records[0].keys()
    assert_resumed(run, LAST_STEP)
    assert any(record.name.startswith("seq2rnn") for record in caplog.records)
    assert any((run / "given-pairs").iterdir())
    assert (run / "model/graphs.npz").is_file()
    for folder in (run / "test", run / "test/de-to-en"):
        assert read(folder / "translation.txt") == read(folder / "reference.txt")
        assert json.loads(read(folder / "scores.json"))["bleu"] == pytest.approx(100)

    assert command("fit run/config.yaml")
    assert_resumed(run, LAST_STEP)
    translate = "translate run --engine onnx --int8 --from de"
    assert command(translate, stdin="\n".join(GERMAN)).splitlines() == ENGLISH
    scores = json.loads(command("evaluate run --json"))
    for direction in (scores, *scores["directions"]):
        assert isinstance(direction.pop("verdict"), str)
        assert isinstance(direction.pop("warnings"), list)
    assert_as_released("run/evaluate", scores)

"""One run with all kinds of text: both directions, a second language, words and one language."""

import json
import shutil

import numpy as np
import pytest
import tensorflow as tf

import seq2rnn
from seq2rnn.config.loading import load_config
from seq2rnn.corpus.directions import load_directions
from seq2rnn.runs.run_corpus import read_run_corpus
from seq2rnn.storage.model_folder import read_spec
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS
from seq2rnn.tasks.translation_examples import make_examples

NUMBERS = {
    "en": ["one", "two", "three", "four", "five"],
    "de": ["eins", "zwei", "drei", "vier", "fünf"],
    "fr": ["un", "deux", "trois", "quatre", "cinq"],
}
DIGITS = [f"{n // 25}{n // 5 % 5}{n % 5}" for n in range(125)]


def spell(language, numbers):
    return [" ".join(NUMBERS[language][int(digit)] for digit in number) for number in numbers]


def pairs(language, numbers):
    return list(zip(spell("en", numbers), spell(language, numbers), strict=True))


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    folder = tmp_path_factory.mktemp("directions")
    (folder / "text.de").write_text("\n".join(spell("de", DIGITS[::5])), "utf-8")
    french = {"pairs": pairs("fr", DIGITS[::2]), "target_language": "fr"}
    return {
        "output": folder / "run",
        "data": {
            "source_language": "en",
            "target_language": "de",
            "train": [{"pairs": pairs("de", [x for x in DIGITS if x[2] != "0"])}, french],
            "dictionary": [("cat", "Katze")],
            "monolingual": {"target": folder / "text.de"},
        },
        "model": {"embedding_size": 24, "hidden_size": 32, "attention_size": 16, "dropout": 0},
        "training": {
            "max_steps": 240,
            "batch_tokens": 150,
            "learning_rate": 0.02,
            "replicas": 1,
            "validate_every": 120,
        },
    }


@pytest.fixture(scope="module")
def run(config, made_once):
    """The run, and a copy of it from between its two rounds of back-translation."""

    def copy(record):
        if record["step"] == 120:
            shutil.copytree(config["output"], config["output"].with_name("halfway"))

    made_once("directions", lambda _: seq2rnn.fit(config, callbacks=[copy]))
    return config["output"]


def test_the_same_source_goes_into_whichever_language_is_asked_for(run):
    translator = seq2rnn.load(run)
    assert translator.directions == [("en", "de"), ("de", "en"), ("en", "fr"), ("fr", "en")]
    assert translator.translate(["two one four"], target_language="de") == ["zwei eins vier"]
    assert translator.direction("en", "French").translate(["two one four"]) == ["deux un quatre"]
    assert translator.translate(["zwei eins vier"], source_language="de") == ["two one four"]


def test_the_dictionary_is_among_the_examples_of_both_directions(run):
    metadata, tokenizers = read_spec(Run(run).model)
    corpora = load_directions(load_config(Run(run).config).data, TASKS["translate"].corpus_kind)
    examples = make_examples(corpora, tokenizers, metadata.profiles)
    ids, lengths = examples.target.padded(np.flatnonzero(examples.weights))
    targets = [tokenizers.target.decode(x[:n].tolist()) for x, n in zip(ids, lengths, strict=True)]
    assert (targets.count("Katze"), targets.count("cat")) == (1, 1)


def test_the_pairs_are_read_again_without_the_monolingual_text(run, config):
    text = config["data"]["monolingual"]["target"]
    moved = text.rename(text.with_name("moved.de"))
    try:
        corpora = read_run_corpus(Run(run))[1]
    finally:
        moved.rename(text)
    assert [corpus.direction for corpus in corpora] == seq2rnn.load(run).directions


@pytest.mark.slow
def test_a_run_that_has_back_translated_resumes_exactly(run, only_training):
    halfway = Run(run.with_name("halfway"))
    assert len(halfway.last_checkpoint().arrays["added/source/lengths"]) > 10
    seq2rnn.fit(run / "config.yaml", [f"output={halfway.folder}"])
    expected, found = Run(run).last_checkpoint().arrays, halfway.last_checkpoint().arrays
    assert expected.keys() == found.keys()
    assert all((found[name] == array).all() for name, array in expected.items())


@pytest.mark.parametrize("choice", [[], ["--from", "en"], ["--from", "de", "--to", "fr"]])
def test_a_wrong_or_missing_choice_lists_the_directions(run, command, choice):
    message = command("translate", run, run / "dev/source.txt", *choice, fails=True)
    assert "en to de, de to en, en to fr, fr to en" in message and "--from and --to" in message


def test_each_direction_is_validated_scored_and_reported_by_itself(run, command):
    names = ["en to de", "de to en", "en to fr", "fr to en"]
    assert {f"dev_bleu/{name}" for name in names} < set(Run(run).records()[-1])
    assert all(name in (run / "report.html").read_text("utf-8") for name in names)
    assert "deux" in (run / "dev/fr-to-en/source.txt").read_text("utf-8")
    found = json.loads(command("evaluate", run, "--json"))["directions"]
    assert [f"{x['source_language']} to {x['target_language']}" for x in found] == names
    assert all(x["chrf"] > x["baselines"]["nearest"]["chrf"] > 20 for x in found)


@pytest.mark.slow
def test_a_saved_model_is_for_one_direction(run, command, tmp_path):
    assert "Choose a direction" in command("export", run, "saved", fails=True)
    command("export", run, "saved", "--to", "fr")
    serve = tf.saved_model.load(str(tmp_path / "saved")).signatures["serving_default"]
    assert serve(text=tf.constant(["two one four"]))["translation"] == [b"deux un quatre"]


def test_the_card_of_one_direction_has_that_directions_scores(run, tmp_path):
    translator = seq2rnn.load(run).direction("fr", "en")
    translator.export(tmp_path / "out", onnx=True)
    sources, references = zip(
        *Run(run).splits([("", ""), ("fr", "en")])["fr", "en"].test.read(), strict=True
    )
    scores = translator.evaluate(sources, references)
    row = f"| Test | {len(sources)} | {scores.bleu:.1f} | {scores.chrf:.1f} |"
    assert row in (tmp_path / "out/README.md").read_text("utf-8")

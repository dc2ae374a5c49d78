"""Every config key of the first release still loads, and the data is read as it was then."""

import json
from pathlib import Path

import pytest

TASKS = ["translate", "classify", "tag", "language_model"]
EVERY_KEY = {
    "task": "translate",
    "output": "new",
    "seed": 3,
    "data": {
        "source_language": "en",
        "target_language": "de",
        "train": [
            "text/short.tsv",
            {"path": "table.csv", "columns": ["english", 1], "header": True, "weight": 2.5},
            {"source": "a.en", "target": "a.de", "encoding": ["utf-8", "latin-1"]},
        ],
        "dev": {"path": "dev.tsv", "columns": [2, 1], "header": False, "encoding": "latin-1"},
        "test": "text/pairs-test.tsv",
        "max_characters": 30,
        "max_length_ratio": 2.5,
        "copy_literals": False,
    },
    "tokenizer": {
        "type": "bpe",
        "vocab_size": 400,
        "joint": False,
        "path": "translate/model/source.model",
        "source_path": "translate/model/source.model",
        "target_path": "translate/model/target.model",
    },
    "model": {
        "cell": "lstm",
        "embedding_size": 8,
        "hidden_size": 8,
        "encoder_layers": 2,
        "decoder_layers": 2,
        "bidirectional": False,
        "initial_state": "learned",
        "attention": "none",
        "attention_size": 8,
        "lexical_shortcut": False,
        "shortlist": False,
        "layer_norm": False,
        "tie_embeddings": False,
        "dropout": 0.1,
        "embedding_dropout": 0.1,
        "word_dropout": 0.1,
    },
    "training": {
        "init_from": "translate",
        "max_minutes": 0.5,
        "max_steps": 10,
        "max_epochs": 1.5,
        "batch_tokens": 100,
        "bptt_window": 5,
        "replicas": 2,
        "accumulation": 2,
        "precision": "bfloat16",
        "xla": False,
        "optimizer": "adam",
        "learning_rate": 0.01,
        "warmup_steps": 0,
        "decay_fraction": 0.5,
        "weight_decay": 0.1,
        "clip_norm": 2.5,
        "label_smoothing": 0.2,
        "teacher_forcing": {"start": 0.9, "end": 0.5},
        "validate_every": 5,
        "patience": 2,
        "checkpoint_seconds": 0,
    },
}
OTHER_VALUES = [
    "tokenizer.type=unigram",
    "tokenizer.type=char",
    "model.cell=vanilla",
    "model.cell=gru",
    "model.initial_state=zero",
    "model.attention=additive",
    "training.precision=float32",
    "training.optimizer=soap",
    "training.teacher_forcing=0.8",
    "training.teacher_forcing=null training.xla=true",
]


@pytest.fixture
def every_key(fresh_copy):
    long_pair = "The horse writes to post@example.org today.", "Das Pferd schreibt heute zurück."
    Path("every.yaml").write_text(json.dumps(EVERY_KEY))
    Path("table.csv").write_bytes(b"german,english\nDer Hund singt.,The dog sings.\n")
    Path("a.en").write_bytes(f"The cat runs.\n{long_pair[0]}\n".encode())
    Path("a.de").write_bytes(f"Die Katze läuft.\n{long_pair[1]}\n".encode("latin-1"))
    Path("dev.tsv").write_bytes("Der Vogel läuft.\tThe bird runs.\n".encode("latin-1"))


@pytest.mark.parametrize("split", ["train", "dev", "test"])
def test_a_config_with_every_key_loads(command, every_key, assert_as_released, split):
    assert_as_released(f"config/every_key/{split}", command(f"data every.yaml --dump {split}"))


@pytest.mark.parametrize("overrides", OTHER_VALUES)
def test_the_other_values_load(command, every_key, overrides):
    assert command(f"data every.yaml {overrides}")


def test_overrides_replace_a_split_and_reach_into_it(command, every_key, assert_as_released):
    overrides = ["data.train={source: a.en, target: a.de}", "data.train.encoding=latin-1"]
    output = command("data every.yaml --dump train", *overrides, "data.max_characters=null")
    assert_as_released("config/overrides", output)


@pytest.mark.parametrize("task", TASKS)
def test_the_config_that_a_run_stored_loads(command, assert_as_released, task):
    assert_as_released(f"config/{task}", command(f"data {task}/config.yaml --dump dev"))


def test_dev_and_test_are_carved_as_before(command, assert_as_released):
    """A run whose splits were carved could not resume if other pairs were picked."""
    line = "data translate.yaml data.dev=null data.test=null --dump"
    assert_as_released("config/carved", [command(line, "dev"), command(line, "test")])


@pytest.mark.parametrize(("line", "name"), [("init", "config.yaml"), ("init my.yaml", "my.yaml")])
def test_init_writes_a_config_and_never_overwrites_it(command, line, name):
    assert command(line) == ""
    assert command(f"data {name} data.train=text/pairs.tsv")
    command(line, status=2)

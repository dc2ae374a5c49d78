from pathlib import Path

import pytest

from seq2rnn.config.schema import ModelConfig


def test_values_are_yaml_and_the_last_wins(load):
    config = load("seed: 2", "seed=3", "seed=4", "data.dev={source: a=b, target: c}")
    assert config.seed == 4
    assert config.data.dev[0].source == str(Path.cwd() / "a=b")


@pytest.mark.parametrize("override", ["model.cell=null", "model.cell=", "model=null"])
def test_null_restores_the_default(load, override):
    assert load("model: {cell: vanilla}", override).model == ModelConfig()


@pytest.mark.parametrize("train", ["a.tsv", "[a.tsv]", "{path: a.tsv}", "[{path: a.tsv}]"])
def test_a_split_of_one_part_keeps_its_path(load, train):
    (part,) = load("", "data.train.encoding=latin-1", train=train).data.train
    assert (Path(part.path).name, part.encoding) == ("a.tsv", "latin-1")


def test_an_alias_is_not_changed_with_its_anchor(load):
    data = load("  dev: *part", "data.train.weight=2", train="&part {path: a.tsv}").data
    assert (data.train[0].weight, data.dev[0].weight) == (2, 1)


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("seed", "KEY=VALUE"),
        ("model..cell=gru", "KEY=VALUE"),
        ("model.cell=rnn", "is 'rnn', but must be one of"),
        ("model={cell: rnn}", "is 'rnn', but must be one of"),
        ("modle.cell=gru", "Did you mean `model`?"),
        ("max_steps=5", "Did you mean `training.max_steps`?"),
        ("training.max_step=null", "Did you mean `training.max_steps`?"),
        ("seed.value=1", "`seed` is {'value': 1}"),
        ("data.train=null", "`data.train` is missing"),
        ("data.train=[a", "not valid YAML"),
        ("data.train.weight=2", "`data.train` is a list"),
    ],
)
def test_a_mistake_names_its_override(refusal, override, expected):
    message = refusal("model: {cell: gru}", override, train="[a.tsv, b.tsv]")
    assert message.startswith(f"Override `{override}`: ")
    assert expected in message


def test_a_mistake_in_the_file_keeps_its_line(refusal):
    assert refusal("model: {cell: rnn}", "model.dropout=0").startswith("c.yaml, line 5: ")

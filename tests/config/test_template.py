import re

import pytest

from seq2rnn.config.loading import starter_config
from seq2rnn.runs.configuration import read_config


def load(text, folder):
    (folder / "config.yaml").write_text(text, encoding="utf-8")
    return read_config(folder / "config.yaml")


def test_it_names_the_generated_corpus(tmp_path):
    config = load(starter_config(), tmp_path)
    splits = (config.data.train, config.data.dev, config.data.test)
    assert [split[0].path for split in splits] == ["toy:train", "toy:dev", "toy:test"]
    assert config.training.max_minutes == 1


@pytest.mark.parametrize("example", re.findall(r"# (train: .*)", starter_config()))
def test_each_example_of_a_split_loads(example, tmp_path):
    config = load(starter_config().replace("train: toy:train", example), tmp_path)
    assert config.data.train[0].path != "toy:train"


def test_the_settings_in_comments_load(tmp_path):
    text = re.sub(r"(?m)^# ( *\w+:)", r"\1", starter_config())
    assert load(text, tmp_path).tokenizer.vocab_size == 8000

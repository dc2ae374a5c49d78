from pathlib import Path

import pytest

from seq2rnn.errors import UserError
from seq2rnn.runs.configuration import read_config


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads `c.yaml` in an empty working directory: four lines of `data`, then the given text."""
    monkeypatch.chdir(tmp_path)

    def load(text="", *overrides, train="pairs.tsv"):
        data = f"data:\n  source_language: en\n  target_language: no\n  train: {train}\n"
        Path("c.yaml").write_text(data + text, encoding="utf-8")
        return read_config("c.yaml", overrides)

    return load


@pytest.fixture
def refusal(load):
    """The message with which `load` refuses the same arguments."""

    def refusal(*args, **kwargs):
        with pytest.raises(UserError) as caught:
            load(*args, **kwargs)
        return str(caught.value)

    return refusal

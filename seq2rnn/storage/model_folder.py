"""The `model/` folder: all that using a model needs, and nothing that ties it to a place.

Only the weights change during a run. They are one file, so replacing them is atomic.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from seq2rnn.config.schema import ModelConfig, TaskName
from seq2rnn.errors import UserError
from seq2rnn.io.atomic import replacing
from seq2rnn.storage.arrays import (
    FORMAT_VERSION,
    Arrays,
    DamagedError,
    check_version,
    read_arrays,
    write_arrays,
)
from seq2rnn.text.languages import base_language
from seq2rnn.text.spans import Kind
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

SETTINGS = "model.json"
WEIGHTS = "weights.npz"
TOKENIZERS = ("source.model", "target.model")


class ModelSettings(BaseModel, frozen=True):
    task: TaskName = "translate"
    source_language: str
    target_language: str
    model: ModelConfig
    longest_source: int
    """The most pieces that a training source had. Longer input is split into sentences."""
    usual_sentences: int
    """The sentences that 95% of training sources stay within. Input with more is split too."""
    length_ratio: float
    """Target pieces for each source piece in training. It scales the cap on output length."""
    literals: list[Kind]
    """The kinds of text that are copied, not translated."""
    shortlist: list[int]
    """The ids of the pieces that the model can write."""
    labels: list[str] = []
    """What a classifier or a tagger chooses from."""

    @property
    def languages(self) -> str:
        return " to ".join(map(base_language, (self.source_language, self.target_language)))


class Blueprint(NamedTuple):
    """A model but for its weights."""

    settings: ModelSettings
    tokenizers: Tokenizers


def write_model(
    folder: Path, blueprint: Blueprint, weights: Arrays, header: dict[str, Any]
) -> None:
    if (folder / SETTINGS).exists():
        write_arrays(folder / WEIGHTS, header, weights)
        return
    with replacing(folder) as draft:
        draft.mkdir()
        settings = {"format_version": FORMAT_VERSION, **blueprint.settings.model_dump()}
        (draft / SETTINGS).write_text(as_json(settings), encoding="utf-8")
        write_tokenizers(draft, blueprint.tokenizers)
        write_arrays(draft / WEIGHTS, header, weights)


def as_json(values: dict[str, Any]) -> str:
    """A line for each key, however long its list."""
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in values.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def write_tokenizers(folder: Path, tokenizers: Tokenizers) -> None:
    for name, tokenizer in zip(TOKENIZERS, tokenizers, strict=True):
        (folder / name).write_bytes(tokenizer.proto)


def find_model(path: str | Path) -> Path:
    """The model folder that `path` is, or that it holds as a run."""
    path = Path(path).expanduser()
    for folder in (path / "model", path):
        if any((folder / name).is_file() for name in (SETTINGS, WEIGHTS)):
            return folder
    if (path / "checkpoints").is_dir():
        raise UserError(f"The run {path} holds no model yet. Run `seq2rnn fit` on it.")
    found = "holds no model" if path.exists() else "does not exist"
    raise UserError(f"{path} {found}. Give a run's folder, or the model/ folder in it.")


def read_model(folder: Path) -> tuple[Blueprint, Arrays]:
    settings = read_settings(folder)
    tokenizers = Tokenizers(*(_read_tokenizer(_present(folder / name)) for name in TOKENIZERS))
    if not set(settings.shortlist) <= set(range(tokenizers.target.size)):
        raise DamagedError(folder / SETTINGS, "its shortlist does not fit the tokenizer")
    _, weights = read_arrays(_present(folder / WEIGHTS))
    return Blueprint(settings, tokenizers), weights


def _present(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"The model is incomplete: {path} is missing. Copy the whole folder again.")
    return path


def read_settings(folder: Path) -> ModelSettings:
    path = _present(folder / SETTINGS)
    try:
        values = json.loads(path.read_bytes())
        check_version(path, values)
        return ModelSettings.model_validate(values)
    except UserError:
        raise
    except ValueError as error:
        raise DamagedError(path, "it does not hold a model's settings") from error


def _read_tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer(path.read_bytes())
    except RuntimeError as error:
        raise DamagedError(path, "it is not a SentencePiece model") from error

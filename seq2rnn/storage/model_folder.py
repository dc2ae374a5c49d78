"""The `model/` folder: all that using a model needs, and nothing that ties it to a place.

During a run only the weights change, and at its end the metadata. Each is one file, so replacing
it is atomic.
"""

import json
import zlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing, write_text
from seq2rnn.shortlist import Shortlist
from seq2rnn.storage.arrays import (
    FORMAT_VERSION,
    Arrays,
    DamagedError,
    check_version,
    read_arrays,
    write_arrays,
)
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.migrations import migrate_metadata, migrate_weights_header
from seq2rnn.storage.quantisation import dequantise
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

METADATA = "model.json"
WEIGHTS = "weights.npz"
GRAPHS = "graphs.npz"
TOKENIZERS = ("source.model", "target.model")
CARD, ENCODE, STEP = "README.md", "encode.onnx", "step.onnx"
"""What an export for ONNX Runtime adds to a model folder."""
MODEL_FILES = (METADATA, WEIGHTS, GRAPHS, *TOKENIZERS, CARD, ENCODE, STEP)


class ModelSpec(NamedTuple):
    """Everything about a model except its weights."""

    metadata: ModelMetadata
    tokenizers: Tokenizers

    @property
    def shortlist(self) -> Shortlist:
        writer = self.tokenizers.target
        return Shortlist(
            self.metadata.shortlist or range(writer.size), writer.size, writer.unknown_id
        )

    def with_profiles(self, profiles: Iterable[TextProfile]) -> "ModelSpec":
        return self._replace(metadata=self.metadata.model_copy(update={"profiles": list(profiles)}))


def write_model(folder: Path, spec: ModelSpec, weights: Arrays, header: dict[str, Any]) -> None:
    header = header | {"tokenizers": _checksums(spec.tokenizers)}
    if (folder / METADATA).exists():
        write_arrays(folder / WEIGHTS, header, weights)
        return
    with replacing(folder) as draft:
        draft.mkdir()
        write_metadata(draft, spec.metadata)
        write_tokenizers(draft, spec.tokenizers)
        write_arrays(draft / WEIGHTS, header, weights)


def write_metadata(folder: Path, metadata: ModelMetadata) -> None:
    values = {"format_version": FORMAT_VERSION, **metadata.as_stored()}
    write_text(folder / METADATA, as_json(values))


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
        if any((folder / name).is_file() for name in (METADATA, WEIGHTS)):
            return folder
    if (path / "checkpoints").is_dir():
        raise UserError(f"The run {path} holds no model yet. Run `seq2rnn fit` on it.")
    found = "holds no model" if path.exists() else "does not exist"
    raise UserError(f"{path} {found}. Give a run's folder, or the model/ folder in it.")


def read_model(folder: Path) -> tuple[ModelSpec, Arrays]:
    spec, (header, weights) = read_spec(folder), read_arrays(_present(folder / WEIGHTS))
    checksums = _checksums(spec.tokenizers)
    for name, recorded in migrate_weights_header(header)["tokenizers"].items():
        if checksums[name] != recorded:
            raise DamagedError(folder / name, "it is not the tokenizer of these weights")
    return spec, dequantise(weights)


def _checksums(tokenizers: Tokenizers) -> dict[str, int]:
    return {name: zlib.crc32(x.proto) for name, x in zip(TOKENIZERS, tokenizers, strict=True)}


def read_spec(folder: Path) -> ModelSpec:
    metadata, *protos = (_present(folder / name).read_bytes() for name in (METADATA, *TOKENIZERS))
    return _parse_spec(folder, metadata, *protos)


@lru_cache(maxsize=8)
def _parse_spec(folder: Path, content: bytes, *protos: bytes) -> ModelSpec:
    """A command checks a model before it loads it. The same bytes are parsed only once."""
    path = folder / METADATA
    source = target = _parse_tokenizer(folder / TOKENIZERS[0], protos[0])
    if protos[1] != protos[0]:
        target = _parse_tokenizer(folder / TOKENIZERS[1], protos[1])
    tokenizers = Tokenizers(source, target)
    try:
        values = json.loads(content)
        check_version(path, values)
        values = migrate_metadata(values, values["format_version"], tokenizers)
        metadata = ModelMetadata.from_stored(values)
    except UserError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise DamagedError(path, "it does not hold a model's settings") from error
    if not set(metadata.shortlist) <= set(range(tokenizers.target.size)):
        raise DamagedError(path, "its shortlist does not fit the tokenizer")
    return ModelSpec(metadata, tokenizers)


def _present(path: Path) -> Path:
    if not path.is_file():
        raise UserError(f"The model is incomplete: {path} is missing. Copy the whole folder again.")
    return path


def read_metadata(folder: Path) -> ModelMetadata:
    return read_spec(folder).metadata


def _parse_tokenizer(path: Path, proto: bytes) -> Tokenizer:
    try:
        return Tokenizer(proto)
    except RuntimeError as error:
        raise DamagedError(path, "it is not a SentencePiece model") from error

"""The `checkpoints/` folder: the two newest states of a run, each whole in one file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.storage.arrays import Arrays, DamagedError, read_arrays, write_arrays
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.migrations import migrate_checkpoint_header
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

_TOKENIZERS = ("tokenizers/source", "tokenizers/target")


class RunSpec(NamedTuple):
    """Everything about a run that is settled before its first step."""

    config: ResolvedConfig
    digests: dict[str, str]
    """A hash of the content behind each config key that names files."""
    model: ModelSpec
    reader_version: int = 0
    """The version of the code that read the files for the digests. It is 0 if it is unknown."""


class Checkpoint(NamedTuple):
    spec: RunSpec
    progress: dict[str, Any]
    arrays: Arrays
    """The weights and the optimizer's state."""
    modified: float = 0
    """The modification time of the file that it was read from."""


def write_checkpoint(folder: Path, step: int, checkpoint: Checkpoint) -> None:
    config, digests, (metadata, tokenizers), reader_version = checkpoint.spec
    path = folder / f"step-{step:09}.npz"
    protos = (np.frombuffer(tokenizer.proto, np.uint8) for tokenizer in tokenizers)
    header = {
        "config": config.model_dump(),
        "digests": digests,
        "reader_version": reader_version,
        "settings": metadata.as_stored(),
        "progress": checkpoint.progress,
    }
    write_arrays(path, header, {**checkpoint.arrays, **dict(zip(_TOKENIZERS, protos, strict=True))})
    for older in _newest_first(folder)[2:]:
        older.unlink()


def read_checkpoint(folder: Path) -> Checkpoint | None:
    """The newest checkpoint that is whole, or None if none was ever written."""
    paths = _newest_first(folder)
    for place, path in enumerate(paths):
        try:
            header, arrays = read_arrays(path)
        except DamagedError:
            log.warn(f"The checkpoint {path} is damaged, so it is passed over.")
            continue
        for damaged in paths[:place]:  # Left in place, it would count as one of the two to keep.
            damaged.replace(damaged.with_suffix(".damaged"))
        tokenizers = Tokenizers(*(Tokenizer(arrays.pop(name).tobytes()) for name in _TOKENIZERS))
        header = migrate_checkpoint_header(header, tokenizers)
        config = ResolvedConfig.model_validate(header["config"])
        model = ModelSpec(ModelMetadata.from_stored(header["settings"]), tokenizers)
        spec = RunSpec(config, header["digests"], model, header["reader_version"])
        return Checkpoint(spec, header["progress"], arrays, path.stat().st_mtime)
    if paths:
        raise UserError(
            f"Every checkpoint in {folder} is damaged, so the run cannot go on. "
            "Its model is untouched. To start again, give another `output`."
        )
    return None


def pack(checkpoint: Checkpoint) -> bytes:
    """A checkpoint as bytes, to send to another process."""
    with TemporaryDirectory() as folder:
        write_checkpoint(Path(folder), 0, checkpoint)
        return _newest_first(Path(folder))[0].read_bytes()


def unpack(content: bytes) -> Checkpoint | None:
    """The inverse of `pack`. Empty content gives None."""
    with TemporaryDirectory() as folder:
        if content:
            Path(folder, "step-0.npz").write_bytes(content)
        return read_checkpoint(Path(folder))


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("step-*.npz"), reverse=True)

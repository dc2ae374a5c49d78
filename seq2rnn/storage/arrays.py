"""Named arrays with a JSON header, in one `.npz` file: checksummed, and free of pickles."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing

FORMAT_VERSION = 3
"""Covers model folders and checkpoints: their files, headers and the names of their weights.

`migrations.py` says what each version changed.
"""

PIECE_WEIGHTS = {
    "embedding/table": "source",
    "source_embedding/table": "source",
    "target_embedding/table": "target",
    "output_embedding/table": "target",
    "output_bias": "target",
}
"""The names of the weights that have a row for each piece, and whose pieces those are."""

Arrays = dict[str, np.ndarray]


class DamagedError(UserError):
    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(f"{path} is damaged ({reason}). Copy it again, or train it again.")


def write_arrays(path: Path, header: dict[str, Any], arrays: Arrays) -> None:
    text = json.dumps({"format_version": FORMAT_VERSION, **header})
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def read_arrays(path: Path) -> tuple[dict[str, Any], Arrays]:
    with path.open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            if archive.zip is None or archive.zip.testzip():  # NumPy would parse before it checks.
                raise ValueError("its checksum is wrong")
            arrays = dict(archive)
            header = json.loads(arrays.pop("header").tobytes())
        except (zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
            raise DamagedError(path, error) from error
    check_version(path, header)
    return header, arrays


def check_version(path: Path, header: Any) -> None:
    version = header.get("format_version") if isinstance(header, dict) else None
    if not isinstance(version, int):
        raise DamagedError(path, "it has no format version")
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {version}, but this seq2rnn reads versions up to "
            f"{FORMAT_VERSION}. Upgrade to a newer seq2rnn."
        )

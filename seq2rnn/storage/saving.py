"""Writes a model folder outside any run, for weights that a program has changed."""

from pathlib import Path

from seq2rnn.errors import UserError
from seq2rnn.files.atomic import replacing
from seq2rnn.files.outputs import check_replaceable
from seq2rnn.storage.arrays import Arrays, read_arrays
from seq2rnn.storage.graphs import read_graphs, write_graphs
from seq2rnn.storage.model_folder import (
    GRAPHS,
    METADATA,
    TOKENIZERS,
    WEIGHTS,
    ModelSpec,
    write_model,
)


def save_model(folder: Path, spec: ModelSpec, weights: Arrays, origin: Path) -> None:
    """Replaces only an earlier save. The graphs hold no weights, so those of `origin` still fit."""
    if (folder / WEIGHTS).is_file() and not read_arrays(folder / WEIGHTS)[0].get("saved"):
        raise UserError(f"{folder} holds a model that `save` did not write. Give a new folder.")
    check_replaceable(folder, WEIGHTS, (METADATA, WEIGHTS, GRAPHS, *TOKENIZERS))
    with replacing(folder) as draft:
        write_model(draft, spec, weights, {"saved": True})
        if graphs := read_graphs(origin, spec, weights):
            write_graphs(draft, graphs, spec, weights)

"""A record of the text that a model and its ancestors were trained on.

Whoever has it can check a guessed sentence. So it stays in the run, outside `model/` and exports.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.storage.arrays import read_arrays, write_arrays


class TrainedText(NamedTuple):
    keys: np.ndarray
    """The `text_key` of each text, whichever side of a pair it was on."""
    is_complete: bool
    """False if it is not known what one of the models was trained on."""


NO_TEXT = TrainedText(np.empty(0, np.uint64), is_complete=True)
UNKNOWN_TEXT = NO_TEXT._replace(is_complete=False)


def write_trained_text(path: Path, text: TrainedText) -> None:
    write_arrays(path, {"is_complete": text.is_complete}, {"keys": text.keys})


def read_trained_text(path: Path) -> TrainedText | None:
    if not path.exists():
        return None
    header, arrays = read_arrays(path)
    return TrainedText(arrays["keys"], header["is_complete"])

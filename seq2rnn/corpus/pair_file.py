"""Any number of pairs on disk, read as if they were a list."""

import math
import tempfile
import threading
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Self, overload

import numpy as np

from seq2rnn.files.atomic import cannot_write
from seq2rnn.text.segment import Pair

_BLOCK = 1000
_SAMPLE = 100_000
_TEXT, _BOUNDS = "train.tsv", "bounds.npy"


class PairFile(Sequence[Pair]):
    """Cleaned pairs, a line for each. Line n takes the bytes from `bounds[n]` to the next bound."""

    def __init__(self, file: IO[bytes], bounds: np.ndarray) -> None:
        self._file, self._bounds, self._lock = file, bounds, threading.Lock()
        weakref.finalize(self, file.close)

    @classmethod
    def spool(cls, pairs: Iterable[Pair]) -> Self:
        """Writes the pairs to a temporary file, which is removed however the process ends."""
        file = tempfile.TemporaryFile()  # noqa: SIM115
        return cls(file, _write(pairs, file, Path(tempfile.gettempdir())))

    @classmethod
    def save(cls, pairs: Iterable[Pair], folder: Path) -> None:
        with (folder / _TEXT).open("wb") as file:
            np.save(folder / _BOUNDS, _write(pairs, file, folder))

    @classmethod
    def open(cls, folder: Path) -> Self:
        bounds = np.load(folder / _BOUNDS, mmap_mode="r")
        if bounds[-1] != (folder / _TEXT).stat().st_size:
            raise ValueError("the text is cut short")
        return cls((folder / _TEXT).open("rb"), bounds)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | list[Pair]:
        rows = range(len(self))[index]
        if isinstance(rows, int):
            return self._read(rows, rows + 1)[0]
        if rows and rows.step == 1:
            return self._read(rows.start, rows.stop)
        return [self[row] for row in rows]

    def __iter__(self) -> Iterator[Pair]:
        for start in range(0, len(self), _BLOCK):
            yield from self[start : start + _BLOCK]

    def _read(self, start: int, stop: int) -> list[Pair]:
        with self._lock:
            self._file.seek(self._bounds[start])
            text = self._file.read(self._bounds[stop] - self._bounds[start]).decode()
        # Running text may hold tabs, but no target does.
        return [Pair(*line.rsplit("\t", 1)) for line in text.split("\n")[:-1]]


def spread(pairs: Sequence[Pair], most: int) -> Sequence[Pair]:
    """At most this many of the pairs, evenly spaced."""
    return pairs[:: math.ceil(len(pairs) / most) or 1]


def estimate_sum(pairs: Sequence[Pair], measure: Callable[[Pair], int], most: int = _SAMPLE) -> int:
    """The sum over all pairs. For a large corpus, it is scaled up from a sample of `most`."""
    sample = spread(pairs, most)
    return sum(map(measure, sample)) * len(pairs) // max(len(sample), 1)


def _write(pairs: Iterable[Pair], file: IO[bytes], place: Path) -> np.ndarray:
    bounds = array("q", [0])
    try:
        for source, target in pairs:
            bounds.append(bounds[-1] + file.write(f"{source}\t{target}\n".encode()))
        file.flush()
    except OSError as error:
        raise cannot_write(place, error) from error
    return np.frombuffer(bounds, np.int64)

"""Many sentences of ids in one flat array, in memory or mapped from a file."""

import mmap
from array import array
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np

Padded = tuple[np.ndarray, np.ndarray]

_CHUNK = 1 << 22


class Encoded:
    """Each sentence ends with `end_id`."""

    def __init__(self, sentences: Iterable[Sequence[int]], end_id: int) -> None:
        ids, lengths = array("i"), array("i")
        for sentence in sentences:
            ids.extend([*sentence, end_id])
            lengths.append(len(sentence) + 1)
        self._set_buffer(ids, np.asarray(lengths))

    @classmethod
    def open(cls, path: Path) -> Self:
        """Opens one of the files that `write_encoded` made."""
        encoded = cls([], 0)
        with path.open("rb") as file:
            ids = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        encoded._set_buffer(ids, np.load(path.with_suffix(".npy")))
        if len(encoded) != encoded.lengths.sum():
            raise ValueError("the ids are cut short")
        return encoded

    @classmethod
    def from_flat(cls, ids: np.ndarray, lengths: np.ndarray) -> Self:
        encoded = cls([], 0)
        encoded._set_buffer(ids.astype(np.int32).tobytes(), lengths.astype(np.int32))
        return encoded

    def flat(self) -> np.ndarray:
        """All ids, one sentence after another."""
        return self._take(slice(None))

    def _set_buffer(self, buffer: array | bytes | mmap.mmap, lengths: np.ndarray) -> None:
        self._buffer, self._ids, self.lengths = buffer, np.frombuffer(buffer, np.int32), lengths
        self._ends = np.cumsum(lengths, dtype=np.min_scalar_type(-len(self._ids) - 1))

    def __len__(self) -> int:
        """The number of ids, including each end of sentence."""
        return len(self._ids)

    def padded(self, rows: np.ndarray) -> Padded:
        """These sentences as [rows, time], padded with the end of sentence, and their lengths."""
        lengths = self.lengths[rows]
        from_end = np.minimum(np.arange(lengths.max()) - lengths[:, None], -1)
        return self._take(self._ends[rows, None] + from_end), lengths

    def windows(self, starts: np.ndarray, length: int) -> np.ndarray:
        """Windows [starts, length] into all ids as one stream, which wraps around at its end."""
        return self._take((starts[:, None] + np.arange(length)) % len(self))

    def distinct_ids(self) -> list[int]:
        chunks = (self._take(slice(n, n + _CHUNK)) for n in range(0, len(self), _CHUNK))
        return sorted({int(id_) for chunk in chunks for id_ in np.flatnonzero(np.bincount(chunk))})

    def counts(self, vocab: int) -> np.ndarray:
        """[vocab]: how often each id occurs."""
        chunks = (self._take(slice(n, n + _CHUNK)) for n in range(0, len(self), _CHUNK))
        return sum((np.bincount(chunk, minlength=vocab) for chunk in chunks), np.zeros(vocab, int))

    def _take(self, indices: np.ndarray | slice) -> np.ndarray:
        """Copies ids out, and releases the file's pages, which would otherwise stay in memory."""
        ids = np.array(self._ids[indices])
        if isinstance(self._buffer, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self._buffer.madvise(mmap.MADV_DONTNEED)
        return ids


def write_encoded(
    rows: Iterable[Sequence[Sequence[int]]], end_ids: Sequence[int], paths: Sequence[Path]
) -> None:
    """Each row has a sentence for each path."""
    lengths = [array("i") for _ in paths]
    with ExitStack() as stack:
        files = [stack.enter_context(path.open("wb")) for path in paths]
        for row in rows:
            for sentence, end_id, file, sizes in zip(row, end_ids, files, lengths, strict=True):
                file.write(array("i", [*sentence, end_id]))
                sizes.append(len(sentence) + 1)
    for path, sizes in zip(paths, lengths, strict=True):
        np.save(path.with_suffix(".npy"), sizes)

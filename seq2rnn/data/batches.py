"""From sentences of ids to padded batches, in an order that follows from the seed and the epoch."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np


class Encoded:
    """Many sentences of ids, each closed by the end of sentence, in one flat array."""

    def __init__(self, sentences: Iterable[Sequence[int]], end_id: int) -> None:
        lengths: list[int] = []

        def closed(sentence: Sequence[int]) -> list[int]:
            lengths.append(len(sentence) + 1)
            return [*sentence, end_id]

        self._ids = np.fromiter(chain.from_iterable(map(closed, sentences)), np.int32)
        self.lengths = np.array(lengths, np.int32)
        self._starts = np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    def __len__(self) -> int:
        """The number of ids, the ends included."""
        return len(self._ids)

    def stretches(self, starts: np.ndarray, length: int) -> np.ndarray:
        """[starts, length] of all ids as one stream, a ring whose end leads to its start."""
        return self._ids[(starts[:, None] + np.arange(length)) % len(self)]

    def distinct_ids(self) -> list[int]:
        return np.flatnonzero(np.bincount(self._ids)).tolist()

    def padded(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These sentences as [rows, time], padded with the end of sentence, and their lengths."""
        lengths = self.lengths[rows]
        time = np.minimum(np.arange(lengths.max()), lengths[:, None] - 1)
        return self._ids[self._starts[rows, None] + time], lengths


def cut(order: np.ndarray, sizes: np.ndarray, capacity: int) -> list[np.ndarray]:
    """Cuts rows, in the given order, into batches whose padded size is within `capacity`.

    A row that is too large alone gets a batch of its own.
    """
    starts, widest = [0], 0
    for index, size in enumerate(sizes[order].tolist()):
        widest = max(widest, size)
        if index > starts[-1] and (index - starts[-1] + 1) * widest > capacity:
            starts.append(index)
            widest = size
    return np.split(order, starts[1:]) if len(order) else []


def plan_epoch(
    source: Encoded, target: Encoded, weights: np.ndarray, batch_tokens: int, seed: int, epoch: int
) -> list[np.ndarray]:
    """One epoch's batches of row numbers: each of like lengths, all in a random order.

    A pair of weight 2.5 is shown twice, and a third time in half of the epochs.
    """
    random = np.random.default_rng([seed, epoch])
    showings = np.floor(weights + random.random(len(weights))).astype(np.int64)
    if not showings.any():
        showings[random.integers(len(weights))] = 1
    rows = random.permutation(np.repeat(np.arange(len(weights)), showings))
    rows = rows[np.lexsort((source.lengths[rows], target.lengths[rows]))]
    # Target pieces are what a batch counts, but a source far longer than usual takes room too.
    usual_ratio = source.lengths.sum() / target.lengths.sum()
    sizes = np.maximum(target.lengths, source.lengths / (2 * usual_ratio))
    batches = cut(rows, sizes, batch_tokens)
    return [batches[index] for index in random.permutation(len(batches))]

"""From a caller's texts to batches of like length, and from their results back into order."""

import math
from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from seq2rnn.corpus.batches import cut
from seq2rnn.errors import UserError
from seq2rnn.hardware.device import Device

BATCH_PIECES = 2048
"""The padded size of a batch in a search five wide or less. Scoring takes half of it."""

T = TypeVar("T")


def listed(texts: Iterable[str], name: str) -> list[str]:
    """The argument `name`, once it is sure to be a list of strings."""
    if isinstance(texts, str | bytes):
        raise UserError(f"`{name}` must be a list of strings. For a single one, pass [text].")
    texts = list(texts)
    for text in texts:
        if not isinstance(text, str):
            raise UserError(f"`{name}` must be a list of strings, but holds {text!r}.")
    return texts


def in_batches(
    device: Device, run: Callable[[np.ndarray], list[T]], sizes: np.ndarray, capacity: int
) -> list[T]:
    """The result of each row, where `run` gives those of a batch of rows."""
    capacity = min(capacity, math.ceil(sizes.sum() / device.workers))
    order = np.argsort(-sizes, kind="stable")
    batches = cut(order, sizes[order], capacity)
    results: dict[int, T] = {}
    for rows, batch_results in zip(batches, device.map(run, batches), strict=True):
        results.update(zip(rows.tolist(), batch_results, strict=True))
    return [results[row] for row in range(len(sizes))]

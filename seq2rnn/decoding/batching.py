"""Runs sentences in batches of similar length, and puts the results back in order."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from seq2rnn.corpus.examples.batches import cut_batches
from seq2rnn.hardware.threads import ThreadPool

BATCH_PIECES = 2048
"""The padded size of a batch in a search with a beam of five or less. Scoring takes half of it."""

T = TypeVar("T")


def in_batches(
    pool: ThreadPool, run: Callable[[np.ndarray], list[T]], sizes: np.ndarray, capacity: int
) -> list[T]:
    """The result of each row, where `run` gives those of a batch of rows."""
    capacity = min(capacity, math.ceil(sizes.sum() / pool.threads))
    order = np.argsort(-sizes, kind="stable")
    batches = cut_batches(order, sizes[order], capacity)
    results: dict[int, T] = {}
    for rows, batch_results in zip(batches, pool.map(run, batches), strict=True):
        results.update(zip(rows.tolist(), batch_results, strict=True))
    return [results[row] for row in range(len(sizes))]

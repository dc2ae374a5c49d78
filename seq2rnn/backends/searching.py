"""What the searches of both backends share: their limits, their randomness and their results."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from seq2rnn.backends.base import Hypothesis, Ids
from seq2rnn.errors import UserError
from seq2rnn.search.shortlist import Shortlist
from seq2rnn.text.tokenizer import Tokenizers

EXTRA_PIECES = 8


def max_length(source_length: Any, length_ratio: float) -> Any:
    """An output may be twice as long as its source leads one to expect, and a little longer."""
    return (math.ceil(2 * length_ratio - 0.5) or 1) * source_length + EXTRA_PIECES


def slots_of(tokenizers: Tokenizers, shortlist: Shortlist) -> tuple[np.ndarray, np.ndarray]:
    """For each slot that the model can write, its id in a source and its column in the output."""
    pairs = zip(*(side.slot_ids for side in tokenizers), strict=False)
    slots = [(read, shortlist.column[x]) for read, x in pairs if x in shortlist.ids]
    read, columns = np.array(slots, np.int32).reshape(-1, 2).T
    return read, columns


def draw_uniforms(seed: int, keys: Iterable[Ids], time: int) -> np.ndarray:
    """[keys, time]: the random numbers of a sample, which depend only on its key and the seed."""
    return np.array([np.random.default_rng([seed, *key]).random(time) for key in keys], np.float32)


def exactly(n_best: int, found: list[Hypothesis]) -> list[Hypothesis]:
    """If a search found fewer results, its last is repeated."""
    if not found:
        raise UserError("The model's scores are not finite: its training diverged. Train again.")
    return found[:n_best] + found[-1:] * (n_best - len(found))

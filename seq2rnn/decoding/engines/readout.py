"""Works the readout back from the log-probabilities, for the engines whose graphs lack it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from seq2rnn.shortlist import Shortlist


@dataclass
class OutputLayer:
    """log-probabilities = readout·tableᵀ + bias + a constant, so a few of them give the readout."""

    table: ArrayLike  # [vocab, embedding]
    bias: ArrayLike  # [vocab]
    shortlist: Shortlist

    def readout(self, log_probabilities: np.ndarray) -> Callable[[], np.ndarray]:
        def solve() -> np.ndarray:
            columns, bias, inverse = self._solution
            return (log_probabilities[:, columns] - bias) @ inverse

        return solve

    @cached_property
    def _solution(self) -> tuple[slice, np.ndarray, np.ndarray]:
        table, bias = np.asarray(self.table), np.asarray(self.bias)
        columns = slice(4 * table.shape[1])
        pieces = self.shortlist.ids[columns]
        inverse = np.linalg.pinv(np.column_stack([table[pieces], np.ones(len(pieces))]))
        return columns, bias[pieces], inverse[:-1].T.astype(np.float32)

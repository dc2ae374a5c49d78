from collections.abc import Sequence

import numpy as np


class Shortlist:
    """The pieces that the output layer chooses from: those that occur in training targets.

    A third of a joint vocabulary never occurs in a target, and the output layer is the model's
    largest matrix product. So the other pieces all use the unknown piece's column, and share its
    probability equally. Every text therefore still has a probability. A search bans that column, so
    it never writes those pieces.
    """

    def __init__(self, ids: Sequence[int], vocab: int, unknown_id: int) -> None:
        self.vocab, self.unknown_id = vocab, unknown_id
        self.ids = np.array(sorted({*ids, unknown_id}), np.int32)
        """[columns]: each column's piece."""
        own_piece = np.where(np.isin(np.arange(vocab), self.ids), np.arange(vocab), unknown_id)
        self.column = np.searchsorted(self.ids, own_piece).astype(np.int32)
        """[vocab]: each piece's column."""
        self.log_share = -np.log(np.bincount(self.column)[self.column], dtype=np.float32)
        """[vocab]: the log of each piece's share of its column's probability."""

    @classmethod
    def union(cls, shortlists: Sequence["Shortlist"]) -> "Shortlist":
        ids = np.concatenate([shortlist.ids for shortlist in shortlists])
        return cls(ids.tolist(), shortlists[0].vocab, shortlists[0].unknown_id)

    def widened(self, wider: "Shortlist") -> tuple[np.ndarray, np.ndarray]:
        """For each of a wider shortlist's columns, this one's column and the log of its share."""
        return self.column[wider.ids], self.log_share[wider.ids] - wider.log_share[wider.ids]

"""A corpus's training pairs as the ids that a model learns from."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.corpus.directions import shared_cache
from seq2rnn.corpus.examples.encoded import Encoded, write_encoded
from seq2rnn.corpus.loading import Corpus
from seq2rnn.messages import progress
from seq2rnn.text.segment import Pair


class Examples(NamedTuple):
    source: Encoded
    target: Encoded
    """The ids of pieces or of labels. A language model's target is its source."""
    weights: np.ndarray
    """How many times an epoch shows each example."""
    target_is_labels: bool = False
    boundaries: Sequence[int] = ()
    """The first row of each direction after the first."""

    @property
    def tokens(self) -> Encoded:
        """The side whose ids batches and budgets count."""
        return self.source if self.target_is_labels else self.target

    @property
    def epoch_tokens(self) -> int:
        return max(1, round(np.sum(self.tokens.lengths * self.weights, dtype=float)))


def encode_pairs(
    corpora: list[Corpus], rows: Iterable[Sequence[Sequence[int]]], end_ids: list[int], key: object
) -> list[Encoded]:
    """Gathers one side for each of `end_ids`. A large corpus is encoded once, into its cache.

    Args:
        rows: each pair's ids. They should be lazy, since they are not read if the cache has them.
        key: everything that the ids depend on, apart from the corpus.
    """
    count = sum(len(corpus.train) for corpus in corpora)
    rows = progress.count_items("Encoding", rows, count)
    cache = shared_cache(corpora)
    if not cache.folder:
        return list(map(Encoded, zip(*rows, strict=True), end_ids))

    def paths(folder: Path) -> list[Path]:
        return [folder / f"{side}.ids" for side in Pair._fields[: len(end_ids)]]

    return cache.cached_folder(
        (f"ids{corpora[0].section}", key),
        lambda folder: write_encoded(rows, end_ids, paths(folder)),
        lambda folder: list(map(Encoded.open, paths(folder))),
    )

"""Deals a large corpus into sections, so that training can start when the first is encoded."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.loading import Corpus

MIN_PAIRS = 100_000
"""A section has about this many of a direction's pairs, or up to twice as many."""


class Sections:
    """An epoch takes the sections in turn. Each is encoded when it is first asked for."""

    def __init__(self, corpora: list[Corpus], encode: Callable[[list[Corpus]], Examples]) -> None:
        self.corpora, self.encode = corpora, encode
        self.count = max(map(_count, corpora))
        self.examples = lru_cache(maxsize=1)(self._examples)

    def _examples(self, number: int) -> Examples:
        if self.count == 1:
            return self.encode(self.corpora)
        return self.encode([self._section(corpus, number) for corpus in self.corpora])

    def _section(self, corpus: Corpus, number: int) -> Corpus:
        rows, weights = map(np.concatenate, zip(*self._deal(corpus, number), strict=True))
        return replace(
            corpus,
            train=[corpus.train[row] for row in rows.tolist()],
            weights=weights,
            dictionary=corpus.dictionary[number % _count(corpus) :: _count(corpus)],
            section=number,
            whole_size=len(corpus.train),
        )

    def _deal(self, corpus: Corpus, number: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """A section's rows and their weights, for one stretch of the corpus after another.

        A pair's section is drawn at random, but is always the same. A pair of a high weight, or of
        a smaller direction, is in several evenly spaced sections, which share its weight.
        """
        random = np.random.default_rng(0)
        scale = self.count / _count(corpus) / np.mean(corpus.weights, dtype=float)
        for start in range(0, len(corpus.weights), MIN_PAIRS):
            weights = corpus.weights[start : start + MIN_PAIRS]
            times = np.clip(np.round(weights * scale), 1, self.count)
            places = number + random.integers(self.count, size=len(weights))
            rows = np.flatnonzero(places * times % self.count < times)
            yield start + rows, (weights / times)[rows]


def _count(corpus: Corpus) -> int:
    """Running text is read as one stream."""
    return 1 if corpus.kind.running_text else max(len(corpus.train) // MIN_PAIRS, 1)

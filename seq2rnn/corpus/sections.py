"""Deals a large corpus into sections, so that training can start when the first is encoded."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from seq2rnn.corpus.examples import Examples
from seq2rnn.corpus.loading import Corpus

MIN_PAIRS = 100_000
"""A section has at least this many of a direction's pairs, unless the direction has fewer."""


class Sections:
    """An epoch takes the sections in turn. Each is encoded when it is first asked for.

    Of n sections, each has every n-th pair, so all are alike however the files are sorted.
    """

    def __init__(self, corpus: Corpus, encode: Callable[[Corpus], Examples]) -> None:
        self.corpus, self.encode = corpus, encode
        self.count = max(map(_count, corpus.by_direction.values()))
        self.examples = lru_cache(maxsize=1)(self._examples)

    def _examples(self, number: int) -> Examples:
        if self.count == 1:
            return self.encode(self.corpus)
        first, *others = (self._section(own, number) for own in self.corpus.by_direction.values())
        return self.encode(replace(first, others=tuple(others)))

    def _section(self, corpus: Corpus, number: int) -> Corpus:
        """A smaller direction has fewer sections, which come round again at a lower weight."""
        count = _count(corpus)
        rows = slice(number % count, None, count)
        return replace(
            corpus,
            train=corpus.train[rows],
            weights=corpus.weights[rows] * (count / self.count),
            dictionary=corpus.dictionary[rows],
            section=number,
            sections=count,
        )


def _count(corpus: Corpus) -> int:
    """Running text is read as one stream."""
    return 1 if corpus.kind.running_text else max(len(corpus.train) // MIN_PAIRS, 1)

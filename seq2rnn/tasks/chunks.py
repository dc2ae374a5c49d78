"""Shares the work on a large corpus's training pairs among processes."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from seq2rnn.corpus.loading import Corpus
from seq2rnn.hardware.subprocesses import map_in_processes
from seq2rnn.text.segment import Pair

CHUNK_PAIRS = 5000
"""A process gets this many at a time, which is a few seconds of work."""

T = TypeVar("T")


def map_chunks(function: Callable[[Sequence[Pair]], T], corpus: Corpus) -> Iterator[T]:
    """The result for each chunk, in order. For a large corpus, the work starts at once."""
    starts = range(0, len(corpus.train), CHUNK_PAIRS)
    chunks = (corpus.train[start : start + CHUNK_PAIRS] for start in starts)
    is_large = corpus.cache.folder and len(starts) > 1
    return map_in_processes(function, chunks) if is_large else map(function, chunks)

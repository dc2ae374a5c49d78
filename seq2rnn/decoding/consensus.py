"""Minimum Bayes risk: ranks candidates by how like the others they are (Eikema and Aziz 2020)."""

import zlib
from collections.abc import Sequence

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.searcher import Results, Searcher
from seq2rnn.decoding.source import Source
from seq2rnn.evaluation.agreement import pairwise_chrf
from seq2rnn.text.tokenizer import Tokenizer

SAMPLES_AT_ONCE = 5000


def by_consensus(
    searcher: Searcher,
    tokenizer: Tokenizer,
    sources: Sequence[Source],
    options: SearchOptions,
) -> Results:
    """The samples depend only on the seed and the source, wherever in a text that stands.

    A text that is drawn again counts again in the agreement, but its repeats are ranked last.
    """
    count, ranked = options.consensus, []
    for start in range(0, len(sources), SAMPLES_AT_ONCE // count):
        chunk = sources[start : start + SAMPLES_AT_ONCE // count]
        checksums = [zlib.crc32(repr(list(source.pieces)).encode()) for source in chunk]
        keys = [(checksum, draw) for checksum in checksums for draw in range(count)]
        samples = searcher.sample([x for x in chunk for _ in range(count)], keys, options)
        for number, best in enumerate(searcher.beam_search(chunk, options)):
            candidates = best[: options.n_best] + samples[number * count : (number + 1) * count]
            texts = [tokenizer.decode(x.ids) for x in candidates]
            is_repeat = [texts.index(text) < index for index, text in enumerate(texts)]
            order = np.lexsort((-pairwise_chrf(texts).mean(1), is_repeat))[: options.n_best]
            ranked.append([candidates[index] for index in order])
    return ranked

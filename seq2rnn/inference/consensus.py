"""Minimum Bayes risk: ranks candidates by how like the others they are (Eikema and Aziz 2020)."""

import zlib
from collections.abc import Sequence

import numpy as np

from seq2rnn.backends.base import Hypothesis, Ids, TranslationBackend
from seq2rnn.config.options import SearchOptions
from seq2rnn.metrics.agreement import pairwise_chrf
from seq2rnn.text.tokenizer import Tokenizer

SAMPLES_AT_ONCE = 5000


def by_consensus(
    backend: TranslationBackend,
    tokenizer: Tokenizer,
    sources: Sequence[Ids],
    options: SearchOptions,
) -> list[list[Hypothesis]]:
    """The samples depend only on the seed and the source, wherever in a text that stands.

    A text that is drawn again counts again in the agreement, but its repeats are ranked last.
    """
    count, ranked = options.consensus, []
    for start in range(0, len(sources), SAMPLES_AT_ONCE // count):
        chunk = sources[start : start + SAMPLES_AT_ONCE // count]
        keys = [(zlib.crc32(repr(list(ids)).encode()), n) for ids in chunk for n in range(count)]
        samples = backend.sample([ids for ids in chunk for _ in range(count)], keys, options)
        for number, best in enumerate(backend.beam_search(chunk, options)):
            candidates = best + samples[number * count : (number + 1) * count]
            texts = [tokenizer.decode(x.ids) for x in candidates]
            is_repeat = [texts.index(text) < index for index, text in enumerate(texts)]
            order = np.lexsort((-pairwise_chrf(texts).mean(1), is_repeat))[: options.n_best]
            ranked.append([candidates[index] for index in order])
    return ranked

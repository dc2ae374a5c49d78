"""Chooses the pairs that teach the most, for a run that has no time for all of them.

A small model learns most from literal translations, in which each word has its partner. And a pair
of rare words says more that is new than one of stock phrases. The word table measures both.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from seq2rnn.corpus.aligning import MAX_ENTRIES
from seq2rnn.corpus.loading import Corpus
from seq2rnn.tasks.chunks import map_chunks
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.text.word_table import MIN_STRENGTH, WordTable

LENGTH_EXPONENT = 0.75
"""With 1, the shortest pairs would have the extreme scores, and with 0.5 the longest."""
ADDED_COUNT = 3
"""Each entry counts as this much commoner, so that a single very rare one does not decide."""
MAX_UNSEEN_SHARE = 0.15
"""A source is in another language, or is no text, if more of its entries are new to the table."""


def select_pairs(corpus: Corpus, table: str, tokenizers: Tokenizers, share: float) -> Corpus:
    """The corpus with only this share of its training pairs.

    Args:
        table: the corpus's word table, as a profile stores it.
    """

    def select() -> list[int]:
        features = np.concatenate(list(map_chunks(partial(_describe, table, tokenizers), corpus)))
        merits = (features / (features.std(0) + 1e-9)).sum(1)
        return sorted(np.argsort(-merits, stable=True)[: math.ceil(share * len(merits))].tolist())

    key = (f"selected{corpus.section}", corpus.direction, len(corpus.train), table, share)
    rows = corpus.cache.cached_value(key, select)
    return replace(
        corpus,
        train=[corpus.train[row] for row in rows],
        weights=corpus.weights[rows],
        whole_size=math.ceil(share * corpus.size),
    )


def _describe(stored: str, tokenizers: Tokenizers, pairs: Sequence[Pair]) -> np.ndarray:
    """[pairs, 2]: how literal each pair is, and how rare its source's words are."""
    table = WordTable.from_stored(stored, tokenizers)
    sources, targets = table.source, table.target
    of_sources, of_targets = sources.reliability(), targets.reliability()
    features = []
    for pair in pairs:
        source = np.array(sources.entries.encode(pair.source)[:MAX_ENTRIES] or [0])
        target = np.array(targets.entries.encode(pair.target)[:MAX_ENTRIES] or [0])
        strengths = table.strengths(source, target)
        partnered = sum(np.count_nonzero(strengths.sum(axis) >= MIN_STRENGTH) for axis in (0, 1))
        expected = of_sources[source].sum() + of_targets[target].sum()
        literalness = (partnered - expected) / (len(source) + len(target)) ** LENGTH_EXPONENT
        features.append((literalness, _rarity(sources.counts[source])))
    return np.array(features)


def _rarity(counts: np.ndarray) -> float:
    """`counts` says how often the table has seen each of a source's entries."""
    if np.mean(counts == 0) > MAX_UNSEEN_SHARE:
        return 0
    return math.sqrt(np.sum((counts + ADDED_COUNT) ** -0.5) / (len(counts) + 1))

"""Keeps one direction's references out of what the others train on.

Two parts often share a side, as when one book has been translated from two languages.
"""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import compress

import numpy as np

from seq2rnn.corpus.cache import Cache, fingerprint
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.corpus.reading.carving import text_key
from seq2rnn.corpus.reading.filtering import Reason
from seq2rnn.errors import UserError


def held_out_texts(corpora: Iterable[Corpus], language: str) -> Iterator[str]:
    """Each side of a dev or test pair that is in this language."""
    for corpus in corpora:
        for side, label in enumerate(corpus.direction):
            if label == language:
                yield from (pair[side] for pair in corpus.dev + corpus.test)


def without_references(corpus: Corpus, others: list[Corpus], both_directions: bool) -> Corpus:
    """Drops the pairs that would teach the model to write a text that another is scored on."""
    written_sides = (0, 1) if both_directions else (1,)
    references = {}
    for side in written_sides:
        language = corpus.direction[side]
        writers = [x for x in others if any(x.direction[n] == language for n in written_sides)]
        if writers:
            references[side] = set(map(text_key, held_out_texts(writers, language)))
    if not references:
        return corpus
    kept = np.array(
        [all(text_key(x[n]) not in references[n] for n in references) for x in corpus.train]
    )
    if kept.all():
        return corpus
    if not kept.any():
        raise UserError(
            f"All training pairs from {corpus.direction} are in another direction's dev or test."
        )
    drops = deepcopy(corpus.drops)
    drops.add(Reason.HELD_OUT, corpus.train[int(kept.argmin())], int((~kept).sum()))
    return replace(
        corpus,
        train=PairFile.spool(compress(corpus.train, kept)),
        weights=corpus.weights[kept],
        drops=drops,
        cache=Cache(corpus.cache.folder, fingerprint(np.flatnonzero(~kept).tolist())),
    )

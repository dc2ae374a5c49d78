"""Lets a memory's near matches guide a translation.

A match's words that translate what the new sentence does not say are *stale*. They get no vote.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from seq2rnn.decoding.source import Voters
from seq2rnn.inference.guides import Guide, words_of
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.memory import MemoryMatch, TranslationMemory
from seq2rnn.text.stages.spans import with_slots

STALE_SHARE = 0.5
"""A word is stale if this much of it translates words that the new sentence lacks."""


class NearMatch(NamedTuple):
    """A guide, beside one sentence."""

    guide: Guide
    similarity: float
    voters: Voters


class NearMatches:
    """One call's use of a memory, in which each text is looked up once."""

    def __init__(
        self, memory: TranslationMemory, make_guides: Callable[[list[Pair]], list[Guide | None]]
    ) -> None:
        self._memory, self._make_guides = memory, make_guides
        self._look_up = cache(memory.near_matches)
        self._guides: dict[Pair, Guide | None] = {}

    def closest(self, text: str) -> MemoryMatch | None:
        return self._memory.exact_match(text) or next(iter(self._look_up(text.strip())), None)

    def of(self, sentences: Sequence[Segment]) -> list[list[NearMatch]]:
        """The model reads all new entries together."""
        found = [self._look_up(sentence.original) if sentence.ids else [] for sentence in sentences]
        entries = dict.fromkeys(Pair(x.source, x.target) for matches in found for x in matches)
        new = [entry for entry in entries if entry not in self._guides]
        self._guides.update(zip(new, self._make_guides(new), strict=True))
        return list(map(self._beside, sentences, found))

    def _beside(self, sentence: Segment, matches: list[MemoryMatch]) -> list[NearMatch]:
        guides = ((self._guides[Pair(x.source, x.target)], x.similarity) for x in matches)
        return [NearMatch(x, similarity, _voters(x, sentence)) for x, similarity in guides if x]


def _voters(guide: Guide, sentence: Segment) -> Voters:
    words, old = words_of(with_slots(sentence)), guide.source_words
    lacking = [max(1 - words.count(word) / old.count(word), 0) for word in old]
    silence = np.maximum(guide.alignment @ np.array(lacking, np.float32), guide.is_unwritable)
    is_sound = guide.words_of_voters @ silence < STALE_SHARE
    readouts, columns, previous = guide.reading.voters
    return Voters(
        readouts[is_sound], _renumbered(columns, guide, sentence)[is_sound], previous[is_sound]
    )


def _renumbered(columns: np.ndarray, guide: Guide, sentence: Segment) -> np.ndarray:
    """A vote for a span goes to the slot that the same span has in this sentence."""
    texts, renumbered = [span.text for span in sentence.spans], columns.copy()
    for text, column in zip(guide.spans, guide.slot_columns, strict=False):
        if texts.count(text) == guide.spans.count(text) == 1:
            renumbered[columns == column] = np.take(
                guide.slot_columns, texts.index(text), mode="wrap"
            )
    return renumbered

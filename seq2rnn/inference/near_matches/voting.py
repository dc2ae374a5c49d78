"""Lets a memory's near matches guide a translation.

A match's words that translate what the new sentence does not say are *stale*. They get no vote.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from seq2rnn.decoding.source import Voters
from seq2rnn.inference.coverage import Lesson
from seq2rnn.inference.near_matches.aligning import words_of
from seq2rnn.inference.near_matches.guides import Guide, GuideMaker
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


def lessons_of(matches: Sequence[NearMatch]) -> list[Lesson]:
    return list(filter(None, (match.guide.alignment.lesson for match in matches)))


class NearMatches:
    """One call's use of a memory. Each text is looked up once, and each entry is read once."""

    def __init__(self, memory: TranslationMemory, maker: GuideMaker) -> None:
        self._memory, self._maker = memory, maker
        self._look_up = cache(memory.near_matches)
        self._guides: dict[Pair, Guide | None] = {}

    def closest(self, text: str) -> MemoryMatch | None:
        return self._memory.exact_match(text) or next(iter(self._look_up(text.strip())), None)

    def of(self, sentences: Sequence[Segment]) -> list[list[NearMatch]]:
        found = [self._look_up(sentence.original) if sentence.ids else [] for sentence in sentences]
        entries = dict.fromkeys(Pair(x.source, x.target) for matches in found for x in matches)
        if new := [entry for entry in entries if entry not in self._guides]:
            self._guides |= dict.fromkeys(new) | self._maker.make(new)
        return list(map(self._beside, sentences, found))

    def _beside(self, sentence: Segment, matches: list[MemoryMatch]) -> list[NearMatch]:
        words = words_of(with_slots(sentence)) if matches else []
        return [
            NearMatch(guide, similarity, self._voters(guide, sentence, words))
            for source, target, similarity in matches
            if (guide := self._guides[Pair(source, target)])
        ]

    def _voters(self, guide: Guide, sentence: Segment, words: list[str]) -> Voters:
        old = guide.source_words
        lacking = [max(1 - words.count(word) / old.count(word), 0) for word in old]
        silence = np.maximum(guide.alignment.shares @ lacking, guide.is_unwritable)
        is_sound = guide.alignment.words_of_pieces @ silence < STALE_SHARE
        voters = guide.voters._replace(columns=self._with_own_slots(guide, sentence))
        return Voters(*(values[is_sound] for values in voters))

    def _with_own_slots(self, guide: Guide, sentence: Segment) -> np.ndarray:
        """A vote for a span goes to the slot that the same span has in this sentence."""
        slots, columns = self._maker.searcher.rules.required, guide.voters.columns.copy()
        texts = [span.text for span in sentence.spans[: len(slots)]]
        for text, slot in zip(guide.spans, slots, strict=False):
            if texts.count(text) == guide.spans.count(text) == 1:
                columns[guide.voters.columns == slot] = slots[texts.index(text)]
        return columns

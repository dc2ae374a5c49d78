"""Lets a memory's near matches guide a translation, and notices where they may have misled it.

A match's words that translate what the new sentence does not say are *stale*. They get no vote.
"""

from collections import Counter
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
CLOSE = 0.5
"""Only a match that is this similar can pass its meaning on unnoticed."""


class NearMatch(NamedTuple):
    """A guide, beside one sentence."""

    guide: Guide
    similarity: float
    words: list[str]
    """The sentence's."""
    staleness: np.ndarray
    """[the guide's target words]"""

    @classmethod
    def of(cls, guide: Guide, similarity: float, words: list[str]) -> "NearMatch":
        old = guide.source_words
        lacking = [max(1 - words.count(word) / old.count(word), 0) for word in old]
        return cls(guide, similarity, words, guide.alignment @ np.array(lacking, np.float32))

    @property
    def voters(self) -> Voters:
        silence = np.maximum(self.staleness, self.guide.is_unwritable)
        is_sound = self.guide.words_of_voters @ silence < STALE_SHARE
        return Voters(*(values[is_sound] for values in self.guide.reading.voters))

    def may_have_misled(self, written: list[str]) -> bool:
        """Whether the translation fails to differ from the match's as the two sources do."""
        old, approved = self.guide.source_words, self.guide.target_words
        if self.similarity < CLOSE or old == self.words:
            return False
        added, removed = _differences(self.words, old)
        gained, lost = _differences(written, approved)
        return written == approved or (added and not gained) or (removed and not lost)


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
        words = words_of(with_slots(sentence)) if matches else []
        guides = ((self._guides[Pair(x.source, x.target)], x.similarity) for x in matches)
        return [NearMatch.of(guide, similarity, words) for guide, similarity in guides if guide]


def may_have_misled(matches: Sequence[NearMatch], translation: str, unverified: str) -> bool:
    """`unverified` has the source's words that the translation may lack.

    Where one of them is what sets the sentence apart from its best match, it has to be checked.
    """
    best, written = matches[0], words_of(translation)
    if best.similarity >= CLOSE and set(words_of(unverified)) - set(best.guide.source_words):
        return True
    return any(match.may_have_misled(written) for match in matches)


def _differences(new: list[str], old: list[str]) -> tuple[bool, bool]:
    """Whether words were added, and whether some were removed."""
    return bool(Counter(new) - Counter(old)), bool(Counter(old) - Counter(new))

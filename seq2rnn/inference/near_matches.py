"""Lets a memory's near matches guide a translation, and notices where they may have misled it."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from seq2rnn.decoding.source import SimilarPair, Source
from seq2rnn.inference.coverage import CoverageCheck, Lesson
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.scripts import caseless
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.memory import MemoryMatch, TranslationMemory
from seq2rnn.text.words import WORD

LONGEST_PAIR = 2 * LONGEST_SENTENCE


class Guide(NamedTuple):
    """An entry of the memory, as the model and the word table read it."""

    pair: SimilarPair
    source_words: Counter[str]
    target_words: Counter[str]
    lesson: Lesson | None = None


class GuideMaker:
    """It keeps the guides that it has made lately, since an entry is often near many sentences."""

    def __init__(self, pipeline: Pipeline, check: CoverageCheck | None) -> None:
        self.pipeline, self.check = pipeline, check
        self.guide = lru_cache(maxsize=4096)(self._make)

    def _make(self, source: str, target: str) -> Guide | None:
        prepared = prepare_pair(self.pipeline, Pair(source, target))
        reader, writer = self.pipeline.tokenizers
        ids, target_ids = reader.encode(prepared.source), writer.encode(prepared.target)
        if max(len(ids), len(target_ids)) > LONGEST_PAIR:
            return None
        pair = SimilarPair(Source(ids, self.pipeline.profile.tag), target_ids)
        lesson = self.check and self.check.lesson_of(prepared)
        return Guide(pair, _words(source), _words(target), lesson)


class NearMatches:
    """One call's use of a memory. Each text is looked up once."""

    def __init__(self, memory: TranslationMemory, maker: GuideMaker) -> None:
        self.maker, self._near_matches = maker, lru_cache(None)(memory.near_matches)
        self._memory = memory

    def closest(self, text: str) -> MemoryMatch | None:
        return self._memory.exact_match(text) or next(iter(self._near_matches(text.strip())), None)

    def guides(self, sentence: Segment) -> list[Guide]:
        matches = self._near_matches(sentence.original)
        return list(filter(None, (self.maker.guide(x.source, x.target) for x in matches)))


def _words(text: str) -> Counter[str]:
    return Counter(WORD.findall(caseless(text)))

"""A *guide* is an entry of the memory that the model has read, so that it can vote in a search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Ids, Source, Voters
from seq2rnn.inference.near_matches.aligning import WordAlignment, align_words, words_of
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import LONGEST_SENTENCE, Pipeline
from seq2rnn.text.segment import Pair
from seq2rnn.text.word_table import WordTable

LONGEST_PAIR = 2 * LONGEST_SENTENCE
"""In pieces. A longer entry guides nothing."""


class Guide(NamedTuple):
    source_words: list[str]
    target_words: list[str]
    target_ids: Ids
    voters: Voters
    """One for each of the target's pieces, and one for its end."""
    alignment: WordAlignment
    is_unwritable: np.ndarray
    """[target words]: whether it has a letter that the model's output layer lacks."""
    spans: list[str]
    """The source's, if it has several and all of them became slots."""


class GuideMaker(NamedTuple):
    pipeline: Pipeline
    table: WordTable | None
    searcher: Searcher

    def make(self, entries: Sequence[Pair]) -> dict[Pair, Guide]:
        """The model reads all entries together."""
        (reader, writer), usable = self.pipeline.tokenizers, []
        for entry in entries:
            pair = prepare_pair(self.pipeline, entry)
            written = self.searcher.rules.respelled(writer.encode(pair.target))
            ids = reader.encode(pair.source), written
            if max(map(len, ids)) <= LONGEST_PAIR:
                usable.append((entry, pair, ids))
        tag, only_the_target = self.pipeline.profile.tag, np.zeros(0, np.int32)
        sources = [Source(ids[0], tag, shortlist=only_the_target) for *_, ids in usable]
        readings = self.searcher.read(sources, [ids[1] for *_, ids in usable])
        return {
            entry: self._guide(entry, pair, ids, *reading)
            for (entry, pair, ids), reading in zip(usable, readings, strict=True)
        }

    def _guide(
        self, entry: Pair, pair: Pair, ids: tuple[Ids, Ids], voters: Voters, attention: np.ndarray
    ) -> Guide:
        """`pair` is the entry as the model reads it."""
        alignment = align_words(pair, ids, attention, self.pipeline.tokenizers, self.table)
        is_unwritable = [not self.searcher.rules.can_write([piece]) for piece in ids[1]]
        slots = sum(map(pair.source.count, SLOTS))
        spans = self.pipeline.encode(entry.source).spans if slots > 1 else ()
        return Guide(
            words_of(pair.source),
            words_of(pair.target),
            ids[1],
            voters,
            alignment,
            is_unwritable=alignment.words_of_pieces[:-1].T @ is_unwritable > 0,
            spans=[span.text for span in spans] if len(spans) == slots else [],
        )

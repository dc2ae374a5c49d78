"""The pieces that a sentence's translation is likely to need, by the word table."""

from functools import cache, cached_property

import numpy as np

from seq2rnn.decoding.source import Ids
from seq2rnn.text.word_table import WordTable

COMMON_ENTRIES, SHORT_PIECES = 100, 200
TRANSLATIONS = 30
"""Of each entry of the source."""


class Shortlister:
    def __init__(self, table: WordTable) -> None:
        self.table, self.tokenizer = table, table.target.entries.tokenizer
        self._of_source, self._of_target = cache(self._translate), cache(self._spell)

    def shortlist(self, source: str, others: Ids) -> np.ndarray:
        """For a text as the model reads it. The `others` are pieces that are to be in it too."""
        entries = self.table.source.entries.encode(source)
        parts = self._common, *map(self._of_source, entries), np.array(others, np.int32)
        return np.concatenate(parts)

    @cached_property
    def _common(self) -> np.ndarray:
        """A vocabulary starts with its commonest pieces, which spell what the table lacks."""
        entries = np.argsort(-self.table.target.counts, stable=True)[:COMMON_ENTRIES].tolist()
        pieces = [piece for entry in entries for piece in self._of_target(entry)]
        pieces += [*self.tokenizer.slot_ids, *list(self.tokenizer.text_pieces)[:SHORT_PIECES]]
        return np.fromiter(set(pieces), np.int32)

    def _translate(self, entry: int) -> np.ndarray:
        shares = self.table.translations(entry)
        likeliest = sorted(shares, key=lambda other: -shares[other])[:TRANSLATIONS]
        return np.fromiter({x for other in likeliest for x in self._of_target(other)}, np.int32)

    def _spell(self, entry: int) -> list[int]:
        if entry < self.tokenizer.size:
            return [entry]
        word = self.table.target.entries.word(entry) or ""
        return self.tokenizer.encode(" ".join([word, word.lower(), word.capitalize()]))

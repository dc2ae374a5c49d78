"""What a translation may and must have, in terms of the columns of the model's output layer."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from seq2rnn.decoding.source import Ids, Source
from seq2rnn.shortlist import Shortlist
from seq2rnn.storage.model_folder import ModelSpec

EXTRA_PIECES, MAX_LENGTH_RATIO = 8, 50


class Rules:
    """Only text may be written, and each slot just as often as the source has it."""

    def __init__(self, spec: ModelSpec, shortlist: Shortlist) -> None:
        reader, writer = spec.tokenizers
        written = writer.slot_ids if reader.slot_ids else []
        self.ids = shortlist.ids
        """[columns]: each column's piece."""
        self.end = int(shortlist.column[writer.end_id])
        self.slots = [number for number, id_ in enumerate(written) if id_ in shortlist.ids]
        """The numbers of the slots that the model can write."""
        self.required = shortlist.column[[written[number] for number in self.slots]]
        """The columns of those slots."""
        is_not_text = np.isin(shortlist.ids, writer.non_text_ids)
        self.banned = np.setdiff1d(np.flatnonzero(is_not_text), self.required, assume_unique=True)
        """The columns that may never be written."""
        self._writable = frozenset(shortlist.ids[~is_not_text].tolist())
        self._writer, ratio = writer, spec.metadata.largest_length_ratio
        self._length_factor = math.ceil(2 * min(ratio, MAX_LENGTH_RATIO) - 0.5) or 1

    def max_length(self, source_length: Any) -> Any:
        """An output may be twice as long as its source leads one to expect, and a little longer."""
        return self._length_factor * source_length + EXTRA_PIECES

    def can_write(self, ids: Ids) -> bool:
        return self._writable.issuperset(ids)

    def respelled(self, ids: Ids) -> list[int]:
        """The same text, with shorter pieces in place of those that the model cannot write."""
        return [new for id_ in ids for new in self._spell(id_)]

    def _spell(self, id_: int) -> list[int]:
        """A piece stays if the others cannot spell it."""
        rest, ids = "" if id_ in self._writable else self._writer.text_pieces.get(id_, ""), []
        while rest:
            starts = (rest[:end] for end in range(len(rest), 0, -1))
            if not (start := next((x for x in starts if x in self._by_spelling), None)):
                return [id_]
            ids.append(self._by_spelling[start])
            rest = rest.removeprefix(start)
        return ids or [id_]

    @cached_property
    def _by_spelling(self) -> dict[str, int]:
        return {
            text: id_ for id_, text in self._writer.text_pieces.items() if id_ in self._writable
        }

    def owed(self, sources: Sequence[Source]) -> np.ndarray:
        """[sources, required]: how often each translation must have each required column."""
        owed = np.zeros((len(sources), len(self.slots)), int)
        for row, source in enumerate(sources):
            if source.slots:
                owed[row] = [source.slots.count(number) for number in self.slots]
        return owed

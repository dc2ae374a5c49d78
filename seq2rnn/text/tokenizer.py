"""Text to ids and back, by a SentencePiece model that is learned from the corpus or given."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.cleaning import words
from seq2rnn.text.spans import SLOTS

_CONTROLS = "".join(map(chr, [*range(0x20), 0x7F]))


class Tokenizer:
    """One vocabulary. It changes no text, so an export can repeat exactly what it does."""

    def __init__(self, proto: bytes) -> None:
        self.proto = proto
        self._model = SentencePieceProcessor()
        self._model.load_from_serialized_proto(proto)

    @property
    def size(self) -> int:
        return self._model.get_piece_size()

    @cached_property
    def end_id(self) -> int:
        """The piece that ends a sentence. It also starts the decoder."""
        return self._model.eos_id()

    @property
    def line_end_id(self) -> int:
        """A line feed's piece, in a language model's vocabulary."""
        return self.encode("\n")[-1]

    @cached_property
    def word_starts(self) -> list[bool]:
        """For each piece, whether it opens a word. The end of sentence counts as one."""
        return [p.startswith("▁") or id_ == self.end_id for id_, p in enumerate(self._spellings)]

    def encode_words(self, cleaned: str) -> list[int]:
        """Encodes a text, and checks that no piece belongs to two words."""
        ids = self.encode(cleaned)
        if sum(self.word_starts[id_] for id_ in ids) != len(words(cleaned)):
            raise UserError(
                f"The tokenizer does not keep the words of {excerpt(cleaned)} apart, which "
                "tagging needs. Train with `tokenizer.path` unset."
            )
        return ids

    @property
    def unknown_id(self) -> int:
        return self._model.unk_id()

    @cached_property
    def non_text_ids(self) -> list[int]:
        """The special pieces and the control bytes, which do not belong in a line of text."""
        kinds = (self._model.is_unknown, self._model.is_control, self._model.is_unused)
        special = {id_ for id_ in range(self.size) if any(is_kind(id_) for is_kind in kinds)}
        return sorted(special.union(self._byte_ids(_CONTROLS)) - {self.end_id})

    @cached_property
    def slot_ids(self) -> list[int]:
        """The piece of each slot. A vocabulary without bytes has none."""
        return self._byte_ids(SLOTS)

    def encode(self, cleaned: str) -> list[int]:
        """Cuts a text into pieces, without the end of sentence."""
        return self._model.encode(cleaned)

    def decode(self, ids: Sequence[Sequence[int]]) -> list[str]:
        """Joins each row's pieces. Bytes that make up no character come out as U+FFFD."""
        rows = list(map(list, ids))
        return self._model.decode(rows, num_threads=1) if any(rows) else [""] * len(rows)

    def round_trips(self, text: str) -> bool:
        """Whether the text comes back from its pieces unchanged."""
        return self._model.decode(self.encode(text)) == text

    def pieces(self, ids: Sequence[int], spans: Sequence[str] = ()) -> list[str]:
        """One sentence's pieces, with `▁` for a space, and with `spans` in place of their slots."""
        names = dict(zip(self.slot_ids, spans, strict=False))
        return [names.get(id_) or self._spellings[id_] for id_ in ids]

    @cached_property
    def _spellings(self) -> list[str]:
        return self._model.id_to_piece(list(range(self.size)))

    def _byte_ids(self, characters: str) -> list[int]:
        ids = self._model.piece_to_id([f"<0x{ord(character):02X}>" for character in characters])
        return [id_ for id_ in ids if self._model.is_byte(id_)]


class Tokenizers(NamedTuple):
    source: Tokenizer
    target: Tokenizer

    @property
    def joint(self) -> bool:
        """Whether an id means the same piece in both languages."""
        return self.source.proto == self.target.proto

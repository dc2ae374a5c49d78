"""Text to ids and back, by a SentencePiece model that is learned from the corpus or given."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import regex
from sentencepiece import SentencePieceProcessor

from seq2rnn.errors import UserError
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text.lazy import lazy
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.words import LETTER_OR_DIGIT, words_to_tag

_TAGS = "".join(map(chr, range(0x0E, 0x20)))
_GOES_ON = lazy(regex.compile, rf"{LETTER_OR_DIGIT}|[-'’]")
_CONTROLS = "".join(map(chr, [*range(0x20), 0x7F]))


class Tokenizer:
    """One vocabulary. It changes no text, so an export can repeat exactly what it does."""

    def __init__(self, proto: bytes) -> None:
        self.proto = proto
        self._model = SentencePieceProcessor()
        self._model.load_from_serialized_proto(proto)

    def __reduce__(self) -> tuple:
        """It is pickled without its caches, which another thread may be filling."""
        return Tokenizer, (self.proto,)

    @cached_property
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

    def inside_words(self, ids: Sequence[int]) -> list[int]:
        """The places of the pieces that go on with a word. A script without spaces has none."""
        return [n for n, id_ in enumerate(ids) if _GOES_ON.match(self.text_pieces.get(id_, "x"))]

    def encode_words(self, cleaned: str) -> list[int]:
        """Encodes a text, and checks that no piece belongs to two words."""
        ids = self.encode(cleaned)
        if sum(self.word_starts[id_] for id_ in ids) != len(words_to_tag(cleaned)):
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
        kinds = (self._model.is_control, self._model.is_unused)
        special = {id_ for is_kind in kinds for id_ in filter(is_kind, range(self.size))}
        return sorted(special.union([self.unknown_id], self._byte_ids(_CONTROLS)) - {self.end_id})

    @cached_property
    def slot_ids(self) -> list[int]:
        """The piece of each slot. A vocabulary without bytes has none."""
        return self._byte_ids(SLOTS)

    @cached_property
    def tag_ids(self) -> list[int]:
        """Pieces that no cleaned text holds, and that can therefore stand for languages."""
        return self._byte_ids(_TAGS)

    @cached_property
    def byte_count(self) -> int:
        return 256 if self.slot_ids else 0

    @cached_property
    def text_pieces(self) -> dict[int, str]:
        """The spelling of each piece that is neither a byte nor a special piece."""
        special = {*self.non_text_ids, self.end_id}
        pieces = enumerate(self._spellings)
        return {n: x for n, x in pieces if n not in special and not self._model.is_byte(n)}

    def starts(self, ids: Sequence[int], text: str) -> list[int]:
        """The offset in `text`, which the ids spell, at which each of their pieces starts."""
        offsets = [n for n, character in enumerate(text) for _ in character.encode()]
        sizes = (
            len(self.text_pieces.get(id_, "?").replace("▁", " ").encode()) for id_ in ids[::-1]
        )
        # The first piece has a space that the text lacks, so the bytes are counted from the end.
        return [offsets[-size] if size <= len(offsets) else 0 for size in accumulate(sizes)][::-1]

    def encode(self, cleaned: str) -> list[int]:
        """Cuts a text into pieces, without the end of sentence."""
        return self._model.encode(cleaned)

    def decode(self, ids: Sequence[int]) -> str:
        """Joins pieces. Bytes that make up no character come out as U+FFFD."""
        return self._model.decode(list(ids)) if len(ids) else ""

    def round_trips(self, text: str) -> bool:
        """Whether the text comes back from its pieces unchanged."""
        return self._model.decode(self.encode(text)) == text

    def pieces(self, ids: Sequence[int], spans: Sequence[str] = ()) -> list[str]:
        """One sentence's pieces, with `▁` for a space, and with `spans` in place of their slots."""
        if not spans:
            return [self._spellings[id_] for id_ in ids]
        waiting = {id_: iter(spans[n :: len(SLOTS)]) for n, id_ in enumerate(self.slot_ids)}
        return [next(waiting.get(id_, iter(())), self._spellings[id_]) for id_ in ids]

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

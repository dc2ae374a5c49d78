"""Text to ids and back, by a SentencePiece model that is learned from the corpus or given."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

from seq2rnn.config.schema import TaskName, TokenizerConfig
from seq2rnn.errors import UserError
from seq2rnn.messages import console
from seq2rnn.messages.quoting import excerpt
from seq2rnn.text import vocabulary
from seq2rnn.text.cleaning import Pair, words
from seq2rnn.text.spans import SLOTS

MAX_MODEL_BYTES = 100 * 10**6
_CONTROLS = "".join(map(chr, [*range(0x20), 0x7F]))
# Between them, these catch a model that normalises text and one that has no byte fallback.
_HARD_TO_SPELL = ("Ａ，m²\xa0ﬁ", "\U0001f9ad \U00010330")


class Tokenizer:
    """One vocabulary. Its model does all the work after `clean`, so an export can repeat it."""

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
        """`encode`, where it matters that each word has pieces of its own."""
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
    def unspeakable_ids(self) -> list[int]:
        """What would not come out as one line of text: special pieces and control bytes."""
        kinds = (self._model.is_unknown, self._model.is_control, self._model.is_unused)
        special = {id_ for id_ in range(self.size) if any(is_kind(id_) for is_kind in kinds)}
        return sorted(special.union(self._byte_ids(_CONTROLS)) - {self.end_id})

    @cached_property
    def slot_ids(self) -> list[int]:
        """The piece of each of the literals' slots. A vocabulary without bytes has none."""
        return self._byte_ids(SLOTS)

    def encode(self, cleaned: str) -> list[int]:
        """Cuts a text into pieces, without the end of sentence."""
        return self._model.encode(cleaned)

    def decode(self, ids: Sequence[Sequence[int]]) -> list[str]:
        """Joins each row's pieces. Bytes that make up no character come out as U+FFFD."""
        rows = list(map(list, ids))
        return self._model.decode(rows, num_threads=1) if any(rows) else [""] * len(rows)

    def spells(self, text: str) -> bool:
        """Whether the text comes back from its pieces unchanged."""
        return self._model.decode(self.encode(text)) == text

    def pieces(self, ids: Sequence[int]) -> list[str]:
        """One sentence's pieces as the vocabulary spells them, with `▁` for a space."""
        return [self._spellings[id_] for id_ in ids]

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


class _Plan(NamedTuple):
    """One vocabulary to make: the text that it serves and, if the user gave one, its file."""

    texts: list[str]
    path: str | None


def build_tokenizers(
    config: TokenizerConfig, pairs: Sequence[Pair], task: TaskName = "translate"
) -> Tokenizers:
    """Loads the models that the config names, and learns the others from the cleaned pairs."""
    size, least = config.vocab_size or 0, least_vocab_size(config, pairs, task)
    if size < least:
        raise UserError(
            f"`tokenizer.vocab_size` is {size}, too small for the characters of this corpus. "
            f"The least that works is {least}, and subwords need room beyond that. "
            "Raise it, or leave it unset to have it chosen."
        )
    verbatim = task == "language_model"
    tokenizers = [
        _load(path, texts, verbatim)
        if path
        else Tokenizer(vocabulary.learn_model(texts, config.type, size, verbatim))
        for texts, path in _plans(config, pairs, task)
    ]
    return Tokenizers(source=tokenizers[0], target=tokenizers[-1])


def least_vocab_size(
    config: TokenizerConfig, pairs: Sequence[Pair], task: TaskName = "translate"
) -> int:
    """The smallest `vocab_size` that `build_tokenizers` accepts: 0 if it has nothing to learn."""
    plans = _plans(config, pairs, task)
    return max((vocabulary.least_size(texts) for texts, path in plans if not path), default=0)


def _plans(config: TokenizerConfig, pairs: Sequence[Pair], task: TaskName) -> list[_Plan]:
    """One plan for all text, or the source's and then the target's."""
    source = _Plan([pair.source for pair in pairs], config.source_path or config.path)
    if task != "translate":
        return [source]
    target = _Plan([pair.target for pair in pairs], config.target_path or config.path)
    if source.path == target.path and (source.path or config.joint):
        return [_Plan(source.texts + target.texts, source.path)]
    return [source, target]


def _load(path: str, texts: Sequence[str], verbatim: bool) -> Tokenizer:
    tokenizer = _read(Path(path))
    if verbatim and not (len(tokenizer.encode("\n")) == 1 and tokenizer.spells(" \n  ")):
        raise UserError(
            f"The tokenizer {path} adds or drops spaces or line ends, which a language model "
            "must keep. Give another language model's, or leave `tokenizer.path` unset."
        )
    if tokenizer.end_id < 0:
        raise UserError(
            f"The tokenizer {path} has no end-of-sentence piece, so a translation could never "
            "stop. Give a model that was trained with an `eos_id`."
        )
    samples = [*texts[:: len(texts) // 1000 + 1], *_HARD_TO_SPELL]
    if text := next((text for text in samples if not tokenizer.spells(text)), None):
        [result] = tokenizer.decode([tokenizer.encode(text)])
        console.warn(f"The tokenizer {path} is not lossless: {text!r} comes back {result!r}.")
    return tokenizer


def _read(path: Path) -> Tokenizer:
    try:
        if path.stat().st_size > MAX_MODEL_BYTES:
            raise UserError(
                f"The tokenizer {path} is over the limit of {MAX_MODEL_BYTES / 1e6:g} MB."
            )
        return Tokenizer(path.read_bytes())
    except OSError as error:
        raise UserError(f"Could not read the tokenizer {path}: {error.strerror}.") from error
    except RuntimeError as error:
        raise UserError(
            f"The tokenizer {path} is not a SentencePiece model. "
            "Give the `.model` file that SentencePiece wrote, not its `.vocab`."
        ) from error

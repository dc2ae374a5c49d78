"""Learns a SentencePiece model that can spell any cleaned text and give it back unchanged."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from sentencepiece import SentencePieceTrainer

from seq2rnn.text.segment import Pair

MAX_SAMPLE_CHARACTERS = 20_000_000
FIXED_PIECES = 2 + 256  # <unk>, </s> and the bytes
MIN_EXAMPLES_WITH_PIECE = 3
_LONGEST_TEXT = 10_000  # The longest side that a config allows. Running text is cut to it.
_SPACING = ("add_dummy_prefix", "remove_extra_whitespaces")

# The trainer gives these a meaning of its own. The finished model spells them like any other text.
_RESERVED = re.compile("<unk>|</s>|<0x[0-9A-F]{2}>|\u2585")


def min_size(texts: Sequence[str]) -> int:
    """The size of a vocabulary that holds the texts' alphabet and no longer piece."""
    return FIXED_PIECES + len(set(" ").union(*_trainable_chunks(texts)))


def learn_model(texts: Sequence[str], algorithm: str, max_size: int, verbatim: bool) -> bytes:
    """Trains on cleaned texts, in memory, and returns the serialised model.

    A `verbatim` model keeps every space, and adds none before a text.
    """
    model = io.BytesIO()
    # Stating a default would change the model's bytes, by which tokenizers are compared.
    spacing: dict[str, Any] = dict.fromkeys(_SPACING if verbatim else (), False)
    SentencePieceTrainer.train(
        sentence_iterator=_trainable_chunks(texts),
        model_writer=model,
        model_type=algorithm,
        vocab_size=max_size,
        hard_vocab_limit=False,
        normalization_rule_name="identity",  # The default rewrites `，` and `m²`.
        character_coverage=1.0,  # The default leaves rare letters and digits to the bytes.
        byte_fallback=True,
        **spacing,
        unk_id=0,
        eos_id=1,
        bos_id=-1,
        max_sentence_length=4 * _LONGEST_TEXT,  # In bytes.
        num_threads=4,  # The result depends on this number, so it must not follow the machine.
        minloglevel=2,
    )
    return model.getvalue()


def parse(model: bytes) -> Any:
    """A serialised model as a message that can be edited."""
    from sentencepiece import sentencepiece_model_pb2

    return sentencepiece_model_pb2.ModelProto.FromString(model)  # type: ignore[attr-defined]


def without_rare_pieces(
    model: bytes, examples: Iterable[str], least: int = MIN_EXAMPLES_WITH_PIECE
) -> bytes:
    """Removes the pieces that fewer than `least` examples have, except single characters.

    A small corpus leaves room for such pieces. They could spell out a name or a password from one
    sentence to anybody who gets the model, and they are too rare to be learned.
    """
    proto, distinct = parse(model), set(_trainable_chunks([f" {x}" for x in examples]))
    text = "\0".join(distinct).replace(" ", "▁") + "\0"
    kept = [
        x
        for x in proto.pieces
        if x.type != x.NORMAL or len(x.piece) == 1 or _is_common(x.piece, text, least)
    ]
    proto.ClearField("pieces")
    proto.pieces.extend(kept)
    return proto.SerializeToString()


def _is_common(piece: str, examples: str, least: int) -> bool:
    """Each of the examples ends with a null character."""
    position = 0
    for _ in range(least):
        position = examples.find(piece, position)
        if position < 0:
            return False
        position = examples.index("\0", position)
    return True


def sample(pairs: Sequence[Pair], characters: int) -> Sequence[Pair]:
    """What to learn from: all of a small corpus, and always the same part of a large one."""
    if characters <= MAX_SAMPLE_CHARACTERS:
        return pairs
    count = max(len(pairs) * MAX_SAMPLE_CHARACTERS // characters, 1)
    rows = np.random.default_rng(0).choice(len(pairs), count, replace=False)
    return [pairs[row] for row in np.sort(rows).tolist()]


def _trainable_chunks(texts: Sequence[str]) -> Iterator[str]:
    for text in texts:
        for start in range(0, len(text), _LONGEST_TEXT):
            yield _RESERVED.sub("?", text[start : start + _LONGEST_TEXT])

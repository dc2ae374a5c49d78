"""Learns a SentencePiece model that can spell any cleaned text and give it back unchanged."""

import io
import random
import re
from collections.abc import Sequence

from sentencepiece import SentencePieceTrainer

MAX_SAMPLE_CHARACTERS = 20_000_000
FIXED_PIECES = 2 + 256  # <unk>, </s> and the bytes

# The trainer gives these a meaning of its own. The finished model spells them like any other text.
_RESERVED = re.compile("<unk>|</s>|<0x[0-9A-F]{2}>|\u2585")


def least_size(texts: Sequence[str]) -> int:
    """The size of a vocabulary that holds the texts' alphabet and no longer piece."""
    return FIXED_PIECES + len(set(" ").union(*_sample(texts)))


def learn_model(texts: Sequence[str], algorithm: str, max_size: int) -> bytes:
    """Trains on cleaned texts, in memory, and returns the serialised model."""
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(_sample(texts)),
        model_writer=model,
        model_type=algorithm,
        vocab_size=max_size,
        hard_vocab_limit=False,
        normalization_rule_name="identity",  # The default rewrites `，` and `m²`.
        character_coverage=1.0,  # The default leaves rare letters and digits to the bytes.
        byte_fallback=True,
        unk_id=0,
        eos_id=1,
        bos_id=-1,
        max_sentence_length=40_000,  # In bytes: room for the longest side that a config allows.
        num_threads=4,  # The result depends on this number, so it must not follow the machine.
        minloglevel=2,
    )
    return model.getvalue()


def _sample(texts: Sequence[str]) -> list[str]:
    """What the trainer sees: all of a small corpus, and always the same part of a large one."""
    characters = sum(map(len, texts))
    if characters > MAX_SAMPLE_CHARACTERS:
        texts = random.Random(0).sample(texts, len(texts) * MAX_SAMPLE_CHARACTERS // characters)
    return [_RESERVED.sub("?", text) for text in texts]

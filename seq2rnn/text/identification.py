"""Tells languages apart by which letters follow one another. It knows none of them beforehand."""

import math
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from seq2rnn.text.segment import Pair
from seq2rnn.text.words import WORD

SMOOTHING = 5
"""How many bytes' worth of weight a shorter context has beside a longer one."""
MAX_EXCESS = 1.0
"""In the named corpora another subject adds at most 0.8 nats, and another language from 1.7."""
MAX_CHARACTERS = 200
"""Of each line."""
BUCKETS = 2048
"""How many groups the n-grams of a text are hashed into."""
POWER_ITERATIONS = 20


class LetterModel:
    """A model of the trigrams of UTF-8 bytes, in lower case and without punctuation.

    With bytes, a new subject is as surprising in a script of thousands of letters as in Latin.
    """

    def __init__(self, sample: Sequence[str]) -> None:
        held_out, learned = sample[::10], [x for n, x in enumerate(sample) if n % 10] or sample
        self.counts, self.contexts = Counter[bytes](), Counter[bytes]()
        for trigram, count in Counter(_trigrams(learned)).items():
            for start in range(3):
                self.counts[trigram[start:]] += count
                self.contexts[trigram[start:-1]] += count
        self.usual_surprise = self.surprise(held_out)

    def surprise(self, texts: Sequence[str]) -> float:
        """The cross-entropy, in nats for each byte."""
        trigrams = Counter(_trigrams(texts))
        total = sum(count * math.log(self._probability(x)) for x, count in trigrams.items())
        return -total / max(trigrams.total(), 1)

    def accepts(self, texts: Sequence[str]) -> bool:
        """Text on another subject is a little more surprising, and another language far more."""
        return self.surprise(texts) < self.usual_surprise + MAX_EXCESS

    def _probability(self, gram: bytes) -> float:
        shorter = self._probability(gram[1:]) if len(gram) > 1 else 1e-3
        return (self.counts[gram] + SMOOTHING * shorter) / (self.contexts[gram[:-1]] + SMOOTHING)


def split_by_direction(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that clearly have their languages in the usual order, and those that reverse it.

    A source's n-grams minus its target's are a vector from one language to the other. These vectors
    lie along one axis, their first singular vector, and that of a reversed pair points backwards.
    """
    differences = _ngrams([x.source for x in pairs]) - _ngrams([x.target for x in pairs])
    axis = np.random.default_rng(0).standard_normal(BUCKETS, np.float32)
    for _ in range(POWER_ITERATIONS):
        axis = differences.T @ (differences @ axis)
        axis /= np.linalg.norm(axis) or 1
    positions = differences @ axis
    margin = np.median(np.abs(positions)) / 2
    forwards = list(compress(pairs, positions > margin))
    backwards = list(compress(pairs, positions < -margin))
    return (forwards, backwards) if len(forwards) >= len(backwards) else (backwards, forwards)


def _ngrams(texts: Sequence[str]) -> np.ndarray:
    """[texts, BUCKETS]: a unit vector for each text, which marks its runs of one to three bytes."""
    letters = list(map(_letters, texts))
    rows = np.repeat(np.arange(len(texts)), list(map(len, letters)))
    codes = np.frombuffer(b"".join(letters), np.uint8).astype(np.int32)
    trigrams = codes[:-2] << 16 | codes[1:-1] << 8 | codes[2:]
    is_inside = rows[:-2] == rows[2:]
    rows, trigrams = rows[:-2][is_inside], trigrams[is_inside]
    distinct, places = np.unique(trigrams, return_inverse=True)  # Each is hashed only once.
    vectors = np.zeros((len(texts), BUCKETS), np.float32)
    for start in range(3):
        buckets = [zlib.crc32(x.to_bytes(3)[start:]) % BUCKETS for x in distinct.tolist()]
        vectors[rows, np.take(buckets, places)] = 1
    vectors /= np.sqrt(vectors.sum(1, keepdims=True))
    return vectors


def _trigrams(texts: Sequence[str]) -> Iterator[bytes]:
    for letters in map(_letters, texts):
        yield from (letters[n : n + 3] for n in range(len(letters) - 2))


def _letters(text: str) -> bytes:
    return f"  {' '.join(WORD.findall(text[:MAX_CHARACTERS].casefold()))} ".encode()

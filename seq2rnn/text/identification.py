"""Tells whether a text is in the language of some sample, by which letters follow one another."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from seq2rnn.text.scripts import WORD

SMOOTHING = 5
"""How many bytes' worth of weight a shorter context has beside a longer one."""
MAX_EXCESS = 1.0
"""In the named corpora another subject adds at most 0.8 nats, and another language from 1.7."""
MAX_CHARACTERS = 200
"""Of each line."""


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


def _trigrams(texts: Sequence[str]) -> Iterator[bytes]:
    for text in texts:
        letters = f"  {' '.join(WORD.findall(text[:MAX_CHARACTERS].casefold()))} ".encode()
        yield from (letters[n : n + 3] for n in range(len(letters) - 2))

"""From a corpus's training pairs to the ids that a model learns from."""

from typing import NamedTuple

import numpy as np

from seq2rnn.data.batches import Encoded
from seq2rnn.data.corpus import Corpus
from seq2rnn.data.drills import make_drills
from seq2rnn.data.labels import label_set
from seq2rnn.data.literals import SLOTS, Kind, Literals, copied_kinds
from seq2rnn.data.tokenizer import Tokenizers

SHOWN_PLAIN = 4
"""One pair in this many keeps its literals, for callers who give the model text without slots."""


class Examples(NamedTuple):
    source: Encoded
    target: Encoded
    """The pieces that a batch counts. Except in translation, they are the source's."""
    weights: np.ndarray
    """How many times an epoch shows each."""
    literals: list[Kind]
    """The kinds that slots stand for."""
    labels: list[str]
    """What a classifier or a tagger chooses from."""

    @property
    def target_tokens(self) -> int:
        """In one epoch."""
        return max(1, round(self.target.lengths @ self.weights))


def make_examples(
    corpus: Corpus, tokenizers: Tokenizers, copy_literals: bool, known_labels: list[str] | None
) -> Examples:
    """`known_labels` are those of the model that training goes on from."""
    if corpus.task == "translate":
        return _translations(corpus, tokenizers, copy_literals)
    tokenizer, running = tokenizers.source, corpus.task == "language_model"
    labels = [] if running else label_set(corpus.train, corpus.task, known_labels)
    encode = tokenizer.encode_words if corpus.task == "tag" else tokenizer.encode
    end_id = tokenizer.line_end_id if running else tokenizer.end_id
    pieces = Encoded((encode(pair.source) for pair in corpus.train), end_id)
    return Examples(pieces, pieces, np.array(corpus.weights, float), [], labels)


def _translations(corpus: Corpus, tokenizers: Tokenizers, copy_literals: bool) -> Examples:
    copying = copy_literals and all(tokenizer.spells(SLOTS) for tokenizer in tokenizers)
    kinds = copied_kinds(corpus.train) if copying else []
    literals = Literals(kinds)
    pairs = [
        literals.hide_shared(pair) if number % SHOWN_PLAIN else pair
        for number, pair in enumerate(corpus.train)
    ]
    drills = list(make_drills(corpus.train)) if kinds else []
    # One at a time, since a large corpus would fill the memory as lists of numbers.
    source, target = (
        Encoded(map(tokenizer.encode, texts), tokenizer.end_id)
        for tokenizer, texts in zip(tokenizers, zip(*pairs, *drills, strict=True), strict=True)
    )
    weights = np.pad(np.array(corpus.weights, float), (0, len(drills)), "mean")
    return Examples(source, target, weights, kinds, [])

"""Averages a fine-tuned model's weights with its parent's, so that it keeps what the parent knew.

Most forgetting happens in the embeddings. Each step pushes down the pieces that the new text lacks,
and Adam makes that push as large as any other. So a piece's row is averaged by how common the
piece is in each text, and a piece that only the parent has met keeps the parent's row.
"""

from pathlib import Path

import numpy as np

from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.pair_file import spread
from seq2rnn.runs.extending import extend_weights
from seq2rnn.storage.arrays import PIECE_WEIGHTS, Arrays
from seq2rnn.storage.model_folder import read_model
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers

ROW_FACTOR = 5
"""In a piece's row, the parent's frequency is multiplied by this and by the parent's share."""
MAX_MONOLINGUAL_LINES = 50_000


class ParentAverage:
    """Turns the weights that are being trained into those that are validated and stored."""

    def __init__(
        self, parent: Path, share: float, tokenizers: Tokenizers, sections: Sections
    ) -> None:
        spec, weights = read_model(parent)
        self.weights, self.share = extend_weights(weights, spec.tokenizers, tokenizers), share
        self.row_shares = {}
        counts = _count_pieces(sections, tokenizers)
        for side, old, new in zip(Tokenizers._fields, spec.tokenizers, counts, strict=True):
            before = ROW_FACTOR * share * _usual_frequencies(old, len(new))
            both = before + new / new.sum()
            self.row_shares[side] = np.divide(before, both, out=np.ones(len(new)), where=both > 0)

    def __call__(self, trained: Arrays) -> Arrays:
        averaged = {}
        for name, weight in trained.items():
            share = self.row_shares[PIECE_WEIGHTS[name]] if name in PIECE_WEIGHTS else self.share
            step_back = share * (self.weights[name] - weight).T
            averaged[name] = weight + step_back.T.astype(weight.dtype)
        return averaged


def _usual_frequencies(tokenizer: Tokenizer, size: int) -> np.ndarray:
    """The parent's text is unknown, so Zipf's law is applied to the order of its pieces.

    Bytes get none, because they stand for slots and tags, which the parent may never have used.
    """
    frequencies, ids = np.zeros(size), list(tokenizer.text_pieces)
    frequencies[ids] = 1 / np.arange(1, len(ids) + 1)
    return frequencies / frequencies.sum()


def _count_pieces(sections: Sections, tokenizers: Tokenizers) -> list[np.ndarray]:
    """How often the new text has each piece of each tokenizer."""
    examples = sections.examples(0)
    source = np.bincount(examples.source.flat(), minlength=tokenizers.source.size)
    target = np.bincount(examples.tokens.flat(), minlength=tokenizers.target.size)
    for corpus in sections.corpora:
        for line in spread(corpus.monolingual, MAX_MONOLINGUAL_LINES):
            target[tokenizers.target.encode(line.source)] += 1
    return [source + target] * 2 if tokenizers.joint else [source, target]

"""Chooses the few pieces of a large vocabulary that one training step pays for."""

import numpy as np

from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.models.base import Model
from seq2rnn.models.decoder_model import DecoderModel, VocabularySample
from seq2rnn.storage.arrays import PIECE_WEIGHTS

MAX_OWN_SHARE = 0.8
"""The most of a sample that a batch's own pieces may fill. For more, the sample grows."""
_STREAM = 1 << 32
"""It sets these random numbers apart from those that shuffle an epoch."""


class VocabularySampler:
    """A sample holds a batch's own pieces, and others that are drawn to stand for all the rest.

    They are drawn by priority sampling (Duffield et al. 2007), which gives exactly the number that
    is asked for, with weights that make a weighted sum over the sample right on average. A sample
    depends only on the seed, the step and the whole batch, so all shards and workers agree on it.

    Args:
        counts: [vocab], how often each piece occurs in targets.
        size: the number of pieces in a sample.
    """

    def __init__(self, model: DecoderModel, counts: np.ndarray, size: int, seed: int) -> None:
        self.size, self.seed, self.shortlist = size, seed, model.shortlist
        self.is_joint = model.vocabularies.joint
        self.weight_names = [
            name for name, side in PIECE_WEIGHTS.items() if side == "target" or self.is_joint
        ]
        """The weights whose rows a sample chooses. A shared table has only one of its names."""
        self.is_column = np.isin(np.arange(len(counts)), self.shortlist.ids)
        # By frequency itself, a rare piece would be drawn so seldom that its weight would be huge.
        self.importance = np.sqrt(counts + 1)

    def draw(self, target: np.ndarray, source: np.ndarray | None, step: int) -> VocabularySample:
        """`target` and `source` are the batch's ids. A language model has no source."""
        vocab = self.shortlist.vocab
        is_own = np.zeros(vocab, bool)
        is_own[target] = is_own[self.shortlist.unknown_id] = True
        if source is not None and self.is_joint:
            is_own[source] = True
        size = self.size
        while is_own.sum() > MAX_OWN_SHARE * size:
            size *= 2

        uniform = 1 - np.random.default_rng([self.seed, step, _STREAM]).random(vocab)
        priority = np.where(is_own, np.inf, self.is_column * self.importance / uniform)
        ranked = np.argsort(-priority)
        pieces = np.sort(ranked[:size])
        threshold = priority[ranked[size]] if size < vocab else 0

        # A piece's weight is the inverse of its chance to be over the threshold.
        weights = np.where(is_own, 1, np.maximum(threshold / self.importance, 1)) * self.is_column
        places = np.full(vocab, -1)
        places[pieces] = np.arange(len(pieces))
        return VocabularySample(pieces, weights[pieces], places)


def make_sampler(
    model: Model, sections: Sections, size: int, seed: int
) -> VocabularySampler | None:
    """None if the size is 0, or the model has too few pieces to choose from."""
    if not isinstance(model, DecoderModel) or not 0 < size < len(model.shortlist.ids):
        return None
    if model.shortlist.vocab <= model.architecture.embedding_size:
        return None  # SOAP would rotate along the vocabulary, and so mix the table's rows.
    counts = sections.examples(0).target.counts(model.shortlist.vocab)
    return VocabularySampler(model, counts, size, seed)

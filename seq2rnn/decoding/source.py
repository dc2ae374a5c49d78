"""What a search is given for a sentence, and what it finds. No ids have an end of sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

Ids = Sequence[int]


class Voters(NamedTuple):
    """What the decoder had before it at the pieces of a known translation."""

    readouts: np.ndarray  # [voters, width], each of a length up to 1
    columns: np.ndarray  # [voters]: the piece that came next
    previous: np.ndarray  # [voters]: the column of the piece that came before


class Source(NamedTuple):
    pieces: Ids
    tag: int | None = None
    """The piece that asks a model of several directions for a language (Johnson et al. 2017)."""
    slots: Sequence[int] = ()
    """The number of each slot that the translation must have, as often as it must have it."""
    keeps_attention: bool = False
    """Whether the results are to have their attention."""
    shortlist: np.ndarray | None = None
    """The pieces that its translation is likely to need, in any order. Sampling ignores them."""
    voters: Sequence[Voters] = ()
    """Those of each approved translation of a similar sentence."""

    @property
    def ids(self) -> Ids:
        """What the encoder reads."""
        return self.pieces if self.tag is None else [*self.pieces, self.tag]

    def attention_to_pieces(self, weights: np.ndarray) -> np.ndarray:
        """From [time, padded ids] to [time, pieces + 1]. The tag counts as the end of sentence."""
        count = len(self.pieces)
        return np.hstack([weights[:, :count], weights[:, count:].sum(1, keepdims=True)])


class Hypothesis(NamedTuple):
    ids: list[int]
    score: float
    """The log-probability over the length to the power of the length penalty."""
    attention: np.ndarray | None = None
    """[ids + 1, the source's pieces + 1], with the ends of sentence last."""

"""What a translator gives back."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seq2rnn.text.sentences import join_sentences

LONGEST_ALIGNMENT = 4000
"""In pieces, on either side. A longer paragraph gets no attention matrix."""


class Translation(NamedTuple):
    text: str
    score: float
    """The log-probability over the length to the power of the length penalty."""
    pieces: list[str]
    """The text's pieces, and the end of sentence."""
    source_pieces: list[str]
    attention: np.ndarray | None
    """[pieces, source pieces], if it was asked for and the model has attention."""


class Score(NamedTuple):
    log_probability: float
    """In nats, summed over the target's pieces."""
    tokens: int
    """The number of those pieces, the end of sentence included."""


def join(parts: Sequence[Translation], length_penalty: float) -> Translation:
    """A line's translation from those of its sentences, of which a blank line has none."""
    if len(parts) == 1:
        return parts[0]
    pieces = [piece for part in parts for piece in part.pieces]
    log_probability = sum(part.score * len(part.pieces) ** length_penalty for part in parts)
    blocks = [part.attention for part in parts if part.attention is not None]
    return Translation(
        text=join_sentences([part.text for part in parts]),
        score=log_probability / max(len(pieces), 1) ** length_penalty,
        pieces=pieces,
        source_pieces=[piece for part in parts for piece in part.source_pieces],
        attention=_block_diagonal(blocks) if blocks else None,
    )


def _block_diagonal(blocks: Sequence[np.ndarray]) -> np.ndarray | None:
    shape = np.sum([block.shape for block in blocks], 0)
    if max(shape) > LONGEST_ALIGNMENT:
        return None
    whole = np.zeros(shape, np.float32)
    row = column = 0
    for block in blocks:
        whole[row : row + block.shape[0], column : column + block.shape[1]] = block
        row, column = row + block.shape[0], column + block.shape[1]
    return whole

"""Lets approved translations of similar sentences vote for the next piece (Dai et al. 2023).

The model is run over each similar pair. Where the decoder's readout is close to one that it had
there, the piece that came next there gets a vote. Nothing is trained.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seq2rnn.decoding.engines.base import Stepped
from seq2rnn.decoding.source import Source, Voters

REACH = 0.6
"""A readout that is this far from the nearest voter, in cosine distance, gets no votes."""
DISTANCE_IF_EXPECTED = 0.25
"""A voter whose piece the model expected anyway is this much further from everything.

It teaches nothing, and would keep an article or an ending that no longer agrees with its noun.
"""
WEIGHT_IN_STEP = 4
"""Of a voter that came after the same piece. Without it, words are skipped or said twice."""
TEMPERATURE = 0.1
MAX_SHARE = 0.95
"""The model keeps the rest of the probability, however close a voter is."""
MIN_VOTE = 1e-4
_PADDING = 100
"""At this distance a vote is exactly 0, so other sentences of the batch have no effect."""


class Reading(NamedTuple):
    """The model's pass over a known translation. It has a row for each piece and the end."""

    voters: Voters
    attention: np.ndarray
    """As a `Hypothesis` has it. A model without attention looks at all pieces alike."""

    @classmethod
    def of(cls, source: Source, *arrays: np.ndarray) -> "Reading":
        readouts, columns, probabilities, weights = arrays
        weights = weights if weights.size else np.ones((len(weights), len(source.ids) + 1))
        readouts = _unit_length(readouts) * (1 - DISTANCE_IF_EXPECTED * probabilities[:, None])
        return cls(
            Voters(readouts, columns, np.roll(columns, 1)), source.attention_to_pieces(weights)
        )


def _unit_length(readouts: np.ndarray) -> np.ndarray:
    return readouts / np.maximum(np.linalg.norm(readouts, axis=-1, keepdims=True), 1e-9)


class Votes:
    """Those of a batch. For each of its sentences, it is given the voters of each similar pair."""

    def __init__(self, groups: Sequence[Sequence[Voters]]) -> None:
        sizes = [sum(len(voters.columns) for voters in group) for group in groups]
        self.readouts: dict[int, np.ndarray] = {}  # [width, voters], for each sentence with any
        self.columns, self.previous = np.zeros((2, len(groups), max(1, *sizes)), np.int32)
        for number in np.flatnonzero(sizes).tolist():
            readouts, columns, previous = map(np.concatenate, zip(*groups[number], strict=True))
            self.readouts[number] = readouts.T
            self.columns[number, : len(columns)] = columns
            self.previous[number, : len(columns)] = previous

    def cast(self, sentence: np.ndarray, previous: np.ndarray, stepped: Stepped) -> None:
        """Mixes the votes into a step's log-probabilities. Its rows are in order of `sentence`."""
        gains, readouts = stepped.log_probabilities, _unit_length(stepped.readout())
        distances = np.full((len(gains), self.columns.shape[1]), _PADDING, np.float32)
        starts = np.flatnonzero(np.diff(sentence, prepend=-1)).tolist()
        for start, end in pairwise([*starts, len(sentence)]):
            if (known := self.readouts.get(sentence[start])) is not None:
                distances[start:end, : known.shape[1]] = 1 - readouts[start:end] @ known
        nearest = distances.min(1, keepdims=True)
        share = np.clip(1 - nearest / REACH, 0, MAX_SHARE)
        votes = np.exp((nearest - distances) / TEMPERATURE)
        votes[self.previous[sentence] == previous[:, None]] *= WEIGHT_IN_STEP
        votes *= share / votes.sum(1, keepdims=True)

        row, voter = np.nonzero(votes > MIN_VOTE)
        flat = row * gains.shape[1] + self.columns[sentence[row], voter]
        places, place_of_vote = np.unique(flat, return_inverse=True)
        totals = np.bincount(place_of_vote, votes[row, voter])
        gains += np.log1p(-share)
        gains.flat[places] = np.logaddexp(gains.flat[places], np.log(totals))

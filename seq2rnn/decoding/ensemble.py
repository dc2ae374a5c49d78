"""Runs several engines as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seq2rnn.decoding.engines.base import Engine, Shortlists, State, Stepped
from seq2rnn.shortlist import Shortlist


class EnsembleEngine:
    """A piece's probability is the mean of the members'. The attention is the first member's.

    The readout has those of all members side by side.
    """

    def __init__(self, members: Sequence[Engine]) -> None:
        self.members = members
        self.shortlist = Shortlist.union([member.shortlist for member in members])
        self._widenings = [member.shortlist.widened(self.shortlist) for member in members]

    def encode(
        self, ids: np.ndarray, length: np.ndarray, shortlists: Shortlists = ()
    ) -> tuple[Any, State]:
        """The state has the members' arrays one after another."""
        encodings, state = [], State()
        for member in self.members:
            encoded, first_state = member.encode(ids, length, shortlists)
            encodings.append((encoded, slice(len(state), len(state) + len(first_state))))
            state += first_state
        return encodings, state

    def step(
        self, encoded: Any, sentence: np.ndarray, previous: np.ndarray, state: State
    ) -> Stepped:
        results = [
            member.step(source, sentence, previous, state[part])
            for member, (source, part) in zip(self.members, encoded, strict=True)
        ]
        terms = [
            result.log_probabilities.take(columns, 1) + shares
            for result, (columns, shares) in zip(results, self._widenings, strict=True)
        ]
        largest = np.maximum.reduce(terms)
        mean = largest + np.log(sum(np.exp(term - largest) for term in terms) / len(terms))
        state = [x for result in results for x in result.state]
        return Stepped(
            mean, results[0].attention, state, lambda: np.hstack([x.readout() for x in results])
        )

    def follow(self, model: Any) -> None:
        for engine, member in zip(self.members, model.members, strict=True):
            engine.follow(member)

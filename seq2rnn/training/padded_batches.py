"""Batches of whole sentences, each with its translation or its labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.corpus.examples.batches import plan_epoch, to_bucket
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.weights import NamedVariables


class PaddedBatches:
    """Examples that are added during a run get batches of their own, with rows below zero."""

    signature = (BATCH_SPEC, BATCH_SPEC)

    def __init__(self, sections: Sections, training: Hyperparameters, seed: int) -> None:
        self.sections, self.training, self.seed = sections, training, seed
        self.plans_per_epoch, self.section = sections.count, 0
        self.carried: NamedVariables = {}
        self.added: Examples | None = None

    def set_added(self, source: Encoded, target: Encoded) -> None:
        """Replaces the examples that were added before."""
        self.added = Examples(source, target, np.ones(len(source.lengths))) if source else None

    @property
    def examples(self) -> Examples:
        """Those of the latest plan."""
        return self.sections.examples(self.section)

    def plan(self, number: int) -> Sequence[np.ndarray]:
        self.section = number % self.sections.count
        batches = self._plan(self.examples, number)
        if self.added is None:
            return batches
        batches += [~rows for rows in self._plan(self.added, number)]
        order = np.random.default_rng([self.seed, number]).permutation(len(batches))
        return [batches[index] for index in order]

    def _plan(self, examples: Examples, number: int) -> list[np.ndarray]:
        size, seed = self.training.batch_tokens, self.seed
        return plan_epoch(examples.source, examples.tokens, examples.weights, size, seed, number)

    def get(self, rows: np.ndarray) -> tuple[PaddedBatch, PaddedBatch]:
        examples, rows = (
            (self.added, ~rows) if self.added and rows[0] < 0 else (self.examples, rows)
        )
        sides = examples.source.padded(rows), examples.target.padded(rows)
        if self.training.xla:
            # The rows that pad a batch to its bucket must add no tokens. The end of a row of labels
            # is not counted, so an empty row of labels has the length 1.
            sides = to_bucket(*sides, extra_target_length=int(examples.target_is_labels))
        return PaddedBatch(*sides[0]), PaddedBatch(*sides[1])

    def pieces(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        source, target = self.get(rows)
        return target.ids, source.ids

    def store_carry(self, rows: np.ndarray, carry: Any) -> None:
        """Nothing is carried from one sentence to the next."""

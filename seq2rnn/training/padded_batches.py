"""Batches of whole sentences, each with its translation or its labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.corpus.batches import plan_epoch, to_bucket
from seq2rnn.corpus.examples import Examples
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.models.weights import NamedVariables


class PaddedBatches:
    signature = (BATCH_SPEC, BATCH_SPEC)

    def __init__(self, examples: Examples, training: Hyperparameters, seed: int) -> None:
        self.examples, self.training, self.seed = examples, training, seed
        self.carried: NamedVariables = {}

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        examples, size, seed = self.examples, self.training.batch_tokens, self.seed
        return plan_epoch(examples.source, examples.tokens, examples.weights, size, seed, epoch)

    def get(self, rows: np.ndarray) -> tuple[PaddedBatch, PaddedBatch]:
        sides = self.examples.source.padded(rows), self.examples.target.padded(rows)
        if self.training.xla:
            # The rows that pad a batch to its bucket must add no tokens. The end of a row of labels
            # is not counted, so an empty row of labels has the length 1.
            sides = to_bucket(*sides, extra_target_length=int(self.examples.target_is_labels))
        return PaddedBatch(*sides[0]), PaddedBatch(*sides[1])

    def store_carry(self, rows: np.ndarray, carry: Any) -> None:
        """Nothing is carried from one sentence to the next."""

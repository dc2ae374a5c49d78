"""What the tasks share."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from seq2rnn.corpus.batches import plan_epoch, to_bucket
from seq2rnn.corpus.examples import Examples
from seq2rnn.corpus.loading import Corpus
from seq2rnn.hardware.device import Device
from seq2rnn.inference.building import build_model
from seq2rnn.models.padded_batch import SENTENCES, Sentences
from seq2rnn.models.weights import Named
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.tasks.metadata import describe

Batch = tuple[Sentences, Sentences]


class BaseTask:
    signature: Any = (SENTENCES, SENTENCES)

    def __init__(self, origin: Origin, corpus: Corpus, examples: Examples, device: Device) -> None:
        self.seed, self.training = origin.config.seed, origin.config.training
        self.examples, self.dev = examples, corpus.dev
        self.blueprint = Blueprint(describe(origin, corpus, examples), origin.tokenizers)
        self.carried: Named = {}
        with device.scope():
            with device.strategy.scope() if device.strategy else nullcontext():
                self.model = build_model(self.blueprint, self.seed, self.training.bptt_window)
            self.prepare(device)

    def prepare(self, device: Device) -> None:
        """Sets up whatever else the task needs, once it has its model."""

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        examples, size = self.examples, self.training.batch_tokens
        return plan_epoch(
            examples.source, examples.pieces, examples.weights, size, self.seed, epoch
        )

    def batch(self, rows: np.ndarray) -> Any:
        sides = self.examples.source.padded(rows), self.examples.target.padded(rows)
        if self.training.xla:
            # A source needs its end. So does a row of labels, but there it is not counted.
            sides = to_bucket(*sides, spare_target_length=int(bool(self.examples.labels)))
        return Sentences(*sides[0]), Sentences(*sides[1])

    def keep(self, rows: np.ndarray, carry: Any) -> None:
        """Most tasks carry nothing."""

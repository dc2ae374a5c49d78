"""What the tasks share."""

from collections.abc import Sequence

import numpy as np

from seq2rnn.data.batches import plan_epoch
from seq2rnn.data.corpus import Corpus
from seq2rnn.data.examples import Examples
from seq2rnn.device import Device
from seq2rnn.inference.building import build_model
from seq2rnn.models.weights import Named
from seq2rnn.storage.checkpoints import Origin
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.tasks.description import describe


class BaseTask:
    def __init__(self, origin: Origin, corpus: Corpus, examples: Examples, device: Device) -> None:
        self.seed, self.training = origin.config.seed, origin.config.training
        self.examples, self.dev = examples, corpus.dev
        self.blueprint = Blueprint(describe(origin, corpus, examples), origin.tokenizers)
        self.carried: Named = {}
        with device.scope():
            self.model = build_model(self.blueprint, self.seed, self.training.bptt_window)
            self.prepare(corpus, device)

    def prepare(self, corpus: Corpus, device: Device) -> None:
        """Sets up whatever else the task needs, once it has its model."""

    def plan(self, epoch: int) -> Sequence[np.ndarray]:
        source, target, weights, *_ = self.examples
        return plan_epoch(source, target, weights, self.training.batch_tokens, self.seed, epoch)

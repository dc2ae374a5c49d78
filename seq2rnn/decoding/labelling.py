"""Runs a classifier's or a tagger's graph over any number of texts, in batches."""

from collections.abc import Sequence

import numpy as np

from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.decoding.batching import BATCH_PIECES, in_batches
from seq2rnn.decoding.source import Ids
from seq2rnn.hardware.device import Device
from seq2rnn.models import LabellingModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch


class TensorFlowLabelling:
    weights_may_change = False

    def __init__(self, model: LabellingModel, device: Device) -> None:
        self.model, self.device = model, device
        self._run = device.compile(lambda text: model.log_probabilities(text), [BATCH_SPEC])

    def log_probabilities(self, texts: Sequence[Ids]) -> list[np.ndarray]:
        """For each text, [spans, labels]. Rows beyond the text's own spans mean nothing."""
        encoded = Encoded(texts, self.model.vocabularies.source_end_id)

        def run(rows: np.ndarray) -> list[np.ndarray]:
            return list(np.asarray(self._run(PaddedBatch(*encoded.padded(rows)))))

        return in_batches(self.device, run, encoded.lengths, BATCH_PIECES)

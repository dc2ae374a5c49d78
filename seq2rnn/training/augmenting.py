"""Examples that the model makes for itself during a run. Checkpoints hold them, for resuming."""

import io
from typing import cast

import numpy as np

from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.storage.arrays import Arrays
from seq2rnn.training.objective import Objective
from seq2rnn.training.padded_batches import PaddedBatches

_NAMES = [(f"added/{side}/ids", f"added/{side}/lengths") for side in ("source", "target")]


class AddedExamples:
    def __init__(self, objective: Objective, cluster: Cluster) -> None:
        self.objective, self.cluster = objective, cluster
        self.arrays: Arrays = {}

    def renew(self, step: int, epochs: float) -> None:
        """Only the chief makes them, because different kinds of processor round differently."""

        def make() -> bytes:
            assert self.objective.augment
            arrays: Arrays = {}
            sides, file = self.objective.augment(step, epochs), io.BytesIO()
            for (ids, lengths), side in zip(_NAMES, sides, strict=True):
                arrays |= {ids: side.flat(), lengths: side.lengths}
            np.savez(file, allow_pickle=False, **arrays)
            return file.getvalue()

        self.restore(dict(np.load(io.BytesIO(self.cluster.broadcast(make)))))

    def restore(self, arrays: Arrays) -> None:
        self.arrays = {name: arrays[name] for names in _NAMES for name in names if name in arrays}
        if self.arrays:
            sides = (Encoded.from_flat(arrays[ids], arrays[lengths]) for ids, lengths in _NAMES)
            cast(PaddedBatches, self.objective.batches).set_added(*sides)

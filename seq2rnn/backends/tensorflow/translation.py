"""Runs an engine over any number of sentences, in batches."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import tensorflow as tf

from seq2rnn.backends.batching import BATCH_PIECES, in_batches
from seq2rnn.backends.tensorflow.search_graph import Engine, beam_of, sampler_of
from seq2rnn.config.search import SearchConfig
from seq2rnn.corpus.encoded import Encoded
from seq2rnn.errors import UserError
from seq2rnn.hardware.device import Device
from seq2rnn.models.padded_batch import SENTENCES, Sentences
from seq2rnn.search.beam import Beam
from seq2rnn.search.sampling import Sampler
from seq2rnn.search.step import Hypotheses

T = TypeVar("T")
Ids = Sequence[int]
"""A sentence's pieces, without its end."""

_INT, _FLOAT = tf.TensorSpec([], tf.int32), tf.TensorSpec([], tf.float32)
SAMPLER = Sampler(_FLOAT, _INT, _FLOAT, _FLOAT)


class Found(NamedTuple):
    ids: list[int]
    score: float


class Runner:
    """Each of its graphs is traced once, when first needed, whatever the lengths and settings."""

    def __init__(self, engine: Engine, device: Device) -> None:
        self.engine, self.device = engine, device
        dice = tf.TensorSpec([None, None], tf.float32)
        self._beam = device.compile(engine.beam_search, [SENTENCES, Beam(_INT, _FLOAT, _FLOAT)])
        self._sample = device.compile(engine.sample, [SENTENCES, SAMPLER, dice])
        self._force = device.compile(lambda s, t: engine.model.force(s, t), [SENTENCES, SENTENCES])

    def beam_search(self, sources: Sequence[Ids], search: SearchConfig) -> list[list[Found]]:
        """Each source's best results, best first."""
        source, beam = self._close(sources, "source"), beam_of(search)

        def run(rows: np.ndarray) -> list[list[Found]]:
            return _unpack(self._beam(Sentences(*source.padded(rows)), beam), search.n_best)

        return in_batches(self.device, run, source.lengths, BATCH_PIECES * 5 // max(beam.size, 5))

    def sample(
        self, sources: Sequence[Ids], keys: Sequence[Ids], search: SearchConfig
    ) -> list[Found]:
        """One result for each source, which follows from its key and the seed."""
        source = self._close(sources, "source")

        def run(rows: np.ndarray) -> list[Found]:
            batch = Sentences(*source.padded(rows))
            time = self.engine.limit(int(batch.length.max()))
            dice = [np.random.default_rng([search.seed, *keys[row]]).random(time) for row in rows]
            hypotheses = self._sample(batch, sampler_of(search), np.array(dice, np.float32))
            return [found for (found,) in _unpack(hypotheses, 1)]

        return in_batches(self.device, run, source.lengths, BATCH_PIECES)

    def log_probabilities(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        """Each target's teacher-forced log-probability, its end included."""
        return self._forced(sources, targets, lambda loss, attention: -float(loss.sum()))

    def attention(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """For each pair, [target pieces + 1, source pieces + 1]: the ends are the last of each."""
        return self._forced(sources, targets, lambda loss, attention: attention.copy())

    def _forced(
        self,
        sources: Sequence[Ids],
        targets: Sequence[Ids],
        keep: Callable[[np.ndarray, np.ndarray], T],
    ) -> list[T]:
        source, target = self._close(sources, "source"), self._close(targets, "target")

        def run(rows: np.ndarray) -> list[T]:
            forced = self._force(Sentences(*source.padded(rows)), Sentences(*target.padded(rows)))
            loss, attention = map(np.asarray, forced)
            lengths = zip(target.lengths[rows], source.lengths[rows], strict=True)
            return [keep(loss[n], attention[n, :t, :s]) for n, (t, s) in enumerate(lengths)]

        return in_batches(
            self.device, run, np.maximum(source.lengths, target.lengths), BATCH_PIECES // 2
        )

    def _close(self, sentences: Sequence[Ids], side: str) -> Encoded:
        return Encoded(sentences, getattr(self.engine.tokenizers, side).end_id)


def _unpack(hypotheses: Hypotheses, n_best: int) -> list[list[Found]]:
    """Exactly `n_best` results for each sentence. If a search found fewer, its last is repeated."""
    results = []
    for row in zip(*(np.asarray(x)[:, :n_best].tolist() for x in hypotheses), strict=True):
        found = [Found(ids[: end - 1], score) for ids, end, score in zip(*row, strict=True) if end]
        if not found:
            raise UserError("The model's scores are not finite: its training diverged. Train anew.")
        results.append(found + found[-1:] * (n_best - len(found)))
    return results

"""Runs a translation model's graphs over any number of sentences, in batches."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import tensorflow as tf

from seq2rnn.backends.base import Hypothesis, Ids
from seq2rnn.backends.batching import BATCH_PIECES, in_batches
from seq2rnn.backends.searching import draw_uniforms, exactly, max_length
from seq2rnn.backends.tensorflow.search_graph import SearchGraph, beam_of
from seq2rnn.config.options import SearchOptions
from seq2rnn.corpus.encoded import Encoded
from seq2rnn.hardware.device import Device
from seq2rnn.models import Ensemble, TranslationModel
from seq2rnn.models.padded_batch import BATCH_SPEC, PaddedBatch
from seq2rnn.search.beam import BEAM_SPEC
from seq2rnn.search.sampling import SAMPLER_SPEC, Sampler
from seq2rnn.search.step import Hypotheses
from seq2rnn.storage.model_folder import ModelSpec

T = TypeVar("T")


class TensorFlowTranslation:
    """Each graph is traced once, when it is first needed, whatever the lengths and options."""

    weights_may_change = False

    def __init__(self, spec: ModelSpec, model: TranslationModel | Ensemble, device: Device) -> None:
        self.model, self.device, self.graph = model, device, SearchGraph(spec, model)
        self._source_end, self._target_end = (side.end_id for side in spec.tokenizers)
        uniforms = tf.TensorSpec([None, None], tf.float32)
        self._beam_search = device.compile(self.graph.beam_search, [BATCH_SPEC, BEAM_SPEC])
        self._sample = device.compile(self.graph.sample, [BATCH_SPEC, SAMPLER_SPEC, uniforms])
        self._score = device.compile(lambda s, t: model.score(s, t), [BATCH_SPEC, BATCH_SPEC])

    def beam_search(self, sources: Sequence[Ids], options: SearchOptions) -> list[list[Hypothesis]]:
        self._refresh_tables()
        source, beam = Encoded(sources, self._source_end), beam_of(options)

        def run(rows: np.ndarray) -> list[list[Hypothesis]]:
            hypotheses = self._beam_search(PaddedBatch(*source.padded(rows)), beam)
            return _unpack(hypotheses, options.n_best)

        return in_batches(self.device, run, source.lengths, BATCH_PIECES * 5 // max(beam.size, 5))

    def sample(
        self, sources: Sequence[Ids], keys: Sequence[Ids], options: SearchOptions
    ) -> list[Hypothesis]:
        self._refresh_tables()
        source = Encoded(sources, self._source_end)
        sampler = Sampler(options.temperature, options.top_k, options.top_p, options.length_penalty)

        def run(rows: np.ndarray) -> list[Hypothesis]:
            batch = PaddedBatch(*source.padded(rows))
            time = max_length(int(batch.length.max()), self.graph.length_ratio)
            uniforms = draw_uniforms(options.seed, (keys[row] for row in rows), time)
            return [best for (best,) in _unpack(self._sample(batch, sampler, uniforms), 1)]

        return in_batches(self.device, run, source.lengths, BATCH_PIECES)

    def log_probabilities(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        return self._teacher_forced(sources, targets, lambda loss, attention: -float(loss.sum()))

    def attention(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        return self._teacher_forced(sources, targets, lambda loss, attention: attention.copy())

    def _refresh_tables(self) -> None:
        if self.weights_may_change:
            with self.device.scope():
                self.graph.refresh()

    def _teacher_forced(
        self,
        sources: Sequence[Ids],
        targets: Sequence[Ids],
        select: Callable[[np.ndarray, np.ndarray], T],
    ) -> list[T]:
        source, target = Encoded(sources, self._source_end), Encoded(targets, self._target_end)

        def run(rows: np.ndarray) -> list[T]:
            batches = PaddedBatch(*source.padded(rows)), PaddedBatch(*target.padded(rows))
            loss, attention = map(np.asarray, self._score(*batches))
            lengths = zip(target.lengths[rows], source.lengths[rows], strict=True)
            return [select(loss[n], attention[n, :t, :s]) for n, (t, s) in enumerate(lengths)]

        sizes = np.maximum(source.lengths, target.lengths)
        return in_batches(self.device, run, sizes, BATCH_PIECES // 2)


def _unpack(hypotheses: Hypotheses, n_best: int) -> list[list[Hypothesis]]:
    results = []
    for row in zip(*(np.asarray(x)[:, :n_best].tolist() for x in hypotheses), strict=True):
        found = [Hypothesis(ids[: n - 1], score) for ids, n, score in zip(*row, strict=True) if n]
        results.append(exactly(n_best, found))
    return results

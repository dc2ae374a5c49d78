"""Searches, samples and scores any number of sentences, in batches, on any engine."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.decoding import search
from seq2rnn.decoding.batching import BATCH_PIECES, in_batches
from seq2rnn.decoding.engines.base import Engine
from seq2rnn.decoding.ensemble import EnsembleEngine
from seq2rnn.decoding.rules import Rules
from seq2rnn.decoding.source import Hypothesis, Ids, Source
from seq2rnn.errors import UserError
from seq2rnn.hardware.threads import ThreadPool
from seq2rnn.storage.model_folder import ModelSpec

Results = list[list[Hypothesis]]
"""For each source, its hypotheses, best first."""


class Searcher:
    """The backend of a translator.

    Args:
        engines: one, or one for each model of an ensemble.
        device: runs the batches. On TensorFlow it is a `Device`.
        load_model: gives the Keras model. It is called only if `model` is used.
    """

    weights_may_change = False

    def __init__(
        self,
        spec: ModelSpec,
        engines: Sequence[Engine],
        device: ThreadPool,
        load_model: Callable[[], Any],
    ) -> None:
        self.engine = EnsembleEngine(engines) if len(engines) > 1 else engines[0]
        self.rules = Rules(spec, self.engine.shortlist)
        self.device, self._load_model = device, load_model
        self._source_end, self._target_end = (side.end_id for side in spec.tokenizers)

    @cached_property
    def model(self) -> Any:
        return self._load_model()

    def beam_search(self, sources: Sequence[Source], options: SearchOptions) -> Results:
        """Exactly `n_best` results for each source."""

        def run(rows: np.ndarray) -> Results:
            found = self._beam_search([sources[row] for row in rows], options)
            return [_exactly(options.n_best, hypotheses) for hypotheses in found]

        capacity = BATCH_PIECES * 5 // max(options.effective_beam, 5)
        return self._in_batches(run, _lengths(sources), capacity)

    def sample(
        self, sources: Sequence[Source], keys: Sequence[Ids], options: SearchOptions
    ) -> list[Hypothesis]:
        """One result for each source, which depends only on its key and the seed."""
        lengths = _lengths(sources)

        def run(rows: np.ndarray) -> list[Hypothesis]:
            time = self.rules.max_length(lengths[rows].max())
            generators = (np.random.default_rng([options.seed, *keys[row]]) for row in rows)
            uniforms = np.array([generator.random(time) for generator in generators], np.float32)
            found = self._sample([sources[row] for row in rows], options, uniforms)
            return [_exactly(1, hypotheses)[0] for hypotheses in found]

        return self._in_batches(run, lengths, BATCH_PIECES)

    def log_probabilities(self, sources: Sequence[Source], targets: Sequence[Ids]) -> list[float]:
        """Each target's teacher-forced log-probability, its end included."""

        def run(rows: np.ndarray) -> list[float]:
            forced = self._force([sources[row] for row in rows], [targets[row] for row in rows])
            return [hypothesis.score for hypothesis in forced]

        sizes = np.maximum(_lengths(sources), [len(ids) + 1 for ids in targets])
        return self._in_batches(run, sizes, BATCH_PIECES // 2)

    def _in_batches(
        self, run: Callable[[np.ndarray], list], sizes: np.ndarray, capacity: int
    ) -> list:
        if self.weights_may_change:
            self._follow_weights()
        return in_batches(self.device, run, sizes, capacity)

    def _follow_weights(self) -> None:
        self.engine.follow(self.model)

    def _beam_search(self, batch: list[Source], options: SearchOptions) -> Results:
        return search.beam_search(self._start(batch), options)

    def _sample(self, batch: list[Source], options: SearchOptions, uniforms: np.ndarray) -> Results:
        return search.sample(self._start(batch), options, uniforms)

    def _start(self, batch: list[Source]) -> search.Rows:
        ids, length = self._padded(batch)
        encoded, state = self.engine.encode(ids, length)
        step, limit = partial(self.engine.step, encoded), self.rules.max_length(length)
        return search.Rows(batch, step, state, self.rules, limit)

    def _force(self, batch: list[Source], targets: list[Ids]) -> list[Hypothesis]:
        """Teacher forcing. The score of each target is its log-probability."""
        encoded, state = self.engine.encode(*self._padded(batch))
        padded, lengths = Encoded(targets, self._target_end).padded(np.arange(len(targets)))
        shortlist, sentence = self.engine.shortlist, np.arange(len(batch), dtype=np.int32)
        previous, gains, weights = np.full_like(sentence, self._target_end), [], []
        for ids in padded.T.copy():
            columns, attention, state = self.engine.step(encoded, sentence, previous, state)
            gains.append(columns[sentence, shortlist.column[ids]] + shortlist.log_share[ids])
            weights.append(attention)
            previous = ids
        all_gains, results = np.stack(gains, 1), []  # [batch, time]
        for row, (source, length) in enumerate(zip(batch, lengths, strict=True)):
            result = Hypothesis(list(targets[row]), float(all_gains[row, :length].sum()))
            if source.keeps_attention:
                attention = np.stack([at_step[row] for at_step in weights[:length]])
                result = result._replace(attention=source.attention_to_pieces(attention))
            results.append(result)
        return results

    def _padded(self, batch: list[Source]) -> tuple[np.ndarray, np.ndarray]:
        encoded = Encoded((source.ids for source in batch), self._source_end)
        return encoded.padded(np.arange(len(batch)))


def _lengths(sources: Sequence[Source]) -> np.ndarray:
    return np.array([len(source.ids) + 1 for source in sources], np.int32)


def _exactly(n_best: int, found: list[Hypothesis]) -> list[Hypothesis]:
    """If a search found fewer results, its last is repeated."""
    if not found:
        raise UserError("The model's scores are not finite: its training diverged. Train again.")
    return found[:n_best] + found[-1:] * (n_best - len(found))

"""Searches, samples and scores any number of sentences, in batches, on any engine."""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress
from typing import Any

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.decoding import search
from seq2rnn.decoding.batching import BATCH_PIECES, in_batches
from seq2rnn.decoding.engines.base import Engine, Shortlists, State, Stepped
from seq2rnn.decoding.ensemble import EnsembleEngine
from seq2rnn.decoding.rules import Rules
from seq2rnn.decoding.source import Hypothesis, Ids, Source
from seq2rnn.decoding.votes import Reading, Votes
from seq2rnn.errors import UserError
from seq2rnn.hardware.threads import ThreadPool
from seq2rnn.storage.model_folder import ModelSpec

SHARE = 1024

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
    uses_shortlists = False
    works_in_shares = False
    """Whether each thread takes its own lines through all stages."""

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

    def in_shares(self, translate: Callable[[int, int], list], lines: int) -> list:
        """Has a call's lines translated, each share from its first number to its end.

        A share is large, so that batches can be made of sentences of one length.
        """
        return [x for first in range(0, lines, SHARE) for x in translate(first, first + SHARE)]

    def beam_search(self, sources: Sequence[Source], options: SearchOptions) -> Results:
        """For each source, all results that the beam has found, and at least `n_best`."""

        def run(rows: np.ndarray) -> Results:
            found = self._beam_search([sources[row] for row in rows], options)
            return [_at_least(options.n_best, hypotheses) for hypotheses in found]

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
            return [_at_least(1, hypotheses)[0] for hypotheses in found]

        return self._in_batches(run, lengths, BATCH_PIECES)

    def force(self, sources: Sequence[Source], targets: Sequence[Ids]) -> list[Hypothesis]:
        """Teacher forcing. The score of each target is its log-probability, its end included."""

        def run(rows: np.ndarray) -> list[Hypothesis]:
            return self._force([sources[row] for row in rows], [targets[row] for row in rows])

        return self._in_batches(run, _pair_sizes(sources, targets), BATCH_PIECES // 2)

    def log_probabilities(self, sources: Sequence[Source], targets: Sequence[Ids]) -> list[float]:
        return [hypothesis.score for hypothesis in self.force(sources, targets)]

    def for_scoring(self) -> "Searcher":
        """The searcher whose log-probabilities a user is given as a measure."""
        return self

    def alternatives(
        self, sources: Sequence[Source], targets: Sequence[Ids], words: Sequence[Sequence[Ids]]
    ) -> list[np.ndarray]:
        """For each target, [pieces + 1, words]: how likely each of its words is to come there.

        That is the log-probability of the word's first piece, after the target's earlier pieces.
        """
        column = self.engine.shortlist.column

        def run(rows: np.ndarray) -> list[np.ndarray]:
            firsts = np.zeros((len(rows), max(len(words[row]) for row in rows)), int)
            for place, row in enumerate(rows):
                firsts[place, : len(words[row])] = [column[ids[0]] for ids in words[row]]
            steps = self._teacher_force([sources[x] for x in rows], [targets[x] for x in rows])
            gains = [np.take_along_axis(step.log_probabilities, firsts, 1) for _, step in steps]
            blocks = zip(rows, np.stack(gains, 1), strict=True)  # Each is [time, words].
            return [block[: len(targets[row]) + 1, : len(words[row])] for row, block in blocks]

        return self._in_batches(run, _pair_sizes(sources, targets), BATCH_PIECES)

    def read(self, sources: Sequence[Source], targets: Sequence[Ids]) -> list[Reading]:
        """Teacher forcing that keeps what the decoder had before it at each piece."""

        def run(rows: np.ndarray) -> list[Reading]:
            batch, written, steps = [sources[x] for x in rows], [targets[x] for x in rows], []
            for ids, step in self._teacher_force(batch, written):
                columns = self.engine.shortlist.column[ids]
                gains = step.log_probabilities[np.arange(len(rows)), columns]
                steps.append((step.readout(), columns, np.exp(gains), step.attention))
            parts = zip(*(np.stack(x, 1) for x in zip(*steps, strict=True)), strict=True)
            return [
                Reading.of(source, *(values[: len(target) + 1] for values in of_row))
                for source, target, of_row in zip(batch, written, parts, strict=True)
            ]

        return self._in_batches(run, _pair_sizes(sources, targets), BATCH_PIECES // 2)

    def _in_batches(
        self, run: Callable[[np.ndarray], list], sizes: np.ndarray, capacity: int
    ) -> list:
        if self.weights_may_change:
            self._follow_weights()
        return in_batches(self.device, run, sizes, capacity)

    def _follow_weights(self) -> None:
        self.engine.follow(self.model)

    def _beam_search(self, batch: list[Source], options: SearchOptions) -> Results:
        is_at_once = list(map(self._can_search_at_once, batch))
        at_once = list(compress(batch, is_at_once))
        others = list(compress(batch, map(operator.not_, is_at_once)))
        quick = iter(self._search_at_once(at_once, options) if at_once else ())
        shared = iter(self._search_step_by_step(others, options) if others else ())
        return [next(quick if is_quick else shared) for is_quick in is_at_once]

    def _search_step_by_step(self, batch: list[Source], options: SearchOptions) -> Results:
        return search.beam_search(self._start(batch, [x.shortlist for x in batch]), options)

    def _can_search_at_once(self, source: Source) -> bool:
        """Whether the engine has a search of its own, which gives the same result sooner."""
        return False

    def _search_at_once(self, batch: list[Source], options: SearchOptions) -> Results:
        raise NotImplementedError

    def _sample(self, batch: list[Source], options: SearchOptions, uniforms: np.ndarray) -> Results:
        return search.sample(self._start(batch), options, uniforms)

    def _start(self, batch: list[Source], shortlists: Shortlists = ()) -> search.Rows:
        limit = self.rules.max_length(_lengths(batch))
        return search.Rows(batch, *self._encode(batch, shortlists), self.rules, limit)

    def _encode(self, batch: list[Source], shortlists: Shortlists) -> tuple[search.Step, State]:
        """The engine's step for a batch, with the similar pairs' votes, and its first state."""
        encoded, state = self.engine.encode(*self._padded(batch), shortlists)
        if not any(source.voters for source in batch):
            return partial(self.engine.step, encoded), state
        votes = Votes([source.voters for source in batch])

        def step(sentence: np.ndarray, previous: np.ndarray, state: State) -> Stepped:
            stepped = self.engine.step(encoded, sentence, previous, state)
            votes.cast(sentence, self.engine.shortlist.column[previous], stepped)
            return stepped

        return step, state

    def _teacher_force(
        self, batch: list[Source], targets: Sequence[Ids]
    ) -> Iterator[tuple[np.ndarray, Stepped]]:
        """At each time, the targets' pieces [batch], and the step that predicts them."""
        shortlists = [
            None if source.shortlist is None else np.append(source.shortlist, np.array(ids, int))
            for source, ids in zip(batch, targets, strict=True)
        ]
        step, state = self._encode(batch, shortlists)
        padded, _ = Encoded(targets, self._target_end).padded(np.arange(len(targets)))
        sentence = np.arange(len(batch), dtype=np.int32)
        previous = np.full_like(sentence, self._target_end)
        for ids in padded.T.copy():
            stepped = step(sentence, previous, state)
            yield ids, stepped
            previous, state = ids, stepped.state

    def _force(self, batch: list[Source], targets: list[Ids]) -> list[Hypothesis]:
        """The score of each target is its log-probability."""
        shortlist, rows, gains, weights = self.engine.shortlist, np.arange(len(batch)), [], []
        for ids, (columns, attention, *_) in self._teacher_force(batch, targets):
            gains.append(columns[rows, shortlist.column[ids]] + shortlist.log_share[ids])
            weights.append(attention)
        lengths = [len(ids) + 1 for ids in targets]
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


def _pair_sizes(sources: Sequence[Source], targets: Sequence[Ids]) -> np.ndarray:
    return np.maximum(_lengths(sources), np.array([len(ids) + 1 for ids in targets], np.int32))


def _at_least(n_best: int, found: list[Hypothesis]) -> list[Hypothesis]:
    """If a search found fewer results, its last is repeated."""
    if not found:
        raise UserError("The model's scores are not finite: its training diverged. Train again.")
    return found + found[-1:] * (n_best - len(found))

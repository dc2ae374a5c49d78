"""Finds the translations of sentences: one search for all, and another where that fails."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seq2rnn.backends.base import Hypothesis, TranslationBackend
from seq2rnn.config.options import SearchOptions
from seq2rnn.inference.consensus import by_consensus
from seq2rnn.text.alignment import needs_attention
from seq2rnn.text.checks import SEARCH_WARNINGS, UNREADABLE
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.segment import Segment


class Candidate(NamedTuple):
    source: Segment
    output: Segment
    score: float = 0
    attention: np.ndarray | None = None
    terms: Sequence[str] = ()
    """What the glossary asks the output to have."""

    @property
    def flaws(self) -> int:
        return len(SEARCH_WARNINGS.intersection(self.output.warnings))


class Decoding(NamedTuple):
    """One call's work on its sentences, each of which is known by its number."""

    pipeline: Pipeline
    backend: TranslationBackend
    options: SearchOptions
    has_attention: bool

    def run(self, sentences: list[Segment], keys: Sequence[tuple]) -> list[list[Candidate]]:
        """`n_best` candidates for each sentence. A sample depends on its sentence's key."""
        options = self.options
        found = self.search(sentences, options.n_best, keys, options.consensus)
        if options.beam > 1 and options.n_best == 1 and not (options.sample or options.consensus):
            self._retry_flawed(found)
        return found

    def align(self, candidates: list[Candidate], everywhere: bool = False) -> list[Candidate]:
        """Places the marks by attention. With `everywhere`, all candidates keep their attention."""
        numbers = [
            number
            for number, (source, *_) in enumerate(candidates)
            if source.ids and (everywhere or needs_attention(source))
        ]
        if not numbers or not self.has_attention:
            return candidates
        aligned = list(candidates)
        sources = [candidates[number].source.ids for number in numbers]
        targets = [candidates[number].output.ids for number in numbers]
        for number, weights in zip(numbers, self.backend.attention(sources, targets), strict=True):
            source, output, *_ = candidate = candidates[number]
            if needs_attention(source):
                output = self.pipeline.decode(source, output.ids, weights)
            aligned[number] = candidate._replace(
                output=output, attention=weights if everywhere else None
            )
        return aligned

    def search(
        self, sentences: list[Segment], n_best: int, keys: Sequence[tuple] = (), consensus: int = 0
    ) -> list[list[Candidate]]:
        options = self.options.model_copy(update={"n_best": n_best})
        numbers = [number for number, sentence in enumerate(sentences) if sentence.ids]
        ids = [sentences[number].ids for number in numbers]
        if not ids:
            hypotheses = []
        elif consensus:
            hypotheses = by_consensus(self.backend, self.pipeline.tokenizers.target, ids, options)
        elif options.sample:
            hypotheses = self._sample(ids, [keys[number] for number in numbers])
        else:
            hypotheses = self.backend.beam_search(ids, options)
        found = iter(hypotheses)
        return [
            [Candidate(x, self.pipeline.decode(x, ids), score) for ids, score in next(found)]
            if x.ids
            else [Candidate(x, x)] * options.n_best
            for x in sentences
        ]

    def _sample(self, ids: list[Sequence[int]], keys: list[tuple]) -> list[list[Hypothesis]]:
        rounds = [
            self.backend.sample(ids, [(*key, draw) for key in keys], self.options)
            for draw in range(self.options.n_best)
        ]
        return [sorted(draws, key=lambda draw: -draw.score) for draws in zip(*rounds, strict=True)]

    def _retry_flawed(self, found: list[list[Candidate]]) -> None:
        """Replaces a flawed result with the best of an unpruned search that has fewer flaws."""
        flawed = [x for x in found if x[0].flaws and UNREADABLE.isdisjoint(x[0].source.warnings)]
        retried = self.search([best.source for (best,) in flawed], self.options.beam)
        for result, others in zip(flawed, retried, strict=True):
            result[0] = min([*result, *others], key=lambda candidate: candidate.flaws)

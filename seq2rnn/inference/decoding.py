"""Finds the translations of sentences: one search for all, and another where that fails."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from seq2rnn.backends.base import Hypothesis, TranslationBackend
from seq2rnn.config.options import SearchOptions
from seq2rnn.text.alignment import needs_attention
from seq2rnn.text.checks import SEARCH_WARNINGS
from seq2rnn.text.glossary import missing_terms
from seq2rnn.text.pairs import encode_for_scoring
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.resources import Resources
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.spans import Match

WIDE_BEAM = 10
"""The beam of a search for a sentence that has a glossary's terms."""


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


class Decoding:
    """One call's work on its sentences, each of which is known by its number."""

    def __init__(
        self,
        pipeline: Pipeline,
        backend: TranslationBackend,
        options: SearchOptions,
        resources: Resources,
        has_attention: bool,
    ) -> None:
        self.pipeline, self.backend, self.has_attention = pipeline, backend, has_attention
        self.options, self.resources = options, resources
        self.wide = options.model_copy(update={"n_best": max(options.beam, WIDE_BEAM)})

    def run(self, sentences: list[Segment], keys: list[tuple[int, int]]) -> list[list[Candidate]]:
        """`n_best` candidates for each sentence. A sample depends on its sentence's key."""
        options, terms = self.options, list(map(self._find_terms, sentences))
        if options.sample or options.n_best > 1:
            sentences = [
                self.pipeline.encode(sentence.original, self.resources, own) if own else sentence
                for sentence, own in zip(sentences, terms, strict=True)
            ]
            found = self._search(sentences, options, keys)
        else:
            best = [candidate for (candidate,) in self._search(sentences, options)]
            if options.beam > 1:
                self._retry_flawed(best)
            if self.resources.glossary:
                self._enforce_terms(best, terms)
            found = [[candidate] for candidate in best]
        return [
            [x._replace(terms=[term.span.text for term in own]) for x in candidates]
            if own
            else candidates
            for candidates, own in zip(found, terms, strict=True)
        ]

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

    def _search(
        self, sentences: list[Segment], options: SearchOptions, keys: Sequence[tuple] = ()
    ) -> list[list[Candidate]]:
        numbers = [number for number, sentence in enumerate(sentences) if sentence.ids]
        ids = [sentences[number].ids for number in numbers]
        if not ids:
            hypotheses = []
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

    def _retry_flawed(self, best: list[Candidate]) -> None:
        """Replaces a flawed result with the best of an unpruned search that has fewer flaws."""
        unpruned = self.options.model_copy(update={"n_best": self.options.beam})
        flawed = [n for n, x in enumerate(best) if x.flaws and not x.source.warnings]
        found = self._search([best[number].source for number in flawed], unpruned)
        for number, candidates in zip(flawed, found, strict=True):
            best[number] = min([best[number], *candidates], key=lambda candidate: candidate.flaws)

    def _enforce_terms(self, best: list[Candidate], terms: list[list[Match]]) -> None:
        """Where the model did not use a term by itself, it chooses among sentences that have it."""
        lacking = {n: missing for n, own in enumerate(terms) if (missing := _missing(own, best[n]))}
        sentences = []
        for number, missing in lacking.items():
            encode = partial(self.pipeline.encode, best[number].source.original, self.resources)
            sentences += [encode(substituted=missing), encode(protected=terms[number])]
        found = iter(self.align(list(chain(*self._search(sentences, self.wide)))))
        groups = []
        for number in lacking:
            substituted, protected = (list(islice(found, self.wide.n_best)) for _ in range(2))
            groups.append(_variants(substituted, protected, terms[number]))
        # With the term in place the model can prefer, for instance, the article that fits it.
        fluencies = iter(self._log_probabilities(list(chain(*groups))))
        for number, variants in zip(lacking, groups, strict=True):
            best[number] = max(
                variants, key=lambda x: x.score * len(x.output.ids) + next(fluencies)
            )

    def _log_probabilities(self, candidates: list[Candidate]) -> list[float]:
        """Each output's, given its source with no slots for terms."""
        pairs = (Pair(x.source.original, x.output.text) for x in candidates)
        return self.backend.log_probabilities(*encode_for_scoring(self.pipeline, pairs))

    def _find_terms(self, sentence: Segment) -> list[Match]:
        if not self.resources.glossary:
            return []
        return self.resources.find_terms(
            sentence.original, self.pipeline.patterns.find(sentence.original)
        )


def _variants(
    substituted: list[Candidate], protected: list[Candidate], terms: list[Match]
) -> list[Candidate]:
    """The best sentence that has the terms, and the others that differ from it in few letters.

    To put a term in place of the model's own word for it keeps the sentence's structure, so that
    comes first. If the model has no such word, the term has to be a span.
    """

    def faults(candidate: Candidate) -> tuple[int, int, bool]:
        words = [len(text.split()) for text in (candidate.source.original, candidate.output.text)]
        has_lost_words = 2 * words[1] <= words[0]
        return len(_missing(terms, candidate)), candidate.flaws, has_lost_words

    first = min([*substituted[:3], *protected], key=faults)
    initials = [word[:1] for word in first.output.text.split()]
    return [
        candidate
        for candidate in [*substituted, *protected]
        if faults(candidate) <= faults(first) and _differences(candidate, initials) <= 1
    ]


def _differences(candidate: Candidate, initials: list[str]) -> float:
    """How many of its words start with another letter. All must have a word to compare with."""
    own = [word[:1] for word in candidate.output.text.split()]
    return sum(map(operator.ne, own, initials)) if len(own) == len(initials) else math.inf


def _missing(terms: list[Match], candidate: Candidate) -> list[Match]:
    missing = missing_terms((term.span.text for term in terms), candidate.output.text)
    return [term for term in terms if term.span.text in missing]

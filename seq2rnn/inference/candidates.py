"""Finds the translations of sentences: one search for all, and another where that fails."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from seq2rnn.config.options import SearchOptions
from seq2rnn.decoding.consensus import by_consensus
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Hypothesis, Ids, Source
from seq2rnn.inference.coverage import UNCHECKED, Coverage, CoverageCheck, MissingWord
from seq2rnn.inference.near_matches.misleading import may_be_misled
from seq2rnn.inference.near_matches.voting import NearMatch, NearMatches, lessons_of
from seq2rnn.inference.shortlists import Shortlister
from seq2rnn.text.pairs import prepare_pair
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.alignment import needs_attention
from seq2rnn.text.stages.checks import SEARCH_WARNINGS, UNREADABLE
from seq2rnn.text.stages.spans import with_slots


class Candidate(NamedTuple):
    source: Segment
    output: Segment
    score: float = 0
    attention: np.ndarray | None = None
    terms: Sequence[str] = ()
    """What the glossary asks the output to have."""
    coverage: Coverage = UNCHECKED
    missing: Sequence[MissingWord] = ()

    @property
    def missing_words(self) -> list[str]:
        return [self.source.as_written(word.start, word.end) for word in self.missing]

    @property
    def merit(self) -> float:
        """What a beam's results are ranked by."""
        return self.score - self.coverage.cost

    @property
    def is_readable(self) -> bool:
        return UNREADABLE.isdisjoint(self.source.warnings)

    @property
    def flaws(self) -> int:
        return len(SEARCH_WARNINGS.intersection(self.output.warnings))


class Decoding(NamedTuple):
    """One call's work on its sentences, each of which is known by its number."""

    pipeline: Pipeline
    check: CoverageCheck | None
    searcher: Searcher
    options: SearchOptions
    has_attention: bool
    gives_attention: bool = False
    """Whether the candidates keep their attention after it has placed their marks."""
    shortlister: Shortlister | None = None
    near_matches: NearMatches | None = None

    def run(self, sentences: list[Segment], keys: Sequence[tuple]) -> list[list[Candidate]]:
        """`n_best` candidates for each sentence. A sample depends on its sentence's key."""
        options = self.options
        found = self.search(sentences, options.n_best, keys, options.consensus)
        if options.seeks_the_best:
            self._retry_flawed(found)
        return found

    def search(
        self, sentences: list[Segment], n_best: int, keys: Sequence[tuple] = (), consensus: int = 0
    ) -> list[list[Candidate]]:
        options = self.options.model_copy(update={"n_best": n_best})
        numbers = [number for number, sentence in enumerate(sentences) if sentence.ids]
        near = self._near(sentences)
        sources = [self._source_of(sentences[number], near[number]) for number in numbers]
        if not sources:
            hypotheses = []
        elif consensus:
            tokenizer = self.pipeline.tokenizers.target
            hypotheses = by_consensus(self.searcher, tokenizer, sources, options)
        elif options.sample:
            hypotheses = self._sample(sources, [keys[number] for number in numbers])
        else:
            hypotheses = self.searcher.beam_search(sources, options)
        found = iter(hypotheses)
        return [
            self._candidates(sentence, matches, next(found), n_best)
            if sentence.ids
            else [Candidate(sentence, sentence)] * options.n_best
            for sentence, matches in zip(sentences, near, strict=True)
        ]

    def sources_of(self, sentences: list[Segment]) -> list[Source]:
        return list(map(self._source_of, sentences, self._near(sentences)))

    def force(self, sentences: list[Segment], targets: list[Ids]) -> list[Candidate]:
        """The candidates that have these ids, with the scores that a search would give them."""
        near, penalty = self._near(sentences), self.options.length_penalty
        forced = self.searcher.force(list(map(self._source_of, sentences, near)), targets)
        found = ([x._replace(score=x.score / (len(x.ids) + 1) ** penalty)] for x in forced)
        return [best for (best,) in map(self._candidates, sentences, near, found, repeat(1))]

    def _near(self, sentences: list[Segment]) -> Sequence[Sequence[NearMatch]]:
        return self.near_matches.of(sentences) if self.near_matches else [()] * len(sentences)

    def _source_of(self, sentence: Segment, near: Sequence[NearMatch]) -> Source:
        keeps_attention = self.has_attention and (self.gives_attention or needs_attention(sentence))
        slots = [number % len(SLOTS) for number in range(len(sentence.spans))]
        shortlist, voters = None, [match.voters for match in near]
        if self.shortlister:
            pieces = [*sentence.ids] if self.pipeline.tokenizers.joint else []
            pieces += [piece for match in near for piece in match.guide.target_ids]
            shortlist = self.shortlister.shortlist(with_slots(sentence), pieces)
        tag = self.pipeline.profile.tag
        return Source(sentence.ids, tag, slots, keeps_attention, shortlist, voters)

    def _candidates(
        self, sentence: Segment, near: Sequence[NearMatch], found: list[Hypothesis], n_best: int
    ) -> list[Candidate]:
        """A single result is the one with the most merit. A list keeps the model's order."""
        source, coverages = with_slots(sentence), [UNCHECKED] * len(found)
        texts = [self.pipeline.tokenizers.target.decode(x.ids) for x in found]
        if self.check:
            coverages = self.check.compare(source, texts, lessons_of(near))
        merits = [x.score - coverage.cost for x, coverage in zip(found, coverages, strict=True)]
        candidates = []
        for rank in [merits.index(max(merits))] if n_best == 1 else range(n_best):
            (ids, score, attention), text, coverage = found[rank], texts[rank], coverages[rank]
            output = self.pipeline.decode(sentence, ids, attention)
            if missing := self._find_missing(sentence, text, coverage):
                output = output.warned("omission")
            if near and may_be_misled(source, text, near, self.check):
                output = output.warned("near_match")
            attention = attention if self.gives_attention else None
            candidates.append(Candidate(sentence, output, score, attention, (), coverage, missing))
        return candidates

    def _find_missing(self, sentence: Segment, text: str, coverage: Coverage) -> list[MissingWord]:
        """A glossary's term takes the place of whatever the model wrote for its words."""
        if not (self.check and any(coverage.lacking)):
            return []
        missing = self.check.find_missing(with_slots(sentence), text, coverage)
        return [x for x in missing if not any(a.start <= x.start < a.end for a in sentence.terms)]

    def _sample(self, sources: list[Source], keys: list[tuple]) -> list[list[Hypothesis]]:
        rounds = [
            self.searcher.sample(sources, [(*key, draw) for key in keys], self.options)
            for draw in range(self.options.n_best)
        ]
        return [sorted(draws, key=lambda draw: -draw.score) for draws in zip(*rounds, strict=True)]

    def _retry_flawed(self, found: list[list[Candidate]]) -> None:
        """Replaces a flawed result with the best of an unpruned search that has fewer flaws."""
        flawed = [x for x in found if x[0].flaws and x[0].is_readable]
        retried = self.search([best.source for (best,) in flawed], self.options.beam)
        for result, others in zip(flawed, retried, strict=True):
            result[0] = min([*result, *others], key=lambda x: (x.flaws, -x.merit))


def encode_for_scoring(pipeline: Pipeline, pairs: Iterable[Pair]) -> tuple[list[Source], list[Ids]]:
    """Prepares the pairs as training does, and gives all sources and the ids of all targets."""
    reader, writer = pipeline.tokenizers
    prepared = [prepare_pair(pipeline, pair) for pair in pairs]
    sources = [Source(reader.encode(pair.source), pipeline.profile.tag) for pair in prepared]
    return sources, [writer.encode(pair.target) for pair in prepared]

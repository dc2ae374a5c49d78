"""From text to text."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from seq2rnn.config.options import SEARCH, SearchOptions
from seq2rnn.decoding.searcher import Searcher
from seq2rnn.decoding.source import Ids
from seq2rnn.errors import UserError
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.evaluation.scores import Evaluation
from seq2rnn.files.documents.languages import narrow
from seq2rnn.files.documents.units import Document
from seq2rnn.hardware.workers import Workers
from seq2rnn.inference import documents
from seq2rnn.inference.arrays import pair_arrays
from seq2rnn.inference.candidates import Candidate, Decoding, encode_for_scoring
from seq2rnn.inference.coverage import CoverageCheck
from seq2rnn.inference.describing import describe_sentence
from seq2rnn.inference.evaluating import evaluate_results
from seq2rnn.inference.mending import Mender
from seq2rnn.inference.near_matches.guides import GuideMaker
from seq2rnn.inference.near_matches.voting import NearMatches
from seq2rnn.inference.predictor import Predictor, as_strings
from seq2rnn.inference.resources import checked_pairs, read_memory, read_resources
from seq2rnn.inference.results import Score, Translation, join
from seq2rnn.inference.shortlists import Shortlister
from seq2rnn.inference.terms import decode_with_terms
from seq2rnn.storage.run_folder import model_inputs
from seq2rnn.text.languages import Direction
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair, Segment
from seq2rnn.text.stages.memory import TranslationMemory
from seq2rnn.text.stages.resources import NO_RESOURCES, Resources
from seq2rnn.text.word_table import WordTable

MAX_PIECES_TO_SCORE = 5000
"""A scored line cannot be split, and attention's memory grows with the square of its length."""


class Translator(Predictor):
    """The `options` of its methods are the arguments of `search` and the fields of `SearchOptions`.

    A model of several directions hands the work to a translator for the one that is chosen.
    """

    backend: Searcher
    workers: Workers | None = None
    """They have copies of the translator, but neither a user's resources nor changed weights."""
    _remembered: TranslationMemory | None = None

    @property
    def directions(self) -> list[Direction]:
        return self.spec.metadata.directions

    def direction(
        self, source_language: str | None = None, target_language: str | None = None
    ) -> "Translator":
        """The translator for the one direction that has these languages. It shares the model."""
        return self._by_direction[
            self.spec.metadata.choose(source_language, target_language).direction
        ]

    @property
    def _by_direction(self) -> dict[Direction, "Translator"]:
        """If a translator kept a reference to itself, its workers would outlast its last user."""
        if self.spec.metadata.has_several_directions:
            return self._of_several_directions
        return {self.profile.direction: self}

    @cached_property
    def _of_several_directions(self) -> dict[Direction, "Translator"]:
        found = {
            x.direction: Translator(self.spec.with_profiles([x]), self.backend, self._exporter)
            for x in self.spec.metadata.profiles
        }
        for translator in found.values():
            translator.folders, translator.workers = self.folders, self.workers
        return found

    @property
    def profile(self) -> TextProfile:
        """That of the first direction, if there are several."""
        return self.spec.metadata.profiles[0]

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(self.profile, self.spec.tokenizers)

    @cached_property
    def check(self) -> CoverageCheck | None:
        if not self.profile.word_table:
            return None
        table = WordTable.from_stored(self.profile.word_table, self.spec.tokenizers)
        return CoverageCheck(table, self.pipeline.lexicon)

    @cached_property
    def _shortlister(self) -> Shortlister | None:
        return (
            Shortlister(self.check.table) if self.check and self.backend.uses_shortlists else None
        )

    @property
    def source_language(self) -> str:
        return self.profile.source_language

    @property
    def target_language(self) -> str:
        return self.profile.target_language

    def translate(self, texts: Iterable[str], beam: int = SEARCH.beam, **options: Any) -> list[str]:
        """The best translation of each text. A blank gives a blank."""
        return [results[0].text for results in self.search(texts, beam=beam, **options)]

    def remember(
        self, pairs: Any, source_language: str | None = None, target_language: str | None = None
    ) -> None:
        """Uses these approved translations from the next call on, before any other memory.

        They are given as a `memory` is. A later one for the same source replaces an earlier one.
        """
        directed = self.direction(source_language, target_language)
        entries = checked_pairs(pairs, directed.profile)
        directed._remembered = directed._remembered or read_memory([], directed.profile)
        directed._remembered.add(entries)

    def _with_remembered(self, resources: Resources) -> Resources:
        if not self._remembered:
            return resources
        return resources._replace(memory=self._remembered.over(resources.memory))

    def translate_file(
        self,
        source: str | Path,
        destination: str | Path,
        format: str | None = None,
        *,
        encoding: str | None = None,
        source_language: str | None = None,
        target_language: str | None = None,
        **options: Any,
    ) -> documents.Summary:
        """Translates a document, by default in the format that its ending or its start shows."""

        def translator_for(document: Document) -> documents.DocumentTranslator:
            directed = self.direction_for(document, source_language, target_language)
            return directed.for_documents(**options)

        inputs = {
            "the glossary": [options.get("glossary")],
            "the memory": [options.get("memory")],
            **model_inputs(self.folders),
        }
        return documents.translate_file(
            source, Path(destination), format, encoding, inputs, translator_for
        )

    def direction_for(
        self, document: Document, source_language: str | None, target_language: str | None
    ) -> "Translator":
        """Like `direction`, but the languages that the document declares count too."""
        asked = [x.direction for x in self.spec.metadata.matching(source_language, target_language)]
        if asked and len(fitting := narrow(asked, document.declared, document.name)) == 1:
            return self.direction(*fitting[0])
        return self.direction(source_language, target_language)

    def for_documents(
        self,
        glossary: Any = None,
        memory: Any = None,
        keep: Any = (),
        resources: Resources | None = None,
        **options: Any,
    ) -> documents.DocumentTranslator:
        resources = resources or read_resources(self.profile, glossary, memory, keep)

        def search(texts: list[str], start: int) -> list[list[Translation]]:
            return self.search(texts, start=start, resources=resources, **options)

        return documents.DocumentTranslator(self.profile, self._with_remembered(resources), search)

    def search(
        self,
        texts: Iterable[str],
        *,
        attention: bool = False,
        start: int = 0,
        glossary: Any = None,
        memory: Any = None,
        keep: Any = (),
        resources: Resources | None = None,
        source_language: str | None = None,
        target_language: str | None = None,
        **options: Any,
    ) -> list[list[Translation]]:
        """`n_best` translations of each text, best first, with their scores and warnings.

        Args:
            attention: whether to add each translation's alignment.
            start: the first text's number in a longer stream. A sample depends on that number.
            glossary, memory: each a file, a dict, a list of pairs or a DataFrame.
            keep: a regular expression, or a list of them, for text that is to be copied.
            resources: what `read_resources` made of those three, for a job of many searches.
            source_language, target_language: the direction, if the model has several.
        """
        directed = self.direction(source_language, target_language)
        search = directed.profile.search_options(**options)
        resources = resources or read_resources(directed.profile, glossary, memory, keep)
        texts, resources = as_strings(texts, "texts"), directed._with_remembered(resources)

        has_resources = resources.glossary or resources.memory or resources.keep
        workers = None if has_resources or self.backend.weights_may_change else self.workers
        if workers:
            workers.expect(len(texts))

        def search_share(first: int, end: int) -> list[list[Translation]]:
            share = directed.profile.direction, texts[first:end], search, attention, start + first
            if workers:
                return workers.call(self.search_share, *share)
            return self.search_share(*share, resources)

        return self.backend.in_shares(search_share, len(texts))

    def decode(
        self,
        sentences: list[Segment],
        options: SearchOptions,
        resources: Resources = NO_RESOURCES,
        attention: bool = False,
        keys: Sequence[tuple] = (),
        near_matches: NearMatches | None = None,
    ) -> list[list[list[Candidate]]]:
        """`n_best` results for each sentence. One that had to be split has several parts."""
        decoding = Decoding(
            self.pipeline,
            self.check,
            self.backend,
            options,
            has_attention=self.spec.metadata.model.attention != "none",
            gives_attention=attention,
            shortlister=self._shortlister,
            near_matches=near_matches,
        )

        def search(some: list[Segment]) -> list[list[Candidate]]:
            if resources.glossary:
                return decode_with_terms(decoding, some, keys, resources)
            return decoding.run(some, keys)

        found = search(sentences)
        if not (options.seeks_the_best and any(best.missing for (best,) in found)):
            return [[[candidate] for candidate in candidates] for candidates in found]
        mender = Mender(decoding, resources, lambda some: list(chain(*search(some))))
        return [[parts] for parts in mender.mend(list(chain(*found)))]

    def search_share(
        self,
        direction: Direction,
        texts: list[str],
        search: SearchOptions,
        attention: bool,
        start: int,
        resources: Resources = NO_RESOURCES,
    ) -> list[list[Translation]]:
        """The part of `search` that one thread or one worker does."""
        return self._by_direction[direction]._search(texts, search, resources, attention, start)

    def _search(
        self,
        texts: list[str],
        search: SearchOptions,
        resources: Resources,
        attention: bool,
        start: int,
    ) -> list[list[Translation]]:
        lines = [self.pipeline.encode_line(text, resources) for text in texts]
        sentences = [[x for paragraph in line for x in paragraph.sentences] for line in lines]
        keys = [(start + n, m) for n, line in enumerate(sentences) for m in range(len(line))]

        maker = GuideMaker(self.pipeline, self.check.table if self.check else None, self.backend)
        near = NearMatches(resources.memory, maker) if resources.memory else None
        found = self.decode(list(chain(*sentences)), search, resources, attention, keys, near)
        translations = [describe_sentence(parts, self.pipeline, search) for parts in chain(*found)]

        ranks = []
        for rank in range(search.n_best):
            of_rank = iter(translations[rank :: search.n_best])
            ranks.append([join(line, of_rank, search) for line in lines])
        results = list(map(list, zip(*ranks, strict=True)))
        if not near:
            return results
        matches = zip(results, map(near.closest, texts), strict=True)
        return [[x._replace(match=match) for x in n_best] for n_best, match in matches]

    def score(
        self,
        sources: Iterable[str],
        targets: Iterable[str],
        *,
        start: int = 0,
        source_language: str | None = None,
        target_language: str | None = None,
    ) -> list[Score]:
        """How likely the model finds each target as the translation of its source.

        Args:
            start: the first pair's number in a longer stream, for messages.
        """
        sources, targets = as_strings(sources, "sources"), as_strings(targets, "targets")
        if len(sources) != len(targets):
            raise UserError(f"There are {len(sources)} sources but {len(targets)} targets.")
        directed = self.direction(source_language, target_language)
        encoded, target_ids = encode_for_scoring(directed.pipeline, map(Pair, sources, targets))
        _check_lengths("Source", [source.pieces for source in encoded], start)
        _check_lengths("Target", target_ids, start)
        totals = self.backend.for_scoring().log_probabilities(encoded, target_ids)
        return [Score(total, len(ids) + 1) for total, ids in zip(totals, target_ids, strict=True)]

    def arrays(self, sources: Iterable[str], targets: Iterable[str], **languages: str) -> tuple:
        """Keras's `x` and `y` for `model`: `[source, target]` and `target`, each [pairs, time]."""
        pipeline, shortlist = self.direction(**languages).pipeline, self.spec.metadata.shortlist
        return pair_arrays(pipeline, shortlist, sources, targets)

    def evaluate(
        self,
        sources: Iterable[str],
        references: Sequence[str] | Sequence[Sequence[str]],
        *,
        ter: bool = False,
        moses: bool = False,
        **options: Any,
    ) -> Evaluation:
        """Translates, and scores against a reference for each source, or several such lists."""
        directed = self.direction(options.get("source_language"), options.get("target_language"))
        scorer = Scorer(directed.target_language, ter=ter, moses=moses)
        given: list[Any] = [references] if isinstance(references, str) else list(references)
        sets = [given] if given and isinstance(given[0], str) else given
        sets = [as_strings(lines, "references") for lines in sets]
        return evaluate_results(scorer, [x[0] for x in self.search(sources, **options)], sets)

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Evaluation]:
        sources, references = zip(*pairs, strict=True)
        results = [best for (best,) in self.search(sources)]
        scores = evaluate_results(Scorer(self.target_language), results, [references])
        return [result.text for result in results], scores


def _check_lengths(side: str, sentences: list[Ids], start: int) -> None:
    for number, ids in enumerate(sentences, start + 1):
        if len(ids) > MAX_PIECES_TO_SCORE:
            raise UserError(
                f"{side} {number} has {len(ids):,} pieces, but the limit for scoring is "
                f"{MAX_PIECES_TO_SCORE:,}. Put each sentence on a line of its own."
            )

"""From text to text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from seq2rnn.backends.base import Hypothesis, TranslationBackend
from seq2rnn.config.options import SEARCH, SearchOptions
from seq2rnn.errors import UserError
from seq2rnn.inference.predictor import Predictor, as_strings
from seq2rnn.inference.results import Score, Translation, join
from seq2rnn.metrics.bleu import Evaluation, Scorer
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.segment import Pair, Segment

MAX_PIECES_TO_SCORE = 5000
"""A scored line cannot be split, and attention's memory grows with the square of its length."""


class Translator(Predictor[TranslationBackend]):
    """The `options` of its methods are the fields of `SearchOptions`."""

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline(*self.spec)

    @property
    def source_language(self) -> str:
        return self.spec.metadata.source_language

    @property
    def target_language(self) -> str:
        return self.spec.metadata.target_language

    def translate(self, texts: Iterable[str], beam: int = SEARCH.beam, **options: Any) -> list[str]:
        """The best translation of each text. A blank gives a blank."""
        return [results[0].text for results in self.search(texts, beam=beam, **options)]

    def search(
        self, texts: Iterable[str], *, attention: bool = False, start: int = 0, **options: Any
    ) -> list[list[Translation]]:
        """`n_best` translations of each text, best first, with their scores and pieces.

        Args:
            attention: whether to add each translation's alignment, at the cost of a second pass.
            start: the first text's number in a longer stream. A sample depends on that number.
        """
        search = SearchOptions.checked(**options)
        lines = list(map(self.pipeline.encode_line, as_strings(texts, "texts")))
        sentences = [sentence for line in lines for sentence in line]
        if search.sample:
            keys = [(start + n, m) for n, line in enumerate(lines) for m in range(len(line))]
            found = self._sample(sentences, keys, search)
        else:
            found = self.backend.beam_search([sentence.ids for sentence in sentences], search)

        decoded = self._decode(sentences, found, attention)
        results = []
        for line in lines:
            choices = [list(islice(decoded, search.n_best)) for _ in line]
            ranks = zip(*choices, strict=True) if line else [()] * search.n_best
            results.append([join(parts, search.length_penalty) for parts in ranks])
        return results

    def score(
        self, sources: Iterable[str], targets: Iterable[str], *, start: int = 0
    ) -> list[Score]:
        """How likely the model finds each target as the translation of its source.

        Args:
            start: the first pair's number in a longer stream, for messages.
        """
        sources, targets = as_strings(sources, "sources"), as_strings(targets, "targets")
        if len(sources) != len(targets):
            raise UserError(f"There are {len(sources)} sources but {len(targets)} targets.")
        pairs = map(self.pipeline.prepare_pair, map(Pair, sources, targets))
        encoded = list(map(self.pipeline.encode_pair, pairs))
        source_ids, target_ids = ([sides[n] for sides in encoded] for n in (0, 1))
        _check_lengths("Source", source_ids, start)
        _check_lengths("Target", target_ids, start)
        totals = self.backend.log_probabilities(source_ids, target_ids)
        return [Score(total, len(ids) + 1) for total, ids in zip(totals, target_ids, strict=True)]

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
        scorer = Scorer(self.target_language, ter=ter, moses=moses)
        given: list[Any] = [references] if isinstance(references, str) else list(references)
        sets = [given] if given and isinstance(given[0], str) else given
        sets = [as_strings(lines, "references") for lines in sets]
        return scorer.evaluate(self.translate(sources, **options), sets)

    def evaluate_split(self, pairs: Sequence[Pair]) -> tuple[list[str], Evaluation]:
        sources, references = zip(*pairs, strict=True)
        translations = self.translate(sources)
        return translations, Scorer(self.target_language).evaluate(translations, [references])

    def _sample(
        self, sentences: list[Segment], keys: list[tuple[int, int]], search: SearchOptions
    ) -> list[list[Hypothesis]]:
        sources = [sentence.ids for sentence in sentences]
        rounds = [
            self.backend.sample(sources, [(*key, draw) for key in keys], search)
            for draw in range(search.n_best)
        ]
        return [sorted(draws, key=lambda draw: -draw.score) for draws in zip(*rounds, strict=True)]

    def _decode(
        self, sentences: list[Segment], found: list[list[Hypothesis]], attention: bool
    ) -> Iterator[Translation]:
        """Every sentence's results, one after another."""
        pairs = [(x, result) for x, own in zip(sentences, found, strict=True) for result in own]
        alignments: list[Any] = [None] * len(pairs)
        if attention and self.spec.metadata.model.attention != "none":
            alignments = self.backend.attention(*([pair[n].ids for pair in pairs] for n in (0, 1)))
        source, target = self.spec.tokenizers
        for (sentence, result), alignment in zip(pairs, alignments, strict=True):
            yield Translation(
                text=self.pipeline.decode(sentence, result.ids),
                score=result.score,
                pieces=target.pieces([*result.ids, target.end_id], sentence.spans),
                source_pieces=source.pieces([*sentence.ids, source.end_id], sentence.spans),
                attention=alignment,
            )


def _check_lengths(side: str, sentences: list[list[int]], start: int) -> None:
    for number, ids in enumerate(sentences, start + 1):
        if len(ids) > MAX_PIECES_TO_SCORE:
            raise UserError(
                f"{side} {number} has {len(ids):,} pieces, but the limit for scoring is "
                f"{MAX_PIECES_TO_SCORE:,}. Put each sentence on a line of its own."
            )

"""From text to text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from seq2rnn.backends.batching import listed
from seq2rnn.backends.tensorflow.search_graph import Engine
from seq2rnn.backends.tensorflow.translation import Found, Runner
from seq2rnn.config.search import SEARCH, SearchConfig
from seq2rnn.errors import UserError
from seq2rnn.export.modules import TranslationService
from seq2rnn.export.saved_model import export
from seq2rnn.hardware.device import Device
from seq2rnn.inference.results import Guesses, Score, Translation, join
from seq2rnn.metrics.bleu import Evaluation, Scorer
from seq2rnn.models.padded_batch import Sentences
from seq2rnn.storage.model_folder import Blueprint
from seq2rnn.text.cleaning import BROKEN, Pair, clean
from seq2rnn.text.sentences import count_sentences, split_paragraph
from seq2rnn.text.spans import Literals, restore
from seq2rnn.text.tokenizer import Tokenizer

LONGEST_SENTENCE = 100
"""In pieces. A sentence is cut only if it is longer than this, and than any seen in training."""
MOST_PIECES_TO_SCORE = 5000
"""A scored line cannot be split, and attention's memory grows with the square of its length."""


class _Sentence(NamedTuple):
    text: str
    ids: list[int]
    literals: list[str]
    """What the slots among the ids stand for."""


class Translator:
    """Made by `seq2rnn.load`. The `options` of its methods are the fields of `SearchConfig`."""

    def __init__(self, engine: Engine, device: Device) -> None:
        self.engine, self.device = engine, device
        self.blueprint, self.model = Blueprint(engine.settings, engine.tokenizers), engine.model
        self._runner = Runner(engine, device)
        self._source, self._target = engine.tokenizers
        self._literals = Literals(engine.settings.literals)
        self.source_language = engine.settings.source_language
        self.target_language = engine.settings.target_language

    def translate(self, texts: Iterable[str], beam: int = SEARCH.beam, **options: Any) -> list[str]:
        """The best translation of each text. A blank gives a blank."""
        return [results[0].text for results in self.search(texts, beam=beam, **options)]

    def search(
        self, texts: Iterable[str], *, attention: bool = False, start: int = 0, **options: Any
    ) -> list[list[Translation]]:
        """`n_best` translations of each text, best first, with their scores and pieces.

        Args:
            attention: whether to add each translation's alignment, at the cost of a second pass.
            start: the first text's number in a longer stream. A sample follows from that number.
        """
        search = SearchConfig.of(**options)
        lines = [self._sentences(clean(text)) for text in listed(texts, "texts")]
        sentences = [sentence for line in lines for sentence in line]
        if search.sample:
            keys = [(start + n, m) for n, line in enumerate(lines) for m in range(len(line))]
            found = self._sample(sentences, keys, search)
        else:
            found = self._runner.beam_search([sentence.ids for sentence in sentences], search)

        described = self._describe(sentences, found, attention)
        results = []
        for line in lines:
            choices = [list(islice(described, search.n_best)) for _ in line]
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
        sources, targets = listed(sources, "sources"), listed(targets, "targets")
        if len(sources) != len(targets):
            raise UserError(f"There are {len(sources)} sources but {len(targets)} targets.")
        cleaned = map(Pair, map(clean, sources), map(clean, targets))
        pairs = list(map(self._literals.hide_shared, cleaned))
        source_ids = [self._source.encode(pair.source) for pair in pairs]
        target_ids = [self._target.encode(pair.target) for pair in pairs]
        _check_lengths("Source", source_ids, start)
        _check_lengths("Target", target_ids, start)
        totals = self._runner.log_probabilities(source_ids, target_ids)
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
        sets = [listed(lines, "references") for lines in sets]
        return scorer.evaluate(self.translate(sources, **options), sets)

    def export(self, folder: str | Path, *, ids: bool = False, **options: Any) -> None:
        """Writes a SavedModel from text to text, or with `ids` one that needs only core ops."""
        export(TranslationService(self.engine, SearchConfig.of(**options)), folder, ids=ids)

    def assess(self, pairs: Sequence[Pair]) -> tuple[list[str], Evaluation]:
        """The output for each of a split's pairs, and the score of them all."""
        sources, references = zip(*pairs, strict=True)
        translations = self.translate(sources)
        return translations, Scorer(self.target_language).evaluate(translations, [references])

    def guess_forced(self, pairs: Sequence[Pair]) -> list[Guesses]:
        """Each target's pieces, beside what the model would write after the true ones before."""
        hidden = list(map(self._literals.hide_shared, pairs))
        source, target = (
            Sentences.of([tokenizer.encode(pair[side]) for pair in hidden], tokenizer.end_id)
            for side, tokenizer in enumerate(self.engine.tokenizers)
        )
        model: Any = self.model  # An ensemble has no readout of its own.
        with self.device.scope():
            guessed = model.likeliest(model.teach(source, target.ids)[0]).numpy()
        results = []
        for row, pair in enumerate(pairs):
            literals, length = self._literals.hide(pair.source)[1], int(target.length[row])
            sides = (np.asarray(ids[row])[:length].tolist() for ids in (target.ids, guessed))
            results.append(Guesses(*(_pieces(self._target, ids, literals) for ids in sides)))
        return results

    def _sentences(self, text: str) -> list[_Sentence]:
        """A line whole if it is like those in training. The model would drop parts of others."""
        settings, whole = self.engine.settings, self._read(text)
        size, most = len(whole.ids), max(settings.longest_source, LONGEST_SENTENCE)
        if (
            size <= settings.longest_source
            and 0 < count_sentences(text) <= settings.usual_sentences
        ):
            return [whole]
        parts = split_paragraph(
            text, lambda part: size <= most or len(self._read(part).ids) <= most
        )
        return list(map(self._read, parts))

    def _read(self, text: str) -> _Sentence:
        hidden, literals = self._literals.hide(text)
        return _Sentence(text, self._source.encode(hidden), literals)

    def _sample(
        self, sentences: list[_Sentence], keys: list[tuple[int, int]], search: SearchConfig
    ) -> list[list[Found]]:
        sources = [sentence.ids for sentence in sentences]
        rounds = [
            self._runner.sample(sources, [(*key, draw) for key in keys], search)
            for draw in range(search.n_best)
        ]
        return [
            sorted(draws, key=lambda found: -found.score) for draws in zip(*rounds, strict=True)
        ]

    def _describe(
        self, sentences: list[_Sentence], found: list[list[Found]], attention: bool
    ) -> Iterator[Translation]:
        """Every sentence's results, one after another."""
        pairs = [
            (s, result) for s, results in zip(sentences, found, strict=True) for result in results
        ]
        targets = [result.ids for _, result in pairs]
        alignments: list[Any] = [None] * len(pairs)
        if attention and self.engine.settings.model.attention != "none":
            alignments = self._runner.attention([sentence.ids for sentence, _ in pairs], targets)
        for (sentence, result), text, alignment in zip(
            pairs, self._target.decode(targets), alignments, strict=True
        ):
            yield Translation(
                # Byte pieces can spell half a character, or only spaces. Text never gives a blank.
                text=clean(restore(text.replace(BROKEN, ""), sentence.literals)) or sentence.text,
                score=result.score,
                pieces=_pieces(self._target, [*result.ids, self._target.end_id], sentence.literals),
                source_pieces=_pieces(
                    self._source, [*sentence.ids, self._source.end_id], sentence.literals
                ),
                attention=alignment,
            )


def _pieces(tokenizer: Tokenizer, ids: list[int], literals: list[str]) -> list[str]:
    """With each literal as a piece in place of its slot."""
    names = dict(zip(tokenizer.slot_ids, literals, strict=False))
    return [names.get(id_, piece) for id_, piece in zip(ids, tokenizer.pieces(ids), strict=True)]


def _check_lengths(side: str, sentences: list[list[int]], start: int) -> None:
    for number, ids in enumerate(sentences, start + 1):
        if len(ids) > MOST_PIECES_TO_SCORE:
            raise UserError(
                f"{side} {number} has {len(ids):,} pieces, but the limit for scoring is "
                f"{MOST_PIECES_TO_SCORE:,}. Put each sentence on a line of its own."
            )

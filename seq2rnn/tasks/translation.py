"""Translation: from a sentence to a sentence in another language."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from seq2rnn.config.draft import Draft
from seq2rnn.config.mistakes import missing
from seq2rnn.config.resolved import Hyperparameters, ResolvedConfig
from seq2rnn.config.schema import Config, DataConfig, ForcingSchedule
from seq2rnn.corpus.directions import split_by_languages
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.pair_file import spread
from seq2rnn.evaluation.bleu import Scorer
from seq2rnn.files.corpora.parts import read_pairs
from seq2rnn.inference.translator import MAX_PIECES_TO_SCORE, Translator
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.tasks.back_translation import back_translate
from seq2rnn.tasks.base import Task
from seq2rnn.tasks.translation_examples import make_examples, profile_directions, select_directions
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.training.objective import Augmentation, Loss, Validation

if TYPE_CHECKING:
    from seq2rnn.export.modules import ExportModule
    from seq2rnn.hardware.device import Device
    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.base import Model

BLEU_NOISE = 1
"""At the full learning rate, greedy BLEU on dev swings by about this much."""
MAX_DEV_OF_LARGE_CORPUS = 1000


class TranslationTask(Task):
    corpus_kind = CorpusKind("translate", "pairs", ("source", "target"), read_pairs, parallel=True)
    model_name = "translation model"
    command = "translate"
    metric = "BLEU"
    output_file = "translation.txt"
    tokens_per_minute = 150_000

    def check_config(self, config: Config, draft: Draft) -> None:
        for key in ("source_language", "target_language"):
            if key not in config.data.model_fields_set:
                raise missing(draft, ("data", key), "the code of a language, such as `en`")

    def check_environment(self, config: Config) -> None:
        for data in split_by_languages(config.data):
            Scorer(data.target_language)  # This fails if BLEU's tokenizer is missing.
            if data.has_both_directions:
                Scorer(data.source_language)

    def default_output(self, data: DataConfig) -> str:
        return f"runs/{data.source_language}-{data.target_language}"

    def profile_text(
        self,
        corpora: list[Corpus],
        tokenizers: Tokenizers,
        data: DataConfig,
        parent: ModelMetadata | None,
    ) -> list[TextProfile]:
        return profile_directions(corpora, tokenizers, data, parent)

    def make_examples(
        self, corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile]
    ) -> Examples:
        return make_examples(corpora, tokenizers, profiles)

    def make_sections(
        self,
        corpora: list[Corpus],
        tokenizers: Tokenizers,
        profiles: list[TextProfile],
        selected_share: float = 1,
    ) -> Sections:
        def encode(section: list[Corpus]) -> Examples:
            selected = select_directions(section, tokenizers, profiles, selected_share)
            return self.make_examples(selected, tokenizers, profiles)

        return Sections(corpora, encode)

    def make_augmentation(
        self, predictor: Any, corpora: list[Corpus], config: ResolvedConfig
    ) -> Augmentation | None:
        with_text = [corpus for corpus in corpora if corpus.monolingual]
        return partial(back_translate, predictor, with_text, config) if with_text else None

    def make_model(self, spec: ModelSpec, bptt_window: int | None = None) -> Model:
        from seq2rnn.models import TranslationModel
        from seq2rnn.models.base import Vocabularies

        source, target = spec.tokenizers
        vocabularies = Vocabularies(
            source.size,
            target.size,
            source.end_id,
            target.end_id,
            target.unknown_id,
            spec.tokenizers.joint,
            spec.metadata.shortlist,
        )
        return TranslationModel(spec.metadata.model, vocabularies, bptt_window)

    def loss(
        self,
        model: Any,
        training: Hyperparameters,
        batch: Any,
        dropout: Dropout,
        spent: Any,
        sample: Any = None,
    ) -> Loss:
        (source, target), ratio, inputs = batch, training.teacher_forcing, None
        if ratio != 1:
            if isinstance(ratio, ForcingSchedule):
                ratio = ratio.start + (ratio.end - ratio.start) * spent
            forced = dropout.bernoulli(target.shape, ratio)
            inputs = model.scheduled_sampling(source, target, forced)
        smoothing = training.label_smoothing
        scored = model.score(
            source,
            target,
            decoder_inputs=inputs,
            dropout=dropout,
            smoothing=smoothing,
            sample=sample,
        )
        return Loss(scored.loss, target.length)

    def validate(self, predictor: Any, corpora: list[Corpus]) -> Validation:
        """With several directions, their mean counts, and each one's own figures are recorded."""
        results = {
            str(corpus.direction): _validate(predictor.direction(*corpus.direction), _dev(corpus))
            for corpus in corpora
        }
        loss, score = np.mean([(x.loss, x.score) for x in results.values()], 0).tolist()
        parts = {name: (x.loss, x.score) for name, x in results.items()}
        return Validation(loss, self.metric, score, parts if len(corpora) > 1 else {}, BLEU_NOISE)

    def make_predictor(self, spec: ModelSpec, model: Any, device: Device) -> Translator:
        from seq2rnn.decoding.engines.tensorflow import make_searcher

        return Translator(spec, make_searcher(spec, model, device), self.export)

    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule:
        from seq2rnn.export.translation import TranslationModule

        return TranslationModule(spec, model, **options)


def _dev(corpus: Corpus) -> Sequence[Pair]:
    """A model that is far from overfitting gains more from the time than from a surer score."""
    return spread(corpus.dev, MAX_DEV_OF_LARGE_CORPUS) if corpus.cache.folder else corpus.dev


def _validate(translator: Translator, dev: Sequence[Pair]) -> Validation:
    """The loss for each piece, without smoothing, and the BLEU of greedy search."""
    sources, targets = zip(*dev, strict=True)
    # Only the start of a very long line counts towards the loss. BLEU sees all of it.
    most = MAX_PIECES_TO_SCORE // 5  # A character is at most four byte pieces.
    scores = translator.score([s[:most] for s in sources], [t[:most] for t in targets])
    loss = -sum(s.log_probability for s in scores) / sum(s.tokens for s in scores)
    if not np.isfinite(loss):
        return Validation(loss, "BLEU", 0)
    translations = translator.translate(sources, beam=1)
    return Validation(
        loss, "BLEU", Scorer(translator.target_language).bleu(translations, [targets])
    )

"""Translation: from a sentence to a sentence in another language."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from seq2rnn.config.draft import Draft
from seq2rnn.config.mistakes import missing
from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.config.schema import Config, DataConfig, ForcingSchedule
from seq2rnn.corpus.examples import Examples, encode_pairs
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.profiling import copied_kinds, describe_sources, merge_sources
from seq2rnn.corpus.synthetic_pairs import make_synthetic_pairs
from seq2rnn.formats.parts import read_pairs
from seq2rnn.inference.translator import MAX_PIECES_TO_SCORE, Translator
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.tasks.base import Task
from seq2rnn.text.lexicon import lexicon_of
from seq2rnn.text.pairs import encode_pair, prepare_pair
from seq2rnn.text.patterns import SLOTS
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.training.objective import Loss, Validation

if TYPE_CHECKING:
    from seq2rnn.export.modules import ExportModule
    from seq2rnn.hardware.device import Device
    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.base import Model

UNPROTECTED_EVERY = 4
"""One pair in this many keeps its numbers and names as text, for exports, which protect less."""


class Translation(Task):
    corpus_kind = CorpusKind("translate", "pairs", ("source", "target"), read_pairs, parallel=True)
    model_name = "translation model"
    command = "translate"
    output_file = "translation.txt"
    tokens_per_minute = 150_000

    def check_config(self, config: Config, draft: Draft) -> None:
        for key in ("source_language", "target_language"):
            if key not in config.data.model_fields_set:
                raise missing(draft, ("data", key), "the code of a language, such as `en`")

    def check_environment(self, config: Config) -> None:
        Scorer(config.data.target_language)  # This fails if BLEU's tokenizer is missing.

    def default_output(self, data: DataConfig) -> str:
        return f"runs/{data.source_language}-{data.target_language}"

    def profile_text(
        self, corpus: Corpus, tokenizers: Tokenizers, data: DataConfig, parent: TextProfile | None
    ) -> TextProfile:
        has_slots = data.copy_literals and all(side.round_trips(SLOTS) for side in tokenizers)

        def learn() -> dict[str, Any]:
            kinds = copied_kinds(corpus.train) if has_slots else []
            sources = describe_sources(corpus.train, kinds, tokenizers.source, data.source_language)
            return TextProfile(literals=kinds, source_text=sources).model_dump()

        key = ("profile", tokenizers.source.proto, has_slots)
        profile = TextProfile.model_validate(corpus.cache.cached_value(key, learn))
        if parent and profile.source_text:
            inherited = lexicon_of(parent, tokenizers).describe()
            merged = merge_sources(profile.source_text, inherited)
            profile = profile.model_copy(update={"source_text": merged})
        return profile

    def make_examples(
        self, corpus: Corpus, tokenizers: Tokenizers, profile: TextProfile
    ) -> Examples:
        prepare = partial(prepare_pair, Pipeline(profile, tokenizers))

        def pairs() -> Iterator[Pair]:
            for number, pair in enumerate(corpus.train):
                yield prepare(pair, only_code=number % UNPROTECTED_EVERY == 0)
            if profile.literals:
                yield from make_synthetic_pairs(corpus.train, prepare)

        key = [side.proto for side in tokenizers], profile.literals, profile.source_text
        encode, end_ids = partial(encode_pair, tokenizers), [side.end_id for side in tokenizers]
        sources, targets = encode_pairs(corpus, pairs(), encode, end_ids, key)
        synthetic = len(sources.lengths) - len(corpus.train)
        return Examples(sources, targets, np.pad(corpus.weights, (0, synthetic), "mean"))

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
        self, model: Any, training: Hyperparameters, batch: Any, dropout: Dropout, spent: Any
    ) -> Loss:
        (source, target), ratio, inputs = batch, training.teacher_forcing, None
        if ratio != 1:
            if isinstance(ratio, ForcingSchedule):
                ratio = ratio.start + (ratio.end - ratio.start) * spent
            forced = dropout.bernoulli(target.shape, ratio)
            inputs = model.scheduled_sampling(source, target, forced)
        smoothing = training.label_smoothing
        scored = model.score(
            source, target, decoder_inputs=inputs, dropout=dropout, smoothing=smoothing
        )
        return Loss(scored.loss, target.length)

    def validate(self, predictor: Any, dev: Sequence[Pair]) -> Validation:
        """The loss for each piece, without smoothing, and the BLEU of greedy search."""
        sources, targets = zip(*dev, strict=True)
        # Only the start of a very long line counts towards the loss. BLEU sees all of it.
        most = MAX_PIECES_TO_SCORE // 5  # A character is at most four byte pieces.
        scores = predictor.score([s[:most] for s in sources], [t[:most] for t in targets])
        loss = -sum(s.log_probability for s in scores) / sum(s.tokens for s in scores)
        if not np.isfinite(loss):
            return Validation(loss, "BLEU", 0)
        translations = predictor.translate(sources, beam=1)
        return Validation(
            loss, "BLEU", Scorer(predictor.target_language).bleu(translations, [targets])
        )

    def make_predictor(self, spec: ModelSpec, model: Any, device: Device) -> Translator:
        from seq2rnn.backends.tensorflow.translation import TensorFlowTranslation

        return Translator(spec, TensorFlowTranslation(spec, model, device), self.export)

    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule:
        from seq2rnn.export.modules import TranslationModule

        return TranslationModule(spec, model, **options)

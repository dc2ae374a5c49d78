"""Classifying and tagging: one label for a whole text, or one for each of its words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.examples.encoding import Examples, encode_pairs
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.reading.labels import count_labels, label_set
from seq2rnn.files.corpora.parts import read_labelled, read_tagged
from seq2rnn.inference.labellers import Classifier, Labeller, Tagger
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.tasks.base import DECODER_SETTINGS, PAIR_SETTINGS, Task
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizer, Tokenizers
from seq2rnn.training.objective import Loss, Validation

if TYPE_CHECKING:
    from seq2rnn.export.modules import ExportModule
    from seq2rnn.hardware.device import Device
    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.base import Model


class LabellingTask(Task):
    labeller: type[Labeller]
    command = "predict"
    metric = "accuracy"
    unused_settings = PAIR_SETTINGS + DECODER_SETTINGS

    def span_starts(self, tokenizer: Tokenizer) -> list[int]:
        """The pieces at which a new span starts. With none, the whole text is one span."""
        return []

    def profile_text(
        self,
        corpora: list[Corpus],
        tokenizers: Tokenizers,
        data: DataConfig,
        parent: ModelMetadata | None,
    ) -> list[TextProfile]:
        [corpus] = corpora
        found = corpus.cache.cached_value(
            ("labels",), lambda: sorted(count_labels(corpus.train, self.labeller.split))
        )
        return [TextProfile(labels=label_set(found, parent.labels if parent else None))]

    def make_examples(
        self, corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile]
    ) -> Examples:
        [corpus], [profile] = corpora, profiles
        tokenizer, numbers = tokenizers.source, _numbered(profile.labels)

        def encode(pair: Pair) -> tuple[list[int], list[int]]:
            labels = [numbers[label] for label in self.labeller.split(pair.target)]
            return self.labeller.encode(tokenizer, pair.source), labels

        key = tokenizer.proto, profile.labels
        texts, labels = encode_pairs(corpora, map(encode, corpus.train), [tokenizer.end_id, 0], key)
        return Examples(texts, labels, corpus.weights, target_is_labels=True)

    def make_model(self, spec: ModelSpec, bptt_window: int | None = None) -> Model:
        from seq2rnn.models import LabellingModel
        from seq2rnn.models.base import Vocabularies

        tokenizer, labels = spec.tokenizers.source, spec.metadata.labels
        vocabularies = Vocabularies(
            tokenizer.size, len(labels), tokenizer.end_id, span_starts=self.span_starts(tokenizer)
        )
        return LabellingModel(spec.metadata.model, vocabularies, bptt_window)

    def loss(
        self,
        model: Any,
        training: Hyperparameters,
        batch: Any,
        dropout: Dropout,
        spent: Any,
        sample: Any = None,
    ) -> Loss:
        text, labels = batch
        return Loss(model.score(text, labels, dropout, training.label_smoothing), labels.length - 1)

    def validate(self, predictor: Labeller, corpora: list[Corpus]) -> Validation:
        """The loss of the labels that the model knows, without smoothing, and the accuracy."""
        [corpus] = corpora
        results = predictor.log_probabilities(pair.source for pair in corpus.dev)
        numbers = _numbered(predictor.labels)
        losses = [
            -float(span[numbers[label]])
            for pair, spans in zip(corpus.dev, results, strict=True)
            for label, span in zip(predictor.split(pair.target), spans, strict=False)
            if label in numbers
        ]
        accuracy = predictor.accuracy(corpus.dev, results).accuracy
        return Validation(sum(losses) / max(len(losses), 1), self.metric, accuracy)

    def make_predictor(self, spec: ModelSpec, model: Any, device: Device) -> Labeller:
        from seq2rnn.decoding.labelling import TensorFlowLabelling

        return self.labeller(spec, TensorFlowLabelling(model, device), self.export)


class ClassificationTask(LabellingTask):
    corpus_kind = CorpusKind(
        "classify", "texts", ("text", "label"), read_labelled, split_labels=Classifier.split
    )
    model_name = "classifier"
    labeller = Classifier

    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule:
        from seq2rnn.export.modules import ClassifierModule

        return ClassifierModule(spec, model, **options)


class TaggingTask(LabellingTask):
    corpus_kind = CorpusKind(
        "tag", "sentences", ("words", "tags"), read_tagged, split_labels=Tagger.split
    )
    model_name = "tagger"
    labeller = Tagger

    def span_starts(self, tokenizer: Tokenizer) -> list[int]:
        return np.flatnonzero(tokenizer.word_starts).tolist()

    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule:
        from seq2rnn.export.modules import TaggerModule

        return TaggerModule(spec, model, **options)


def _numbered(labels: Sequence[str]) -> dict[str, int]:
    return {label: number for number, label in enumerate(labels)}

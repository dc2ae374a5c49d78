"""Language modelling: from a running text to its next piece."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from seq2rnn.config.resolved import Hyperparameters
from seq2rnn.corpus.examples.encoding import Examples, encode_pairs
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus
from seq2rnn.files.corpora.parts import read_running_text
from seq2rnn.inference.generator import Generator
from seq2rnn.storage.checkpoints import RunSpec
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.tasks.base import ENCODER_SETTINGS, PAIR_SETTINGS, Task
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.segment import Pair
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.training.objective import Batches, Loss, Validation

if TYPE_CHECKING:
    from seq2rnn.export.modules import ExportModule
    from seq2rnn.hardware.device import Device
    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.base import Model


class LanguageModellingTask(Task):
    corpus_kind = CorpusKind(
        "language_model", "lines", ("text",), read_running_text, running_text=True
    )
    model_name = "language model"
    command = "generate"
    unused_settings = (*PAIR_SETTINGS, *ENCODER_SETTINGS, "data.max_characters")
    training_defaults = MappingProxyType({"bptt_window": 64, "label_smoothing": 0.0})

    def make_examples(
        self, corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile]
    ) -> Examples:
        [corpus], tokenizer = corpora, tokenizers.source

        def encode(line: Pair) -> list[list[int]]:
            return [tokenizer.encode(line.source)]

        end_ids = [tokenizer.line_end_id]
        [text] = encode_pairs(corpora, map(encode, corpus.train), end_ids, key=tokenizer.proto)
        return Examples(text, text, corpus.weights)

    def make_model(self, spec: ModelSpec, bptt_window: int | None = None) -> Model:
        """A batch is one window, so the model itself has no gradient to cut."""
        from seq2rnn.models import LanguageModel
        from seq2rnn.models.base import Vocabularies

        tokenizer = spec.tokenizers.target
        vocabularies = Vocabularies(
            tokenizer.size,
            tokenizer.size,
            target_end_id=tokenizer.line_end_id,
            unknown_id=tokenizer.unknown_id,
            shortlist=spec.metadata.shortlist,
        )
        return LanguageModel(spec.metadata.model, vocabularies)

    def make_batches(self, model: Any, sections: Sections, spec: RunSpec) -> Batches:
        from seq2rnn.training.window_batches import WindowBatches

        text = sections.examples(0).target
        return WindowBatches(text, spec.config.training, model.decoder.state_width)

    def loss(
        self,
        model: Any,
        training: Hyperparameters,
        batch: Any,
        dropout: Dropout,
        spent: Any,
        sample: Any = None,
    ) -> Loss:
        import tensorflow as tf

        from seq2rnn.training.window_batches import reset_some

        states, ids = batch
        states = reset_some(states, dropout)
        losses, states = model.score(ids, states, dropout, training.label_smoothing, sample)
        return Loss(losses, tf.size(losses), carry=states)

    def validate(self, predictor: Generator, corpora: list[Corpus]) -> Validation:
        [corpus] = corpora
        return Validation(predictor.evaluate_split(corpus.dev)[1].loss)

    def make_predictor(self, spec: ModelSpec, model: Any, device: Device) -> Generator:
        from seq2rnn.decoding.generating import TensorFlowLanguage

        backend = TensorFlowLanguage(model, spec.tokenizers.target, device)
        return Generator(spec, backend, self.export)

    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule:
        from seq2rnn.export.modules import GeneratorModule

        return GeneratorModule(spec, model, **options)

"""What every task provides.

Reading and checking data must not wait for TensorFlow. So a task imports the parts that need it
inside the methods that use them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from seq2rnn.config.draft import Draft
from seq2rnn.config.resolved import Hyperparameters, ResolvedConfig
from seq2rnn.config.schema import Config, DataConfig
from seq2rnn.corpus.examples.encoding import Examples
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.inference.predictor import Predictor
from seq2rnn.storage.checkpoints import RunSpec
from seq2rnn.storage.metadata import ModelMetadata
from seq2rnn.storage.model_folder import ModelSpec
from seq2rnn.text.profile import TextProfile
from seq2rnn.text.tokenizer import Tokenizers
from seq2rnn.training.objective import Augmentation, Batches, Loss, Validation

if TYPE_CHECKING:
    from seq2rnn.export.modules import ExportModule
    from seq2rnn.hardware.device import Device
    from seq2rnn.layers.dropout import Dropout
    from seq2rnn.models.base import Model

# These are the settings that only some kinds of model use.
PAIR_SETTINGS = (
    "data.max_length_ratio",
    "data.copy_literals",
    "data.keep",
    "training.selected_share",
    "training.teacher_forcing",
    "data.dictionary",
    "data.monolingual",
    "data.both_directions",
    "tokenizer.joint",
    "tokenizer.target_path",
    "search.length_penalty",
    "search.consensus",
    "model.attention",
    "model.attention_size",
    "model.lexical_shortcut",
)
DECODER_SETTINGS = ("model.decoder_layers", "model.shortlist", "model.tie_embeddings")
ENCODER_SETTINGS = ("model.encoder_layers", "model.bidirectional", "model.initial_state")


class Task(ABC):
    corpus_kind: CorpusKind
    model_name: str
    """What its model is called in messages."""
    command: str
    """The command that uses its model."""
    metric: str | None = None
    """The score that a validation gives beside its loss."""
    output_file = "prediction.txt"
    """Where a run keeps the model's output for the test split."""
    unused_settings: tuple[str, ...] = ()
    training_defaults: Mapping[str, Any] = MappingProxyType({})
    """Where its defaults for `training` differ from the schema's."""
    tokens_per_minute = 450_000
    """About how fast one core trains it. This turns a budget of minutes into steps."""

    @property
    def name(self) -> str:
        return self.corpus_kind.task

    def check_config(self, config: Config, draft: Draft) -> None:  # noqa: B027
        """Refuses a config that fits the schema but not this task."""

    def check_environment(self, config: Config) -> None:  # noqa: B027
        """Refuses to start a run that would fail later for lack of a library."""

    def default_output(self, data: DataConfig) -> str:
        return f"runs/{self.name}"

    def profile_text(
        self,
        corpora: list[Corpus],
        tokenizers: Tokenizers,
        data: DataConfig,
        parent: ModelMetadata | None,
    ) -> list[TextProfile]:
        """Settles what encoding needs to know. `parent` is the model that is being fine-tuned."""
        return [TextProfile()]

    @abstractmethod
    def make_examples(
        self, corpora: list[Corpus], tokenizers: Tokenizers, profiles: list[TextProfile]
    ) -> Examples: ...

    def make_sections(
        self,
        corpora: list[Corpus],
        tokenizers: Tokenizers,
        profiles: list[TextProfile],
        selected_share: float = 1,
    ) -> Sections:
        """Only translation can judge its examples, and select a share of them."""
        return Sections(corpora, lambda section: self.make_examples(section, tokenizers, profiles))

    @abstractmethod
    def make_model(self, spec: ModelSpec, bptt_window: int | None = None) -> Model: ...

    def make_batches(self, model: Any, sections: Sections, spec: RunSpec) -> Batches:
        from seq2rnn.training.padded_batches import PaddedBatches

        return PaddedBatches(sections, spec.config.training, spec.config.seed)

    def make_augmentation(
        self, predictor: Any, corpora: list[Corpus], config: ResolvedConfig
    ) -> Augmentation | None:
        return None

    @abstractmethod
    def loss(
        self,
        model: Any,
        training: Hyperparameters,
        batch: Any,
        dropout: Dropout,
        spent: Any,
        sample: Any = None,
    ) -> Loss:
        """`spent` is the fraction of the budget used so far.

        `sample` is the step's sample of the vocabulary, if the model has a decoder and takes one.
        """

    @abstractmethod
    def validate(self, predictor: Any, corpora: list[Corpus]) -> Validation: ...

    @abstractmethod
    def make_predictor(self, spec: ModelSpec, model: Any, device: Device) -> Predictor: ...

    @abstractmethod
    def make_export_module(self, spec: ModelSpec, model: Any, **options: Any) -> ExportModule: ...

    def export(
        self, spec: ModelSpec, model: Any, folder: str | Path, *, ids: bool, **options: Any
    ) -> None:
        from seq2rnn.export.saved_model import write_saved_model

        onnx, int8 = options.pop("onnx", False), options.pop("int8", False)
        if onnx or int8:
            raise UserError(f"ONNX Runtime runs only translation models, not a {self.model_name}.")
        write_saved_model(self.make_export_module(spec, model, **options), folder, ids=ids)

"""What a backend offers. Ids come and go without their end of sentence."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from seq2rnn.config.options import GenerationOptions, SearchOptions
from seq2rnn.corpus.encoded import Encoded

Ids = Sequence[int]


class Hypothesis(NamedTuple):
    ids: list[int]
    score: float
    """The log-probability over the length to the power of the length penalty."""


class Backend(Protocol):
    weights_may_change: bool
    """If it is set, nothing that was computed from the weights in an earlier call is trusted."""

    @property
    def model(self) -> Any:
        """The `keras.Model` whose results the backend computes."""


class TranslationBackend(Backend, Protocol):
    def beam_search(self, sources: Sequence[Ids], options: SearchOptions) -> list[list[Hypothesis]]:
        """Exactly `n_best` results for each source, best first."""

    def sample(
        self, sources: Sequence[Ids], keys: Sequence[Ids], options: SearchOptions
    ) -> list[Hypothesis]:
        """One result for each source, which depends only on its key and the seed."""

    def log_probabilities(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        """Each target's teacher-forced log-probability, its end included."""

    def attention(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """For each pair, [target pieces + 1, source pieces + 1]. The ends come last."""


class LabellingBackend(Backend, Protocol):
    def log_probabilities(self, texts: Sequence[Ids]) -> list[np.ndarray]:
        """For each text, [spans, labels]. Rows beyond the text's own spans mean nothing."""


class LanguageBackend(Backend, Protocol):
    def sample(self, prompt: Ids, options: GenerationOptions) -> list[int]:
        """The pieces that follow the prompt."""

    def total_loss(self, text: Encoded) -> float:
        """The loss of all the text's pieces, in nats."""

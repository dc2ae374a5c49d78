"""Asks a model of several directions for one target language (Johnson et al. 2017)."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from seq2rnn.backends.base import Hypothesis, Ids, TranslationBackend
from seq2rnn.config.options import SearchOptions


class TaggedTranslation:
    """Adds the language's tag to the end of each source. No caller sees it."""

    def __init__(self, backend: TranslationBackend, tag: int) -> None:
        self.backend, self.tag = backend, tag

    @property
    def model(self) -> Any:
        return self.backend.model

    @property
    def weights_may_change(self) -> bool:
        return self.backend.weights_may_change

    @weights_may_change.setter
    def weights_may_change(self, value: bool) -> None:
        self.backend.weights_may_change = value

    def beam_search(self, sources: Sequence[Ids], options: SearchOptions) -> list[list[Hypothesis]]:
        return self.backend.beam_search(self._tagged(sources), options)

    def sample(
        self, sources: Sequence[Ids], keys: Sequence[Ids], options: SearchOptions
    ) -> list[Hypothesis]:
        return self.backend.sample(self._tagged(sources), keys, options)

    def log_probabilities(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[float]:
        return self.backend.log_probabilities(self._tagged(sources), targets)

    def attention(self, sources: Sequence[Ids], targets: Sequence[Ids]) -> list[np.ndarray]:
        """The attention to the tag is counted as attention to the end of sentence."""
        found = self.backend.attention(self._tagged(sources), targets)
        return [np.hstack([x[:, :-2], x[:, -2:].sum(1, keepdims=True)]) for x in found]

    def _tagged(self, sources: Sequence[Ids]) -> list[list[int]]:
        return [[*ids, self.tag] for ids in sources]

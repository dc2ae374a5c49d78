"""What an engine offers, and what it is opened with."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.threads import ThreadPool, thread_count
from seq2rnn.shortlist import Shortlist
from seq2rnn.storage.arrays import Arrays
from seq2rnn.storage.model_folder import ModelSpec

State = list[np.ndarray]
"""Arrays with a row for each unfinished hypothesis."""
Shortlists = Sequence[np.ndarray | None]
"""For each sentence, None or the only pieces that its translation is likely to need."""


class Stepped(NamedTuple):
    log_probabilities: np.ndarray  # [rows, the shortlist's columns], which the search may change
    attention: np.ndarray  # [rows, source time], zero at padding
    state: State
    readout: Callable[[], np.ndarray]
    """Gives [rows, any width]. It must be called before the log-probabilities are changed."""


class Engine(Protocol):
    """Computes what one Keras model does. Several threads may call it at once."""

    shortlist: Shortlist

    def encode(
        self, ids: np.ndarray, length: np.ndarray, shortlists: Shortlists = ()
    ) -> tuple[Any, State]:
        """The encoded sources [batch, time], in any form, and the decoder's first state.

        An engine may save time by giving the pieces outside a shortlist next to no probability.
        """

    def step(
        self, encoded: Any, sentence: np.ndarray, previous: np.ndarray, state: State
    ) -> Stepped:
        """Predicts from each row's place in the batch, its previous piece and its state."""

    def follow(self, model: Any) -> None:
        """Takes up the weights that the Keras model has now."""


class StoredModel(NamedTuple):
    folder: Path
    spec: ModelSpec
    weights: Arrays


class EngineRequest(NamedTuple):
    spec: ModelSpec
    members: Sequence[StoredModel]
    """One model, or those of an ensemble."""
    load_model: Callable[[], Any]
    """Gives the Keras model, at the cost of importing TensorFlow."""
    hardware: Hardware
    int8: bool
    is_named: bool
    """Whether the user has asked for this engine, so that no other will be tried."""
    open_next: Callable[[], Any] | None = None
    """Opens the searcher that would have been taken without this engine."""

    def cpu_threads(self, engine: str) -> ThreadPool:
        """The threads of an engine that cannot use a GPU."""
        device = self.hardware.device_name or "cpu"
        if device.lower() not in ("cpu", "auto"):
            raise UserError(f"{engine} runs on the CPU alone, but `device` is {device}.")
        return ThreadPool(thread_count(self.hardware.threads))


def changed_weights(model: Any, known: Arrays) -> Arrays | None:
    """A Keras model's weights, unless they are the known ones."""
    weights = model.get_named_weights()
    return weights if any((x != known[name]).any() for name, x in weights.items()) else None


def members_of(model: Any) -> Sequence[Any]:
    """The Keras models of an ensemble, or the one model."""
    return getattr(model, "members", [model])

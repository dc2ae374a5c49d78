"""What the models share: they are built from an architecture and their vocabularies."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import keras

from seq2rnn.config.resolved import Architecture
from seq2rnn.models.keras_model import KerasModel


@dataclass(frozen=True)
class Vocabularies:
    """All that a model knows of its tokenizers."""

    source_size: int
    target_size: int
    """The number of pieces, or of labels, that the model chooses from."""
    source_end_id: int = 1
    target_end_id: int = 1
    unknown_id: int = 0
    joint: bool = True
    """Whether an id means the same piece on both sides."""
    shortlist: list[int] = field(default_factory=list)
    """The pieces that the model can write. If it is empty, the model can write them all."""
    span_starts: list[int] = field(default_factory=list)
    """For a labelling model, the pieces at which a new span starts."""


class Model(KerasModel):
    """A model has its weights as soon as it is made.

    Args:
        bptt_window: the number of steps after which a state's gradient is cut.
    """

    def __init__(
        self,
        architecture: Architecture,
        vocabularies: Vocabularies,
        bptt_window: int | None = None,
        **kwargs: Any,
    ) -> None:
        with _float32_policy():
            super().__init__(**kwargs)
            self.architecture, self.vocabularies = architecture, vocabularies
            self.bptt_window = bptt_window
            self.make_layers()
        self.built = True

    def make_layers(self) -> None:
        raise NotImplementedError

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "architecture": self.architecture.model_dump(),
            "vocabularies": asdict(self.vocabularies),
            "bptt_window": self.bptt_window,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        architecture = Architecture.model_validate(config["architecture"])
        vocabularies = Vocabularies(**config["vocabularies"])
        return cls(architecture, vocabularies, config["bptt_window"], name=config["name"])


@contextmanager
def _float32_policy() -> Iterator[None]:
    """New layers would otherwise take the host program's global policy."""
    policy = keras.config.dtype_policy()
    keras.config.set_dtype_policy("float32")
    try:
        yield
    finally:
        keras.config.set_dtype_policy(policy)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Fixes the initial weights. Keras seeds initializers from `random`, which is then restored."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)

"""How well a language model predicts a text."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

_LARGEST_EXPONENT = 700


@dataclass(frozen=True)
class Likelihood:
    loss: float
    """In nats for each token."""
    perplexity: float
    bits_per_character: float
    """Unlike the loss and the perplexity, it can be compared between tokenizers."""
    tokens: int
    characters: int
    parent: "Likelihood | None" = None
    """What the model that was fine-tuned scores on the same text."""
    warnings: Sequence[str] = ()

    @classmethod
    def of(cls, nats: float, tokens: int, characters: int) -> Self:
        perplexity = math.exp(min(nats / tokens, _LARGEST_EXPONENT))
        return cls(nats / tokens, perplexity, nats / characters / math.log(2), tokens, characters)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def headline(self) -> str:
        return (
            f"Loss {self.loss:.4f} nats a token, perplexity {self.perplexity:.2f}, "
            f"{self.bits_per_character:.3f} bits a character, on {self.tokens:,} tokens"
        )

    @property
    def assessment(self) -> list[str]:
        return [f"Parent, before fine-tuning: {self.parent.headline}"] if self.parent else []

    def __str__(self) -> str:
        return self.headline

"""The values that are chosen from the corpus and the machine when a config leaves them unset."""

import math
from typing import Any

from seq2rnn.config.schema import Config, TrainingConfig


def vocab_size(characters: int, least: int) -> int:
    """4,000 for a corpus of 4 million characters, and twice that for four times as many.

    `least` is what bytes and the alphabet take up. A large alphabet leaves room for subwords too.
    """
    size = min(max(2 * math.sqrt(characters), 1000), 16_000)
    return 500 * round(max(size, least + size / 2) / 500)


def max_steps(target_tokens: int, training: TrainingConfig) -> int:
    """Grows with the root of the corpus: some 24 epochs of 3,000 pairs, and 8 of 30,000."""
    return max(100, 100 * round(54 * math.sqrt(target_tokens) / training.batch_tokens))


def replicas(workers: int) -> int:
    """One for each worker, until shards would be too thin to keep a core busy."""
    return min(workers, 8)


def fill(config: Config, section: str, **values: Any) -> Config:
    """Gives those of a section's keys that are unset these values."""
    old = getattr(config, section)
    unset = {key: value for key, value in values.items() if getattr(old, key) is None}
    return config.model_copy(update={section: old.model_copy(update=unset)})

"""The values that are chosen from the corpus and the machine when a config leaves them unset."""

import math
from typing import Any

from seq2rnn.config.schema import Config, TrainingConfig
from seq2rnn.config.settings import settings

TOKENS_A_MINUTE = 150_000
"""About what one core learns from. It turns a budget of minutes into steps before any is taken."""
LIGHTER = 3
"""The other tasks have only an encoder or only a decoder, and are about this many times as fast."""
MOST_CORES = 8
"""With more, a batch's shards would be too thin to keep them busy. A GPU counts as this many."""
TASK_DEFAULTS = {"language_model": {"bptt_window": 64, "label_smoothing": 0.0}}
"""Where a task's `training` differs from the schema's."""


def vocab_size(characters: int, least: int) -> int:
    """8,000 for a corpus of 4 million characters, and twice that for four times as many.

    `least` is what bytes and the alphabet take up. A large alphabet leaves room for subwords too.
    """
    size = _within(4 * math.sqrt(characters), 1000, 16_000)
    return 500 * round(max(size, least + size / 2) / 500)


def max_steps(target_tokens: int, training: TrainingConfig) -> int:
    """Grows with the root of the corpus: some 24 epochs of 3,000 pairs, and 8 of 30,000."""
    return max(100, 100 * round(54 * math.sqrt(target_tokens) / training.batch_tokens))


def recipe(config: Config, target_tokens: int, cores: int | None, workers: int = 1) -> Config:
    """Fits sizes, regularisation and the learning rate to the work that the budget allows.

    Args:
        target_tokens: in one epoch.
        cores: how many the CPU works with, or None on a GPU.
        workers: how many such processes share the work.
    """
    config = fill(config, "training", replicas=min(cores or 1, MOST_CORES))
    config = fill(config, "training", **TASK_DEFAULTS.get(config.task, {}))
    training = config.training
    epoch = target_tokens / training.batch_tokens  # in steps
    speed = TOKENS_A_MINUTE * min(cores or MOST_CORES, MOST_CORES) * workers
    minute = speed * (1 if config.task == "translate" else LIGHTER) / training.batch_tokens
    steps_in = {"max_steps": 1, "max_epochs": epoch, "max_minutes": minute}
    steps = min(limit * steps_in[name] for name, limit in training.budget.items())
    steps = _within(steps, 1, 1e9)

    # A wider model needs both more text and more time to pay.
    work = min(steps * training.batch_tokens, 30 * target_tokens)
    width = 64 * round(_within(3 * (work / 3e6) ** 0.2, 3, 8))
    config = fill(config, "model", embedding_size=min(width, 256), hidden_size=width)

    # Dropout slows learning, and pays only once the model has seen its text several times.
    dropout = _within(0.08 + 0.045 * math.log2(steps / epoch), 0.05, 0.35)
    shares = {"dropout": 1, "embedding_dropout": 0.6, "word_dropout": 0.2}
    config = fill(config, "model", **{key: round(x * dropout, 2) for key, x in shares.items()})

    rate = 0.007 * min(1, (2500 / steps) ** 0.3) * min(1, 192 / config.model.hidden_size) ** 0.5
    rate *= (0.5 if training.optimizer == "adam" else 1) * (0.3 if training.init_from else 1)
    config = fill(config, "training", learning_rate=_two_digits(rate))

    # Decay makes weights forget, in about 1 / (rate × decay) steps. A fine-tuned model must not.
    memory = max(min(steps / 4, 2 * epoch), 300)
    decay = 0 if training.init_from else min(1, 1 / (config.training.learning_rate * memory))
    return fill(config, "training", weight_decay=_two_digits(decay))


def chosen_values(config: Config, section: str) -> dict[str, Any]:
    """The values of a section's keys that the recipe may choose."""
    return {
        setting.key: getattr(getattr(config, section), setting.key)
        for setting in settings().values()
        if setting.section == section and setting.schema.get("chosen")
    }


def fill(config: Config, section: str, **values: Any) -> Config:
    """Gives those of a section's keys that are unset these values."""
    old = getattr(config, section)
    given = old.model_dump(exclude_unset=True, exclude_none=True)
    unset = {key: value for key, value in values.items() if key not in given}
    return config.model_copy(update={section: old.model_copy(update=unset)})


def _within(x: float, least: float, most: float) -> float:
    return min(max(x, least), most)


def _two_digits(x: float) -> float:
    return float(f"{x:.2g}")

"""The values that are chosen from the corpus and the machine when a config leaves them unset."""

import math
from typing import Any, NamedTuple

from seq2rnn.config.resolved import ResolvedConfig
from seq2rnn.config.schema import Config, ModelConfig
from seq2rnn.config.settings import settings
from seq2rnn.errors import UserError

MAX_CORES = 8
"""With more cores, a batch's shards would be too small to keep them busy.

A GPU counts as this many cores.
"""
MIN_WIDTH = 192
MAX_PARAMETERS = 300_000_000
MIN_PIECES_PER_SAMPLED = 6
"""A step on a sample of the vocabulary learns a little less, so it has to be far cheaper."""

_GATES = {"vanilla": 1, "gru": 3, "lstm": 4}


class Workload(NamedTuple):
    """How much there is to learn from, and how fast it can be learned."""

    epoch_tokens: int
    tokens_per_minute: int
    """About how many tokens one core learns from in a minute."""
    cores: int | None
    """How many cores the CPU works with. It is None on a GPU."""
    workers: int = 1
    """How many processes, each with these cores, share the work."""
    is_adaptation: bool = False
    """Whether a parent already translates in these directions, and learns only a new subject."""
    output_pieces: int = 0
    """How many pieces the output layer chooses from."""


def choose_vocab_size(characters: int, minimum: int, two_scripts: bool = False) -> int:
    """8,000 for a corpus of 4 million characters, and twice that for four times as many.

    `minimum` is the number of pieces that the bytes and the alphabet need. The result leaves room
    for subwords beyond that. Languages in two scripts share no pieces, so they get twice as many.
    """
    size = _clip((8 if two_scripts else 4) * math.sqrt(characters), 1000, 16_000)
    return 500 * round(max(size, minimum + size / 2) / 500)


def resolve(config: Config, workload: Workload) -> ResolvedConfig:
    """Fits the sizes, regularisation and learning rate to the work that the budget allows."""
    batch_tokens, epoch_tokens = config.training.batch_tokens, workload.epoch_tokens
    if not config.training.budget:
        # This gives some 45 epochs of 3,000 pairs, and 12 epochs of 30,000.
        steps = max(100, 100 * round(280 * epoch_tokens**0.4 / batch_tokens))
        if workload.is_adaptation:
            steps = min(steps, max(100, 10 * round(epoch_tokens / batch_tokens)))  # Ten epochs
        config = fill(config, "training", max_steps=steps)
    config = fill(config, "training", replicas=min(workload.cores or 1, MAX_CORES))
    training, epoch_steps = config.training, epoch_tokens / batch_tokens
    total_steps = _expected_steps(config, workload)

    # A wider model needs both more text and more time to pay off.
    tokens = min(total_steps * batch_tokens, 30 * epoch_tokens)
    chosen_width = 64 * round(_clip(3 * (tokens / 3e6) ** 0.2, MIN_WIDTH / 64, 8))
    width = config.model.hidden_size or chosen_width
    config = fill(config, "model", embedding_size=min(chosen_width, 256), hidden_size=width)

    # Dropout slows learning, and pays off only once the model has seen its text several times.
    dropout = _clip(0.08 + 0.045 * math.log2(total_steps / epoch_steps), 0.05, 0.35)
    factors = {"dropout": 1, "embedding_dropout": 0.6, "word_dropout": 0.2}
    config = fill(config, "model", **{key: round(x * dropout, 2) for key, x in factors.items()})

    rate = 0.007 * min(1, (2500 / total_steps) ** 0.3) * min(1, MIN_WIDTH / width) ** 0.5
    rate *= (0.5 if training.optimizer == "adam" else 1) * (0.3 if training.init_from else 1)
    rate = training.learning_rate or _two_digits(rate)

    # Weight decay makes a model forget in about 1 / (rate × decay) steps. Fine-tuning has none.
    memory_steps = max(min(total_steps / 4, 2 * epoch_steps), 300)
    decay = 0 if training.init_from else min(1, 1 / (rate * memory_steps))
    config = fill(config, "training", learning_rate=rate, weight_decay=_two_digits(decay))
    config = fill(config, "training", vocabulary_sample=_sample_size(config, workload))

    # A long run moves too far from its parent for their average to be a good model.
    share = 0.3 * min(1, 1000 / total_steps) if workload.is_adaptation else 0
    return ResolvedConfig.of(fill(config, "training", parent_share=_two_digits(share)))


def _sample_size(config: Config, workload: Workload) -> int:
    """About twice the number of distinct pieces in a batch, or 0 for the whole vocabulary.

    A sample is known to pay only for a translation model that a CPU trains from the start.
    """
    if config.task != "translate" or config.training.init_from or not workload.cores:
        return 0
    size = 100 * round(13 * max(config.training.batch_tokens, 900) ** 0.7 / 100)
    return size if workload.output_pieces >= MIN_PIECES_PER_SAMPLED * size else 0


def _expected_steps(config: Config, workload: Workload) -> float:
    """The steps until the first of the budget's limits is reached."""
    cores = min(workload.cores or MAX_CORES, MAX_CORES) * workload.workers
    batch_tokens = config.training.batch_tokens
    steps_per_unit = {
        "max_steps": 1,
        "max_epochs": workload.epoch_tokens / batch_tokens,
        "max_minutes": workload.tokens_per_minute * cores / batch_tokens,
    }
    steps = min(limit * steps_per_unit[name] for name, limit in config.training.budget.items())
    return _clip(steps, 1, 1e9)


def check_size(model: ModelConfig, vocab_size: int) -> None:
    """Refuses a model that is too large, before any memory is spent on it.

    It counts the cells' matrices and the embeddings, which are nearly all of a model. A width that
    has not been chosen yet counts at its minimum, and a custom cell counts with one gate.
    """
    embedding, hidden = model.embedding_size or MIN_WIDTH, model.hidden_size or MIN_WIDTH
    directions = 2 if model.bidirectional else 1
    cells = directions * model.encoder_layers + model.decoder_layers
    if model.attention != "none":
        cells += 1
    inputs = (directions + 1) * embedding + (cells - directions - 1) * hidden
    parameters = _GATES.get(model.cell, 1) * hidden * (inputs + cells * hidden)
    parameters += vocab_size * embedding * (1 if model.tie_embeddings else 3)
    if parameters > MAX_PARAMETERS:
        raise UserError(
            f"The model would have about {parameters:,} parameters, and the limit is "
            f"{MAX_PARAMETERS:,}. Lower `model.hidden_size`, `model.embedding_size` or the layers."
        )


def chosen_values(config: ResolvedConfig, section: str) -> dict[str, Any]:
    """The values of the settings in a section that the recipe may choose."""
    return {
        setting.key: getattr(getattr(config, section), setting.key)
        for setting in settings().values()
        if setting.section == section and setting.schema.get("chosen")
    }


def fill(config: Config, section: str, **values: Any) -> Config:
    """Gives these values to a section's settings, except where the user has set one."""
    old = getattr(config, section)
    given = old.model_dump(exclude_unset=True, exclude_none=True)
    unset = {key: value for key, value in values.items() if key not in given}
    return config.model_copy(update={section: old.model_copy(update=unset)})


def _clip(x: float, low: float, high: float) -> float:
    return min(max(x, low), high)


def _two_digits(x: float) -> float:
    return float(f"{x:.2g}")

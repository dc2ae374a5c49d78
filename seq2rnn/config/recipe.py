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
MIN_PIECES_TO_SAMPLE = 9000
"""A step on a sample of the vocabulary learns a little less, so it has to be far cheaper."""
MIN_BATCH_TOKENS = 900
MUCH_TEXT = 3_000_000
"""In target pieces. Beyond this, batches grow, and a model that sees it once needs no dropout."""
MIN_SELECTED_SHARE = 0.3
"""With less, judging the pairs that are passed over would take much of the time."""

_USUAL_WEIGHTS = 2_000_000
"""How many weights a piece passes through in the model on which `tokens_per_minute` was timed."""
_GATES = {"vanilla": 1, "gru": 3, "lstm": 4}


class Workload(NamedTuple):
    """How much there is to learn from, and how fast it can be learned."""

    epoch_tokens: int
    """Once pairs have been selected, only theirs."""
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


def choose_selected_share(config: Config, workload: Workload) -> float:
    """As much as the budget covers, so that a run sees no less new text than it would at random."""
    if config.training.max_epochs or not _has_much_text(config, workload):
        return 1
    tokens = _budget_tokens(config, workload, config.training.batch_tokens or MIN_BATCH_TOKENS)
    return _two_digits(_clip(tokens / workload.epoch_tokens, MIN_SELECTED_SHARE, 1))


def resolve(config: Config, workload: Workload) -> ResolvedConfig:
    """Fits the sizes, regularisation and learning rate to the work that the budget allows."""
    batch_tokens = config.training.batch_tokens or _batch_size(config, workload)
    config = fill(
        config,
        "training",
        batch_tokens=batch_tokens,
        selected_share=1,
        replicas=min(workload.cores or 1, MAX_CORES),
        vocabulary_sample=_sample_size(config, workload, batch_tokens),
    )
    if not config.training.budget:
        config = fill(config, "training", max_steps=_usual_steps(config, workload, batch_tokens))
    steps = _clip(_budget_tokens(config, workload, batch_tokens) / batch_tokens, 1, 1e9)
    epoch_steps = workload.epoch_tokens / batch_tokens

    config = _with_sizes(config, workload, steps * batch_tokens)
    config = _with_dropout(config, workload, steps / epoch_steps)
    config = _with_rate_and_decay(config, steps, epoch_steps)
    # A long run moves too far from its parent for their average to be a good model.
    share = 0.3 * min(1, 1000 / steps) if workload.is_adaptation else 0
    return ResolvedConfig.of(fill(config, "training", parent_share=_two_digits(share)))


def _usual_steps(config: Config, workload: Workload, batch_tokens: int) -> int:
    steps = max(100, 100 * round(_usual_tokens(config, workload) / batch_tokens / 100))
    ten_epochs = max(100, 10 * round(workload.epoch_tokens / batch_tokens))
    return min(steps, ten_epochs) if workload.is_adaptation else steps


def _with_sizes(config: Config, workload: Workload, budget_tokens: float) -> Config:
    """A wider model needs both more text and more time to pay off.

    Feed-forward layers are the cheaper way to grow, so with them the width starts growing later.
    """
    tokens = min(budget_tokens, 30 * workload.epoch_tokens)
    is_deep = _has_much_text(config, workload) and tokens > MUCH_TEXT
    scale = tokens / (9e6 if is_deep else 3e6)
    width = 64 * round(_clip(3 * scale**0.2, MIN_WIDTH / 64, 8))
    feed_forward = 4 * (config.model.hidden_size or width) if is_deep else 0
    return fill(
        config,
        "model",
        embedding_size=min(width, 256),
        hidden_size=width,
        feed_forward_size=feed_forward,
    )


def _with_dropout(config: Config, workload: Workload, epochs: float) -> Config:
    """Dropout slows learning, and pays off only once the model has seen its text several times."""
    dropout = _clip(0.08 + 0.045 * math.log2(epochs), 0.05, 0.35)
    if _has_much_text(config, workload) and epochs < 2:
        dropout = 0
    factors = {"dropout": 1, "embedding_dropout": 0.6, "word_dropout": 0.2}
    return fill(config, "model", **{key: round(x * dropout, 2) for key, x in factors.items()})


def _with_rate_and_decay(config: Config, steps: float, epoch_steps: float) -> Config:
    """Weight decay makes a model forget in about 1 / (rate × decay) steps. Fine-tuning has none."""
    training, width = config.training, config.model.hidden_size or MIN_WIDTH
    rate = 0.007 * min(1, (2500 / steps) ** 0.3) * min(1, MIN_WIDTH / width) ** 0.5
    rate *= (0.5 if training.optimizer == "adam" else 1) * (0.3 if training.init_from else 1)
    rate = training.learning_rate or _two_digits(rate)
    memory_steps = max(min(steps / 4, 2 * epoch_steps), 300)
    decay = 0 if training.init_from else min(1, 1 / (rate * memory_steps))
    return fill(config, "training", learning_rate=rate, weight_decay=_two_digits(decay))


def expected_minutes(config: ResolvedConfig, workload: Workload) -> float:
    """Roughly how long a laptop takes to spend the budget. A small model is hardly faster."""
    tokens = _budget_tokens(config, workload, config.training.batch_tokens)
    output_pieces = config.training.vocabulary_sample or workload.output_pieces
    weights = _inner_weights(config.model) + output_pieces * config.model.embedding_size
    cost = max(1, weights / _USUAL_WEIGHTS)
    return cost * tokens / workload.tokens_per_minute / _all_cores(workload)


def _has_much_text(config: Config, workload: Workload) -> bool:
    """The rules for much text are known to pay only for translation."""
    return config.task == "translate" and _corpus_tokens(config, workload) > MUCH_TEXT


def _corpus_tokens(config: Config, workload: Workload) -> float:
    """The pieces of all pairs, whether they are selected or not."""
    return workload.epoch_tokens / (config.training.selected_share or 1)


def _batch_size(config: Config, workload: Workload) -> int:
    """It grows with the root of the new text that the budget covers, and so do the steps.

    A larger batch costs less for each piece, but pays only if enough steps remain. A budget of
    steps would cost more with it, so that keeps the smallest batch.
    """
    if config.training.max_steps or not _has_much_text(config, workload):
        return MIN_BATCH_TOKENS
    tokens = min(_budget_tokens(config, workload, MIN_BATCH_TOKENS), workload.epoch_tokens)
    size = MIN_BATCH_TOKENS * math.sqrt(tokens / 1.5e6)
    # Beyond this, the larger sample of the vocabulary costs more than the larger shards save.
    fastest = 1700 * math.sqrt(_all_cores(workload))
    return 100 * round(_clip(size, MIN_BATCH_TOKENS, fastest) / 100)


def _sample_size(config: Config, workload: Workload, batch_tokens: int) -> int:
    """About twice the number of distinct pieces in a batch, or 0 for the whole vocabulary.

    A sample is known to pay only for a translation model that a CPU trains from the start.
    """
    if config.task != "translate" or config.training.init_from or not workload.cores:
        return 0
    size = 100 * round(13 * max(batch_tokens, MIN_BATCH_TOKENS) ** 0.7 / 100)
    return size if workload.output_pieces >= max(MIN_PIECES_TO_SAMPLE, 2 * size) else 0


def _budget_tokens(config: Config, workload: Workload, batch_tokens: int) -> float:
    """The pieces that are learned from until the first of the budget's limits is reached."""
    tokens_per_unit = {
        "max_steps": batch_tokens,
        "max_epochs": workload.epoch_tokens,
        "max_minutes": workload.tokens_per_minute * _all_cores(workload),
    }
    limits = (limit * tokens_per_unit[name] for name, limit in config.training.budget.items())
    return min(limits, default=_usual_tokens(config, workload))


def _usual_tokens(config: Config, workload: Workload) -> float:
    """Some 45 epochs of 3,000 short pairs, 12 of 30,000, and nearly one of a million long ones."""
    return 28_000 * _corpus_tokens(config, workload) ** 0.4


def _all_cores(workload: Workload) -> int:
    return min(workload.cores or MAX_CORES, MAX_CORES) * workload.workers


def _inner_weights(model: ModelConfig) -> int:
    """The size of the large matrices, which are nearly all of a model but its embeddings.

    A width that has not been chosen yet counts at its minimum, and a custom cell with one gate.
    """
    embedding, hidden = model.embedding_size or MIN_WIDTH, model.hidden_size or MIN_WIDTH
    directions = 2 if model.bidirectional else 1
    cells = directions * model.encoder_layers + model.decoder_layers
    if model.attention != "none":
        cells += 1
    inputs = (directions + 1) * embedding + (cells - directions - 1) * hidden
    recurrent = _GATES.get(model.cell, 1) * hidden * (inputs + cells * hidden)
    feed_forward = (model.feed_forward_size or 0) * (model.encoder_layers * hidden + embedding)
    return recurrent + 2 * feed_forward


def check_size(model: ModelConfig, vocab_size: int) -> None:
    """Refuses a model that is too large, before any memory is spent on it."""
    table = vocab_size * (model.embedding_size or MIN_WIDTH)
    parameters = _inner_weights(model) + table * (1 if model.tie_embeddings else 3)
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

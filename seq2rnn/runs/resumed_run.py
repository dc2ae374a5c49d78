"""Whether a config may go on with a run that has started, and whether anything is left to do."""

import math
import re
from collections.abc import Iterator, Sequence

from seq2rnn.config import recipe
from seq2rnn.config.resolved import Hyperparameters, ResolvedConfig
from seq2rnn.config.schema import Config
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.reading.filtering import Reason
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.runs.digests import TOKENIZER_FILES, data_digests, tokenizer_digests
from seq2rnn.storage.checkpoints import Checkpoint, RunSpec
from seq2rnn.tasks.registry import TASKS
from seq2rnn.training.progress import Progress


def plan_resumed_run(config: Config, corpora: Sequence[Corpus], last: Checkpoint) -> RunSpec:
    """Keeps the values that were chosen at the first start, and refuses a changed run."""
    stored, old = last.spec, last.spec.config
    config = recipe.fill(config, "tokenizer", vocab_size=old.tokenizer.vocab_size)
    config = recipe.fill(config, "model", **dict(old.model))
    names = {"init_from", "optimizer", "replicas", *TASKS[config.task].training_defaults}
    kept = old.training.model_dump(include=names) | recipe.chosen_values(old, "training")
    config = recipe.fill(config, "training", **kept)
    if old.training.init_from:
        config = config.model_copy(update={"tokenizer": old.tokenizer})
    if not config.training.budget:
        config = recipe.fill(config, "training", **old.training.budget)
    digests = data_digests(corpora) | tokenizer_digests(config.tokenizer)
    if digests != stored.digests and is_read_differently(last, corpora):
        log.warn(
            "The run goes on with other pairs: this version reads its files more exactly. It may "
            "have learned some of what is now in dev or test. For a better model and scores that "
            "you can trust, give another `output`."
        )
        stored = stored._replace(digests=stored.digests | data_digests(corpora))
    if changes := list(_changes(config, digests, stored)):
        raise UserError(
            f"The run in {config.output} was started with other settings: {'; '.join(changes)}. "
            "Undo that to go on with it, or give another `output`."
        )
    before = old.training.budget
    if all(config.training.budget.get(name, math.inf) > 4 * x for name, x in before.items()):
        log.warn(
            "The run keeps the sizes and regularisation that were chosen for its first budget. "
            "For a much larger one, a new `output` gives a better model."
        )
    return stored._replace(config=ResolvedConfig.of(config))


def is_read_differently(last: Checkpoint, corpora: Sequence[Corpus]) -> bool:
    """Whether the run's release misread such files, so that a change in their pairs proves nothing.

    Up to format 2, language columns were ignored. Format 1 also misread parts of some formats.
    """
    corpus = corpora[0]
    parts = (part for directed in corpora for part in directed.part_counts)
    if last.format_version <= 2 and any(part.has_language_columns for part in parts):
        return True
    if last.format_version > 1 or not corpus.kind.parallel:
        return False
    revised = re.compile(r"\.(po|tmx|xml|xls[xm]|(nd)?jsonl?|zip)\b", re.IGNORECASE)
    has_format = any(revised.search(part.location) for part in corpus.part_counts)
    return has_format or Reason.RANGE in corpus.drops.counts


def is_finished(last: Checkpoint, training: Hyperparameters) -> bool:
    """A run that has ended goes on only if a limit was raised or lifted, and none is reached."""
    new, old = training.budget, last.spec.config.training.budget
    larger = any(name not in new or new[name] > limit for name, limit in old.items())
    return last.progress["finished"] and (not larger or bool(_limits_reached(last, training)))


def explain_finished(last: Checkpoint, config: ResolvedConfig) -> str:
    now, before = config.training, last.spec.config.training
    limits = " and ".join(f"`training.{name}`" for name in _limits_reached(last, now))
    message = (
        f"The run in {config.output} is finished. To train it on, raise {limits or 'the budget'}."
    )
    changed = {key for key, value in now if value != getattr(before, key)}
    if ignored := sorted(changed - now.budget.keys() - before.budget.keys()):
        message += f" The new {', '.join(ignored)} had no effect: for that, give another `output`."
    return message


def _limits_reached(last: Checkpoint, training: Hyperparameters) -> list[str]:
    used = Progress(**last.progress).used
    return [name for name, limit in training.budget.items() if used[name] >= limit]


def _changes(config: Config, digests: dict[str, str], stored: RunSpec) -> Iterator[str]:
    now, before = _fixed_settings(config), _fixed_settings(stored.config)
    for key in now:
        if now[key] != before[key]:
            yield f"`{key}` was {before[key]} and is now {now[key]}"
    if config.training.init_from and not stored.config.training.init_from:
        yield "`training.init_from` was unset"
    for key in sorted(digests.keys() | stored.digests.keys()):
        if digests.get(key) != stored.digests.get(key):
            yield f"the content of `{key}` has changed"


def _fixed_settings(config: Config) -> dict[str, object]:
    """The settings that cannot change. `output`, the files' places and most of `training` can."""
    sections = {
        "data": config.data.model_dump(exclude={*config.data.parts, "monolingual"}),
        "tokenizer": config.tokenizer.model_dump(exclude=set(TOKENIZER_FILES)),
        "model": config.model.model_dump(),
        "training": {"optimizer": config.training.optimizer},
    }
    keys = {f"{name}.{key}": x for name, values in sections.items() for key, x in values.items()}
    return {"task": config.task, "seed": config.seed, **keys}

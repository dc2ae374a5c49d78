"""Whether a config may go on with a run that has started, and whether anything is left to do."""

import math
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from seq2rnn.config import recipe
from seq2rnn.config.resolved import Hyperparameters, ResolvedConfig
from seq2rnn.config.schema import Config
from seq2rnn.corpus import cache
from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.messages import log
from seq2rnn.messages.quoting import for_shell, short_path
from seq2rnn.runs.ancestry import is_another_parent
from seq2rnn.runs.data_copies import naming_copies
from seq2rnn.runs.digests import (
    TOKENIZER_FILES,
    are_files_untouched,
    data_digests,
    tokenizer_digests,
)
from seq2rnn.storage.checkpoints import Checkpoint, RunSpec
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS
from seq2rnn.training.progress import Progress


def plan_resumed_run(config: Config, corpora: list[Corpus], last: Checkpoint) -> RunSpec:
    """Keeps the values that were chosen at the first start, and refuses a changed run."""
    stored, old = last.spec, last.spec.config
    if config.training.init_from not in (None, old.training.init_from):
        _check_parent(config, had_parent=bool(old.training.init_from))
    config = recipe.fill(config, "tokenizer", vocab_size=old.tokenizer.vocab_size)
    config = recipe.fill(config, "model", **dict(old.model))
    names = {"init_from", "optimizer", "replicas", *TASKS[config.task].training_defaults}
    kept = old.training.model_dump(include=names) | recipe.chosen_values(old, "training")
    config = recipe.fill(config, "training", **kept)
    if old.training.init_from:
        config = config.model_copy(update={"tokenizer": old.tokenizer})
    if not config.training.budget:
        config = recipe.fill(config, "training", **old.training.budget)
    of_the_data = data_digests(corpora)
    digests = of_the_data | tokenizer_digests(config.tokenizer)
    changed = [key for key, digest in of_the_data.items() if digest != stored.digests.get(key)]
    if changed and stored.reader_version != cache.VERSION:
        _check_files(config, last, changed[0])
        stored = stored._replace(digests=stored.digests | of_the_data)
    if changes := list(_changes(config, digests, stored)):
        raise UserError(
            f"The run in {config.output} was started with other settings: {'; '.join(changes)}. "
            f"Undo that to go on with it. {_how_to_start_afresh(config)}"
        )
    before = old.training.budget
    if all(config.training.budget.get(name, math.inf) > 4 * x for name, x in before.items()):
        log.warn(
            "The run keeps the sizes and regularisation that were chosen for its first budget. "
            "For a much larger one, a new `output` gives a better model."
        )
    storable = naming_copies(config, Run(str(config.output)).data)
    return RunSpec(ResolvedConfig.of(storable), digests, stored.model, cache.VERSION)


def _check_parent(config: Config, had_parent: bool) -> None:
    """A parent may move, but no other model can take its place."""
    run, init_from = Run(str(config.output)), str(config.training.init_from)
    if Path(init_from).resolve() in (run.folder.resolve(), run.model.resolve()):
        raise UserError(
            f"`output` is {config.output}, which holds the model that `training.init_from` names. "
            f"A fine-tuned model needs a folder of its own: {_how_to_give_output(config)}."
        )
    if not had_parent or is_another_parent(run, init_from):
        raise UserError(
            f"The run in {config.output} did not start from {init_from}, which "
            "`training.init_from` names. Undo that to go on with it. "
            f"{_how_to_start_afresh(config)}"
        )


def _check_files(config: Config, last: Checkpoint, key: str) -> None:
    """Another version may have read the same files as other pairs. Their dates tell if it did."""
    if not are_files_untouched(config.data, last.spec.config.data, since=last.modified):
        raise UserError(
            f"The content of `{key}` has changed since the run in {config.output} was saved. "
            "Undo that to go on with it. If the files were only copied, this version reads them "
            f"differently: copy them again, and keep their dates. {_how_to_start_afresh(config)}"
        )
    log.warn(
        "The run goes on with other pairs. Its files are older than its last checkpoint, so this "
        "version seems to read them differently. The model may have learned some of what is now "
        "in dev or test. For scores that you can trust, give another `output`."
    )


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
        message += f" The new {', '.join(ignored)} had no effect. {_how_to_start_afresh(config)}"
    return message


def _how_to_start_afresh(config: Config) -> str:
    advice = _how_to_give_output(config)
    return f"To start afresh, give another `output`: {advice}. Or delete the run's folder."


def _how_to_give_output(config: Config) -> str:
    """It suggests a folder that does not exist yet."""
    folder = Path(str(config.output))
    free = next(x for n in count(2) if not (x := Path(f"{folder}-{n}")).exists())
    override = f"output={short_path(free)}"
    return (
        f"add {for_shell(override)} to the command, or in Python call `fit(config, [{override!r}])`"
    )


def _limits_reached(last: Checkpoint, training: Hyperparameters) -> list[str]:
    used = Progress(**last.progress).used
    return [name for name, limit in training.budget.items() if used[name] >= limit]


def _changes(config: Config, digests: dict[str, str], stored: RunSpec) -> Iterator[str]:
    now, before = _fixed_settings(config), _fixed_settings(stored.config)
    for key in now:
        if now[key] != before[key]:
            yield f"`{key}` was {before[key]} and is now {now[key]}"
    for key in sorted(digests.keys() | stored.digests.keys()):
        if digests.get(key) != stored.digests.get(key):
            yield f"the content of `{key}` has changed"


def _fixed_settings(config: Config) -> dict[str, object]:
    """The settings that cannot change. `output`, the files' places and most of `training` can."""
    sections = {
        "data": config.data.model_dump(exclude={*config.data.parts, "monolingual"}),
        "tokenizer": config.tokenizer.model_dump(exclude=set(TOKENIZER_FILES)),
        "model": config.model.model_dump(),
        "training": config.training.model_dump(include={"optimizer", "selected_share"}),
    }
    keys = {f"{name}.{key}": x for name, values in sections.items() for key, x in values.items()}
    return {"task": config.task, "seed": config.seed, **keys}

"""Sets a trainer up, on the chief or on a worker that follows it."""

import time
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from seq2rnn.config import recipe
from seq2rnn.config.loading import dump_config
from seq2rnn.config.schema import Config, DataConfig
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.examples.sections import Sections
from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.files.atomic import write_text
from seq2rnn.hardware import signals
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.messages import log
from seq2rnn.messages.quoting import short_path
from seq2rnn.runs.averaging import ParentAverage
from seq2rnn.runs.digests import data_digests
from seq2rnn.runs.extending import extend_weights
from seq2rnn.runs.run_corpus import parent_keys
from seq2rnn.storage.checkpoints import Checkpoint, RunSpec, pack, unpack
from seq2rnn.storage.model_folder import find_model, read_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.tasks.registry import TASKS
from seq2rnn.training.objective import Objective
from seq2rnn.training.progress import Progress

if TYPE_CHECKING:
    from seq2rnn.hardware.device import Device
    from seq2rnn.training.loop import Trainer

_PARENT_KEYS = "parent/keys"
"""The chief sends these with the first state, so that every worker makes the same splits."""


def make_trainer(
    run: Run | None,
    spec: RunSpec,
    last: Checkpoint | None,
    corpora: list[Corpus],
    hardware: Hardware,
    started: float,
    sections: Sections | None = None,
) -> "Trainer":
    """A trainer that stands at the `last` checkpoint. Without `sections`, it makes them."""
    config, (metadata, tokenizers) = spec.config, spec.model
    sections = sections or TASKS[config.task].make_sections(
        corpora, tokenizers, metadata.profiles, config.training.selected_share
    )
    device = hardware.device
    from seq2rnn.training.loop import Trainer

    objective = _make_objective(spec, corpora, sections, device)
    limits = ", ".join(f"{name}: {x:,.10g}" for name, x in config.training.budget.items())
    log.info(f"Training {objective.model.count_params():,} parameters on {device} ({limits}).")
    chosen = recipe.chosen_values(config, "model") | recipe.chosen_values(config, "training")
    log.info(f"Recipe: {', '.join(f'{key} {value:g}' for key, value in chosen.items())}.")

    if config.training.precision == "bfloat16" and device.cores:
        log.warn(
            "On a CPU, `training.precision: bfloat16` is slower than float32. It is meant for GPUs."
        )

    progress = Progress(**last.progress) if last else Progress()
    trainer = Trainer(objective, run, spec, progress, device, started, hardware.cluster)
    if last:
        trainer.restore(last.arrays)
    elif config.training.init_from:
        parent, weights = read_model(find_model(config.training.init_from))
        trainer.start_from(extend_weights(weights, parent.tokenizers, tokenizers))
    if run and (share := config.training.parent_share) and (folder := _parent_of(run, config)):
        trainer.as_stored = ParentAverage(folder, share, tokenizers, sections)
    if progress.step:
        log.info(f"Resuming from step {progress.step:,}.")
    return trainer


def _parent_of(run: Run, config: Config) -> Path | None:
    """Once a run has started, it has its own copy."""
    if run.has_started:
        return run.parent_model if run.has_parent else None
    return find_model(config.training.init_from) if config.training.init_from else None


def _make_objective(
    spec: RunSpec, corpora: list[Corpus], sections: Sections, device: "Device"
) -> Objective:
    from seq2rnn.models.base import seeded
    from seq2rnn.training.vocabulary_sampler import make_sampler

    config, task = spec.config, TASKS[spec.config.task]
    with device.scope():
        with device.strategy.scope() if device.strategy else nullcontext(), seeded(config.seed):
            model = task.make_model(spec.model, config.training.bptt_window)
        predictor = task.make_predictor(spec.model, model, device)
        predictor.backend.weights_may_change = True
        return Objective(
            model,
            task.make_batches(model, sections, spec),
            partial(task.loss, model, config.training),
            partial(task.validate, predictor, corpora),
            task.make_augmentation(predictor, corpora, config),
            make_sampler(model, sections, config.training.vocabulary_sample, config.seed),
        )


def start_as_chief(
    trainer: "Trainer", run: Run, last: Checkpoint | None, corpora: list[Corpus]
) -> None:
    """Readies the run's folder, and sends the other workers the state to start from."""
    config = trainer.spec.config
    splits = run.splits(corpus.direction for corpus in corpora)
    for split in chain(*splits.values()):
        split.scores.unlink(missing_ok=True)
    if not last or config.training.budget != last.spec.config.training.budget:
        trainer.schedule.begin()
        trainer.save_checkpoint()
    elif config.search != last.spec.config.search:
        trainer.save_checkpoint()
    run.unfinished.touch()
    write_text(run.config, dump_config(config))
    if not last:
        log.info(f"Wrote the run's config, with every setting, to {short_path(run.config)}.")
    for corpus in corpora:
        splits[corpus.direction].dev.write(corpus.dev)
        if corpus.test:
            splits[corpus.direction].test.write(corpus.test)
    run.rewind_log(trainer.progress.step)
    if trainer.schedule.spent >= 1 and not last:
        log.warn("Starting up took all of `training.max_minutes`. Raise it to train at all.")
    if trainer.cluster.size > 1:
        start = trainer.checkpoint
        start.arrays[_PARENT_KEYS] = parent_keys(run)
        trainer.cluster.broadcast(lambda: pack(start))


def dismiss_workers(cluster: Cluster) -> None:
    """Tells the other workers that there is nothing to train."""
    cluster.broadcast(bytes)


def start_as_follower(
    data: DataConfig, corpora: list[Corpus], hardware: Hardware
) -> "Trainer | None":
    """Everything except the text comes from the chief, so the workers need no shared folder."""
    with signals.unhandled():  # The chief may have a large corpus to prepare first.
        start = unpack(hardware.cluster.broadcast(bytes))
    if start is None:
        return None
    kind = corpora[0].kind
    if (seen_keys := start.arrays.pop(_PARENT_KEYS)).size:
        corpora = load_directions(data, kind, seen_keys)
    for key, digest in data_digests(corpora).items():
        if kind.task != start.spec.config.task or digest != start.spec.digests.get(key):
            raise UserError(
                f"This worker's `{key}` is not the chief's. Give every worker the same config "
                "and the same files."
            )
    return make_trainer(None, start.spec, start, corpora, hardware, time.monotonic())

"""Sets a trainer up, on the chief or on a worker that follows it, and runs it."""

import time
from typing import TYPE_CHECKING, NamedTuple

from seq2rnn.api.run_spec import check_same_data
from seq2rnn.config import automatic
from seq2rnn.config.loading import dump_config
from seq2rnn.config.schema import Config
from seq2rnn.corpus.examples import make_examples
from seq2rnn.corpus.loading import Corpus
from seq2rnn.hardware import signals
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.hardware.process import import_tensorflow
from seq2rnn.io.atomic import write_text
from seq2rnn.messages import console
from seq2rnn.storage.checkpoints import Checkpoint, Origin, pack, unpack
from seq2rnn.storage.model_folder import find_model, read_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.progress import Progress

if TYPE_CHECKING:
    from seq2rnn.training.loop import Trainer


class Hardware(NamedTuple):
    device: str | None
    threads: int | None
    cluster: Cluster


def lead(
    run: Run,
    origin: Origin,
    last: Checkpoint | None,
    corpus: Corpus,
    hardware: Hardware,
    started: float,
) -> None:
    trainer = _trainer(run, origin, last, corpus, hardware, started)
    config = trainer.origin.config
    if not last and config.training.init_from:
        trainer.start_from(read_model(find_model(config.training.init_from))[1])
    run.test_scores.unlink(missing_ok=True)
    if not last or config.training.budget != last.origin.config.training.budget:
        trainer.schedule.begin()
        trainer.save_checkpoint()
    write_text(run.config, dump_config(config))
    run.dev.write(corpus.dev)
    if corpus.test:
        run.test.write(corpus.test)
    run.rewind_log(trainer.progress.step)
    if trainer.schedule.spent >= 1 and not last:
        console.warn("Starting up took all of `training.max_minutes`. Raise it to train at all.")
    if hardware.cluster.size > 1:
        hardware.cluster.share(lambda: pack(trainer.checkpoint))
    trainer.train()


def dismiss(cluster: Cluster) -> None:
    """Tells the other workers that there is nothing to train."""
    cluster.share(bytes)


def follow(corpus: Corpus, hardware: Hardware) -> None:
    """All but the text comes from the chief, so the workers need no folder in common."""
    with signals.unhandled():  # The chief may have a large corpus to prepare first.
        content = hardware.cluster.share(bytes)
    if start := unpack(content):
        check_same_data(corpus, start.origin)
        _trainer(None, start.origin, start, corpus, hardware, time.monotonic()).train()
    console.say("The run is finished. Its folder is on the chief's machine.")


def _trainer(
    run: Run | None,
    origin: Origin,
    last: Checkpoint | None,
    corpus: Corpus,
    hardware: Hardware,
    started: float,
) -> "Trainer":
    config, known_labels = origin.config, origin.settings.labels if origin.settings else None
    examples = make_examples(corpus, origin.tokenizers, config.data.copy_literals, known_labels)
    import_tensorflow()
    from seq2rnn.hardware.device import Device
    from seq2rnn.tasks.registry import TASK_TYPES
    from seq2rnn.training.loop import Trainer

    device, cluster = Device(hardware.device, hardware.threads), hardware.cluster
    config = _with_budget(config, examples.epoch_pieces)
    config = automatic.recipe(config, examples.epoch_pieces, device.cores, cluster.size)
    task = TASK_TYPES[config.task](origin._replace(config=config), corpus, examples, device)
    limits = ", ".join(f"{name}: {x:,.10g}" for name, x in config.training.budget.items())
    console.say(f"Training {task.model.count_params():,} parameters on {device} ({limits}).")
    recipe = automatic.chosen_values(config, "model") | automatic.chosen_values(config, "training")
    console.say(f"Recipe: {', '.join(f'{key} {value:g}' for key, value in recipe.items())}.")

    progress = Progress(**last.progress) if last else Progress()
    origin = origin._replace(config=config, settings=task.blueprint.settings)
    trainer = Trainer(task, run, origin, progress, device, started, cluster)
    if last:
        trainer.restore(last.arrays)
    if progress.step:
        console.say(f"Resuming from step {progress.step:,}.")
    return trainer


def _with_budget(config: Config, epoch_pieces: int) -> Config:
    if config.training.budget:
        return config
    steps = automatic.max_steps(epoch_pieces, config.training)
    console.say(f"No budget is set, so one is chosen from the corpus: {steps:,} steps.")
    return automatic.fill(config, "training", max_steps=steps)

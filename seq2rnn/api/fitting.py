"""`fit`: from a config to a trained and scored run."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from seq2rnn import console
from seq2rnn.api.budget import is_finished, why_finished
from seq2rnn.api.loading import load
from seq2rnn.api.origin import new_origin, resumed_origin
from seq2rnn.atomic import write_lines, write_text
from seq2rnn.config import automatic
from seq2rnn.config.loading import dump_config, load_config
from seq2rnn.config.tasks import TASKS, idle_settings
from seq2rnn.data.corpus import Corpus, load_corpus
from seq2rnn.data.examples import make_examples
from seq2rnn.data.summary import short_summary
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.runtime import import_tensorflow
from seq2rnn.storage.checkpoints import Checkpoint, Origin
from seq2rnn.storage.model_folder import find_model, read_model
from seq2rnn.storage.run_folder import Run
from seq2rnn.training.progress import Progress


class _Hardware(NamedTuple):
    device: str | None
    threads: int | None


def fit(
    config: str | Path | Mapping[str, Any],
    overrides: Sequence[str] = (),
    *,
    device: str | None = None,
    threads: int | None = None,
) -> Path:
    """Trains a model, or goes on with its run, then scores the test split and writes a report.

    Args:
        config: a YAML file, or the same as a dict.
        overrides: settings of the form `training.max_steps=50`.
        device, threads: as for `load`.

    Returns:
        The run's folder.
    """
    started = time.monotonic()
    settings, hardware = load_config(config, overrides), _Hardware(device, threads)
    if settings.task == "translate":
        Scorer(settings.data.target_language)  # Fails now if its tokenizer is missing.
    for name in idle_settings(settings):
        console.warn(f"`{name}` has no effect on a {TASKS[settings.task].model}.")
    corpus = load_corpus(settings.data, settings.task)
    console.say(short_summary(corpus))
    run = Run(str(settings.output))
    with run.locked():
        last = run.last_checkpoint()
        origin = (
            resumed_origin(settings, corpus, last.origin) if last else new_origin(settings, corpus)
        )
        # A finished run that has lost its model gets it back from `_train`, without a step.
        idle = last and is_finished(last, origin.config.training) and run.best_rank()
        if last and idle:
            console.say(why_finished(last, origin.config))
        else:
            _train(run, origin, last, corpus, hardware, started)
        if not idle or not run.report.exists() or (corpus.test and not run.test_scores.exists()):
            _conclude(run, corpus, hardware)
    return run.folder


def _train(
    run: Run,
    origin: Origin,
    last: Checkpoint | None,
    corpus: Corpus,
    hardware: _Hardware,
    started: float,
) -> None:
    config, known_labels = origin.config, origin.settings.labels if origin.settings else None
    examples = make_examples(corpus, origin.tokenizers, config.data.copy_literals, known_labels)
    import_tensorflow()
    from seq2rnn.device import Device
    from seq2rnn.models.weights import assign, named_weights
    from seq2rnn.tasks.catalogue import TASK_TYPES
    from seq2rnn.training.loop import Trainer

    device = Device(*hardware)
    if not config.training.budget:
        steps = automatic.max_steps(examples.epoch_pieces, config.training)
        console.say(f"No budget is set, so one is chosen from the corpus: {steps:,} steps.")
        config = automatic.fill(config, "training", max_steps=steps)
    config = automatic.recipe(config, examples.epoch_pieces, device.cores)
    task = TASK_TYPES[config.task](origin._replace(config=config), corpus, examples, device)
    limits = ", ".join(f"{name}: {x:,.10g}" for name, x in config.training.budget.items())
    console.say(f"Training {task.model.count_params():,} parameters on {device} ({limits}).")
    recipe = automatic.chosen_values(config, "model") | automatic.chosen_values(config, "training")
    console.say(f"Recipe: {', '.join(f'{key} {value:g}' for key, value in recipe.items())}.")

    progress = Progress(**last.progress) if last else Progress()
    origin = origin._replace(config=config, settings=task.blueprint.settings)
    trainer = Trainer(task, run, origin, progress, device, started)
    if last:
        trainer.restore(last.arrays)
        console.say(f"Resuming from step {progress.step:,}.")
    elif config.training.init_from:
        assign(named_weights(task.model), read_model(find_model(config.training.init_from))[1])
    run.test_scores.unlink(missing_ok=True)
    if not last or config.training.budget != last.origin.config.training.budget:
        trainer.schedule.begin()
        trainer.save_checkpoint()
    write_text(run.config, dump_config(config))
    run.dev.write(corpus.dev)
    if corpus.test:
        run.test.write(corpus.test)
    run.rewind_log(progress.step)
    if trainer.schedule.spent >= 1 and not last:
        console.warn("Starting up took all of `training.max_minutes`. Raise it to train at all.")
    trainer.train()


def _conclude(run: Run, corpus: Corpus, hardware: _Hardware) -> None:
    worker = load(run.model, **hardware._asdict())
    if corpus.test:
        console.say("Scoring the test split.")
        outputs, scores = worker.assess(corpus.test)
        run.test.write(corpus.test)
        if outputs:
            write_lines(run.test_output(corpus.task), outputs)
        write_text(run.test_scores, json.dumps(scores.as_dict(), indent=2) + "\n")
    from seq2rnn.report.page import write_report

    write_report(run, worker)

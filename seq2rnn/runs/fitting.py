"""`fit`: from a config to a trained and scored run."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from seq2rnn.config.recipe import MAX_CORES
from seq2rnn.config.schema import Config
from seq2rnn.corpus.checks.pairs import check_corpora
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.summary import short_summary
from seq2rnn.errors import UserError
from seq2rnn.hardware.choice import Hardware
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.hardware.process import require_tensorflow
from seq2rnn.hardware.subprocesses import using_processes
from seq2rnn.hardware.threads import thread_count
from seq2rnn.messages import log
from seq2rnn.runs import training
from seq2rnn.runs.ancestry import explain_splits, start_ancestry, text_to_avoid
from seq2rnn.runs.concluding import conclude, is_concluded, log_assessment, stored_scores
from seq2rnn.runs.configuration import read_config, unused_settings
from seq2rnn.runs.data_copies import write_copies
from seq2rnn.runs.new_run import plan_new_run
from seq2rnn.runs.resumed_run import explain_finished, is_finished, plan_resumed_run
from seq2rnn.storage.run_folder import Run
from seq2rnn.storage.trained_text import NO_TEXT, TrainedText
from seq2rnn.tasks.registry import TASKS
from seq2rnn.training.objective import Callback


@log.printed_by_default()
def fit(
    config: str | Path | Mapping[str, Any],
    overrides: Sequence[str] = (),
    *,
    device: str | None = None,
    threads: int | None = None,
    callbacks: Iterable[Callback] = (),
) -> Path:
    """Trains a model, or goes on with its run, then scores the test split and writes a report.

    Args:
        config: a YAML file, or the same as a dict, in which a split may be pairs in memory.
        overrides: settings of the form `training.max_steps=50`.
        device, threads: as for `load`, but training can use several: `gpu:0,gpu:1`, or all `gpu`.
        callbacks: Keras's callbacks, or functions that get each validation's record. A function
            that returns True stops the run.

    Returns:
        The run's folder.
    """
    run = complete_run(config, overrides, device, threads, callbacks)
    if Cluster.from_environment().chief:
        for title, _, scores in stored_scores(run):
            log.info(f"{title}: {scores.headline}")
            log_assessment(scores)
    return run.folder


def complete_run(
    config: str | Path | Mapping[str, Any],
    overrides: Sequence[str],
    device: str | None,
    threads: int | None,
    callbacks: Iterable[Callback] = (),
) -> Run:
    """All of `fit` except showing the scores, which the command does in its own way."""
    require_tensorflow("Training")
    started, checked = time.monotonic(), read_config(config, overrides)
    callbacks = _checked_callbacks(callbacks, checked)
    hardware = Hardware(device, threads, Cluster.from_environment())
    if hardware.cluster.size > 1 and "," in (device or ""):
        raise UserError(f"A worker can use one device, not {device}. Start a worker for each.")
    avoided = text_to_avoid(checked) if hardware.cluster.chief else NO_TEXT
    corpora, run = _read_corpora(checked, avoided), Run(str(checked.output))
    hardware.cluster.join()
    processes = partial(using_processes, min(thread_count(threads), MAX_CORES))
    if not hardware.cluster.chief:
        with processes():
            if trainer := training.start_as_follower(checked.data, corpora, hardware):
                trainer.train(callbacks)
        log.info("The run has ended. Its folder is on the chief's machine.")
        return run
    with run.locked(), processes():
        trained = _train(run, checked, corpora, avoided, hardware, started, callbacks)
        if trained or not is_concluded(run, corpora):
            conclude(run, corpora, checked.search, hardware)
    return run


def _checked_callbacks(callbacks: Iterable[Callback], config: Config) -> list[Callback]:
    if not isinstance(callbacks, Iterable):
        raise UserError(
            f"`callbacks` is {callbacks!r}, but must be a list of functions and Keras's callbacks."
        )
    listed = list(callbacks)
    if others := [x for x in listed if not callable(x) or isinstance(x, type)]:
        from seq2rnn.training.callbacks import check_keras_callbacks

        check_keras_callbacks(others, TASKS[config.task].metric)
    return listed


def _read_corpora(config: Config, avoided: TrainedText) -> list[Corpus]:
    task = TASKS[config.task]
    task.check_environment(config)
    for name in unused_settings(config):
        log.warn(f"`{name}` has no effect on a {task.model_name}.")
    corpora = load_directions(config.data, task.corpus_kind, avoided.keys)
    log.info(short_summary(corpora))
    for sentence in explain_splits(corpora, avoided):
        log.info(sentence)
    for warning in check_corpora(corpora):
        log.warn(warning)
    return corpora


def _train(
    run: Run,
    config: Config,
    corpora: list[Corpus],
    avoided: TrainedText,
    hardware: Hardware,
    started: float,
    callbacks: list[Callback],
) -> bool:
    """Returns False if the run was already finished."""
    sections = None
    if last := run.last_checkpoint():
        spec = plan_resumed_run(config, corpora, last)
        # A finished run with a lost model or a new search goes to the trainer, but takes no step.
        is_same = run.best_rank() and config.search == last.spec.config.search
        if is_finished(last, spec.config.training) and is_same:
            log.info(explain_finished(last, spec.config))
            training.dismiss_workers(hardware.cluster)
            return False
    else:
        spec, sections = plan_new_run(config, corpora, hardware)
    trainer = training.make_trainer(run, spec, last, corpora, hardware, started, sections)
    if not last:
        start_ancestry(run, config.training.init_from, avoided)
    training.start_as_chief(trainer, run, last, corpora)
    write_copies(config, run.data, TASKS[config.task].corpus_kind)
    trainer.train(callbacks)
    return True

"""`fit`: from a config to a trained and scored run."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from seq2rnn.api import training
from seq2rnn.api.budget import is_finished, why_finished
from seq2rnn.api.loading import load
from seq2rnn.api.run_spec import new_origin, resumed_origin
from seq2rnn.config.loading import load_config
from seq2rnn.config.tasks import TASKS, idle_settings
from seq2rnn.corpus.loading import Corpus, load_corpus
from seq2rnn.corpus.summary import short_summary
from seq2rnn.errors import UserError
from seq2rnn.hardware.cluster import Cluster
from seq2rnn.io.atomic import write_lines, write_text
from seq2rnn.messages import console
from seq2rnn.metrics.bleu import Scorer
from seq2rnn.storage.run_folder import Run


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
        device, threads: as for `load`, but training can use several: `gpu:0,gpu:1`, or all `gpu`.

    Returns:
        The run's folder.
    """
    started = time.monotonic()
    settings, cluster = load_config(config, overrides), Cluster.from_environment()
    if cluster.size > 1 and "," in (device or ""):
        raise UserError(f"A worker can use one device, not {device}. Start a worker for each.")
    hardware = training.Hardware(device, threads, cluster)
    if settings.task == "translate":
        Scorer(settings.data.target_language)  # Fails now if its tokenizer is missing.
    for name in idle_settings(settings):
        console.warn(f"`{name}` has no effect on a {TASKS[settings.task].model}.")
    corpus = load_corpus(settings.data, settings.task)
    console.say(short_summary(corpus))
    run = Run(str(settings.output))
    cluster.join()
    if not cluster.chief:
        training.follow(corpus, hardware)
        return run.folder
    with run.locked():
        last = run.last_checkpoint()
        origin = (
            resumed_origin(settings, corpus, last.origin) if last else new_origin(settings, corpus)
        )
        # A finished run that has lost its model gets it back from `lead`, without a step.
        idle = last and is_finished(last, origin.config.training) and run.best_rank()
        if last and idle:
            console.say(why_finished(last, origin.config))
            training.dismiss(cluster)
        else:
            training.lead(run, origin, last, corpus, hardware, started)
        if not idle or not run.report.exists() or (corpus.test and not run.test_scores.exists()):
            _conclude(run, corpus, hardware)
    return run.folder


def _conclude(run: Run, corpus: Corpus, hardware: training.Hardware) -> None:
    worker = load(run.model, device=hardware.device, threads=hardware.threads)
    if corpus.test:
        console.say("Scoring the test split.")
        outputs, scores = worker.assess(corpus.test)
        run.test.write(corpus.test)
        if outputs:
            write_lines(run.test_output(corpus.task), outputs)
        write_text(run.test_scores, json.dumps(scores.as_dict(), indent=2) + "\n")
    from seq2rnn.report.page import write_report

    write_report(run, worker)

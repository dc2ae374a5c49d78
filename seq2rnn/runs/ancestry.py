"""What a fine-tuning run knows of its parent: the model, and the text that it was trained on.

Each run records its training text together with its parent's record, so one record covers all
ancestors. A new run keeps a copy of its parent, and so gets the same splits whenever it resumes.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from seq2rnn.config.loading import load_config
from seq2rnn.config.schema import Config
from seq2rnn.corpus.directions import as_read, load_directions
from seq2rnn.corpus.loading import Corpus
from seq2rnn.corpus.reading.carving import example_keys, find_seen
from seq2rnn.errors import UserError
from seq2rnn.evaluation.verdict import UNKNOWN_ANCESTRY
from seq2rnn.files.atomic import replacing
from seq2rnn.runs.digests import data_digests
from seq2rnn.runs.run_corpus import parent_keys
from seq2rnn.storage.checkpoints import read_checkpoint
from seq2rnn.storage.graphs import read_graphs, write_graphs
from seq2rnn.storage.model_folder import find_model, read_model, write_model
from seq2rnn.storage.run_folder import Run, run_of
from seq2rnn.storage.trained_text import (
    NO_TEXT,
    UNKNOWN_TEXT,
    TrainedText,
    read_trained_text,
    write_trained_text,
)
from seq2rnn.tasks.registry import find_task


def text_to_avoid(config: Config) -> TrainedText:
    """What the dev and test splits of this config's run must not hold."""
    run = Run(str(config.output))
    if run.has_started:
        return read_trained_text(run.parent_text) or NO_TEXT
    if not config.training.init_from:
        return NO_TEXT
    parent = run_of(config.training.init_from)
    if not parent:
        return UNKNOWN_TEXT
    return read_trained_text(parent.trained_text) or _read_text_again(parent)


def explain_splits(corpora: list[Corpus], avoided: TrainedText) -> Iterator[str]:
    """Sentences that tell the user how the parent's text has changed dev and test."""
    if not avoided.is_complete:
        yield (
            f"{UNKNOWN_ANCESTRY} So the scores may be too high, and will get no verdict. Only a "
            "whole run's folder records its training text, while a model alone does not."
        )
    elif any(_holds_seen_text(corpus, avoided) for corpus in as_read(corpora)):
        yield (
            "The parent model or an ancestor was trained on all the text for dev or test. So its "
            "scores will be too high. To learn how good the new model is, give new text as "
            "`data.dev` and `data.test`."
        )
    elif avoided.keys.size:
        yield "Dev and test hold nothing that the parent model or its ancestors were trained on."
    for corpus in as_read(corpora):
        for split in ("dev", "test"):
            given = sum(count.pairs for count in corpus.part_counts if count.split == split)
            if (left_out := given - len(corpus.splits[split])) > 0:
                yield (
                    f"Left out of `data.{split}`: {left_out:,} of {given:,} "
                    f"{corpus.kind.examples}, which the parent model or an ancestor was trained on."
                )


def _holds_seen_text(corpus: Corpus, avoided: TrainedText) -> bool:
    return bool(find_seen(corpus.dev + corpus.test, avoided.keys, corpus.kind.parallel).any())


def start_ancestry(run: Run, init_from: str | None, text: TrainedText) -> None:
    """This comes before the first checkpoint, because resuming needs the parent's text."""
    for leftover in (run.trained_text, run.parent_text):  # An earlier start may have been killed.
        leftover.unlink(missing_ok=True)
    if not init_from:
        return
    folder = find_model(init_from)
    spec, weights = read_model(folder)
    with replacing(run.parent_model) as draft:
        write_model(draft, spec, weights, {})
        if graphs := read_graphs(folder, spec, weights):
            write_graphs(draft, graphs, spec, weights)
    write_trained_text(run.parent_text, text)


def is_another_parent(run: Run, init_from: str) -> bool:
    """It cannot tell if either that model or the run's copy of its parent is gone."""
    with suppress(UserError):
        (_, ours), (_, named) = read_model(run.parent_model), read_model(find_model(init_from))
        return not all(np.array_equal(x, named.get(name, ())) for name, x in ours.items())
    return False


def inherited_text(run: Run) -> TrainedText:
    """What the run's ancestors were trained on."""
    if recorded := read_trained_text(run.parent_text):
        return recorded
    with suppress(UserError):
        if load_config(run.config).training.init_from:
            return UNKNOWN_TEXT
    return NO_TEXT


def record_trained_text(run: Run, corpora: list[Corpus]) -> None:
    if not run.trained_text.exists():
        write_trained_text(run.trained_text, _trained_text(run, corpora))


def _read_text_again(run: Run) -> TrainedText:
    """A run has no record until it ends. Its corpus serves instead, if that has not changed."""
    with suppress(UserError, OSError):
        config, last = load_config(run.config), read_checkpoint(run.checkpoints)
        corpora = load_directions(config.data, find_task(config.task).corpus_kind, parent_keys(run))
        if last and data_digests(corpora).items() <= last.spec.digests.items():
            return _trained_text(run, corpora)
    return UNKNOWN_TEXT


def _trained_text(run: Run, corpora: list[Corpus]) -> TrainedText:
    inherited = inherited_text(run)
    keys = np.fromiter(_training_keys(corpora), np.uint64)
    return inherited._replace(keys=np.union1d(inherited.keys, keys))


def _training_keys(corpora: list[Corpus]) -> Iterator[int]:
    parallel = (chain(corpus.train, corpus.dictionary) for corpus in as_read(corpora))
    monolingual = (corpus.monolingual for corpus in corpora)
    for pair in chain(*parallel, *monolingual):
        yield from example_keys(pair, corpora[0].kind.parallel)

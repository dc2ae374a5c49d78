"""Reads again the corpus that a run was trained on."""

import numpy as np

from seq2rnn.config.loading import load_config
from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.directions import load_directions
from seq2rnn.corpus.loading import Corpus
from seq2rnn.errors import UserError
from seq2rnn.runs.digests import data_digests
from seq2rnn.storage.checkpoints import read_checkpoint
from seq2rnn.storage.run_folder import Run
from seq2rnn.storage.trained_text import NO_TEXT, read_trained_text
from seq2rnn.tasks.translation import TranslationTask


def parent_keys(run: Run) -> np.ndarray:
    """The keys of the texts that were kept out of the run's dev and test splits."""
    return (read_trained_text(run.parent_text) or NO_TEXT).keys


def read_run_corpus(run: Run) -> tuple[DataConfig, list[Corpus]]:
    """It is an error if the training pairs are no longer those that the run's checkpoint knows.

    The dictionary and the monolingual text are not read, so their files may have gone.
    """
    if not (last := read_checkpoint(run.checkpoints)):
        raise UserError(f"{run.folder} has no checkpoint to tell whether its corpus has changed.")
    data = load_config(run.config).data
    unread = {"dictionary": None, "monolingual": None}
    data = data.model_copy(update=unread | {"both_directions": data.has_both_directions})
    corpora = load_directions(data, TranslationTask.corpus_kind, parent_keys(run))
    now, before = data_digests(corpora), last.spec.digests
    for key in sorted(now.keys() | before.keys()):
        if key.startswith("data.train") and now.get(key) != before.get(key):
            raise UserError(
                f"The content of `{key}` has changed since {run.folder} was trained, or this "
                "version reads it differently. Undo any change, or train with another `output`."
            )
    return data, corpora

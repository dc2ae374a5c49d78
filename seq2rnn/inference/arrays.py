"""Examples as the padded ids that a Keras model's own `fit` takes."""

from collections.abc import Iterable, Sequence

import numpy as np

from seq2rnn.corpus.examples.encoded import Encoded
from seq2rnn.errors import UserError
from seq2rnn.inference.candidates import encode_for_scoring
from seq2rnn.inference.predictor import as_strings
from seq2rnn.messages import log
from seq2rnn.text.pipeline import Pipeline
from seq2rnn.text.segment import Pair


def pair_arrays(
    pipeline: Pipeline, shortlist: list[int], sources: Iterable[str], targets: Iterable[str]
) -> tuple[list[np.ndarray], np.ndarray]:
    """The pairs are prepared as in training: truecased, with slots and the language's tag."""
    sources, targets = as_strings(sources, "sources"), as_strings(targets, "targets")
    if len(sources) != len(targets):
        raise UserError(f"There are {len(sources)} sources but {len(targets)} targets.")
    reader, writer = pipeline.tokenizers
    encoded, target_ids = encode_for_scoring(pipeline, map(Pair, sources, targets))
    target = padded(target_ids, writer.end_id)
    if shortlist and (count := np.isin(target, shortlist, invert=True).any(1).sum()):
        log.warn(
            f"{count:,} of the {len(target):,} targets have pieces that this model cannot write, "
            "and Keras's `fit` cannot add them. To learn them, fine-tune with `training.init_from`."
        )
    return [padded([source.ids for source in encoded], reader.end_id), target], target


def padded(rows: Sequence[Sequence[int]], end_id: int) -> np.ndarray:
    """[rows, time]. Each row ends with `end_id`, and is padded with it."""
    if not rows:
        raise UserError("There are no examples. Give at least one.")
    return Encoded(rows, end_id).padded(np.arange(len(rows)))[0]

"""`audit`: finds the pairs of a run's `data.train` that are likeliest to be wrong."""

import heapq
import math
from array import array
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.aligning import MAX_LINKS, count_links
from seq2rnn.corpus.directions import split_by_languages
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.corpus.reading.parts import direction_of, open_part
from seq2rnn.errors import UserError
from seq2rnn.evaluation.suspicion import suspect
from seq2rnn.messages import progress
from seq2rnn.runs.run_corpus import read_run_corpus
from seq2rnn.storage.model_folder import read_spec
from seq2rnn.storage.run_folder import run_of
from seq2rnn.tasks.translation import TranslationTask
from seq2rnn.text.cleaning import clean
from seq2rnn.text.segment import NumberedPair, Pair
from seq2rnn.text.tokenizer import Tokenizers


class Suspect(NamedTuple):
    score: float
    reason: str
    file: str
    line: int
    """In a format whose reader knows no lines, such as TBX, the number of the pair."""
    source: str
    target: str


def audit(model: Path, worst: int) -> list[Suspect]:
    """The worst pairs first. Those that the filters dropped for their lengths' ratio count too."""
    run = run_of(model)
    if not run:
        raise UserError(f"{model} is a model without its run. Give the folder that `fit` wrote.")
    data, tokenizers = read_run_corpus(run)[0], read_spec(run.model).tokenizers
    found = (x for group in split_by_languages(data) for x in _judge(group, tokenizers))
    return heapq.nlargest(worst, found, key=lambda x: x.score)


def _judge(data: DataConfig, tokenizers: Tokenizers) -> Iterator[Suspect]:
    """A large corpus is judged in blocks of equal size, each by its own statistics."""
    files: list[str] = []
    lines = array("q")

    def usable() -> Iterator[Pair]:
        for part in data.train or ():
            direction, location = direction_of(part, data), part.location
            for count, raw in enumerate(open_part(part, direction, TranslationTask.corpus_kind), 1):
                pair = Pair(*map(clean, raw))
                if all(0 < len(side) <= data.max_characters for side in pair):
                    place = raw if isinstance(raw, NumberedPair) else NumberedPair.at(count, *raw)
                    files.append(place.file or location)
                    lines.append(place.line)
                    yield pair if direction.source == data.source_language else pair.swapped()

    pairs = PairFile.spool(usable())
    blocks = math.ceil(count_links(pairs, tokenizers) / MAX_LINKS)
    with progress.shown("Auditing") as advance:
        for start, stop in pairwise(np.linspace(0, len(pairs), blocks + 1, dtype=int).tolist()):
            rows: dict[Pair, int] = {}  # A repeat would vouch for its twin, so only one counts.
            for row, pair in enumerate(pairs[start:stop], start):
                rows.setdefault(pair, row)
            judged = zip(rows.items(), suspect(list(rows), tokenizers), strict=True)
            for (pair, row), (score, reason) in judged:
                yield Suspect(score, reason, files[row], lines[row], *pair)
            advance(stop / len(pairs), f"{stop:,} pairs")

"""From the `data` section of a config to clean train, dev and test pairs."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from seq2rnn.config.schema import DataConfig, Part, TaskName
from seq2rnn.config.tasks import TASKS
from seq2rnn.corpus.cache import DAMAGE, Cache, add_entry, find_entry
from seq2rnn.corpus.carving import carve
from seq2rnn.corpus.filtering import Drops, sift
from seq2rnn.corpus.named import DATA_VARIABLE, read_named
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.corpus.running_text import carve_ends, tidy
from seq2rnn.errors import UserError
from seq2rnn.formats.parts import read_part
from seq2rnn.io.files import noting_files
from seq2rnn.io.locations import is_corpus_name
from seq2rnn.messages import console
from seq2rnn.text.cleaning import Pair, clean

MAX_PAIRS, MAX_CHARACTERS = 50_000_000, 10_000_000_000
LARGE_PAIRS, LARGE_CHARACTERS = 200_000, 20_000_000
"""From either size on, a corpus stays on disk, in the cache."""


class Reading(NamedTuple):
    """One part of a split, and how many pairs it gave before any were dropped."""

    split: str
    part: Part
    pairs: int


@dataclass(frozen=True)
class Corpus:
    """Cleaned pairs in file order, and the record of how they came to be."""

    train: Sequence[Pair]
    """On disk, if it is large."""
    dev: list[Pair]
    test: list[Pair]
    """Empty if the config gives a dev set and no test set."""
    weights: np.ndarray
    """How many times an epoch shows each training pair."""
    readings: list[Reading]
    drops: Drops
    carved: list[str]
    """The splits that were set aside from the training pairs."""
    task: TaskName = "translate"
    cache: Cache = field(default_factory=Cache)

    @property
    def splits(self) -> dict[str, Sequence[Pair]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}


class _Record(BaseModel):
    """All of a corpus that is small however large the corpus is."""

    dev: list[Pair]
    test: list[Pair]
    readings: list[Reading]
    drops: Drops
    carved: list[str]


def load_corpus(data: DataConfig, task: TaskName = "translate") -> Corpus:
    """Reads every split as a stream, unless the cache has them from the same files."""
    settings = (task, data.model_dump(exclude={"copy_literals"}), os.environ.get(DATA_VARIABLE))
    if folder := find_entry(settings):
        try:
            return _open(folder, task)
        except DAMAGE:
            shutil.rmtree(folder, ignore_errors=True)
    reader = _Reader(data, task)
    with noting_files() as sources:
        train, weights, record = _prepare(reader)
    if reader.pairs < LARGE_PAIRS and reader.characters < LARGE_CHARACTERS:
        pairs = list(train)
        return Corpus(pairs, weights=np.resize(weights, len(pairs)), task=task, **dict(record))

    def make(folder: Path) -> None:
        PairFile.save(console.stream("Storing", train, reader.pairs), folder)
        np.save(folder / "weights.npy", weights)
        (folder / "record.json").write_text(record.model_dump_json(), encoding="utf-8")

    if not all(sources.values()):  # What came through a pipe is never found again.
        sources["pipe"] = uuid.uuid4().hex
    return _open(add_entry(settings, sources, make), task)


def _open(folder: Path, task: TaskName) -> Corpus:
    record = _Record.model_validate_json((folder / "record.json").read_bytes())
    train = PairFile.open(folder)
    weights = np.broadcast_to(np.load(folder / "weights.npy", mmap_mode="r"), len(train))
    return Corpus(train, weights=weights, task=task, cache=Cache(folder), **dict(record))


def _prepare(reader: "_Reader") -> tuple[Iterable[Pair], np.ndarray, _Record]:
    """Only training pairs are ever dropped. Running text loses nothing, and has one weight."""
    if reader.task == "language_model":
        lines = PairFile.spool(pair for pair, _ in reader.read("train"))
        reader.check("train", lines)
        held_out, carved = reader.held_out()
        train, splits = carve_ends(lines, carved)
        weights, drops = np.ones(1, np.float32), Drops()
    else:
        translations = reader.task == "translate"
        pairs, kept, weights, drops = sift(reader.read("train"), reader.data, translations)
        if not kept.any():
            raise UserError(
                f"Nothing is left of `data.train`: all {drops.counts.total():,} {reader.noun} were "
                f"dropped ({drops}). Check the languages, the columns and `data.max_characters`."
            )
        (held_out, carved), rows, splits = reader.held_out(), np.flatnonzero(kept), {}
        candidates = console.stream("Carving", compress(pairs, kept), len(rows))
        for name, chosen in carve(candidates, carved).items() if carved else ():
            splits[name] = [pairs[row] for row in rows[chosen].tolist()]
            kept[rows[chosen]] = False
        train, weights = compress(pairs, kept), weights[kept]
    record = _Record(**held_out | splits, readings=reader.readings, drops=drops, carved=carved)
    return train, weights, record


def load_split(part: Part, task: TaskName) -> list[Pair]:
    """The cleaned examples of one part, to score a model on."""
    return _Reader(DataConfig(train=(part,), test=(part,)), task).whole("test")


def location(part: Part) -> str:
    """Where a part's pairs are, for messages."""
    return part.path or f"{part.source} and {part.target}"


class _Reader:
    """Reads splits, notes what each part gave, and holds their sum to the limits."""

    def __init__(self, data: DataConfig, task: TaskName) -> None:
        self.data, self.task, self.noun = data, task, TASKS[task].examples
        self.clean = tidy if task == "language_model" else clean
        self.readings: list[Reading] = []
        self.pairs = 0
        self.characters = 0

    def read(self, split: str) -> Iterator[tuple[Pair, float]]:
        """Every pair of a split, with its text cleaned and its part's weight."""
        for part in getattr(self.data, split) or ():
            before = self.pairs
            for source, target in self._counted(self._open(part), part):
                yield Pair(self.clean(source), self.clean(target)), part.weight
            if self.pairs == before:
                raise UserError(f"`data.{split}`: there are no {self.noun} in {location(part)}.")
            self.readings.append(Reading(split, part, self.pairs - before))

    def held_out(self) -> tuple[dict[str, list[Pair]], list[str]]:
        """Dev and test as they are given, and the names of those to carve instead."""
        splits = {name: self.whole(name) for name in ("dev", "test")}
        return splits, [name for name, pairs in splits.items() if not (pairs or self.data.dev)]

    def whole(self, split: str) -> list[Pair]:
        """A split that is scored, and so must stay just as the user gave it."""
        pairs = [pair for pair, _ in self.read(split)]
        self.check(split, pairs)
        return pairs

    def check(self, split: str, pairs: Sequence[Pair]) -> None:
        sides = len(TASKS[self.task].sides)
        if pairs and not any(all(pair[:sides]) for pair in pairs):
            raise UserError(
                f"`data.{split}` has no {self.noun} to use: all {len(pairs):,} have a blank "
                "side. Check the languages and the columns."
            )

    def _open(self, part: Part) -> Iterator[Pair]:
        languages = self.data.source_language, self.data.target_language
        if not (part.path and is_corpus_name(part.path)):
            return read_part(part, self.task, languages)
        if part.columns or part.encoding or part.header:
            raise UserError(
                f"{part.path} is a named corpus. Remove its `columns`, `encoding` and `header`."
            )
        return read_named(part.path, *languages, self.task)

    def _counted(self, pairs: Iterator[Pair], part: Part) -> Iterator[Pair]:
        first = list(islice(pairs, 1))  # Lets a download finish with its bar before this one opens.
        with console.progress("Reading") as advance:
            for pair in chain(first, pairs):
                self.pairs += 1
                self.characters += len(pair.source) + len(pair.target)
                if self.pairs > MAX_PAIRS or self.characters > MAX_CHARACTERS:
                    raise UserError(
                        f"With {location(part)}, the corpus passes the limit of {MAX_PAIRS:,} "
                        f"pairs or {MAX_CHARACTERS:,} characters. Train on a part of it."
                    )
                if self.pairs % 10_000 == 0:
                    advance(None, f"{self.pairs:,} {self.noun}")
                yield pair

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

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.cache import DAMAGE_ERRORS, Cache, add_entry, find_entry, fingerprint
from seq2rnn.corpus.carving import carve
from seq2rnn.corpus.filtering import Drops, filter_pairs
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.named import DATA_VARIABLE, read_named
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.corpus.running_text import carve_ends
from seq2rnn.errors import UserError
from seq2rnn.io.files import recording_files
from seq2rnn.io.locations import is_corpus_name
from seq2rnn.messages import progress
from seq2rnn.text.cleaning import clean, clean_running_text
from seq2rnn.text.segment import Pair

MAX_PAIRS, MAX_CHARACTERS = 50_000_000, 10_000_000_000
LARGE_PAIRS, LARGE_CHARACTERS = 200_000, 20_000_000
"""A corpus that reaches either size stays on disk, in the cache."""


class PartCount(NamedTuple):
    """One part of a split, and how many pairs it gave before any were dropped."""

    split: str
    location: str
    weight: float
    pairs: int


@dataclass(frozen=True)
class Corpus:
    """Cleaned pairs in file order, with a record of what was read, dropped and carved."""

    train: Sequence[Pair]
    """A large corpus keeps these on disk."""
    dev: list[Pair]
    test: list[Pair]
    """Empty if the config gives a dev set and no test set."""
    weights: np.ndarray
    """How many times an epoch shows each training pair."""
    part_counts: list[PartCount]
    drops: Drops
    carved: list[str]
    """The splits that were set aside from the training pairs."""
    kind: CorpusKind
    cache: Cache = field(default_factory=Cache)

    @property
    def splits(self) -> dict[str, Sequence[Pair]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}


class _Record(BaseModel):
    """The parts of a corpus that stay small, however large the corpus is."""

    dev: list[Pair]
    test: list[Pair]
    part_counts: list[PartCount]
    drops: Drops
    carved: list[str]


def load_corpus(data: DataConfig, kind: CorpusKind) -> Corpus:
    """Reads every split as a stream, unless the cache already holds the result for these files."""
    key = _cache_key(data, kind)
    if folder := find_entry(key):
        try:
            return _open(folder, kind)
        except DAMAGE_ERRORS:
            shutil.rmtree(folder, ignore_errors=True)
    reader = _Reader(data, kind)
    with recording_files() as sources:
        train, weights, record = _prepare(reader)
    if reader.pairs < LARGE_PAIRS and reader.characters < LARGE_CHARACTERS:
        pairs = list(train)
        return Corpus(pairs, weights=np.resize(weights, len(pairs)), kind=kind, **dict(record))

    def make(folder: Path) -> None:
        PairFile.save(progress.count_items("Storing", train, reader.pairs), folder)
        np.save(folder / "weights.npy", weights)
        (folder / "record.json").write_text(record.model_dump_json(), encoding="utf-8")

    if not all(sources.values()):  # A pipe has no hash, so its cache entry must never match.
        sources["pipe"] = uuid.uuid4().hex
    return _open(add_entry(key, sources, make), kind)


def _cache_key(data: DataConfig, kind: CorpusKind) -> tuple:
    """Everything that decides a corpus, except the content of its files."""
    tables = [part.pairs for split in (data.train, data.dev, data.test) for part in split or ()]
    settings = data.model_dump(exclude={"copy_literals"})
    return kind.task, settings, fingerprint(tables), os.environ.get(DATA_VARIABLE)


def _open(folder: Path, kind: CorpusKind) -> Corpus:
    record = _Record.model_validate_json((folder / "record.json").read_bytes())
    train = PairFile.open(folder)
    weights = np.broadcast_to(np.load(folder / "weights.npy", mmap_mode="r"), len(train))
    return Corpus(train, weights=weights, kind=kind, cache=Cache(folder), **dict(record))


def _prepare(reader: "_Reader") -> tuple[Iterable[Pair], np.ndarray, _Record]:
    """Filters and carves. Only training pairs are ever dropped, and never from running text."""
    if reader.kind.running_text:
        lines = PairFile.spool(pair for pair, _ in reader.read("train"))
        reader.check("train", lines)
        held_out, carved = reader.held_out()
        train, splits = carve_ends(lines, carved)
        weights, drops = np.ones(1, np.float32), Drops()
    else:
        pairs, kept, weights, drops = filter_pairs(
            reader.read("train"), reader.data, reader.kind.parallel
        )
        if not kept.any():
            raise UserError(
                f"Nothing is left of `data.train`: all {drops.counts.total():,} {reader.noun} were "
                f"dropped ({drops}). Check the languages, the columns and `data.max_characters`."
            )
        (held_out, carved), rows, splits = reader.held_out(), np.flatnonzero(kept), {}
        candidates = progress.count_items("Carving", compress(pairs, kept), len(rows))
        for name, chosen in carve(candidates, carved).items() if carved else ():
            splits[name] = [pairs[row] for row in rows[chosen].tolist()]
            kept[rows[chosen]] = False
        train, weights = compress(pairs, kept), weights[kept]
    record = _Record(
        **held_out | splits, part_counts=reader.part_counts, drops=drops, carved=carved
    )
    return train, weights, record


def load_split(part: Part, kind: CorpusKind) -> list[Pair]:
    """The cleaned examples of one part, to score a model on."""
    return _Reader(DataConfig(train=(part,), test=(part,)), kind).read_unfiltered("test")


class _Reader:
    """Reads splits, counts the pairs in each part, and checks the total against the limits."""

    def __init__(self, data: DataConfig, kind: CorpusKind) -> None:
        self.data, self.kind, self.noun = data, kind, kind.examples
        self.clean = clean_running_text if kind.running_text else clean
        self.part_counts: list[PartCount] = []
        self.pairs = 0
        self.characters = 0

    def read(self, split: str) -> Iterator[tuple[Pair, float]]:
        """Every pair of a split, with its text cleaned and its part's weight."""
        for part in getattr(self.data, split) or ():
            before = self.pairs
            for source, target in self._counted(self._open(part), part):
                yield Pair(self.clean(source), self.clean(target)), part.weight
            if self.pairs == before:
                raise UserError(f"`data.{split}`: there are no {self.noun} in {part.location}.")
            self.part_counts.append(
                PartCount(split, part.location, part.weight, self.pairs - before)
            )

    def held_out(self) -> tuple[dict[str, list[Pair]], list[str]]:
        """Dev and test as the user gave them, and the names of the splits that must be carved."""
        splits = {name: self.read_unfiltered(name) for name in ("dev", "test")}
        return splits, [name for name, pairs in splits.items() if not (pairs or self.data.dev)]

    def read_unfiltered(self, split: str) -> list[Pair]:
        """Reads a split that will be scored, so none of its pairs may be dropped."""
        pairs = [pair for pair, _ in self.read(split)]
        self.check(split, pairs)
        return pairs

    def check(self, split: str, pairs: Sequence[Pair]) -> None:
        sides = len(self.kind.sides)
        if pairs and not any(all(pair[:sides]) for pair in pairs):
            raise UserError(
                f"`data.{split}` has no {self.noun} to use: all {len(pairs):,} have a blank "
                "side. Check the languages and the columns."
            )

    def _open(self, part: Part) -> Iterator[Pair]:
        languages = self.data.source_language, self.data.target_language
        if not (part.path and is_corpus_name(part.path)):
            return self.kind.read(part, languages)
        if part.columns or part.encoding or part.header:
            raise UserError(
                f"{part.path} is a named corpus. Remove its `columns`, `encoding` and `header`."
            )
        return read_named(part.path, languages, self.kind)

    def _counted(self, pairs: Iterator[Pair], part: Part) -> Iterator[Pair]:
        # Reading one pair first lets a download close its progress bar before this one opens.
        first = list(islice(pairs, 1))
        with progress.shown("Reading") as advance:
            for pair in chain(first, pairs):
                self.pairs += 1
                self.characters += len(pair.source) + len(pair.target)
                if self.pairs > MAX_PAIRS or self.characters > MAX_CHARACTERS:
                    raise UserError(
                        f"With {part.location}, the corpus passes the limit of {MAX_PAIRS:,} "
                        f"pairs or {MAX_CHARACTERS:,} characters. Train on a part of it."
                    )
                if self.pairs % 10_000 == 0:
                    advance(None, f"{self.pairs:,} {self.noun}")
                yield pair

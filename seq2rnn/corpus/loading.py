"""From the `data` section of a config to clean train, dev and test pairs."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.cache import DAMAGE_ERRORS, Cache, add_entry, find_entry, fingerprint, verified
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.corpus.reading.carving import NO_KEYS, carve, find_seen, source_key
from seq2rnn.corpus.reading.filtering import Drops, filter_pairs
from seq2rnn.corpus.reading.named import DATA_VARIABLE
from seq2rnn.corpus.reading.parts import PartCount, SplitReader
from seq2rnn.corpus.reading.running_text import carve_ends
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.folders import list_files
from seq2rnn.files.opening import recording_files
from seq2rnn.messages import progress
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair

LARGE_PAIRS, LARGE_CHARACTERS = 200_000, 20_000_000
"""A corpus that reaches either size stays on disk, in the cache."""

UNDETERMINED = Direction("und", "und")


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
    samples: dict[str, list[Pair]] = field(default_factory=dict)
    """Some pairs of each training file."""
    direction: Direction = UNDETERMINED
    cache: Cache = field(default_factory=Cache)
    dictionary: Sequence[Pair] = ()
    monolingual: Sequence[Pair] = ()
    """Lines in the target language, each as a pair with no target."""
    is_reversed: bool = False
    """Whether it is another direction's pairs, with their sides swapped."""
    section: int = 0
    whole_size: int = 0
    """If it is one section of a larger corpus: its number, and that corpus's training pairs."""

    @property
    def size(self) -> int:
        """The number of training pairs in all sections."""
        return self.whole_size or len(self.train)

    @property
    def splits(self) -> dict[str, Sequence[Pair]]:
        return {"train": self.train, "dev": self.dev, "test": self.test}

    def find_in_train(self, source_keys: Iterable[int]) -> set[int]:
        """The keys that a training pair has too. No carved source does, so those need no search."""
        keys = set(source_keys)
        if not self.is_reversed:
            for name in self.carved:
                keys.difference_update(map(source_key, self.splits[name]))
        return keys.intersection(map(source_key, self.train)) if keys else keys


class _Record(BaseModel):
    """The parts of a corpus that stay small, however large the corpus is."""

    dev: list[Pair]
    test: list[Pair]
    part_counts: list[PartCount]
    drops: Drops
    carved: list[str]
    samples: dict[str, list[Pair]]


def load_corpus(data: DataConfig, kind: CorpusKind, seen_keys: np.ndarray = NO_KEYS) -> Corpus:
    """The splits of one direction. A part in the reverse direction has its sides swapped.

    Args:
        seen_keys: those of the texts that a parent model was trained on. Dev and test avoid them.
    """
    direction = Direction(data.source_language, data.target_language)
    return replace(_load(data, kind, seen_keys), direction=direction)


def _load(data: DataConfig, kind: CorpusKind, seen_keys: np.ndarray) -> Corpus:
    """Reads every split as a stream, unless the cache already holds the result for these files."""
    key = _cache_key(data, kind), hashlib.sha256(seen_keys.tobytes()).hexdigest()
    if folder := find_entry(key):
        try:
            return _open(verified(folder), kind)
        except DAMAGE_ERRORS:
            shutil.rmtree(folder, ignore_errors=True)
    reader = SplitReader(data, kind)
    with recording_files() as sources:
        train, weights, record = _prepare(reader, seen_keys)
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
    settings = data.model_dump(
        exclude={"copy_literals", "keep", "dictionary", "monolingual", "both_directions"}
    )
    parts = [part for split in data.parts.values() for part in split]
    files = [list_files(x) for part in parts for x in (part.path, part.source, part.target)]
    return kind.task, settings, files, fingerprint(tables), os.environ.get(DATA_VARIABLE)


def _open(folder: Path, kind: CorpusKind) -> Corpus:
    record = _Record.model_validate_json((folder / "record.json").read_bytes())
    train = PairFile.open(folder)
    weights = np.broadcast_to(np.load(folder / "weights.npy", mmap_mode="r"), len(train))
    return Corpus(train, weights=weights, kind=kind, cache=Cache(folder), **dict(record))


def _prepare(
    reader: SplitReader, seen_keys: np.ndarray
) -> tuple[Iterable[Pair], np.ndarray, _Record]:
    """Filters and carves. Only training pairs are filtered, and never those of running text."""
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
        held_out, carved = reader.held_out()
        rows, splits = np.flatnonzero(kept), {}
        if carved:
            seen = None
            if seen_keys.size:
                seen = find_seen(compress(pairs, kept), seen_keys, reader.kind.parallel)
            candidates = progress.count_items("Carving", compress(pairs, kept), len(rows))
            for name, chosen in carve(candidates, carved, seen).items():
                splits[name] = [pairs[row] for row in rows[chosen].tolist()]
                kept[rows[chosen]] = False
        train, weights = compress(pairs, kept), weights[kept]
    held_out |= splits
    record = _Record(
        dev=_unseen(held_out["dev"], seen_keys, reader.kind),
        test=_unseen(held_out["test"], seen_keys, reader.kind),
        part_counts=reader.part_counts,
        drops=drops,
        carved=carved,
        samples=reader.samples,
    )
    return train, weights, record


def _unseen(pairs: list[Pair], seen_keys: np.ndarray, kind: CorpusKind) -> list[Pair]:
    """A split that has nothing new stays whole. Training needs one, but it will give no verdict."""
    unseen = list(compress(pairs, ~find_seen(pairs, seen_keys, kind.parallel)))
    return unseen if any(all(pair[: len(kind.sides)]) for pair in unseen) else pairs


def load_split(part: Part, kind: CorpusKind) -> list[Pair]:
    """The cleaned examples of one part, to score a model on."""
    return SplitReader(DataConfig(train=(part,), test=(part,)), kind).read_unfiltered("test")

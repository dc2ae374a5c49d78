"""Streams the cleaned pairs of a config's parts, and counts them."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from seq2rnn.config.locations import is_corpus_name
from seq2rnn.config.schema import DataConfig, Part
from seq2rnn.corpus.kind import CorpusKind
from seq2rnn.corpus.reading.named import read_named
from seq2rnn.errors import UserError
from seq2rnn.files.corpora.folders import read_files
from seq2rnn.messages import progress
from seq2rnn.text.cleaning import clean, clean_running_text
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair

MAX_PAIRS, MAX_CHARACTERS = 50_000_000, 10_000_000_000
SAMPLED_FILES, PAIRS_OF_A_FILE = 100, 500


class PartCount(NamedTuple):
    """One part of a split, and how many pairs it gave before any were dropped."""

    split: str
    location: str
    weight: float
    pairs: int


def direction_of(part: Part, data: DataConfig) -> Direction:
    return Direction(
        part.source_language or data.source_language, part.target_language or data.target_language
    )


def open_part(part: Part, languages: Direction, kind: CorpusKind) -> Iterator[Pair]:
    """The part's pairs as they are written."""
    if not (part.path and is_corpus_name(part.path)):
        return read_files(part, languages, kind.read, kind.parallel)
    if part.columns or part.encoding or part.header:
        raise UserError(
            f"{part.path} is a named corpus. Remove its `columns`, `encoding` and `header`."
        )
    return read_named(part.path, languages, kind)


class SplitReader:
    """Reads splits, counts the pairs in each part, and checks the total against the limits."""

    def __init__(self, data: DataConfig, kind: CorpusKind) -> None:
        self.data, self.kind, self.noun = data, kind, kind.examples
        self.clean = clean_running_text if kind.running_text else clean
        self.part_counts: list[PartCount] = []
        self.samples: dict[str, list[Pair]] = {}
        """Some pairs of each training file, for the checks that compare files."""
        self._offered, self._random = Counter[str](), random.Random(0)
        self.pairs = 0
        self.characters = 0

    def read(self, split: str) -> Iterator[tuple[Pair, float]]:
        """Every pair of a split, with its text cleaned and its part's weight."""
        for part in getattr(self.data, split) or ():
            before, location = self.pairs, part.location
            for raw in self._counted(self._open(part), part):
                pair = Pair(self.clean(raw.source), self.clean(raw.target))
                if split == "train":
                    self._sample(getattr(raw, "file", None) or location, pair)
                yield pair, part.weight
            if self.pairs == before:
                raise UserError(f"`data.{split}`: there are no {self.noun} in {part.location}.")
            self.part_counts.append(PartCount(split, location, part.weight, self.pairs - before))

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

    def _sample(self, file: str, pair: Pair) -> None:
        """It is reservoir sampling, since the start of a sorted file is unlike the rest of it."""
        if not (all(pair) and (file in self.samples or len(self.samples) < SAMPLED_FILES)):
            return
        sample = self.samples.setdefault(file, [])
        self._offered[file] += 1
        is_full = len(sample) == PAIRS_OF_A_FILE
        place = self._random.randrange(self._offered[file]) if is_full else len(sample)
        if place < PAIRS_OF_A_FILE:
            sample[place : place + 1] = [Pair(*(side[:300] for side in pair))]

    def _open(self, part: Part) -> Iterator[Pair]:
        direction = direction_of(part, self.data)
        pairs = open_part(part, direction, self.kind)
        return pairs if direction.source == self.data.source_language else map(Pair.swapped, pairs)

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

"""Drops the training pairs that would teach a model nothing, or the wrong thing."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from seq2rnn.config.schema import DataConfig
from seq2rnn.corpus.pair_file import PairFile
from seq2rnn.text.segment import Pair

# Added to both lengths before they are compared, since "Go." may well be "Pónganse en camino."
SLACK_CHARACTERS = 10
_MERGED_VERSE = "<range>"


class Reason(StrEnum):
    BLANK = "blank side"
    TOO_LONG = "too long"
    RATIO = "odd length ratio"
    REPEAT = "exact repeat"
    RANGE = "merged verses"
    HELD_OUT = "held out for another direction"


@dataclass
class Drops:
    """How many pairs were dropped for each reason, and the first example of each."""

    counts: Counter[Reason] = field(default_factory=Counter)
    examples: dict[Reason, Pair] = field(default_factory=dict)

    def add(self, reason: Reason, pair: Pair, count: int = 1) -> None:
        self.counts[reason] += count
        self.examples.setdefault(reason, pair)

    def __str__(self) -> str:
        return ", ".join(f"{reason}: {count:,}" for reason, count in self.counts.most_common())


class Filtered(NamedTuple):
    pairs: PairFile
    """All pairs that are neither blank nor too long. `kept` says which of them stay."""
    kept: np.ndarray
    weights: np.ndarray
    drops: Drops


def filter_pairs(
    weighted: Iterable[tuple[Pair, float]], data: DataConfig, parallel: bool = True
) -> Filtered:
    """Keeps the usable pairs in order, with their weights. Of repeats, the largest weight counts.

    The text goes to disk as it comes, and only a few numbers about each pair stay in memory.
    """
    drops, hashes, given, sizes = Drops(), array("q"), array("f"), array("H")

    def usable() -> Iterator[Pair]:
        # A Bible has this mark in place of a verse that was merged into the one before.
        for (pair, weight), (following, _) in pairwise(chain(weighted, [(Pair("", ""), 0)])):
            if _MERGED_VERSE in pair or _MERGED_VERSE in following:
                drops.add(Reason.RANGE, pair)
            elif not all(pair):
                drops.add(Reason.BLANK, pair)
            elif max(map(len, pair)) > data.max_characters:
                drops.add(Reason.TOO_LONG, pair)
            else:
                hashes.append(hash(pair))
                given.append(weight)
                sizes.extend(map(len, pair))
                yield pair

    pairs = PairFile.spool(usable())
    kept, weights = _first_of_each(np.asarray(hashes), np.asarray(given))
    reasons = {Reason.REPEAT: ~kept}
    if parallel and pairs:
        source, target = np.asarray(sizes).reshape(-1, 2).T
        usual = float(np.median(target[kept] / source[kept]))
        reasons[Reason.RATIO] = kept & (_imbalance(source, target, usual) > data.max_length_ratio)
    for reason, dropped in reasons.items():
        if dropped.any():
            drops.add(reason, pairs[int(dropped.argmax())], int(dropped.sum()))
            kept = kept & ~dropped
    return Filtered(pairs, kept, weights, drops)


def _first_of_each(hashes: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Marks the first row with each hash, and gives it the largest weight of its repeats."""
    order = np.argsort(hashes, kind="stable")
    ordered, kept = hashes[order], np.zeros(len(hashes), bool)
    if len(hashes):
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        kept[order[starts]] = True
        weights[order[starts]] = np.maximum.reduceat(weights[order], starts)
    return kept, weights


def _imbalance(source: np.ndarray, target: np.ndarray, usual: float) -> np.ndarray:
    """How many times longer one side is than the other, allowing for the languages' usual ratio.

    `usual` is the median of target characters per source character, which is about a third for
    translation into Chinese. Both lengths are scaled to the language that uses more characters.
    """
    ratio = source * max(usual, 1.0) + SLACK_CHARACTERS
    ratio /= target * max(1 / usual, 1.0) + SLACK_CHARACTERS
    return np.maximum(ratio, 1 / ratio)

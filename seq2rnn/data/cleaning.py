"""Drops the training pairs that would teach a model nothing, or the wrong thing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import median

from seq2rnn.config.schema import DataConfig
from seq2rnn.data.text import Pair

# Added to both lengths before they are compared, since "Go." may well be "Pónganse en camino."
SLACK_CHARACTERS = 10


class Reason(StrEnum):
    BLANK = "blank side"
    TOO_LONG = "too long"
    RATIO = "odd length ratio"
    REPEAT = "exact repeat"


@dataclass
class Drops:
    """How many pairs went for each reason, and the first of them."""

    counts: Counter[Reason] = field(default_factory=Counter)
    examples: dict[Reason, Pair] = field(default_factory=dict)

    def add(self, reason: Reason, pair: Pair) -> None:
        self.counts[reason] += 1
        self.examples.setdefault(reason, pair)

    def __str__(self) -> str:
        return ", ".join(f"{reason}: {count:,}" for reason, count in self.counts.most_common())


def sift(
    pairs: Iterable[tuple[Pair, float]], data: DataConfig, translations: bool = True
) -> tuple[dict[Pair, float], Drops]:
    """Keeps the sound pairs in order, with their weights. A repeat keeps its largest weight."""
    kept: dict[Pair, float] = {}
    drops = Drops()
    for pair, weight in pairs:
        if not all(pair):
            drops.add(Reason.BLANK, pair)
        elif max(map(len, pair)) > data.max_characters:
            drops.add(Reason.TOO_LONG, pair)
        elif pair in kept:
            drops.add(Reason.REPEAT, pair)
            kept[pair] = max(kept[pair], weight)
        else:
            kept[pair] = weight

    if translations and kept:
        usual = usual_ratio(kept)
        for pair in [pair for pair in kept if _imbalance(pair, usual) > data.max_length_ratio]:
            drops.add(Reason.RATIO, pair)
            del kept[pair]
    return kept, drops


def usual_ratio(pairs: Iterable[Pair]) -> float:
    """The median of target characters per source character: about a third into Chinese."""
    return median(len(pair.target) / len(pair.source) for pair in pairs)


def _imbalance(pair: Pair, usual: float) -> float:
    """How many times longer one side is, with both in characters of the wordier language."""
    source = len(pair.source) * max(usual, 1) + SLACK_CHARACTERS
    target = len(pair.target) * max(1 / usual, 1) + SLACK_CHARACTERS
    return max(source / target, target / source)

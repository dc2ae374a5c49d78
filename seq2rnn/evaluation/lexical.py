"""How well a pair's pieces translate one another, by what all other pairs say (IBM model 1).

Each pair's own counts are left out. So unlike a network, this cannot memorise a wrong pair.
"""

from collections.abc import Sequence

import numpy as np

ITERATIONS = 4
SMOOTHING = 1.0
"""How many counts' worth of a piece's plain frequency each of its probabilities has."""
BACKGROUND = 0.5
"""The share of a target's pieces that are taken to translate nothing."""


def lexical_evidence(
    sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
) -> np.ndarray:
    """For each pair, how many nats likelier its source makes an average piece of its target."""
    sides = [[sorted(set(ids)) or [0] for ids in side] for side in (sources, targets)]
    (source, source_sizes), (target, target_sizes) = (
        (np.concatenate(side), np.array(list(map(len, side)))) for side in sides
    )
    # A link joins a place in `target` to a place in `source` of the same pair.
    pair = np.repeat(np.arange(len(targets)), target_sizes)
    links = source_sizes[pair]
    to = np.repeat(np.arange(len(target)), links)
    first = np.cumsum(source_sizes) - source_sizes
    origin = np.arange(len(to)) + np.repeat(first[pair] - (np.cumsum(links) - links), links)
    given = source[origin]
    kind = np.unique(given * (target.max() + 1) + target[to], return_inverse=True)[1]

    frequency = np.bincount(target)[target] / len(target)
    probability = frequency[to]
    for _ in range(ITERATIONS):
        explained = (1 - BACKGROUND) * probability / links[to]
        count = explained / (np.bincount(to, explained) + BACKGROUND * frequency)[to]
        together = np.bincount(kind, count)[kind] - count + SMOOTHING * frequency[to]
        total = np.bincount(given, count)[given] - np.bincount(origin, count)[origin] + SMOOTHING
        probability = together / total
    ratio = BACKGROUND + (1 - BACKGROUND) * np.bincount(to, probability) / links / frequency
    return np.bincount(pair, np.log(ratio)) / target_sizes

"""chrF between all pairs of a few texts at once. sacreBLEU would take each pair by itself."""

from collections.abc import Sequence

import numpy as np

ORDERS = 6
BETA = 2


def pairwise_chrf(texts: Sequence[str]) -> np.ndarray:
    """[hypothesis, reference], from 0 to 1."""
    letters = ["".join(text.split()) for text in texts]
    lengths = np.array(list(map(len, letters)))
    codes = np.frombuffer("".join(letters).encode("utf-32-le", "surrogatepass"), np.int32)
    owner = np.repeat(np.arange(len(texts)), lengths)
    left = np.cumsum(lengths)[owner] - np.arange(len(codes))  # The letters from here to the end.
    precision, recall, orders = np.zeros((3, len(texts), len(texts)))
    grams = np.zeros(len(codes), np.int64)  # The number of the n-gram that starts at each letter.
    for order in range(1, ORDERS + 1):
        grams = np.unique(grams << 21 | np.roll(codes, 1 - order), return_inverse=True)[1]
        matches = _matches(owner[left >= order], grams[left >= order], len(texts))
        totals = np.maximum(matches.diagonal(), 1)
        precision += matches / totals[:, None]
        recall += matches / totals
        orders += np.minimum.outer(lengths, lengths) >= order
    harmonic = (1 + BETA**2) * precision * recall / np.maximum(BETA**2 * precision + recall, 1e-9)
    return harmonic / np.maximum(orders, 1)


def _matches(owner: np.ndarray, grams: np.ndarray, texts: int) -> np.ndarray:
    """How many n-grams each two texts share. A text's second copy of one counts as another."""
    ordered = np.sort(grams * texts + owner)
    copy = np.arange(len(ordered)) - ordered.searchsorted(ordered)
    kinds, column = np.unique(ordered // texts * len(ordered) + copy, return_inverse=True)
    present = np.zeros((texts, len(kinds)), np.float32)
    present[ordered % texts, column] = 1
    return present @ present.T

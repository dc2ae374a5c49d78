"""Finds the training sentence that is most like a given one: the cosine of tf-idf n-grams."""

from collections.abc import Sequence

import numpy as np

ORDER = 4
BUCKETS = 1 << 20


def nearest_rows(known: Sequence[str], queries: Sequence[str]) -> list[int]:
    """For each query, the number of the closest of the known texts."""
    gram, row = np.divmod(np.unique(_keys(known)), len(known))
    counts = np.bincount(gram, minlength=BUCKETS)
    starts, weights = np.cumsum(counts) - counts, np.log((1 + len(known)) / (0.5 + counts)) ** 2
    norms = np.sqrt(np.bincount(row, weights[gram], len(known))) + 1e-9
    found = []
    for query in queries:
        grams = np.unique(_keys([query]))
        rows = np.concatenate([row[starts[x] : starts[x] + counts[x]] for x in grams])
        shared = np.bincount(rows, np.repeat(weights[grams], counts[grams]), len(known))
        found.append(int((shared / norms).argmax()))
    return found


def _keys(texts: Sequence[str]) -> np.ndarray:
    """For each n-gram of letters, its hash times the number of texts, plus its text's number."""
    padded = [f" {text.casefold()} ".ljust(ORDER) for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "surrogatepass"), np.int32)
    row = np.repeat(np.arange(len(texts)), list(map(len, padded)))
    hashes = np.zeros(len(codes) - ORDER + 1, np.int64)
    for offset in range(ORDER):
        hashes = (hashes * 65_599 + codes[offset : offset + len(hashes)]) % BUCKETS
    is_inside = row[: len(hashes)] == row[ORDER - 1 :]
    return (hashes * len(texts) + row[: len(hashes)])[is_inside]

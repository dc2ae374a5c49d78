"""Sets dev and test pairs aside from the training pairs, where the user gave none."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.text.segment import Pair

MAX_PAIRS = 1000
MAX_SHARE = 0.05

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def source_key(pair: Pair) -> int:
    """A hash that is equal for sources that differ only in case, punctuation and spacing."""
    letters = _NOT_A_LETTER_OR_DIGIT.sub("", pair.source.casefold())
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest())


def carve(pairs: Iterable[Pair], held_out: Sequence[str]) -> dict[str, np.ndarray]:
    """For each named split, which of the pairs go to it. The rest share no source with any.

    Sources are taken in the order of their hashes, so neither the seed nor the order of the
    file has a say, and a few more lines in it leave the held-out pairs much as they were.
    """
    keys = np.fromiter(map(source_key, pairs), np.uint64)
    sources, sizes = np.unique(keys, return_counts=True)
    if len(sizes) <= len(held_out):
        raise UserError(
            f"`data.train` has too few different sources ({len(sizes)}) to set "
            f"{' and '.join(held_out)} pairs aside. Add pairs, or give `data.dev`."
        )
    quota = min(MAX_PAIRS, int(MAX_SHARE * len(keys)))
    return {name: np.isin(keys, sources[_take(sizes, quota)]) for name in held_out}


def _take(sizes: np.ndarray, quota: int) -> list[int]:
    """The first sources whose pairs all fit the quota, and at least one. Their sizes become 0."""
    room = max(quota, sizes[sizes > 0].min())
    taken = []
    for source, size in enumerate(sizes):
        if 0 < size <= room:
            taken.append(source)
            room -= size
        if not room:
            break
    sizes[taken] = 0
    return taken

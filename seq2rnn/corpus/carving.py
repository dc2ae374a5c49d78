"""Carving: holds dev and test pairs out of the training pairs, if the user gave none."""

import hashlib
import re
from collections.abc import Iterable, Sequence

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.text.segment import Pair

MAX_PAIRS = 1000
MAX_SHARE = 0.05

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
_SUCH_ASCII_BYTES = bytes(code for code in range(128) if not chr(code).isalnum())


def source_key(pair: Pair) -> int:
    return text_key(pair.source)


def text_key(text: str) -> int:
    """A hash that is equal for texts that differ only in case, punctuation and spacing."""
    letters = text.casefold().encode().translate(None, _SUCH_ASCII_BYTES)  # This is the fast way.
    if not letters.isascii():
        letters = _NOT_A_LETTER_OR_DIGIT.sub("", letters.decode()).encode()
    return int.from_bytes(hashlib.blake2b(letters, digest_size=8).digest())


def carve(pairs: Iterable[Pair], held_out: Sequence[str]) -> dict[str, np.ndarray]:
    """For each named split, a mask of the pairs that go to it. No source is in two splits.

    Sources are taken in the order of their hashes. So the result depends neither on the seed nor on
    the order of the file, and adding a few lines changes it very little.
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
    """Takes the first sources whose pairs all fit in the quota, and always at least one.

    Their entries in `sizes` are set to 0, so that the next split does not take them again.
    """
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

"""Carving: holds dev and test pairs out of the training pairs, if the user gave none."""

import hashlib
import re
from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from seq2rnn.errors import UserError
from seq2rnn.text.segment import Pair

MAX_PAIRS = 1000
MAX_SHARE = 0.05
NO_KEYS = np.empty(0, np.uint64)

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


def example_keys(pair: Pair, parallel: bool) -> list[int]:
    """The keys of the texts that a model learns from an example. Labels and blanks have none."""
    return [text_key(text) for text in (pair if parallel else pair[:1]) if text.strip()]


def find_seen(pairs: Iterable[Pair], seen_keys: np.ndarray, parallel: bool) -> np.ndarray:
    """A mask of the examples that have a text, on either side, whose key is among those given."""
    keys, rows, count = array("Q"), array("q"), 0
    for pair in pairs:
        for key in example_keys(pair, parallel):
            keys.append(key)
            rows.append(count)
        count += 1
    seen = np.zeros(count, bool)
    seen[np.asarray(rows)[np.isin(keys, seen_keys)]] = True
    return seen


def carve(
    pairs: Iterable[Pair], held_out: Sequence[str], seen: np.ndarray | None = None
) -> dict[str, np.ndarray]:
    """For each named split, a mask of the pairs that go to it. No source is in two splits.

    Sources are taken in the order of their hashes. So the result depends neither on the seed nor on
    the order of the file, and adding a few lines changes it very little.

    Args:
        seen: a mask of the pairs that a parent model was trained on. Their sources stay in train,
            unless there are too few others to carve from.
    """
    keys = np.fromiter(map(source_key, pairs), np.uint64)
    sources, sizes = np.unique(keys, return_counts=True)
    if len(sizes) <= len(held_out):
        raise UserError(
            f"`data.train` has too few different sources ({len(sizes)}) to set "
            f"{' and '.join(held_out)} pairs aside. Add pairs, or give `data.dev`."
        )
    quota = min(MAX_PAIRS, int(MAX_SHARE * len(keys)))
    is_seen = np.isin(sources, keys[seen] if seen is not None else NO_KEYS)
    if is_seen.any() and np.count_nonzero(~is_seen) >= len(held_out):
        usual = np.cumsum(sizes) <= quota * len(held_out)
        sizes[is_seen] = 0
        # The new text gives up only its usual share, so that most of it is trained on. What the
        # parent held out has the first hashes, and so is held out again.
        quota = min(quota, max(int(MAX_SHARE * sizes.sum()), sizes[usual].sum() // len(held_out)))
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

"""A language model's text: lines in their order, with their blanks and their spacing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from seq2rnn.data.carving import MAX_SHARE
from seq2rnn.data.text import UNPRINTABLE, Pair
from seq2rnn.errors import UserError

MOST_CARVED_CHARACTERS = 100_000

_UNPRINTABLE_OR_SURROGATE = re.compile(UNPRINTABLE.replace("]", "\ud800-\udfff]"))


def tidy(text: str) -> str:
    """Composes accents (NFC) and makes line ends plain. Other controls but tabs become spaces."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", text)


def characters(lines: Iterable[Pair]) -> int:
    """Each line's end counts as one."""
    return sum(len(line.source) + 1 for line in lines)


def split_off(lines: Sequence[Pair], count: int) -> tuple[Iterable[Pair], list[Pair]]:
    """All but the last `count` characters, and those. The cut may fall inside a line."""
    cut = len(lines)
    while cut and count > len(lines[cut - 1].source):
        cut -= 1
        count -= len(lines[cut].source) + 1
    if not (cut and count):
        return islice(lines, cut), list(lines[cut:])
    line = lines[cut - 1].source
    head, tail = line[: len(line) + 1 - count], line[len(line) + 1 - count :]
    return chain(islice(lines, cut - 1), [Pair(head, "")]), [Pair(tail, ""), *lines[cut:]]


def carve_end(
    lines: Sequence[Pair], held_out: Sequence[str]
) -> tuple[Iterable[Pair], dict[str, list[Pair]]]:
    """What is left to train on, and the named splits: unbroken stretches from the text's end."""
    count = min(MOST_CARVED_CHARACTERS, int(MAX_SHARE * characters(lines)))
    if held_out and count < 2:
        raise UserError(
            f"`data.train` has too few characters ({characters(lines)}) to set "
            f"{' and '.join(held_out)} text aside. Add text, or give `data.dev`."
        )
    train, rest = split_off(lines, count * len(held_out))
    splits = {}
    for name in reversed(held_out):
        earlier, splits[name] = split_off(rest, count)
        rest = list(earlier)
    return train, splits

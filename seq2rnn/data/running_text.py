"""A language model's text: lines in their order, with their blanks and their spacing."""

import re
import unicodedata
from collections.abc import Sequence

from seq2rnn.data.carving import MAX_SHARE
from seq2rnn.data.text import UNPRINTABLE, Pair
from seq2rnn.errors import UserError

MOST_CARVED_CHARACTERS = 100_000

_UNPRINTABLE_OR_SURROGATE = re.compile(UNPRINTABLE.replace("]", "\ud800-\udfff]"))


def tidy(text: str) -> str:
    """Composes accents (NFC) and makes line ends plain. Other controls but tabs become spaces."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", text)


def characters(lines: Sequence[Pair]) -> int:
    """Each line's end counts as one."""
    return sum(len(line.source) + 1 for line in lines)


def split_off(lines: Sequence[Pair], count: int) -> tuple[list[Pair], list[Pair]]:
    """All but the last `count` characters, and those. The cut may fall inside a line."""
    cut = len(lines)
    while cut and count > len(lines[cut - 1].source):
        cut -= 1
        count -= len(lines[cut].source) + 1
    if not (cut and count):
        return list(lines[:cut]), list(lines[cut:])
    line = lines[cut - 1].source
    head, tail = line[: len(line) + 1 - count], line[len(line) + 1 - count :]
    return [*lines[: cut - 1], Pair(head, "")], [Pair(tail, ""), *lines[cut:]]


def carve_end(lines: Sequence[Pair], held_out: Sequence[str]) -> dict[str, list[Pair]]:
    """Sets the named splits aside from the text's end, each as one unbroken stretch."""
    count = min(MOST_CARVED_CHARACTERS, int(MAX_SHARE * characters(lines)))
    if count < 2:
        raise UserError(
            f"`data.train` has too few characters ({characters(lines)}) to set "
            f"{' and '.join(held_out)} text aside. Add text, or give `data.dev`."
        )
    splits = {}
    for name in reversed(held_out):
        lines, splits[name] = split_off(lines, count)
    return {"train": list(lines), **splits}

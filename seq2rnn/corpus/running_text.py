"""A language model's text: lines in their order, with their blanks and their spacing."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from seq2rnn.corpus.carving import MAX_SHARE
from seq2rnn.errors import UserError
from seq2rnn.text.cleaning import UNPRINTABLE, Pair

MOST_CARVED_CHARACTERS = 100_000

_UNPRINTABLE_OR_SURROGATE = re.compile(UNPRINTABLE.replace("]", "\ud800-\udfff]"))


def tidy(text: str) -> str:
    """Composes accents (NFC) and makes line ends plain. Other controls but tabs become spaces."""
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n")
    return _UNPRINTABLE_OR_SURROGATE.sub(" ", text)


def characters(lines: Iterable[Pair]) -> int:
    """Each line's end counts as one."""
    return sum(len(line.source) + 1 for line in lines)


def stretch(lines: Iterable[Pair], start: int, stop: int) -> Iterator[Pair]:
    """The characters from `start` up to `stop`. Either may fall inside a line."""
    position = 0
    for line, _ in lines:
        if max(position, start) >= stop:
            return
        if position + len(line) >= start:
            yield Pair(line[max(start - position, 0) : stop - position], "")
        position += len(line) + 1


def carve_ends(
    lines: Sequence[Pair], held_out: Sequence[str]
) -> tuple[Iterable[Pair], dict[str, list[Pair]]]:
    """What is left to train on, and the named splits: dev from the start, and test from the end.

    So both border on the training text, and neither stands between it and the other.
    """
    total = characters(lines)
    count = min(MOST_CARVED_CHARACTERS, int(MAX_SHARE * total))
    if held_out and count < 2:
        raise UserError(
            f"`data.train` has too few characters ({total}) to set "
            f"{' and '.join(held_out)} text aside. Add text, or give `data.dev`."
        )
    start, stop = count * ("dev" in held_out), total - count * ("test" in held_out)
    bounds = {"dev": (0, start), "test": (stop, total)}
    splits = {name: list(stretch(lines, *bounds[name])) for name in held_out}
    return stretch(lines, start, stop), splits

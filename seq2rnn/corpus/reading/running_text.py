"""A language model's text: lines in their order, with blank lines and spacing kept."""

from collections.abc import Iterable, Iterator, Sequence

from seq2rnn.corpus.reading.carving import MAX_SHARE
from seq2rnn.errors import UserError
from seq2rnn.text.segment import Pair

MAX_CARVED_CHARACTERS = 100_000


def count_characters(lines: Iterable[Pair]) -> int:
    """Each line end counts as one character."""
    return sum(len(line.source) + 1 for line in lines)


def slice_text(lines: Iterable[Pair], start: int, stop: int) -> Iterator[Pair]:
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

    This way both are next to the training text, and neither separates it from the other.
    """
    total = count_characters(lines)
    count = min(MAX_CARVED_CHARACTERS, int(MAX_SHARE * total))
    if held_out and count < 2:
        raise UserError(
            f"`data.train` has too few characters ({total}) to set "
            f"{' and '.join(held_out)} text aside. Add text, or give `data.dev`."
        )
    start = count if "dev" in held_out else 0
    stop = total - count if "test" in held_out else total
    bounds = {"dev": (0, start), "test": (stop, total)}
    splits = {name: list(slice_text(lines, *bounds[name])) for name in held_out}
    return slice_text(lines, start, stop), splits

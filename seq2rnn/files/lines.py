"""Reads the lines at a location. Training, translating and scoring all read text this way."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import TypeVar

from seq2rnn.errors import UserError
from seq2rnn.files.encodings import decode
from seq2rnn.files.opening import STANDARD_INPUT, File, find_file

MAX_LINE_BYTES = 1_000_000
MAX_BURST_LINES = 4000

T = TypeVar("T")


def read_lines(location: str | Path, encoding: str | None = None) -> Iterator[str]:
    """Streams the lines as they are written, without their line ends."""
    yield from lines_of(find_file(location), encoding)


def read_bursts(file: File, encoding: str | None = None) -> Iterator[list[str]]:
    """Streams the lines in bursts: lists of those that have arrived."""
    for lines in _split(file.name, decode(file, encoding)):
        yield from in_bursts(lines)


def in_bursts(lines: list[T]) -> Iterator[list[T]]:
    return (lines[n : n + MAX_BURST_LINES] for n in range(0, len(lines), MAX_BURST_LINES))


def read_aligned(locations: Sequence[str | Path], encoding: str | None = None) -> list[list[str]]:
    """The lines of each file. It is an error if the files have different numbers of lines."""
    if list(locations).count(STANDARD_INPUT) > 1:
        raise UserError("Only one of the files can be `-`, standard input.")
    files = [find_file(location) for location in locations]
    rows = list(zip_lines(files, [encoding] * len(files)))
    return [[row[index] for row in rows] for index in range(len(files))]


def lines_of(file: File, encoding: str | None) -> Iterator[str]:
    """`read_lines` for a file that has been found already."""
    return chain.from_iterable(_split(file.name, decode(file, encoding)))


def zip_lines(files: Sequence[File], encodings: Sequence[str | None]) -> Iterator[tuple[str, ...]]:
    """Streams the files side by side, and fails when one of them ends before another."""
    rows = zip_longest(*map(lines_of, files, encodings))
    for shared, row in enumerate(rows):
        if None in row:
            raise _unequal_lengths_error(files, shared, chain([row], rows))
        yield row


def _unequal_lengths_error(files: Sequence[File], shared: int, rest: Iterable[tuple]) -> UserError:
    counts = [shared] * len(files)
    for row in rest:
        counts = [count + (line is not None) for count, line in zip(counts, row, strict=True)]
    found = ", ".join(f"{file.name} has {count}" for file, count in zip(files, counts, strict=True))
    return UserError(
        f"Aligned files must have equally many lines, but {found}. "
        "Look for a missing, extra or broken line, or for blank lines at the end."
    )


def _split(name: str, texts: Iterable[str]) -> Iterator[list[str]]:
    """Yields the lines that each piece of text completes.

    Lines end at LF. They end at CR only if the first line would otherwise be the whole file, or too
    long. Any other Unicode line break stays inside its line, since an extra break on one side of a
    corpus would misalign every later pair.
    """
    end, rest, count = "\n", "", 0
    for text in texts:
        rest += text
        if count == 0 and _is_too_long(rest.partition("\n")[0]):
            end = "\r"
        *lines, rest = rest.split(end)
        _check_lengths(name, [*lines, rest], count)
        count += len(lines)
        yield [line.rstrip("\r") for line in lines]
    if rest:
        last = rest.removesuffix("\r")
        yield last.split("\r") if count == 0 else [last]


def _check_lengths(name: str, lines: list[str], lines_before: int) -> None:
    longest = max(lines, key=len)
    if _is_too_long(longest):
        raise UserError(
            f"{name}, line {lines_before + lines.index(longest) + 1}: the line is longer than the "
            f"limit of {MAX_LINE_BYTES // 10**6} MB. Put each sentence on a line of its own."
        )


def _is_too_long(line: str) -> bool:
    return len(line.encode(errors="replace")) > MAX_LINE_BYTES

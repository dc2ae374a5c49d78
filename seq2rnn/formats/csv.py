"""CSV, with whichever separator the spreadsheet's locale chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from seq2rnn.errors import UserError
from seq2rnn.formats.header import Row
from seq2rnn.formats.sides import Sides
from seq2rnn.formats.table import SAMPLE_ROWS, Table
from seq2rnn.io.files import File
from seq2rnn.io.lines import lines_of
from seq2rnn.text.segment import Pair

# A tie goes to the earlier, which is less likely to occur evenly in sentences by chance.
_SEPARATORS = "\t|;,"


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    lines = lines_of(file, encoding)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (hint := re.fullmatch(r"sep=([^\w\s\"]|\t)", sample[0])):  # Excel's convention.
        sample[0], separator = "", hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _fitness(sample, separator))
    rows = quoted_rows(file.name, chain(sample, lines), separator)
    return Table(file.name, rows, separator).pairs(sides)


def quoted_rows(name: str, lines: Iterable[str], separator: str, first: int = 1) -> Iterator[Row]:
    """Parses strictly, since a stray quote would otherwise swallow the rows after it."""
    reader = csv.reader(
        _ended(lines),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    number = first
    try:
        for cells in reader:
            yield Row(number, cells)
            number = first + reader.line_num
    except csv.Error as error:
        raise UserError(
            f"{name}, line {number}: cannot read the row ({error}). A cell that opens with a quote "
            "must close with one, and a quote inside it must be doubled."
        ) from None


def _fitness(lines: list[str], separator: str) -> tuple[int, bool]:
    """Of two that cut equally evenly, one that always has a space after it is punctuation."""
    is_unspaced = any(line.count(separator) > line.count(f"{separator} ") for line in lines)
    return _evenness(lines, separator), is_unspaced


def _evenness(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(_ended(lines), delimiter=separator, skipinitialspace=True):
            widths[len(cells)] += len(cells) > 1
    return max(widths.values(), default=0)


def _ended(lines: Iterable[str]) -> Iterator[str]:
    """Restores the line ends, and keeps `csv` from taking a lone CR for one."""
    return (line.replace("\r", " ") + "\n" for line in lines)

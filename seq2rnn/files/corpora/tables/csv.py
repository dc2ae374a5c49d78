"""CSV, with whichever separator the spreadsheet's locale chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, tee

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import SAMPLE_ROWS, Table
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.text.segment import Pair

# In a tie the earlier one wins, since sentences are less likely to hold it evenly by chance.
_SEPARATORS = "\t|;,"


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    lines = lines_of(file, encoding)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (hint := re.fullmatch(r"sep=([^\w\s\"]|\t)", sample[0])):  # Excel's convention.
        sample[0], separator = "", hint[1]
    else:
        separator = max(_SEPARATORS, key=lambda separator: _separator_score(sample, separator))
    rows = quoted_rows(file.name, chain(sample, lines), separator)
    return Table(file.name, rows, separator).pairs(sides)


def quoted_rows(name: str, lines: Iterable[str], separator: str, first: int = 1) -> Iterator[Row]:
    """Parses strictly, since a stray quote would otherwise join the next rows into one cell."""
    lines, again = tee(lines)
    reader = csv.reader(
        _with_line_ends(lines),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    number = first
    try:
        for cells in reader:
            written = list(islice(again, first + reader.line_num - number))
            yield Row(number, cells, written[0])
            number = first + reader.line_num
    except csv.Error as error:
        raise UserError(
            f"{name}, line {number}: cannot read the row ({error}). A cell that opens with a quote "
            "must close with one, and a quote inside it must be doubled."
        ) from None


def _separator_score(lines: list[str], separator: str) -> tuple[int, bool]:
    """Scores a separator by how evenly it splits the rows.

    In a tie, a character that always has a space after it loses, because it is punctuation.
    """
    is_unspaced = any(line.count(separator) > line.count(f"{separator} ") for line in lines)
    return _evenness(lines, separator), is_unspaced


def _evenness(lines: list[str], separator: str) -> int:
    """How many rows this separator cuts into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(_with_line_ends(lines), delimiter=separator, skipinitialspace=True):
            if len(cells) > 1:
                widths[len(cells)] += 1
    return max(widths.values(), default=0)


def _with_line_ends(lines: Iterable[str]) -> Iterator[str]:
    """Puts the line ends back, and replaces each lone CR, which `csv` would read as a line end."""
    return (line.replace("\r", " ") + "\n" for line in lines)

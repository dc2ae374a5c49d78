"""Reads pairs in memory. Their columns are found in the same way as a file's columns."""

from collections.abc import Iterator

from seq2rnn.config.tables import MemoryTable
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables.language_columns import (
    labelled_columns,
    oriented,
    unlabelled_columns,
)
from seq2rnn.files.corpora.tables.rows import SAMPLE_ROWS
from seq2rnn.text.segment import Pair

_NAME = "The pairs in memory"


def read(table: MemoryTable, sides: Sides) -> Iterator[Pair]:
    sample = table.rows[:SAMPLE_ROWS]
    if table.header:
        columns = labelled_columns(_NAME, table.header, lambda n: (row[n] for row in sample), sides)
    else:
        columns = unlabelled_columns(sample, sides)
    if columns:
        cells = ([row[index] for index in columns] for row in table.rows)
        return oriented(_NAME, enumerate(cells, 1), sides)
    source, target = _columns(table, sides) if table.rows else (0, 1)
    return (Pair(row[source], row[target]) for row in table.rows)


def _columns(table: MemoryTable, sides: Sides) -> tuple[int, int]:
    numbers = [str(number) for number, _ in enumerate(table.rows[0], 1)]
    if not table.header and not sides.columns and len(numbers) == 2:
        return 0, 1
    match sides.match(table.header or numbers):
        case [source], [target] if source != target:
            return source, target
    raise sides.ambiguity_error(_NAME, "Their columns are", table.header or numbers)

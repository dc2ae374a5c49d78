"""Reads pairs in memory. Their columns are found in the same way as a file's columns."""

from collections.abc import Iterator

from seq2rnn.config.tables import MemoryTable
from seq2rnn.files.corpora.sides import Columns, Sides
from seq2rnn.files.corpora.tables.language_columns import (
    labelled_columns,
    row_pairs,
    unlabelled_columns,
)
from seq2rnn.files.corpora.tables.rows import SAMPLE_ROWS
from seq2rnn.text.segment import Pair

_NAME = "The pairs in memory"


def read(table: MemoryTable, sides: Sides) -> Iterator[Pair]:
    if not table.rows:
        return iter(())
    columns = _columns(table, sides)
    cells = ([row[index] for index in columns] for row in table.rows)
    return row_pairs(_NAME, columns, enumerate(cells, 1), sides)


def _columns(table: MemoryTable, sides: Sides) -> Columns:
    sample = table.rows[:SAMPLE_ROWS]
    labels = table.header or [str(number) for number, _ in enumerate(sample[0], 1)]
    if table.header:
        columns = labelled_columns(_NAME, labels, lambda n: (row[n] for row in sample), sides)
    elif len(labels) == 2 and not sides.columns:
        return 0, 1
    else:
        columns = unlabelled_columns(sample, sides)
    columns = columns or sides.find(labels)
    if not columns or columns[0] == columns[1]:
        raise sides.ambiguity_error(_NAME, "Their columns are", labels)
    return columns

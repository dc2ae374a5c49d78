"""Reads pairs in memory. Their columns are found in the same way as a file's columns."""

from collections.abc import Iterator

from seq2rnn.config.tables import MemoryTable
from seq2rnn.formats.sides import Sides
from seq2rnn.text.segment import Pair


def read(table: MemoryTable, sides: Sides) -> Iterator[Pair]:
    source, target = _columns(table, sides) if table.rows else (0, 1)
    return (Pair(row[source], row[target]) for row in table.rows)


def _columns(table: MemoryTable, sides: Sides) -> tuple[int, int]:
    numbers = [str(number) for number, _ in enumerate(table.rows[0], 1)]
    if not table.header and not sides.columns and len(numbers) == 2:
        return 0, 1
    match sides.match(table.header or numbers):
        case [source], [target] if source != target:
            return source, target
    raise sides.ambiguity_error("The pairs in memory", "Their columns are", table.header or numbers)

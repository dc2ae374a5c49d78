"""Lines of `source ||| target`, as word aligners read them."""

from collections.abc import Iterator, Sequence

from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import Table

SEPARATOR = "|||"


def fits(sample: Sequence[str]) -> bool:
    return sum(SEPARATOR in line for line in sample) > sum("\t" in line for line in sample)


def table(name: str, lines: Iterator[str]) -> Table:
    cells = ([cell.strip() for cell in line.split(SEPARATOR)] for line in lines)
    return Table(name, (Row(number, own) for number, own in enumerate(cells, 1)), SEPARATOR)

"""Texts with a class each, in plain text: TSV, or lines that open with their label."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from seq2rnn.data.files import File
from seq2rnn.data.formats import tsv
from seq2rnn.data.formats.header import Row
from seq2rnn.data.formats.sides import Sides
from seq2rnn.data.formats.table import SAMPLE_ROWS, Table
from seq2rnn.data.lines import lines_of
from seq2rnn.data.text import Pair


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    lines = lines_of(file, encoding)
    sample = list(islice(lines, SAMPLE_ROWS))
    if 2 * sum("\t" in line for line in sample) > sum(bool(line.strip()) for line in sample):
        return tsv.table(file.name, chain(sample, lines)).pairs(sides)
    rows = (Row(number, _cells(line)) for number, line in enumerate(chain(sample, lines), 1))
    return Table(file.name, rows).pairs(
        replace(sides, columns=sides.columns or (1, 2), header=bool(sides.header))
    )


def _cells(line: str) -> list[str]:
    """The text, the label up to any colon (TREC's coarse class), and the whole label."""
    label, text = [*line.split(maxsplit=1), "", ""][:2]
    label = label.removeprefix("__label__")  # As fastText writes it.
    return [text, label.partition(":")[0], label]

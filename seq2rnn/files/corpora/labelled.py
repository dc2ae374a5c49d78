"""Texts with a class each, in plain text: TSV, or lines that start with their label."""

from collections.abc import Iterator
from dataclasses import replace

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables import tsv
from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import Table, sampled
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.messages import log
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import Pair

MARK = "__label__"
"""What fastText puts before a label."""


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    sample, lines = sampled(lines_of(file, encoding))
    filled = [line for line in sample if line.strip()]
    marked = any(line.startswith(MARK) for line in filled)
    if not marked and 2 * sum("\t" in line for line in filled) > len(filled):
        return tsv.table(file.name, lines).pairs(sides)
    first_words = dict.fromkeys(line.split()[0] for line in filled)
    if not (marked or sides.columns or all(":" in word for word in first_words)):
        log.warn(
            f"{file.name} has no tabs, so each line's first word is taken for its label: "
            f"{listing(list(first_words)[:5])}. If that is wrong, put a tab between text and "
            "label, or name the file for its format, such as .csv."
        )
    has_header = bool(filled) and filled[0].lower().split() == ["label", "text"]
    rows = (_row(file.name, number, line) for number, line in enumerate(lines, 1))
    header = has_header if sides.header is None else sides.header
    return Table(file.name, rows).pairs(
        replace(sides, columns=sides.columns or (1, 2), header=header)
    )


def _row(name: str, number: int, line: str) -> Row:
    """The text, the label up to any colon (TREC's coarse class), and the whole label."""
    label, text = [*line.split(maxsplit=1), "", ""][:2]
    if not label.startswith(MARK):
        return Row(number, [text, label.partition(":")[0], label])
    if MARK in text:
        raise UserError(f"{name}, line {number}: there are several labels. Give each text one.")
    label = label.removeprefix(MARK)
    return Row(number, [text, label, label])

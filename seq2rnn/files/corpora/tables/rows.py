"""Pairs from rows of cells, for TSV, CSV and workbooks alike."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import TypeVar

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables.header import Layout, Row, find_layout, named_layout
from seq2rnn.files.corpora.tables.language_columns import row_pairs
from seq2rnn.messages import log
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import Pair

SAMPLE_ROWS = 200
_MIN_ROWS = 5
_PLAIN = ("\t", "|||")
"""The separators of corpora, which seldom have a header and seldom occur in a sentence."""

T = TypeVar("T")


def sampled(items: Iterator[T]) -> tuple[list[T], Iterator[T]]:
    """The first items, from which a file's layout is found, and all the items."""
    sample = list(islice(items, SAMPLE_ROWS))
    return sample, chain(sample, items)


@dataclass
class Table:
    """Rows that can be read only once. The first ones are kept as a sample, to find the columns."""

    name: str
    rows: Iterator[Row]
    separator: str | None = None

    def __post_init__(self) -> None:
        self.sample, self.rows = sampled(row for row in self.rows if "".join(row.cells).strip())

    def has_header(self, sides: Sides) -> bool:
        return named_layout(self.name, self.sample, sides) is not None

    def pairs(self, sides: Sides) -> Iterator[Pair]:
        if not self.sample:
            return
        layout = find_layout(
            self.name, self.sample, sides, header_is_usual=self.separator not in _PLAIN
        )
        rows = ((x.number, list(map(x.cell, layout.columns))) for x in self._body(layout, sides))
        yield from row_pairs(self.name, layout.columns, rows, sides)

    def _body(self, layout: Layout, sides: Sides) -> Iterator[Row]:
        """The rows that hold pairs."""
        header, (source, target, *_) = layout
        labels = Pair(header.cell(source), header.cell(target)) if header else Pair("", "")
        sides.check_scripts(self.name, [labels.source], [labels.target])
        width, is_warned = self._width(layout), False
        for row in self.rows:
            pair = Pair(row.cell(source), row.cell(target))
            if header and self._is_heading(row.number, pair, header.number, labels):
                continue
            if self.separator and "".join(row.cells[width:]).strip():
                if not sides.columns or self._is_cut(row, max(source, target)):
                    raise self._too_wide_error(row, width)
                if not is_warned:
                    log.warn(f"{self.name}, line {row.number}: a cell beyond the table is ignored.")
                    is_warned = True
            yield row

    def _is_heading(self, number: int, pair: Pair, header_number: int, labels: Pair) -> bool:
        """Whether the row is the header, is above it, or repeats it where files were joined."""
        if number < header_number and all(pair):
            log.warn(f"{self.name}: skipped {listing(pair)}, above the header.")
        source = pair.source.lstrip("\ufeff")
        if (pair.target, source) == labels and source != pair.target:
            raise UserError(
                f"{self.name}, line {number}: the header comes again with its columns swapped. "
                "Split the file there, and list both parts."
            )
        return number <= header_number or (source, pair.target) == labels

    def _width(self, layout: Layout) -> int:
        """How many cells a row may have. More cells mean that a separator has split a sentence."""
        widths = sorted(len(row.cells) for row in self.sample if len(row.cells) > 1)
        if layout.header:  # A column may lack a name, if every row has a cell for it.
            below = [row for row in self.sample if row.number > layout.header.number]
            unnamed = min(len(row.cells) for row in below) if len(below) >= _MIN_ROWS else 0
            return max(len(layout.header.cells), unnamed)
        # Sentences often hold commas but rarely tabs. So in TSV, an extra cell that many rows have
        # is a real column.
        usual = widths[len(widths) * 4 // 5] if self.separator in _PLAIN else widths[0]
        return max(usual, max(layout.columns[:2]) + 1)

    def _is_cut(self, row: Row, last: int) -> bool:
        """Whether a separator in or right after the wanted columns looks like punctuation.

        It does if it has a space after it and those of other rows do not, or is inside a number.
        """

        def is_punctuation(row: Row) -> bool:
            cells = row.cells
            if row.line:
                [cells] = csv.reader([row.line.replace("\r", " ")], delimiter=str(self.separator))
            return any(
                after.startswith(" ") or re.fullmatch(r"\d\d\d\d", before[-1:] + after[:3])
                for before, after in pairwise(cells[: last + 2])
            )

        others = [other for other in self.sample if other is not row]
        return is_punctuation(row) and sum(map(is_punctuation, others)) <= len(others) / 2

    def _too_wide_error(self, row: Row, width: int) -> UserError:
        return UserError(
            f"{self.name}, line {row.number}: {len(row.cells)} cells in a table of {width} "
            f"columns: {listing(row.cells)}. If a sentence holds the separator {self.separator!r}, "
            "remove it or put the cell in quotes. Otherwise give every row the same columns, "
            "or set `columns`."
        )

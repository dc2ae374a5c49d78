"""Pairs from rows of cells, for TSV, CSV and workbooks alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from seq2rnn.errors import UserError
from seq2rnn.formats.header import Layout, Row, find_layout, named_layout
from seq2rnn.formats.sides import Sides
from seq2rnn.messages import log
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import NumberedPair, Pair

SAMPLE_ROWS = 200


@dataclass
class Table:
    """Rows that can be read only once. The first ones are kept as a sample, to find the columns."""

    name: str
    rows: Iterator[Row]
    separator: str | None = None

    def __post_init__(self) -> None:
        self.rows = (row for row in self.rows if "".join(row.cells).strip())
        self.sample = list(islice(self.rows, SAMPLE_ROWS))

    def has_header(self, sides: Sides) -> bool:
        return named_layout(self.name, self.sample, sides) is not None

    def pairs(self, sides: Sides) -> Iterator[Pair]:
        if not self.sample:
            return
        layout = find_layout(self.name, self.sample, sides, header_is_usual=self.separator != "\t")
        header, source, target = layout
        labels = Pair(header.cell(source), header.cell(target)) if header else Pair("", "")
        width = self._width(layout)
        for row in chain(self.sample, self.rows):
            pair = NumberedPair.at(row.number, row.cell(source), row.cell(target))
            if header and self._is_heading(row.number, pair, header.number, labels):
                continue
            if self.separator and "".join(row.cells[width:]).strip():
                raise self._too_wide_error(row, width)
            yield pair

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
        if layout.header:
            return len(layout.header.cells)
        widths = sorted(len(row.cells) for row in self.sample if len(row.cells) > 1)
        # Sentences often hold commas but rarely tabs. So in TSV, an extra cell that many rows have
        # is a real column.
        usual = widths[len(widths) * 4 // 5] if self.separator == "\t" else widths[0]
        return max(usual, layout.source + 1, layout.target + 1)

    def _too_wide_error(self, row: Row, width: int) -> UserError:
        return UserError(
            f"{self.name}, line {row.number}: {len(row.cells)} cells in a table of {width} "
            f"columns: {listing(row.cells)}. If a sentence holds the separator {self.separator!r}, "
            "remove it or put the cell in quotes. Otherwise give every row the same columns."
        )

"""Finds a table's header, and the two columns to read, from the table's first rows."""

import re
from dataclasses import replace
from typing import NamedTuple

from seq2rnn import console
from seq2rnn.data.formats.sides import SERIAL_LABELS, Sides
from seq2rnn.data.quoting import excerpt, listing
from seq2rnn.errors import UserError

MAX_ROWS_ABOVE = 30

_NUMBER_OR_ID = re.compile(r"[\W\d]*|\S*\d")
_SHORT_LABEL = re.compile(r"([\w-]+( [\w-]+)?)?")


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Layout(NamedTuple):
    header: Row | None
    source: int
    target: int


def find_layout(name: str, rows: list[Row], sides: Sides, header_is_usual: bool) -> Layout:
    """Goes by a header that names both sides. With none, the columns must be given or plain."""
    if layout := named_layout(name, rows, sides):
        return layout
    first, *below = _wide_rows(name, rows)
    header = first if _looks_like_header(first, below, sides, header_is_usual) else None
    if sides.columns:
        matches = sides.match([""] * max(len(row.cells) for row in rows))
    else:
        matches = ([], []) if header else _first_two([first, *below], sides)
    if not all(matches):
        raise sides.doubt(name, "Its first row is", first.cells)
    if header:
        console.warn(f"{name}: {listing(header.cells)} was taken for a header, and skipped.")
    return Layout(header, matches[0][0], matches[1][0])


def named_layout(name: str, rows: list[Row], sides: Sides) -> Layout | None:
    """The layout by the first row that names both sides, which may have a title above it."""
    numbered = sides.columns and all(isinstance(column, int) for column in sides.columns)
    naming = replace(sides, columns=None) if numbered else sides
    for row in rows[: MAX_ROWS_ABOVE + 1]:
        labels = _labels(row, rows)
        if all(naming.match(labels)):
            match sides.match(labels):
                case [source], [target]:
                    return Layout(row, source, target)
            raise sides.doubt(name, "Its headers are", row.cells)
    return None


def _labels(row: Row, rows: list[Row]) -> list[str]:
    """The row's cells, less a code that fills its whole column and an `id` above numbers."""

    def is_label(index: int, cell: str) -> bool:
        if cell.strip().lower() in SERIAL_LABELS:
            below = (other.cell(index) for other in rows if other.number > row.number)
            return not all(map(_NUMBER_OR_ID.fullmatch, below))
        return sum(other.cell(index) == cell for other in rows) <= 1 + len(rows) / 2

    return [cell if cell and is_label(index, cell) else "" for index, cell in enumerate(row.cells)]


def _wide_rows(name: str, rows: list[Row]) -> list[Row]:
    wide = [row for row in rows if row.filled > 1]
    if len(wide) < len(rows) / 4:
        lone = next(row for row in rows if row.filled == 1)
        raise UserError(
            f"{name} does not have two columns: a row holds just {excerpt(''.join(lone.cells))}. "
            "Separate the languages by a tab, name the file for its format (.csv, .xlsx, .jsonl, "
            ".tmx or .po), or give two aligned files as `source` and `target`."
        )
    return wide


def _looks_like_header(row: Row, below: list[Row], sides: Sides, header_is_usual: bool) -> bool:
    """Whether it has a known label or, in a spreadsheet, has mere words above many sentences."""
    if any(map(sides.recognises, _labels(row, below))):
        return True
    sentences_follow = len(below) >= 3 and sum(map(_is_terse, below)) <= len(below) / 10
    return header_is_usual and _is_terse(row) and sentences_follow


def _is_terse(row: Row) -> bool:
    return all(_SHORT_LABEL.fullmatch(cell.strip()) for cell in row.cells)


def _first_two(rows: list[Row], sides: Sides) -> tuple[list[int], list[int]]:
    """The first two columns in use, unless one of them is a number or a code beside the text."""
    used = sorted({i for row in rows for i, cell in enumerate(row.cells) if cell.strip()})

    def holds_text(index: int) -> bool:
        cells = (row.cell(index).strip() for row in rows)
        return not all(_NUMBER_OR_ID.fullmatch(cell) or sides.recognises(cell) for cell in cells)

    if len(used) > 2 and not (holds_text(used[0]) and holds_text(used[1])):
        return [], []
    return [used[0]], [used[1]]

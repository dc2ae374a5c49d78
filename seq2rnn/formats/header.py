"""Finds a table's header, and the two columns to read, from the table's first rows."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.formats.sides import SERIAL_LABELS, Matches, Sides
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt, listing
from seq2rnn.text.languages import is_major_language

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
    is_guess = sides.header is None and _looks_like_header(first, below, sides, header_is_usual)
    header = first if sides.header or is_guess else None
    if is_guess and not sides.columns:
        raise UserError(
            f"{sides.ambiguity_error(name, 'Its first row looks like a header', first.cells)} "
            "If that row is a pair, set `header: false`."
        )
    if sides.columns:
        matches = sides.match([""] * max(len(row.cells) for row in rows))
    else:
        matches = _text_columns(name, below if header and below else [first, *below], sides)
    if not all(matches):
        raise sides.ambiguity_error(name, "Its first row is", first.cells)
    if is_guess:
        log.warn(
            f"{name}: {listing(first.cells)} was taken for a header, and skipped. "
            "If it is a pair, set `header: false`."
        )
    return Layout(header, matches[0][0], matches[1][0])


def named_layout(name: str, rows: list[Row], sides: Sides) -> Layout | None:
    """The layout by the first row that names both sides, which may have a title above it."""
    if sides.header is False:
        return None
    numbered = sides.columns and all(isinstance(column, int) for column in sides.columns)
    naming = replace(sides, columns=None) if numbered else sides
    for row in rows[: MAX_ROWS_ABOVE + 1]:
        labels = _labels(row, rows)
        if all(naming.match(labels)):
            match sides.match(labels):
                case [source], [target]:
                    return Layout(row, source, target)
            raise sides.ambiguity_error(name, "Its headers are", row.cells)
    return None


def _labels(row: Row, rows: list[Row]) -> list[str]:
    """The row's cells, less a code that fills its whole column and an `id` above numbers."""

    def is_label(index: int, cell: str) -> bool:
        if cell.strip().lower() in SERIAL_LABELS:
            below = (other.cell(index) for other in rows if other.number > row.number)
            return not all(map(_NUMBER_OR_ID.fullmatch, below))
        return sum(other.cell(index) == cell for other in rows) <= max(1, len(rows) / 2)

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
    """Whether it has a known label, or has cells that are like labels and unlike those below."""
    if any(map(sides.recognises, _labels(row, [row, *below]))):
        return True
    if not sides.languages and _is_terse(row) and _tops_labels(row, below):
        return True
    if not (_is_terse(row) and below and sum(map(_is_terse, below)) <= len(below) / 10):
        return False
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    return (
        _count_up(cells)
        or all("_" in cell for cell in cells)
        or (len(set(cells)) > 1 and all(map(is_major_language, cells)))
        or (header_is_usual and len(below) >= 3 and not any(" " in cell for cell in cells))
    )


def _tops_labels(row: Row, below: list[Row]) -> bool:
    """Whether a column repeats a few values, none of them rare, and the row's is not one."""
    for index, cell in enumerate(row.cells):
        counts = Counter(other.cell(index) for other in below)
        if cell not in counts and len(counts) > 1 and min(counts.values()) > 1:
            return True
    return False


def _is_terse(row: Row) -> bool:
    return all(_SHORT_LABEL.fullmatch(cell.strip()) for cell in row.cells)


def _count_up(cells: list[str]) -> bool:
    """Whether they merely number the columns: `0`, `1` or `Column 1`, `Column 2`."""
    stem, start = cells[0][:-1], cells[0][-1]
    return start in "01" and cells == [f"{stem}{int(start) + n}" for n in range(len(cells))]


def _text_columns(name: str, rows: list[Row], sides: Sides) -> Matches:
    """The first two columns in use or, where one of those numbers the rows, the only two others."""
    columns = {
        index: cells
        for index in range(max(len(row.cells) for row in rows))
        if any(cells := [row.cell(index).strip() for row in rows])
    }
    used = list(columns)
    if len(used) == 2:
        if not sides.languages and _variety(columns[used[0]]) < _variety(columns[used[1]]):
            used.reverse()
            numbers = [index + 1 for index in used]
            log.warn(f"{name}: the labels seem to be first, so `columns: {numbers}` is assumed.")
        return used[:1], used[1:]
    if not sides.languages:  # A label may be a number, so any column could hold them.
        return [], []
    worded = [index for index in used if not all(map(_NUMBER_OR_ID.fullmatch, columns[index]))]
    if any(all(map(sides.recognises, filter(None, columns[index]))) for index in worded[:2]):
        return [], []  # Language codes, which may give the sides in either order.
    if worded[:2] != used[:2]:
        if len(worded) != 2:
            return [], []
        numbers = [index + 1 for index in worded]
        log.warn(f"{name}: the other columns hold numbers, so `columns: {numbers}` is assumed.")
    return worded[:1], worded[1:2]


def _variety(cells: list[str]) -> tuple[int, int]:
    """Labels repeat more than texts do, and have fewer words."""
    return len(set(cells)), sum(cell.count(" ") for cell in cells)

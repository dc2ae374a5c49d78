"""Finds a table's header, and the two columns to read, from the table's first rows."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.corpora.sides import SERIAL_LABELS, Columns, OtherLanguagesError, Sides
from seq2rnn.files.corpora.tables.language_columns import labelled_columns, unlabelled_columns
from seq2rnn.messages import log
from seq2rnn.messages.quoting import excerpt, listing
from seq2rnn.text.languages import is_major_language

MAX_ROWS_ABOVE = 30

_NUMBER_OR_ID = re.compile(r"[\W\d]*|\S*\d")
_SHORT_LABEL = re.compile(r"([\w-]+( [\w-]+)?)?")


class Row(NamedTuple):
    number: int
    cells: list[str]
    line: str = ""
    """The row as it is written, if its cells have lost the spaces before them."""

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Layout(NamedTuple):
    header: Row | None
    columns: Columns


def find_layout(name: str, rows: list[Row], sides: Sides, header_is_usual: bool) -> Layout:
    """Uses a header that names both sides.

    Without one, the user must give the columns, or they must be clear from the rows.
    """
    if not sides.header and (columns := unlabelled_columns([row.cells for row in rows], sides)):
        return Layout(None, columns)
    if layout := named_layout(name, rows, sides):
        return layout
    first, *below = _wide_rows(name, rows, sides)
    is_guess = sides.header is None and _looks_like_header(first, below, sides, header_is_usual)
    header = first if sides.header or is_guess else None
    if is_guess and not sides.columns:
        error = sides.ambiguity_error(name, "Its first row looks like a header", first.cells)
        kind = OtherLanguagesError if sum(map(is_major_language, first.cells)) > 1 else UserError
        fix = "put such a header above it" if sides.is_resource else "set `header: false`"
        raise kind(f"{error} If that row is a pair, {fix}.")
    if sides.columns:
        columns = sides.find([""] * max(len(row.cells) for row in rows))
    else:
        columns = _text_columns(name, below if header and below else [first, *below], sides)
    if not columns:
        raise sides.ambiguity_error(name, "Its first row is", first.cells)
    if is_guess:
        log.warn(
            f"{name}: {listing(first.cells)} was taken for a header, and skipped. "
            "If it is a pair, set `header: false`."
        )
    return Layout(header, columns)


def named_layout(name: str, rows: list[Row], sides: Sides) -> Layout | None:
    """The layout from the first row that names both sides. Titles may stand above that row."""
    if sides.header is False:
        return None
    numbered = sides.columns and all(isinstance(column, int) for column in sides.columns)
    naming = replace(sides, columns=None) if numbered else sides
    for place, row in enumerate(rows[: MAX_ROWS_ABOVE + 1]):
        cells_of = partial(_cells, rows[place + 1 :])
        if columns := labelled_columns(name, row.cells, cells_of, sides):
            return Layout(row, columns)
        labels = _labels(row, rows)
        if all(naming.match(labels)):
            unnamed = max(len(other.cells) for other in rows) - len(labels)
            if columns := sides.find(labels + [""] * unnamed):
                return Layout(row, columns)
            raise sides.ambiguity_error(name, "Its headers are", row.cells)
    return None


def _cells(rows: list[Row], index: int) -> list[str]:
    return [row.cell(index) for row in rows]


def _labels(row: Row, rows: list[Row]) -> list[str]:
    """The row's cells, with a blank for each one that cannot be a column's label.

    Those are a value that fills most of its column, such as a language code, and an `id` above
    numbers.
    """

    def is_label(index: int, cell: str) -> bool:
        if cell.strip().lower() in SERIAL_LABELS:
            below = (other.cell(index) for other in rows if other.number > row.number)
            return not all(map(_NUMBER_OR_ID.fullmatch, below))
        return sum(other.cell(index) == cell for other in rows) <= max(1, len(rows) / 2)

    return [cell if cell and is_label(index, cell) else "" for index, cell in enumerate(row.cells)]


def _wide_rows(name: str, rows: list[Row], sides: Sides) -> list[Row]:
    wide = [row for row in rows if row.filled > 1]
    if not wide or (len(wide) < len(rows) / 4 and not sides.columns):
        lone = next(row for row in rows if row.filled == 1)
        raise UserError(
            f"{name} does not have two columns: a row holds just {excerpt(''.join(lone.cells))}. "
            "Separate the languages by a tab, name the file for its format (.csv, .xlsx, .jsonl, "
            ".tmx or .po), or give two aligned files as `source` and `target`."
        )
    return wide


def _looks_like_header(row: Row, below: list[Row], sides: Sides, header_is_usual: bool) -> bool:
    """Whether the row has a known label, or looks like labels while the rows below do not."""
    if any(map(sides.recognises, _labels(row, [row, *below]))):
        return True
    if sides.is_resource:
        return len(set(row.cells)) > 1 and all(map(is_major_language, row.cells))
    if not sides.languages and _has_short_cells(row) and _is_above_classes(row, below):
        return True
    is_above_sentences = below and sum(map(_has_short_cells, below)) <= len(below) / 10
    if not (_has_short_cells(row) and is_above_sentences):
        return False
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    return (
        _are_column_numbers(cells)
        or all("_" in cell for cell in cells)
        or (len(set(cells)) > 1 and all(map(is_major_language, cells)))
        or (header_is_usual and len(below) >= 3 and not any(" " in cell for cell in cells))
    )


def _is_above_classes(row: Row, below: list[Row]) -> bool:
    """Whether the row stands above a column of classes, and its own cell is not one of them.

    Such a column repeats a few values, each of them more than once.
    """
    for index, cell in enumerate(row.cells):
        counts = Counter(other.cell(index) for other in below)
        if cell not in counts and len(counts) > 1 and min(counts.values()) > 1:
            return True
    return False


def _has_short_cells(row: Row) -> bool:
    return all(_SHORT_LABEL.fullmatch(cell.strip()) for cell in row.cells)


def _are_column_numbers(cells: list[str]) -> bool:
    """Whether the cells only number the columns: `0`, `1` or `Column 1`, `Column 2`."""
    stem, start = cells[0][:-1], cells[0][-1]
    return start in "01" and cells == [f"{stem}{int(start) + n}" for n in range(len(cells))]


def _text_columns(name: str, rows: list[Row], sides: Sides) -> Columns | None:
    """The first two columns that are not empty.

    If one of those holds row numbers and exactly two columns hold text, those two are chosen.
    """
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
        return tuple(used)
    if not sides.languages:  # A class may be a number, so any column could hold the classes.
        return None
    textual = [index for index in used if not all(map(_NUMBER_OR_ID.fullmatch, columns[index]))]
    if any(all(map(sides.recognises, filter(None, columns[index]))) for index in textual[:2]):
        return None  # These are language codes, so the sides may come in either order.
    if textual[:2] != used[:2]:
        if len(textual) != 2:
            return None
        numbers = [index + 1 for index in textual]
        log.warn(f"{name}: the other columns hold numbers, so `columns: {numbers}` is assumed.")
    return tuple(textual[:2]) if len(textual) > 1 else None


def _variety(cells: list[str]) -> tuple[int, int]:
    """This is lower for a column of classes, which repeat more than texts and have fewer words."""
    return len(set(cells)), sum(cell.count(" ") for cell in cells)

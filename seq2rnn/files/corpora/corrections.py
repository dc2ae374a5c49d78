"""The file in which the server keeps corrections: CSV, TSV or JSON Lines, with four fixed columns.

A spreadsheet would run a cell that starts with `=` as a formula, and read `1/2` as a date. So such
a cell is written with an apostrophe before it, which is removed when it is read.
"""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from seq2rnn.errors import UserError
from seq2rnn.files.corpora import jsonl
from seq2rnn.files.corpora.sides import Sides
from seq2rnn.files.corpora.tables.csv import quoted_rows
from seq2rnn.files.corpora.tables.language_columns import is_turned, row_pairs
from seq2rnn.files.lines import lines_of
from seq2rnn.files.opening import File
from seq2rnn.text.cleaning import clean
from seq2rnn.text.languages import Direction
from seq2rnn.text.segment import Pair

COLUMNS = ("source_language", "target_language", "source", "correction")
ENDINGS = (".csv", ".tsv", ".jsonl")

_TABLE_START = re.compile('(?i)[" ]*' + '[" ]*([,;\t])[" ]*'.join(COLUMNS) + r"\b")
_JSON_START = re.compile(r"\{" + ", ".join(rf'"{x}": "(?:[^"\\]|\\.)*+"' for x in COLUMNS) + r"\}")
# A spreadsheet that expects another separator may start a cell after any of these.
_CELL_START = r"(?<=[,;\t\n])"
_FORMULA = r"""(?=[\s"]*+['=+\-@＝＋－＠])"""
_NO_LETTERS = r"(?=[\W\d_]*+$)"
_NEEDS_APOSTROPHE = re.compile(f"^(?:{_FORMULA}|{_NO_LETTERS})|{_CELL_START}{_FORMULA}")
_ADDED_APOSTROPHE = re.compile(f"^'(?:{_FORMULA}|{_NO_LETTERS})|{_CELL_START}'{_FORMULA}")


class Correction(NamedTuple):
    direction: Direction
    source: str
    target: str
    """If it is empty, the source has no correction any more."""


def starts_corrections(head: bytes) -> bool:
    """Whether a file that starts with these bytes is one of corrections."""
    start = head.replace(b"\0", b"").decode("ascii", "ignore")  # Any encoding will do.
    return bool(_TABLE_START.match(start) or _JSON_START.match(start))


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """A corpus also has the reverse direction's corrections, turned round. A memory does not."""
    latest = {(x.direction, x.source): (line, x) for line, x in read_rows(file, encoding)}
    rows = [
        (line, (source, target, *direction))
        for line, (direction, source, target) in latest.values()
        if target and not (sides.is_resource and is_turned(direction, sides.languages) is not False)
    ]
    return row_pairs(file.name, (2, 3, 0, 1), rows, sides)


def read_rows(file: File, encoding: str | None = None) -> Iterator[tuple[int, Correction]]:
    """Each row with its line number. In a file that was edited, a source may have several."""
    for line, cells in (_json_rows if file.suffix == ".jsonl" else _table_rows)(file, encoding):
        if not any(cells):
            continue
        if len(cells) < len(COLUMNS) or not all(cells[:3]) or any(cells[len(COLUMNS) :]):
            raise UserError(
                f"{file.name}, line {line}: a correction needs the columns {', '.join(COLUMNS)}, "
                "and no others. Mend the row, or delete the other columns."
            )
        yield line, Correction(Direction(*map(str.strip, cells[:2])), clean(cells[2]), cells[3])


def _json_rows(file: File, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    for line, record in jsonl.read_records(file, encoding):
        cells = [record.pop(column, None) for column in COLUMNS] + list(record)
        yield line, [str(cell or "") for cell in cells]


def _table_rows(file: File, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    lines = lines_of(file, encoding)
    if not (header := _TABLE_START.match(next(lines, ""))):
        raise UserError(f"{file.name} does not start with the header {','.join(COLUMNS)}.")
    for line, cells, *_ in quoted_rows(file.name, lines, header[1], first=2):
        yield line, [_ADDED_APOSTROPHE.sub("", cell) for cell in cells]


def write(corrections: Iterable[Correction], ending: str) -> bytes:
    """A table gets a byte-order mark, without which Excel would not take it for UTF-8."""
    rows = ((*direction, source, target) for direction, source, target in corrections)
    if ending == ".jsonl":
        records = (dict(zip(COLUMNS, row, strict=True)) for row in rows)
        return "".join(json.dumps(x, ensure_ascii=False) + "\n" for x in records).encode()
    table = io.StringIO()
    writer = csv.writer(table, "excel-tab" if ending == ".tsv" else "excel")
    writer.writerow(COLUMNS)
    writer.writerows([_NEEDS_APOSTROPHE.sub("'", cell) for cell in row] for row in rows)
    return table.getvalue().encode("utf-8-sig")

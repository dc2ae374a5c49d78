"""Excel workbooks, with each cell as the text that was typed into it."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from seq2rnn.errors import UserError
from seq2rnn.files.archives import check_members
from seq2rnn.files.compression import CHUNK_BYTES
from seq2rnn.files.corpora.sides import OtherLanguagesError, Sides
from seq2rnn.files.corpora.tables.header import Row
from seq2rnn.files.corpora.tables.rows import Table
from seq2rnn.files.loaded import LoadedFile
from seq2rnn.files.opening import File
from seq2rnn.files.syntax.entities import refuse_entities
from seq2rnn.messages import log
from seq2rnn.messages.quoting import listing
from seq2rnn.text.segment import Pair

MAX_MEGABYTES = 200
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_048_576  # Excel's own limit.


def read(file: File, encoding: str | None, sides: Sides) -> Iterator[Pair]:
    """Reads the only sheet or, of several, each one whose header names both sides."""
    # A zip is read from its end, which is not possible in a pipe or inside another zip.
    content = LoadedFile.read(file, None, MAX_MEGABYTES, "Save it as CSV").data
    with _explaining_errors(file.name):
        _check_parts(file.name, content)
        sheets = _sheets(content, results=False)
    if not sheets:
        raise UserError(
            f"{file.name} has no sheet that can be read. If it is a Strict Open XML workbook, save "
            "it as an ordinary .xlsx."
        )
    tables = {
        title: Table(f"{file.name}, sheet {title!r}", _rows(file.name, content, sheet))
        for title, sheet in sheets.items()
    }
    filled = [title for title, table in tables.items() if table.sample]
    chosen = [title for title in filled if len(filled) == 1 or tables[title].has_header(sides)]
    if filled and not chosen:
        raise sides.ambiguity_error(
            file.name, "No sheet has a header that names both. They are", filled
        )
    if skipped := [title for title in filled if title not in chosen]:
        log.warn(f"{file.name}: skipped {listing(skipped)}, where no header names both sides.")
    errors = {}
    for title in chosen:
        try:
            yield from tables[title].pairs(sides)
        except OtherLanguagesError as error:
            errors[title] = error
    if errors and len(errors) == len(chosen):
        raise errors[chosen[0]]
    if errors:
        log.warn(f"{file.name}: skipped {listing(errors)}, whose rows are in other languages.")


def _check_parts(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        check_members(name, parts, len(content))
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise UserError(
                f"{name} is over the limit of {MAX_UNPACKED_BYTES // 10**6:,} MB for a workbook "
                "once unpacked. Save it as CSV."
            )
        for part in parts:
            if part.filename.endswith((".xml", ".rels")):
                with archive.open(part) as stream:
                    refuse_entities(f"{name}/{part.filename}", stream.read(CHUNK_BYTES))


def _sheets(content: bytes, results: bool) -> dict[str, Any]:
    """The visible sheets by title, with either their formulas or the formulas' results."""
    import openpyxl

    warnings.filterwarnings("ignore", module="openpyxl")  # It warns of styles that it drops.
    book = openpyxl.load_workbook(
        io.BytesIO(content), read_only=True, data_only=results, keep_links=False
    )
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs declare too few rows.
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _rows(name: str, content: bytes, sheet: Any) -> Iterator[Row]:
    """A formula gives its result if that is text, and otherwise its own text, such as `=1+1`."""
    results = _results(content, sheet.title)
    with _explaining_errors(name):
        for number, cells in enumerate(sheet.rows, 1):
            if number > MAX_ROWS:
                raise UserError(f"{name} is over the limit of {MAX_ROWS:,} rows. Save it as CSV.")
            texts = [_text(cell) for cell in cells]
            if any(cell.data_type == "f" for cell in cells):
                saved = next(saved for reached, saved in results if reached == number)
                for index, (cell, result) in enumerate(zip(cells, saved, strict=True)):
                    if cell.data_type == "f" and isinstance(result.value, str):
                        texts[index] = _text(result)
            yield Row(number, texts)


def _results(content: bytes, title: str) -> Iterator[tuple[int, tuple]]:
    """A second pass over the sheet, which starts only when a formula's result is needed."""
    yield from enumerate(_sheets(content, results=True)[title].rows, 1)


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    match cell.value:
        case None:
            return ""
        case str(text):  # An error, such as #N/A from a failed look-up, is blank.
            return "" if cell.data_type == "e" else unescape(text)
        case bool(truth):
            return str(truth).upper()
        case int(number) if set(cell.number_format) == {"0"}:
            return str(number).zfill(len(cell.number_format))
        case datetime.datetime() as moment:
            return str(moment).removesuffix(" 00:00:00")
    return str(getattr(cell.value, "text", cell.value))  # An array formula is an object.


@contextmanager
def _explaining_errors(name: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged part.
        raise UserError(
            f"{name} is not a workbook, or is cut off or damaged ({error}). "
            "Save it again as .xlsx without a password, or as CSV."
        ) from None
